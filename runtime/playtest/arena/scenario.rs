//! What a scenario file may say. These types are also its schema.

use brevet::{Diagnostic, Error};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::data::Props;
use super::figures::{MAX_CELLS, MAX_TICKS, MAX_UNITS};

/// The set-up of a battle. Positions are `[x, y]` in cells.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scenario {
    /// Its file's name, less `.toml`.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub(super) source: Option<brevet::Data>,
    /// One line for people.
    pub description: Option<String>,
    /// Varies starting places, timing and the scripts' dice.
    pub seed: u64,
    /// When time is up.
    pub seconds: f64,
    /// The map's width and height.
    pub size: [f64; 2],
    /// How far the seed moves each mobile unit's start.
    pub jitter: f64,
    /// A house is defeated when it has no `keeps_alive` unit left.
    pub short_game: Option<bool>,
    /// Anything, for scripts: `world.props`.
    pub props: Props,
    /// The sides.
    pub house: Vec<HouseSpec>,
    /// Units, or groups of them.
    pub unit: Vec<Group>,
    /// Rectangles of water.
    pub water: Vec<Water>,
    /// Ore fields.
    pub field: Vec<Field>,
    /// What units and houses are told to do, and when.
    pub order: Vec<OrderSpec>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            name: String::new(),
            source: None,
            description: None,
            seed: 1,
            seconds: 300.0,
            size: [64.0, 64.0],
            jitter: 0.5,
            short_game: None,
            props: Props::new(),
            house: Vec::new(),
            unit: Vec::new(),
            water: Vec::new(),
            field: Vec::new(),
            order: Vec::new(),
        }
    }
}

/// One player's side.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HouseSpec {
    /// What units, orders and allies call it.
    pub name: String,
    /// For grants and build lists.
    pub faction: Option<String>,
    /// Money in hand.
    pub credits: Option<i64>,
    /// Names of houses. An alliance holds both ways.
    #[serde(default)]
    pub allies: Vec<String>,
    /// Its base. Its first unit's place if not given.
    pub at: Option<[f64; 2]>,
    /// It builds and holds fire sales by itself.
    pub computer: Option<bool>,
    /// It and its units use their casts by themselves, as a computer's do.
    pub autocast: Option<bool>,
    /// Types that a computer house builds first, in this order.
    #[serde(default)]
    pub build: Vec<String>,
    /// It neither wins nor keeps the battle going.
    pub neutral: Option<bool>,
    /// Anything, for scripts: `house.props`.
    pub props: Option<Props>,
}

/// A unit, or several alike.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// The owner's name.
    pub house: String,
    /// A unit type's id.
    #[serde(rename = "type")]
    pub type_id: String,
    /// The centre of the group. Near the house's base if not given.
    pub at: Option<[f64; 2]>,
    /// How many.
    #[serde(default = "one")]
    pub count: u64,
    /// The width and height over which to spread them.
    pub area: Option<[f64; 2]>,
    /// For orders. A group shares it.
    pub name: Option<String>,
    /// The rank they start at.
    #[serde(default)]
    pub rank: u32,
    /// An award that each gets on arrival.
    pub xp: Option<i64>,
    /// Hit points, if not full.
    pub hp: Option<i64>,
    /// Rounds, if not full.
    pub ammo: Option<i64>,
    /// Ore carried.
    #[serde(default)]
    pub load: i64,
    /// The name of an earlier transport.
    pub inside: Option<String>,
    /// The name of an earlier structure.
    pub docked: Option<String>,
    /// What they do with no order.
    pub stance: Option<Stance>,
    /// The way they face, in degrees: 0 is east and 90 south.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<i32>,
    /// They stay put and do not shoot.
    #[serde(default)]
    pub hold_fire: bool,
    /// When they arrive.
    #[serde(default)]
    pub tick: u64,
    /// They arrive again after each so many ticks.
    pub every: Option<u64>,
}

impl Group {
    /// Whether its figures are safe to lay out on any map.
    pub fn is_in_bounds(&self) -> bool {
        let mut axes = self.area.iter().chain(&self.at).flatten();
        self.count <= MAX_UNITS as u64
            && self.every.is_none_or(|it| (1..=MAX_TICKS).contains(&it))
            && axes.all(|axis| (0.0..=MAX_CELLS).contains(axis))
    }
}

fn one() -> u64 {
    1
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

/// A rectangle of water.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Water {
    /// Its top left corner.
    pub at: [f64; 2],
    /// Its width and height.
    pub size: [f64; 2],
}

/// An ore field.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    /// Its centre.
    pub at: [f64; 2],
    /// In cells.
    #[serde(default = "Field::usual_radius")]
    pub radius: f64,
    /// How much it holds.
    #[serde(default = "Field::usual_ore")]
    pub ore: i64,
}

impl Field {
    pub fn usual_radius() -> f64 {
        2.0
    }

    fn usual_ore() -> i64 {
        10_000
    }
}

/// One action, for a `unit` or a `house`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OrderSpec {
    /// When it is given.
    pub tick: u64,
    /// The name of a unit or group.
    pub unit: Option<String>,
    /// The name of a house.
    pub house: Option<String>,
    /// Go there.
    pub move_to: Option<[f64; 2]>,
    /// Be there at once, for a while.
    pub chronoshift: Option<[f64; 2]>,
    /// The name of a unit to attack.
    pub attack: Option<String>,
    /// The name of a transport or grinder to enter.
    pub enter: Option<String>,
    /// The name of a structure to dock at.
    pub dock: Option<String>,
    /// Be sold, or ground up.
    pub sell: bool,
    /// Let the passengers out.
    pub unload: bool,
    /// Lay a mine.
    pub lay_mine: bool,
    /// What to do with no order from now on.
    pub stance: Option<Stance>,
    /// A status to put on it.
    pub status: Option<String>,
    /// How long the status lasts.
    pub ticks: Option<u64>,
    /// The bonus whose cast to use. A unit walks into range first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cast: Option<String>,
    /// The name of the unit that the cast is aimed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The point that the cast is aimed at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
    /// A type to add to the build queue.
    pub build: Option<String>,
    /// Hold the build in progress, or with false resume it.
    pub hold_build: Option<bool>,
    /// Cancel the build in progress.
    pub cancel_build: bool,
    /// Sell off the base.
    pub fire_sale: bool,
}

impl Scenario {
    pub fn read(file: &brevet::tools::Scenario) -> Result<Self, Error> {
        Ok(Self {
            name: file.name.clone(),
            source: Some(file.data.clone()),
            ..file.data.decode()?
        })
    }
}
