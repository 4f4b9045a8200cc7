//! Everything about a battle that changes, as plain data. With the runtime's snapshot it is a save.
//!
//! It names types and weapons by id, so that it outlives the data it was made under. What can be
//! worked out from it, such as the spatial index, is kept elsewhere.

use brevet::{HouseId, Value};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use serde::{Deserialize, Serialize};

use super::unit::Unit;
use crate::arena::geometry::{Point, Rect};
use crate::arena::parts::{Agenda, House, Mines, OreFields, Shots};

/// The version of this layout in saves. Earlier ones lack some of the fields that have defaults.
pub const FORMAT: u32 = 3;

/// The arena's half of a snapshot. Only the world may change the fields that it indexes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub format: u32,
    pub scenario: String,
    pub seed: u64,
    pub dice: Dice,
    /// `None` where the battle never ends.
    pub last_tick: Option<u64>,
    pub outcome: Option<Outcome>,
    /// The house that a script has made the winner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub victor: Option<HouseId>,
    pub short_game: bool,
    pub jitter: i32,
    pub props: Value,
    pub(super) size: Point,
    pub(super) water: Vec<Rect>,
    pub fields: OreFields,
    pub(super) houses: Vec<House>,
    /// Oldest first. In a running battle it also holds some of the dead.
    pub(super) units: Vec<Unit>,
    pub shots: Shots,
    pub mines: Mines,
    pub agenda: Agenda,
}

impl State {
    pub fn new(seed: u64, size: Point) -> Self {
        Self {
            format: FORMAT,
            scenario: String::new(),
            seed,
            dice: Dice(Pcg32::new(seed, 0)),
            last_tick: None,
            outcome: None,
            victor: None,
            short_game: false,
            jitter: 0,
            props: brevet::Table::default().into(),
            size,
            water: Vec::new(),
            fields: OreFields::default(),
            houses: Vec::new(),
            units: Vec::new(),
            shots: Shots::default(),
            mines: Mines::default(),
            agenda: Agenda::default(),
        }
    }

    pub fn map(&self) -> Rect {
        Rect {
            min: Point::default(),
            max: self.size,
        }
    }
}

/// The arena's own luck. Scripts have theirs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dice(Pcg32);

impl Dice {
    /// From 0 to one less than `sides`.
    pub fn roll(&mut self, sides: u32) -> u32 {
        ((u64::from(self.0.next_u32()) * u64::from(sides)) >> 32) as u32
    }

    /// An offset of up to `reach` along each axis.
    pub fn offset(&mut self, reach: i32) -> Point {
        let mut axis = || self.roll(2 * reach as u32 + 1) as i32 - reach;
        Point::new(axis(), axis())
    }
}

/// How a battle ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The first of the winners.
    pub winner: Option<String>,
    /// The allies that are left; none if time ran out.
    pub winners: Vec<String>,
    pub time_up: bool,
}
