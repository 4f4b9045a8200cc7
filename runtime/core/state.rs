//! The state of a match, and the questions about it that change nothing. No Lua runs here.
//!
//! [`Schedule`], [`Holdings`] and [`AttachmentIndex`] each keep an index of that state, and are the
//! only way to change the part that they index.

mod ask;
mod attachments;
mod casts;
mod holder;
mod holdings;
mod host;
mod inspect;
mod instances;
mod kept;
mod listing;
mod meters;
mod roster;
mod schedule;
pub(crate) mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use attachments::{Attached, Attachment, AttachmentIndex, Attachments};
pub use casts::CastInfo;
pub(crate) use casts::{Casting, SILENCED};
pub use holder::Holder;
pub(crate) use holder::{Belongings, Owner};
pub(crate) use holdings::Holdings;
pub(crate) use host::Terms;
pub use host::{Cause, Command, World};
pub use inspect::{Held, Modifier};
use instances::Instances;
pub use meters::Meter;
pub(crate) use schedule::{Beat, Schedule, TICK, Timers, Wake};
pub use snapshot::Snapshot;

use crate::core::program::{Compiled, Params, Shared, Step};
use crate::core::stored::Stored;
use crate::core::unit_map::UnitMap;
use crate::core::value::Links;
use crate::core::vocabulary::{StatId, StatusId};
use crate::packs::value::{HouseId, Table, UnitId};

/// The runtime's state, read-only. A [`World`](crate::World) gets one to answer with, because its
/// own answers, such as `max_hp`, depend on stats.
pub struct View {
    pub(crate) program: Shared<Compiled>,
    pub(crate) seed: u64,
    pub(crate) tick: u64,
    pub(crate) houses: Vec<House>,
    pub(crate) units: UnitMap<Unit>,
    last_unit: u32,
    /// By house: its living units.
    members: Vec<BTreeSet<UnitId>>,
    graves: BTreeMap<UnitId, Grave>,
    /// Each parent with each of its living children.
    families: BTreeSet<(UnitId, UnitId)>,
    rules: Belongings,
    of_houses: Vec<Belongings>,
    castings: BTreeMap<Holder, Casting>,
    /// A bit for each of the host's statuses, for the units that have any. Hosts ask about most units
    /// in every tick, and this stays in the cache where the units do not.
    flags: FxHashMap<UnitId, u64>,
    pub(crate) kept: kept::Kept,
    /// Atomic only so that a view is `Sync`: scripts run under `&mut Runtime`.
    owed: AtomicU64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct House {
    pub name: String,
    pub faction: Option<String>,
    pub props: Table,
}

/// What every event needs of it comes last, beside the id that its map puts after it.
#[repr(C)]
pub(crate) struct Unit {
    pub xp: i64,
    parent: Option<UnitId>,
    pub own: Belongings,
    pub type_index: usize,
    pub house: HouseId,
    pub rank: u32,
    pub alive: bool,
}

/// A bonus of one unit or house, or a rule in one match.
pub(crate) struct Instance {
    pub definition: usize,
    pub params: Shared<Params>,
    pub state: Stored,
    pub links: Links,
    pub draws: u64,
    pub steps: Option<Shared<[Step]>>,
    pub timers: Timers,
    /// The tick at which its cast's cooldown ends.
    pub ready_at: u64,
    /// `None` until someone has said.
    pub autocast: Option<bool>,
}

/// What is left of a unit once its death has settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grave {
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

impl View {
    pub(crate) fn new(program: Shared<Compiled>, seed: u64) -> Self {
        Self {
            kept: kept::Kept::new(program.definitions.len()),
            program,
            seed,
            tick: 0,
            houses: Vec::new(),
            units: UnitMap::default(),
            last_unit: 0,
            members: Vec::new(),
            graves: BTreeMap::new(),
            families: BTreeSet::new(),
            rules: Belongings::default(),
            of_houses: Vec::new(),
            castings: BTreeMap::new(),
            flags: FxHashMap::default(),
            owed: AtomicU64::new(0),
        }
    }

    /// Ticks since the match began.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Makes the script that is asking pay for the work of [`World::answer`], where that grows with
    /// the arguments or the world. One fuel stands for about 15 ns. The script is stopped once the
    /// answer is in, so keep one answer short.
    ///
    /// Every peer must charge the same. While no script is asking, it does nothing.
    #[inline]
    pub fn charge(&self, fuel: u64) {
        let owed = self.owed.load(Relaxed).saturating_add(fuel);
        self.owed.store(owed, Relaxed);
    }

    /// Runs something that may ask the host, and gives what that charged.
    #[inline]
    pub(crate) fn charged<R>(&self, ask: impl FnOnce() -> R) -> (R, u64) {
        self.owed.store(0, Relaxed);
        (ask(), self.owed.load(Relaxed))
    }

    /// A stat of a unit, given its `base`, with every bonus applied. It runs no Lua.
    #[inline]
    pub fn stat(&self, unit: UnitId, stat: StatId, base: f64) -> f64 {
        (self.units.get(&unit)).map_or(base, |unit| unit.own.stat(stat, base))
    }

    /// Whether the host or any bonus has put this status on a unit.
    #[inline]
    pub fn has_status(&self, unit: UnitId, status: StatusId) -> bool {
        (self.flags.get(&unit)).is_some_and(|flags| flags >> status.0 & 1 == 1)
    }

    /// All of a unit's statuses, the packs' own included, in name order.
    pub fn statuses(&self, unit: UnitId) -> Vec<&str> {
        let all = self
            .units
            .get(&unit)
            .map_or(&[][..], |it| &it.own.attachments);
        let names = all.iter().filter_map(|it| Some(&**it.status()?));
        BTreeSet::from_iter(names).into_iter().collect()
    }

    /// Whether a unit has been spawned and not despawned.
    #[inline]
    pub fn alive(&self, unit: UnitId) -> bool {
        self.units.get(&unit).is_some_and(|unit| unit.alive)
    }

    /// Whether [`spawn`](crate::Runtime::spawn) has given this id, to a unit that may be long dead.
    #[inline]
    pub fn was_spawned(&self, unit: UnitId) -> bool {
        (1..=self.last_unit).contains(&unit.0)
    }

    /// Whether the running program has a unit type of this id.
    pub fn has_type(&self, id: &str) -> bool {
        self.program.types.index(id).is_some()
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
}
