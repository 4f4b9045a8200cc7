//! What is kept about a match beside its state.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{HouseId, UnitId};

/// What a match is, and what its units have done. A game that keeps this in its own state spares
/// the tools from tracing every event.
pub trait Books {
    /// The name of its scenario.
    fn scenario(&self) -> &str;
    /// The seed that it began with.
    fn seed(&self) -> u64;
    /// The tick at which time is up; `None` on an empty field.
    fn last_tick(&self) -> Option<u64>;
    /// What a house's units have done, by type.
    fn tallies(&self, house: HouseId) -> BTreeMap<Arc<str>, Tally>;
    /// The units that turned into another type in the last tick.
    fn replacements(&self) -> Vec<Replacement>;
}

/// What the units of one type have done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many there have been.
    pub fielded: u64,
    /// Those of them that were another type before.
    pub replacements: u64,
    /// Enemies killed.
    pub kills: u64,
    /// Their own deaths.
    pub losses: u64,
    /// Hit points taken off enemies.
    pub damage: i64,
    /// Ranks earned, and replacements that are promotions.
    pub promotions: u64,
}

impl Tally {
    /// A house's total, in which a unit counts once however often it is replaced.
    pub(crate) fn sum<'a>(tallies: impl Iterator<Item = &'a Self>) -> Self {
        tallies.fold(Self::default(), |sum, it| Self {
            fielded: (sum.fielded).saturating_add(it.fielded.saturating_sub(it.replacements)),
            replacements: 0,
            kills: sum.kills.saturating_add(it.kills),
            losses: sum.losses.saturating_add(it.losses),
            damage: sum.damage.saturating_add(it.damage),
            promotions: sum.promotions.saturating_add(it.promotions),
        })
    }
}

/// A unit's turning into another type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replacement {
    /// The unit.
    pub unit: UnitId,
    /// The rank that it had until then.
    pub rank: u32,
    /// What it became.
    pub new_type: Arc<str>,
    /// Whether that is a promotion.
    pub is_promotion: bool,
}

impl Replacement {
    /// The arguments are its fields.
    pub fn new(unit: UnitId, rank: u32, new_type: Arc<str>, is_promotion: bool) -> Self {
        Self {
            unit,
            rank,
            new_type,
            is_promotion,
        }
    }
}
