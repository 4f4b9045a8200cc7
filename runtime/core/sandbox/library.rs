//! Builds the allow-list: the only globals that a script starts with.
//!
//! Most of it is Lua that wraps Luau's own functions, which may call back into a script and fail
//! there, as a native may not. Each file gets two tables: `inner`, which holds what is written here and what the
//! earlier files added for one another, and `globals`, to which it adds what scripts may see.

use std::sync::LazyLock;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table};

use super::helpers::{self, ForOthers};
use super::luau::{Pinned, Stack, native};
use super::math::{self, Dice};
use super::{Sandbox, compile, fault, meter};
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

/// The table `inner`.
pub(super) struct Library(Table);

impl Library {
    pub fn build(lua: &Lua, limits: &Limits, dice: Dice) -> mlua::Result<Self> {
        static BYTECODE: LazyLock<[Vec<u8>; FILES.len()]> = LazyLock::new(|| {
            // Luau runs it inline, which is a step less, only if an earlier call has grown the stack.
            let compiler = compile::compiler().add_disabled_builtin("table.unpack");
            FILES.map(|it| compiler.compile(it).expect("the library parses"))
        });
        let inner = natives(lua)?;
        helpers::add(lua, &inner, limits.string_bytes)?;
        inner.set("string_bytes", limits.string_bytes as f64)?;
        let globals = lua.create_table()?;
        globals.set("math", math::library(lua, dice)?)?;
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
        let pinned = |name| Pinned::new(lua, inner.get::<Function>(name)?);
        lua.set_app_data(ForOthers {
            join: pinned("join_others")?,
            modulo: pinned("modulo_others")?,
        });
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

/// What the library's Lua cannot do for itself, beside paying.
fn natives(lua: &Lua) -> mlua::Result<Table> {
    let inner = lua.create_table()?;
    let stop = |lua: &Lua, what: String| Err::<(), _>(Sandbox::over_budget(lua, what));
    inner.set("over_budget", lua.create_function(stop)?)?;
    let out_of_memory = |_: Stack| Err(meter::stop(meter::out_of_memory()));
    inner.set("out_of_memory", native(lua, out_of_memory)?)?;
    let explain = |lua: &Lua, error: mlua::Error| fault::caught(lua, &error);
    inner.set("explain", lua.create_function(explain)?)?;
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
