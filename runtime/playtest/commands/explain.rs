//! `brevet explain`: why a unit is what it is.
//!
//! The unit is put on an empty field and asked, so every figure is the one a battle would use.

mod sheet;
mod text;

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::bail;
use brevet::{Diagnostic, HouseId, UnitId};

use self::sheet::Sheet;
use super::run::errors;
use super::run::setup::{self, PackArgs};
use super::run::words::say;
use crate::arena::{Battle, HouseSpec, Rules, Scenario, Spawn};
use crate::library;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    packs: PackArgs,
    /// The unit type's id
    #[arg(long, value_name = "TYPE")]
    unit: String,
    /// Its rank
    #[arg(long, value_name = "N", default_value_t = 0)]
    rank: u32,
    /// Its house's faction [default: the first that builds it]
    #[arg(long, value_name = "NAME")]
    faction: Option<String>,
    /// Something else that its house owns, such as a plant that lowers prices; may be repeated
    #[arg(long, value_name = "TYPE", value_delimiter = ',')]
    owns: Vec<String>,
    /// Its house is played by the computer
    #[arg(long)]
    computer: bool,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
}

const HOUSE: &str = "player";

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    errors::documented(args.json, explain(args))
}

fn explain(args: Args) -> anyhow::Result<ExitCode> {
    let packs = library::load(&args.packs.packs)?;
    let rules = Rules::load(&packs, &args.packs.options())?;
    setup::warn(&rules);
    let id = args.unit.to_lowercase();
    args.check(&rules, &id)?;
    let faction = args.faction(&rules, &id)?;
    let mut battle = Battle::empty(rules, true);
    let house = args.found_house(&mut battle, faction)?;
    // Asked first, since a plant does not lower its own price.
    let quote = battle.quote(house, &id)?;
    let unit = place(&mut battle, &id, args.rank, 0)?;
    let sheet = Sheet::new(&mut battle, unit, quote, &args.owns)?;
    say(match args.json {
        true => serde_json::to_string_pretty(&sheet)?,
        false => text::page(&sheet),
    })?;
    battle.take_records().iter().for_each(errors::report);
    let failed = !battle.runtime().failures().is_empty();
    Ok(ExitCode::from(u8::from(failed)))
}

impl Args {
    fn check(&self, rules: &Rules, id: &str) -> anyhow::Result<()> {
        let types = &rules.data().units;
        let mut named = self.owns.iter().chain([&self.unit]);
        if let Some(unknown) = named.find(|it| !types.contains_key(&*it.to_lowercase())) {
            bail!(Diagnostic::unknown("unit type", unknown, types.keys()));
        }
        let ranks = |id: &str| rules.program().thresholds(id).len();
        match ranks(id) {
            top if self.rank as usize <= top => Ok(()),
            // Packs that never call `ranks` can still grant by rank, and field ranked units.
            _ if types.keys().all(|it| ranks(it) == 0) => Ok(()),
            0 => bail!("`{id}` earns no ranks; leave out --rank"),
            top => bail!("`{id}` has no rank {}; its last is {top}", self.rank),
        }
    }

    /// The faction asked for, or else the likeliest: one that builds the type or grants it a bonus.
    fn faction(&self, rules: &Rules, id: &str) -> anyhow::Result<Option<String>> {
        let definitions = rules.program().definitions();
        let grants = || definitions.iter().flat_map(|it| &it.grants);
        let types = &rules.data().units;
        let Some(asked) = &self.faction else {
            let own = grants().filter(|it| it.types.iter().any(|it| **it == *id));
            let mut likely = types[id]
                .factions
                .iter()
                .chain(own.flat_map(|it| &it.factions));
            return Ok(likely.next().map(|it| it.to_string()));
        };
        let builders = types.values().flat_map(|it| &it.factions);
        let known = builders.chain(grants().flat_map(|it| &it.factions));
        let mut known: BTreeSet<String> = known.cloned().collect();
        let scenarios = rules.program().packs().iter().flat_map(Scenario::in_pack);
        let houses = scenarios.flatten().flat_map(|it| it.house);
        known.extend(houses.filter_map(|it| Some(it.faction?.to_lowercase())));
        let asked = asked.to_lowercase();
        if !known.is_empty() && !known.contains(&asked) {
            bail!(Diagnostic::unknown("faction", &asked, known));
        }
        Ok(Some(asked))
    }

    fn found_house(&self, battle: &mut Battle, faction: Option<String>) -> anyhow::Result<HouseId> {
        let house = battle.add_house(&HouseSpec {
            name: HOUSE.to_owned(),
            faction,
            computer: Some(self.computer),
            ..HouseSpec::default()
        })?;
        for (at, id) in self.owns.iter().enumerate() {
            place(battle, id, 0, at + 1)?;
        }
        Ok(house)
    }
}

/// Spawns a unit far enough from the others to be outside their auras.
fn place(battle: &mut Battle, id: &str, rank: u32, spot: usize) -> anyhow::Result<UnitId> {
    let cell = |at: usize| (32 + at % 16 * 64) as f64;
    Ok(battle.spawn(&Spawn {
        type_id: id.to_owned(),
        house: HOUSE.to_owned(),
        at: Some([cell(spot + 8), cell(spot / 16 + 8)]),
        rank,
        ..Spawn::default()
    })?)
}
