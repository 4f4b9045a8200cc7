//! Places: where there is room, where a step leads, and what a shot or a blast reaches.

use std::ops::ControlFlow::{Break, Continue};

use brevet::Error;

use super::{Arena, Mark};
use crate::arena::data::{Layer, Movement};
use crate::arena::geometry::{CELL, Point, Rect, ring};
use crate::arena::grid::{Entry, Houses, Search};
use crate::arena::parts::{Blast, Shot};
use crate::arena::scenario::Stance;
use crate::arena::specs::TypeSpec;
use crate::arena::terrain::Terrain;
use crate::arena::work::{GLANCE, LOOK};

/// A way round water is worked out afresh in one tick of so many, as its goal may move.
const ROUTE_PERIOD: u64 = 32;
/// The work after which a search for a free spot gives up. Only a vast crowd takes that much.
const LONGEST_SEARCH: u64 = 2_000_000;

impl Arena {
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub fn search(&self) -> Search<'_> {
        let (grid, work) = (&self.grid, &self.work);
        Search { grid, work }
    }

    pub fn search_props(&self) -> Search<'_> {
        let (grid, work) = (&self.props, &self.work);
        Search { grid, work }
    }

    /// The point nearest to `goal` at which a unit can be.
    #[inline]
    pub fn approach(&self, movement: Movement, goal: Point) -> Point {
        let (point, waters) = (self.terrain.approach(movement, goal), self.water().len());
        self.work.add(waters, GLANCE);
        if point != goal {
            self.work.add(waters * waters, LOOK);
        }
        point
    }

    /// The map's width and height, in cells.
    pub fn size(&self) -> [f64; 2] {
        self.state.size.to_cells()
    }

    pub fn water(&self) -> &[Rect] {
        &self.state.water
    }

    pub fn add_water(&mut self, at: Point, size: Point) {
        let map = self.terrain.map;
        let (min, max) = (map.nearest(at), map.nearest(at + size));
        self.state.water.push(Rect { min, max });
        self.terrain = Terrain::new(map, &self.state.water);
        self.work.add((4 * self.water().len()).pow(3), GLANCE);
    }

    pub fn add_field(&mut self, at: Point, radius: f64, ore: i64) {
        let at = self.terrain.map.nearest(at);
        self.state.fields.add(at, radius, ore);
    }

    pub fn find_point(&self, [x, y]: [f64; 2]) -> Result<Point, Error> {
        let (point, [width, height]) = (Point::from_cells([x, y]), self.size());
        if x.is_finite() && y.is_finite() && self.terrain.map.contains(point) {
            return Ok(point);
        }
        let message = format!("[{x}, {y}] is off the map, whose size is [{width}, {height}]");
        Err(Error::Usage(message))
    }

    /// The nearest point, up to `cells` away, where a unit fits with `margin` to spare.
    pub fn free_spot(
        &self,
        spec: &TypeSpec,
        near: Point,
        cells: i32,
        margin: i32,
    ) -> Option<Point> {
        const WIDEST: i32 = 4 * CELL;
        let ground = self.approach(spec.movement, near) - near;
        if ground.x.abs().max(ground.y.abs()) > 2 * cells * CELL {
            return None;
        }
        let (room, flies) = (spec.radius + margin, spec.movement == Movement::Air);
        let reach = room + self.grid.widest().min(WIDEST);
        let last_work = self.work.total() + LONGEST_SEARCH;
        let is_free = |spot: &Point| {
            let check = |it: Entry| {
                self.work.add(1, LOOK);
                let distance = it.at.distance(*spot);
                let overlaps = distance <= reach && distance < room + it.radius;
                match overlaps && self.is_aloft(it) == flies {
                    true => Break(()),
                    false => Continue(()),
                }
            };
            self.work.add(5 + self.water().len(), GLANCE);
            self.work.total() < last_work
                && self.terrain.admits(spec.movement, *spot)
                && (self.search().in_square(*spot, reach, Houses::MAX, check)).is_continue()
        };
        (0..=cells).find_map(|step| {
            let spots = ring(step).map(|it| near + Point::new(it.x * CELL, it.y * CELL));
            spots.filter(is_free).min_by_key(|spot| spot.distance(near))
        })
    }

    /// A free spot near a point, or failing that the nearest ground that the type can stand on.
    pub fn spot_near(&self, spec: usize, near: Point, margin: i32) -> Point {
        const SEARCHED: i32 = 12;
        let spec = &self.specs.types[spec];
        let near = self.approach(spec.movement, near);
        self.free_spot(spec, near, SEARCHED, margin).unwrap_or(near)
    }

    /// Moves a unit that is on the map. True if it is then in another cell.
    #[inline]
    pub fn relocate(&mut self, slot: usize, to: Point) -> bool {
        let entry = self.entry(slot);
        let grid = match self.spec(slot).is_prop() {
            true => &mut self.props,
            false => &mut self.grid,
        };
        let unit = &mut self.state.units[slot];
        grid.relocate(entry, to, &mut unit.memo.place);
        unit.at = to;
        self.marks.relocate(entry.id, to);
        entry.at.cell() != to.cell()
    }

    /// Where this tick's step toward a goal ends, and the point that it heads for; `None` if the way
    /// is barred. `pace` is in 256ths of a lepton.
    #[inline]
    pub fn next_step(
        &mut self,
        slot: usize,
        goal: Point,
        pace: i32,
        now: u64,
    ) -> Option<[Point; 2]> {
        let (movement, terrain) = (self.spec(slot).movement, &self.terrain);
        let unit = &mut self.state.units[slot];
        let (from, stride) = (unit.at, pace + i32::from(unit.motion.carry));
        unit.motion.carry = (stride & 0xff) as u8;
        unit.motion.waypoint = (!terrain.is_open(movement, from, goal)).then(|| {
            let is_good = |it: &Point| *it != from && !unit.has_turn(now, ROUTE_PERIOD);
            let kept = unit.motion.waypoint.filter(is_good);
            let turn = kept.or_else(|| terrain.waypoint(movement, from, goal));
            turn.unwrap_or(goal)
        });
        let (step, heading) = (stride >> 8, unit.motion.waypoint.unwrap_or(goal));
        let to = terrain.step(movement, from, from.toward(heading, step));
        unit.motion.facing = heading - from;
        (to != from || step == 0).then_some([to, heading])
    }

    /// Gives up the way that it was going.
    pub fn forget_route(&mut self, slot: usize) {
        (self[slot].motion.waypoint, self[slot].motion.sidestep) = (None, None);
    }

    /// Starts a step aside: across the line to another unit, or any way at all.
    pub fn scatter(&mut self, slot: usize, from: Option<usize>) {
        let unit = &self[slot];
        if !unit.is_on_map() || unit.intent.stance == Stance::Hold || unit.motion.sidestep.is_some()
        {
            return;
        }
        let (here, movement) = (unit.at, self.spec(slot).movement);
        let (threat, dice) = (from.map(|it| self.position(it)), &mut self.state.dice);
        let aside = threat.map_or_else(|| dice.offset(CELL), |threat| (here - threat).across());
        let aside = aside.resized(if dice.roll(2) == 0 { CELL } else { -CELL });
        let mut sides = [here + aside, here - aside].into_iter();
        self[slot].motion.sidestep = sides.find(|side| self.terrain.admits(movement, *side));
    }

    /// Moves every shot on by a tick, and takes out those that arrive.
    pub fn fly_shots(&mut self) -> Vec<Shot> {
        let mut shots = std::mem::take(&mut self.state.shots);
        let place = |it: &Mark| (it.at, self.layer_of(it) == Layer::Air);
        let arrived = shots.fly(self.terrain.map, |id| self.mark_on_map(id).map(place));
        self.state.shots = shots;
        arrived
    }

    /// Takes out the mine in a unit's cell, if it is meant for that unit.
    pub fn trip_mine(&mut self, slot: usize) -> Option<Shot> {
        let unit = &self.state.units[slot];
        let mine = self.state.mines.under(unit.at)?;
        let weapon = self.specs.weapon(&mine.weapon)?;
        if self.are_allied(mine.layer.house, unit.house)
            || self.is_airborne(slot)
            || !weapon.aims_at(self.spec(slot), self.layer(slot))
        {
            return None;
        }
        let mine = self.state.mines.take(unit.at)?;
        Some(mine.into_shot(unit.id, unit.at, weapon.warhead.as_deref()))
    }

    /// The units that a blast reaches, oldest first, each with its distance. A weapon spares its owner.
    pub fn caught_in(&self, blast: &Blast) -> Vec<(usize, i32)> {
        let (strike, at) = (&blast.strike, blast.at);
        let shooter = strike.attacker_id().filter(|_| strike.weapon.is_some());
        let mut victims = Vec::new();
        let mut catch = |it: Entry| {
            if Some(it.id) != shooter && blast.aloft.is_none_or(|aloft| aloft == self.is_aloft(it))
            {
                victims.extend(self.slot(it.id).map(|slot| (slot, it.at.distance(at))));
            }
        };
        self.search()
            .within(at, blast.reach, Houses::MAX, &mut catch);
        self.search().buried_within(at, blast.reach, catch);
        victims.sort_unstable();
        victims
    }
}
