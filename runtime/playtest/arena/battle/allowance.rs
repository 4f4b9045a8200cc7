//! How much of each costly thing is left for this tick. Each grows with the number of units, so
//! that a tick does too, however they stand and whatever the data says.

use super::Battle;
use crate::arena::figures::{HITS_IN_A_TICK, SHOTS_IN_A_TICK};
use crate::arena::work::HIT;

/// Work in plans and in looking for room: in any battle and for each living unit.
const SEARCHING: (u64, u64) = (10_000_000, 4_000);

pub struct Allowance {
    /// Work in blasts.
    pub blasts: Left,
    pub shots: Left,
    searches: Left,
}

impl Allowance {
    pub fn new(living: usize) -> Self {
        let share = |(base, each): (u64, u64)| base + each * living as u64;
        Self {
            blasts: Left(share(HITS_IN_A_TICK) * HIT),
            shots: Left(share(SHOTS_IN_A_TICK)),
            searches: Left(share(SEARCHING)),
        }
    }
}

impl Battle {
    /// The result of a search and its work; `None` if this tick has had its fill of searches.
    pub(super) fn search<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> Option<(T, u64)> {
        if self.allowance.searches.is_spent() {
            return None;
        }
        let before = self.world.work.total();
        let found = look(self);
        let work = self.world.work.total() - before;
        self.allowance.searches.spend(work);
        Some((found, work))
    }
}

pub struct Left(u64);

impl Left {
    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    pub fn spend(&mut self, amount: u64) {
        self.0 = self.0.saturating_sub(amount);
    }
}
