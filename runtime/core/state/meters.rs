//! Meters. Each is a line in time, so regeneration costs nothing until someone looks.

use serde::{Deserialize, Serialize};

use super::{Belongings, Holder, View};
use crate::core::program::MeterSpec;

/// A meter of a unit or a house, as it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Meter {
    /// The name that a pack declared.
    pub name: String,
    /// From 0 to `max`.
    pub value: f64,
    /// Bonuses included.
    pub max: f64,
    /// Points a second.
    pub regen: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Level {
    /// At the tick `since`.
    value: f64,
    since: u64,
    max: f64,
    regen: f64,
    /// What a morph's lower maximum has cut off, for the way back.
    spare: f64,
}

/// A tick, and how many of those make a second.
type Time = (u64, u32);

impl Level {
    fn at(&self, (now, rate): Time) -> f64 {
        /// A sum of fractions that is this near a whole number is meant to be it.
        const DUST: f64 = 1e-7;
        let ticks = now.saturating_sub(self.since) as f64;
        let value = self.value + self.regen * ticks / f64::from(rate.max(1));
        let is_whole = (value - libm::round(value)).abs() < DUST;
        let value = if is_whole { libm::round(value) } else { value };
        value.min(self.max).max(0.0) + 0.0
    }
}

impl Belongings {
    fn place_of(&self, meter: usize) -> Result<usize, usize> {
        self.meters.binary_search_by_key(&meter, |it| it.0)
    }

    /// Follows a change of stats. In a morph, nothing is lost to a lower maximum.
    pub(super) fn fit_meters(&mut self, specs: &[MeterSpec], time: Time, is_morph: bool) {
        for (index, spec) in specs.iter().enumerate() {
            let (max, place) = (
                self.stat(spec.max.0, spec.max.1).max(0.0) + 0.0,
                self.place_of(index),
            );
            if max == 0.0 && place.is_err() {
                continue;
            }
            let fresh = Level {
                value: spec.start.unwrap_or(max).min(max),
                since: time.0,
                max,
                regen: self.stat(spec.regen.0, spec.regen.1),
                spare: 0.0,
            };
            let (Ok(at) | Err(at)) = place;
            let Some((_, old)) = self.meters.get_mut(at).filter(|_| place.is_ok()) else {
                self.meters.reserve_exact(1);
                self.meters.insert(at, (index, fresh));
                continue;
            };
            if old.max == max && (old.regen == fresh.regen || max == 0.0) {
                continue;
            }
            *old = if is_morph {
                let had = old.at(time) + old.spare;
                let (value, spare) = (had.min(max), (had - max).max(0.0));
                Level {
                    value,
                    spare,
                    ..fresh
                }
            } else if max == 0.0 {
                self.meters.remove(at);
                continue;
            } else if old.max == 0.0 {
                fresh
            } else {
                let (value, spare) = (old.at(time).min(max), old.spare);
                Level {
                    value,
                    spare,
                    ..fresh
                }
            };
        }
    }
}

impl View {
    pub(super) fn time(&self) -> Time {
        (self.tick, self.program.words.vocabulary.ticks_per_second)
    }

    /// The meters that a unit or a house has, which are those with a maximum above 0, in name order.
    pub fn meters(&self, holder: impl Into<Holder>) -> Vec<Meter> {
        let all = self
            .belongings(holder.into())
            .map_or(&[][..], |it| &it.meters);
        let describe = |(index, level): &(usize, Level)| Meter {
            name: self.program.meters[*index].name.to_string(),
            value: level.at(self.time()),
            max: level.max,
            regen: level.regen,
        };
        all.iter()
            .filter(|it| it.1.max > 0.0)
            .map(describe)
            .collect()
    }

    /// Where one of them stands; 0 if it has none of that name.
    pub fn meter(&self, holder: impl Into<Holder>, name: &str) -> f64 {
        let meter = self.program.meters.iter().position(|it| *it.name == *name);
        let level = (self.belongings(holder.into()).zip(meter))
            .and_then(|(own, meter)| Some(own.meters[own.place_of(meter).ok()?].1));
        level.map_or(0.0, |it| it.at(self.time()))
    }

    pub(crate) fn add_to_meter(&mut self, holder: Holder, name: &str, amount: f64) {
        let (time, meter) = (self.time(), self.program.meter(name));
        if let (Some(own), Ok(meter)) = (self.belongings_mut(holder), meter)
            && let Ok(at) = own.place_of(meter)
        {
            let level = &mut own.meters[at].1;
            level.value = (level.at(time) + amount).min(level.max).max(0.0);
            level.since = time.0;
        }
    }

    pub(crate) fn restore_meter(&mut self, holder: Holder, name: &str, level: Level) {
        if let (Ok(meter), Some(own)) = (self.program.meter(name), self.belongings_mut(holder))
            && let Err(at) = own.place_of(meter)
        {
            own.meters.insert(at, (meter, level));
        }
    }
}
