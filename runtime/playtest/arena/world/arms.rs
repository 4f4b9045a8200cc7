//! What a unit's weapons can do, with its bonuses counted in.

use brevet::View;

use super::Arena;
use crate::arena::figures::{LEAST_RATE, MAX_BURST, MAX_FIGURE, MAX_TICKS, THOUSANDTHS, cut};
use crate::arena::geometry::leptons;
use crate::arena::specs::WeaponSpec;
use crate::arena::words::words;

/// Whole rounds, or whole ore, from thousandths.
pub fn rounds(thousandths: i64) -> i64 {
    thousandths / THOUSANDTHS
}

impl Arena {
    /// The numbers of its primary and secondary, in its present loadout.
    pub fn loadout(&self, view: &View, slot: usize) -> [Option<usize>; 2] {
        self.spec(slot).loadouts[self.loadout_number(view, slot)]
    }

    fn loadout_number(&self, view: &View, slot: usize) -> usize {
        match self.spec(slot).loadouts.len() - 1 {
            0 => 0,
            last => cut(view.stat(self[slot].id, words().stats.loadout, 0.0)).clamp(0, last as i64)
                as usize,
        }
    }

    pub fn weapons(&self, view: &View, slot: usize) -> impl Iterator<Item = &WeaponSpec> + use<'_> {
        self.loadout(view, slot)
            .into_iter()
            .flatten()
            .map(|number| &self.specs.weapons[number])
    }

    /// The weapon with this id, or with none the unit's first.
    pub fn weapon_or_first(
        &self,
        view: &View,
        slot: usize,
        id: Option<&str>,
    ) -> Option<&WeaponSpec> {
        match id {
            Some(id) => self.specs.weapon(id),
            None => self.weapons(view, slot).next(),
        }
    }

    /// The number of its best weapon for a target: one that heals for a friend, if it has one, and
    /// otherwise one that harms, however little.
    pub fn best_weapon(&self, view: &View, slot: usize, target: usize) -> Option<usize> {
        let (spec, layer) = (self.spec(target), self.layer(target));
        let friendly = self.are_friends(slot, target);
        let merit = |number: usize| {
            let weapon = &self.specs.weapons[number];
            let suits = if weapon.heals() {
                friendly
            } else {
                slot != target
            };
            (suits && weapon.aims_at(spec, layer)).then(|| {
                (
                    weapon.heals(),
                    weapon.versus(spec),
                    !weapon.data.only.is_empty(),
                )
            })
        };
        let [primary, secondary] = self.loadout(view, slot);
        let (first, second) = (primary.and_then(merit), secondary.and_then(merit));
        if second > first {
            secondary
        } else {
            first.and(primary)
        }
    }

    /// The weapon with which it would harm an enemy or heal a friend, if it has one that does.
    pub fn useful_weapon(&self, view: &View, slot: usize, target: usize) -> Option<&WeaponSpec> {
        let weapon = &self.specs.weapons[self.best_weapon(view, slot, target)?];
        let harms = || !self.are_friends(slot, target) && weapon.versus(self.spec(target)) > 0.0;
        (weapon.heals() || harms()).then_some(weapon)
    }

    /// Whether it attacks this target with a charge.
    pub fn demolishes(&self, slot: usize, target: usize) -> bool {
        self.spec(slot).data.c4.is_some() && self.spec(target).is_structure() && slot != target
    }

    pub fn is_concealed(&self, view: &View, slot: usize) -> bool {
        let (id, statuses) = (self[slot].id, &words().statuses);
        view.has_status(id, statuses.hidden) && !view.has_status(id, statuses.revealed)
    }

    /// In leptons.
    pub fn range(&self, view: &View, slot: usize, weapon: &WeaponSpec) -> i32 {
        leptons(view.stat(self[slot].id, words().stats.range, weapon.data.range)).max(0)
    }

    pub fn base_burst(&self, slot: usize, weapon: &WeaponSpec) -> f64 {
        f64::from(self.spec(slot).data.burst.unwrap_or(weapon.data.burst))
    }

    pub fn burst(&self, view: &View, slot: usize, weapon: &WeaponSpec) -> u32 {
        let burst = view.stat(
            self[slot].id,
            words().stats.burst,
            self.base_burst(slot, weapon),
        );
        cut(burst).clamp(1, MAX_BURST.into()) as u32
    }

    pub fn burst_gap(&self, slot: usize, weapon: &WeaponSpec) -> u64 {
        let own = self.spec(slot).data.burst_gap.or(weapon.data.burst_gap);
        own.unwrap_or(self.specs.data.combat.burst_gap)
    }

    /// In percent; 0 if it is stopped.
    pub fn fire_rate(&self, view: &View, slot: usize) -> f64 {
        match view.stat(self[slot].id, words().stats.fire_rate, 100.0) {
            rate if rate >= LEAST_RATE => rate.min(MAX_FIGURE as f64),
            _ => 0.0,
        }
    }

    /// The ticks from the end of a burst to the next.
    pub fn wait(&self, view: &View, slot: usize, weapon: &WeaponSpec) -> u64 {
        let combat = &self.specs.data.combat;
        let ticks = combat
            .rounding
            .at_rate(weapon.data.rof as f64, self.fire_rate(view, slot));
        (ticks + combat.extra_wait).clamp(1, MAX_TICKS)
    }

    /// The damage or healing of a shot that leaves now.
    pub fn firepower(&self, view: &View, slot: usize, weapon: &WeaponSpec) -> i64 {
        let firepower = view.stat(self[slot].id, words().stats.firepower, 100.0);
        self.specs
            .data
            .combat
            .rounding
            .percent(weapon.data.damage.abs(), firepower)
    }

    /// In thousandths of a round; `None` if unlimited.
    pub fn ammo(&self, slot: usize) -> Option<i64> {
        let full = self.spec(slot).data.ammo? * THOUSANDTHS;
        Some((full - self[slot].arms.spent).max(0))
    }

    /// In thousandths of a round.
    pub fn ammo_per_shot(&self, view: &View, slot: usize) -> i64 {
        let rounds = view.stat(self[slot].id, words().stats.ammo_per_shot, 1.0);
        cut(rounds * THOUSANDTHS as f64).clamp(0, MAX_FIGURE)
    }

    pub fn has_ammo(&self, view: &View, slot: usize) -> bool {
        self.ammo(slot)
            .is_none_or(|ammo| ammo >= self.ammo_per_shot(view, slot))
    }

    /// Adds or takes thousandths of a round, between empty and full.
    pub fn add_ammo(&mut self, slot: usize, thousandths: i64) {
        let full = self.spec(slot).data.ammo.unwrap_or(0) * THOUSANDTHS;
        let arms = &mut self[slot].arms;
        arms.spent = (arms.spent.min(full) - thousandths).clamp(0, full);
        if arms.spent == 0 {
            (arms.reloading, arms.loaded) = (0, 0);
        }
    }
}
