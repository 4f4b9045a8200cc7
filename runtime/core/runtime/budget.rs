//! The budgets that span handlers: chains of commands, and switching off a bonus that keeps
//! running over.
//!
//! Blame matters. A rule that merely hears a runaway's events must not be punished for them, so a
//! chain's limits fall on the bonus that triggers itself, and a flood on the heaviest call in it.

use crate::core::limits::Limits;
use crate::core::program::Compiled;
use crate::core::state::Cause;
use crate::packs::error::Diagnostic;

/// Fuel that takes about as long as raising an event.
const FUEL_A_UNIT_OF_WORK: u64 = 100;
/// How many times a loop's allowance all scripts together may do in a tick.
const FLOOD_FACTOR: u64 = 10;

pub(super) struct Budget {
    limits: Limits,
    /// By definition: times over budget.
    strikes: Vec<u32>,
    tick: Work,
    /// Definitions that have been switched off, and whose effects are still to be removed.
    to_clear: Vec<usize>,
}

/// The fuel that handlers have burnt in this tick, and all that has followed from their commands.
#[derive(Clone, Copy, Default)]
struct Work {
    all: u64,
    looped: u64,
    /// The most that one call did, and whose call it was.
    heaviest: (u64, usize),
}

impl Budget {
    pub fn new(program: &Compiled) -> Self {
        Self {
            limits: program.vm.limits.clone(),
            strikes: vec![0; program.definitions.len()],
            tick: Work::default(),
            to_clear: Vec::new(),
        }
    }

    pub fn start_tick(&mut self) {
        self.tick = Work::default();
    }

    /// Goes on with the totals of another program, whose definitions have other indices.
    pub fn continue_tick(&mut self, old: &Self) {
        (self.tick.all, self.tick.looped, self.tick.heaviest) =
            (old.tick.all, old.tick.looped, (0, 0));
    }

    #[inline]
    pub fn count(&mut self, cause: &Cause, work: u64) {
        self.tick.all += if cause.depth > 0 { work } else { 0 };
        self.tick.looped += if cause.looped { work } else { 0 };
    }

    /// Counts the handler that has just returned, and fails it if it feeds a loop that is too long.
    #[inline]
    pub fn charge(
        &mut self,
        program: &Compiled,
        definition: usize,
        cause: Option<&Cause>,
        commands: u64,
    ) -> Result<(), Diagnostic> {
        let fuel = program.vm.sandbox.fuel_spent() / FUEL_A_UNIT_OF_WORK;
        if commands + fuel > self.tick.heaviest.0 {
            self.tick.heaviest = (commands + fuel, definition);
        }
        let Some(cause) = cause.filter(|cause| cause.depth > 0) else {
            self.tick.all += fuel;
            return Ok(());
        };
        self.count(cause, 1 + commands + fuel);
        let (depth, size) = (self.limits.chain_depth, self.limits.chain_size);
        let what = if commands == 0 || !cause.involves(program.definitions[definition].hash) {
            return Ok(());
        } else if cause.depth >= depth {
            format!("a chain of events is more than {depth} commands deep")
        } else if self.tick.looped > size {
            format!("a chain of events did more than {size} steps in one tick")
        } else {
            return Ok(());
        };
        let help =
            "it answers events that its own commands lead to; look at `event.cause` and stop there";
        Err(Diagnostic::overrun(what).help(help))
    }

    /// If scripts have done far too much in this tick, gives the definition most to blame, with
    /// the overrun that will be its last strike.
    #[inline]
    pub fn flood(&mut self) -> Option<(usize, Diagnostic)> {
        let most = self.limits.chain_size.saturating_mul(FLOOD_FACTOR);
        let (weight, definition) = self.tick.heaviest;
        if self.tick.all <= most || weight == 0 {
            return None;
        }
        (self.tick.all, self.tick.heaviest) = (most / 2, (0, 0));
        if self.is_off(definition) {
            return None;
        }
        self.strikes[definition] = self.limits.strikes.saturating_sub(1);
        let what = format!("scripts and their commands took more than {most} steps in one tick");
        let help = "do less at once, or spread it over several ticks";
        Some((definition, Diagnostic::overrun(what).help(help)))
    }

    #[inline]
    pub fn is_off(&self, definition: usize) -> bool {
        self.strikes[definition] >= self.limits.strikes.max(1)
    }

    /// Counts an overrun. True if it is the one that switches the definition off.
    pub fn strike(&mut self, definition: usize) -> bool {
        let was_on = !self.is_off(definition);
        self.strikes[definition] += u32::from(was_on);
        let is_last = was_on && self.is_off(definition);
        self.to_clear.extend(is_last.then_some(definition));
        is_last
    }

    pub fn strikes(&self) -> &[u32] {
        &self.strikes
    }

    /// Puts back a stored count, whose consequences are in the stored state already.
    pub fn restore_strikes(&mut self, definition: usize, count: u32) {
        self.strikes[definition] = count;
        self.to_clear.retain(|it| *it != definition);
    }

    #[inline]
    pub fn next_to_clear(&mut self) -> Option<usize> {
        self.to_clear.pop()
    }

    pub fn is_settled(&self) -> bool {
        self.to_clear.is_empty()
    }
}
