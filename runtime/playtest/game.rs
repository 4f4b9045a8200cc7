//! The arena as the tools see it. It has no door to them that another game lacks.

mod built_in;
mod extras;
mod looks;
mod profit;
mod schemas;
mod sidebar;
mod starter;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use brevet::tools::{
    self, Books, Extras, Game, Host, HouseSetup, JsonMap, Looks, Outcome, Replacement, Tally, Tools,
};
use brevet::{
    Description, Diagnostic, Error, HouseId, Options, Packs, Program, Runtime, Snapshot, Swap,
    UnitId, Value, World,
};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::arena::{self, Battle, BattleSnapshot, Rules, Scenario, Specs, State};

pub fn tools() -> Tools {
    let mut game = Description::new("arena", arena::vocabulary());
    game.type_table = Some("units".to_owned());
    game.catalogue.causes = arena::CAUSES.map(String::from).into();
    let mut tools = Tools::new::<Battle>(game);
    tools.command = "brevet".to_owned();
    tools.built_in = built_in::packs();
    tools.base = Some("td".to_owned());
    tools.starter = Some(starter::files);
    tools.marks_packs = false;
    tools.schemas = schemas::all;
    tools.test_api = include_str!("game/tests.toml");
    tools.inputs = &extras::INPUTS;
    tools.page = &[
        ("main.js", include_str!("page/main.js")),
        ("build.css", include_str!("page/build.css")),
        ("build.js", include_str!("page/build.js")),
        ("ground.js", include_str!("page/ground.js")),
        ("shots.js", include_str!("page/shots.js")),
    ];
    tools
}

impl Host for Battle {
    fn parts(&self) -> (&Runtime, &dyn World) {
        self.parts()
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        self.parts_mut()
    }

    fn obey(&mut self) {
        self.finish();
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error> {
        self.reload(Rules::load(packs, options)?)
    }

    fn looks(&self) -> &dyn Looks {
        self
    }
}

impl Game for Battle {
    type Data = Rc<Specs>;
    type State = State;

    fn load(
        _: &Description,
        packs: &Packs,
        options: &Options,
    ) -> Result<(Program, Rc<Specs>), Error> {
        Rules::load(packs, options).map(|it| (it.program, it.specs))
    }

    fn start(
        runtime: Runtime,
        specs: Rc<Specs>,
        scenario: Option<&tools::Scenario>,
        seed: u64,
    ) -> Result<Self, Error> {
        let (trace, program) = (runtime.is_tracing(), runtime.into_program());
        match scenario {
            Some(file) => Self::start(
                Rules { program, specs },
                &Scenario::read(file)?,
                seed,
                trace,
            ),
            None => Ok(Self::empty(Rules { program, specs }, trace)),
        }
    }

    fn spawn(&mut self, spawn: &tools::Spawn) -> Result<UnitId, Error> {
        let house = self.house(spawn.house).map(|it| &it.name);
        let common = json!({ "type": spawn.type_id, "house": house, "rank": spawn.rank, "at": spawn.at, "hp": spawn.hp });
        self.spawn(&with_options(common, &spawn.options)?)
    }

    fn tick(&mut self) {
        self.step();
    }

    fn outcome(&self) -> Option<Outcome> {
        let end = self.outcome()?;
        Some(match end.time_up {
            true => Outcome::time_up(),
            false => Outcome::won_by(end.winners.iter().filter_map(|it| self.house_named(it))),
        })
    }

    fn save(&self) -> State {
        self.state()
    }

    fn resume(
        program: Program,
        specs: Rc<Specs>,
        runtime: Snapshot,
        world: State,
    ) -> Result<Self, Error> {
        Self::resume(
            Rules { program, specs },
            BattleSnapshot { runtime, world },
            true,
        )
    }

    fn swap(&mut self, program: Program, specs: Rc<Specs>) -> Result<Swap, Error> {
        self.reload(Rules { program, specs })
    }

    fn add_house(&mut self, house: &HouseSetup) -> Result<HouseId, Error> {
        let props = house
            .props
            .clone()
            .map(|it| self.runtime().json(&it.into()));
        let common = json!({ "name": house.name, "faction": house.faction, "props": props });
        self.add_house(&with_options(common, &house.options)?)
    }

    fn check_scenario(
        scenario: &tools::Scenario,
        rules: Option<(Program, Rc<Specs>)>,
    ) -> Result<Vec<Diagnostic>, Error> {
        let scenario = Scenario::read(scenario)?;
        rules.map_or(Ok(Vec::new()), |(program, specs)| {
            scenario.check(&Rules { program, specs })
        })
    }

    fn warnings(program: Program, specs: Rc<Specs>) -> Vec<Diagnostic> {
        Rules { program, specs }.warnings()
    }

    fn lints(
        program: Program,
        specs: Rc<Specs>,
        scenarios: &[tools::Scenario],
    ) -> Result<Vec<Diagnostic>, Error> {
        let scenarios = Vec::from_iter(scenarios.iter().flat_map(Scenario::read));
        profit::warnings(Rules { program, specs }, &scenarios)
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(self)
    }

    fn extras(&mut self) -> Option<&mut dyn Extras> {
        Some(self)
    }
}

/// Reads the keys of a scenario's unit or house. A fraction given for a whole number is cut, as
/// everywhere else.
fn with_options<T: DeserializeOwned>(mut keys: tools::Json, options: &JsonMap) -> Result<T, Error> {
    for (key, value) in options {
        keys[key] = value
            .as_f64()
            .map_or(value.clone(), |it| json!(Value::from(it).as_whole()));
    }
    serde_json::from_value(keys).map_err(|error| Error::Usage(format!("bad option: {error}")))
}

impl Books for Battle {
    fn scenario(&self) -> &str {
        self.scenario_name()
    }

    fn seed(&self) -> u64 {
        self.seed()
    }

    fn last_tick(&self) -> Option<u64> {
        self.last_tick()
    }

    fn tallies(&self, house: HouseId) -> BTreeMap<Arc<str>, Tally> {
        let own = self
            .house(house)
            .into_iter()
            .flat_map(|it| it.tallies.by_type());
        let copies = own.map(|(id, it)| {
            let mut tally = Tally::default();
            (tally.fielded, tally.replacements) = (it.fielded, it.replacements);
            (tally.kills, tally.losses) = (it.kills, it.losses);
            (tally.damage, tally.promotions) = (it.damage, it.promotions);
            (id.clone(), tally)
        });
        copies.collect()
    }

    fn replacements(&self) -> Vec<Replacement> {
        self.replacements().to_vec()
    }
}
