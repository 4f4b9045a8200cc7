//! Counts the fuel and memory of a call, and collects garbage between calls.
//!
//! Luau interrupts at every call, return and turn of a loop; each costs one fuel. Once a budget is
//! spent the tank is emptied, so every later interrupt fails too and `pcall` gains nothing.
//! The collector never runs during a call: its timing cannot be observed, and growth of the heap
//! is what the call allocated.
//!
//! The counters are atomic only so that the meter is `Sync`; one thread uses it at a time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mlua::{Lua, VmState};

use super::Sandbox;
use crate::core::limits::Limits;
use crate::packs::error::Diagnostic;

/// Fuel between two looks at the heap.
const MEMORY_INTERVAL: u64 = 32;
/// Arithmetic reads a string as a number with no interrupt. So while a script may have a long
/// numeral at hand, each of its steps costs one more fuel for this many bytes of the longest.
const NUMERAL_BYTES_PER_FUEL: u64 = 512;
/// Garbage that is not worth a cycle of the collector.
const SLACK: usize = 1 << 20;
/// Growth between two bursts of collecting, within a cycle.
const BURST: usize = 16 << 10;
/// A step does about 2 KB of work, so at this rate the collector outruns the scripts fourfold.
const BYTES_PER_STEP: usize = 512;
/// The ceiling while no script is running.
const IDLE: usize = usize::MAX;

pub(super) struct Meter {
    limits: Limits,
    /// One more than the fuel left, so that 0 can mean that the call was stopped.
    tank: AtomicU64,
    allowance: AtomicU64,
    spent: AtomicU64,
    /// The longest numeral that the running call may have at hand.
    longest_numeral: AtomicU64,
    /// The size of heap at which the running call is stopped.
    ceiling: AtomicUsize,
    /// The size of heap at which the collector next has work.
    collect_at: AtomicUsize,
    overrun: Mutex<Option<Box<Diagnostic>>>,
}

/// The budgets that a call found in force, to put back when it ends.
pub(super) struct Outer {
    tank: u64,
    allowance: u64,
    ceiling: usize,
}

impl Meter {
    pub fn install(lua: &Lua, limits: &Limits) -> Arc<Self> {
        let meter = Arc::new(Self {
            limits: limits.clone(),
            tank: AtomicU64::new(u64::MAX),
            allowance: AtomicU64::new(u64::MAX),
            spent: AtomicU64::new(0),
            longest_numeral: AtomicU64::new(0),
            ceiling: AtomicUsize::new(IDLE),
            collect_at: AtomicUsize::new(usize::MAX),
            overrun: Mutex::new(None),
        });
        lua.gc_stop();
        lua.set_app_data(meter.clone());
        let counter = meter.clone();
        lua.set_interrupt(move |lua| {
            let tank = counter.tank.load(Relaxed);
            let surcharge = counter.longest_numeral.load(Relaxed) / NUMERAL_BYTES_PER_FUEL;
            if tank % MEMORY_INTERVAL > 1 && surcharge == 0 {
                counter.tank.store(tank - 1, Relaxed);
            } else {
                counter.charge(lua, 1 + surcharge)?;
            }
            Ok(VmState::Continue)
        });
        meter
    }

    pub fn of(lua: &Lua) -> Arc<Self> {
        let meter = lua.app_data_ref::<Arc<Self>>();
        Arc::clone(&meter.expect("every sandbox has a meter"))
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Notes a numeral that the running script has made.
    pub fn saw_numeral(&self, bytes: u64) {
        self.longest_numeral.fetch_max(bytes, Relaxed);
    }

    #[inline]
    pub fn replace_longest_numeral(&self, bytes: u64) -> u64 {
        let old = self.longest_numeral.load(Relaxed);
        self.longest_numeral.store(bytes, Relaxed);
        old
    }

    /// Starts the budgets of a call.
    #[inline]
    pub fn open(&self, lua: &Lua, fuel: u64) -> Outer {
        let outer = Outer {
            tank: self.tank.load(Relaxed),
            allowance: self.allowance.load(Relaxed),
            ceiling: self.ceiling.load(Relaxed),
        };
        let mut used = lua.used_memory();
        if used >= self.collect_at.load(Relaxed) && outer.ceiling == IDLE {
            used = self.collect(lua, used);
        }
        let ceiling = used.saturating_add(self.limits.call_memory);
        self.set_ceiling(lua, ceiling.min(self.limits.memory).min(IDLE - 1));
        self.tank.store(fuel.saturating_add(1), Relaxed);
        self.allowance.store(fuel, Relaxed);
        outer
    }

    /// Ends the budgets of a call, and says which it overran, if any.
    #[inline]
    pub fn close(&self, lua: &Lua, outer: Outer) -> Option<Box<Diagnostic>> {
        let tank = self.tank.load(Relaxed);
        let allowance = self.allowance.load(Relaxed);
        self.spent
            .store(allowance - tank.saturating_sub(1), Relaxed);
        self.tank.store(outer.tank, Relaxed);
        self.allowance.store(outer.allowance, Relaxed);
        self.set_ceiling(lua, outer.ceiling);
        if tank == 0 {
            self.overrun().take()
        } else {
            None
        }
    }

    /// The allocator is the backstop for what is allocated between two looks at the heap. It is
    /// lifted between calls, because any limit makes the host's own writes to tables slower.
    #[inline]
    fn set_ceiling(&self, lua: &Lua, ceiling: usize) {
        self.ceiling.store(ceiling, Relaxed);
        let backstop = match ceiling {
            IDLE => 0,
            _ => ceiling.saturating_add(self.limits.call_memory.max(SLACK)),
        };
        // This fails only for a VM with another's allocator.
        let _ = lua.set_memory_limit(backstop);
    }

    #[inline(never)]
    pub fn charge(&self, lua: &Lua, fuel: u64) -> mlua::Result<()> {
        let tank = self.tank.load(Relaxed);
        if tank <= fuel {
            let allowance = self.allowance.load(Relaxed);
            let message = format!("used more than {allowance} fuel");
            let help = "look for a loop that never ends, or spread the work over several ticks";
            return Err(self.stop(lua, Diagnostic::overrun(message).help(help)));
        }
        self.tank.store(tank - fuel, Relaxed);
        if lua.used_memory() > self.ceiling.load(Relaxed) {
            return Err(self.stop(lua, self.out_of_memory()));
        }
        Ok(())
    }

    /// One message for both limits, since which is met first depends on the collector.
    pub fn out_of_memory(&self) -> Diagnostic {
        let Limits {
            call_memory,
            memory,
            ..
        } = self.limits;
        Diagnostic::overrun("used too much memory").help(format!(
            "one call may allocate {call_memory} bytes, and all scripts together may hold {memory}"
        ))
    }

    /// Dooms the running call. The first reason given is the one reported.
    #[cold]
    pub fn stop(&self, lua: &Lua, mut reason: Diagnostic) -> mlua::Error {
        if self.ceiling.load(Relaxed) == IDLE {
            return mlua::Error::external(reason);
        }
        self.tank.store(0, Relaxed);
        let mut overrun = self.overrun();
        let first = overrun.get_or_insert_with(|| {
            reason.location = Sandbox::caller(lua).map(Box::new);
            Box::new(reason)
        });
        mlua::Error::external(Diagnostic::clone(first))
    }

    fn overrun(&self) -> MutexGuard<'_, Option<Box<Diagnostic>>> {
        self.overrun.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Nothing is collected before this, so a table made weak at load loses no entry.
    pub fn start_collecting(&self, lua: &Lua) {
        self.collect_at
            .store(lua.used_memory().min(SLACK) + SLACK, Relaxed);
    }

    /// Does work in proportion to the growth since last time. Returns the new size of the heap.
    #[cold]
    fn collect(&self, lua: &Lua, used: usize) -> usize {
        let growth = used - self.collect_at.load(Relaxed) + BURST;
        let crowded = used.saturating_add(self.limits.call_memory) > self.limits.memory;
        let finished = if crowded {
            lua.gc_collect().is_ok()
        } else {
            (0..growth / BYTES_PER_STEP).any(|_| lua.gc_step().unwrap_or(true))
        };
        // Either of those restarts the collector.
        lua.gc_stop();
        let used = lua.used_memory();
        let room = self.limits.memory.saturating_sub(used) / 2;
        // A short pause keeps the heap near what is live, so that a long match does not fragment it.
        let pause = if finished {
            (used / 4).max(SLACK / 4)
        } else {
            BURST
        };
        self.collect_at.store(used + pause.min(room), Relaxed);
        used
    }
}
