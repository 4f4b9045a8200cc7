//! Watches metatables for what makes an operator slow with no step: a key that is passed on from
//! table to table, and a metamethod that is no function of a script's.

use mlua::Lua;
use rustc_hash::{FxHashMap, FxHashSet};

use super::luau::{Item, Slot, Stack};
use super::meter::{self, Bulk};
use super::slots;
use crate::packs::error::Diagnostic;

/// Luau passes a key on no more often than this.
const LONGEST_CHAIN: usize = 100;

/// By address, for the running call or for all that has loaded.
#[derive(Default)]
pub(super) struct Metatables {
    /// Each that has been set, and whether its metamethods were changed afterwards.
    set: FxHashMap<usize, bool>,
    /// The tables that they pass keys on to.
    heirs: FxHashSet<usize>,
    /// Those of them that have a metatable themselves.
    links: FxHashSet<usize>,
}

fn with<R>(lua: &Lua, body: impl FnOnce(&mut Metatables) -> R) -> R {
    slots::with(lua, |slots| body(&mut slots.metatables))
}

impl Metatables {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    fn link(&mut self, table: usize) {
        if self.links.insert(table) {
            meter::count_metatable();
        }
    }
}

/// Pays for giving a table a metatable, which is about to happen.
pub(super) fn set(stack: Stack, table: Slot, metatable: Slot) -> Result<(), Diagnostic> {
    let (Item::Table(table), Item::Table(address)) = (stack.get(table), stack.get(metatable))
    else {
        return Ok(());
    };
    let is_new = with(stack.lua(), |all| {
        if all.heirs.contains(&table) {
            all.link(table);
        }
        !all.set.contains_key(&address) && all.set.insert(address, false).is_none()
    });
    let (mut overhead, mut cursor) = (12, 0);
    if is_new {
        // So that these addresses are forgotten with its count.
        slots::note(stack, metatable, 0);
        overhead += 40 + slots::count(stack, address) / slots::PER_FUEL;
    }
    while is_new && stack.next(metatable, &mut cursor) {
        let (key, value) = stack.top_two();
        match (stack.text(key), stack.get(value)) {
            (Some(b"__index" | b"__newindex"), Item::Table(heir)) => with(stack.lua(), |all| {
                meter::hold(Bulk::INHERITING);
                all.heirs.insert(heir);
                if heir == table || stack.metatable(value).is_some() {
                    all.link(heir);
                }
            }),
            (Some([b'_', b'_', ..]), _) if stack.holds_native(value) => meter::hold(Bulk::HOOKED),
            _ => {}
        }
        stack.drop_from(key);
        overhead += 3;
    }
    meter::pay(0, overhead, 1)
}

/// Notes that a table is about to get a metamethod. If it is in use, that may be anything.
#[cold]
pub(super) fn change(stack: Stack, address: usize) {
    let was_changed = with(stack.lua(), |all| {
        (all.set.get_mut(&address)).map(|it| std::mem::replace(it, true))
    });
    if was_changed == Some(false) {
        meter::count_metatable();
        meter::hold(Bulk::HOOKED);
    }
}

/// Gives the table that takes a key which `table` lacks, or `None` if that one has it already.
#[cold]
pub(super) fn heir(stack: Stack, mut table: Slot, key: Slot) -> Result<Option<Slot>, Diagnostic> {
    for _ in 0..LONGEST_CHAIN {
        if !stack.push_metatable(table) {
            break;
        }
        meter::overhead(5)?;
        let metatable = stack.top();
        stack.push_text(b"__newindex");
        stack.raw_get(metatable);
        stack.drop_second();
        let Item::Table(address) = stack.get(stack.top()) else {
            break;
        };
        table = stack.top();
        if let Some([b'_', b'_', ..]) = stack.text(key) {
            change(stack, address);
        }
        stack.push_copy(key);
        if stack.raw_get(table) {
            return Ok(None);
        }
        stack.drop_from(stack.top());
    }
    Ok(Some(table))
}
