//! The starter pack: one bonus, a scenario and a test, fitted to a unit of the pack it builds on.

use std::cmp::Reverse;

use brevet::{Data, Error, Packs, Value};

const BONUS: &str = "second_wind.lua";

const TEMPLATE: [(&str, &str); 3] = [
    (BONUS, include_str!("template/bonus.lua")),
    ("tests/second_wind.lua", include_str!("template/test.lua")),
    (
        "scenarios/default.toml",
        include_str!("template/scenario.toml"),
    ),
];

/// For a base with no unit that suits.
const OWN_UNIT: (&str, &str) = ("data/units.toml", include_str!("template/units.toml"));

pub fn files(name: &str, packs: &Packs) -> Result<(String, Vec<(String, String)>), Error> {
    let data = packs.data()?;
    let found = plain_fighter(&data, packs);
    let own = format!("{name}_tank");
    let unit = found.unwrap_or(&own);
    let texts = TEMPLATE
        .into_iter()
        .chain(found.is_none().then_some(OWN_UNIT));
    let files = texts.map(|(path, text)| (path.to_owned(), text.replace("UNIT_TYPE", unit)));
    Ok((
        "Units regain health with each kill".to_owned(),
        files.collect(),
    ))
}

/// An ordinary tank or the like: a tough one of middling cost, which moves and can hurt its own kind.
fn plain_fighter<'a>(data: &'a Data, packs: &Packs) -> Option<&'a str> {
    const USUAL_COST: i64 = 800;
    let whole = data.to_value();
    let rank = |(id, unit): (_, &Data)| {
        let unit = unit.to_value();
        let toughness = Reverse(unit.get("hp").as_whole());
        let cost = unit.get("cost").as_whole().unwrap_or(0);
        let is_vehicle = unit.get("kind").as_text() == Some("vehicle");
        (is_safe_to_quote(id) && !has_starter_bonus(id, packs) && can_duel(&unit, &whole))
            .then_some((!is_vehicle, cost.abs_diff(USUAL_COST), toughness, id))
    };
    Some(data.get("units")?.entries().filter_map(rank).min()?.3)
}

/// A base that began as a starter too would heal the unit a second time, and fail the test.
fn has_starter_bonus(id: &str, packs: &Packs) -> bool {
    let mut scripts = packs.iter().filter_map(|pack| pack.text(BONUS));
    scripts.any(|text| text.contains(&format!("\"{id}\"")))
}

/// The id goes into Lua and TOML as it is.
fn is_safe_to_quote(id: &str) -> bool {
    id.chars()
        .all(|it| it.is_alphanumeric() || matches!(it, '-' | '_'))
}

fn can_duel(unit: &Value, data: &Value) -> bool {
    let id = |name: &Value| name.as_text().unwrap_or("none").to_lowercase();
    let weapon = data.get("weapons").get(&id(unit.get("primary")));
    let versus = data
        .get("warheads")
        .get(&id(weapon.get("warhead")))
        .get("versus");
    let is_positive = |figure: &Value| figure.as_number().is_some_and(|it| it > 0.0);
    let percent = versus.get(&id(unit.get("armor")));
    let targets = weapon.get("targets");
    matches!(unit.get("kind").as_text(), Some("vehicle" | "infantry"))
        && is_positive(unit.get("speed"))
        && is_positive(weapon.get("damage"))
        && (percent.is_nil() || is_positive(percent))
        && (targets.is_nil() || targets.items().contains(&"land".into()))
        && unit.get("ammo").is_nil()
        && unit.get("hp").as_whole().is_some_and(|hp| hp >= 4)
}
