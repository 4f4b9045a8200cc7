//! The Luau VM that scripts run in.
//!
//! A sandbox has two phases. While scripts load they may build whatever they like. Then it is
//! sealed: all they built becomes constant, so a handler can leave nothing behind in Lua for a
//! save or a rewind to miss.
//!
//! - `library` is everything a script can reach, made deterministic and made to pay for its work.
//! - `rewrite` closes the holes that are in the language itself, and `compile` caches the result.
//! - `syntax` gives the tree that it works on, and `outline` all that the rest need of that.
//! - `meter` counts fuel and memory, which scripts pay through `helpers`, `slots` and
//!   `metatables`.
//! - `luau` is the quick way into the VM, and `collector` frees its garbage between calls.
//! - `soundness` refuses a Luau that was compiled to calculate otherwise.
//! - `fault` turns Lua's errors into diagnostics.
//! - `probing` serves a debugger, which runs a copy of the scripts in a sandbox of its own.
//!
//! A value of the host's may have three metamethods in its metatable, which scripts cannot forge:
//! `__order` gives its place among the keys of a table, as a number no other handle shares;
//! `__fields` gives a plain table to iterate in its place; `__tostring` names it. A table whose
//! `__metatable` is [`UNFILLED`] passes for a plain one, and its `__fields` makes it so.

#![allow(missing_docs, reason = "only the test runner sees it from outside")]

mod collector;
mod compile;
mod fault;
mod helpers;
mod library;
pub(crate) mod luau;
mod mask;
mod math;
mod metatables;
pub(crate) mod meter;
pub(crate) mod outline;
mod power;
#[cfg(feature = "tools")]
mod probing;
mod rewrite;
mod run;
pub(crate) mod slots;
mod soundness;
mod syntax;
#[cfg(feature = "tools")]
mod testing;

use std::sync::atomic::AtomicU64;

use mlua::chunk::ChunkMode;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, LuaOptions, StdLib, Table};
use xxhash_rust::xxh3::xxh3_64;

use crate::core::limits::Limits;
use crate::packs::error::{Diagnostic, Location};

use collector::Collector;
use fault::Scripts;
pub(crate) use fault::{KEEP_IN_STATE, raise, raised, read_only, unknown_global};
use library::Library;
use luau::{PlainLocale, Rack, Stack};
pub(crate) use math::{Dice, roll};

/// As in `objects.lua`.
pub(crate) const UNFILLED: f64 = 0.0;

/// A line of a script, cheap enough to note for every command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    /// A hash of the name of its chunk.
    chunk: u64,
    line: u32,
}

/// What a script with probes has come to.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "tools"), expect(dead_code))]
pub(crate) enum Mark {
    /// A function is entered.
    Entry,
    /// This line is about to run.
    Line(u32),
    /// It is back on this line, for a turn of a loop or the end of a function.
    Again(u32),
    /// The call fails here.
    Failure,
}

/// A sandbox that has one compiles scripts with probes.
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
struct Prober {
    hear: fn(Stack, Mark) -> Result<(), Diagnostic>,
    native: Function,
}

impl Prober {
    fn tell(stack: Stack, mark: Mark) -> Result<(), Diagnostic> {
        let hear = stack.lua().app_data_ref::<Self>().map(|it| it.hear);
        hear.map_or(Ok(()), |hear| hear(stack, mark))
    }
}

/// A VM with its budgets.
pub struct Sandbox {
    lua: Lua,
    limits: Limits,
    collector: Collector,
    /// Its one place has Luau's handler of a call's error.
    on_error: Rack,
    /// What loading has taken so far. Atomic only so that a sandbox is `Sync`.
    loaded_fuel: AtomicU64,
    loaded_memory: AtomicU64,
}

impl<'a> Stack<'a> {
    /// The chunk and line of the innermost script that is running.
    fn innermost(self, skipped: u8) -> Option<(&'a [u8], u32)> {
        let is_script = |chunk: &&[u8]| !chunk.starts_with(b"[");
        (self.frames(skipped))
            .find_map(|(source, line)| Some((source.strip_prefix(b"=").filter(is_script)?, line)))
    }

    pub(crate) fn caller(self) -> Option<Location> {
        let (chunk, line) = self.innermost(0)?;
        Some(fault::in_chunk(
            &String::from_utf8_lossy(chunk),
            Some(line as usize),
        ))
    }

    /// The same, for a native.
    pub(crate) fn site(self) -> Option<Site> {
        let (chunk, line) = self.innermost(1)?;
        Some(Site {
            chunk: xxh3_64(chunk),
            line,
        })
    }
}

impl Sandbox {
    pub(crate) fn new(limits: &Limits, dice: Dice) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = unmetered(|| Lua::new_with(libraries, LuaOptions::new()))?;
        unmetered(|| soundness::check(&lua))?;
        let collector = Collector::stopped(&lua);
        luau::set_interrupt(&lua);
        lua.set_app_data(Scripts::default());
        lua.set_app_data(slots::Slots::default());
        lua.set_app_data(unmetered(|| Library::build(&lua, limits, dice))?);
        let (on_error, handler) = (Rack::new(&lua, 1), luau::native(&lua, fault::on_error)?);
        Stack::with(&lua, |stack| {
            stack.push_value(&mlua::Value::Function(handler));
            on_error.set(stack, 0, stack.top());
        });
        Ok(Self {
            on_error,
            lua,
            limits: limits.clone(),
            collector,
            loaded_fuel: AtomicU64::new(0),
            loaded_memory: AtomicU64::new(0),
        })
    }

    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    /// Calls one of the library's own functions.
    fn tell<R: FromLuaMulti>(&self, function: &str, args: impl IntoLuaMulti) -> mlua::Result<R> {
        unmetered(|| Library::function(&self.lua, function)?.call(args))
    }

    /// One pack's globals: the library, and everything in `provided`.
    pub fn environment(&self, provided: &Table) -> mlua::Result<Table> {
        self.tell("environment", provided)
    }

    /// Compiles a script without running it. `chunk` is `pack/file.lua`.
    pub fn compile(&self, env: &Table, chunk: &str, source: &str) -> Result<Function, Diagnostic> {
        self.link(env, chunk, source, "helpers")
    }

    /// Why a script would not compile. It needs no VM.
    pub(crate) fn syntax_error(chunk: &str, source: &str, limits: &Limits) -> Option<Diagnostic> {
        compile::script(chunk, source, limits.string_bytes, false).err()
    }

    /// `helpers` names the library's function that gives what the rewritten script calls.
    fn link(
        &self,
        env: &Table,
        chunk: &str,
        source: &str,
        helpers: &str,
    ) -> Result<Function, Diagnostic> {
        let probe = (self.lua.app_data_ref::<Prober>()).map(|it| it.native.clone());
        let script = compile::script(chunk, source, self.limits.string_bytes, probe.is_some())?;
        let link = || {
            let mut helpers: mlua::MultiValue = self.tell(helpers, ())?;
            if let Some(probe) = probe {
                helpers.push_front(mlua::Value::Function(probe));
            }
            let chunk = (self.lua.load(&script.bytecode[..]))
                .set_name(format!("={chunk}"))
                .set_mode(ChunkMode::Binary)
                .set_environment(env.clone());
            // Luau runs `rawget` inline only if it comes from that global, which no script may see.
            let (is_frozen, own) = (env.is_readonly(), env.raw_get::<mlua::Value>("rawget")?);
            env.set_readonly(false);
            env.raw_set("rawget", Library::function(&self.lua, "holds")?)?;
            let function = chunk.call(helpers);
            env.raw_set("rawget", own)?;
            env.set_readonly(is_frozen);
            function
        };
        let function = unmetered(link).map_err(|error| fault::diagnose(&self.lua, &error, None))?;
        Scripts::add(&self.lua, chunk, env, script);
        Ok(function)
    }

    /// Stops the running script with an error that `pcall` cannot swallow.
    pub fn over_budget(lua: &Lua, what: String) -> mlua::Error {
        raise(meter::stop(
            Diagnostic::overrun(what).or_at(Self::caller(lua)),
        ))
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

/// Runs the sandbox's own Lua, which no script pays for.
fn unmetered<R>(body: impl FnOnce() -> R) -> R {
    let _locale = PlainLocale::enter();
    meter::aside(body).0
}
