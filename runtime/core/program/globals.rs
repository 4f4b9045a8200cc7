//! The globals that are the same in every pack: `world`, `seconds` and `chance`.

use std::sync::Arc;

use mlua::Value as Lua;
use rustc_hash::FxHashMap;

use super::vm::Constant;
use super::{Vm, Words, new_table};
use crate::core::catalogue::Types;
use crate::core::sandbox::luau::{Item, Returned, Slot, Stack, native, numbered_native};
use crate::core::sandbox::{meter, roll};
use crate::packs::error::Diagnostic;
use crate::packs::value::cut;

/// For `world.type` and `world.types`, which answer at load and in `stats` as well.
struct TypeTables {
    all: Arc<[Constant]>,
    by_id: FxHashMap<Arc<str>, usize>,
}

pub(super) fn shared(
    vm: &Vm,
    words: &Words,
    types: &Types,
) -> mlua::Result<Vec<(&'static str, Lua)>> {
    let lua = vm.lua();
    lua.set_app_data(TypeTables {
        all: vm.types.clone(),
        by_id: types.ids.iter().cloned().zip(0..).collect(),
    });
    let world = lua.create_table()?;
    world.raw_set("type", native(lua, find_type)?)?;
    world.raw_set("types", native(lua, list_types)?)?;
    world.set_metatable(Some(vm.bound.world_metatable.clone()))?;
    world.set_readonly(true);
    let rate = words.vocabulary.ticks_per_second as usize;
    Ok(vec![
        ("world", Lua::Table(world)),
        (
            "seconds",
            Lua::Function(numbered_native(lua, rate, seconds)?),
        ),
        ("chance", Lua::Function(native(lua, chance)?)),
    ])
}

fn number(stack: Stack, function: &str) -> Result<f64, Diagnostic> {
    let given = match stack.get(Slot::nth(1)) {
        Item::Number(number) if number.is_finite() => return Ok(number),
        Item::Number(_) => "NaN or infinity",
        other => other.type_name(),
    };
    Err(Diagnostic::error(format!(
        "`{function}` takes a number, not {given}"
    )))
}

fn seconds(stack: Stack, rate: usize) -> Returned {
    stack.push_number(cut(number(stack, "seconds")? * rate as f64));
    meter::overhead(3).map(|()| 1)
}

fn chance(stack: Stack) -> Returned {
    stack.push_bool(number(stack, "chance")? > roll(stack)? * 100.0);
    Ok(1)
}

fn with_types<R>(stack: Stack, body: impl FnOnce(&TypeTables) -> R) -> R {
    body(&stack.lua().app_data_ref().expect("every program has types"))
}

fn find_type(stack: Stack) -> Returned {
    let id = match stack.get(Slot::nth(1)) {
        Item::Text(id) => id,
        other => {
            let message = format!("`world.type` takes a type's id, not {}", other.type_name());
            return Err(Diagnostic::error(message));
        }
    };
    meter::overhead(8 + id.len() as u64)?;
    let id = String::from_utf8_lossy(id).to_lowercase();
    with_types(stack, |types| match types.by_id.get(id.as_str()) {
        Some(index) => types.all[*index].push(stack),
        None => stack.push_nil(),
    });
    Ok(1)
}

fn list_types(stack: Stack) -> Returned {
    with_types(stack, |types| {
        meter::pay(types.all.len() as u64, 4, 0)?;
        let list = new_table(stack, types.all.len(), 0)?;
        for (index, table) in (1..).zip(types.all.iter()) {
            stack.push_number(f64::from(index));
            table.push(stack);
            stack.raw_set(list);
        }
        Ok(1)
    })
}
