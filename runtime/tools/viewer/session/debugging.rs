//! The debugger in a battle that can rewind.
//!
//! The battle never waits inside a call: it finishes the tick and pauses, so the rest of the page
//! stays alive. Whatever is asked about the stop is answered by playing that tick again.

use std::ops::RangeInclusive;

use anyhow::Context;
use serde_json::Value as Json;

use super::{NO_BATTLE, Session};
use crate::Packs;
use crate::tools::debug::{
    Motion, Numbering, Observed, Past, Position, Question, See, Tone, observing,
};
use crate::tools::live::{Live, wording};
use crate::tools::views::Views;

impl Past for Live {
    fn packs(&self) -> &Packs {
        &self.latest().packs
    }

    fn span(&self) -> Option<RangeInclusive<u64>> {
        Some(self.course.timeline.first_whole_tick()..=self.course.tick())
    }

    fn replay(&mut self, ticks: RangeInclusive<u64>, see: &mut See) -> anyhow::Result<()> {
        Ok((self.course.timeline).play_again(ticks, &mut Numbering::of(see))?)
    }
}

impl Session {
    pub(super) fn ask_debugger(&mut self, question: Question) -> anyhow::Result<Json> {
        let live = self.live.as_mut().context(NO_BATTLE)?;
        let answer = self.debugger.answer(question, live);
        self.follow_debugger();
        answer
    }

    /// Goes on from the debugger's stop.
    pub(super) fn go_on(&mut self) -> anyhow::Result<()> {
        let live = self.live.as_mut().context(NO_BATTLE)?;
        self.debugger.travel("", (Motion::Continue, None), live)
    }

    /// Plays a tick. A seek passes breakpoints by, unless it only steps on.
    pub(super) fn step(&mut self) {
        let Some(Live { course, .. }) = &mut self.live else {
            return;
        };
        if !self.debugger.is_armed() || course.is_seeking() && !self.is_stepping_on {
            return course.timeline.step();
        }
        let see: &mut See = &mut |position, seen| self.debugger.meet(position, seen);
        observing(&mut Numbering::of(see), || course.timeline.step());
        if self.debugger.stopped_at().is_some() {
            course.stop_seeking();
        }
    }

    /// Pauses at the tick of the debugger's stop, or goes on if it has been sent on.
    pub(super) fn follow_debugger(&mut self) {
        let is_sent_on = self.debugger.take_sent_on();
        match self.debugger.stopped_at() {
            Some(tick) => {
                self.pace.paused = true;
                self.go_to(tick);
            }
            None if is_sent_on => self.pace.paused = false,
            None => {}
        }
        let is_idle = self.pace.paused && self.debugger.stopped_at().is_none();
        if is_idle && !self.is_pause_told && self.debugger.has_editor() {
            let note = "The battle is paused in the page. Press Play there, or Pause here to stop at its next call.";
            self.debugger.say(Tone::Note, note);
            self.is_pause_told = true;
        }
        self.is_pause_told &= is_idle;
        let battle = self.live.as_ref().map(Live::battle);
        let outcome = battle
            .and_then(wording::outcome)
            .filter(|_| self.debugger.stopped_at().is_none());
        if self.debugger.end(outcome.as_ref().map(|_| 0))
            && let Some((outcome, battle)) =
                outcome.zip(battle).filter(|_| self.debugger.is_armed())
        {
            let (tick, checksum) = (battle.tick(), battle.checksum());
            let line = format!("{outcome}, at tick {tick}. Checksum {checksum:016x}");
            self.debugger.say(Tone::Note, &line);
        }
        if std::mem::replace(&mut self.debugged, self.debugger.revision()) != self.debugged
            || is_sent_on
        {
            self.revision += 1;
        }
    }

    fn go_to(&mut self, tick: u64) {
        if self.view().is_none_or(|it| it.course.tick() == tick) || self.seek(tick).is_err() {
            return;
        }
        while let Some(live) = self.live.as_mut().filter(|it| it.course.is_seeking()) {
            live.course.timeline.step();
            self.settle();
        }
    }

    /// Does something to the battle between ticks, and lets the debugger meet the calls that come of it.
    pub(super) fn debugging<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let live = self.live.as_mut().filter(|_| self.debugger.is_armed());
        let Some((tick, live)) = live.map(|it| (it.course.tick(), it)) else {
            return change(self);
        };
        let (battles, generation) = (self.battles, live.course.timeline.generation());
        let mut next = Position {
            tick,
            ..Position::default()
        };
        if live.span().is_some_and(|it| it.contains(&tick)) {
            _ = Past::replay(live, tick..=tick, &mut |_, seen| {
                next.call += u32::from(matches!(seen, Observed::Call(_)))
            });
        }
        let result = change(self);
        let is_new = self.battles != battles;
        if let Some(live) = (self.live.as_mut())
            .filter(|it| is_new || it.course.timeline.generation() != generation)
        {
            self.debugger.release();
            let first = if is_new { Position::default() } else { next };
            if let Err(error) = self.debugger.catch_up(first, live) {
                self.debugger.say(Tone::Problem, &error.to_string());
            }
        }
        result
    }

    /// The same for a change of code. At a stop, it is made before the stopped call, which runs again.
    pub(super) fn editing<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let Some(tick) = self.debugger.stopped_at() else {
            return self.debugging(change);
        };
        self.go_to(tick.saturating_sub(1));
        let version = self.view().map(|it| it.course.timeline.generation());
        let result = change(self);
        let mut redone = Ok(());
        if tick == 0 && version != self.view().map(|it| it.course.timeline.generation()) {
            redone = self.restart(None, None);
        }
        self.settle();
        self.go_to(tick);
        if let Some(live) = &mut self.live
            && let Err(error) = redone.and_then(|()| self.debugger.find_again(live))
        {
            self.debugger.say(Tone::Problem, &error.to_string());
        }
        result
    }
}
