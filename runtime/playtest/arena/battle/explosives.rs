//! Charges and mines.

use brevet::{Cause, UnitId};

use super::Battle;
use super::damage::Blast;
use crate::arena::figures::{self, THOUSANDTHS};
use crate::arena::state::{Attacker, Deed, Mine, Strike};
use crate::arena::words::words;

impl Battle {
    pub(super) fn is_charged(&self, slot: usize) -> bool {
        self.rt.has_status(self.world[slot].id, words().statuses.c4)
    }

    /// Walks up to a structure and plants a charge.
    pub(super) fn sabotage(&mut self, slot: usize, victim: usize) {
        if self.is_charged(victim) {
            return self.lose_target(slot);
        }
        if !self.world.touches(slot, victim) {
            self.set_in_range(slot, false);
            self.advance(slot, self.world[victim].at);
            return;
        }
        let (event, cause, target) = (
            words().events.c4_planted,
            Cause::new("c4"),
            self.world[victim].id,
        );
        let fuse = self.world.spec(slot).data.c4;
        let mut fields = [self.world[slot].id.into(), target.into(), fuse.into()];
        if self.ask(event, &cause, &mut fields) {
            let planter = self.attacker(slot);
            self.schedule(
                figures::ticks(&fields[2]).max(1),
                Deed::Detonation { planter, target },
            );
            self.rt
                .add_status(&self.world, target, words().statuses.c4, None, &cause);
            self.tell(event, &cause, &fields);
        }
        self.lose_target(slot);
    }

    pub(super) fn detonate(&mut self, planter: Attacker, target: UnitId) {
        let Some(victim) = self.world.alive(target) else {
            return;
        };
        let cause = Cause::new("c4");
        self.slay(victim, Some(planter), &cause);
        if self.world[victim].is_alive() {
            self.rt
                .remove_status(&self.world, target, words().statuses.c4, &cause);
        }
    }

    pub(super) fn can_lay(&self, slot: usize) -> bool {
        self.world.ammo(slot).is_none_or(|ammo| ammo >= THOUSANDTHS)
    }

    /// Lays a mine of this weapon, or of its type's own.
    pub(super) fn lay_mine(&mut self, slot: usize, weapon: Option<&str>, cause: &Cause) {
        let (specs, unit) = (self.world.specs.clone(), &self.world[slot]);
        let (at, own) = (unit.at, specs.types[unit.spec].data.mine.as_deref());
        let Some(weapon) = weapon.or(own).and_then(|id| specs.weapon(id)) else {
            return;
        };
        if !unit.is_on_map()
            || !self.can_lay(slot)
            || self.world.state.mines.contains_key(&at.cell())
        {
            return;
        }
        let (event, damage) = (words().events.mine_laid, weapon.data.damage.max(0));
        let mut fields = [unit.id.into(), weapon.id.clone().into(), damage.into()];
        if !self.ask(event, cause, &mut fields) {
            return;
        }
        let weapon = fields[1]
            .as_text()
            .and_then(|id| specs.weapon(id))
            .unwrap_or(weapon);
        let amount = match figures::amount(&fields[2]) {
            kept if kept == damage => weapon.data.damage.max(0),
            written => written,
        };
        fields[2] = amount.into();
        let mine = Mine {
            at,
            layer: self.attacker(slot),
            weapon: weapon.id.clone(),
            amount,
        };
        self.world.state.mines.insert(at.cell(), mine);
        self.world.add_ammo(slot, -THOUSANDTHS);
        self.tell(event, cause, &fields);
    }

    /// Sets off the mine in the cell that a unit has entered, if it is meant for that unit.
    pub(super) fn tread(&mut self, slot: usize) {
        let (world, unit) = (&self.world, &self.world[slot]);
        let (at, cell) = (unit.at, unit.at.cell());
        let Some(mine) = world.state.mines.get(&cell) else {
            return;
        };
        let Some(weapon) = world.specs.weapon(&mine.weapon) else {
            return;
        };
        if world.are_allied(mine.layer.house, unit.house)
            || world.is_airborne(slot)
            || !weapon.aims_at(world.spec(slot), world.layer(slot))
        {
            return;
        }
        let (layer, warhead) = (Some(mine.layer.clone()), weapon.warhead.as_deref());
        let strike = Strike {
            target: Some(unit.id),
            weapon: Some(weapon.id.clone()),
            ..self.bare_strike(layer, mine.amount, warhead, Cause::new("mine"))
        };
        self.world.state.mines.remove(&cell);
        let splash = self.splash(&strike);
        self.show_impact(&strike, at, at, splash);
        match splash {
            Some(reach) => self.spread(
                &Blast {
                    strike,
                    at,
                    reach: None,
                    aloft: Some(false),
                },
                reach,
            ),
            None => self.hit(&strike, slot, None),
        }
    }
}
