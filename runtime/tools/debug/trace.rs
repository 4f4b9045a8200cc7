//! The lines that one call ran, in order, and how a step leads from one to another.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use super::ObservedCall;
use crate::core::binding::{Effects, IssuedCommand, Probe};
use crate::core::runtime::observing::Rerun;
use crate::core::sandbox::{Mark, Sandbox};
use crate::tools::words::literal;
use crate::{Diagnostic, Holder, Location, Value};

/// The rest of a longer call is not seen, except for the line on which it fails.
pub const MOST_STEPS: usize = 100_000;
/// Of the values that are written down as it goes. Any other takes running the call again.
const VALUE_BYTES: usize = 1 << 20;
const LONGEST_COMMAND: usize = 300;

#[derive(Serialize)]
pub struct Trace {
    pub tick: u64,
    pub bonus: String,
    /// Such as `on.damage_dealt`.
    pub key: String,
    #[serde(skip)]
    pub holder: Holder,
    /// The same for people; empty for a rule.
    pub holder_name: String,
    #[serde(skip)]
    pub fingerprint: u64,
    /// Each script that ran, with its text.
    pub files: Vec<(Location, Arc<str>)>,
    /// For each of those, the line that each line inside a function belongs to.
    pub landings: Vec<Arc<BTreeMap<u32, u32>>>,
    pub runs: Vec<Run>,
    /// Never empty. If the call fails, the last is where.
    pub steps: Vec<Step>,
    /// By step, as far as there was room: the innermost function's locals, and the state.
    pub values: BTreeMap<usize, Vec<(String, String)>>,
    /// Its commands and timers, as a script would write them.
    pub commands: Vec<String>,
    pub failure: Option<Diagnostic>,
    pub is_cut: bool,
    /// The number of the last probe, which the step of a failure may lie beyond.
    #[serde(skip)]
    last_probe: usize,
}

/// One run of a function.
#[derive(Serialize)]
pub struct Run {
    pub function: String,
    pub file: usize,
    /// The step that called it.
    pub caller: Option<usize>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Step {
    pub run: usize,
    pub line: u32,
    /// How many of each come before it.
    pub commands: usize,
    #[serde(skip)]
    pub prints: usize,
}

/// Runs a call again, and gives each probe the number of its step. An entry has that of the next.
pub fn each_step(
    call: &ObservedCall,
    mut visit: impl FnMut(usize, &mut Probe) -> ControlFlow<()>,
) -> Result<Rerun, Diagnostic> {
    let mut next = 0;
    call.rerun(&mut |probe| {
        if next == MOST_STEPS && probe.mark != Mark::Failure {
            return ControlFlow::Continue(());
        }
        let step = next;
        next += usize::from(probe.mark != Mark::Entry);
        visit(step, probe)
    })
}

/// A trace as it is written.
struct Writer<'a> {
    call: &'a ObservedCall<'a>,
    trace: Trace,
    /// The functions that may still be running: where each is, its run, and its last step.
    open: Vec<((usize, usize), usize, Option<usize>)>,
    /// How many of the call's commands and timers are written down.
    asked: (usize, usize),
    room: usize,
}

impl Writer<'_> {
    fn hear(&mut self, step: usize, probe: &mut Probe) -> Option<()> {
        let frame = probe.frames().next()?;
        let (thread, depth) = frame.place;
        // A coroutine that has yielded is left, and counts as a new run when it goes on.
        if let Some(last) = self.open.iter().rposition(|it| it.0.0 == thread) {
            self.open.truncate(last + 1);
        }
        let least = depth + usize::from(probe.mark != Mark::Entry);
        while (self.open.pop_if(|it| it.0.0 == thread && it.0.1 >= least)).is_some() {}
        if step == MOST_STEPS {
            self.open.truncate(1);
        }
        if self.open.last().is_none_or(|it| it.0 != frame.place) {
            let function = match (step, String::from_utf8_lossy(frame.name)) {
                (0, _) => self.trace.key.clone(),
                (_, name) if name.is_empty() => "function".to_owned(),
                (_, name) => name.into_owned(),
            };
            let file = self.file(&String::from_utf8_lossy(frame.chunk))?;
            let caller = self
                .open
                .last()
                .and_then(|it| it.2)
                .filter(|_| step < MOST_STEPS);
            self.open.push((frame.place, self.trace.runs.len(), None));
            self.trace.runs.push(Run {
                function,
                file,
                caller,
            });
        }
        let line = match probe.mark {
            Mark::Entry => return None,
            Mark::Line(line) | Mark::Again(line) => line,
            Mark::Failure => frame.line,
        };
        self.note_commands(probe.effects());
        let (_, run, last) = self.open.last_mut()?;
        (*last, self.trace.last_probe) = (Some(step), step);
        self.trace.steps.push(Step {
            run: *run,
            line,
            commands: self.trace.commands.len(),
            prints: probe.effects().prints.len(),
        });
        if self.room > 0 || probe.mark == Mark::Failure {
            let values = probe.summary();
            self.room = self.room.saturating_sub(bytes_of(&values));
            self.trace.values.insert(step, values);
        }
        Some(())
    }

    fn file(&mut self, chunk: &str) -> Option<usize> {
        let (pack, file) = chunk.split_once('/')?;
        let (at, files) = (Location::new(pack, file, None), &mut self.trace.files);
        files.iter().position(|it| it.0 == at).or_else(|| {
            let text = self.call.packs().get(pack)?.text(file)?;
            self.trace
                .landings
                .push(Sandbox::landings(chunk, text).ok()?);
            files.push((at, text.into()));
            Some(files.len() - 1)
        })
    }

    fn note_commands(&mut self, effects: &Effects) {
        let call = self.call;
        let commands = effects.commands.iter().skip(self.asked.0);
        let timers = effects
            .timers
            .iter()
            .skip(self.asked.1)
            .map(|(timer, start)| {
                let name = call.timer_name(*timer);
                match start {
                    None => format!("self:cancel({name:?})"),
                    Some((ticks, Value::Nil)) => format!("self:after({ticks}, {name:?})"),
                    Some((ticks, it)) => format!(
                        "self:after({ticks}, {name:?}, {})",
                        literal(call.runtime, it)
                    ),
                }
            });
        let all = commands.map(|it| written(call, it)).chain(timers);
        (self.trace.commands).extend(all.map(|it| it.chars().take(LONGEST_COMMAND).collect()));
        self.asked = (effects.commands.len(), effects.timers.len());
    }
}

fn bytes_of(values: &[(String, String)]) -> usize {
    (values.iter()).fold(64, |sum, it| sum + 48 + it.0.len() + it.1.len())
}

/// With the name of each argument.
fn written(call: &ObservedCall, command: &IssuedCommand) -> String {
    let show = |it: &Value| literal(call.runtime, it);
    let Some(word) = call.word_of(command) else {
        return format!(
            "self:emit({})",
            Vec::from_iter(command.args.iter().map(show)).join(", ")
        );
    };
    let (receiver, own) = command.args.split_at(word.has_receiver.into());
    let mut own = own.iter();
    let arguments = word.entry.fields.iter().filter_map(|field| {
        let value = match command.terms.as_ref().filter(|_| field.builtin) {
            Some(terms) => terms.get(&field.name),
            None => own.next()?,
        };
        (!value.is_nil()).then(|| format!("{} = {}", field.name, show(value)))
    });
    let arguments = Vec::from_iter(arguments).join(", ");
    match receiver {
        [receiver] => format!("{}:{}({arguments})", show(receiver), word.entry.member()),
        _ => format!("{}({arguments})", word.entry.name),
    }
}

impl Trace {
    /// `None` if no line of a script runs in it.
    pub fn of(call: &ObservedCall) -> Result<Option<Self>, Diagnostic> {
        let holder_name = match call.holder() {
            Holder::Match => String::new(),
            other => literal(call.runtime, &other.into()),
        };
        let mut writer = Writer {
            call,
            trace: Self {
                tick: call.runtime.tick(),
                bonus: call.bonus().to_owned(),
                key: call.key().to_owned(),
                holder: call.holder(),
                holder_name,
                fingerprint: call.fingerprint(),
                files: Vec::new(),
                landings: Vec::new(),
                runs: Vec::new(),
                steps: Vec::new(),
                values: BTreeMap::new(),
                commands: Vec::new(),
                failure: None,
                is_cut: false,
                last_probe: 0,
            },
            open: Vec::new(),
            asked: (0, 0),
            room: VALUE_BYTES,
        };
        let mut has_failed_inside = false;
        let rerun = each_step(call, |step, probe| {
            has_failed_inside = writer.hear(step, probe).is_some() && probe.mark == Mark::Failure;
            ControlFlow::Continue(())
        })?;
        writer.note_commands(&rerun.effects);
        let mut trace = writer.trace;
        let Some(&last) = trace.steps.last() else {
            return Ok(None);
        };
        trace.is_cut = trace.steps.len() >= MOST_STEPS;
        // What it leaves, such as its state, may be refused once it has returned.
        if rerun.failure.is_some() && !has_failed_inside {
            let values = trace.values.get(&trace.last_probe).cloned();
            (trace.values).extend(values.map(|it| (trace.steps.len(), it)));
            trace.steps.push(last);
        }
        trace.failure = rerun.failure.map(|it| call.explained(it));
        Ok(Some(trace))
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let values: usize = self.values.values().map(|it| bytes_of(it)).sum();
        let texts: usize = self.files.iter().map(|it| it.1.len()).sum();
        values + texts + 32 * self.steps.len() + 80 * (self.runs.len() + self.commands.len())
    }

    pub fn last(&self) -> usize {
        self.steps.len() - 1
    }

    pub fn fails_at(&self, step: usize) -> bool {
        self.failure.is_some() && step == self.last()
    }

    /// The number that [`each_step`] gives to a step.
    pub fn probe_of(&self, step: usize) -> usize {
        step.min(self.last_probe)
    }

    pub fn file_of(&self, step: usize) -> &(Location, Arc<str>) {
        &self.files[self.runs[self.steps[step].run].file]
    }

    fn caller(&self, step: usize) -> Option<usize> {
        self.runs[self.steps[step].run].caller
    }

    /// A step, and then those that called its function.
    pub fn stack(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |it| self.caller(*it))
    }

    fn is_same_line(&self, one: usize, other: usize) -> bool {
        let [one, other] = [one, other].map(|it| (self.steps[it].run, self.steps[it].line));
        one == other
    }

    /// The next step on another line, of those for which `counts` holds. The call's last step is
    /// never passed, so that what it leaves can be seen, or where it fails.
    fn next_line(&self, step: usize, counts: impl Fn(usize) -> bool) -> Option<usize> {
        let is_goal = |it: usize| counts(it) && (it == self.last() || !self.is_same_line(step, it));
        (step + 1..self.steps.len()).find(|it| is_goal(*it) || self.fails_at(*it))
    }

    pub fn next(&self, step: usize) -> Option<usize> {
        self.next_line(step, |_| true)
    }

    /// The next line of its function or of one that called that, less the first `skipped` of those.
    pub fn after(&self, step: usize, skipped: usize) -> Option<usize> {
        let runs = self.stack(step).skip(skipped).map(|it| self.steps[it].run);
        let runs = rustc_hash::FxHashSet::from_iter(runs);
        self.next_line(step, |it| runs.contains(&self.steps[it].run))
    }

    /// The start of the line before it in its function, or else the step that called that.
    pub fn before(&self, step: usize) -> Option<usize> {
        let own = (0..step)
            .rev()
            .filter(|it| self.steps[*it].run == self.steps[step].run);
        // The start of the line that fails would look no different.
        let mut own = own
            .skip_while(|it| self.fails_at(step) && self.is_same_line(step, *it))
            .peekable();
        let start = own
            .peek()
            .copied()
            .and_then(|last| own.take_while(|it| self.is_same_line(last, *it)).last());
        start
            .or(self.caller(step))
            .or(step.checked_sub(1).map(|_| 0))
    }

    /// The last step of the handler itself.
    pub fn end(&self) -> usize {
        let is_own = |it: &usize| self.steps[*it].run == 0 || self.fails_at(*it);
        (0..self.steps.len()).rfind(is_own).unwrap_or(0)
    }
}
