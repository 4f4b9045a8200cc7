//! `self.state`: an ordinary Lua table, lent to a handler and read back when it returns.
//!
//! Most states are flat, with the same few names on every unit. For those each handler reuses one
//! table, and only values that differ are written. Anything unusual, from a new key to a failure,
//! drops that table and takes the general way, so reuse never shows in a result.

use mlua::Table;

use super::stage::Shown;
use super::{Call, Scratch, this};
use crate::core::program::{Bridge, Live, export_state, import_state};
use crate::packs::value::{Key, Value};

/// A handler's reused table, with exactly what it holds.
pub(super) struct Flat {
    table: Table,
    keys: Vec<(Key, usize)>,
    shown: Vec<Shown>,
}

/// The running handler's `self.state`.
pub(super) enum Lent {
    Fresh(Table),
    Reused(Flat),
}

impl Lent {
    pub fn table(&self) -> &Table {
        match self {
            Self::Fresh(table) | Self::Reused(Flat { table, .. }) => table,
        }
    }
}

/// Puts the instance's state in `self`, for a handler that may change it.
pub(super) fn lend(call: &Call, scratch: &mut Scratch) -> mlua::Result<()> {
    let (vm, actor) = (&call.view.program.vm, this::actor(call)?);
    let (stage, handles) = scratch.stage()?;
    let is_flat = |(key, value): (&Key, &Value)| {
        matches!(key, Key::Name(_)) && !value.is_table() && !matches!(value, Value::Type(_))
    };
    let lent = match actor.state {
        Value::Table(state) if state.iter().all(is_flat) => {
            let fits = |flat: &Flat| {
                flat.keys
                    .iter()
                    .map(|(key, _)| key)
                    .eq(state.iter().map(|(key, _)| key))
            };
            let mut flat = match stage.flat_state.take().filter(fits) {
                Some(flat) => flat,
                None => {
                    let flat = Flat::new(vm.lua(), state)?;
                    stage
                        .this
                        .hidden
                        .raw_set(&vm.bound.keys.state, &flat.table)?;
                    flat
                }
            };
            for (shown, (_, value)) in flat.shown.iter_mut().zip(state.iter()) {
                shown.show(call, &flat.table, value, handles)?;
            }
            Lent::Reused(flat)
        }
        _ => {
            let table = export_state(&call.bridge(handles), actor.state, actor.links, false)?;
            stage.flat_state = None;
            stage.this.hidden.raw_set(&vm.bound.keys.state, &table)?;
            let mlua::Value::Table(table) = table else {
                return Ok(());
            };
            Lent::Fresh(table)
        }
    };
    scratch.state = Some(lent);
    Ok(())
}

/// Reads the state back into the effects, if the handler changed it.
pub(super) fn take_back(call: &Call, scratch: &mut Scratch) -> mlua::Result<()> {
    let bridge = call.bridge(&mut scratch.handles);
    let table = match scratch.state.take() {
        None => return Ok(()),
        Some(Lent::Fresh(table)) => table,
        Some(Lent::Reused(mut flat)) => {
            if flat.read(&bridge, &mut scratch.effects.state_edits) {
                scratch.stage()?.0.flat_state = Some(flat);
                return Ok(());
            }
            scratch.effects.state_edits.clear();
            flat.table
        }
    };
    let new = import_state(&bridge, &mlua::Value::Table(table), "self.state")?;
    let old = this::actor(call)?;
    scratch.effects.state = ((&new.0, &new.1) != (old.state, old.links)).then_some(new);
    Ok(())
}

impl Flat {
    fn new(lua: &mlua::Lua, state: &crate::packs::value::Table) -> mlua::Result<Self> {
        let table = lua.create_table_with_capacity(0, state.iter().len())?;
        let (mut keys, mut shown) = (Vec::new(), Vec::new());
        for (slot, (name, _)) in state.iter().enumerate() {
            let key = lua.create_string(name.to_string())?;
            keys.push((name.clone(), key.to_pointer() as usize));
            shown.push(Shown {
                slot,
                key,
                value: Value::Nil,
            });
        }
        Ok(Self { table, keys, shown })
    }

    /// Notes the values that have changed. False unless the keys are the same and every value is simple.
    fn read(&mut self, bridge: &Bridge<impl Live>, edits: &mut Vec<(usize, Value)>) -> bool {
        let mut seen = 0;
        let mut note = |key: mlua::Value, value: mlua::Value| {
            // Luau keeps one copy of each string, so an address stands for a name.
            let key = key.as_string()?.to_pointer() as usize;
            let place = self.keys.iter().position(|(_, known)| *known == key)?;
            let shown = &mut self.shown[place].value;
            let value = match value {
                mlua::Value::String(text) if shown.as_text().is_some_and(|it| text == it) => {
                    shown.clone()
                }
                other => bridge.simple(&other)?,
            };
            seen += 1;
            if *shown != value {
                edits.push((place, value.clone()));
                *shown = value;
            }
            Some(())
        };
        let simple = self
            .table
            .for_each(|key, value| note(key, value).ok_or(mlua::Error::StackError))
            .is_ok();
        simple && seen == self.keys.len() && !self.table.has_metatable()
    }
}
