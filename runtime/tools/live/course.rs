//! One battle as it is watched: its timeline, and what has lately happened in it.

use std::sync::Arc;

use super::chronicle::{Chronicle, News};
use super::edition::Edition;
use super::notes::{Kind, Note};
use super::timeline::{Moment, Timeline};
use crate::tools::battle::Battle;
use crate::tools::views::Views;
use crate::{Diagnostic, Error};

/// While a seek is further than this from its goal, nothing is drawn of what it passes.
const TICKS_SHOWN_BEFORE_GOAL: u64 = 3;

pub struct Course {
    pub timeline: Timeline,
    pub chronicle: Chronicle,
    /// The tick that a seek is on its way to.
    goal: Option<u64>,
    /// The last [`copy`](Self::copy), kept for its compiled rules.
    spare: Option<(Arc<Edition>, Battle)>,
}

impl Course {
    pub fn new(timeline: Timeline) -> Self {
        Self {
            timeline,
            chronicle: Chronicle::default(),
            goal: None,
            spare: None,
        }
    }

    pub fn tick(&self) -> u64 {
        self.timeline.battle().tick()
    }

    pub fn is_over(&self) -> bool {
        self.timeline.battle().outcome().is_some()
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some_and(|goal| goal > self.tick()) && !self.is_over()
    }

    /// The tick that it is at, or is on its way to.
    pub fn heading_for(&self) -> u64 {
        self.goal
            .filter(|_| self.is_seeking())
            .unwrap_or(self.tick())
    }

    /// Sets out for a tick. Steps take it the rest of the way.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        // Starting a little earlier brings the effects back.
        let lead_in = if tick < self.tick() {
            tick.saturating_sub(TICKS_SHOWN_BEFORE_GOAL)
        } else {
            tick
        };
        if self.timeline.approach(lead_in)? {
            self.after_leap();
        }
        self.goal = Some(tick);
        Ok(())
    }

    pub fn stop_seeking(&mut self) {
        self.goal = None;
    }

    /// This moment, and the journal's place at it.
    pub fn now(&self) -> (Moment, u64) {
        (self.timeline.now(), self.chronicle.journal.place())
    }

    pub fn undo(&mut self, (before, place): (Moment, u64)) -> Result<(), Error> {
        self.timeline.undo(before)?;
        self.stop_seeking();
        self.chronicle.journal.forget_from(place);
        self.after_leap();
        Ok(())
    }

    /// A copy of the battle as it is now, for questions that run scripts: those may change state,
    /// and would count in the profile.
    pub fn copy(&mut self) -> Result<&mut Battle, Error> {
        let Moment {
            edition, snapshot, ..
        } = self.timeline.now();
        let rules = match self.spare.take() {
            Some((known, battle)) if Arc::ptr_eq(&known, &edition) => battle.rules().clone(),
            _ => edition.compile()?,
        };
        let copy = Battle::resume(rules, snapshot, false)?;
        Ok(&mut self.spare.insert((edition, copy)).1)
    }

    fn after_leap(&mut self) {
        // The inputs of the tick that it landed on have been made again, and are not news.
        self.timeline.battle_mut().take_records();
        self.chronicle.journal.leap_to(self.tick());
        self.chronicle.effects.clear();
    }

    /// Takes what has happened since it was last called into the chronicle.
    pub fn gather(&mut self) -> News {
        let is_shown = self.heading_for() <= self.tick() + TICKS_SHOWN_BEFORE_GOAL;
        let records = self.timeline.battle_mut().take_records();
        let refusals = self.timeline.take_refusals();
        let (battle, latest) = (self.timeline.battle(), self.timeline.span().1);
        if is_shown {
            self.chronicle.effects.gather(battle, &records);
        }
        let mut news = self.chronicle.gather(battle, latest, records);
        news.notes.extend(refusals.into_iter().map(|refusal| {
            let title = "A recorded change could not be made again";
            Note::new(Kind::Warning, title, vec![Diagnostic::warning(refusal)])
        }));
        news
    }
}
