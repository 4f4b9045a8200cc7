//! Where units can stand, and how they find their way there.
//!
//! Water is a few rectangles, so a shortest way bends only at a few known points: just outside
//! their corners on land, and where two of them meet on water. The distances between those points
//! are worked out once.

use super::data::Movement;
use super::geometry::{CELL, Point, Rect};

/// How far from a corner land units pass it.
const BERTH: i32 = CELL / 2;
const NO_WAY: i32 = i32::MAX / 4;

pub struct Terrain {
    pub map: Rect,
    water: Vec<Rect>,
    on_land: Network,
    on_water: Network,
}

/// Turning points, and the length of the shortest way between each two.
#[derive(Default)]
struct Network {
    points: Vec<Point>,
    lengths: Vec<Vec<i32>>,
}

impl Terrain {
    pub fn new(map: Rect, water: &[Rect]) -> Self {
        let mut terrain = Self {
            map,
            water: water.to_vec(),
            on_land: Network::default(),
            on_water: Network::default(),
        };
        let corners = water.iter().flat_map(|rect| rect.grown(BERTH).corners());
        terrain.on_land = terrain.network(Movement::Land, corners);
        let pairs = water.iter().enumerate();
        let pairs = pairs.flat_map(|(n, a)| water[..n].iter().map(move |b| (a, b)));
        let straits = pairs.filter_map(|(a, b)| {
            let (min, max) = (a.nearest(b.min), a.nearest(b.max));
            let middle = Point::new(min.x.midpoint(max.x), min.y.midpoint(max.y));
            b.contains(middle).then_some(middle)
        });
        terrain.on_water = terrain.network(Movement::Water, straits.take(4 * water.len()));
        terrain
    }

    fn network(&self, movement: Movement, points: impl Iterator<Item = Point>) -> Network {
        let points: Vec<_> = points
            .filter(|point| self.admits(movement, *point))
            .collect();
        let row = |from: &Point| {
            points
                .iter()
                .map(|to| self.leg(movement, *from, *to))
                .collect()
        };
        let mut lengths: Vec<Vec<i32>> = points.iter().map(row).collect();
        for via in 0..points.len() {
            let onward = lengths[via].clone();
            for row in &mut lengths {
                let first = row[via];
                for (length, second) in row.iter_mut().zip(&onward) {
                    *length = (*length).min(first + second);
                }
            }
        }
        Network { points, lengths }
    }

    /// The length of the straight way, if it is open.
    fn leg(&self, movement: Movement, from: Point, to: Point) -> i32 {
        if self.is_open(movement, from, to) {
            (to - from).length()
        } else {
            NO_WAY
        }
    }

    pub fn is_water(&self, point: Point) -> bool {
        self.water.iter().any(|rect| rect.contains(point))
    }

    /// Whether a unit can be at this point.
    #[inline]
    pub fn admits(&self, movement: Movement, point: Point) -> bool {
        self.map.contains(point)
            && match movement {
                Movement::Land | Movement::Fixed => !self.is_water(point),
                Movement::Water => self.water.is_empty() || self.is_water(point),
                Movement::Amphibious | Movement::Air => true,
            }
    }

    /// Whether a unit can go straight from one point to the other.
    #[inline]
    pub fn is_open(&self, movement: Movement, from: Point, to: Point) -> bool {
        let mut water = self.water.iter();
        match movement {
            _ if self.water.is_empty() => true,
            Movement::Land => !water.any(|rect| rect.crossed(from, to)),
            Movement::Water => water.any(|rect| rect.contains(from) && rect.contains(to)),
            _ => true,
        }
    }

    /// The point nearest to `goal` at which a unit can be.
    #[inline]
    pub fn approach(&self, movement: Movement, goal: Point) -> Point {
        let goal = self.map.nearest(goal);
        match self.admits(movement, goal) {
            true => goal,
            false => self.nearest_shore(movement, goal),
        }
    }

    fn nearest_shore(&self, movement: Movement, goal: Point) -> Point {
        let shores = self.water.iter().flat_map(|rect| {
            let Rect { min, max } = rect.grown(BERTH / 4);
            let inside = rect.nearest(goal);
            [
                inside,
                Point { x: min.x, ..inside },
                Point { x: max.x, ..inside },
                Point { y: min.y, ..inside },
                Point { y: max.y, ..inside },
            ]
        });
        let shores = shores.filter(|point| self.admits(movement, *point));
        shores
            .min_by_key(|point| point.distance(goal))
            .unwrap_or(goal)
    }

    /// Where to head first on the shortest way to `goal`; `None` if there is no way.
    pub fn waypoint(&self, movement: Movement, from: Point, goal: Point) -> Option<Point> {
        let network = if movement == Movement::Water {
            &self.on_water
        } else {
            &self.on_land
        };
        let to_goal = network
            .points
            .iter()
            .map(|point| self.leg(movement, *point, goal));
        let to_goal: Vec<_> = to_goal.collect();
        let ways = network
            .points
            .iter()
            .zip(&network.lengths)
            .filter_map(|(point, lengths)| {
                let rest = lengths
                    .iter()
                    .zip(&to_goal)
                    .map(|(between, last)| between + last)
                    .min()?;
                let length = self.leg(movement, from, *point) + rest;
                (*point != from && length < NO_WAY).then_some((length, *point))
            });
        ways.min_by_key(|way| way.0).map(|way| way.1)
    }

    /// The end of a step, slid along the shore if the step would cross it. A unit that was put
    /// where it cannot be may go anywhere.
    #[inline]
    pub fn step(&self, movement: Movement, from: Point, to: Point) -> Point {
        let to = self.map.nearest(to);
        match self.water.is_empty() {
            true => to,
            false => self.step_by_water(movement, from, to),
        }
    }

    fn step_by_water(&self, movement: Movement, from: Point, to: Point) -> Point {
        let allowed = |end: &Point| match movement {
            Movement::Land => self.is_open(movement, from, *end),
            _ => self.admits(movement, *end),
        };
        if allowed(&to) || !self.admits(movement, from) {
            return to;
        }
        let slides = [Point { y: from.y, ..to }, Point { x: from.x, ..to }];
        slides
            .into_iter()
            .find(|end| *end != from && allowed(end))
            .unwrap_or(from)
    }
}
