//! One run of `play`: its clock, its news, and a battle once the packs have loaded.

mod answers;
mod debugging;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::calls::Calls;
use super::pace::Pace;
use crate::tools::battle::{Save, Tools};
use crate::tools::debug::{Debugger, Past};
use crate::tools::interrupt::interrupted;
use crate::tools::live::edit::{Edit, Refusal};
use crate::tools::live::{Baseline, Comparison, Course, Edition, Kind, Live, Note, Notes, Start};
use crate::tools::setup::BattleArgs;
use crate::tools::strain::Strain;
use crate::tools::terminal;
use crate::tools::views::Views;
use crate::{Diagnostic, Error, Watcher};

/// The longest that an edit or a due tick goes unnoticed.
const HEARTBEAT: Duration = Duration::from_millis(5);
/// How long the battle runs before calls get their turn. A seek is given longer, so that a short
/// one shows no steps on the way.
const PLAY_SLICE: Duration = Duration::from_millis(25);
const SEEK_SLICE: Duration = Duration::from_millis(150);

const NO_BATTLE: &str = "there is no battle until the packs load";

pub struct Session {
    tools: Arc<Tools>,
    args: BattleArgs,
    /// What the first battle goes on from, if not from a scenario.
    save: Option<Save>,
    pace: Pace,
    notes: Notes,
    strain: Strain,
    comparison: Option<Comparison>,
    /// Why there is no battle yet.
    broken: Vec<Diagnostic>,
    live: Option<Live>,
    /// Counts battles started.
    battles: u64,
    /// Changes whenever anything that the page shows does.
    revision: u64,
    /// What the page's setup was last made from, and the revision at which that changed.
    setup: ([u64; 3], u64),
    debugger: Debugger,
    /// The debugger's revision when it was last followed.
    debugged: u64,
    /// Whether the seek under way is a step forwards, in which breakpoints count.
    is_stepping_on: bool,
    /// Whether an editor knows that the battle is paused with no stop, which it shows as running.
    is_pause_told: bool,
}

impl Session {
    /// A pack at fault leaves it waiting for a fix; only a fault in the call is an error.
    pub fn open(
        tools: &Arc<Tools>,
        args: BattleArgs,
        save: Option<Save>,
        paused: bool,
    ) -> Result<Self, Error> {
        let mut session = Self {
            tools: tools.clone(),
            args,
            save,
            pace: Pace::new(paused, tools.game.vocabulary.ticks_per_second()),
            notes: Notes::default(),
            strain: Strain::default(),
            comparison: None,
            broken: Vec::new(),
            live: None,
            battles: 0,
            revision: 0,
            setup: Default::default(),
            debugger: Debugger::default(),
            debugged: 0,
            is_stepping_on: false,
            is_pause_told: false,
        };
        match session.begin() {
            Err(error @ Error::Pack(_)) => session.wait_for_fix(error),
            other => other?,
        }
        session.settle();
        Ok(session)
    }

    /// Why there is no battle yet.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.broken
    }

    /// For an editor that has launched it, and will start it. `hurries` to play as fast as it can.
    pub fn launch(&mut self, hurries: bool) {
        self.is_pause_told = true;
        if hurries {
            self.pace.speed = 1e6;
        }
    }

    /// Plays the battle and answers the page until it is interrupted.
    pub fn serve(mut self, mut calls: Calls, mut watcher: Watcher) {
        while !interrupted() {
            let patience = match self.is_behind() {
                true => Duration::ZERO,
                false => HEARTBEAT,
            };
            for asked in calls.take(patience).into_iter().flatten() {
                asked.answer(|call| answers::answer(&mut self, call));
            }
            if watcher.poll() {
                self.editing(Self::reload);
                self.settle();
            }
            self.advance();
            self.follow_debugger();
            calls.tell_debuggers(&mut self.debugger, self.live.as_ref().map(Live::packs));
            for asked in calls.due_frames(self.revision) {
                asked.answer(|call| answers::answer(&mut self, call));
            }
        }
    }

    fn begin(&mut self) -> Result<(), Error> {
        let edition = Edition::read(&self.tools, &self.args.packs)?;
        let (start, rules) = Start::new(edition, &self.args, self.save.as_ref())?;
        let warnings = rules.warnings();
        let battle = start.battle(&self.args, rules, true)?;
        self.live = Some(start.live(&self.args, battle));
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
        let problems = terminal::problems(&error.into());
        terminal::report_all(&problems);
        let (shown, rest) = terminal::abridge(&problems, terminal::MOST_REPORTED);
        self.broken = (shown
            .into_iter()
            .cloned()
            .chain(rest.map(Diagnostic::warning)))
        .collect();
        terminal::say("The battle begins when an edit fixes that.");
    }

    fn live(&mut self) -> anyhow::Result<&mut Live> {
        self.live.as_mut().context(NO_BATTLE)
    }

    fn course(&mut self) -> anyhow::Result<&mut Course> {
        Ok(&mut self.live()?.course)
    }

    fn view(&self) -> Option<&Live> {
        self.live.as_ref()
    }

    fn note(&mut self, note: Note) {
        let tick = self.view().map_or(0, |live| live.course.tick());
        if let Some(note) = self.notes.add(tick, note) {
            note.tell_editors(&mut self.debugger);
        }
    }

    fn is_behind(&self) -> bool {
        self.view()
            .filter(|_| self.debugger.stopped_at().is_none() && !self.debugger.is_congested())
            .map(|live| &live.course)
            .is_some_and(|it| it.is_seeking() || (self.pace.is_due() && !it.is_over()))
    }

    /// Plays the ticks that are due, for a slice of time at most.
    fn advance(&mut self) {
        let Some(Live { course, .. }) = self.view() else {
            return;
        };
        let (is_seeking, is_over) = (course.is_seeking(), course.is_over());
        self.pace.wind(!is_seeking && !is_over);
        let end = Instant::now() + if is_seeking { SEEK_SLICE } else { PLAY_SLICE };
        while self.is_behind() && Instant::now() < end {
            self.step();
            if !is_seeking {
                self.pace.ticked();
            }
            self.settle();
        }
    }

    /// Takes in what the last change led to, and gives what scripts printed.
    fn settle(&mut self) -> Vec<String> {
        self.revision += 1;
        let Some(live) = &mut self.live else {
            return Vec::new();
        };
        let mut news = live.course.gather();
        let mut undone = Vec::new();
        // Undoing an edit would take away the failure that the user is looking at.
        let may_undo = self.debugger.stopped_at().is_none();
        while let Some(note) = may_undo.then(|| live.judge(&news)).flatten() {
            undone.push(note);
            news = live.course.gather();
        }
        news.notes.extend(undone);
        let slow = self.strain.check(live.battle().runtime());
        news.notes.extend(slow.into_iter().map(Note::slow));
        let timeline = &live.course.timeline;
        let key = [self.battles, timeline.generation(), live.version];
        if key != self.setup.0 {
            self.setup = (key, self.revision);
        }
        news.notes.into_iter().for_each(|note| self.note(note));
        news.printed
    }

    fn seek(&mut self, tick: u64) -> anyhow::Result<()> {
        self.course()?.seek(tick)?;
        self.is_stepping_on = false;
        self.pace.paused = true;
        Ok(())
    }

    /// Starts afresh, with the files on disk. What is `None` stays as it was last chosen, and a seed
    /// of `Some(None)` is the scenario's own.
    fn restart(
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
    fn watch(&mut self, against: Baseline, tick: u64) -> anyhow::Result<()> {
        self.live()?.replay(against)?;
        self.battles += 1;
        self.settle();
        self.seek(tick)
    }

    /// The scenarios on disk, the one being played, and the one that the command was given.
    fn scenarios(&self) -> Vec<String> {
        let Some(live) = self.view() else {
            return Vec::new();
        };
        let mut names = live.scenarios.clone();
        for name in [Some(live.scenario()), self.args.scenario.as_deref()] {
            names.extend(name.map(String::from).filter(|it| !names.contains(it)));
        }
        names
    }

    /// Reads the packs again after an edit, and says what came of it.
    fn reload(&mut self) {
        match self.live.as_mut().map(Live::reload) {
            Some(taken) => self.note(taken.map_or_else(Refusal::note, Edit::note)),
            None => self
                .begin()
                .unwrap_or_else(|error| self.wait_for_fix(error)),
        }
    }
}
