//! Drive: the tools play the game.

use std::collections::{BTreeMap, BTreeSet};

use brevet::tools::{Game, Outcome, Scenario, Spawn};
use brevet::{Description, Error, Options, Packs, Program, Runtime, Snapshot, Swap, UnitId};

use crate::game::{Field, Figures, Joust, Knight, load};

impl Game for Joust {
    type Data = Figures;
    type State = BTreeMap<UnitId, Knight>;

    fn load(_: &Description, packs: &Packs, how: &Options) -> Result<(Program, Figures), Error> {
        load(packs, how)
    }

    fn start(
        runtime: Runtime,
        figures: Figures,
        scenario: Option<&Scenario>,
        _seed: u64,
    ) -> Result<Self, Error> {
        let mut joust = Self::new(runtime, figures);
        if let Some(scenario) = scenario {
            joust.line_up(&scenario.data)?;
        }
        Ok(joust)
    }

    fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        self.add(spawn)
    }

    fn tick(&mut self) {
        self.play_tick();
    }

    fn outcome(&self) -> Option<Outcome> {
        let units = self.field.knights.keys();
        let houses = BTreeSet::from_iter(units.filter_map(|it| self.runtime.house_of(*it)));
        (houses.len() < 2).then(|| Outcome::won_by(houses))
    }

    fn save(&self) -> Self::State {
        self.field.knights.clone()
    }

    fn resume(
        program: Program,
        figures: Figures,
        snapshot: Snapshot,
        knights: Self::State,
    ) -> Result<Self, Error> {
        let field = Field { figures, knights };
        let runtime = Runtime::resume(program, snapshot, &field)?;
        Ok(Self { runtime, field })
    }

    fn swap(&mut self, program: Program, figures: Figures) -> Result<Swap, Error> {
        self.take_up((program, figures))
    }
}
