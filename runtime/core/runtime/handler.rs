//! Runs one function of a definition, and keeps what it did only if all of it succeeded.

use std::collections::BTreeSet;

use super::carried::CarriedBonus;
use super::ledger::Payer;
use super::{Notice, Runtime};
use crate::core::binding::{Actor, Argument, Call, Heard, IssuedCommand, Purpose, Scratch, Verb};
use crate::core::limits::STEP;
use crate::core::program::{Builtin, Handler};
use crate::core::state::{Cause, Holder, Owner, World};
use crate::packs::error::{Diagnostic, Location};
use crate::packs::value::Value;

/// The fuel for getting into a call and out again.
const CALL: u64 = 25;
/// The fuel for noting a failure.
const REPORT: u64 = 100;

impl Runtime {
    /// Runs a handler, perhaps of a bonus that a shot has carried. False if it failed or did not run;
    /// if true, any changes it made to its event wait in the scratch effects.
    pub(super) fn act(
        &mut self,
        world: &dyn World,
        (owner, carried): (Owner, Option<&CarriedBonus>),
        handler: &Handler,
        heard: Option<&Heard>,
        argument: Argument,
    ) -> bool {
        let Some(result) = self.enter(
            world,
            (owner, carried),
            handler,
            Purpose::Act,
            heard,
            // A debugger has a use for it too, which would otherwise keep it out of line.
            #[inline(always)]
            |scratch, call, handler| scratch.run(call, handler, argument),
        ) else {
            return false;
        };
        let cause = heard.map(|heard| heard.cause);
        let commands = self.scratch.effects.commands.len() as u64;
        let cost = (self.last_cost(), commands);
        let billed = (self.budget).bill_handler(&self.view.program, owner.definition, cause, cost);
        let payer = match result.and(billed) {
            Ok(payer) => payer,
            Err(fault) => {
                self.fail(owner.definition, *fault, &handler.location);
                self.enforce();
                return false;
            }
        };
        if let Some(heard) = heard {
            (self.scratch.effects.commands.iter_mut()).for_each(|command| command.answer(heard));
        }
        self.commit(world, owner, payer, cause);
        self.enforce();
        true
    }

    /// The fuel that the last call has cost.
    #[inline]
    pub(super) fn last_cost(&self) -> u64 {
        CALL + self.scratch.spent
    }

    /// Calls a function that only answers, under the key `root`. `None` if it failed or did not run. Up to `free` fuel
    /// of it is not billed.
    pub(super) fn call_for_value(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        (purpose, root): (Purpose, &str),
        free: u64,
    ) -> Option<Value> {
        let run = |scratch: &mut Scratch, call: &Call, handler: &Handler| {
            scratch.ask(call, handler, &Value::Nil, root)
        };
        let result = self.enter(world, (owner, None), handler, purpose, None, run)?;
        (self.budget.ledger).bill(owner.definition, self.last_cost().saturating_sub(free));
        let value = result.map_err(|fault| self.fail(owner.definition, *fault, &handler.location));
        self.enforce();
        value.ok().filter(|_| !self.budget.is_off(owner.definition))
    }

    /// Makes a call on behalf of an instance, unless that is gone or switched off.
    #[inline(always)]
    pub(super) fn enter<R>(
        &mut self,
        world: &dyn World,
        (owner, carried): (Owner, Option<&CarriedBonus>),
        handler: &Handler,
        purpose: Purpose,
        heard: Option<&Heard>,
        run: impl Fn(&mut Scratch, &Call, &Handler) -> Result<R, Box<Diagnostic>>,
    ) -> Option<Result<R, Box<Diagnostic>>> {
        let held = self.view.instance(owner).map(Actor::of);
        let actor = carried.map(|it| it.actor(held)).or(held);
        let actor = actor.filter(|_| !self.budget.is_off(owner.definition))?;
        let tracing = self.reports.tracing;
        let call = Call {
            view: &self.view,
            vm: &self.view.program.vm,
            world,
            attachments: &self.attachments,
            purpose,
            holder: owner.holder,
            actor: Some(actor),
            pack: Some(handler.pack),
            heard,
            tracing,
        };
        let started = self.reports.start_timing();
        let result = run(&mut self.scratch, &call, handler);
        #[cfg(feature = "tools")]
        let (result, started) = match self.is_observed() {
            false => (result, started),
            true => {
                let took = started.map(|it| it.elapsed());
                let (result, edited) = self.show_call(&call, handler, result, &run);
                edited.into_iter().for_each(|it| self.scratch.effects = it);
                // A debugger's time is not the bonus's.
                let started = took.and_then(|it| std::time::Instant::now().checked_sub(it));
                (result, started)
            }
        };
        if started.is_some() || !self.scratch.effects.prints.is_empty() {
            let (program, prints) = (&self.view.program, &mut self.scratch.effects.prints);
            let name = &program.definitions[owner.definition].name;
            self.reports
                .called(name, self.view.tick, started, prints, program);
        }
        Some(result)
    }

    /// Reports a fault, at `fallback` if it has no line of its own, and counts a strike for it.
    #[cold]
    pub(super) fn fail(&mut self, definition: usize, fault: Diagnostic, fallback: &Location) {
        let (program, fault) = (&self.view.program, fault.or_at(fallback.clone()));
        let name = &program.definitions[definition].name;
        self.reports.failed(name, &fault, program);
        self.budget.ledger.bill(definition, REPORT);
        if fault.is_overrun() && self.budget.strike(definition) {
            self.reports.switched_off(name, fault, program);
        }
    }

    /// The same for what is no one handler's fault, such as a command that is refused in its turn.
    pub(super) fn blame(&mut self, owner: Option<Owner>, fault: Diagnostic) {
        let program = self.compiled();
        if let Some(index) = owner
            .map(|it| it.definition)
            .filter(|it| *it != Owner::GONE)
        {
            self.fail(index, fault, &program.definitions[index].location);
        }
    }

    #[inline]
    fn commit(&mut self, world: &dyn World, owner: Owner, payer: Payer, cause: Option<&Cause>) {
        let effects = &mut self.scratch.effects;
        let visible =
            !effects.commands.is_empty() || !effects.changes.is_empty() || effects.cancelled;
        let definition = &self.view.program.definitions[owner.definition];
        if visible && self.reports.tracing {
            self.reports.notify(Notice::Acted {
                bonus: definition.name.to_string(),
                unit: owner.holder.unit(),
            });
        }
        if std::mem::take(&mut effects.adds_to_meters) {
            self.add_to_meters_now(payer);
        }
        let (effects, definition) = (
            &mut self.scratch.effects,
            &self.view.program.definitions[owner.definition],
        );
        if !effects.commands.is_empty() {
            let cause = || Cause::through(cause, &definition.name, definition.hash);
            (self.queue).push(effects.commands.drain(..), Some(owner), Some(payer), cause);
        }
        if effects.changes_state() || effects.draws > 0 || !effects.timers.is_empty() {
            self.commit_own(world, owner);
        }
    }

    /// Obeys each `add_meter` that follows no other command to its unit or house. In the queue, a
    /// second hit could overtake it, and find a shield that the first has used up.
    #[cold]
    fn add_to_meters_now(&mut self, payer: Payer) {
        let mut busy = BTreeSet::new();
        let is_free = |it: &mut IssuedCommand| {
            let holder = it.args.first().map_or(Holder::Match, Holder::of);
            let is_free = it.verb == Verb::Runtime(Builtin::AddMeter) && !busy.contains(&holder);
            if !is_free {
                busy.extend([holder, it.acts_on.map_or(holder, Holder::Unit)]);
            }
            is_free
        };
        for command in self.scratch.effects.commands.extract_if(.., is_free) {
            if let [holder, Value::Text(name), Value::Number(amount)] = &command.args[..] {
                self.view.add_to_meter(Holder::of(holder), name, *amount);
                self.budget.ledger.bill(payer.definition, STEP);
            }
        }
    }

    /// Keeps what a handler did to its own instance.
    fn commit_own(&mut self, world: &dyn World, owner: Owner) {
        let effects = &mut self.scratch.effects;
        if !effects.timers.is_empty() {
            for (index, start) in effects.timers.drain(..) {
                let start = start.map(|(ticks, value)| (self.view.tick + ticks, value));
                (self.schedule).set_timer(&mut self.view, owner, index, start);
            }
        }
        let is_changed = effects.changes_state();
        let is_there = self.view.edit(owner, |instance| {
            instance.draws = instance.draws.wrapping_add(effects.draws);
            if let Some((change, links)) = effects.state.take() {
                instance.state.apply(change);
                instance.links = links;
            } else if is_changed {
                (instance.state).set_keyed(std::iter::from_fn(|| effects.state_edits.pop()));
            }
        });
        let follows_state = || self.view.program.definitions[owner.definition].follows_state();
        if is_changed && is_there.is_some() && follows_state() {
            // Those functions are calls too, and would overwrite the changes to the event.
            let (changes, cancelled) = (std::mem::take(&mut effects.changes), effects.cancelled);
            self.refresh_stats(owner);
            self.refresh_period(world, owner);
            (self.scratch.effects.changes, self.scratch.effects.cancelled) = (changes, cancelled);
        }
    }
}
