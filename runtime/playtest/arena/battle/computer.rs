//! A simple computer house: it keeps its queue busy, and sells up when it can build no more.
//!
//! Its units need no general, since each seeks out the enemy by itself.

use brevet::{Cause, HouseId};

use super::Battle;
use crate::arena::figures::TICKS_PER_SECOND;
use crate::arena::specs::TypeSpec;
use crate::arena::world::rounds;

/// The ticks between two of its decisions, and between two fire sales.
const PASS: u64 = 3 * TICKS_PER_SECOND as u64;

/// What a house has to make money with.
struct Livelihood {
    refinery: bool,
    gatherer: bool,
    ore: bool,
}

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
        let means = self.livelihood(house);
        let has_income = means.refinery && means.gatherer && means.ore;
        match self.world[house].queue.front() {
            Some(build) if build.stalled && !has_income && !build.by_player => {
                self.cancel_build(house)
            }
            Some(_) => return true,
            None => {}
        }
        if let Some(wish) = self.world[house].wishes.pop_front() {
            self.enqueue(house, &wish, cause);
            return true;
        }
        for spec in self.shortlist(house, &means, cause) {
            let credits = self.world[house].credits.max(0);
            if self
                .price(house, spec, cause)
                .is_some_and(|it| has_income || it.price <= credits)
            {
                let type_id = self.world.specs.types[spec].id.clone();
                self.enqueue(house, &type_id, cause);
                break;
            }
        }
        !self.world[house].queue.is_empty()
    }

    fn livelihood(&self, house: HouseId) -> Livelihood {
        let world = &self.world;
        let own = || {
            world
                .state
                .units
                .iter()
                .filter(|unit| unit.house == house && unit.is_alive())
        };
        Livelihood {
            refinery: world
                .structures(house)
                .any(|slot| world.spec(slot).data.refinery),
            gatherer: own().any(|unit| world.specs.types[unit.spec].data.capacity > 0),
            ore: world.state.fields.iter().any(|field| field.ore > 0)
                || own().any(|unit| rounds(unit.load) > 0),
        }
    }

    /// What its factories can make and it has a use for, most wanted first, and otherwise by lot.
    fn shortlist(&mut self, house: HouseId, means: &Livelihood, cause: &Cause) -> Vec<usize> {
        const LOTS: u32 = 1_000;
        let (offers, specs) = (self.offers(house, cause), self.world.specs.clone());
        let mut owned: Vec<_> = self
            .world
            .structures(house)
            .map(|slot| self.world[slot].spec)
            .collect();
        owned.sort_unstable();
        owned.dedup();
        let mut list = Vec::new();
        for number in offers.iter().filter_map(|id| specs.type_number(id)) {
            let spec = &specs.types[number];
            if owned
                .iter()
                .any(|factory| specs.types[*factory].produces.include(spec))
                && let Some(urgency) = urgency(spec, means, owned.contains(&number))
            {
                list.push((urgency, self.world.state.dice.roll(LOTS), number));
            }
        }
        list.sort_unstable();
        list.into_iter().map(|(_, _, number)| number).collect()
    }
}

/// Lower comes first: an income, then fighters and one of each structure.
fn urgency(spec: &TypeSpec, means: &Livelihood, is_owned: bool) -> Option<u8> {
    let data = &spec.data;
    let earns = if means.refinery {
        !means.gatherer && data.capacity > 0
    } else {
        data.refinery
    };
    let is_armed = data.primary.is_some() || data.secondary.is_some();
    let is_useful = if spec.is_structure() {
        !is_owned
    } else {
        is_armed
    };
    if earns && means.ore {
        Some(0)
    } else {
        is_useful.then_some(1)
    }
}
