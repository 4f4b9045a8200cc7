//! Answers to "why?": one unit in full, the veterans, the rules, and where the time goes.

use brevet::{Failure, Held, Key, Location, Table, UnitId, Value};
use serde_json::{Value as Json, json};

use super::playtest::Playtest;
use super::wording::Mention;
use crate::arena::{Battle, StatAccount, UnitView};
use crate::commands::run::words::{literal, thousands};

/// A transport may hold any number.
const MOST_PASSENGERS_LISTED: usize = 20;

/// Null for a unit that is not alive.
pub fn unit(battle: &mut Battle, id: UnitId) -> Json {
    let (progress, battle) = (battle.progress(id), &*battle);
    let Some(unit) = battle.unit(id) else {
        return Json::Null;
    };
    let runtime = battle.runtime();
    let passengers = battle.units().filter(|it| it.transport == Some(id));
    let passengers = passengers
        .take(MOST_PASSENGERS_LISTED)
        .map(|it| ("carries", Some(it.id)));
    let related = [
        ("aims at", unit.target),
        ("rides in", unit.transport),
        ("docked at", unit.docked_at),
    ];
    let related = related.into_iter().chain(passengers);
    let related = related.filter_map(|(how, other)| Some((how, Mention::new(battle, other?))));
    json!({
        "who": Mention::new(battle, id),
        "type": unit.type_id,
        "hp": unit.hp,
        "max_hp": unit.max_hp,
        "xp": unit.xp,
        "rank": unit.rank,
        "ranks": runtime.program().thresholds(&unit.type_id).len(),
        "progress": progress.map(|it| json!({ "xp": it.xp, "from": it.from, "to": it.to, "next": it.next })),
        "facts": facts(battle, &unit),
        "related": Vec::from_iter(related),
        "bonuses": holdings(battle, &runtime.bonuses(id)),
        "stats": Json::from_iter(battle.explain_unit(id).iter().map(stat)),
    })
}

fn facts(battle: &Battle, unit: &UnitView) -> Vec<String> {
    let data = battle.data().units.get(&*unit.type_id);
    let aboard = battle
        .units()
        .filter(|it| it.transport == Some(unit.id))
        .count();
    let facts = [
        unit.name.as_ref().map(|name| format!("“{name}”")),
        data.map(|data| format!("cost: {}", thousands(data.cost))),
        (aboard > MOST_PASSENGERS_LISTED)
            .then(|| format!("{aboard} passengers, the first {MOST_PASSENGERS_LISTED} listed")),
        data.map(|data| format!("armour: {}", data.armor)),
        unit.ammo
            .zip(unit.max_ammo)
            .map(|(left, most)| format!("ammo {left} / {most}")),
        (unit.load > 0).then(|| format!("{} ore", unit.load)),
        unit.order.map(|order| format!("order: {order}")),
    ];
    let statuses = battle
        .runtime()
        .statuses(unit.id)
        .into_iter()
        .map(String::from);
    facts.into_iter().flatten().chain(statuses).collect()
}

/// The units that have risen by any XP system: in rank, into another type, or past a mark of the
/// system's own. The highest come first.
pub fn veterans(playtest: &mut Playtest) -> Json {
    let mut units = Vec::from_iter(playtest.timeline.battle().units());
    units.retain(|unit| {
        unit.rank > 0
            || playtest.has_risen(unit.id)
            || (playtest.timeline.battle_mut().progress(unit.id)).is_some_and(|it| it.from > 0)
    });
    let battle = playtest.timeline.battle();
    let cost = |unit: &UnitView| battle.data().units.get(&*unit.type_id).map(|it| it.cost);
    units.sort_by_cached_key(|unit| std::cmp::Reverse((unit.rank, cost(unit))));
    let row = |unit: &UnitView| json!({ "who": Mention::new(battle, unit.id), "rank": unit.rank });
    units.iter().map(row).collect()
}

pub fn rules(battle: &Battle) -> Json {
    holdings(battle, &battle.runtime().rules())
}

fn holdings(battle: &Battle, held: &[Held]) -> Json {
    let definitions = battle.runtime().program().definitions();
    let pairs = |table: &Table| -> Json {
        table
            .iter()
            .map(|(key, value)| json!([key.to_string(), literal(battle, value)]))
            .collect()
    };
    let describe = |held: &Held| {
        let definition = definitions.iter().find(|it| it.name == held.name);
        let timers = held
            .timers
            .iter()
            .map(|(name, due)| json!([name, due.saturating_sub(battle.tick())]));
        json!({
            "name": held.name,
            "summary": definition.map(|it| &it.summary),
            "granted_at": held.granted_at.as_ref().map(Location::to_string),
            "params": pairs(&held.params),
            "state": match &held.state { Value::Table(state) => pairs(state), Value::List(items) => pairs(&(1..).map(Key::Index).zip(items.clone()).collect()), _ => json!([]) },
            "timers": Json::from_iter(timers),
        })
    };
    held.iter().map(describe).collect()
}

fn stat(account: &StatAccount) -> Json {
    let modifiers = account.modifiers.iter().map(|it| {
        json!({
            "bonus": it.bonus,
            "location": it.location.to_string(),
            "base": it.base,
            "add": it.add,
            "percent": it.percent,
            "scale": it.scale,
        })
    });
    json!({
        "stat": account.stat,
        "weapon": account.weapon,
        "base": account.base,
        "value": account.value,
        "modifiers": Json::from_iter(modifiers),
    })
}

/// The failures so far, less those on lines that have since been edited.
pub fn present_failures(battle: &Battle) -> impl Iterator<Item = &Failure> {
    battle.runtime().failures().iter().filter(|failure| {
        let mut unquoted = failure.diagnostic.clone();
        unquoted.source_line = None;
        battle.runtime().program().packs().quote(unquoted) == failure.diagnostic
    })
}

pub fn profile(battle: &Battle) -> Json {
    let mut timings = battle.runtime().timings();
    timings.retain(|it| it.calls > 0);
    timings.sort_by_key(|it| std::cmp::Reverse(it.time));
    let timings = timings.iter().map(
        |it| json!({ "bonus": it.bonus, "calls": it.calls, "micros": it.time.as_secs_f64() * 1e6 }),
    );
    let failures = present_failures(battle);
    let failures = failures
        .map(|it| json!({ "bonus": it.bonus, "count": it.count, "diagnostic": it.diagnostic }));
    json!({ "timings": Json::from_iter(timings), "failures": Json::from_iter(failures), "checksum": format!("{:016x}", battle.checksum()) })
}
