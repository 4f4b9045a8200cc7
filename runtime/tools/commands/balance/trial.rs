//! The fighting of many battles, on all cores.
//!
//! A battle depends only on its variant and its seed, and results are kept in the order of seeds,
//! so the number of threads changes nothing.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::{Diagnostic, Error};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::careers::{self, Career, Roll};
use crate::tools::battle::Battle;
use crate::tools::commands::errors::HandlerError;
use crate::tools::game::Scenario;
use crate::tools::live::Edition;
use crate::tools::setup::STACK_BYTES;
use crate::tools::strain::Strain;
use crate::tools::terminal;
use crate::tools::views::Views;

/// Battles fought on one compilation of the packs.
const BATCH: usize = 8;

pub struct Variant {
    pub label: String,
    pub edition: Edition,
}

pub struct Plan {
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    pub scenario: Scenario,
    pub first_seed: u64,
    pub battles: usize,
    pub last_tick: u64,
}

/// How one battle went for the first house.
pub struct Trial {
    pub won: bool,
    pub drawn: bool,
    /// It was stopped by `--ticks` before its end.
    pub cut_short: bool,
    /// The scenario's time ran out.
    pub timed_out: bool,
    /// A handler failed in it.
    pub faulty: bool,
    pub surviving_value: f64,
    pub ticks: u64,
    /// Of every house's units that have ranks to earn.
    pub careers: Vec<Career>,
}

/// Some battles in the order of their seeds, and the ways in which handlers failed in them.
#[derive(Default)]
struct Fought {
    trials: Vec<Trial>,
    errors: Vec<HandlerError>,
}

impl Fought {
    fn and(mut self, later: Self) -> Self {
        self.trials.extend(later.trials);
        self.errors = HandlerError::merged(self.errors.into_iter().chain(later.errors));
        self
    }
}

impl Plan {
    /// Each variant's trials, and the ways in which handlers failed.
    pub fn fight(
        &self,
        threads: Option<u16>,
    ) -> anyhow::Result<(Vec<Vec<Trial>>, Vec<HandlerError>)> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        let pool = pool.num_threads(threads.map_or(0, usize::from)).build()?;
        let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} battles, {eta} left")?;
        let bar = ProgressBar::new((self.variants.len() * self.battles) as u64).with_style(style);
        let seeds = (0..self.battles as u64).map(|at| self.first_seed.wrapping_add(at));
        let seeds: Vec<u64> = seeds.collect();
        // Said at once, since it may be hours until such battles end.
        let named = Mutex::new(HashSet::new());
        let warn = |(bonus, warning): (String, Diagnostic)| {
            if named
                .lock()
                .is_ok_and(|mut it| it.len() < terminal::MOST_REPORTED && it.insert(bonus))
            {
                bar.suspend(|| terminal::report(&warning));
            }
        };
        let fight_variant = |variant| {
            let batches = seeds
                .par_chunks(BATCH)
                .map(|seeds| self.batch(variant, seeds, &bar, &warn));
            batches.try_reduce(Fought::default, |a, b| Ok(a.and(b)))
        };
        let fought: Result<Vec<Fought>, Error> =
            pool.install(|| self.variants.par_iter().map(fight_variant).collect());
        bar.finish_and_clear();
        let (mut trials, errors): (Vec<_>, Vec<_>) =
            fought?.into_iter().map(|it| (it.trials, it.errors)).unzip();
        let errors = HandlerError::merged(errors.into_iter().flatten());
        careers::keep_promotable(trials.iter_mut().flatten().map(|it| &mut it.careers));
        Ok((trials, errors))
    }

    fn batch(
        &self,
        variant: &Variant,
        seeds: &[u64],
        bar: &ProgressBar,
        warn: &impl Fn((String, Diagnostic)),
    ) -> Result<Fought, Error> {
        let rules = variant.edition.compile()?;
        let mut fought = Fought::default();
        for &seed in seeds {
            let mut battle = Battle::start(rules.clone(), Some(&self.scenario), seed, false)?;
            fought = fought.and(Fought {
                trials: vec![Trial::fight(&mut battle, self.last_tick, warn)],
                errors: HandlerError::all_in(&battle).collect(),
            });
            bar.inc(1);
        }
        Ok(fought)
    }
}

impl Trial {
    fn fight(battle: &mut Battle, last_tick: u64, warn: &impl Fn((String, Diagnostic))) -> Self {
        let mut strain = Strain::default();
        strain.check(battle.runtime());
        let mut roll = Roll::new(battle);
        while battle.outcome().is_none() && battle.tick() < last_tick {
            battle.step();
            battle.take_records();
            roll.call(battle);
            strain.check(battle.runtime()).into_iter().for_each(warn);
        }
        let house = battle.houses().swap_remove(0);
        let winners = battle.outcome().map_or(Vec::new(), |it| it.winners);
        Self {
            won: winners.contains(&house.name),
            drawn: winners.is_empty(),
            cut_short: battle.outcome().is_none(),
            timed_out: battle.outcome().is_some()
                && winners.is_empty()
                && battle
                    .books()
                    .last_tick()
                    .is_some_and(|it| battle.tick() >= it),
            faulty: !battle.runtime().failures().is_empty(),
            surviving_value: house.army_value,
            ticks: battle.tick(),
            careers: roll.close(),
        }
    }
}
