//! Everything about a battle that changes, as plain data. With the runtime's snapshot it is a save.
//!
//! It names types and weapons by id, so that it outlives the data it was made under. What can be
//! worked out from it, such as the spatial index, is kept elsewhere.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use brevet::{Carried, Cause, Diagnostic, HouseId, UnitId, Value};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::Step;
use super::data::Props;
use super::geometry::{Point, Rect};
use super::grid::{Entry, Houses};
use super::scenario::{Group, OrderSpec};

/// The version of this layout in saves. Format 1 is this one without the fields that have defaults.
pub const FORMAT: u32 = 2;

/// The arena's half of a snapshot.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub(super) format: u32,
    pub(super) scenario: String,
    pub(super) seed: u64,
    pub(super) dice: Dice,
    /// `None` where the battle never ends.
    pub(super) last_tick: Option<u64>,
    pub(super) outcome: Option<Outcome>,
    pub(super) short_game: bool,
    pub(super) jitter: i32,
    pub(super) props: Value,
    pub(super) size: Point,
    pub(super) water: Vec<Rect>,
    pub(super) fields: Vec<OreField>,
    pub(super) houses: Vec<House>,
    /// Oldest first. The dead stay until the end of their tick.
    pub(super) units: Vec<Unit>,
    pub(super) shots: Vec<Flight>,
    /// By cell.
    pub(super) mines: BTreeMap<u32, Mine>,
    /// By the tick at which they are due.
    pub(super) agenda: BTreeMap<u64, Vec<Deed>>,
}

impl State {
    pub(super) fn new(seed: u64, size: Point) -> Self {
        Self {
            format: FORMAT,
            scenario: String::new(),
            seed,
            dice: Dice(Pcg32::new(seed, 0)),
            last_tick: None,
            outcome: None,
            short_game: false,
            jitter: 0,
            props: brevet::Table::default().into(),
            size,
            water: Vec::new(),
            fields: Vec::new(),
            houses: Vec::new(),
            units: Vec::new(),
            shots: Vec::new(),
            mines: BTreeMap::new(),
            agenda: BTreeMap::new(),
        }
    }

    pub(super) fn map(&self) -> Rect {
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct House {
    pub name: String,
    pub faction: Option<String>,
    pub props: Props,
    pub credits: i64,
    /// Itself included.
    pub allies: Houses,
    pub base: Option<Point>,
    pub computer: bool,
    pub neutral: bool,
    /// What a computer house is yet to build before it chooses for itself.
    pub wishes: VecDeque<String>,
    pub queue: VecDeque<Build>,
    /// Groups of the scenario that are yet to arrive.
    pub awaited: u32,
    pub has_fielded: bool,
    pub has_had_keeper: bool,
    pub selling_up: bool,
    pub defeated: bool,
    pub tallies: BTreeMap<Arc<str>, Tally>,
}

/// One entry of a build queue. Its figures are 0 until it starts.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub price: i64,
    pub paid: i64,
    pub ticks: u64,
    pub progress: u64,
    pub held: bool,
    pub stalled: bool,
    /// A player asked for it, so neither the scenario's orders nor the computer may touch it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_player: bool,
}

/// What the units of one type, or of a whole house, have done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// In a house's total, a unit counts once however often it is replaced.
    pub fielded: u64,
    /// Those of them that were another type before.
    #[serde(default)]
    pub replacements: u64,
    /// Enemies killed.
    pub kills: u64,
    pub losses: u64,
    /// Hit points taken off enemies.
    pub damage: i64,
    /// Ranks earned, and replacements that are promotions.
    pub promotions: u64,
    /// By rank, from 1.
    pub reached: Vec<Reached>,
}

/// The units that earned one rank.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reached {
    pub units: u64,
    /// The sum of their ages then.
    pub ticks: u64,
}

/// What a unit does when it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    /// It seeks out the enemy, or heals, gathers, ferries or lays mines.
    #[default]
    Hunt,
    /// It stays where it is, and shoots or heals what comes into range.
    Guard,
    /// It does nothing.
    Wait,
    /// It does nothing, and does not scatter either.
    Hold,
}

impl Stance {
    const ALL: [Self; 4] = [Self::Hunt, Self::Guard, Self::Wait, Self::Hold];

    pub fn name(self) -> &'static str {
        ["hunt", "guard", "wait", "hold"][self as usize]
    }
}

impl std::str::FromStr for Stance {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self, Diagnostic> {
        let found = Self::ALL
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Diagnostic::unknown("stance", name, Self::ALL.map(Self::name)))
    }
}

/// What a unit was told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Its `target`.
    Attack,
    Gather,
    Deliver,
    /// Its `errand`.
    Errand,
}

/// Somewhere to go, and what to do there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Errand {
    Move(Point),
    Crush(UnitId),
    Enter(UnitId),
    Dock(UnitId),
    /// At the ore field with this index.
    Gather(usize),
    Deliver(UnitId),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    /// The type's place in the present data.
    #[serde(skip)]
    pub spec: usize,
    pub house: HouseId,
    pub name: Option<Arc<str>>,
    pub born: u64,
    /// The rank up to which promotions have been tallied.
    pub tallied_rank: u32,
    /// 0 once it is gone.
    pub hp: i64,
    /// Out of date while it rides in a transport.
    pub at: Point,
    pub mind: Mind,
    pub legs: Legs,
    pub arms: Arms,
    pub transport: Option<UnitId>,
    /// Oldest first.
    pub passengers: Vec<UnitId>,
    pub dock: Option<UnitId>,
    /// Ore, in thousandths.
    pub load: i64,
    /// Where a chronoshift took it from, and the tick at which it returns.
    pub shifted: Option<(Point, u64)>,
    pub being_sold: bool,
}

impl Unit {
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Whether it is alive and not a passenger.
    pub fn is_on_map(&self) -> bool {
        self.is_alive() && self.transport.is_none()
    }

    pub fn entry(&self) -> Entry {
        Entry {
            id: self.id,
            house: self.house,
            at: self.at,
        }
    }
}

/// What a unit is up to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mind {
    pub stance: Stance,
    pub order: Option<Order>,
    pub errand: Option<Errand>,
    pub target: Option<UnitId>,
    pub in_range: bool,
    /// The tick at which it next looks about.
    pub plan_at: u64,
    /// Until this tick it is not told of another crusher.
    pub warned_until: u64,
    /// A transport calls units aboard only for its first trip.
    pub has_unloaded: bool,
}

impl Mind {
    /// The name of its order, for scripts and people.
    pub fn order_name(&self) -> Option<&'static str> {
        Some(match (self.order?, self.errand) {
            (Order::Attack, _) => "attack",
            (Order::Gather, _) => "gather",
            (Order::Deliver, _) => "deliver",
            (Order::Errand, Some(Errand::Crush(_))) => "crush",
            (Order::Errand, Some(Errand::Enter(_))) => "enter",
            (Order::Errand, Some(Errand::Dock(_))) => "dock",
            (Order::Errand, _) => "move",
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Legs {
    pub moving: bool,
    /// The 256ths of a lepton left over from the last step.
    pub carry: u8,
    /// The next turn on a way round water.
    pub waypoint: Option<Point>,
    /// Where it is scattering to.
    pub sidestep: Option<Point>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arms {
    /// The tick from which it may fire.
    pub ready_at: u64,
    /// Shots fired of the present burst.
    pub fired: u32,
    /// Ammo missing from a full load, in thousandths.
    pub spent: i64,
    /// Ticks put into the next round, in a save that has no `loaded`.
    pub reloading: u64,
    /// The part of the next round that is in, of [`ROUND`](super::figures::ROUND).
    #[serde(default, skip_serializing_if = "is_zero")]
    pub loaded: u64,
    /// What is behind `ready_at`, where that follows `fire_rate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pace: Option<Pace>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A wait as it stood at one tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pace {
    pub since: u64,
    pub fire_rate: f64,
    /// The ticks that were left, at the usual rate.
    pub left: f64,
    /// The ticks after those, on which the rate has no effect.
    pub fixed: u64,
}

/// Who is behind a hit. Its house and type are kept for the tallies, since it may die first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attacker {
    pub id: UnitId,
    pub house: HouseId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
}

/// Damage on its way to one or more victims.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strike {
    pub attacker: Option<Attacker>,
    pub target: Option<UnitId>,
    pub weapon: Option<Arc<str>>,
    pub warhead: Option<Arc<str>>,
    pub amount: i64,
    pub cause: Cause,
    /// The shooter's bonuses as a shot left. Without it, those that the attacker holds act.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub carried: Option<Carried>,
    /// How the amount came about. It is kept only while tracing, so it is no part of a checksum.
    #[serde(skip)]
    pub account: Vec<Step>,
}

/// A shot in the air.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flight {
    pub strike: Strike,
    pub heals: bool,
    pub from: Point,
    pub at: Point,
    pub to: Point,
    /// It is aimed at something airborne.
    pub aloft: bool,
    pub homing: bool,
    /// Leptons a tick.
    pub speed: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mine {
    pub at: Point,
    pub layer: Attacker,
    pub weapon: Arc<str>,
    pub amount: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OreField {
    pub at: Point,
    pub radius: i32,
    /// In thousandths.
    pub ore: i64,
}

/// Something due at a later tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Arrival(Box<Group>),
    Order(Box<OrderSpec>),
    Detonation { planter: Attacker, target: UnitId },
    Return(UnitId),
    Sale { unit: UnitId, cause: Cause },
}
