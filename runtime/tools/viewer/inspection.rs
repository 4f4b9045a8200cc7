//! Answers to "why?": one unit in full, the veterans, the rules, and where the time goes.

use serde_json::{Value as Json, json};

use crate::tools::game::{Host, StatAccount};
use crate::tools::live::{Chronicle, Mention, present_failures};
use crate::tools::strain;
use crate::tools::views::{UnitView, Views};
use crate::tools::words::{figure, literal, thousands};
use crate::{Held, Key, Location, Table, UnitId, Value};

/// A transport may hold any number.
const MOST_PASSENGERS_LISTED: usize = 20;

/// Null for a unit that is not alive.
pub fn unit(battle: &mut dyn Host, id: UnitId) -> Json {
    let (progress, battle) = (battle.progress(id), &*battle);
    let Some(unit) = battle.unit(id) else {
        return Json::Null;
    };
    let runtime = battle.runtime();
    let mut passengers = battle.units();
    passengers.retain(|it| it.transport == Some(id));
    let carried = passengers.iter().take(MOST_PASSENGERS_LISTED);
    let fields = battle.fields_of(id).into_iter();
    let related = fields.filter_map(|(field, value)| {
        let how = match field {
            "target" => "aims at".to_owned(),
            "transport" => "rides in".to_owned(),
            other => other.replace('_', " "),
        };
        Some((how, value.as_unit()?))
    });
    let children = runtime.children(id).take(MOST_PASSENGERS_LISTED);
    let related = (related.chain(runtime.parent(id).map(|it| ("child of".to_owned(), it))))
        .chain(children.map(|it| ("parent of".to_owned(), it)));
    let related = related.chain(carried.map(|it| ("carries".to_owned(), it.id)));
    let related = related.map(|(how, other)| (how, Mention::new(runtime, other)));
    json!({
        "who": Mention::new(runtime, id),
        "type": unit.type_id,
        "hp": unit.hp,
        "max_hp": unit.max_hp,
        "xp": unit.xp,
        "rank": unit.rank,
        "ranks": runtime.program().thresholds(&unit.type_id).len(),
        "progress": progress.map(|it| json!({ "xp": it.xp, "from": it.from, "to": it.to, "next": it.next })),
        "facts": facts(battle, &unit, passengers.len()),
        "related": Vec::from_iter(related),
        "meters": runtime.meters(id),
        "casts": runtime.casts(battle.parts().1, id),
        "bonuses": holdings(battle, &runtime.bonuses(id)),
        "stats": Json::from_iter(battle.stats(id).iter().map(stat)),
    })
}

fn facts(battle: &dyn Host, unit: &UnitView, aboard: usize) -> Vec<String> {
    let runtime = battle.runtime();
    let unit_type = runtime.program().unit_type(&unit.type_id);
    let of_any = [
        unit_type.map(|it| format!("cost: {}", thousands(it.cost))),
        (aboard > MOST_PASSENGERS_LISTED)
            .then(|| format!("{aboard} passengers, the first {MOST_PASSENGERS_LISTED} listed")),
        (unit_type.filter(|it| it.armor != "none")).map(|it| format!("armour: {}", it.armor)),
    ];
    let fact = |(field, value): (&str, Value)| match (field, value) {
        ("x" | "y" | "hp" | "max_hp" | "on_map", _) => None,
        (_, Value::Nil | Value::Bool(false) | Value::Unit(_)) => None,
        (_, Value::Bool(true)) => Some(field.to_owned()),
        (_, Value::Number(number)) => Some(format!("{field}: {}", figure(number))),
        (_, value) => Some(format!("{field}: {}", literal(runtime, &value))),
    };
    let plain = || (battle.fields_of(unit.id).into_iter().filter_map(fact)).collect();
    let own = battle.looks().facts(unit.id).unwrap_or_else(plain);
    let statuses = runtime.statuses(unit.id).into_iter().map(String::from);
    (of_any.into_iter().flatten().chain(own).chain(statuses)).collect()
}

/// The units that have risen by any XP system: in rank, into another type, or past a mark of the
/// system's own. The highest come first.
pub fn veterans(battle: &mut dyn Host, chronicle: &Chronicle) -> Json {
    let mut units = battle.units();
    units.retain(|unit| {
        unit.rank > 0
            || chronicle.has_risen(unit.id, battle.tick())
            || battle.progress(unit.id).is_some_and(|it| it.from > 0)
    });
    let runtime = battle.runtime();
    let cost = |unit: &UnitView| runtime.program().unit_type(&unit.type_id).map(|it| it.cost);
    units.sort_by_cached_key(|unit| std::cmp::Reverse((unit.rank, cost(unit))));
    let row = |unit: &UnitView| json!({ "who": Mention::new(runtime, unit.id), "rank": unit.rank });
    units.iter().map(row).collect()
}

pub fn rules(battle: &dyn Host) -> Json {
    holdings(battle, &battle.runtime().rules())
}

/// Those that hold any bonus.
pub fn houses(battle: &dyn Host) -> Json {
    let (runtime, world) = battle.parts();
    let describe = |house| {
        let held = Some(runtime.house_bonuses(house)).filter(|it| !it.is_empty())?;
        Some(json!({
            "house": house,
            "meters": runtime.meters(house),
            "casts": runtime.casts(world, house),
            "bonuses": holdings(battle, &held),
        }))
    };
    runtime.houses().filter_map(describe).collect()
}

fn holdings(battle: &dyn Host, held: &[Held]) -> Json {
    let pairs = |table: &Table| -> Json {
        table
            .iter()
            .map(|(key, value)| json!([key.to_string(), literal(battle.runtime(), value)]))
            .collect()
    };
    let describe = |held: &Held| {
        let definition = battle.runtime().program().definition_in_brief(&held.name);
        let timers = held
            .timers
            .iter()
            .map(|(name, due)| json!([name, due.saturating_sub(battle.tick())]));
        json!({
            "name": held.name,
            "summary": definition.map(|it| it.summary),
            "granted_at": held.granted_at.as_ref().map(Location::to_string),
            "stacks": held.stacks,
            "source": match held.source {
                Value::Unit(unit) => json!(Mention::new(battle.runtime(), unit)),
                ref house => battle.runtime().json(house),
            },
            "ends_in": held.until.map(|it| it.saturating_sub(battle.tick())),
            "tags": held.tags,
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
        "through": account.through,
        "base": account.base,
        "value": account.value,
        "modifiers": Json::from_iter(modifiers),
    })
}

pub fn profile(battle: &dyn Host, checksum: u64) -> Json {
    let (timings, fuel) = (battle.runtime().timings(), strain::fuel(battle.runtime()));
    let timings = timings.iter().map(|it| {
        let (micros, fuel) = (
            it.time.as_secs_f64() * 1e6,
            fuel.get(&it.bonus).unwrap_or(&0),
        );
        json!({ "bonus": it.bonus, "calls": it.calls, "micros": micros, "fuel": fuel })
    });
    let failures = present_failures(battle);
    let failures = failures
        .map(|it| json!({ "bonus": it.bonus, "count": it.count, "diagnostic": it.diagnostic }));
    json!({ "timings": Json::from_iter(timings), "failures": Json::from_iter(failures), "checksum": format!("{checksum:016x}") })
}
