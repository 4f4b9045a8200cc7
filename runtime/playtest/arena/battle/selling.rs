//! Selling structures, grinding up units, and fire sales.

use brevet::{Cause, HouseId, UnitId, Value};

use super::{Battle, Refund};
use crate::arena::account::Operation;
use crate::arena::figures::{self, MAX_CREDITS, MAX_CREW};
use crate::arena::state::{Deed, Stance};
use crate::arena::words::words;

impl Battle {
    /// Starts a sale, unless one is under way.
    pub(super) fn sell(&mut self, slot: usize, cause: &Cause) {
        if self.world[slot].being_sold {
            return;
        }
        let Some(fields) = self.offer_for_sale(slot, cause) else {
            return;
        };
        let (event, id) = (words().events.sale_started, self.world[slot].id);
        self.world[slot].being_sold = true;
        self.stop(slot, cause);
        self.set_moving(slot, false);
        self.rt
            .add_status(&self.world, id, words().statuses.selling, None, cause);
        self.release_crew(slot, fields[2].items(), &cause.then("crew"));
        self.tell(event, cause, &fields);
        match figures::ticks(&fields[1]) {
            0 => self.close_sale(id, cause),
            ticks => self.schedule(
                ticks,
                Deed::Sale {
                    unit: id,
                    cause: cause.clone(),
                },
            ),
        }
    }

    /// The fields of `sale_started` as scripts leave them; `None` if one refuses the sale.
    pub(super) fn offer_for_sale(&mut self, slot: usize, cause: &Cause) -> Option<[Value; 3]> {
        let (id, spec) = (self.world[slot].id, self.world.spec(slot));
        let ticks = if spec.is_structure() {
            self.world.specs.data.economy.sell_ticks
        } else {
            0
        };
        let crew = spec
            .data
            .crew
            .iter()
            .map(|id| Value::Type(id.as_str().into()));
        let mut fields = [id.into(), ticks.into(), crew.collect()];
        self.ask(words().events.sale_started, cause, &mut fields)
            .then_some(fields)
    }

    fn release_crew(&mut self, slot: usize, crew: &[Value], cause: &Cause) {
        let (house, here) = (self.world[slot].house, self.world.position(slot));
        for member in crew.iter().take(MAX_CREW) {
            if let Some(spec) = member
                .as_text()
                .and_then(|id| self.world.specs.type_number(id))
            {
                let at = self.world.spot_near(&self.world.specs.types[spec], here, 0);
                self.muster(spec, house, at, cause);
            }
        }
    }

    /// Pays for a unit that has lived to the end of its sale, and takes it away.
    pub(super) fn close_sale(&mut self, id: UnitId, cause: &Cause) {
        let Some(slot) = self.world.alive(id) else {
            return;
        };
        let Some(refund) = self.appraise(slot, cause) else {
            self.world[slot].being_sold = false;
            return self
                .rt
                .remove_status(&self.world, id, words().statuses.selling, cause);
        };
        let house = self.world[slot].house;
        self.retire(slot);
        self.pay(house, refund.credits);
        let fields = [id.into(), house.into(), refund.credits.into()];
        self.tell(words().events.structure_sold, cause, &fields);
        self.abandon(slot, None, cause);
    }

    /// What a unit sells for now; `None` if a script forbids it.
    pub(super) fn appraise(&mut self, slot: usize, cause: &Cause) -> Option<Refund> {
        let (unit, percent) = (&self.world[slot], self.world.specs.data.economy.refund);
        let cost = self.world.spec(slot).data.cost.max(0) as f64;
        let base = cost * percent / 100.0;
        let mut fields = [unit.id.into(), unit.house.into(), base.into()];
        if !self.ask(words().events.structure_sold, cause, &mut fields) {
            return None;
        }
        let (credits, detail) = (
            figures::credits(&fields[2]),
            format!("{percent}% of its cost"),
        );
        let first = ("base", detail.as_str(), base);
        let from_cost = [Operation::Start(cost), Operation::Percent(percent)];
        let account = self.open_quote(first, &from_cost, "refund");
        Some(Refund {
            sellable: true,
            credits,
            steps: account.close(credits, -MAX_CREDITS, MAX_CREDITS),
        })
    }

    /// Holds a fire sale that recurs, so that what it spares goes once the rules no longer spare it.
    pub(super) fn fire_sale(&mut self, house: HouseId, cause: &Cause) {
        self.world[house].selling_up = true;
        self.sell_off(house, cause);
    }

    /// Holds one fire sale. False if a script cancels it.
    pub(super) fn sell_off(&mut self, house: HouseId, cause: &Cause) -> bool {
        let structures = self.world.structures(house).map(|slot| self.world[slot].id);
        let (event, mut fields) = (
            words().events.fire_sale,
            [house.into(), structures.collect()],
        );
        if !self.ask(event, cause, &mut fields) {
            return false;
        }
        self.tell(event, cause, &fields);
        for unit in fields[1].items() {
            if let Some(slot) = unit.as_unit().and_then(|unit| self.world.alive(unit)) {
                self.sell(slot, &cause.then("fire_sale"));
            }
        }
        for unit in &mut self.world.state.units {
            if unit.house == house && unit.mind.stance == Stance::Guard {
                unit.mind.stance = Stance::Hunt;
            }
        }
        true
    }
}
