//! How many slots each table has been asked for.
//!
//! A walk passes a table's emptied slots too, and Luau does not tell how many there are. The count
//! of keys that a table has ever been given is a bound on them that is the same everywhere.

use mlua::Lua;
use rustc_hash::FxHashMap;

use super::luau::{Item, Slot, Stack};
use super::metatables::{self, Metatables};
use super::meter::{self, bytes};
use crate::packs::error::Diagnostic;

/// A table of up to this many slots is as good as empty.
const FEW: u64 = 32;
/// A table of more is slower to add to, since it outgrows the processor's cache.
const CACHED: u64 = 16 << 10;
/// How many empty slots a walk passes in the time of a step.
pub(crate) const PER_FUEL: u64 = 8;

/// By address. No table is collected during a call or at load, so none takes another's.
#[derive(Default)]
pub(super) struct Slots {
    /// Of the running call, or of all that has loaded.
    recent: FxHashMap<usize, u64>,
    /// Of tables made at load, which the library keeps alive.
    constant: FxHashMap<usize, u64>,
    pub metatables: Metatables,
}

pub(super) fn with<R>(lua: &Lua, body: impl FnOnce(&mut Slots) -> R) -> R {
    body(&mut lua.app_data_mut().expect("every sandbox counts slots"))
}

fn add(stack: Stack, address: usize, count: u64) -> u64 {
    meter::note_slots();
    with(stack.lua(), |slots| {
        let total = slots.recent.entry(address).or_default();
        *total = total.saturating_add(count);
        *total
    })
}

/// Pays for a new table with room for so many listed and keyed values.
#[inline]
pub(crate) fn made(stack: Stack, table: Slot, listed: u64, keyed: u64) -> Result<(), Diagnostic> {
    if listed + keyed > FEW {
        note(stack, table, listed + keyed);
    }
    meter::pay(
        0,
        2,
        bytes::TABLE + listed * bytes::LISTED + keyed * bytes::KEYED,
    )
}

/// Notes that a table may get so many more keys.
pub(crate) fn note(stack: Stack, table: Slot, count: u64) {
    if let Item::Table(address) = stack.get(table) {
        add(stack, address, count);
    }
}

/// Pays for so many more listed values in a table.
pub(super) fn grow(stack: Stack, table: Slot, count: u64) -> Result<(), Diagnostic> {
    note(stack, table, count);
    meter::pay(0, 8, count.saturating_mul(bytes::LISTED))
}

/// Pays for setting a key, which is about to happen. Unless it `is_raw`, a metatable may pass it on.
#[inline]
pub(super) fn store(stack: Stack, table: Slot, key: Slot, is_raw: bool) -> Result<(), Diagnostic> {
    let Item::Table(address) = stack.get(table) else {
        return meter::overhead(2);
    };
    if let Item::Text([b'_', b'_', ..]) = stack.get(key) {
        metatables::change(stack, address);
    }
    stack.push_copy(key);
    if stack.raw_get(table) {
        return meter::overhead(4);
    }
    let table = match is_raw || stack.metatable(table).is_none() {
        true => Some(table),
        false => metatables::heir(stack, table, key)?,
    };
    let Some((table, Item::Table(address))) = table.map(|it| (it, stack.get(it))) else {
        return meter::overhead(4);
    };
    let is_listed = matches!(stack.get(key), Item::Number(_));
    meter::pay(
        0,
        12,
        if is_listed {
            bytes::LISTED
        } else {
            bytes::KEYED
        },
    )?;
    let total = add(stack, address, 1);
    if total > FEW {
        stack.make_room(table, key, total as usize / 16);
    }
    match total > CACHED {
        true => meter::overhead(12),
        false => Ok(()),
    }
}

/// A bound on a table's slots, or 0 if they are few.
pub(crate) fn count(stack: Stack, address: usize) -> u64 {
    with(stack.lua(), |slots| {
        let count = slots.recent.get(&address).max(slots.constant.get(&address));
        count.copied().filter(|it| *it > FEW).unwrap_or(0)
    })
}

/// Remembers a table's count for good. True if the table must be kept alive for that.
pub(super) fn keep(stack: Stack, address: usize) -> bool {
    with(stack.lua(), |slots| {
        let count = slots.recent.get(&address).filter(|it| **it > FEW);
        count
            .map(|it| slots.constant.insert(address, *it))
            .is_some()
    })
}

pub(super) fn forget_recent(lua: &Lua) {
    with(lua, |slots| {
        match slots.recent.capacity() {
            // Clearing takes time by its capacity.
            ..64 => slots.recent.clear(),
            _ => slots.recent = FxHashMap::default(),
        }
        if !slots.metatables.is_empty() {
            slots.metatables = Metatables::default();
        }
    });
}
