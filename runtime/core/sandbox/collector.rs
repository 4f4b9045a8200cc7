//! Runs the garbage collector between calls, in proportion to what they allocated.
//!
//! It never runs during a call, so its timing cannot be observed. No verdict depends on it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mlua::Lua;

/// Garbage that is not worth a cycle of the collector, and the most that is left lying.
const SLACK: std::ops::RangeInclusive<usize> = (256 << 10)..=(32 << 20);
/// Growth between two bursts of collecting, within a cycle.
const BURST: usize = 16 << 10;
/// A step does about 2 KB of work, so at this rate the collector outruns the scripts fourfold.
const BYTES_PER_STEP: usize = 512;

/// The size of heap at which it next has work. Atomic only so that a sandbox is `Sync`.
pub(super) struct Collector(AtomicUsize);

impl Collector {
    /// Nothing is collected until it is started, so a table made weak at load loses no entry.
    pub fn stopped(lua: &Lua) -> Self {
        lua.gc_stop();
        Self(AtomicUsize::new(usize::MAX))
    }

    pub fn start(&self, lua: &Lua) {
        self.0
            .store(lua.used_memory().min(1 << 20) + (1 << 20), Relaxed);
    }

    #[inline]
    pub fn has_started(&self) -> bool {
        self.0.load(Relaxed) != usize::MAX
    }

    /// Gives the size of the heap afterwards. No [`Stack`](super::Stack) of this VM may exist.
    #[inline]
    pub fn catch_up(&self, lua: &Lua) -> usize {
        let used = lua.used_memory();
        match used.checked_sub(self.0.load(Relaxed)) {
            Some(growth) => self.collect(lua, growth + BURST),
            None => used,
        }
    }

    #[cold]
    fn collect(&self, lua: &Lua, growth: usize) -> usize {
        let finished = (0..growth / BYTES_PER_STEP).any(|_| lua.gc_step().unwrap_or(true));
        // A step restarts it.
        lua.gc_stop();
        let used = lua.used_memory();
        // A short pause keeps the heap near what is live, so that a long match does not fragment it.
        let pause = if finished {
            (used / 4).clamp(*SLACK.start(), *SLACK.end())
        } else {
            BURST
        };
        self.0.store(used + pause, Relaxed);
        used
    }
}
