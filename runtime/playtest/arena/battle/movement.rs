//! Getting about: steps, crushing, scattering, keeping apart and chronoshifts.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::figures::{self, TICKS_PER_SECOND};
use crate::arena::geometry::{ANYWHERE, CELL, Point, leptons};
use crate::arena::state::{Deed, Stance};
use crate::arena::words::words;

/// Units make room for one another in one tick of so many.
const SPREAD_PERIOD: u64 = 3;
/// The overlapping neighbours that a unit heeds, which bounds the cost of a crowd.
const HEEDED: usize = 6;
/// A way round water is worked out afresh in one tick of so many, as its goal may move.
const ROUTE_PERIOD: u64 = 32;
/// How far ahead of a crusher units notice it, and the ticks for which they then remember it.
const WARNING: (i32, u64) = (2 * CELL, 30);

impl Battle {
    /// Whether this is the unit's one tick in `period`.
    fn is_turn_of(&self, slot: usize, period: u64) -> bool {
        (self.tick() + u64::from(self.world[slot].id.0)).is_multiple_of(period)
    }

    /// Its speed, in 256ths of a lepton a tick.
    fn pace(&self, slot: usize) -> i64 {
        let per_tick = self.world.speed(&self.rt, slot) / f64::from(TICKS_PER_SECOND);
        ((per_tick * f64::from(CELL) * 256.0).round() as i64).min(i64::from(ANYWHERE) << 8)
    }

    /// Takes this tick's step toward a goal. True once it is there, or as near as it can get.
    pub(super) fn advance(&mut self, slot: usize, goal: Point) -> bool {
        let (movement, from) = (self.world.spec(slot).movement, self.world[slot].at);
        let (goal, pace) = (self.world.terrain.approach(movement, goal), self.pace(slot));
        if from == goal || self.stepped || pace == 0 {
            return from == goal;
        }
        let legs = &mut self.world[slot].legs;
        let stride = pace + i64::from(legs.carry);
        legs.carry = (stride & 0xff) as u8;
        let (step, heading) = ((stride >> 8) as i32, self.heading(slot, goal));
        let to = self
            .world
            .terrain
            .step(movement, from, from.toward(heading, step));
        if to == from && step > 0 {
            return true;
        }
        self.stepped = true;
        self.undock(slot);
        self.set_moving(slot, true);
        self.place(slot, to);
        if self.world[slot].is_alive() && self.world.is_crusher(&self.rt, slot) {
            self.drive_over(slot, heading);
        }
        to == goal
    }

    /// The goal, or the next turn on the way round the water before it.
    fn heading(&mut self, slot: usize, goal: Point) -> Point {
        let (terrain, unit) = (&self.world.terrain, &self.world[slot]);
        let movement = self.world.spec(slot).movement;
        let kept = unit
            .legs
            .waypoint
            .filter(|it| *it != unit.at && !self.is_turn_of(slot, ROUTE_PERIOD));
        let waypoint = (!terrain.is_open(movement, unit.at, goal)).then(|| {
            kept.or_else(|| terrain.waypoint(movement, unit.at, goal))
                .unwrap_or(goal)
        });
        self.world[slot].legs.waypoint = waypoint;
        waypoint.unwrap_or(goal)
    }

    /// Moves a unit that is on the map, which may set off a mine.
    pub(super) fn place(&mut self, slot: usize, to: Point) {
        let entry = self.world[slot].entry();
        self.world.grid.relocate(entry, to);
        self.world[slot].at = to;
        if entry.at.cell() != to.cell() {
            self.mention(words().events.cell_entered, &[entry.id.into()]);
            self.tread(slot);
        }
    }

    pub(super) fn set_moving(&mut self, slot: usize, moving: bool) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.legs.moving, moving) != moving {
            let fields = [unit.id.into(), moving.into()];
            self.mention(words().events.moving_changed, &fields);
        }
    }

    pub(super) fn can_crush(&self, slot: usize, other: usize) -> bool {
        let world = &self.world;
        world.spec(other).crushable
            && world[other].is_on_map()
            && !world.are_friends(slot, other)
            && !world.is_airborne(other)
            && !world.is_airborne(slot)
            && world.is_crusher(&self.rt, slot)
    }

    /// Crushes what is under a crusher, and warns what is in its path.
    fn drive_over(&mut self, slot: usize, heading: Point) {
        let (at, (ahead, memory)) = (self.world[slot].at, WARNING);
        let radius = leptons(self.world.specs.data.combat.crush_radius);
        let near = self
            .world
            .grid
            .within(at, ahead.max(radius), !self.world.allies_of(slot));
        let near = near.filter_map(|entry| self.world.on_map(entry.id));
        let mut near: Vec<_> = near.filter(|other| self.can_crush(slot, *other)).collect();
        near.sort_unstable();
        for other in near {
            let there = self.world[other].at;
            let passed_at = at.toward(heading, (there - at).length());
            if there.distance(at) <= radius {
                self.slay(other, Some(self.attacker(slot)), &Cause::new("crush"));
            } else if there.distance(passed_at) <= radius
                && self.tick() >= self.world[other].mind.warned_until
            {
                self.world[other].mind.warned_until = self.tick() + memory;
                let fields = [self.world[other].id.into(), self.world[slot].id.into()];
                self.mention(words().events.crusher_approaching, &fields);
            }
        }
    }

    /// Starts a step aside: across the line to another unit, or any way at all.
    pub(super) fn scatter(&mut self, slot: usize, from: Option<UnitId>) {
        let unit = &self.world[slot];
        if !unit.is_on_map() || unit.mind.stance == Stance::Hold || unit.legs.sidestep.is_some() {
            return;
        }
        let (here, movement) = (unit.at, self.world.spec(slot).movement);
        let threat = from
            .and_then(|from| self.world.slot(from))
            .map(|from| self.world.position(from));
        let dice = &mut self.world.state.dice;
        let aside = threat.map_or_else(|| dice.offset(CELL), |threat| (here - threat).across());
        let aside = aside.resized(if dice.roll(2) == 0 { CELL } else { -CELL });
        let mut sides = [here + aside, here - aside].into_iter();
        self.world[slot].legs.sidestep =
            sides.find(|side| self.world.terrain.admits(movement, *side));
    }

    pub(super) fn sidestep(&mut self, slot: usize) {
        if let Some(side) = self.world[slot].legs.sidestep
            && (self.advance(slot, side) || !self.stepped)
        {
            self.world[slot].legs.sidestep = None;
        }
    }

    /// Nudges a hunter out of the friends that it overlaps.
    pub(super) fn keep_distance(&mut self, slot: usize) {
        let (world, unit) = (&self.world, &self.world[slot]);
        if unit.mind.stance != Stance::Hunt
            || unit.dock.is_some()
            || !self.is_turn_of(slot, SPREAD_PERIOD)
        {
            return;
        }
        let spec = world.spec(slot);
        let most = ((self.pace(slot) * SPREAD_PERIOD as i64) >> 8).min(CELL.into()) as i32;
        if most == 0 {
            return;
        }
        let neighbours = world
            .grid
            .within(unit.at, spec.radius + CELL, world.allies_of(slot));
        let pushes = neighbours.filter_map(|entry| self.push_from(slot, world.on_map(entry.id)?));
        let push = pushes
            .take(HEEDED)
            .fold(Point::default(), |sum, push| sum + push);
        if push != Point::default() {
            let to =
                world
                    .terrain
                    .step(spec.movement, unit.at, unit.at.toward(unit.at + push, most));
            self.place(slot, to);
        }
    }

    fn push_from(&self, slot: usize, other: usize) -> Option<Point> {
        let world = &self.world;
        let apart = world[slot].at - world[other].at;
        let overlap = world.spec(slot).radius + world.spec(other).radius - apart.length();
        if overlap <= 0 || slot == other || world.is_airborne(slot) != world.is_airborne(other) {
            return None;
        }
        // Units on one spot, or in one file, part by their ids.
        let id = world[slot].id.0;
        let bias = Point::new((id % 5) as i32 * 4 - 8, (id % 7) as i32 * 4 - 11);
        Some((apart + bias).resized(overlap / 2 + 1))
    }

    pub(super) fn chronoshift(&mut self, slot: usize, to: Point, cause: &Cause) {
        let (unit, movement) = (&self.world[slot], self.world.spec(slot).movement);
        if !unit.is_on_map() || movement == Movement::Fixed {
            return;
        }
        let (id, home) = (unit.id, unit.shifted.map_or(unit.at, |(home, _)| home));
        let (event, cause) = (words().events.unit_shifted, &cause.then("chronoshift"));
        let mut fields = [
            id.into(),
            self.world.specs.data.combat.chronoshift_ticks.into(),
        ];
        if !self.ask(event, cause, &mut fields) {
            return;
        }
        let (ticks, status) = (figures::ticks(&fields[1]), words().statuses.chronoshifted);
        if ticks > 0 {
            self.world[slot].shifted = Some((home, self.tick() + ticks));
            self.schedule(ticks, Deed::Return(id));
            self.rt.add_status(&self.world, id, status, None, cause);
        }
        self.endanger_passengers(slot, None, true, cause);
        self.teleport(slot, self.world.terrain.approach(movement, to));
        self.tell(event, cause, &fields);
    }

    pub(super) fn shift_back(&mut self, id: UnitId) {
        let Some(slot) = self.world.alive(id) else {
            return;
        };
        let now = self.tick();
        // A later shift has put the return off.
        let Some((home, _)) = self.world[slot].shifted.take_if(|(_, due)| *due <= now) else {
            return;
        };
        let status = words().statuses.chronoshifted;
        self.rt
            .remove_status(&self.world, id, status, &Cause::new("chronoshift"));
        if self.world[slot].is_on_map() {
            self.teleport(slot, home);
        }
    }

    fn teleport(&mut self, slot: usize, to: Point) {
        self.undock(slot);
        let legs = &mut self.world[slot].legs;
        (legs.waypoint, legs.sidestep) = (None, None);
        self.place(slot, to);
    }
}
