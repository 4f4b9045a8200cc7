//! What each house has, what it can build, and who has won.

use std::collections::BTreeSet;
use std::sync::Arc;

use brevet::{Diagnostic, Error, HouseId, UnitId};

use super::Arena;
use super::state::Outcome;
use super::unit::Unit;
use crate::arena::figures::rounds;
use crate::arena::geometry::{CELL, Point};
use crate::arena::grid::only;
use crate::arena::parts::House;
use crate::arena::scenario::Stance;
use crate::arena::specs::TypeSpec;
use crate::arena::work::LOOK;

/// What a house has alive.
#[derive(Clone, Default)]
pub struct Roster {
    units: usize,
    /// Those that keep it in a Short Game.
    keepers: usize,
    structures: BTreeSet<UnitId>,
}

/// What a house has to make money with.
pub struct Livelihood {
    refinery: bool,
    gatherer: bool,
    ore: bool,
}

impl Livelihood {
    pub fn has_income(&self) -> bool {
        self.refinery && self.gatherer && self.ore
    }

    /// Lower comes first: an income, then fighters and one of each structure.
    fn urgency(&self, spec: &TypeSpec, is_owned: bool) -> Option<u8> {
        let earns = match self.refinery {
            true => !self.gatherer && spec.data.capacity > 0,
            false => spec.data.refinery,
        };
        match spec.is_structure() {
            _ if earns && self.ore => Some(0),
            true => (!is_owned).then_some(1),
            false => (spec.data.primary.is_some() || spec.data.secondary.is_some()).then_some(1),
        }
    }
}

impl Arena {
    /// `id` is the next one.
    pub fn add_house(&mut self, id: HouseId, name: &str) {
        self.state.houses.push(House::new(id, name));
        self.rosters.push(Roster::default());
    }

    pub fn house_ids(&self) -> impl ExactSizeIterator<Item = HouseId> + use<> {
        (0..self.state.houses.len() as u32).map(HouseId)
    }

    pub fn has_house(&self, house: HouseId) -> bool {
        (house.0 as usize) < self.state.houses.len()
    }

    pub fn find_house(&self, house: HouseId) -> Result<HouseId, Error> {
        let found = self.has_house(house).then_some(house);
        found.ok_or_else(|| Error::Usage(format!("there is no house {}", house.0)))
    }

    /// In any letter case.
    pub fn house_named(&self, name: &str) -> Option<HouseId> {
        let (name, mut ids) = (name.to_lowercase(), self.house_ids());
        ids.find(|house| self[*house].name.to_lowercase() == name)
    }

    pub fn find_house_named(&self, name: &str) -> Result<HouseId, Error> {
        let names = self.state.houses.iter().map(|house| &house.name);
        let unknown = || Error::Usage(Diagnostic::unknown("house", name, names).to_string());
        self.house_named(name).ok_or_else(unknown)
    }

    pub fn ally(&mut self, one: HouseId, other: HouseId) {
        self[one].allies |= only(other);
        self[other].allies |= only(one);
    }

    pub fn are_allied(&self, one: HouseId, other: HouseId) -> bool {
        self[one].allies & only(other) != 0
    }

    pub(super) fn add_to_roster(&mut self, slot: usize) {
        let unit = &self.state.units[slot];
        let spec = &self.specs.types[unit.type_number];
        if spec.is_prop() {
            return;
        }
        let roster = &mut self.rosters[unit.house.0 as usize];
        roster.units += 1;
        roster.keepers += usize::from(spec.keeps_alive);
        if spec.is_structure() {
            roster.structures.insert(unit.id);
        }
        let house = &mut self.state.houses[unit.house.0 as usize];
        house.has_fielded = true;
        house.has_had_keeper |= spec.keeps_alive;
    }

    pub(super) fn remove_from_roster(&mut self, slot: usize) {
        if self.spec(slot).is_prop() {
            return;
        }
        let unit = &self.state.units[slot];
        let roster = &mut self.rosters[unit.house.0 as usize];
        roster.units -= 1;
        roster.keepers -= usize::from(self.specs.types[unit.type_number].keeps_alive);
        roster.structures.remove(&unit.id);
    }

    fn units_of(&self, house: HouseId) -> impl Iterator<Item = &Unit> {
        let units = self.state.units.iter();
        units.filter(move |unit| unit.house == house && unit.is_alive())
    }

    /// A house's structures that are not being sold, oldest first.
    pub fn structures(&self, house: HouseId) -> impl Iterator<Item = usize> {
        let ids = self.rosters[house.0 as usize].structures.iter();
        let ids = ids.inspect(|_| self.work.add(1, LOOK));
        let slots = ids.filter_map(|id| self.on_map(*id));
        slots.filter(|slot| !self[*slot].being_sold)
    }

    /// Where a house's units appear that have no other place.
    pub fn base(&self, house: HouseId) -> Point {
        const ACROSS: [i32; 8] = [1, 3, 2, 2, 1, 3, 3, 1];
        const DOWN: [i32; 8] = [2, 2, 1, 3, 1, 3, 1, 3];
        let (size, place) = (self.state.size, house.0 as usize % ACROSS.len());
        // In a test, units that are given no place should be within range of one another.
        self[house].base.unwrap_or(match self.state.last_tick {
            None => Point::new(32 * CELL, 32 * CELL),
            Some(_) => Point::new(size.x * ACROSS[place] / 4, size.y * DOWN[place] / 4),
        })
    }

    /// Where a unit that a house has built appears: by its oldest factory for it, or at its base.
    pub fn spot_for_build(&self, house: HouseId, number: usize) -> Point {
        let (spec, mut structures) = (&self.specs.types[number], self.structures(house));
        let factory = structures.find(|it| self.spec(*it).produces.include(spec));
        let near = factory.map_or(self.base(house), |factory| self[factory].at);
        self.spot_near(number, near, if spec.is_structure() { CELL } else { 0 })
    }

    /// Each buildable type, with those of its `prerequisites` that a house does not meet.
    pub fn prerequisites_lacking(&self, house: HouseId) -> Vec<(&TypeSpec, Vec<&str>)> {
        let types = &self.specs.types;
        let mut is_owned = vec![false; types.len()];
        for unit in self.units_of(house).filter(|unit| !unit.being_sold) {
            is_owned[unit.type_number] = true;
        }
        let owned: Vec<_> = types.iter().zip(is_owned).filter(|it| it.1).collect();
        let lacking = types.iter().filter(|it| it.data.buildable).map(|spec| {
            let needs = spec.prerequisites.iter().zip(&spec.data.prerequisites);
            let unmet = needs.filter(|(any, _)| !owned.iter().any(|it| any.include(it.0)));
            (spec, unmet.map(|it| it.1.as_str()).collect())
        });
        lacking.collect()
    }

    /// What a house's sidebar offers, before scripts have had their say.
    pub fn buildable(&self, house: HouseId) -> impl Iterator<Item = &TypeSpec> {
        let types = self.prerequisites_lacking(house).into_iter();
        types.filter_map(move |(spec, lacking)| {
            let (factions, own) = (&spec.data.factions, &self[house].faction);
            let is_theirs = factions.is_empty() || own.iter().any(|it| factions.contains(it));
            (is_theirs && lacking.is_empty()).then_some(spec)
        })
    }

    pub fn livelihood(&self, house: HouseId) -> Livelihood {
        let gathers = |unit: &Unit| self.spec_of(unit).data.capacity > 0;
        Livelihood {
            refinery: self.structures(house).any(|it| self.spec(it).data.refinery),
            gatherer: self.units_of(house).any(gathers),
            ore: self.state.fields.all().iter().any(|field| field.ore > 0)
                || self.units_of(house).any(|unit| rounds(unit.load) > 0),
        }
    }

    /// Those of the offered types that a computer house's factories can make and that it has a use
    /// for: most wanted first, and otherwise by lot.
    pub fn shortlist(
        &mut self,
        house: HouseId,
        means: &Livelihood,
        offers: &[Arc<str>],
    ) -> Vec<usize> {
        const LOTS: u32 = 1_000;
        let owned = self.structures(house).map(|slot| self[slot].type_number);
        let (owned, types): (BTreeSet<_>, _) = (owned.collect(), &self.specs.types);
        let mut list = Vec::new();
        for number in offers.iter().filter_map(|id| self.specs.type_number(id)) {
            let spec = &types[number];
            if owned.iter().any(|it| types[*it].produces.include(spec))
                && let Some(urgency) = means.urgency(spec, owned.contains(&number))
            {
                list.push((urgency, self.state.dice.roll(LOTS), number));
            }
        }
        list.sort_unstable();
        list.into_iter().map(|(_, _, number)| number).collect()
    }

    pub fn send_guards_hunting(&mut self, house: HouseId) {
        self.work.add(self.living(), LOOK);
        for unit in &mut self.state.units {
            if unit.house == house && unit.intent.stance == Stance::Guard {
                unit.intent.stance = Stance::Hunt;
            }
        }
    }

    /// Whether a house has lost, by the rules of the match.
    pub fn is_beaten(&self, id: HouseId) -> bool {
        let (house, roster) = (&self[id], &self.rosters[id.0 as usize]);
        let wiped_out = house.has_fielded && roster.units == 0 && house.awaited == 0;
        let baseless = self.state.short_game && house.has_had_keeper && roster.keepers == 0;
        house.defeated
            || match self.state.victor {
                Some(victor) => !house.neutral && !self.are_allied(victor, id),
                None => house.has_lost || !house.neutral && (wiped_out || baseless),
            }
    }

    /// The houses that have lost, and are yet to be marked as defeated.
    pub fn newly_beaten(&self) -> Vec<HouseId> {
        let is_new = |id: &HouseId| !self[*id].defeated && self.is_beaten(*id);
        self.house_ids().filter(is_new).collect()
    }

    /// Ends the battle if one side is left, or if time is up.
    pub fn decide_outcome(&mut self, now: u64) {
        let has_loser = self.state.houses.iter().any(|house| house.defeated);
        // The blasts of one defeat may bring another, so the verdict waits for that.
        let winners = (has_loser && self.newly_beaten().is_empty()).then(|| self.winners());
        let is_late = self.state.last_tick.is_some_and(|last| now >= last);
        let named = self.state.victor.map(|victor| {
            let is_with_it =
                |id: &HouseId| *id != victor && self.are_allied(victor, *id) && !self[*id].defeated;
            let all = [victor]
                .into_iter()
                .chain(self.house_ids().filter(is_with_it));
            all.map(|id| self[id].name.clone()).collect()
        });
        let (winners, time_up) = match named.or(winners.flatten()) {
            Some(winners) => (winners, false),
            None if is_late => (Vec::new(), true),
            None => return,
        };
        self.state.outcome = Some(Outcome {
            winner: winners.first().cloned(),
            winners,
            time_up,
        });
    }

    /// The names of those left, if there were sides and at most one is left.
    fn winners(&self) -> Option<Vec<String>> {
        let is_contender = |id: &HouseId| {
            let house = &self[*id];
            !house.neutral && (house.has_fielded || house.awaited > 0 || !house.queue().is_empty())
        };
        let are_one_side = |houses: &[HouseId]| {
            let is_friend = |one: &HouseId| houses.iter().all(|it| self.are_allied(*one, *it));
            houses.iter().all(is_friend)
        };
        let mut houses: Vec<_> = self.house_ids().filter(is_contender).collect();
        let had_sides = !are_one_side(&houses);
        houses.retain(|house| !self[*house].defeated);
        let names = houses.iter().map(|house| self[*house].name.clone());
        (had_sides && are_one_side(&houses)).then(|| names.collect())
    }
}
