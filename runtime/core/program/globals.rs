//! The globals that are the same in every pack: `world`, `seconds` and `chance`.

use mlua::Value as Lua;
use rustc_hash::FxHashMap;

use super::{Bridge, Vm, Words, export};
use crate::core::catalogue::Types;
use crate::core::sandbox::{Sandbox, raise};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Value, cut};

pub(super) fn shared(
    vm: &Vm,
    words: &Words,
    types: &Types,
    data: &Value,
) -> mlua::Result<Vec<(&'static str, Lua)>> {
    let lua = vm.lua();
    let random = vm.binder.random;
    let rate = f64::from(words.vocabulary.ticks_per_second);
    let seconds =
        lua.create_function(move |_, count: Lua| Ok(cut(number(&count, "seconds")? * rate)))?;
    let chance = lua.create_function(move |_, percent: Lua| {
        Ok(number(&percent, "chance")? > random()? * 100.0)
    })?;
    Ok(vec![
        ("world", Lua::Table(world(vm, types, data)?)),
        ("seconds", Lua::Function(seconds)),
        ("chance", Lua::Function(chance)),
    ])
}

fn number(value: &Lua, function: &str) -> mlua::Result<f64> {
    let given = match value {
        Lua::Integer(number) => return Ok(*number as f64),
        Lua::Number(number) if number.is_finite() => return Ok(*number),
        Lua::Number(_) => "NaN or infinity",
        other => other.type_name(),
    };
    Err(raise(Diagnostic::error(format!(
        "`{function}` takes a number, not {given}"
    ))))
}

/// `data`, `type` and `types` are constants, so they answer at load and in `stats` as well.
fn world(vm: &Vm, types: &Types, data: &Value) -> mlua::Result<mlua::Table> {
    let lua = vm.lua();
    let all = vm.types.clone();
    let by_id: FxHashMap<_, _> = types.ids.iter().cloned().zip(all.clone()).collect();
    let find = lua.create_function(move |_, id: Lua| match id {
        Lua::String(id) => Ok(by_id
            .get(id.to_string_lossy().to_lowercase().as_str())
            .cloned()),
        other => Err(raise(Diagnostic::error(format!(
            "`world.type` takes a type's id, not {}",
            other.type_name()
        )))),
    })?;
    let list = lua.create_function(move |lua, ()| {
        Sandbox::charge(lua, all.len() as u64)?;
        lua.create_sequence_from(&all)
    })?;
    let empty = Value::List(Vec::new());
    let world = lua.create_table()?;
    let data = if data.is_nil() { &empty } else { data };
    world.raw_set("data", export(&Bridge::at_load(vm, types), data, true)?)?;
    world.raw_set("type", find)?;
    world.raw_set("types", list)?;
    world.set_metatable(Some(vm.bound.world_metatable.clone()))?;
    world.set_readonly(true);
    Ok(world)
}
