//! A house's sidebar: what it can build, why not the rest, and what a fire sale would do.

use brevet::tools::Mention;
use brevet::{Error, HouseId, UnitId};
use serde_json::{Value as Json, json};

use super::looks::type_name;
use crate::arena::{Battle, Input, Quote};

/// It changes `battle`, so give it a copy.
pub fn describe(battle: &mut Battle, house: HouseId) -> Result<Json, Error> {
    let view = battle.house(house).cloned();
    let view = view.ok_or_else(|| Error::Usage(format!("there is no house {}", house.0)))?;
    let mut offers = Vec::new();
    for id in battle.build_list(house)? {
        if let Ok(Quote { price, ticks, .. }) = battle.quote(house, &id) {
            let name = type_name(battle, &id);
            offers.push(json!({ "type": id, "name": name, "price": price, "ticks": ticks }));
        }
    }
    let mut withheld = Vec::new();
    for (id, lacking) in battle.prerequisites_lacking(house) {
        let data = &battle.data().units[&*id];
        if offers.iter().any(|offer| offer["type"] == *id) {
            continue;
        }
        let is_theirs = view
            .faction
            .as_ref()
            .is_some_and(|it| data.factions.contains(it));
        let needs = lacking
            .iter()
            .map(|any| Vec::from_iter(any.split('/').map(|it| type_name(battle, it))).join(" or "));
        withheld.push(json!({
            "type": id,
            "name": type_name(battle, &id),
            "factions": if is_theirs { &[][..] } else { &data.factions },
            "needs": Json::from_iter(needs),
        }));
    }
    let queue = view.queue().iter().map(|build| {
        json!({
            "name": type_name(battle, &build.type_id),
            "progress": build.progress as f64 / build.ticks.max(1) as f64,
            "held": build.held,
            "stalled": build.stalled,
            "yours": build.by_player,
        })
    });
    let queue = Json::from_iter(queue);
    Ok(json!({
        "credits": view.credits(),
        "queue": queue,
        "offers": offers,
        "withheld": withheld,
        "sale": fire_sale(battle, house)?,
    }))
}

fn fire_sale(battle: &mut Battle, house: HouseId) -> Result<Json, Error> {
    let mention = |id: UnitId| Mention::new(battle.runtime(), id);
    let before: Vec<_> = battle
        .structures_of(house)
        .into_iter()
        .map(mention)
        .collect();
    battle.apply(&Input::FireSale { house })?;
    let after = battle.structures_of(house);
    let (spares, sells): (Vec<_>, Vec<_>) =
        before.into_iter().partition(|it| after.contains(&it.id));
    Ok(json!({ "sells": sells, "spares": spares }))
}
