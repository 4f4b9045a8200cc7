//! Credits, prices, build lists, and the queue that pays as it goes.

use std::sync::Arc;

use brevet::{Cause, HouseId, Value};

use super::{Battle, Quote};
use crate::arena::account::Operation;
use crate::arena::figures::{self, MAX_CREDITS, MAX_TICKS};
use crate::arena::geometry::CELL;
use crate::arena::specs::TypeSpec;
use crate::arena::state::Build;
use crate::arena::words::words;

impl Battle {
    pub(super) fn pay(&mut self, house: HouseId, credits: i64) {
        let purse = &mut self.world[house].credits;
        *purse = (*purse + credits).clamp(-MAX_CREDITS, MAX_CREDITS);
    }

    /// What a type costs a house now; `None` if a script will not quote for it.
    pub(super) fn price(&mut self, house: HouseId, spec: usize, cause: &Cause) -> Option<Quote> {
        let (event, spec) = (words().events.price_quoted, &self.world.specs.types[spec]);
        let cost = spec.data.cost as f64;
        let pace = self.world.specs.data.economy.build_ticks;
        let time = cost.max(0.0) * pace / 1000.0;
        let mut fields = [
            house.into(),
            Value::Type(spec.id.clone()),
            cost.into(),
            time.into(),
            0.into(),
        ];
        if !self.ask(event, cause, &mut fields) {
            return None;
        }
        let (price, ticks) = (
            figures::credits(&fields[2]),
            figures::ticks(&fields[3]).max(1),
        );
        let from_cost = [
            Operation::Start(cost.max(0.0)),
            Operation::Times(pace),
            Operation::Divide(1000.0),
        ];
        let price_account = self.open_quote(("cost", "the type's cost", cost), &[], "price");
        let ticks_account = self.open_quote(("base", "from its cost", time), &from_cost, "ticks");
        let quote = Quote {
            price,
            ticks,
            price_steps: price_account.close(price, -MAX_CREDITS, MAX_CREDITS),
            ticks_steps: ticks_account.close(ticks as i64, 1, MAX_TICKS as i64),
        };
        (fields[2], fields[3]) = (price.into(), ticks.into());
        self.tell(event, cause, &fields);
        Some(quote)
    }

    /// The types that count toward a house's prerequisites.
    pub(super) fn types_owned(&self, house: HouseId) -> Vec<&TypeSpec> {
        let types = &self.world.specs.types;
        let mut owned = vec![false; types.len()];
        let units = self.world.state.units.iter();
        units
            .filter(|unit| unit.house == house && unit.is_alive() && !unit.being_sold)
            .for_each(|unit| owned[unit.spec] = true);
        (types.iter().zip(owned).filter(|it| it.1).map(|it| it.0)).collect()
    }

    /// What a house's sidebar offers, after scripts have had their say.
    pub(super) fn offers(&mut self, house: HouseId, cause: &Cause) -> Vec<Arc<str>> {
        let (world, owned) = (&self.world, self.types_owned(house));
        let is_offered = |spec: &&TypeSpec| {
            let (factions, faction) = (&spec.data.factions, &world[house].faction);
            spec.data.buildable
                && (factions.is_empty() || faction.as_ref().is_some_and(|it| factions.contains(it)))
                && spec
                    .prerequisites
                    .iter()
                    .all(|any| owned.iter().any(|it| any.include(it)))
        };
        let types = world
            .specs
            .types
            .iter()
            .filter(is_offered)
            .map(|spec| Value::Type(spec.id.clone()));
        let (event, mut fields) = (words().events.build_list, [house.into(), types.collect()]);
        if !self.ask(event, cause, &mut fields) {
            return Vec::new();
        }
        self.tell(event, cause, &fields);
        fields[1]
            .items()
            .iter()
            .filter_map(Value::as_text)
            .map(Into::into)
            .collect()
    }

    pub(super) fn enqueue(&mut self, house: HouseId, type_id: &str, cause: &Cause) {
        if let Some(reason) = self.why_not_build(house) {
            return self.warn(cause, reason);
        }
        let spec = match self.type_called(type_id) {
            Ok(spec) => spec,
            Err(error) => return self.warn(cause, error),
        };
        let type_id = self.world.specs.types[spec].id.clone();
        self.world[house].queue.push_back(Build {
            type_id,
            ..Build::default()
        });
        self.start_build(house, cause);
    }

    /// Fixes the price and time of the first build, unless it has started. One with no quote is dropped.
    fn start_build(&mut self, house: HouseId, cause: &Cause) {
        while let Some(build) = self.world[house]
            .queue
            .front()
            .filter(|build| build.ticks == 0)
        {
            let spec = self.world.specs.type_number(&build.type_id);
            let quote = spec.and_then(|spec| self.price(house, spec, &cause.then("production")));
            let queue = &mut self.world[house].queue;
            match quote {
                Some(quote) => (queue[0].price, queue[0].ticks) = (quote.price, quote.ticks),
                None => drop(queue.pop_front()),
            }
        }
    }

    pub(super) fn hold_build(&mut self, house: HouseId, held: bool) {
        if let Some(build) = self.world[house].queue.front_mut() {
            build.held = held;
        }
    }

    pub(super) fn cancel_build(&mut self, house: HouseId) {
        if let Some(build) = self.world[house].queue.pop_front() {
            self.pay(house, build.paid);
        }
    }

    /// Holds or resumes the first build that is not a player's.
    pub(super) fn hold_planned_build(&mut self, house: HouseId, held: bool) {
        if let Some(build) = self.world[house].queue.iter_mut().find(|it| !it.by_player) {
            build.held = held;
        }
    }

    /// Cancels the first build that is not a player's.
    pub(super) fn cancel_planned_build(&mut self, house: HouseId) {
        let queue = &mut self.world[house].queue;
        let place = queue.iter().position(|it| !it.by_player);
        if let Some(build) = place.and_then(|place| queue.remove(place)) {
            self.pay(house, build.paid);
        }
    }

    /// One tick of a house's queue.
    pub(super) fn produce(&mut self, house: HouseId) {
        if self.world[house].queue.is_empty() {
            return;
        }
        let cause = Cause::new("production");
        self.start_build(house, &cause);
        if self.pay_instalment(house) {
            self.complete_build(house, &cause);
        }
        self.settle();
    }

    /// True once the first build is paid for in full.
    fn pay_instalment(&mut self, house: HouseId) -> bool {
        let credits = self.world[house].credits;
        let Some(build) = self.world[house].queue.front_mut().filter(|it| !it.held) else {
            return false;
        };
        let progress = (build.progress + 1).min(build.ticks);
        let total =
            (i128::from(build.price) * i128::from(progress) / i128::from(build.ticks)) as i64;
        let due = total - build.paid;
        build.stalled = due > credits.max(0);
        if build.stalled {
            return false;
        }
        (build.paid, build.progress) = (total, progress);
        let is_complete = progress == build.ticks;
        self.pay(house, -due);
        is_complete
    }

    /// Places the unit, or pays its price back if the type is gone or the battle is full.
    fn complete_build(&mut self, house: HouseId, cause: &Cause) {
        let Some(build) = self.world[house].queue.pop_front() else {
            return;
        };
        let built = self
            .world
            .specs
            .type_number(&build.type_id)
            .and_then(|number| {
                let (world, spec) = (&self.world, &self.world.specs.types[number]);
                let factory = world
                    .structures(house)
                    .find(|it| world.spec(*it).produces.include(spec));
                let near = factory.map_or(world.base(house), |factory| world[factory].at);
                let at = world.spot_near(spec, near, if spec.is_structure() { CELL } else { 0 });
                self.muster(number, house, at, cause)
            });
        let Some(slot) = built else {
            return self.pay(house, build.paid);
        };
        let fields = [self.world[slot].id.into(), house.into(), build.price.into()];
        self.tell(words().events.unit_built, cause, &fields);
    }
}
