//! The settings and params that the page can change.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::keeping;
use crate::tools::game::Host;
use crate::tools::live::edit;
use crate::tools::views::Views;
use crate::tools::words::source as lua;
use crate::{DefinitionInfo, Held, Program, SettingInfo, Value};

/// `command` is the words that started the match, if a command did.
pub fn list(battle: &dyn Host, command: &[String]) -> Json {
    let program = battle.runtime().program();
    let settings = program.settings();
    let settings = settings.chunk_by(|a, b| a.pack == b.pack);
    let settings = settings.map(|of_pack| settings_group(program, command, of_pack));

    let held = held(battle);
    let is_held = |it: &DefinitionInfo| held.contains_key(&it.name);
    let mut definitions = program.definitions_in_brief();
    definitions.retain(|it| it.in_use || is_held(it));
    definitions.sort_by_cached_key(|it| (!is_held(it), it.is_rule, it.is_of_house));
    let definitions = definitions.iter().map(|definition| {
        let section = match (is_held(definition), definition.is_rule) {
            (true, false) if definition.is_of_house => "Bonuses of houses",
            (true, false) => "Bonuses on the field",
            (true, true) => "Rules",
            (false, _) => "Other bonuses",
        };
        let held = held.get(&definition.name).map_or(&[][..], Vec::as_slice);
        definition_group(program, section, definition, held)
    });
    settings.chain(definitions).collect()
}

/// By name: the rules, and the bonuses of each house and of one unit of each type, house and rank.
fn held(battle: &dyn Host) -> BTreeMap<String, Vec<Held>> {
    let mut seen = BTreeSet::new();
    let units = battle
        .units()
        .into_iter()
        .filter(|it| seen.insert((it.type_id.clone(), it.house, it.rank)));
    let bonuses = units.flat_map(|unit| battle.runtime().bonuses(unit.id));
    let mut held = BTreeMap::<_, Vec<_>>::new();
    let of_houses = (battle.runtime().houses()).flat_map(|it| battle.runtime().house_bonuses(it));
    for it in bonuses.chain(of_houses).chain(battle.runtime().rules()) {
        held.entry(it.name.clone()).or_default().push(it);
    }
    held
}

fn settings_group(program: &Program, command: &[String], settings: &[SettingInfo]) -> Json {
    let mut keepers = Vec::new();
    let knobs = settings.iter().map(|setting| {
        let key = format!("{}.{}", setting.pack, setting.name);
        if edit::value(program.options(), &key).is_some() {
            keepers.push(keeping::of_setting(program.packs(), command, setting));
        }
        knob(
            program,
            &key,
            &setting.name,
            &setting.value,
            &setting.description,
        )
    });
    let knobs = Json::from_iter(knobs);
    json!({ "name": settings[0].pack, "section": "Settings", "knobs": knobs, "keepers": keepers })
}

fn definition_group(
    program: &Program,
    section: &str,
    definition: &DefinitionInfo,
    held: &[Held],
) -> Json {
    let mut changed = Vec::new();
    let knobs = definition.tuned.iter().map(|(param, default)| {
        let (name, key) = (param.to_string(), format!("{}.{param}", definition.name));
        let mut values: Vec<&Value> = Vec::new();
        for value in held.iter().map(|it| it.params.get(&name)) {
            values.extend((!values.contains(&value)).then_some(value));
        }
        let value = values.first().copied().unwrap_or(default);
        changed.extend(edit::value(program.options(), &key).map(|_| param));
        let values: Vec<_> = values.iter().map(|it| lua(it)).collect();
        let hint = (values.len() > 1).then(|| format!("Differs by unit: {}", values.join(", ")));
        let mut knob = knob(program, &key, &name, value, &hint.unwrap_or_default());
        // A param whose default is false takes any type.
        if definition.params.get(&name) == &Value::Bool(false) {
            knob["kind"] = "text".into();
        }
        knob
    });
    let knobs = Json::from_iter(knobs);
    let packs = program.packs();
    let keeper = (!changed.is_empty()).then(|| keeping::of_params(packs, definition, &changed));
    json!({
        "name": definition.name,
        "section": section,
        "summary": definition.summary,
        "location": definition.location.to_string(),
        "knobs": knobs,
        "keepers": Vec::from_iter(keeper),
    })
}

fn knob(program: &Program, key: &str, name: &str, value: &Value, hint: &str) -> Json {
    let set = edit::value(program.options(), key);
    let kind = match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        _ => "text",
    };
    let own = || value.as_text().map_or_else(|| lua(value), str::to_owned);
    let value = set.map_or_else(own, str::to_owned);
    json!({ "key": key, "name": name, "kind": kind, "value": value, "changed": set.is_some(), "hint": hint })
}
