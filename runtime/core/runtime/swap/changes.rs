//! Says what differs between two programs, in a modder's terms.

use crate::{DefinitionInfo, Program, Value};

/// More than these are only counted.
const MOST_LISTED: usize = 20;

pub(super) fn between(old: &Program, new: &Program) -> Vec<String> {
    let mut changes: Vec<String> = new
        .packs()
        .changes(old.packs())
        .iter()
        .map(ToString::to_string)
        .collect();
    let (before, after) = (old.definitions(), new.definitions());
    let kind = |it: &DefinitionInfo| if it.is_rule { "rule" } else { "bonus" };
    for gone in before
        .iter()
        .filter(|it| !new.0.by_name.contains_key(&it.name))
    {
        changes.push(format!("removed the {} {}", kind(gone), gone.name));
    }
    for now in &after {
        match before.iter().find(|it| it.name == now.name) {
            Some(was) => {
                changes.extend(definition(was, now).map(|change| format!("{}: {change}", now.name)))
            }
            None => changes.push(format!("added the {} {}", kind(now), now.name)),
        }
    }
    for (name, value) in &new.0.settings {
        changes.extend(
            old.0
                .settings
                .get(name)
                .and_then(|was| transition(was, value))
                .map(|change| format!("{name}: {change}")),
        );
    }
    if changes.len() > MOST_LISTED {
        let more = changes.len() - MOST_LISTED;
        changes.splice(MOST_LISTED.., [format!("and {more} more")]);
    }
    changes
}

fn definition<'a>(
    was: &'a DefinitionInfo,
    now: &'a DefinitionInfo,
) -> impl Iterator<Item = String> + 'a {
    let params = now.params.iter().filter_map(|(key, value)| {
        Some(format!(
            "{key} {}",
            transition(was.params.get(&key.to_string()), value)?
        ))
    });
    let grants = |it: &'a DefinitionInfo| {
        it.grants
            .iter()
            .map(|it| (&it.types, &it.factions, it.rank, &it.with))
    };
    let usage = match (was.in_use, now.in_use) {
        (false, true) => Some("now in use"),
        (true, false) => Some("no longer in use"),
        _ => (!grants(was).eq(grants(now))).then_some("granted differently"),
    };
    params.chain(usage.map(String::from))
}

fn transition(was: &Value, now: &Value) -> Option<String> {
    let show = |value: &Value| match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("{text:?}"),
        other => other.wording().to_owned(),
    };
    (was != now).then(|| format!("{} -> {}", show(was), show(now)))
}
