//! Hits, healing and death.

use brevet::{Cause, Notice, UnitId, Value};

use super::Battle;
use super::warheads::Fringe;
use crate::arena::account::{Account, Operation};
use crate::arena::data::{Layer, Rounding};
use crate::arena::figures;
use crate::arena::geometry::{CELL, Point};
use crate::arena::grid::Houses;
use crate::arena::state::{Attacker, Strike};
use crate::arena::words::words;

/// The reach of a blast whose warhead has no splash.
const BARE_BLAST: i32 = CELL * 3 / 2;

/// Places in the fields of `damage_dealt`.
const AMOUNT: usize = 4;
const WARHEAD: usize = 5;
const LOST: usize = 6;
const KILLED: usize = 7;

/// A strike on everything around a point.
pub struct Blast {
    pub strike: Strike,
    pub at: Point,
    /// The warhead's splash if not given.
    pub reach: Option<i32>,
    /// Whether it reaches only what is airborne, or only what is not.
    pub aloft: Option<bool>,
}

impl Battle {
    pub(super) fn attacker(&self, slot: usize) -> Attacker {
        let unit = &self.world[slot];
        Attacker {
            id: unit.id,
            house: unit.house,
            type_id: unit.type_id.clone(),
        }
    }

    /// The attacker that a script named, who may be long dead.
    pub(super) fn attacker_named(&self, unit: &Value) -> Option<Attacker> {
        Some(self.attacker(self.world.slot(unit.as_unit()?)?))
    }

    /// The same, for a field that a script may have left as it was.
    pub(super) fn attacker_amended(
        &self,
        field: &Value,
        known: Option<&Attacker>,
    ) -> Option<Attacker> {
        let kept = known.filter(|known| Some(known.id) == field.as_unit());
        kept.cloned().or_else(|| self.attacker_named(field))
    }

    /// A strike that comes from no weapon.
    pub(super) fn bare_strike(
        &self,
        attacker: Option<Attacker>,
        amount: i64,
        warhead: Option<&str>,
        cause: Cause,
    ) -> Strike {
        let warhead = warhead.map(Into::into);
        Strike {
            attacker,
            target: None,
            weapon: None,
            warhead,
            amount,
            cause,
            carried: None,
            account: Vec::new(),
        }
    }

    pub(super) fn splash(&self, strike: &Strike) -> Option<i32> {
        self.world
            .specs
            .warhead(strike.warhead.as_deref()?)?
            .reach()
    }

    pub(super) fn explode(&mut self, blast: &Blast) {
        let reach = blast
            .reach
            .or_else(|| self.splash(&blast.strike))
            .unwrap_or(BARE_BLAST);
        self.show_impact(&blast.strike, blast.at, blast.at, Some(reach));
        self.spread(blast, reach);
    }

    /// Hits everything within reach, oldest first.
    pub(super) fn spread(&mut self, blast: &Blast, reach: i32) {
        let Blast {
            strike, at, aloft, ..
        } = blast;
        let shooter = strike
            .attacker
            .as_ref()
            .filter(|_| strike.weapon.is_some())
            .map(|it| it.id);
        let victims = self.world.grid.within(*at, reach, Houses::MAX);
        let victims = victims
            .filter(|entry| Some(entry.id) != shooter)
            .filter_map(|entry| {
                let slot = self.world.on_map(entry.id)?;
                let is_level = aloft.is_none_or(|aloft| aloft == self.world.is_airborne(slot));
                is_level.then_some((slot, entry.at.distance(*at)))
            });
        let mut victims: Vec<_> = victims.collect();
        victims.sort_unstable();
        for (victim, distance) in victims {
            self.hit(strike, victim, Some(Fringe { distance, reach }));
        }
    }

    fn can_be_hit(&self, victim: usize) -> bool {
        let unit = &self.world[victim];
        unit.is_alive() && !self.rt.has_status(unit.id, words().statuses.invulnerable)
    }

    fn hit_fields(&self, strike: &Strike, victim: usize) -> [Value; 8] {
        [
            strike.attacker.as_ref().map(|attacker| attacker.id).into(),
            self.world[victim].id.into(),
            strike.target.into(),
            strike.weapon.clone().into(),
            strike.amount.into(),
            strike.warhead.clone().into(),
            Value::Nil,
            Value::Nil,
        ]
    }

    /// One hit, from the `before` handlers to the `on` handlers.
    pub(super) fn hit(&mut self, strike: &Strike, victim: usize, fringe: Option<Fringe>) {
        let mut fields = self.hit_fields(strike, victim);
        if !self.can_be_hit(victim) || !self.ask_of_hit(strike, &mut fields) {
            return;
        }
        let mut account = self.open_account(strike);
        account.amendments(self.rt.amendments(), "amount", &["warhead"]);
        let (id, stat) = (self.world[victim].id, words().stats.vulnerability);
        let (specs, offered) = (&self.world.specs, figures::amount(&fields[AMOUNT]));
        account.make_whole(offered, Rounding::Down);
        let rounding = specs.data.combat.rounding;
        let mut damage = rounding.percent(offered, self.rt.stat(id, stat, 100.0));
        account.modifiers(
            "vulnerability",
            || self.rt.modifiers(id, stat),
            damage,
            rounding,
        );
        if let Some(id) = fields[WARHEAD].as_text()
            && let Some(warhead) = specs.warhead(id)
        {
            damage = self.penetrate(damage, (id, warhead), victim, fringe, &mut account);
        }
        self.wound(strike, victim, damage.max(0), fields, account);
        if damage < 0 {
            self.heal(
                victim,
                strike.attacker.as_ref().map(|it| it.id),
                -damage,
                &strike.cause,
            );
        }
    }

    /// Kills outright, unless the victim is invulnerable or a handler cancels it.
    pub(super) fn slay(&mut self, victim: usize, attacker: Option<Attacker>, cause: &Cause) {
        let strike = self.bare_strike(
            attacker.clone(),
            self.hit_points(victim),
            None,
            cause.clone(),
        );
        let mut fields = self.hit_fields(&strike, victim);
        if self.can_be_hit(victim) && self.ask(words().events.damage_dealt, cause, &mut fields) {
            self.execute(victim, attacker, cause);
        }
    }

    /// Kills outright, come what may.
    pub(super) fn execute(&mut self, victim: usize, attacker: Option<Attacker>, cause: &Cause) {
        let strike = self.bare_strike(attacker, self.hit_points(victim), None, cause.clone());
        let (fields, account) = (self.hit_fields(&strike, victim), self.open_account(&strike));
        self.wound(&strike, victim, strike.amount, fields, account);
    }

    fn wound(
        &mut self,
        strike: &Strike,
        victim: usize,
        damage: i64,
        mut fields: [Value; 8],
        mut account: Account,
    ) {
        let hp = self.hit_points(victim);
        let (lost, killed) = (damage.min(hp), damage >= hp);
        account.step("lost", lost as f64, || {
            let bounds = vec![Operation::AtLeast(0.0), Operation::AtMost(hp as f64)];
            (format!("of {hp} hit points"), bounds)
        });
        if let Some(attacker) = &strike.attacker
            && !self
                .world
                .are_allied(attacker.house, self.world[victim].house)
        {
            let tally = self.world[attacker.house]
                .tallies
                .entry(attacker.type_id.clone())
                .or_default();
            tally.damage = tally.damage.saturating_add(lost);
            tally.kills += u64::from(killed);
        }
        if killed {
            self.retire(victim);
        } else {
            self.world[victim].hp = hp - lost;
        }
        (fields[LOST], fields[KILLED]) = (lost.into(), killed.into());
        self.report_hit(strike, &fields, account);
        if killed {
            self.die(victim, strike.attacker.as_ref(), &strike.cause);
        }
    }

    /// Raises `damage_dealt`, and pins the account to its record.
    fn report_hit(&mut self, strike: &Strike, fields: &[Value], account: Account) {
        if !self.tracing {
            return self.tell_of_hit(strike, fields);
        }
        self.keep_notices();
        let earlier = self.records.len();
        self.tell_of_hit(strike, fields);
        self.keep_notices();
        let is_hit = |notice: &Notice| matches!(notice, Notice::Event { name, .. } if &**name == "damage_dealt");
        if let Some(record) = self.records[earlier..]
            .iter_mut()
            .find(|it| is_hit(&it.notice))
        {
            record.account = account.into_steps();
        }
    }

    pub(super) fn heal(
        &mut self,
        patient: usize,
        healer: Option<UnitId>,
        amount: i64,
        cause: &Cause,
    ) {
        let event = words().events.unit_healed;
        let mut fields = [
            healer.into(),
            self.world[patient].id.into(),
            amount.into(),
            Value::Nil,
        ];
        if self.ask(event, cause, &mut fields) {
            let (hp, max_hp) = (
                self.hit_points(patient),
                self.world.max_hp(&self.rt, patient),
            );
            let restored = figures::amount(&fields[2]).min(max_hp - hp);
            self.world[patient].hp = hp + restored;
            fields[3] = restored.into();
            self.tell(event, cause, &fields);
        }
    }

    /// Ends a unit, in the world and in the runtime alike.
    pub(super) fn retire(&mut self, slot: usize) {
        self.tally_ranks(slot);
        self.world.retire(slot);
        self.rt.despawn(self.world[slot].id);
        self.stirred = true;
    }

    pub(super) fn destroy(&mut self, slot: usize, cause: &Cause) {
        self.retire(slot);
        self.die(slot, None, cause);
    }

    /// Takes a unit away without a death.
    pub(super) fn remove(&mut self, slot: usize, cause: &Cause) {
        self.retire(slot);
        self.abandon(slot, None, cause);
    }

    fn die(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        self.tally(slot).losses += 1;
        let fields = [
            self.world[slot].id.into(),
            killer.map(|killer| killer.id).into(),
        ];
        self.tell(words().events.unit_destroyed, cause, &fields);
        self.abandon(slot, killer, cause);
        self.prime_death_blast(slot, killer, cause);
    }

    /// Empties a transport that is gone.
    pub(super) fn abandon(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        if !self.world[slot].passengers.is_empty() {
            let is_on_land = self.world.layer(slot) == Layer::Land;
            self.endanger_passengers(slot, killer, is_on_land, &cause.then("transport"));
        }
    }

    fn prime_death_blast(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        let Some(blast) = &self.world.spec(slot).data.death_blast else {
            return;
        };
        let (event, cause) = (words().events.unit_exploding, cause.then("explosion"));
        let mut fields = [
            self.world[slot].id.into(),
            killer.map(|killer| killer.id).into(),
            blast.damage.into(),
            blast.warhead.as_deref().into(),
            Value::Nil,
        ];
        if self.ask(event, &cause, &mut fields) {
            self.tell(event, &cause, &fields);
            let attacker = self.attacker_amended(&fields[4], killer);
            self.blasts.push_back(Blast {
                strike: self.bare_strike(
                    attacker,
                    figures::amount(&fields[2]),
                    fields[3].as_text(),
                    cause,
                ),
                at: self.world[slot].at,
                reach: None,
                aloft: Some(self.world.is_airborne(slot)),
            });
        }
    }
}
