//! Runs what falls due, and keeps each `tick` handler to its period.

use super::Runtime;
use crate::core::binding::{Argument, Purpose};
use crate::core::program::Every;
use crate::core::state::{Attachment, Beat, Cause, Holder, Owner, TICK, Wake, World};
use crate::packs::value::Value;

impl Runtime {
    /// Asks for an instance's period again, and moves its next beat to match while keeping its phase.
    pub(super) fn refresh_period(&mut self, world: &dyn World, owner: Owner) {
        let period = self.period(world, owner);
        let aligned = self.view.program.definitions[owner.definition].aligned;
        let now = self.view.tick;
        let old = self.view.instance(owner).and_then(|it| it.timers.beat());
        let due = |period: u64| match old {
            Some(old) if old.due <= now => old.due,
            _ if aligned => (now / period + 1) * period,
            Some(old) => (old.due.saturating_sub(old.period) + period).max(now + 1),
            None => now + period,
        };
        let beat = period.map(|period| Beat {
            due: due(period),
            period,
        });
        (self.schedule).set_beat(&mut self.view, owner, beat);
    }

    /// `None` if it has no `tick`, or that is paused.
    fn period(&mut self, world: &dyn World, owner: Owner) -> Option<u64> {
        let program = self.compiled();
        let handler = match program.definitions[owner.definition].every.as_ref()? {
            Every::Ticks(ticks) => return Some(*ticks),
            Every::Param(name) => {
                let params = &self.view.instance(owner)?.params;
                return params.values.get(name).duration("").ok();
            }
            Every::Function(handler) => handler,
        };
        let answer = self
            .call_for_value(world, owner, handler, (Purpose::Read, "every"), 0)
            .filter(|it| !matches!(it, Value::Nil | Value::Bool(false)))?;
        let fail = |diagnostic| self.fail(owner.definition, diagnostic, &handler.location);
        answer.duration("what `every` returns").map_err(fail).ok()
    }

    /// Runs the first thing that is due. False if nothing is.
    pub(super) fn wake_next(&mut self, world: &dyn World) -> bool {
        let now = self.view.tick;
        match self.schedule.pop_due(now) {
            Some(Wake::Expiry(unit)) => {
                let is_over = |it: &Attachment| it.until.is_some_and(|due| due <= now);
                self.give_last_ticks(world, unit, is_over);
                self.detach(world, unit, &Cause::new("expiry"), is_over);
            }
            Some(Wake::Cast(holder)) => self.continue_cast(world, holder),
            Some(Wake::Timer { owner, index, .. }) => self.run_timer(world, owner, index),
            None => return false,
        }
        true
    }

    /// An effect of five seconds that acts once a second acts five times.
    fn give_last_ticks(
        &mut self,
        world: &dyn World,
        holder: Holder,
        ends: impl Fn(&Attachment) -> bool,
    ) {
        let all = self
            .view
            .belongings(holder)
            .map_or(&[][..], |it| &it.attachments);
        let ending = all
            .iter()
            .filter(|it| ends(it) && self.view.outlives_owner(it));
        for lent in Vec::from_iter(ending.filter_map(Attachment::loan)) {
            let owner = Owner::new(holder, lent);
            let beat = self.view.instance(owner).and_then(|it| it.timers.beat());
            if beat.is_some_and(|it| it.due <= self.view.tick) {
                self.run_timer(world, owner, TICK);
            }
        }
    }

    fn run_timer(&mut self, world: &dyn World, owner: Owner, index: usize) {
        let program = self.compiled();
        let definition = &program.definitions[owner.definition];
        if let Some((_, handler)) = definition.timers.get(index) {
            let value = (self.schedule)
                .set_timer(&mut self.view, owner, index, None)
                .unwrap_or_default();
            self.act(world, (owner, None), handler, None, Argument::Value(&value));
            return;
        }
        (self.schedule).set_beat(&mut self.view, owner, None);
        if let Some(handler) = &definition.tick {
            self.act(
                world,
                (owner, None),
                handler,
                None,
                Argument::Value(&Value::Nil),
            );
            self.refresh_period(world, owner);
        }
    }
}
