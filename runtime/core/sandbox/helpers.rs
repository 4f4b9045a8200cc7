//! The natives that rewritten scripts and the library's Lua pay through.
//!
//! No script wrote these calls, so each takes back the step that it cost.

use mlua::{Lua, Table};

use super::luau::{Item, Pinned, Returned, Slot, Stack, TAIL_CALL, native, numbered_native};
use super::meter::{self, Bulk, bytes};
use super::{metatables, slots};
use crate::packs::error::Diagnostic;

const FIRST: Slot = Slot::nth(1);
const SECOND: Slot = Slot::nth(2);
const THIRD: Slot = Slot::nth(3);

/// A string of up to twice this many bytes costs only overhead.
const BYTES_PER_FUEL: u64 = 32;
/// Writing a number out takes as long as so many steps.
const CONVERSION: u64 = 12;
/// A function or a loop of up to this many expressions pays for them only in overhead.
const FREE_EXPRESSIONS: u64 = 100;

/// The longest list of values times the calls inside one another, each of which may hold a copy.
const STACKED_VALUES: usize = 2 << 20;

/// The library's functions for `..` and `%` on values that are not all strings and numbers.
pub(super) struct ForOthers {
    pub join: Pinned,
    pub modulo: Pinned,
}

macro_rules! refunded {
    ($lua:expr, $body:expr) => {
        native($lua, |stack| {
            meter::refund_step();
            let body: fn(Stack) -> Returned = $body;
            body(stack)
        })?
    };
}

pub(super) fn add(lua: &Lua, inner: &Table, string_bytes: usize) -> mlua::Result<()> {
    inner.set("pay", refunded!(lua, pay))?;
    inner.set("pay_for_comparisons", refunded!(lua, pay_for_comparisons))?;
    inner.set("pay_for_walk", refunded!(lua, pay_for_walk))?;
    inner.set("pay_for_rebuild", refunded!(lua, pay_for_rebuild))?;
    inner.set(
        "pay_for_pieces",
        numbered_native(lua, string_bytes, pay_for_pieces)?,
    )?;
    inner.set("weigh", refunded!(lua, weigh))?;
    inner.set("store", refunded!(lua, store))?;
    inner.set("holds", refunded!(lua, holds))?;
    inner.set("raw_store", refunded!(lua, raw_store))?;
    inner.set("numerals", refunded!(lua, numerals))?;
    inner.set("grow", refunded!(lua, grow))?;
    inner.set("made", refunded!(lua, made))?;
    inner.set("closure", refunded!(lua, closure))?;
    inner.set("passing", refunded!(lua, passing))?;
    inner.set("literals", refunded!(lua, literals))?;
    inner.set("hold_pattern", refunded!(lua, hold_pattern))?;
    inner.set("escapes", refunded!(lua, escapes))?;
    inner.set("length", native(lua, length)?)?;
    inner.set("new_thread", refunded!(lua, new_thread))?;
    inner.set("new_metatable", refunded!(lua, new_metatable))?;
    inner.set("keep_slots", refunded!(lua, keep_slots))?;
    inner.set("metatable", refunded!(lua, metatable))?;
    inner.set("type", native(lua, type_of)?)?;
    inner.set("select", native(lua, select)?)?;
    inner.set("modulo", refunded!(lua, modulo))?;
    inner.set("sized", numbered_native(lua, string_bytes, sized)?)?;
    inner.set("join", numbered_native(lua, string_bytes, join)?)
}

/// A count that the library or the rewriter has worked out. Less than 0, NaN and nil are 0.
#[inline]
fn count(stack: Stack, slot: Slot) -> u64 {
    stack.number(slot).map_or(0, |it| it as u64)
}

/// `pay(fuel, overhead, memory)`.
fn pay(stack: Stack) -> Returned {
    let [fuel, overhead, memory] = [FIRST, SECOND, THIRD].map(|it| count(stack, it));
    meter::pay(fuel, overhead.saturating_add(2), memory).map(|()| 0)
}

fn pay_for_comparisons(stack: Stack) -> Returned {
    meter::pay_for_operators(0, count(stack, FIRST)).map(|()| 0)
}

fn slots_of_first(stack: Stack) -> u64 {
    match stack.get(FIRST) {
        Item::Table(address) => slots::count(stack, address),
        _ => 0,
    }
}

/// Pays for passing all slots of a table, and gives how many that may be.
fn pay_for_walk(stack: Stack) -> Returned {
    let count = slots_of_first(stack);
    stack.push_number(count as f64);
    meter::pay(count / slots::PER_FUEL, 4, 0).map(|()| 1)
}

fn pay_for_rebuild(stack: Stack) -> Returned {
    meter::overhead(4 + slots_of_first(stack) / 2).map(|()| 0)
}

/// `weigh(expressions, extra)`, at the start of a long body. Slow operators count as `extra` ones.
fn weigh(stack: Stack) -> Returned {
    let expressions = count(stack, FIRST);
    let fuel = if expressions > FREE_EXPRESSIONS {
        expressions / 25
    } else {
        0
    };
    let extra = count(stack, SECOND);
    meter::pay(fuel, 2 + (expressions + extra) / 4, 0)?;
    meter::pay_for_operators((expressions + extra.min(expressions)) / 2, 0).map(|()| 0)
}

/// `store(table, key)`, before that key is set. Gives both back.
fn store(stack: Stack) -> Returned {
    stack.truncate(2);
    slots::store(stack, FIRST, SECOND, false)?;
    stack.truncate(2);
    Ok(2)
}

/// `holds(table, key)` gives nil if the key is absent, where Luau does not run `rawget` inline.
fn holds(stack: Stack) -> Returned {
    stack.truncate(2);
    if let Item::Table(_) = stack.get(FIRST) {
        stack.raw_get(FIRST);
    }
    meter::overhead(3).map(|()| 1)
}

/// `raw_store(table, key)`, where no metatable has a say.
fn raw_store(stack: Stack) -> Returned {
    stack.truncate(2);
    slots::store(stack, FIRST, SECOND, true).map(|()| 0)
}

/// `grow(list, count)`.
fn grow(stack: Stack) -> Returned {
    slots::grow(stack, FIRST, count(stack, SECOND)).map(|()| 0)
}

/// `made(table, listed, keyed, is_open)`, for a new table. An open one ends in a call or `...`.
fn made(stack: Stack) -> Returned {
    let (mut listed, keyed) = (count(stack, SECOND), count(stack, THIRD));
    if stack.get(Slot::nth(4)) == Item::Bool(true) {
        // The border misses what follows a nil.
        listed = (stack.border(FIRST) as u64).max(listed + meter::most_values());
    }
    slots::made(stack, FIRST, listed, keyed)?;
    stack.truncate(1);
    Ok(1)
}

/// `closure(upvalues, function)`, for a new function.
fn closure(stack: Stack) -> Returned {
    let upvalues = count(stack, FIRST);
    meter::pay(
        0,
        3 + 4 * upvalues,
        bytes::CLOSURE + upvalues * bytes::UPVALUE,
    )
    .map(|()| 1)
}

/// `passing(...)`, wherever a list of values may have grown. Gives it back.
fn passing(stack: Stack) -> Returned {
    let (count, bulk) = (stack.len(), Bulk::of_values(stack.len()));
    if bulk != Bulk::NONE && count * stack.depth() > STACKED_VALUES {
        return Err(meter::stop(meter::out_of_memory()));
    }
    meter::hold(bulk);
    let price = if bulk == Bulk::NONE {
        count / 4
    } else {
        count / 2
    };
    meter::overhead(2 + price as u64).map(|()| count)
}

/// `numerals(...)`, before a function reads any number of arguments as numbers. Gives them back.
pub(super) fn numerals(stack: Stack) -> Returned {
    let price = |slot| stack.text(slot).map_or(1, |it| 8 + it.len() as u64 / 8);
    meter::overhead(2 + stack.slots_from(1).map(price).sum::<u64>()).map(|()| stack.len())
}

/// `literals(...)`, with the bulk of a script's strings and the weight of its steps.
fn literals(stack: Stack) -> Returned {
    meter::hold(Bulk::of_strings(
        [1, 2, 3, 4].map(|it| count(stack, Slot::nth(it)) as u32),
    ));
    meter::hold(Bulk::of_weight(count(stack, Slot::nth(5)) as u8));
    Ok(0)
}

/// `hold_pattern(pattern, bytes)`: prices an attempt, which may also compare so many bytes of text.
fn hold_pattern(stack: Stack) -> Returned {
    let pattern = stack.text(FIRST).unwrap_or_default();
    let price = escapes_in(pattern) / 2 + pattern.len() as u64 / 12 + count(stack, SECOND) / 1024;
    meter::hold(Bulk::of_attempt(price));
    Ok(0)
}

fn escapes_in(text: &[u8]) -> u64 {
    text.iter().filter(|it| **it == b'%').count() as u64
}

/// `escapes(text)` gives how many `%` it has.
fn escapes(stack: Stack) -> Returned {
    let text = stack.text(FIRST).unwrap_or_default();
    stack.push_number(escapes_in(text) as f64);
    meter::overhead(2 + text.len() as u64 / 32).map(|()| 1)
}

/// `string.len`, which pays for writing a number out.
fn length(stack: Stack) -> Returned {
    stack.truncate(1);
    if let Item::Number(_) = stack.get(FIRST) {
        stack.push_text(b"");
        stack.concat();
        meter::overhead(2 * CONVERSION)?;
    }
    let text = stack.text(FIRST).ok_or_else(|| {
        let given = stack.get(FIRST).type_name();
        Diagnostic::error(format!(
            "invalid argument #1 to 'len' (string expected, got {given})"
        ))
    })?;
    stack.push_number(text.len() as f64);
    meter::overhead(2).map(|()| 1)
}

fn new_thread(stack: Stack) -> Returned {
    const THREAD_BYTES: u64 = 1024;
    stack.set_mark(Some(FIRST), meter::NEW_THREAD);
    meter::watch_threads();
    meter::pay(0, 0, THREAD_BYTES).map(|()| 0)
}

/// `new_metatable(table, metatable)`, before that is set.
fn new_metatable(stack: Stack) -> Returned {
    metatables::set(stack, FIRST, SECOND).map(|()| 0)
}

fn keep_slots(stack: Stack) -> Returned {
    stack
        .push_bool(matches!(stack.get(FIRST), Item::Table(address) if slots::keep(stack, address)));
    Ok(1)
}

/// A value's metatable, protected or not.
fn metatable(stack: Stack) -> Returned {
    if !stack.push_metatable(FIRST) {
        stack.push_nil();
    }
    meter::overhead(2).map(|()| 1)
}

/// The `type` that scripts see, to which an object is a table.
fn type_of(stack: Stack) -> Returned {
    if stack.len() == 0 {
        return Err(Diagnostic::error("missing argument #1"));
    }
    stack.push_text(stack.get(FIRST).type_name().as_bytes());
    meter::overhead(3).map(|()| 1)
}

/// Luau's own casts the index to a C `int`, whatever its size.
fn select(stack: Stack) -> Returned {
    let count = stack.len().saturating_sub(1);
    if let Some([b'#', ..]) = stack.text(FIRST) {
        stack.push_number(count as f64);
        return Ok(1);
    }
    let wrong = |why: &str| Diagnostic::error(format!("invalid argument #1 to 'select' ({why})"));
    let given = stack.get(FIRST).type_name();
    let index =
        (stack.number(FIRST)).ok_or_else(|| wrong(&format!("number expected, got {given}")))?;
    match index as i64 {
        first @ 1.. => Ok((count as i64 - (first - 1)).max(0) as usize),
        last @ ..=-1 if last.unsigned_abs() <= count as u64 => Ok(-last as usize),
        _ => Err(wrong("index out of range")),
    }
}

fn check_size(bytes: usize, most: usize) -> Result<(), Diagnostic> {
    match bytes > most {
        true => Err(meter::stop(Diagnostic::overrun(format!(
            "a string may hold at most {most} bytes"
        )))),
        false => Ok(()),
    }
}

fn pay_for_string(text: &[u8], most: usize) -> Result<(), Diagnostic> {
    check_size(text.len(), most)?;
    meter::hold(Bulk::of_text(text));
    let length = text.len() as u64;
    let fuel = if length > 2 * BYTES_PER_FUEL {
        length / BYTES_PER_FUEL
    } else {
        0
    };
    meter::pay(fuel, 10 + length / 16, bytes::STRING + length)
}

/// `sized(...)`: checks the new strings among its arguments and pays for them. Gives all back.
fn sized(stack: Stack, most: usize) -> Returned {
    meter::refund_step();
    for text in stack.slots_from(1).filter_map(|it| stack.text(it)) {
        pay_for_string(text, most)?;
    }
    meter::overhead(2).map(|()| stack.len())
}

/// `pay_for_pieces(list, separator, first, last)`, before `table.concat` makes a string of any size.
fn pay_for_pieces(stack: Stack, most: usize) -> Returned {
    meter::refund_step();
    let [first, last] = [THIRD, Slot::nth(4)].map(|it| stack.number(it).unwrap_or(0.0) as i64);
    let separator = stack.text(SECOND).map_or(0, <[u8]>::len);
    let mut length = 0;
    for index in (first..=last).take_while(|_| matches!(stack.get(FIRST), Item::Table(_))) {
        stack.truncate(2);
        stack.push_number(index as f64);
        stack.raw_get(FIRST);
        let (bytes, overhead) = match stack.get(THIRD) {
            Item::Text(text) => (text.len(), 3),
            Item::Number(_) => (1, 3 + CONVERSION),
            _ => break,
        };
        length += bytes + if index > first { separator } else { 0 };
        check_size(length, most)?;
        meter::overhead(overhead)?;
    }
    Ok(0)
}

/// `join(...)`, in place of a chain of `..`, so that the size is known before the string is made.
fn join(stack: Stack, most: usize) -> Returned {
    meter::refund_step();
    let (mut length, mut overhead, mut is_plain) = (0usize, 2, true);
    for slot in stack.slots_from(1) {
        match stack.get(slot) {
            Item::Text(text) => {
                (length, overhead) = (length.saturating_add(text.len()), overhead + 1)
            }
            Item::Number(_) => overhead += CONVERSION,
            _ => (is_plain, overhead) = (false, overhead + 8),
        }
    }
    meter::overhead(overhead)?;
    if is_plain {
        check_size(length, most)?;
        if stack.concat() {
            return pay_for_string(stack.text(FIRST).unwrap_or_default(), most).map(|()| 1);
        }
    }
    leave_to(stack, |it| &it.join)
}

/// `modulo(a, b)`, in place of `%`, whose product and difference a C compiler may fuse.
fn modulo(stack: Stack) -> Returned {
    stack.truncate(2);
    let (Item::Number(a), Item::Number(b)) = (stack.get(FIRST), stack.get(SECOND)) else {
        numerals(stack)?;
        return leave_to(stack, |it| &it.modulo);
    };
    stack.push_number(a - libm::floor(a / b) * b);
    meter::overhead(2).map(|()| 1)
}

fn leave_to(stack: Stack, function: fn(&ForOthers) -> &Pinned) -> Returned {
    let all = stack.lua().app_data_ref::<ForOthers>();
    stack.push_pinned(function(&all.expect("every sandbox has a library")));
    stack.sink();
    Ok(TAIL_CALL)
}
