//! Prices, build lists, and running a house's queue.

use std::sync::Arc;

use brevet::{Cause, Error, HouseId, Value};

use super::Battle;
use crate::arena::account::{Account, Operation, Step};
use crate::arena::figures::{self, MAX_CREDITS, MAX_TICKS};
use crate::arena::geometry::Point;
use crate::arena::parts::Build;
use crate::arena::queries::check_queue_has_room;
use crate::arena::words::words;
use crate::arena::work::HIT;

/// What a type costs to build.
#[derive(Clone, Debug)]
pub struct Quote {
    pub price: i64,
    pub ticks: u64,
    pub price_steps: Vec<Step>,
    pub ticks_steps: Vec<Step>,
}

impl Battle {
    /// What a type costs a house now; `None` if a script will not quote for it.
    pub(super) fn price(&mut self, house: HouseId, spec: usize, cause: &Cause) -> Option<Quote> {
        let (event, spec) = (words().events.price_quoted, &self.world.specs.types[spec]);
        let (cost, pace) = (spec.data.cost as f64, self.data().economy.build_ticks);
        let (time, id) = (cost.max(0.0) * pace / 1000.0, Value::Type(spec.id.clone()));
        self.world.work.add(1, HIT);
        let mut fields = [house.into(), id, cost.into(), time.into(), 0.into()];
        if !self.ask(event, cause, &mut fields) {
            return None;
        }
        let price = figures::credits(&fields[2]);
        let ticks = figures::ticks(&fields[3]).max(1);
        let from_cost = [
            Operation::Start(cost.max(0.0)),
            Operation::Times(pace),
            Operation::Divide(1000.0),
        ];
        let price_account = self.open_quote(("cost", "the type's cost", cost), &[], "price");
        let ticks_account = self.open_quote(("base", "from its cost", time), &from_cost, "ticks");
        (fields[2], fields[3]) = (price.into(), ticks.into());
        self.tell(event, cause, &fields);
        Some(Quote {
            price,
            ticks,
            price_steps: price_account.close(price, -MAX_CREDITS, MAX_CREDITS),
            ticks_steps: ticks_account.close(ticks as i64, 1, MAX_TICKS as i64),
        })
    }

    /// The account of a price, a time or a refund, from its first figure through the handlers'
    /// changes to `field`.
    pub(super) fn open_quote(
        &self,
        (step, detail, first): (&str, &str, f64),
        operations: &[Operation],
        field: &str,
    ) -> Account {
        let mut account = Account::new(self.rt.is_tracing(), &[]);
        account.step(step, first, || (detail.to_owned(), operations.to_vec()));
        account.amendments(self.rt.amendments(), field, &[]);
        account
    }

    /// What a house's sidebar offers, after scripts have had their say.
    pub(super) fn offers(&mut self, house: HouseId, cause: &Cause) -> Vec<Arc<str>> {
        let types = self.world.buildable(house).map(|it| it.id.clone());
        let mut fields = [house.into(), types.map(Value::Type).collect()];
        if !self.ask(words().events.build_list, cause, &mut fields) {
            return Vec::new();
        }
        self.tell(words().events.build_list, cause, &fields);
        let types = fields[1].items().iter().filter_map(Value::as_text);
        types.map(Into::into).collect()
    }

    pub(super) fn enqueue(&mut self, house: HouseId, type_id: &str, cause: &Cause) {
        let (specs, room) = (&self.world.specs, check_queue_has_room(&self.world[house]));
        let spec = room
            .map_err(Error::from)
            .and_then(|()| specs.find_type(type_id));
        match spec.map(|spec| specs.types[spec].id.clone()) {
            Ok(type_id) => self.world[house].enqueue(type_id),
            Err(error) => return self.warn(cause, error),
        }
        self.start_build(house, cause);
    }

    /// Fixes the price and time of the first build, unless it has started.
    fn start_build(&mut self, house: HouseId, cause: &Cause) {
        while let Some(type_id) = self.world[house].unstarted_build() {
            let spec = self.world.specs.type_number(type_id);
            let quote = spec.and_then(|spec| self.price(house, spec, &cause.then("production")));
            self.world[house].start_build(quote.map(|it| (it.price, it.ticks)));
        }
    }

    /// One tick of a house's queue.
    pub(super) fn produce(&mut self, house: HouseId) {
        if self.world[house].queue().is_empty() {
            return;
        }
        let cause = Cause::new("production");
        self.start_build(house, &cause);
        if let Some(build) = self.world[house].pay_instalment() {
            self.complete_build(house, &build, &cause);
        }
        self.settle();
    }

    /// Places the unit, or pays its price back if the type is gone or the battle is full.
    fn complete_build(&mut self, house: HouseId, build: &Build, cause: &Cause) {
        let built = self
            .world
            .specs
            .type_number(&build.type_id)
            .and_then(|spec| {
                let at = self.world.spot_for_build(house, spec);
                self.place_built(spec, house, at, build.price, cause)
            });
        if built.is_none() {
            self.world[house].add_credits(build.paid);
        }
    }

    pub(super) fn place_built(
        &mut self,
        spec: usize,
        house: HouseId,
        at: Point,
        price: i64,
        cause: &Cause,
    ) -> Option<usize> {
        let slot = self.create_or_warn(spec, house, at, cause)?;
        let fields = [self.world[slot].id.into(), house.into(), price.into()];
        self.tell(words().events.unit_built, cause, &fields);
        Some(slot)
    }
}
