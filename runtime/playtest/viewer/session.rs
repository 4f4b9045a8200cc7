//! One run of `brevet play`: its clock, its news, and a battle once the packs have loaded.

use std::time::{Duration, Instant};

use anyhow::Context;
use brevet::{Diagnostic, Error};

use super::comparison::Comparison;
use super::editions::Baseline;
use super::live::{Live, warnings};
use super::notes::{Kind, Note, Notes};
use super::pace::Pace;
use super::playtest::Playtest;
use crate::commands::run::setup::BattleArgs;
use crate::terminal;

/// How long the battle runs before calls get their turn. A seek is given longer, so that a short
/// one shows no steps on the way.
const PLAY_SLICE: Duration = Duration::from_millis(25);
const SEEK_SLICE: Duration = Duration::from_millis(150);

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
        let loaded = self.args.load()?;
        let warnings = warnings(&loaded.rules);
        self.live = Some(Live::begin(&self.args, loaded)?);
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

    pub(super) fn live(&mut self) -> anyhow::Result<&mut Live> {
        self.live
            .as_mut()
            .context("there is no battle until the packs load")
    }

    pub(super) fn playtest(&mut self) -> anyhow::Result<&mut Playtest> {
        Ok(&mut self.live()?.playtest)
    }

    pub(super) fn view(&self) -> Option<&Live> {
        self.live.as_ref()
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
        let tick = self.view().map_or(0, |live| live.playtest.tick());
        self.notes.add(tick, note);
    }

    pub(super) fn is_behind(&self) -> bool {
        self.view()
            .map(|live| &live.playtest)
            .is_some_and(|it| it.is_seeking() || (self.pace.is_due() && !it.is_over()))
    }

    /// Plays the ticks that are due, for a slice of time at most.
    pub(super) fn advance(&mut self) {
        let Some(Live { playtest, .. }) = self.view() else {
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
        let mut undone = Vec::new();
        while let Some(note) = live.judge(&news) {
            undone.push(note);
            news = live.playtest.gather();
        }
        news.notes.extend(undone);
        let timeline = &live.playtest.timeline;
        let key = [self.battles, timeline.generation(), live.version];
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

    /// Starts afresh, with the files on disk. What is `None` stays as it was last chosen, and a seed
    /// of `Some(None)` is the scenario's own.
    pub(super) fn restart(
        &mut self,
        scenario: Option<String>,
        seed: Option<Option<u64>>,
    ) -> anyhow::Result<()> {
        let packs = self.live()?.read_packs()?;
        let offered = self.scenarios();
        // The page chooses among scenarios; it may not name any file that it likes.
        if let Some(name) = scenario.as_ref().filter(|name| !offered.contains(name)) {
            return Err(Diagnostic::unknown("scenario", name, offered).into());
        }
        let live = self.live()?;
        let mut args = live.args.clone();
        args.scenario = scenario.or(args.scenario);
        args.seed = seed.unwrap_or(args.seed);
        if let Some(note) = live.restart(packs, args)? {
            self.note(note);
        }
        self.battles += 1;
        self.pace.paused = false;
        Ok(())
    }

    /// Puts the new side of a comparison on the field, and goes to a tick of it.
    pub(super) fn watch(&mut self, against: Baseline, tick: u64) -> anyhow::Result<()> {
        self.live()?.replay(against)?;
        self.battles += 1;
        self.settle();
        self.seek(tick)
    }

    /// The scenarios on disk, the one being played, and the one that the command was given.
    pub(super) fn scenarios(&self) -> Vec<String> {
        let Some(live) = self.view() else {
            return Vec::new();
        };
        let mut names = live.scenarios.clone();
        for name in [Some(live.scenario()), self.args.scenario.as_deref()] {
            names.extend(name.map(String::from).filter(|it| !names.contains(it)));
        }
        names
    }

    /// Reads the packs again after a save, and says what came of it.
    pub(super) fn reload(&mut self) {
        match self.live.as_mut().map(Live::reload) {
            Some(note) => self.note(note),
            None => self
                .begin()
                .unwrap_or_else(|error| self.wait_for_fix(error)),
        }
        self.settle();
    }
}
