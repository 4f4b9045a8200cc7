//! Holds a tick's counted work in proportion, and what scripts cause to their budgets.

use brevet::{Notice, Options, Packs};

use super::Battle;
use crate::arena::figures::{MAX_CARRIED, MAX_CROWD, MAX_MINES};
use crate::arena::geometry::{CELL, Point};
use crate::arena::parts::Mine;
use crate::arena::work::{FUEL, HIT};
use crate::arena::{Rules, Scenario};

const DATA: &str = "
warheads.wide = { splash = 2 }
[weapons]
gun = { damage = 1, rof = 5 }
shell = { damage = 1, rof = 5, warhead = 'wide' }
flak = { damage = 1, targets = ['air'], range = 1000 }
bandage = { damage = -1 }
hail = { damage = 0, burst = 1000, burst_gap = 0 }
balloon = { damage = 1, projectile_speed = 0.05, range = 100 }
[units]
tank = { kind = 'vehicle', hp = 1000000, speed = 2, primary = 'gun' }
mortar = { kind = 'vehicle', hp = 1000000, speed = 2, primary = 'shell' }
roller = { kind = 'vehicle', hp = 1000000, speed = 2, primary = 'gun', crusher = true }
battery = { kind = 'vehicle', hp = 1000000, speed = 2, primary = 'flak' }
storm = { kind = 'vehicle', hp = 1000000, primary = 'hail' }
medic = { kind = 'infantry', hp = 10, speed = 2, primary = 'bandage' }
man = { kind = 'infantry', hp = 10, speed = 2, primary = 'gun' }
bus = { kind = 'vehicle', hp = 10, speed = 2, passengers = 2 }
keg = { kind = 'vehicle', hp = 1, speed = 2, death_blast = { damage = 1, warhead = 'wide' } }
layer = { kind = 'vehicle', hp = 1000000, speed = 2, mine = 'shell' }
plane = { kind = 'aircraft', hp = 10, speed = 2 }
hut = { kind = 'structure', hp = 10, crew = ['man', 'man'] }
";

/// `groups` are a house, a type, a count and further keys.
fn battle(groups: &[(&str, &str, usize, &str)], more: &str, script: &str) -> Battle {
    let group = |(house, kind, count, keys): &(_, _, _, _)| {
        format!("{{ house = '{house}', type = '{kind}', count = {count}, {keys} }},")
    };
    let groups: String = groups.iter().map(group).collect();
    let scenario = format!(
        "size = [1000, 1000]\njitter = 0\nhouse = [{{ name = 'blue' }}, {{ name = 'red' }}]
        unit = [{groups}]\n{more}"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("data")).unwrap();
    for (file, text) in [
        ("mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1"),
        ("data/all.toml", DATA),
        ("a.lua", script),
    ] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let packs = Packs::load(&[folder.path()]).unwrap();
    let rules = Rules::load(&packs, &Options::default()).unwrap();
    let file = brevet::Data::parse("p", "default.toml", &scenario).unwrap();
    let scenario = Scenario::read(&brevet::tools::Scenario::new("default", file)).unwrap();
    Battle::start(rules, &scenario, 1, false).unwrap()
}

/// A rule that runs in every tick, with `me` as the oldest unit and `it` as the youngest.
fn rule(body: &str) -> String {
    format!(
        "enable('r') rule('r', {{ every = 1, tick = function()
        local blue, red = unpack(world.houses())
        local me, it = blue:units()[1], red:units()[1]\n{body}\nend }})"
    )
}

/// Fights some ticks, and gives all that was reported in them.
fn fight(battle: &mut Battle, ticks: usize) -> String {
    (0..ticks).for_each(|_| battle.step());
    let notices = battle.take_records().into_iter().map(|it| it.notice);
    notices.map(|it: Notice| format!("{it:?}\n")).collect()
}

const SPOT: &str = "at = [10, 10], area = [0, 0]";
const BESIDE: &str = "at = [11, 10], area = [0, 0]";
const STILL: &str = "at = [10, 10], area = [0, 0], hold_fire = true";
const FAR: &str = "at = [90, 90], hold_fire = true";

/// Four times the crowd would be sixteen times the work if each unit looked at every other.
#[track_caller]
fn grows_linearly(what: &str, crowd: impl Fn(usize) -> Battle) {
    let [few, many] = [4 * MAX_CROWD, 16 * MAX_CROWD].map(|count| {
        let mut battle = crowd(count);
        fight(&mut battle, 4);
        battle.world.work.total()
    });
    assert!(few > 0 && many <= 6 * few, "{what}: {few}, then {many}");
}

#[test]
fn two_crowds_fight_in_linear_work() {
    for (blue, red) in [
        ("tank", "tank"),
        ("mortar", "mortar"),
        ("roller", "man"),
        ("battery", "tank"),
        ("medic", "medic"),
        ("layer", "tank"),
        ("mortar", "keg"),
    ] {
        let crowds = |n| battle(&[("blue", blue, n, SPOT), ("red", red, n, BESIDE)], "", "");
        grows_linearly(&format!("{blue} against {red}"), crowds);
    }
}

#[test]
fn a_crowd_boards_gets_out_and_is_added_to_in_linear_work() {
    let enemy = ("red", "tank", 1, FAR);
    grows_linearly("boarding", |n| {
        battle(
            &[("blue", "bus", n, SPOT), ("blue", "man", n, SPOT), enemy],
            "",
            "",
        )
    });
    grows_linearly("unloading", |n| {
        let ark = ("blue", "plane", 1, "name = 'ark'");
        let order = "order = [{ tick = 1, unit = 'ark', unload = true }]";
        battle(
            &[ark, ("blue", "man", n, "inside = 'ark'"), enemy],
            order,
            "",
        )
    });
    grows_linearly("crews", |n| {
        let order = "order = [{ tick = 1, house = 'blue', fire_sale = true }]";
        battle(&[("blue", "hut", n, SPOT), enemy], order, "")
    });
    grows_linearly("nearby", |n| {
        let script =
            "grant('b') bonus('b', { every = 4, tick = function(self) self.unit:nearby(1) end })";
        battle(&[("blue", "tank", n, STILL), enemy], "", script)
    });
}

#[test]
fn a_blast_reaches_all_of_a_crowd_but_nearby_only_the_oldest() {
    let groups = [
        ("blue", "man", 3 * MAX_CROWD, STILL),
        ("red", "tank", 1, FAR),
    ];
    let script = rule("print('sees', #me:nearby(1)) world.blast(10, 10, { amount = 10 })");
    let mut battle = battle(&groups, "", &script);
    let said = fight(&mut battle, 1);
    assert!(
        said.contains(&format!("sees\\t{}", MAX_CROWD - 1)),
        "{said}"
    );
    assert_eq!(battle.world.living(), 1);
}

#[test]
fn a_crowd_goes_on_from_a_save_as_it_would_have() {
    let groups = [
        ("blue", "mortar", 300, SPOT),
        ("red", "roller", 300, BESIDE),
    ];
    let (mut unbroken, mut resumed) = (battle(&groups, "", ""), battle(&groups, "", ""));
    for _ in 0..8 {
        resumed.restore(resumed.snapshot()).unwrap();
        let work = [&mut unbroken, &mut resumed].map(|battle| {
            let before = battle.world.work.total();
            battle.step();
            battle.world.work.total() - before
        });
        assert_eq!(
            (work[0], unbroken.checksum()),
            (work[1], resumed.checksum())
        );
    }
}

#[test]
fn an_endless_loop_of_a_costly_query_is_stopped_after_few_calls() {
    let groups = [
        (
            "blue",
            "plane",
            1,
            "at = [500, 500], name = 'ark', hold_fire = true",
        ),
        ("blue", "man", 1000, "inside = 'ark'"),
        ("blue", "plane", 1000, "at = [100, 100], hold_fire = true"),
        ("red", "tank", 1, FAR),
    ];
    let builds = "{ house = 'blue', build = 'tank' },".repeat(500);
    let more = format!(
        "water = [{{ at = [300, 300], size = [100, 100] }}]\norder = [{builds}]\nprops.list = {:?}",
        [0; 5000]
    );
    // At 15 ns each, a handler's fuel stands for 7.5 ms. Each of these takes over 7.5 ms / `calls`.
    for (query, calls) in [
        ("world.free_spot('tank', 350, 350, 32)", 200),
        ("me:nearby(1e300)", 1000),
        ("me:nearby(300)", 10_000),
        ("me:passengers()", 1000),
        ("blue.queue", 20),
        ("world.props", 200),
    ] {
        let body = format!(
            "for _ = 1, world.tick == 1 and 1 or {calls} do local _ = {query} end print('done')"
        );
        let mut battle = battle(&groups, &more, &rule(&body));
        let (once, often) = (fight(&mut battle, 1), fight(&mut battle, 1));
        assert!(once.starts_with("Print"), "{query}: {once}");
        assert!(often.contains("over budget"), "{query}: {often}");
    }
}

#[test]
fn a_bonus_pays_for_what_its_commands_set_in_motion() {
    let order = "order = [{ unit = 'safe', status = 'invulnerable' }]";
    let groups = [
        ("blue", "tank", 1, FAR),
        (
            "red",
            "tank",
            1000,
            "at = [10, 10], area = [0, 0], hold_fire = true, name = 'safe'",
        ),
    ];
    let fuel = |body: &str| {
        let mut battle = battle(&groups, order, &rule(body));
        fight(&mut battle, 1);
        battle.rt.work()[0].fuel
    };
    let idle = fuel("");
    // The invulnerable raise no event, so only the arena can count them.
    for command in [
        "world.blast(10, 10, { amount = 1 })",
        "me:fire(it, { weapon = 'shell' })",
    ] {
        assert!(fuel(command) >= idle + 1000 * HIT / FUEL, "{command}");
    }
}

#[test]
fn the_blasts_and_shots_of_a_tick_are_bounded() {
    let groups = [("blue", "tank", 1, FAR), ("red", "tank", 999, STILL)];
    let script = rule("for _ = 1, 100 do world.blast(10, 10, { amount = 1 }) end");
    let mut blasted = battle(&groups, "", &script);
    assert!(fight(&mut blasted, 1).contains("the blasts of one tick hit at most"));
    // 50,000 and 20 for each of 1,000 units are spent by the 71st blast on 999.
    assert_eq!(blasted.world[1].hp, 1_000_000 - 71);

    let groups = [("blue", "storm", 500, SPOT), ("red", "storm", 500, BESIDE)];
    let mut stormy = battle(&groups, "", "");
    fight(&mut stormy, 1);
    // Each shot and its hit, with as much again for all else. Unbounded, 125 units fire 1,000 each.
    assert!((2 * 70_000 * HIT..3 * 70_000 * HIT).contains(&stormy.world.work.total()));
}

#[test]
fn shots_cannot_carry_state_without_end() {
    let script = rule("for _ = 1, 300 do me:fire(it, { weapon = 'balloon' }) end")
        + "local big = {} for i = 1, 10000 do big[i] = i end grant('b')
        bonus('b', { state = { big = big }, on = { damage_dealt = function() end } })";
    let mut battle = battle(
        &[("blue", "tank", 1, STILL), ("red", "tank", 1, FAR)],
        "",
        &script,
    );
    assert!(fight(&mut battle, 1).contains("so more hit at once"));
    let flying = battle.shots().count();
    assert!(
        (1..300).contains(&flying) && flying <= MAX_CARRIED / 10_000 + 1,
        "{flying}"
    );
    battle.restore(battle.snapshot()).unwrap();
    assert!(!battle.world.state.shots.has_room());
}

#[test]
fn a_mine_too_many_is_ignored() {
    let groups = [("blue", "layer", 1, STILL), ("red", "tank", 1, FAR)];
    let mut battle = battle(&groups, "", &rule("me:lay_mine()"));
    for cell in 0..MAX_MINES as i32 {
        let (at, layer) = (
            Point::new(cell % 1000 * CELL, (200 + cell / 1000) * CELL),
            battle.world[0].as_attacker(),
        );
        battle.world.state.mines.add(Mine {
            at,
            layer,
            weapon: "gun".into(),
            amount: 1,
        });
    }
    assert!(fight(&mut battle, 1).contains("at most 100000 mines"));
    assert_eq!(battle.world.state.mines.count(), MAX_MINES);
}

#[test]
fn shifts_do_not_pile_up_and_the_last_still_returns() {
    let script = rule("if world.tick <= 3 then for _ = 1, 2000 do me:chronoshift(20, 20) end end");
    let mut battle = battle(
        &[("blue", "tank", 1, STILL), ("red", "tank", 1, FAR)],
        "",
        &script,
    );
    fight(&mut battle, 2702);
    assert_eq!(battle.world.state.agenda.count(), 1);
    assert_eq!(battle.world[0].at().to_cells(), [20.0, 20.0]);
    fight(&mut battle, 1);
    assert_eq!(battle.world[0].at().to_cells(), [10.0, 10.0]);
}
