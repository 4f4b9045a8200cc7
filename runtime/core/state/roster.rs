//! The houses and their units: living, dying, or dead and still remembered.

use std::collections::BTreeSet;

use super::snapshot::State;
use super::{Attached, Belongings, Grave, House, Unit, View, World};
use crate::packs::error::Error;
use crate::packs::value::{HouseId, UnitId, Value};

/// Ticks between two looks for graves to forget.
const SWEEP_PERIOD: u64 = 256;
/// How long a host may go on naming a dead unit, as the shooter of a shot in flight, say.
const SECONDS_REMEMBERED: u64 = 120;

impl View {
    /// Takes the clock, the houses and the graves out of a stored state.
    pub(crate) fn restore_roster(&mut self, state: &mut State) {
        (self.tick, self.last_unit) = (state.tick, state.last_unit);
        self.houses = std::mem::take(&mut state.houses);
        self.make_room_for_houses();
        self.graves = state.graves.drain(..).collect();
        self.units.reserve(state.units.len());
    }

    /// Adds a house, or replaces the one of its name.
    pub(crate) fn put_house(&mut self, house: House) -> HouseId {
        let known = self.houses.iter().position(|it| it.name == house.name);
        match known {
            Some(index) => self.houses[index] = house,
            None => self.houses.push(house),
        }
        self.make_room_for_houses();
        HouseId(known.unwrap_or(self.houses.len() - 1) as u32)
    }

    fn make_room_for_houses(&mut self) {
        self.members.resize(self.houses.len(), BTreeSet::new());
        (self.of_houses).resize_with(self.houses.len(), Belongings::default);
    }

    /// A house's living units, oldest first.
    pub(crate) fn members(&self, house: HouseId) -> impl Iterator<Item = UnitId> {
        self.members
            .get(house.0 as usize)
            .into_iter()
            .flatten()
            .copied()
    }

    /// Gives a living unit to a house that is there. Gives the one that had it.
    pub(crate) fn move_to_house(&mut self, id: UnitId, house: HouseId) -> Option<HouseId> {
        let unit = self.units.get_mut(&id).filter(|it| it.alive)?;
        self.members[unit.house.0 as usize].remove(&id);
        self.members[house.0 as usize].insert(id);
        Some(std::mem::replace(&mut unit.house, house))
    }

    /// Who summoned a unit that is alive or dying. That one may be dead.
    pub fn parent(&self, unit: UnitId) -> Option<UnitId> {
        self.units.get(&unit)?.parent
    }

    /// The living units whose parent it is, oldest first.
    pub fn children(&self, parent: UnitId) -> impl Iterator<Item = UnitId> {
        let own = (parent, UnitId(0))..=(parent, UnitId(u32::MAX));
        self.families.range(own).map(|(_, child)| *child)
    }

    pub(crate) fn set_parent(&mut self, id: UnitId, parent: Option<UnitId>) {
        if let Some(unit) = self.units.get_mut(&id).filter(|it| it.alive) {
            let old = std::mem::replace(&mut unit.parent, parent);
            old.inspect(|old| _ = self.families.remove(&(*old, id)));
            self.families.extend(parent.map(|it| (it, id)));
        }
    }

    pub(crate) fn next_unit_id(&self) -> Option<UnitId> {
        self.last_unit.checked_add(1).map(UnitId)
    }

    pub(crate) fn insert_unit(
        &mut self,
        id: UnitId,
        type_index: usize,
        house: HouseId,
        rank: u32,
        xp: i64,
    ) -> Result<(), Error> {
        let unknown = || Error::Usage(format!("there is no house {}", house.0));
        (self.members.get_mut(house.0 as usize).ok_or_else(unknown)?).insert(id);
        let unit = Unit {
            type_index,
            house,
            alive: true,
            rank,
            xp,
            parent: None,
            own: Belongings::default(),
        };
        self.units.insert(id, unit);
        self.last_unit = self.last_unit.max(id.0);
        Ok(())
    }

    /// False if it was not alive.
    pub(crate) fn kill(&mut self, id: UnitId) -> bool {
        let Some(unit) = self.units.get_mut(&id) else {
            return false;
        };
        self.members[unit.house.0 as usize].remove(&id);
        unit.parent
            .inspect(|it| _ = self.families.remove(&(*it, id)));
        std::mem::replace(&mut unit.alive, false)
    }

    /// What is to be remembered of a unit that the host still answers for.
    pub(crate) fn grave_for(&self, world: &dyn World, id: UnitId) -> Option<Grave> {
        let (unit, standing) = (self.units.get(&id)?, self.standing(id)?);
        let kept = self.program.words.members.iter().filter(|it| it.entry.kept);
        let last_value = |it| self.host_field(world, it, standing, &[id.into()]);
        Some(Grave {
            type_id: self.program.types.ids[unit.type_index].clone(),
            house: unit.house,
            rank: unit.rank,
            xp: unit.xp,
            died: self.tick,
            kept: kept.map(|it| (it.entry.member(), last_value(it))).collect(),
        })
    }

    pub(crate) fn replace_by_grave(&mut self, id: UnitId, grave: Grave) {
        self.units.remove(&id);
        self.graves.insert(id, grave);
    }

    /// Now and then, forgets the long dead whom no script still holds.
    pub(crate) fn sweep_graves(&mut self) {
        let rate = u64::from(self.program.words.vocabulary.ticks_per_second);
        let is_old = |it: &Grave| it.died.saturating_add(SECONDS_REMEMBERED * rate) <= self.tick;
        let mut forgotten = BTreeSet::new();
        if self.tick.is_multiple_of(SWEEP_PERIOD) {
            forgotten.extend(self.graves.iter().filter(|it| is_old(it.1)).map(|it| *it.0));
        }
        if forgotten.is_empty() {
            return;
        }
        let of_units = || self.units.values().map(|it| &it.own);
        let all = || of_units().chain(&self.of_houses).chain([&self.rules]);
        let instances = || all().flat_map(|it| it.held.iter().chain(&it.aside));
        instances().for_each(|it| it.state.visit_units(&mut |id| _ = forgotten.remove(&id)));
        let mut spare = |value: &Value| _ = value.as_unit().map(|id| forgotten.remove(&id));
        for instance in instances() {
            (instance.timers.named().iter()).for_each(|it| it.value.walk(&mut spare));
        }
        for attachment in all().flat_map(|it| it.attachments.iter()) {
            if let Attached::Bonus(_, with) = &attachment.what {
                with.iter().for_each(|(_, value)| value.walk(&mut spare));
                spare(&attachment.owner.map(|it| it.holder).into());
            }
        }
        self.units.values().for_each(|it| spare(&it.parent.into()));
        self.castings.values().for_each(|it| spare(&it.target));
        self.graves.retain(|id, _| !forgotten.contains(id));
    }
}
