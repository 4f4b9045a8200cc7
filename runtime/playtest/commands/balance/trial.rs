//! The fighting of many battles, on all cores.
//!
//! A battle depends only on its variant and its seed, and results are kept in the order of seeds,
//! so the number of threads changes nothing.

use brevet::{Error, Options, Packs, Runtime, UnitId};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::arena::{Battle, Rules, Scenario};
use crate::commands::run::errors::HandlerError;

/// Deep Lua recursion needs more than a thread gets by default.
const STACK_BYTES: usize = 8 << 20;
/// Battles fought on one compilation of the packs.
const BATCH: usize = 8;

pub struct Variant {
    pub label: String,
    pub packs: Packs,
    pub options: Options,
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
    pub surviving_value: i64,
    pub ticks: u64,
    /// Of every house's units that have ranks to earn.
    pub careers: Vec<Career>,
    errors: Vec<HandlerError>,
}

/// One unit's time as one type.
pub struct Career {
    pub unit_type: String,
    pub first_rank: u32,
    pub top_rank: u32,
    began: u64,
    /// Its age at each promotion.
    promotions: Vec<u64>,
}

impl Career {
    fn begin(runtime: &Runtime, unit: UnitId) -> Option<Self> {
        let unit_type = runtime.type_of(unit)?;
        Some(Self {
            unit_type: unit_type.to_owned(),
            first_rank: runtime.rank(unit),
            top_rank: runtime.program().thresholds(unit_type).len() as u32,
            began: runtime.tick(),
            promotions: Vec::new(),
        })
    }

    pub fn ticks_to(&self, rank: u32) -> Option<u64> {
        let earned = rank.checked_sub(self.first_rank + 1)?;
        self.promotions.get(earned as usize).copied()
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
        let fight_variant = |variant| {
            let batches = seeds
                .par_chunks(BATCH)
                .map(|seeds| self.batch(variant, seeds, &bar));
            let batches: Vec<_> = batches.collect::<Result<_, Error>>()?;
            Ok(batches.into_iter().flatten().collect())
        };
        let fought: Result<Vec<Vec<Trial>>, Error> =
            pool.install(|| self.variants.par_iter().map(fight_variant).collect());
        bar.finish_and_clear();
        let (mut trials, mut errors) = (fought?, Vec::new());
        for trial in trials.iter_mut().flatten() {
            (trial.errors.drain(..)).for_each(|it| it.add_to(&mut errors));
        }
        Ok((trials, errors))
    }

    fn batch(
        &self,
        variant: &Variant,
        seeds: &[u64],
        bar: &ProgressBar,
    ) -> Result<Vec<Trial>, Error> {
        let mut rules = Rules::load(&variant.packs, &variant.options)?;
        let mut trials = Vec::new();
        for &seed in seeds {
            let mut battle = Battle::start(rules, &self.scenario, seed, false)?;
            trials.push(Trial::fight(&mut battle, self.last_tick));
            rules = battle.into_rules();
            bar.inc(1);
        }
        Ok(trials)
    }
}

impl Trial {
    fn fight(battle: &mut Battle, last_tick: u64) -> Self {
        let mut roll = Roll::default();
        roll.call(battle.runtime());
        while battle.outcome().is_none() && battle.tick() < last_tick {
            battle.step();
            battle.take_records();
            roll.call(battle.runtime());
        }
        let house = battle.houses().swap_remove(0);
        let winners = battle.outcome().map_or(&[][..], |it| &it.winners);
        roll.ended
            .extend(roll.serving.into_iter().map(|(_, career)| career));
        roll.ended.retain(|it| it.first_rank < it.top_rank);
        Self {
            won: winners.contains(&house.name),
            drawn: winners.is_empty(),
            surviving_value: house.army_value,
            ticks: battle.tick(),
            careers: roll.ended,
            errors: HandlerError::all_in(battle).collect(),
        }
    }
}

/// Follows each unit's rank from tick to tick, which costs less than recording every event.
#[derive(Default)]
struct Roll {
    /// Ids count up from 1, so any unit after this one is new.
    newest: u32,
    serving: Vec<(UnitId, Career)>,
    /// The careers of units that have died, or turned into another type.
    ended: Vec<Career>,
}

impl Roll {
    fn call(&mut self, runtime: &Runtime) {
        while let Some(career) = Career::begin(runtime, UnitId(self.newest + 1)) {
            self.newest += 1;
            self.serving.push((UnitId(self.newest), career));
        }
        for (unit, career) in &mut self.serving {
            let age = runtime.tick() - career.began;
            if runtime.type_of(*unit) != Some(&career.unit_type)
                && let Some(next) = Career::begin(runtime, *unit)
            {
                // Where veterancy works by replacement, this is the old type's next rank.
                career.promotions.push(age);
                self.ended.push(std::mem::replace(career, next));
            }
            let earned = runtime.rank(*unit).saturating_sub(career.first_rank) as usize;
            (career.promotions).resize(earned.max(career.promotions.len()), age);
        }
        let dead = self
            .serving
            .extract_if(.., |(unit, _)| !runtime.alive(*unit));
        self.ended.extend(dead.map(|(_, career)| career));
    }
}
