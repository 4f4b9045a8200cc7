//! Says what differs between two programs, in a modder's terms.

mod params;

use std::collections::{BTreeMap, BTreeSet};

use crate::core::program::{Definition, DefinitionInfo, Every, Program, Stats};
use crate::packs::FileChange;
use crate::packs::value::{Key, Value};

/// More than these are only counted.
const MOST_LISTED: usize = 20;
/// Of the items of a list, in one line.
const MOST_NAMED: usize = 4;
const OVERRIDDEN: &str = "the value set for this run overrides it";

impl Program {
    /// What is different since `older`, a line each, for people: files, definitions, the params
    /// in force, modifiers, settings, data and ranks.
    pub fn changes(&self, older: &Self) -> Vec<String> {
        let files = self.packs().changes(older.packs());
        let mut changes: Vec<_> = files.iter().map(ToString::to_string).collect();
        changes.extend(definitions(older, self));
        differences("meter", &meters(older), &meters(self), &mut changes);
        changes.extend(settings(older, self));
        changes.extend(data(older, self, &files));
        changes.extend(ranks(older, self));
        if changes.len() > MOST_LISTED {
            let more = changes.len() - MOST_LISTED;
            changes.splice(MOST_LISTED.., [format!("and {more} more")]);
        }
        changes
    }
}

fn definitions(old: &Program, new: &Program) -> Vec<String> {
    let (before, after) = (old.definitions_in_brief(), new.definitions_in_brief());
    let kind = |it: &DefinitionInfo| if it.is_rule { "rule" } else { "bonus" };
    let gone = before
        .iter()
        .filter(|it| !new.0.by_name.contains_key(&it.name));
    let mut changes: Vec<_> = gone
        .map(|it| {
            match new
                .0
                .definition_for_stored(&it.name, old.0.definitions[old.0.by_name[&it.name]].home)
            {
                Some(current) => {
                    format!("renamed {} to {}", it.name, new.0.definitions[current].name)
                }
                None => format!("removed the {} {}", kind(it), it.name),
            }
        })
        .collect();
    let has_same_types = old.0.types.ids == new.0.types.ids;
    for now in &after {
        let definition = &new.0.definitions[new.0.by_name[&now.name]];
        let old_name = definition.stored_name(|name| old.0.by_name.contains_key(name));
        let Ok(place) = before.binary_search_by_key(&old_name, |it| Some(&it.name)) else {
            changes.push(format!("added the {} {}", kind(now), now.name));
            continue;
        };
        let was = &before[place];
        let sides = [(&*old.0, was), (&*new.0, now)]
            .map(|(program, it)| (program, &program.definitions[program.by_name[&it.name]]));
        let mut lines = params::between(sides);
        differences("", &figures(sides[0].1), &figures(sides[1].1), &mut lines);
        lines.extend(usage(sides, has_same_types).map(String::from));
        changes.extend(lines.iter().map(|line| format!("{}: {line}", now.name)));
    }
    changes
}

/// The plain values of a definition, params aside.
fn figures(definition: &Definition) -> Value {
    let stats = match &definition.stats {
        Stats::Table(stats, _) => stats.clone(),
        _ => Value::Nil,
    };
    let every = match &definition.every {
        Some(Every::Ticks(ticks)) => Value::Number(*ticks as f64),
        Some(Every::Param(name)) => Value::Text(name.clone()),
        _ => Value::Nil,
    };
    let figures = [
        ("stats", stats),
        ("every", every),
        (
            "cast",
            definition.cast.as_ref().map(|it| it.keys.clone()).into(),
        ),
        ("lasting", definition.lasting.into()),
        ("stacks", definition.stacks.into()),
        ("tags", definition.tags.iter().cloned().collect()),
        ("immune", definition.immune.iter().cloned().collect()),
        ("statuses", definition.statuses.iter().cloned().collect()),
        ("priority", definition.priority.into()),
        ("state", definition.state.clone()),
    ];
    Value::Table(figures.into_iter().collect())
}

fn meters(program: &Program) -> Value {
    let all = program.0.meters.iter().map(|it| {
        let figures = [
            ("max", Some(it.max.1)),
            ("regen", Some(it.regen.1)),
            ("start", it.start),
        ];
        (&*it.name, Value::Table(figures.into_iter().collect()))
    });
    Value::Table(all.collect())
}

fn usage(sides: params::Sides, has_same_types: bool) -> Option<&'static str> {
    let [(old, was), (new, now)] = sides;
    let (before, after) = (Vec::from_iter(was.grants()), Vec::from_iter(now.grants()));
    let is_alike = before.len() == after.len()
        && before.iter().zip(&after).all(|((a, some), (b, others))| {
            let ids = || {
                some.iter()
                    .map(|it| &old.types.ids[it])
                    .eq(others.iter().map(|it| &new.types.ids[it]))
            };
            let needs = || {
                let names = a.needs.iter().map(|it| &old.definitions[*it].name);
                names.eq(b.needs.iter().map(|it| &new.definitions[*it].name))
            };
            needs()
                && (&a.factions, a.rank.unwrap_or(0)) == (&b.factions, b.rank.unwrap_or(0))
                && if has_same_types {
                    some == others
                } else {
                    ids()
                }
        });
    match (was.in_use(), now.in_use()) {
        (false, true) => Some("now in use"),
        (true, false) => Some("no longer in use"),
        _ => (!is_alike).then_some("granted differently"),
    }
}

fn settings(old: &Program, new: &Program) -> Vec<String> {
    let before = old.settings();
    let before = BTreeMap::from_iter(before.iter().map(|it| ((&it.pack, &it.name), it)));
    let changes = new.settings().into_iter().filter_map(|now| {
        let was = *before.get(&(&now.pack, &now.name))?;
        let (name, value) = (format!("{}.{}", now.pack, now.name), show(&now.value));
        match (was.value == now.value, was.default == now.default) {
            (false, _) => Some(format!("{name}: {} -> {value}", show(&was.value))),
            (true, false) => Some(format!("{name} stays {value}: {OVERRIDDEN}")),
            (true, true) => None,
        }
    });
    changes.collect()
}

fn data(old: &Program, new: &Program, files: &[FileChange]) -> Vec<String> {
    let mut lines = Vec::new();
    if files.iter().any(|it| it.file().file.starts_with("data/"))
        && let (Ok(was), Ok(now)) = (old.packs().data(), new.packs().data())
    {
        differences("", &was.to_value(), &now.to_value(), &mut lines);
        if lines.is_empty() {
            lines.push("the data of all packs together is as it was".to_owned());
        }
    }
    lines
}

fn ranks(old: &Program, new: &Program) -> Option<String> {
    let mut moved =
        new.0.types.ids.iter().filter(|id| {
            old.0.types.index(id).is_some() && old.thresholds(id) != new.thresholds(id)
        });
    let first = moved.next()?;
    let [was, now] = [old, new].map(|it| show(&it.thresholds(first).iter().copied().collect()));
    let others = match moved.count() {
        0 => String::new(),
        more => format!(", and those of {more} more"),
    };
    Some(format!("ranks of {first}: {was} -> {now}{others}"))
}

/// A line for each place in which two values differ, by its path.
fn differences(path: &str, was: &Value, now: &Value, lines: &mut Vec<String>) {
    if was == now {
        return;
    }
    let (Some(before), Some(after)) = (entries(was), entries(now)) else {
        return lines.push(match (was, now) {
            (Value::Nil, Value::Table(_)) => format!("added {path}"),
            (Value::Table(_), Value::Nil) => format!("removed {path}"),
            _ => format!("{path} {} -> {}", show(was), show(now)),
        });
    };
    for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
        let [was, now] = [&before, &after].map(|it| it.get(key).copied().unwrap_or(&Value::Nil));
        let dot = if path.is_empty() { "" } else { "." };
        differences(&format!("{path}{dot}{key}"), was, now, lines);
    }
}

fn entries(value: &Value) -> Option<BTreeMap<&Key, &Value>> {
    match value {
        Value::Table(table) => Some(table.iter().collect()),
        Value::List(items) if items.is_empty() => Some(BTreeMap::new()),
        _ => None,
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Nil => "unset".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::List(items) => format!("[{}]", some_of(items.iter().map(show))),
        other => other.wording().to_owned(),
    }
}

fn some_of(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(MOST_NAMED);
    let rest = (more > 0).then(|| format!("{more} more"));
    Vec::from_iter(items.take(MOST_NAMED).chain(rest)).join(", ")
}
