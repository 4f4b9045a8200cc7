//! A battle, and the code as it is edited: reloads, undo, rewind and Replay.
//!
//! The past keeps the code that it was played with, but whatever the user does there, the battle
//! goes on under the latest.

mod chronicle;
mod comparison;
mod course;
pub mod edit;
mod edition;
mod editions;
mod effects;
mod history;
mod journal;
mod notes;
mod start;
mod timeline;
mod trial;
mod undo;
pub mod wording;

use std::sync::Arc;

use anyhow::ensure;

pub use chronicle::{Chronicle, News};
pub use comparison::Comparison;
pub use course::Course;
pub use edition::Edition;
pub use editions::Baseline;
pub use effects::Effect;
pub use journal::{Search, Subject};
pub use notes::{Kind, Note, Notes};
pub use start::Start;
pub use timeline::Change;
pub use trial::present_failures;
pub use wording::Mention;

use self::comparison::Side;
use self::edit::{Edit, Refusal, Unset};
use self::editions::Editions;
use self::timeline::{Recording, Timeline};
use self::trial::Trial;
use super::battle::{Battle, Input, Rules};
use super::game::Scenario;
use super::setup::BattleArgs;
use super::views::Views;
use crate::{Error, Packs, Swap, Value};

/// Each holds a snapshot, so past any bound the oldest edit is let off.
const MOST_TRIALS: usize = 64;
const MOST_UNITS_IN_TRIALS: usize = 100_000;
const MOST_STATE_IN_TRIALS: u64 = 256 << 20;

pub struct Live {
    pub course: Course,
    /// With the scenario and the seed that were last chosen.
    pub args: BattleArgs,
    /// The names of the scenarios on disk.
    pub scenarios: Vec<String>,
    /// Counts edits, changed values and undoings.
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
    /// `None` for a battle that came from a save.
    scenario: Option<Scenario>,
    unset: Vec<Unset>,
}

impl Live {
    /// `battle` is under `edition`, and began from this scenario, or else from a save.
    pub fn new(
        args: &BattleArgs,
        edition: Edition,
        scenario: Option<Scenario>,
        battle: Battle,
    ) -> Self {
        let first = Arc::new(edition);
        Self {
            course: course(&first, scenario, battle),
            args: args.clone(),
            scenarios: Scenario::names(&first.packs),
            version: 0,
            editions: Editions::new(first),
            lag: None,
            trials: Vec::new(),
        }
    }

    pub fn battle(&self) -> &Battle {
        self.course.timeline.battle()
    }

    /// For tracing and taking records. Whatever changes the battle must be recorded instead.
    pub fn battle_mut(&mut self) -> &mut Battle {
        self.course.timeline.battle_mut()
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
        let packs = self.latest().tools.library().load(&self.args.packs.packs)?;
        self.scenarios = Scenario::names(&packs);
        Ok(packs)
    }

    fn compile(&self, packs: Packs, scenario: Option<&str>) -> Result<Fresh, Error> {
        let mut edition = Edition {
            packs,
            ..self.latest().clone()
        };
        let (rules, unset) = edition.compile_forgivingly()?;
        let is_wanted = self.course.timeline.recording().scenario.is_some();
        let scenario = is_wanted.then(|| edition.scenario(&rules, scenario));
        Ok(Fresh {
            scenario: scenario.transpose()?,
            edition,
            rules,
            unset,
        })
    }

    /// Starts afresh under `packs`, and says so if they are not the latest.
    pub fn restart(&mut self, packs: Packs, args: BattleArgs) -> Result<Option<Note>, Error> {
        let mut fresh = self.compile(packs, args.scenario.as_deref())?;
        // A battle that came from a save has had no scenario until now.
        if fresh.scenario.is_none() {
            fresh.scenario =
                Some((fresh.edition).scenario(&fresh.rules, args.scenario.as_deref())?);
        }
        let is_news = !fresh.edition.packs.changes(&self.latest().packs).is_empty();
        let note = is_news.then(|| {
            let mut lines = (fresh.rules.program()).changes(self.battle().runtime().program());
            lines.extend(fresh.unset.iter().map(Unset::line));
            let title = "Restarted with the files on disk";
            Note::new(Kind::Reloaded, title, fresh.rules.warnings()).lines(lines)
        });
        let seed = args.seed.or(fresh.scenario.as_ref().map(Scenario::seed));
        let battle = Battle::start(
            fresh.rules,
            fresh.scenario.as_ref(),
            seed.unwrap_or(1),
            true,
        )?;
        let edition = Arc::new(fresh.edition);
        self.take_up(course(&edition, fresh.scenario, battle));
        self.editions.advance(edition, args.scenario.as_deref());
        (self.args, self.lag) = (args, None);
        Ok(note)
    }

    fn take_up(&mut self, mut course: Course) {
        (course.chronicle.effects).follow(&self.course.chronicle.effects);
        self.course = course;
        self.trials.clear();
    }

    /// For a console line, gives its results.
    pub fn input(&mut self, input: Input) -> anyhow::Result<Vec<Value>> {
        let is_line = matches!(input, Input::Eval { .. });
        ensure!(
            is_line || !self.course.is_over(),
            "the battle is over: go back in time, or restart it"
        );
        self.course.stop_seeking();
        let (value, changed) = self.course.timeline.input(input)?;
        if changed {
            self.catch_up()?;
        }
        Ok(value)
    }

    /// Brings the latest code to a battle that has just left its recorded course.
    fn catch_up(&mut self) -> anyhow::Result<()> {
        let latest = self.editions.latest.clone();
        if !Arc::ptr_eq(&latest, self.course.timeline.edition()) {
            let rules = latest.compile()?;
            self.swap(latest, rules)?;
        }
        Ok(())
    }

    fn swap(&mut self, edition: Arc<Edition>, rules: Rules) -> anyhow::Result<Swap> {
        // Edits that lay ahead take effect now, and so do their trials.
        let tick = self.course.tick();
        let ahead = self.trials.partition_point(|it| it.first_tick() <= tick);
        let now = (ahead < self.trials.len()).then(|| self.course.now());
        let reloaded = self.course.timeline.swap(edition, rules)?;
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
    pub fn reload(&mut self) -> Result<Edit, Refusal> {
        self.lag = Some("The last edit was refused, so neither side has it.".to_owned());
        let packs = self.read_packs();
        let fresh = packs.and_then(|it| self.compile(it, self.args.scenario.as_deref()));
        let fresh = fresh.map_err(|error| Refusal::new(error, false))?;
        if fresh.edition.packs.changes(&self.latest().packs).is_empty() {
            self.lag = None;
            return Ok(Edit::default());
        }
        let (warnings, latest) = (fresh.rules.warnings(), self.editions.latest.clone());
        let swap = self.adopt(fresh.edition, fresh.rules);
        let swap = swap.map_err(|error| Refusal::new(error, true))?;
        self.lag = None;
        let mut edit = Edit::new(swap, self.battle().runtime().program(), fresh.unset);
        // In the past, the code that ran until now may have been older than the last edit.
        let files = self.latest().packs.changes(&latest.packs);
        edit.files = files.iter().map(ToString::to_string).collect();
        edit.warnings = warnings;
        let played = &self.course.timeline.recording().scenario;
        if (fresh.scenario.zip(played.as_ref())).is_some_and(|(new, old)| !new.is_like(old)) {
            (edit.changes).push("The changed scenario counts from the next restart.".to_owned());
        }
        Ok(edit)
    }

    /// Makes an edition the latest, swaps it in, and puts it on trial.
    fn adopt(&mut self, edition: Edition, rules: Rules) -> anyhow::Result<Swap> {
        let edition = Arc::new(edition);
        let trial = Trial::new(&self.course, &self.editions, &edition, rules.program());
        let reloaded = self.swap(edition.clone(), rules)?;
        self.course.stop_seeking();
        self.editions
            .advance(edition, self.args.scenario.as_deref());
        self.version += 1;
        self.trials.push(trial);
        let units = self.trials.len() * self.battle().runtime().unit_count();
        if self.trials.len() > MOST_TRIALS || units > MOST_UNITS_IN_TRIALS {
            self.trials.remove(0);
        }
        let bytes = |trials: &[Trial]| trials.iter().map(|it| it.before.0.bytes).sum::<u64>();
        while self.trials.len() > 1 && bytes(&self.trials) > MOST_STATE_IN_TRIALS {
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
                seed: self.args.seed.unwrap_or(scenario.seed()),
                scenario,
            }
        }))
    }

    pub fn compare(&mut self, against: Baseline) -> anyhow::Result<Comparison> {
        let (sides, recording) = (self.sides(against)?, self.course.timeline.recording());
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
        let recording = new.recast(self.course.timeline.recording(), &old)?;
        self.take_up(Course::new(Timeline::replay(recording)?));
        Ok(())
    }
}

fn course(edition: &Arc<Edition>, scenario: Option<Scenario>, battle: Battle) -> Course {
    let recording = Recording {
        scenario,
        seed: battle.books().seed(),
        opening: edition.clone(),
        entries: Vec::new(),
    };
    Course::new(Timeline::new(recording, battle))
}
