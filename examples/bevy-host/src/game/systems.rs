//! What happens in a tick.

use bevy_ecs::prelude::*;
use brevet::UnitId;

use super::{
    Aboard, Cargo, Course, Figures, Fuel, Gun, Health, Position, Roster, Route, Stats,
    TICKS_A_SECOND, Unit,
};

const TICK_SECONDS: f64 = 1.0 / TICKS_A_SECOND as f64;

/// Something that a unit does, and that mods hear of.
pub enum Deed {
    FiresAt(UnitId),
    RunsDry,
    /// It is at the end of the road, with cargo of this worth.
    Delivers(i64),
}

#[derive(Resource, Default)]
pub struct Deeds(pub Vec<(UnitId, Deed)>);

type Afield = Without<Aboard>;

pub fn schedule() -> Schedule {
    let mut schedule = Schedule::default();
    schedule.add_systems((drive, park, hunt, ride, aim, shoot, deliver).chain());
    schedule
}

/// Those with a route follow the road, and burn fuel. With an empty tank they crawl.
fn drive(
    course: Res<Course>,
    mut deeds: ResMut<Deeds>,
    mut drivers: Query<
        (
            &mut Position,
            &mut Route,
            &mut Fuel,
            &Unit,
            &Figures,
            &Stats,
        ),
        Afield,
    >,
) {
    for (mut at, mut route, mut fuel, unit, figures, stats) in &mut drivers {
        let is_empty = |fuel: &Fuel| stats.thirst > 0.0 && fuel.0 <= 0.0;
        route.is_dry &= is_empty(&fuel);
        let speed = if is_empty(&fuel) {
            figures.crawl.min(stats.speed)
        } else {
            stats.speed
        };
        let mut cells = speed * TICK_SECONDS;
        while let Some(&bend) = course.road.get(route.next) {
            let gone = at.approach(bend, cells);
            (cells, fuel.0) = (cells - gone, (fuel.0 - gone * stats.thirst).max(0.0));
            if *at != bend {
                break;
            }
            route.next += 1;
        }
        if is_empty(&fuel) && !route.is_dry {
            route.is_dry = true;
            deeds.0.push((unit.id, Deed::RunsDry));
        }
    }
}

/// At the end of the road, they spread out over the bays of a yard.
fn park(course: Res<Course>, mut drivers: Query<(&mut Position, &Route, &Unit, &Stats), Afield>) {
    const BAY_CELLS: f64 = 1.5;
    for (mut at, route, unit, stats) in &mut drivers {
        if let Some(end) = course.road.last()
            && route.next >= course.road.len()
        {
            let bay = [unit.id.0 % 3, unit.id.0 / 3 % 4].map(f64::from);
            let bay = [0, 1].map(|axis| end.0[axis] + (bay[axis] - 1.0) * BAY_CELLS);
            at.approach(Position(bay), stats.speed * TICK_SECONDS);
        }
    }
}

/// Those with no route close in on their targets, until they are well within range.
fn hunt(mut units: Query<(&mut Position, &Unit, &Gun, &Stats, Has<Route>), Afield>) {
    const CLOSE_ENOUGH: f64 = 0.8;
    let places = units.iter().map(|(at, unit, ..)| (unit.id, *at));
    let places = std::collections::BTreeMap::from_iter(places);
    for (mut at, _, gun, stats, has_route) in &mut units {
        if let Some(&prey) = gun.target.and_then(|it| places.get(&it))
            && !has_route
        {
            let spare = (at.distance(prey) - stats.range * CLOSE_ENOUGH).max(0.0);
            at.approach(prey, spare.min(stats.speed * TICK_SECONDS));
        }
    }
}

fn ride(
    roster: Res<Roster>,
    transports: Query<&Position, Afield>,
    mut riders: Query<(&mut Position, &Aboard)>,
) {
    for (mut at, aboard) in &mut riders {
        if let Some(Ok(place)) = roster.0.get(&aboard.0).map(|it| transports.get(*it)) {
            *at = *place;
        }
    }
}

/// Each armed unit takes the nearest enemy in sight, and of two as near the older.
fn aim(
    targets: Query<(&Unit, &Position), Afield>,
    mut gunners: Query<(&mut Gun, &Unit, &Position, &Figures, &Stats)>,
) {
    for (mut gun, own, at, figures, stats) in &mut gunners {
        let enemies = targets.iter().filter(|(it, _)| it.house != own.house);
        gun.target = enemies
            .map(|(it, place)| (at.distance(*place), it.id))
            .filter(|(gap, _)| figures.damage > 0.0 && *gap <= figures.sight.max(stats.range))
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|(_, id)| id);
    }
}

fn shoot(
    roster: Res<Roster>,
    mut deeds: ResMut<Deeds>,
    places: Query<&Position>,
    mut gunners: Query<(&mut Gun, &Unit, &Position, &Figures, &Stats)>,
) {
    for (mut gun, unit, at, figures, stats) in &mut gunners {
        gun.wait = gun.wait.saturating_sub(1);
        if let Some(target) = gun.target.filter(|_| gun.wait == 0)
            && let Some(Ok(place)) = roster.0.get(&target).map(|it| places.get(*it))
            && at.distance(*place) <= stats.range
        {
            gun.wait = libm::round(figures.reload / TICK_SECONDS) as u32;
            deeds.0.push((unit.id, Deed::FiresAt(target)));
        }
    }
}

fn deliver(course: Res<Course>, mut deeds: ResMut<Deeds>, loads: Query<(&Unit, &Route, &Cargo)>) {
    for (unit, route, cargo) in &loads {
        if route.next >= course.road.len() && cargo.0 > 0 {
            deeds.0.push((unit.id, Deed::Delivers(cargo.0)));
        }
    }
}

/// Removes the dead. Their passengers step out, and nobody aims at them.
pub fn clear_wrecks(
    mut commands: Commands,
    mut roster: ResMut<Roster>,
    health: Query<(Entity, &Unit, &Health)>,
    riders: Query<(Entity, &Aboard, &Health)>,
    mut guns: Query<&mut Gun>,
) {
    for (entity, unit, _) in health.iter().filter(|(.., it)| it.hp <= 0) {
        roster.0.remove(&unit.id);
        commands.entity(entity).despawn();
    }
    for (entity, aboard, health) in &riders {
        if health.hp > 0 && !roster.0.contains_key(&aboard.0) {
            commands.entity(entity).remove::<Aboard>();
        }
    }
    for mut gun in &mut guns {
        gun.target = gun.target.filter(|it| roster.0.contains_key(it));
    }
}
