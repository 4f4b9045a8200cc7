//! Telling a unit what to do. It acts on an order from the next tick, save what it can do on the spot.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::state::{Errand, Order, Stance};
use crate::arena::words::words;

impl Battle {
    pub(super) fn order_attack(&mut self, slot: usize, target: UnitId, cause: &Cause) {
        let victim = self
            .visible(slot, target)
            .filter(|_| self.world[slot].is_on_map());
        let Some(victim) = victim else {
            return;
        };
        let is_armed = self.world.best_weapon(&self.rt, slot, victim).is_some()
            || self.world.demolishes(slot, victim);
        if is_armed {
            self.assign(slot, Some(Order::Attack), None);
            self.set_target(slot, Some(target), cause);
        } else if self.can_crush(slot, victim) {
            self.order_errand(slot, Errand::Crush(target), cause);
        }
    }

    pub(super) fn order_errand(&mut self, slot: usize, errand: Errand, cause: &Cause) {
        if !self.world[slot].is_on_map() || self.world.spec(slot).movement == Movement::Fixed {
            return;
        }
        let errand = match errand {
            Errand::Move(goal) => Errand::Move(self.world.terrain.map.nearest(goal)),
            other => other,
        };
        self.assign(slot, Some(Order::Errand), Some(errand));
        self.set_target(slot, None, cause);
        self.call_in(slot, errand, cause);
    }

    /// Orders it to gather, or to deliver.
    pub(super) fn order_ore(&mut self, slot: usize, order: Order, cause: &Cause) {
        if self.world[slot].is_on_map() {
            let errand = self.ore_errand(slot, order);
            self.assign(slot, Some(order), errand);
            self.set_target(slot, None, cause);
            errand
                .into_iter()
                .for_each(|errand| self.call_in(slot, errand, cause));
        }
    }

    pub(super) fn stop(&mut self, slot: usize, cause: &Cause) {
        self.assign(slot, None, None);
        self.world[slot].legs.sidestep = None;
        self.set_target(slot, None, cause);
    }

    pub(super) fn set_stance(&mut self, slot: usize, stance: Stance, cause: &Cause) {
        self.world[slot].mind.stance = stance;
        if self.world[slot].mind.order.is_none() {
            self.stop(slot, cause);
        }
    }

    pub(super) fn assign(&mut self, slot: usize, order: Option<Order>, errand: Option<Errand>) {
        let unit = &mut self.world[slot];
        (unit.mind.order, unit.mind.errand, unit.legs.waypoint) = (order, errand, None);
    }

    /// The slot of another unit, if this one may have it as its target.
    pub(super) fn visible(&self, slot: usize, other: UnitId) -> Option<usize> {
        self.world.on_map(other).filter(|other| {
            !self.world.is_concealed(&self.rt, *other) || self.world.are_friends(slot, *other)
        })
    }

    pub(super) fn set_target(&mut self, slot: usize, target: Option<UnitId>, cause: &Cause) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.mind.target, target) == target {
            return;
        }
        let fields = [unit.id.into(), target.into()];
        if target.is_none() {
            self.set_in_range(slot, false);
        }
        self.tell(words().events.target_changed, cause, &fields);
    }

    /// Gives up its target, and any order to attack it.
    pub(super) fn lose_target(&mut self, slot: usize) {
        let soon = self.tick() + 1;
        let mind = &mut self.world[slot].mind;
        mind.order.take_if(|order| *order == Order::Attack);
        mind.plan_at = mind.plan_at.min(soon);
        self.set_target(slot, None, &self.causes.behaviour.clone());
    }

    pub(super) fn set_in_range(&mut self, slot: usize, in_range: bool) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.mind.in_range, in_range) != in_range {
            let fields = [unit.id.into(), in_range.into()];
            self.mention(words().events.in_range_changed, &fields);
        }
    }
}
