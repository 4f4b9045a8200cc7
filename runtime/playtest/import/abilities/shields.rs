//! The shields of Phobos.

use super::script::Script;
use crate::import::catalog::plain_id;
use crate::import::ini::{Field, Section, View};
use crate::import::lua::number;
use crate::import::notes::Topic;
use crate::import::units::{Draft, ticks};
use crate::import::{MAX_TICKS, MAX_WHOLE, Rules};

const KEYS: &[&str] = &["Strength"];
const MAX_MINUTES: f64 = 100_000.0;
const MAX_SHARE: f64 = 1_000.0;

pub fn note_list(rules: &Rules) {
    for field in rules.ini.list("ShieldTypes") {
        find(rules, field);
    }
}

fn find<'a>(rules: &Rules<'a>, field: Field) -> Option<&'a Section> {
    if field.is_none() {
        return None;
    }
    let section = rules.ini.find(field.text, KEYS);
    if section.is_none() {
        let names = rules.ini.sections().map(|it| it.name.as_str());
        field.note_unknown("names no shield, and is left out", names);
    }
    section
}

pub fn add(draft: &Draft, script: &mut Script) {
    let Some(field) = draft.view.get("ShieldType") else {
        return;
    };
    let Some(view) = find(draft.rules, field).map(|it| draft.rules.ini.view(it)) else {
        return;
    };
    let Some(hp @ 1..) = view.whole("Strength", 0..=MAX_WHOLE) else {
        return field.note(
            Topic::BadValue,
            "names a shield with no `Strength`, and is left out",
        );
    };
    note_armor(draft, &view);
    let start = view.whole("InitialStrength", 0..=hp).unwrap_or(hp);
    let share = |key, default| number(view.number(key, 0.0..=MAX_SHARE).unwrap_or(default));
    let time = |key| ticks(view.number(key, 0.0..=MAX_MINUTES).unwrap_or(0.0)).to_string();
    let most = view.whole("ReceivedDamage.Maximum", 1..=MAX_WHOLE);
    let restarts = view.flag("SelfHealing.RestartInCombat").unwrap_or(true);
    let calm = view.whole("SelfHealing.RestartInCombatDelay", 0..=MAX_TICKS / 10);
    let params = [
        ("hp", hp.to_string()),
        ("missing", (hp - start).to_string()),
        ("absorb", share("AbsorbPercent", 1.0)),
        ("pass", share("PassPercent", 0.0)),
        ("most", most.unwrap_or(0).to_string()),
        ("spills", (!view.is("AbsorbOverDamage")).to_string()),
        ("heal", points(&view, "SelfHealing", -MAX_WHOLE, hp)),
        ("period", time("SelfHealing.Rate")),
        ("restarts", restarts.to_string()),
        ("calm", calm.unwrap_or(0).to_string()),
        ("respawn", points(&view, "Respawn", 0, hp)),
        ("respawn_time", time("Respawn.Rate")),
    ];
    script.grant("breakable_shield", draft.unit.id, &params);
}

/// A figure of up to 1 is a share of the shield's strength, and a greater one is so many points.
fn points(view: &View, key: &'static str, least: i64, hp: i64) -> String {
    let figure = view
        .number(key, least as f64..=MAX_WHOLE as f64)
        .unwrap_or(0.0);
    number(match figure.abs() <= 1.0 {
        true => libm::round(figure * hp as f64),
        false => libm::trunc(figure),
    })
}

/// A shield here takes what is left of a hit after its holder's armour.
fn note_armor(draft: &Draft, shield: &View) {
    let (is_inherited, armor) = (shield.is("InheritArmorFromTechno"), shield.get("Armor"));
    let armor = plain_id(armor.map_or("none", |it| it.text));
    if !is_inherited && armor != draft.unit.armor {
        let own = &draft.unit.armor;
        let problem =
            format!("has a shield whose `Armor` is `{armor}`; here it is the type's own, `{own}`");
        draft.view.note(Topic::Unsupported, problem);
    }
}
