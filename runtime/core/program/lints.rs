//! What loads, but is probably a mistake.

mod timers;

use super::declare::Statement;
use super::definition::reader::entries;
use super::grants::Use;
use super::{Compiled, Definition};
use crate::Diagnostic;

/// Only the packs that the caller named are criticised: their dependencies are someone else's.
pub(super) fn find(program: &Compiled) -> Vec<Diagnostic> {
    let mut found = program.lints.clone();
    for definition in &program.definitions {
        found.extend(unused(program, definition));
        let own = definition
            .uses
            .iter()
            .filter(|it| program.pack(it.pack).is_root());
        found.extend(
            own.filter_map(|it| Some(idle(program, definition, it)?.at(it.location.clone()))),
        );
    }
    found.extend(timers::undefined(program));
    found
}

fn unused(program: &Compiled, definition: &Definition) -> Option<Diagnostic> {
    let pack = program.pack(definition.pack);
    // `std` only defines things.
    if definition.in_use() || definition.left_out || !pack.is_root() || pack.name() == "std" {
        return None;
    }
    let short = definition.name.rsplit('.').next()?;
    // Lent, enabled under a setting or kept in a table: its name is then written a second time.
    let quoted: Vec<_> = ["\"", "'", "."]
        .iter()
        .flat_map(|open| ["\"", "'"].map(|close| format!("{open}{short}{close}")))
        .collect();
    let scripts = program.packs.iter().flat_map(|pack| {
        let is_code = |file: &&str| file.ends_with(".lua") && !file.starts_with("tests/");
        pack.files()
            .filter(is_code)
            .filter_map(|file| pack.text(file))
    });
    let code = scripts
        .flat_map(str::lines)
        .filter_map(|line| line.split("--").next());
    if code
        .map(|line| {
            quoted
                .iter()
                .map(|name| line.matches(name).count())
                .sum::<usize>()
        })
        .sum::<usize>()
        > 1
    {
        return None;
    }
    let (message, help) = match definition.is_rule {
        true => (
            format!("the rule `{short}` is never enabled"),
            format!("switch it on with `enable(\"{short}\")`"),
        ),
        false => (
            format!("nobody holds the bonus `{short}`"),
            format!("give it to units with `grant(\"{short}\", {{ to = ... }})`"),
        ),
    };
    Some(
        Diagnostic::warning(message)
            .help(help)
            .at(definition.location.clone()),
    )
}

/// A grant, revocation or tuning that can have no effect.
fn idle(program: &Compiled, definition: &Definition, it: &Use) -> Option<Diagnostic> {
    let name = &definition.name;
    let types = || (0..it.types.len()).filter(|index| it.types[*index]);
    let known = |faction: &&String| {
        program.factions.is_empty()
            || program
                .factions
                .iter()
                .any(|it| it.to_lowercase() == **faction)
    };
    if let Some(faction) = it.factions.iter().flatten().find(|faction| !known(faction)) {
        let help = Diagnostic::unknown("faction", faction, &program.factions).help?;
        return Some(
            Diagnostic::warning(format!("no unit or house is of the faction `{faction}`"))
                .help(help),
        );
    }
    if it.is_revocation() {
        let takes = |grant: &Use| {
            grant.is_grant() && it.revokes(grant) && types().any(|index| grant.types[index])
        };
        let help = "`revoke` takes away what a pack loaded earlier has granted; within one pack, use `except`";
        return (!definition.uses.iter().any(takes))
            .then(|| Diagnostic::warning(format!("this revokes no grant of `{name}`")).help(help));
    }
    if definition.is_rule {
        return None;
    }
    let what = if it.is_grant() { "grant" } else { "tuning" };
    let Some(top) = types().map(|index| program.thresholds[index].len()).max() else {
        let help = "a type must match all of `to`, `kind` and `tag`, and not be in `except`";
        return Some(
            Diagnostic::warning(format!("this {what} of `{name}` matches no unit")).help(help),
        );
    };
    let rank = it.rank.filter(|rank| *rank as usize > top)?;
    let help =
        format!("the highest rank of these types is {top}; `ranks(...)` sets how many there are");
    Some(
        Diagnostic::warning(format!(
            "this {what} of `{name}` matches no unit: none can reach rank {rank}"
        ))
        .help(help),
    )
}

/// Two packs override one key, and the later does not depend on the earlier, so it wins by chance.
pub(super) fn clashing_overrides(
    program: &Compiled,
    name: &str,
    overrides: &[&Statement],
) -> Vec<Diagnostic> {
    let keys = |statement: &Statement| {
        entries(&statement.code, "")
            .unwrap_or_default()
            .into_iter()
            .map(|(key, _)| key)
    };
    let mut found = Vec::new();
    for pair in overrides
        .iter()
        .enumerate()
        .flat_map(|(at, later)| overrides[..at].iter().map(move |earlier| [earlier, later]))
    {
        let [loser, winner] = pair.map(|statement| program.pack(statement.pack));
        if super::declare::visible(&program.packs, winner).any(|it| it.name() == loser.name()) {
            continue;
        }
        if let Some(key) = keys(pair[1]).find(|key| keys(pair[0]).any(|other| other == *key)) {
            let (loser, winner) = (loser.name(), winner.name());
            let help = format!(
                "`{winner}` wins over {}; if that is meant, make `{loser}` an optional dependency of `{winner}`",
                pair[0].location
            );
            let warning = Diagnostic::warning(format!(
                "`{loser}` and `{winner}` both override `{key}` of `{name}`"
            ));
            found.push(warning.help(help).at(pair[1].location.clone()));
        }
    }
    found
}
