//! How a unit with no order finds something to do. Units plan at different ticks, to spread the cost.

use super::Battle;
use crate::arena::geometry::{ANYWHERE, CELL, Point};
use crate::arena::grid::{Entry, only};
use crate::arena::specs::WeaponSpec;
use crate::arena::state::{Errand, Order, Stance};

/// How far beyond range and sight a hunter takes a target: about what it covers between plans.
const FORESIGHT: i32 = 2 * CELL;
/// How near a healer keeps to the army.
const ESCORT: i32 = 2 * CELL;
/// How near the enemy a layer starts to mine, and how far it roams between mines.
const MINEFIELD: (i32, i32) = (12 * CELL, 3 * CELL);
/// How far off the enemy must be for a ride to be worth it, and from how near units are called.
const FERRY: (i32, i32) = (16 * CELL, 5 * CELL);

impl Battle {
    pub(super) fn plan(&mut self, slot: usize) {
        let period = 12 + u64::from(self.world[slot].id.0 % 7);
        self.world[slot].mind.plan_at = self.tick() + period;
        let mind = &self.world[slot].mind;
        match (mind.order, mind.stance) {
            (Some(order @ (Order::Gather | Order::Deliver)), _) => {
                self.world[slot].mind.errand = self.ore_errand(slot, order);
            }
            (Some(Order::Attack), Stance::Hunt) => _ = self.seek_dock(slot),
            (None, Stance::Hunt) if self.world.speed(&self.rt, slot) > 0.0 => self.plan_hunt(slot),
            (None, Stance::Hunt | Stance::Guard) => self.pick_target(slot, false),
            _ => {}
        }
    }

    fn plan_hunt(&mut self, slot: usize) {
        let unit = &self.world[slot];
        if unit.dock.is_some() && unit.arms.spent > 0 || self.seek_dock(slot) {
            return;
        }
        let trip = self.ferry(slot);
        self.pick_target(slot, true);
        let errand = match self.world[slot].mind.target {
            Some(_) => None,
            None => trip.or_else(|| self.find_work(slot)),
        };
        self.assign(slot, None, errand);
    }

    /// Sends a unit that is out of ammo to a dock, if there is one.
    fn seek_dock(&mut self, slot: usize) -> bool {
        if self.world.has_ammo(&self.rt, slot) {
            return false;
        }
        let docks = &self.world.spec(slot).docks;
        let Some(dock) = self
            .world
            .nearest_structure(slot, |spec| docks.include(spec))
        else {
            return false;
        };
        self.assign(slot, None, Some(Errand::Dock(self.world[dock].id)));
        self.set_target(slot, None, &self.causes.behaviour.clone());
        true
    }

    /// Keeps a target that is in range, and otherwise takes the nearest, enemies before patients.
    fn pick_target(&mut self, slot: usize, roams: bool) {
        let (world, unit) = (&self.world, &self.world[slot]);
        if unit.mind.in_range || unit.dock.is_some() && !roams {
            return;
        }
        let ranges = world
            .weapons(&self.rt, slot)
            .map(|it| world.range(&self.rt, slot, it));
        let mut reach = ranges.max().unwrap_or(0);
        if roams {
            let is_busy = world.spec(slot).data.capacity > 0;
            reach = reach.max(world.sight(&self.rt, slot)) + if is_busy { 0 } else { FORESIGHT };
        }
        let nearest = |houses| {
            world.grid.nearest(unit.at, reach, houses, |entry| {
                self.visible(slot, entry.id)
                    .is_some_and(|other| self.is_worth_it(slot, other, roams))
            })
        };
        let enemy = self
            .is_armed(slot)
            .then(|| nearest(!world.allies_of(slot)))
            .flatten();
        let patient = || {
            self.is_healer(slot)
                .then(|| nearest(world.allies_of(slot)))
                .flatten()
        };
        let target = enemy.or_else(patient).map(|entry| entry.id);
        if target != unit.mind.target {
            self.set_target(slot, target, &self.causes.behaviour.clone());
        }
    }

    fn is_armed(&self, slot: usize) -> bool {
        let data = &self.world.spec(slot).data;
        let can_fire = data.reload.is_some() || self.world.has_ammo(&self.rt, slot);
        data.c4.is_some() || can_fire && self.world.weapons(&self.rt, slot).any(|it| !it.heals())
    }

    fn is_healer(&self, slot: usize) -> bool {
        self.world.weapons(&self.rt, slot).any(WeaponSpec::heals)
    }

    /// Whether it can do any good to, or against, another unit from somewhere that it can stand.
    fn is_worth_it(&self, slot: usize, other: usize, roams: bool) -> bool {
        let world = &self.world;
        let range = if roams && world.demolishes(slot, other) && !world.are_friends(slot, other) {
            (!self.is_charged(other)).then(|| world.contact(other))
        } else {
            let weapon = world.useful_weapon(&self.rt, slot, other);
            let weapon = weapon.filter(|weapon| self.would_use(slot, weapon, other));
            weapon.map(|weapon| world.range(&self.rt, slot, weapon))
        };
        let there = world[other].at;
        let stand = || match roams {
            true => world.terrain.approach(world.spec(slot).movement, there),
            false => world[slot].at,
        };
        other != slot && range.is_some_and(|range| stand().distance(there) <= range)
    }

    /// What a hunter does while it has no target.
    fn find_work(&mut self, slot: usize) -> Option<Errand> {
        if let Some(errand @ Errand::Enter(host)) = self.world[slot].mind.errand
            && self
                .world
                .on_map(host)
                .is_some_and(|host| self.can_board(slot, host))
        {
            return Some(errand);
        }
        if let Some(errand) = self.ore_errand(slot, Order::Gather) {
            return Some(errand);
        }
        if self.world.spec(slot).data.mine.is_some() {
            return self.sow_mines(slot).map(Errand::Move);
        }
        if self.call_aboard(slot) {
            return None;
        }
        let goal = if self.is_armed(slot) {
            self.quarry(slot)
        } else {
            self.escort(slot)
        };
        goal.map(Errand::Move)
    }

    /// Where the nearest enemy is that it could hurt. A hidden one counts, or it would never be found.
    fn quarry(&mut self, slot: usize) -> Option<Point> {
        const LOOKS_IN_A_TICK: u64 = 16;
        if !self.world.has_ammo(&self.rt, slot) {
            return None;
        }
        let mut looks = 0;
        let (world, enemies) = (&self.world, !self.world.allies_of(slot));
        let found = world
            .grid
            .nearest(world[slot].at, ANYWHERE, enemies, |entry| {
                looks += 1;
                world
                    .on_map(entry.id)
                    .is_some_and(|other| self.is_worth_it(slot, other, true))
            });
        // A unit that had to pass over a whole army does not do so again soon.
        self.world[slot].mind.plan_at += looks / LOOKS_IN_A_TICK;
        found.map(|entry| entry.at)
    }

    /// Where a healer goes to keep up with those who fight.
    fn escort(&self, slot: usize) -> Option<Point> {
        let (world, here) = (&self.world, self.world[slot].at);
        if !self.is_healer(slot) {
            return None;
        }
        let charge = world
            .grid
            .nearest(here, ANYWHERE, world.allies_of(slot), |entry| {
                world.on_map(entry.id).is_some_and(|other| {
                    self.is_armed(other) && world.useful_weapon(&self.rt, slot, other).is_some()
                })
            })?;
        let is_behind = charge.id != world[slot].id && charge.at.distance(here) > ESCORT;
        is_behind.then(|| charge.at.toward(here, ESCORT / 2))
    }

    fn nearest_enemy(&self, slot: usize) -> Option<Entry> {
        self.world.grid.nearest(
            self.world[slot].at,
            ANYWHERE,
            !self.world.allies_of(slot),
            |_| true,
        )
    }

    /// Lays a mine if the enemy is near, and says where to go next.
    fn sow_mines(&mut self, slot: usize) -> Option<Point> {
        let (here, (near, roam)) = (self.world[slot].at, MINEFIELD);
        if !self.can_lay(slot) {
            return Some(self.world.base(self.world[slot].house));
        }
        let enemy = self.nearest_enemy(slot)?.at;
        if enemy.distance(here) > near {
            return Some(enemy);
        }
        self.lay_mine(slot, None, &self.causes.behaviour.clone());
        let next = here + self.world.state.dice.offset(roam);
        Some(self.world.terrain.map.nearest(next))
    }

    /// Unloads a transport that is as near the enemy as it need or can be, or else sends it on.
    fn ferry(&mut self, slot: usize) -> Option<Errand> {
        if self.world[slot].passengers.is_empty() || self.call_aboard(slot) {
            return None;
        }
        let (here, enemy) = (self.world[slot].at, self.nearest_enemy(slot)?.at);
        let shore = self
            .world
            .terrain
            .approach(self.world.spec(slot).movement, enemy);
        let is_there = here.distance(enemy) <= self.world.sight(&self.rt, slot) + FORESIGHT
            || here.distance(shore) <= CELL
            || self.world[slot].mind.in_range;
        if is_there {
            self.unload(slot, &self.causes.behaviour.clone());
        }
        (!self.world[slot].passengers.is_empty()).then_some(Errand::Move(enemy))
    }

    /// Calls idle neighbours aboard for a long trip. True while any is on its way.
    fn call_aboard(&mut self, slot: usize) -> bool {
        let (unit, (far, near)) = (&self.world[slot], FERRY);
        let (seats, here) = (self.free_seats(slot), unit.at);
        if seats == 0 || unit.mind.has_unloaded {
            return false;
        }
        if self
            .nearest_enemy(slot)
            .is_none_or(|enemy| enemy.at.distance(here) <= far)
        {
            return false;
        }
        let boarding = Some(Errand::Enter(unit.id));
        let neighbours = self.world.grid.within(here, near, only(unit.house));
        let neighbours = neighbours.filter_map(|entry| self.world.on_map(entry.id));
        let mut riders: Vec<_> = neighbours
            .filter(|other| self.wants_a_ride(*other, slot))
            .collect();
        riders.sort_by_key(|rider| (self.world[*rider].mind.errand != boarding, *rider));
        riders
            .iter()
            .take(seats)
            .for_each(|rider| self.assign(*rider, None, boarding));
        !riders.is_empty()
    }

    fn wants_a_ride(&self, slot: usize, transport: usize) -> bool {
        let (world, mind, berth) = (&self.world, &self.world[slot].mind, &self.world[transport]);
        let is_free = match mind.errand {
            None | Some(Errand::Move(_)) => mind.order.is_none() && mind.target.is_none(),
            Some(errand) => errand == Errand::Enter(berth.id) && mind.order.is_none(),
        };
        let quay = || world.terrain.approach(world.spec(slot).movement, berth.at);
        is_free
            && mind.stance == Stance::Hunt
            && self.can_board(slot, transport)
            && self.is_armed(slot)
            && world.speed(&self.rt, slot) > 0.0
            && quay().distance(berth.at) <= world.contact(transport)
    }
}
