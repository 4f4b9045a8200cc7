//! Why a unit is as it is, for tools that explain it.

use super::{Holder, Instance, View};

use crate::core::vocabulary::StatId;
use crate::packs::error::Location;
use crate::packs::value::{HouseId, Table, UnitId, Value};

/// A bonus of a unit or a house, or a rule that is on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Held {
    /// Its full name.
    pub name: String,
    /// Its merged params.
    pub params: Table,
    /// Its state.
    pub state: Value,
    /// Each pending timer with the tick it is due on. The repeating handler is called `tick`.
    pub timers: Vec<(String, u64)>,
    /// The `grant` or `enable` behind it; `None` if it is only lent.
    pub granted_at: Option<Location>,
    /// How many of its loans count, and how many can; `None` if it does not stack.
    pub stacks: Option<(u32, u32)>,
    /// The unit or house that made its newest loan, or nil.
    pub source: Value,
    /// The tick at which its last loan ends; `None` if it is held for good.
    pub until: Option<u64>,
    /// Those by which it is dispelled.
    pub tags: Vec<String>,
}

/// What one bonus does to one stat.
///
/// The stat is (base + all `add`s) × (100 + all `percent`s) / 100 × all `scale`s, where the highest
/// `base` of any modifier replaces the host's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Modifier {
    /// The bonus's full name.
    pub bonus: String,
    /// The line that gives it.
    pub location: Location,
    /// A new base.
    pub base: Option<f64>,
    /// Added to the base.
    pub add: f64,
    /// Added to 100 percent.
    pub percent: f64,
    /// A factor on top.
    pub scale: f64,
}

impl View {
    /// The bonuses that a unit holds, in running order.
    pub fn bonuses(&self, unit: UnitId) -> Vec<Held> {
        self.describe(unit.into())
    }

    /// The same of a house.
    pub fn house_bonuses(&self, house: HouseId) -> Vec<Held> {
        self.describe(house.into())
    }

    /// The rules that are on, in running order.
    pub fn rules(&self) -> Vec<Held> {
        self.describe(Holder::Match)
    }

    fn describe(&self, holder: Holder) -> Vec<Held> {
        let attachments = self
            .belongings(holder)
            .map_or(&[][..], |it| &it.attachments);
        let describe = |instance: &Instance| {
            let definition = &self.program.definitions[instance.definition];
            let named = instance
                .timers
                .named()
                .iter()
                .map(|timer| (definition.timers[timer.index].0.to_string(), timer.due));
            let loans = attachments
                .iter()
                .filter(|it| it.loan() == Some(instance.definition));
            let ends: Option<Vec<_>> = loans.map(|it| it.until).collect();
            let ends = ends.filter(|_| instance.params.source.is_none());
            Held {
                stacks: definition.stacks.map(|most| (instance.params.stacks, most)),
                source: instance.params.lender.clone(),
                until: ends.and_then(|it| it.into_iter().max()),
                tags: definition.tags.iter().map(ToString::to_string).collect(),
                name: definition.name.to_string(),
                params: instance.params.values.clone(),
                state: instance.state.to_value(),
                timers: named
                    .chain(
                        instance
                            .timers
                            .beat()
                            .map(|beat| ("tick".to_owned(), beat.due)),
                    )
                    .collect(),
                granted_at: instance.params.source.clone(),
            }
        };
        self.instances(holder).iter().map(describe).collect()
    }

    /// The modifiers of one stat of a unit, in the order of their bonuses.
    pub fn modifiers(&self, unit: UnitId, stat: StatId) -> Vec<Modifier> {
        let path = [self.program.words.stats[stat.0].name.clone()];
        let modifier = |instance: &Instance| {
            let step = instance
                .steps
                .as_deref()?
                .iter()
                .find(|step| step.stat == stat)?;
            let definition = &self.program.definitions[instance.definition];
            Some(Modifier {
                bonus: definition.name.to_string(),
                location: self.program.locate_in_stats(definition, &path),
                base: step.base,
                add: step.add,
                percent: step.percent,
                scale: step.scale,
            })
        };
        self.instances(unit).iter().filter_map(modifier).collect()
    }
}
