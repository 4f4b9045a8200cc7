//! A battle that can be wound back: a few snapshots, and everything that was done to it.
//!
//! The battle is deterministic, so any tick is reached by restoring the snapshot before it and
//! playing on, with each recorded change made again at its tick. Being at a tick includes all the
//! changes made at it.

mod again;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::{Error, Swap, Value};
use anyhow::ensure;

use super::edition::Edition;
use super::history::History;
use crate::tools::battle::{Battle, BattleSnapshot, Input, Rules};
use crate::tools::game::Scenario;
use crate::tools::views::Views;

/// Past any bound, every other snapshot is dropped and they are taken half as often.
const MOST_SNAPSHOTS: usize = 48;
const MOST_UNITS_IN_SNAPSHOTS: usize = 100_000;
const MOST_STATE_IN_SNAPSHOTS: u64 = 256 << 20;
const FIRST_SPACING: u64 = 45;
/// Each holds every file of the packs. Past this, the battle's beginning is forgotten.
const MOST_EDITIONS: usize = 64;
const MOST_ENTRIES: usize = 10_000;

#[derive(Clone)]
pub enum Change {
    Input(Input),
    Code(Arc<Edition>),
    /// Code from before the earliest snapshot. It keeps the later entries in their places.
    Forgotten,
}

#[derive(Clone)]
pub struct Entry {
    pub tick: u64,
    pub change: Change,
    /// For people.
    pub label: String,
}

/// All that it takes to go back to a moment.
#[derive(Clone)]
pub struct Moment {
    pub tick: u64,
    /// How many entries had been applied.
    pub applied: usize,
    pub edition: Arc<Edition>,
    pub snapshot: BattleSnapshot,
    units: usize,
    /// Of the scripts' state.
    pub bytes: u64,
}

/// What starts a battle and all that was done to it, which is enough to fight it again elsewhere.
#[derive(Clone)]
pub struct Recording {
    /// `None` for a battle that came from a save.
    pub scenario: Option<Scenario>,
    pub seed: u64,
    pub opening: Arc<Edition>,
    pub entries: Vec<Entry>,
}

pub struct Timeline {
    battle: Battle,
    edition: Arc<Edition>,
    recording: Recording,
    applied: usize,
    refusals: Vec<String>,
    /// Oldest first, and never empty.
    moments: Vec<Moment>,
    spacing: u64,
    latest: u64,
    history: History,
    /// Counts changes to the entries, and to the code in force.
    generation: u64,
    run_up: Option<again::RunUp>,
}

impl Timeline {
    /// `battle` is at the recording's beginning.
    pub fn new(recording: Recording, mut battle: Battle) -> Self {
        battle.profile(true);
        let mut timeline = Self::around(recording, battle);
        timeline.keep_moment();
        timeline.apply_due();
        timeline
    }

    fn around(recording: Recording, battle: Battle) -> Self {
        Self {
            history: History::new(&battle),
            edition: recording.opening.clone(),
            recording,
            latest: battle.tick(),
            battle,
            refusals: Vec::new(),
            applied: 0,
            moments: Vec::new(),
            spacing: FIRST_SPACING,
            generation: 0,
            run_up: None,
        }
    }

    pub fn replay(recording: Recording) -> Result<Self, Error> {
        let rules = recording.opening.compile()?;
        let battle = Battle::start(rules, recording.scenario.as_ref(), recording.seed, true)?;
        Ok(Self::new(recording, battle))
    }

    /// Takes the recorded changes that the battle has refused as it came to them, with its reasons.
    pub fn take_refusals(&mut self) -> Vec<String> {
        std::mem::take(&mut self.refusals)
    }

    pub fn battle(&self) -> &Battle {
        &self.battle
    }

    /// For tracing and taking records. Whatever changes the battle must be recorded instead.
    pub fn battle_mut(&mut self) -> &mut Battle {
        &mut self.battle
    }

    /// The code in force at this tick.
    pub fn edition(&self) -> &Arc<Edition> {
        &self.edition
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// The entries that have been applied since a moment.
    pub fn since(&self, moment: &Moment) -> &[Entry] {
        self.recording
            .entries
            .get(moment.applied..self.applied)
            .unwrap_or_default()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The first tick that can be gone back to, and the last that has been played.
    pub fn span(&self) -> (u64, u64) {
        (self.moments[0].tick, self.latest)
    }

    pub fn now(&self) -> Moment {
        let snapshot = self.battle.snapshot();
        Moment {
            bytes: snapshot.state_bytes(),
            tick: self.battle.tick(),
            applied: self.applied,
            edition: self.edition.clone(),
            snapshot,
            units: self.battle.runtime().unit_count(),
        }
    }

    pub fn step(&mut self) {
        self.battle.step();
        let tick = self.battle.tick();
        if tick > self.latest {
            self.latest = tick;
            self.history.watch(&self.battle);
            if tick.is_multiple_of(self.spacing) {
                self.keep_moment();
            }
        }
        self.apply_due();
    }

    /// Makes the recorded changes whose tick has come.
    pub fn apply_due(&mut self) {
        let tick = self.battle.tick();
        while let Some(entry) = self
            .recording
            .entries
            .get(self.applied)
            .filter(|it| it.tick <= tick)
        {
            let made = match &entry.change {
                Change::Input(input) => self.battle.repeat(input),
                Change::Code(edition) => edition.compile().and_then(|rules| {
                    self.battle.swap(rules)?;
                    self.edition = edition.clone();
                    self.generation += 1;
                    Ok(())
                }),
                Change::Forgotten => Ok(()),
            };
            // After an edit in the past, an order may name a unit that is no longer there.
            if let Err(error) = made {
                (self.refusals).push(format!("{}, at tick {tick}: {error}", entry.label));
            }
            self.applied += 1;
        }
    }

    fn keep_moment(&mut self) {
        self.moments.push(self.now());
        while self.moments.len() > 2 && self.is_overfull() {
            self.spacing *= 2;
            let first = self.moments[0].tick;
            self.moments
                .retain(|it| it.tick == first || it.tick.is_multiple_of(self.spacing));
        }
    }

    fn is_overfull(&self) -> bool {
        let units: usize = self.moments.iter().map(|it| it.units).sum();
        let bytes: u64 = self.moments.iter().map(|it| it.bytes).sum();
        self.moments.len() > MOST_SNAPSHOTS
            || bytes > MOST_STATE_IN_SNAPSHOTS
            || units > MOST_UNITS_IN_SNAPSHOTS
    }

    /// Leaps to the snapshot from which `tick` is soonest reached, unless stepping on is sooner.
    /// Says whether it leapt.
    pub fn approach(&mut self, tick: u64) -> Result<bool, Error> {
        let nearest = self
            .moments
            .iter()
            .rfind(|it| it.tick <= tick)
            .unwrap_or(&self.moments[0]);
        if (nearest.tick..=tick).contains(&self.battle.tick()) {
            return Ok(false);
        }
        self.restore(nearest.clone())?;
        self.apply_due();
        Ok(true)
    }

    fn restore(&mut self, moment: Moment) -> Result<(), Error> {
        if Arc::ptr_eq(&moment.edition, &self.edition) {
            self.battle.restore(moment.snapshot)?;
        } else {
            self.battle = Battle::resume(moment.edition.compile()?, moment.snapshot, true)?;
            self.battle.profile(true);
            self.edition = moment.edition;
            self.generation += 1;
        }
        self.applied = moment.applied;
        Ok(())
    }

    /// Makes and records an input. What was recorded for later is dropped, unless the input
    /// changed nothing, as a console line that only asks does not. Also says whether it did.
    pub fn input(&mut self, input: Input) -> anyhow::Result<(Vec<Value>, bool)> {
        self.check_room()?;
        let (value, label, changed) = match &input {
            Input::Order(order) => (Ok(Vec::new()), self.battle.order(order)?, true),
            Input::Eval { source, unit } => {
                let before = self.battle.checksum();
                let results = self.battle.eval(source, *unit);
                let label = source.chars().take(80).collect();
                (results, label, before != self.battle.checksum())
            }
        };
        if changed {
            self.recording.entries.truncate(self.applied);
            self.record(Change::Input(input), label);
        }
        Ok((value?, changed))
    }

    /// Swaps other code in and records that. Later inputs stay, to be played under it.
    pub fn swap(&mut self, edition: Arc<Edition>, rules: Rules) -> anyhow::Result<Swap> {
        self.check_room()?;
        let reloaded = self.battle.swap(rules)?;
        let label = edition.changes(&self.edition).join(", ");
        self.edition = edition.clone();
        self.drop_later_code();
        self.record(Change::Code(edition), label);
        self.forget_old_code();
        Ok(reloaded)
    }

    /// Goes back to the moment before a swap, as if it and all later ones had not been made. The
    /// inputs that followed it in that tick wait for [`apply_due`](Self::apply_due).
    pub fn undo(&mut self, before: Moment) -> Result<(), Error> {
        self.restore(before.clone())?;
        self.drop_later_code();
        self.branch();
        if self.moments.is_empty() {
            self.moments.push(before);
        }
        Ok(())
    }

    fn check_room(&self) -> anyhow::Result<()> {
        ensure!(
            self.applied < MOST_ENTRIES,
            "a battle records at most {MOST_ENTRIES} inputs and edits; restart it to go on"
        );
        Ok(())
    }

    fn record(&mut self, change: Change, label: String) {
        self.branch();
        let tick = self.battle.tick();
        self.recording.entries.insert(
            self.applied,
            Entry {
                tick,
                change,
                label,
            },
        );
        self.applied += 1;
    }

    /// Forgets how the battle went on from here, because it will now go otherwise.
    fn branch(&mut self) {
        self.latest = self.battle.tick();
        self.moments
            .retain(|it| it.tick <= self.latest && it.applied <= self.applied);
        self.history.forget_after(self.latest);
        self.generation += 1;
    }

    fn drop_later_code(&mut self) {
        let later = self.recording.entries.split_off(self.applied);
        let inputs = later
            .into_iter()
            .filter(|it| matches!(it.change, Change::Input(_)));
        self.recording.entries.extend(inputs);
    }

    fn forget_old_code(&mut self) {
        let entries = self.recording.entries.iter_mut().enumerate();
        let mut swaps = entries.filter(|(_, it)| matches!(it.change, Change::Code(_)));
        let Some((index, oldest)) = swaps.nth_back(MOST_EDITIONS) else {
            return;
        };
        oldest.change = Change::Forgotten;
        self.moments.retain(|it| it.applied > index);
        if self.moments.is_empty() {
            self.keep_moment();
        }
    }
}
