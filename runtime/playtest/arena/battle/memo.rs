//! What every unit needs of its stats in every tick, worked out once and kept until they change.

use super::Battle;
use crate::arena::world::{Aim, Gait, Memo, Sort};

impl Battle {
    /// Empties the memos of the units whose stats have changed, and notes them for the next settling.
    pub(super) fn note_changes(&mut self) {
        for unit in self.rt.take_changed() {
            if let Some(slot) = self.world.slot(unit) {
                self.world[slot].memo = Memo::default();
                self.changed.push(unit);
            }
        }
    }

    #[inline]
    fn memo(&mut self, slot: usize) -> &Memo {
        if self.unsettled {
            self.note_changes();
        }
        &self.world[slot].memo
    }

    #[inline]
    pub(super) fn gait(&mut self, slot: usize) -> Gait {
        if let Some(gait) = self.memo(slot).gait {
            debug_assert_eq!(gait, self.get(slot).gait());
            return gait;
        }
        let gait = self.get(slot).gait();
        *self.world[slot].memo.gait.insert(gait)
    }

    /// How a unit would shoot at another, if it can.
    #[inline]
    pub(super) fn aim(&mut self, slot: usize, target: usize, sort: Sort) -> Option<Aim> {
        let kept = self.memo(slot).aim;
        let unit = self.get(slot);
        if let Some(aim) = kept.filter(|it| it.sort == sort) {
            debug_assert_eq!(Some(aim), unit.aim(target, sort));
            return Some(aim);
        }
        let aim = unit.aim(target, sort);
        self.world[slot].memo.aim = aim;
        aim
    }
}
