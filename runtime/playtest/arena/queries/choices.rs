//! What a unit would choose by itself: a target, somewhere to go, or passengers to call.

use std::ops::ControlFlow::{Break, Continue};

use brevet::UnitId;

use super::UnitRef;
use crate::arena::data::Engage;
use crate::arena::figures::rounds;
use crate::arena::geometry::{ANYWHERE, CELL, Point};
use crate::arena::grid::{Entry, Houses, only};
use crate::arena::scenario::Stance;
use crate::arena::specs::{TypeSpec, WeaponSpec};
use crate::arena::words::words;
use crate::arena::work::{GLANCE, JUDGE};
use crate::arena::world::{Errand, Order};

/// How far beyond range and sight a hunter takes a target: about what it covers between plans.
const FORESIGHT: i32 = 2 * CELL;
/// How near a healer keeps to the army.
const ESCORT: i32 = 2 * CELL;
/// How far off the enemy must be for a ride to be worth it, and from how near units are called.
const FERRY: (i32, i32) = (16 * CELL, 5 * CELL);
/// How near a hunting crusher drives over its target, as well as shooting it.
const CHARGE: i32 = CELL * 3 / 2;
/// Units make room for one another in one tick of so many.
const SPREAD_PERIOD: u64 = 3;
/// The overlapping neighbours that a unit heeds, which bounds the cost of a crowd.
const HEEDED: usize = 6;

impl UnitRef<'_> {
    fn nearest(&self, reach: i32, of: Houses, wanted: impl FnMut(Entry) -> bool) -> Option<Entry> {
        self.world.search().nearest(self.at(), reach, of, wanted)
    }

    /// The slots of those within reach that `wanted` accepts, oldest first.
    #[inline]
    fn within(&self, reach: i32, of: Houses, wanted: impl Fn(Entry) -> bool) -> Vec<usize> {
        let mut found = Vec::new();
        self.world.search().within(self.at(), reach, of, |entry| {
            if wanted(entry) {
                found.extend(self.world.slot(entry.id));
            }
        });
        found.sort_unstable();
        found
    }

    pub fn nearest_enemy(&self) -> Option<Point> {
        Some(self.nearest(ANYWHERE, !self.allies(), |_| true)?.at)
    }

    /// Of those of its house that are not being sold.
    fn nearest_structure(&self, wanted: impl Fn(&TypeSpec) -> bool) -> Option<UnitId> {
        let structures = self.world.structures(self.house).map(|it| self.other(it));
        let found = structures.filter(|it| wanted(it.spec()));
        Some(found.min_by_key(|it| it.distance(self))?.id)
    }

    pub fn nearest_dock(&self) -> Option<UnitId> {
        self.nearest_structure(|it| self.spec().docks.include(it))
    }

    pub fn is_armed(&self) -> bool {
        let data = &self.spec().data;
        let can_fire = data.reload.is_some() || self.has_ammo();
        data.c4.is_some() || can_fire && self.weapons().any(|it| !it.heals())
    }

    fn is_healer(&self) -> bool {
        self.weapons().any(|it| it.heals())
    }

    /// How far off it takes a target. One that `roams` looks beyond its range.
    fn reach(&self, roams: bool) -> i32 {
        let mut reach = self.weapons().map(|it| self.range(it)).max().unwrap_or(0);
        if roams {
            let is_busy = self.spec().data.capacity > 0;
            reach = reach.max(self.sight()) + if is_busy { 0 } else { FORESIGHT };
        }
        reach
    }

    /// All that it could choose, each the nearest first: enemies, and patients.
    pub fn possible_targets(&self, roams: bool) -> [Vec<usize>; 2] {
        let wanted = |it: Entry| {
            self.world.work.add(1, JUDGE);
            self.visible(it.id).is_some_and(|it| self.wants(&it, roams))
        };
        let sides = [
            (!self.allies(), self.is_armed()),
            (self.allies(), self.is_healer()),
        ];
        sides.map(|(houses, looks)| {
            let mut found = self.within(self.reach(roams), if looks { houses } else { 0 }, wanted);
            found.sort_by_key(|it| self.distance(&self.other(*it)));
            found
        })
    }

    /// The nearest target, enemies before patients.
    pub fn choose_target(&self, roams: bool) -> Option<UnitId> {
        let reach = self.reach(roams);
        let wanted = |it: Entry| self.visible(it.id).is_some_and(|it| self.wants(&it, roams));
        let among = |houses, looks: bool| {
            // The nearest of all mostly does, which spares judging those passed on the way to it.
            let first = looks.then(|| self.nearest(reach, houses, |_| true))??;
            Some(first)
                .filter(|it| wanted(*it))
                .or_else(|| self.nearest(reach, houses, wanted))
        };
        let enemy = among(!self.allies(), self.is_armed());
        Some(enemy.or_else(|| among(self.allies(), self.is_healer()))?.id)
    }

    /// Whether it can do any good to, or against, another unit from somewhere that it can stand.
    fn wants(&self, other: &Self, roams: bool) -> bool {
        let range = if roams && self.demolishes(other) && !self.is_friend(other) {
            (!other.has(words().statuses.c4)).then(|| other.contact())
        } else {
            let weapon = self.useful_weapon(other);
            let weapon = weapon.filter(|weapon| self.would_use(weapon, other));
            weapon.map(|weapon| self.range(weapon))
        };
        let stand = || match roams {
            true => self.approach(other.at()),
            false => self.at(),
        };
        other.slot != self.slot && range.is_some_and(|it| stand().distance(other.at()) <= it)
    }

    /// Whether it turns a weapon on another unit without an order to.
    fn would_use(&self, weapon: &WeaponSpec, other: &Self) -> bool {
        match weapon.engages(other.spec()) {
            _ if weapon.heals() => other.is_hurt(),
            Engage::Freely => true,
            Engage::WhenAttacked => other.intent.in_range && other.intent.target == Some(self.id),
            Engage::WhenOrdered => false,
        }
    }

    /// The nearest enemy that it could hurt, but for some, and how many it had to look at. A hidden one
    /// counts, or it would never be found.
    pub fn quarry(&self, except: &[UnitId]) -> (Option<Entry>, u64) {
        let mut looks = 0;
        let wanted = |it: Entry| {
            looks += 1;
            let other = self.other_on_map(it.id);
            other.is_some_and(|other| self.wants(&other, true)) && !except.contains(&it.id)
        };
        let found = (self.has_ammo()).then(|| self.nearest(ANYWHERE, !self.allies(), wanted));
        (found.flatten(), looks)
    }

    /// Where a healer goes to keep up with those who fight.
    pub fn escort_goal(&self) -> Option<Point> {
        if !self.is_healer() {
            return None;
        }
        let fighter = self.nearest(ANYWHERE, self.allies(), |entry| {
            let other = self.other_on_map(entry.id);
            other.is_some_and(|it| it.is_armed() && self.useful_weapon(&it).is_some())
        })?;
        let is_behind = fighter.id != self.id && fighter.at.distance(self.at()) > ESCORT;
        is_behind.then(|| fighter.at.toward(self.at(), ESCORT / 2))
    }

    /// Where it goes while its target, which is `there`, is in range, if anywhere.
    #[inline]
    pub fn manoeuvre(&self, target: usize, there: Point, range: i32) -> Option<Point> {
        let away = self.at() - there;
        if self.spec().data.circles && self.dock.is_none() {
            let ahead = away + away.across().resized(CELL);
            return Some(there + ahead.resized(range * 3 / 4));
        }
        let is_tempted = self.intent.order.is_none() && self.at().distance(there) <= CHARGE;
        (is_tempted && self.can_crush(&self.other(target))).then_some(there)
    }

    /// The next leg of a gatherer's round: to the nearest ore while it has room, then home.
    pub fn ore_errand(&self, order: Order) -> Option<Errand> {
        let load = rounds(self.load);
        let gathers = order == Order::Gather && load < self.capacity();
        let fields = &self.world.state.fields;
        let field = gathers.then(|| {
            self.world.work.add(fields.all().len(), GLANCE);
            fields.nearest(self.at())
        });
        let refinery = || (load > 0).then(|| self.nearest_structure(|it| it.data.refinery))?;
        (field.flatten().map(Errand::Gather)).or_else(|| refinery().map(Errand::Deliver))
    }

    /// Whether a transport is as near the enemy as it need or can be.
    pub fn has_reached(&self, enemy: Point) -> bool {
        self.at().distance(enemy) <= self.sight() + FORESIGHT
            || self.at().distance(self.approach(enemy)) <= CELL
            || self.intent.in_range
    }

    /// The idle neighbours that a transport calls aboard for a long trip.
    pub fn choose_riders(&self) -> Vec<usize> {
        let (seats, (far, near)) = (self.world.free_seats(self.slot), FERRY);
        let is_far = |enemy: Point| enemy.distance(self.at()) > far;
        if seats == 0 || self.intent.has_unloaded || !self.nearest_enemy().is_some_and(is_far) {
            return Vec::new();
        }
        let mut riders = self.within(near, only(self.house), |entry| {
            self.world.work.add(1, JUDGE);
            self.other_on_map(entry.id)
                .is_some_and(|it| it.wants_a_ride(self))
        });
        riders.sort_by_key(|it| self.world[*it].intent.errand != Some(Errand::Enter(self.id)));
        riders.truncate(seats);
        riders
    }

    fn wants_a_ride(&self, transport: &Self) -> bool {
        let is_free = match self.intent.errand {
            None | Some(Errand::Move(_)) => self.intent.target.is_none(),
            Some(errand) => errand == Errand::Enter(transport.id),
        };
        is_free
            && self.intent.order.is_none()
            && self.intent.stance == Stance::Hunt
            && self.world.can_board(self.slot, transport.slot)
            && self.is_armed()
            && self.speed() > 0.0
            && self.approach(transport.at()).distance(transport.at()) <= transport.contact()
    }

    /// The enemies within reach that it could crush if it is a crusher, oldest first.
    pub fn crushable_within(&self, reach: i32) -> Vec<usize> {
        if self.is_airborne() {
            return Vec::new();
        }
        self.within(reach, !self.allies(), |it| {
            it.crushable && !self.world.is_aloft(it)
        })
    }

    /// Whether it is a hunter whose turn it is to make room.
    #[inline]
    pub fn makes_room(&self) -> bool {
        let is_loose = self.intent.stance == Stance::Hunt && self.dock.is_none();
        is_loose && self.has_turn(self.view.tick(), SPREAD_PERIOD)
    }

    /// Where it is nudged to, out of the friends that it overlaps.
    pub fn nudge(&self, pace: i32) -> Option<Point> {
        let most = ((i64::from(pace) * SPREAD_PERIOD as i64) >> 8).min(CELL.into()) as i32;
        if most == 0 {
            return None;
        }
        let (at, spec, search) = (self.at(), self.spec(), self.world.search());
        let (is_airborne, radius) = (self.is_airborne(), spec.radius);
        let (mut overlaps, mut heeded) = ([(Point::default(), 0); HEEDED], 0);
        let reach = radius + search.grid.widest().min(CELL);
        _ = search.in_square(at, reach, self.allies(), |it| {
            // Written whether it counts or not, since a branch would be guessed wrong too often.
            overlaps[heeded] = (at - it.at, radius + it.radius);
            heeded += usize::from(
                (at - it.at).is_shorter_than(radius + it.radius)
                    & (it.id != self.id)
                    & (at.distance(it.at) <= radius + CELL)
                    & (self.world.is_aloft(it) == is_airborne),
            );
            if heeded < HEEDED {
                Continue(())
            } else {
                Break(())
            }
        });
        let pushes = overlaps[..heeded].iter().map(|it| self.push(it.0, it.1));
        let goal = pushes.fold(at, |sum, push| sum + push);
        let terrain = self.world.terrain();
        (goal != at).then(|| terrain.step(spec.movement, at, at.toward(goal, most)))
    }

    /// Away from a unit that is `apart` from it, where the two need `room`.
    #[inline]
    fn push(&self, apart: Point, room: i32) -> Point {
        let overlap = room - apart.length();
        // Units on one spot, or in one file, part by their ids.
        let id = self.id.0;
        let bias = Point::new((id % 5) as i32 * 4 - 8, (id % 7) as i32 * 4 - 11);
        (apart + bias).resized(overlap / 2 + 1)
    }
}
