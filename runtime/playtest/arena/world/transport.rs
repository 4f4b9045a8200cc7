//! Seats and passengers. A living unit is in a grid, in one transport's list, or off the map.

use super::Arena;
use crate::arena::data::Movement;
use crate::arena::figures::MAX_NESTING;
use crate::arena::geometry::{CELL, Point};
use crate::arena::work::LOOK;

/// How far from its transport a passenger can step ashore.
const GANGWAY: i32 = 2 * CELL;

impl Arena {
    /// A unit, then what it rides in, and so on outward.
    fn carriers(&self, slot: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(slot), |slot| self.slot(self[*slot].transport?))
    }

    /// Where a unit is, or what it rides in.
    pub fn position(&self, slot: usize) -> Point {
        match self[slot].transport {
            None => self[slot].at,
            Some(_) => self[self.carriers(slot).last().unwrap_or(slot)].at,
        }
    }

    pub fn passengers(&self, transport: usize) -> Vec<usize> {
        let ids = self[transport].passengers.iter();
        self.work.add(ids.len(), LOOK);
        ids.filter_map(|id| self.alive(*id)).collect()
    }

    pub fn free_seats(&self, transport: usize) -> usize {
        let seats = self.spec(transport).data.passengers.unwrap_or(0) as usize;
        seats.saturating_sub(self[transport].riders())
    }

    /// Whether one more unit may start a battle or a test inside it.
    pub fn can_start_inside(&self, transport: usize) -> bool {
        let is_unrated = self.spec(transport).data.passengers.is_none();
        (is_unrated || self.free_seats(transport) > 0)
            && self.carriers(transport).count() < MAX_NESTING
    }

    pub fn can_board(&self, slot: usize, transport: usize) -> bool {
        slot != transport
            && self.free_seats(transport) > 0
            && self.spec(transport).carries.include(self.spec(slot))
            && self.nesting(slot) < MAX_NESTING
    }

    /// Whether a unit is another, or is inside it at any depth.
    pub fn is_within(&self, slot: usize, other: usize) -> bool {
        self.carriers(slot).any(|it| it == other)
    }

    /// Whether putting it inside would keep to the limit on nesting.
    pub fn fits_inside(&self, slot: usize, host: usize) -> bool {
        self.nesting(slot) + self.carriers(host).count() <= MAX_NESTING
    }

    /// Brings a passenger's own place up to date. False if what it rides in is off the map.
    pub fn ride_along(&mut self, slot: usize) -> bool {
        let outermost = self.carriers(slot).last().unwrap_or(slot);
        self[slot].at = self[outermost].at;
        self.mark(slot);
        self[outermost].is_on_map()
    }

    pub(super) fn count_stowaways(&mut self) {
        for slot in 0..self.units().len() {
            if let Some(host) = self[slot].transport.and_then(|it| self.slot(it)) {
                self[host].stowaways += u32::from(self[slot].is_stowed);
            }
        }
    }

    /// 1 for a unit that carries nothing, and 1 more for each layer inside it.
    fn nesting(&self, slot: usize) -> usize {
        let inner = self.passengers(slot).into_iter();
        1 + inner.map(|it| self.nesting(it)).max().unwrap_or(0)
    }

    /// Whether it is empty, or a passenger could get out.
    pub fn can_unload(&self, transport: usize) -> bool {
        let passengers = self.passengers(transport);
        passengers.is_empty() || passengers.iter().any(|it| self.landing(*it).is_some())
    }

    /// Where a passenger could get out.
    pub fn landing(&self, passenger: usize) -> Option<Point> {
        let (spec, here) = (self.spec(passenger), self.position(passenger));
        let ground = self.approach(spec.movement, here);
        let is_near =
            ground.distance(here) <= GANGWAY && self.terrain.admits(spec.movement, ground);
        let spot = || self.free_spot(spec, ground, GANGWAY / CELL, 0);
        (is_near || spec.movement == Movement::Air).then(|| spot().unwrap_or(ground))
    }

    /// Takes a unit out of the grid, or out of its transport's list.
    pub(super) fn lift(&mut self, slot: usize) {
        let entry = self.entry(slot);
        match self[slot].transport.and_then(|it| self.slot(it)) {
            Some(transport) => {
                let (is_stowed, host) = (self[slot].is_stowed, &mut self[transport]);
                if let Ok(place) = host.passengers.binary_search(&entry.id) {
                    host.passengers.remove(place);
                    host.stowaways -= u32::from(is_stowed);
                }
            }
            None if self[slot].is_stowed => {}
            None => self.grid_of(slot).remove(entry),
        }
    }

    pub fn leave_map(&mut self, slot: usize) {
        self.lift(slot);
        self[slot].at = self.position(slot);
        (self[slot].transport, self[slot].is_stowed) = (None, true);
        self.mark(slot);
    }

    /// One that `is_stowed` takes no seat.
    pub fn board(&mut self, slot: usize, transport: usize, is_stowed: bool) {
        self.lift(slot);
        (self[slot].transport, self[slot].is_stowed) = (Some(self[transport].id), is_stowed);
        self[transport].stowaways += u32::from(is_stowed);
        self.mark(slot);
        let id = self[slot].id;
        let passengers = &mut self[transport].passengers;
        passengers.insert(passengers.partition_point(|other| *other < id), id);
    }

    pub fn step_out(&mut self, slot: usize, spot: Point) {
        self.lift(slot);
        (self[slot].transport, self[slot].is_stowed, self[slot].at) = (None, false, spot);
        self.mark(slot);
        let entry = self.entry(slot);
        self.grid_of(slot).insert(entry);
    }
}
