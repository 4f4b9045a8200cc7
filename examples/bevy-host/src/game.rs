//! The game itself: a convoy drives down a road, past raiders. Nothing here runs a script.
//!
//! Systems move the units and leave a [`Deed`] for whatever mods may have a say in. None of them
//! depends on the order of a query, which is not the same after a save is resumed.

mod data;
mod parts;
mod scenario;
mod systems;
mod unit_ref;

use std::collections::BTreeMap;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use brevet::tools::Spawn;
use brevet::{HouseId, UnitId};
use serde::{Deserialize, Serialize};

pub use data::{Figures, Types};
pub use parts::{Aboard, Cargo, Fuel, Gun, Health, Position, Route, STATS, Stats, Unit};
pub use scenario::{Course, Plan};
pub use systems::Deed;
pub use unit_ref::UnitRef;

pub const TICKS_A_SECOND: u32 = 10;

/// A match, less its mods.
pub struct Field {
    world: World,
    schedule: Schedule,
    /// This tick's, to be drawn.
    pub shots: Vec<Shot>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename = "impact")]
pub struct Shot {
    from: Position,
    at: Position,
    look: Option<data::Look>,
    radius: f64,
}

/// Each unit's entity, oldest first.
#[derive(Resource, Default)]
struct Roster(BTreeMap<UnitId, Entity>);

/// The worth of the cargo that each house has delivered.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Scores(BTreeMap<HouseId, i64>);

/// A match between two ticks.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Saved {
    course: Course,
    scores: Scores,
    units: Vec<SavedUnit>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedUnit {
    always: (Unit, Position, Health, Fuel, Gun, Cargo),
    route: Option<Route>,
    aboard: Option<Aboard>,
}

/// What came of a hit.
pub struct Harm {
    pub lost: i64,
    pub killed: bool,
    pub broke_shield: bool,
}

impl From<Course> for Saved {
    fn from(course: Course) -> Self {
        Self {
            course,
            ..Self::default()
        }
    }
}

impl Field {
    pub fn new(types: Types, saved: Saved) -> Self {
        let mut world = World::new();
        world.insert_resource(types);
        world.insert_resource(saved.course);
        world.insert_resource(saved.scores);
        world.init_resource::<Roster>();
        world.init_resource::<systems::Deeds>();
        let schedule = systems::schedule();
        let mut field = Self {
            world,
            schedule,
            shots: Vec::new(),
        };
        saved.units.into_iter().for_each(|it| field.insert(it));
        field
    }

    fn insert(&mut self, mut saved: SavedUnit) {
        let (unit, _, health, fuel, ..) = &mut saved.always;
        let (id, figures) = (unit.id, self.types().figures(&unit.type_id));
        // An edit may have lowered them since the save.
        (health.hp, fuel.0) = (health.hp.min(figures.hp), fuel.0.min(figures.tank));
        let mut entity = self.world.spawn((saved.always, figures, Stats::default()));
        if let Some(route) = saved.route {
            entity.insert(route);
        }
        if let Some(aboard) = saved.aboard {
            entity.insert(aboard);
        }
        let entity = entity.id();
        self.world.resource_mut::<Roster>().0.insert(id, entity);
    }

    /// Puts a new unit down, with a full tank. Its shield is down until it is recharged.
    pub fn add(&mut self, id: UnitId, new: &Spawn) {
        let (figures, course) = (self.types().figures(&new.type_id), self.course());
        let inside = new
            .options
            .get("inside")
            .and_then(|it| UnitId::deserialize(it).ok());
        let transport = inside.and_then(|it| self.get::<Position>(it));
        let at = transport.copied().or(new.at.map(Position));
        let at = at.unwrap_or_else(|| course.start());
        let (type_id, house) = (new.type_id.clone(), new.house);
        let hp = new.hp.unwrap_or(figures.hp);
        let (fuel, cargo) = (Fuel(figures.tank), Cargo(figures.cargo));
        let (unit, health) = (Unit { id, type_id, house }, Health { hp, shield: 0 });
        self.insert(SavedUnit {
            always: (unit, at, health, fuel, Gun::default(), cargo),
            route: figures.follows_road.then(|| course.route_from(at)),
            aboard: transport.and(inside).map(Aboard),
        });
    }

    pub fn save(&self) -> Saved {
        let unit = |id| {
            let it = self.unit(id)?;
            Some(SavedUnit {
                always: (
                    it.unit.clone(),
                    *it.at,
                    *it.health,
                    *it.fuel,
                    *it.gun,
                    *it.cargo,
                ),
                route: it.route.copied(),
                aboard: it.aboard.copied(),
            })
        };
        Saved {
            course: self.course().clone(),
            scores: self.world.resource::<Scores>().clone(),
            units: self.units().filter_map(unit).collect(),
        }
    }

    /// Runs the systems for one tick, and gives what the units then do, oldest first.
    pub fn step(&mut self) -> Vec<(UnitId, Deed)> {
        self.shots.clear();
        self.schedule.run(&mut self.world);
        let mut deeds = std::mem::take(&mut self.world.resource_mut::<systems::Deeds>().0);
        deeds.sort_by_key(|(unit, _)| *unit);
        deeds
    }

    pub fn clear_wrecks(&mut self) {
        let cleared = self.world.run_system_cached(systems::clear_wrecks);
        cleared.expect("its resources are there");
    }

    pub fn types(&self) -> &Types {
        self.world.resource()
    }

    pub fn course(&self) -> &Course {
        self.world.resource()
    }

    fn units(&self) -> impl Iterator<Item = UnitId> {
        self.world.resource::<Roster>().0.keys().copied()
    }

    fn entity(&self, id: UnitId) -> Option<Entity> {
        self.world.resource::<Roster>().0.get(&id).copied()
    }

    fn get<T: Component>(&self, id: UnitId) -> Option<&T> {
        self.world.get(self.entity(id)?)
    }

    fn get_mut<T: Component<Mutability = Mutable>>(&mut self, id: UnitId) -> Option<Mut<'_, T>> {
        self.world.get_mut(self.entity(id)?)
    }

    pub fn set_stats(&mut self, id: UnitId, stats: Stats) -> Option<()> {
        let mut health = self.get_mut::<Health>(id)?;
        health.shield = health.shield.min(stats.shield);
        *self.get_mut(id)? = stats;
        Some(())
    }

    /// Shows a shot, which may leave `from` another unit, and gives its damage before bonuses.
    pub fn shoot(&mut self, id: UnitId, target: UnitId, from: Option<UnitId>) -> Option<f64> {
        let &Figures { damage, look, .. } = self.get(id)?;
        let from = from.and_then(|it| self.get(it));
        let (from, at) = (*from.or(self.get(id))?, *self.get(target)?);
        self.shots.push(Shot {
            from,
            at,
            look,
            radius: 0.0,
        });
        Some(damage)
    }

    /// The shield soaks up what it can.
    pub fn hit(&mut self, id: UnitId, amount: i64) -> Option<Harm> {
        let mut health = self.get_mut::<Health>(id).filter(|it| it.hp > 0)?;
        let soaked = amount.clamp(0, health.shield.max(0));
        let lost = (amount - soaked).clamp(0, health.hp);
        (health.hp, health.shield) = (health.hp - lost, health.shield - soaked);
        Some(Harm {
            lost,
            killed: health.hp == 0,
            broke_shield: soaked > 0 && health.shield == 0,
        })
    }

    /// Gives the hit points restored.
    pub fn heal(&mut self, id: UnitId, hp: i64) -> Option<i64> {
        let most = self.get::<Figures>(id)?.hp;
        let mut health = self.get_mut::<Health>(id)?;
        let restored = hp.min(most - health.hp).max(0);
        health.hp += restored;
        Some(restored)
    }

    pub fn recharge(&mut self, id: UnitId, points: f64) -> Option<()> {
        self.get_mut::<Health>(id)?.shield = points as i64;
        Some(())
    }

    /// Adds fuel, or drains it.
    pub fn refuel(&mut self, id: UnitId, litres: f64) -> Option<()> {
        let most = self.get::<Figures>(id)?.tank;
        let mut fuel = self.get_mut::<Fuel>(id)?;
        fuel.0 = (fuel.0 + litres).clamp(0.0, most);
        Some(())
    }

    /// Empties a unit, and pays its house.
    pub fn unload(&mut self, id: UnitId, worth: i64) -> Option<()> {
        self.get_mut::<Cargo>(id)?.0 = 0;
        let house = self.get::<Unit>(id)?.house;
        let mut scores = self.world.resource_mut::<Scores>();
        let score = scores.0.entry(house).or_default();
        *score = score.saturating_add(worth.max(0));
        Some(())
    }

    pub fn score(&self, house: HouseId) -> i64 {
        let score = self.world.resource::<Scores>().0.get(&house);
        score.copied().unwrap_or(0)
    }

    fn cargo_left(&self) -> i64 {
        let loads = self.units().filter_map(|it| self.get::<Cargo>(it));
        loads.map(|it| it.0).sum()
    }

    /// A house with a goal wins by reaching it. Those with none win once no cargo is left.
    pub fn winners(&self) -> Option<Vec<HouseId>> {
        let houses = || (0..).map(HouseId).zip(&self.course().goals);
        let there =
            houses().filter(|(house, goal)| goal.is_some_and(|it| self.score(*house) >= it));
        let there = Vec::from_iter(there.map(|(house, _)| house));
        if !there.is_empty() {
            return Some(there);
        }
        let others = houses().filter(|(_, goal)| goal.is_none());
        (self.cargo_left() == 0).then(|| others.map(|(house, _)| house).collect())
    }

    /// How things stand, in a line.
    pub fn summary(&self) -> String {
        let delivered: i64 = self.world.resource::<Scores>().0.values().sum();
        let (units, cargo) = (self.units().count(), self.cargo_left());
        format!("{units} units, {cargo} cargo on the road, {delivered} delivered")
    }
}
