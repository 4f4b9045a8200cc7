//! The answers to "why?": a hit, a price, a refund or a stat, step by step.

use std::sync::Arc;

use brevet::{Cause, Error, HouseId, Modifier, StatId, UnitId, World};

use super::Battle;
use crate::arena::account::{Account, Operation, Step};
use crate::arena::specs::WeaponSpec;
use crate::arena::state::Strike;
use crate::arena::words::words;

/// What a type costs to build.
#[derive(Clone, Debug)]
pub struct Quote {
    pub price: i64,
    pub ticks: u64,
    pub price_steps: Vec<Step>,
    pub ticks_steps: Vec<Step>,
}

/// What a unit sells for.
#[derive(Clone, Debug)]
pub struct Refund {
    /// False if a script refuses the sale, which then pays nothing.
    pub sellable: bool,
    pub credits: i64,
    pub steps: Vec<Step>,
}

/// One stat of a unit, from base to final.
#[derive(Clone, Debug)]
pub struct StatAccount {
    pub stat: String,
    /// For a weapon's stat.
    pub weapon: Option<Arc<str>>,
    pub base: f64,
    pub modifiers: Vec<Modifier>,
    pub value: f64,
}

impl Battle {
    /// How a shot that leaves now comes by its strength.
    pub(super) fn shot_account(&self, slot: usize, weapon: &WeaponSpec) -> Vec<Step> {
        if !self.tracing {
            return Vec::new();
        }
        let mut account = Account::new(true, &[]);
        account.step("weapon", weapon.data.damage.abs() as f64, || {
            (weapon.id.to_string(), Vec::new())
        });
        account.modifiers(
            "firepower",
            || {
                self.rt
                    .modifiers(self.world[slot].id, words().stats.firepower)
            },
            self.world.firepower(&self.rt, slot, weapon),
            self.data().combat.rounding,
        );
        account.into_steps()
    }

    /// The account of a hit, as far as the strike that makes it.
    pub(super) fn open_account(&self, strike: &Strike) -> Account {
        let mut account = Account::new(self.tracing, &strike.account);
        if strike.account.is_empty() {
            let amount = strike.amount as f64;
            match &strike.weapon {
                // Such as a shot that was in the air when the battle was saved.
                Some(weapon) => account.step("weapon", amount, || {
                    (format!("{weapon}, with any bonuses"), Vec::new())
                }),
                None => account.step("base", amount, || {
                    (strike.cause.name().to_owned(), Vec::new())
                }),
            }
        }
        account
    }

    /// The account of a price, a time or a refund, from its first figure through the handlers'
    /// changes to `field`.
    pub(super) fn open_quote(
        &self,
        (step, detail, first): (&str, &str, f64),
        operations: &[Operation],
        field: &str,
    ) -> Account {
        let mut account = Account::new(self.tracing, &[]);
        account.step(step, first, || (detail.to_owned(), operations.to_vec()));
        account.amendments(self.rt.amendments(), field, &[]);
        account
    }

    /// What a type would cost a house. This and the next two run scripts: see [`Self::peek`].
    pub fn quote(&mut self, house: HouseId, type_id: &str) -> Result<Quote, Error> {
        let (house, spec) = (self.present(house)?, self.type_called(type_id)?);
        let quote = self.inquire(|battle, cause| battle.price(house, spec, cause));
        quote.ok_or_else(|| Error::Usage(format!("a script cancelled the quote for `{type_id}`")))
    }

    /// What a unit would sell for. It is not sold.
    pub fn refund(&mut self, unit: UnitId) -> Result<Refund, Error> {
        let slot = self.living(unit)?;
        Ok(self.inquire(|battle, cause| {
            let offered = battle.offer_for_sale(slot, cause);
            let refund = offered.and_then(|_| battle.appraise(slot, cause));
            refund.unwrap_or_else(|| {
                let mut account = Account::new(true, &[]);
                account.refusal(battle.rt.amendments());
                Refund {
                    sellable: false,
                    credits: 0,
                    steps: account.into_steps(),
                }
            })
        }))
    }

    /// The types on a house's sidebar, in order.
    pub fn build_list(&mut self, house: HouseId) -> Result<Vec<Arc<str>>, Error> {
        let house = self.present(house)?;
        Ok(self.inquire(|battle, cause| battle.offers(house, cause)))
    }

    /// Asks with tracing on, so that the answer has its steps.
    fn inquire<T>(&mut self, question: impl FnOnce(&mut Self, &Cause) -> T) -> T {
        let was_tracing = self.tracing;
        self.trace(true);
        let answer = question(self, &Cause::new("inquiry"));
        self.trace(was_tracing);
        self.finish();
        answer
    }

    /// One stat of a living unit, for one of its weapons if it is a weapon's.
    pub fn explain_stat(
        &mut self,
        unit: UnitId,
        name: &str,
        weapon: Option<&str>,
    ) -> Result<StatAccount, Error> {
        self.living(unit)?;
        // That checks both names.
        self.call("unit.stat", &[unit.into(), name.into(), weapon.into()])?;
        let (mut vocabulary, weapon) = (crate::arena::vocabulary(), weapon.map(str::to_lowercase));
        let stat = vocabulary.stat(name)?;
        let default = vocabulary
            .entries()
            .find(|it| it.name == name)
            .and_then(|it| it.default);
        let base = self
            .world
            .base_stat(&self.rt, unit, stat, weapon.as_deref());
        Ok(self.stat_account(unit, name, stat, base.or(default).unwrap_or(0.0)))
    }

    /// Every stat that bears on a unit, then each weapon's. Nothing for a dead unit.
    pub fn explain_unit(&self, unit: UnitId) -> Vec<StatAccount> {
        let Some(slot) = self.world.alive(unit) else {
            return Vec::new();
        };
        let (stats, data) = (&words().stats, &self.world.spec(slot).data);
        let (has_ammo, gathers) = (data.ammo.is_some(), data.capacity > 0);
        let is_armed = self.world.weapons(&self.rt, slot).next().is_some();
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
            ("promotion_cost", stats.promotion_cost, 100.0, false),
        ];
        let own = rows.into_iter().filter_map(|(name, stat, default, bears)| {
            let base = self
                .world
                .base_stat(&self.rt, unit, stat, None)
                .unwrap_or(default);
            let account = self.stat_account(unit, name, stat, base);
            (bears || !account.modifiers.is_empty()).then_some(account)
        });
        let mut weapons: Vec<_> = self.world.weapons(&self.rt, slot).collect();
        weapons.dedup_by_key(|weapon| &weapon.id);
        own.chain(
            weapons
                .into_iter()
                .flat_map(|weapon| self.explain_weapon(slot, weapon)),
        )
        .collect()
    }

    /// Its range and burst, and the damage and wait that `firepower` and `fire_rate` come to.
    fn explain_weapon(&self, slot: usize, weapon: &WeaponSpec) -> [StatAccount; 4] {
        let (world, stats, data) = (&self.world, &words().stats, &weapon.data);
        let account = |name, stat, base| StatAccount {
            weapon: Some(weapon.id.clone()),
            ..self.stat_account(world[slot].id, name, stat, base)
        };
        let damage = world.firepower(&self.rt, slot, weapon) * data.damage.signum();
        let wait = world.wait(&self.rt, slot, weapon);
        let usual_wait = data.rof + self.data().combat.extra_wait;
        [
            account("range", stats.range, data.range),
            account("burst", stats.burst, world.base_burst(slot, weapon)),
            StatAccount {
                value: damage as f64,
                ..account("damage", stats.firepower, data.damage as f64)
            },
            StatAccount {
                value: wait as f64,
                ..account("wait", stats.fire_rate, usual_wait as f64)
            },
        ]
    }

    fn stat_account(&self, unit: UnitId, name: &str, stat: StatId, base: f64) -> StatAccount {
        let (modifiers, value) = (
            self.rt.modifiers(unit, stat),
            self.rt.stat(unit, stat, base),
        );
        StatAccount {
            stat: name.to_owned(),
            weapon: None,
            base,
            modifiers,
            value,
        }
    }
}
