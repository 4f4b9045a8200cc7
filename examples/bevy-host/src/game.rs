//! The game itself: two convoys drive at each other along a road.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use brevet::{HouseId, UnitId};
use serde::{Deserialize, Serialize};

use crate::glue::Mods;

pub const TICKS_A_SECOND: u32 = 10;
const RELOAD_TICKS: u64 = 8;
const CELLS_A_TICK: f64 = 0.25;

/// A unit type's figures, from the packs' data.
#[derive(Clone, Deserialize)]
pub struct Figures {
    pub kind: String,
    pub cost: i64,
    pub hp: i64,
    pub damage: i64,
    pub range: f64,
}

#[derive(Resource, Clone, Deserialize)]
pub struct Data {
    pub units: BTreeMap<String, Figures>,
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub id: UnitId,
    pub type_id: String,
    pub house: HouseId,
    pub x: f64,
    pub hp: i64,
    pub shield: i64,
    pub inside: Option<UnitId>,
}

impl Unit {
    pub fn new(
        world: &World,
        id: UnitId,
        type_id: &str,
        house: HouseId,
        x: f64,
        shield: i64,
    ) -> Self {
        let hp = world.resource::<Data>().units[type_id].hp;
        Self {
            id,
            type_id: type_id.to_owned(),
            house,
            x,
            hp,
            shield,
            inside: None,
        }
    }
}

pub enum Harm {
    Killed,
    ShieldBroken,
    Other,
}

/// Each unit's entity, oldest first, which keeps the game's own order deterministic.
#[derive(Resource, Default)]
pub struct Roster(pub BTreeMap<UnitId, Entity>);

pub fn add(world: &mut World, unit: Unit) {
    let (id, entity) = (unit.id, world.spawn(unit).id());
    world.resource_mut::<Roster>().0.insert(id, entity);
}

pub fn units(world: &World) -> impl Iterator<Item = &Unit> {
    world
        .resource::<Roster>()
        .0
        .values()
        .filter_map(|entity| world.get(*entity))
}

pub fn unit(world: &World, id: UnitId) -> Option<&Unit> {
    world.get(*world.resource::<Roster>().0.get(&id)?)
}

pub fn unit_mut(world: &mut World, id: UnitId) -> Option<Mut<'_, Unit>> {
    let entity = *world.resource::<Roster>().0.get(&id)?;
    world.get_mut(entity)
}

pub fn figures<'a>(world: &'a World, unit: &Unit) -> &'a Figures {
    &world.resource::<Data>().units[&unit.type_id]
}

/// A shot lands. The shield soaks up what it can.
pub fn hit(world: &mut World, shooter: UnitId, target: UnitId) -> Option<Harm> {
    let damage = figures(world, unit(world, shooter)?).damage;
    let mut victim = unit_mut(world, target)?;
    let soaked = damage.min(victim.shield);
    victim.shield -= soaked;
    victim.hp = (victim.hp - damage + soaked).max(0);
    Some(match (victim.hp, victim.shield) {
        (0, _) => Harm::Killed,
        (_, 0) if soaked > 0 => Harm::ShieldBroken,
        _ => Harm::Other,
    })
}

pub fn heal(world: &mut World, id: UnitId, hp: i64) -> Option<()> {
    let most = figures(world, unit(world, id)?).hp;
    let mut patient = unit_mut(world, id)?;
    patient.hp = most.min(patient.hp + hp.max(0));
    Some(())
}

/// Lines up each house's coil and two buses, with a wounded rider in the last.
pub fn deploy(world: &mut World, mods: &mut Mods) -> Result<(), brevet::Error> {
    for (name, side) in [("west", -1.0), ("east", 1.0)] {
        let house = mods.runtime.add_house(name, None, brevet::Table::default());
        mods.spawn(world, "coil", house, side * 14.0)?;
        mods.spawn(world, "bus", house, side * 10.0)?;
        let bus = mods.spawn(world, "bus", house, side * 11.0)?;
        let rider = mods.spawn(world, "rider", house, side * 11.0)?;
        if let Some(mut rider) = unit_mut(world, rider) {
            (rider.hp, rider.inside) = (10, Some(bus));
        }
    }
    mods.settle(world);
    Ok(())
}

pub fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.add_systems((fight, clear_wrecks).chain());
    schedule
}

/// Each unit on the road drives at the nearest enemy, and shoots once it is in range.
fn fight(world: &mut World) {
    world.resource_scope(|world, mut mods: Mut<Mods>| {
        mods.runtime.advance();
        mods.settle(world);
        let on_road = |unit: &&Unit| unit.hp > 0 && unit.inside.is_none();
        for id in units(world).map(|unit| unit.id).collect::<Vec<_>>() {
            let Some(own) = unit(world, id).filter(on_road) else {
                continue;
            };
            let enemies = units(world)
                .filter(on_road)
                .filter(|other| other.house != own.house);
            let Some((target, gap)) = enemies
                .map(|it| (it.id, it.x - own.x))
                .min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
            else {
                continue;
            };
            if gap.abs() <= mods.range(world, own) {
                if (mods.runtime.tick() + u64::from(id.0)).is_multiple_of(RELOAD_TICKS) {
                    mods.fire(world, id, target, &brevet::Cause::new("weapon"));
                    mods.settle(world);
                }
            } else if let Some(mut own) = unit_mut(world, id) {
                own.x += CELLS_A_TICK.copysign(gap);
            }
        }
    });
}

/// Removes the dead, whose passengers step out where the wreck stood.
fn clear_wrecks(
    mut commands: Commands,
    mut roster: ResMut<Roster>,
    mut units: Query<(Entity, &mut Unit)>,
) {
    let wrecks: Vec<_> = units
        .iter()
        .filter(|(_, unit)| unit.hp <= 0)
        .map(|(entity, unit)| (entity, unit.id, unit.x))
        .collect();
    for (entity, id, x) in wrecks {
        for (_, mut rider) in units.iter_mut().filter(|(_, unit)| unit.inside == Some(id)) {
            (rider.inside, rider.x) = (None, x);
        }
        roster.0.remove(&id);
        commands.entity(entity).despawn();
    }
}
