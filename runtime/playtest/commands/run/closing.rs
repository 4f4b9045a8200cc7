//! How a battle ended: tables for people, or one JSON document.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::account::type_name;
use super::errors::HandlerError;
use super::words::{clock, columns, heading, thousands};
use crate::arena::{Battle, HouseView, Tally, UnitView};

fn checksum(battle: &Battle) -> String {
    format!("{:016x}", battle.checksum())
}

pub fn tables(battle: &Battle) -> String {
    let when = format!("{} (tick {})", clock(battle.tick()), battle.tick());
    let verdict = match battle.outcome() {
        None => format!("Stopped at {when}"),
        Some(end) if end.time_up => format!("Time is up at {when}, with no winner"),
        Some(end) => match &end.winners[..] {
            [] => format!("Nobody is left at {when}"),
            [winner] => format!("{winner} wins at {when}"),
            winners => format!("{} win at {when}", winners.join(" and ")),
        },
    };
    let (units, houses): (Vec<_>, _) = (battle.units().collect(), battle.houses());
    let mut rows = Vec::new();
    for house in houses.iter().filter(|it| it.total.fielded > 0) {
        rows.extend(house_rows(battle, house, &units));
        rows.push(Vec::new());
    }
    let titles = [
        "",
        ">Left",
        ">Kills",
        ">Damage",
        ">Promotions",
        "Veterans left",
    ];
    let purse = |it: &HouseView| format!("{} {}", it.name, thousands(it.credits));
    let mut footer = format!("Checksum {}", checksum(battle));
    if houses.iter().any(|it| it.credits != 0) {
        let purses: Vec<_> = houses.iter().map(purse).collect();
        footer = format!(
            "Credits: {}\n{footer}",
            crate::terminal::plain(&purses.join(", "))
        );
    }
    format!(
        "\n{}\n\n{}\n{footer}",
        heading(&verdict),
        columns(&titles, rows)
    )
}

/// The house's totals, then each of its types, the most damaging first.
fn house_rows(battle: &Battle, house: &HouseView, units: &[UnitView]) -> Vec<Vec<String>> {
    let own = || units.iter().filter(|it| it.house == house.id);
    let mut types: Vec<_> = house.types.iter().collect();
    types.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.damage));
    let by_type = types.into_iter().map(|(id, tally)| {
        let name = format!("  {}", type_name(battle, id));
        row(name, tally, own().filter(|it| it.type_id == *id).collect())
    });
    let total = row(house.name.clone(), &house.total, own().collect());
    std::iter::once(total).chain(by_type).collect()
}

fn row(name: String, tally: &Tally, survivors: Vec<&UnitView>) -> Vec<String> {
    let mut ranks = BTreeMap::<u32, usize>::new();
    for veteran in survivors.iter().filter(|it| it.rank > 0) {
        *ranks.entry(veteran.rank).or_default() += 1;
    }
    let veterans = ranks.iter().rev();
    let veterans: Vec<_> = veterans
        .map(|(rank, units)| format!("{units} at rank {rank}"))
        .collect();
    let tallied = |number: i64| match number {
        0 => "-".to_owned(),
        number => thousands(number),
    };
    vec![
        name,
        match (survivors.len() as u64, tally.fielded) {
            // A type that units turn into has more than were fielded.
            (left, fielded) if left > fielded || fielded == 0 => left.to_string(),
            (left, fielded) => format!("{left} of {fielded}"),
        },
        tallied(tally.kills as i64),
        tallied(tally.damage),
        tallied(tally.promotions as i64),
        veterans.join(", "),
    ]
}

pub fn json(battle: &Battle, errors: &[HandlerError]) -> Value {
    let houses = battle.houses();
    let house = |it: &HouseView| {
        json!({
            "name": it.name,
            "faction": it.faction,
            "credits": it.credits,
            "defeated": it.defeated,
            "army_value": it.army_value,
            "kills": it.total.kills,
            "losses": it.total.losses,
            "damage": it.total.damage,
            "promotions": it.total.promotions,
        })
    };
    let unit = |it: UnitView| {
        let bonuses = battle.runtime().bonuses(it.id);
        json!({
            "id": it.id,
            "name": it.name,
            "type": it.type_id,
            "house": houses[it.house.0 as usize].name,
            "hp": it.hp,
            "max_hp": it.max_hp,
            "xp": it.xp,
            "rank": it.rank,
            "x": it.at[0],
            "y": it.at[1],
            "bonuses": bonuses.iter().map(|it| &it.name).collect::<Vec<_>>(),
        })
    };
    json!({
        "scenario": battle.scenario_name(),
        "seed": battle.seed(),
        "ticks": battle.tick(),
        "finished": battle.outcome().is_some(),
        "winner": battle.outcome().and_then(|it| it.winner.as_ref()),
        "checksum": checksum(battle),
        "errors": errors,
        "dropped": battle.runtime().dropped(),
        "houses": houses.iter().map(house).collect::<Vec<_>>(),
        "units": battle.units().map(unit).collect::<Vec<_>>(),
    })
}
