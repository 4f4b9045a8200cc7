//! Counts what the arena does, for the limits on a tick and for charging scripts.
//!
//! Each figure is about the nanoseconds that the thing takes in a release build. What is counted
//! must follow from the saved state alone, so that a resumed battle counts the same.

use std::cell::Cell;

/// Passing over an entry of a list.
pub const GLANCE: u64 = 2;
/// Opening a bucket of the grid, or reading one field of a unit.
pub const LOOK: u64 = 10;
/// Judging a unit by its stats and statuses.
pub const JUDGE: u64 = 40;
/// A hit or a shot, without its handlers.
pub const HIT: u64 = 200;
/// Making a unit, or a table that describes something.
pub const MAKE: u64 = 2_000;
/// What a script's fuel stands for.
pub const FUEL: u64 = 15;

/// It counts through a shared reference, since most work is done in answering questions.
#[derive(Default)]
pub struct Work {
    total: Cell<u64>,
    billed: Cell<u64>,
}

impl Work {
    #[inline]
    pub fn add(&self, count: usize, each: u64) {
        self.total.set(self.total.get() + count as u64 * each);
    }

    /// Only a difference within one tick means anything: tools ask questions too.
    pub fn total(&self) -> u64 {
        self.total.get()
    }

    /// Does something that is not to count.
    pub fn aside(&self, deed: impl FnOnce()) {
        let (total, billed) = (self.total.get(), self.billed.get());
        deed();
        self.total.set(total);
        self.billed.set(billed);
    }

    /// The start of a bill.
    #[inline]
    pub fn open_bill(&self) -> u64 {
        self.total.get() - self.billed.get()
    }

    /// The fuel for the work since `start`, less what has gone on other bills meanwhile.
    #[inline]
    pub fn close_bill(&self, start: u64) -> u64 {
        let due = self.open_bill() - start;
        self.billed.set(self.billed.get() + due);
        due / FUEL
    }
}
