//! What loads, but is probably a mistake.

mod calls;
pub(super) mod code;
mod doubts;
mod fields;
mod kinds;
pub(super) mod needs;
mod roles;
mod walk;

use super::declare::Statement;
use super::definition::reader::entries;
use super::grants::Use;
use super::{Compiled, Definition};
use crate::core::sandbox::outline::{Form, Node, Outline};
use crate::packs::Pack;
use crate::packs::error::{Diagnostic, ErrorKind, Location};

/// Only the packs that the caller named are criticised: their dependencies are someone else's.
/// Unless the program `is_whole`, a rank or a grant that it lacks may be one that failed to load.
pub(super) fn find(program: &Compiled, is_whole: bool) -> Vec<Diagnostic> {
    let mut found = program.lints.clone();
    for definition in &program.definitions {
        found.extend(unused(program, definition));
        found.extend(clashing_tunings(program, definition));
        let own = definition
            .uses
            .iter()
            .filter(|it| program.pack(it.pack).is_root());
        found.extend(own.filter_map(|it| {
            Some(idle(program, definition, it, is_whole)?.at(it.location.clone()))
        }));
    }
    let in_code = code::find(program, Pack::is_root).into_iter();
    let in_code = in_code.filter(|it| it.is_sure).map(|it| it.diagnostic);
    // A script that stopped half-way has not defined all that it would have.
    let may_exist = |it: &Diagnostic| {
        let (name, at) = (it.unknown_name(), it.location.as_deref());
        let pack = at.and_then(|at| program.packs.iter().position(|it| it.name() == at.pack));
        (name.zip(pack)).is_some_and(|(name, pack)| program.is_written_but_undefined(name, pack))
    };
    found.extend(in_code.filter(|it| is_whole || !may_exist(it)));
    found
}

impl Compiled {
    /// A failure in other words, if Luau's own name no culprit and the code on that line does.
    pub fn explain(&self, failure: &Diagnostic) -> Option<Diagnostic> {
        let is_vague = |kind: &_| matches!(kind, ErrorKind::Nil | ErrorKind::ReadOnly);
        let (symptom, at) = (
            Some(failure.detail.kind).filter(is_vague)?,
            failure.location.as_ref()?,
        );
        let found = self.culprits.get_or_init(|| {
            let found = code::find(self, |_| true).into_iter();
            found
                .filter_map(|it| Some((it.symptom?, it.diagnostic)))
                .collect()
        });
        let (_, culprit) = found
            .iter()
            .find(|(it, culprit)| *it == symptom && culprit.location.as_ref() == Some(at))?;
        Some(Diagnostic {
            severity: failure.severity,
            ..culprit.clone()
        })
    }
}

fn unused(program: &Compiled, definition: &Definition) -> Option<Diagnostic> {
    let pack = program.pack(definition.pack);
    // `std` only defines things.
    if definition.in_use() || definition.left_out || !pack.is_root() || pack.name() == "std" {
        return None;
    }
    let short = definition.name.rsplit('.').next()?;
    // Lent, enabled under a setting or kept in a table: its name is then written a second time.
    let names_it = |node: &&Node| matches!(&node.form, Form::Text(text) if text.rsplit('.').next() == Some(short));
    let outlines = program.packs.iter().flat_map(Outline::of_pack);
    let mentions = outlines.map(|(_, it)| it.nodes.iter().filter(names_it).count());
    if mentions.sum::<usize>() > 1 {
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
fn idle(
    program: &Compiled,
    definition: &Definition,
    it: &Use,
    is_whole: bool,
) -> Option<Diagnostic> {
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
        return (is_whole && !definition.uses.iter().any(takes))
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
    let rank = it.rank.filter(|rank| is_whole && *rank as usize > top)?;
    let help =
        format!("the highest rank of these types is {top}; `ranks(...)` sets how many there are");
    Some(
        Diagnostic::warning(format!(
            "this {what} of `{name}` matches no unit: none can reach rank {rank}"
        ))
        .help(help),
    )
}

/// Two packs tune one param of the same units to different values.
fn clashing_tunings(program: &Compiled, definition: &Definition) -> Vec<Diagnostic> {
    let tunings: Vec<_> = definition.uses.iter().filter(|it| it.is_tuning()).collect();
    let clash = |earlier: &Use, later: &Use| {
        let share_a_type = earlier
            .types
            .iter()
            .zip(&later.types)
            .any(|(a, b)| *a && *b);
        let share_a_faction = match (&earlier.factions, &later.factions) {
            (Some(some), Some(others)) => some.iter().any(|it| others.contains(it)),
            _ => true,
        };
        let (key, _) = later.with.iter().find(|(key, value)| {
            earlier
                .with
                .iter()
                .any(|(other, was)| other == *key && was != *value)
        })?;
        let deed = format!("tune `{key}` of `{}`", definition.name);
        let sides = [earlier, later].map(|it| (it.pack, &it.location));
        won_by_chance(program, sides, &deed).filter(|_| share_a_type && share_a_faction)
    };
    let with_earlier = |(at, later): (usize, &&Use)| {
        let mut rivals = tunings[..at]
            .iter()
            .rev()
            .filter(|it| it.pack != later.pack);
        rivals.find_map(|earlier| clash(earlier, later))
    };
    tunings
        .iter()
        .enumerate()
        .filter_map(with_earlier)
        .collect()
}

/// Two packs override one key.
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
        if let Some(key) = keys(pair[1]).find(|key| keys(pair[0]).any(|other| other == *key)) {
            let sides = pair.map(|it| (it.pack, &it.location));
            found.extend(won_by_chance(
                program,
                sides,
                &format!("override `{key}` of `{name}`"),
            ));
        }
    }
    found
}

/// Both packs do the same `deed`. Unless the later depends on the earlier, it wins by chance.
fn won_by_chance(
    program: &Compiled,
    sides: [(usize, &Location); 2],
    deed: &str,
) -> Option<Diagnostic> {
    let [loser, winner] = sides.map(|(pack, _)| program.pack(pack));
    if super::declare::visible(&program.packs, winner).any(|it| it.name() == loser.name()) {
        return None;
    }
    let (loser, winner) = (loser.name(), winner.name());
    let [(_, lost), (_, won)] = sides;
    let help = format!(
        "`{winner}` wins over {lost}; if that is meant, make `{loser}` an optional dependency of `{winner}`"
    );
    let warning = Diagnostic::warning(format!("`{loser}` and `{winner}` both {deed}"));
    Some(warning.help(help).at(won.clone()))
}
