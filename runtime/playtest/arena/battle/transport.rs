//! Passengers: boarding, getting out, and what becomes of them when their transport is in danger.

use brevet::Cause;

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::figures::MAX_NESTING;
use crate::arena::geometry::{CELL, Point};
use crate::arena::state::Attacker;
use crate::arena::words::words;

/// How far from its transport a passenger can step ashore.
const GANGWAY: i32 = 2 * CELL;

impl Battle {
    pub(super) fn free_seats(&self, transport: usize) -> usize {
        let seats = self.world.spec(transport).data.passengers.unwrap_or(0) as usize;
        seats.saturating_sub(self.world[transport].passengers.len())
    }

    /// Whether one more unit may start a battle or a test inside it.
    pub(super) fn can_start_inside(&self, transport: usize) -> bool {
        let is_unrated = self.world.spec(transport).data.passengers.is_none();
        (is_unrated || self.free_seats(transport) > 0)
            && self.world.carriers(transport).count() < MAX_NESTING
    }

    pub(super) fn can_board(&self, slot: usize, transport: usize) -> bool {
        slot != transport
            && self.free_seats(transport) > 0
            && self
                .world
                .spec(transport)
                .carries
                .include(self.world.spec(slot))
            && self.nesting(slot) < MAX_NESTING
    }

    /// 1 for a unit that carries nothing, and 1 more for each layer inside it.
    fn nesting(&self, slot: usize) -> usize {
        let inner = self.world[slot]
            .passengers
            .iter()
            .filter_map(|id| self.world.slot(*id));
        1 + inner
            .map(|passenger| self.nesting(passenger))
            .max()
            .unwrap_or(0)
    }

    /// Enters a friend within touch: a grinder, or a transport that has a seat for it.
    pub(super) fn enter(&mut self, slot: usize, host: usize, cause: &Cause) {
        if self.world.spec(host).data.grinder {
            self.sell(slot, cause);
        } else if self.can_board(slot, host) {
            self.stop(slot, cause);
            self.undock(slot);
            self.set_moving(slot, false);
            self.stow(slot, host, cause);
        }
    }

    pub(super) fn stow(&mut self, slot: usize, transport: usize, cause: &Cause) {
        let entry = self.world[slot].entry();
        self.world.grid.remove(entry);
        self.world[slot].transport = Some(self.world[transport].id);
        let passengers = &mut self.world[transport].passengers;
        passengers.insert(passengers.partition_point(|id| *id < entry.id), entry.id);
        let fields = [entry.id.into(), self.world[transport].id.into()];
        self.tell(words().events.unit_entered, cause, &fields);
    }

    /// Whether it is empty, or a passenger could get out.
    pub(super) fn can_unload(&self, transport: usize) -> bool {
        let passengers = self.passengers(transport);
        passengers.is_empty() || passengers.iter().any(|it| self.landing(*it).is_some())
    }

    pub(super) fn unload(&mut self, transport: usize, cause: &Cause) {
        for passenger in self.passengers(transport) {
            if let Some(spot) = self.landing(passenger) {
                self.world[transport].mind.has_unloaded = true;
                self.step_out(passenger, transport, spot, cause);
            }
        }
    }

    fn passengers(&self, transport: usize) -> Vec<usize> {
        self.world[transport]
            .passengers
            .iter()
            .filter_map(|id| self.world.alive(*id))
            .collect()
    }

    /// Where a passenger could get out.
    fn landing(&self, passenger: usize) -> Option<Point> {
        let (spec, here) = (self.world.spec(passenger), self.world.position(passenger));
        let ground = self.world.terrain.approach(spec.movement, here);
        let is_near =
            ground.distance(here) <= GANGWAY && self.world.terrain.admits(spec.movement, ground);
        (is_near || spec.movement == Movement::Air).then(|| {
            self.world
                .free_spot(spec, ground, GANGWAY / CELL, 0)
                .unwrap_or(ground)
        })
    }

    fn step_out(&mut self, slot: usize, transport: usize, spot: Point, cause: &Cause) {
        let id = self.world[slot].id;
        self.world[transport]
            .passengers
            .retain(|other| *other != id);
        let unit = &mut self.world[slot];
        (unit.transport, unit.at) = (None, spot);
        let entry = unit.entry();
        self.world.grid.insert(entry);
        self.tell(
            words().events.unit_exited,
            cause,
            &[id.into(), self.world[transport].id.into()],
        );
    }

    /// Lets scripts decide who survives. The survivors of a transport that is gone get out.
    pub(super) fn endanger_passengers(
        &mut self,
        transport: usize,
        attacker: Option<&Attacker>,
        survives: bool,
        cause: &Cause,
    ) {
        let event = words().events.passenger_endangered;
        for passenger in self.passengers(transport) {
            let mut fields = [
                self.world[transport].id.into(),
                self.world[passenger].id.into(),
                survives.into(),
                attacker.map(|attacker| attacker.id).into(),
            ];
            let is_spared =
                !self.ask(event, cause, &mut fields) || fields[2].as_bool() == Some(true);
            let stays_aboard = is_spared && self.world[transport].is_alive();
            let spot = (is_spared && !stays_aboard)
                .then(|| self.landing(passenger))
                .flatten();
            fields[2] = (stays_aboard || spot.is_some()).into();
            self.tell(event, cause, &fields);
            match spot {
                Some(spot) => self.step_out(passenger, transport, spot, cause),
                None if stays_aboard => {}
                None => self.execute(
                    passenger,
                    self.attacker_amended(&fields[3], attacker),
                    cause,
                ),
            }
        }
    }
}
