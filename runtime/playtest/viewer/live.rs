//! A battle, and the code as it is edited.
//!
//! The past keeps the code that it was played with, but whatever the user does there, the battle
//! goes on under the latest.

use std::sync::Arc;

use anyhow::ensure;
use brevet::{Diagnostic, Error, Value};
use serde::Deserialize;

use super::comparison::{Comparison, recast};
use super::edition::Edition;
use super::notes::{Kind, Note};
use super::playtest::{News, Playtest};
use super::timeline::{Recording, Timeline};
use super::trial::{TRIAL_SECONDS, Trial};
use super::wording;
use crate::arena::{Input, Rules, Scenario};
use crate::commands::run::setup::{BattleArgs, Loaded};
use crate::library;

/// Each holds a snapshot.
const MOST_TRIALS: usize = 4;

/// The code that a replay holds the latest against.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Baseline {
    Previous,
    First,
}

#[derive(Clone)]
struct Editions {
    first: Arc<Edition>,
    /// The one before the last edit that can change a battle.
    previous: Option<Arc<Edition>>,
    latest: Arc<Edition>,
}

pub struct Live {
    pub playtest: Playtest,
    editions: Editions,
    /// Oldest first, each with the editions to go back to.
    trials: Vec<(Trial, Editions)>,
}

impl Live {
    pub fn begin(args: &BattleArgs, loaded: Loaded) -> Result<Self, Error> {
        let first = Arc::new(Edition {
            packs: loaded.packs,
            options: args.packs.options(),
        });
        Ok(Self {
            playtest: start(&first, loaded.rules, loaded.scenario, args.seed)?,
            editions: Editions {
                latest: first.clone(),
                previous: None,
                first,
            },
            trials: Vec::new(),
        })
    }

    pub fn latest(&self) -> &Edition {
        &self.editions.latest
    }

    pub fn is_edited(&self) -> bool {
        self.editions.previous.is_some()
    }

    pub fn restart(&mut self, scenario: Option<&str>, seed: Option<u64>) -> Result<(), Error> {
        let latest = &self.editions.latest;
        let scenario = Scenario::find(&latest.packs, scenario)?;
        self.take_up(start(latest, latest.compile()?, scenario, seed)?);
        Ok(())
    }

    /// Starts again as the new side of a comparison is fought.
    pub fn replay(&mut self, against: Baseline) -> anyhow::Result<()> {
        let recording = recast(
            self.playtest.timeline.recording(),
            self.latest(),
            self.baseline(against)?,
        )?;
        self.take_up(Playtest::new(Timeline::replay(recording)?));
        Ok(())
    }

    fn take_up(&mut self, mut playtest: Playtest) {
        playtest.effects.follow(&self.playtest.effects);
        self.playtest = playtest;
        self.trials.clear();
    }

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

    fn swap(&mut self, edition: Arc<Edition>, rules: Rules) -> anyhow::Result<Vec<String>> {
        let timeline = &mut self.playtest.timeline;
        // Swaps that lie ahead are about to be dropped.
        self.trials
            .retain(|(trial, _)| !timeline.since(&trial.before).is_empty());
        timeline.swap(edition, rules)
    }

    pub fn set(&mut self, key: &str, value: Option<&str>) -> anyhow::Result<()> {
        let mut edition = self.latest().clone();
        edition.set(key, value);
        let rules = edition.compile()?;
        self.adopt(edition, rules).map(drop)
    }

    fn baseline(&self, against: Baseline) -> Result<&Arc<Edition>, Diagnostic> {
        let Editions {
            first,
            previous,
            latest,
        } = &self.editions;
        let old = match against {
            Baseline::Previous => previous.as_ref(),
            Baseline::First => Some(first),
        };
        old.filter(|old| old.differs_from(latest)).ok_or_else(|| {
            Diagnostic::warning("there is no edit to compare yet")
                .help("save a change to a script or to data, or change a value under Tune")
        })
    }

    pub fn compare(&self, against: Baseline) -> anyhow::Result<Comparison> {
        let editions = [self.baseline(against)?, &self.editions.latest].map(Arc::clone);
        Ok(Comparison::start(
            self.playtest.timeline.recording().clone(),
            editions,
        )?)
    }

    pub fn reload(&mut self, args: &BattleArgs) -> anyhow::Result<Note> {
        let old = self.editions.clone();
        let packs = library::load(&args.packs.packs)?;
        let mut edition = Edition {
            packs,
            options: old.latest.options.clone(),
        };
        let (rules, dropped) = edition.compile_forgivingly()?;
        Scenario::find(&edition.packs, args.scenario.as_deref())?.check(&rules)?;
        let files = edition.packs.changes(&old.latest.packs);
        let mut lines: Vec<_> = files.iter().map(ToString::to_string).collect();
        if lines.is_empty() {
            return Ok(Note::new(
                Kind::Reloaded,
                "The files match the running code",
                Vec::new(),
            ));
        }
        let is_scenario = lines.iter().any(|line| line.contains("/scenarios/"));
        let overrides = edition
            .options
            .set
            .iter()
            .map(|(key, value)| format!("`{key}` is still set to {value}"));
        let overrides: Vec<_> = overrides.collect();
        let warnings = warnings(&rules);
        let trial = Trial::new(&self.playtest.timeline, rules.program());
        lines.extend(self.adopt(edition, rules)?);
        lines.extend(
            dropped
                .iter()
                .map(|key| format!("`{key}` is no longer set: its value does not fit")),
        );
        lines.extend(overrides);
        lines.extend(
            is_scenario.then(|| "A changed scenario counts from the next restart.".to_owned()),
        );
        self.trials.push((trial, old));
        if self.trials.len() > MOST_TRIALS {
            self.trials.remove(0);
        }
        Ok(Note::new(Kind::Reloaded, "Reloaded", warnings).lines(lines))
    }

    /// Makes an edition the latest, and swaps it in.
    fn adopt(&mut self, edition: Edition, rules: Rules) -> anyhow::Result<Vec<String>> {
        let edition = Arc::new(edition);
        let changes = self.swap(edition.clone(), rules)?;
        self.playtest.stop_seeking();
        let old = std::mem::replace(&mut self.editions.latest, edition);
        if old.differs_from(&self.editions.latest) {
            self.editions.previous = Some(old);
        }
        Ok(changes)
    }

    /// Undoes the edit, if there is one, that is to blame for a failure.
    pub fn judge(&mut self, news: &News) -> Option<Note> {
        let (timeline, tick) = (&self.playtest.timeline, self.playtest.tick());
        self.trials.retain(|(trial, _)| !trial.is_over(tick));
        let (guilty, bonus, failure) = news.failures.iter().find_map(|(bonus, failure)| {
            let guilty = self
                .trials
                .iter()
                .rposition(|(it, _)| it.is_to_blame(timeline, bonus, failure))?;
            Some((guilty, bonus, failure))
        })?;
        let (trial, editions) = self.trials.drain(guilty..).next()?;
        let swapped = trial.before.tick;
        self.playtest.undo(trial.before).ok()?;
        self.editions = editions;
        self.catch_up().ok();
        let lines = vec![
            format!("`{bonus}` failed at tick {tick}, within {TRIAL_SECONDS} seconds of the save."),
            format!(
                "The battle is back at tick {swapped}, under the old code. Your files are untouched."
            ),
        ];
        Some(
            Note::new(
                Kind::Undone,
                "Edit undone: it failed in play",
                vec![failure.clone()],
            )
            .lines(lines),
        )
    }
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
