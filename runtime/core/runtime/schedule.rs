//! What is due when: the ends of statuses and loans, named timers, and `tick` handlers.
//!
//! The order within a tick follows from the state alone, never from the order in which things were
//! scheduled, so that it is the same after a resume.

use super::Runtime;
use super::view::{Beat, Owner, Timer};
use crate::core::binding::{Argument, Purpose};
use crate::core::host::{Cause, World};
use crate::core::program::Every;
use crate::core::value::{UnitId, Value};

/// They sort in running order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wake {
    /// The first of a unit's attachments to end.
    Expiry(UnitId),
    Timer {
        priority: i64,
        is_rule: bool,
        owner: Owner,
        index: usize,
    },
}

/// The timer index that stands for the `tick` handler, which so runs after the named ones.
const TICK: usize = usize::MAX;

impl Runtime {
    fn wake(&self, owner: Owner, index: usize) -> Wake {
        let priority = self.view.program.definitions[owner.definition].priority;
        Wake::Timer {
            priority,
            is_rule: owner.unit.is_none(),
            owner,
            index,
        }
    }

    /// Starts a named timer anew, for a tick and with a value, or cancels it. Gives the old value.
    pub(super) fn set_timer(
        &mut self,
        owner: Owner,
        index: usize,
        start: Option<(u64, Value)>,
    ) -> Option<Value> {
        let wake = self.wake(owner, index);
        let timers = &mut self.view.instance_mut(owner)?.timers;
        let at = timers.partition_point(|timer| timer.index < index);
        let old = timers
            .get(at)
            .is_some_and(|timer| timer.index == index)
            .then(|| timers.remove(at));
        if let Some(old) = &old {
            self.schedule.remove(&(old.due, wake));
        }
        if let Some((due, value)) = start {
            timers.insert(at, Timer { index, due, value });
            self.schedule.insert((due, wake));
        }
        old.map(|old| old.value)
    }

    pub(super) fn set_beat(&mut self, owner: Owner, beat: Option<Beat>) {
        let wake = self.wake(owner, TICK);
        let Some(instance) = self.view.instance_mut(owner).filter(|it| it.beat != beat) else {
            return;
        };
        if let Some(old) = std::mem::replace(&mut instance.beat, beat) {
            self.schedule.remove(&(old.due, wake));
        }
        self.schedule.extend(beat.map(|beat| (beat.due, wake)));
    }

    /// Asks for an instance's period again, and moves its next beat to match while keeping its phase.
    pub(super) fn retime(&mut self, world: &dyn World, owner: Owner) {
        let period = self.period(world, owner);
        let (now, aligned) = (
            self.view.tick,
            self.view.program.definitions[owner.definition].aligned,
        );
        let old = self.view.instance(owner).and_then(|instance| instance.beat);
        let due = |period: u64| match old {
            Some(old) if old.due <= now => old.due,
            _ if aligned => (now / period + 1) * period,
            Some(old) => (old.due.saturating_sub(old.period) + period).max(now + 1),
            None => now + period,
        };
        self.set_beat(
            owner,
            period.map(|period| Beat {
                due: due(period),
                period,
            }),
        );
    }

    /// `None` if it has no `tick`, or that is paused.
    fn period(&mut self, world: &dyn World, owner: Owner) -> Option<u64> {
        let program = self.compiled();
        let handler = match program.definitions[owner.definition].every.as_ref()? {
            Every::Ticks(ticks) => return Some(*ticks),
            Every::Param(name) => {
                return self
                    .view
                    .instance(owner)?
                    .params
                    .values
                    .get(name)
                    .duration("")
                    .ok();
            }
            Every::Function(handler) => handler,
        };
        let answer = self
            .consult(world, owner, handler, Purpose::Read)
            .filter(|it| !matches!(it, Value::Nil | Value::Bool(false)))?;
        let fail = |diagnostic| self.fail(owner.definition, diagnostic, &handler.location);
        answer.duration("what `every` returns").map_err(fail).ok()
    }

    /// Runs the first thing that is due. False if nothing is.
    pub(super) fn wake_next(&mut self, world: &dyn World) -> bool {
        let now = self.view.tick;
        if self.schedule.first().is_none_or(|(due, _)| *due > now) {
            return false;
        }
        match self.schedule.pop_first() {
            Some((_, Wake::Expiry(unit))) => {
                self.detach(world, unit, &Cause::new("expiry"), |it| {
                    it.until.is_some_and(|due| due <= now)
                })
            }
            Some((_, Wake::Timer { owner, index, .. })) => self.ring(world, owner, index),
            None => {}
        }
        true
    }

    fn ring(&mut self, world: &dyn World, owner: Owner, index: usize) {
        let program = self.compiled();
        let definition = &program.definitions[owner.definition];
        if let Some((_, handler)) = definition.timers.get(index) {
            let value = self.set_timer(owner, index, None).unwrap_or_default();
            self.act(world, owner, handler, None, Argument::Value(&value));
            return;
        }
        if let Some(instance) = self.view.instance_mut(owner) {
            instance.beat = None;
        }
        if let Some(handler) = &definition.tick {
            self.act(world, owner, handler, None, Argument::Value(&Value::Nil));
            self.retime(world, owner);
        }
    }
}
