//! Hits, healing and death.

use brevet::{Cause, UnitId, Value};

use super::Battle;
use crate::arena::account::{Account, Operation};
use crate::arena::data::{Layer, Rounding};
use crate::arena::figures::{self, HITS_IN_A_TICK};
use crate::arena::geometry::Point;
use crate::arena::parts::{Attacker, Blast, Strike};
use crate::arena::queries::{Distance, Verdict, require};
use crate::arena::words::words;
use crate::arena::work::HIT;

/// Places in the fields of `damage_dealt`.
const AMOUNT: usize = 4;
const WARHEAD: usize = 5;
const LOST: usize = 6;
const KILLED: usize = 7;

fn hit_fields(strike: &Strike, victim: UnitId) -> [Value; 8] {
    [
        strike.attacker_id().into(),
        victim.into(),
        strike.target.into(),
        strike.weapon.clone().into(),
        strike.amount.into(),
        strike.warhead.clone().into(),
        Value::Nil,
        Value::Nil,
    ]
}

impl Battle {
    pub(super) fn check_blasts_left(&self) -> Verdict {
        let (base, each) = HITS_IN_A_TICK;
        let reason = format_args!(
            "the blasts of one tick hit at most {base} units, and {each} more for each that is alive"
        );
        require(!self.allowance.blasts.is_spent(), reason)
    }

    /// False, with a warning, once this tick has had its fill of blasts.
    pub(super) fn may_explode(&mut self, cause: &Cause) -> bool {
        let verdict = self.check_blasts_left();
        let warn = |reason| self.warn(cause, format_args!("some splash was ignored: {reason}"));
        verdict.map_err(warn).is_ok()
    }

    /// Hits everything within reach. `from` is where it is seen to come from.
    pub(super) fn explode(&mut self, blast: &Blast, from: Point) {
        let (strike, reach) = (&blast.strike, blast.reach);
        if self.rt.is_tracing() {
            self.journal.note_impact(strike, from, blast.at, reach);
        }
        let before = self.world.work.total();
        let victims = self.world.caught_in(blast);
        let search = self.world.work.total() - before;
        self.allowance
            .blasts
            .spend(search.max(victims.len() as u64 * HIT));
        for (victim, from_centre) in victims {
            self.hit(strike, victim, Some(Distance { from_centre, reach }));
        }
    }

    /// One hit, from the `before` handlers to the `on` handlers.
    pub(super) fn hit(&mut self, strike: &Strike, victim: usize, distance: Option<Distance>) {
        self.world.work.add(1, HIT);
        let Some(fields) = self.ask_of_hit(strike, victim) else {
            return;
        };
        let mut account = strike.open_account(self.rt.is_tracing());
        account.amendments(self.rt.amendments(), "amount", &["warhead"]);
        let (amount, warhead) = (figures::amount(&fields[AMOUNT]), fields[WARHEAD].as_text());
        let damage = (self.get(victim)).damage_from(amount, warhead, distance, &mut account);
        let harm = self.soften(
            strike,
            victim,
            (damage.max(0), &fields[WARHEAD]),
            &mut account,
        );
        self.wound(strike, victim, harm, fields, account);
        if damage < 0 {
            self.heal(victim, strike.attacker_id(), -damage, &strike.cause);
        }
    }

    /// What is left of some damage once scripts have had their last word.
    fn soften(
        &mut self,
        strike: &Strike,
        victim: usize,
        (mut damage, warhead): (i64, &Value),
        account: &mut Account,
    ) -> i64 {
        let event = words().events.hp_lost;
        if damage > 0 && self.rt.is_heard(event) {
            let id = self.world[victim].id;
            let mut fields = [
                id.into(),
                strike.attacker_id().into(),
                damage.into(),
                warhead.clone(),
            ];
            let goes_ahead = self.ask(event, &strike.cause, &mut fields);
            account.amendments(self.rt.amendments(), "amount", &[]);
            damage = figures::amount(&fields[2]) * i64::from(goes_ahead);
            if !goes_ahead {
                self.account_for_cancelling(account, "hp_lost", 0);
            }
            account.make_whole(damage, Rounding::Down);
        }
        self.spare(strike, victim, damage, account)
    }

    /// Lets scripts leave 1 hit point to a unit that this damage would kill.
    fn spare(&mut self, strike: &Strike, victim: usize, damage: i64, account: &mut Account) -> i64 {
        let event = words().events.unit_dying;
        if !self.rt.is_heard(event) || damage < self.get(victim).hp() {
            return damage;
        }
        let mut fields = [self.world[victim].id.into(), strike.attacker_id().into()];
        if self.ask(event, &strike.cause, &mut fields) {
            self.tell(event, &strike.cause, &fields);
            return damage;
        }
        let most = damage.min(self.get(victim).hp() - 1);
        self.account_for_cancelling(account, "unit_dying", most);
        most
    }

    fn account_for_cancelling(&self, account: &mut Account, event: &str, most: i64) {
        account.step("cancelled", most as f64, || {
            let by = self
                .rt
                .amendments()
                .last()
                .map_or("a script", |it| &it.bonus);
            (
                format!("{by} cancels {event}"),
                vec![Operation::AtMost(most as f64)],
            )
        });
    }

    /// Lets scripts amend a hit, with the bonuses that its shot left with. `None` if it is not to be.
    fn ask_of_hit(&mut self, strike: &Strike, victim: usize) -> Option<[Value; 8]> {
        if !self.get(victim).can_be_hit() {
            return None;
        }
        let (event, cause, world) = (words().events.damage_dealt, &strike.cause, &self.world);
        let mut fields = hit_fields(strike, world[victim].id);
        self.unsettled = true;
        let goes_ahead = match &strike.carried {
            Some(it) => self.rt.before_carried(world, event, cause, &mut fields, it),
            None => self.rt.before(world, event, cause, &mut fields),
        };
        goes_ahead.then_some(fields)
    }

    /// Tells scripts of a hit, with the same bonuses.
    fn tell_of_hit(&mut self, strike: &Strike, fields: &[Value]) {
        let (event, cause, world) = (words().events.damage_dealt, &strike.cause, &self.world);
        self.unsettled = true;
        match &strike.carried {
            Some(carried) => self.rt.emit_carried(world, event, cause, fields, carried),
            None => self.rt.emit(world, event, cause, fields),
        }
    }

    /// Kills outright, unless the victim is invulnerable or a handler cancels it.
    pub(super) fn try_to_kill(&mut self, victim: usize, attacker: Attacker, cause: &Cause) {
        let strike = Strike::new(Some(attacker), self.get(victim).hp(), None, cause);
        if self.ask_of_hit(&strike, victim).is_some() {
            self.take_all_hp(victim, strike.attacker, cause, true);
        }
    }

    /// Kills outright, come what may.
    pub(super) fn kill(&mut self, victim: usize, attacker: Option<Attacker>, cause: &Cause) {
        self.take_all_hp(victim, attacker, cause, false);
    }

    fn take_all_hp(
        &mut self,
        victim: usize,
        attacker: Option<Attacker>,
        cause: &Cause,
        may_be_spared: bool,
    ) {
        let strike = Strike::new(attacker, self.get(victim).hp(), None, cause);
        let fields = hit_fields(&strike, self.world[victim].id);
        let mut account = strike.open_account(self.rt.is_tracing());
        let harm = match may_be_spared {
            true => self.spare(&strike, victim, strike.amount, &mut account),
            false => strike.amount,
        };
        self.wound(&strike, victim, harm, fields, account);
    }

    fn wound(
        &mut self,
        strike: &Strike,
        victim: usize,
        damage: i64,
        mut fields: [Value; 8],
        mut account: Account,
    ) {
        let (hp, house) = (self.get(victim).hp(), self.world[victim].house);
        let (lost, killed) = (damage.min(hp), damage >= hp);
        account.step("lost", lost as f64, || {
            let bounds = vec![Operation::AtLeast(0.0), Operation::AtMost(hp as f64)];
            (format!("of {hp} hit points"), bounds)
        });
        if let Some(attacker) = &strike.attacker
            && !self.world.are_allied(attacker.house, house)
        {
            let tallies = &mut self.world[attacker.house].tallies;
            tallies.of(&attacker.type_id).count_hit(lost, killed);
        }
        match killed {
            true => self.despawn(victim),
            false => self.world[victim].hp = hp - lost,
        }
        (fields[LOST], fields[KILLED]) = (lost.into(), killed.into());
        if self.rt.is_tracing() {
            self.journal.collect(&mut self.rt);
            let mark = self.journal.mark();
            self.tell_of_hit(strike, &fields);
            self.journal.collect(&mut self.rt);
            self.journal.explain_hit(mark, account.into_steps());
        } else {
            self.tell_of_hit(strike, &fields);
        }
        if lost > 0 && self.rt.is_heard(words().events.hp_lost) {
            let fields = [
                self.world[victim].id.into(),
                strike.attacker_id().into(),
                lost.into(),
                fields[WARHEAD].clone(),
            ];
            self.tell(words().events.hp_lost, &strike.cause, &fields);
        }
        if killed {
            self.die(victim, strike.attacker.as_ref(), &strike.cause);
        }
    }

    pub(super) fn lose_hp(&mut self, slot: usize, amount: i64, cause: &Cause) {
        let (id, hp) = (self.world[slot].id, self.get(slot).hp());
        let lost = amount.min(hp - 1);
        if lost > 0 {
            self.world[slot].hp = hp - lost;
            self.tell(
                words().events.hp_lost,
                cause,
                &[id.into(), Value::Nil, lost.into(), Value::Nil],
            );
        }
    }

    pub(super) fn heal(&mut self, slot: usize, by: Option<UnitId>, amount: i64, cause: &Cause) {
        let (event, id) = (words().events.unit_healed, self.world[slot].id);
        let mut fields = [by.into(), id.into(), amount.into(), Value::Nil];
        if self.ask(event, cause, &mut fields) {
            let (hp, max_hp) = (self.get(slot).hp(), self.get(slot).max_hp());
            let restored = figures::amount(&fields[2]).min(max_hp - hp);
            self.world[slot].hp = hp + restored;
            fields[3] = restored.into();
            self.tell(event, cause, &fields);
        }
    }

    /// Ends a unit, in the world and in the runtime alike.
    pub(super) fn despawn(&mut self, slot: usize) {
        self.tally_ranks(slot);
        self.world.despawn(slot);
        self.rt.despawn(self.world[slot].id);
        self.unsettled = true;
    }

    pub(super) fn destroy(&mut self, slot: usize, cause: &Cause) {
        self.despawn(slot);
        self.die(slot, None, cause);
    }

    /// Takes a unit away without a death.
    pub(super) fn remove(&mut self, slot: usize, cause: &Cause) {
        self.despawn(slot);
        self.evacuate(slot, None, cause);
    }

    fn die(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        if !self.world.spec(slot).is_prop() {
            self.world.tally(slot).losses += 1;
        }
        let fields = [self.world[slot].id.into(), killer.map(|it| it.id).into()];
        self.tell(words().events.unit_destroyed, cause, &fields);
        self.evacuate(slot, killer, cause);
        self.queue_death_blast(slot, killer, cause);
    }

    /// Empties a transport that is gone.
    pub(super) fn evacuate(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        if !self.world[slot].passengers().is_empty() {
            let is_on_land = self.world.layer(slot) == Layer::Land;
            self.endanger_passengers(slot, killer, is_on_land, &cause.then("transport"));
        }
    }

    fn queue_death_blast(&mut self, slot: usize, killer: Option<&Attacker>, cause: &Cause) {
        let Some(blast) = &self.world.spec(slot).data.death_blast else {
            return;
        };
        let (event, cause) = (words().events.unit_exploding, &cause.then("explosion"));
        let mut fields = [
            self.world[slot].id.into(),
            killer.map(|killer| killer.id).into(),
            blast.damage.into(),
            blast.warhead.as_deref().into(),
            Value::Nil,
        ];
        if self.ask(event, cause, &mut fields) {
            self.tell(event, cause, &fields);
            let (amount, warhead) = (figures::amount(&fields[2]), fields[3].as_text());
            let attacker = self.world.attacker(&self.rt, &fields[4], killer);
            self.blasts.push_back(Blast {
                strike: Strike::new(attacker, amount, warhead, cause),
                at: self.world[slot].at(),
                reach: self.world.specs.blast_reach(warhead),
                aloft: Some(self.world.is_airborne(slot)),
            });
        }
    }
}
