//! The globals that are the same in every pack: `world`, `seconds`, `chance` and the dice.

use mlua::Value as Lua;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Bridge, Purpose, SCRATCH, Vm, export, in_call, members, raise};
use crate::core::catalogue::Types;
use crate::core::program::Words;
use crate::core::sandbox::Sandbox;
use crate::core::value::{Value, cut};
use crate::packs::error::Diagnostic;

pub(super) fn shared(
    vm: &Vm,
    words: &Words,
    types: &Types,
    data: &Value,
) -> mlua::Result<Vec<(&'static str, Lua)>> {
    let lua = vm.lua();
    let rate = f64::from(words.vocabulary.ticks_per_second);
    let seconds =
        lua.create_function(move |_, count: Lua| Ok(cut(number(&count, "seconds")? * rate)))?;
    let chance =
        lua.create_function(|_, percent: Lua| Ok(number(&percent, "chance")? > random()? * 100.0))?;
    Ok(vec![
        ("world", Lua::Table(world(vm, words, types, data)?)),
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
fn world(vm: &Vm, words: &Words, types: &Types, data: &Value) -> mlua::Result<mlua::Table> {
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
    world.raw_set(
        "data",
        export(
            &Bridge::at_load(vm, types),
            if data.is_nil() { &empty } else { data },
            true,
        )?,
    )?;
    world.raw_set("type", find)?;
    world.raw_set("types", list)?;
    world.set_metatable(Some(members::metatable(lua, words, "world")?))?;
    world.set_readonly(true);
    Ok(world)
}

/// The next number, from 0 up to 1, in the running bonus's own stream.
///
/// It is a hash of the match's seed, the bonus, its unit, the tick and a count of draws. So
/// editing one bonus leaves the luck of the others alone, and the only state is the count.
pub(crate) fn random() -> mlua::Result<f64> {
    if !SCRATCH.is_set() {
        let help = "roll the dice inside a handler, where each bonus has its own seeded stream";
        return Err(raise(
            Diagnostic::error("random numbers cannot be drawn while scripts load").help(help),
        ));
    }
    in_call(|call, scratch| {
        if call.purpose == Purpose::Stats {
            call.must_act("a random number")?;
        }
        let program = &call.view.program;
        let (name, earlier) = call.actor.map_or((0, 0), |it| {
            (program.definitions[it.definition].hash, it.draws)
        });
        let unit = call.unit.map_or(0, |unit| u64::from(unit.0));
        let draw = earlier.wrapping_add(scratch.effects.draws);
        scratch.effects.draws += 1;
        let words = [name, unit, call.view.tick, draw, call.purpose as u64].map(u64::to_le_bytes);
        let bits =
            xxh3_64_with_seed(words.as_flattened(), call.view.seed) >> (64 - f64::MANTISSA_DIGITS);
        Ok(bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64)
    })
}
