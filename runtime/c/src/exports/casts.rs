//! Casts.

use std::ffi::c_char;

use super::{brevet_match, on};
use crate::cause::brevet_cause;
use crate::pointers::{Out, text};
use crate::status::brevet_status;
use crate::value::{brevet_value, read};

/// Has a unit or a house use a cast. `target` is null, a unit, or a list of x and y. It may give
/// BREVET_ERROR_REFUSED. Obey the commands afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_cast(
    r#match: *mut brevet_match,
    caster: *const brevet_value,
    name: *const c_char,
    target: *const brevet_value,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        let (caster, target) = (read(caster, "caster")?, read(target, "target")?);
        it.cast(&caster, &text(name, "name")?, &target, &it.cause(cause)?)
    })
}

/// Refuses a cast as `brevet_cast` would, but for its range: `is_in_range` says whether to walk closer first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_check_cast(
    r#match: *mut brevet_match,
    caster: *const brevet_value,
    name: *const c_char,
    target: *const brevet_value,
    is_in_range: *mut bool,
) -> brevet_status {
    on(r#match, |it| {
        let (caster, target) = (read(caster, "caster")?, read(target, "target")?);
        let out = Out::new(is_in_range, "is_in_range")?;
        it.check_cast(&caster, &text(name, "name")?, &target)
            .map(|it| out.put(it))
    })
}

/// Breaks off the cast that a unit or a house has begun, as a new order should.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_interrupt(
    r#match: *mut brevet_match,
    caster: *const brevet_value,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.interrupt(&read(caster, "caster")?, &it.cause(cause)?)
    })
}

/// Makes the casts that find a target in range by themselves: those on autocast, or for the `computer` all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_autocast(
    r#match: *mut brevet_match,
    caster: *const brevet_value,
    computer: bool,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.autocast(&read(caster, "caster")?, computer, &it.cause(cause)?)
    })
}
