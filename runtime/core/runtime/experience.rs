//! XP and rank. The runtime only counts: who earns how much is a rule's business.

use super::Runtime;
use crate::core::program::{LARGEST, MOST_RANKS, rank_at, xp_at};
use crate::core::state::{Cause, World};
use crate::core::vocabulary::EventId;
use crate::packs::value::{UnitId, Value};

impl Runtime {
    /// Gives a unit a rank and the XP that it takes, as a playtester might. Each rank gained raises
    /// `rank_reached`.
    pub fn set_rank(&mut self, world: &dyn World, unit: UnitId, rank: u32, cause: &Cause) {
        self.announce_arrivals(world);
        let program = self.compiled();
        let Some(state) = self.view.units.get_mut(&unit).filter(|it| it.alive) else {
            return;
        };
        state.xp = xp_at(&program.thresholds[state.type_index], rank);
        if rank < state.rank {
            state.rank = rank;
            self.regrant(world, unit.into(), cause);
        }
        self.promote(world, unit, rank.min(MOST_RANKS as u32), cause);
    }

    /// Awards XP for the host, as a script's `add_xp` would, and promotes.
    pub fn add_xp(&mut self, world: &dyn World, id: UnitId, amount: i64, cause: &Cause) {
        self.announce_arrivals(world);
        if !self.view.alive(id) {
            return;
        }
        let mut fields = [Value::Unit(id), amount.into()];
        if !self.before(world, EventId::XP_GAINED, cause, &mut fields) {
            return;
        }
        let Some(unit) = self.view.units.get_mut(&id) else {
            return;
        };
        unit.xp = unit
            .xp
            .saturating_add(fields[1].as_whole().unwrap_or(0))
            .clamp(0, LARGEST as i64);
        let earned = rank_at(&self.view.program.thresholds[unit.type_index], unit.xp);
        self.emit(world, EventId::XP_GAINED, cause, &fields);
        self.promote(world, id, earned, cause);
    }

    /// For each rank up to `to`: grants, stats, `gained`, then `rank_reached`.
    fn promote(&mut self, world: &dyn World, id: UnitId, to: u32, cause: &Cause) {
        while let Some(unit) = self.view.units.get_mut(&id).filter(|unit| unit.rank < to) {
            unit.rank += 1;
            let fields = [Value::Unit(id), unit.rank.into()];
            self.regrant(world, id.into(), cause);
            self.emit(world, EventId::RANK_REACHED, cause, &fields);
        }
    }
}
