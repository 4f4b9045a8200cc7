//! Casts as orders: walking into range, and those that units and houses choose by themselves.

use brevet::{Cause, Error, Holder, HouseId, Value};

use super::Battle;
use crate::arena::figures::TICKS_PER_SECOND;
use crate::arena::geometry::{Point, point};
use crate::arena::scenario::Stance;
use crate::arena::world::{CastOrder, Errand, Order};

impl Battle {
    pub(super) fn cast(
        &mut self,
        caster: Holder,
        order: &CastOrder,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.unsettled = true;
        (self.rt).cast(&self.world, caster, &order.name, &order.target, cause)
    }

    fn is_in_range(&self, slot: usize, order: &CastOrder) -> Result<bool, Error> {
        let id = self.world[slot].id;
        (self.rt).check_cast(&self.world, id, &order.name, &order.target)
    }

    /// Casts at once, or sends a unit that can walk into range.
    pub(super) fn order_cast(
        &mut self,
        slot: usize,
        order: CastOrder,
        cause: &Cause,
    ) -> Result<(), Error> {
        let unit = self.get(slot);
        if self.is_in_range(slot, &order)? || unit.check_mobile().is_err() || unit.speed() == 0.0 {
            return self.cast(unit.id.into(), &order, cause);
        }
        self.set_out_to_cast(slot, Some(Order::Errand), order, cause);
        Ok(())
    }

    fn set_out_to_cast(
        &mut self,
        slot: usize,
        told: Option<Order>,
        order: CastOrder,
        cause: &Cause,
    ) {
        self.world[slot].assign(told, Some(Errand::Cast));
        self.world[slot].intent.cast = Some(order.into());
        self.set_target(slot, None, cause);
    }

    /// Takes a step toward its cast's target, or casts. True once that errand is over.
    pub(super) fn pursue_cast(&mut self, slot: usize) -> bool {
        let Some(order) = self.world[slot].intent.cast.clone() else {
            return true;
        };
        if let Ok(false) = self.is_in_range(slot, &order)
            && let Some(goal) = self.place_of(&order.target)
            && !self.advance(slot, goal)
        {
            return false;
        }
        let (id, cause) = (self.world[slot].id, self.causes.behaviour.clone());
        let is_dead = order.target.as_unit().is_some_and(|it| !self.rt.alive(it));
        if let Err(reason) = self.cast(id.into(), &order, &cause)
            && self.world[slot].intent.order.is_some()
            && !is_dead
        {
            self.warn(
                &cause,
                format!("the order to unit #{} came to nothing: {reason}", id.0),
            );
        }
        true
    }

    fn place_of(&self, target: &Value) -> Option<Point> {
        match target.items() {
            axes @ [_, _] => Some(point(axes)),
            _ => Some(self.world.position(self.world.slot(target.as_unit()?)?)),
        }
    }

    /// Lets a unit cast what it will. True if it sets out for a target, and so needs no other plan.
    #[inline]
    pub(super) fn use_casts(&mut self, slot: usize) -> bool {
        let unit = &self.world[slot];
        if !self.rt.program().has_auto_casts() || unit.intent.stance == Stance::Hold {
            return false;
        }
        // A cast would hold it up on its way.
        if unit.intent.order_name() == Some("move") {
            return false;
        }
        let (id, is_computer) = (unit.id, self.world[unit.house].casts_by_itself());
        for (name, target) in self.rt.choose_casts(&self.world, id, is_computer) {
            let (order, cause) = (CastOrder { name, target }, self.causes.behaviour.clone());
            let unit = self.get(slot);
            let roams = unit.intent.order.is_none() && unit.intent.stance == Stance::Hunt;
            match self.is_in_range(slot, &order) {
                // Whoever cancels it has a reason, and nobody gave an order.
                Ok(true) => _ = self.cast(id.into(), &order, &cause),
                Ok(false) if roams && unit.is_on_map() && unit.speed() > 0.0 => {
                    self.set_out_to_cast(slot, None, order, &cause);
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    /// The same for a house, once a second.
    pub(super) fn use_house_casts(&mut self, house: HouseId) {
        let is_due = self.tick() % u64::from(TICKS_PER_SECOND) == 1;
        if is_due && self.rt.program().has_auto_casts() && !self.world[house].defeated {
            let is_computer = self.world[house].casts_by_itself();
            (self.rt).autocast(&self.world, house, is_computer, &self.causes.behaviour);
            self.settle();
        }
    }
}
