//! The state of a match, and the questions about it that change nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::core::program::{Compiled, Params, Shared, Step};
use crate::core::unit_map::UnitMap;
use crate::core::value::{HouseId, Links, Table, UnitId, Value};
use crate::core::vocabulary::{StatId, StatusId};

/// The runtime's state, read-only. A [`World`](crate::World) gets one to answer with, because its
/// own answers, such as `max_hp`, depend on stats.
pub struct View {
    pub(crate) program: Shared<Compiled>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) houses: Vec<House>,
    pub(crate) units: UnitMap<Unit>,
    pub(super) last_unit: u32,
    /// By house: its living units.
    pub(super) members: Vec<BTreeSet<UnitId>>,
    pub(super) graves: BTreeMap<UnitId, Grave>,
    /// In the order of their definitions.
    pub(super) rules: Vec<Instance>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct House {
    pub name: String,
    pub faction: Option<String>,
    pub props: Table,
}

pub(crate) struct Unit {
    pub type_index: usize,
    pub house: HouseId,
    pub alive: bool,
    pub rank: u32,
    pub xp: i64,
    /// In the order of their definitions.
    pub(super) held: Vec<Instance>,
    pub(super) attachments: Vec<Attachment>,
    /// A bit for each of the host's statuses that is among the attachments.
    pub(super) flags: u64,
    /// The held bonuses' modifiers, summed by stat.
    pub(super) totals: Vec<Step>,
}

/// A bonus on one unit, or a rule in one match.
pub(super) struct Instance {
    pub definition: usize,
    pub params: Shared<Params>,
    pub state: Value,
    pub links: Links,
    pub draws: u64,
    pub steps: Option<Shared<[Step]>>,
    pub beat: Option<Beat>,
    /// In the order of the definition's timers.
    pub timers: Vec<Timer>,
}

/// When a `tick` handler next runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Beat {
    pub due: u64,
    pub period: u64,
}

pub(super) struct Timer {
    pub index: usize,
    pub due: u64,
    pub value: Value,
}

/// An instance: a unit's bonus, or with no unit a rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Owner {
    pub unit: Option<UnitId>,
    pub definition: usize,
}

impl Owner {
    /// The definition of something that a reload has removed.
    pub const GONE: usize = usize::MAX;
}

/// A status or a lent bonus.
pub(super) struct Attachment {
    pub what: Attached,
    /// `None` is the host.
    pub owner: Option<Owner>,
    pub until: Option<u64>,
}

pub(super) enum Attached {
    Status(Arc<str>),
    Bonus(usize, Table),
}

/// What is left of a unit once its death has settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Grave {
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub house: HouseId,
    pub rank: u32,
    pub xp: i64,
    pub died: u64,
    /// The last values of the host's `kept` fields.
    pub kept: Table,
}

/// What a handle shows of a unit, living or dead, without asking the host.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Standing {
    pub house: HouseId,
    pub alive: bool,
    pub rank: u32,
    /// `None` once the host no longer answers for it.
    pub type_index: Option<usize>,
}

impl Attachment {
    pub fn status(&self) -> Option<&Arc<str>> {
        match &self.what {
            Attached::Status(name) => Some(name),
            Attached::Bonus(..) => None,
        }
    }
}

impl View {
    pub(super) fn new(program: Shared<Compiled>, seed: u64) -> Self {
        Self {
            program,
            seed,
            tick: 0,
            houses: Vec::new(),
            units: UnitMap::default(),
            last_unit: 0,
            members: Vec::new(),
            graves: BTreeMap::new(),
            rules: Vec::new(),
        }
    }

    /// Ticks since the match began.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// A stat of a unit, given its `base`, with every bonus applied. It runs no Lua.
    #[inline]
    pub fn stat(&self, unit: UnitId, stat: StatId, base: f64) -> f64 {
        let total = self
            .units
            .get(&unit)
            .and_then(|unit| unit.totals.iter().find(|total| total.stat == stat));
        total.map_or(base, |total| total.apply(base))
    }

    /// Whether the host or any bonus has put this status on a unit.
    #[inline]
    pub fn has_status(&self, unit: UnitId, status: StatusId) -> bool {
        self.units
            .get(&unit)
            .is_some_and(|unit| unit.flags >> status.0 & 1 == 1)
    }

    /// All of a unit's statuses, the packs' own included, in name order.
    pub fn statuses(&self, unit: UnitId) -> Vec<&str> {
        let attachments = self
            .units
            .get(&unit)
            .into_iter()
            .flat_map(|unit| &unit.attachments);
        let names: BTreeSet<&str> = attachments
            .filter_map(Attachment::status)
            .map(|name| &**name)
            .collect();
        names.into_iter().collect()
    }

    /// Whether a unit has been spawned and not despawned.
    #[inline]
    pub fn alive(&self, unit: UnitId) -> bool {
        self.units.get(&unit).is_some_and(|unit| unit.alive)
    }

    /// A unit's experience.
    pub fn xp(&self, unit: UnitId) -> i64 {
        self.units
            .get(&unit)
            .map(|unit| unit.xp)
            .or_else(|| Some(self.graves.get(&unit)?.xp))
            .unwrap_or(0)
    }

    /// A unit's rank, from 0.
    pub fn rank(&self, unit: UnitId) -> u32 {
        self.standing(unit).map_or(0, |standing| standing.rank)
    }

    /// The total XP for a unit's next rank; `None` at its last.
    pub fn next_rank_xp(&self, unit: UnitId) -> Option<i64> {
        let unit = self.units.get(&unit)?;
        self.program.thresholds[unit.type_index]
            .get(unit.rank as usize)
            .copied()
    }

    #[inline]
    pub(crate) fn standing(&self, id: UnitId) -> Option<Standing> {
        match self.units.get(&id) {
            Some(unit) => Some(Standing {
                house: unit.house,
                alive: unit.alive,
                rank: unit.rank,
                type_index: Some(unit.type_index),
            }),
            None => self.graves.get(&id).map(|it| Standing {
                house: it.house,
                alive: false,
                rank: it.rank,
                type_index: None,
            }),
        }
    }

    /// The id of a unit's type. The dead are remembered for two minutes, or while a script holds them.
    pub fn type_of(&self, unit: UnitId) -> Option<&str> {
        let living = self
            .units
            .get(&unit)
            .map(|unit| &self.program.types.ids[unit.type_index]);
        living
            .or_else(|| Some(&self.graves.get(&unit)?.type_id))
            .map(|id| &**id)
    }

    /// A unit's house, for as long as [`type_of`](Self::type_of) knows it.
    pub fn house_of(&self, unit: UnitId) -> Option<HouseId> {
        self.standing(unit).map(|standing| standing.house)
    }

    /// A unit's bonuses, or with no unit the rules.
    pub(super) fn instances(&self, unit: Option<UnitId>) -> &[Instance] {
        match unit {
            Some(id) => self.units.get(&id).map_or(&[], |unit| &unit.held),
            None => &self.rules,
        }
    }

    pub(super) fn instances_mut(&mut self, unit: Option<UnitId>) -> Option<&mut Vec<Instance>> {
        match unit {
            Some(id) => self.units.get_mut(&id).map(|unit| &mut unit.held),
            None => Some(&mut self.rules),
        }
    }

    pub(super) fn instance(&self, owner: Owner) -> Option<&Instance> {
        self.instances(owner.unit)
            .iter()
            .find(|it| it.definition == owner.definition)
    }

    pub(super) fn instance_mut(&mut self, owner: Owner) -> Option<&mut Instance> {
        self.instances_mut(owner.unit)?
            .iter_mut()
            .find(|it| it.definition == owner.definition)
    }

    /// Every instance on a unit, or every rule.
    pub(super) fn owners(&self, unit: Option<UnitId>) -> Vec<Owner> {
        self.instances(unit)
            .iter()
            .map(|it| Owner {
                unit,
                definition: it.definition,
            })
            .collect()
    }

    /// The rules, as `None`, and then every unit from the oldest. For what is rare enough to walk them.
    pub(super) fn holders(&self) -> Vec<Option<UnitId>> {
        let mut holders: Vec<_> = self.units.keys().copied().map(Some).chain([None]).collect();
        holders.sort_unstable();
        holders
    }
}
