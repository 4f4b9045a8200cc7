//! The Lua VM that a test file runs in.
//!
//! A pack's tests come from whoever wrote the pack, so they reach no more of the machine than its
//! scripts do. They need not be deterministic, which lets a clock stand behind the fuel.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use brevet::{Diagnostic, Location, Pack};
use mlua::chunk::ChunkMode;
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, MultiValue, StdLib, Table, Value, VmState};

/// Fuel for one test. A call or a turn of a loop costs 1, and the arena charges for its work.
const FUEL: u64 = 10_000_000;
/// Stops what fuel cannot see, such as a loop over huge strings or over slow handlers.
const PATIENCE: Duration = Duration::from_secs(30);
const MEMORY_BYTES: usize = 128 << 20;
/// No library function takes long on a string of this size.
const SEARCHED_BYTES: usize = 256 << 10;

const GLOBALS: &[&str] = &[
    "assert",
    "error",
    "getmetatable",
    "ipairs",
    "math",
    "next",
    "pairs",
    "pcall",
    "rawequal",
    "rawget",
    "rawset",
    "select",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "unpack",
    "xpcall",
];

/// What the running test may still spend.
#[derive(Clone)]
pub struct Budget(Rc<Cell<(u64, Instant)>>);

impl Budget {
    fn refill(&self) {
        self.0.set((FUEL, Instant::now()));
    }

    /// Once it has failed it keeps failing, so `pcall` cannot carry on past it.
    pub fn spend(&self, fuel: u64) -> mlua::Result<()> {
        let (left, started) = self.0.get();
        let left = left.saturating_sub(fuel);
        self.0.set((left, started));
        if left > 0 && started.elapsed() < PATIENCE {
            return Ok(());
        }
        let problem = Diagnostic::error("the test ran over its budget");
        Err(raise(problem.help("look for a loop that never ends")))
    }
}

/// A diagnostic as a Lua error. It gets the line of the test that was running.
pub fn raise(diagnostic: Diagnostic) -> mlua::Error {
    mlua::Error::external(diagnostic)
}

pub struct Vm {
    pub lua: Lua,
    pub budget: Budget,
    xpcall: Function,
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        lua.set_memory_limit(MEMORY_BYTES)?;
        let globals = lua.globals();
        let names = globals.pairs::<String, Value>().map(|pair| Ok(pair?.0));
        for name in names.collect::<mlua::Result<Vec<_>>>()? {
            if !GLOBALS.contains(&name.as_str()) {
                globals.set(name, Value::Nil)?;
            }
        }
        bound_searches(&lua)?;
        catch_as_text(&lua)?;
        let budget = Budget(Rc::new(Cell::new((FUEL, Instant::now()))));
        let meter = budget.clone();
        lua.set_interrupt(move |_| meter.spend(1).map(|()| VmState::Continue));
        let xpcall = globals.get("xpcall")?;
        Ok(Self {
            lua,
            budget,
            xpcall,
        })
    }

    /// Calls a function with a full budget and the same dice every time. An error that has no line
    /// of its own is put at `place`.
    pub fn call(
        &self,
        function: &Function,
        argument: Value,
        place: &Location,
    ) -> Result<(), Diagnostic> {
        self.budget.refill();
        let mut problem = match self.protected(function, argument) {
            Ok(None) => return Ok(()),
            Ok(Some(problem)) => problem,
            Err(error) => diagnose(&error),
        };
        // What a runaway left behind must not count against the next test.
        self.lua.gc_collect().ok();
        problem.location.get_or_insert(Box::new(place.clone()));
        Err(problem)
    }

    fn protected(&self, function: &Function, argument: Value) -> mlua::Result<Option<Diagnostic>> {
        let math: Table = self.lua.globals().get("math")?;
        math.get::<Function>("randomseed")?.call::<()>(1)?;
        let lines = Rc::new(RefCell::new(Vec::new()));
        let seen = lines.clone();
        let note_lines = self.lua.create_function(move |lua, error: Value| {
            seen.replace(call_stack(lua));
            Ok(error)
        })?;
        let (passed, error): (bool, Value) = self.xpcall.call((function, note_lines, argument))?;
        if passed {
            return Ok(None);
        }
        let problem = match error {
            Value::Error(error) => diagnose(&error),
            Value::String(text) => Diagnostic::error(text.to_string_lossy()),
            other => Diagnostic::error(format!("the test raised a {}", other.type_name())),
        };
        Ok(Some(locate(problem, &lines.take())))
    }
}

/// The interrupt cannot stop a search for plain text, whose time is the product of two lengths.
fn bound_searches(lua: &Lua) -> mlua::Result<()> {
    let string: Table = lua.globals().get("string")?;
    for name in ["find", "split"] {
        let search: Function = string.get(name)?;
        let bounded = lua.create_function(move |lua, args: (mlua::LuaString, MultiValue)| {
            if args.0.as_bytes().len() > SEARCHED_BYTES {
                let problem = format!("`string.{name}` takes at most {SEARCHED_BYTES} bytes");
                return Err(raise(Diagnostic::error(problem)));
            }
            search.call::<MultiValue>(args.into_lua_multi(lua)?)
        })?;
        string.set(name, bounded)?;
    }
    Ok(())
}

/// Makes `pcall` give the arena's refusals as strings, as it gives Lua's own errors.
fn catch_as_text(lua: &Lua) -> mlua::Result<()> {
    let pcall: Function = lua.globals().get("pcall")?;
    let catch = lua.create_function(move |lua, args: MultiValue| {
        let mut results: MultiValue = pcall.call(args)?;
        if let Some(Value::Error(error)) = results.get(1) {
            results[1] = lua.pack(diagnose(error).message)?;
        }
        Ok(results)
    })?;
    lua.globals().set("pcall", catch)
}

/// Compiles a file of a pack, as text only.
pub fn compile(lua: &Lua, pack: &Pack, file: &str) -> Result<Function, Diagnostic> {
    let (source, pack) = (pack.text(file).unwrap_or_default(), pack.name());
    let chunk = lua.load(source).set_name(format!("={pack}/{file}"));
    let compiled = chunk.set_mode(ChunkMode::Text).into_function();
    compiled.map_err(|error| {
        let message = diagnose(&error).message;
        let (line, message) = split_position(&message).unzip();
        let message = message.map_or_else(|| error.to_string(), str::to_owned);
        Diagnostic::error(message).at(Location::new(pack, file, line))
    })
}

/// The lines being run, innermost first.
pub fn call_stack(lua: &Lua) -> Vec<Location> {
    const DEEPEST: usize = 200;
    let frame = |level| {
        lua.inspect_stack(level, |frame| {
            let source = frame.source().source?;
            let (pack, file) = source.strip_prefix('=')?.split_once('/')?;
            Some(Location::new(pack, file, frame.current_line()? as u32))
        })
    };
    (0..DEEPEST).map_while(frame).flatten().collect()
}

fn diagnose(error: &mlua::Error) -> Diagnostic {
    use mlua::Error::*;
    match error {
        CallbackError { cause, .. } | WithContext { cause, .. } => diagnose(cause),
        RuntimeError(message) | SyntaxError { message, .. } => Diagnostic::error(
            message
                .split("\nstack traceback:")
                .next()
                .unwrap_or(message),
        ),
        MemoryError(_) => Diagnostic::error("the test ran out of memory"),
        other => {
            (other.downcast_ref().cloned()).unwrap_or_else(|| Diagnostic::error(other.to_string()))
        }
    }
}

/// Splits Lua's `pack/file.lua:12: message` into the line and the message.
fn split_position(message: &str) -> Option<(u32, &str)> {
    let (line, message) = message.split_once(".lua:")?.1.split_once(": ")?;
    Some((line.parse().ok()?, message))
}

/// Puts a problem at the innermost line, and names the test's own line if that is another.
fn locate(mut problem: Diagnostic, lines: &[Location]) -> Diagnostic {
    let (Some(inner), Some(outer)) = (lines.first(), lines.last()) else {
        return problem;
    };
    if let Some(message) = problem.message.strip_prefix(&format!("{inner}: ")) {
        problem.message = message.to_owned();
    }
    if **problem.location.get_or_insert(Box::new(inner.clone())) != *outer {
        let reached = format!("reached from {outer}");
        problem.help = Some(match problem.help {
            Some(help) => format!("{help}; {reached}"),
            None => reached,
        });
    }
    problem
}
