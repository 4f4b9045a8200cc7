//! What the runtime has to tell people: output, failures, and if asked a trace and timings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Runtime;
use crate::core::dropped::Dropped;
use crate::core::host::Command;
use crate::core::program::Compiled;
use crate::core::sandbox::Site;
use crate::core::value::{Table, UnitId, Value};
use crate::packs::error::{Diagnostic, Location};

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
        /// The bonus's holder.
        unit: Option<UnitId>,
    },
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

/// Output that the host has not taken is dropped beyond this, so a host need never take any.
const MOST_WAITING: usize = 100_000;
const MOST_FAILURES: usize = 10_000;

#[derive(Default)]
pub(super) struct Reports {
    pub tracing: bool,
    pub notices: Vec<Notice>,
    pub amendments: Vec<Amendment>,
    /// `None` unless profiling.
    pub timings: Option<BTreeMap<Arc<str>, (u64, Duration)>>,
    failures: Vec<Failure>,
    /// Failures before this index were of earlier code, so a like one is news.
    first_current: usize,
    dropped: Vec<Dropped>,
    /// The line and the name of each command that has been ignored under the present code.
    ignored: BTreeSet<(Site, String)>,
}

impl Reports {
    pub fn failed(&mut self, bonus: &str, diagnostic: &Diagnostic, program: &Compiled) {
        let same =
            |it: &&mut Failure| it.bonus == bonus && it.diagnostic.location == diagnostic.location;
        if let Some(failure) = self.failures[self.first_current..].iter_mut().find(same) {
            failure.count += 1;
        } else if self.failures.len() < MOST_FAILURES {
            let explained = program
                .explain(diagnostic)
                .unwrap_or_else(|| diagnostic.clone());
            let (bonus, diagnostic) = (bonus.to_owned(), program.packs.quote(explained));
            self.failures.push(Failure {
                bonus: bonus.clone(),
                diagnostic: diagnostic.clone(),
                count: 1,
            });
            self.notices.push(Notice::Failed { bonus, diagnostic });
        }
    }

    pub fn switched_off(&mut self, bonus: &str, diagnostic: Diagnostic) {
        self.notices.push(Notice::SwitchedOff {
            bonus: bonus.to_owned(),
            diagnostic,
        });
    }

    pub fn code_changed(&mut self) {
        self.first_current = self.failures.len();
        self.ignored.clear();
    }
}

impl Runtime {
    /// Takes all that has been noticed since this was last called, in order.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.reports.notices)
    }

    /// Every handler that has failed in this match, in the order of their first failures.
    pub fn failures(&self) -> &[Failure] {
        &self.reports.failures
    }

    /// All that the reloads and resumes of this match could not carry over. Each was also a
    /// [`Notice::Warning`]. Unless this is empty, do not replace the save that the match came from.
    pub fn dropped(&self) -> &[Dropped] {
        &self.reports.dropped
    }

    /// Adds something of the host's own to [`dropped`](Self::dropped), such as a build of a type
    /// that is gone.
    pub fn report_dropped(&mut self, dropped: Dropped) {
        let reports = &mut self.reports;
        (reports.notices).push(Notice::Warning(dropped.diagnostic.clone()));
        if reports.dropped.len() < MOST_FAILURES && !reports.dropped.contains(&dropped) {
            reports.dropped.push(dropped);
        }
    }

    /// Says why the host did nothing about a command, as in "Tank #4 cannot fly". It becomes a
    /// [`Notice::Warning`] with the script's line, once for each line until the scripts change.
    pub fn ignored(&mut self, command: &Command, reason: impl std::fmt::Display) {
        let program = self.compiled();
        let name = program.words.command_name(command.id);
        self.report_ignored(name, command.site, reason);
    }

    #[cold]
    pub(super) fn report_ignored(
        &mut self,
        command: &str,
        site: Option<Site>,
        reason: impl std::fmt::Display,
    ) {
        let (reports, program) = (&mut self.reports, &self.view.program);
        let is_news = site.is_none_or(|site| reports.ignored.insert((site, command.to_owned())));
        if is_news && reports.notices.len() < MOST_WAITING {
            let name = command.rsplit('.').next().unwrap_or(command);
            let mut warning = Diagnostic::warning(format!("`{name}` was ignored: {reason}"));
            warning.location = site
                .and_then(|it| program.vm.sandbox.locate(it))
                .map(Box::new);
            (reports.notices).push(Notice::Warning(program.packs.quote(warning)));
        }
    }

    /// Starts or stops recording [`Notice::Event`], [`Notice::Acted`] and
    /// [`amendments`](Self::amendments). While it is on, take the notices regularly.
    pub fn trace(&mut self, on: bool) {
        self.reports.tracing = on;
    }

    /// When tracing: what the handlers of the last [`before`](Self::before) changed, in order.
    pub fn amendments(&self) -> &[Amendment] {
        &self.reports.amendments
    }

    /// Starts timing calls afresh, or stops.
    pub fn profile(&mut self, on: bool) {
        self.reports.timings = on.then(BTreeMap::new);
    }

    /// When profiling: the time by bonus and rule, the most first.
    pub fn timings(&self) -> Vec<Timing> {
        let timing = |(bonus, (calls, time)): (&Arc<str>, &(u64, Duration))| Timing {
            bonus: bonus.to_string(),
            calls: *calls,
            time: *time,
        };
        let mut timings: Vec<_> = self.reports.timings.iter().flatten().map(timing).collect();
        timings.sort_by_key(|timing| std::cmp::Reverse(timing.time));
        timings
    }

    /// Notes a call's time and passes on its output, which is kept even if the call failed.
    pub(super) fn record_call(&mut self, bonus: &Arc<str>, started: Option<Instant>) {
        if let Some((timings, started)) = self.reports.timings.as_mut().zip(started) {
            let time = started.elapsed();
            let total = timings.entry(bonus.clone()).or_default();
            *total = (total.0 + 1, total.1 + time);
        }
        let room = MOST_WAITING.saturating_sub(self.reports.notices.len());
        self.reports.notices.extend(
            self.scratch
                .effects
                .prints
                .drain(..)
                .take(room)
                .map(|line| match line {
                    Ok(text) => Notice::Print {
                        bonus: bonus.to_string(),
                        text,
                    },
                    Err(warning) => Notice::Warning(self.view.program.packs.quote(warning)),
                }),
        );
    }

    /// Passes on what the program's scripts printed as they loaded.
    pub(super) fn announce_load(&mut self) {
        let prints = self.view.program.prints.iter().cloned();
        self.reports
            .notices
            .extend(prints.map(|(bonus, text)| Notice::Print { bonus, text }));
    }
}
