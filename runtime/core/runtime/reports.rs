//! Gathers what there is to tell people, within bounds and without repeats.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::drawings::Drawings;
use super::notices::{Amendment, Failure, Notice, Timing};
use super::output::Output;
use crate::core::dropped::Dropped;
use crate::core::program::Compiled;
use crate::core::sandbox::Site;
use crate::core::vocabulary::Entry;
use crate::packs::error::{Diagnostic, ErrorKind, Severity};
use crate::packs::value::Value;

/// Output that the host has not taken is dropped beyond this, so a host need never take any.
const MOST_WAITING: usize = 100_000;
const MOST_WAITING_BYTES: usize = 16 << 20;
const MOST_FAILURES: usize = 10_000;

/// A pack, a file and a line.
type Place = (String, String, Option<u32>);

#[derive(Default)]
pub(super) struct Reports {
    /// For the host, or for a tap.
    pub tracing: bool,
    tap: Option<Tap>,
    /// When tracing: those of the last `before`.
    pub amendments: Vec<Amendment>,
    pub drawings: Drawings,
    notices: Vec<Notice>,
    /// `None` unless profiling.
    timings: Option<BTreeMap<Arc<str>, (u64, Duration)>>,
    failures: Vec<Failure>,
    /// The index of each failure of the present code, by its bonus and place. Any other is news.
    current: BTreeMap<(Arc<str>, Option<Place>), usize>,
    output: Output,
    /// Of the prints among the notices.
    waiting_bytes: usize,
    dropped: Vec<Dropped>,
    /// The line and the name of each command that has been ignored under the present code.
    ignored: BTreeSet<(Site, String)>,
    /// The events that the host has raised with a wrong value.
    misraised: BTreeSet<String>,
}

/// A second reader of the notices.
struct Tap {
    /// Whether the host traces too.
    host_traces: bool,
    /// How many of the waiting notices it has copied.
    seen: usize,
    copies: Vec<(u64, Notice)>,
}

impl Reports {
    pub fn notify(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    pub fn take_notices(&mut self, tick: u64) -> Vec<Notice> {
        self.feed_tap(tick);
        self.tap.iter_mut().for_each(|tap| tap.seen = 0);
        self.waiting_bytes = 0;
        std::mem::take(&mut self.notices)
    }

    pub fn host_traces(&self) -> bool {
        self.tap.as_ref().map_or(self.tracing, |it| it.host_traces)
    }

    pub fn trace(&mut self, on: bool, tick: u64) {
        self.feed_tap(tick);
        match &mut self.tap {
            Some(tap) => tap.host_traces = on,
            None => self.tracing = on,
        }
    }

    pub fn tap(&mut self, on: bool, tick: u64) {
        self.feed_tap(tick);
        let host_traces = self.host_traces();
        let fresh = Tap {
            host_traces,
            seen: 0,
            copies: Vec::new(),
        };
        self.tap = on.then(|| self.tap.take().unwrap_or(fresh));
        self.tracing = on || host_traces;
    }

    pub fn is_tapped(&self) -> bool {
        self.tap.is_some()
    }

    pub fn take_tapped(&mut self, tick: u64) -> Vec<(u64, Notice)> {
        self.feed_tap(tick);
        (self.tap.as_mut()).map_or(Vec::new(), |tap| std::mem::take(&mut tap.copies))
    }

    /// Copies the new notices, and takes away those that only the tap asked for.
    pub fn feed_tap(&mut self, tick: u64) {
        if self.output.has_left_out() && self.notices.len() < MOST_WAITING {
            self.notices
                .extend(self.output.take_warnings().map(Notice::Warning));
        }
        let Some(tap) = &mut self.tap else {
            return;
        };
        for notice in self.notices.split_off(tap.seen) {
            if tap.host_traces || !notice.is_traced() {
                self.notices.push(notice.clone());
            }
            if tap.copies.len() < MOST_WAITING {
                tap.copies.push((tick, notice));
            }
        }
        tap.seen = self.notices.len();
    }

    #[cfg(feature = "tools")]
    pub fn inherit(&mut self, earlier: &mut Self) {
        let mut earlier = std::mem::take(earlier);
        std::mem::swap(self, &mut earlier);
        self.drawings = earlier.drawings;
        (self.tracing, self.tap, self.notices) = (earlier.tracing, earlier.tap, earlier.notices);
    }

    pub fn failed(&mut self, bonus: &Arc<str>, diagnostic: &Diagnostic, program: &Compiled) {
        let at = diagnostic.location.as_ref();
        let key = (
            bonus.clone(),
            at.map(|it| (it.pack.clone(), it.file.clone(), it.line)),
        );
        if let Some(index) = self.current.get(&key) {
            self.failures[*index].count += 1;
        } else if self.failures.len() < MOST_FAILURES {
            self.current.insert(key, self.failures.len());
            let explained = program
                .explain(diagnostic)
                .unwrap_or_else(|| diagnostic.clone());
            let (bonus, diagnostic) = (bonus.to_string(), program.packs.quote(explained));
            self.failures.push(Failure {
                bonus: bonus.clone(),
                diagnostic: diagnostic.clone(),
                count: 1,
            });
            self.notices.push(Notice::Failed { bonus, diagnostic });
        }
    }

    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }

    pub fn switched_off(&mut self, bonus: &str, last: Diagnostic, program: &Compiled) {
        let message = format!(
            "`{bonus}` is switched off until the next reload: it keeps running over budget"
        );
        let notice = Diagnostic::error(message).or_at(last.location.map(|at| *at));
        let (bonus, diagnostic) = (bonus.to_owned(), program.packs.quote(notice));
        self.notify(Notice::SwitchedOff { bonus, diagnostic });
    }

    pub fn add_dropped(&mut self, dropped: Dropped) {
        self.notify(Notice::Warning(dropped.diagnostic.clone()));
        if self.dropped.len() < MOST_FAILURES && !self.dropped.contains(&dropped) {
            self.dropped.push(dropped);
        }
    }

    pub fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    #[cold]
    pub fn ignored(
        &mut self,
        program: &Compiled,
        command: &str,
        site: Option<Site>,
        reason: impl std::fmt::Display,
    ) {
        let is_news = site.is_none_or(|site| self.ignored.insert((site, command.to_owned())));
        if is_news && self.notices.len() < MOST_WAITING {
            let name = command.rsplit('.').next().unwrap_or(command);
            let warning = Diagnostic::warning(format!("`{name}` was ignored: {reason}"));
            let warning = warning.of_kind(ErrorKind::Ignored).under(name);
            let warning = warning.or_at(site.and_then(|it| program.vm.sandbox.locate(it)));
            self.notify(Notice::Warning(program.packs.quote(warning)));
        }
    }

    /// Warns once of a value that the host passes against its own declaration, which would
    /// otherwise show as the fault of a script.
    pub fn check_raised(&mut self, event: &Entry, before: bool, values: &[Value]) {
        if event.id.is_some()
            && !event.builtin
            && let Err(mut warning) = event.check_fields(before, values)
            && self.misraised.insert(event.name.clone())
        {
            warning.severity = Severity::Warning;
            let help =
                "the game must pass the fields that it named when it opted in, in that order";
            self.notify(Notice::Warning(warning.help(help)));
        }
    }

    /// Scripts would otherwise seem to do nothing.
    #[cold]
    pub fn neglected(&mut self) {
        let warning =
            Diagnostic::warning("scripts' commands have waited a whole tick for the game");
        let help =
            "take the next command until there is none, after advancing and after raising events";
        self.notify(Notice::Warning(warning.help(help)));
    }

    pub fn profile(&mut self, on: bool) {
        self.timings = on.then(BTreeMap::new);
    }

    #[inline]
    pub fn start_timing(&self) -> Option<Instant> {
        self.timings.is_some().then(Instant::now)
    }

    pub fn timings(&self) -> Vec<Timing> {
        let all = self.timings.iter().flatten();
        let mut timings = Vec::from_iter(all.map(|(bonus, &(calls, time))| {
            let bonus = bonus.to_string();
            Timing { bonus, calls, time }
        }));
        timings.sort_by_key(|timing| std::cmp::Reverse(timing.time));
        timings
    }

    /// Notes a call's time and passes on its output, which is kept even if the call failed.
    pub fn called(
        &mut self,
        bonus: &Arc<str>,
        tick: u64,
        started: Option<Instant>,
        output: &mut Vec<Result<String, Diagnostic>>,
        program: &Compiled,
    ) {
        if let Some((timings, time)) = self.timings.as_mut().zip(started.map(|it| it.elapsed())) {
            let total = timings.entry(bonus.clone()).or_default();
            *total = (total.0 + 1, total.1 + time);
        }
        let room = MOST_WAITING.saturating_sub(self.notices.len());
        for line in output.drain(..).take(room) {
            let bytes = line
                .as_ref()
                .map_or_else(|it| it.message.len(), String::len);
            if self.waiting_bytes > MOST_WAITING_BYTES || !self.output.admits(bonus, tick, bytes) {
                continue;
            }
            self.waiting_bytes += bytes;
            let bonus = bonus.to_string();
            self.notify(match line {
                Ok(text) => Notice::Print { bonus, text },
                Err(warning) => Notice::Warning(program.packs.quote(warning)),
            });
        }
    }

    /// Passes on what new scripts printed as they loaded. From now on, old failures are news again.
    pub fn loaded(&mut self, program: &Compiled) {
        self.current.clear();
        self.ignored.clear();
        let prints = program.prints.iter().cloned();
        (self.notices).extend(prints.map(|(bonus, text)| Notice::Print { bonus, text }));
    }
}
