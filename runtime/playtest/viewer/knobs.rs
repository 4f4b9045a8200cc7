//! The settings and params that the page can change, and the lines that make a change stay.

use std::collections::BTreeSet;

use brevet::{DefinitionInfo, Held, SettingInfo, Value};
use serde_json::{Value as Json, json};

use super::timeline::Timeline;
use crate::arena::Battle;
use crate::commands::run::words::literal;

pub fn list(timeline: &Timeline) -> Json {
    let battle = timeline.battle();
    let program = battle.runtime().program();
    let settings = program.settings();
    let settings = settings.chunk_by(|a, b| a.pack == b.pack);
    let settings = settings.map(|of_pack| settings_group(timeline, of_pack));

    let held = held(battle);
    let is_held = |it: &DefinitionInfo| held.iter().any(|held| held.name == it.name);
    let mut definitions = program.definitions();
    definitions.retain(|it| it.in_use || is_held(it));
    definitions.sort_by_cached_key(|it| (!is_held(it), it.is_rule));
    let definitions = definitions.iter().map(|definition| {
        let section = match (is_held(definition), definition.is_rule) {
            (true, false) => "Bonuses on the field",
            (true, true) => "Rules",
            (false, _) => "Other bonuses",
        };
        definition_group(timeline, section, definition, &held)
    });
    settings.chain(definitions).collect()
}

/// The rules, and the bonuses of one unit of each type, house and rank.
fn held(battle: &Battle) -> Vec<Held> {
    let mut seen = BTreeSet::new();
    let units = battle
        .units()
        .filter(|it| seen.insert((it.type_id.clone(), it.house, it.rank)));
    let bonuses = units.flat_map(|unit| battle.runtime().bonuses(unit.id));
    bonuses.chain(battle.runtime().rules()).collect()
}

fn settings_group(timeline: &Timeline, settings: &[SettingInfo]) -> Json {
    let mut flags = Vec::new();
    let knobs = settings.iter().map(|setting| {
        let key = format!("{}.{}", setting.pack, setting.name);
        if timeline.edition().value(&key).is_some() {
            flags.push(format!(
                "--set {key}={}",
                literal(timeline.battle(), &setting.value)
            ));
        }
        knob(
            timeline,
            &key,
            &setting.name,
            &setting.value,
            &setting.description,
        )
    });
    let knobs = Json::from_iter(knobs);
    let line = (!flags.is_empty()).then(|| flags.join(" "));
    json!({ "name": settings[0].pack, "section": "Settings", "knobs": knobs, "line": line })
}

fn definition_group(
    timeline: &Timeline,
    section: &str,
    definition: &DefinitionInfo,
    held: &[Held],
) -> Json {
    let battle = timeline.battle();
    let mut changed = Vec::new();
    let knobs = definition.tuned.iter().map(|(name, default)| {
        let (name, key) = (name.to_string(), format!("{}.{name}", definition.name));
        let holders = held.iter().filter(|it| it.name == definition.name);
        let mut values: Vec<&Value> = Vec::new();
        for value in holders.map(|it| it.params.get(&name)) {
            values.extend((!values.contains(&value)).then_some(value));
        }
        let value = values.first().copied().unwrap_or(default);
        if let Some(text) = timeline.edition().value(&key) {
            let quoted = value.as_text().map(|_| literal(battle, &text.into()));
            changed.push(format!(
                "{} = {}",
                field(&name),
                quoted.as_deref().unwrap_or(text)
            ));
        }
        let values: Vec<_> = values.iter().map(|it| literal(battle, it)).collect();
        let hint = (values.len() > 1).then(|| format!("Differs by unit: {}", values.join(", ")));
        let mut knob = knob(timeline, &key, &name, value, &hint.unwrap_or_default());
        // A param whose default is false takes any type.
        if definition.params.get(&name) == &Value::Bool(false) {
            knob["kind"] = "text".into();
        }
        knob
    });
    let knobs = Json::from_iter(knobs);
    let line = format!(
        "tune({:?}, {{ with = {{ {} }} }})",
        definition.name,
        changed.join(", ")
    );
    json!({
        "name": definition.name,
        "section": section,
        "summary": definition.summary,
        "location": definition.location.to_string(),
        "knobs": knobs,
        "line": (!changed.is_empty()).then_some(line),
    })
}

/// A key as a Lua table's constructor takes it.
fn field(name: &str) -> String {
    const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or \
                            repeat return then true until while";
    let is_name = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_')
        && name.starts_with(|it: char| !it.is_ascii_digit())
        && !KEYWORDS.split(' ').any(|it| it == name);
    if is_name {
        name.to_owned()
    } else {
        format!("[{name:?}]")
    }
}

fn knob(timeline: &Timeline, key: &str, name: &str, value: &Value, hint: &str) -> Json {
    let set = timeline.edition().value(key);
    let kind = match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        _ => "text",
    };
    let own = || {
        value
            .as_text()
            .map_or_else(|| literal(timeline.battle(), value), str::to_owned)
    };
    let value = set.map_or_else(own, str::to_owned);
    json!({ "key": key, "name": name, "kind": kind, "value": value, "changed": set.is_some(), "hint": hint })
}
