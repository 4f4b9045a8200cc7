//! Warheads and weapons.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Props, given, yes};

/// How a hit fares against armour and over distance.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WarheadData {
    /// Percent of damage by armour class, 100 where not given. Below 0 it heals.
    pub versus: BTreeMap<String, f64>,
    /// When a unit shoots it at an armour class, `freely` where not given.
    pub engage: BTreeMap<String, Engage>,
    /// It also hits everything nearer than this many cells, friend or foe.
    pub splash: f64,
    /// How damage drops with distance.
    pub falloff: Falloff,
    /// The cells in one step of `halve` or `divide`.
    pub falloff_step: f64,
    /// The percent that `linear` leaves at the edge.
    pub edge_percent: f64,
    /// Anything, for scripts.
    pub props: Props,
}

impl Default for WarheadData {
    fn default() -> Self {
        Self {
            versus: BTreeMap::new(),
            engage: BTreeMap::new(),
            splash: 0.0,
            falloff: Falloff::None,
            falloff_step: 0.25,
            edge_percent: 0.0,
            props: Props::new(),
        }
    }
}

/// When a unit shoots at a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Engage {
    /// It picks such targets by itself.
    Freely,
    /// When ordered to, or while that target attacks it.
    WhenAttacked,
    /// Only when ordered to.
    WhenOrdered,
}

/// How damage drops with distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Falloff {
    /// It does not.
    None,
    /// It is halved at every step.
    Halve,
    /// It is divided by the number of steps.
    Divide,
    /// From 100% at the centre to `edge_percent` at the edge.
    Linear,
}

/// What a unit shoots, or lays as a mine.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WeaponData {
    /// For each shot. Below 0 it heals.
    pub damage: i64,
    /// Ticks from the last shot of a burst to the first of the next.
    #[serde(default = "given::<15, u64>")]
    pub rof: u64,
    /// Its reach in cells, edge included.
    #[serde(default = "given::<5, f64>")]
    pub range: f64,
    /// A warhead's id. Without one it ignores armour.
    pub warhead: Option<String>,
    /// Shots in a burst.
    #[serde(default = "given::<1, u32>")]
    pub burst: u32,
    /// Ticks between them, if not those of `[combat]`.
    pub burst_gap: Option<u64>,
    /// Cells a second. Without one it hits at once.
    pub projectile_speed: Option<f64>,
    /// It is lobbed: the further it has to go, the faster it flies.
    #[serde(default)]
    pub arcing: bool,
    /// If false, the shot lands where its target stood.
    #[serde(default = "yes")]
    pub homing: bool,
    /// Where its targets may be.
    #[serde(default = "Layer::all")]
    pub targets: Vec<Layer>,
    /// The kinds, tags or types that it is limited to.
    #[serde(default)]
    pub only: Vec<String>,
    /// The kinds, tags or types that it is never aimed at.
    #[serde(default)]
    pub except: Vec<String>,
    /// How `brevet play` draws it.
    pub look: Option<Look>,
    /// Anything, for scripts.
    #[serde(default)]
    pub props: Props,
}

/// Where a unit is, for a weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Land,
    Water,
    Air,
}

impl Layer {
    fn all() -> Vec<Self> {
        vec![Self::Land, Self::Water, Self::Air]
    }
}

/// How a shot is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    Bullet,
    Shell,
    Missile,
    Flame,
    Arc,
    Beam,
}
