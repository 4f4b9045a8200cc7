//! Follows each unit's rank from tick to tick, which costs less than recording every event.

use std::collections::BTreeMap;

use crate::{Runtime, UnitId};

use crate::tools::battle::Battle;
use crate::tools::views::Views;

/// One unit's time as one type.
pub struct Career {
    pub unit_type: String,
    pub first_rank: u32,
    pub top_rank: u32,
    began: u64,
    /// Its age at each promotion.
    promotions: Vec<u64>,
}

impl Career {
    fn begin(runtime: &Runtime, unit_type: &str, first_rank: u32) -> Self {
        Self {
            unit_type: unit_type.to_owned(),
            first_rank,
            top_rank: runtime.program().thresholds(unit_type).len() as u32,
            began: runtime.tick(),
            promotions: Vec::new(),
        }
    }

    fn rank(&self) -> u32 {
        self.first_rank + self.promotions.len() as u32
    }

    fn reach(&mut self, rank: u32, tick: u64) {
        let earned = rank.max(self.rank()) - self.first_rank;
        self.promotions.resize(earned as usize, tick - self.began);
    }

    pub fn ticks_to(&self, rank: u32) -> Option<u64> {
        let earned = rank.checked_sub(self.first_rank + 1)?;
        self.promotions.get(earned as usize).copied()
    }
}

/// The careers of one battle.
#[derive(Default)]
pub struct Roll {
    /// Ids count up from 1, so any unit after this one is new.
    newest: u32,
    serving: BTreeMap<UnitId, Career>,
    /// The careers of units that have died, or turned into another type.
    ended: Vec<Career>,
    /// By type and rank: whether an XP system has a promotion in store beyond the type's ranks.
    prospects: BTreeMap<(String, u32), bool>,
}

impl Roll {
    pub fn new(battle: &mut Battle) -> Self {
        let mut roll = Self::default();
        roll.enlist(battle.runtime());
        roll.look_ahead(battle);
        roll
    }

    /// Takes in the tick that has just been fought.
    pub fn call(&mut self, battle: &mut Battle) {
        let (runtime, tick) = (battle.runtime(), battle.tick());
        for change in battle.books().replacements() {
            let Some(career) = self.serving.get_mut(&change.unit) else {
                continue;
            };
            // Where veterancy works by replacement, a promotion is the old type's next rank.
            career.reach(change.rank + u32::from(change.is_promotion), tick);
            let next = Career::begin(runtime, &change.new_type, 0);
            self.ended.push(std::mem::replace(career, next));
        }
        self.enlist(runtime);
        for (unit, career) in &mut self.serving {
            career.reach(runtime.rank(*unit), tick);
        }
        let dead = self.serving.extract_if(.., |unit, _| !runtime.alive(*unit));
        self.ended.extend(dead.map(|(_, career)| career));
        self.look_ahead(battle);
    }

    /// Gives one more rank to each new career that can end in a promotion to another type.
    fn look_ahead(&mut self, battle: &mut Battle) {
        let tick = battle.tick();
        for (unit, career) in &mut self.serving {
            if career.began == tick && career.first_rank >= career.top_rank {
                let key = (career.unit_type.clone(), career.first_rank);
                let ask = || battle.progress(*unit).is_some();
                if *self.prospects.entry(key).or_insert_with(ask) {
                    career.top_rank = career.first_rank + 1;
                }
            }
        }
    }

    fn enlist(&mut self, runtime: &Runtime) {
        while let Some(unit_type) = runtime.type_of(UnitId(self.newest + 1)) {
            self.newest += 1;
            let unit = UnitId(self.newest);
            let career = Career::begin(runtime, unit_type, runtime.rank(unit));
            self.serving.insert(unit, career);
        }
    }

    pub fn close(mut self) -> Vec<Career> {
        self.ended.extend(self.serving.into_values());
        self.ended
    }
}

/// Leaves the careers of units that had a rank to earn. Under an XP system that does not tell its
/// progress, a promotion by replacement shows only when it happens, in any battle of any variant.
pub fn keep_promotable<'a>(battles: impl Iterator<Item = &'a mut Vec<Career>>) {
    let battles: Vec<_> = battles.collect();
    let mut highest = BTreeMap::new();
    let careers = battles.iter().flat_map(|careers| careers.iter());
    for career in careers.filter(|it| !it.promotions.is_empty() && it.rank() > it.top_rank) {
        let top = highest.entry(career.unit_type.clone()).or_insert(0);
        *top = career.rank().max(*top);
    }
    for careers in battles {
        careers.retain_mut(|career| {
            let replaced_at = highest.get(&career.unit_type).copied().unwrap_or(0);
            career.top_rank = career.top_rank.max(replaced_at);
            career.first_rank < career.top_rank
        });
    }
}
