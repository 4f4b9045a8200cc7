//! A match, from its start to its saves.

use std::cell::RefCell;
use std::ffi::c_void;

use brevet::Value;
use brevet_bridge::Match;

use super::{MATCHES, Running, SETUPS, brevet_match, brevet_setup, on};
use crate::host::brevet_host;
use crate::pointers::{Out, items, one};
use crate::status::{brevet_status, run};
use crate::value::{brevet_value, give};

/// Loads and compiles the packs, and starts a match at tick 0. The `seed` decides every script's luck. The
/// match is yours: free it with `brevet_match_free`. `host` is copied, and its `user` must outlast the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_match_new(
    setup: *const brevet_setup,
    host: *const brevet_host,
    seed: u64,
    r#match: *mut *mut brevet_match,
) -> brevet_status {
    run(|| {
        let (host, out) = (*one(host, "host")?, Out::new(r#match, "match")?);
        let setup = SETUPS.with(setup, |it| Ok(it.clone()))?;
        let running = Running {
            inner: Match::new(&setup, host, seed)?,
            causes: RefCell::default(),
            command_args: RefCell::default(),
            amended: RefCell::default(),
            type_ids: RefCell::default(),
        };
        MATCHES.insert(running).map(|it| out.put(it))
    })
}

/// Null is no error. It calls no callback.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_match_free(r#match: *mut brevet_match) -> brevet_status {
    run(|| MATCHES.free(r#match))
}

/// Begins again under the running scripts, with no houses or units. An inspector stays attached.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_restart(r#match: *mut brevet_match, seed: u64) -> brevet_status {
    on(r#match, |it| it.restart(seed))
}

/// Moves on to the next tick. Obey the commands straight away: timers run inside `brevet_next_command`.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_advance(r#match: *mut brevet_match) -> brevet_status {
    on(r#match, |it| {
        it.advance().map(|()| it.causes.borrow_mut().end_tick())
    })
}

/// Reads the ticks since the match began.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_tick(
    r#match: *const brevet_match,
    tick: *mut u64,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(tick, "tick")?;
        it.tick().map(|it| out.put(it))
    })
}

/// Gives you the match's state as a text, to keep inside your own save file. Obey all commands first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_save(
    r#match: *mut brevet_match,
    save: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(save, "save")?;
        it.save().map(|it| give(out, it))
    })
}

/// Goes on from a save, which any language may have made. The game must answer for its units already. Obey the
/// commands afterwards. Under other packs than it was made with, this acts as a reload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_load(
    r#match: *mut brevet_match,
    bytes: *const c_void,
    size: usize,
) -> brevet_status {
    on(r#match, |it| {
        it.load(items(bytes.cast::<u8>(), size, "bytes")?)
    })
}

/// A hash of the match's state, for lockstep peers to compare as they play.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_checksum(
    r#match: *mut brevet_match,
    checksum: *mut u64,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(checksum, "checksum")?;
        it.checksum().map(|it| out.put(it))
    })
}

/// A hash of its scripts, data and options, to compare beforehand. The report "differences" says why two differ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_fingerprint(
    r#match: *mut brevet_match,
    fingerprint: *mut u64,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(fingerprint, "fingerprint")?;
        it.fingerprint().map(|it| out.put(it))
    })
}

/// Whether a pack has been edited since this last said so. It never waits. The first call starts the watch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_is_edited(
    r#match: *mut brevet_match,
    is_edited: *mut bool,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(is_edited, "is_edited")?;
        it.is_edited().map(|it| out.put(it))
    })
}

/// Reads the packs again, and goes on under them. Call it between ticks, and obey the commands afterwards. If
/// it fails, the old scripts go on. It gives you a list of what changed, a text each, unless `changes` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_reload(
    r#match: *mut brevet_match,
    changes: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let lines = it.reload()?;
        if let Ok(out) = Out::new(changes, "changes") {
            give(out, Value::from_iter(lines));
        }
        Ok(())
    })
}
