//! What the runtime has to tell people: output, failures, and if asked a trace and timings.

use std::time::Duration;

use super::Runtime;
use crate::core::dropped::Dropped;
use crate::core::program::Provider;
use crate::core::state::Command;
use crate::packs::error::{Diagnostic, Location};
use crate::packs::value::{Table, UnitId, Value};

/// Something for a log or a console. None of it affects the match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A script called `print`.
    #[non_exhaustive]
    Print {
        /// The bonus or rule; at load, the pack.
        bonus: String,
        /// What it printed, as it is.
        text: String,
    },
    /// A handler called `warn`, a command was [ignored](Runtime::ignored), or a reload or resume
    /// [dropped](Runtime::dropped) something.
    Warning(Diagnostic),
    /// A handler failed, and changed nothing. Repeats are only counted, in [`Runtime::failures`].
    #[non_exhaustive]
    Failed {
        /// The bonus or rule.
        bonus: String,
        /// What went wrong, and where.
        diagnostic: Diagnostic,
    },
    /// A bonus or rule kept running over budget, and is off until the scripts change.
    #[non_exhaustive]
    SwitchedOff {
        /// The bonus or rule.
        bonus: String,
        /// Says so.
        diagnostic: Diagnostic,
    },
    /// When tracing: an event was emitted, by the host, the runtime or a pack.
    #[non_exhaustive]
    Event {
        /// Its name.
        name: String,
        /// Its cause's name.
        cause: String,
        /// Its fields.
        fields: Table,
    },
    /// When tracing: a handler issued a command, or changed or cancelled its event.
    #[non_exhaustive]
    Acted {
        /// The bonus or rule.
        bonus: String,
        /// The unit that holds it.
        unit: Option<UnitId>,
    },
}

impl Notice {
    /// Whether it is one that only tracing gives.
    pub(crate) fn is_traced(&self) -> bool {
        matches!(self, Self::Event { .. } | Self::Acted { .. })
    }
}

/// A handler that has failed, once or many times on one line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The bonus or rule.
    pub bonus: String,
    /// The first failure.
    pub diagnostic: Diagnostic,
    /// How many there have been.
    pub count: u64,
}

/// A change that a `before` handler made to its event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Amendment {
    /// The bonus or rule.
    pub bonus: String,
    /// The line that made it.
    pub location: Location,
    /// The field; or `cancelled`, going from false to true.
    pub field: String,
    /// What it was.
    pub from: Value,
    /// What it became, before any cutting to a whole number at the end.
    pub to: Value,
}

/// The time spent in one bonus or rule, its queries included.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The bonus or rule.
    pub bonus: String,
    /// Calls into Lua.
    pub calls: u64,
    /// Their total time.
    pub time: Duration,
}

impl Runtime {
    /// Takes all that has been noticed since this was last called, in order.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.reports.take_notices(self.view.tick)
    }

    /// Every handler that has failed in this match, in the order of their first failures.
    pub fn failures(&self) -> &[Failure] {
        self.reports.failures()
    }

    /// All that the reloads and resumes of this match could not carry over. Each was also a
    /// [`Notice::Warning`]. Unless this is empty, do not replace the save that the match came from.
    pub fn dropped(&self) -> &[Dropped] {
        self.reports.dropped()
    }

    /// Adds something of the host's own to [`dropped`](Self::dropped), such as a build of a type
    /// that is gone.
    pub fn report_dropped(&mut self, dropped: Dropped) {
        self.reports.add_dropped(dropped);
    }

    /// Says why the host did nothing about a command, as in "Tank #4 cannot fly". It becomes a
    /// [`Notice::Warning`] with the script's line, once for each line until the scripts change.
    pub fn ignored(&mut self, command: &Command, reason: impl std::fmt::Display) {
        let program = &self.view.program;
        let name = program.words.name_of(Provider::HostCommand(command.id));
        self.reports.ignored(program, name, command.site, reason);
    }

    /// Starts or stops recording [`Notice::Event`], [`Notice::Acted`] and
    /// [`amendments`](Self::amendments). While it is on, take the notices regularly.
    pub fn trace(&mut self, on: bool) {
        self.reports.trace(on, self.view.tick);
    }

    /// Whether [`trace`](Self::trace) is on.
    pub fn is_tracing(&self) -> bool {
        self.reports.host_traces()
    }

    /// Starts or stops keeping a copy of every notice, events included, for a tool that looks on.
    /// What [`take_notices`](Self::take_notices) gives stays as it was.
    pub fn tap(&mut self, on: bool) {
        self.reports.tap(on, self.view.tick);
    }

    /// Whether [`tap`](Self::tap) is on.
    pub fn is_tapped(&self) -> bool {
        self.reports.is_tapped()
    }

    /// Takes the copies since this was last called, each with its tick.
    pub fn take_tapped(&mut self) -> Vec<(u64, Notice)> {
        self.reports.take_tapped(self.view.tick)
    }

    /// Whether [`profile`](Self::profile) is on.
    pub fn is_profiling(&self) -> bool {
        self.reports.start_timing().is_some()
    }

    /// Takes over the failures, losses and timings of the match that this one goes on from.
    #[cfg(feature = "tools")]
    pub(crate) fn inherit_reports(&mut self, earlier: &mut Self) {
        self.reports.inherit(&mut earlier.reports);
    }

    /// When tracing: what the handlers of the last [`before`](Self::before) changed, in order.
    pub fn amendments(&self) -> &[Amendment] {
        &self.reports.amendments
    }

    /// Starts timing calls afresh, or stops.
    pub fn profile(&mut self, on: bool) {
        self.reports.profile(on);
    }

    /// When profiling: the time by bonus and rule, the most first.
    pub fn timings(&self) -> Vec<Timing> {
        self.reports.timings()
    }
}
