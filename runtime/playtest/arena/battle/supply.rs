//! Ammo, docks and ore.

use brevet::Cause;

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::figures::{self, MAX_FIGURE, THOUSANDTHS, TICKS_PER_SECOND};
use crate::arena::state::{Errand, Order};
use crate::arena::words::words;
use crate::arena::world::rounds;

impl Battle {
    /// Puts one tick into the next round, at a dock or standing still.
    pub(super) fn resupply(&mut self, slot: usize) {
        if self.world[slot]
            .dock
            .is_some_and(|dock| self.world.on_map(dock).is_none())
        {
            self.undock(slot);
        }
        let unit = &self.world[slot];
        if unit.arms.spent == 0 {
            return;
        }
        let data = &self.world.spec(slot).data;
        let usual = match unit.dock {
            Some(_) => Some(data.rearm),
            None => data.reload.filter(|_| !unit.legs.moving),
        };
        if let Some(usual) = usual {
            self.load_round(slot, usual);
        }
    }

    /// Docks at a friend within touch. An aircraft lands on it.
    pub(super) fn dock(&mut self, slot: usize, host: usize, cause: &Cause) {
        if !self.world.spec(host).is_structure() {
            return;
        }
        if self.world.spec(slot).movement == Movement::Air {
            self.place(slot, self.world[host].at);
        }
        let dock = self.world[host].id;
        if self.world[slot].is_alive() && self.world[slot].dock.replace(dock) != Some(dock) {
            self.tell(
                words().events.unit_docked,
                cause,
                &[self.world[slot].id.into(), dock.into()],
            );
        }
    }

    pub(super) fn undock(&mut self, slot: usize) {
        if self.world[slot].dock.take().is_some() {
            let fields = [self.world[slot].id.into(), brevet::Value::Nil];
            self.mention(words().events.unit_docked, &fields);
        }
    }

    /// Adds or takes thousandths of ore, between empty and full, and says how many it added.
    pub(super) fn add_load(&mut self, slot: usize, thousandths: i64) -> i64 {
        let full = self.world.capacity(&self.rt, slot) * THOUSANDTHS;
        let load = &mut self.world[slot].load;
        let before = *load;
        *load = (before + thousandths).clamp(0, full.max(before));
        *load - before
    }

    /// The next leg of a gatherer's round: to the nearest ore while it has room, then home.
    pub(super) fn ore_errand(&self, slot: usize, order: Order) -> Option<Errand> {
        let (unit, capacity) = (&self.world[slot], self.world.capacity(&self.rt, slot));
        let (load, fields) = (
            rounds(unit.load),
            self.world.state.fields.iter().enumerate(),
        );
        if order == Order::Gather && load < capacity {
            let fields = fields.filter(|(_, field)| field.ore > 0);
            if let Some((index, _)) = fields.min_by_key(|(_, field)| field.at.distance(unit.at)) {
                return Some(Errand::Gather(index));
            }
        }
        if load == 0 {
            return None;
        }
        let refinery = self
            .world
            .nearest_structure(slot, |spec| spec.data.refinery)?;
        Some(Errand::Deliver(self.world[refinery].id))
    }

    /// Goes to a field, and gathers there. True when it is full, or the field is bare.
    pub(super) fn gather(&mut self, slot: usize, index: usize) -> bool {
        let (field, unit) = (&self.world.state.fields[index], &self.world[slot]);
        if field.ore > 0 && unit.at.distance(field.at) > field.radius {
            self.advance(slot, field.at);
            return false;
        }
        let rate = self.rt.stat(
            unit.id,
            words().stats.gather_rate,
            self.world.spec(slot).data.gather_rate,
        );
        // Rounded up, so that a whole second's work gives no less than the rate.
        let per_tick = (rate * THOUSANDTHS as f64 / f64::from(TICKS_PER_SECOND)).ceil() as i64;
        let taken = self.add_load(
            slot,
            per_tick.clamp(0, MAX_FIGURE * THOUSANDTHS).min(field.ore),
        );
        let field = &mut self.world.state.fields[index];
        field.ore -= taken;
        field.ore == 0 || rounds(self.world[slot].load) >= self.world.capacity(&self.rt, slot)
    }

    pub(super) fn deliver(&mut self, slot: usize, cause: &Cause) {
        let (event, unit) = (words().events.ore_delivered, &self.world[slot]);
        let house = unit.house;
        let mut fields = [unit.id.into(), house.into(), rounds(unit.load).into()];
        if self.ask(event, cause, &mut fields) {
            let credits = figures::credits(&fields[2]);
            self.world[slot].load %= THOUSANDTHS;
            self.pay(house, credits);
            fields[2] = credits.into();
            self.tell(event, cause, &fields);
        }
    }
}
