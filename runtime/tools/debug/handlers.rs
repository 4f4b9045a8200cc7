//! Finds the calls behind something that happened, for the page to show their traces.

use std::collections::{BTreeSet, VecDeque};

use serde_json::{Value as Json, json};

use super::trace::Trace;
use super::{Observed, ObservedCall, Past, Position};
use crate::{UnitId, Value};

/// Of one event's calls.
const MOST_SHOWN: usize = 24;
/// In a game that cannot rewind, so many calls of each tick are traced as they come, and as many
/// that fail.
const TRACED_A_TICK: usize = 50;
const KEPT_BYTES: usize = 32 << 20;

/// What a line of the journal tells of its calls.
pub enum Clue {
    Event {
        name: String,
        cause: String,
        units: BTreeSet<UnitId>,
        /// How many with this name and these units came before it in its tick.
        repeat: usize,
        /// Those that its account names.
        bonuses: BTreeSet<String>,
    },
    Failure {
        bonus: String,
    },
    /// Of a print or a warning.
    Output {
        text: String,
    },
}

/// What one tick did, in order.
#[derive(Default)]
struct Minutes(Vec<Entry>);

/// The unit in each field of an event.
type Roles = Vec<Option<UnitId>>;

fn roles(fields: &[Value]) -> Roles {
    fields.iter().map(Value::as_unit).collect()
}

enum Entry {
    Event(String, Roles),
    Call(Box<CallEntry>),
}

struct CallEntry {
    bonus: String,
    /// Its event's name and units, and whether that was still to happen.
    heard: Option<(String, Roles, bool)>,
    cancels: bool,
    /// Those that its commands name, if it gave any.
    commanded: Option<BTreeSet<UnitId>>,
    output: Vec<String>,
    has_failed: bool,
    trace: Option<Trace>,
}

fn units<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeSet<UnitId> {
    values.into_iter().filter_map(Value::as_unit).collect()
}

impl Entry {
    fn new(seen: &Observed, trace: impl FnOnce(&ObservedCall) -> Option<Trace>) -> Self {
        let call = match seen {
            Observed::Event(_, name, fields) => {
                return Self::Event((*name).to_owned(), roles(fields));
            }
            Observed::Call(call) => call,
        };
        let (effects, has_failed) = (call.effects(), call.failure().is_some());
        let commands = Some(&effects.commands).filter(|it| !it.is_empty() && !has_failed);
        let output = effects.prints.iter().cloned();
        Self::Call(Box::new(CallEntry {
            bonus: call.bonus().to_owned(),
            heard: (call.call.heard)
                .map(|it| (it.event.entry.name.clone(), roles(it.fields), it.before)),
            cancels: effects.cancelled && !has_failed,
            commanded: commands.map(|it| units(it.iter().flat_map(|it| &it.args))),
            output: output
                .map(|it| it.unwrap_or_else(|it| it.message))
                .collect(),
            has_failed,
            trace: trace(call),
        }))
    }

    fn call(&self) -> Option<&CallEntry> {
        match self {
            Self::Call(call) => Some(call),
            Self::Event(..) => None,
        }
    }
}

impl Minutes {
    /// The places of the entries behind a clue. An event's own is among them.
    fn find(&self, clue: &Clue) -> Vec<usize> {
        let calls =
            |range: std::ops::Range<usize>| range.filter_map(|it| Some((it, self.0[it].call()?)));
        let first = |fits: &dyn Fn(&CallEntry) -> bool| {
            Vec::from_iter(calls(0..self.0.len()).find(|it| fits(it.1)).map(|it| it.0))
        };
        let (name, cause, units, repeat) = match clue {
            Clue::Failure { bonus } => return first(&|it| it.has_failed && it.bonus == *bonus),
            Clue::Output { text } => return first(&|it| it.output.contains(text)),
            Clue::Event {
                name,
                cause,
                units,
                repeat,
                ..
            } => (name, cause, units, *repeat),
        };
        let is_like = |it: &usize| match &self.0[*it] {
            Entry::Event(other, roles) => {
                other == name && BTreeSet::from_iter(roles.iter().flatten().copied()) == *units
            }
            Entry::Call(_) => false,
        };
        let alike = Vec::from_iter((0..self.0.len()).filter(is_like));
        let Some(&own) = alike.get(repeat) else {
            return Vec::new();
        };
        let Entry::Event(_, roles) = &self.0[own] else {
            return Vec::new();
        };
        let start = repeat.checked_sub(1).map_or(0, |it| alike[it]);
        let end = alike.get(repeat + 1).copied().unwrap_or(self.0.len());
        // Some of its units may not be known until it has happened.
        let hears = |call: &CallEntry, before: bool| {
            (call.heard.as_ref()).is_some_and(|it| {
                let fits =
                    |(heard, own): (&Option<_>, _)| heard == own || before && heard.is_none();
                (&it.0, it.2) == (name, before) && it.1.iter().zip(roles).all(fits)
            })
        };
        let givers = || {
            calls(0..own)
                .rev()
                .filter(|it| it.1.bonus == *cause && it.1.commanded.is_some())
        };
        let names_one = |it: &CallEntry| it.commanded.iter().flatten().any(|it| units.contains(it));
        let giver = givers()
            .find(|it| names_one(it.1))
            .or_else(|| givers().next());
        let before = calls(start..own).rev().filter(|it| hears(it.1, true));
        let before = before.take_while(|it| !it.1.cancels);
        let on = calls(own..end).filter(|it| hears(it.1, false));
        let all = giver.into_iter().chain(before).chain(on).map(|it| it.0);
        let all = BTreeSet::from_iter(all.take(MOST_SHOWN).chain([own]));
        all.into_iter().collect()
    }
}

/// The traces behind a clue in a game that can rewind, and for an event those of the `stats`
/// functions that its account names.
pub fn handlers_in(past: &mut dyn Past, tick: u64, clue: &Clue) -> anyhow::Result<Json> {
    let is_kept = past.span().is_some_and(|it| tick >= *it.start());
    anyhow::ensure!(is_kept, "the battle can no longer go back to tick {tick}");
    let mut minutes = Minutes::default();
    past.replay(tick..=tick, &mut |_, seen| {
        minutes.0.push(Entry::new(&seen, |_| None))
    })?;
    let (wanted, mut places, mut traces) = (minutes.find(clue), 0.., Vec::new());
    past.replay(tick..=tick, &mut |_, seen| match (seen, clue) {
        _ if places.next().is_none_or(|it| !wanted.contains(&it)) => {}
        (Observed::Call(call), _) => traces.push(Trace::of(call)),
        (Observed::Event(runtime, ..), Clue::Event { units, bonuses, .. }) => {
            for (unit, bonus) in units
                .iter()
                .flat_map(|unit| bonuses.iter().map(move |it| (unit, it)))
            {
                runtime.show_stats(*unit, bonus, |call| traces.push(Trace::of(call)));
            }
        }
        _ => {}
    })?;
    let traces = traces.into_iter().filter_map(Result::transpose);
    Ok(json!({ "traces": traces.collect::<Result<Vec<_>, _>>()?, "is_whole": true }))
}

/// The latest ticks of a game that cannot rewind, oldest first.
#[derive(Default)]
pub struct Recorder {
    ticks: VecDeque<(u64, Minutes, usize)>,
    bytes: usize,
    /// How many calls of the last tick are traced: that succeeded, and that failed.
    traced: [usize; 2],
}

impl Recorder {
    pub fn note(&mut self, position: Position, seen: &Observed) {
        if self.ticks.back().is_some_and(|it| it.0 > position.tick) {
            *self = Self::default();
        }
        if self.ticks.back().is_none_or(|it| it.0 != position.tick) {
            self.ticks.push_back((position.tick, Minutes::default(), 0));
            self.traced = [0, 0];
        }
        let mut bytes = 256;
        let entry = Entry::new(seen, |call| {
            let traced = &mut self.traced[usize::from(call.failure().is_some())];
            *traced += 1;
            let trace = (*traced <= TRACED_A_TICK)
                .then(|| Trace::of(call))?
                .ok()??;
            // A long one counts for many, so that a tick is not held up by much.
            *traced += trace.steps.len() / 100;
            bytes += trace.bytes();
            Some(trace)
        });
        bytes += (entry.call().iter().flat_map(|it| &it.output))
            .map(String::len)
            .sum::<usize>();
        if let Some((_, minutes, own)) = self.ticks.back_mut() {
            minutes.0.push(entry);
            (*own, self.bytes) = (*own + bytes, self.bytes + bytes);
        }
        while self.bytes > KEPT_BYTES && self.ticks.len() > 1 {
            self.bytes -= self.ticks.pop_front().map_or(0, |it| it.2);
        }
    }

    /// Like [`handlers_in`].
    pub fn handlers(&self, tick: u64, clue: &Clue) -> Json {
        let minutes = self.ticks.iter().find(|it| it.0 == tick).map(|it| &it.1);
        let found = minutes
            .iter()
            .flat_map(|all| all.find(clue).into_iter().map(|it| &all.0[it]));
        let traces = Vec::from_iter(found.filter_map(Entry::call).map(|it| it.trace.as_ref()));
        let is_whole = minutes.is_some() && traces.iter().all(Option::is_some);
        json!({ "traces": Vec::from_iter(traces.into_iter().flatten()), "is_whole": is_whole })
    }
}
