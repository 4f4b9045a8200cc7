//! A battle: the runtime, the world, and the tick that drives both.
//!
//! Each mechanism is a set of methods in a file of its own. All follow one pattern: ask the scripts
//! ([`Battle::ask`]), change the world, tell the scripts ([`Battle::tell`]). The commands that
//! scripts give in answer wait until [`Battle::settle`], so no mechanism is ever re-entered.

mod accounts;
mod behaviour;
mod computer;
mod damage;
mod defeat;
mod dropped;
mod explosives;
mod firing;
mod input;
mod movement;
mod obey;
mod objections;
mod orders;
mod planning;
mod player;
mod production;
mod refusals;
mod saving;
mod selling;
mod setup;
mod spawning;
mod supply;
mod trade;
mod transport;
mod views;
mod waits;
mod warheads;

use std::collections::{BTreeSet, VecDeque};

use brevet::{Cause, Diagnostic, EventId, Notice, Runtime, Value};

pub use accounts::{Quote, Refund, StatAccount};
pub use input::Input;
pub use obey::{COMMANDS, Obey};
pub use saving::{BattleSnapshot, Reloaded};
pub use spawning::{Replacement, Spawn};
pub use trade::Trade;
pub use views::{HouseView, ImpactView, MapView, UnitView};

use super::record::Record;
use super::rules::Rules;
use super::state::Deed;
use super::world::Arena;

pub struct Battle {
    rt: Runtime,
    world: Arena,
    causes: Causes,
    /// Death blasts yet to go off. Queueing them keeps a long chain of deaths off the stack.
    blasts: VecDeque<damage::Blast>,
    /// Scripts may have given commands since the last settling.
    stirred: bool,
    /// The unit that is acting has taken its step for this tick.
    stepped: bool,
    tracing: bool,
    records: Vec<Record>,
    impacts: Vec<ImpactView>,
    replacements: Vec<Replacement>,
    warned: BTreeSet<String>,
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
            rt,
            world,
            causes: Causes {
                weapon: Cause::new("weapon"),
                behaviour: Cause::new("behaviour"),
                scenario: Cause::new("scenario"),
            },
            blasts: VecDeque::new(),
            stirred: false,
            stepped: false,
            tracing,
            records: Vec::new(),
            impacts: Vec::new(),
            replacements: Vec::new(),
            warned: BTreeSet::new(),
        }
    }

    /// Plays one tick, unless the battle is over.
    pub fn step(&mut self) {
        if self.outcome().is_some() {
            return;
        }
        self.impacts.clear();
        self.replacements.clear();
        self.rt.advance();
        self.settle();
        self.run_agenda();
        self.fly_shots();
        for slot in 0..self.world.state.units.len() {
            self.act(slot);
            if self.stirred {
                self.settle();
            }
        }
        for house in self.world.house_ids() {
            self.produce(house);
            self.run_house(house);
        }
        self.judge();
        self.finish();
    }

    /// Starts or stops recording events and accounts. It changes nothing in the battle.
    pub fn trace(&mut self, tracing: bool) {
        self.tracing = tracing;
        self.rt.trace(tracing);
    }

    /// Starts or stops timing each bonus.
    pub fn profile(&mut self, profiling: bool) {
        self.rt.profile(profiling);
    }

    /// What has happened since the last call: prints and problems, and events if tracing.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.records)
    }

    /// Gives the rules back, for another battle.
    pub fn into_rules(self) -> Rules {
        Rules {
            program: self.rt.into_program(),
            specs: self.world.specs,
        }
    }

    /// Lets scripts amend what is about to happen. False if one cancels it.
    fn ask(&mut self, event: EventId, cause: &Cause, fields: &mut [Value]) -> bool {
        self.stirred = true;
        self.rt.before(&self.world, event, cause, fields)
    }

    /// Tells scripts what has happened.
    fn tell(&mut self, event: EventId, cause: &Cause, fields: &[Value]) {
        self.stirred = true;
        self.rt.emit(&self.world, event, cause, fields);
    }

    /// Tells scripts of something that a unit did by itself.
    fn mention(&mut self, event: EventId, fields: &[Value]) {
        self.stirred = true;
        self.rt
            .emit(&self.world, event, &self.causes.behaviour, fields);
    }

    /// Obeys commands and sets off blasts until nothing is left to do.
    fn settle(&mut self) {
        loop {
            if let Some(blast) = self.blasts.pop_front() {
                self.explode(&blast);
                continue;
            }
            let command = self.rt.next_command(&self.world);
            for unit in self.rt.take_changed() {
                if let Some(slot) = self.world.alive(unit) {
                    self.cap_hit_points(slot);
                    self.follow_fire_rate(slot);
                }
            }
            match command {
                Some(command) => self.obey(&command),
                None => break,
            }
        }
        self.stirred = false;
    }

    /// Cuts hit points to a `max_hp` that has fallen.
    fn cap_hit_points(&mut self, slot: usize) {
        self.world[slot].hp = self.hit_points(slot);
    }

    fn hit_points(&self, slot: usize) -> i64 {
        self.world[slot].hp.min(self.world.max_hp(&self.rt, slot))
    }

    /// Brings the battle to rest, as it must be whenever its caller has it.
    fn finish(&mut self) {
        self.settle();
        self.world.sweep();
        self.keep_notices();
    }

    fn keep_notices(&mut self) {
        let tick = self.tick();
        let notices = self.rt.take_notices().into_iter();
        self.records.extend(notices.map(|notice| Record {
            tick,
            notice,
            account: Vec::new(),
        }));
    }

    /// Says, once, why a command or order came to nothing.
    fn warn(&mut self, cause: &Cause, problem: impl std::fmt::Display) {
        const MOST: usize = 100;
        let message = format!("{}: {problem}", cause.name());
        if self.warned.len() < MOST && self.warned.insert(message.clone()) {
            self.keep_notices();
            let notice = Notice::Warning(Diagnostic::warning(message));
            self.records.push(Record {
                tick: self.tick(),
                notice,
                account: Vec::new(),
            });
        }
    }

    fn schedule(&mut self, ticks_from_now: u64, deed: Deed) {
        let due = self.tick().saturating_add(ticks_from_now);
        self.world.state.agenda.entry(due).or_default().push(deed);
    }

    fn run_agenda(&mut self) {
        let now = self.tick();
        while let Some(due) = self
            .world
            .state
            .agenda
            .first_entry()
            .filter(|it| *it.key() <= now)
        {
            for deed in due.remove() {
                match deed {
                    Deed::Arrival(group) => self.reinforce(group),
                    Deed::Order(order) => self.give_order(&order),
                    Deed::Detonation { planter, target } => self.detonate(planter, target),
                    Deed::Return(unit) => self.shift_back(unit),
                    Deed::Sale { unit, cause } => self.close_sale(unit, &cause),
                }
                self.settle();
            }
        }
    }
}
