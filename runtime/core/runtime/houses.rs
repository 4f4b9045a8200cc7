//! Houses: their arrival, and the units that pass from one to another.

use super::Runtime;
use crate::core::binding::Scratch;
use crate::core::state::{Cause, Holder, House, World};
use crate::core::vocabulary::EventId;
use crate::packs::error::Error;
use crate::packs::value::{HouseId, Table, UnitId};

impl Runtime {
    /// Adds a house, or gives the one of that name another faction and props. Grants follow a new
    /// faction for the house itself and for the units that are spawned afterwards, and for the rest
    /// at their next promotion.
    pub fn add_house(&mut self, name: &str, faction: Option<&str>, props: Table) -> HouseId {
        let known = self.view.houses.len();
        let id = self.view.put_house(House {
            name: name.to_owned(),
            faction: faction.map(str::to_lowercase),
            props,
        });
        let (holder, is_new) = (Holder::House(id), id.0 as usize == known);
        if !is_new {
            self.holdings.forget_plans(id);
            self.scratch = Scratch::default();
        }
        if self.view.program.house_bonuses.is_empty() {
            self.holdings.total_up(&mut self.view, holder);
        } else if is_new || self.queue.forget_arrival(holder) {
            // No script has heard of what it held under the old faction.
            for owner in self.view.owners(holder) {
                (self.holdings).remove(&mut self.view, &mut self.schedule, owner);
            }
            self.holdings.total_up(&mut self.view, holder);
            self.arrive(holder, Cause::new("scenario"));
        } else {
            self.queue.regrant(id);
        }
        id
    }

    /// Gives a unit to another house: grants are matched again, and `owner_changed` is raised. A
    /// bonus that it loses by that is as it was, should the unit come back. Call it once the host
    /// answers for the new owner.
    ///
    /// # Errors
    /// [`Error::Usage`] if the house is unknown.
    pub fn set_house(
        &mut self,
        world: &dyn World,
        unit: UnitId,
        house: HouseId,
        cause: &Cause,
    ) -> Result<(), Error> {
        self.announce_arrivals(world);
        if self.view.house(house).is_none() {
            return Err(Error::Usage(format!("there is no house {}", house.0)));
        }
        if let Some(old) = self
            .view
            .move_to_house(unit, house)
            .filter(|it| *it != house)
        {
            self.break_cast(world, unit.into(), cause);
            self.regrant_for_a_time(world, unit, cause);
            let fields = [unit.into(), old.into(), house.into()];
            self.emit(world, EventId::OWNER_CHANGED, cause, &fields);
        }
        Ok(())
    }

    /// Follows a house's gain or loss of a bonus that some grant needs.
    pub(super) fn regrant_members(&mut self, world: &dyn World, house: HouseId, cause: &Cause) {
        self.holdings.forget_plans(house);
        let planning = self.view.program.definitions.len() as u64 / 4;
        for unit in Vec::from_iter(self.view.members(house)) {
            self.charge(cause, planning);
            self.regrant(world, unit.into(), cause);
        }
    }
}
