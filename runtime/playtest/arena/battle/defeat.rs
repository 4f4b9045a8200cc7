//! When a house has lost, and when the battle is over.

use brevet::{Cause, HouseId};

use super::Battle;
use crate::arena::state::Outcome;
use crate::arena::words::words;

impl Battle {
    pub(super) fn judge(&mut self) {
        if self.last_tick().is_none() {
            return;
        }
        let is_new = |house: &HouseId| !self.world[*house].defeated && self.world.is_beaten(*house);
        let beaten: Vec<_> = self.world.house_ids().filter(is_new).collect();
        beaten.iter().for_each(|house| self.defeat(*house));
        // The blasts of one defeat may bring another, so the verdict waits for that.
        let is_settled = self
            .world
            .house_ids()
            .all(|it| self.world[it].defeated || !self.world.is_beaten(it));
        if is_settled && self.world.state.houses.iter().any(|house| house.defeated) {
            self.world.state.outcome = self.victory();
        }
        self.call_time();
    }

    pub(super) fn call_time(&mut self) {
        if self.outcome().is_none() && self.last_tick().is_some_and(|last| self.tick() >= last) {
            self.world.state.outcome = Some(Outcome {
                winner: None,
                winners: Vec::new(),
                time_up: true,
            });
        }
    }

    fn defeat(&mut self, house: HouseId) {
        let cause = Cause::new("defeat");
        self.world[house].defeated = true;
        while !self.world[house].queue.is_empty() {
            self.cancel_build(house);
        }
        self.tell(words().events.house_defeated, &cause, &[house.into()]);
        for slot in 0..self.world.state.units.len() {
            if self.world[slot].house == house && self.world[slot].is_alive() {
                self.destroy(slot, &cause);
            }
        }
        self.settle();
    }

    /// The outcome, if there were sides and at most one is left.
    fn victory(&self) -> Option<Outcome> {
        let world = &self.world;
        let is_contender = |id: &HouseId| {
            let house = &world[*id];
            !house.neutral && (house.has_fielded || house.awaited > 0 || !house.queue.is_empty())
        };
        let are_one_side = |houses: &[HouseId]| {
            houses
                .iter()
                .all(|one| houses.iter().all(|other| world.are_allied(*one, *other)))
        };
        let mut houses: Vec<_> = world.house_ids().filter(is_contender).collect();
        let had_sides = !are_one_side(&houses);
        houses.retain(|house| !world[*house].defeated);
        (had_sides && are_one_side(&houses)).then(|| {
            let winners: Vec<_> = houses
                .iter()
                .map(|house| world[*house].name.clone())
                .collect();
            Outcome {
                winner: winners.first().cloned(),
                winners,
                time_up: false,
            }
        })
    }
}
