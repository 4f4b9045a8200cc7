//! Ore fields. None is ever taken away, so a unit may know one by its index.

use serde::{Deserialize, Serialize};

use crate::arena::figures::THOUSANDTHS;
use crate::arena::geometry::{Point, leptons};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OreField {
    pub at: Point,
    pub radius: i32,
    /// In thousandths.
    pub ore: i64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct OreFields(Vec<OreField>);

impl OreFields {
    pub fn all(&self) -> &[OreField] {
        &self.0
    }

    /// `radius` is in cells, and `ore` is whole.
    pub fn add(&mut self, at: Point, radius: f64, ore: i64) {
        let (radius, ore) = (leptons(radius), ore * THOUSANDTHS);
        self.0.push(OreField { at, radius, ore });
    }

    /// The index of the nearest that is not bare.
    pub fn nearest(&self, at: Point) -> Option<usize> {
        let fields = (0..self.0.len()).filter(|index| self.0[*index].ore > 0);
        fields.min_by_key(|index| self.0[*index].at.distance(at))
    }

    /// Takes up to so many thousandths, and says how many it took.
    pub fn take(&mut self, index: usize, most: i64) -> i64 {
        let taken = most.min(self.0[index].ore);
        self.0[index].ore -= taken;
        taken
    }
}
