//! The debugger, for editors and the page alike.
//!
//! A call into Lua is a pure function of the match and its event. So the match always runs its own
//! code, and the debugger runs a call again, with probes, whenever it wants to know more of it: which
//! breakpoints it passes, its [`Trace`], or a value at one of its steps. To stop is to hold a trace and
//! a place in it, and a step either way only moves that place.
//!
//! A call that is over is found again through a [`Past`]. A game that cannot rewind has none, so its
//! thread waits inside the call instead.

mod breakpoints;
mod clients;
mod handlers;
mod lines;
mod past;
mod questions;
#[cfg(test)]
mod tests;
mod trace;
mod travel;
mod wishes;

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use self::breakpoints::{Breakpoints, Hit};
use self::clients::Clients;
pub use self::clients::{Output, Tone};
pub use self::handlers::{Clue, Recorder, handlers_in};
pub use self::lines::follow_line;
pub use self::past::{Numbering, Past, Position, See};
pub use self::questions::{Ask, News, PackFiles, Question, RUNNING, StopView};
use self::trace::Trace;
pub use self::travel::Motion;
pub use self::wishes::{Verdict, Wish};
pub(crate) use crate::core::binding::{Root, Shown};
pub(crate) use crate::core::runtime::observing::{Observed, ObservedCall, observing};

#[derive(Default)]
pub struct Debugger {
    /// Nothing may stop the match, as in lockstep play.
    is_read_only: bool,
    clients: Clients,
    breakpoints: Breakpoints,
    /// Who wants to stop at the next call, and why.
    awaited: Option<(String, Reason)>,
    stop: Option<Stop>,
    /// In a game that cannot rewind: the last calls that it stopped in, and after going back among
    /// them those that lie ahead, the nearest last.
    earlier: VecDeque<Stop>,
    later: Vec<Stop>,
    /// Changes whenever it stops, moves or goes on.
    revision: u64,
    /// Whether a client has asked the match to go on since this was last taken.
    is_sent_on: bool,
    /// How the match has ended: 0 unless a test has failed.
    status: Option<u8>,
    /// Why the scripts cannot be run with probes, which is said once.
    complaint: Option<crate::Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Breakpoint,
    Failure,
    Step,
    Pause,
    /// Going back, it has found nothing earlier to stop at.
    Beginning,
}

/// A call that is being gone through.
struct Visit {
    position: Position,
    hits: Vec<Hit>,
    /// The version of the breakpoints that these are hits of.
    version: u64,
    prints: Vec<String>,
    /// How many of them have been passed on.
    printed: usize,
}

/// Where in a call to stop.
struct Halt {
    /// Any beyond the last stands for that.
    step: usize,
    reason: Reason,
    /// The client for whose sake.
    owner: String,
    breakpoints: Vec<u64>,
    remark: Option<String>,
}

struct Stop {
    visit: Visit,
    trace: Trace,
    halt: Halt,
}

impl Halt {
    fn new(step: usize, reason: Reason, owner: &str) -> Self {
        Self {
            step,
            reason,
            owner: owner.to_owned(),
            breakpoints: Vec::new(),
            remark: None,
        }
    }
}

impl Debugger {
    pub fn new(is_read_only: bool) -> Self {
        Self {
            is_read_only,
            ..Self::default()
        }
    }

    /// Whether it needs to [`meet`](Self::meet) the calls of a match.
    pub fn is_armed(&self) -> bool {
        !self.breakpoints.is_empty() || self.awaited.is_some() || self.clients.has_editor()
    }

    pub fn has_editor(&self) -> bool {
        self.clients.has_editor()
    }

    /// The tick of the call in which it has stopped.
    pub fn stopped_at(&self) -> Option<u64> {
        self.stop.as_ref().map(|it| it.visit.position.tick)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn take_sent_on(&mut self) -> bool {
        std::mem::take(&mut self.is_sent_on)
    }

    /// Whether an editor is so far behind with its output that a match which can wait should.
    pub fn is_congested(&self) -> bool {
        self.clients.is_congested()
    }

    /// Writes to each editor's console.
    pub fn say(&mut self, tone: Tone, text: &str) {
        self.clients.say(tone, text, None);
    }

    /// Notes how the match has ended, or that it has not. Says whether that is news.
    pub fn end(&mut self, status: Option<u8>) -> bool {
        let is_news = std::mem::replace(&mut self.status, status) != status;
        self.revision += u64::from(is_news);
        is_news
    }

    /// Gives up its stop, as when the match is taken elsewhere.
    pub fn release(&mut self) {
        self.revision += u64::from(self.stop.take().is_some());
        self.later.clear();
    }

    /// Forgets a client, and lets the match go on if it was stopped for that one.
    pub fn leave(&mut self, client: &str) {
        self.clients.leave(client);
        self.breakpoints.clear(client);
        self.awaited.take_if(|it| it.0 == client);
        if self.stop.as_ref().is_some_and(|it| it.halt.owner == client) {
            self.release();
            self.is_sent_on = true;
        }
        if self.clients.is_empty() {
            self.earlier.clear();
        }
    }

    /// The same for each that has fallen silent.
    pub fn drop_absent(&mut self) {
        self.clients.absent().iter().for_each(|it| self.leave(it));
    }
}
