//! Where a battle starts, from a scenario or a save, and where it may be saved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Args;
use crate::tools::battle::{Battle, BattleSnapshot, Rules, Save, Tools};
use crate::tools::commands::outputs;
use crate::tools::game::{Host, Scenario};
use crate::tools::live::{Edition, edit};
use crate::tools::terminal;
use crate::tools::views::Views;
use crate::{Dropped, Error};

/// The save that `--resume` names.
pub fn read(tools: &Tools, args: &Args) -> Result<Option<Save>, Error> {
    (args.resume.as_deref().map(|it| tools.read_save(it))).transpose()
}

/// Whether `--save` would replace the battle's own source with something poorer.
pub fn would_impoverish(args: &Args, battle: &Battle) -> bool {
    let paths = args.save.as_ref().zip(args.resume.as_ref());
    !args.force
        && !battle.runtime().dropped().is_empty()
        && paths.is_some_and(|(save, source)| outputs::same_file(save, source))
}

/// The first free name of `battle.2.save`, `battle.3.save` and so on.
pub fn sibling(path: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let numbered = path.with_extension(number.to_string());
        numbered.with_added_extension(path.extension().unwrap_or_default())
    };
    let mut names = (2..).map(numbered);
    names
        .find(|it| it.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// All that it takes to begin the battle, as often as is wanted.
pub struct Start {
    pub edition: Edition,
    /// The save's `--set` values that these packs have no place for.
    dropped: Vec<Dropped>,
    from: Origin,
}

enum Origin {
    Scenario(Scenario),
    Save(Box<BattleSnapshot>),
}

impl Start {
    /// Reads the packs afresh, and reports what looks wrong in them.
    pub fn load(
        tools: &Arc<Tools>,
        args: &Args,
        save: Option<&Save>,
    ) -> Result<(Self, Rules), Error> {
        Self::under(Edition::read(tools, &args.battle.packs)?, args, save)
    }

    /// A save's `--set` values go under those of the edition, less any that no longer fit.
    pub fn under(
        mut edition: Edition,
        args: &Args,
        save: Option<&Save>,
    ) -> Result<(Self, Rules), Error> {
        let (mut rules, mut dropped) = (edition.compile()?, Vec::new());
        let saved = save.into_iter().flat_map(|it| &it.set);
        let saved = saved.filter(|(key, _)| edit::value(&edition.options, key).is_none());
        let saved = Vec::from_iter(saved.cloned());
        if !saved.is_empty() {
            edition.options.set.splice(0..0, saved);
            let (with_saved, unset) = edition.compile_forgivingly()?;
            rules = with_saved;
            dropped.extend(unset.iter().map(|it| it.dropped("the save's")));
        }
        let from = match save {
            Some(save) => Origin::Save(Box::new(save.snapshot.clone())),
            None => Origin::Scenario(edition.scenario(&rules, args.battle.scenario.as_deref())?),
        };
        terminal::report_all(&rules.warnings());
        let start = Self {
            edition,
            dropped,
            from,
        };
        Ok((start, rules))
    }

    pub fn scenario(&self) -> Option<&Scenario> {
        match &self.from {
            Origin::Scenario(scenario) => Some(scenario),
            Origin::Save(_) => None,
        }
    }

    pub fn battle(&self, args: &Args, rules: Rules) -> Result<Battle, Error> {
        let trace = args.needs_events() || !args.json;
        let snapshot = match &self.from {
            Origin::Scenario(scenario) => {
                let seed = args.battle.seed.unwrap_or(scenario.seed());
                return Battle::start(rules, Some(scenario), seed, trace);
            }
            Origin::Save(snapshot) => snapshot,
        };
        let mut battle = Battle::resume(rules, (**snapshot).clone(), trace)?;
        (self.dropped.iter()).for_each(|it| battle.parts_mut().0.report_dropped(it.clone()));
        match self.contradiction(args, &battle)? {
            Some(problem) => Err(Error::Usage(problem)),
            None => Ok(battle),
        }
    }

    /// A flag that asks for another battle than the one saved.
    fn contradiction(&self, args: &Args, battle: &Battle) -> Result<Option<String>, Error> {
        let named = args.battle.scenario.as_deref();
        let named = named
            .map(|it| Scenario::find(&self.edition.packs, Some(it)))
            .transpose()?;
        let (scenario, seed, tick) = (
            battle.books().scenario(),
            battle.books().seed(),
            battle.tick(),
        );
        Ok(if named.is_some_and(|it| it.name != scenario) {
            Some(format!(
                "the save is of the scenario `{scenario}`; leave out --scenario"
            ))
        } else if args.battle.seed.is_some_and(|it| it != seed) {
            Some(format!("the save has the seed {seed}; leave out --seed"))
        } else if args.ticks.is_some_and(|it| it < tick) {
            Some(format!(
                "the save is at tick {tick}, and --ticks counts from the battle's start"
            ))
        } else {
            None
        })
    }
}
