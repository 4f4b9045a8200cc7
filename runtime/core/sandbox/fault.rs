//! Turns Lua's errors into diagnostics that point at a script's line.
//!
//! The line comes from the message's own prefix, else from the stack or mlua's traceback of it,
//! else from where the failed function begins. The library's frames are never named.

use std::sync::Arc;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::compile::Script;
use super::library::{self, Library};
use super::luau::{Item, Returned, Slot, Stack};
use super::meter;
use super::outline::{Form, Node, Usage};
use super::{Mark, Prober, Sandbox};
use crate::packs::error::{Diagnostic, ErrorKind, Location};

const READ_ONLY: &str = "this table is read-only";
/// The end of a message, here and in `phases.lua`, that is worded for a handler.
pub(crate) const KEEP_IN_STATE: &str = ": keep what changes in `self.state`";
/// The overhead of unwinding and of putting an error into words.
const FAILURE: u64 = 1_000;
/// As in `control.lua`.
const CUT_MESSAGE: usize = 500;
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

/// Why a script stopped. `called` is the function that failed.
#[cold]
pub(super) fn diagnose(lua: &Lua, error: &mlua::Error, called: Option<&Function>) -> Diagnostic {
    let diagnostic = match error {
        mlua::Error::CallbackError { traceback, cause } => {
            diagnose(lua, cause, None).or_at(innermost(lua, traceback))
        }
        mlua::Error::MemoryError(_) => meter::out_of_memory(),
        mlua::Error::RuntimeError(text) => {
            let (message, traceback) = text.rsplit_once(TRACEBACK).unwrap_or((text, ""));
            parse(lua, message, traceback)
        }
        mlua::Error::BadArgument { pos, cause, .. } => {
            let mut cause = diagnose(lua, cause, None);
            cause.message = format!("invalid argument #{pos}: {}", cause.message);
            cause
        }
        other => raised(other.clone()),
    };
    diagnostic.or_at(called.and_then(Sandbox::defined_at))
}

/// Gives an error the line that the innermost running script has reached.
#[cold]
pub(super) fn placed(stack: Stack, error: Diagnostic) -> Diagnostic {
    let error = match error.location {
        Some(_) => error,
        None => error.or_at(stack.caller()),
    };
    // Whoever stopped the call had no line to give.
    if error.is_overrun() {
        meter::stop(error)
    } else {
        error
    }
}

/// Luau's handler of a call's error: makes it a diagnostic while the script is still on the stack.
pub(super) fn on_error(stack: Stack) -> Returned {
    let (lua, thrown) = (stack.lua(), Slot::nth(1));
    let error = match (stack.get(thrown), stack.value(thrown)) {
        (_, mlua::Value::Error(error)) => diagnose(lua, &error, None),
        (Item::Text(text), _) => {
            // If that is more than is left, the call ends as an overrun.
            _ = meter::overhead(u64::from(text.len() > CUT_MESSAGE) * 8 * FAILURE);
            parse(lua, &String::from_utf8_lossy(text), "")
        }
        (Item::Number(number), _) => Diagnostic::error(number.to_string()),
        (Item::Bool(flag), _) => Diagnostic::error(flag.to_string()),
        (Item::Nil, _) => Diagnostic::error("nil"),
        (other, _) => not_a_message(other.type_name()),
    };
    let error = raise(error.or_at(stack.caller()));
    _ = Prober::tell(stack, Mark::Failure);
    stack.push_value(&mlua::Value::Error(Box::new(error)));
    Ok(1)
}

/// What [`on_error`] has left on top, or Luau's own message if there was no room to run it.
#[cold]
pub(super) fn left_by_call(stack: Stack) -> Diagnostic {
    let error = match stack.value(stack.top()) {
        mlua::Value::Error(error) => raised(*error),
        other => parse(stack.lua(), &other.to_string().unwrap_or_default(), ""),
    };
    match meter::overhead(FAILURE + u64::from(error.detail.effort)) {
        Ok(()) => error,
        Err(overrun) => overrun,
    }
}

fn not_a_message(kind: &str) -> Diagnostic {
    Diagnostic::error(format!("a {kind} was raised as an error")).help("give `error` a string")
}

/// The error for a handler that writes to a frozen table.
pub(crate) fn read_only() -> Diagnostic {
    Diagnostic::error(format!("{READ_ONLY}{KEEP_IN_STATE}"))
        .help("tables made at load are constants, like params and the fields of handles")
        .of_kind(ErrorKind::ReadOnly)
}

/// An error for the running script, which the sandbox gives its file and line.
pub(crate) fn raise(diagnostic: Diagnostic) -> mlua::Error {
    mlua::Error::external(diagnostic)
}

/// What was raised, for an error that has not passed through a script.
pub(crate) fn raised(error: mlua::Error) -> Diagnostic {
    let known = error.downcast_ref::<Diagnostic>().cloned();
    known.unwrap_or_else(|| Diagnostic::error(error.to_string()))
}

fn parse(lua: &Lua, message: &str, traceback: &str) -> Diagnostic {
    let message = without_library_prefix(message.trim_end());
    let (location, message) = match split_location(lua, message) {
        Some((location, rest)) => (Some(location), rest),
        None => (innermost(lua, traceback), message),
    };
    let diagnostic = classify(lua, message);
    let nil_at = (location.as_ref()).filter(|_| diagnostic.detail.kind == ErrorKind::Nil);
    let unknown = nil_at.and_then(|at| nil_global(lua, at));
    unknown.unwrap_or(diagnostic).or_at(location)
}

/// What `pcall` gives a script for an error raised in Rust.
pub(super) fn caught(lua: &Lua, error: &mlua::Error) -> mlua::Result<String> {
    let fault = diagnose(lua, error, None);
    if fault.is_overrun() {
        return Err(raise(meter::stop(fault)));
    }
    meter::pay(fault.detail.effort.into(), FAILURE, 0).map_err(raise)?;
    Ok(fault.to_string())
}

/// Luau gives its errors only as text, and this is the one place that reads it.
fn classify(lua: &Lua, message: &str) -> Diagnostic {
    if OVERFLOWS.contains(&message) {
        let help = "look for a function that calls itself without end";
        return Diagnostic::overrun("stack overflow").help(help);
    }
    if message == "attempt to modify a readonly table" {
        let at_load = Diagnostic::error(READ_ONLY).help("make a table of your own");
        return match Library::is_loading(lua) {
            true => at_load.of_kind(ErrorKind::ReadOnly),
            false => read_only(),
        };
    }
    if let Some((kind @ ("table" | "function" | "thread"), _)) = message.split_once(": 0x") {
        return not_a_message(kind);
    }
    let kind = match message {
        "attempt to call a nil value" => ErrorKind::Nil,
        _ if message.starts_with("attempt to index nil") => ErrorKind::Nil,
        _ if message.ends_with(KEEP_IN_STATE) => ErrorKind::OutsideState,
        _ => ErrorKind::Other,
    };
    Diagnostic::error(String::from_iter(message.chars().take(MESSAGE_CHARACTERS))).of_kind(kind)
}

/// Luau does not say which name was nil, so this looks at the globals used on that line.
fn nil_global(lua: &Lua, at: &Location) -> Option<Diagnostic> {
    let scripts = lua.app_data_ref::<Scripts>()?;
    let (env, script) = scripts.0.get(&chunk_of(at))?;
    let is_nil = |name: &str| env.raw_get(name).is_ok_and(|it: mlua::Value| it.is_nil());
    // If that is more than is left, the call ends as an overrun.
    meter::overhead(script.outline.nodes.len() as u64 / 4).ok()?;
    let is_opened_here = |it: &&Node| at.line == Some(it.line) && it.usage == Usage::Opened;
    let mut opened = script.outline.nodes.iter().filter(is_opened_here);
    opened.find_map(|node| match &node.form {
        Form::Global(name) if is_nil(name) => Some(unknown_global(env, name, [])),
        _ => None,
    })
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

/// Every script compiled so far, with its globals, by the name of its chunk.
#[derive(Default)]
pub(super) struct Scripts(FxHashMap<String, (Table, Arc<Script>)>);

impl Scripts {
    pub fn add(lua: &Lua, chunk: &str, env: &Table, script: Arc<Script>) {
        if let Some(mut scripts) = lua.app_data_mut::<Self>() {
            scripts.0.insert(chunk.to_owned(), (env.clone(), script));
        }
    }

    #[cfg(feature = "tools")]
    pub fn environment(lua: &Lua, chunk: &str) -> Option<Table> {
        Some(lua.app_data_ref::<Self>()?.0.get(chunk)?.0.clone())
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
#[cfg(feature = "tools")]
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
pub(super) fn split_line(text: &str) -> Option<(usize, &str)> {
    let text = text.strip_prefix(':').unwrap_or(text);
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    let line = text[..text.len() - rest.len()].parse().ok()?;
    Some((line, rest.strip_prefix(':').unwrap_or(rest).trim_start()))
}

fn without_library_prefix(message: &str) -> &str {
    let rest = message.strip_prefix(library::CHUNK).and_then(split_line);
    rest.map_or(message, |(_, rest)| rest)
}
