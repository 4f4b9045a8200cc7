//! Estimates with 95% intervals.
//!
//! The textbook intervals shrink to nothing when few battles are fought or few pairs differ, which
//! is just when least is known. Each one here allows for what has not been seen yet.

use std::f64::consts::FRAC_PI_2;

use serde::Serialize;

/// The normal quantile that leaves 2.5% in each tail.
const Z: f64 = 1.959_963_984_540_054;

/// A figure, and the range in which the true one lies. An end that cannot be told is infinite,
/// which JSON shows as null.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn covers(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// A share of trials, by Wilson's score interval.
pub fn rate(hits: usize, trials: usize) -> Interval {
    let (n, estimate) = (trials as f64, hits as f64 / trials as f64);
    let centre = (hits as f64 + Z * Z / 2.0) / (n + Z * Z);
    let margin = Z * libm::sqrt(n * estimate * (1.0 - estimate) + Z * Z / 4.0) / (n + Z * Z);
    Interval {
        estimate,
        low: (centre - margin).clamp(0.0, estimate),
        high: (centre + margin).clamp(estimate, 1.0),
    }
}

/// The change in a rate, from the pairs that turned into wins and those that turned into losses.
///
/// This is the Bonett-Price interval, which counts one unseen pair of each kind.
pub fn rate_change(gained: usize, lost: usize, pairs: usize) -> Interval {
    let n = pairs as f64 + 2.0;
    let (up, down) = ((gained as f64 + 1.0) / n, (lost as f64 + 1.0) / n);
    let margin = Z * libm::sqrt((up + down - (up - down) * (up - down)) / n);
    Interval {
        estimate: (gained as f64 - lost as f64) / pairs as f64,
        low: (up - down - margin).max(-1.0),
        high: (up - down + margin).min(1.0),
    }
}

/// The mean of `variant - baseline`, pair by pair, by Student's t.
///
/// The spread counts two unseen pairs that differ as much as unrelated battles do.
pub fn mean_change(baseline: &[f64], variant: &[f64]) -> Interval {
    let changes: Vec<f64> = variant.iter().zip(baseline).map(|(v, b)| v - b).collect();
    let n = changes.len() as f64;
    let estimate = changes.iter().sum::<f64>() / n;
    let freedom = changes.len().checked_sub(1).filter(|it| *it > 0);
    let margin = freedom.map_or(f64::INFINITY, |freedom| {
        let unseen = 2.0 * (variance(baseline) + variance(variant));
        student(freedom) * libm::sqrt((variance(&changes) + unseen / (n - 1.0)) / n)
    });
    Interval {
        estimate,
        low: estimate - margin,
        high: estimate + margin,
    }
}

fn variance(sample: &[f64]) -> f64 {
    let n = sample.len() as f64;
    let mean = sample.iter().sum::<f64>() / n;
    sample
        .iter()
        .map(|it| (it - mean) * (it - mean))
        .sum::<f64>()
        / (n - 1.0)
}

/// The quantile of Student's t that leaves 2.5% in each tail. The statistics crates take their maths
/// from the platform.
fn student(freedom: usize) -> f64 {
    // With t = √ν tan θ the density is cos θ to the power ν − 1, which is integrated by parts.
    let area = |angle: f64| {
        let (sine, cosine) = libm::sincos(angle);
        let (mut area, mut power) = match freedom % 2 {
            1 => (angle, cosine),
            _ => (sine, cosine * cosine),
        };
        for order in (3 - freedom % 2..freedom).step_by(2).map(|it| it as f64) {
            area = (power * sine + (order - 1.0) * area) / order;
            power *= cosine * cosine;
        }
        area
    };
    let (wanted, mut low, mut high) = (0.95 * area(FRAC_PI_2), 0.0, FRAC_PI_2);
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = (low + high) / 2.0;
        *if area(middle) < wanted {
            &mut low
        } else {
            &mut high
        } = middle;
    }
    libm::sqrt(freedom as f64) * libm::tan(low)
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::*;

    /// The share of 2,000 seeded experiments whose interval holds the truth.
    fn coverage(truth: f64, experiment: impl Fn(&mut dyn FnMut() -> f64) -> Interval) -> f64 {
        let mut random = Pcg64::seed_from_u64(1);
        let mut uniform = || f64::from(random.next_u32()) / 4_294_967_296.0;
        let covered = (0..2000).filter(|_| experiment(&mut uniform).covers(truth));
        covered.count() as f64 / 2000.0
    }

    fn rate_change_coverage(pairs: usize, up: f64, down: f64) -> f64 {
        coverage(up - down, |uniform| {
            let rolls: Vec<f64> = (0..pairs).map(|_| uniform()).collect();
            let gained = rolls.iter().filter(|&&roll| roll < up).count();
            let lost = rolls.iter().filter(|&&roll| roll >= 1.0 - down).count();
            rate_change(gained, lost, pairs)
        })
    }

    /// Battles vary from 0 to 1, and a `share` of them gain up to 1 more in the variant.
    fn mean_change_coverage(pairs: usize, share: f64) -> f64 {
        coverage(share / 2.0, |uniform| {
            let baseline: Vec<f64> = (0..pairs).map(|_| uniform()).collect();
            let gain = |it: &f64| it + f64::from(uniform() < share) * uniform();
            mean_change(&baseline, &baseline.iter().map(gain).collect::<Vec<_>>())
        })
    }

    #[test]
    fn quantiles_are_those_of_the_printed_tables() {
        for (freedom, printed) in [
            (1, 12.706),
            (2, 4.303),
            (5, 2.571),
            (30, 2.042),
            (100_000, 1.960),
        ] {
            assert!((student(freedom) - printed).abs() < 0.0005, "{freedom}");
        }
    }

    #[test]
    fn intervals_cover_a_known_figure_about_95_times_in_100() {
        let wins = coverage(0.3, |uniform| {
            rate((0..200).filter(|_| uniform() < 0.3).count(), 200)
        });
        let shares = [
            wins,
            rate_change_coverage(200, 0.25, 0.10),
            rate_change_coverage(50, 0.2, 0.2),
            mean_change_coverage(200, 1.0),
        ];
        for share in shares {
            assert!((0.935..=0.97).contains(&share), "{shares:?}");
        }
    }

    #[test]
    fn few_battles_and_rare_changes_are_covered_too() {
        let shares = [
            rate_change_coverage(3, 0.5, 0.0),
            rate_change_coverage(10, 0.1, 0.0),
            rate_change_coverage(100, 0.01, 0.0),
            mean_change_coverage(3, 1.0),
            mean_change_coverage(50, 0.02),
        ];
        assert!(shares.iter().all(|&share| share >= 0.935), "{shares:?}");
    }

    #[test]
    fn seeing_no_change_does_not_prove_there_is_none() {
        let same = [3.0, 5.0, 4.0];
        for interval in [rate_change(0, 0, 100), mean_change(&same, &same)] {
            assert_eq!(interval.estimate, 0.0);
            assert!(interval.low < 0.0 && interval.high > 0.0);
        }
    }

    #[test]
    fn one_pair_tells_nothing() {
        assert!(rate_change(1, 0, 1).covers(0.0));
        assert!(mean_change(&[1.0], &[900.0]).covers(0.0));
    }
}
