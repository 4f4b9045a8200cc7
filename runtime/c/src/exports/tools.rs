//! Reports, the console and the inspector.

use std::ffi::c_char;

use brevet::UnitId;
use brevet_bridge::Error;

use super::{brevet_match, on};
use crate::pointers::{Out, text};
use crate::status::brevet_status;
use crate::value::{self, Values, brevet_unit_id, brevet_value, give};

/// Gives you one of the reports that the manual lists, such as "casts" or "meters" of a unit. Take "notices"
/// each frame and show the `text` of each: that is how you hear of scripts' failures, warnings and prints.
/// For "units", "houses", "rules", "bonuses", "meters", "casting", "statuses" and "modifiers" it "Reads".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_report(
    r#match: *mut brevet_match,
    name: *const c_char,
    args: *const brevet_value,
    count: usize,
    report: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let (mut room, out) = (Values::new(), Out::new(report, "report")?);
        let passed = room.read(args, count, "args")?;
        it.report(&text(name, "name")?, passed)
            .map(|it| give(out, it))
    })
}

/// Reads a field, asks a query or queues a command by its name, such as "unit.add_bonus", as a script would.
/// `args` start with what it is called on. It gives you the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_call(
    r#match: *mut brevet_match,
    name: *const c_char,
    args: *const brevet_value,
    count: usize,
    result: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let (mut room, out) = (Values::new(), Out::new(result, "result")?);
        let passed = room.read(args, count, "args")?;
        it.call(&text(name, "name")?, passed)
            .map(|it| give(out, it))
    })
}

/// Raises any event by its full name, with a table of all its fields. It gives you those as scripts have left
/// them, or nil if one has cancelled it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_raise(
    r#match: *mut brevet_match,
    name: *const c_char,
    fields: *const brevet_value,
    amended: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let (fields, out) = (
            value::read(fields, "fields")?,
            Out::new(amended, "amended")?,
        );
        it.raise(&text(name, "name")?, &fields)
            .map(|it| give(out, it))
    })
}

/// Runs Lua under a handler's budgets, with the local `unit` unless that is 0. It gives you a list of the results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_eval(
    r#match: *mut brevet_match,
    source: *const c_char,
    unit: brevet_unit_id,
    results: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let (unit, out) = (
            (unit > 0).then_some(UnitId(unit)),
            Out::new(results, "results")?,
        );
        it.eval(&text(source, "source")?, unit)
            .map(|it| give(out, it))
    })
}

/// Starts or stops giving a notice for each event, and keeping the report "amendments".
#[unsafe(no_mangle)]
pub extern "C" fn brevet_trace(r#match: *mut brevet_match, is_on: bool) -> brevet_status {
    on(r#match, |it| it.trace(is_on))
}

/// Starts the report "timings" afresh, or stops it.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_profile(r#match: *mut brevet_match, is_on: bool) -> brevet_status {
    on(r#match, |it| it.profile(is_on))
}

/// Adds something of the game's own to the report "dropped", such as a build of a type that a reload has removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_add_dropped(
    r#match: *mut brevet_match,
    kind: *const c_char,
    name: *const c_char,
    holders: u32,
    message: *const c_char,
) -> brevet_status {
    on(r#match, |it| {
        let (kind, name) = (text(kind, "kind")?, text(name, "name")?);
        it.report_dropped(&kind, &name, holders as usize, &text(message, "message")?)
    })
}

/// For `brevet_attach`: the first free port from 7070.
pub const BREVET_USUAL_PORT: i32 = -1;

/// Starts an inspector on 127.0.0.1: live edits, the page and the debugger. The host needs `obey`. Port 0 picks
/// any. Lockstep play needs `read_only`. It gives you the page's address, as a text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_attach(
    r#match: *mut brevet_match,
    port: i32,
    read_only: bool,
    address: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(address, "address")?;
        if it.callbacks().obey.is_none() && !read_only {
            return Err(Error::usage(
                "an inspector needs the host's `obey`, unless it is read-only",
            ));
        }
        let chosen = (port != BREVET_USUAL_PORT)
            .then(|| u16::try_from(port))
            .transpose();
        let chosen = chosen.map_err(|_| Error::usage(format!("{port} is no port")))?;
        it.attach(chosen, read_only).map(|it| give(out, it))
    })
}

/// Lets the inspector reload edits and answer the page. Call it once a frame between ticks, also while the game
/// is paused. With no inspector it does nothing. While a debugger is stopped, the call that ran the script waits.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_poll(r#match: *mut brevet_match) -> brevet_status {
    on(r#match, |it| it.poll())
}

/// Stops the inspector, as freeing the match does.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_detach(r#match: *mut brevet_match) -> brevet_status {
    on(r#match, |it| it.detach())
}
