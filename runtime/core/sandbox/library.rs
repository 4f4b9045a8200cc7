//! Builds the allow-list: the only globals that a script starts with.
//!
//! Most of it is Lua that wraps Luau's own functions, since a call into Rust costs more than most
//! of them do. Each file gets two tables: `inner`, which holds what is written here and what the
//! earlier files added for one another, and `globals`, to which it adds what scripts may see.

use std::sync::LazyLock;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Variadic};

use super::meter::Meter;
use super::power::power;
use super::{Sandbox, compile, fault};
use crate::core::limits::Limits;

/// The chunk name of every file. The bracket keeps it apart from any pack's.
pub(super) const CHUNK: &str = "[library]";

const FILES: [&str; 8] = [
    include_str!("library/objects.lua"),
    include_str!("library/phases.lua"),
    include_str!("library/control.lua"),
    include_str!("library/order.lua"),
    include_str!("library/strings.lua"),
    include_str!("library/tables.lua"),
    include_str!("library/operators.lua"),
    include_str!("library/show.lua"),
];

type Unary = fn(f64) -> f64;

/// Functions whose last digit differs between platforms, taken from the `libm` crate instead.
pub(super) const PORTABLE_MATH: [(&str, Unary); 11] = [
    ("acos", libm::acos),
    ("asin", libm::asin),
    ("atan", libm::atan),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("exp", libm::exp),
    ("log10", libm::log10),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
];

/// What IEEE 754 defines exactly, so that Luau's own will do.
const EXACT_MATH: [&str; 15] = [
    "abs", "ceil", "clamp", "deg", "floor", "fmod", "huge", "max", "min", "modf", "pi", "rad",
    "round", "sign", "sqrt",
];

/// The table `inner`.
pub(super) struct Library(Table);

impl Library {
    pub fn build(
        lua: &Lua,
        limits: &Limits,
        random: fn() -> mlua::Result<f64>,
    ) -> mlua::Result<Self> {
        static BYTECODE: LazyLock<[Vec<u8>; FILES.len()]> = LazyLock::new(|| {
            FILES.map(|it| compile::compiler().compile(it).expect("the library parses"))
        });
        let inner = natives(lua)?;
        inner.set("string_bytes", limits.string_bytes as f64)?;
        let globals = lua.create_table()?;
        globals.set("math", math(lua, random)?)?;
        // A copy, because if the real globals were marked safe, Luau would resolve every script's
        // names against them as it loads.
        let env = lua.create_table()?;
        lua.globals()
            .for_each(|name: mlua::Value, value: mlua::Value| env.raw_set(name, value))?;
        env.set_safeenv(true);
        for bytecode in BYTECODE.iter() {
            lua.load(&bytecode[..])
                .set_name(format!("={CHUNK}"))
                .set_mode(ChunkMode::Binary)
                .set_environment(env.clone())
                .call::<()>((&inner, &globals))?;
        }
        for name in ["coroutine", "math", "string", "table"] {
            globals.get::<Table>(name)?.set_readonly(true);
        }
        Ok(Self(inner))
    }

    pub fn function(lua: &Lua, name: &str) -> mlua::Result<Function> {
        let library = lua.app_data_ref::<Self>();
        library.expect("every sandbox has a library").0.get(name)
    }

    pub fn is_loading(lua: &Lua) -> bool {
        let phase = lua.app_data_ref::<Self>().map(|it| it.0.get("phase"));
        phase.is_some_and(|it| it.and_then(|it: Table| it.get("loading")).unwrap_or(false))
    }
}

/// What the library's Lua cannot do for itself.
fn natives(lua: &Lua) -> mlua::Result<Table> {
    let inner = lua.create_table()?;
    let meter = Meter::of(lua);
    let charge = move |lua: &Lua, fuel: f64| meter.charge(lua, fuel as u64);
    inner.set("charge", lua.create_function(charge)?)?;
    let meter = Meter::of(lua);
    let saw_string = move |_: &Lua, text: mlua::LuaString| {
        meter.saw_numeral(numeral_bytes(&text.as_bytes()) as u64);
        Ok(())
    };
    inner.set("saw_string", lua.create_function(saw_string)?)?;
    let stop = |lua: &Lua, what: String| Err::<(), _>(Sandbox::over_budget(lua, what));
    inner.set("over_budget", lua.create_function(stop)?)?;
    let out_of_memory = |lua: &Lua, ()| {
        let meter = Meter::of(lua);
        Err::<(), _>(meter.stop(lua, meter.out_of_memory()))
    };
    inner.set("out_of_memory", lua.create_function(out_of_memory)?)?;
    let explain = |lua: &Lua, error: mlua::Error| fault::caught(lua, &error);
    inner.set("explain", lua.create_function(explain)?)?;
    let metatable = |_: &Lua, table: Table| Ok(table.metatable());
    inner.set("metatable", lua.create_function(metatable)?)?;
    let freeze = |_: &Lua, table: Table| {
        table.set_readonly(true);
        Ok(())
    };
    inner.set("freeze", lua.create_function(freeze)?)?;
    let inline_builtins = |_: &Lua, env: Table| {
        env.set_safeenv(true);
        Ok(())
    };
    inner.set("inline_builtins", lua.create_function(inline_builtins)?)?;
    Ok(inner)
}

/// At least as many bytes as Luau reads when it tries this string as a number.
fn numeral_bytes(text: &[u8]) -> usize {
    let is_space = |byte: &u8| byte.is_ascii_whitespace() || *byte == b'\x0B';
    let spaces = text.iter().take_while(|byte| is_space(byte)).count();
    match text.get(spaces) {
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => {
            let in_number = |byte: &&u8| {
                byte.is_ascii_hexdigit() || b"+-.xXpP".contains(byte) || is_space(byte)
            };
            text.iter().take_while(in_number).count()
        }
        _ => spaces,
    }
}

fn math(lua: &Lua, random: fn() -> mlua::Result<f64>) -> mlua::Result<Table> {
    let math = lua.create_table()?;
    let native: Table = lua.globals().get("math")?;
    for name in EXACT_MATH {
        math.set(name, native.get::<mlua::Value>(name)?)?;
    }
    for (name, function) in PORTABLE_MATH {
        math.set(name, lua.create_function(move |_, x| Ok(function(x)))?)?;
    }
    let atan2 = |_: &Lua, (y, x)| Ok(libm::atan2(y, x));
    math.set("atan2", lua.create_function(atan2)?)?;
    let pow = |_: &Lua, (x, y)| Ok(power(x, y));
    math.set("pow", lua.create_function(pow)?)?;
    let log = |_: &Lua, (x, base): (f64, Option<f64>)| {
        Ok(match base {
            None => libm::log(x),
            Some(2.0) => libm::log2(x),
            Some(10.0) => libm::log10(x),
            Some(base) => libm::log(x) / libm::log(base),
        })
    };
    math.set("log", lua.create_function(log)?)?;
    let roll = move |_: &Lua, bounds: Variadic<f64>| roll(random, &bounds);
    math.set("random", lua.create_function(roll)?)?;
    Ok(math)
}

/// `math.random`: a fraction, or a whole number from 1 to `m`, or from `m` to `n`.
fn roll(random: fn() -> mlua::Result<f64>, bounds: &[f64]) -> mlua::Result<f64> {
    let (low, high) = match bounds {
        [] => return random(),
        [high] => (1.0, high.trunc()),
        [low, high] => (low.trunc(), high.trunc()),
        _ => {
            return Err(mlua::Error::runtime(
                "`math.random` takes at most two numbers",
            ));
        }
    };
    let choices = high - low + 1.0;
    if !choices.is_finite() || choices < 1.0 {
        let message = format!("`math.random` cannot choose a number from {low} to {high}");
        return Err(mlua::Error::runtime(message));
    }
    Ok((low + (random()? * choices).floor()).min(high))
}
