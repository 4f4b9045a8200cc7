//! Changes to params as their holders meet them: after grants, `tune` and the host's `set`.

use std::collections::{BTreeMap, BTreeSet};

use super::{OVERRIDDEN, differences, show, some_of};
use crate::core::program::{Compiled, Definition, Grantee, Home, Loans};
use crate::packs::error::Location;
use crate::packs::value::{Table, Value};

/// One definition in the old program and in the new.
pub(super) type Sides<'a> = [(&'a Compiled, &'a Definition); 2];

pub(super) fn between(sides: Sides) -> Vec<String> {
    let [(_, was), (_, now)] = sides;
    let is_alike = was.params == now.params
        && was.forced == now.forced
        && sources(was).map(|it| it.0).eq(sources(now).map(|it| it.0));
    if is_alike {
        return Vec::new();
    }
    let holders = in_force(sides);
    let of_type = holders.chunk_by(|a, b| a.0 == b.0);
    let of_type = BTreeMap::from_iter(of_type.map(|it| (it[0].0, it.len())));
    let keys = was.params.iter().chain(now.params.iter());
    let keys: BTreeSet<_> = keys.map(|(key, _)| key.to_string()).collect();
    let mut lines = Vec::new();
    for key in &keys {
        let mut met: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (type_id, [before, after]) in &holders {
            let mut changes = Vec::new();
            differences(key, before.get(key), after.get(key), &mut changes);
            for change in changes {
                met.entry(change).or_default().push(type_id);
            }
        }
        if met.is_empty() && written(was, key) != written(now, key) {
            lines.extend(stays(now, key, holders[0].1[1].get(key)));
        }
        for (change, mut types) in met {
            let of_these: usize = types.chunk_by(|a, b| a == b).map(|it| of_type[it[0]]).sum();
            let whom = match types.len() {
                all if all == holders.len() => String::new(),
                some if some < of_these => " for some ranks or factions".to_owned(),
                _ => {
                    types.dedup();
                    format!(" for {}", some_of(types.into_iter().map(String::from)))
                }
            };
            lines.push(change + &whom);
        }
    }
    lines
}

/// Each `with` and its place, the strongest last.
fn sources(definition: &Definition) -> impl Iterator<Item = (&Table, &Location)> {
    let uses = |tunes| (definition.uses.iter()).filter(move |it| it.is_tuning() == tunes);
    let uses = uses(false).chain(uses(true));
    let enabled = definition.enabled.iter().map(|(with, at)| (with, at));
    enabled.chain(uses.map(|it| (&it.with, &it.location)))
}

/// All the values that scripts give a param.
fn written<'a>(definition: &'a Definition, key: &str) -> Vec<&'a Value> {
    let tables = sources(definition).map(|it| it.0);
    let values = tables.chain([&definition.params]).map(|it| it.get(key));
    values.filter(|it| !it.is_nil()).collect()
}

/// Why an edit to a param comes to nothing.
fn stays(definition: &Definition, key: &str, value: &Value) -> Option<String> {
    let reason = if definition.forced.get(key).is_nil() {
        let setters = sources(definition).filter(|it| it.0.get(key) == value);
        format!("{} sets it", setters.last()?.1)
    } else {
        OVERRIDDEN.to_owned()
    };
    Some(format!("{key} stays {}: {reason}", show(value)))
}

/// The old and new params of each type, faction and rank that holds it under both. Never empty.
fn in_force(sides: Sides<'_>) -> Vec<(&str, [Table; 2])> {
    let uses = || sides.iter().flat_map(|(_, it)| &it.uses);
    let named = uses().flat_map(|it| it.factions.iter().flatten());
    let factions: BTreeSet<_> = named.map(|it| Some(&**it)).chain([None]).collect();
    let ranks: BTreeSet<_> = uses().filter_map(|it| it.rank).chain([0]).collect();
    // One that nobody grants may be lent to anybody.
    let plain = Table::default();
    let loans = Loans {
        with: Vec::from_iter((!uses().any(|it| it.is_grant())).then_some(&plain)),
        ..Loans::default()
    };
    let mut holders = Vec::new();
    for id in sides[1]
        .0
        .types
        .ids
        .iter()
        .filter(|_| sides[1].1.home == Home::Unit)
    {
        for (&faction, &rank) in factions
            .iter()
            .flat_map(|faction| ranks.iter().map(move |rank| (faction, rank)))
        {
            let held = sides.map(|(program, definition)| {
                let holder = Grantee {
                    type_index: Some(program.types.index(id)?),
                    house_holds: &|_| true,
                    faction,
                    rank,
                };
                Some(definition.held_by(holder, &loans)?.values.clone())
            });
            if let [Some(before), Some(after)] = held {
                holders.push((&**id, [before, after]));
            }
        }
    }
    if holders.is_empty() {
        holders.push(("", sides.map(|(_, it)| it.tuned_for_all().values.clone())));
    }
    holders
}
