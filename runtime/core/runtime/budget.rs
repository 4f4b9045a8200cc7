//! The budgets that span calls: the work of a tick, chains of commands, and switching off a bonus
//! that keeps running over.

use std::collections::BTreeSet;

use super::Runtime;
use super::ledger::{Ledger, Payer};
use crate::core::dropped::Dropped;
use crate::core::limits::{Limits, STEP};
use crate::core::program::Compiled;
use crate::core::state::{Cause, Holder, Owner};
use crate::packs::error::{Diagnostic, Location};

/// What one bonus or rule has made the machine do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// The bonus or rule.
    pub bonus: String,
    /// Where it is defined.
    pub location: Location,
    /// For its functions, their queries, and its commands with the ordinary answers to them.
    pub fuel: u64,
}

pub(super) struct Budget {
    limits: Limits,
    pub ledger: Ledger,
    /// By definition: times over budget.
    strikes: Vec<u32>,
    /// The steps of this tick that follow from bonuses that trigger themselves.
    looped: u64,
    /// Definitions that have been switched off, and whose effects are still to be removed.
    to_clear: Vec<usize>,
    /// Those that have lost their state in this tick.
    evicted: BTreeSet<usize>,
}

impl Runtime {
    /// Bills the bonus behind `cause` for the host's work on its command, or on what that set in
    /// motion. Use it where the work grows with the arguments or the world, as for a blast: the
    /// command itself and its events are counted already. One fuel stands for about 15 ns.
    ///
    /// Every peer must charge the same. Work that the host itself caused is free.
    pub fn charge(&mut self, cause: &Cause, fuel: u64) {
        self.budget.charge(&self.view.program, cause, fuel);
    }

    /// What each bonus and rule has caused since the match began, or was last reloaded, resumed or
    /// rewound. The heaviest comes first, and the idle are left out. It is counted, not timed.
    pub fn work(&self) -> Vec<Work> {
        let all = (self.view.program.definitions.iter()).zip(self.budget.ledger.totals());
        let mut all = Vec::from_iter(all.filter(|it| it.1 > 0).map(|(definition, fuel)| Work {
            bonus: definition.name.to_string(),
            location: definition.location.clone(),
            fuel,
        }));
        all.sort_by_key(|it| std::cmp::Reverse(it.fuel));
        all
    }

    /// Switches off whoever is to blame, if scripts together are over a limit.
    #[inline]
    pub(super) fn enforce(&mut self) {
        if self.budget.ledger.is_flooded() {
            self.end_flood();
        }
        if self.view.kept.total() > self.budget.limits.state_memory as u64 {
            self.free_state();
        }
    }

    /// Takes the bonus that keeps the most from all its holders, until the rest fit.
    #[cold]
    fn free_state(&mut self) {
        let (program, most) = (self.compiled(), self.budget.limits.state_memory);
        loop {
            // Their statuses and loans are on their way out.
            let (kept, evicted) = (&self.view.kept, &self.budget.evicted);
            let leaving: u64 = evicted.iter().map(|it| kept.of(*it)).sum();
            if kept.total() - leaving <= most as u64 {
                return;
            }
            let staying = (0..program.definitions.len()).filter(|it| !evicted.contains(it));
            let Some(heaviest) = staying.max_by_key(|it| kept.of(*it)) else {
                return;
            };
            let (definition, bytes) = (&program.definitions[heaviest], kept.of(heaviest));
            let what = format!(
                "the match keeps more than {most} bytes of state, {bytes} of them for `{}`",
                definition.name
            );
            let help = "keep less for each unit: what never changes belongs in a local of the script, and what all share in a rule";
            self.budget.evicted.insert(heaviest);
            self.switch_off(heaviest, Diagnostic::overrun(what).help(help));
            let (cause, mut holders) = (Cause::new(&definition.name), 0);
            for unit in self.view.holders() {
                let owner = Owner::new(unit, heaviest);
                self.holdings
                    .take_from_aside(&mut self.view, unit, |it| it == heaviest);
                if self.view.instance(owner).is_some() {
                    self.remove_instance(owner, &cause);
                    self.holdings.total_up(&mut self.view, unit);
                    let moved = self.view.instances(unit).len() as u64;
                    self.budget.ledger.bill(heaviest, moved);
                    holders += 1;
                }
            }
            let what = format!(
                "the state of `{}`, which has outgrown the match",
                definition.name
            );
            let what = Diagnostic::warning(what).at(definition.location.clone());
            self.report_dropped(Dropped::new("state", &definition.name, holders, what));
        }
    }

    #[cold]
    fn end_flood(&mut self) {
        let (limits, strikes) = (&self.budget.limits, &self.budget.strikes);
        let is_on = |definition: usize| strikes[definition] < limits.strikes.max(1);
        let steps = limits.tick_fuel() / STEP;
        let what = format!("scripts and their commands took more than {steps} steps in one tick");
        let overrun =
            Diagnostic::overrun(what).help("do less at once, or spread it over several ticks");
        for definition in self.budget.ledger.blame(&self.view.program, is_on) {
            self.switch_off(definition, overrun.clone());
        }
    }

    /// Counts an overrun as the last strike.
    pub(super) fn switch_off(&mut self, definition: usize, overrun: Diagnostic) {
        if !self.budget.is_off(definition) {
            self.budget.strikes[definition] = self.budget.limits.strikes.saturating_sub(1);
        }
        self.blame(Some(Owner::new(Holder::Match, definition)), overrun);
    }
}

impl Budget {
    pub fn new(program: &Compiled) -> Self {
        let (limits, definitions) = (program.vm.limits.clone(), program.definitions.len());
        Self {
            ledger: Ledger::new(definitions, limits.tick_fuel()),
            limits,
            strikes: vec![0; definitions],
            looped: 0,
            to_clear: Vec::new(),
            evicted: BTreeSet::new(),
        }
    }

    pub fn start_tick(&mut self) {
        self.ledger.start_tick();
        self.looped = 0;
        self.evicted.clear();
    }

    #[inline]
    pub fn charge(&mut self, program: &Compiled, cause: &Cause, fuel: u64) {
        if let Some(payer) = self.ledger.payer(program, cause) {
            self.ledger.bill(payer.definition, fuel);
        }
    }

    /// Counts an event or a command.
    #[inline]
    pub fn step(&mut self, program: &Compiled, cause: &Cause) {
        self.charge(program, cause, STEP);
        self.looped += u64::from(cause.looped);
    }

    /// Bills a handler that has run, in answer to an event if there is a `cause`. Gives who pays for
    /// its commands, or an overrun if they feed a loop that is too long.
    #[inline]
    pub fn bill_handler(
        &mut self,
        program: &Compiled,
        definition: usize,
        cause: Option<&Cause>,
        (fuel, commands): (u64, u64),
    ) -> Result<Payer, Box<Diagnostic>> {
        let Some(cause) = cause.filter(|cause| cause.depth > 0) else {
            self.ledger.bill(definition, fuel);
            return Ok(Payer::itself(definition));
        };
        self.looped += u64::from(cause.looped) * (1 + commands + fuel / STEP);
        if commands == 0 || !cause.involves(program.definitions[definition].hash) {
            return Ok((self.ledger).bill_answer(definition, fuel, fuel + commands * STEP));
        }
        self.ledger.bill(definition, fuel);
        let (depth, size) = (self.limits.chain_depth, self.limits.chain_size);
        let what = if cause.depth >= depth {
            format!("a chain of events is more than {depth} commands deep")
        } else if self.looped > size {
            format!("a chain of events did more than {size} steps in one tick")
        } else {
            return Ok(Payer::itself(definition));
        };
        let help =
            "it answers events that its own commands lead to; look at `event.cause` and stop there";
        Err(Diagnostic::overrun(what).help(help).into())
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

    pub fn take_to_clear(&mut self) -> Vec<usize> {
        std::mem::take(&mut self.to_clear)
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.to_clear.is_empty()
    }
}
