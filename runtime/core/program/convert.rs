//! Values into Lua and back.

use mlua::Value as Lua;
use rustc_hash::FxHashMap;

use super::vm::{Vm, address, type_handle};
use crate::core::catalogue::Types;
use crate::core::sandbox::{Sandbox, raise};
use crate::core::value::{Linked, Links};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Key, Value};

/// The tables of a match's units and houses. At load there are none, which is `()`.
pub(crate) trait Live {
    fn table_of(&self, _unit_or_house: &Value) -> mlua::Result<Option<mlua::Table>> {
        Ok(None)
    }

    fn at_address(&self, _: usize) -> Option<Value> {
        None
    }
}

impl Live for () {}

/// What a conversion needs.
pub(crate) struct Bridge<'a, L = ()> {
    pub vm: &'a Vm,
    pub types: &'a Types,
    pub live: L,
}

impl<'a> Bridge<'a> {
    pub fn at_load(vm: &'a Vm, types: &'a Types) -> Self {
        let live = ();
        Self { vm, types, live }
    }
}

impl<L: Live> Bridge<'_, L> {
    /// The value that a handle stands for.
    pub fn handle(&self, table: &mlua::Table) -> Option<Value> {
        let address = address(table);
        let as_type = || Some(self.types.value(*self.vm.type_by_address.get(&address)?));
        self.live.at_address(address).or_else(as_type)
    }

    /// A boolean, a number other than a zero with a sign, a unit or a house, which need no checks.
    #[inline]
    pub fn simple(&self, value: &Lua) -> Option<Value> {
        match value {
            Lua::Boolean(flag) => Some(Value::Bool(*flag)),
            Lua::Integer(number) => Some(Value::Number(*number as f64)),
            Lua::Number(number) if number.is_finite() && *number != 0.0 => {
                Some(Value::Number(*number))
            }
            Lua::Table(table) => self.live.at_address(address(table)),
            _ => None,
        }
    }
}

/// A value for Lua. Its tables are new, and `frozen` ones cannot be changed.
pub(crate) fn export(bridge: &Bridge<impl Live>, value: &Value, frozen: bool) -> mlua::Result<Lua> {
    let lua = bridge.vm.lua();
    let table = match value {
        Value::Nil => return Ok(Lua::Nil),
        Value::Bool(flag) => return Ok(Lua::Boolean(*flag)),
        Value::Number(number) => return Ok(Lua::Number(*number)),
        Value::Text(text) => return lua.create_string(&**text).map(Lua::String),
        Value::Unit(_) | Value::House(_) => {
            return Ok(bridge.live.table_of(value)?.map_or(Lua::Nil, Lua::Table));
        }
        Value::Type(id) => return type_handle(bridge.vm, bridge.types, id).map(Lua::Table),
        Value::List(items) => {
            let table = lua.create_table_with_capacity(items.len(), 0)?;
            for (at, item) in items.iter().enumerate() {
                table.raw_seti(at + 1, export(bridge, item, frozen)?)?;
            }
            table
        }
        Value::Table(entries) => {
            let table = lua.create_table_with_capacity(0, entries.iter().len())?;
            for (key, item) in entries.iter() {
                let item = export(bridge, item, frozen)?;
                match key {
                    Key::Index(index) => table.raw_set(*index as f64, item)?,
                    Key::Name(name) => table.raw_set(&**name, item)?,
                }
            }
            table
        }
    };
    if frozen {
        table.set_readonly(true);
    }
    Ok(Lua::Table(table))
}

/// A script's value as plain data, with its size. An error names the key's path, from `root`.
pub(crate) fn import(
    bridge: &Bridge<impl Live>,
    value: &Lua,
    root: &str,
) -> mlua::Result<(Value, usize)> {
    let mut reader = Reader::new(bridge, None);
    Ok((reader.whole(value, root)?, reader.size))
}

/// The same for a state, in which a table that stands twice stays one.
pub(crate) fn import_state(
    bridge: &Bridge<impl Live>,
    value: &Lua,
    root: &str,
) -> mlua::Result<Linked> {
    let mut reader = Reader::new(bridge, Some(Trail::default()));
    let value = reader.whole(value, root)?;
    Ok((value, reader.trail.unwrap_or_default().links.into()))
}

/// A state for Lua, with one table wherever its links say so.
pub(crate) fn export_state(
    bridge: &Bridge<impl Live>,
    state: &Value,
    links: &Links,
    frozen: bool,
) -> mlua::Result<Lua> {
    let root = export(bridge, state, frozen)?;
    let key_of = |key: &Key| match key {
        Key::Index(index) => Ok(Lua::Number(*index as f64)),
        Key::Name(name) => bridge.vm.lua().create_string(&**name).map(Lua::String),
    };
    // A save may hold any path, and handles are not ours to write to.
    let table_at = |path: &[Key]| {
        path.iter()
            .try_fold(root.as_table()?.clone(), |table, key| {
                let inner: mlua::Table = table.raw_get(key_of(key).ok()?).ok()?;
                (!inner.has_metatable() && inner.is_readonly() == frozen).then_some(inner)
            })
    };
    for (later, first) in links {
        if let Some((key, outer)) = later.split_last()
            && let Some((outer, table)) = table_at(outer).zip(table_at(first))
        {
            outer.set_readonly(false);
            outer.raw_set(key_of(key)?, table)?;
            outer.set_readonly(frozen);
        }
    }
    Ok(root)
}

/// The same for an argument, which the running script pays for by its size.
pub(crate) fn import_paid(
    bridge: &Bridge<impl Live>,
    value: &Lua,
    root: &str,
) -> mlua::Result<Value> {
    let (value, size) = import(bridge, value, root)?;
    if size > 1 {
        Sandbox::charge(bridge.vm.lua(), size as u64)?;
    }
    Ok(value)
}

/// Bytes of a string that count as one value.
const BYTES_A_VALUE: usize = 16;
/// Above this, a float no longer holds every whole number.
const LARGEST_KEY: f64 = 9e15;

struct Reader<'a, L> {
    bridge: &'a Bridge<'a, L>,
    size: usize,
    /// The addresses of the tables being read, outermost first.
    open: smallvec::SmallVec<[usize; 8]>,
    trail: Option<Trail>,
}

/// Where each table of a state was first met.
#[derive(Default)]
struct Trail {
    /// By address: that of the table around it, and its key there.
    places: FxHashMap<usize, (usize, Key)>,
    links: Vec<(Vec<Key>, Vec<Key>)>,
}

impl Trail {
    /// Notes that a table stands under a key of another. False if it was met before.
    fn meet(&mut self, table: usize, outer: usize, key: &Key) -> bool {
        if let std::collections::hash_map::Entry::Vacant(place) = self.places.entry(table) {
            place.insert((outer, key.clone()));
            return true;
        }
        let later = [self.path(outer), vec![key.clone()]].concat();
        self.links.push((later, self.path(table)));
        false
    }

    fn path(&self, table: usize) -> Vec<Key> {
        let steps =
            std::iter::successors(self.places.get(&table), |(outer, _)| self.places.get(outer));
        let mut path: Vec<_> = steps.map(|(_, key)| key.clone()).collect();
        path.reverse();
        path
    }
}

struct Refusal {
    reason: Reason,
    /// The keys that lead to the fault, innermost first.
    path: Vec<Key>,
}

enum Reason {
    Unfit(String, &'static str),
    TooLarge,
    TooDeep,
}

fn refuse<T>(reason: Reason) -> Result<T, Box<Refusal>> {
    Err(Box::new(Refusal {
        reason,
        path: Vec::new(),
    }))
}

fn unfit<T>(fault: impl Into<String>, help: &'static str) -> Result<T, Box<Refusal>> {
    refuse(Reason::Unfit(fault.into(), help))
}

const PLAIN: &str = "use booleans, numbers, strings, units, houses and plain tables of those";

impl<'a, L: Live> Reader<'a, L> {
    fn new(bridge: &'a Bridge<'a, L>, trail: Option<Trail>) -> Self {
        Self {
            bridge,
            size: 0,
            open: smallvec::SmallVec::new(),
            trail,
        }
    }

    fn whole(&mut self, value: &Lua, root: &str) -> mlua::Result<Value> {
        (self.read(value)).map_err(|it| it.into_error(self.bridge.vm, root))
    }

    /// Reads what stands under a key of the innermost open table.
    fn entry(&mut self, key: &Key, value: &Lua) -> Result<Value, Box<Refusal>> {
        let is_first = match (&mut self.trail, value, self.open.last()) {
            (Some(trail), Lua::Table(table), Some(outer))
                if !self.open.contains(&address(table)) && self.bridge.handle(table).is_none() =>
            {
                trail.meet(address(table), *outer, key)
            }
            _ => true,
        };
        if is_first {
            return self.read(value);
        }
        // One link stands for all that is inside it.
        let trail = self.trail.take();
        let copy = self.read(value);
        self.trail = trail;
        copy
    }

    fn count(&mut self, size: usize) -> Result<(), Box<Refusal>> {
        self.size += size;
        if self.size > self.bridge.vm.limits.state_values {
            refuse(Reason::TooLarge)
        } else {
            Ok(())
        }
    }

    fn read(&mut self, value: &Lua) -> Result<Value, Box<Refusal>> {
        self.count(1)?;
        match value {
            Lua::Nil => Ok(Value::Nil),
            Lua::Boolean(flag) => Ok(Value::Bool(*flag)),
            Lua::Integer(number) => Ok(Value::Number(*number as f64)),
            Lua::Number(number) if number.is_finite() => Ok(Value::Number(*number + 0.0)),
            Lua::Number(number) if number.is_nan() => {
                unfit("is NaN", "look for 0 / 0, or arithmetic on infinity")
            }
            Lua::Number(_) => unfit("is infinite", "look for a division by zero, or `math.huge`"),
            Lua::String(text) => self.text(text).map(Value::Text),
            Lua::Table(table) => match self.bridge.handle(table) {
                Some(handle) => Ok(handle),
                // A copy of `self.params` is as good as any plain table.
                None if table
                    .metatable()
                    .is_none_or(|it| it == self.bridge.vm.params_metatable) =>
                {
                    self.table(table)
                }
                None => unfit(
                    "is an event, `self`, `world` or a table with a metatable",
                    "copy the fields you need into a plain table",
                ),
            },
            other => unfit(format!("is a {}", other.type_name()), PLAIN),
        }
    }

    fn text(&mut self, text: &mlua::LuaString) -> Result<std::sync::Arc<str>, Box<Refusal>> {
        let Ok(text) = text.to_str() else {
            return unfit(
                "holds text that is not UTF-8",
                "cut strings between characters, not inside one",
            );
        };
        self.count(text.len() / BYTES_A_VALUE)?;
        Ok((*text).into())
    }

    fn key(&mut self, key: &Lua) -> Result<Key, Box<Refusal>> {
        match key {
            Lua::String(name) => self.text(name).map(Key::Name),
            Lua::Integer(index) if (*index as f64).abs() < LARGEST_KEY => {
                Ok(Key::Index(*index as f64 as i64))
            }
            Lua::Number(index) if index.fract() == 0.0 && index.abs() < LARGEST_KEY => {
                Ok(Key::Index(*index as i64))
            }
            _ => unfit(
                "has a key that is neither a string nor a whole number",
                "to key by a unit, use `unit.id`",
            ),
        }
    }

    fn table(&mut self, table: &mlua::Table) -> Result<Value, Box<Refusal>> {
        if self.open.contains(&address(table)) {
            return unfit(
                "is a cycle: it refers to a table that holds it",
                "keep an id or a key instead of the table",
            );
        }
        if self.open.len() >= self.bridge.vm.limits.state_depth {
            return refuse(Reason::TooDeep);
        }
        // Sorted before it is read, so that the same fault is found first in every process.
        let mut raw: smallvec::SmallVec<[(Key, Lua); 8]> = smallvec::SmallVec::new();
        let mut refusal = None;
        let _ = table.for_each(|key: Lua, value: Lua| {
            let room = self.bridge.vm.limits.state_values.saturating_sub(self.size);
            match if raw.len() > room {
                refuse(Reason::TooLarge)
            } else {
                self.key(&key)
            } {
                Ok(key) => raw.push((key, value)),
                Err(found) => refusal = Some(found),
            }
            refusal
                .as_ref()
                .map_or(Ok(()), |_| Err(mlua::Error::StackError))
        });
        if let Some(refusal) = refusal {
            return Err(refusal);
        }
        raw.sort_unstable_by(|a, b| a.0.cmp(&b.0));

        self.open.push(address(table));
        let mut entries = Vec::with_capacity(raw.len());
        for (key, value) in raw {
            match self.entry(&key, &value) {
                Ok(value) => entries.push((key, value)),
                Err(mut refusal) => {
                    refusal.path.push(key);
                    return Err(refusal);
                }
            }
        }
        self.open.pop();
        Ok(Value::from_sorted(entries))
    }
}

impl Refusal {
    fn into_error(self, vm: &Vm, root: &str) -> mlua::Error {
        let path = self
            .path
            .iter()
            .rev()
            .fold(root.to_owned(), |path, key| match key {
                Key::Index(index) => format!("{path}[{index}]"),
                Key::Name(name) => format!("{path}.{name}"),
            });
        let over = |what| Sandbox::over_budget(vm.lua(), what);
        match self.reason {
            Reason::Unfit(fault, help) => {
                raise(Diagnostic::error(format!("`{path}` {fault}")).help(help))
            }
            Reason::TooLarge => over(format!(
                "`{root}` holds more than {} values",
                vm.limits.state_values
            )),
            Reason::TooDeep => over(format!(
                "`{path}` is more than {} tables deep",
                vm.limits.state_depth
            )),
        }
    }
}
