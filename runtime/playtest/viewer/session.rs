//! One run of `brevet play`: the battle of the moment, and the code as it is edited.
//!
//! The past keeps the code that it was played with, but whatever the user does there, the battle
//! goes on under the latest.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use brevet::{Diagnostic, Error};
use serde::Deserialize;
use serde_json::json;

use super::comparison::Comparison;
use super::edition::Edition;
use super::notes::{Kind, Note, Notes};
use super::pace::Pace;
use super::playtest::{News, Playtest};
use super::timeline::Timeline;
use super::trial::{TRIAL_SECONDS, Trial};
use super::wording;
use crate::arena::{Input, Rules, Scenario};
use crate::commands::run::setup::{BattleArgs, Loaded};
use crate::commands::run::words::literal;
use crate::{library, terminal};

/// How long the battle runs before calls get their turn. A seek is given longer, so that a short
/// one shows no steps on the way.
const PLAY_SLICE: Duration = Duration::from_millis(25);
const SEEK_SLICE: Duration = Duration::from_millis(150);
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

pub struct Session {
    args: BattleArgs,
    pub(super) pace: Pace,
    pub(super) notes: Notes,
    pub(super) comparison: Option<Comparison>,
    /// Why there is no battle yet.
    pub(super) broken: Vec<Diagnostic>,
    live: Option<Live>,
    battles: u64,
    revision: u64,
    /// What the page's setup was last made from, and the revision at which that changed.
    setup: ([u64; 3], u64),
}

/// What there is once the packs have loaded.
struct Live {
    playtest: Playtest,
    editions: Editions,
    /// Oldest first, each with the editions to go back to.
    trials: Vec<(Trial, Editions)>,
}

impl Session {
    /// A pack at fault leaves it waiting for a fix; only a fault in the call is an error.
    pub fn open(args: BattleArgs, paused: bool) -> Result<Self, Error> {
        let mut session = Self {
            args,
            pace: Pace::new(paused),
            notes: Notes::default(),
            comparison: None,
            broken: Vec::new(),
            live: None,
            battles: 0,
            revision: 0,
            setup: Default::default(),
        };
        match session.begin() {
            Err(error @ Error::Pack(_)) => session.wait_for_fix(error),
            other => other?,
        }
        session.settle();
        Ok(session)
    }

    fn begin(&mut self) -> Result<(), Error> {
        let Loaded { packs, rules, .. } = self.args.load()?;
        let first = Arc::new(Edition {
            packs,
            options: self.args.packs.options(),
        });
        let warnings = warnings(&rules);
        let playtest = start(&first, rules, self.args.scenario.as_deref(), self.args.seed)?;
        let editions = Editions {
            latest: first.clone(),
            previous: None,
            first,
        };
        self.live = Some(Live {
            playtest,
            editions,
            trials: Vec::new(),
        });
        self.battles += 1;
        if !std::mem::take(&mut self.broken).is_empty() {
            self.note(Note::new(
                Kind::Reloaded,
                "The packs load, and the battle begins",
                warnings,
            ));
        } else if !warnings.is_empty() {
            self.note(Note::new(
                Kind::Warning,
                "The packs load with warnings",
                warnings,
            ));
        }
        Ok(())
    }

    fn wait_for_fix(&mut self, error: Error) {
        self.broken = terminal::problems(&error.into());
        self.broken.iter().for_each(terminal::report);
        terminal::say("The battle begins when a save fixes that.");
    }

    fn live(&mut self) -> anyhow::Result<&mut Live> {
        self.live
            .as_mut()
            .context("there is no battle until the packs load")
    }

    pub(super) fn playtest(&mut self) -> anyhow::Result<&mut Playtest> {
        Ok(&mut self.live()?.playtest)
    }

    /// The battle, the latest code, and whether there is older code to compare with.
    pub(super) fn view(&self) -> Option<(&Playtest, &Edition, bool)> {
        let Live {
            playtest, editions, ..
        } = self.live.as_ref()?;
        Some((playtest, &editions.latest, editions.previous.is_some()))
    }

    /// Counts battles started.
    pub(super) fn battles(&self) -> u64 {
        self.battles
    }

    /// Changes whenever anything that the page shows does.
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn setup_revision(&self) -> u64 {
        self.setup.1
    }

    fn note(&mut self, note: Note) {
        let tick = self.view().map_or(0, |(playtest, ..)| playtest.tick());
        self.notes.add(tick, note);
    }

    pub(super) fn is_behind(&self) -> bool {
        self.view()
            .is_some_and(|(it, ..)| it.is_seeking() || (self.pace.is_due() && !it.is_over()))
    }

    /// Plays the ticks that are due, for a slice of time at most.
    pub(super) fn advance(&mut self) {
        let Some((playtest, ..)) = self.view() else {
            return;
        };
        let (is_seeking, is_over) = (playtest.is_seeking(), playtest.is_over());
        self.pace.wind(!is_seeking && !is_over);
        let end = Instant::now() + if is_seeking { SEEK_SLICE } else { PLAY_SLICE };
        while self.is_behind() && Instant::now() < end {
            if let Some(live) = &mut self.live {
                live.playtest.timeline.step();
            }
            if !is_seeking {
                self.pace.ticked();
            }
            self.settle();
        }
    }

    /// Takes in what the last change led to, and gives what scripts printed.
    pub(super) fn settle(&mut self) -> Vec<String> {
        self.revision += 1;
        let Some(live) = &mut self.live else {
            return Vec::new();
        };
        let mut news = live.playtest.gather();
        if let Some(undone) = live.judge(&news) {
            news = live.playtest.gather();
            news.notes.push(undone);
        }
        let timeline = &live.playtest.timeline;
        let key = [self.battles, timeline.generation(), self.notes.last_id()];
        if key != self.setup.0 {
            self.setup = (key, self.revision);
        }
        news.notes.into_iter().for_each(|note| self.note(note));
        news.printed
    }

    pub(super) fn seek(&mut self, tick: u64) -> anyhow::Result<()> {
        self.playtest()?.seek(tick)?;
        self.pace.paused = true;
        Ok(())
    }

    /// With no scenario it is the same one, and with no seed it is the scenario's own.
    pub(super) fn restart(
        &mut self,
        scenario: Option<String>,
        seed: Option<u64>,
    ) -> anyhow::Result<()> {
        let scenario = scenario.or_else(|| self.args.scenario.clone());
        let offered = self.scenarios();
        let live = self.live()?;
        // The page chooses among scenarios; it may not name any file that it likes.
        if let Some(name) = scenario.as_ref().filter(|name| !offered.contains(name)) {
            return Err(Diagnostic::unknown("scenario", name, offered).into());
        }
        let latest = &live.editions.latest;
        let mut playtest = start(latest, latest.compile()?, scenario.as_deref(), seed)?;
        playtest.effects.follow(&live.playtest.effects);
        live.playtest = playtest;
        live.trials.clear();
        self.args.scenario = scenario;
        self.battles += 1;
        self.pace.paused = false;
        Ok(())
    }

    pub(super) fn scenario(&self) -> &str {
        self.args.scenario.as_deref().unwrap_or("default")
    }

    /// The packs' scenarios, and the one being played.
    pub(super) fn scenarios(&self) -> Vec<String> {
        let mut names = self
            .view()
            .map_or(Vec::new(), |(_, latest, _)| Scenario::names(&latest.packs));
        names.extend(self.args.scenario.clone().filter(|it| !names.contains(it)));
        names
    }

    pub(super) fn input(&mut self, input: Input) -> anyhow::Result<serde_json::Value> {
        let live = self.live()?;
        let is_line = matches!(input, Input::Eval { .. });
        ensure!(
            is_line || !live.playtest.is_over(),
            "the battle is over: go back in time, or restart it"
        );
        live.playtest.stop_seeking();
        let label = wording::input(&input);
        let (value, changed) = live.playtest.timeline.input(input, label)?;
        let value = (!value.is_nil()).then(|| literal(live.playtest.timeline.battle(), &value));
        let latest = live.editions.latest.clone();
        if changed && !Arc::ptr_eq(&latest, live.playtest.timeline.edition()) {
            live.trials.clear();
            live.playtest
                .timeline
                .swap(latest.clone(), latest.compile()?)?;
        }
        Ok(json!({ "value": value, "printed": self.settle() }))
    }

    pub(super) fn set(&mut self, key: String, value: Option<String>) -> anyhow::Result<()> {
        let live = self.live()?;
        let mut edition = Edition::clone(&live.editions.latest);
        edition.set(&key, value.as_deref());
        let rules = edition.compile()?;
        live.adopt(edition, rules).map(drop)
    }

    /// Reads the packs again after a save, and says what came of it.
    pub(super) fn reload(&mut self) {
        match self.live.as_mut().map(|live| live.reload(&self.args)) {
            Some(Ok(note)) => self.note(note),
            Some(Err(error)) => {
                let title = "Edit refused: the battle goes on under the old code";
                self.note(Note::new(Kind::Refused, title, terminal::problems(&error)));
            }
            None => self
                .begin()
                .unwrap_or_else(|error| self.wait_for_fix(error)),
        }
        self.settle();
    }

    pub(super) fn compare(&mut self, against: Baseline) -> anyhow::Result<()> {
        let Live {
            playtest, editions, ..
        } = self.live()?;
        let old = match against {
            Baseline::Previous => editions.previous.as_ref(),
            Baseline::First => Some(&editions.first),
        };
        let old = old
            .filter(|old| old.differs_from(&editions.latest))
            .ok_or_else(|| {
                Diagnostic::warning("there is no edit to compare yet")
                    .help("save a change to a script or to data, or change a value under Tune")
            })?;
        let recording = playtest.timeline.recording().clone();
        self.comparison = Some(Comparison::start(
            recording,
            [old.clone(), editions.latest.clone()],
        )?);
        Ok(())
    }
}

impl Live {
    fn reload(&mut self, args: &BattleArgs) -> anyhow::Result<Note> {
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
        let timeline = &mut self.playtest.timeline;
        self.trials
            .retain(|(trial, _)| !timeline.since(&trial.before).is_empty());
        let changes = timeline.swap(edition.clone(), rules)?;
        self.playtest.stop_seeking();
        let old = std::mem::replace(&mut self.editions.latest, edition);
        if old.differs_from(&self.editions.latest) {
            self.editions.previous = Some(old);
        }
        Ok(changes)
    }

    /// Undoes the edit, if there is one, that is to blame for a failure.
    fn judge(&mut self, news: &News) -> Option<Note> {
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
        // The edit may have been made in the past, when older code than the latest was in force.
        let latest = trial.before.edition.clone();
        self.playtest.undo(trial.before).ok()?;
        self.editions = Editions { latest, ..editions };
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
    scenario: Option<&str>,
    seed: Option<u64>,
) -> Result<Playtest, Error> {
    let scenario = Scenario::find(&edition.packs, scenario)?;
    let seed = seed.unwrap_or(scenario.seed);
    Timeline::start(edition.clone(), rules, scenario, seed).map(Playtest::new)
}

fn warnings(rules: &Rules) -> Vec<Diagnostic> {
    let program = rules.program();
    let warnings = program.packs().warnings().iter().chain(program.warnings());
    warnings.cloned().chain(rules.warnings()).collect()
}
