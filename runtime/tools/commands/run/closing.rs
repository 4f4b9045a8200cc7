//! How a battle ended: tables for people, or one JSON document.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::tools::battle::Battle;
use crate::tools::commands::errors::HandlerError;
use crate::tools::game::Tally;
use crate::tools::views::{HouseView, UnitView, Views};
use crate::tools::words::{clock, columns, heading, thousands, type_name};

fn checksum(battle: &Battle) -> String {
    format!("{:016x}", battle.checksum())
}

pub fn tables(battle: &Battle) -> String {
    let when = format!(
        "{} (tick {})",
        clock(battle.tick(), battle.rate()),
        battle.tick()
    );
    let verdict = match battle.outcome() {
        None => format!("Stopped at {when}"),
        Some(end) if end.time_up => format!("Time is up at {when}, with no winner"),
        Some(end) => match &end.winners[..] {
            [] => format!("Nobody is left at {when}"),
            [winner] => format!("{winner} wins at {when}"),
            winners => format!("{} win at {when}", winners.join(" and ")),
        },
    };
    let (units, houses) = (battle.units(), battle.houses());
    let mut rows = Vec::new();
    for house in houses
        .iter()
        .filter(|it| battle.tallies(it.id).0.fielded > 0)
    {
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
    let purse = |it: &HouseView| format!("{} {}", it.name, thousands(it.credits.unwrap_or(0)));
    let mut footer = format!("Checksum {}", checksum(battle));
    if houses.iter().any(|it| it.credits.is_some_and(|it| it != 0)) {
        let purses: Vec<_> = houses.iter().map(purse).collect();
        footer = format!(
            "Credits: {}\n{footer}",
            crate::tools::terminal::plain(&purses.join(", "))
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
    let mut of_type = BTreeMap::<_, Vec<_>>::new();
    own().for_each(|it| of_type.entry(&it.type_id).or_default().push(it));
    let (total, types) = battle.tallies(house.id);
    let mut types = Vec::from_iter(&types);
    types.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.damage));
    let by_type = types.into_iter().map(|(id, tally)| {
        let name = format!("  {}", type_name(battle.runtime(), id));
        row(name, tally, of_type.remove(id).unwrap_or_default())
    });
    let total = row(house.name.clone(), &total, own().collect());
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
        let (total, _) = battle.tallies(it.id);
        let army_value = match libm::fmod(it.army_value, 1.0) == 0.0 {
            true => json!(it.army_value as i64),
            false => json!(it.army_value),
        };
        json!({
            "name": it.name,
            "faction": it.faction,
            "credits": it.credits,
            "defeated": it.defeated,
            "army_value": army_value,
            "kills": total.kills,
            "losses": total.losses,
            "damage": total.damage,
            "promotions": total.promotions,
        })
    };
    let unit = |it: UnitView| {
        let bonuses = battle.runtime().bonuses(it.id);
        json!({
            "id": it.id,
            "name": battle.field("unit.name", &[it.id.into()]).as_text(),
            "type": it.type_id,
            "house": houses[it.house.0 as usize].name,
            "hp": it.hp,
            "max_hp": it.max_hp,
            "xp": it.xp,
            "rank": it.rank,
            "x": it.at.map(|[x, _]| x),
            "y": it.at.map(|[_, y]| y),
            "bonuses": bonuses.iter().map(|it| &it.name).collect::<Vec<_>>(),
        })
    };
    json!({
        "scenario": battle.books().scenario(),
        "seed": battle.books().seed(),
        "ticks": battle.tick(),
        "finished": battle.outcome().is_some(),
        "winner": battle.outcome().and_then(|it| it.winners.into_iter().next()),
        "checksum": checksum(battle),
        "errors": errors,
        "dropped": battle.runtime().dropped(),
        "houses": houses.iter().map(house).collect::<Vec<_>>(),
        "units": battle.units().into_iter().map(unit).collect::<Vec<_>>(),
    })
}
