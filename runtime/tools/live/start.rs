//! Where a battle starts: from a scenario, or from a save.

use super::{Edition, Live, edit};
use crate::tools::battle::{Battle, BattleSnapshot, Rules, Save};
use crate::tools::game::{Host, Scenario};
use crate::tools::setup::BattleArgs;
use crate::{Dropped, Error};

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
    /// A save's `--set` values go under those of the edition, less any that no longer fit.
    pub fn new(
        mut edition: Edition,
        args: &BattleArgs,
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
            None => Origin::Scenario(edition.scenario(&rules, args.scenario.as_deref())?),
        };
        let start = Self {
            edition,
            dropped,
            from,
        };
        Ok((start, rules))
    }

    /// Takes a battle that began here, to edit it.
    pub fn live(self, args: &BattleArgs, battle: Battle) -> Live {
        let mut args = args.clone();
        let scenario = match self.from {
            Origin::Scenario(scenario) => Some(scenario),
            Origin::Save(_) => {
                // A restart or a replay fights the same battle from its beginning.
                args.scenario
                    .get_or_insert_with(|| battle.books().scenario().to_owned());
                args.seed = Some(battle.books().seed());
                None
            }
        };
        Live::new(&args, self.edition, scenario, battle)
    }

    pub fn battle(&self, args: &BattleArgs, rules: Rules, trace: bool) -> Result<Battle, Error> {
        let snapshot = match &self.from {
            Origin::Scenario(scenario) => {
                let seed = args.seed.unwrap_or(scenario.seed());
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
    fn contradiction(&self, args: &BattleArgs, battle: &Battle) -> Result<Option<String>, Error> {
        let named = args.scenario.as_deref();
        let named = named
            .map(|it| Scenario::find(&self.edition.packs, Some(it)))
            .transpose()?;
        let (scenario, seed) = (battle.books().scenario(), battle.books().seed());
        Ok(if named.is_some_and(|it| it.name != scenario) {
            Some(format!(
                "the save is of the scenario `{scenario}`; leave out --scenario"
            ))
        } else if args.seed.is_some_and(|it| it != seed) {
            Some(format!("the save has the seed {seed}; leave out --seed"))
        } else {
            None
        })
    }
}
