//! Going forwards and backwards through calls, to the next place to stop.

use std::ops::RangeInclusive;

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::trace::{MOST_STEPS, Trace};
use super::{
    Debugger, Halt, Observed, ObservedCall, Past, Position, Reason, Stop, Tone, Visit, follow_line,
};
use crate::Diagnostic;
use crate::tools::interrupt::interrupted;

/// Of the stops that are kept in a game that cannot rewind.
const MOST_EARLIER: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Motion {
    Continue,
    Over,
    Into,
    Out,
    Back,
    Reverse,
}

impl Debugger {
    /// Takes in what a match does as it goes forwards, and perhaps stops there.
    pub fn meet(&mut self, position: Position, seen: Observed) {
        let (Observed::Call(call), None) = (seen, &self.stop) else {
            return;
        };
        let mut visit = self.visit(position, call);
        let awaited = self
            .awaited
            .clone()
            .map(|(owner, reason)| Halt::new(0, reason, &owner));
        let last = if awaited.is_some() { 0 } else { usize::MAX };
        let halt = self.pass(&mut visit, 0..=last).or(awaited);
        let halt = halt.or_else(|| self.catch(call.failure()));
        match halt.and_then(|halt| Some((halt, self.trace(call)?))) {
            Some((halt, trace)) => self.halt(Stop { visit, trace, halt }),
            None => self.print(&mut visit, usize::MAX),
        }
    }

    /// Meets the calls that the match has made already, from this one on.
    pub fn catch_up(&mut self, first: Position, past: &mut dyn Past) -> anyhow::Result<()> {
        let Some(span) = past
            .span()
            .filter(|it| it.contains(&first.tick) && self.is_armed())
        else {
            return Ok(());
        };
        past.replay(first.tick..=*span.end(), &mut |position, seen| {
            if position >= first {
                self.meet(position, seen);
            }
        })
    }

    fn visit(&mut self, position: Position, call: &ObservedCall) -> Visit {
        let prints = call
            .effects()
            .prints
            .iter()
            .filter(|_| self.clients.has_editor());
        let prints = prints.map(|it| it.clone().unwrap_or_else(|it| format!("warning: {it}")));
        let prints = prints.collect();
        let hits = self.breakpoints.hits(call);
        Visit {
            position,
            hits: hits.map_err(|it| self.complain(&it)).unwrap_or_default(),
            version: self.breakpoints.version(),
            prints,
            printed: 0,
        }
    }

    fn trace(&mut self, call: &ObservedCall) -> Option<Trace> {
        let trace = Trace::of(call).map_err(|it| self.complain(&it)).ok()??;
        if trace.is_cut {
            let note = format!(
                "This call is long: only its first {MOST_STEPS} lines can be stepped through."
            );
            self.say(Tone::Note, &note);
        }
        Some(trace)
    }

    fn complain(&mut self, problem: &Diagnostic) {
        if self.complaint.replace(problem.clone()).as_ref() != Some(problem) {
            self.say(Tone::Problem, &problem.to_string());
        }
    }

    fn catch(&self, failure: Option<&Diagnostic>) -> Option<Halt> {
        let owner = failure.and(self.clients.catcher())?;
        Some(Halt::new(usize::MAX, Reason::Failure, owner))
    }

    fn print(&mut self, visit: &mut Visit, count: usize) {
        for text in visit.prints.iter().take(count).skip(visit.printed) {
            self.clients.say(Tone::Print, text, None);
            visit.printed += 1;
        }
    }

    /// Goes forwards over these steps, as far as the first with a breakpoint that stops.
    fn pass(&mut self, visit: &mut Visit, steps: RangeInclusive<usize>) -> Option<Halt> {
        let (hits, mut halt) = (std::mem::take(&mut visit.hits), None::<Halt>);
        let first = hits.partition_point(|it| it.step < *steps.start());
        for hit in hits[first..]
            .iter()
            .take_while(|it| steps.contains(&it.step))
        {
            if halt.as_ref().is_some_and(|it| it.step < hit.step) {
                break;
            }
            self.print(visit, hit.prints);
            let Some(breakpoint) = self.breakpoints.get(hit.breakpoint) else {
                continue;
            };
            match (&hit.outcome, breakpoint.terms.message.is_some()) {
                (Ok(_), _) if !breakpoint.count((visit.position, hit.step)) => {}
                (Ok(Some(text)) | Err(text), true) => {
                    self.clients.say(Tone::Print, text, Some(&breakpoint.at));
                }
                (outcome, _) => {
                    let new = || Halt::new(hit.step, Reason::Breakpoint, &breakpoint.owner);
                    let halt = halt.get_or_insert_with(new);
                    halt.breakpoints.push(hit.breakpoint);
                    halt.remark = outcome.clone().err().or(halt.remark.take());
                }
            }
        }
        visit.hits = hits;
        halt
    }

    /// The last step before this one at which going forwards would stop.
    fn last_halt(&mut self, visit: &Visit, before: usize) -> Option<Halt> {
        (visit.hits.iter().rev().filter(|it| it.step < before)).find_map(|hit| {
            let breakpoint = self.breakpoints.get(hit.breakpoint)?;
            let acts = hit.outcome.is_err() || breakpoint.has_acted((visit.position, hit.step));
            (acts && breakpoint.terms.message.is_none()).then(|| Halt {
                breakpoints: vec![hit.breakpoint],
                remark: hit.outcome.clone().err(),
                ..Halt::new(hit.step, Reason::Breakpoint, &breakpoint.owner)
            })
        })
    }

    fn halt(&mut self, mut stop: Stop) {
        let step = stop.halt.step.min(stop.trace.last());
        stop.halt.step = step;
        if stop.trace.fails_at(step) {
            stop.halt.reason = Reason::Failure;
        }
        if let Some(remark) = &stop.halt.remark {
            self.say(Tone::Note, remark);
        }
        self.print(&mut stop.visit, stop.trace.steps[step].prints);
        (self.stop, self.awaited) = (Some(stop), None);
        self.revision += 1;
    }

    /// Moves on from the stop, or from another step of its call.
    pub fn travel(
        &mut self,
        client: &str,
        (motion, from): (Motion, Option<usize>),
        past: &mut dyn Past,
    ) -> anyhow::Result<()> {
        let mut stop = self.stop.take().context(super::RUNNING)?;
        self.revision += 1;
        if stop.visit.version != self.breakpoints.version() {
            let position = stop.visit.position;
            if let Ok(fresh) = past.revisit(position, |call| self.visit(position, call)) {
                (stop.visit.hits, stop.visit.version) = (fresh.hits, fresh.version);
            }
        }
        let step = from.unwrap_or(stop.halt.step).min(stop.trace.last());
        stop.halt = Halt::new(step, Reason::Step, client);
        match motion {
            Motion::Back | Motion::Reverse => self.go_back(stop, motion, past),
            _ => self.go_on(stop, motion, past),
        }
    }

    fn go_on(&mut self, mut stop: Stop, motion: Motion, past: &mut dyn Past) -> anyhow::Result<()> {
        let (trace, Halt { step, owner, .. }) = (&stop.trace, &stop.halt);
        let goal = match motion {
            Motion::Into => trace.next(*step),
            Motion::Over => trace.after(*step, 0),
            Motion::Out => trace.after(*step, 1),
            _ => None,
        };
        let halt = self.pass(&mut stop.visit, step + 1..=goal.unwrap_or(usize::MAX));
        let halt = halt.or(goal.map(|it| Halt::new(it, Reason::Step, owner)));
        let failure = trace.failure.as_ref().filter(|_| *step < trace.last());
        if let Some(halt) = halt.or_else(|| self.catch(failure)) {
            self.halt(Stop { halt, ..stop });
            return Ok(());
        }
        self.print(&mut stop.visit, usize::MAX);
        let (owner, position) = (owner.clone(), stop.visit.position);
        if past.span().is_none() {
            self.earlier.push_back(stop);
            self.earlier
                .drain(..self.earlier.len().saturating_sub(MOST_EARLIER));
        }
        if let Some(mut next) = self.later.pop() {
            let first =
                (motion == Motion::Continue).then(|| self.pass(&mut next.visit, 0..=usize::MAX));
            next.halt = first
                .flatten()
                .unwrap_or(Halt::new(0, Reason::Step, &owner));
            self.halt(next);
            return Ok(());
        }
        self.awaited = (motion != Motion::Continue).then_some((owner, Reason::Step));
        self.is_sent_on = true;
        let (call, repeat) = (position.call + 1, 0);
        self.catch_up(
            Position {
                call,
                repeat,
                ..position
            },
            past,
        )
    }

    fn go_back(
        &mut self,
        mut stop: Stop,
        motion: Motion,
        past: &mut dyn Past,
    ) -> anyhow::Result<()> {
        let (step, owner) = (stop.halt.step, stop.halt.owner.clone());
        let within = match motion {
            Motion::Back => (stop.trace.before(step)).map(|it| Halt::new(it, Reason::Step, &owner)),
            _ => self.last_halt(&stop.visit, step),
        };
        if let Some(halt) = within {
            self.halt(Stop { halt, ..stop });
            return Ok(());
        }
        let found = match past.span() {
            Some(span) => self.search_back(&stop, *span.start(), motion, past),
            None => Ok(self.earlier.pop_back()),
        };
        let Ok(Some(mut earlier)) = found else {
            stop.halt = Halt::new(0, Reason::Beginning, &owner);
            stop.halt.remark = Some(match (found, past.span()) {
                (Err(error), _) => format!("It cannot go back: {error}"),
                (_, None) => {
                    "This game cannot rewind, so this is as far back as it goes.".to_owned()
                }
                _ => "There is no earlier stop, so this is the start of the same call.".to_owned(),
            });
            self.halt(stop);
            return Ok(());
        };
        if motion == Motion::Back {
            earlier.halt = Halt::new(earlier.trace.end(), Reason::Step, &owner);
        } else if let Some(halt) = (self.catch(earlier.trace.failure.as_ref()))
            .or_else(|| self.last_halt(&earlier.visit, usize::MAX))
        {
            earlier.halt = halt;
        }
        earlier.visit.printed = usize::MAX;
        self.later.extend(past.span().is_none().then_some(stop));
        self.halt(earlier);
        Ok(())
    }

    /// The last call before a stop's, or going in reverse the last that would stop. It looks through
    /// ever longer stretches of the past.
    fn search_back(
        &mut self,
        from: &Stop,
        earliest: u64,
        motion: Motion,
        past: &mut dyn Past,
    ) -> anyhow::Result<Option<Stop>> {
        let (mut found, mut last, mut length) = (None, Some(from.visit.position.tick), 0);
        while let Some(end) = last.filter(|it| *it >= earliest && found.is_none() && !interrupted())
        {
            let start = end.saturating_sub(length).max(earliest);
            past.replay(start..=end, &mut |position, seen| {
                let (Observed::Call(call), true) = (seen, position < from.visit.position) else {
                    return;
                };
                if motion == Motion::Back || self.catch(call.failure()).is_some() || {
                    let visit = self.visit(position, call);
                    self.last_halt(&visit, usize::MAX).is_some()
                } {
                    found = Some(position);
                }
            })?;
            (last, length) = (start.checked_sub(1), 8 + 2 * length);
        }
        let stop_in = |position| {
            past.revisit(position, |call| {
                self.stop_in(position, call, &from.halt.owner)
            })
        };
        Ok(found.map(stop_in).transpose()?.flatten())
    }

    /// At its first line.
    fn stop_in(&mut self, position: Position, call: &ObservedCall, owner: &str) -> Option<Stop> {
        Some(Stop {
            visit: self.visit(position, call),
            trace: self.trace(call)?,
            halt: Halt::new(0, Reason::Step, owner),
        })
    }

    /// After an edit, stops in the same call again, and if that still comes to it on the same line.
    pub fn find_again(&mut self, past: &mut dyn Past) -> anyhow::Result<()> {
        // Among earlier stops, the call that the game waits in is the furthest ahead.
        let waiting = self.later.drain(..).next();
        let Some(old) = waiting.or(self.stop.take()) else {
            return Ok(());
        };
        (self.stop, self.revision) = (None, self.revision + 1);
        let (at, trace, mut found) = (old.visit.position, &old.trace, None);
        past.replay(at.tick..=at.tick, &mut |position, seen| {
            if let Observed::Call(call) = seen
                && call.is_of(&trace.bonus)
                && (call.key(), call.holder()) == (&trace.key, trace.holder)
                && position.repeat == at.repeat
            {
                found = self.stop_in(position, call, &old.halt.owner);
            }
        })?;
        let Some(mut new) = found else {
            self.say(
                Tone::Note,
                "That call does not happen under the new code, so it stops at the next.",
            );
            (self.awaited, self.is_sent_on) = (Some((old.halt.owner, Reason::Step)), true);
            return self.catch_up(Position { repeat: 0, ..at }, past);
        };
        if new.trace.fingerprint == trace.fingerprint {
            (new.halt, new.visit.printed) = (old.halt, old.visit.printed);
        } else if let Some(step) = same_step(trace, old.halt.step, &new.trace) {
            let halt = self
                .last_halt(&new.visit, step + 1)
                .filter(|it| it.step == step);
            new.halt = halt.unwrap_or(Halt { step, ..new.halt });
        } else if new.trace.failure.is_some() {
            new.halt.step = new.trace.last();
        }
        self.halt(new);
        Ok(())
    }
}

/// The step of `new` on the same line as one of `old`, and if it can the same time round.
fn same_step(old: &Trace, step: usize, new: &Trace) -> Option<usize> {
    if old.fails_at(step) && new.failure.is_some() {
        return Some(new.last());
    }
    let ((file, text), line) = (old.file_of(step), old.steps[step].line);
    let on_line = |trace: &Trace, line| {
        let is_on = |it: &usize| trace.steps[*it].line == line && trace.file_of(*it).0 == *file;
        Vec::from_iter((0..trace.steps.len()).filter(|it| is_on(it) && !trace.fails_at(*it)))
    };
    let round = on_line(old, line)
        .partition_point(|it| *it <= step)
        .saturating_sub(1);
    let edited = &new.files.iter().find(|it| it.0 == *file)?.1;
    let steps = on_line(new, follow_line(text, edited, line));
    steps.get(round).or(steps.last()).copied()
}
