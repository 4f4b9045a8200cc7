//! What the tools ask of a game.

mod books;
mod extras;
mod looks;
mod record;
mod scenario;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use books::{Books, Replacement, Tally};
pub use extras::{Extras, Figure};
pub use looks::{Looks, Remark, StatAccount};
pub(crate) use record::bytes_of_table;
pub use record::{Operation, Record, Step};
pub use scenario::Scenario;

use crate::{
    Description, Diagnostic, Error, HouseId, Options, Packs, Program, Runtime, Snapshot, Swap,
    Table, UnitId, World,
};

/// A JSON object.
pub type JsonMap = serde_json::Map<String, serde_json::Value>;

/// A running match, as an [`Inspector`](crate::tools::Inspector) needs it.
///
/// The tools see units through the fields that the game offers to scripts: `unit.x`, `unit.y`,
/// `unit.hp`, `unit.max_hp`, `unit.target` and so on. They make do without any of them.
pub trait Host {
    /// The runtime, and the world that the game lends to it.
    fn parts(&self) -> (&Runtime, &dyn World);

    /// The same, to run scripts with.
    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World);

    /// Obeys the scripts' commands until [`Runtime::next_command`] has no more.
    fn obey(&mut self);

    /// Compiles these packs with these options, and [swaps](Runtime::swap) them in.
    ///
    /// # Errors
    /// Whatever compiling or swapping gave. The match must then go on as it was.
    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error>;

    /// How the game shows itself, where the plain way will not do.
    fn looks(&self) -> &dyn Looks {
        &looks::Plain
    }
}

/// A game that the tools can play by themselves: see [`Tools`](crate::tools::Tools).
///
/// It must be deterministic: the same rules, scenario and seed give the same match, also across
/// [`save`](Self::save) and [`resume`](Self::resume). `run --verify` finds where they do not.
pub trait Game: Host + Sized + 'static {
    /// What it reads from the packs' data. It is cloned for each match.
    type Data: Clone + 'static;
    /// All of a match that is not the runtime's. Its JSON is hashed for the checksum, so it must
    /// hold nothing of unstable order, such as a `HashMap`.
    type State: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// Reads the packs' data and compiles their scripts. `game` is its own description.
    ///
    /// # Errors
    /// [`Error::Pack`] for whatever is wrong with the packs.
    fn load(
        game: &Description,
        packs: &Packs,
        options: &Options,
    ) -> Result<(Program, Self::Data), Error>;

    /// Sets a match up in a new runtime, which has this `seed`. With no scenario it is an empty
    /// field, for tests and `explain`.
    ///
    /// # Errors
    /// [`Error::Pack`] for whatever is wrong with the scenario.
    fn start(
        runtime: Runtime,
        data: Self::Data,
        scenario: Option<&Scenario>,
        seed: u64,
    ) -> Result<Self, Error>;

    /// Adds a unit, for a test, for `explain` or for the page.
    ///
    /// # Errors
    /// [`Error::Usage`] if it cannot be there.
    fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error>;

    /// Plays one tick, which begins with [`Runtime::advance`].
    fn tick(&mut self);

    /// How the match ended, if it has. It is not asked of an empty field.
    fn outcome(&self) -> Option<Outcome>;

    /// Its state, between two ticks.
    fn save(&self) -> Self::State;

    /// Goes on from a state that it saved, with [`Runtime::resume`].
    ///
    /// # Errors
    /// Whatever that gave, or [`Error::Save`] if the state is damaged.
    fn resume(
        program: Program,
        data: Self::Data,
        snapshot: Snapshot,
        state: Self::State,
    ) -> Result<Self, Error>;

    /// Goes on under what [`load`](Self::load) gave, with [`Runtime::swap`].
    ///
    /// # Errors
    /// Whatever that gave. The match must then go on as it was.
    fn swap(&mut self, program: Program, data: Self::Data) -> Result<Swap, Error>;

    /// Adds a house to an empty field, or changes the one of that name. Only a game that keeps
    /// something of its own for each house needs to do more than the default.
    ///
    /// # Errors
    /// [`Error::Usage`] if it cannot be done.
    fn add_house(&mut self, house: &HouseSetup) -> Result<HouseId, Error> {
        Ok(house.add_to(self.parts_mut().0))
    }

    /// Reports what is wrong with a scenario, or gives its warnings. There are no `rules` if the
    /// packs' data is at fault. The default starts a match, and throws it away.
    ///
    /// # Errors
    /// [`Error::Pack`] with each problem.
    fn check_scenario(
        scenario: &Scenario,
        rules: Option<(Program, Self::Data)>,
    ) -> Result<Vec<Diagnostic>, Error> {
        if let Some((program, data)) = rules {
            let seed = scenario.seed();
            Self::start(Runtime::new(program, seed), data, Some(scenario), seed)?;
        }
        Ok(Vec::new())
    }

    /// What looks wrong in the data. It is shown at every load.
    fn warnings(program: Program, data: Self::Data) -> Vec<Diagnostic> {
        let _ = (program, data);
        Vec::new()
    }

    /// What only `check` has the time to look for, in packs that load.
    ///
    /// # Errors
    /// They are reported with the rest.
    fn lints(
        program: Program,
        data: Self::Data,
        scenarios: &[Scenario],
    ) -> Result<Vec<Diagnostic>, Error> {
        let _ = (program, data, scenarios);
        Ok(Vec::new())
    }

    /// Its own books, if it keeps them. Otherwise the tools do, from the standard events.
    fn books(&self) -> Option<&dyn Books> {
        None
    }

    /// Its own inputs, panel, test methods and figures, if it has any.
    fn extras(&mut self) -> Option<&mut dyn Extras> {
        None
    }
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// None for a draw.
    pub winners: Vec<HouseId>,
    /// Whether its time ran out.
    pub time_up: bool,
}

impl Outcome {
    /// A win for these houses, or with none a draw.
    pub fn won_by(winners: impl IntoIterator<Item = HouseId>) -> Self {
        Self {
            winners: winners.into_iter().collect(),
            time_up: false,
        }
    }

    /// A draw, because time ran out.
    pub fn time_up() -> Self {
        Self {
            winners: Vec::new(),
            time_up: true,
        }
    }
}

/// A unit to add. Its type and its house exist.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// Its type's id, in lower case.
    pub type_id: String,
    /// Its owner.
    pub house: HouseId,
    /// The rank to [spawn](Runtime::spawn) it with.
    pub rank: u32,
    /// Its `x` and `y`. The game chooses if there are none.
    pub at: Option<[f64; 2]>,
    /// Its hit points, if they are not to be full.
    pub hp: Option<i64>,
    /// Those of the game's own [`SpawnOptions`](crate::tools::Tools::test_api) that a test gave.
    pub options: JsonMap,
}

impl Spawn {
    /// An unhurt unit of rank 0, anywhere.
    pub fn new(type_id: &str, house: HouseId) -> Self {
        Self {
            type_id: type_id.to_lowercase(),
            house,
            rank: 0,
            at: None,
            hp: None,
            options: JsonMap::new(),
        }
    }
}

/// A house to add or to change. What is `None` stays as it is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HouseSetup {
    /// Its name.
    pub name: String,
    /// Its faction.
    pub faction: Option<String>,
    /// Its `props`.
    pub props: Option<Table>,
    /// Those of the game's own [`HouseOptions`](crate::tools::Tools::test_api) that a test gave.
    pub options: JsonMap,
}

impl HouseSetup {
    /// Does the runtime's part.
    pub fn add_to(&self, runtime: &mut Runtime) -> HouseId {
        let old = runtime.house_named(&self.name);
        let old = old.and_then(|it| runtime.house(it));
        let name = old.map_or(&*self.name, |it| it.0).to_owned();
        let faction = (self.faction.clone()).or_else(|| Some(old?.1?.to_owned()));
        let props = self.props.clone().or_else(|| Some(old?.2.clone()));
        runtime.add_house(&name, faction.as_deref(), props.unwrap_or_default())
    }
}
