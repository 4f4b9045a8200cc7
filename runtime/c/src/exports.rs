//! The functions of the header, in its order. Each reads its arguments, and makes one call to the bridge.

#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "all that these do unsafely is to pass on their own caller's promise about a pointer"
)]

// Apart, so that they stay in the order in which the header is to be read.
mod setup;

mod matches;

mod units;

mod events;

mod casts;

mod tools;

use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::ffi::CString;

use brevet::Cause;
use brevet_bridge::{Error, Match, Setup};

use crate::cause::{Causes, brevet_cause};
use crate::handles::Handles;
use crate::host::{brevet_host, brevet_word};
use crate::pointers::one;
use crate::status::{brevet_status, run};
use crate::value::Row;

/// A game's description, packs and options: all that a match is made from.
pub struct brevet_setup;

/// The XP, ranks, bonuses, statuses, timers and script state of one match.
pub struct brevet_match;

static SETUPS: Handles<Setup> = Handles::new("brevet_setup", 0);
static MATCHES: Handles<Running> = Handles::new("brevet_match", 1);

/// A match, with what it has lent to its caller.
struct Running {
    inner: Match<brevet_host>,
    causes: RefCell<Causes>,
    command_args: RefCell<Row>,
    /// By event: its fields as scripts last changed them.
    amended: RefCell<BTreeMap<brevet_word, Row>>,
    type_ids: RefCell<BTreeMap<String, CString>>,
}

// SAFETY: without the feature `send`, whose locks would slow every event, a runtime counts its references
// without atomics. All that share a count are inside one match, none is in a static or a thread's local, and
// the match's slot lets one thread at a time reach them.
unsafe impl Send for Running {}

impl std::ops::Deref for Running {
    type Target = Match<brevet_host>;

    fn deref(&self) -> &Self::Target {
        &self.inner
    }
}

impl Running {
    /// They are in use only while an event's callbacks run.
    #[inline(always)]
    fn causes(&self) -> Result<RefMut<'_, Causes>, Error> {
        self.causes.try_borrow_mut().map_err(|_| Error::reentered())
    }

    unsafe fn cause(&self, cause: *const brevet_cause) -> Result<Cause, Error> {
        self.causes()?.read(one(cause, "cause")?).cloned()
    }

    unsafe fn cause_with_terms(&self, cause: *const brevet_cause) -> Result<Cause, Error> {
        self.causes()?.read_with_terms(one(cause, "cause")?)
    }
}

/// The body of a function of a match.
#[inline]
fn on(
    handle: *const brevet_match,
    body: impl FnOnce(&Running) -> Result<(), Error>,
) -> brevet_status {
    run(|| MATCHES.with(handle, body))
}
