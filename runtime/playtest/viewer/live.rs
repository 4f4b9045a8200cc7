//! A battle, and the code as it is edited.
//!
//! The past keeps the code that it was played with, but whatever the user does there, the battle
//! goes on under the latest.

mod undo;

use std::sync::Arc;

use anyhow::ensure;
use brevet::{Diagnostic, Error, Packs, Value};

use super::comparison::{Comparison, Side};
use super::edition::Edition;
use super::editions::{Baseline, Editions};
use super::notes::{Kind, Note};
use super::playtest::Playtest;
use super::timeline::{Recording, Timeline};
use super::trial::Trial;
use super::wording;
use crate::arena::{Input, Reloaded, Rules, Scenario};
use crate::commands::run::setup::{BattleArgs, Loaded};
use crate::{library, terminal};

/// Each holds a snapshot, so past either bound the oldest edit is let off.
const MOST_TRIALS: usize = 64;
const MOST_UNITS_IN_TRIALS: usize = 100_000;

pub struct Live {
    pub playtest: Playtest,
    /// With the scenario and the seed that were last chosen.
    pub args: BattleArgs,
    /// The names of the scenarios on disk.
    pub scenarios: Vec<String>,
    /// Counts saves, changed values and undoings.
    pub version: u64,
    editions: Editions,
    /// Why the latest edition is not what is on disk.
    lag: Option<String>,
    /// Oldest first.
    trials: Vec<Trial>,
}

/// The files on disk, with the values that have been set.
struct Fresh {
    edition: Edition,
    rules: Rules,
    scenario: Scenario,
    /// A line for each value that no longer fits.
    unset: Vec<String>,
}

impl Live {
    pub fn begin(args: &BattleArgs, loaded: Loaded) -> Result<Self, Error> {
        let first = Arc::new(Edition {
            packs: loaded.packs,
            options: args.packs.options(),
        });
        Ok(Self {
            playtest: start(&first, loaded.rules, loaded.scenario, args.seed)?,
            args: args.clone(),
            scenarios: Scenario::names(&first.packs),
            version: 0,
            editions: Editions::new(first),
            lag: None,
            trials: Vec::new(),
        })
    }

    pub fn latest(&self) -> &Edition {
        &self.editions.latest
    }

    pub fn scenario(&self) -> &str {
        self.args.scenario.as_deref().unwrap_or("default")
    }

    pub fn is_edited(&self) -> bool {
        self.editions.is_edited()
    }

    pub fn read_packs(&mut self) -> Result<Packs, Error> {
        self.version += 1;
        let packs = library::load(&self.args.packs.packs)?;
        self.scenarios = Scenario::names(&packs);
        Ok(packs)
    }

    fn compile(&self, packs: Packs, scenario: Option<&str>) -> Result<Fresh, Error> {
        let options = self.latest().options.clone();
        let mut edition = Edition { packs, options };
        let (rules, unset) = edition.compile_forgivingly()?;
        let scenario = Scenario::find(&edition.packs, scenario)?;
        scenario.check(&rules)?;
        Ok(Fresh {
            edition,
            rules,
            scenario,
            unset: unset.iter().map(|key| no_longer_set(key)).collect(),
        })
    }

    /// Starts afresh under `packs`, and says so if they are not the latest.
    pub fn restart(&mut self, packs: Packs, args: BattleArgs) -> Result<Option<Note>, Error> {
        let fresh = self.compile(packs, args.scenario.as_deref())?;
        let is_news = !fresh.edition.packs.changes(&self.latest().packs).is_empty();
        let note = is_news.then(|| {
            let running = self.playtest.timeline.battle().runtime().program();
            let lines = [fresh.rules.program().changes(running), fresh.unset].concat();
            let title = "Restarted with the files on disk";
            Note::new(Kind::Reloaded, title, warnings(&fresh.rules)).lines(lines)
        });
        let edition = Arc::new(fresh.edition);
        self.take_up(start(&edition, fresh.rules, fresh.scenario, args.seed)?);
        self.editions.advance(edition, args.scenario.as_deref());
        (self.args, self.lag) = (args, None);
        Ok(note)
    }

    fn take_up(&mut self, mut playtest: Playtest) {
        playtest.effects.follow(&self.playtest.effects);
        self.playtest = playtest;
        self.trials.clear();
    }

    /// For a console line, gives a list of its results.
    pub fn input(&mut self, input: Input) -> anyhow::Result<Value> {
        let is_line = matches!(input, Input::Eval { .. });
        ensure!(
            is_line || !self.playtest.is_over(),
            "the battle is over: go back in time, or restart it"
        );
        self.playtest.stop_seeking();
        let label = wording::input(&input);
        let (value, changed) = self.playtest.timeline.input(input, label)?;
        if changed {
            self.catch_up()?;
        }
        Ok(value)
    }

    /// Brings the latest code to a battle that has just left its recorded course.
    fn catch_up(&mut self) -> anyhow::Result<()> {
        let latest = self.editions.latest.clone();
        if !Arc::ptr_eq(&latest, self.playtest.timeline.edition()) {
            let rules = latest.compile()?;
            self.swap(latest, rules)?;
        }
        Ok(())
    }

    fn swap(&mut self, edition: Arc<Edition>, rules: Rules) -> anyhow::Result<Reloaded> {
        // Edits that lay ahead take effect now, and so do their trials.
        let tick = self.playtest.tick();
        let ahead = self.trials.partition_point(|it| it.first_tick() <= tick);
        let now = (ahead < self.trials.len()).then(|| self.playtest.now());
        let reloaded = self.playtest.timeline.swap(edition, rules)?;
        for (trial, now) in self.trials[ahead..].iter_mut().zip(now.iter().cycle()) {
            trial.before = now.clone();
        }
        Ok(reloaded)
    }

    pub fn set(&mut self, key: &str, value: Option<&str>) -> anyhow::Result<()> {
        let mut edition = self.latest().clone();
        edition.set(key, value);
        let rules = edition.compile()?;
        self.adopt(edition, rules).map(drop)
    }

    /// Takes the files on disk into the battle, and says what came of it.
    pub fn reload(&mut self) -> Note {
        let refusal = |error: anyhow::Error| {
            let title = "Edit refused: the battle goes on under the old code";
            Note::new(Kind::Refused, title, terminal::problems(&error))
        };
        self.lag = Some("The last save was refused, so neither side has it.".to_owned());
        let packs = self.read_packs();
        let fresh = match packs.and_then(|it| self.compile(it, self.args.scenario.as_deref())) {
            Ok(fresh) => fresh,
            Err(error) => return refusal(error.into()),
        };
        if fresh.edition.packs.changes(&self.latest().packs).is_empty() {
            self.lag = None;
            let title = "The files match the running code";
            return Note::new(Kind::Reloaded, title, Vec::new());
        }
        let warnings = warnings(&fresh.rules);
        let mut lines = match self.adopt(fresh.edition, fresh.rules) {
            // What was dropped gets a note of its own.
            Ok(Reloaded {
                changes, dropped, ..
            }) => changes[..changes.len() - dropped.len()].to_vec(),
            Err(error) => {
                let advice = "The files load, but do not fit this battle. Restart takes them.";
                return refusal(error).lines(vec![advice.to_owned()]);
            }
        };
        self.lag = None;
        lines.extend(fresh.unset);
        if !(fresh.scenario).is_like(&self.playtest.timeline.recording().scenario) {
            lines.push("The changed scenario counts from the next restart.".to_owned());
        }
        Note::new(Kind::Reloaded, "Reloaded", warnings).lines(lines)
    }

    /// Makes an edition the latest, swaps it in, and puts it on trial.
    fn adopt(&mut self, edition: Edition, rules: Rules) -> anyhow::Result<Reloaded> {
        let edition = Arc::new(edition);
        let trial = Trial::new(&self.playtest, &self.editions, &edition, rules.program());
        let reloaded = self.swap(edition.clone(), rules)?;
        self.playtest.stop_seeking();
        self.editions
            .advance(edition, self.args.scenario.as_deref());
        self.version += 1;
        self.trials.push(trial);
        let units = self.trials.len() * self.playtest.timeline.battle().unit_count();
        if self.trials.len() > MOST_TRIALS || units > MOST_UNITS_IN_TRIALS {
            self.trials.remove(0);
        }
        Ok(reloaded)
    }

    /// The old and the new side of a comparison, each with the scenario that its files hold.
    fn sides(&self, against: Baseline) -> Result<[Side; 2], Error> {
        let name = self.args.scenario.as_deref();
        let editions = [
            self.editions.baseline(against, name)?,
            &self.editions.latest,
        ];
        let newest = Scenario::find(&self.latest().packs, name)?;
        Ok(editions.map(|edition| {
            let scenario = Scenario::find(&edition.packs, name).unwrap_or_else(|_| newest.clone());
            Side {
                edition: edition.clone(),
                seed: self.args.seed.unwrap_or(scenario.seed),
                scenario,
            }
        }))
    }

    pub fn compare(&mut self, against: Baseline) -> anyhow::Result<Comparison> {
        let (sides, recording) = (self.sides(against)?, self.playtest.timeline.recording());
        self.editions.close_edit();
        Ok(Comparison::start(
            recording.clone(),
            sides,
            self.lag.clone(),
        )?)
    }

    /// Starts again as the new side of a comparison is fought.
    pub fn replay(&mut self, against: Baseline) -> anyhow::Result<()> {
        let [old, new] = self.sides(against)?;
        let recording = new.recast(self.playtest.timeline.recording(), &old)?;
        self.take_up(Playtest::new(Timeline::replay(recording)?));
        Ok(())
    }
}

fn no_longer_set(key: &str) -> String {
    format!("`{key}` is no longer set: its value does not fit")
}

fn start(
    edition: &Arc<Edition>,
    rules: Rules,
    scenario: Scenario,
    seed: Option<u64>,
) -> Result<Playtest, Error> {
    let seed = seed.unwrap_or(scenario.seed);
    let recording = Recording {
        scenario,
        seed,
        opening: edition.clone(),
        entries: Vec::new(),
    };
    Timeline::start(recording, rules).map(Playtest::new)
}

pub fn warnings(rules: &Rules) -> Vec<Diagnostic> {
    let program = rules.program();
    let warnings = program.packs().warnings().iter().chain(program.warnings());
    warnings.cloned().chain(rules.warnings()).collect()
}
