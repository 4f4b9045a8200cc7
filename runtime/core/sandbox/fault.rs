//! Turns Lua's errors into diagnostics that point at a script's line.
//!
//! The line comes from the message's own prefix, else from the traceback that mlua appends, else
//! from where the failed function begins. The library's frames are never named.

use std::sync::Arc;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::Sandbox;
use super::compile::Script;
use super::library::{self, Library};
use super::meter::Meter;
use crate::packs::error::{Diagnostic, Location};

const READ_ONLY: &str = "this table is read-only";
const TRACEBACK: &str = "stack traceback:";
/// A message is for reading, and the runtime keeps it.
const MESSAGE_CHARACTERS: usize = 2_000;
/// The last is what Luau says when the stack has no room left to report the others.
const OVERFLOWS: [&str; 3] = [
    "stack overflow",
    "C stack overflow",
    "error in error handling",
];
/// Globals of other Luas that are left out on purpose.
const WITHHELD: &[&str] = &[
    "collectgarbage",
    "debug",
    "dofile",
    "getfenv",
    "io",
    "load",
    "loadfile",
    "loadstring",
    "os",
    "package",
    "rawget",
    "rawset",
    "setfenv",
];

/// Why a script stopped.
#[derive(Debug)]
pub struct Fault {
    pub diagnostic: Diagnostic,
    /// Whether it ran over a budget, and did not merely fail.
    pub over_budget: bool,
}

impl Fault {
    #[cold]
    pub(super) fn new(lua: &Lua, error: &mlua::Error, called: Option<&Function>) -> Self {
        let mut fault = Self::read(lua, error);
        if fault.diagnostic.location.is_none() {
            fault.diagnostic.location = called.and_then(Sandbox::defined_at).map(Box::new);
        }
        fault
    }

    #[cold]
    pub(super) fn overrun(mut diagnostic: Diagnostic, called: &Function) -> Self {
        if diagnostic.location.is_none() {
            diagnostic.location = Sandbox::defined_at(called).map(Box::new);
        }
        Self {
            diagnostic,
            over_budget: true,
        }
    }

    fn read(lua: &Lua, error: &mlua::Error) -> Self {
        let plain = |diagnostic| Self {
            diagnostic,
            over_budget: false,
        };
        match error {
            mlua::Error::CallbackError { traceback, cause } => {
                let mut fault = Self::read(lua, cause);
                if fault.diagnostic.location.is_none() {
                    fault.diagnostic.location = innermost(lua, traceback).map(Box::new);
                }
                fault
            }
            mlua::Error::MemoryError(_) => Self {
                diagnostic: Meter::of(lua).out_of_memory(),
                over_budget: true,
            },
            mlua::Error::RuntimeError(text) => Self::parse(lua, text),
            mlua::Error::BadArgument { pos, cause, .. } => {
                let mut fault = Self::read(lua, cause);
                let message = &mut fault.diagnostic.message;
                *message = format!("invalid argument #{pos}: {message}");
                fault
            }
            other => match other.downcast_ref::<Diagnostic>() {
                Some(diagnostic) => plain(diagnostic.clone()),
                None => plain(Diagnostic::error(other.to_string())),
            },
        }
    }

    fn parse(lua: &Lua, text: &str) -> Self {
        let (message, traceback) = text.rsplit_once(TRACEBACK).unwrap_or((text, ""));
        let message = without_library_prefix(message.trim_end());
        let (location, message) = match split_location(lua, message) {
            Some((location, rest)) => (Some(location), rest),
            None => (innermost(lua, traceback), message),
        };
        let over_budget = OVERFLOWS.contains(&message);
        let mut diagnostic = if over_budget {
            Diagnostic::error("over budget: stack overflow")
                .help("look for a function that calls itself without end")
        } else {
            let unknown = location
                .as_ref()
                .and_then(|at| nil_global(lua, at, message));
            unknown.unwrap_or_else(|| reword(lua, message))
        };
        diagnostic.location = location.map(Box::new);
        Self {
            diagnostic,
            over_budget,
        }
    }
}

/// What `pcall` gives a script for an error raised in Rust.
pub(super) fn caught(lua: &Lua, error: &mlua::Error) -> mlua::Result<String> {
    let fault = Fault::read(lua, error);
    if fault.over_budget {
        return Err(Meter::of(lua).stop(lua, fault.diagnostic));
    }
    Ok(fault.diagnostic.to_string())
}

fn reword(lua: &Lua, message: &str) -> Diagnostic {
    if message == "attempt to modify a readonly table" {
        return if Library::is_loading(lua) {
            Diagnostic::error(READ_ONLY).help("make a table of your own")
        } else {
            Diagnostic::error(format!("{READ_ONLY}: keep what changes in `self.state`"))
                .help("tables made at load are constants, like params and the fields of handles")
        };
    }
    match message.split_once(": 0x") {
        Some((kind @ ("table" | "function" | "thread"), _)) => {
            Diagnostic::error(format!("a {kind} was raised as an error"))
                .help("give `error` a string")
        }
        _ => Diagnostic::error(message.chars().take(MESSAGE_CHARACTERS).collect::<String>()),
    }
}

/// Luau does not say which name was nil, so this looks at the globals used on that line.
fn nil_global(lua: &Lua, at: &Location, message: &str) -> Option<Diagnostic> {
    if Symptom::of(message) != Some(Symptom::Nil) {
        return None;
    }
    let scripts = lua.app_data_ref::<Scripts>()?;
    let (env, script) = scripts.0.get(&chunk_of(at))?;
    let is_nil = |name: &str| env.raw_get(name).is_ok_and(|it: mlua::Value| it.is_nil());
    let mut used = script.survey.globals.iter();
    let (_, name) = used.find(|(line, name)| at.line == Some(*line as u32) && is_nil(name))?;
    Some(unknown_global(env, name, []))
}

pub(crate) fn unknown_global<'a>(
    env: &Table,
    name: &str,
    locals: impl IntoIterator<Item = &'a str>,
) -> Diagnostic {
    let globals = env
        .pairs::<String, mlua::Value>()
        .flatten()
        .map(|(name, _)| name);
    let unknown = Diagnostic::unknown(
        "global",
        name,
        globals.chain(locals.into_iter().map(String::from)),
    );
    match WITHHELD.contains(&name) {
        true => unknown.help(format!("scripts run in a sandbox, which has no `{name}`")),
        false => unknown,
    }
}

/// An error of Luau's that does not say which value was at fault.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Symptom {
    Nil,
    ReadOnly,
}

impl Symptom {
    /// Luau gives its errors only as text.
    pub fn of(message: &str) -> Option<Self> {
        if message == "attempt to call a nil value" || message.starts_with("attempt to index nil") {
            return Some(Self::Nil);
        }
        message.starts_with(READ_ONLY).then_some(Self::ReadOnly)
    }
}

/// Every script compiled so far, with its globals, by the name of its chunk.
#[derive(Default)]
pub(super) struct Scripts(FxHashMap<String, (Table, Arc<Script>)>);

impl Scripts {
    pub fn add(lua: &Lua, chunk: &str, env: &Table, script: Arc<Script>) {
        if let Some(mut scripts) = lua.app_data_mut::<Self>() {
            scripts.0.insert(chunk.to_owned(), (env.clone(), script));
        }
    }

    pub fn find(lua: &Lua, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let scripts = lua.app_data_ref::<Self>()?;
        scripts.0.keys().find(|chunk| is_wanted(chunk)).cloned()
    }
}

pub(super) fn in_chunk(chunk: &str, line: Option<usize>) -> Location {
    let (pack, file) = chunk.split_once('/').unwrap_or(("", chunk));
    Location::new(pack, file, line.and_then(|it| u32::try_from(it).ok()))
}

fn chunk_of(location: &Location) -> String {
    Location::new(&location.pack, &location.file, None).to_string()
}

/// The place that a frame's source and line stand for, unless it is native or the library's.
pub(super) fn location(source: &str, line: Option<usize>) -> Option<Location> {
    script_chunk(source).map(|chunk| in_chunk(chunk, line))
}

pub(super) fn script_chunk(source: &str) -> Option<&str> {
    source.strip_prefix('=').filter(|it| !it.starts_with('['))
}

fn innermost(lua: &Lua, traceback: &str) -> Option<Location> {
    let mut frames = traceback.lines();
    frames.find_map(|frame| Some(split_location(lua, frame.trim_start())?.0))
}

/// The line of the outermost script that was running when an error was raised.
#[cfg(feature = "cli")]
pub(super) fn outermost(lua: &Lua, error: &mlua::Error) -> Option<Location> {
    let traceback = match error {
        mlua::Error::CallbackError { traceback, .. } => traceback,
        mlua::Error::RuntimeError(text) => text.rsplit_once(TRACEBACK)?.1,
        _ => return None,
    };
    let mut frames = traceback.lines().rev();
    frames.find_map(|frame| Some(split_location(lua, frame.trim_start())?.0))
}

/// Splits `pack/file.lua:4: rest`, if that is one of the scripts.
fn split_location<'a>(lua: &Lua, text: &'a str) -> Option<(Location, &'a str)> {
    let scripts = lua.app_data_ref::<Scripts>()?;
    // A file's own name may hold colons, but not many.
    text.match_indices(':').take(8).find_map(|(colon, _)| {
        let chunk = &text[..colon];
        let (line, rest) = split_line(&text[colon..])?;
        let known = scripts.0.contains_key(chunk);
        known.then(|| (in_chunk(chunk, Some(line)), rest))
    })
}

/// Splits `:4: rest`.
fn split_line(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_prefix(':')?;
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let line = text[..text.len() - rest.len()].parse().ok()?;
    Some((line, rest.strip_prefix(':').unwrap_or(rest).trim_start()))
}

fn without_library_prefix(message: &str) -> &str {
    let rest = message.strip_prefix(library::CHUNK).and_then(split_line);
    rest.map_or(message, |(_, rest)| rest)
}
