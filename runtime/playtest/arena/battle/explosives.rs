//! Charges and mines.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::figures::{self, MAX_MINES, THOUSANDTHS};
use crate::arena::parts::{Attacker, Mine, Task};
use crate::arena::words::words;

impl Battle {
    /// Walks up to a structure and plants a charge.
    pub(super) fn plant_charge(&mut self, slot: usize, victim: usize) {
        let (unit, other) = (self.get(slot), self.get(victim));
        if other.has(words().statuses.c4) {
            return self.lose_target(slot);
        }
        if !unit.touches(&other) {
            self.set_in_range(slot, false);
            self.advance(slot, self.world[victim].at());
            return;
        }
        let (event, cause) = (words().events.c4_planted, &Cause::new("c4"));
        let (planter, target) = (unit.as_attacker(), other.id);
        let mut fields = [unit.id.into(), target.into(), unit.spec().data.c4.into()];
        if self.ask(event, cause, &mut fields) {
            let fuse = figures::ticks(&fields[2]).max(1);
            self.schedule(fuse, Task::Detonation { planter, target });
            self.set_status(victim, words().statuses.c4, true, cause);
            self.tell(event, cause, &fields);
        }
        self.lose_target(slot);
    }

    pub(super) fn detonate(&mut self, planter: Attacker, target: UnitId) {
        if let Some(victim) = self.world.alive(target) {
            let cause = &Cause::new("c4");
            self.try_to_kill(victim, planter, cause);
            if self.world[victim].is_alive() {
                self.set_status(victim, words().statuses.c4, false, cause);
            }
        }
    }

    /// Lays a mine of this weapon, or of its type's own. The unit has one left.
    pub(super) fn lay_mine(&mut self, slot: usize, weapon: Option<&str>, cause: &Cause) {
        let (specs, unit) = (self.world.specs.clone(), self.get(slot));
        let (at, own) = (unit.at(), unit.spec().data.mine.as_deref());
        let Some(weapon) = weapon.or(own).and_then(|id| specs.weapon(id)) else {
            return;
        };
        let mines = &self.world.state.mines;
        if !unit.is_on_map() || mines.under(at).is_some() || mines.count() >= MAX_MINES {
            return;
        }
        let (event, damage) = (words().events.mine_laid, weapon.data.damage.max(0));
        let mut fields = [unit.id.into(), weapon.id.clone().into(), damage.into()];
        if !self.ask(event, cause, &mut fields) {
            return;
        }
        let weapon = specs.amended_weapon(&fields[1], weapon);
        let amount = match figures::amount(&fields[2]) {
            kept if kept == damage => weapon.data.damage.max(0),
            written => written,
        };
        fields[2] = amount.into();
        let layer = self.world[slot].as_attacker();
        self.world.state.mines.add(Mine {
            at,
            layer,
            weapon: weapon.id.clone(),
            amount,
        });
        self.world.add_ammo(slot, -THOUSANDTHS);
        self.tell(event, cause, &fields);
    }
}
