//! Building a type and selling it at once, to see what that earns.

use std::sync::Arc;

use brevet::{Cause, HouseId, UnitId};

use super::Battle;
use crate::arena::geometry::Point;

/// A sale's crew can have a crew of its own, and so on for ever.
const MOST_SOLD: u32 = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trade {
    pub price: i64,
    /// All that came back, for the unit and for whatever came with it.
    pub proceeds: i64,
    /// The types of the other units that were sold.
    pub extras: Vec<Arc<str>>,
}

impl Battle {
    /// Builds a type, then sells it and all that came with it, in no time. Units that move are sold
    /// only if the house `grinds`. `None` if the type cannot be built.
    pub fn trade(&mut self, house: HouseId, type_id: &str, grinds: bool) -> Option<Trade> {
        let spec = self.world.specs.find_type(type_id).ok()?;
        let cause = Cause::new("production");
        let price = self.price(house, spec, &cause)?.price;
        let credits = self.world[house].credits();
        // A search for a free spot would take longer than all the rest.
        let at = Point::from_cells([64.0, 64.0]);
        let slot = self.place_built(spec, house, at, price, &cause)?;
        let built = self.world[slot].id;
        self.settle();
        let mut extras = Vec::new();
        for id in (built.0..built.0 + MOST_SOLD).map(UnitId) {
            let own = |slot: &usize| self.world[*slot].house == house;
            let Some(slot) = self.world.alive(id).filter(own) else {
                continue;
            };
            let before = self.world[house].credits();
            if grinds || self.world.spec(slot).is_structure() {
                self.sell_now(slot);
            }
            if id != built && self.world[house].credits() > before {
                extras.push(self.world[slot].type_id.clone());
            }
            if let Some(unsold) = self.world.alive(id) {
                self.remove(unsold, &cause);
            }
        }
        self.finish();
        extras.dedup();
        Some(Trade {
            price,
            proceeds: self.world[house].credits() - credits,
            extras,
        })
    }

    fn sell_now(&mut self, slot: usize) {
        let cause = Cause::new("player");
        self.sell(slot, &cause);
        self.settle();
        if self.world[slot].being_sold {
            self.close_sale(self.world[slot].id, &cause);
            self.settle();
        }
    }
}
