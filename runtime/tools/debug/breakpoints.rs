//! The breakpoints of all clients, and which of them a call passes.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::trace::each_step;
use super::wishes::{Piece, Terms, Verdict, Wish};
use super::{ObservedCall, Position, follow_line};
use crate::core::binding::Probe;
use crate::core::sandbox::{Mark, Sandbox};
use crate::{Diagnostic, Location, Packs};

const MOST_BREAKPOINTS: usize = 20_000;
/// Of the hits of one breakpoint, whose count is known when they are gone over again.
const MOST_REMEMBERED: usize = 200_000;
const LONGEST_MESSAGE: usize = 1_000;

#[derive(Default)]
pub struct Breakpoints {
    /// In the order of their ids.
    all: Vec<Breakpoint>,
    last_id: u64,
    version: u64,
    /// For the code of this fingerprint, by line: the chunk and the place of each.
    table: Option<(u64, Table)>,
}

type Table = FxHashMap<u32, Vec<(String, usize)>>;

pub struct Breakpoint {
    pub id: u64,
    pub owner: String,
    pub at: Location,
    /// Its file, as the client had it.
    text: Arc<str>,
    pub terms: Terms,
    /// If it has a count: where it has been hit, in order, after so many that are forgotten.
    passed: (usize, Vec<(Position, usize)>),
}

/// A step at which a breakpoint's condition holds, or fails.
pub struct Hit {
    pub step: usize,
    pub breakpoint: u64,
    /// How many prints come before it.
    pub prints: usize,
    /// Its message, or why its condition failed.
    pub outcome: Result<Option<String>, String>,
}

impl Breakpoint {
    /// Its line in another version of its file.
    fn line_in(&self, text: &str) -> Option<u32> {
        let line = self.at.line?;
        if *self.text == *text {
            return Some(line);
        }
        let landings = Sandbox::landings("", text).ok()?;
        landings.get(&follow_line(&self.text, text, line)).copied()
    }

    /// Counts a hit that is passed going forwards, and says whether its count lets it act.
    pub fn count(&mut self, hit: (Position, usize)) -> bool {
        let (forgotten, passed) = &mut self.passed;
        if let (Some(_), Err(place)) = (self.terms.count, passed.binary_search(&hit)) {
            // Any later ones were of a course that the match no longer takes.
            passed.truncate(place);
            passed.push(hit);
            if passed.len() > MOST_REMEMBERED {
                *forgotten += passed.drain(..MOST_REMEMBERED / 2).len();
            }
        }
        self.has_acted(hit)
    }

    pub fn has_acted(&self, hit: (Position, usize)) -> bool {
        let (forgotten, passed) = &self.passed;
        let place = || passed.binary_search(&hit);
        (self.terms.count)
            .is_none_or(|count| place().is_ok_and(|it| count.admits(forgotten + it + 1)))
    }

    fn judge(&self, probe: &mut Probe) -> Option<Result<Option<String>, String>> {
        if let Some(condition) = &self.terms.condition {
            match probe.holds(condition) {
                Ok(holds) => holds.then_some(())?,
                Err(error) => {
                    return Some(Err(format!("The condition `{condition}` failed: {error}")));
                }
            }
        }
        let word = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Expression(it) => {
                (probe.text(it)).unwrap_or_else(|it| format!("<{}>", it.message))
            }
        };
        let message =
            (self.terms.message.as_ref()).map(|it| String::from_iter(it.iter().map(word)));
        Some(Ok(
            message.map(|it| it.chars().take(LONGEST_MESSAGE).collect())
        ))
    }
}

impl Breakpoints {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn get(&mut self, id: u64) -> Option<&mut Breakpoint> {
        let place = self.all.binary_search_by_key(&id, |it| it.id).ok()?;
        self.all.get_mut(place)
    }

    pub fn clear(&mut self, owner: &str) {
        self.take(|it| it.owner == owner);
    }

    fn take(&mut self, is_wanted: impl FnMut(&mut Breakpoint) -> bool) -> Vec<Breakpoint> {
        (self.version, self.table) = (self.version + 1, None);
        self.all.extract_if(.., is_wanted).collect()
    }

    /// The lines of a client's in this text of a file.
    pub fn lines(&self, owner: &str, file: &Location, text: &str) -> Vec<u32> {
        let own = self
            .all
            .iter()
            .filter(|it| it.owner == owner && is_in(it, file));
        own.filter_map(|it| it.line_in(text)).collect()
    }

    /// Replaces those that a client has in a file. `text` is the file as the client has it, or why it
    /// can have none. One that is as it was keeps its id and its count.
    pub fn set(
        &mut self,
        owner: &str,
        (file, text): (&Location, Result<&str, String>),
        wishes: &[Wish],
        may_stop: bool,
    ) -> Vec<Verdict> {
        let mut old = self.take(|it| it.owner == owner && is_in(it, file));
        let script = text.and_then(|text| {
            let landings =
                Sandbox::landings(&file.to_string(), text).map_err(|it| it.to_string())?;
            Ok((Arc::<str>::from(text), landings))
        });
        let verdicts = wishes.iter().map(|wish| {
            let (text, landings) = script.as_ref().map_err(String::clone)?;
            let line = *(landings.get(&wish.line)).ok_or_else(|| why_no_stop(text, wish.line))?;
            let terms = Terms::read(wish)?;
            if !may_stop && terms.message.is_none() {
                return Err(super::questions::READ_ONLY.to_owned());
            }
            if self.all.len() >= MOST_BREAKPOINTS {
                return Err(format!(
                    "there can be at most {MOST_BREAKPOINTS} breakpoints"
                ));
            }
            let same = old
                .iter()
                .position(|it| it.terms == terms && it.line_in(text) == Some(line));
            let same = same.map(|it| old.swap_remove(it));
            self.last_id += 1;
            let (id, passed) =
                same.map_or((self.last_id, Default::default()), |it| (it.id, it.passed));
            self.all.push(Breakpoint {
                id,
                owner: owner.to_owned(),
                at: Location::new(&file.pack, &file.file, line),
                text: text.clone(),
                terms,
                passed,
            });
            Ok((id, line))
        });
        let verdicts = verdicts.collect();
        self.all.sort_by_key(|it| it.id);
        verdicts
    }

    fn table_of(&self, packs: &Packs) -> Table {
        let mut table = Table::default();
        for (place, breakpoint) in self.all.iter().enumerate() {
            let Location { pack, file, .. } = &breakpoint.at;
            let text = packs.get(pack).and_then(|it| it.text(file));
            if let Some(line) = text.and_then(|it| breakpoint.line_in(it)) {
                (table.entry(line).or_default()).push((format!("{pack}/{file}"), place));
            }
        }
        table
    }

    /// In the order of their steps. It counts none of them.
    pub fn hits(&mut self, call: &ObservedCall) -> Result<Vec<Hit>, Diagnostic> {
        let mut hits = Vec::new();
        if self.all.is_empty() {
            return Ok(hits);
        }
        let known = self.table.take().filter(|it| it.0 == call.fingerprint());
        let known = known.unwrap_or_else(|| (call.fingerprint(), self.table_of(call.packs())));
        let (table, all) = (&self.table.insert(known).1, &self.all);
        each_step(call, |step, probe| {
            let Mark::Line(line) = probe.mark else {
                return ControlFlow::Continue(());
            };
            for (chunk, place) in table.get(&line).into_iter().flatten() {
                let is_here =
                    (probe.frames().next()).is_some_and(|it| it.chunk == chunk.as_bytes());
                if let Some(outcome) = is_here.then(|| all[*place].judge(probe)).flatten() {
                    hits.push(Hit {
                        step,
                        breakpoint: all[*place].id,
                        prints: probe.effects().prints.len(),
                        outcome,
                    });
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(hits)
    }
}

fn is_in(breakpoint: &Breakpoint, file: &Location) -> bool {
    (&breakpoint.at.pack, &breakpoint.at.file) == (&file.pack, &file.file)
}

fn why_no_stop(text: &str, line: u32) -> String {
    match text.lines().count() {
        lines if line == 0 || line as usize > lines => format!("the file has no line {line}"),
        _ => format!("line {line} is in no function: put the breakpoint inside a handler"),
    }
}
