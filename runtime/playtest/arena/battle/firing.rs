//! Shots: bursts and waits, launch, and landing.

use brevet::{Cause, Value};

use super::Battle;
use crate::arena::figures::{self, MAX_CARRIED, MAX_SHOTS};
use crate::arena::geometry::{CELL, Point};
use crate::arena::parts::{Blast, Shot, Strike};
use crate::arena::queries::UnitRef;
use crate::arena::specs::Weapon;
use crate::arena::words::words;
use crate::arena::work::{HIT, JUDGE};

/// How far a target may be from where a shot without splash lands, and still be hit.
const NEAR_ENOUGH: i32 = CELL / 2;

/// Places in the fields of `weapon_fired`.
const WEAPON: usize = 4;
const DELAY: usize = 5;
const EXTRA: usize = 7;

fn shot_fields(
    unit: UnitRef,
    victim: usize,
    weapon: &Weapon,
    shot: (u32, bool, u64),
) -> [Value; 8] {
    let (number, last, delay) = shot;
    [
        unit.id.into(),
        unit.other(victim).id.into(),
        number.into(),
        last.into(),
        weapon.id.clone().into(),
        delay.into(),
        unit.wait(weapon).ticks.into(),
        false.into(),
    ]
}

impl Battle {
    /// Fires what is due in this tick: one shot, or several where the gap is 0.
    pub(super) fn shoot(&mut self, slot: usize, victim: usize, weapon: &Weapon) {
        while self.get(slot).may_fire() && self.fire_round(slot, victim, weapon) {
            self.settle();
            let (unit, target) = (&self.world[slot], &self.world[victim]);
            let is_on = (unit.is_on_map() || self.get(slot).fires_inside()) && target.is_on_map();
            if !is_on || unit.intent.target != Some(target.id) || self.allowance.shots.is_spent() {
                return;
            }
        }
    }

    /// Fires the next shot of a burst. True if the one after is due at once.
    fn fire_round(&mut self, slot: usize, victim: usize, weapon: &Weapon) -> bool {
        let (unit, cause) = (self.get(slot), self.causes.weapon.clone());
        let (cost, shot @ (number, last, delay)) = (unit.ammo_per_shot(), unit.next_shot(weapon));
        let mut fields = shot_fields(unit, victim, weapon, shot);
        if !self.ask(words().events.weapon_fired, &cause, &mut fields) {
            return false;
        }
        let fired = self.world.specs.amended_weapon(&fields[WEAPON], weapon);
        let wait = last.then(|| self.get(slot).wait(&fired));
        let delay = match (figures::ticks(&fields[DELAY]), wait) {
            (kept, Some(wait)) if kept == delay => wait.ticks,
            (written, _) => written.max(u64::from(last)),
        };
        fields[DELAY] = delay.into();
        self.world.add_ammo(slot, -cost);
        let firing = &mut self.world[slot].firing;
        firing.count_shot(number, last);
        firing.start_wait(self.rt.tick(), delay, wait);
        self.undock(slot);
        self.world[slot].motion.facing = self.world[victim].at() - self.world[slot].at();
        self.launch(slot, self.world[slot].at(), victim, &fired, &fields, cause);
        delay == 0
    }

    /// Obeys `unit:fire`, whose shooter and origin may just have died.
    pub(super) fn fire_extra(&mut self, slot: usize, victim: usize, args: &[Value], cause: &Cause) {
        let unit = self.get(slot);
        let named = args[1].as_text();
        let best = unit
            .best_weapon(&unit.other(victim))
            .filter(|_| named.is_none());
        let Some(weapon) = best.or_else(|| unit.weapon_or_first(named)).cloned() else {
            return;
        };
        // What a test or the console fires is a shot like any other.
        let cause = match cause.is_script() {
            true => cause.clone(),
            false => cause.then(self.causes.weapon.name()),
        };
        let mut fields = shot_fields(unit, victim, &weapon, (1, true, 0));
        fields[EXTRA] = true.into();
        if self.ask(words().events.weapon_fired, &cause, &mut fields) {
            let weapon = self.world.specs.amended_weapon(&fields[WEAPON], &weapon);
            let origin = args[2].as_unit().and_then(|unit| self.world.slot(unit));
            let from = self.world.position(origin.unwrap_or(slot));
            self.launch(slot, from, victim, &weapon, &fields, cause);
        }
    }

    /// Obeys `unit:set_wait`. With no time given, it is that of its first weapon.
    pub(super) fn set_wait(&mut self, slot: usize, ticks: Option<u64>) {
        let unit = self.get(slot);
        let weapon = unit.weapons().next().filter(|_| ticks.is_none());
        let (now, wait) = (self.tick(), weapon.map(|it| unit.wait(it)));
        let ticks = ticks.or(wait.map(|it| it.ticks)).unwrap_or(0);
        self.world[slot].firing.start_wait(now, ticks, wait);
    }

    /// Fixes a shot's strength, tells scripts of it, and sends it on its way.
    fn launch(
        &mut self,
        slot: usize,
        from: Point,
        victim: usize,
        weapon: &Weapon,
        fields: &[Value],
        cause: Cause,
    ) {
        self.allowance.shots.spend(1);
        self.world.work.add(1, HIT);
        let (to, events) = (self.world[victim].at(), &words().events);
        let mut speed = weapon.speed(from.distance(to));
        if speed
            .take_if(|_| !self.world.state.shots.has_room())
            .is_some()
        {
            let problem = format_args!(
                "the air holds at most {MAX_SHOTS} shots, and {MAX_CARRIED} values of their shooters' bonuses, so more hit at once"
            );
            self.warn(&cause, problem);
        }
        let unit = self.get(slot);
        let account = self.rt.is_tracing().then(|| unit.explain_shot(weapon));
        let strike = Strike {
            attacker: Some(unit.as_attacker()),
            target: Some(self.world[victim].id),
            weapon: Some(weapon.id.clone()),
            warhead: weapon.warhead.clone(),
            amount: unit.firepower(weapon),
            carried: speed.map(|_| self.rt.carry(unit.id, events.damage_dealt)),
            account: account.unwrap_or_default(),
            cause,
        };
        self.tell(events.weapon_fired, &strike.cause, fields);
        let shot = Shot {
            strike,
            heals: weapon.heals(),
            from,
            at: from,
            to,
            aloft: self.world.is_airborne(victim),
            homing: weapon.data.homing,
            speed: speed.unwrap_or_default(),
        };
        match speed {
            Some(_) => {
                let carried = self.world.state.shots.add(shot);
                self.world.work.add(carried, JUDGE);
            }
            None => self.land(shot),
        }
    }

    pub(super) fn land(&mut self, shot: Shot) {
        let (strike, at) = (shot.strike, shot.to);
        let splash = self.world.specs.splash(strike.warhead.as_deref());
        if let Some(reach) = splash.filter(|_| !shot.heals)
            && self.may_explode(&strike.cause)
        {
            let blast = Blast {
                strike,
                at,
                reach,
                aloft: Some(shot.aloft),
            };
            return self.explode(&blast, shot.from);
        }
        if self.rt.is_tracing() {
            self.journal.note_impact(&strike, shot.from, at, 0);
        }
        let target = strike.target.and_then(|target| self.world.on_map(target));
        match target.filter(|it| self.world[*it].at().distance(at) <= NEAR_ENOUGH) {
            Some(it) if shot.heals => {
                self.heal(it, strike.attacker_id(), strike.amount, &strike.cause)
            }
            Some(it) => self.hit(&strike, it, None),
            None => {}
        }
    }
}
