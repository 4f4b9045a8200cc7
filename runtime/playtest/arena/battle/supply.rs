//! Ammo, docks and ore.

use brevet::{Cause, Value};

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::figures::{self, THOUSANDTHS, rounds};
use crate::arena::words::words;

impl Battle {
    /// Leaves a dock that is gone, and puts one tick into the next round.
    #[inline]
    pub(super) fn resupply(&mut self, slot: usize) {
        if let Some(dock) = self.world[slot].dock
            && self.world.on_map(dock).is_none()
        {
            self.undock(slot);
        }
        if let Some(ticks) = self.get(slot).reload_ticks() {
            let full = self.world.spec(slot).data.ammo.unwrap_or(0);
            self.world[slot].firing.reload(ticks, full);
        }
    }

    /// Docks at a friend within touch. An aircraft lands on it.
    pub(super) fn dock(&mut self, slot: usize, host: usize, cause: &Cause) {
        if !self.world.spec(host).is_structure() {
            return;
        }
        if self.world.spec(slot).movement == Movement::Air {
            self.place(slot, self.world[host].at());
        }
        let (dock, unit) = (self.world[host].id, &mut self.world[slot]);
        if unit.is_alive() && unit.dock.replace(dock) != Some(dock) {
            let fields = [unit.id.into(), dock.into()];
            self.tell(words().events.unit_docked, cause, &fields);
        }
    }

    #[inline]
    pub(super) fn undock(&mut self, slot: usize) {
        if self.world[slot].dock.take().is_some() {
            let fields = [self.world[slot].id.into(), Value::Nil];
            self.tell_behaviour(words().events.unit_docked, &fields);
        }
    }

    /// Goes to a field, and gathers there. True when it is full, or the field is bare.
    pub(super) fn gather(&mut self, slot: usize, index: usize) -> bool {
        let (field, unit) = (&self.world.state.fields.all()[index], self.get(slot));
        if field.ore > 0 && unit.at().distance(field.at) > field.radius {
            self.advance(slot, field.at);
            return false;
        }
        let (most, left) = (unit.gathered_in_a_tick(), field.ore);
        self.world[slot].load += self.world.state.fields.take(index, most);
        most >= left || self.get(slot).room_for_ore() == 0
    }

    pub(super) fn deliver(&mut self, slot: usize, cause: &Cause) {
        let (event, unit) = (words().events.ore_delivered, &self.world[slot]);
        let house = unit.house;
        let mut fields = [unit.id.into(), house.into(), rounds(unit.load).into()];
        if self.ask(event, cause, &mut fields) {
            let credits = figures::credits(&fields[2]);
            self.world[slot].load %= THOUSANDTHS;
            self.world[house].add_credits(credits);
            fields[2] = credits.into();
            self.tell(event, cause, &fields);
        }
    }
}
