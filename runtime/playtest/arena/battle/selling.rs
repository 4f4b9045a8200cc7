//! Selling structures, grinding up units, and fire sales.

use brevet::{Cause, HouseId, UnitId, Value};

use super::Battle;
use crate::arena::account::{Operation, Step};
use crate::arena::figures::{self, MAX_CREDITS, MAX_CREW};
use crate::arena::parts::Task;
use crate::arena::words::words;
use crate::arena::work::JUDGE;

/// What a unit sells for.
#[derive(Clone, Debug)]
pub struct Refund {
    /// False if a script refuses the sale, which then pays nothing.
    pub sellable: bool,
    pub credits: i64,
    pub steps: Vec<Step>,
}

impl Battle {
    /// Starts a sale, unless one is under way.
    pub(super) fn sell(&mut self, slot: usize, cause: &Cause) {
        if self.world[slot].being_sold {
            return;
        }
        let Some(fields) = self.offer_for_sale(slot, cause) else {
            return;
        };
        self.world[slot].being_sold = true;
        self.stop(slot, cause);
        self.set_moving(slot, false);
        self.set_status(slot, words().statuses.selling, true, cause);
        self.release_crew(slot, fields[2].items(), &cause.then("crew"));
        self.tell(words().events.sale_started, cause, &fields);
        let (unit, cause) = (self.world[slot].id, cause.clone());
        match figures::ticks(&fields[1]) {
            0 => self.close_sale(unit, &cause),
            ticks => self.schedule(ticks, Task::Sale { unit, cause }),
        }
    }

    /// The fields of `sale_started` as scripts leave them; `None` if one refuses the sale.
    pub(super) fn offer_for_sale(&mut self, slot: usize, cause: &Cause) -> Option<[Value; 3]> {
        let (id, spec) = (self.world[slot].id, self.world.spec(slot));
        let ticks = self.data().economy.sell_ticks * u64::from(spec.is_structure());
        let crew = spec.data.crew.iter().map(|id| id.as_str().into());
        self.world.work.add(crew.len(), JUDGE);
        let mut fields = [id.into(), ticks.into(), crew.map(Value::Type).collect()];
        let goes_ahead = self.ask(words().events.sale_started, cause, &mut fields);
        goes_ahead.then_some(fields)
    }

    fn release_crew(&mut self, slot: usize, crew: &[Value], cause: &Cause) {
        let (house, here) = (self.world[slot].house, self.world.position(slot));
        for member in crew.iter().take(MAX_CREW) {
            if let Some(spec) = self.world.specs.type_in(member) {
                let at = self.find_spot(spec, here, 0);
                self.create_or_warn(spec, house, at, cause);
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
            return self.set_status(slot, words().statuses.selling, false, cause);
        };
        let house = self.world[slot].house;
        self.despawn(slot);
        self.world[house].add_credits(refund.credits);
        let fields = [id.into(), house.into(), refund.credits.into()];
        self.tell(words().events.structure_sold, cause, &fields);
        self.evacuate(slot, None, cause);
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
        let credits = figures::credits(&fields[2]);
        let first = ("base", &*format!("{percent}% of its cost"), base);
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
        self.fire_sale_once(house, cause);
    }

    /// False if a script cancels it.
    pub(super) fn fire_sale_once(&mut self, house: HouseId, cause: &Cause) -> bool {
        let structures = self.structures_of(house).into_iter();
        let mut fields = [house.into(), structures.collect()];
        if !self.ask(words().events.fire_sale, cause, &mut fields) {
            return false;
        }
        self.tell(words().events.fire_sale, cause, &fields);
        for unit in fields[1].items() {
            if let Some(slot) = unit.as_unit().and_then(|unit| self.world.alive(unit)) {
                self.sell(slot, &cause.then("fire_sale"));
            }
        }
        self.world.send_guards_hunting(house);
        true
    }
}
