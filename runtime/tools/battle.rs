//! A match of whatever game, as the commands play it.
//!
//! [`Tools`] stands for the game, [`Rules`] are packs compiled for it, and a [`Battle`] is one match
//! under those. None of them has the game's type, so all that is built on them is compiled once.

mod bare;
mod driver;
mod inputs;
mod ledger;
mod rules;
mod save;
mod tools;

use std::collections::BTreeMap;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use inputs::Input;
pub use rules::Rules;
pub use save::{BattleSnapshot, Save};
pub use tools::{Starter, Tools};

use self::driver::Playing;
use self::ledger::Ledger;
use super::game::{Books, Extras, Host, HouseSetup, Looks, Record, Scenario, Spawn, Tally};
use super::views::Views;
use crate::{Diagnostic, Error, HouseId, Notice, Options, Packs, Runtime, Swap, UnitId, World};

pub struct Battle {
    game: Box<dyn Playing>,
    rules: Rules,
    /// `None` if the game keeps its own books.
    ledger: Option<Ledger>,
    records: Vec<Record>,
}

/// How a battle ended.
pub struct Ending {
    /// By name.
    pub winners: Vec<String>,
    pub time_up: bool,
}

impl Battle {
    /// Sets a scenario up. With none it is an empty field, whose battle never ends.
    pub fn start(
        rules: Rules,
        scenario: Option<&Scenario>,
        seed: u64,
        trace: bool,
    ) -> Result<Self, Error> {
        let mut runtime = Runtime::new(rules.program().share(), seed);
        runtime.trace(trace);
        runtime.tap(true);
        let game = (rules.tools().driver).start(runtime, rules.data(), scenario, seed)?;
        let ledger = (game.books().is_none()).then(|| Ledger::new(&*game, scenario, seed));
        Ok(Self::around(game, rules, ledger, trace))
    }

    pub fn empty(rules: Rules) -> Result<Self, Error> {
        Self::start(rules, None, 1, true)
    }

    /// Goes on from a snapshot. Other rules than those it was taken under act as a reload.
    pub fn resume(rules: Rules, snapshot: BattleSnapshot, trace: bool) -> Result<Self, Error> {
        let (driver, program) = (&rules.tools().driver, rules.program().share());
        let game = driver.resume(program, rules.data(), snapshot.runtime, &*snapshot.world)?;
        let unkept = || Ledger::new(&*game, None, 1);
        let ledger = (game.books().is_none()).then(|| snapshot.ledger.unwrap_or_else(unkept));
        Ok(Self::around(game, rules, ledger, trace))
    }

    fn around(game: Box<dyn Playing>, rules: Rules, ledger: Option<Ledger>, trace: bool) -> Self {
        let mut battle = Self {
            game,
            rules,
            ledger,
            records: Vec::new(),
        };
        battle.trace(trace);
        battle.game.parts_mut().0.tap(battle.ledger.is_some());
        battle.obey();
        battle
    }

    /// Goes back, or forward, to a snapshot, and keeps the failures and timings so far. On an error
    /// nothing has changed.
    pub fn restore(&mut self, snapshot: BattleSnapshot) -> Result<(), Error> {
        let mut next = Self::resume(self.rules.clone(), snapshot, self.runtime().is_tracing())?;
        next.records.splice(0..0, self.take_records());
        (next.parts_mut().0).inherit_reports(self.parts_mut().0);
        *self = next;
        Ok(())
    }

    /// Goes on under new rules. On an error nothing has changed.
    pub fn swap(&mut self, rules: Rules) -> Result<Swap, Error> {
        let swap = self.game.swap(rules.program().share(), rules.data())?;
        self.rules = rules;
        self.obey();
        Ok(swap)
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Plays one tick, unless the battle is over.
    pub fn step(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        let before = self.tick();
        self.ledger.iter_mut().for_each(Ledger::start_tick);
        self.game.step();
        assert!(
            self.tick() == before + 1,
            "`Game::tick` must call `Runtime::advance`, once"
        );
        if self.ledger.is_some() {
            self.obey();
        }
    }

    pub fn books(&self) -> &dyn Books {
        match &self.ledger {
            Some(ledger) => ledger,
            None => self
                .game
                .books()
                .expect("a game keeps books always or never"),
        }
    }

    /// What a house's units have done: in all, and by type.
    pub fn tallies(&self, house: HouseId) -> (Tally, BTreeMap<Arc<str>, Tally>) {
        let by_type = self.books().tallies(house);
        (Tally::sum(by_type.values()), by_type)
    }

    pub fn outcome(&self) -> Option<Ending> {
        let is_late = self.tick() >= self.books().last_tick()?;
        let late = || is_late.then(super::game::Outcome::time_up);
        let outcome = self.game.outcome().or_else(late)?;
        let winners = outcome.winners.iter();
        let winners = winners.filter_map(|it| Some(self.runtime().house(*it)?.0.to_owned()));
        Some(Ending {
            winners: winners.collect(),
            time_up: outcome.time_up,
        })
    }

    /// The same in every process for the same battle at the same tick.
    pub fn checksum(&self) -> u64 {
        let world = self.game.save().to_json();
        xxh3_64_with_seed(world.get().as_bytes(), self.runtime().snapshot().checksum())
    }

    pub fn snapshot(&self) -> BattleSnapshot {
        BattleSnapshot {
            runtime: self.runtime().snapshot(),
            world: self.game.save(),
            ledger: self.ledger.clone(),
        }
    }

    pub fn save(&self) -> Save {
        Save {
            set: self.runtime().program().options().set.clone(),
            named: Default::default(),
            snapshot: self.snapshot(),
        }
    }

    /// Starts or stops recording events. It changes nothing in the battle.
    pub fn trace(&mut self, tracing: bool) {
        self.parts_mut().0.trace(tracing);
    }

    /// Starts or stops timing each bonus.
    pub fn profile(&mut self, profiling: bool) {
        self.parts_mut().0.profile(profiling);
    }

    /// What has happened since the last call: prints and problems, and events if tracing.
    pub fn take_records(&mut self) -> Vec<Record> {
        self.keep_records();
        let (mut records, is_tracing) = (
            std::mem::take(&mut self.records),
            self.runtime().is_tracing(),
        );
        records.retain(|it| is_tracing || !it.notice.is_traced());
        records
    }

    fn keep_records(&mut self) {
        let own = self.game.extras().map(|it| it.take_records());
        self.records.extend(own.into_iter().flatten());
        let runtime = self.game.parts_mut().0;
        let (tick, notices): (_, Vec<Notice>) = (runtime.tick(), runtime.take_notices());
        let Some(ledger) = &mut self.ledger else {
            let records = notices.into_iter().map(|it| Record::new(tick, it));
            return self.records.extend(records);
        };
        let tapped = runtime.take_tapped().into_iter();
        let records = Vec::from_iter(tapped.map(|(tick, it)| Record::new(tick, it)));
        ledger.enter(&*self.game, &records);
        let is_tracing = self.runtime().is_tracing();
        (self.records)
            .extend((records.into_iter()).filter(|it| is_tracing || !it.notice.is_traced()));
    }

    pub fn add_house(&mut self, house: &HouseSetup) -> Result<HouseId, Error> {
        let house = self.game.add_house(house);
        self.obey();
        house
    }

    pub fn spawn(&mut self, spawn: &Spawn) -> Result<UnitId, Error> {
        let program = self.runtime().program();
        if program.unit_type(&spawn.type_id).is_none() {
            let known = program.unit_types().iter().map(|it| &it.id);
            let unknown = Diagnostic::unknown("unit type", &spawn.type_id, known);
            return Err(Error::Usage(unknown.to_string()));
        }
        self.check_rank(&spawn.type_id, spawn.rank)?;
        let unit = self.game.spawn(spawn);
        self.obey();
        unit
    }

    /// Packs that never call `ranks` can still grant by rank, and field ranked units.
    fn check_rank(&self, type_id: &str, rank: u32) -> Result<(), Error> {
        match self.runtime().program().thresholds(type_id).len() {
            top if top == 0 || rank as usize <= top => Ok(()),
            top => Err(Error::Usage(format!(
                "`{type_id}` has no rank {rank}; its last is {top}"
            ))),
        }
    }

    pub fn extras(&mut self) -> Option<&mut dyn Extras> {
        self.game.extras()
    }
}

impl Host for Battle {
    fn parts(&self) -> (&Runtime, &dyn World) {
        self.game.parts()
    }

    fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        self.game.parts_mut()
    }

    fn obey(&mut self) {
        self.game.obey();
        self.keep_records();
    }

    fn reload(&mut self, packs: &Packs, options: &Options) -> Result<Swap, Error> {
        self.swap(Rules::load(self.rules.tools(), packs, options)?)
    }

    fn looks(&self) -> &dyn Looks {
        self.game.looks()
    }
}
