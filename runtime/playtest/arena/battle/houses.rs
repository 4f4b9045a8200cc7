//! What becomes of a house: a computer keeps its queue busy and sells up when it can build no more,
//! and a beaten house loses all it has.
//!
//! A computer's units need no general, since each seeks out the enemy by itself.

use brevet::{Cause, HouseId};

use super::Battle;
use crate::arena::figures::TICKS_PER_SECOND;
use crate::arena::parts::Which;
use crate::arena::words::words;

/// The ticks between two of its decisions, and between two fire sales.
const PASS: u64 = 3 * TICKS_PER_SECOND as u64;

impl Battle {
    pub(super) fn run_house(&mut self, id: HouseId) {
        let house = &self.world[id];
        let is_active = (house.computer || house.selling_up) && !house.defeated;
        // In a test nothing acts by itself.
        if !is_active || self.tick() % PASS != 1 || self.last_tick().is_none() {
            return;
        }
        let cause = Cause::new(if house.computer {
            "computer"
        } else {
            "fire_sale"
        });
        let is_building = !house.selling_up && self.keep_building(id, &cause);
        if !is_building && self.world.structures(id).next().is_some() {
            self.fire_sale(id, &cause);
        }
        self.settle();
    }

    /// False if it can produce no more.
    fn keep_building(&mut self, house: HouseId, cause: &Cause) -> bool {
        let means = self.world.livelihood(house);
        if let Some(build) = self.world[house].queue().front() {
            if !build.stalled || means.has_income() || build.by_player {
                return true;
            }
            self.world[house].cancel_build(Which::First);
        }
        if let Some(type_id) = self.world[house].build_first.pop_front() {
            self.enqueue(house, &type_id, cause);
            return true;
        }
        let offers = self.offers(house, cause);
        for spec in self.world.shortlist(house, &means, &offers) {
            let credits = self.world[house].credits().max(0);
            let quote = self.price(house, spec, cause);
            if quote.is_some_and(|it| means.has_income() || it.price <= credits) {
                self.enqueue(house, &self.world.specs.types[spec].id.clone(), cause);
                break;
            }
        }
        !self.world[house].queue().is_empty()
    }

    pub(super) fn defeat(&mut self, house: HouseId) {
        let cause = Cause::new("defeat");
        self.world[house].defeated = true;
        while !self.world[house].queue().is_empty() {
            self.world[house].cancel_build(Which::First);
        }
        self.tell(words().events.house_defeated, &cause, &[house.into()]);
        // Captives go last, since the end of their captors may free them.
        for spares_captives in [true, false] {
            for slot in 0..self.world.units().len() {
                let unit = &self.world[slot];
                if unit.house == house && unit.is_alive() && unit.was_given != spares_captives {
                    self.destroy(slot, &cause);
                }
            }
            self.settle();
        }
    }
}
