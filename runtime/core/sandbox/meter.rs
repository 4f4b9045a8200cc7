//! Counts what the running call does and asks for. Nothing here depends on the machine, the
//! allocator or earlier calls, so every peer comes to the same verdict.
//!
//! | Count | Is | Limit |
//! |---|---|---|
//! | fuel | steps, and what library functions and queries charge by size | the call's allowance |
//! | overhead | in fuel too, all the smaller work that a step's price leaves out | a multiple of that |
//! | memory | a fixed price for each table, slot, closure and string that is asked for | the call's room |
//!
//! Luau interrupts at every call, return and turn of a loop, which are the steps. Once a budget is
//! spent every later step fails too, so `pcall` gains nothing.

mod bulk;

use std::cell::{Cell, RefCell};

pub(crate) use bulk::Bulk;

use super::luau::{LoanPlace, Stack};
use crate::core::limits::Limits;
use crate::packs::error::Diagnostic;

/// How many times its fuel a call may spend on overhead.
const OVERHEAD_FACTOR: u64 = 25;
/// Allocating this much, and collecting it later, takes as long as a step.
const BYTES_PER_FUEL: u64 = 16;
/// Steps between two looks at the real heap.
const LOOK_INTERVAL: i64 = 64;
/// What a count starts at when it has no limit. Sums of these cannot overflow.
const PLENTY: u64 = 1 << 56;
/// Room on the heap for the deepest stack of calls, which is not counted.
const STACK_BYTES: u64 = 256 << 20;
/// Operators that a step is taken to have, where its body is too short to be weighed.
const OPERATORS_A_STEP: u64 = 6;

/// The prices of what a script asks for: Luau's sizes on a 64-bit machine.
pub(crate) mod bytes {
    pub const TABLE: u64 = 48;
    pub const LISTED: u64 = 16;
    pub const KEYED: u64 = 32;
    pub const STRING: u64 = 24;
    pub const CLOSURE: u64 = 32;
    pub const UPVALUE: u64 = 16;
}

/// What a call may spend.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub fuel: u64,
    pub memory: u64,
    /// The host's two limits on memory, for the message.
    pub limits: [usize; 2],
}

impl Allowance {
    const ANY: Self = Self {
        fuel: PLENTY,
        memory: PLENTY,
        limits: [0; 2],
    };

    /// `loaded` is the memory that scripts asked for as they loaded.
    pub fn new(limits: &Limits, fuel: u64, loaded: u64) -> Self {
        let left = (limits.memory as u64).saturating_sub(loaded);
        Self {
            fuel: fuel.min(PLENTY),
            memory: (limits.call_memory as u64).min(left).min(PLENTY),
            limits: [limits.call_memory, limits.memory],
        }
    }

    pub fn out_of_memory([call_memory, memory]: [usize; 2]) -> Diagnostic {
        Diagnostic::overrun("used too much memory").help(format!(
            "one call may allocate {call_memory} bytes, and all scripts together may hold {memory}"
        ))
    }
}

/// What a call has spent.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spent {
    /// With the overhead.
    pub fuel: u64,
    /// Calls, returns and turns of loops.
    pub steps: u64,
    pub memory: u64,
    pub bulk: Bulk,
    pub has_slots: bool,
}

#[derive(Clone, Copy)]
struct Tank {
    fuel: i64,
    /// The fuel that went on anything but steps.
    paid: u64,
    /// A step that leaves less fuel than this takes the slow way.
    look_below: i64,
    overhead: i64,
    memory: i64,
    /// The size of heap that only a hole in the prices could lead to.
    heap_ceiling: u64,
    bulk: Bulk,
    /// As [`Bulk::prices`] gives them.
    step_price: u64,
    operator_price: u64,
    /// Whether a coroutine has run, whose stack has to be watched.
    has_threads: bool,
    /// Whether it has made a table's count of slots.
    has_slots: bool,
    is_stopped: bool,
    allowance: Allowance,
}

/// What nearly every native needs. It is one thread-local, since in a shared library each takes a call to find.
pub(super) struct Running {
    tank: RefCell<Tank>,
    pub loan: LoanPlace,
}

thread_local! {
    pub(super) static RUNNING: Running = const {
        Running {
            tank: RefCell::new(Tank::new(Allowance::ANY, PLENTY)),
            loan: LoanPlace::new(),
        }
    };
    /// Why the running call was stopped.
    static OVERRUN: Cell<Option<Box<Diagnostic>>> = const { Cell::new(None) };
}

#[inline(always)]
fn with_tank<R>(job: impl FnOnce(&mut Tank) -> R) -> R {
    RUNNING.with(|it| job(&mut it.tank.borrow_mut()))
}

impl Tank {
    #[inline]
    const fn new(allowance: Allowance, heap: u64) -> Self {
        let fuel = allowance.fuel as i64;
        Self {
            fuel,
            paid: 0,
            look_below: if fuel > LOOK_INTERVAL {
                fuel - LOOK_INTERVAL
            } else {
                0
            },
            overhead: fuel * OVERHEAD_FACTOR as i64,
            memory: allowance.memory as i64,
            heap_ceiling: heap + 8 * allowance.memory + STACK_BYTES,
            bulk: Bulk::NONE,
            step_price: 0,
            operator_price: 0,
            has_threads: false,
            has_slots: false,
            is_stopped: false,
            allowance,
        }
    }

    #[inline]
    fn is_within(&self) -> bool {
        (self.fuel | self.overhead | self.memory) >= 0 && !self.is_stopped
    }

    #[inline(never)]
    fn hold(&mut self, bulk: Bulk) {
        self.bulk = self.bulk.and(bulk);
        (self.step_price, self.operator_price) = self.bulk.prices();
        if self.operator_price > 0 {
            self.look_below = i64::MAX;
        }
    }

    fn spent(&self) -> Spent {
        let Allowance { fuel, memory, .. } = self.allowance;
        let left = self.fuel.max(0) + self.overhead.max(0);
        Spent {
            fuel: (fuel * (1 + OVERHEAD_FACTOR)).saturating_sub(left as u64),
            steps: fuel
                .saturating_sub(self.fuel.max(0) as u64)
                .saturating_sub(self.paid),
            memory: memory - self.memory.max(0) as u64,
            bulk: self.bulk,
            has_slots: self.has_slots,
        }
    }
}

/// Runs a call that starts with `bulk` at hand. Gives what it spent, and the budget that it overran.
#[inline(always)]
pub(super) fn metered<R>(
    allowance: Allowance,
    heap: usize,
    bulk: Bulk,
    call: impl FnOnce() -> R,
) -> (R, Spent, Option<Box<Diagnostic>>) {
    struct Outer(Tank);
    impl Drop for Outer {
        #[inline]
        fn drop(&mut self) {
            with_tank(|tank| *tank = self.0);
        }
    }
    let _outer = Outer(with_tank(|tank| {
        std::mem::replace(tank, Tank::new(allowance, heap as u64))
    }));
    hold(bulk);
    let result = call();
    let (spent, is_stopped) = with_tank(|tank| (tank.spent(), tank.is_stopped));
    (result, spent, is_stopped.then(|| OVERRUN.take()).flatten())
}

/// Runs what the running script is not to pay for, such as filling a cache.
pub(crate) fn aside<R>(body: impl FnOnce() -> R) -> (R, Spent) {
    let (result, spent, _) = metered(Allowance::ANY, 0, Bulk::NONE, body);
    if spent.has_slots {
        note_slots();
    }
    (result, spent)
}

/// Counts a step. False if [`slow_step`] must finish that.
#[inline]
pub(super) fn quick_step() -> bool {
    with_tank(|tank| {
        tank.fuel -= 1;
        tank.fuel >= tank.look_below
    })
}

pub(super) fn slow_step(stack: Stack) -> Result<(), Diagnostic> {
    let (step, operator, has_threads) = with_tank(|tank| {
        if stack.heap() as u64 > tank.heap_ceiling {
            tank.memory = -1;
        }
        let is_slow = tank.operator_price > 0 || tank.has_threads || tank.is_stopped;
        tank.look_below = if is_slow {
            i64::MAX
        } else {
            (tank.fuel - LOOK_INTERVAL).max(0)
        };
        (tank.step_price, tank.operator_price, tank.has_threads)
    });
    if operator > 0 && stack.is_native() {
        // A step of the pattern matcher, which does no more than one operator might.
        return overhead(operator);
    }
    let memory = if has_threads { stack_growth(stack) } else { 0 };
    pay(
        step,
        OPERATORS_A_STEP * operator + u64::from(has_threads),
        memory,
    )
}

/// The first mark of a coroutine, which has its greatest depth and its largest frame.
pub(super) const NEW_THREAD: u32 = 1 << 16;

/// A coroutine's stack is memory like any other, since a script can have thousands.
fn stack_growth(stack: Stack) -> u64 {
    let old = stack.mark();
    if old == 0 {
        return 0;
    }
    let most = |now: usize, before: u32| before.max(now.min(0xFFFF) as u32);
    let new = most(stack.depth(), old >> 16) << 16 | most(stack.len(), old & 0xFFFF);
    stack.set_mark(None, new);
    let bytes = |mark: u32| u64::from(mark >> 16) * (bytes::LISTED * u64::from(mark & 0xFFFF));
    bytes(new) - bytes(old)
}

pub(super) fn watch_threads() {
    with_tank(|tank| (tank.has_threads, tank.look_below) = (true, i64::MAX));
}

/// Counts fuel, overhead and bytes of memory against the running call.
#[inline]
pub(crate) fn pay(fuel: u64, overhead: u64, memory: u64) -> Result<(), Diagnostic> {
    let is_within = with_tank(|tank| {
        let take = |left: &mut i64, count: u64| *left = (*left - count.min(PLENTY) as i64).max(-1);
        take(&mut tank.fuel, fuel);
        take(
            &mut tank.overhead,
            overhead.saturating_add(memory / BYTES_PER_FUEL),
        );
        take(&mut tank.memory, memory);
        tank.paid = tank.paid.saturating_add(fuel);
        tank.is_within()
    });
    if is_within { Ok(()) } else { Err(exhausted()) }
}

#[inline]
pub(crate) fn overhead(fuel: u64) -> Result<(), Diagnostic> {
    pay(0, fuel, 0)
}

/// Counts a little overhead, and leaves it to a later step to find that the call has run over.
#[inline]
pub(crate) fn tally(fuel: u64) {
    with_tank(|tank| tank.overhead -= fuel as u32 as i64);
}

pub(super) fn note_slots() {
    with_tank(|tank| tank.has_slots = true);
}

/// False if no table has been given a new key in the running call, nor made large.
#[inline]
pub(crate) fn has_slots() -> bool {
    with_tank(|tank| tank.has_slots)
}

/// Pays for so many operators, and so many comparisons by a library function.
#[inline]
pub(super) fn pay_for_operators(operators: u64, comparisons: u64) -> Result<(), Diagnostic> {
    let (step, operator) = with_tank(|tank| (tank.step_price, tank.operator_price));
    let all = operators.saturating_add(comparisons);
    pay(
        comparisons.saturating_mul(step),
        all.saturating_mul(operator),
        0,
    )
}

/// Takes back the step that called a helper, which the script did not write.
#[inline]
pub(super) fn refund_step() {
    with_tank(|tank| {
        tank.fuel += 1 + tank.step_price as i64;
        tank.paid = tank.paid.saturating_sub(tank.step_price);
        tank.overhead += (OPERATORS_A_STEP * tank.operator_price) as i64;
    });
}

/// The same for a probe, which must leave no trace: watching coroutines adds to a step's price.
#[cfg(feature = "tools")]
pub(super) fn refund_probe() {
    refund_step();
    with_tank(|tank| tank.overhead += i64::from(tank.has_threads));
}

/// Notes what the running script now has at hand.
#[inline]
pub(crate) fn hold(bulk: Bulk) {
    if bulk != Bulk::NONE {
        with_tank(|tank| tank.hold(bulk));
    }
}

/// Runs a part of the call, and gives the bulk that this part alone has made.
pub(crate) fn bulk_of<R>(body: impl FnOnce() -> R) -> (R, Bulk) {
    let take = || with_tank(|tank| std::mem::take(&mut tank.bulk));
    let (before, result, made) = (take(), body(), take());
    hold(before.and(made));
    (result, made)
}

pub(super) fn count_metatable() {
    hold(with_tank(|tank| tank.bulk.with_another_metatable()));
}

/// The longest list of values that may be at hand.
pub(super) fn most_values() -> u64 {
    with_tank(|tank| tank.bulk.values.into())
}

#[cold]
fn exhausted() -> Diagnostic {
    let tank = with_tank(|tank| *tank);
    let help = "look for a loop that never ends, or spread the work over several ticks";
    stop(match tank.memory < 0 {
        true => out_of_memory(),
        false => {
            Diagnostic::overrun(format!("used more than {} fuel", tank.allowance.fuel)).help(help)
        }
    })
}

pub(super) fn out_of_memory() -> Diagnostic {
    Allowance::out_of_memory(with_tank(|tank| tank.allowance.limits))
}

/// Dooms the running call. Gives the first reason that it was doomed for.
#[cold]
pub(crate) fn stop(reason: Diagnostic) -> Diagnostic {
    let (is_metered, was_stopped) = with_tank(|tank| {
        let (is_metered, was_stopped) = (
            tank.allowance.limits != Allowance::ANY.limits,
            tank.is_stopped,
        );
        if is_metered {
            (tank.is_stopped, tank.look_below) = (true, i64::MAX);
        }
        (is_metered, was_stopped)
    });
    if !is_metered {
        return reason;
    }
    let first = OVERRUN.take().filter(|_| was_stopped).map(|it| *it);
    let first = match first {
        Some(first) => first.or_at(reason.location.map(|it| *it)),
        None => reason,
    };
    OVERRUN.set(Some(Box::new(first.clone())));
    first
}
