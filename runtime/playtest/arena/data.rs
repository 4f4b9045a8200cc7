//! What a pack's `data/*.toml` may say. These types are also the schema that editors are given.

mod arms;
mod check;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::arms::{Engage, Falloff, Layer, Look, WarheadData, WeaponData};
use super::figures::{LEAST_RATE, MAX_FIGURE, MAX_TICKS, cut};

/// Figures of a pack's own, for its scripts.
pub type Props = serde_json::Map<String, serde_json::Value>;

/// The arena's data. Distances are in cells, speeds in cells a second and times in ticks.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// What holds for every fight.
    pub combat: Combat,
    /// What holds for all building and selling.
    pub economy: Economy,
    /// Warheads, by id.
    pub warheads: BTreeMap<String, WarheadData>,
    /// Weapons, by id.
    pub weapons: BTreeMap<String, WeaponData>,
    /// Unit types, by id.
    pub units: BTreeMap<String, UnitData>,
}

/// What holds for every fight.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Combat {
    /// How every percentage of damage or time is made whole.
    pub rounding: Rounding,
    /// Ticks between the shots of a burst.
    pub burst_gap: u64,
    /// Ticks added to every wait, after `fire_rate`.
    pub extra_wait: u64,
    /// The most that one hit with a warhead removes.
    pub max_damage: Option<i64>,
    /// How near a moving crusher kills, in cells.
    pub crush_radius: f64,
    /// Ticks until a chronoshifted unit returns. At 0 it stays.
    pub chronoshift_ticks: u64,
}

impl Default for Combat {
    fn default() -> Self {
        Self {
            rounding: Rounding::Down,
            burst_gap: 3,
            extra_wait: 0,
            max_damage: None,
            crush_radius: 0.5,
            chronoshift_ticks: 2700,
        }
    }
}

/// How a percentage is made whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rounding {
    /// The fraction is dropped.
    Down,
    /// To the nearest, halves up.
    Nearest,
}

impl Rounding {
    fn whole(self, exact: f64) -> i64 {
        let half = if self == Self::Nearest { 0.5 } else { 0.0 };
        cut(exact + half).clamp(0, MAX_FIGURE)
    }

    /// A percentage of an amount; not below 0.
    pub fn percent(self, amount: i64, percent: f64) -> i64 {
        self.whole(amount as f64 * percent / 100.0)
    }

    /// The time that something takes at a percentage of its usual rate: the longest if it is stopped.
    pub fn at_rate(self, ticks: f64, percent: f64) -> u64 {
        match percent >= LEAST_RATE {
            true => (self.whole(ticks * 100.0 / percent) as u64).min(MAX_TICKS),
            false => MAX_TICKS,
        }
    }
}

/// What holds for all building and selling.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Economy {
    /// Ticks to build 1,000 credits of `cost`.
    pub build_ticks: f64,
    /// Percent of `cost` that a sale pays.
    pub refund: f64,
    /// How long selling a structure takes.
    pub sell_ticks: u64,
    /// Whether scenarios are Short Games unless they say otherwise.
    pub short_game: bool,
}

impl Default for Economy {
    fn default() -> Self {
        Self {
            build_ticks: 630.0,
            refund: 50.0,
            sell_ticks: 0,
            short_game: false,
        }
    }
}

fn given<const N: u32, T: From<u32>>() -> T {
    N.into()
}

fn yes() -> bool {
    true
}

/// A unit type.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UnitData {
    /// What sort of thing it is.
    pub kind: Kind,
    /// Hit points.
    pub hp: i64,
    /// For people. Its id if not given.
    pub name: Option<String>,
    /// Its base price, which may be negative.
    #[serde(default)]
    pub cost: i64,
    /// Its armour class: any name.
    #[serde(default = "no_armor")]
    pub armor: String,
    /// Cells a second.
    #[serde(default)]
    pub speed: f64,
    /// How near an enemy makes a gatherer fight or a transport unload, in cells.
    #[serde(default = "given::<5, f64>")]
    pub sight: f64,
    /// Where it can go, if not where its kind can.
    pub movement: Option<Movement>,
    /// The room it takes, in cells.
    pub radius: Option<f64>,
    /// Names for grants, filters and weapons to pick it by.
    #[serde(default)]
    pub tags: Vec<String>,
    /// Anything, for scripts.
    #[serde(default)]
    pub props: Props,
    /// A weapon's id.
    pub primary: Option<String>,
    /// A weapon's id.
    pub secondary: Option<String>,
    /// Shots in a burst, for all its weapons.
    pub burst: Option<u32>,
    /// Ticks between them, for all its weapons.
    pub burst_gap: Option<u64>,
    /// While the stat `loadout` is n, the nth replaces the slots it names.
    #[serde(default)]
    pub loadouts: Vec<Loadout>,
    /// Rounds when full. Unlimited if not given.
    pub ammo: Option<i64>,
    /// Ticks for a round to come back while it stands still.
    pub reload: Option<u64>,
    /// Ticks for a round to come back while it is docked.
    #[serde(default = "given::<30, u64>")]
    pub rearm: u64,
    /// The tags or types of the structures at which it docks when out of ammo.
    #[serde(default)]
    pub docks: Vec<String>,
    /// It keeps flying round its target.
    #[serde(default)]
    pub circles: bool,
    /// It kills the crushable enemies that it drives over.
    #[serde(default)]
    pub crusher: bool,
    /// Infantry are, unless this says otherwise.
    pub crushable: Option<bool>,
    /// The fuse, in ticks, of the charges with which it attacks structures.
    pub c4: Option<u64>,
    /// The weapon id of the mines it lays.
    pub mine: Option<String>,
    /// What goes off when it dies.
    pub death_blast: Option<DeathBlast>,
    /// Seats.
    pub passengers: Option<u32>,
    /// The kinds, tags or types that may board.
    #[serde(default = "only_infantry")]
    pub carries: Vec<String>,
    /// Ore that it can carry.
    #[serde(default)]
    pub capacity: i64,
    /// Ore gathered in a second.
    #[serde(default = "given::<25, f64>")]
    pub gather_rate: f64,
    /// Ore is delivered to this structure.
    #[serde(default)]
    pub refinery: bool,
    /// It is on build lists.
    #[serde(default = "yes")]
    pub buildable: bool,
    /// Whose build lists. Everyone's if empty.
    #[serde(default)]
    pub factions: Vec<String>,
    /// The tags or types that a house must own for that; `"a/b"` means either.
    #[serde(default)]
    pub prerequisites: Vec<String>,
    /// The kinds, tags or types that are built at this structure.
    #[serde(default)]
    pub produces: Vec<String>,
    /// The types that walk out when its sale starts.
    #[serde(default)]
    pub crew: Vec<String>,
    /// A unit that enters it is sold.
    #[serde(default)]
    pub grinder: bool,
    /// In a Short Game a house needs one such unit. Structures are, unless this says otherwise.
    pub keeps_alive: Option<bool>,
}

fn no_armor() -> String {
    "none".into()
}

fn only_infantry() -> Vec<String> {
    vec![Kind::Infantry.name().into()]
}

/// What sort of thing a unit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Infantry,
    Vehicle,
    Aircraft,
    Ship,
    Structure,
    /// A thing on the ground, such as a crate. It is nobody's target.
    Prop,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Infantry,
        Self::Vehicle,
        Self::Aircraft,
        Self::Ship,
        Self::Structure,
        Self::Prop,
    ];

    pub fn name(self) -> &'static str {
        [
            "infantry",
            "vehicle",
            "aircraft",
            "ship",
            "structure",
            "prop",
        ][self as usize]
    }
}

/// Where a unit can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Movement {
    Land,
    Water,
    Amphibious,
    Air,
    Fixed,
}

/// Other weapons for a unit's slots.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Loadout {
    /// A weapon's id.
    pub primary: Option<String>,
    /// A weapon's id.
    pub secondary: Option<String>,
}

/// What goes off when a unit dies.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeathBlast {
    /// The damage at the centre.
    pub damage: i64,
    /// A warhead's id, whose `splash` is the blast's reach.
    pub warhead: Option<String>,
}
