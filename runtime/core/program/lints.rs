//! What loads, but is probably a mistake.

mod calls;
pub(super) mod code;
mod doubts;
mod fields;
mod kinds;
mod lexicon;
pub(super) mod needs;
mod roles;
mod walk;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::declare::Statement;
use super::definition::reader::entries;
use super::grants::Use;
use super::type_set::TypeSet;
use super::{Compiled, Definition, Home};
use crate::core::sandbox::outline::Form;
use crate::packs::Pack;
use crate::packs::error::{Diagnostic, ErrorKind, Location, did_you_mean, effort, near_miss};

/// Only the packs that the caller named are criticised: their dependencies are someone else's.
/// Unless the program `is_whole`, a rank or a grant that it lacks may be one that failed to load.
pub(super) fn find(program: &Compiled, is_whole: bool) -> Vec<Diagnostic> {
    let (mut found, has_given_up) = effort::bounded(|| find_all(program, is_whole));
    if has_given_up {
        let warning = Diagnostic::warning("too many names are unknown to look for a slip in each");
        found.push(warning.help("mend these problems, and check again"));
    }
    found
}

fn find_all(program: &Compiled, is_whole: bool) -> Vec<Diagnostic> {
    let (mut found, mentions) = (program.lints.clone(), mentions(program));
    let tags = BTreeSet::from_iter(program.definitions.iter().flat_map(|it| &it.tags));
    for definition in &program.definitions {
        found.extend(unused(program, definition, &mentions));
        found.extend(idle_immunities(program, definition, &tags));
        found.extend(clashing_tunings(program, definition));
        let granted = granted(definition);
        let own = definition
            .uses
            .iter()
            .filter(|it| program.pack(it.pack).is_root());
        found.extend(own.filter_map(|it| {
            Some(idle(program, definition, it, &granted, is_whole)?.at(it.location.clone()))
        }));
    }
    let in_code = code::find(program, Pack::is_root).into_iter();
    let in_code = in_code.filter(|it| it.is_sure).map(|it| it.diagnostic);
    // A script that stopped half-way has not defined all that it would have.
    let may_exist = |it: &Diagnostic| {
        let (name, at) = (it.unknown_name(), it.location.as_deref());
        let pack = at.and_then(|at| program.packs.place(&at.pack));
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
            let found = effort::bounded(|| code::find(self, |_| true)).0.into_iter();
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

/// How the scripts write a name.
#[derive(Default)]
struct Mentions {
    strings: usize,
    /// Whether it is a table's key, outside the definition of that name.
    is_key: bool,
}

fn short(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// By the name, less what comes before its last dot.
fn mentions(program: &Compiled) -> BTreeMap<&str, Mentions> {
    let mut mentions = BTreeMap::<_, Mentions>::new();
    for nodes in (program.outlines().iter().flatten()).map(|it| &it.1.nodes) {
        // From the last, so that a call comes before what it is passed.
        let mut defined = None;
        for (at, node) in nodes.iter().enumerate().rev() {
            defined = defined.filter(|(start, _)| *start <= at);
            match &node.form {
                Form::Call { args, .. } if defined.is_none() && !args.is_empty() => {
                    if let Form::Text(name) = &nodes[args[0]].form {
                        defined = Some((args[0], name));
                    }
                }
                Form::Text(text) => mentions.entry(short(text)).or_default().strings += 1,
                Form::Table { named, .. } => {
                    let keys = named.iter().map(|it| &it.0);
                    for key in keys.filter(|key| defined.is_none_or(|it| it.1 != *key)) {
                        mentions.entry(short(key)).or_default().is_key = true;
                    }
                }
                _ => {}
            }
        }
    }
    mentions
}

fn unused(
    program: &Compiled,
    definition: &Definition,
    mentions: &BTreeMap<&str, Mentions>,
) -> Option<Diagnostic> {
    let pack = program.pack(definition.pack);
    // A library defines things for other packs to use.
    if definition.in_use() || definition.left_out || !pack.is_root() || pack.is_library() {
        return None;
    }
    let short = short(&definition.name);
    // Lent, enabled under a setting or kept in a table: its name is then written a second time.
    if mentions
        .get(short)
        .is_some_and(|it| it.strings > 1 || it.is_key)
    {
        return None;
    }
    let (message, help) = match definition.is_rule() {
        true => (
            format!("the rule `{short}` is never enabled"),
            format!("switch it on with `enable(\"{short}\")`"),
        ),
        false => (
            format!("nobody holds the bonus `{short}`"),
            match definition.home {
                Home::House => format!("give it to houses with `grant(\"{short}\")`"),
                _ => format!("give it to units with `grant(\"{short}\", {{ to = ... }})`"),
            },
        ),
    };
    Some(
        Diagnostic::warning(message)
            .help(help + "; if it is for other packs, put `library = true` in `mod.toml`")
            .at(definition.location.clone()),
    )
}

/// Another pack may bring any tag, so only a near miss is odd.
fn idle_immunities(
    program: &Compiled,
    definition: &Definition,
    tags: &BTreeSet<&Arc<str>>,
) -> Vec<Diagnostic> {
    let is_own = program.pack(definition.pack).is_root();
    let unknown = definition
        .immune
        .iter()
        .filter(|it| is_own && !tags.contains(it));
    let slips = unknown.filter_map(|tag| {
        let warning = Diagnostic::warning(format!("no bonus has the tag `{tag}`"));
        let warning = warning.help(did_you_mean(near_miss(tag, tags)?));
        Some(program.blame(warning, &definition.location, &["immune"]))
    });
    slips.collect()
}

/// For each pack and rank, which is all that a revocation tells apart: one grant, and the types of all.
fn granted(definition: &Definition) -> Vec<(&Use, TypeSet)> {
    let mut groups = BTreeMap::<_, (_, TypeSet)>::new();
    for grant in definition.uses.iter().filter(|it| it.is_grant()) {
        (groups.entry((grant.pack, grant.rank)))
            .and_modify(|(_, types)| *types = types.with(&grant.types))
            .or_insert((grant, grant.types.clone()));
    }
    groups.into_values().collect()
}

/// A grant, revocation or tuning that can have no effect.
fn idle(
    program: &Compiled,
    definition: &Definition,
    it: &Use,
    granted: &[(&Use, TypeSet)],
    is_whole: bool,
) -> Option<Diagnostic> {
    let name = &definition.name;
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
        let takes = |(grant, types): &(&Use, TypeSet)| it.revokes(grant) && it.types.meets(types);
        let help = "`revoke` takes away what a pack loaded earlier has granted; within one pack, use `except`";
        return (is_whole && !granted.iter().any(takes))
            .then(|| Diagnostic::warning(format!("this revokes no grant of `{name}`")).help(help));
    }
    if definition.home != Home::Unit {
        return None;
    }
    let what = if it.is_grant() { "grant" } else { "tuning" };
    if it.types.count() == 0 {
        let help = "a type must match all of `to`, `kind` and `tag`, and not be in `except`";
        return Some(
            Diagnostic::warning(format!("this {what} of `{name}` matches no unit")).help(help),
        );
    }
    let rank = it.rank.filter(|_| is_whole)?;
    let tops = || it.types.iter().map(|index| program.thresholds[index].len());
    let top = tops()
        .all(|top| top < rank as usize)
        .then(|| tops().max())??;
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
        let share_a_faction = match (&earlier.factions, &later.factions) {
            (Some(some), Some(others)) => some.iter().any(|it| others.contains(it)),
            _ => true,
        };
        let (key, _) = later.with.iter().find(|(key, value)| {
            let was = earlier.with.get(&key.to_string());
            !was.is_nil() && was != *value
        })?;
        let sides = [earlier, later].map(|it| (it.pack, &it.location));
        (share_a_faction && earlier.types.meets(&later.types)).then(|| {
            won_by_chance(
                program,
                sides,
                &format!("tune `{key}` of `{}`", definition.name),
            )
        })
    };
    clashes(
        program,
        &tunings,
        |it| it.pack,
        |earlier, later| clash(earlier, later),
    )
}

/// Two packs override one key.
pub(super) fn clashing_overrides(
    program: &Compiled,
    name: &str,
    overrides: &[&Statement],
) -> Vec<Diagnostic> {
    let keyed = (overrides.iter()).map(|it| (it, entries(&it.code, "").unwrap_or_default()));
    let keyed = Vec::from_iter(keyed);
    clashes(
        program,
        &keyed,
        |it| it.0.pack,
        |earlier, later| {
            let (key, _) =
                (later.1.iter()).find(|(key, _)| earlier.1.iter().any(|it| it.0 == *key))?;
            let sides = [earlier, later].map(|(it, _)| (it.pack, &it.location));
            Some(won_by_chance(
                program,
                sides,
                &format!("override `{key}` of `{name}`"),
            ))
        },
    )
}

/// For each call, its `clash` with the latest one before it in a pack that its own does not depend on.
fn clashes<T>(
    program: &Compiled,
    calls: &[T],
    pack: impl Fn(&T) -> usize,
    clash: impl Fn(&T, &T) -> Option<Diagnostic>,
) -> Vec<Diagnostic> {
    let runs = Vec::from_iter(calls.chunk_by(|a, b| pack(a) == pack(b)));
    let owner = |run: &[T]| program.pack(pack(&run[0]));
    let mut found = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let earlier = runs[..at].iter().rev();
        let rivals = earlier.filter(|it| !program.packs.sees(owner(run), owner(it).name()));
        let rivals = rivals.flat_map(|it| it.iter().rev());
        found.extend(
            (run.iter()).filter_map(|later| rivals.clone().find_map(|it| clash(it, later))),
        );
    }
    found
}

/// Both packs do the same `deed`. The later does not depend on the earlier, so it wins by chance.
fn won_by_chance(program: &Compiled, sides: [(usize, &Location); 2], deed: &str) -> Diagnostic {
    let [loser, winner] = sides.map(|(pack, _)| program.pack(pack).name());
    let [(_, lost), (_, won)] = sides;
    let help = format!(
        "`{winner}` wins over {lost}; if that is meant, make `{loser}` an optional dependency of `{winner}`"
    );
    let warning = Diagnostic::warning(format!("`{loser}` and `{winner}` both {deed}"));
    warning.help(help).at(won.clone())
}
