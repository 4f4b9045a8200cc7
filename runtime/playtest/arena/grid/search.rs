//! Searches of the grid, each of which counts its work.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use brevet::UnitId;

use super::{BUCKET, Entry, Grid, Houses, REGION, Region, SIDE};
use crate::arena::geometry::{Point, Rect};
use crate::arena::work::{GLANCE, JUDGE, LOOK, Work};

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub grid: &'a Grid,
    pub work: &'a Work,
}

impl Search<'_> {
    /// The first and last of the squares of one size that lie within `reach`, along each axis.
    #[inline]
    fn squares(self, at: Point, reach: i32, size: i32) -> [Point; 2] {
        let Rect { min, max } = Rect::at(at).grown(reach);
        let square = |it: Point| Point::new(it.x / size, it.y / size);
        let map = self.grid.map;
        [square(map.nearest(min)), square(map.nearest(max))]
    }

    /// Visits the buckets near a point, row by row, in runs that hold one of these houses. `visit`
    /// gets their region, their numbers and their entries.
    #[inline]
    fn buckets(
        self,
        at: Point,
        reach: i32,
        houses: Houses,
        mut visit: impl FnMut(usize, Range<usize>, &[Entry]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [first, last] = self.squares(at, reach.max(0), BUCKET);
        let (left, right, bottom) = (first.x as usize, last.x as usize, last.y as usize);
        let (side, mut y) = (SIDE as usize, first.y as usize);
        while y <= bottom {
            let (mut next_y, mut looks) = ((y / side + 1) * side, 0);
            for column in left / side..right / side + 1 {
                let number = y / side * self.grid.width as usize + column;
                let region = &self.grid.regions[number];
                looks += 1;
                let Some(buckets) = region
                    .buckets
                    .as_ref()
                    .filter(|_| region.houses & houses != 0)
                else {
                    continue;
                };
                let (row, start) = (y % side * side, column * side);
                let run = row + left.max(start) - start..row + (right + 1 - start).min(side);
                (next_y, looks) = (y + 1, looks + run.len());
                if buckets.houses()[run.clone()]
                    .iter()
                    .any(|it| it & houses != 0)
                {
                    let entries = buckets.entries(run.clone());
                    self.work.add(entries.len(), GLANCE);
                    visit(number, run, entries)?;
                }
            }
            self.work.add(looks, GLANCE);
            y = next_y;
        }
        Continue(())
    }

    /// Visits the units of these houses, but for the buried, at up to `reach` along both axes.
    #[inline]
    pub fn in_square(
        self,
        at: Point,
        reach: i32,
        houses: Houses,
        mut visit: impl FnMut(Entry) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (min, span) = (at - Point::new(reach, reach), 2 * reach.max(0) as u32);
        let is_in = |it: Point| ((it.x - min.x) as u32).max((it.y - min.y) as u32) <= span;
        self.buckets(at, reach, houses, |_, _, entries| {
            for entries in entries.chunks(u64::BITS as usize) {
                // A bit for each, since a branch for each would be guessed wrong too often.
                let bit = |bits: u64, it: &Entry| bits << 1 | u64::from(is_in(it.at));
                let mut inside = entries.iter().rfold(0, bit);
                while inside != 0 {
                    let entry = entries[inside.trailing_zeros() as usize];
                    inside &= inside - 1;
                    if entry.is_of(houses) {
                        visit(entry)?;
                    }
                }
            }
            Continue(())
        })
    }

    /// Visits the units of these houses, but for the buried, at up to `reach` from a point.
    #[inline]
    pub fn within(self, at: Point, reach: i32, houses: Houses, mut visit: impl FnMut(Entry)) {
        _ = self.in_square(at, reach, houses, |entry| {
            if entry.at.distance(at) <= reach {
                self.work.add(1, LOOK);
                visit(entry);
            }
            Continue(())
        });
    }

    /// Visits the buried units at up to `reach` from a point.
    pub fn buried_within(self, at: Point, reach: i32, mut visit: impl FnMut(Entry)) {
        if self.grid.buried.is_empty() {
            return;
        }
        _ = self.buckets(at, reach, Houses::MAX, |region, run, _| {
            let all = ((region, run.start), 0, UnitId(0))..((region, run.end), 0, UnitId(0));
            for (_, entry) in self.grid.buried.range(all) {
                self.work.add(1, LOOK);
                if entry.at.distance(at) <= reach {
                    visit(*entry);
                }
            }
            Continue(())
        });
    }

    /// The nearest unit within `reach`, but for the buried, that `wanted` accepts; of equally near
    /// ones, the oldest. Hunters count what they are asked about, so the order bears on a battle.
    pub fn nearest(
        self,
        at: Point,
        reach: i32,
        houses: Houses,
        wanted: impl FnMut(Entry) -> bool,
    ) -> Option<Entry> {
        let mut best = Best {
            at,
            houses,
            wanted,
            work: self.work,
            bound: (reach, UnitId(u32::MAX)),
            entry: None,
        };
        let home = Point::new(at.x / REGION, at.y / REGION);
        for step in 0.. {
            let [first, last] = self.squares(at, best.bound.0, REGION);
            let Rect { min, max } = Rect::at(home).grown(step);
            let (has_top, has_bottom) = (min.y >= first.y, max.y <= last.y && step > 0);
            let (has_left, has_right) = (min.x >= first.x, max.x <= last.x);
            if !(has_top || has_bottom || has_left || has_right) {
                break;
            }
            let mut visit = |x: i32, y: i32| {
                let region = &self.grid.regions[(y * self.grid.width + x) as usize];
                best.visit(region, Point::new(x * REGION, y * REGION));
            };
            let across = min.x.max(first.x)..max.x.min(last.x) + 1;
            if has_top {
                across.clone().for_each(|x| visit(x, min.y));
            }
            if has_left || has_right {
                for y in (min.y + 1).max(first.y)..max.y.min(last.y + 1) {
                    let sides = [has_left.then_some(min.x), has_right.then_some(max.x)];
                    sides.into_iter().flatten().for_each(|x| visit(x, y));
                }
            }
            if has_bottom {
                across.for_each(|x| visit(x, max.y));
            }
        }
        best.entry
    }
}

/// The nearest so far.
struct Best<'a, F> {
    at: Point,
    houses: Houses,
    wanted: F,
    work: &'a Work,
    /// The distance and id to beat.
    bound: (i32, UnitId),
    entry: Option<Entry>,
}

impl<F: FnMut(Entry) -> bool> Best<'_, F> {
    /// Whether a rectangle that holds these houses may hold a better unit.
    #[inline]
    fn worth_a_look(&self, houses: Houses, min: Point, size: Point) -> bool {
        let max = min + size;
        houses & self.houses != 0
            && Rect { min, max }.nearest(self.at).distance(self.at) <= self.bound.0
    }

    fn visit(&mut self, region: &Region, corner: Point) {
        self.work.add(1, GLANCE);
        if !self.worth_a_look(region.houses, corner, Point::new(REGION, REGION)) {
            return;
        }
        let Some(buckets) = &region.buckets else {
            return;
        };
        // Starting from the near side finds a good bound early, which spares most of the rest.
        let steps = |at: i32, corner: i32| {
            let flip = if at > corner + REGION / 2 {
                SIDE - 1
            } else {
                0
            };
            (0..SIDE).map(move |step| step ^ flip)
        };
        for y in steps(self.at.y, corner.y) {
            let row = corner + Point::new(0, y * BUCKET);
            if !self.worth_a_look(region.houses, row, Point::new(REGION, BUCKET)) {
                continue;
            }
            self.work.add(SIDE as usize, GLANCE);
            for x in steps(self.at.x, corner.x) {
                let bucket = (y * SIDE + x) as usize;
                let min = row + Point::new(x * BUCKET, 0);
                if self.worth_a_look(buckets.houses()[bucket], min, Point::new(BUCKET, BUCKET)) {
                    let entries = buckets.entries(bucket..bucket + 1);
                    self.work.add(entries.len(), GLANCE);
                    entries.iter().for_each(|it| self.consider(it));
                }
            }
        }
    }

    #[inline]
    fn consider(&mut self, entry: &Entry) {
        let rank = (entry.at.distance(self.at), entry.id);
        if rank.0 <= self.bound.0 && entry.is_of(self.houses) && rank < self.bound {
            self.work.add(1, JUDGE);
            if (self.wanted)(*entry) {
                (self.bound, self.entry) = (rank, Some(*entry));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::arena::figures::MAX_CROWD;
    use crate::arena::geometry::CELL;

    const EDGE: i32 = 100 * CELL;

    /// Most lie in one of two buckets, so that some units are buried.
    fn point() -> impl Strategy<Value = Point> {
        let points = prop_oneof![1 => (0..=EDGE, 0..=EDGE), 3 => (0..2 * BUCKET, 0..BUCKET)];
        points.prop_map(|(x, y)| Point::new(x, y))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 32,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_looking_at_every_unit(
            journeys in prop::collection::vec((point(), point(), 0..2u8), 0..2000),
            at in (0..=EDGE, 0..=EDGE).prop_map(|(x, y)| Point::new(x, y)),
            reach in 0..2 * EDGE,
            houses in 0..4u64,
        ) {
            let mut grid = Grid::new(Rect { min: Point::default(), max: Point::new(EDGE, EDGE) });
            let entry = |id, at, house| Entry { id, at, house, radius: 0, flies: false, crushable: false };
            let journeys: Vec<_> = (0..).map(UnitId).zip(journeys).collect();
            for &(id, (from, _, house)) in &journeys {
                grid.insert(entry(id, from, house));
            }
            let (mut shown, mut buried) = (Vec::new(), Vec::new());
            let mut counts = std::collections::BTreeMap::<_, usize>::new();
            for &(id, (from, to, house)) in &journeys {
                grid.relocate(entry(id, from, house), to, &mut (id.0 as u16 % 4));
                if id.0 % 5 == 0 {
                    grid.remove(entry(id, to, house));
                    continue;
                }
                let count = counts.entry((to.x / BUCKET, to.y / BUCKET, house)).or_default();
                *count += 1;
                if to.distance(at) <= reach && *count > MAX_CROWD {
                    buried.push((to.distance(at), id));
                } else if to.distance(at) <= reach && houses >> house & 1 == 1 {
                    shown.push((to.distance(at), id));
                }
            }
            let search = Search { grid: &grid, work: &Work::default() };
            let (mut found, mut dug_up) = (Vec::new(), Vec::new());
            search.within(at, reach, houses, |it| found.push((it.at.distance(at), it.id)));
            search.buried_within(at, reach, |it| dug_up.push((it.at.distance(at), it.id)));
            for list in [&mut shown, &mut buried, &mut found, &mut dug_up] {
                list.sort();
            }
            prop_assert_eq!(&found, &shown);
            prop_assert_eq!(dug_up, buried);
            let nearest_odd = search.nearest(at, reach, houses, |it| it.id.0 % 2 == 1);
            let expected_odd = shown.iter().map(|it| it.1).find(|id| id.0 % 2 == 1);
            prop_assert_eq!(nearest_odd.map(|it| it.id), expected_odd);
        }
    }
}
