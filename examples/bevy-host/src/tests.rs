use std::path::Path;

use bevy_ecs::prelude::*;
use brevet::{Cause, UnitId};

use crate::game::{self, Unit, unit, units};
use crate::glue::Mods;
use crate::{PACK, reload, start};

const WEST_COIL: UnitId = UnitId(1);
const WEST_RIDER: UnitId = UnitId(4);
const EAST_COIL: UnitId = UnitId(5);
const EAST_BUSES: [UnitId; 2] = [UnitId(6), UnitId(7)];

fn run(world: &mut World, ticks: u32) {
    let mut schedule = game::schedule();
    (0..ticks).for_each(|_| schedule.run(world));
    assert_eq!(world.resource::<Mods>().runtime.failures(), []);
}

fn zap(world: &mut World, target: UnitId) {
    world.resource_scope(|world, mut mods: Mut<Mods>| {
        mods.fire(world, WEST_COIL, target, &Cause::new("weapon"));
        mods.settle(world);
    });
}

fn outcome(world: &World) -> (Vec<Unit>, u64) {
    (
        units(world).cloned().collect(),
        world.resource::<Mods>().runtime.snapshot().checksum(),
    )
}

#[test]
fn the_medic_heals_a_point_every_sixteen_ticks() {
    let mut world = start(Path::new(PACK), None).unwrap();
    run(&mut world, 50);
    assert_eq!(unit(&world, WEST_RIDER).unwrap().hp, 10 + 3);
}

#[test]
fn lightning_jumps_once() {
    let mut world = start(Path::new(PACK), None).unwrap();
    zap(&mut world, EAST_COIL);
    let shields: i64 = EAST_BUSES
        .iter()
        .map(|id| unit(&world, *id).unwrap().shield)
        .sum();
    assert_eq!(
        (unit(&world, EAST_COIL).unwrap().hp, shields),
        (200 - 12, 2 * 20 - 12)
    );
}

#[test]
fn the_games_own_stat_event_and_command_work_together() {
    let mut world = start(Path::new(PACK), None).unwrap();
    (0..2).for_each(|_| zap(&mut world, EAST_BUSES[0]));
    let shield_after = |world: &mut World, ticks| {
        world.resource_scope(|world, mut mods: Mut<Mods>| {
            (0..ticks).for_each(|_| mods.runtime.advance());
            mods.settle(world);
        });
        unit(world, EAST_BUSES[0]).unwrap().shield
    };
    assert_eq!(
        [shield_after(&mut world, 29), shield_after(&mut world, 1)],
        [0, 20]
    );
}

#[test]
fn a_resumed_game_ends_like_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("convoy.save");
    let mut unbroken = start(Path::new(PACK), None).unwrap();
    run(&mut unbroken, 70);
    unbroken.resource::<Mods>().save(&unbroken, &save).unwrap();
    let mut resumed = start(Path::new(PACK), Some(&save)).unwrap();
    run(&mut unbroken, 400);
    run(&mut resumed, 400);
    assert!(
        units(&unbroken).count() < 8,
        "nobody died, so little was compared"
    );
    assert_eq!(outcome(&resumed), outcome(&unbroken));
}

#[test]
fn a_good_edit_takes_over_and_a_bad_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let pack = folder.path();
    std::fs::create_dir(pack.join("data")).unwrap();
    for file in ["mod.toml", "rules.lua", "data/units.toml"] {
        std::fs::copy(Path::new(PACK).join(file), pack.join(file)).unwrap();
    }
    let mut world = start(pack, None).unwrap();
    run(&mut world, 16);
    std::fs::write(
        pack.join("more.lua"),
        "tune('std.on_board_medic', { with = { hp = 30 } })",
    )
    .unwrap();
    reload(&mut world, pack).unwrap();
    std::fs::write(pack.join("more.lua"), "tune(").unwrap();
    assert!(
        reload(&mut world, pack)
            .unwrap_err()
            .to_string()
            .contains("convoy/more.lua:1")
    );
    run(&mut world, 16);
    assert_eq!(unit(&world, WEST_RIDER).unwrap().hp, 10 + 1 + 30);
}
