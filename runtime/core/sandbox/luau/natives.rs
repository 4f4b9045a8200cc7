//! Rust functions that Luau calls, with nothing in between but a guard against panics.
//!
//! Each is given as a function or a closure that captures nothing, so its type alone finds it again.

use std::any::Any;
use std::cell::Cell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use mlua::{Function, Lua, ffi};

use super::stack::Stack;
use crate::core::sandbox::{fault, meter};
use crate::packs::error::Diagnostic;

/// How many values from the top of its stack a native gives back, or its error.
pub(crate) type Returned = Result<usize, Diagnostic>;

/// In place of a count: call the first value of the stack with the rest, and give its one result.
pub(crate) const TAIL_CALL: usize = usize::MAX;

type State = *mut ffi::lua_State;

thread_local!(static PARKED: Cell<Option<Box<dyn Any + Send>>> = const { Cell::new(None) });

/// Goes on with the panic that stopped a call, if one did.
pub(crate) fn resume_parked_panic() {
    if let Some(panic) = PARKED.take() {
        resume_unwind(panic);
    }
}

/// The one value of a type that has no size.
///
/// # Safety
/// Someone has had a value of that type.
#[inline(always)]
pub(super) unsafe fn conjure<F: Copy + 'static>() -> F {
    const { assert!(size_of::<F>() == 0, "a native may capture nothing") };
    // SAFETY: it has no bytes, and is a copy of the value that someone had.
    unsafe { std::mem::zeroed() }
}

/// Runs `body`, and throws its error once it has returned.
///
/// # Safety
/// Luau has called back on `state`, under a protected call.
#[inline(always)]
pub(super) unsafe fn guarded(state: State, body: impl FnOnce(Stack) -> Returned) -> usize {
    // SAFETY: as the caller says.
    let stack = unsafe { Stack::of_callback(state) };
    let run = || body(stack).map_err(|error| push_error(stack, error));
    match catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(count)) => return count,
        Ok(Err(())) => {}
        Err(panic) => {
            park(panic);
            stack.push_text(b"the game panicked");
        }
    }
    // SAFETY: the error is on top. Only `C-unwind` frames with nothing to drop lie above the catch.
    unsafe { ffi::lua_error(state) }
}

#[cold]
fn push_error(stack: Stack, error: Diagnostic) {
    let error = fault::raise(fault::placed(stack, error));
    stack.push_value(&mlua::Value::Error(Box::new(error)));
}

/// Keeps a panic for when the call has ended, which it now soon does.
#[cold]
pub(super) fn park(panic: Box<dyn Any + Send>) {
    PARKED.set(Some(panic));
    meter::stop(Diagnostic::overrun("the game panicked"));
}

/// # Safety
/// As for [`guarded`], in a C function.
#[inline(always)]
unsafe fn finish(state: State, count: usize) -> c_int {
    // SAFETY: no more values are named than there are. What the call throws passes only frames
    // with nothing to drop.
    unsafe {
        match count {
            0 => 0,
            TAIL_CALL if ffi::lua_gettop(state) > 0 => {
                ffi::lua_call(state, ffi::lua_gettop(state) - 1, 1);
                1
            }
            _ => count.min(ffi::lua_gettop(state) as usize) as c_int,
        }
    }
}

pub(crate) fn native<F>(lua: &Lua, _: F) -> mlua::Result<Function>
where
    F: Fn(Stack) -> Returned + Copy + Send + 'static,
{
    unsafe extern "C-unwind" fn enter<F: Fn(Stack) -> Returned + Copy + 'static>(
        state: State,
    ) -> c_int {
        // SAFETY: Luau calls this as a C function, and `native` was given an `F`.
        unsafe { finish(state, guarded(state, conjure::<F>())) }
    }
    // SAFETY: `enter` keeps the rules of a C function.
    unsafe { lua.create_c_function(enter::<F>) }
}

/// A native that is told a number at each call.
pub(crate) fn numbered_native<F>(lua: &Lua, number: usize, _: F) -> mlua::Result<Function>
where
    F: Fn(Stack, usize) -> Returned + Copy + Send + 'static,
{
    unsafe extern "C-unwind" fn enter<F: Fn(Stack, usize) -> Returned + Copy + 'static>(
        state: State,
    ) -> c_int {
        // SAFETY: Luau calls this as a C function with one upvalue, and an `F` was given.
        unsafe {
            let number = ffi::lua_tonumber(state, ffi::lua_upvalueindex(1)) as usize;
            finish(state, guarded(state, |stack| conjure::<F>()(stack, number)))
        }
    }
    // SAFETY: the one argument becomes the upvalue, and the closure is the one result.
    unsafe {
        lua.exec_raw(number as f64, |state| {
            ffi::lua_pushcclosure(state, enter::<F>, 1)
        })
    }
}

/// Has the meter count every call, return and turn of a loop.
pub(crate) fn set_interrupt(lua: &Lua) {
    unsafe extern "C-unwind" fn interrupt(state: State, collecting: c_int) {
        if collecting < 0 && !meter::quick_step() {
            // SAFETY: the same as below.
            unsafe { look(state) }
        }
    }

    #[inline(never)]
    unsafe fn look(state: State) {
        // SAFETY: Luau interrupts only a protected call, at a point where it may fail.
        unsafe { guarded(state, |stack| meter::slow_step(stack).map(|()| 0)) };
    }

    // SAFETY: the callbacks belong to the locked VM.
    Stack::with(lua, |stack| unsafe {
        (*ffi::lua_callbacks(stack.0)).interrupt = Some(interrupt);
    });
}
