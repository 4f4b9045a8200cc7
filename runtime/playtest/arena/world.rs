//! The world that is lent to the runtime: the state, the data, and the indexes over them.
//!
//! Within a tick a unit is known by its *slot*, its place in the state's list, which holds until
//! [`Arena::sweep`] takes out the dead. The indexes follow from the state alone.

mod answers;
mod arms;
mod soundness;

use std::rc::Rc;

use brevet::{HouseId, UnitId, View};
use rustc_hash::FxHashMap;

pub use answers::{Answer, answers};
pub use arms::rounds;

use super::data::{Layer, Movement};
use super::figures::{MAX_FIGURE, cut};
use super::geometry::{ANYWHERE, CELL, Point, leptons, ring};
use super::grid::{Grid, Houses, only};
use super::specs::{Specs, TypeSpec};
use super::state::{House, State, Unit};
use super::terrain::Terrain;
use super::words::words;

pub struct Arena {
    pub state: State,
    pub specs: Rc<Specs>,
    pub terrain: Terrain,
    pub grid: Grid,
    /// By house.
    pub rosters: Vec<Roster>,
    /// Only ever looked up, so its order does not matter.
    slots: FxHashMap<UnitId, usize>,
    dead: usize,
}

/// What a house has alive.
#[derive(Clone, Default)]
pub struct Roster {
    pub units: usize,
    /// Those that keep it in a Short Game.
    pub keepers: usize,
    /// Oldest first.
    pub structures: Vec<UnitId>,
}

impl Arena {
    /// Indexes a sound state, or names a type of its units that the data lacks.
    pub fn new(mut state: State, specs: Rc<Specs>) -> Result<Self, String> {
        let mut units = std::mem::take(&mut state.units);
        for unit in &mut units {
            unit.spec = specs
                .type_number(&unit.type_id)
                .ok_or_else(|| unit.type_id.to_string())?;
        }
        let mut arena = Self::without_units(state, specs);
        units.into_iter().for_each(|unit| _ = arena.admit(unit));
        Ok(arena)
    }

    pub fn without_units(state: State, specs: Rc<Specs>) -> Self {
        Self {
            terrain: Terrain::new(state.map(), &state.water),
            grid: Grid::new(state.map()),
            rosters: vec![Roster::default(); state.houses.len()],
            slots: FxHashMap::default(),
            dead: 0,
            state,
            specs,
        }
    }

    /// Adds a unit, which is younger than all the others.
    pub fn admit(&mut self, unit: Unit) -> usize {
        let slot = self.state.units.len();
        if unit.is_on_map() {
            self.grid.insert(unit.entry());
        }
        self.slots.insert(unit.id, slot);
        self.state.units.push(unit);
        self.enrol(slot);
        slot
    }

    /// Puts a unit on its house's roster.
    pub fn enrol(&mut self, slot: usize) {
        let unit = &self.state.units[slot];
        let spec = &self.specs.types[unit.spec];
        let roster = &mut self.rosters[unit.house.0 as usize];
        roster.units += 1;
        roster.keepers += usize::from(spec.keeps_alive);
        if spec.is_structure() {
            let place = roster.structures.partition_point(|id| *id < unit.id);
            roster.structures.insert(place, unit.id);
        }
        let house = &mut self.state.houses[unit.house.0 as usize];
        house.has_fielded = true;
        house.has_had_keeper |= spec.keeps_alive;
    }

    /// Undoes [`Self::enrol`].
    pub fn strike_off(&mut self, slot: usize) {
        let unit = &self.state.units[slot];
        let roster = &mut self.rosters[unit.house.0 as usize];
        roster.units -= 1;
        roster.keepers -= usize::from(self.specs.types[unit.spec].keeps_alive);
        if let Ok(place) = roster.structures.binary_search(&unit.id) {
            roster.structures.remove(place);
        }
    }

    /// Ends a living unit. It still answers until the next sweep.
    pub fn retire(&mut self, slot: usize) {
        self.strike_off(slot);
        let (id, at) = (self[slot].id, self.position(slot));
        match self[slot]
            .transport
            .and_then(|transport| self.slot(transport))
        {
            Some(transport) => self[transport].passengers.retain(|other| *other != id),
            None => self.grid.remove(self.state.units[slot].entry()),
        }
        self[slot].at = at;
        self[slot].hp = 0;
        self.dead += 1;
    }

    /// Forgets the dead, which changes the slots of the living.
    pub fn sweep(&mut self) {
        if std::mem::take(&mut self.dead) > 0 {
            self.state.units.retain(Unit::is_alive);
            self.slots.clear();
            self.slots
                .extend(self.state.units.iter().map(|unit| unit.id).zip(0..));
        }
    }

    pub fn living(&self) -> usize {
        self.state.units.len() - self.dead
    }

    /// The slot of a unit that is alive, or died in this tick.
    pub fn slot(&self, id: UnitId) -> Option<usize> {
        self.slots.get(&id).copied()
    }

    pub fn alive(&self, id: UnitId) -> Option<usize> {
        self.slot(id).filter(|slot| self[*slot].is_alive())
    }

    pub fn on_map(&self, id: UnitId) -> Option<usize> {
        self.slot(id).filter(|slot| self[*slot].is_on_map())
    }

    pub fn spec(&self, slot: usize) -> &TypeSpec {
        &self.specs.types[self[slot].spec]
    }

    /// A unit, then what it rides in, and so on outward.
    pub fn carriers(&self, slot: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(slot), |slot| self.slot(self[*slot].transport?))
    }

    /// Where a unit is, or what it rides in.
    pub fn position(&self, slot: usize) -> Point {
        self[self.carriers(slot).last().unwrap_or(slot)].at
    }

    pub fn is_airborne(&self, slot: usize) -> bool {
        let unit = &self[slot];
        self.spec(slot).movement == Movement::Air && unit.dock.is_none() && unit.transport.is_none()
    }

    pub fn layer(&self, slot: usize) -> Layer {
        match self.spec(slot).movement {
            _ if self.is_airborne(slot) => Layer::Air,
            Movement::Water => Layer::Water,
            Movement::Land | Movement::Air => Layer::Land,
            _ if self.terrain.is_water(self[slot].at) => Layer::Water,
            _ => Layer::Land,
        }
    }

    /// How near another unit must be to touch this one: a cell from its edge.
    pub fn contact(&self, slot: usize) -> i32 {
        self.spec(slot).radius + CELL
    }

    pub fn touches(&self, slot: usize, other: usize) -> bool {
        self[slot].at.distance(self[other].at) <= self.contact(other)
    }

    pub fn allies_of(&self, slot: usize) -> Houses {
        self[self[slot].house].allies
    }

    pub fn are_allied(&self, one: HouseId, other: HouseId) -> bool {
        self[one].allies & only(other) != 0
    }

    pub fn are_friends(&self, slot: usize, other: usize) -> bool {
        self.are_allied(self[slot].house, self[other].house)
    }

    pub fn house_ids(&self) -> impl Iterator<Item = HouseId> + use<> {
        (0..self.state.houses.len() as u32).map(HouseId)
    }

    pub fn has_house(&self, house: HouseId) -> bool {
        (house.0 as usize) < self.state.houses.len()
    }

    pub fn roster(&self, house: HouseId) -> &Roster {
        &self.rosters[house.0 as usize]
    }

    /// Where a house's units appear that have no other place.
    pub fn base(&self, house: HouseId) -> Point {
        const QUARTERS: [(i32, i32); 8] = [
            (1, 2),
            (3, 2),
            (2, 1),
            (2, 3),
            (1, 1),
            (3, 3),
            (3, 1),
            (1, 3),
        ];
        let (size, (x, y)) = (self.state.size, QUARTERS[house.0 as usize % QUARTERS.len()]);
        // In a test, units that are given no place should be within range of one another.
        let fallback = match self.state.last_tick {
            None => Point::new(32 * CELL, 32 * CELL),
            Some(_) => Point::new(size.x * x / 4, size.y * y / 4),
        };
        self[house].base.unwrap_or(fallback)
    }

    /// A house's structures that are not being sold, oldest first.
    pub fn structures(&self, house: HouseId) -> impl Iterator<Item = usize> {
        let slots = self
            .roster(house)
            .structures
            .iter()
            .filter_map(|id| self.on_map(*id));
        slots.filter(|slot| !self[*slot].being_sold)
    }

    /// The nearest such structure of a unit's house.
    pub fn nearest_structure(
        &self,
        slot: usize,
        wanted: impl Fn(&TypeSpec) -> bool,
    ) -> Option<usize> {
        let found = self
            .structures(self[slot].house)
            .filter(|other| wanted(self.spec(*other)));
        found.min_by_key(|other| self[*other].at.distance(self[slot].at))
    }

    /// Whether a house has lost, by the rules of the match.
    pub fn is_beaten(&self, id: HouseId) -> bool {
        let (house, roster) = (&self[id], self.roster(id));
        let wiped_out = house.has_fielded && roster.units == 0 && house.awaited == 0;
        let baseless = self.state.short_game && house.has_had_keeper && roster.keepers == 0;
        house.defeated || !house.neutral && (wiped_out || baseless)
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
            self.terrain.admits(spec.movement, *spot)
                && !near.any(|other| {
                    self.slot(other.id).is_some_and(|slot| {
                        other.at.distance(*spot) < room + self.spec(slot).radius
                            && self.is_airborne(slot) == (spec.movement == Movement::Air)
                    })
                })
        };
        (0..=cells).find_map(|step| {
            let spots = ring(step).map(|it| near + Point::new(it.x * CELL, it.y * CELL));
            spots.filter(is_free).min_by_key(|spot| spot.distance(near))
        })
    }

    /// A free spot near a point, or failing that the nearest ground that the unit can stand on.
    pub fn spot_near(&self, spec: &TypeSpec, near: Point, margin: i32) -> Point {
        const SEARCHED: i32 = 12;
        let near = self.terrain.approach(spec.movement, near);
        self.free_spot(spec, near, SEARCHED, margin).unwrap_or(near)
    }

    pub fn max_hp(&self, view: &View, slot: usize) -> i64 {
        let base = self.spec(slot).data.hp as f64;
        cut(view.stat(self[slot].id, words().stats.max_hp, base)).clamp(1, MAX_FIGURE)
    }

    /// Cells a second.
    pub fn speed(&self, view: &View, slot: usize) -> f64 {
        match self.spec(slot) {
            spec if spec.movement == Movement::Fixed => 0.0,
            spec => view
                .stat(self[slot].id, words().stats.speed, spec.data.speed)
                .max(0.0),
        }
    }

    /// In leptons.
    pub fn sight(&self, view: &View, slot: usize) -> i32 {
        let base = self.spec(slot).data.sight;
        leptons(view.stat(self[slot].id, words().stats.sight, base)).clamp(0, ANYWHERE)
    }

    pub fn capacity(&self, view: &View, slot: usize) -> i64 {
        let base = self.spec(slot).data.capacity as f64;
        cut(view.stat(self[slot].id, words().stats.capacity, base)).clamp(0, MAX_FIGURE)
    }

    pub fn is_crusher(&self, view: &View, slot: usize) -> bool {
        let base = f64::from(self.spec(slot).data.crusher);
        view.stat(self[slot].id, words().stats.crusher, base) >= 1.0
    }
}

impl std::ops::Index<usize> for Arena {
    type Output = Unit;

    fn index(&self, slot: usize) -> &Unit {
        &self.state.units[slot]
    }
}

impl std::ops::IndexMut<usize> for Arena {
    fn index_mut(&mut self, slot: usize) -> &mut Unit {
        &mut self.state.units[slot]
    }
}

impl std::ops::Index<HouseId> for Arena {
    type Output = House;

    fn index(&self, house: HouseId) -> &House {
        &self.state.houses[house.0 as usize]
    }
}

impl std::ops::IndexMut<HouseId> for Arena {
    fn index_mut(&mut self, house: HouseId) -> &mut House {
        &mut self.state.houses[house.0 as usize]
    }
}
