//! Where a battle starts, from a scenario or a save, and the writing of saves.

use std::path::{Path, PathBuf};

use brevet::{Diagnostic, Dropped, Error, Options, Packs};
use serde::{Deserialize, Serialize};

use super::setup::Loaded;
use super::{Args, outputs};
use crate::arena::{Battle, BattleSnapshot, Rules, Scenario, State};
use crate::library;

/// The command's part of a save file, beside the runtime's.
#[derive(Serialize, Deserialize)]
struct Host {
    /// The `--set` values in force, without which it would go on under other rules.
    set: Vec<(String, String)>,
    world: State,
}

pub struct Save {
    set: Vec<(String, String)>,
    pub snapshot: BattleSnapshot,
}

impl Save {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (runtime, Host { set, world }) = brevet::read_save(path)?;
        let snapshot = BattleSnapshot { runtime, world };
        Ok(Self { set, snapshot })
    }

    pub fn write(path: &Path, battle: &Battle, options: &Options) -> Result<(), Error> {
        let BattleSnapshot { runtime, world } = battle.snapshot();
        let set = options.set.clone();
        brevet::write_save(path, &runtime, &Host { set, world })
    }
}

/// The save that `--resume` names.
pub fn read(args: &Args) -> Result<Option<Save>, Error> {
    args.resume.as_deref().map(Save::read).transpose()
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
    pub packs: Packs,
    pub options: Options,
    /// The save's `--set` values that these packs have no place for.
    pub dropped: Vec<Dropped>,
    from: Origin,
}

enum Origin {
    Scenario(Box<Scenario>),
    Save(Box<BattleSnapshot>),
}

impl Start {
    /// Reads the packs afresh.
    pub fn load(args: &Args, save: Option<&Save>) -> Result<(Self, Rules), Error> {
        let mut options = args.battle.packs.options();
        let mut dropped = Vec::new();
        let (packs, rules, from) = if let Some(save) = save {
            let packs = library::load(&args.battle.packs.packs)?;
            let rules = load_with_saved(&packs, &mut options, &save.set, &mut dropped)?;
            (packs, rules, Origin::Save(Box::new(save.snapshot.clone())))
        } else {
            let Loaded {
                packs,
                rules,
                scenario,
            } = args.battle.load()?;
            (packs, rules, Origin::Scenario(Box::new(scenario)))
        };
        let start = Self {
            packs,
            options,
            dropped,
            from,
        };
        Ok((start, rules))
    }

    pub fn compile(&self) -> Result<Rules, Error> {
        Rules::load(&self.packs, &self.options)
    }

    pub fn battle(&self, args: &Args, rules: Rules) -> Result<Battle, Error> {
        let trace = args.needs_events() || !args.json;
        let snapshot = match &self.from {
            Origin::Scenario(scenario) => return args.battle.start(rules, scenario, trace),
            Origin::Save(snapshot) => snapshot,
        };
        let mut battle = Battle::resume(rules, (**snapshot).clone(), trace)?;
        (self.dropped.iter()).for_each(|it| battle.report_dropped(it.clone()));
        match self.contradiction(args, &battle)? {
            Some(problem) => Err(Error::Usage(problem)),
            None => Ok(battle),
        }
    }

    /// A flag that asks for another battle than the one saved.
    fn contradiction(&self, args: &Args, battle: &Battle) -> Result<Option<String>, Error> {
        let named = args.battle.scenario.as_deref();
        let named = named
            .map(|it| Scenario::find(&self.packs, Some(it)))
            .transpose()?;
        let (scenario, seed, tick) = (battle.scenario_name(), battle.seed(), battle.tick());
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

/// Compiles with the save's `--set` values under the new ones, less any that no longer fit.
fn load_with_saved(
    packs: &Packs,
    options: &mut Options,
    saved: &[(String, String)],
    dropped: &mut Vec<Dropped>,
) -> Result<Rules, Error> {
    let mut rules = Rules::load(packs, options)?;
    for (key, value) in saved.iter().rev() {
        if options.set.iter().any(|(other, _)| other == key) {
            continue;
        }
        options.set.insert(0, (key.clone(), value.clone()));
        match Rules::load(packs, options) {
            Ok(with_it) => rules = with_it,
            Err(Error::Usage(why)) => {
                options.set.remove(0);
                let what = format!("the save's `--set {key}={value}`, which no longer applies");
                dropped.push(Dropped::new(
                    "setting",
                    key,
                    0,
                    Diagnostic::warning(what).help(why),
                ));
            }
            Err(other) => return Err(other),
        }
    }
    Ok(rules)
}
