//! The Luau VM that scripts run in.
//!
//! A sandbox has two phases. While scripts load they may build whatever they like. Then it is
//! sealed: all they built becomes constant, so a handler can leave nothing behind in Lua for a
//! save or a rewind to miss.
//!
//! - `library` is everything a script can reach, made deterministic and made to pay for its work.
//! - `rewrite` closes the holes that are in the language itself, and `compile` caches the result.
//! - `syntax` gives the tree that it works on, and `outline` all that the rest need of that.
//! - `meter` counts fuel and memory, and runs the collector between calls.
//! - `fault` turns Lua's errors into diagnostics.
//!
//! A table of the host's may have three metamethods in its metatable, which scripts cannot forge:
//! `__order` gives its place among the keys of a table, as a number no other handle shares;
//! `__fields` gives a plain table to iterate in its place; `__tostring` names it.

#![allow(missing_docs, reason = "only the test runner sees it from outside")]

mod compile;
mod fault;
mod library;
mod locale;
mod mask;
mod meter;
pub(crate) mod outline;
mod power;
mod rewrite;
mod syntax;
#[cfg(feature = "tools")]
mod testing;

use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};

use xxhash_rust::xxh3::xxh3_64;

use crate::core::limits::Limits;
use crate::packs::error::{Diagnostic, Location};

use fault::Scripts;
pub(crate) use fault::{KEEP_IN_STATE, raise, raised, unknown_global};
use library::Library;
use locale::PlainLocale;
use meter::Meter;

/// A line of a script, cheap enough to note for every command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    /// A hash of the name of its chunk.
    chunk: u64,
    line: u32,
}

/// A VM with its budgets. Clones share it, so a callback that owned one would leak the VM.
#[derive(Clone)]
pub struct Sandbox {
    lua: Lua,
    meter: Arc<Meter>,
}

impl Sandbox {
    /// `random` gives a number from 0 up to 1, or an error where no dice may be rolled.
    pub fn new(limits: &Limits, random: fn() -> mlua::Result<f64>) -> mlua::Result<Self> {
        let _locale = PlainLocale::enter();
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        let meter = Meter::install(&lua, limits);
        lua.set_app_data(Scripts::default());
        lua.set_app_data(Library::build(&lua, limits, random)?);
        Ok(Self { lua, meter })
    }

    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// One pack's globals: the library, and everything in `provided`.
    pub fn environment(&self, provided: &Table) -> mlua::Result<Table> {
        Library::function(&self.lua, "environment")?.call(provided)
    }

    /// Compiles a script without running it. `chunk` is `pack/file.lua`.
    pub fn compile(&self, env: &Table, chunk: &str, source: &str) -> Result<Function, Diagnostic> {
        self.link(env, chunk, source, "helpers")
    }

    /// Why a script would not compile. It needs no VM.
    pub(crate) fn syntax_error(chunk: &str, source: &str, limits: &Limits) -> Option<Diagnostic> {
        compile::script(chunk, source, limits.string_bytes).err()
    }

    /// `helpers` names the library's function that gives what the rewritten script calls.
    fn link(
        &self,
        env: &Table,
        chunk: &str,
        source: &str,
        helpers: &str,
    ) -> Result<Function, Diagnostic> {
        let script = compile::script(chunk, source, self.meter.limits().string_bytes)?;
        let link = || {
            let helpers: mlua::MultiValue = Library::function(&self.lua, helpers)?.call(())?;
            self.lua
                .load(&script.bytecode[..])
                .set_name(format!("={chunk}"))
                .set_mode(ChunkMode::Binary)
                .set_environment(env.clone())
                .call(helpers)
        };
        let function = link().map_err(|error| fault::diagnose(&self.lua, &error, None))?;
        // Any literal may be one.
        self.meter.saw_numeral(script.longest_string.0 as u64);
        Scripts::add(&self.lua, chunk, env, script);
        Ok(function)
    }

    /// Runs a top-level script, with the modules it requires, under the budgets for loading.
    pub fn load(&self, script: &Function) -> Result<(), Diagnostic> {
        self.run(script, self.meter.limits().load_fuel, || script.call(()))
    }

    /// Ends loading. Freezes the environments, `roots`, what load-time locals hold, and all that
    /// these lead to, short of tables with a metatable of the host's.
    pub fn seal(&self, roots: &[mlua::Value]) -> mlua::Result<()> {
        let roots = self.lua.create_sequence_from(roots)?;
        Library::function(&self.lua, "seal")?.call::<()>(roots)?;
        self.meter.start_collecting(&self.lua);
        Ok(())
    }

    /// Runs a handler under its budgets.
    #[inline]
    pub fn call<R: FromLuaMulti>(
        &self,
        handler: &Function,
        args: impl IntoLuaMulti,
    ) -> Result<R, Diagnostic> {
        let fuel = self.meter.limits().handler_fuel;
        self.run(handler, fuel, || handler.call(args))
    }

    #[inline]
    fn run<R>(
        &self,
        function: &Function,
        fuel: u64,
        call: impl FnOnce() -> mlua::Result<R>,
    ) -> Result<R, Diagnostic> {
        let _locale = PlainLocale::enter();
        let outer = self.meter.open(&self.lua, fuel);
        let result = call();
        match (self.meter.close(&self.lua, outer), result) {
            (None, Ok(value)) => Ok(value),
            (Some(overrun), _) => Err(overrun.or_at(Self::defined_at(function))),
            (None, Err(error)) => Err(fault::diagnose(&self.lua, &error, Some(function))),
        }
    }

    /// Says how long a numeral the next call starts with, which makes its steps dearer. Gives the
    /// longest that has been at hand since this was last said.
    #[inline]
    pub fn start_with_numerals(&self, longest_bytes: u64) -> u64 {
        self.meter.replace_longest_numeral(longest_bytes)
    }

    /// The fuel that the last call used.
    pub fn fuel_spent(&self) -> u64 {
        self.meter.spent()
    }

    /// Makes the running script pay for work done on its behalf.
    pub fn charge(lua: &Lua, fuel: u64) -> mlua::Result<()> {
        Meter::of(lua).charge(lua, fuel)
    }

    /// Stops the running script with an error that `pcall` cannot swallow.
    pub fn over_budget(lua: &Lua, what: String) -> mlua::Error {
        Meter::of(lua).stop(lua, Diagnostic::overrun(what))
    }

    /// The line that the innermost running script has reached.
    pub fn caller(lua: &Lua) -> Option<Location> {
        Self::callers(lua).next()
    }

    /// The lines that are running, innermost first.
    pub fn callers(lua: &Lua) -> impl Iterator<Item = Location> {
        let frame = |level| {
            lua.inspect_stack(level, |frame| {
                fault::location(&frame.source().source?, frame.current_line())
            })
        };
        (0..).map_while(frame).flatten()
    }

    /// The innermost as a [`Site`].
    pub(crate) fn site(lua: &Lua) -> Option<Site> {
        let frame = |level| {
            lua.inspect_stack(level, |frame| {
                let source = frame.source().source?;
                Some(Site {
                    chunk: xxh3_64(fault::script_chunk(&source)?.as_bytes()),
                    line: frame.current_line()? as u32,
                })
            })
        };
        (1..).map_while(frame).flatten().next()
    }

    /// Where a site is, if that is in one of the scripts.
    pub(crate) fn locate(&self, site: Site) -> Option<Location> {
        let chunk = Scripts::find(&self.lua, |it| xxh3_64(it.as_bytes()) == site.chunk)?;
        Some(fault::in_chunk(&chunk, Some(site.line as usize)))
    }

    /// The line on which a script's function begins.
    pub fn defined_at(function: &Function) -> Option<Location> {
        let info = function.info();
        fault::location(&info.source?, info.line_defined)
    }

    /// What `print` makes of a value: a table's contents, and never an address.
    pub fn describe(lua: &Lua, value: &mlua::Value) -> mlua::Result<String> {
        let text: mlua::LuaString = Library::function(lua, "show")?.call(value)?;
        Ok(text.to_string_lossy())
    }
}
