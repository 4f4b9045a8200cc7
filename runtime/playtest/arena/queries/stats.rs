//! A unit's stats, from base to final.

use brevet::StatId;
use brevet::tools::StatAccount;

use super::UnitRef;
use crate::arena::account::{Account, Step};
use crate::arena::specs::WeaponSpec;
use crate::arena::words::words;

impl UnitRef<'_> {
    /// The base that the data gives a stat. For a weapon's, that of the named weapon or its first.
    pub fn base_stat(&self, stat: StatId, weapon: Option<&str>) -> Option<f64> {
        let (data, stats) = (&self.spec().data, &words().stats);
        let weapon = || self.weapon_or_first(weapon.map(str::to_lowercase).as_deref());
        Some(match stat {
            _ if stat == stats.max_hp => data.hp as f64,
            _ if stat == stats.speed => data.speed,
            _ if stat == stats.sight => data.sight,
            _ if stat == stats.crusher => f64::from(data.crusher),
            _ if stat == stats.capacity => data.capacity as f64,
            _ if stat == stats.gather_rate => data.gather_rate,
            _ if stat == stats.range => weapon()?.data.range,
            _ if stat == stats.burst => self.base_burst(weapon()?),
            _ => return None,
        })
    }

    fn explain_stat(&self, name: &str, stat: StatId, base: f64) -> StatAccount {
        StatAccount::new(self.view, self.id, name, stat, base)
    }

    /// Every stat that bears on it, then each weapon's.
    pub fn explain(&self) -> Vec<StatAccount> {
        let (stats, data) = (&words().stats, &self.spec().data);
        let mut weapons: Vec<_> = self.weapons().collect();
        weapons.dedup_by_key(|weapon| &weapon.id);
        let is_armed = !weapons.is_empty();
        let (has_ammo, gathers) = (data.ammo.is_some(), data.capacity > 0);
        let rows = [
            ("max_hp", stats.max_hp, 0.0, true),
            ("vulnerability", stats.vulnerability, 100.0, true),
            ("speed", stats.speed, 0.0, true),
            ("sight", stats.sight, 0.0, true),
            ("crusher", stats.crusher, 0.0, data.crusher),
            ("firepower", stats.firepower, 100.0, is_armed),
            ("fire_rate", stats.fire_rate, 100.0, is_armed),
            ("reload_rate", stats.reload_rate, 100.0, has_ammo),
            ("ammo_per_shot", stats.ammo_per_shot, 1.0, has_ammo),
            ("loadout", stats.loadout, 0.0, false),
            ("capacity", stats.capacity, 0.0, gathers),
            ("gather_rate", stats.gather_rate, 0.0, gathers),
            ("shot_sight", stats.shot_sight, 0.0, false),
            ("promotion_cost", stats.promotion_cost, 100.0, false),
        ];
        let own = rows.into_iter().filter_map(|(name, stat, default, bears)| {
            let base = self.base_stat(stat, None).unwrap_or(default);
            let account = self.explain_stat(name, stat, base);
            (bears || !account.modifiers.is_empty()).then_some(account)
        });
        let of_weapons = weapons.into_iter().flat_map(|it| self.explain_weapon(it));
        own.chain(of_weapons).collect()
    }

    /// Its range and burst, and the damage and wait that `firepower` and `fire_rate` come to.
    fn explain_weapon(&self, weapon: &WeaponSpec) -> [StatAccount; 4] {
        let (stats, data, wait) = (&words().stats, &weapon.data, self.wait(weapon));
        let account = |name, stat, base, through: Option<(_, f64)>| {
            let mut account = self.explain_stat(name, stat, base);
            account.weapon = Some(weapon.id.clone());
            if let Some((stat, value)) = through {
                (account.through, account.value) = (Some(stat), value);
            }
            account
        };
        let damage = Some((
            "firepower",
            (self.firepower(weapon) * data.damage.signum()) as f64,
        ));
        let (usual, ticks) = ((wait.rof + wait.extra) as f64, wait.ticks as f64);
        [
            account("range", stats.range, data.range, None),
            account("burst", stats.burst, self.base_burst(weapon), None),
            account("damage", stats.firepower, data.damage as f64, damage),
            account("wait", stats.fire_rate, usual, Some(("fire_rate", ticks))),
        ]
    }

    /// How a shot that leaves now comes by its strength.
    pub fn explain_shot(&self, weapon: &WeaponSpec) -> Vec<Step> {
        let mut account = Account::new(true, &[]);
        let detail = || (weapon.id.to_string(), Vec::new());
        account.step("weapon", weapon.data.damage.abs() as f64, detail);
        let modifiers = || self.view.modifiers(self.id, words().stats.firepower);
        let rounding = self.world.specs.rounding();
        account.modifiers("firepower", modifiers, self.firepower(weapon), rounding);
        account.into_steps()
    }
}
