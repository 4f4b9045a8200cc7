//! A unit's way through a match: spawned, perhaps replaced, dying, dead.

use super::Runtime;
use crate::core::program::{MOST_RANKS, xp_at};
use crate::core::state::{Attached, Attachment, Cause, Holder, Owner, World};
use crate::core::vocabulary::{EventId, usage};
use crate::packs::error::Error;
use crate::packs::value::{HouseId, Table, UnitId, Value};

impl Runtime {
    /// Registers a new unit of the host's, with the bonuses and XP of that `rank`.
    ///
    /// Its stats are ready at once. Scripts hear of it at the next call that lends the world, by
    /// which time the host must answer for it. With the cause of a `world.spawn`, it also gets the
    /// parent, rank and bonuses that the script asked for.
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
        let asked = cause.term("rank").as_whole();
        let rank = asked.map_or(rank, |it| self.rank_within_reach(type_index, it));
        let xp = xp_at(&self.view.program.thresholds[type_index], rank);
        self.view.insert_unit(id, type_index, house, rank, xp)?;
        if let Value::Table(bonuses) = cause.term("bonuses") {
            self.give_own_bonuses(id, bonuses, cause);
        }
        self.view.set_parent(id, cause.term("parent").as_unit());
        self.arrive(id.into(), cause.clone());
        Ok(id)
    }

    /// The nearest rank that a type has. One that earns none may be given any.
    pub(super) fn rank_within_reach(&self, type_index: usize, rank: i64) -> u32 {
        let top = Some(self.view.program.thresholds[type_index].len()).filter(|it| *it > 0);
        rank.clamp(0, top.unwrap_or(MOST_RANKS) as i64) as u32
    }

    fn give_own_bonuses(&mut self, id: UnitId, bonuses: &Table, cause: &Cause) {
        let (program, now) = (self.compiled(), self.view.tick);
        let loans = bonuses.iter().filter_map(|(name, terms)| {
            let with = match terms.get("with") {
                Value::Table(with) => with.clone(),
                _ => Table::default(),
            };
            let what = Attached::Bonus(*program.by_name.get(&name.to_string())?, with);
            let until = terms.get("ticks").duration("").ok().map(|it| now + it);
            Some(Attachment::new(what, cause.issuer(), until).innate(true))
        });
        self.edit_attachments(id.into(), |all| all.extend(loans));
    }

    /// Gives a new unit or house its bonuses and stats, or a new match its rules.
    pub(super) fn arrive(&mut self, holder: Holder, cause: Cause) {
        for (definition, params) in self.holdings.wanted(&self.view, holder) {
            self.add_instance(Owner::new(holder, definition), params);
        }
        (self.view.owners(holder).into_iter()).for_each(|owner| self.find_steps(owner));
        self.holdings.total_up(&mut self.view, holder);
        self.queue.arrive(holder, cause);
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
        let arrivals = self.queue.take_arrivals();
        for (holder, cause) in arrivals
            .iter()
            .filter_map(|it| Some((it.0, it.1.as_ref()?)))
        {
            (self.view.owners(holder).into_iter())
                .for_each(|owner| self.start(world, owner, cause));
            if let Holder::Unit(unit) = holder {
                self.emit(world, EventId::UNIT_CREATED, cause, &[Value::Unit(unit)]);
            }
        }
        // Only now, or a unit that gains a bonus by it would hear of that twice.
        for (holder, _) in arrivals.iter().filter(|it| it.1.is_none()) {
            self.regrant(world, *holder, &Cause::new("scenario"));
        }
    }

    /// Turns a unit into another type: XP and rank start afresh unless the cause
    /// [is a morph](Cause::is_morph), grants are matched again, and `unit_replaced` is raised.
    /// Call it once the host answers for the new type.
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
        if cause.is_morph() {
            self.regrant_for_a_time(world, unit, cause);
        } else {
            (state.xp, state.rank) = (0, 0);
            for at in self.view.loans_aside(unit.into()).into_iter().rev() {
                self.edit_attachments(unit.into(), |all| drop(all.remove(at)));
            }
            self.holdings
                .take_from_aside(&mut self.view, unit.into(), |_| true);
            self.regrant(world, unit.into(), cause);
        }
        self.holdings.mark_changed(unit.into());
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
            if self.is_heard(EventId::UNIT_GONE) {
                self.emit(world, EventId::UNIT_GONE, &cause, &[id.into()]);
            }
            if self.is_heard(EventId::PARENT_GONE) {
                for child in Vec::from_iter(self.view.children(id)) {
                    self.emit(world, EventId::PARENT_GONE, &cause, &[child.into()]);
                }
            }
            self.edit_attachments(id.into(), Vec::clear);
            self.schedule.set_casting(&mut self.view, id.into(), None);
            self.holdings
                .take_from_aside(&mut self.view, id.into(), |_| true);
            for owner in self.view.owners(id) {
                self.remove_instance(owner, &cause);
            }
            self.view.replace_by_grave(id, grave);
        }
    }
}
