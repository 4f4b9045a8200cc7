//! The budgets that span handlers: chains of commands, and switching off a bonus that keeps
//! running over.
//!
//! Blame matters. A rule that merely hears a runaway's events must not be punished for them, so a
//! chain's limits fall on the bonus that triggers itself, and a flood on the heaviest call in it.

use super::Runtime;
use super::view::Owner;

use crate::core::host::Cause;
use crate::packs::error::{Diagnostic, Location};

/// Fuel that takes about as long as raising an event.
const FUEL_A_UNIT_OF_WORK: u64 = 100;
/// How many times a loop's allowance all scripts together may do in a tick.
const FLOOD_FACTOR: u64 = 10;

pub(super) struct Budget {
    /// By definition: times over budget.
    pub strikes: Vec<u32>,
    pub tick: Work,
    /// Definitions that have been switched off, and whose effects are still to be removed.
    pub to_clear: Vec<usize>,
}

/// The fuel that handlers have burnt in this tick, and all that has followed from their commands.
#[derive(Clone, Copy, Default)]
pub(super) struct Work {
    all: u64,
    looped: u64,
    /// The most that one call did, and whose call it was.
    heaviest: (u64, usize),
}

impl Work {
    /// The totals alone, for a program whose definitions have other indices.
    pub fn without_blame(self) -> Self {
        Self {
            heaviest: (0, 0),
            ..self
        }
    }
}

impl Budget {
    pub fn new(definitions: usize) -> Self {
        Self {
            strikes: vec![0; definitions],
            tick: Work::default(),
            to_clear: Vec::new(),
        }
    }

    pub fn start_tick(&mut self) {
        self.tick = Work::default();
    }

    #[inline]
    pub fn count(&mut self, cause: &Cause, work: u64) {
        self.tick.all += if cause.depth > 0 { work } else { 0 };
        self.tick.looped += if cause.looped { work } else { 0 };
    }
}

pub(super) fn overrun(what: String, help: &str) -> Diagnostic {
    Diagnostic::overrun(what).help(help)
}

impl Runtime {
    #[inline]
    pub(super) fn is_off(&self, definition: usize) -> bool {
        self.budget.strikes[definition] >= self.view.program.vm.limits.strikes.max(1)
    }

    /// Counts the handler that has just returned, and fails it if it feeds a loop that is too long.
    #[inline]
    pub(super) fn charge_chain(
        &mut self,
        definition: usize,
        cause: Option<&Cause>,
    ) -> Result<(), Diagnostic> {
        let program = &self.view.program;
        let commands = self.scratch.effects.orders.len() as u64;
        let fuel = program.vm.sandbox.fuel_spent() / FUEL_A_UNIT_OF_WORK;
        if commands + fuel > self.budget.tick.heaviest.0 {
            self.budget.tick.heaviest = (commands + fuel, definition);
        }
        let Some(cause) = cause.filter(|cause| cause.depth > 0) else {
            self.budget.tick.all += fuel;
            return Ok(());
        };
        self.budget.count(cause, 1 + commands + fuel);
        if commands == 0 || !cause.involves(program.definitions[definition].hash) {
            return Ok(());
        }
        let limits = &program.vm.limits;
        let help =
            "it answers events that its own commands lead to; look at `event.cause` and stop there";
        if cause.depth >= limits.chain_depth {
            return Err(overrun(
                format!(
                    "a chain of events is more than {} commands deep",
                    limits.chain_depth
                ),
                help,
            ));
        }
        if self.budget.tick.looped > limits.chain_size {
            return Err(overrun(
                format!(
                    "a chain of events did more than {} steps in one tick",
                    limits.chain_size
                ),
                help,
            ));
        }
        Ok(())
    }

    /// If scripts have done far too much in this tick, switches off the bonus most to blame.
    #[inline]
    pub(super) fn stop_flood(&mut self) {
        let most = self
            .view
            .program
            .vm
            .limits
            .chain_size
            .saturating_mul(FLOOD_FACTOR);
        if self.budget.tick.all <= most || self.budget.tick.heaviest.0 == 0 {
            return;
        }
        let (_, definition) = self.budget.tick.heaviest;
        self.budget.tick = Work {
            all: most / 2,
            ..self.budget.tick.without_blame()
        };
        if !self.is_off(definition) {
            let program = self.compiled();
            self.budget.strikes[definition] = program.vm.limits.strikes.saturating_sub(1);
            let fault = overrun(
                format!("scripts and their commands took more than {most} steps in one tick"),
                "do less at once, or spread it over several ticks",
            );
            self.fail(definition, fault, &program.definitions[definition].location);
        }
    }

    /// Reports a fault, at `fallback` if it has no line of its own, and counts a strike for it.
    #[cold]
    pub(super) fn fail(&mut self, definition: usize, fault: Diagnostic, fallback: &Location) {
        let program = self.compiled();
        let name = &program.definitions[definition].name;
        let diagnostic = fault.or_at(fallback.clone());
        self.reports.failed(name, &diagnostic, &program);
        if !diagnostic.is_overrun() || self.is_off(definition) {
            return;
        }
        self.budget.strikes[definition] += 1;
        if self.is_off(definition) {
            let mut notice = Diagnostic::error(format!(
                "`{name}` is switched off until the next reload: it keeps running over budget"
            ));
            notice.location = diagnostic.location;
            self.reports.switched_off(name, program.packs.quote(notice));
            self.queue.retain(|queued| {
                queued.order.is_release()
                    || queued
                        .owner
                        .is_none_or(|owner| owner.definition != definition)
            });
            self.budget.to_clear.push(definition);
        }
    }

    /// Takes away the modifiers, statuses and loans of a definition that has been switched off.
    /// Its state and timers stay, for when it is mended.
    pub(super) fn clear_switched_off(&mut self, definition: usize) {
        let cause = Cause::new(&self.view.program.definitions[definition].name);
        for unit in self.view.holders() {
            let owner = Owner { unit, definition };
            if self.view.instance(owner).is_some() {
                self.restat(owner);
                self.release(owner, &cause);
            }
        }
    }
}
