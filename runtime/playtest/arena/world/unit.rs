//! A unit, as plain data.

use std::collections::VecDeque;
use std::sync::Arc;

use brevet::{HouseId, UnitId, Value};
use serde::{Deserialize, Serialize};

use super::marks::Mark;
use crate::arena::data::Layer;
use crate::arena::geometry::Point;
use crate::arena::parts::{Attacker, Firing};
use crate::arena::scenario::Stance;

/// What a unit was told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Its `target`.
    Attack,
    Gather,
    Deliver,
    /// Its `errand`.
    Errand,
}

/// Somewhere to go, and what to do there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Errand {
    Move(Point),
    Crush(UnitId),
    Enter(UnitId),
    Dock(UnitId),
    /// At the ore field with this index.
    Gather(usize),
    Deliver(UnitId),
    /// Within range of the target of its `cast`.
    Cast,
}

/// A cast that a unit is on its way to make.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CastOrder {
    pub name: String,
    /// A unit, or a list of x and y.
    pub target: Value,
}

/// Hit points before a morph and after it, so that rounding costs nothing on the way back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Morph {
    pub hp: u32,
    pub max_hp: std::num::NonZeroU32,
    pub became: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Only the world may change the fields that it indexes, or that two units must agree on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    /// The type's place in the present data.
    #[serde(skip)]
    pub(super) type_number: usize,
    pub house: HouseId,
    pub name: Option<Arc<str>>,
    pub(super) born: u64,
    /// The rank up to which promotions have been tallied.
    pub tallied_rank: u32,
    /// 0 once it is gone.
    pub hp: i64,
    /// Out of date while it rides in a transport.
    pub(super) at: Point,
    #[serde(rename = "mind")]
    pub intent: Intent,
    #[serde(rename = "legs")]
    pub motion: Motion,
    #[serde(rename = "arms")]
    pub firing: Firing,
    pub(super) transport: Option<UnitId>,
    /// Oldest first.
    pub(super) passengers: VecDeque<UnitId>,
    /// A script has put it inside its transport, or with none off the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) is_stowed: bool,
    /// How many of its passengers are.
    #[serde(skip)]
    pub(super) stowaways: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub morph: Option<Morph>,
    /// Whether it has ever changed houses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_given: bool,
    pub dock: Option<UnitId>,
    /// Ore, in thousandths.
    pub load: i64,
    /// Where a chronoshift took it from, and the tick at which it returns.
    pub shifted: Option<(Point, u64)>,
    pub being_sold: bool,
    #[serde(skip)]
    pub memo: Memo,
}

impl Unit {
    pub fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// Whether it is alive, and neither a passenger nor taken off it.
    pub fn is_on_map(&self) -> bool {
        self.is_alive() && self.transport.is_none() && !self.is_stowed
    }

    pub fn at(&self) -> Point {
        self.at
    }

    #[inline]
    pub(super) fn mark(&self, slot: usize) -> Mark {
        Mark {
            id: self.id,
            slot: slot as u32,
            at: self.at,
            type_number: self.type_number as u32,
            house: self.house.0 as u8,
            is_on_map: self.is_on_map(),
        }
    }

    pub fn transport(&self) -> Option<UnitId> {
        self.transport
    }

    pub fn passengers(&self) -> &VecDeque<UnitId> {
        &self.passengers
    }

    /// How many of its passengers have seats.
    pub fn riders(&self) -> usize {
        self.passengers.len() - self.stowaways as usize
    }

    pub fn is_stowed(&self) -> bool {
        self.is_stowed
    }

    /// Whether this is its one tick in `period`.
    pub fn has_turn(&self, now: u64, period: u64) -> bool {
        (now + u64::from(self.id.0)).is_multiple_of(period)
    }

    pub fn assign(&mut self, order: Option<Order>, errand: Option<Errand>) {
        (self.intent.order, self.intent.errand, self.motion.waypoint) = (order, errand, None);
        self.intent.cast = None;
    }

    /// Only an order to gather outlasts its errand.
    pub fn end_errand(&mut self, errand: Errand, now: u64) {
        self.assign(self.intent.order.filter(|it| *it == Order::Gather), None);
        // A unit that cannot get where it is going would otherwise plan afresh in every tick.
        if !matches!(errand, Errand::Move(_) | Errand::Crush(_)) {
            self.intent.plan_at = now + 1;
        }
    }

    pub fn as_attacker(&self) -> Attacker {
        Attacker {
            id: self.id,
            house: self.house,
            type_id: self.type_id.clone(),
        }
    }
}

/// What has been worked out from a unit's type and stats. It is emptied when either changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Memo {
    pub gait: Option<Gait>,
    pub aim: Option<Aim>,
    /// For the grid.
    pub(super) place: u16,
}

/// How a unit moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gait {
    /// In 256ths of a lepton a tick.
    pub pace: i32,
    /// It has a speed, however low.
    pub moves: bool,
    pub crushes: bool,
}

/// How a unit shoots at one sort of target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    pub sort: Sort,
    pub loadout: u32,
    pub is_secondary: bool,
    pub heals: bool,
    /// In leptons.
    pub range: i32,
}

/// All about a target that bears on the choice of weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub type_number: u32,
    pub layer: Layer,
    pub is_friend: bool,
    pub is_itself: bool,
}

/// What a unit is up to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intent {
    pub stance: Stance,
    pub order: Option<Order>,
    pub errand: Option<Errand>,
    pub target: Option<UnitId>,
    pub in_range: bool,
    /// The tick at which it next looks about.
    pub plan_at: u64,
    /// Until this tick it is not told of another crusher.
    pub warned_until: u64,
    /// A transport calls units aboard only for its first trip.
    pub has_unloaded: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cast: Option<Box<CastOrder>>,
}

impl Intent {
    /// The name of its order, for scripts and people.
    pub fn order_name(&self) -> Option<&'static str> {
        Some(match (self.order?, self.errand) {
            (Order::Attack, _) => "attack",
            (Order::Gather, _) => "gather",
            (Order::Deliver, _) => "deliver",
            (Order::Errand, Some(Errand::Crush(_))) => "crush",
            (Order::Errand, Some(Errand::Enter(_))) => "enter",
            (Order::Errand, Some(Errand::Dock(_))) => "dock",
            (Order::Errand, Some(Errand::Cast)) => "cast",
            (Order::Errand, _) => "move",
        })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Motion {
    pub moving: bool,
    /// The 256ths of a lepton left over from the last step.
    pub(super) carry: u8,
    /// The next turn on a way round water.
    pub(super) waypoint: Option<Point>,
    /// Where it is scattering to.
    pub sidestep: Option<Point>,
    /// A direction.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Point,
}
