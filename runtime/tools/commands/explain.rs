//! `explain`: why a unit is what it is.
//!
//! The unit is put on an empty field and asked, so every figure is the one a battle would use.

mod sheet;
mod text;

use std::process::ExitCode;

use std::sync::Arc;

use anyhow::bail;

use self::sheet::Sheet;
use super::api::Api;
use super::errors;
use crate::tools::battle::{Battle, Tools};
use crate::tools::game::{HouseSetup, Spawn};
use crate::tools::live::Edition;
use crate::tools::setup::{GameArg, PackArgs};
use crate::tools::terminal;
use crate::tools::views::Views;
use crate::{Diagnostic, HouseId, Program, UnitId, Value};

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
    #[command(flatten)]
    game: GameArg,
}

const HOUSE: &str = "player";

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    errors::documented(args.json, explain(tools, args))
}

fn explain(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let mut edition = Edition::read(tools, &args.packs)?;
    edition.tools = args.game.choose(tools)?.for_packs(&edition.packs)?;
    let (tools, rules) = (&edition.tools, edition.compile()?);
    terminal::report_all(&rules.warnings());
    let id = args.unit.to_lowercase();
    args.check(rules.program(), &id)?;
    let faction = args.faction(tools, rules.program(), &id)?;
    let mut battle = Battle::empty(rules)?;
    let house = args.found_house(tools, &mut battle, faction)?;
    // Asked first, since a plant does not lower its own price.
    let of_type = battle.extras().map(|it| it.explain_type(house, &id));
    let of_type = of_type.transpose()?.unwrap_or_default();
    let unit = place(&mut battle, house, &id, args.rank, 0)?;
    let sheet = Sheet::new(&mut battle, unit, of_type, &args.owns)?;
    terminal::print(match args.json {
        true => format!("{:#}", sheet.to_json()),
        false => text::page(&sheet),
    });
    let mut teller = errors::Teller::default();
    teller.tell(&battle.take_records());
    teller.close();
    let failed = !battle.runtime().failures().is_empty();
    Ok(ExitCode::from(u8::from(failed)))
}

impl Args {
    fn check(&self, program: &Program, id: &str) -> anyhow::Result<()> {
        let types = || program.unit_types().iter().map(|it| &it.id);
        let mut named = self.owns.iter().chain([&self.unit]);
        if let Some(unknown) = named.find(|it| program.unit_type(it).is_none()) {
            bail!(Diagnostic::unknown("unit type", unknown, types()));
        }
        let ranks = |id: &str| program.thresholds(id).len();
        match ranks(id) {
            top if self.rank as usize <= top => Ok(()),
            // Packs that never call `ranks` can still grant by rank, and field ranked units.
            _ if types().all(|it| ranks(it) == 0) => Ok(()),
            0 => bail!("`{id}` earns no ranks; leave out --rank"),
            top => bail!("`{id}` has no rank {}; its last is {top}", self.rank),
        }
    }

    /// The faction asked for, or else the likeliest: one that builds the type or grants it a bonus.
    fn faction(
        &self,
        tools: &Tools,
        program: &Program,
        id: &str,
    ) -> anyhow::Result<Option<String>> {
        let Some(asked) = &self.faction else {
            let table = tools.game.type_table.as_deref().unwrap_or_default();
            let builders = program.data().get(table).get(id).get("factions").items();
            let definitions = program.definitions_in_brief();
            let own = (definitions.iter()).flat_map(|it| program.grants_to(&it.name, id));
            let granted = own.flat_map(|it| it.1).map(String::as_str);
            let mut likely = builders.iter().filter_map(Value::as_text).chain(granted);
            return Ok(likely.next().map(str::to_owned));
        };
        let mut known = program.granted_factions();
        known.extend(program.factions().iter().map(String::as_str));
        let asked = asked.to_lowercase();
        if !known.is_empty() && !known.contains(&*asked) {
            bail!(Diagnostic::unknown("faction", &asked, known));
        }
        Ok(Some(asked))
    }

    fn found_house(
        &self,
        tools: &Tools,
        battle: &mut Battle,
        faction: Option<String>,
    ) -> anyhow::Result<HouseId> {
        let mut setup = HouseSetup {
            name: HOUSE.to_owned(),
            faction,
            ..HouseSetup::default()
        };
        if self.computer {
            let api = Api::new(tools)?;
            if !api
                .members("HouseOptions")
                .iter()
                .any(|it| it.name == "computer")
            {
                bail!(
                    "no house of `{}` is told apart as the computer's; leave out --computer",
                    tools.game.name
                );
            }
            setup.options.insert("computer".to_owned(), true.into());
        }
        let house = battle.add_house(&setup)?;
        for (at, id) in self.owns.iter().enumerate() {
            place(battle, house, id, 0, at + 1)?;
        }
        Ok(house)
    }
}

/// Spawns a unit, on a field of known size far enough from the others to be outside their auras.
fn place(
    battle: &mut Battle,
    house: HouseId,
    id: &str,
    rank: u32,
    spot: usize,
) -> anyhow::Result<UnitId> {
    let across = |side: &str, at: usize| {
        let cells = battle.field(side, &[]).as_number()?;
        Some(((at % 16) as f64 + 0.5) * cells / 16.0)
    };
    let at = across("world.width", spot + 8).zip(across("world.height", spot / 16 + 8));
    let mut spawn = Spawn::new(id, house);
    (spawn.rank, spawn.at) = (rank, at.map(Into::into));
    Ok(battle.spawn(&spawn)?)
}
