//! The answers to "why?": a price, a refund or a stat, step by step.

use std::sync::Arc;

use brevet::tools::StatAccount;
use brevet::{Cause, Error, HouseId, UnitId};

use super::Battle;
use super::production::Quote;
use super::selling::Refund;
use crate::arena::account::Account;

impl Battle {
    /// What a type would cost a house. This and the next two run scripts: see [`Self::peek`].
    pub fn quote(&mut self, house: HouseId, type_id: &str) -> Result<Quote, Error> {
        let house = self.world.find_house(house)?;
        let spec = self.world.specs.find_type(type_id)?;
        let quote = self.inquire(|battle, cause| battle.price(house, spec, cause));
        quote.ok_or_else(|| Error::Usage(format!("a script cancelled the quote for `{type_id}`")))
    }

    /// What a unit would sell for. It is not sold.
    pub fn refund(&mut self, unit: UnitId) -> Result<Refund, Error> {
        let slot = self.world.find_unit(unit)?;
        Ok(self.inquire(|battle, cause| {
            let offered = battle.offer_for_sale(slot, cause);
            let refund = offered.and_then(|_| battle.appraise(slot, cause));
            refund.unwrap_or_else(|| {
                let mut account = Account::new(true, &[]);
                account.refusal(battle.rt.amendments());
                Refund {
                    sellable: false,
                    credits: 0,
                    steps: account.into_steps(),
                }
            })
        }))
    }

    /// The types on a house's sidebar, in order.
    pub fn build_list(&mut self, house: HouseId) -> Result<Vec<Arc<str>>, Error> {
        let house = self.world.find_house(house)?;
        Ok(self.inquire(|battle, cause| battle.offers(house, cause)))
    }

    /// Asks with tracing on, so that the answer has its steps.
    fn inquire<T>(&mut self, question: impl FnOnce(&mut Self, &Cause) -> T) -> T {
        let was_tracing = self.rt.is_tracing();
        self.rt.trace(true);
        let answer = question(self, &Cause::new("inquiry"));
        self.rt.trace(was_tracing);
        self.finish();
        answer
    }

    /// Every stat that bears on a unit, then each weapon's. Nothing for a dead unit.
    pub fn explain_unit(&self, unit: UnitId) -> Vec<StatAccount> {
        let slot = self.world.alive(unit);
        slot.map_or(Vec::new(), |slot| self.get(slot).explain())
    }
}
