//! Running a script under its budgets: at load, where all share one, or as a handler.

use std::sync::atomic::Ordering::Relaxed;

use mlua::{FromLuaMulti, Function, IntoLuaMulti};

use super::luau::{self, PlainLocale, Slot, Stack};
use super::meter::{self, Allowance, Bulk, Spent};
use super::{Sandbox, fault, slots};
use crate::packs::error::Diagnostic;

/// How many times one script's fuel all may spend together at load, overhead included.
const LOAD_FACTOR: u64 = 100;

impl Sandbox {
    /// Runs a top-level script, with the modules it requires, under the budgets for loading. It
    /// starts with `bulk` at hand, and adds to that.
    pub(crate) fn load(&self, script: &Function, bulk: &mut Bulk) -> Result<(), Diagnostic> {
        let (result, spent) = self.at_load(self.limits.load_fuel, *bulk, |_| {
            self.through_mlua(script, ())
        });
        *bulk = spent.bulk;
        result.map_err(|error| error.or_at(Self::defined_at(script)))
    }

    /// Calls a function that a script has handed over, as a part of loading.
    pub(crate) fn call<R: FromLuaMulti>(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
        bulk: Bulk,
    ) -> Result<R, Diagnostic> {
        let call = |_: Stack| self.through_mlua(function, args);
        let (result, _) = self.at_load(self.limits.handler_fuel, bulk, call);
        result.map_err(|error| error.or_at(Self::defined_at(function)))
    }

    /// Reads what a script has handed over, as a part of loading.
    pub(crate) fn read<R>(
        &self,
        body: impl FnOnce(Stack) -> Result<R, Diagnostic>,
    ) -> Result<R, Diagnostic> {
        self.at_load(self.limits.load_fuel, Bulk::NONE, body).0
    }

    fn through_mlua<R: FromLuaMulti>(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
    ) -> Result<R, Diagnostic> {
        (function.call(args)).map_err(|error| fault::diagnose(&self.lua, &error, None))
    }

    /// The memory that scripts have asked for at load so far.
    pub(crate) fn loaded_memory(&self) -> u64 {
        self.loaded_memory.load(Relaxed)
    }

    /// Whether loading has used up the fuel or the memory of all scripts together.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.loaded_fuel.load(Relaxed) > self.limits.load_fuel.saturating_mul(LOAD_FACTOR)
            || self.loaded_memory.load(Relaxed) >= self.limits.memory as u64
    }

    fn at_load<R>(
        &self,
        fuel: u64,
        bulk: Bulk,
        body: impl FnOnce(Stack) -> Result<R, Diagnostic>,
    ) -> (Result<R, Diagnostic>, Spent) {
        let exhausted = || {
            let (fuel, memory) = (
                self.limits.load_fuel.saturating_mul(LOAD_FACTOR),
                self.limits.memory,
            );
            let what =
                format!("loading took more than {fuel} fuel or {memory} bytes of memory in all");
            Diagnostic::overrun(what).help("build less at load, or keep figures in `data/`")
        };
        if self.is_exhausted() {
            return (Err(exhausted()), Spent::default());
        }
        let (result, spent) = self.run(fuel, bulk, |stack| Ok(body(stack)?));
        let result = result.map_err(|it| *it);
        self.loaded_fuel.fetch_add(spent.fuel, Relaxed);
        self.loaded_memory.fetch_add(spent.memory, Relaxed);
        (
            result.and_then(|it| {
                if self.is_exhausted() {
                    Err(exhausted())
                } else {
                    Ok(it)
                }
            }),
            spent,
        )
    }

    /// Ends loading. Freezes the environments, `roots`, what load-time locals hold, and all that
    /// these lead to, short of tables with a metatable of the host's.
    pub fn seal(&self, roots: &[mlua::Value]) -> mlua::Result<()> {
        self.tell::<()>("seal", self.lua.create_sequence_from(roots)?)?;
        slots::forget_recent(&self.lua);
        self.collector.start(&self.lua);
        Ok(())
    }

    /// Lends the stack under the budgets of a handler that starts with `bulk` at hand, and tells the
    /// `fuel` that it spent. An overrun is the result, whatever `body` gives.
    #[inline(always)]
    pub(crate) fn enter<R>(
        &self,
        bulk: Bulk,
        fuel: &mut u64,
        body: impl FnOnce(Stack) -> Result<R, Box<Diagnostic>>,
    ) -> Result<R, Box<Diagnostic>> {
        let (bulk, weight) = bulk.less_weight();
        let (result, spent) = self.run(self.limits.handler_fuel, bulk, |stack| {
            self.on_error.push(stack, 0);
            body(stack)
        });
        *fuel = spent.fuel + spent.steps * weight;
        result
    }

    #[inline(always)]
    pub(super) fn run<R>(
        &self,
        fuel: u64,
        bulk: Bulk,
        body: impl FnOnce(Stack) -> Result<R, Box<Diagnostic>>,
    ) -> (Result<R, Box<Diagnostic>>, Spent) {
        let _locale = PlainLocale::enter();
        let heap = self.collector.catch_up(&self.lua);
        let allowance = Allowance::new(&self.limits, fuel, self.loaded_memory.load(Relaxed));
        let (result, spent, overrun) =
            meter::metered(allowance, heap, bulk, || Stack::with(&self.lua, body));
        if spent.has_slots && self.collector.has_started() {
            slots::forget_recent(&self.lua);
        }
        match overrun {
            None => (result, spent),
            Some(overrun) => {
                luau::resume_parked_panic();
                (Err(overrun), spent)
            }
        }
    }

    /// Within [`enter`](Self::enter), calls the function that was pushed first with all that was
    /// pushed after it. Its results take their place.
    #[inline]
    pub(crate) fn call_pushed(stack: Stack, function: Slot) -> Result<(), Box<Diagnostic>> {
        match stack.call(function) {
            true => Ok(()),
            false => Err(fault::left_by_call(stack).into()),
        }
    }
}
