//! Passengers: boarding, getting out, and what becomes of them when their transport is in danger.

use brevet::{Cause, EventId, UnitId};

use super::Battle;
use crate::arena::geometry::Point;
use crate::arena::parts::Attacker;
use crate::arena::words::words;

impl Battle {
    /// Enters a friend within touch: a grinder, or a transport that has a seat for it.
    pub(super) fn enter(&mut self, slot: usize, host: usize, cause: &Cause) {
        if self.world.spec(host).data.grinder {
            self.sell(slot, cause);
        } else if self.world.can_board(slot, host)
            && self.allows(words().events.unit_entered, slot, host, cause)
        {
            self.halt(slot, cause);
            self.board(slot, host, false, cause);
        }
    }

    /// Whether scripts let a unit get in, or out.
    fn allows(&mut self, event: EventId, slot: usize, transport: usize, cause: &Cause) -> bool {
        let mut fields = [self.world[slot].id.into(), self.world[transport].id.into()];
        self.ask(event, cause, &mut fields)
    }

    fn halt(&mut self, slot: usize, cause: &Cause) {
        self.stop(slot, cause);
        self.undock(slot);
        self.set_moving(slot, false);
    }

    /// Puts a unit inside any other, or with none takes it off the map.
    pub(super) fn stow(&mut self, slot: usize, host: Option<usize>, cause: &Cause) {
        self.halt(slot, cause);
        let left = self.world[slot].transport();
        self.world.leave_map(slot);
        self.tell_of_exit(slot, left, cause);
        if let Some(host) = host {
            self.board(slot, host, true, cause);
        }
    }

    /// Puts a unit on the map, wherever it is now.
    pub(super) fn put_at(&mut self, slot: usize, at: Option<Point>, cause: &Cause) {
        let unit = self.get(slot);
        let beside = || unit.transport().and_then(|_| self.world.landing(slot));
        let spot = unit.approach(at.or_else(beside).unwrap_or(unit.position()));
        match unit.is_on_map() {
            true => self.teleport(slot, spot),
            false => self.step_out(slot, spot, cause),
        }
    }

    pub(super) fn board(&mut self, slot: usize, transport: usize, is_stowed: bool, cause: &Cause) {
        self.world.board(slot, transport, is_stowed);
        let fields = [self.world[slot].id.into(), self.world[transport].id.into()];
        self.tell(words().events.unit_entered, cause, &fields);
    }

    pub(super) fn unload(&mut self, transport: usize, cause: &Cause) {
        for passenger in self.world.passengers(transport) {
            if !self.world[passenger].is_stowed()
                && let Some(spot) = self.world.landing(passenger)
                && self.allows(words().events.unit_exited, passenger, transport, cause)
            {
                self.world[transport].intent.has_unloaded = true;
                self.step_out(passenger, spot, cause);
            }
        }
    }

    fn step_out(&mut self, slot: usize, spot: Point, cause: &Cause) {
        let left = self.world[slot].transport();
        self.world.step_out(slot, spot);
        self.tell_of_exit(slot, left, cause);
    }

    fn tell_of_exit(&mut self, slot: usize, left: Option<UnitId>, cause: &Cause) {
        if let Some(transport) = left {
            let fields = [self.world[slot].id.into(), transport.into()];
            self.tell(words().events.unit_exited, cause, &fields);
        }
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
        for passenger in self.world.passengers(transport) {
            let mut fields = [
                self.world[transport].id.into(),
                self.world[passenger].id.into(),
                survives.into(),
                attacker.map(|attacker| attacker.id).into(),
            ];
            let is_spared =
                !self.ask(event, cause, &mut fields) || fields[2].as_bool() == Some(true);
            let stays_aboard = is_spared && self.world[transport].is_alive();
            let spot = (is_spared && !stays_aboard).then(|| self.world.landing(passenger));
            let spot = spot.flatten();
            fields[2] = (stays_aboard || spot.is_some()).into();
            self.tell(event, cause, &fields);
            match spot {
                Some(spot) => self.step_out(passenger, spot, cause),
                None if stays_aboard => {}
                None => self.kill(
                    passenger,
                    self.world.attacker(&self.rt, &fields[3], attacker),
                    cause,
                ),
            }
        }
    }
}
