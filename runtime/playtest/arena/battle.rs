//! A battle: the runtime, the world, and the tick that drives both.
//!
//! The battle only conducts. Each mechanism, in a file of its own, follows one pattern: ask the
//! scripts ([`Battle::ask`]), have the world change, tell the scripts ([`Battle::tell`]). The commands
//! that scripts give in answer wait until [`Battle::settle`], so no mechanism is ever re-entered.

mod allowance;
mod behaviour;
mod casting;
mod damage;
mod explosives;
mod firing;
mod houses;
mod input;
mod inquiries;
mod interception;
mod journal;
mod memo;
mod movement;
mod obey;
mod orders;
mod planning;
mod player;
mod production;
mod saving;
mod selling;
mod setup;
mod spawning;
mod supply;
mod targeting;
#[cfg(test)]
mod tests;
mod trade;
mod transport;
mod views;

use std::collections::{BTreeSet, VecDeque};

use brevet::tools::Record;
use brevet::{Cause, EventId, Runtime, StatusId, UnitId, Value, World};

pub use input::Input;
pub use production::Quote;
pub use saving::BattleSnapshot;
pub use spawning::Spawn;
pub use trade::Trade;

use super::parts::{Blast, Task};
use super::queries::UnitRef;
use super::words::words;
use super::world::Arena;
use allowance::Allowance;
use journal::Journal;

pub struct Battle {
    rt: Runtime,
    world: Arena,
    journal: Journal,
    causes: Causes,
    allowance: Allowance,
    /// Death blasts yet to go off. Queueing them keeps a long chain of deaths off the stack.
    blasts: VecDeque<Blast>,
    /// Units whose hit points and waits are yet to follow their stats.
    changed: Vec<UnitId>,
    /// Every unit that has a `shot_sight`, and perhaps some that had one.
    lookouts: BTreeSet<UnitId>,
    /// Scripts may have given commands since the last settling.
    unsettled: bool,
    /// The unit that is acting has taken its step for this tick.
    stepped: bool,
}

/// The causes that are needed in every tick.
struct Causes {
    weapon: Cause,
    behaviour: Cause,
    scenario: Cause,
}

impl Battle {
    fn new(mut rt: Runtime, world: Arena, tracing: bool) -> Self {
        rt.trace(tracing);
        Self {
            allowance: Allowance::new(world.living()),
            rt,
            world,
            journal: Journal::default(),
            causes: Causes {
                weapon: Cause::new("weapon"),
                behaviour: Cause::new("behaviour"),
                scenario: Cause::new("scenario"),
            },
            blasts: VecDeque::new(),
            changed: Vec::new(),
            lookouts: BTreeSet::new(),
            unsettled: false,
            stepped: false,
        }
    }

    /// Plays one tick, unless the battle is over.
    pub fn step(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        self.journal.start_tick();
        self.rt.advance();
        self.settle();
        self.run_agenda();
        self.intercept_shots();
        for shot in self.world.fly_shots() {
            self.billed(&shot.strike.cause.clone(), |it| it.land(shot));
            self.settle();
        }
        for slot in 0..self.world.units().len() {
            self.act(slot);
            if self.unsettled {
                self.settle();
            }
        }
        for house in self.world.house_ids() {
            self.produce(house);
            self.run_house(house);
            self.use_house_casts(house);
        }
        if self.last_tick().is_some() {
            for house in self.world.newly_beaten() {
                self.defeat(house);
            }
            self.world.decide_outcome(self.tick());
        }
        self.world.drop_idle_tasks();
        self.finish();
    }

    pub fn parts(&self) -> (&Runtime, &dyn World) {
        (&self.rt, &self.world)
    }

    /// Whatever is done with them must be followed by [`finish`](Self::finish).
    pub fn parts_mut(&mut self) -> (&mut Runtime, &dyn World) {
        (&mut self.rt, &self.world)
    }

    /// What has happened since the last call: prints and problems, and events if tracing.
    pub fn take_records(&mut self) -> Vec<Record> {
        self.journal.take_records()
    }

    #[inline]
    fn get(&self, slot: usize) -> UnitRef<'_> {
        UnitRef::new(&self.world, &self.rt, slot)
    }

    /// Lets scripts amend what is about to happen. False if one cancels it.
    fn ask(&mut self, event: EventId, cause: &Cause, fields: &mut [Value]) -> bool {
        self.unsettled = true;
        self.rt.before(&self.world, event, cause, fields)
    }

    /// Tells scripts what has happened.
    fn tell(&mut self, event: EventId, cause: &Cause, fields: &[Value]) {
        self.unsettled = true;
        self.rt.emit(&self.world, event, cause, fields);
    }

    /// The same for an event that would only repeat another, were it raised for nobody.
    #[inline]
    fn tell_any_listener(&mut self, event: EventId, cause: &Cause, fields: &[Value]) {
        if self.rt.is_heard(event) {
            self.tell(event, cause, fields);
        }
    }

    /// Tells scripts of something that a unit did by itself.
    fn tell_behaviour(&mut self, event: EventId, fields: &[Value]) {
        let cause = &self.causes.behaviour;
        self.unsettled = true;
        self.rt.emit(&self.world, event, cause, fields);
    }

    /// Puts a status on a unit until further notice, or takes it off.
    fn set_status(&mut self, slot: usize, status: StatusId, on: bool, cause: &Cause) {
        let id = self.world[slot].id;
        match on {
            true => self.rt.add_status(&self.world, id, status, None, cause),
            false => self.rt.remove_status(&self.world, id, status, cause),
        }
    }

    /// Does something at the cost of the bonus behind a cause, if there is one.
    fn billed(&mut self, cause: &Cause, deed: impl FnOnce(&mut Self)) {
        let start = self.world.work.open_bill();
        deed(self);
        self.rt.charge(cause, self.world.work.close_bill(start));
    }

    /// Obeys commands and sets off blasts until nothing is left to do.
    fn settle(&mut self) {
        loop {
            if let Some(blast) = self.blasts.pop_front() {
                if self.may_explode(&blast.strike.cause) {
                    self.billed(&blast.strike.cause, |it| it.explode(&blast, blast.at));
                }
                continue;
            }
            let command = self.rt.next_command(&self.world);
            self.note_changes();
            while let Some(unit) = self.changed.pop() {
                if let Some(slot) = self.world.alive(unit) {
                    self.follow_stats(slot);
                }
            }
            match command {
                Some(command) => self.billed(&command.cause, |it| it.obey(&command)),
                None => break,
            }
        }
        self.unsettled = false;
    }

    /// Fits a unit's hit points and its wait to stats that may have changed.
    fn follow_stats(&mut self, slot: usize) {
        let (hp, fire_rate) = (self.get(slot).hp(), self.get(slot).fire_rate());
        let (now, rounding) = (self.tick(), self.world.specs.rounding());
        if self.get(slot).stat(words().stats.shot_sight, 0.0) > 0.0 {
            self.lookouts.insert(self.world[slot].id);
        }
        self.world[slot].hp = hp;
        self.world[slot]
            .firing
            .follow_rate(now, fire_rate, rounding);
    }

    /// Brings the battle to rest, as it must be whenever its caller has it.
    pub fn finish(&mut self) {
        self.settle();
        self.world.sweep();
        self.allowance = Allowance::new(self.world.living());
        self.journal.collect(&mut self.rt);
    }

    /// Says, once, why a command or order came to nothing.
    fn warn(&mut self, cause: &Cause, problem: impl std::fmt::Display) {
        let message = format!("{}: {problem}", cause.name());
        self.journal.warn_once(&mut self.rt, message);
    }

    fn schedule(&mut self, ticks_from_now: u64, task: Task) {
        let due = self.tick().saturating_add(ticks_from_now);
        self.world.state.agenda.add(due, task);
    }

    fn run_agenda(&mut self) {
        while let Some(tasks) = self.world.state.agenda.take_due(self.rt.tick()) {
            for task in tasks {
                match task {
                    Task::Arrival(group) => self.reinforce(group),
                    Task::Order(order) => self.give_order(&order),
                    Task::Detonation { planter, target } => self.detonate(planter, target),
                    Task::Return(unit) => self.shift_back(unit),
                    Task::Sale { unit, cause } => {
                        self.billed(&cause, |it| it.close_sale(unit, &cause))
                    }
                }
                self.settle();
            }
        }
    }
}
