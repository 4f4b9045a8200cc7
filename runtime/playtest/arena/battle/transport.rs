//! Passengers: boarding, getting out, and what becomes of them when their transport is in danger.

use brevet::Cause;

use super::Battle;
use crate::arena::geometry::Point;
use crate::arena::parts::Attacker;
use crate::arena::words::words;

impl Battle {
    /// Enters a friend within touch: a grinder, or a transport that has a seat for it.
    pub(super) fn enter(&mut self, slot: usize, host: usize, cause: &Cause) {
        if self.world.spec(host).data.grinder {
            self.sell(slot, cause);
        } else if self.world.can_board(slot, host) {
            self.stop(slot, cause);
            self.undock(slot);
            self.set_moving(slot, false);
            self.board(slot, host, cause);
        }
    }

    pub(super) fn board(&mut self, slot: usize, transport: usize, cause: &Cause) {
        self.world.board(slot, transport);
        let fields = [self.world[slot].id.into(), self.world[transport].id.into()];
        self.tell(words().events.unit_entered, cause, &fields);
    }

    pub(super) fn unload(&mut self, transport: usize, cause: &Cause) {
        for passenger in self.world.passengers(transport) {
            if let Some(spot) = self.world.landing(passenger) {
                self.world[transport].intent.has_unloaded = true;
                self.step_out(passenger, transport, spot, cause);
            }
        }
    }

    fn step_out(&mut self, slot: usize, transport: usize, spot: Point, cause: &Cause) {
        self.world.step_out(slot, spot);
        let fields = [self.world[slot].id.into(), self.world[transport].id.into()];
        self.tell(words().events.unit_exited, cause, &fields);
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
                Some(spot) => self.step_out(passenger, transport, spot, cause),
                None if stays_aboard => {}
                None => self.kill(passenger, self.world.attacker(&fields[3], attacker), cause),
            }
        }
    }
}
