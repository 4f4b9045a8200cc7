//! Unit types as TOML, in a `game.toml` and in packs' data.

use serde::Deserialize;

use crate::core::catalogue::UnitType;
use crate::packs::Data;
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{Table, Value};

const KEYS: [&str; 9] = [
    "name", "kind", "cost", "max_hp", "hp", "armor", "tags", "props", "stats",
];

pub fn blank(id: &str) -> UnitType {
    UnitType::new(id, "unit", 0, 1)
}

/// The `types` of a `game.toml`.
pub fn read_own(file: &Data, problems: &mut Vec<Diagnostic>) -> Vec<UnitType> {
    let mut types: Vec<UnitType> = Vec::new();
    for (id, entry) in file.get("types").into_iter().flat_map(Data::entries) {
        let strangers = entry.entries().filter(|(key, _)| !KEYS.contains(key));
        problems.extend(
            strangers.map(|(key, it)| it.blame(&[], Diagnostic::unknown("key", key, KEYS))),
        );
        if (types.iter()).any(|it| it.id.to_lowercase() == id.to_lowercase()) {
            let message = format!("the type `{id}` is here twice: letter case does not count");
            problems.push(entry.blame(&[], Diagnostic::error(message)));
        }
        let mut unit_type = blank(id);
        amend(&mut unit_type, entry, problems);
        if let Some(stats) = entry.get("stats") {
            let figures = stats.decode::<std::collections::BTreeMap<&str, f64>>();
            unit_type.stats = noting(figures, problems).into_iter().flatten().collect();
        }
        types.push(unit_type);
    }
    types
}

/// Takes the keys that every game's types have, and leaves the rest to the game.
pub fn amend(unit_type: &mut UnitType, entry: &Data, problems: &mut Vec<Diagnostic>) {
    fn take<'a, T: Deserialize<'a>>(from: &'a Data, to: &mut T, problems: &mut Vec<Diagnostic>) {
        if let Some(value) = noting(from.decode(), problems) {
            *to = value;
        }
    }
    noting(entry.decode::<toml::Table>(), problems);
    for (key, value) in entry.entries() {
        match (key, value.to_value()) {
            ("name", _) => take(value, &mut unit_type.name, problems),
            ("kind", _) => take(value, &mut unit_type.kind, problems),
            ("cost", _) => take(value, &mut unit_type.cost, problems),
            ("max_hp" | "hp", _) => take(value, &mut unit_type.max_hp, problems),
            ("armor", _) => take(value, &mut unit_type.armor, problems),
            ("tags", _) => take(value, &mut unit_type.tags, problems),
            ("props", Value::Table(props)) => unit_type.props = props,
            (_, Value::Number(figure)) => unit_type.stats.set(key, figure),
            _ => {}
        }
    }
}

fn noting<T>(result: Result<T, Error>, problems: &mut Vec<Diagnostic>) -> Option<T> {
    result.map_err(|it| problems.extend(problems_of(it))).ok()
}

pub fn problems_of(error: Error) -> Vec<Diagnostic> {
    match error {
        Error::Pack(problems) => problems,
        other => vec![Diagnostic::error(other.to_string())],
    }
}

/// What [`read_own`] reads back.
pub fn write(unit_type: &UnitType) -> toml::Table {
    let usual = blank(&unit_type.id);
    let unless = |is_usual: bool, value: Value| if is_usual { Value::Nil } else { value };
    let text = |own: &str, usual: &str| unless(own == usual, own.into());
    let table = |it: &Table| unless(it.is_empty(), it.clone().into());
    let tags = unit_type.tags.iter().map(String::as_str).collect();
    let keys = [
        ("name", text(&unit_type.name, &usual.name)),
        ("kind", unit_type.kind.as_str().into()),
        ("cost", unit_type.cost.into()),
        ("max_hp", unit_type.max_hp.into()),
        ("armor", text(&unit_type.armor, &usual.armor)),
        ("tags", unless(unit_type.tags.is_empty(), tags)),
        ("props", table(&unit_type.props)),
        ("stats", table(&unit_type.stats)),
    ];
    let given = keys.iter().filter_map(|(key, it)| Some((key, plain(it)?)));
    given.map(|(key, it)| ((*key).to_owned(), it)).collect()
}

/// `None` for what TOML cannot hold: nil and handles.
pub fn plain(value: &Value) -> Option<toml::Value> {
    Some(match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) if (*number as i64) as f64 == *number => (*number as i64).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) | Value::Type(text) => (**text).into(),
        Value::List(items) => toml::Value::Array(items.iter().filter_map(plain).collect()),
        Value::Table(table) => {
            let entry = |(key, it): (&_, _)| Some((format!("{key}"), plain(it)?));
            toml::Value::Table(table.iter().filter_map(entry).collect())
        }
        _ => return None,
    })
}
