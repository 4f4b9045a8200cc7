//! A unit's way through a match: spawned, perhaps replaced, dying, dead.

use super::Runtime;
use crate::core::program::xp_at;
use crate::core::state::{Cause, Owner, World};
use crate::core::vocabulary::{EventId, usage};
use crate::packs::error::Error;
use crate::packs::value::{HouseId, UnitId, Value};

impl Runtime {
    /// Registers a new unit of the host's, with the bonuses and XP of that `rank`.
    ///
    /// Its stats are ready at once. Scripts hear of it at the next call that lends the world, by
    /// which time the host must answer for it.
    ///
    /// # Errors
    /// [`Error::Usage`] if the type or the house is unknown.
    pub fn spawn(
        &mut self,
        type_id: &str,
        house: HouseId,
        rank: u32,
        cause: &Cause,
    ) -> Result<UnitId, Error> {
        let type_index = self.view.program.types.find(type_id).map_err(usage)?;
        let id = (self.view.next_unit_id())
            .ok_or_else(|| Error::Usage("unit ids have run out".into()))?;
        let xp = xp_at(&self.view.program.thresholds[type_index], rank);
        self.view.insert_unit(id, type_index, house, rank, xp)?;
        self.arrive(Some(id), cause.clone());
        Ok(id)
    }

    /// Gives a new unit its bonuses and stats, or with no unit starts the rules.
    pub(super) fn arrive(&mut self, unit: Option<UnitId>, cause: Cause) {
        for (definition, params) in self.holdings.wanted(&self.view, unit) {
            self.add_instance(Owner::new(unit, definition), params);
        }
        (self.view.owners(unit).into_iter()).for_each(|owner| self.find_steps(owner));
        self.holdings.total_up(&mut self.view, unit);
        self.queue.arrive(unit, cause);
    }

    /// Lets scripts hear of the units and rules that have arrived since the world was last lent.
    #[inline]
    pub(super) fn announce_arrivals(&mut self, world: &dyn World) {
        if self.queue.has_arrivals() {
            self.announce_each_arrival(world);
        }
    }

    #[inline(never)]
    fn announce_each_arrival(&mut self, world: &dyn World) {
        for (unit, cause) in self.queue.take_arrivals() {
            (self.view.owners(unit).into_iter()).for_each(|owner| self.start(world, owner, &cause));
            if let Some(unit) = unit {
                self.emit(world, EventId::UNIT_CREATED, &cause, &[Value::Unit(unit)]);
            }
        }
    }

    /// Turns a unit into another type: XP and rank start afresh, grants are matched again, and
    /// `unit_replaced` is raised. Call it once the host answers for the new type.
    ///
    /// # Errors
    /// [`Error::Usage`] if the type is unknown.
    pub fn replace(
        &mut self,
        world: &dyn World,
        unit: UnitId,
        type_id: &str,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.announce_arrivals(world);
        let program = self.compiled();
        let type_index = program.types.find(type_id).map_err(usage)?;
        let Some(state) = self.view.units.get_mut(&unit).filter(|it| it.alive) else {
            return Ok(());
        };
        let old_type = program
            .types
            .value(std::mem::replace(&mut state.type_index, type_index));
        (state.xp, state.rank) = (0, 0);
        self.regrant(world, Some(unit), cause);
        self.holdings.mark_changed(Some(unit));
        let fields = [unit.into(), old_type, cause.is_promotion().into()];
        self.emit(world, EventId::UNIT_REPLACED, cause, &fields);
        Ok(())
    }

    /// Ends a unit, however it goes: killed, sold or removed. From now it is not `alive` and commands
    /// to it are dropped, so call this before emitting the hit that killed it.
    ///
    /// Its bonuses go on hearing events, and the host must go on answering for it, until
    /// [`next_command`](Self::next_command) next gives `None`.
    pub fn despawn(&mut self, unit: UnitId) {
        if self.view.kill(unit) {
            self.holdings.unmark_changed(unit);
            self.queue.die(unit);
        }
    }

    /// Ends all that belonged to the dying, and leaves a grave for each so that handles stay safe.
    pub(super) fn remove_dead(&mut self, world: &dyn World) {
        let cause = Cause::new("death");
        for id in self.queue.take_dying() {
            let Some(grave) = self.view.grave_for(world, id) else {
                continue;
            };
            self.edit_attachments(id, Vec::clear);
            for owner in self.view.owners(Some(id)) {
                self.remove_instance(owner, &cause);
            }
            self.view.replace_by_grave(id, grave);
        }
    }
}
