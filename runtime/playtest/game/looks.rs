//! How the arena is drawn in the page, and how its events are told.

use std::collections::BTreeMap;

use brevet::tools::{Json, JsonMap, Looks, Remark, StatAccount};
use brevet::{Table, UnitId, Value};
use serde_json::json;

use crate::arena::{Battle, Data, Kind, Look, TICKS_PER_SECOND};

fn keys<const N: usize>(keys: [(&str, Json); N]) -> JsonMap {
    let given = keys.into_iter().filter(|(_, value)| !value.is_null());
    given.map(|(key, value)| (key.to_owned(), value)).collect()
}

impl Looks for Battle {
    fn scenery(&self) -> JsonMap {
        let shots = self.shots().map(|shot| {
            let weapon = self.data().weapons.get(&*shot.weapon);
            let speed = weapon.and_then(|it| it.projectile_speed).unwrap_or(0.0);
            let [[x, y], [to_x, to_y]] = [shot.at, shot.to];
            let figures = [x, y, to_x, to_y, speed / f64::from(TICKS_PER_SECOND)];
            // Thousands are sent many times a second.
            let [x, y, to_x, to_y, speed] = figures.map(|it| libm::round(it * 1000.0) / 1000.0);
            json!([x, y, to_x, to_y, speed, look(self.data(), &shot.weapon)])
        });
        keys([("map", json!(self.map())), ("shots", shots.collect())])
    }

    fn appearance(&self, type_id: &str) -> JsonMap {
        let Some(data) = self.data().units.get(type_id) else {
            return JsonMap::new();
        };
        let weapon = data.primary.as_ref().or(data.secondary.as_ref());
        let burst = weapon.and_then(|it| Some(self.data().weapons.get(it)?.burst));
        let is_turret = data.kind == Kind::Structure && weapon.is_some();
        let radius = data.radius.or(is_turret.then_some(0.65));
        keys([
            ("radius", json!(radius.map(|it| it.max(0.15)))),
            ("look", json!(weapon.map(|it| look(self.data(), it)))),
            ("burst", json!(data.burst.or(burst))),
            (
                "hovers",
                json!(data.kind == Kind::Aircraft && !data.circles),
            ),
            ("gathers", json!(data.capacity > 0)),
        ])
    }

    fn weapon_look(&self, weapon: &str) -> Option<&'static str> {
        Some(look(self.data(), weapon))
    }

    fn effects(&self) -> Vec<Json> {
        let impacts = self.impacts().iter().map(|impact| {
            let id = impact.weapon.as_deref().unwrap_or_default();
            let weapon = self.data().weapons.get(id);
            let is_instant = weapon.is_some_and(|it| it.projectile_speed.is_none());
            let (from, look) = (is_instant.then_some(impact.from), look(self.data(), id));
            json!({ "kind": "impact", "from": from, "at": impact.at, "radius": impact.radius, "look": look })
        });
        impacts.collect()
    }

    fn facts(&self, unit: UnitId) -> Option<Vec<String>> {
        let (runtime, world) = self.parts();
        let field = |name| {
            let query = runtime.program().vocabulary().offered_query(name);
            Value::from(query.map(|it| world.answer(runtime, it, &[unit.into()])))
        };
        let ammo = field("unit.ammo")
            .as_whole()
            .zip(field("unit.max_ammo").as_whole());
        let load = field("unit.load").as_whole().filter(|it| *it > 0);
        let facts = [
            field("unit.name").as_text().map(|name| format!("“{name}”")),
            ammo.map(|(left, most)| format!("ammo {left} / {most}")),
            load.map(|load| format!("{load} ore")),
            field("unit.order")
                .as_text()
                .map(|it| format!("order: {it}")),
        ];
        Some(facts.into_iter().flatten().collect())
    }

    fn stats(&self, unit: UnitId) -> Option<Vec<StatAccount>> {
        Some(self.explain_unit(unit))
    }

    fn remark(&self, event: &str, fields: &Table) -> Remark {
        let mut remark = Remark::default();
        match (event, fields.get("house").as_house()) {
            // They would drown the rest, and the field shows them.
            (
                "moving_changed" | "in_range_changed" | "target_considered" | "shot_approaching",
                _,
            ) => remark.is_hidden = true,
            ("unit_built", _) => remark.headline = Some(("build", "{unit} is built for {price}")),
            ("house_defeated", _) => remark.headline = Some(("defeat", "{house} is defeated")),
            ("fire_sale", Some(house)) => {
                let spared = self.structures_of(house);
                let named = fields
                    .get("units")
                    .items()
                    .iter()
                    .filter_map(Value::as_unit);
                let sold = Vec::from_iter(named.filter(|it| !spared.contains(it)));
                // The computer holds one every few seconds, for as long as anything stands.
                remark.is_routine = sold.is_empty();
                let [sold, spared] = [sold, spared].map(|it| by_type(self, &it));
                remark.ending = format!(", selling {sold} and sparing {spared}");
            }
            _ => {}
        }
        remark
    }
}

pub fn type_name<'a>(battle: &'a Battle, id: &'a str) -> &'a str {
    (battle.runtime().program().unit_type(id)).map_or(id, |it| &it.name)
}

/// As in `Barracks, Silo ×2`.
fn by_type(battle: &Battle, units: &[UnitId]) -> String {
    let mut counts = BTreeMap::new();
    for id in units.iter().filter_map(|it| battle.runtime().type_of(*it)) {
        *counts.entry(type_name(battle, id)).or_insert(0) += 1;
    }
    let names = counts.into_iter().map(|(name, count)| match count {
        1 => name.to_owned(),
        _ => format!("{name} ×{count}"),
    });
    match units {
        [] => "nothing".to_owned(),
        _ => Vec::from_iter(names).join(", "),
    }
}

/// How a weapon is drawn: as its data says, or else as its figures suggest.
fn look(data: &Data, weapon: &str) -> &'static str {
    const HEAVY: i64 = 60;
    let Some(weapon) = data.weapons.get(weapon) else {
        return "shell";
    };
    match (weapon.look, weapon.projectile_speed) {
        _ if weapon.damage < 0 => "heal",
        (Some(Look::Bullet), _) => "bullet",
        (Some(Look::Shell), _) => "shell",
        (Some(Look::Missile), _) => "missile",
        (Some(Look::Flame), _) => "flame",
        (Some(Look::Arc), _) => "arc",
        (Some(Look::Beam), _) => "beam",
        (None, None) if weapon.damage < HEAVY => "bullet",
        (None, _) => "shell",
    }
}
