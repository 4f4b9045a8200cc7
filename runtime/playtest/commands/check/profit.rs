//! Finds types that sell for more than they cost, by asking the arena as a player would.
//!
//! Prices come from scripts and may hang on anything, so this tries the two ends: a house that owns
//! nothing, and one that owns one of everything, factory plants and the like included.

use std::collections::{BTreeMap, BTreeSet};

use brevet::{Diagnostic, Error, HouseId, UnitId};

use crate::arena::{Battle, HouseSpec, Rules, Scenario, Spawn};

const HOUSE: &str = "builder";

struct Profit {
    price: i64,
    refund: i64,
    circumstances: String,
}

pub fn warnings(rules: Rules, scenarios: &[Scenario]) -> Result<Vec<Diagnostic>, Error> {
    let source = rules.program().packs().data()?;
    let units = &rules.data().units;
    // A unit that moves can be sold only by grinding it up.
    let has_grinder = units.values().any(|unit| unit.grinder);
    let sellable = units
        .iter()
        .filter(|(_, unit)| has_grinder || unit.kind.name() == "structure");
    let sellable: Vec<_> = sellable.map(|(id, _)| id.clone()).collect();
    let factions = factions(&rules, scenarios);

    let mut battle = Battle::empty(rules, false);
    let mut profits = BTreeMap::new();
    for faction in factions {
        for (id, profit) in battle.peek(|battle| survey(battle, faction, &sellable))?? {
            profits.entry(id).or_insert(profit);
        }
    }
    let warning = |(
        id,
        Profit {
            price,
            refund,
            circumstances,
        },
    ): (String, _)| {
        let message = format!(
            "building and selling `{id}` makes a profit: it costs {price} and sells for {refund}{circumstances}"
        );
        let help = format!(
            "`brevet explain` with `--unit {id}` shows how a price and a refund come about"
        );
        source.blame(
            &["units", &id, "cost"],
            Diagnostic::warning(message).help(help),
        )
    };
    Ok(profits.into_iter().map(warning).collect())
}

fn factions(rules: &Rules, scenarios: &[Scenario]) -> BTreeSet<Option<String>> {
    let builders = rules.data().units.values().flat_map(|unit| &unit.factions);
    let players = scenarios
        .iter()
        .flat_map(|it| &it.house)
        .flat_map(|house| &house.faction);
    builders
        .chain(players)
        .map(|it| Some(it.to_lowercase()))
        .chain([None])
        .collect()
}

fn survey(
    battle: &mut Battle,
    faction: Option<String>,
    sellable: &[String],
) -> Result<Vec<(String, Profit)>, Error> {
    let for_whom = faction
        .as_ref()
        .map(|it| format!(", for `{it}`"))
        .unwrap_or_default();
    let house = battle.add_house(&HouseSpec {
        name: HOUSE.to_owned(),
        faction,
        ..HouseSpec::default()
    })?;
    let (offered, mut crowded) = battle.peek(|battle| {
        let owned: Vec<_> = sellable.iter().map(|id| (id, place(battle, id))).collect();
        let offered = battle.build_list(house).unwrap_or_default();
        let figures = |(id, unit): (&String, Option<UnitId>)| {
            Some((
                id.clone(),
                (
                    price(battle, house, id)?,
                    battle.refund(unit?).ok()?.credits,
                ),
            ))
        };
        (
            offered,
            owned
                .into_iter()
                .filter_map(figures)
                .collect::<BTreeMap<_, _>>(),
        )
    })?;
    let mut profits = Vec::new();
    for id in offered {
        let Some(crowded) = crowded.remove(&*id) else {
            continue;
        };
        let alone = battle.peek(|battle| {
            let price = price(battle, house, &id)?;
            let unit = place(battle, &id)?;
            Some((price, battle.refund(unit).ok()?.credits))
        })?;
        let trials = [
            (alone, ""),
            (Some(crowded), ", with one of every structure standing"),
        ];
        let profit = trials.into_iter().find_map(|(figures, when)| {
            let (price, refund) = figures.filter(|(price, refund)| refund > price)?;
            Some(Profit {
                price,
                refund,
                circumstances: format!("{for_whom}{when}"),
            })
        });
        profits.extend(profit.map(|profit| (id.to_string(), profit)));
    }
    Ok(profits)
}

/// `None` if a script refuses to quote.
fn price(battle: &mut Battle, house: HouseId, id: &str) -> Option<i64> {
    Some(battle.quote(house, id).ok()?.price)
}

fn place(battle: &mut Battle, id: &str) -> Option<UnitId> {
    battle
        .spawn(&Spawn {
            type_id: id.to_owned(),
            house: HOUSE.to_owned(),
            ..Spawn::default()
        })
        .ok()
}
