//! Questions about a unit whose answers count its bonuses in. None changes anything or runs a script.

mod answers;
mod arms;
mod choices;
mod refusals;
mod stats;
mod warheads;

use brevet::{HouseId, StatId, StatusId, UnitId, View};

pub use answers::answer_names;
pub use refusals::{Refusal, Verdict, check_has_build, check_queue_has_room, check_room, require};
pub use warheads::Distance;

use super::data::Movement;
use super::figures::{MAX_FIGURE, THOUSANDTHS, TICKS_PER_SECOND, cut};
use super::geometry::{ANYWHERE, CELL, Point, leptons, round};
use super::grid::Houses;
use super::specs::TypeSpec;
use super::words::words;
use super::world::{Arena, Gait, Mark, Unit};

/// A unit, with the world around it and the runtime's view of its bonuses.
#[derive(Clone, Copy)]
pub struct UnitRef<'a> {
    pub slot: usize,
    unit: &'a Unit,
    world: &'a Arena,
    view: &'a View,
}

impl std::ops::Deref for UnitRef<'_> {
    type Target = Unit;

    fn deref(&self) -> &Unit {
        self.unit
    }
}

impl<'a> UnitRef<'a> {
    pub fn new(world: &'a Arena, view: &'a View, slot: usize) -> Self {
        let unit = &world[slot];
        Self {
            slot,
            unit,
            world,
            view,
        }
    }

    pub fn other(&self, slot: usize) -> Self {
        Self::new(self.world, self.view, slot)
    }

    pub fn other_alive(&self, id: UnitId) -> Option<Self> {
        self.world.alive(id).map(|slot| self.other(slot))
    }

    #[inline]
    pub fn other_on_map(&self, id: UnitId) -> Option<Self> {
        self.world.on_map(id).map(|slot| self.other(slot))
    }

    /// Another unit, if this one may have it as its target.
    #[inline]
    pub fn visible(&self, id: UnitId) -> Option<Self> {
        self.sighting(id).map(|it| self.other(it.slot as usize))
    }

    /// The same, without reading the unit itself.
    #[inline]
    pub fn sighting(&self, id: UnitId) -> Option<&'a Mark> {
        let (statuses, has) = (&words().statuses, |status| self.view.has_status(id, status));
        let is_hidden = has(statuses.hidden) && !has(statuses.revealed);
        let mark = self.world.mark_on_map(id)?;
        (!is_hidden || self.is_friend_of(mark)).then_some(mark)
    }

    fn is_friend_of(&self, other: &Mark) -> bool {
        self.world
            .are_allied(self.house, HouseId(other.house.into()))
    }

    pub fn spec(&self) -> &'a TypeSpec {
        self.world.spec_of(self.unit)
    }

    pub fn stat(&self, stat: StatId, base: f64) -> f64 {
        self.view.stat(self.id, stat, base)
    }

    #[inline]
    pub fn has(&self, status: StatusId) -> bool {
        self.view.has_status(self.id, status)
    }

    pub fn max_hp(&self) -> i64 {
        cut(self.stat(words().stats.max_hp, self.spec().data.hp as f64)).clamp(1, MAX_FIGURE)
    }

    /// Within `max_hp` even before the battle has heard that it fell.
    pub fn hp(&self) -> i64 {
        self.hp.min(self.max_hp())
    }

    pub fn is_hurt(&self) -> bool {
        self.hp < self.max_hp()
    }

    pub fn can_be_hit(&self) -> bool {
        self.is_alive() && !self.has(words().statuses.invulnerable)
    }

    /// Cells a second.
    pub fn speed(&self) -> f64 {
        match self.spec() {
            spec if spec.movement == Movement::Fixed => 0.0,
            spec => self.stat(words().stats.speed, spec.data.speed).max(0.0) + 0.0,
        }
    }

    pub fn gait(&self) -> Gait {
        let speed = self.speed();
        let per_tick = speed / f64::from(TICKS_PER_SECOND);
        Gait {
            pace: round(per_tick * f64::from(CELL) * 256.0).min(ANYWHERE << 8),
            moves: speed > 0.0,
            crushes: self.is_crusher(),
        }
    }

    /// In leptons.
    fn sight(&self) -> i32 {
        leptons(self.stat(words().stats.sight, self.spec().data.sight)).clamp(0, ANYWHERE)
    }

    pub fn capacity(&self) -> i64 {
        let base = self.spec().data.capacity as f64;
        cut(self.stat(words().stats.capacity, base)).clamp(0, MAX_FIGURE)
    }

    /// The thousandths of ore that it has room for.
    pub fn room_for_ore(&self) -> i64 {
        (self.capacity() * THOUSANDTHS - self.load).max(0)
    }

    /// The thousandths of ore that it gathers in a tick: rounded up, so that a whole second's work
    /// gives no less than the rate.
    pub fn gathered_in_a_tick(&self) -> i64 {
        let rate = self.stat(words().stats.gather_rate, self.spec().data.gather_rate);
        let per_tick = libm::ceil(rate * THOUSANDTHS as f64 / f64::from(TICKS_PER_SECOND)) as i64;
        per_tick.clamp(0, self.room_for_ore())
    }

    pub fn is_crusher(&self) -> bool {
        self.stat(words().stats.crusher, self.spec().data.crusher.into()) >= 1.0
    }

    pub fn can_crush(&self, other: &Self) -> bool {
        other.spec().crushable
            && other.is_on_map()
            && !self.is_friend(other)
            && !other.is_airborne()
            && !self.is_airborne()
            && self.is_crusher()
    }

    /// Whether it is a passenger that shoots.
    #[inline]
    pub fn fires_inside(&self) -> bool {
        self.transport().is_some() && self.is_alive() && self.has(words().statuses.fires_inside)
    }

    pub fn is_airborne(&self) -> bool {
        self.world.is_airborne(self.slot)
    }

    /// Where it is, or what it rides in.
    pub fn position(&self) -> Point {
        self.world.position(self.slot)
    }

    /// The point nearest to a goal at which it can be.
    #[inline]
    pub fn approach(&self, goal: Point) -> Point {
        self.world.approach(self.spec().movement, goal)
    }

    pub fn distance(&self, other: &Self) -> i32 {
        self.at().distance(other.at())
    }

    /// How near another unit must be to touch this one: a cell from its edge.
    fn contact(&self) -> i32 {
        self.spec().radius + CELL
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.distance(other) <= other.contact()
    }

    fn allies(&self) -> Houses {
        self.world[self.house].allies
    }

    pub fn is_friend(&self, other: &Self) -> bool {
        self.world.are_allied(self.house, other.house)
    }

    pub fn living_target(&self) -> Option<UnitId> {
        Some(self.other_alive(self.intent.target?)?.id)
    }

    pub fn living_dock(&self) -> Option<UnitId> {
        Some(self.other_alive(self.dock?)?.id)
    }
}
