//! What the units of a house have done, by type.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::arena::figures::MAX_COUNT;

/// What the units of one type have done.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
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

impl Tally {
    fn reached_up_to(&mut self, rank: usize) -> &mut [Reached] {
        let ranks = self.reached.len().max(rank);
        self.reached.resize(ranks, Reached::default());
        &mut self.reached[..rank]
    }

    /// Counts a unit of this age that has gone up from one rank to another.
    pub fn count_ranks(&mut self, from: u32, to: u32, age: u64) {
        self.promotions += u64::from(to - from);
        for reached in &mut self.reached_up_to(to as usize)[from as usize..] {
            reached.add(1, age);
        }
    }

    pub fn count_hit(&mut self, lost: i64, killed: bool) {
        self.damage = self.damage.saturating_add(lost);
        self.kills += u64::from(killed);
    }
}

impl Reached {
    fn add(&mut self, units: u64, ticks: u64) {
        self.units = self.units.saturating_add(units);
        self.ticks = self.ticks.saturating_add(ticks);
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tallies(BTreeMap<Arc<str>, Tally>);

impl Tallies {
    pub fn by_type(&self) -> &BTreeMap<Arc<str>, Tally> {
        &self.0
    }

    pub fn of(&mut self, type_id: &Arc<str>) -> &mut Tally {
        self.0.entry(type_id.clone()).or_default()
    }

    pub fn is_sound(&self) -> bool {
        self.0.values().all(|it| {
            let counts = [it.fielded, it.replacements, it.kills, it.losses];
            let ranks = it.reached.iter().map(|it| it.units).chain([it.promotions]);
            ranks.chain(counts).all(|count| count <= MAX_COUNT) && it.damage >= 0
        })
    }
}
