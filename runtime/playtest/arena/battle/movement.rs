//! Getting about: steps, crushing and chronoshifts.

use brevet::{Cause, UnitId};

use super::Battle;
use crate::arena::data::Movement;
use crate::arena::figures;
use crate::arena::geometry::{CELL, Point, leptons};
use crate::arena::parts::Task;
use crate::arena::words::words;

/// How far ahead of a crusher units notice it, and the ticks for which they then remember it.
const WARNING: (i32, u64) = (2 * CELL, 30);

impl Battle {
    /// Takes this tick's step toward a goal. True once it is there, or as near as it can get.
    pub(super) fn advance(&mut self, slot: usize, goal: Point) -> bool {
        let pace = self.gait(slot).pace;
        let unit = self.get(slot);
        let goal = unit.approach(goal);
        if unit.at() == goal || self.stepped || pace == 0 {
            return unit.at() == goal;
        }
        let Some([to, heading]) = self.world.next_step(slot, goal, pace, self.tick()) else {
            return true;
        };
        self.stepped = true;
        self.undock(slot);
        self.set_moving(slot, true);
        self.place(slot, to);
        if self.world[slot].is_alive() && self.gait(slot).crushes {
            self.drive_over(slot, heading);
        }
        to == goal
    }

    /// Moves a unit that is on the map, which may set off a mine.
    pub(super) fn place(&mut self, slot: usize, to: Point) {
        if self.world.relocate(slot, to) {
            self.tell_behaviour(words().events.cell_entered, &[self.world[slot].id.into()]);
            if let Some(shot) = self.world.trip_mine(slot) {
                self.land(shot);
            }
        }
    }

    #[inline]
    pub(super) fn set_moving(&mut self, slot: usize, moving: bool) {
        let unit = &mut self.world[slot];
        if std::mem::replace(&mut unit.motion.moving, moving) != moving {
            let fields = [unit.id.into(), moving.into()];
            self.tell_behaviour(words().events.moving_changed, &fields);
        }
    }

    /// Crushes what is under a crusher, and warns what is in its path.
    fn drive_over(&mut self, slot: usize, heading: Point) {
        let (at, now, (ahead, memory)) = (self.world[slot].at(), self.tick(), WARNING);
        let radius = leptons(self.data().combat.crush_radius);
        for other in self.get(slot).crushable_within(ahead.max(radius)) {
            let there = self.world[other].at();
            let passed_at = at.toward(heading, (there - at).length());
            let warned_until = &mut self.world[other].intent.warned_until;
            if there.distance(at) <= radius {
                self.try_to_kill(other, self.world[slot].as_attacker(), &Cause::new("crush"));
            } else if there.distance(passed_at) <= radius && now >= *warned_until {
                *warned_until = now + memory;
                let fields = [self.world[other].id.into(), self.world[slot].id.into()];
                self.tell_behaviour(words().events.crusher_approaching, &fields);
            }
        }
    }

    pub(super) fn chronoshift(&mut self, slot: usize, to: Point, cause: &Cause) {
        let unit = self.get(slot);
        if !unit.is_on_map() || unit.spec().movement == Movement::Fixed {
            return;
        }
        let (id, home) = (unit.id, unit.shifted.map_or(unit.at(), |(home, _)| home));
        let (event, cause) = (words().events.unit_shifted, &cause.then("chronoshift"));
        let mut fields = [id.into(), self.data().combat.chronoshift_ticks.into()];
        if !self.ask(event, cause, &mut fields) {
            return;
        }
        let ticks = figures::ticks(&fields[1]);
        if ticks > 0 {
            self.world[slot].shifted = Some((home, self.tick() + ticks));
            self.schedule(ticks, Task::Return(id));
            self.set_status(slot, words().statuses.chronoshifted, true, cause);
        }
        self.endanger_passengers(slot, None, true, cause);
        self.teleport(slot, self.get(slot).approach(to));
        self.tell(event, cause, &fields);
    }

    pub(super) fn shift_back(&mut self, id: UnitId) {
        let Some(slot) = self.world.alive(id) else {
            return;
        };
        let now = self.tick();
        // A later shift has put the return off.
        let Some((home, _)) = self.world[slot].shifted.take_if(|(_, due)| *due <= now) else {
            return;
        };
        let status = words().statuses.chronoshifted;
        self.set_status(slot, status, false, &Cause::new("chronoshift"));
        if self.world[slot].is_on_map() {
            self.teleport(slot, home);
        }
    }

    pub(super) fn teleport(&mut self, slot: usize, to: Point) {
        self.undock(slot);
        self.world.forget_route(slot);
        self.place(slot, to);
    }
}
