//! The components of a unit.

use bevy_ecs::prelude::*;
use brevet::{HouseId, UnitId};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    pub type_id: String,
    pub house: HouseId,
}

/// Its `x` and `y`, in cells.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position(pub [f64; 2]);

impl Position {
    /// Not by `hypot`, whose last digit differs between machines.
    pub fn distance(self, other: Self) -> f64 {
        let [x, y] = [0, 1].map(|axis| other.0[axis] - self.0[axis]);
        libm::sqrt(x * x + y * y)
    }

    /// Goes at most this far toward a place, and gives how far that was.
    pub fn approach(&mut self, goal: Self, cells: f64) -> f64 {
        let gap = self.distance(goal);
        if gap <= cells {
            *self = goal;
            return gap;
        }
        self.0 = [0, 1].map(|axis| self.0[axis] + (goal.0[axis] - self.0[axis]) * cells / gap);
        cells
    }
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Health {
    pub hp: i64,
    pub shield: i64,
}

/// Litres in its tank.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Fuel(pub f64);

#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Gun {
    /// The nearest enemy in sight.
    pub target: Option<UnitId>,
    /// Ticks until it can fire.
    pub wait: u32,
}

/// The worth of what it has yet to deliver.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Cargo(pub i64);

/// It keeps to the road. A unit with no route hunts instead.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Route {
    /// The bend that it is making for.
    pub next: usize,
    /// Whether it has been said to have run dry.
    pub is_dry: bool,
}

/// It rides in this unit: it can shoot, and cannot be shot at.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Aboard(pub UnitId);

/// The names of all that bonuses can modify.
pub const STATS: [&str; 5] = ["speed", "range", "thirst", "shield", "firepower"];

/// Those that systems read, with bonuses. They are worked out each tick, so no save holds them.
#[derive(Component, Clone, Copy, Default)]
pub struct Stats {
    pub speed: f64,
    pub range: f64,
    pub thirst: f64,
    pub shield: i64,
}

impl Stats {
    pub fn new(stat: impl Fn(&str) -> f64) -> Self {
        Self {
            speed: stat("speed"),
            range: stat("range"),
            thirst: stat("thirst"),
            shield: stat("shield") as i64,
        }
    }
}
