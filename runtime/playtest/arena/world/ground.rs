//! Places: where there is room, where a step leads, and what a shot or a blast reaches.

use brevet::Error;

use super::Arena;
use crate::arena::data::Movement;
use crate::arena::geometry::{CELL, Point, Rect, ring};
use crate::arena::grid::{Entry, Grid, Houses};
use crate::arena::parts::{Blast, Shot};
use crate::arena::scenario::Stance;
use crate::arena::specs::TypeSpec;
use crate::arena::terrain::Terrain;

/// A way round water is worked out afresh in one tick of so many, as its goal may move.
const ROUTE_PERIOD: u64 = 32;

impl Arena {
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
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
        let ground = self.terrain.approach(spec.movement, near) - near;
        if ground.x.abs().max(ground.y.abs()) > 2 * cells * CELL {
            return None;
        }
        let room = spec.radius + margin;
        let is_free = |spot: &Point| {
            // In a crowd the short look finds what is in the way, which spares the long one.
            let look = |reach| self.grid.within(*spot, reach, Houses::MAX);
            let mut near = look(room).chain(look(room + WIDEST));
            let is_level = |slot| self.is_airborne(slot) == (spec.movement == Movement::Air);
            let is_in_the_way = |it: Entry| {
                it.at.distance(*spot) < room + it.radius && self.slot(it.id).is_some_and(is_level)
            };
            self.terrain.admits(spec.movement, *spot) && !near.any(is_in_the_way)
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
        let near = self.terrain.approach(spec.movement, near);
        self.free_spot(spec, near, SEARCHED, margin).unwrap_or(near)
    }

    /// Moves a unit that is on the map. True if it is then in another cell.
    pub fn relocate(&mut self, slot: usize, to: Point) -> bool {
        let entry = self.entry(slot);
        self.grid.relocate(entry, to);
        self[slot].at = to;
        entry.at.cell() != to.cell()
    }

    /// Where this tick's step toward a goal ends, and the point that it heads for; `None` if the way
    /// is barred. `pace` is in 256ths of a lepton.
    pub fn next_step(
        &mut self,
        slot: usize,
        goal: Point,
        pace: i64,
        now: u64,
    ) -> Option<[Point; 2]> {
        let (movement, terrain) = (self.spec(slot).movement, &self.terrain);
        let unit = &mut self.state.units[slot];
        let (from, stride) = (unit.at, pace + i64::from(unit.motion.carry));
        unit.motion.carry = (stride & 0xff) as u8;
        unit.motion.waypoint = (!terrain.is_open(movement, from, goal)).then(|| {
            let is_good = |it: &Point| *it != from && !unit.has_turn(now, ROUTE_PERIOD);
            let kept = unit.motion.waypoint.filter(is_good);
            let turn = kept.or_else(|| terrain.waypoint(movement, from, goal));
            turn.unwrap_or(goal)
        });
        let (step, heading) = ((stride >> 8) as i32, unit.motion.waypoint.unwrap_or(goal));
        let to = terrain.step(movement, from, from.toward(heading, step));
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
        let place = |slot: usize| (self[slot].at, self.is_airborne(slot));
        let arrived = shots.fly(self.terrain.map, |id| self.on_map(id).map(place));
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
        let near = self.grid.within(at, blast.reach, Houses::MAX);
        let victims = near.filter(|it| Some(it.id) != shooter).filter_map(|it| {
            let slot = self.on_map(it.id)?;
            let is_level = blast.aloft.is_none_or(|it| it == self.is_airborne(slot));
            is_level.then_some((slot, it.at.distance(at)))
        });
        let mut victims: Vec<_> = victims.collect();
        victims.sort_unstable();
        victims
    }
}
