//! Names the bonuses that stay within their budgets, but do too much for a battle in real time.
//!
//! It goes by fuel and not by the clock, so a slow machine gets no bonus blamed, and it only reads
//! the match.

use std::collections::{HashMap, HashSet};

use super::words::thousands;
use crate::{Diagnostic, Runtime, Work};

/// At the dearest, so much fuel takes about a second.
const FUEL_A_SECOND: u64 = 60_000_000;
/// In a huge battle scripts may take so much a tick for each unit, several times the shipped packs' need.
const FUEL_A_UNIT: u64 = 200;
/// When many share the load, only the heaviest few are named at one look.
const MOST_NAMED: usize = 5;

/// It looks after each of the first ticks, then ever less often, down to once a game second.
#[derive(Default)]
pub struct Strain {
    /// The fingerprint of the code that it watches.
    code: u64,
    named: HashSet<String>,
    last: Option<Look>,
}

struct Look {
    tick: u64,
    /// How many there have been since the counts began.
    number: u32,
    /// By bonus: its fuel so far, and what it took a tick since the look before.
    bonuses: HashMap<String, (u64, u64)>,
    /// The ticks since the look before.
    span: u64,
}

/// By bonus: its fuel since the match began, or was last reloaded, resumed or rewound.
pub fn fuel(runtime: &Runtime) -> HashMap<String, u64> {
    (runtime.work().into_iter().map(|it| (it.bonus, it.fuel))).collect()
}

impl Strain {
    /// Call it between ticks. Gives a warning for each bonus, once until the code changes.
    pub fn check(&mut self, runtime: &Runtime) -> Vec<(String, Diagnostic)> {
        let (tick, program) = (runtime.tick(), runtime.program());
        let rate = u64::from(program.vocabulary().ticks_per_second());
        if self.code != program.fingerprint() {
            *self = Self {
                code: program.fingerprint(),
                ..Self::default()
            };
        }
        self.last.take_if(|last| tick < last.tick);
        let is_due =
            |last: &Look| tick - last.tick >= rate.min(1 << last.number.saturating_sub(1).min(16));
        if !self.last.as_ref().is_none_or(is_due) {
            return Vec::new();
        }
        let (work, last) = (runtime.work(), self.last.take());
        let span = last.as_ref().map_or(0, |it| tick - it.tick);
        let before = |bonus: &str| {
            last.as_ref()
                .and_then(|it| it.bonuses.get(bonus))
                .copied()
                .unwrap_or_default()
        };
        let pace = |it: &Work| {
            it.fuel
                .saturating_sub(before(&it.bonus).0)
                .checked_div(span)
                .unwrap_or(0)
        };
        // A burst in one span holds nothing up for long.
        let lasting = Vec::from_iter(
            work.iter()
                .map(|it| (pace(it).min(before(&it.bonus).1), it)),
        );
        let ticks = span + last.as_ref().map_or(0, |it| it.span);
        // So that the first few ticks must add up to a second of work, too.
        let allowed =
            (FUEL_A_SECOND / ticks.clamp(1, rate)).max(FUEL_A_UNIT * runtime.unit_count() as u64);
        let warnings = self.name_heaviest(runtime, lasting, allowed, FUEL_A_SECOND / rate);
        self.last = Some(Look {
            tick,
            number: last.as_ref().map_or(0, |it| it.number.saturating_add(1)),
            bonuses: (work
                .iter()
                .map(|it| (it.bonus.clone(), (it.fuel, pace(it)))))
            .collect(),
            span,
        });
        warnings
    }

    /// Those without which the rest would be within what is `allowed`. All figures are for one tick.
    fn name_heaviest(
        &mut self,
        runtime: &Runtime,
        mut paces: Vec<(u64, &Work)>,
        allowed: u64,
        room: u64,
    ) -> Vec<(String, Diagnostic)> {
        let total: u64 = paces.iter().map(|it| it.0).sum();
        if total <= allowed {
            return Vec::new();
        }
        paces.sort_by_key(|(pace, it)| (std::cmp::Reverse(*pace), &it.bonus));
        let (mut rest, mut warnings) = (total, Vec::new());
        for (
            pace,
            Work {
                bonus, location, ..
            },
        ) in paces.into_iter().take(MOST_NAMED)
        {
            if rest <= allowed {
                break;
            }
            rest -= pace;
            // One that runs over its budget has been named by that error.
            let has_overrun = (runtime.failures().iter())
                .any(|it| it.bonus == *bonus && it.diagnostic.is_overrun());
            if has_overrun || !self.named.insert(bonus.clone()) {
                continue;
            }
            let message = format!(
                "`{bonus}` does too much for a battle in real time: {} fuel a tick, {:.0}% of all that scripts do",
                thousands(pace as i64),
                pace as f64 * 100.0 / total as f64
            );
            let help = format!(
                "real time leaves about {} a tick for all scripts: run it less often (`every`) or on fewer units, or keep in `self.state` what it works out again and again",
                thousands(room as i64)
            );
            let warning = Diagnostic::warning(message).help(help).at(location.clone());
            warnings.push((bonus.clone(), runtime.program().packs().quote(warning)));
        }
        warnings
    }
}
