//! How a game shows itself.

use std::sync::Arc;

use serde_json::Value as Json;

use super::JsonMap;
use crate::{Modifier, StatId, Table, UnitId, View};

/// What a game draws and says beyond what the standard words give. Every method has a default.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Looks {
    /// More keys for each frame of the page, for the game's own painters. The page itself reads
    /// only `map.size`: cells across and down.
    fn scenery(&self) -> JsonMap {
        JsonMap::new()
    }

    /// How a type is drawn: its `radius` in cells, the `look` of its first weapon, how many barrels
    /// it has (`burst`), and whether it `hovers` or `gathers`.
    fn appearance(&self, type_id: &str) -> JsonMap {
        JsonMap::new()
    }

    /// How a weapon's shots are drawn: `bullet`, `shell`, `missile`, `flame`, `arc`, `beam` or `heal`.
    fn weapon_look(&self, weapon: &str) -> Option<&'static str> {
        None
    }

    /// What to show for a moment, of all that has happened in this tick. Each is
    /// `{ "kind": "impact", "at": [x, y] }`, with a blast's `radius`, or a ray's `from` and `look`.
    fn effects(&self) -> Vec<Json> {
        Vec::new()
    }

    /// A few words each about a unit. By default, every field that the game offers.
    fn facts(&self, unit: UnitId) -> Option<Vec<String>> {
        None
    }

    /// A unit's stats, with those of each weapon that it has. By default, every one that has a base or a modifier.
    fn stats(&self, unit: UnitId) -> Option<Vec<StatAccount>> {
        None
    }

    /// How to tell of an event that has just happened.
    fn remark(&self, event: &str, fields: &Table) -> Remark {
        Remark::default()
    }
}

pub struct Plain;

impl Looks for Plain {}

/// How an event is told.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remark {
    /// It is so common that the page leaves it out.
    pub is_hidden: bool,
    /// The page lists it under "other".
    pub is_routine: bool,
    /// Words for the end of its sentence in the page.
    pub ending: String,
    /// A line for `run`: a topic of up to six letters, and a sentence with fields in braces, as in
    /// `("build", "{unit} is built for {price}")`.
    pub headline: Option<(&'static str, &'static str)>,
}

/// One stat of a unit, from base to final.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatAccount {
    /// Its name.
    pub stat: String,
    /// For a weapon's stat.
    pub weapon: Option<Arc<str>>,
    /// Before bonuses.
    pub base: f64,
    /// Each bonus's share.
    pub modifiers: Vec<Modifier>,
    /// After them.
    pub value: f64,
    /// For a figure that follows from a stat: that stat, whose modifiers these are.
    pub through: Option<&'static str>,
}

impl StatAccount {
    /// What a unit's bonuses make of this `base`.
    pub fn new(view: &View, unit: UnitId, name: &str, stat: StatId, base: f64) -> Self {
        Self {
            stat: name.to_owned(),
            weapon: None,
            base,
            modifiers: view.modifiers(unit, stat),
            value: view.stat(unit, stat, base),
            through: None,
        }
    }
}
