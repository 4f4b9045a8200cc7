//! A unit's turn: it fights its target, or else runs its errand.
//!
//! This runs for every unit in every tick, so it only follows what has been decided. Looking about
//! for something to do is `planning`, which runs about once a second.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::data::Engage;
use crate::arena::geometry::CELL;
use crate::arena::specs::WeaponSpec;
use crate::arena::state::{Errand, Order, Stance};

/// How near a hunting crusher drives over its target, as well as shooting it.
const CHARGE: i32 = CELL * 3 / 2;

impl Battle {
    pub(super) fn act(&mut self, slot: usize) {
        if !self.world[slot].is_alive() {
            return;
        }
        self.tally_ranks(slot);
        if !self.world[slot].is_on_map() || self.world[slot].being_sold {
            return;
        }
        self.stepped = false;
        self.resupply(slot);
        self.sidestep(slot);
        if self.world[slot].is_on_map() {
            self.behave(slot);
        }
        if self.world[slot].is_on_map() {
            self.set_moving(slot, self.stepped);
            self.keep_distance(slot);
        }
    }

    fn behave(&mut self, slot: usize) {
        if self.tick() >= self.world[slot].mind.plan_at {
            self.plan(slot);
        }
        let mind = &self.world[slot].mind;
        match (mind.target, mind.errand) {
            (Some(target), _) => self.engage(slot, target),
            (None, Some(errand)) => self.pursue(slot, errand),
            (None, None) => {}
        }
    }

    fn engage(&mut self, slot: usize, target: UnitId) {
        let Some(victim) = self.visible(slot, target) else {
            return self.lose_target(slot);
        };
        let mind = &self.world[slot].mind;
        let may_move = mind.order.is_some() || mind.stance == Stance::Hunt;
        if may_move && self.world.demolishes(slot, victim) {
            return self.sabotage(slot, victim);
        }
        let Some(number) = self.world.best_weapon(&self.rt, slot, victim) else {
            return self.lose_target(slot);
        };
        let weapon = &self.world.specs.weapons[number];
        if weapon.heals() && !self.is_hurt(victim) {
            return self.lose_target(slot);
        }
        let (there, range) = (
            self.world[victim].at,
            self.world.range(&self.rt, slot, weapon),
        );
        let distance = self.world[slot].at.distance(there);
        if distance > range && !may_move {
            return self.lose_target(slot);
        }
        self.set_in_range(slot, distance <= range);
        if distance <= range {
            self.shoot(slot, victim, number);
            if may_move && self.world[slot].is_on_map() {
                self.manoeuvre(slot, victim, range);
            }
        } else if self.world.has_ammo(&self.rt, slot) {
            self.advance(slot, there);
        }
    }

    /// What a unit does with its legs while its target is in range.
    fn manoeuvre(&mut self, slot: usize, victim: usize, range: i32) {
        let (here, there) = (self.world[slot].at, self.world[victim].at);
        if self.world.spec(slot).data.circles && self.world[slot].dock.is_none() {
            let ahead = (here - there) + (here - there).across().resized(CELL);
            self.advance(slot, there + ahead.resized(range * 3 / 4));
        } else if self.world[slot].mind.order.is_none()
            && here.distance(there) <= CHARGE
            && self.can_crush(slot, victim)
        {
            self.advance(slot, there);
        }
    }

    /// Whether it turns a weapon on another unit without an order to.
    pub(super) fn would_use(&self, slot: usize, weapon: &WeaponSpec, other: usize) -> bool {
        let theirs = &self.world[other].mind;
        match weapon.engages(self.world.spec(other)) {
            _ if weapon.heals() => self.is_hurt(other),
            Engage::Freely => true,
            Engage::WhenAttacked => theirs.in_range && theirs.target == Some(self.world[slot].id),
            Engage::WhenOrdered => false,
        }
    }

    pub(super) fn is_hurt(&self, slot: usize) -> bool {
        self.world[slot].hp < self.world.max_hp(&self.rt, slot)
    }

    fn pursue(&mut self, slot: usize, errand: Errand) {
        let is_done = match errand {
            Errand::Move(goal) => self.advance(slot, goal),
            Errand::Gather(field) => self.gather(slot, field),
            Errand::Crush(other) => match self.world.on_map(other) {
                Some(other) => self.advance(slot, self.world[other].at),
                None => true,
            },
            Errand::Enter(host) | Errand::Dock(host) | Errand::Deliver(host) => {
                match self.world.on_map(host) {
                    Some(host) if self.world.touches(slot, host) => {
                        return self.call_in(slot, errand, &self.causes.behaviour.clone());
                    }
                    Some(host) => {
                        self.advance(slot, self.world[host].at);
                        false
                    }
                    None => true,
                }
            }
        };
        if is_done {
            self.end_errand(slot, errand);
        }
    }

    /// Does the errand's business, if that is with a unit within touch.
    pub(super) fn call_in(&mut self, slot: usize, errand: Errand, cause: &Cause) {
        let (Errand::Enter(host) | Errand::Dock(host) | Errand::Deliver(host)) = errand else {
            return;
        };
        let Some(host) = self
            .world
            .on_map(host)
            .filter(|host| self.world.touches(slot, *host))
        else {
            return;
        };
        if self.world[slot].mind.order == Some(Order::Errand)
            && let Some(reason) = self.why_not_call_in(slot, errand)
        {
            self.warn(cause, format!("an order came to nothing: {reason}"));
        }
        self.end_errand(slot, errand);
        match errand {
            _ if host == slot || !self.world.are_friends(slot, host) => {}
            Errand::Enter(_) => self.enter(slot, host, cause),
            Errand::Dock(_) => self.dock(slot, host, cause),
            _ => self.deliver(slot, cause),
        }
    }

    fn end_errand(&mut self, slot: usize, errand: Errand) {
        let order = self.world[slot]
            .mind
            .order
            .filter(|order| *order == Order::Gather);
        self.assign(slot, order, None);
        // A unit that cannot get where it is going would otherwise plan afresh in every tick.
        if !matches!(errand, Errand::Move(_) | Errand::Crush(_)) {
            self.world[slot].mind.plan_at = self.tick() + 1;
        }
    }
}
