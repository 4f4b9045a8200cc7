//! Shots: bursts and waits, flight, and landing.

use brevet::{Cause, Value};

use super::Battle;
use super::damage::Blast;
use crate::arena::figures;
use crate::arena::geometry::{CELL, Point};
use crate::arena::specs::WeaponSpec;
use crate::arena::state::{Flight, Strike};
use crate::arena::words::words;

/// How far a target may be from where a shot without splash lands, and still be hit.
const NEAR_ENOUGH: i32 = CELL / 2;

/// Places in the fields of `weapon_fired`.
const WEAPON: usize = 4;
const DELAY: usize = 5;

impl Battle {
    /// Fires what is due in this tick: one shot, or several where the gap is 0.
    pub(super) fn shoot(&mut self, slot: usize, victim: usize, weapon: usize) {
        while self.may_fire(slot) {
            let specs = self.world.specs.clone();
            if !self.fire_round(slot, victim, &specs.weapons[weapon]) {
                return;
            }
            self.settle();
            let (unit, target) = (&self.world[slot], &self.world[victim]);
            if !unit.is_on_map() || !target.is_on_map() || unit.mind.target != Some(target.id) {
                return;
            }
        }
    }

    fn may_fire(&self, slot: usize) -> bool {
        self.tick() >= self.world[slot].arms.ready_at
            && self.world.has_ammo(&self.rt, slot)
            && !self.is_disarmed(slot)
    }

    /// Whether a status or its `fire_rate` keeps it from firing.
    pub(super) fn is_disarmed(&self, slot: usize) -> bool {
        self.rt
            .has_status(self.world[slot].id, words().statuses.disarmed)
            || self.world.fire_rate(&self.rt, slot) == 0.0
    }

    /// Fires the next shot of a burst. True if the one after is due at once.
    fn fire_round(&mut self, slot: usize, victim: usize, weapon: &WeaponSpec) -> bool {
        let (world, now) = (&self.world, self.tick());
        let (wait, cost) = (
            world.wait(&self.rt, slot, weapon),
            world.ammo_per_shot(&self.rt, slot),
        );
        // A burst that was cut short goes on at the next target, unless a whole wait has passed.
        let arms = &world[slot].arms;
        let shot = if now >= arms.ready_at + wait {
            1
        } else {
            arms.fired + 1
        };
        let last = shot >= world.burst(&self.rt, slot, weapon)
            || world.ammo(slot).is_some_and(|ammo| ammo < 2 * cost);
        let delay = if last {
            wait
        } else {
            world.burst_gap(slot, weapon)
        };
        let mut fields = self.shot_fields(slot, victim, weapon, (shot, last, delay), false);
        let cause = self.causes.weapon.clone();
        if !self.ask(words().events.weapon_fired, &cause, &mut fields) {
            return false;
        }
        let specs = self.world.specs.clone();
        let swapped = fields[WEAPON].as_text().filter(|id| *id != &*weapon.id);
        let fired = swapped.and_then(|id| specs.weapon(id)).unwrap_or(weapon);
        let delay = match figures::ticks(&fields[DELAY]) {
            kept if last && kept == delay => self.world.wait(&self.rt, slot, fired),
            written => written.max(u64::from(last)),
        };
        fields[DELAY] = delay.into();
        self.world.add_ammo(slot, -cost);
        self.world[slot].arms.fired = if last { 0 } else { shot };
        self.start_wait(slot, delay, last.then_some(fired));
        self.undock(slot);
        self.launch(slot, self.world[slot].at, victim, fired, &fields, cause);
        delay == 0
    }

    /// Obeys `unit:fire`, whose shooter and origin may just have died.
    pub(super) fn fire_extra(&mut self, slot: usize, args: &[Value], cause: &Cause) {
        let specs = self.world.specs.clone();
        let Some(victim) = args[0].as_unit().and_then(|unit| self.world.on_map(unit)) else {
            return;
        };
        let own = || {
            let best = self.world.best_weapon(&self.rt, slot, victim);
            best.or(self
                .world
                .loadout(&self.rt, slot)
                .into_iter()
                .flatten()
                .next())
        };
        let weapon = match args[1].as_text() {
            Some(id) => specs.weapon(id),
            None => own().map(|number| &specs.weapons[number]),
        };
        let Some(weapon) = weapon.filter(|_| !self.is_disarmed(slot)) else {
            return;
        };
        // Only a bonus's name has a dot. What a test or the console fires is a shot like any other.
        let cause = &match cause.name().contains('.') {
            true => cause.clone(),
            false => cause.then(self.causes.weapon.name()),
        };
        let mut fields = self.shot_fields(slot, victim, weapon, (1, true, 0), true);
        if self.ask(words().events.weapon_fired, cause, &mut fields) {
            let weapon = fields[WEAPON]
                .as_text()
                .and_then(|id| specs.weapon(id))
                .unwrap_or(weapon);
            let origin = args[2]
                .as_unit()
                .and_then(|unit| self.world.slot(unit))
                .unwrap_or(slot);
            self.launch(
                slot,
                self.world.position(origin),
                victim,
                weapon,
                &fields,
                cause.clone(),
            );
        }
    }

    fn shot_fields(
        &self,
        slot: usize,
        victim: usize,
        weapon: &WeaponSpec,
        (shot, last, delay): (u32, bool, u64),
        extra: bool,
    ) -> [Value; 8] {
        [
            self.world[slot].id.into(),
            self.world[victim].id.into(),
            shot.into(),
            last.into(),
            weapon.id.clone().into(),
            delay.into(),
            self.world.wait(&self.rt, slot, weapon).into(),
            extra.into(),
        ]
    }

    /// Fixes a shot's strength, tells scripts of it, and sends it on its way.
    fn launch(
        &mut self,
        slot: usize,
        from: Point,
        victim: usize,
        weapon: &WeaponSpec,
        fields: &[Value],
        cause: Cause,
    ) {
        let to = self.world[victim].at;
        let has_room = self.world.state.shots.len() < figures::MAX_FLIGHTS;
        let speed = weapon.speed(from.distance(to)).filter(|_| has_room);
        let (id, hit) = (self.world[slot].id, words().events.damage_dealt);
        let strike = Strike {
            attacker: Some(self.attacker(slot)),
            target: Some(self.world[victim].id),
            weapon: Some(weapon.id.clone()),
            warhead: weapon.warhead.clone(),
            amount: self.world.firepower(&self.rt, slot, weapon),
            carried: speed.map(|_| self.rt.carry(id, hit)),
            account: self.shot_account(slot, weapon),
            cause,
        };
        self.tell(words().events.weapon_fired, &strike.cause, fields);
        let flight = Flight {
            strike,
            heals: weapon.heals(),
            from,
            at: from,
            to,
            aloft: self.world.is_airborne(victim),
            homing: weapon.data.homing,
            speed: speed.unwrap_or_default(),
        };
        if speed.is_some() {
            self.world.state.shots.push(flight);
        } else {
            self.land(flight);
        }
    }

    pub(super) fn fly_shots(&mut self) {
        let mut shots = std::mem::take(&mut self.world.state.shots);
        let world = &self.world;
        let has_landed = |shot: &mut Flight| {
            let target = shot.strike.target.filter(|_| shot.homing);
            if let Some(target) = target.and_then(|target| world.on_map(target)) {
                (shot.to, shot.aloft) = (world[target].at, world.is_airborne(target));
            }
            shot.at = world
                .terrain
                .map
                .nearest(shot.at.toward(shot.to, shot.speed));
            shot.at == shot.to
        };
        let landed: Vec<_> = shots.extract_if(.., has_landed).collect();
        self.world.state.shots = shots;
        for shot in landed {
            self.land(shot);
            self.settle();
        }
    }

    /// Lets scripts amend a hit, with the bonuses that its shot left with. False if one cancels it.
    pub(super) fn ask_of_hit(&mut self, strike: &Strike, fields: &mut [Value]) -> bool {
        let (event, cause) = (words().events.damage_dealt, &strike.cause);
        let Some(carried) = &strike.carried else {
            return self.ask(event, cause, fields);
        };
        self.stirred = true;
        self.rt
            .before_carried(&self.world, event, cause, fields, carried)
    }

    /// Tells scripts of a hit, with the same bonuses.
    pub(super) fn tell_of_hit(&mut self, strike: &Strike, fields: &[Value]) {
        let (event, cause) = (words().events.damage_dealt, &strike.cause);
        let Some(carried) = &strike.carried else {
            return self.tell(event, cause, fields);
        };
        self.stirred = true;
        self.rt
            .emit_carried(&self.world, event, cause, fields, carried);
    }

    fn land(&mut self, shot: Flight) {
        let Flight {
            strike,
            heals,
            from,
            to,
            aloft,
            ..
        } = shot;
        let splash = self.splash(&strike).filter(|_| !heals);
        self.show_impact(&strike, from, to, splash);
        if let Some(reach) = splash {
            return self.spread(
                &Blast {
                    strike,
                    at: to,
                    reach: None,
                    aloft: Some(aloft),
                },
                reach,
            );
        }
        let target = strike.target.and_then(|target| self.world.on_map(target));
        let Some(victim) = target.filter(|it| self.world[*it].at.distance(to) <= NEAR_ENOUGH)
        else {
            return;
        };
        if heals {
            self.heal(
                victim,
                strike.attacker.map(|it| it.id),
                strike.amount,
                &strike.cause,
            );
        } else {
            self.hit(&strike, victim, None);
        }
    }
}
