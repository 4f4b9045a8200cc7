//! Snapshots, checksums, and swapping the rules under a running battle.

use std::rc::Rc;

use brevet::{Dropped, Error, Runtime, Snapshot, Swap};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Battle;
use crate::arena::rules::Rules;
use crate::arena::specs::Specs;
use crate::arena::world::{Arena, FORMAT, State};

/// A whole battle at one tick, less its rules.
pub struct BattleSnapshot {
    pub runtime: Snapshot,
    pub world: State,
}

impl Battle {
    /// It differs whenever anything in the battle does.
    pub(super) fn checksum(&self) -> u64 {
        let world = serde_json::to_vec(&self.state()).expect("the state is plain data");
        xxh3_64_with_seed(&world, self.rt.snapshot().checksum())
    }

    pub fn state(&self) -> State {
        self.world.saved()
    }

    pub fn snapshot(&self) -> BattleSnapshot {
        BattleSnapshot {
            runtime: self.rt.snapshot(),
            world: self.state(),
        }
    }

    /// Goes back, or forward, to a snapshot. On an error nothing has changed.
    pub fn restore(&mut self, snapshot: BattleSnapshot) -> Result<(), Error> {
        let world = rebuild(snapshot.world, self.world.specs.clone())?;
        self.rt.restore(&world, snapshot.runtime)?;
        self.world = world;
        self.journal.forget_impacts();
        self.fit_to_data();
        Ok(())
    }

    /// Goes on from a snapshot. Other rules than those it was taken under act as a reload.
    pub fn resume(rules: Rules, snapshot: BattleSnapshot, trace: bool) -> Result<Self, Error> {
        let world = rebuild(snapshot.world, rules.specs)?;
        let rt = Runtime::resume(rules.program, snapshot.runtime, &world)?;
        if !world.units().iter().all(|unit| rt.alive(unit.id)) {
            return Err(damaged("units"));
        }
        let mut battle = Self::new(rt, world, trace);
        battle.fit_to_data();
        Ok(battle)
    }

    /// Goes on under new rules. On an error nothing has changed.
    pub fn reload(&mut self, rules: Rules) -> Result<Swap, Error> {
        let world = Arena::new(self.state(), rules.specs)?;
        let mut swap = self.rt.swap(&world, rules.program)?;
        self.world = world;
        self.journal.forget_warnings();
        for dropped in self.fit_to_data() {
            swap.changes.push(dropped.diagnostic.message.clone());
            swap.dropped.push(dropped);
        }
        Ok(swap)
    }

    /// Tries something out, then puts the battle back as it was.
    pub fn peek<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> Result<T, Error> {
        let (snapshot, kept) = (self.snapshot(), self.journal.set_aside());
        let seen = look(self);
        self.restore(snapshot)?;
        self.journal.put_back(kept);
        Ok(seen)
    }

    /// Brings a battle into line with data that may have changed under it. Gives what that cost.
    fn fit_to_data(&mut self) -> Vec<Dropped> {
        let dropped = self.world.drop_what_is_gone();
        for each in &dropped {
            self.rt.report_dropped(each.clone());
        }
        self.settle();
        for slot in 0..self.world.units().len() {
            self.world[slot].hp = self.get(slot).hp();
        }
        self.finish();
        dropped
    }
}

fn rebuild(mut state: State, specs: Rc<Specs>) -> Result<Arena, Error> {
    if !(1..=FORMAT).contains(&state.format) {
        let message = format!(
            "this battle was saved in format {}, and this release reads formats up to {FORMAT}",
            state.format
        );
        return Err(Error::Save(format!("{message}: upgrade to open it")));
    }
    state.format = FORMAT;
    if let Some(part) = state.flaw() {
        return Err(damaged(part));
    }
    Arena::new(state, specs)
}

fn damaged(part: &str) -> Error {
    Error::Save(format!(
        "the save is damaged: there is something wrong with its {part}"
    ))
}
