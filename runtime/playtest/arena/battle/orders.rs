//! Telling a unit what to do. It acts on an order from the next tick, save what it can do on the spot.

use brevet::{Cause, UnitId, Value};

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::scenario::Stance;
use crate::arena::words::words;
use crate::arena::world::{Errand, Order};

impl Battle {
    /// Any order breaks off a cast.
    fn assign(&mut self, slot: usize, order: Option<Order>, errand: Option<Errand>, cause: &Cause) {
        self.world[slot].assign(order, errand);
        self.unsettled = true;
        self.rt.interrupt(&self.world, self.world[slot].id, cause);
    }

    fn tell_of_order(&mut self, slot: usize, [target, x, y]: [Value; 3], cause: &Cause) {
        let fields = [self.world[slot].id.into(), target, x, y];
        self.tell_any_listener(words().events.order_given, cause, &fields);
    }

    pub(super) fn order_attack(&mut self, slot: usize, target: UnitId, cause: &Cause) {
        let unit = self.get(slot);
        let Some(victim) = unit
            .visible(target)
            .filter(|_| unit.is_on_map() || unit.fires_inside())
        else {
            return;
        };
        if unit.can_attack(&victim) {
            self.assign(slot, Some(Order::Attack), None, cause);
            self.set_target(slot, Some(target), cause);
            self.tell_of_order(slot, [target.into(), Value::Nil, Value::Nil], cause);
        } else if unit.can_crush(&victim) {
            self.order_errand(slot, Errand::Crush(target), cause);
        }
    }

    pub(super) fn order_errand(&mut self, slot: usize, errand: Errand, cause: &Cause) {
        if !self.world[slot].is_on_map() || self.world.spec(slot).movement == Movement::Fixed {
            return;
        }
        let errand = match errand {
            Errand::Move(goal) => Errand::Move(self.world.terrain().map.nearest(goal)),
            other => other,
        };
        self.assign(slot, Some(Order::Errand), Some(errand), cause);
        self.set_target(slot, None, cause);
        if let Errand::Move(goal) = errand {
            let [x, y] = goal.to_cells().map(Value::from);
            self.tell_of_order(slot, [Value::Nil, x, y], cause);
        }
        self.visit(slot, errand, cause);
    }

    /// Orders it to gather, or to deliver.
    pub(super) fn order_ore(&mut self, slot: usize, order: Order, cause: &Cause) {
        if self.world[slot].is_on_map() {
            let errand = self.get(slot).ore_errand(order);
            self.assign(slot, Some(order), errand, cause);
            self.set_target(slot, None, cause);
            if let Some(errand) = errand {
                self.visit(slot, errand, cause);
            }
        }
    }

    pub(super) fn stop(&mut self, slot: usize, cause: &Cause) {
        self.assign(slot, None, None, cause);
        self.world.forget_route(slot);
        self.set_target(slot, None, cause);
    }

    pub(super) fn set_stance(&mut self, slot: usize, stance: Stance, cause: &Cause) {
        self.world[slot].intent.stance = stance;
        if self.world[slot].intent.order.is_none() {
            self.stop(slot, cause);
        }
    }

    pub(super) fn set_target(&mut self, slot: usize, target: Option<UnitId>, cause: &Cause) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.intent.target, target) == target {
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
        let intent = &mut self.world[slot].intent;
        intent.order.take_if(|order| *order == Order::Attack);
        intent.plan_at = intent.plan_at.min(soon);
        self.set_target(slot, None, &self.causes.behaviour.clone());
    }

    #[inline]
    pub(super) fn set_in_range(&mut self, slot: usize, in_range: bool) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.intent.in_range, in_range) != in_range {
            let fields = [unit.id.into(), in_range.into()];
            self.tell_behaviour(words().events.in_range_changed, &fields);
        }
    }
}
