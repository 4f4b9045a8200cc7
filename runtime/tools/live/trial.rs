//! An edit on trial: if it makes a handler fail in its first seconds of play, it is undone.
//!
//! An edit has parts: each file that it changes, and each value. The guilty part is found by
//! playing those seconds again without it. No edit is blamed for a bonus that it did not touch, for
//! a failure that was there before it, nor for one that the old code runs into as well.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::{DefinitionInfo, Diagnostic, Error, Failure, Location, Program};

use super::course::Course;
use super::edition::Edition;
use super::editions::Editions;
use super::timeline::{Change, Moment, Timeline};
use crate::tools::battle::Battle;
use crate::tools::game::Host;
use crate::tools::interrupt::interrupted;
use crate::tools::views::Views;

pub const TRIAL_SECONDS: u64 = 5;

pub struct Trial {
    /// The moment before the swap, and the journal's place then.
    pub before: (Moment, u64),
    /// As they were before the edit.
    pub editions: Editions,
    pub edited: Arc<Edition>,
    /// Each with the bonuses and rules that it touches; `None` for all.
    parts: Vec<(Part, Option<BTreeSet<String>>)>,
    old_failures: Vec<Failure>,
}

#[derive(Clone, PartialEq)]
pub enum Part {
    File(Location),
    /// The key of a param or a setting.
    Value(String),
}

/// A part of an edit, with its trial's place among the trials.
pub type Suspect = (usize, Part);

impl Trial {
    /// Call it before the swap. `program` is `edited`, compiled.
    pub fn new(
        course: &Course,
        editions: &Editions,
        edited: &Arc<Edition>,
        program: &Program,
    ) -> Self {
        let files = edited.packs.changes(&editions.latest.packs);
        let files = files.iter().map(|it| Part::File(it.file().clone()));
        let keys = edited.differing_keys(&editions.latest).into_iter();
        let definitions = program.definitions_in_brief();
        let parts = files.chain(keys.map(|key| Part::Value(key.to_owned())));
        let names = Names::new(&definitions);
        let parts = parts.map(|part| {
            let touched = part.touches(edited, &names);
            (part, touched)
        });
        Self {
            before: course.now(),
            editions: editions.clone(),
            edited: edited.clone(),
            parts: parts.collect(),
            old_failures: (present_failures(course.timeline.battle()).cloned()).collect(),
        }
    }

    pub fn first_tick(&self) -> u64 {
        self.before.0.tick
    }

    pub fn last_tick(&self) -> u64 {
        self.first_tick()
            + TRIAL_SECONDS * u64::from(self.edited.tools.game.vocabulary.ticks_per_second())
    }
}

/// The full names of the definitions.
#[derive(Default)]
struct Names<'a> {
    /// By their full and their short names.
    by_word: BTreeMap<&'a str, Vec<&'a str>>,
    /// By pack and path.
    by_file: BTreeMap<(&'a str, &'a str), Vec<&'a str>>,
}

impl<'a> Names<'a> {
    fn new(definitions: &'a [DefinitionInfo]) -> Self {
        let mut names = Self::default();
        for DefinitionInfo { name, location, .. } in definitions {
            for word in [&**name, name.rsplit('.').next().unwrap_or(name)] {
                names.by_word.entry(word).or_default().push(name);
            }
            let file = (&*location.pack, &*location.file);
            names.by_file.entry(file).or_default().push(name);
        }
        names
    }
}

impl Part {
    /// A script touches what it defines, and what it names, as in a grant or a `tune`. A module may
    /// be anyone's, and so may a setting.
    fn touches(&self, edition: &Edition, names: &Names) -> Option<BTreeSet<String>> {
        let file = match self {
            Self::Value(key) => {
                let owner = key.rsplit_once('.').unwrap_or_default().0;
                return (edition.packs.get(owner).is_none()).then(|| [owner.to_owned()].into());
            }
            Self::File(file) if !file.file.ends_with(".lua") || file.file.starts_with("tests/") => {
                return Some(BTreeSet::new());
            }
            Self::File(file) if file.file.starts_with("lib/") => return None,
            Self::File(file) => file,
        };
        let pack = edition.packs.get(&file.pack);
        let text = pack.and_then(|pack| pack.text(&file.file));
        let strings = BTreeSet::from_iter(text.unwrap_or_default().split(['"', '\'']));
        let named = strings.into_iter().filter_map(|it| names.by_word.get(it));
        let touched = named.chain(names.by_file.get(&(&*file.pack, &*file.file)));
        Some(touched.flatten().map(|it| (*it).to_owned()).collect())
    }

    fn holds(&self, at: &Location) -> bool {
        matches!(self, Self::File(file) if file.pack == at.pack && file.file == at.file)
    }

    /// Makes this part of `edition` what it was in `old`.
    fn revert(&self, edition: &mut Edition, old: &Edition) {
        match self {
            Self::Value(key) => edition.set(key, old.value(key)),
            // A manifest decides which packs there are, so the other files must come to it.
            Self::File(file) if file.file == "mod.toml" => {
                let changes = edition.packs.changes(&old.packs);
                edition.packs = changes.iter().fold(old.packs.clone(), |packs, change| {
                    packs.with_file_of(&edition.packs, change.file())
                });
            }
            Self::File(file) => edition.packs = edition.packs.with_file_of(&old.packs, file),
        }
    }
}

/// An edition with these parts as they were before their edits.
pub fn without<'a>(
    edition: &Edition,
    trials: &[Trial],
    parts: impl DoubleEndedIterator<Item = &'a Suspect>,
) -> Edition {
    let mut edition = edition.clone();
    for (trial, part) in parts.rev() {
        part.revert(&mut edition, &trials[*trial].editions.latest);
    }
    edition
}

/// A failure that has just happened, and the edits on trial, oldest first.
pub struct Inquiry<'a> {
    pub trials: &'a [Trial],
    pub timeline: &'a Timeline,
    pub bonus: &'a str,
    pub failure: &'a Diagnostic,
}

impl Inquiry<'_> {
    /// The fewest parts without which it does not happen, oldest first; `None` if it is no edit's doing.
    pub fn guilty(&self) -> Option<Vec<Suspect>> {
        let (mut all, mut likely) = (Vec::new(), Vec::new());
        let now = self.timeline.battle().tick();
        for (place, trial) in self.trials.iter().enumerate() {
            if trial.first_tick() > now || trial.old_failures.iter().any(|it| self.is_it(it)) {
                continue;
            }
            for (part, touched) in &trial.parts {
                let holds_it = (self.failure.location.as_deref()).is_some_and(|at| part.holds(at));
                if holds_it || touched.as_ref().is_none_or(|it| it.contains(self.bonus)) {
                    likely.push((holds_it, (place, part.clone())));
                }
                all.push((place, part.clone()));
            }
        }
        // Of two that fail only together, the later is to blame.
        likely.sort_by_key(|(holds_it, (place, _))| std::cmp::Reverse((*place, *holds_it)));
        likely.first()?;
        let first = &self.trials[all[0].0];
        let is_it = |it: &Failure| self.is_it(it);
        let old_failures = self.replay(first, &all, is_it).ok()??;
        if self.replay(first, &[], is_it).ok()?.is_some() {
            return None;
        }
        // A part may not go alone if that would only make the bonus fail in another way.
        let is_new = |it: &Failure| {
            let is_like = |old: &Failure| is_alike(&old.diagnostic, &it.diagnostic);
            it.bonus == self.bonus && !old_failures.iter().any(is_like)
        };
        let cures = |parts: &[Suspect]| matches!(self.replay(first, parts, is_new), Ok(Some(_)));
        let mut singles = likely.into_iter().map(|(_, suspect)| vec![suspect]);
        if let Some(single) = singles.find(|single| *single == all || cures(single)) {
            return (!interrupted()).then_some(single);
        }
        for suspect in all.clone() {
            let rest = Vec::from_iter(all.iter().filter(|it| **it != suspect).cloned());
            if cures(&rest) {
                all = rest;
            }
        }
        // An interrupted replay proves nothing.
        (!interrupted()).then_some(all)
    }

    fn is_it(&self, other: &Failure) -> bool {
        other.bonus == self.bonus && is_alike(self.failure, &other.diagnostic)
    }

    /// Plays the battle again from `first`, without these parts. Gives its failures, or `None` if
    /// one is fatal or the command is interrupted. It goes on to the end of the trials, or an edit
    /// that only hastened a failure would be blamed for it.
    fn replay(
        &self,
        first: &Trial,
        parts: &[Suspect],
        is_fatal: impl Fn(&Failure) -> bool,
    ) -> Result<Option<Vec<Failure>>, Error> {
        if interrupted() {
            return Ok(None);
        }
        let start = &first.before.0;
        let mut battle = Battle::resume(start.edition.compile()?, start.snapshot.clone(), false)?;
        let fails_by = |battle: &mut Battle, tick: u64| {
            let has_failed =
                |it: &Battle| interrupted() || it.runtime().failures().iter().any(&is_fatal);
            while battle.tick() < tick && battle.outcome().is_none() && !has_failed(battle) {
                battle.step();
                battle.take_records();
            }
            has_failed(battle)
        };
        let entries = self.timeline.since(start);
        for (offset, entry) in entries.iter().enumerate() {
            if fails_by(&mut battle, entry.tick) {
                return Ok(None);
            }
            let is_replaced = (entries.get(offset + 1))
                .is_some_and(|it| it.tick == entry.tick && matches!(it.change, Change::Code(_)));
            match &entry.change {
                Change::Input(input) => drop(battle.repeat(input)),
                Change::Code(edition) if !is_replaced => {
                    let made = parts.iter().filter(|(trial, _)| {
                        self.trials[*trial].before.0.applied <= start.applied + offset
                    });
                    battle.swap(without(edition, self.trials, made).compile_forgivingly()?.0)?;
                }
                _ => {}
            }
        }
        let now = self.timeline.battle().tick();
        let end = self.trials.iter().map(Trial::last_tick).fold(now, u64::max);
        Ok((!fails_by(&mut battle, end)).then(|| battle.runtime().failures().to_vec()))
    }
}

/// A message may hold figures that differ from one battle to another, so the line counts too.
fn is_alike(one: &Diagnostic, other: &Diagnostic) -> bool {
    one.message == other.message
        || one.source_line.is_some() && one.source_line == other.source_line
}

/// The failures so far, less those on lines that have since been edited.
pub fn present_failures(battle: &dyn Host) -> impl Iterator<Item = &Failure> {
    battle.runtime().failures().iter().filter(|failure| {
        let mut unquoted = failure.diagnostic.clone();
        unquoted.source_line = None;
        battle.runtime().program().packs().quote(unquoted) == failure.diagnostic
    })
}
