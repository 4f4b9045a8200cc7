//! A unit's turn: it fights its target, or else runs its errand.
//!
//! This runs for every unit in every tick, so it only follows what has been decided. Looking about
//! for something to do is `planning`, which runs about once a second.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::scenario::Stance;
use crate::arena::world::{Errand, Order};

impl Battle {
    pub(super) fn act(&mut self, slot: usize) {
        if !self.world[slot].is_alive() {
            return;
        }
        self.tally_ranks(slot);
        if !self.world[slot].is_on_map() {
            return self.fight_from_inside(slot);
        }
        if self.world[slot].being_sold {
            return;
        }
        self.stepped = false;
        self.resupply(slot);
        if let Some(side) = self.world[slot].motion.sidestep
            && (self.advance(slot, side) || !self.stepped)
        {
            self.world[slot].motion.sidestep = None;
        }
        if self.world[slot].is_on_map() {
            self.behave(slot);
        }
        if self.world[slot].is_on_map() {
            self.set_moving(slot, self.stepped);
            if self.get(slot).makes_room() {
                let pace = self.gait(slot).pace;
                if let Some(to) = self.get(slot).nudge(pace) {
                    self.place(slot, to);
                }
            }
        }
    }

    fn fight_from_inside(&mut self, slot: usize) {
        if self.get(slot).fires_inside() && self.world.ride_along(slot) {
            self.resupply(slot);
            self.world[slot].intent.errand = None;
            self.behave(slot);
        }
    }

    fn behave(&mut self, slot: usize) {
        let is_casting = |battle: &Self| battle.rt.casting(battle.world[slot].id).is_some();
        if self.tick() >= self.world[slot].intent.plan_at && !is_casting(self) {
            self.plan(slot);
        }
        if is_casting(self) {
            return;
        }
        let intent = &self.world[slot].intent;
        match (intent.target, intent.errand) {
            (Some(target), _) => self.engage(slot, target),
            (None, Some(errand)) => self.pursue(slot, errand),
            (None, None) => {}
        }
    }

    fn engage(&mut self, slot: usize, target: UnitId) {
        let unit = self.get(slot);
        let Some(mark) = unit.sighting(target) else {
            return self.lose_target(slot);
        };
        let is_eager = unit.intent.order.is_some() || unit.intent.stance == Stance::Hunt;
        let may_move = is_eager && unit.transport().is_none();
        let (distance, victim, mut there) =
            (unit.at().distance(mark.at), mark.slot as usize, mark.at);
        if may_move && unit.demolishes(&unit.other(victim)) {
            return self.plant_charge(slot, victim);
        }
        let aim = self.aim(slot, victim, unit.sort_of(mark));
        let Some(aim) = aim.filter(|it| !it.heals || self.get(victim).is_hurt()) else {
            return self.lose_target(slot);
        };
        let in_range = distance <= aim.range;
        if !in_range && !may_move {
            return self.lose_target(slot);
        }
        self.set_in_range(slot, in_range);
        if in_range
            && self.get(slot).firing.ready_in(self.tick()) == 0
            && let Some(weapon) = self.get(slot).weapon_of(aim).cloned()
        {
            self.shoot(slot, victim, &weapon);
            there = self.world[victim].at();
        }
        let unit = self.get(slot);
        let goal = match in_range {
            true if may_move && unit.is_on_map() => unit.manoeuvre(victim, there, aim.range),
            true => None,
            false => unit.has_ammo().then_some(there),
        };
        if let Some(goal) = goal {
            self.advance(slot, goal);
        }
    }

    fn pursue(&mut self, slot: usize, errand: Errand) {
        let unit = self.get(slot);
        let is_done = match errand {
            Errand::Move(goal) => self.advance(slot, goal),
            Errand::Cast => self.pursue_cast(slot),
            Errand::Gather(field) => self.gather(slot, field),
            Errand::Crush(other) => match unit.other_on_map(other) {
                Some(other) => self.advance(slot, other.at()),
                None => true,
            },
            Errand::Enter(host) | Errand::Dock(host) | Errand::Deliver(host) => {
                match unit.other_on_map(host) {
                    Some(host) if unit.touches(&host) => {
                        return self.visit(slot, errand, &self.causes.behaviour.clone());
                    }
                    Some(host) => {
                        self.advance(slot, host.at());
                        false
                    }
                    None => true,
                }
            }
        };
        if is_done {
            self.world[slot].end_errand(errand, self.rt.tick());
        }
    }

    /// Does the errand's business, if that is with a unit within touch.
    pub(super) fn visit(&mut self, slot: usize, errand: Errand, cause: &Cause) {
        let (Errand::Enter(host) | Errand::Dock(host) | Errand::Deliver(host)) = errand else {
            return;
        };
        let unit = self.get(slot);
        let Some(host) = unit.other_on_map(host).filter(|host| unit.touches(host)) else {
            return;
        };
        let (is_welcome, host) = (host.slot != slot && unit.is_friend(&host), host.slot);
        if unit.intent.order == Some(Order::Errand)
            && let Err(reason) = unit.check_visit(errand)
        {
            self.warn(cause, format!("an order came to nothing: {reason}"));
        }
        self.world[slot].end_errand(errand, self.rt.tick());
        match errand {
            _ if !is_welcome => {}
            Errand::Enter(_) => self.enter(slot, host, cause),
            Errand::Dock(_) => self.dock(slot, host, cause),
            _ => self.deliver(slot, cause),
        }
    }
}
