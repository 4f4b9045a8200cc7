//! What can hold definitions, and all that it holds.

use super::meters::Level;
use super::{Attachments, Instance, Instances, View};
use crate::core::program::{Home, Step};
use crate::core::vocabulary::StatId;
use crate::packs::value::{HouseId, UnitId, Value};

/// What holds bonuses, meters and casts. An id turns into one by `into`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Holder {
    /// It holds the rules.
    Match,
    /// It holds bonuses with `of = "house"`.
    House(HouseId),
    /// It holds all others.
    Unit(UnitId),
}

impl From<UnitId> for Holder {
    #[inline]
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<HouseId> for Holder {
    fn from(house: HouseId) -> Self {
        Self::House(house)
    }
}

impl From<Holder> for Value {
    fn from(holder: Holder) -> Self {
        match holder {
            Holder::Match => Self::Nil,
            Holder::House(house) => Self::House(house),
            Holder::Unit(unit) => Self::Unit(unit),
        }
    }
}

impl Holder {
    /// The match, for a value that is neither a unit nor a house.
    pub(crate) fn of(value: &Value) -> Self {
        match value {
            Value::Unit(unit) => Self::Unit(*unit),
            Value::House(house) => Self::House(*house),
            _ => Self::Match,
        }
    }

    /// The unit, if it is one.
    #[inline]
    pub fn unit(self) -> Option<UnitId> {
        match self {
            Self::Unit(unit) => Some(unit),
            _ => None,
        }
    }

    pub(crate) fn home(self) -> Home {
        match self {
            Self::Match => Home::Match,
            Self::House(_) => Home::House,
            Self::Unit(_) => Home::Unit,
        }
    }
}

/// An instance, by its holder and its definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    pub holder: Holder,
    pub definition: usize,
}

impl Owner {
    /// The definition of something that a reload has removed.
    pub const GONE: usize = usize::MAX;

    #[inline]
    pub fn new(holder: impl Into<Holder>, definition: usize) -> Self {
        let holder = holder.into();
        Self { holder, definition }
    }
}

/// What every event needs of it comes last.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Belongings {
    /// By the index of the meter: those whose maximum is above 0, or was before a morph.
    pub(super) meters: Vec<(usize, Level)>,
    /// What a morph or another owner has taken from it, as it was, in case that comes back.
    pub(super) aside: Vec<Instance>,
    pub attachments: Attachments,
    /// The held bonuses' modifiers, summed, in the order of their stats.
    pub(super) totals: Box<[Step]>,
    pub(super) held: Instances,
}

impl Belongings {
    #[inline]
    pub fn stat(&self, stat: StatId, base: f64) -> f64 {
        let total = self.totals.iter().find(|total| total.stat.0 >= stat.0);
        (total.filter(|it| it.stat == stat)).map_or(base, |total| total.apply(base))
    }
}

impl View {
    #[inline]
    pub(crate) fn belongings(&self, holder: Holder) -> Option<&Belongings> {
        match holder {
            Holder::Unit(id) => self.units.get(&id).map(|unit| &unit.own),
            Holder::House(id) => self.of_houses.get(id.0 as usize),
            Holder::Match => Some(&self.rules),
        }
    }

    #[inline]
    pub(super) fn belongings_mut(&mut self, holder: Holder) -> Option<&mut Belongings> {
        match holder {
            Holder::Unit(id) => self.units.get_mut(&id).map(|unit| &mut unit.own),
            Holder::House(id) => self.of_houses.get_mut(id.0 as usize),
            Holder::Match => Some(&mut self.rules),
        }
    }

    /// False for a unit that is dying or dead.
    pub(crate) fn is_present(&self, holder: Holder) -> bool {
        (holder.unit()).map_or_else(|| self.belongings(holder).is_some(), |it| self.alive(it))
    }

    /// A unit's house, or the house itself.
    pub(crate) fn house_behind(&self, holder: Holder) -> Option<HouseId> {
        match holder {
            Holder::Unit(unit) => self.house_of(unit),
            Holder::House(house) => Some(house),
            Holder::Match => None,
        }
    }

    /// A holder in a sentence, as `Light Tank #4`.
    pub(crate) fn name_of(&self, holder: Holder) -> String {
        let types = &self.program.types;
        match holder {
            Holder::Unit(unit) => {
                let index = self.type_of(unit).and_then(|id| types.index(id));
                let name = index.map_or("unit", |it| &types.all[it].name);
                format!("{name} #{}", unit.0)
            }
            Holder::House(house) => self.house(house).map_or("", |it| it.0).to_owned(),
            Holder::Match => "the match".to_owned(),
        }
    }

    #[inline]
    pub(crate) fn instances(&self, holder: impl Into<Holder>) -> &Instances {
        (self.belongings(holder.into())).map_or(Instances::NONE, |it| &it.held)
    }

    #[inline]
    pub(crate) fn instance(&self, owner: Owner) -> Option<&Instance> {
        self.instances(owner.holder).of(owner.definition)
    }

    /// Only for what does not change its size; the rest goes through [`edit`](Self::edit).
    #[inline]
    pub(super) fn instance_mut(&mut self, owner: Owner) -> Option<&mut Instance> {
        (self.belongings_mut(owner.holder)?.held).of_mut(owner.definition)
    }

    /// Every instance of a holder.
    pub(crate) fn owners(&self, holder: impl Into<Holder>) -> Vec<Owner> {
        let holder = holder.into();
        let all = self.instances(holder).definitions();
        all.map(|it| Owner::new(holder, it)).collect()
    }

    /// The match, the houses, and then every unit from the oldest. For what is rare enough to walk them.
    pub(crate) fn holders(&self) -> Vec<Holder> {
        let mut holders = vec![Holder::Match];
        holders.extend(self.houses().map(Holder::House));
        holders.extend(self.units.keys().copied().map(Holder::Unit));
        holders.sort_unstable();
        holders
    }
}
