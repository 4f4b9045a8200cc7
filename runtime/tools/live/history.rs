//! Each house's army value over time, in a bounded number of samples.

use serde::Serialize;

use crate::tools::battle::Battle;
use crate::tools::views::Views;

/// About one for every third pixel of a chart.
const MOST_SAMPLES: usize = 400;

#[derive(Serialize)]
pub struct Sample {
    tick: u64,
    values: Vec<f64>,
}

pub struct History {
    samples: Vec<Sample>,
    spacing: u64,
}

impl History {
    pub fn new(battle: &Battle) -> Self {
        let mut history = Self {
            samples: Vec::new(),
            spacing: u64::from(battle.rate() / 3).max(1),
        };
        history.watch(battle);
        history
    }

    /// Takes a sample if one is due, and this tick has none yet.
    pub fn watch(&mut self, battle: &Battle) {
        let tick = battle.tick();
        let is_due = tick.is_multiple_of(self.spacing) || battle.outcome().is_some();
        if !is_due || self.samples.last().is_some_and(|last| last.tick >= tick) {
            return;
        }
        if self.samples.len() >= MOST_SAMPLES {
            self.spacing *= 2;
            self.samples
                .retain(|it| it.tick.is_multiple_of(self.spacing));
        }
        let values = battle.houses().iter().map(|it| it.army_value).collect();
        self.samples.push(Sample { tick, values });
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.samples.retain(|it| it.tick <= tick);
    }

    /// The greatest army value that any house has had.
    pub fn greatest(&self) -> f64 {
        let values = self.samples.iter().flat_map(|it| &it.values);
        values.copied().fold(0.0, f64::max)
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }
}
