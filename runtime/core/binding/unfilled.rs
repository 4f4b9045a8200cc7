//! Stored values into Lua. A large table starts empty, and is filled in as it is read.
//!
//! To a script it is a plain table: whatever would go past its metamethods fills it whole first.
//! Which tables are large follows from their contents, so every peer pays the same.

use std::sync::Arc;

use mlua::{Lua, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{FIRST, Returned, SECOND, Scope, in_call};
use crate::core::program::{ENTRY, export_key, export_text, key_of, new_table};
use crate::core::sandbox::luau::{Item, Slot, Stack, native};
use crate::core::sandbox::meter::{self, bytes};
use crate::core::sandbox::{UNFILLED, read_only, slots};
use crate::core::stored::{Branch, KeyRef, Stored};
use crate::packs::error::Diagnostic;
use crate::packs::value::Key;

/// A table of up to this many values, at any depth, is quicker to copy.
pub(crate) const SMALL: i64 = 32;
/// The overhead of one of the metamethods.
const ACCESS: u64 = 16;

/// Those of the running call, by address.
#[derive(Default)]
pub(super) struct Unfilled(FxHashMap<usize, Source>);

pub(super) struct Source {
    pub branch: Arc<Branch>,
    /// The keys of the branch that have been read or set, for which the Lua table has the truth.
    pub taken: FxHashSet<Key>,
    frozen: bool,
    /// What `#` gave last.
    border: i64,
}

impl Unfilled {
    #[inline]
    pub fn forget(&mut self) {
        if !self.0.is_empty() {
            self.0 = FxHashMap::default();
        }
    }

    #[inline]
    pub fn get(&self, address: usize) -> Option<&Source> {
        self.0.get(&address)
    }

    fn at(&mut self, stack: Stack, table: Slot) -> Option<&mut Source> {
        match stack.get(table) {
            Item::Table(address) => self.0.get_mut(&address),
            _ => None,
        }
    }
}

impl Source {
    /// The value under a key, unless that has been taken before.
    fn take(&mut self, key: KeyRef) -> Option<Stored> {
        let (owned, value) = self.branch.get(key)?;
        self.taken
            .insert(key.or_owned(owned)?)
            .then(|| value.clone())
    }
}

pub(super) fn metatable(lua: &Lua) -> mlua::Result<Table> {
    let metatable = lua.create_table_from([
        ("__index", native(lua, index)?),
        ("__newindex", native(lua, assign)?),
        ("__len", native(lua, length)?),
        ("__fields", native(lua, fields)?),
    ])?;
    metatable.raw_set("__metatable", UNFILLED)?;
    Ok(metatable)
}

/// The overhead of finding a key, which is compared and hashed.
fn pay_for(key: Option<KeyRef>) -> Result<(), Diagnostic> {
    let bytes = if let Some(KeyRef::Name(name)) = key {
        name.len()
    } else {
        0
    };
    meter::overhead(ACCESS + bytes as u64 / 16)
}

fn index(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let key = key_of(stack.get(SECOND));
        pay_for(key)?;
        let source = scope.scratch.unfilled.at(stack, FIRST);
        let Some((value, frozen)) = source
            .zip(key)
            .and_then(|(it, key)| Some((it.take(key)?, it.frozen)))
        else {
            return Ok(0);
        };
        meter::pay(0, 0, bytes::KEYED)?;
        slots::note(stack, FIRST, 1);
        scope.push_stored(&value, frozen)?;
        let value = stack.top();
        stack.set_frozen(FIRST, false);
        stack.push_copy(SECOND);
        stack.push_copy(value);
        stack.raw_set(FIRST);
        stack.set_frozen(FIRST, frozen);
        Ok(1)
    })
}

fn assign(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let key = key_of(stack.get(SECOND));
        pay_for(key)?;
        match scope.scratch.unfilled.at(stack, FIRST) {
            Some(source) if source.frozen => return Err(read_only()),
            source => _ = source.zip(key).map(|(it, key)| it.take(key)),
        }
        let what = if stack.get(SECOND) == Item::Nil {
            "nil"
        } else {
            "NaN"
        };
        stack.truncate(3);
        match stack.raw_set(FIRST) {
            true => Ok(0),
            false => Err(Diagnostic::error(format!("table index is {what}"))),
        }
    })
}

fn length(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let Some(source) = scope.scratch.unfilled.at(stack, FIRST) else {
            return Ok(0);
        };
        let has = |index: i64| {
            meter::overhead(ACCESS / 2)?;
            stack.push_number(index as f64);
            let is_in_table = stack.raw_get(FIRST);
            stack.truncate(1);
            let is_stored = || source.branch.get(KeyRef::Index(index)).is_some();
            Ok(is_in_table || is_stored() && !source.taken.contains(&Key::Index(index)))
        };
        let mut border = source.border;
        while border > 0 && !has(border)? {
            border -= 1;
        }
        while has(border + 1)? {
            border += 1;
        }
        source.border = border;
        stack.push_number(border as f64);
        Ok(1)
    })
}

fn fields(stack: Stack) -> Returned {
    in_call(stack, |scope| scope.fill_whole(FIRST))?;
    stack.truncate(1);
    Ok(1)
}

impl Scope<'_> {
    /// Pushes a value, and nothing else. Its tables are new, and `frozen` ones cannot be changed.
    #[inline]
    pub fn push_stored(&mut self, value: &Stored, frozen: bool) -> Result<(), Diagnostic> {
        let (stack, program) = (self.stack, &self.call.view.program);
        match value {
            Stored::Nil => stack.push_nil(),
            Stored::Bool(flag) => stack.push_bool(*flag),
            Stored::Number(number) => stack.push_number(*number),
            Stored::Text(text) => export_text(stack, text.as_bytes())?,
            Stored::Unit(unit) => self.push_unit(*unit),
            Stored::House(house) => self.push_house(*house),
            Stored::Type(id) => self.call.vm.push_type(stack, &program.types, id),
            Stored::Table(branch) => self.push_branch(branch, frozen)?,
        }
        Ok(())
    }

    fn push_branch(&mut self, branch: &Arc<Branch>, frozen: bool) -> Result<(), Diagnostic> {
        let stack = self.stack;
        let table = if branch.values() <= SMALL {
            let table = new_table(stack, branch.list().len(), branch.keyed().len())?;
            self.copy_into(table, branch, frozen, |_| true)?;
            table
        } else {
            meter::pay(0, ACCESS, 4 * bytes::KEYED)?;
            let table = new_table(stack, 0, 0)?;
            stack.push_pinned(&self.bound().unfilled_metatable);
            stack.set_metatable(table);
            let source = Source {
                branch: branch.clone(),
                taken: FxHashSet::default(),
                frozen,
                border: branch.list().len() as i64,
            };
            if let Item::Table(address) = stack.get(table) {
                self.scratch.unfilled.0.insert(address, source);
            }
            table
        };
        if frozen {
            stack.set_frozen(table, true);
        }
        Ok(())
    }

    #[inline]
    fn copy_into(
        &mut self,
        table: Slot,
        branch: &Branch,
        frozen: bool,
        is_wanted: impl Fn(&Key) -> bool,
    ) -> Result<(), Diagnostic> {
        let mut copy = |key: &Key, value| {
            if is_wanted(key) {
                export_key(self.stack, key.into())?;
                self.push_stored(value, frozen)?;
                self.stack.raw_set(table);
            }
            Ok(())
        };
        (1..)
            .zip(branch.list())
            .try_for_each(|(index, value)| copy(&Key::Index(index), value))?;
        branch
            .keyed()
            .iter()
            .try_for_each(|(key, value)| copy(key, value))
    }

    /// Makes a table a plain one, if it is unfilled. Those inside it may still be unfilled.
    pub fn fill_whole(&mut self, table: Slot) -> Result<(), Diagnostic> {
        let stack = self.stack;
        let Item::Table(address) = stack.get(table) else {
            return Ok(());
        };
        let Some(Source {
            branch,
            taken,
            frozen,
            ..
        }) = self.scratch.unfilled.0.remove(&address)
        else {
            return Ok(());
        };
        let (listed, keyed) = (branch.list().len() as u64, branch.keyed().len() as u64);
        meter::overhead(ENTRY * (listed + 2 * keyed))?;
        slots::made(stack, table, listed, keyed)?;
        stack.push_nil();
        stack.set_metatable(table);
        self.copy_into(table, &branch, frozen, |key| !taken.contains(key))?;
        stack.set_frozen(table, frozen);
        Ok(())
    }
}
