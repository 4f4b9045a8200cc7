//! What the battles add up to. These types are also the `--json` document.

use std::collections::BTreeMap;

use serde::Serialize;

use super::careers::Career;
use super::statistics::{self, Interval};
use super::trial::Trial;
use crate::tools::commands::errors::{HandlerError, blame};
use crate::tools::words::{clock, count, thousands, worth};

/// All the battles of the baseline, or of one variant.
#[derive(Serialize)]
pub struct Side {
    pub label: String,
    /// The battles in which a handler failed.
    pub faulty: usize,
    /// The battles that `--ticks` stopped before their end.
    pub cut_short: usize,
    /// The battles that ran out of the scenario's time.
    pub timed_out: usize,
    pub win_rate: Interval,
    pub draw_rate: f64,
    pub surviving_value: f64,
    pub ticks: f64,
    /// Every type together.
    pub ranks: Ranks,
    pub ranks_by_type: BTreeMap<String, Ranks>,
    /// Ticks in a second.
    #[serde(skip)]
    pub rate: u32,
    #[serde(skip)]
    trials: Vec<Trial>,
}

/// How far the units that could be promoted got.
#[derive(Serialize)]
pub struct Ranks {
    pub units: usize,
    pub reached: Vec<Reached>,
}

#[derive(Serialize)]
pub struct Reached {
    pub rank: u32,
    /// Of the units that began below this rank; `None` if none did.
    pub share: Option<f64>,
    /// From entering the battle, among those that got there.
    pub median_ticks: Option<u64>,
}

/// A variant against the baseline, seed by seed.
#[derive(Serialize)]
pub struct Comparison {
    pub win_rate_change: Interval,
    pub surviving_value_change: Interval,
    pub ticks_change: Interval,
    /// Pairs whose winner, surviving value or length differ.
    pub battles_changed: usize,
    pub variant: Side,
}

pub struct Summary {
    pub scenario: String,
    /// The first house, whose wins and surviving value are counted.
    pub house: String,
    pub first_seed: u64,
    pub battles: usize,
    pub baseline: Side,
    /// One, or with `--sweep` one for each value.
    pub comparisons: Vec<Comparison>,
    pub errors: Vec<HandlerError>,
}

impl Side {
    pub fn new(label: String, trials: Vec<Trial>, rate: u32) -> Self {
        let mean =
            |of: &dyn Fn(&Trial) -> f64| trials.iter().map(of).sum::<f64>() / trials.len() as f64;
        let careers: Vec<&Career> = trials.iter().flat_map(|it| &it.careers).collect();
        let mut by_type: BTreeMap<&str, Vec<&Career>> = BTreeMap::new();
        for career in &careers {
            by_type.entry(&career.unit_type).or_default().push(career);
        }
        let battles = |are: fn(&Trial) -> bool| trials.iter().filter(|it| are(it)).count();
        Self {
            label,
            rate,
            faulty: battles(|it| it.faulty),
            cut_short: battles(|it| it.cut_short),
            timed_out: battles(|it| it.timed_out),
            win_rate: statistics::rate(battles(|it| it.won), trials.len()),
            draw_rate: mean(&|it| f64::from(it.drawn)),
            surviving_value: mean(&|it| Measure::SurvivingValue.of(it)),
            ticks: mean(&|it| Measure::Length.of(it)),
            ranks: Ranks::new(&careers),
            ranks_by_type: (by_type.iter())
                .map(|(id, careers)| ((*id).to_owned(), Ranks::new(careers)))
                .collect(),
            trials,
        }
    }

    pub fn samples(&self, measure: Measure) -> Vec<f64> {
        self.trials.iter().map(|it| measure.of(it)).collect()
    }

    pub fn mean(&self, measure: Measure) -> f64 {
        match measure {
            Measure::WinRate => self.win_rate.estimate,
            Measure::SurvivingValue => self.surviving_value,
            Measure::Length => self.ticks,
        }
    }
}

impl Ranks {
    fn new(careers: &[&Career]) -> Self {
        let top = careers.iter().map(|it| it.top_rank).max().unwrap_or(0);
        let reached = (1..=top).map(|rank| {
            let could = |it: &&&Career| it.first_rank < rank && rank <= it.top_rank;
            let able: Vec<_> = careers.iter().filter(could).collect();
            let mut times: Vec<u64> = able.iter().filter_map(|it| it.ticks_to(rank)).collect();
            times.sort_unstable();
            Reached {
                rank,
                share: (!able.is_empty()).then(|| times.len() as f64 / able.len() as f64),
                median_ticks: times.get(times.len() / 2).copied(),
            }
        });
        Self {
            units: careers.len(),
            reached: reached.collect(),
        }
    }
}

impl Reached {
    /// `12.5% at 0:21`.
    pub fn label(&self, rate: u32) -> String {
        match (self.share, self.median_ticks) {
            (None, _) => "-".to_owned(),
            (_, None) => "none".to_owned(),
            (Some(share), Some(ticks)) => {
                format!("{:.1}% at {}", share * 100.0, clock(ticks, rate))
            }
        }
    }
}

impl Comparison {
    pub fn new(baseline: &Side, variant: Side) -> Self {
        let count = |wanted: fn(&Trial, &Trial) -> bool| {
            let pairs = baseline.trials.iter().zip(&variant.trials);
            pairs.filter(|(old, new)| wanted(old, new)).count()
        };
        let change = |measure| {
            statistics::mean_change(&baseline.samples(measure), &variant.samples(measure))
        };
        Self {
            win_rate_change: statistics::rate_change(
                count(|old, new| new.won && !old.won),
                count(|old, new| old.won && !new.won),
                baseline.trials.len(),
            ),
            surviving_value_change: change(Measure::SurvivingValue),
            ticks_change: change(Measure::Length),
            battles_changed: count(|old, new| {
                old.drawn != new.drawn || Measure::ALL.iter().any(|it| it.of(old) != it.of(new))
            }),
            variant,
        }
    }

    pub fn change(&self, measure: Measure) -> Interval {
        match measure {
            Measure::WinRate => self.win_rate_change,
            Measure::SurvivingValue => self.surviving_value_change,
            Measure::Length => self.ticks_change,
        }
    }
}

impl Summary {
    /// What a reader must know before any figure.
    pub fn caveats(&self) -> Vec<String> {
        let variants = self.comparisons.iter().map(|it| &it.variant);
        let sides: Vec<_> = [&self.baseline].into_iter().chain(variants).collect();
        let share = |of: fn(&Side) -> usize, what: &str| {
            let battles: usize = sides.iter().map(|it| of(it)).sum();
            let all = count(self.battles * sides.len(), "battle");
            (battles > 0).then(|| format!("{} of {all} {what}.", thousands(battles as i64)))
        };
        let faulty = share(
            |it| it.faulty,
            "had a handler fail, so the figures are not those of the rules as written",
        );
        let failures = self.errors.iter().map(|it| {
            let times = count(it.count as usize, "time");
            format!("{}, {times}.", blame(&it.bonus, &it.diagnostic))
        });
        let cut_short = share(
            |it| it.cut_short,
            "were cut short by --ticks, and count as draws",
        );
        let timed_out = share(
            |it| it.timed_out,
            "ran out of the scenario's time, and count as draws",
        );
        faulty
            .into_iter()
            .chain(failures)
            .chain(cut_short)
            .chain(timed_out)
            .collect()
    }

    /// Why the battles cannot say how a measure changes, if they cannot.
    fn flaw(&self, comparison: &Comparison, measure: Measure) -> Option<&'static str> {
        let sides = [&self.baseline, &comparison.variant];
        if sides.iter().any(|it| it.faulty > 0) {
            return Some("handlers failed");
        }
        let is_cut = sides.iter().any(|it| it.cut_short > 0);
        // What is left of an army at one tick can still be compared.
        let is_lower_or_higher = !comparison.change(measure).covers(0.0);
        let stands = measure == Measure::SurvivingValue && is_lower_or_higher;
        (is_cut && !stands).then_some("cut short")
    }

    /// Whether a change stands out from the noise, in a word or two.
    pub fn verdict(&self, comparison: &Comparison, measure: Measure) -> &'static str {
        let change = comparison.change(measure);
        self.flaw(comparison, measure).unwrap_or(match change {
            _ if change.covers(0.0) => "within noise",
            _ if change.estimate > 0.0 => "higher",
            _ => "lower",
        })
    }

    /// What a comparison shows, in a sentence.
    pub fn conclusion(&self, comparison: &Comparison) -> String {
        if let Some(flaw) = self.flaw(comparison, Measure::WinRate) {
            let (changed, battles) = (comparison.battles_changed, self.battles);
            return format!(
                "No conclusion ({flaw}). As far as they went, {changed} of {battles} battles differed."
            );
        }
        if comparison.battles_changed == 0 {
            return "No difference: every battle ended the same way, so any change is within noise."
                .to_owned();
        }
        let finding = |measure: &Measure| {
            let change = comparison.change(*measure);
            let (house, up) = (&self.house, change.estimate > 0.0);
            let pick = |more, less| if up { more } else { less };
            (!change.covers(0.0)).then(|| match measure {
                Measure::WinRate => format!("{house} wins {} often", pick("more", "less")),
                Measure::SurvivingValue => {
                    format!("{house} keeps {} of its army", pick("more", "less"))
                }
                Measure::Length => format!("battles are {}", pick("longer", "shorter")),
            })
        };
        let findings: Vec<_> = Measure::ALL.iter().filter_map(finding).collect();
        let changed = format!(
            "{} of {} battles ended differently",
            comparison.battles_changed, self.battles
        );
        if findings.is_empty() {
            format!("{changed}, but every change is within noise. More --battles may tell.")
        } else {
            format!("{changed}. In the variant {}.", findings.join(", "))
        }
    }

    pub fn last_seed(&self) -> u64 {
        self.first_seed.wrapping_add(self.battles as u64 - 1)
    }
}

/// One of the figures compared, and how people read it.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    WinRate,
    SurvivingValue,
    Length,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::WinRate, Self::SurvivingValue, Self::Length];

    fn of(self, trial: &Trial) -> f64 {
        match self {
            Self::WinRate => f64::from(trial.won),
            Self::SurvivingValue => trial.surviving_value,
            Self::Length => trial.ticks as f64,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::WinRate => "Win rate",
            Self::SurvivingValue => "Surviving value",
            Self::Length => "Battle length",
        }
    }

    /// `rate` is the ticks in a second.
    pub fn level(self, figure: f64, rate: u32) -> String {
        match self {
            Self::WinRate => format!("{:.1}%", figure * 100.0),
            Self::SurvivingValue => worth(figure),
            Self::Length => format!("{:.1} s", figure / f64::from(rate)),
        }
    }

    /// A change, with its sign.
    pub fn step(self, change: f64, rate: u32) -> String {
        let size = match self {
            Self::WinRate => format!("{:.1} pts", change.abs() * 100.0),
            _ => self.level(change.abs(), rate),
        };
        match change {
            ..0.0 => format!("-{size}"),
            0.0 => size,
            _ => format!("+{size}"),
        }
    }

    pub fn range(self, change: Interval, rate: u32) -> String {
        if change.low.is_finite() {
            format!(
                "{} to {}",
                self.step(change.low, rate),
                self.step(change.high, rate)
            )
        } else {
            "too few battles".to_owned()
        }
    }
}
