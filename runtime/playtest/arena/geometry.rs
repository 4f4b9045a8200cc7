//! Points in whole leptons, 256 to a cell, so that every platform agrees on every distance.

use serde::{Deserialize, Serialize};

use super::figures::MAX_SIDE;

/// Leptons in a cell.
pub const CELL: i32 = 256;
/// Further than any two points of a map lie apart.
pub const ANYWHERE: i32 = 2 * MAX_SIDE as i32 * CELL;

/// `libm::round(number) as i32`, at a fraction of the cost.
pub fn round(number: f64) -> i32 {
    (number + 0.5_f64.next_down().copysign(number)) as i32
}

/// Cells as the nearest number of leptons, within [`ANYWHERE`].
pub fn leptons(cells: f64) -> i32 {
    round(cells * f64::from(CELL)).clamp(-ANYWHERE, ANYWHERE)
}

/// Leptons as cells, exactly.
pub fn cells(leptons: i32) -> f64 {
    f64::from(leptons) / f64::from(CELL)
}

/// The first two of a script's values, as x and y.
pub fn point(args: &[brevet::Value]) -> Point {
    Point::from_cells([&args[0], &args[1]].map(|axis| axis.as_number().unwrap_or_default()))
}

pub fn is_distance(leptons: i32) -> bool {
    (0..=ANYWHERE).contains(&leptons)
}

/// A place, or the difference of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn from_cells([x, y]: [f64; 2]) -> Self {
        Self::new(leptons(x), leptons(y))
    }

    pub fn to_cells(self) -> [f64; 2] {
        [cells(self.x), cells(self.y)]
    }

    /// A number for the cell that it lies in.
    pub fn cell(self) -> u32 {
        ((self.y / CELL) as u32) << 16 | (self.x / CELL) as u32
    }

    /// The games' distance: the larger axis difference plus half the smaller.
    pub fn distance(self, other: Self) -> i32 {
        let (across, down) = ((self.x - other.x).abs(), (self.y - other.y).abs());
        across.max(down) + across.min(down) / 2
    }

    /// The straight-line length, by which things travel.
    pub fn length(self) -> i32 {
        libm::sqrt(self.dot(self) as f64) as i32
    }

    /// Compares its `length` without working it out.
    pub fn is_shorter_than(self, length: i32) -> bool {
        self.dot(self) < i64::from(length).pow(2)
    }

    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    /// The direction of so many degrees, from east toward south.
    pub fn from_degrees(degrees: f64) -> Self {
        let (sine, cosine) = libm::sincos(degrees.to_radians());
        Self::new(leptons(16.0 * cosine), leptons(16.0 * sine))
    }

    /// Its direction in whole degrees, from 0 to 359. No direction counts as east.
    pub fn degrees(self) -> i32 {
        round(libm::atan2(self.y.into(), self.x.into()).to_degrees()).rem_euclid(360)
    }

    /// Turned by a right angle.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// The same direction at another length. No direction counts as east.
    #[inline]
    pub fn resized(self, length: i32) -> Self {
        self.rescaled(self.length(), length)
    }

    #[inline]
    fn rescaled(self, own_length: i32, length: i32) -> Self {
        let scale = match own_length {
            0 => return Self::new(length, 0),
            own => f64::from(length) / f64::from(own),
        };
        let scaled = |axis: i32| round(f64::from(axis) * scale);
        Self::new(scaled(self.x), scaled(self.y))
    }

    /// One step on the way to `goal`, and no further than it.
    #[inline]
    pub fn toward(self, goal: Self, step: i32) -> Self {
        let way = goal - self;
        match way.length() {
            length if length <= step => goal,
            length => self + way.rescaled(length, step),
        }
    }
}

impl std::ops::Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl std::ops::Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

/// The offsets on the edge of a square, `ring` steps from its centre.
pub fn ring(ring: i32) -> impl Iterator<Item = Point> {
    (-ring..=ring).flat_map(move |y| {
        let stride = if y.abs() == ring {
            1
        } else {
            2 * ring as usize
        };
        (-ring..=ring)
            .step_by(stride)
            .map(move |x| Point::new(x, y))
    })
}

/// A rectangle, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn at(point: Point) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    pub fn contains(self, point: Point) -> bool {
        self.nearest(point) == point
    }

    /// Its point that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        Point::new(
            point.x.max(self.min.x).min(self.max.x),
            point.y.max(self.min.y).min(self.max.y),
        )
    }

    pub fn grown(self, by: i32) -> Self {
        let by = Point::new(by, by);
        Self {
            min: self.min - by,
            max: self.max + by,
        }
    }

    pub fn corners(self) -> [Point; 4] {
        let Self { min, max } = self;
        [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)]
    }

    /// Whether the straight way between two points touches it.
    pub fn crossed(self, from: Point, to: Point) -> bool {
        let apart = from.x.max(to.x) < self.min.x
            || from.x.min(to.x) > self.max.x
            || from.y.max(to.y) < self.min.y
            || from.y.min(to.y) > self.max.y;
        if apart {
            return false;
        }
        let sides = self
            .corners()
            .map(|corner| (to - from).across().dot(corner - from));
        !(sides.iter().all(|side| *side > 0) || sides.iter().all(|side| *side < 0))
    }
}

#[test]
fn rounding_is_the_usual_one() {
    for half in [0.5, 1.5, 2.5, 524_287.5, 3e9_f64] {
        let near = [half.next_down(), half, half.next_up()];
        for number in near.into_iter().flat_map(|it| [it, -it]) {
            assert_eq!(round(number), libm::round(number) as i32, "{number}");
        }
    }
}
