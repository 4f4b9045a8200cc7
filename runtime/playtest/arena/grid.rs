//! The spatial index: units in square buckets, and buckets in regions that exist only where needed.
//!
//! Buckets and regions know which houses they hold, so a search for enemies skips friendly ground
//! at a glance. Buckets are sorted by id: the order of results depends only on where units are,
//! never on how they got there, so an index rebuilt from a save gives the same answers.

use brevet::{HouseId, UnitId};

use super::geometry::{CELL, Point, Rect, ring};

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

/// A unit on the map.
#[derive(Clone, Copy)]
pub struct Entry {
    pub id: UnitId,
    pub house: HouseId,
    pub at: Point,
    pub radius: i32,
}

#[derive(Default)]
struct Bucket {
    houses: Houses,
    entries: Vec<Entry>,
}

struct Region {
    houses: Houses,
    buckets: [Bucket; (SIDE * SIDE) as usize],
}

pub struct Grid {
    /// Touches every bucket that has held a unit, which on a large map may be a small part.
    trodden: Option<Rect>,
    /// Regions across and down.
    extent: Point,
    regions: Vec<Option<Box<Region>>>,
}

impl Grid {
    pub fn new(map: Rect) -> Self {
        let extent = Point::new(map.max.x / REGION + 1, map.max.y / REGION + 1);
        let regions = (0..extent.x * extent.y).map(|_| None).collect();
        Self {
            trodden: None,
            extent,
            regions,
        }
    }

    /// The region and the bucket in it.
    fn address(&self, at: Point) -> (usize, usize) {
        let region = at.y / REGION * self.extent.x + at.x / REGION;
        let bucket = at.y / BUCKET % SIDE * SIDE + at.x / BUCKET % SIDE;
        (region as usize, bucket as usize)
    }

    pub fn insert(&mut self, entry: Entry) {
        self.trodden = Some(
            self.trodden
                .unwrap_or(Rect::at(entry.at))
                .including(entry.at),
        );
        let (region, bucket) = self.address(entry.at);
        let region = self.regions[region].get_or_insert_with(|| {
            Box::new(Region {
                houses: 0,
                buckets: std::array::from_fn(|_| Bucket::default()),
            })
        });
        let bucket = &mut region.buckets[bucket];
        let place = bucket.entries.partition_point(|other| other.id < entry.id);
        bucket.entries.insert(place, entry);
        bucket.houses |= only(entry.house);
        region.houses |= only(entry.house);
    }

    pub fn remove(&mut self, entry: Entry) {
        let (region, bucket) = self.address(entry.at);
        let Some(region) = &mut self.regions[region] else {
            return;
        };
        let bucket = &mut region.buckets[bucket];
        bucket.entries.retain(|other| other.id != entry.id);
        if bucket.entries.is_empty() {
            // Or every bucket would keep the room of the greatest crowd that ever passed through.
            bucket.entries = Vec::new();
        }
        if !bucket
            .entries
            .iter()
            .any(|other| other.house == entry.house)
        {
            bucket.houses &= !only(entry.house);
            region.houses = region
                .buckets
                .iter()
                .fold(0, |all, bucket| all | bucket.houses);
        }
    }

    pub fn relocate(&mut self, entry: Entry, to: Point) {
        let (region, bucket) = self.address(entry.at);
        if (region, bucket) != self.address(to) {
            self.remove(entry);
            self.insert(Entry { at: to, ..entry });
        } else if let Some(region) = &mut self.regions[region] {
            let entries = &mut region.buckets[bucket].entries;
            if let Ok(place) = entries.binary_search_by_key(&entry.id, |other| other.id) {
                entries[place].at = to;
            }
        }
    }

    /// The units of these houses at up to `reach` from a point.
    pub fn within(&self, at: Point, reach: i32, houses: Houses) -> impl Iterator<Item = Entry> {
        let (square, trodden) = (
            Rect::at(at).grown(reach),
            self.trodden.unwrap_or(Rect::at(Point::default())),
        );
        let (first, last) = (trodden.nearest(square.min), trodden.nearest(square.max));
        let columns = move |y| {
            (first.x / BUCKET..=last.x / BUCKET).map(move |x| Point::new(x * BUCKET, y * BUCKET))
        };
        (first.y / BUCKET..=last.y / BUCKET)
            .flat_map(columns)
            .filter_map(move |corner| {
                let (region, bucket) = self.address(corner);
                let bucket = &self.regions[region].as_ref()?.buckets[bucket];
                (bucket.houses & houses != 0).then_some(&bucket.entries)
            })
            .flatten()
            .filter(move |entry| only(entry.house) & houses != 0 && entry.at.distance(at) <= reach)
            .copied()
    }

    /// The nearest unit within `reach` that `wanted` accepts; of equally near ones, the oldest.
    pub fn nearest(
        &self,
        at: Point,
        reach: i32,
        houses: Houses,
        wanted: impl FnMut(Entry) -> bool,
    ) -> Option<Entry> {
        let mut search = Search {
            at,
            houses,
            wanted,
            bound: (reach, UnitId(u32::MAX)),
            best: None,
        };
        let home = Point::new(at.x / REGION, at.y / REGION);
        for step in 0..self.extent.x.max(self.extent.y) {
            if (step - 1) * REGION > search.bound.0 {
                break;
            }
            for Point { x, y } in ring(step).map(|offset| home + offset) {
                if (0..self.extent.x).contains(&x)
                    && (0..self.extent.y).contains(&y)
                    && let Some(region) = &self.regions[(y * self.extent.x + x) as usize]
                {
                    search.visit(region, Point::new(x * REGION, y * REGION));
                }
            }
        }
        search.best
    }
}

struct Search<F> {
    at: Point,
    houses: Houses,
    wanted: F,
    /// The distance and id to beat.
    bound: (i32, UnitId),
    best: Option<Entry>,
}

impl<F: FnMut(Entry) -> bool> Search<F> {
    /// Whether a rectangle that holds these houses may hold a better unit.
    fn worth_a_look(&self, houses: Houses, min: Point, size: Point) -> bool {
        let nearest = || {
            Rect {
                min,
                max: min + size,
            }
            .nearest(self.at)
        };
        houses & self.houses != 0 && nearest().distance(self.at) <= self.bound.0
    }

    fn visit(&mut self, region: &Region, corner: Point) {
        if !self.worth_a_look(region.houses, corner, Point::new(REGION, REGION)) {
            return;
        }
        // Starting from the near side finds a good bound early, which spares most of the rest.
        let steps = |at: i32, corner: i32| {
            let is_far = at > corner + REGION / 2;
            (0..SIDE).map(move |step| if is_far { SIDE - 1 - step } else { step })
        };
        for y in steps(self.at.y, corner.y) {
            let row = corner + Point::new(0, y * BUCKET);
            if !self.worth_a_look(region.houses, row, Point::new(REGION, BUCKET)) {
                continue;
            }
            for x in steps(self.at.x, corner.x) {
                let bucket = &region.buckets[(y * SIDE + x) as usize];
                let min = row + Point::new(x * BUCKET, 0);
                if self.worth_a_look(bucket.houses, min, Point::new(BUCKET, BUCKET)) {
                    bucket.entries.iter().for_each(|it| self.consider(*it));
                }
            }
        }
    }

    fn consider(&mut self, entry: Entry) {
        let rank = (entry.at.distance(self.at), entry.id);
        if only(entry.house) & self.houses != 0 && rank < self.bound && (self.wanted)(entry) {
            self.bound = rank;
            self.best = Some(entry);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const EDGE: i32 = 100 * CELL;

    fn point() -> impl Strategy<Value = Point> {
        (0..=EDGE, 0..=EDGE).prop_map(|(x, y)| Point::new(x, y))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_looking_at_every_unit(
            journeys in prop::collection::vec((point(), point(), 0..3u32), 0..200),
            at in point(),
            reach in 0..EDGE,
            houses in 0..8u64,
        ) {
            let mut grid = Grid::new(Rect { min: Point::default(), max: Point::new(EDGE, EDGE) });
            let mut expected = Vec::new();
            for (id, (from, to, house)) in (0..).map(UnitId).zip(journeys) {
                let entry = Entry { id, house: HouseId(house), at: from, radius: 0 };
                grid.insert(entry);
                grid.relocate(entry, to);
                if id.0 % 5 == 0 {
                    grid.remove(Entry { at: to, ..entry });
                } else if houses >> house & 1 == 1 && to.distance(at) <= reach {
                    expected.push((to.distance(at), id));
                }
            }
            expected.sort();
            let found = grid.within(at, reach, houses).map(|it| (it.at.distance(at), it.id));
            let mut found: Vec<_> = found.collect();
            found.sort();
            prop_assert_eq!(&found, &expected);
            let nearest_odd = grid.nearest(at, reach, houses, |it| it.id.0 % 2 == 1);
            let expected_odd = expected.iter().map(|it| it.1).find(|id| id.0 % 2 == 1);
            prop_assert_eq!(nearest_odd.map(|it| it.id), expected_odd);
        }
    }
}
