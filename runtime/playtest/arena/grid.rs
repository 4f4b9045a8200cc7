//! The spatial index: units in square buckets, and buckets in regions that exist only where needed.
//!
//! Buckets and regions know which houses they hold, so a search for enemies skips friendly ground
//! at a glance. A bucket shows only the oldest `MAX_CROWD` units of each house, and the rest are
//! *buried*, so no crowd makes a search or a step slow. All is sorted by id: results depend only on
//! where units are, never on how they got there, so an index rebuilt from a save gives the same.

mod buckets;
mod search;

use std::collections::BTreeMap;

use brevet::{HouseId, UnitId};

pub use search::Search;

use super::geometry::{CELL, Point, Rect};
use buckets::Buckets;

const BUCKET: i32 = 4 * CELL;
/// Buckets along a region's side.
const SIDE: i32 = 8;
const REGION: i32 = SIDE * BUCKET;

/// A set of houses, one bit each.
pub type Houses = u64;

/// The set of one house.
pub fn only(house: HouseId) -> Houses {
    1 << house.0
}

/// A unit on the map, with enough of its type that most searches need not look it up.
#[derive(Clone, Copy)]
pub struct Entry {
    pub id: UnitId,
    pub at: Point,
    pub radius: i32,
    pub house: u8,
    /// It is airborne unless it is docked.
    pub flies: bool,
    pub crushable: bool,
}

impl Entry {
    fn is_of(&self, houses: Houses) -> bool {
        houses >> self.house & 1 == 1
    }
}

#[derive(Default)]
struct Region {
    houses: Houses,
    /// Only while it holds a unit.
    buckets: Option<Box<Buckets>>,
}

/// A region, and a bucket in it.
type Address = (usize, usize);

pub struct Grid {
    map: Rect,
    /// Regions across.
    width: i32,
    regions: Vec<Region>,
    buried: BTreeMap<(Address, u8, UnitId), Entry>,
    /// How many units have each radius.
    radii: BTreeMap<i32, usize>,
}

impl Grid {
    pub fn new(map: Rect) -> Self {
        let (width, height) = (map.max.x / REGION + 1, map.max.y / REGION + 1);
        Self {
            map,
            width,
            regions: (0..width * height).map(|_| Region::default()).collect(),
            buried: BTreeMap::new(),
            radii: BTreeMap::new(),
        }
    }

    #[inline]
    fn address(&self, at: Point) -> Address {
        let (x, y) = (
            at.x as usize / BUCKET as usize,
            at.y as usize / BUCKET as usize,
        );
        let (side, width) = (SIDE as usize, self.width as usize);
        (y / side * width + x / side, y % side * side + x % side)
    }

    /// The greatest radius of a unit on the map.
    pub fn widest(&self) -> i32 {
        self.radii.last_key_value().map_or(0, |(radius, _)| *radius)
    }

    pub fn insert(&mut self, entry: Entry) {
        *self.radii.entry(entry.radius).or_default() += 1;
        self.put_in(entry);
    }

    pub fn remove(&mut self, entry: Entry) {
        if let Some(count) = self.radii.remove(&entry.radius).filter(|count| *count > 1) {
            self.radii.insert(entry.radius, count - 1);
        }
        self.take_out(entry);
    }

    /// `hint` is for the grid to keep a note in. Any will do.
    #[inline]
    pub fn relocate(&mut self, entry: Entry, to: Point, hint: &mut u16) {
        let address = self.address(entry.at);
        if address != self.address(to) {
            self.take_out(entry);
            return self.put_in(Entry { at: to, ..entry });
        }
        let buckets = self.regions[address.0].buckets.as_mut();
        let shown = buckets.and_then(|it| it.get_mut(address.1, entry.id, hint));
        if let Some(own) = shown.or_else(|| self.buried.get_mut(&(address, entry.house, entry.id)))
        {
            own.at = to;
        }
    }

    fn put_in(&mut self, entry: Entry) {
        let address = self.address(entry.at);
        let region = &mut self.regions[address.0];
        region.houses |= 1 << entry.house;
        let buckets = region
            .buckets
            .get_or_insert_with(|| Box::new(Buckets::new()));
        if let Some(last) = buckets.add(address.1, entry) {
            self.buried.insert((address, last.house, last.id), last);
        }
    }

    fn take_out(&mut self, Entry { id, at, house, .. }: Entry) {
        let address = self.address(at);
        let region = &mut self.regions[address.0];
        let Some(buckets) = &mut region.buckets else {
            return;
        };
        if buckets.take(address.1, id).is_none() {
            self.buried.remove(&(address, house, id));
            return;
        }
        let own = (address, house, id)..=(address, house, UnitId(u32::MAX));
        let next = self.buried.range(own).next().map(|(key, _)| *key);
        if let Some(unburied) = next.and_then(|key| self.buried.remove(&key)) {
            buckets.add(address.1, unburied);
        }
        if buckets.houses()[address.1] >> house & 1 == 0 {
            region.houses = buckets.houses().iter().fold(0, |all, it| all | it);
            region.buckets.take_if(|_| region.houses == 0);
        }
    }
}
