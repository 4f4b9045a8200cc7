//! A [`Game`] with its types erased.

use std::any::Any;
use std::marker::PhantomData;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::save::{Save, SavedState};
use crate::tools::game::{Books, Extras, Game, Host, HouseSetup, Outcome, Scenario, Spawn};
use crate::{
    Description, Diagnostic, Error, HouseId, Options, Packs, Program, Runtime, Snapshot, Swap,
    UnitId,
};

type Problems = Result<Vec<Diagnostic>, Error>;
type Match = Result<Box<dyn Playing>, Error>;

/// The functions of a game that need no match.
pub trait Driver: Send + Sync {
    fn load(
        &self,
        game: &Description,
        packs: &Packs,
        options: &Options,
    ) -> Result<(Program, Rc<dyn Any>), Error>;
    fn start(&self, runtime: Runtime, data: &dyn Any, at: Option<&Scenario>, seed: u64) -> Match;
    fn resume(&self, program: Program, data: &dyn Any, from: Snapshot, state: &dyn Any) -> Match;
    fn read_save(&self, path: &Path) -> Result<Save, Error>;
    fn check_scenario(&self, scenario: &Scenario, rules: Option<(Program, &dyn Any)>) -> Problems;
    fn warnings(&self, program: Program, data: &dyn Any) -> Vec<Diagnostic>;
    fn lints(&self, program: Program, data: &dyn Any, scenarios: &[Scenario]) -> Problems;
}

/// Those of its match.
pub trait Playing: Host {
    fn step(&mut self);
    fn outcome(&self) -> Option<Outcome>;
    fn save(&self) -> Arc<dyn SavedState>;
    fn swap(&mut self, program: Program, data: &dyn Any) -> Result<Swap, Error>;
    fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error>;
    fn add_house(&mut self, house: &HouseSetup) -> Result<HouseId, Error>;
    fn books(&self) -> Option<&dyn Books>;
    fn extras(&mut self) -> Option<&mut dyn Extras>;
}

pub fn of<G: Game>() -> Arc<dyn Driver> {
    Arc::new(Of::<G>(PhantomData))
}

struct Of<G>(PhantomData<fn() -> G>);

fn own<T: Clone + 'static>(erased: &dyn Any) -> T {
    let own = erased.downcast_ref::<T>();
    own.expect("a game gets back only its own").clone()
}

/// What the runtime refuses as a match starts, such as an unknown type, is the scenario's fault.
fn blame(scenario: Option<&Scenario>, error: Error) -> Error {
    match (scenario, error) {
        (Some(it), Error::Usage(why)) => it.data.blame(&[], Diagnostic::error(why)).into(),
        (_, error) => error,
    }
}

impl<G: Game> Driver for Of<G> {
    fn load(
        &self,
        game: &Description,
        packs: &Packs,
        options: &Options,
    ) -> Result<(Program, Rc<dyn Any>), Error> {
        let (program, data) = G::load(game, packs, options)?;
        Ok((program, Rc::new(data)))
    }

    fn start(&self, runtime: Runtime, data: &dyn Any, at: Option<&Scenario>, seed: u64) -> Match {
        let game = G::start(runtime, own(data), at, seed);
        Ok(Box::new(game.map_err(|error| blame(at, error))?))
    }

    fn resume(&self, program: Program, data: &dyn Any, from: Snapshot, state: &dyn Any) -> Match {
        Ok(Box::new(G::resume(program, own(data), from, own(state))?))
    }

    fn read_save(&self, path: &Path) -> Result<Save, Error> {
        Save::read::<G::State>(path)
    }

    fn check_scenario(&self, scenario: &Scenario, rules: Option<(Program, &dyn Any)>) -> Problems {
        G::check_scenario(scenario, rules.map(|(program, data)| (program, own(data))))
            .map_err(|error| blame(Some(scenario), error))
    }

    fn warnings(&self, program: Program, data: &dyn Any) -> Vec<Diagnostic> {
        G::warnings(program, own(data))
    }

    fn lints(&self, program: Program, data: &dyn Any, scenarios: &[Scenario]) -> Problems {
        G::lints(program, own(data), scenarios)
    }
}

impl<G: Game> Playing for G {
    fn step(&mut self) {
        Game::tick(self);
    }

    fn outcome(&self) -> Option<Outcome> {
        Game::outcome(self)
    }

    fn save(&self) -> Arc<dyn SavedState> {
        Arc::new(Game::save(self))
    }

    fn swap(&mut self, program: Program, data: &dyn Any) -> Result<Swap, Error> {
        Game::swap(self, program, own(data))
    }

    fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        Game::spawn(self, spawn)
    }

    fn add_house(&mut self, house: &HouseSetup) -> Result<HouseId, Error> {
        Game::add_house(self, house)
    }

    fn books(&self) -> Option<&dyn Books> {
        Game::books(self)
    }

    fn extras(&mut self) -> Option<&mut dyn Extras> {
        Game::extras(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Data;

    #[test]
    fn what_the_runtime_refuses_at_the_start_is_blamed_on_the_scenario() {
        let scenario = Scenario {
            name: "duel".to_owned(),
            data: Data::parse("p", "scenarios/duel.toml", "").unwrap(),
        };
        let refusal = || Error::Usage("no such type".to_owned());
        let blamed = blame(Some(&scenario), refusal());
        assert!(matches!(blamed, Error::Pack(_)));
        assert_eq!(blamed.to_string(), "p/scenarios/duel.toml: no such type");
        assert!(matches!(blame(None, refusal()), Error::Usage(_)));
    }
}
