//! Runs one function of a definition, and keeps what it did only if all of it succeeded.

use std::time::Instant;

use super::carried::StandIn;
use super::queue::Queued;
use super::view::Owner;
use super::{Notice, Runtime};
use crate::core::binding::{Actor, Argument, Call, Heard, Purpose, Scratch};
use crate::core::host::{Cause, World};
use crate::core::program::Handler;
use crate::core::value::Value;
use crate::packs::error::Diagnostic;

impl Runtime {
    /// Runs a handler. False if it failed or did not run; if true, any changes it made to its event
    /// wait in the scratch effects.
    pub(super) fn act(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        heard: Option<Heard>,
        argument: Argument,
    ) -> bool {
        self.act_as(world, owner, None, handler, heard, argument)
    }

    /// The same, perhaps for a bonus that a shot has carried.
    pub(super) fn act_as(
        &mut self,
        world: &dyn World,
        owner: Owner,
        stand_in: Option<&StandIn>,
        handler: &Handler,
        heard: Option<Heard>,
        argument: Argument,
    ) -> bool {
        let run = |scratch: &mut Scratch, call: &Call| scratch.run::<()>(call, handler, argument);
        let Some(result) =
            self.enter_as(world, (owner, stand_in), handler, Purpose::Act, heard, run)
        else {
            return false;
        };
        let cause = heard.map(|heard| heard.cause);
        if let Err(fault) = result.and_then(|()| self.charge_chain(owner.definition, cause)) {
            self.fail(owner.definition, fault, &handler.location);
            return false;
        }
        if let Some(heard) = heard {
            (self.scratch.effects.orders.iter_mut()).for_each(|order| order.answer(heard));
        }
        self.commit(world, owner, cause);
        true
    }

    /// Calls a `stats` or `every` function. `None` if it failed or did not run.
    pub(super) fn consult(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        purpose: Purpose,
    ) -> Option<Value> {
        let root = if purpose == Purpose::Stats {
            "stats"
        } else {
            "every"
        };
        let run = |scratch: &mut Scratch, call: &Call| {
            let answer: mlua::Value = scratch.run(call, handler, Argument::Value(&Value::Nil))?;
            scratch.import(call, &answer, root)
        };
        let result = self.enter(world, owner, handler, purpose, None, run)?;
        result
            .map_err(|fault| self.fail(owner.definition, fault, &handler.location))
            .ok()
    }

    /// Makes a call on behalf of an instance, unless that is gone or switched off.
    #[inline]
    pub(super) fn enter<R>(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        purpose: Purpose,
        heard: Option<Heard>,
        run: impl FnOnce(&mut Scratch, &Call) -> Result<R, Diagnostic>,
    ) -> Option<Result<R, Diagnostic>> {
        self.enter_as(world, (owner, None), handler, purpose, heard, run)
    }

    #[inline]
    fn enter_as<R>(
        &mut self,
        world: &dyn World,
        (owner, stand_in): (Owner, Option<&StandIn>),
        handler: &Handler,
        purpose: Purpose,
        heard: Option<Heard>,
        run: impl FnOnce(&mut Scratch, &Call) -> Result<R, Diagnostic>,
    ) -> Option<Result<R, Diagnostic>> {
        let held = self.view.instance(owner).map(|instance| Actor {
            definition: owner.definition,
            params: &instance.params,
            state: &instance.state,
            links: &instance.links,
            draws: instance.draws,
        });
        let actor = stand_in.map(|it| it.actor(held)).or(held);
        let actor = actor.filter(|_| !self.is_off(owner.definition))?;
        let tracing = self.reports.tracing;
        let call = Call {
            view: &self.view,
            world,
            purpose,
            unit: owner.unit,
            actor: Some(actor),
            pack: Some(handler.pack),
            heard,
            tracing,
        };
        let started = self.reports.timings.is_some().then(Instant::now);
        let result = run(&mut self.scratch, &call);
        if started.is_some() || !self.scratch.effects.prints.is_empty() {
            let name = self.view.program.definitions[owner.definition].name.clone();
            self.record_call(&name, started);
        }
        Some(result)
    }

    #[inline]
    fn commit(&mut self, world: &dyn World, owner: Owner, cause: Option<&Cause>) {
        let effects = &mut self.scratch.effects;
        let visible =
            !effects.orders.is_empty() || !effects.changes.is_empty() || effects.cancelled;
        let definition = &self.view.program.definitions[owner.definition];
        if visible && self.reports.tracing {
            self.reports.notices.push(Notice::Acted {
                bonus: definition.name.to_string(),
                unit: owner.unit,
            });
        }
        if !effects.orders.is_empty() {
            let cause = || Cause::through(cause, &definition.name, definition.hash);
            self.queue
                .extend(effects.orders.drain(..).map(|order| Queued {
                    order,
                    cause: cause(),
                    owner: Some(owner),
                }));
        }
        if effects.changes_state() || effects.draws > 0 || !effects.timers.is_empty() {
            self.commit_own(world, owner);
        }
    }

    /// Keeps what a handler did to its own instance.
    fn commit_own(&mut self, world: &dyn World, owner: Owner) {
        let mut timers = std::mem::take(&mut self.scratch.effects.timers);
        for (index, start) in timers.drain(..) {
            self.set_timer(
                owner,
                index,
                start.map(|(ticks, value)| (self.view.tick + ticks, value)),
            );
        }
        let effects = &mut self.scratch.effects;
        effects.timers = timers;
        let Some(instance) = self.view.instance_mut(owner) else {
            return;
        };
        instance.draws = instance.draws.wrapping_add(effects.draws);
        if !effects.changes_state() {
            return;
        }
        match (effects.state.take(), &mut instance.state) {
            (Some(new), state) => (*state, instance.links) = new,
            (None, Value::Table(state)) => effects
                .state_edits
                .drain(..)
                .for_each(|(place, value)| state.set_at(place, value)),
            (None, _) => {}
        }
        if self.view.program.definitions[owner.definition].follows_state() {
            // Those functions are calls too, and would overwrite the changes to the event.
            let (changes, cancelled) = (std::mem::take(&mut effects.changes), effects.cancelled);
            self.restat(owner);
            self.retime(world, owner);
            (self.scratch.effects.changes, self.scratch.effects.cancelled) = (changes, cancelled);
        }
    }
}
