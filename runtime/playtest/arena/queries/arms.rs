//! What a unit's weapons can do.

use super::UnitRef;
use crate::arena::figures::{LEAST_RATE, MAX_BURST, MAX_FIGURE, MAX_TICKS, THOUSANDTHS, cut};
use crate::arena::geometry::leptons;
use crate::arena::parts::UsualWait;
use crate::arena::specs::{Weapon, WeaponSpec};
use crate::arena::words::words;
use crate::arena::world::{Aim, Mark, Sort};

impl<'a> UnitRef<'a> {
    fn loadout_number(&self) -> usize {
        match self.spec().loadouts.len() as i64 - 1 {
            0 => 0,
            last => cut(self.stat(words().stats.loadout, 0.0)).clamp(0, last) as usize,
        }
    }

    /// Its primary and secondary, in its present loadout.
    #[inline]
    pub fn loadout(&self) -> [Option<&'a Weapon>; 2] {
        let [primary, secondary] = &self.spec().loadouts[self.loadout_number()];
        [primary.as_ref(), secondary.as_ref()]
    }

    pub fn weapons(&self) -> impl Iterator<Item = &'a Weapon> + use<'a> {
        self.loadout().into_iter().flatten()
    }

    /// The weapon with this id, or with none its first.
    pub fn weapon_or_first(&self, id: Option<&str>) -> Option<&'a Weapon> {
        id.map_or_else(|| self.weapons().next(), |id| self.world.specs.weapon(id))
    }

    /// One that heals for a friend, if it has one, and otherwise one that harms, however little.
    pub fn best_weapon(&self, target: &Self) -> Option<&'a Weapon> {
        let (spec, layer) = (target.spec(), self.world.layer(target.slot));
        let suits = |weapon: &&Weapon| match weapon.heals() {
            true => self.is_friend(target) && weapon.aims_at(spec, layer),
            false => self.slot != target.slot && weapon.aims_at(spec, layer),
        };
        let merit = |it: &WeaponSpec| (it.heals(), it.versus(spec), !it.data.only.is_empty());
        let [primary, secondary] = self.loadout();
        match (primary.filter(suits), secondary.filter(suits)) {
            (Some(first), Some(second)) if merit(second) > merit(first) => secondary,
            (first, second) => first.or(second),
        }
    }

    #[inline]
    pub fn sort_of(&self, target: &Mark) -> Sort {
        Sort {
            type_number: target.type_number,
            layer: self.world.layer_of(target),
            is_friend: self.is_friend_of(target),
            is_itself: self.id == target.id,
        }
    }

    /// Its best weapon for a target, in a form that can be kept.
    pub fn aim(&self, target: usize, sort: Sort) -> Option<Aim> {
        let weapon = self.best_weapon(&self.other(target))?;
        Some(Aim {
            sort,
            loadout: self.loadout_number() as u32,
            is_secondary: !self.loadout()[0].is_some_and(|it| Weapon::ptr_eq(it, weapon)),
            heals: weapon.heals(),
            range: self.range(weapon),
        })
    }

    pub fn weapon_of(&self, aim: Aim) -> Option<&'a Weapon> {
        self.spec().loadouts[aim.loadout as usize][usize::from(aim.is_secondary)].as_ref()
    }

    /// The weapon with which it would harm an enemy or heal a friend, if it has one that does.
    pub fn useful_weapon(&self, target: &Self) -> Option<&'a Weapon> {
        let weapon = self.best_weapon(target)?;
        let harms = || !self.is_friend(target) && weapon.versus(target.spec()) > 0.0;
        (weapon.heals() || harms()).then_some(weapon)
    }

    /// Whether it attacks this target with a charge.
    #[inline]
    pub fn demolishes(&self, target: &Self) -> bool {
        self.spec().data.c4.is_some() && target.spec().is_structure() && self.slot != target.slot
    }

    /// Whether it has a weapon or a charge for this target.
    pub fn can_attack(&self, target: &Self) -> bool {
        self.best_weapon(target).is_some() || self.demolishes(target)
    }

    /// In leptons.
    pub fn range(&self, weapon: &WeaponSpec) -> i32 {
        leptons(self.stat(words().stats.range, weapon.data.range)).max(0)
    }

    pub fn base_burst(&self, weapon: &WeaponSpec) -> f64 {
        f64::from(self.spec().data.burst.unwrap_or(weapon.data.burst))
    }

    /// Its next shot's number in the burst, whether it is the last, and the ticks that follow it.
    pub fn next_shot(&self, weapon: &WeaponSpec) -> (u32, bool, u64) {
        let wait = self.wait(weapon).ticks;
        let shot = self.firing.next_shot(self.view.tick(), wait);
        let burst = cut(self.stat(words().stats.burst, self.base_burst(weapon)));
        let last = i64::from(shot) >= burst.min(MAX_BURST.into())
            || self.ammo().is_some_and(|it| it < 2 * self.ammo_per_shot());
        let gap = self.spec().data.burst_gap.or(weapon.data.burst_gap);
        let gap = gap.unwrap_or(self.world.specs.data.combat.burst_gap);
        (shot, last, if last { wait } else { gap })
    }

    /// In percent; 0 if it is stopped.
    pub fn fire_rate(&self) -> f64 {
        match self.stat(words().stats.fire_rate, 100.0) {
            rate if rate >= LEAST_RATE => rate.min(MAX_FIGURE as f64),
            _ => 0.0,
        }
    }

    /// From the end of a burst to the next.
    pub fn wait(&self, weapon: &WeaponSpec) -> UsualWait {
        let (combat, rof) = (&self.world.specs.data.combat, weapon.data.rof);
        let (fire_rate, extra) = (self.fire_rate(), combat.extra_wait);
        UsualWait {
            ticks: (combat.rounding.at_rate(rof as f64, fire_rate) + extra).clamp(1, MAX_TICKS),
            rof,
            fire_rate,
            extra,
        }
    }

    /// Whether a status or its `fire_rate` keeps it from firing.
    pub fn is_disarmed(&self) -> bool {
        self.has(words().statuses.disarmed) || self.fire_rate() == 0.0
    }

    pub fn may_fire(&self) -> bool {
        self.firing.ready_in(self.view.tick()) == 0 && self.has_ammo() && !self.is_disarmed()
    }

    /// The damage or healing of a shot that leaves now.
    pub fn firepower(&self, weapon: &WeaponSpec) -> i64 {
        let percent = self.stat(words().stats.firepower, 100.0);
        let rounding = self.world.specs.rounding();
        rounding.percent(weapon.data.damage.abs(), percent)
    }

    /// In thousandths of a round; `None` if unlimited.
    pub fn ammo(&self) -> Option<i64> {
        Some(self.firing.ammo(self.spec().data.ammo?))
    }

    /// In thousandths of a round.
    pub fn ammo_per_shot(&self) -> i64 {
        let rounds = self.stat(words().stats.ammo_per_shot, 1.0);
        cut(rounds * THOUSANDTHS as f64).clamp(0, MAX_FIGURE)
    }

    pub fn has_ammo(&self) -> bool {
        self.ammo().is_none_or(|ammo| ammo >= self.ammo_per_shot())
    }

    pub fn has_mine_left(&self) -> bool {
        self.ammo().is_none_or(|ammo| ammo >= THOUSANDTHS)
    }

    /// The ticks that a round takes to come back, if one does now: at a dock, or standing still.
    #[inline]
    pub fn reload_ticks(&self) -> Option<u64> {
        let usual = match self.dock {
            _ if self.firing.is_full() => return None,
            Some(_) => self.spec().data.rearm,
            None => self.spec().data.reload.filter(|_| !self.motion.moving)?,
        };
        let rate = self.stat(words().stats.reload_rate, 100.0);
        (rate >= LEAST_RATE).then(|| self.world.specs.rounding().at_rate(usual as f64, rate))
    }
}
