//! The world that is lent to the runtime: the state, the data, and the indexes over them.
//!
//! Within a tick a unit is known by its *slot*, its place in the state's list, which holds until
//! [`Arena::sweep`] takes out the dead. The indexes follow from the state alone. Nothing here runs a
//! script or reads a bonus.

mod dropped;
mod ground;
mod houses;
mod marks;
mod soundness;
mod state;
mod transport;
mod unit;

use std::collections::VecDeque;
use std::rc::Rc;

use brevet::{Diagnostic, Error, HouseId, UnitId, Value};

pub use marks::Mark;
pub use state::{FORMAT, Outcome, State};
pub use unit::{Aim, CastOrder, Errand, Gait, Memo, Morph, Order, Sort, Unit};

use super::data::{Layer, Movement};
use super::geometry::Point;
use super::grid::{Entry, Grid};
use super::parts::{Attacker, Firing, House, Tally};
use super::scenario::Stance;
use super::specs::{Specs, TypeSpec};
use super::terrain::Terrain;
use super::work::Work;
use houses::Roster;
use marks::Marks;
use unit::{Intent, Motion};

/// New units first look about within this many ticks, so that they do not all act as one.
const WAKING_TICKS: u32 = 8;
/// The dead keep their places in the list until they are one in so many, since closing up is slow.
const CLOSING_UP: usize = 8;

pub struct Arena {
    pub state: State,
    pub specs: Rc<Specs>,
    pub work: Work,
    terrain: Terrain,
    grid: Grid,
    /// Apart, so that no search finds a prop unless it means to.
    props: Grid,
    /// By house.
    rosters: Vec<Roster>,
    marks: Marks,
    /// The dead that are still in the list.
    dead: usize,
    /// Those of them that still answer.
    dying: Vec<UnitId>,
}

impl Arena {
    /// Indexes a sound state. It is an error if the data lacks the type of one of its units.
    pub fn new(mut state: State, specs: Rc<Specs>) -> Result<Self, Error> {
        let units = std::mem::take(&mut state.units);
        let mut arena = Self::without_units(state, specs);
        for mut unit in units {
            let id = &unit.type_id;
            unit.type_number = arena.specs.type_number(id).ok_or_else(|| {
                let message = format!("the unit type `{id}` is gone, but such a unit is alive");
                Diagnostic::error(message).help("put it back, or start the battle afresh")
            })?;
            (unit.memo, unit.stowaways) = (Memo::default(), 0);
            arena.insert(unit);
        }
        arena.count_stowaways();
        Ok(arena)
    }

    pub fn without_units(state: State, specs: Rc<Specs>) -> Self {
        Self {
            terrain: Terrain::new(state.map(), &state.water),
            grid: Grid::new(state.map()),
            props: Grid::new(state.map()),
            rosters: vec![Roster::default(); state.houses.len()],
            marks: Marks::with_room(0),
            dead: 0,
            dying: Vec::new(),
            work: Work::default(),
            state,
            specs,
        }
    }

    /// The state without the dead.
    pub fn saved(&self) -> State {
        let mut state = self.state.clone();
        state.units.retain(Unit::is_alive);
        state
    }

    /// Puts a unit on the map, with 1 hit point. It is younger than all the others.
    pub fn add_unit(
        &mut self,
        id: UnitId,
        spec: usize,
        house: HouseId,
        at: Point,
        now: u64,
    ) -> usize {
        let at = self.terrain.map.nearest(at);
        let intent = Intent {
            stance: self.state.last_tick.map_or(Stance::Wait, |_| Stance::Hunt),
            plan_at: now + 1 + u64::from(self.state.dice.roll(WAKING_TICKS)),
            ..Intent::default()
        };
        let slot = self.insert(Unit {
            id,
            type_id: self.specs.types[spec].id.clone(),
            type_number: spec,
            house,
            name: None,
            born: now,
            tallied_rank: 0,
            hp: 1,
            at,
            intent,
            motion: Motion::default(),
            firing: Firing::default(),
            transport: None,
            passengers: VecDeque::new(),
            is_stowed: false,
            stowaways: 0,
            morph: None,
            was_given: false,
            dock: None,
            load: 0,
            shifted: None,
            being_sold: false,
            memo: Memo::default(),
        });
        if !self.spec(slot).is_prop() {
            self[house].base.get_or_insert(at);
            self.tally(slot).fielded += 1;
        }
        slot
    }

    fn insert(&mut self, unit: Unit) -> usize {
        let slot = self.state.units.len();
        if slot >= self.marks.room() {
            self.mark_all();
        }
        self.state.units.push(unit);
        self.enlist(slot);
        slot
    }

    /// Puts a unit into every index.
    fn enlist(&mut self, slot: usize) {
        self.mark(slot);
        if self[slot].is_on_map() {
            let entry = self.entry(slot);
            self.grid_of(slot).insert(entry);
        }
        self.add_to_roster(slot);
    }

    fn grid_of(&mut self, slot: usize) -> &mut Grid {
        match self.spec(slot).is_prop() {
            true => &mut self.props,
            false => &mut self.grid,
        }
    }

    /// Changes what the indexes know a living unit by.
    fn reindex(&mut self, slot: usize, change: impl FnOnce(&mut Unit)) {
        self.remove_from_roster(slot);
        if self[slot].is_on_map() {
            self.lift(slot);
        }
        change(&mut self[slot]);
        self[slot].memo = Memo::default();
        self.enlist(slot);
    }

    pub fn change_house(&mut self, slot: usize, house: HouseId) {
        self.reindex(slot, |unit| unit.house = house);
    }

    /// Must follow every change to what a mark repeats.
    fn mark(&mut self, slot: usize) {
        self.marks.set(self[slot].mark(slot));
    }

    fn mark_all(&mut self) {
        let mut marks = Marks::with_room(self.state.units.len());
        for (slot, unit) in self.state.units.iter().enumerate() {
            if unit.is_alive() || self.slot(unit.id).is_some() {
                marks.set(unit.mark(slot));
            }
        }
        self.marks = marks;
    }

    #[inline]
    fn entry(&self, slot: usize) -> Entry {
        let (unit, spec) = (&self[slot], self.spec(slot));
        Entry {
            id: unit.id,
            at: unit.at,
            radius: spec.radius,
            house: unit.house.0 as u8,
            flies: spec.movement == Movement::Air,
            crushable: spec.crushable,
        }
    }

    pub fn change_type(&mut self, slot: usize, spec: usize) {
        let type_id = self.specs.types[spec].id.clone();
        self.reindex(slot, |it| (it.type_number, it.type_id) = (spec, type_id));
    }

    /// Counts a unit as one of its new type, with no rank yet.
    pub fn tally_replacement(&mut self, slot: usize) {
        self[slot].tallied_rank = 0;
        let tally = self.tally(slot);
        (tally.fielded, tally.replacements) = (tally.fielded + 1, tally.replacements + 1);
    }

    /// Ends a living unit. It still answers until the next sweep.
    pub fn despawn(&mut self, slot: usize) {
        self.remove_from_roster(slot);
        self.lift(slot);
        (self[slot].at, self[slot].hp) = (self.position(slot), 0);
        self.mark(slot);
        self.dead += 1;
        self.dying.push(self[slot].id);
    }

    /// Forgets the dead, which may change the slots of the living.
    pub fn sweep(&mut self) {
        self.dying.drain(..).for_each(|id| self.marks.remove(id));
        if self.dead * CLOSING_UP > self.state.units.len() {
            self.state.units.retain(Unit::is_alive);
            self.dead = 0;
            self.mark_all();
        }
    }

    /// With some of the dead.
    pub fn units(&self) -> &[Unit] {
        &self.state.units
    }

    pub fn living(&self) -> usize {
        self.state.units.len() - self.dead
    }

    /// The slot of a unit that is alive, or died in this tick.
    #[inline]
    pub fn slot(&self, id: UnitId) -> Option<usize> {
        self.marks.get(id).map(|it| it.slot as usize)
    }

    #[inline]
    pub fn alive(&self, id: UnitId) -> Option<usize> {
        self.slot(id).filter(|slot| self[*slot].is_alive())
    }

    #[inline]
    pub fn on_map(&self, id: UnitId) -> Option<usize> {
        self.mark_on_map(id).map(|it| it.slot as usize)
    }

    #[inline]
    pub fn mark_on_map(&self, id: UnitId) -> Option<&Mark> {
        let mark = self.marks.get(id)?;
        debug_assert_eq!(*mark, self[mark.slot as usize].mark(mark.slot as usize));
        mark.is_on_map.then_some(mark)
    }

    pub fn find_unit(&self, unit: UnitId) -> Result<usize, Error> {
        let slot = self.alive(unit);
        slot.ok_or_else(|| Error::Usage(format!("there is no living unit {}", unit.0)))
    }

    /// The slots of the living units with this name, in any letter case, oldest first.
    pub fn named(&self, name: &Option<String>) -> Vec<usize> {
        let Some(name) = name.as_deref().map(str::to_lowercase) else {
            return Vec::new();
        };
        let has_name = |unit: &Unit| unit.name.iter().any(|own| own.to_lowercase() == name);
        let is_it = |slot: &usize| self[*slot].is_alive() && has_name(&self[*slot]);
        (0..self.state.units.len()).filter(is_it).collect()
    }

    pub fn spec(&self, slot: usize) -> &TypeSpec {
        self.spec_of(&self[slot])
    }

    pub fn spec_of(&self, unit: &Unit) -> &TypeSpec {
        &self.specs.types[unit.type_number]
    }

    pub fn is_airborne(&self, slot: usize) -> bool {
        let unit = &self[slot];
        self.spec(slot).movement == Movement::Air
            && unit.dock.is_none()
            && unit.transport.is_none()
            && !unit.is_stowed
    }

    /// The same, which seldom needs to look the unit up.
    #[inline]
    pub fn is_aloft(&self, entry: Entry) -> bool {
        entry.flies
            && self
                .slot(entry.id)
                .is_some_and(|slot| self.is_airborne(slot))
    }

    #[inline]
    pub fn layer(&self, slot: usize) -> Layer {
        self.layer_of(&self[slot].mark(slot))
    }

    #[inline]
    pub fn layer_of(&self, mark: &Mark) -> Layer {
        match self.specs.types[mark.type_number as usize].movement {
            Movement::Air if self.is_airborne(mark.slot as usize) => Layer::Air,
            Movement::Water => Layer::Water,
            Movement::Land | Movement::Air => Layer::Land,
            _ if self.terrain.is_water(mark.at) => Layer::Water,
            _ => Layer::Land,
        }
    }

    /// Adds or takes thousandths of a round, between empty and full.
    pub fn add_ammo(&mut self, slot: usize, thousandths: i64) {
        let full = self.spec(slot).data.ammo.unwrap_or(0);
        self[slot].firing.add_ammo(thousandths, full);
    }

    /// The attacker that a script named, who may be long dead.
    pub fn attacker(
        &self,
        view: &brevet::View,
        named: &Value,
        known: Option<&Attacker>,
    ) -> Option<Attacker> {
        let id = named.as_unit()?;
        let known = known.filter(|known| known.id == id).cloned();
        known.or_else(|| {
            let (house, type_id) = (view.house_of(id)?, view.type_of(id)?.into());
            Some(Attacker { id, house, type_id })
        })
    }

    /// That of its house and type.
    pub fn tally(&mut self, slot: usize) -> &mut Tally {
        let unit = &self.state.units[slot];
        let house = &mut self.state.houses[unit.house.0 as usize];
        house.tallies.of(&unit.type_id)
    }

    /// Counts the ranks that a unit has earned since it was last looked at.
    #[inline]
    pub fn tally_ranks(&mut self, slot: usize, rank: u32, now: u64) {
        let (tallied, age) = (self[slot].tallied_rank, now.saturating_sub(self[slot].born));
        if rank > tallied {
            self[slot].tallied_rank = rank;
            self.tally(slot).count_ranks(tallied, rank, age);
        }
    }
}

impl std::ops::Index<usize> for Arena {
    type Output = Unit;

    fn index(&self, slot: usize) -> &Unit {
        &self.state.units[slot]
    }
}

impl std::ops::IndexMut<usize> for Arena {
    fn index_mut(&mut self, slot: usize) -> &mut Unit {
        &mut self.state.units[slot]
    }
}

impl std::ops::Index<HouseId> for Arena {
    type Output = House;

    fn index(&self, house: HouseId) -> &House {
        &self.state.houses[house.0 as usize]
    }
}

impl std::ops::IndexMut<HouseId> for Arena {
    fn index_mut(&mut self, house: HouseId) -> &mut House {
        &mut self.state.houses[house.0 as usize]
    }
}
