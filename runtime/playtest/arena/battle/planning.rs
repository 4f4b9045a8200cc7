//! How a unit with no order finds something to do. Units plan at different ticks, to spread the cost.

use super::Battle;
use crate::arena::geometry::{CELL, Point};
use crate::arena::scenario::Stance;
use crate::arena::world::{Errand, Order};

/// How near the enemy a layer starts to mine, and how far it roams between mines.
const MINEFIELD: (i32, i32) = (12 * CELL, 3 * CELL);
/// A unit's next plan is put off by a tick for so many enemies that it had to pass over.
const LOOKS_IN_A_TICK: u64 = 16;
/// Whatever a plan's work was for, the next is at least a tick away for so much of it.
const WORK_IN_A_TICK: u64 = 3_000;

impl Battle {
    /// Makes a plan that is due, unless this tick has had its fill of searches.
    pub(super) fn plan(&mut self, slot: usize) {
        let Some(((), work)) = self.search(|it| it.make_plan(slot)) else {
            return;
        };
        let soonest = self.tick() + work / WORK_IN_A_TICK;
        let intent = &mut self.world[slot].intent;
        intent.plan_at = intent.plan_at.max(soonest);
    }

    fn make_plan(&mut self, slot: usize) {
        let period = 12 + u64::from(self.world[slot].id.0 % 7);
        self.world[slot].intent.plan_at = self.tick() + period;
        if self.use_casts(slot) {
            return;
        }
        let moves = self.gait(slot).moves && self.world[slot].is_on_map();
        let unit = self.get(slot);
        match (unit.intent.order, unit.intent.stance) {
            (Some(order @ (Order::Gather | Order::Deliver)), _) => {
                self.world[slot].intent.errand = unit.ore_errand(order);
            }
            (Some(Order::Attack), Stance::Hunt) if unit.is_on_map() => _ = self.seek_dock(slot),
            (None, Stance::Hunt) if moves => self.plan_hunt(slot),
            (None, Stance::Hunt | Stance::Guard) => self.pick_target(slot, false),
            _ => {}
        }
    }

    fn plan_hunt(&mut self, slot: usize) {
        let unit = &self.world[slot];
        if unit.dock.is_some() && !unit.firing.is_full() || self.seek_dock(slot) {
            return;
        }
        let trip = self.ferry(slot);
        self.pick_target(slot, true);
        let errand = match self.world[slot].intent.target {
            Some(_) => None,
            None => trip.or_else(|| self.find_work(slot)),
        };
        self.world[slot].assign(None, errand);
    }

    /// Sends a unit that is out of ammo to a dock, if there is one.
    fn seek_dock(&mut self, slot: usize) -> bool {
        let unit = self.get(slot);
        let Some(dock) = (!unit.has_ammo()).then(|| unit.nearest_dock()).flatten() else {
            return false;
        };
        self.world[slot].assign(None, Some(Errand::Dock(dock)));
        self.set_target(slot, None, &self.causes.behaviour.clone());
        true
    }

    /// What a hunter does while it has no target.
    fn find_work(&mut self, slot: usize) -> Option<Errand> {
        let unit = self.get(slot);
        if let Some(errand @ Errand::Enter(host)) = unit.intent.errand
            && let Some(host) = self.world.on_map(host)
            && self.world.can_board(slot, host)
        {
            return Some(errand);
        }
        if let Some(errand) = unit.ore_errand(Order::Gather) {
            return Some(errand);
        }
        if unit.spec().data.mine.is_some() {
            return self.lay_minefield(slot).map(Errand::Move);
        }
        if self.call_aboard(slot) {
            return None;
        }
        let (goal, looks) = match self.get(slot).is_armed() {
            true => self.hunting_goal(slot),
            false => (self.get(slot).escort_goal(), 0),
        };
        self.world[slot].intent.plan_at += looks / LOOKS_IN_A_TICK;
        goal.map(Errand::Move)
    }

    /// Lays a mine if the enemy is near, and says where to go next.
    fn lay_minefield(&mut self, slot: usize) -> Option<Point> {
        let (unit, (near, roam)) = (self.get(slot), MINEFIELD);
        if !unit.has_mine_left() {
            return Some(self.world.base(unit.house));
        }
        let (here, enemy) = (unit.at(), unit.nearest_enemy()?);
        if enemy.distance(here) > near {
            return Some(enemy);
        }
        self.lay_mine(slot, None, &self.causes.behaviour.clone());
        let next = here + self.world.state.dice.offset(roam);
        Some(self.world.terrain().map.nearest(next))
    }

    /// Unloads a transport that has reached the enemy, or else sends it on.
    fn ferry(&mut self, slot: usize) -> Option<Errand> {
        if self.world[slot].riders() == 0 || self.call_aboard(slot) {
            return None;
        }
        let enemy = self.get(slot).nearest_enemy()?;
        if self.get(slot).has_reached(enemy) {
            self.unload(slot, &self.causes.behaviour.clone());
        }
        (self.world[slot].riders() > 0).then_some(Errand::Move(enemy))
    }

    /// True while anyone is on the way to board it.
    fn call_aboard(&mut self, slot: usize) -> bool {
        let (riders, id) = (self.get(slot).choose_riders(), self.world[slot].id);
        for rider in &riders {
            self.world[*rider].assign(None, Some(Errand::Enter(id)));
        }
        !riders.is_empty()
    }
}
