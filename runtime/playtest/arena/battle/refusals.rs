//! Why an order would come to nothing. Each function changes nothing, and gives `None` if it can act.

use brevet::{HouseId, UnitId};

use super::Battle;
use crate::arena::data::{Layer, Movement};
use crate::arena::figures::MAX_QUEUE;

impl Battle {
    /// A unit in a sentence, as `Light Tank #4`.
    pub(super) fn label(&self, slot: usize) -> String {
        let spec = self.world.spec(slot);
        let name = spec.data.name.as_deref().unwrap_or(&spec.id);
        format!("{name} #{}", self.world[slot].id.0)
    }

    pub(super) fn says(&self, slot: usize, predicate: &str) -> Option<String> {
        Some(format!("{} {predicate}", self.label(slot)))
    }

    /// Why it takes no order at all.
    pub(super) fn why_not_act(&self, slot: usize) -> Option<String> {
        match &self.world[slot] {
            unit if unit.transport.is_some() => self.says(slot, "is inside a transport"),
            unit if unit.being_sold => self.says(slot, "is being sold"),
            _ => None,
        }
    }

    /// Why it can be neither sent anywhere nor chronoshifted.
    pub(super) fn why_not_move(&self, slot: usize) -> Option<String> {
        match self.world.spec(slot).movement {
            Movement::Fixed => self.says(slot, "is a structure, and cannot move"),
            _ => self.why_not_act(slot),
        }
    }

    pub(super) fn why_not_attack(&self, slot: usize, target: UnitId) -> Option<String> {
        let world = &self.world;
        let Some(victim) = world.alive(target) else {
            return Some(format!("its target, #{}, is dead", target.0));
        };
        if let Some(reason) = self.why_not_act(slot) {
            return Some(reason);
        }
        if victim == slot {
            return self.says(slot, "cannot attack itself");
        }
        if world[victim].transport.is_some() {
            return self.says(victim, "is inside a transport");
        }
        if self.visible(slot, target).is_none() {
            return self.says(victim, "is hidden");
        }
        if world.best_weapon(&self.rt, slot, victim).is_some()
            || world.demolishes(slot, victim)
            || self.can_crush(slot, victim)
        {
            return None;
        }
        if world.weapons(&self.rt, slot).next().is_none() {
            return self.says(slot, "has no weapon");
        }
        let place = match world.layer(victim) {
            Layer::Air => ", which is in the air",
            Layer::Water => ", which is on water",
            _ => "",
        };
        let victim = self.label(victim);
        self.says(slot, &format!("has no weapon for {victim}{place}"))
    }

    /// A script may still cancel the sale.
    pub(super) fn why_not_sell(&self, slot: usize) -> Option<String> {
        self.says(slot, "is being sold already")
            .filter(|_| self.world[slot].being_sold)
    }

    /// A script may still cancel the quote.
    pub(super) fn why_not_build(&self, house: HouseId) -> Option<String> {
        (self.world[house].queue.len() >= MAX_QUEUE)
            .then(|| format!("a build queue holds at most {MAX_QUEUE}"))
    }

    /// Why it has no build to hold, resume or cancel.
    pub(super) fn why_no_build(&self, house: HouseId) -> Option<String> {
        let house = &self.world[house];
        (house.queue.is_empty()).then(|| format!("{} is building nothing", house.name))
    }
}
