//! An edit on trial: if its changed code fails in its first seconds of play, it is undone.
//!
//! An edit is not blamed for a bonus that it did not touch, for a failure that was there before
//! it, nor for one that the old code runs into over the same ticks.

use std::collections::BTreeSet;

use brevet::{Diagnostic, Error, Failure, FileChange, Location, Program};

use super::inspection::present_failures;
use super::timeline::{Change, Moment, Timeline};
use crate::arena::{Battle, TICKS_PER_SECOND};

pub const TRIAL_SECONDS: u64 = 5;

pub struct Trial {
    /// The moment before the swap.
    pub before: Moment,
    files: Vec<Location>,
    bonuses: BTreeSet<String>,
    old_failures: Vec<Failure>,
}

impl Trial {
    /// Call it before the swap.
    pub fn new(timeline: &Timeline, new: &Program) -> Self {
        let runtime = timeline.battle().runtime();
        let changes = new.packs().changes(runtime.program().packs());
        let files: Vec<_> = changes
            .into_iter()
            .filter_map(|change| match change {
                FileChange::Added(file) | FileChange::Changed(file) => Some(file),
                _ => None,
            })
            .collect();
        Self {
            before: timeline.now(),
            bonuses: touched(new, &files),
            files,
            old_failures: present_failures(timeline.battle()).cloned().collect(),
        }
    }

    pub fn is_over(&self, tick: u64) -> bool {
        tick > self.before.tick + TRIAL_SECONDS * u64::from(TICKS_PER_SECOND)
    }

    /// Whether a failure that has just happened is this edit's doing.
    pub fn is_to_blame(&self, timeline: &Timeline, bonus: &str, failure: &Diagnostic) -> bool {
        let is_same =
            |old: &Failure| old.bonus == bonus && old.diagnostic.message == failure.message;
        let is_touched = self.bonuses.contains(bonus)
            || failure
                .location
                .as_deref()
                .is_some_and(|at| is_in(&self.files, at));
        is_touched
            && !timeline.since(&self.before).is_empty()
            && !self.old_failures.iter().any(is_same)
            && !self
                .unedited(timeline)
                .is_ok_and(|it| it.runtime().failures().iter().any(is_same))
    }

    /// The battle as it would be now without the edit.
    fn unedited(&self, timeline: &Timeline) -> Result<Battle, Error> {
        let rules = self.before.edition.compile()?;
        let mut battle = Battle::resume(rules, self.before.snapshot.clone(), false)?;
        let play_to =
            |battle: &mut Battle, tick: u64| (battle.tick()..tick).for_each(|_| battle.step());
        for entry in timeline.since(&self.before) {
            if let Change::Input(input) = &entry.change {
                play_to(&mut battle, entry.tick);
                battle.submit(input).ok();
            }
        }
        play_to(&mut battle, timeline.battle().tick());
        Ok(battle)
    }
}

fn is_in(files: &[Location], at: &Location) -> bool {
    files
        .iter()
        .any(|file| file.pack == at.pack && file.file == at.file)
}

/// A script touches what it defines, and what it names, as in a grant or a `tune`. A module may be
/// anyone's.
fn touched(program: &Program, files: &[Location]) -> BTreeSet<String> {
    let is_code = |it: &&Location| it.file.ends_with(".lua") && !it.file.starts_with("tests/");
    let touches = |file: &Location, name: &str| {
        let text = program
            .packs()
            .get(&file.pack)
            .and_then(|pack| pack.text(&file.file));
        let mut strings = text.unwrap_or_default().split(['"', '\'']);
        let short = name.rsplit('.').next();
        file.file.starts_with("lib/") || strings.any(|it| it == name || Some(it) == short)
    };
    let definitions = program.definitions().into_iter();
    let touched = definitions.filter(|it| {
        is_in(files, &it.location)
            || files
                .iter()
                .filter(is_code)
                .any(|file| touches(file, &it.name))
    });
    touched.map(|it| it.name).collect()
}
