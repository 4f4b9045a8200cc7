//! Plays ticks of the past again on a copy of the battle, for the debugger.

use std::ops::RangeInclusive;

use super::{Change, Moment, Timeline};
use crate::Error;
use crate::tools::battle::{Battle, Rules};
use crate::tools::debug::{Observed, observing};
use crate::tools::interrupt::interrupted;
use crate::tools::views::Views;

/// The moment before the tick that was last played again, which is likely to be wanted once more.
pub(super) struct RunUp {
    generation: u64,
    moment: Moment,
    rules: Rules,
}

impl Timeline {
    /// The first tick whose calls can all be made again.
    pub fn first_whole_tick(&self) -> u64 {
        let mut changes = self.recording.entries.iter().map(|it| &it.change);
        let can_restart =
            self.recording.scenario.is_some() && !changes.any(|it| matches!(it, Change::Forgotten));
        if can_restart {
            0
        } else {
            self.moments[0].tick + 1
        }
    }

    pub fn play_again(
        &mut self,
        ticks: RangeInclusive<u64>,
        observer: &mut dyn FnMut(Observed),
    ) -> Result<(), Error> {
        let (first, last) = ticks.into_inner();
        let kept = self
            .run_up
            .take()
            .filter(|it| it.generation == self.generation);
        let moments = self
            .moments
            .iter()
            .chain(kept.as_ref().map(|it| &it.moment));
        let start = moments
            .filter(|it| it.tick < first)
            .max_by_key(|it| it.tick);
        let edition = start.map_or(&self.recording.opening, |it| &it.edition);
        let is_it = |other| std::sync::Arc::ptr_eq(edition, other);
        let rules = match kept.as_ref().filter(|it| is_it(&it.moment.edition)) {
            Some(kept) => kept.rules.clone(),
            None if is_it(&self.edition) => self.battle.rules().clone(),
            None => edition.compile()?,
        };
        let recording = self.recording.clone();
        let mut copy = match start {
            None => observing(observer, || {
                let battle =
                    Battle::start(rules, recording.scenario.as_ref(), recording.seed, true);
                battle.map(|it| Self::new(recording, it))
            })?,
            Some(moment) => {
                let battle = Battle::resume(rules, moment.snapshot.clone(), true)?;
                let mut copy = Self::around(recording, battle);
                (copy.edition, copy.applied) = (moment.edition.clone(), moment.applied);
                copy.apply_due();
                copy.play_to(first - 1);
                self.run_up = Some(RunUp {
                    generation: self.generation,
                    moment: if copy.applied == moment.applied && moment.tick + 1 == first {
                        moment.clone()
                    } else {
                        copy.now()
                    },
                    rules: copy.battle.rules().clone(),
                });
                copy
            }
        };
        observing(observer, || copy.play_to(last));
        Ok(())
    }

    /// Keeps nothing of the way.
    fn play_to(&mut self, tick: u64) {
        while self.battle.tick() < tick && self.battle.outcome().is_none() && !interrupted() {
            self.battle.step();
            self.apply_due();
            self.battle.take_records();
        }
    }
}
