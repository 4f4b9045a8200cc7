//! Waiting to fire and reloading. Each goes at the rate of the moment, so a change of rate that has
//! passed leaves nothing behind but the time that it cost.

use super::Battle;
use crate::arena::figures::{LEAST_RATE, MAX_TICKS, ROUND, THOUSANDTHS};
use crate::arena::specs::WeaponSpec;
use crate::arena::state::Pace;
use crate::arena::words::words;

impl Battle {
    /// Holds its fire for some ticks. They follow `fire_rate` as far as they are a weapon's wait,
    /// which a script may have cut or drawn out.
    pub(super) fn start_wait(&mut self, slot: usize, ticks: u64, weapon: Option<&WeaponSpec>) {
        let (world, now) = (&self.world, self.tick());
        let pace = weapon.map(|weapon| {
            let usual = world.wait(&self.rt, slot, weapon);
            let kept = ticks.min(usual);
            Pace {
                since: now,
                fire_rate: world.fire_rate(&self.rt, slot),
                left: weapon.data.rof as f64 * kept as f64 / usual as f64,
                fixed: world.specs.data.combat.extra_wait * kept / usual + ticks - kept,
            }
        });
        let arms = &mut self.world[slot].arms;
        (arms.ready_at, arms.pace) = (now + ticks, pace);
    }

    /// Obeys `unit:set_wait`.
    pub(super) fn set_wait(&mut self, slot: usize, ticks: Option<u64>) {
        if let Some(ticks) = ticks {
            return self.start_wait(slot, ticks, None);
        }
        let specs = self.world.specs.clone();
        let mut loadout = self.world.loadout(&self.rt, slot).into_iter().flatten();
        let weapon = loadout.next().map(|number| &specs.weapons[number]);
        let ticks = weapon.map_or(0, |it| self.world.wait(&self.rt, slot, it));
        self.start_wait(slot, ticks, weapon);
    }

    /// Works out the rest of its wait afresh, if its `fire_rate` has changed.
    pub(super) fn follow_fire_rate(&mut self, slot: usize) {
        let (now, fire_rate) = (self.tick(), self.world.fire_rate(&self.rt, slot));
        let rounding = self.world.specs.data.combat.rounding;
        let arms = &mut self.world[slot].arms;
        let Some(pace) = arms.pace.take_if(|it| it.fire_rate != fire_rate) else {
            return;
        };
        let left = pace.left - now.saturating_sub(pace.since) as f64 * pace.fire_rate / 100.0;
        if left > 0.0 && now < arms.ready_at {
            let ticks = rounding.at_rate(left, fire_rate) + pace.fixed;
            arms.ready_at = now + ticks.min(MAX_TICKS);
            arms.pace = Some(Pace {
                since: now,
                fire_rate,
                left,
                ..pace
            });
        }
    }

    /// Puts one tick into the next round, which takes `usual` ticks at the usual rate.
    pub(super) fn load_round(&mut self, slot: usize, usual: u64) {
        let rate = (self.rt).stat(self.world[slot].id, words().stats.reload_rate, 100.0);
        if rate < LEAST_RATE {
            return;
        }
        let rounding = self.world.specs.data.combat.rounding;
        let step = ROUND.div_ceil(rounding.at_rate(usual as f64, rate).max(1));
        let arms = &mut self.world[slot].arms;
        let ticks = 1 + std::mem::take(&mut arms.reloading);
        arms.loaded = arms.loaded.saturating_add(step.saturating_mul(ticks));
        if arms.loaded >= ROUND {
            arms.loaded = 0;
            self.world.add_ammo(slot, THOUSANDTHS);
        }
    }
}
