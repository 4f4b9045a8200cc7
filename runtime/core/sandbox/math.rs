//! The `math` library, with the same last digit on every platform.

use mlua::{Lua, Table};

use super::luau::{Item, Returned, Slot, Stack, native, numbered_native};
use super::power::power;
use super::{helpers, meter};
use crate::packs::error::Diagnostic;

/// Gives a number from 0 up to 1, or an error where no dice may be rolled.
#[derive(Clone, Copy)]
pub(crate) struct Dice(pub fn() -> Result<f64, Diagnostic>);

type Unary = fn(f64) -> f64;

/// Functions whose last digit differs between platforms, taken from the `libm` crate instead.
const PORTABLE: [(&str, Unary); 13] = [
    ("acos", libm::acos),
    ("asin", libm::asin),
    ("atan", libm::atan),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("log10", libm::log10),
    ("round", libm::round),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("sqrt", libm::sqrt),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];

/// What is one exact operation, which `soundness` tries, so that Luau's own will do.
const EXACT: [&str; 9] = [
    "abs", "ceil", "clamp", "deg", "floor", "huge", "pi", "rad", "sign",
];

/// The overhead of one of ours.
const PRICE: u64 = 8;

/// Those that are not Luau's own, which it must not run inline.
pub(super) fn replaced() -> impl Iterator<Item = &'static str> {
    (PORTABLE.iter().map(|it| it.0)).chain(["atan2", "fmod", "log", "modf", "pow"])
}

pub(super) fn library(lua: &Lua, dice: Dice) -> mlua::Result<Table> {
    let math = lua.create_table()?;
    let own: Table = lua.globals().get("math")?;
    for name in EXACT {
        math.set(name, own.get::<mlua::Value>(name)?)?;
    }
    for (at, (name, _)) in PORTABLE.iter().enumerate() {
        let unary = |stack: Stack, at: usize| give(stack, PORTABLE[at].1(number(stack, 1)?), PRICE);
        math.set(*name, numbered_native(lua, at, unary)?)?;
    }
    let atan2 = |stack: Stack| {
        give(
            stack,
            libm::atan2(number(stack, 1)?, number(stack, 2)?),
            PRICE,
        )
    };
    math.set("atan2", native(lua, atan2)?)?;
    let pow = |stack: Stack| {
        give(
            stack,
            power(number(stack, 1)?, number(stack, 2)?),
            2 * PRICE,
        )
    };
    math.set("pow", native(lua, pow)?)?;
    math.set("max", native(lua, |it| extreme(it, |a, b| a > b))?)?;
    math.set("min", native(lua, |it| extreme(it, |a, b| a < b))?)?;
    math.set("fmod", native(lua, fmod)?)?;
    math.set("modf", native(lua, modf)?)?;
    math.set("log", native(lua, log)?)?;
    math.set("random", native(lua, random)?)?;
    lua.set_app_data(dice);
    Ok(math)
}

fn number(stack: Stack, place: u16) -> Result<f64, Diagnostic> {
    let slot = Slot::nth(place);
    (stack.number(slot)).ok_or_else(|| no_number(stack, slot, place.into()))
}

fn no_number(stack: Stack, slot: Slot, place: usize) -> Diagnostic {
    let given = stack.get(slot).type_name();
    Diagnostic::error(format!(
        "invalid argument #{place}: number expected, got {given}"
    ))
}

fn give(stack: Stack, result: f64, price: u64) -> Returned {
    stack.push_number(result);
    meter::overhead(price).map(|()| 1)
}

/// `max` or `min`, where Luau does not run its own inline, as when an argument is a string.
fn extreme(stack: Stack, beats: fn(f64, f64) -> bool) -> Returned {
    helpers::numerals(stack)?;
    let mut best = number(stack, 1)?;
    for (place, slot) in (2..).zip(stack.slots_from(2)) {
        let next = stack
            .number(slot)
            .ok_or_else(|| no_number(stack, slot, place))?;
        best = if beats(next, best) { next } else { best };
    }
    give(stack, best, 0)
}

/// It takes time by how many binary digits lie between its arguments.
fn fmod(stack: Stack) -> Returned {
    let (x, y) = (number(stack, 1)?, number(stack, 2)?);
    let digits = libm::frexp(x).1.abs_diff(libm::frexp(y).1);
    give(stack, libm::fmod(x, y), 3 + u64::from(digits) / 8)
}

fn modf(stack: Stack) -> Returned {
    let (fraction, whole) = libm::modf(number(stack, 1)?);
    stack.push_number(whole);
    give(stack, fraction, 0).map(|_| 2)
}

fn log(stack: Stack) -> Returned {
    let x = number(stack, 1)?;
    let base = (stack.get(Slot::nth(2)) != Item::Nil).then(|| number(stack, 2));
    let result = match base.transpose()? {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    };
    give(stack, result, PRICE)
}

/// A number from 0 up to 1, for the running script.
pub(crate) fn roll(stack: Stack) -> Result<f64, Diagnostic> {
    let dice = stack.lua().app_data_ref::<Dice>().map(|it| *it);
    meter::overhead(PRICE)?;
    dice.expect("every sandbox has dice").0()
}

/// A fraction, or a whole number from 1 to `m`, or from `m` to `n`.
fn random(stack: Stack) -> Returned {
    let (low, high) = match stack.len() {
        0 => return give(stack, roll(stack)?, 0),
        1 => (1.0, libm::trunc(number(stack, 1)?)),
        2 => (
            libm::trunc(number(stack, 1)?),
            libm::trunc(number(stack, 2)?),
        ),
        _ => return Err(Diagnostic::error("`math.random` takes at most two numbers")),
    };
    let choices = high - low + 1.0;
    if !choices.is_finite() || choices < 1.0 {
        let message = format!("`math.random` cannot choose a number from {low} to {high}");
        return Err(Diagnostic::error(message));
    }
    // Of 0 and -0, `min` may give either.
    let chosen = (low + libm::floor(roll(stack)? * choices)).min(high) + 0.0;
    give(stack, chosen, 0)
}
