//! Finds types that sell for more than they cost, by building and selling each as a player would.
//!
//! Prices come from scripts and may hang on anything, so this tries the two ends: a house that owns
//! nothing, and one that owns one of every structure, factory plants and the like included.

use std::collections::{BTreeMap, BTreeSet};

use brevet::{Diagnostic, Error};

use crate::arena::{Battle, HouseSpec, Rules, Scenario, Spawn, Trade};

const HOUSE: &str = "builder";

#[derive(Default)]
struct Survey {
    structures: Vec<String>,
    /// Empty unless something can grind them up, which is the only way to sell one.
    mobiles: Vec<String>,
    /// Asking with everything standing is slow, so factions that trade a type alike ask once.
    tried: BTreeSet<(String, Trade)>,
    /// By type, with the circumstances in words.
    profits: BTreeMap<String, (Trade, String)>,
}

pub fn warnings(rules: Rules, scenarios: &[Scenario]) -> Result<Vec<Diagnostic>, Error> {
    let source = rules.program().packs().data()?;
    let units = &rules.data().units;
    let has_grinder = units.values().any(|unit| unit.grinder);
    let mut survey = Survey::default();
    for (id, unit) in units {
        if unit.kind.name() == "structure" {
            survey.structures.push(id.clone());
        } else if has_grinder {
            survey.mobiles.push(id.clone());
        }
    }
    let factions = factions(&rules, scenarios);
    let mut battle = Battle::empty(rules, false);
    for faction in factions {
        battle.peek(|battle| survey.faction(battle, faction))??;
    }
    let warning = |(id, (trade, circumstances)): (String, (Trade, _))| {
        let (price, proceeds) = (trade.price, trade.proceeds);
        let extras = match trade.extras.is_empty() {
            true => String::new(),
            false => format!(
                " with the `{}` that it brings",
                trade.extras.join("` and `")
            ),
        };
        let message = format!(
            "building and selling `{id}` makes a profit: it costs {price} and sells for {proceeds}{extras}{circumstances}"
        );
        let help = format!(
            "`brevet explain` with `--unit {id}` shows how a price and a refund come about"
        );
        source.blame(
            &["units", &id, "cost"],
            Diagnostic::warning(message).help(help),
        )
    };
    Ok(survey.profits.into_iter().map(warning).collect())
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

impl Survey {
    fn faction(&mut self, battle: &mut Battle, faction: Option<String>) -> Result<(), Error> {
        let for_whom = faction
            .as_ref()
            .map(|it| format!(", for `{it}`"))
            .unwrap_or_default();
        let house = battle.add_house(&HouseSpec {
            name: HOUSE.to_owned(),
            faction,
            ..HouseSpec::default()
        })?;
        let offered = battle.peek(|battle| {
            self.build_everything(battle);
            battle.build_list(house)
        })??;
        let grinds = !self.mobiles.is_empty();
        let mut untried = Vec::new();
        for id in offered.iter().map(ToString::to_string) {
            if (self.structures.contains(&id) || self.mobiles.contains(&id))
                && let Some(trade) = battle.peek(|battle| battle.trade(house, &id, grinds))?
                && self.tried.insert((id.clone(), trade.clone()))
            {
                self.note(&id, trade, for_whom.clone());
                untried.push(id);
            }
        }
        self.build_everything(battle);
        for id in untried {
            if let Some(trade) = battle.trade(house, &id, grinds) {
                self.note(
                    &id,
                    trade,
                    format!("{for_whom}, with one of every structure standing"),
                );
            }
        }
        Ok(())
    }

    fn build_everything(&self, battle: &mut Battle) {
        for id in &self.structures {
            let spawn = Spawn {
                type_id: id.clone(),
                house: HOUSE.to_owned(),
                // No tick is played, and a search for a free spot would take longer than all the rest.
                at: Some([8.0, 8.0]),
                ..Spawn::default()
            };
            // One that does not fit is one fewer to change a price.
            battle.spawn(&spawn).ok();
        }
    }

    fn note(&mut self, id: &str, trade: Trade, circumstances: String) {
        if trade.proceeds > trade.price {
            self.profits
                .entry(id.to_owned())
                .or_insert((trade, circumstances));
        }
    }
}
