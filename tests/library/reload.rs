//! A new program takes over a running match.

use brevet::{Catalogue, Options, Packs, Program, UnitType, Value};

use crate::host::{Game, assert_says, compile_packs, pack, problems, vocabulary};

fn counter(step: u32) -> String {
    format!(
        "bonus('b', {{ state = {{ n = 0 }}, stats = {{ firepower = {{ add = {step} }} }}, every = 10,
           tick = function(self) self.state.n = self.state.n + {step} print(world.tick, self.state.n) end,
           on = {{ gained = function(self) print('gained') self:after(15, 'late') end, lost = function() print('lost') end }},
           timers = {{ late = function() print('late', {step}) end }} }}) grant('b')"
    )
}

#[test]
fn state_and_timers_go_on_under_the_new_code() {
    let mut game = Game::new(&counter(1));
    game.run(3);
    let tank = game.spawn();
    game.eval(tank, "unit:add_xp(40)");
    game.run(12);
    assert_eq!(
        game.reload(&counter(5)),
        [
            "changed test/main.lua",
            "test.b: stats.firepower.add 1 -> 5"
        ]
    );
    game.run(8);
    assert_eq!(game.printed(), ["gained", "13\t1", "late\t5", "23\t6"]);
    assert_eq!((game.firepower(tank), game.runtime.xp(tank)), (105.0, 40));
}

#[test]
fn a_hundred_reloads_apply_each_bonus_and_timer_once() {
    let (mut reloaded, mut unbroken) = (Game::new(&counter(1)), Game::new(&counter(1)));
    let tank = reloaded.spawn();
    unbroken.spawn();
    for round in 0..100 {
        reloaded.reload(&format!("{} -- {}", counter(1), round / 2));
        reloaded.run(1);
    }
    unbroken.run(100);
    assert_eq!(
        (reloaded.printed(), reloaded.checksum()),
        (unbroken.printed(), unbroken.checksum())
    );
    assert_eq!(reloaded.firepower(tank), 101.0);
}

#[test]
fn a_new_period_keeps_the_phase() {
    let script = |every| {
        format!(
            "bonus('b', {{ every = {every}, tick = function() print(world.tick) end }}) grant('b')"
        )
    };
    let mut game = Game::new(&script(10));
    game.spawn();
    game.run(12);
    game.reload(&script(4));
    game.run(7);
    assert_eq!(game.printed(), ["10", "14", "18"]);
}

#[test]
fn a_bonus_that_goes_hears_lost_and_takes_its_statuses_along() {
    let bonus = "bonus('b', { on = { gained = function(self) self.unit:add_status('glow') end, lost = function(self) print('lost') self.unit:heal(3) end } })";
    for without in [bonus, ""] {
        let mut game = Game::new(&format!("{bonus} grant('b')"));
        let tank = game.spawn();
        game.hit(None, tank, 10);
        game.reload(without);
        assert_eq!(
            (game.printed_among_warnings().0, game.hp(tank)),
            (vec!["lost".to_owned()], 993)
        );
        assert!(game.runtime.statuses(tank).is_empty() && game.runtime.bonuses(tank).is_empty());
    }
}

#[test]
fn new_keys_take_their_defaults_and_cleared_ones_stay_clear() {
    let script = |more| {
        format!(
            "bonus('b', {{ state = {{ armed = true, deep = {{ a = 1, {more} }}, {more} }}, on = {{ gained = function(self) self.state.armed = nil self.state.deep.a = 9 end }} }}) grant('b')"
        )
    };
    let mut game = Game::new(&script(""));
    let tank = game.spawn();
    game.reload(&script("b = 2"));
    game.eval(tank, "local state = unit:bonus('b').state print(state.armed, state.b, state.deep.a, state.deep.b)");
    assert_eq!(game.printed(), ["nil\t2\t9\t2"]);
}

#[test]
fn a_rank_is_worked_out_again_only_if_its_thresholds_change() {
    let script = |tank, more| {
        format!(
            "ranks(function(type) return type.id == 'tank' and {{ {tank} }} or {{ 0 }} end) {more}"
        )
    };
    let log = "rule('r', { on = { rank_reached = function() print('promoted') end } }) enable('r')";
    let mut game = Game::new(&script("50, 100", ""));
    let (tank, soldier) = (
        game.spawn_as("tank", game.blue, 1),
        game.spawn_as("soldier", game.blue, 0),
    );
    game.reload(&script("10, 20", log));
    assert_eq!(
        [tank, soldier].map(|unit| (game.runtime.rank(unit), game.runtime.xp(unit))),
        [(2, 50), (0, 0)]
    );
    assert!(game.printed().is_empty());
}

#[test]
fn removing_a_living_units_type_refuses_the_swap() {
    let mut game = Game::new(&counter(1));
    let tank = game.spawn();
    let before = game.checksum();
    let soldiers_only = || {
        let catalogue: Catalogue = [UnitType::new("soldier", "infantry", 10, 1000)]
            .into_iter()
            .collect();
        Program::compile(
            &Packs::resolve([pack("test", &[], &[])]).unwrap(),
            &vocabulary().0,
            catalogue,
            &Options::default(),
        )
        .unwrap()
    };
    assert_says(
        &problems(game.swap(soldiers_only()))[0],
        &["`tank` is gone"],
    );
    assert_eq!(game.checksum(), before);
    game.hit(None, tank, 1000);
    game.swap(soldiers_only()).unwrap();
    assert_eq!(game.eval(tank, "unit.type.id"), "tank".into());
}

fn version(version: &str, migrate: &str) -> Program {
    let manifest = format!("name = 'test'\nversion = '{version}'\napi = 1");
    let script = format!(
        "bonus('b', {{ state = {{ n = 1 }},\nmigrate = function(state, from) {migrate} end }}) grant('b')"
    );
    compile_packs(
        [pack(
            "test",
            &[],
            &[("mod.toml", &manifest), ("main.lua", &script)],
        )],
        &Options::default(),
    )
    .unwrap()
}

#[test]
fn migrate_runs_once_for_each_new_version() {
    let mut game = Game::start(version("1.0.0", ""));
    let tank = game.spawn();
    game.swap(version("1.0.0", "error('not yet')")).unwrap();
    game.swap(version("1.1.0", "state.n = state.n * 10"))
        .unwrap();
    game.swap(version("2.0.0", "return { n = state.n + 1, from = from }"))
        .unwrap();
    let state = game.runtime.bonuses(tank).remove(0).state;
    assert_eq!(
        (state.get("n"), state.get("from")),
        (&Value::from(11), &"1.1.0".into())
    );
}

#[test]
fn a_failed_migration_changes_nothing() {
    let mut game = Game::start(version("1.0.0", ""));
    game.spawn();
    let before = game.runtime.snapshot();
    assert_says(
        &problems(game.swap(version("2.0.0", "state.n = 5 error('no')")))[0],
        &["main.lua:2", "`migrate` of `test.b` failed"],
    );
    assert_eq!(game.runtime.snapshot(), before);
}

#[test]
fn the_same_failure_is_news_again_after_an_edit() {
    let script = "bonus('b', { every = 1, tick = function() error('oops') end }) grant('b')";
    let mut game = Game::new(script);
    game.spawn();
    for edit in ["", "", " -- edited"] {
        game.reload(&format!("{script}{edit}"));
        game.run(2);
    }
    assert_eq!(
        game.runtime
            .failures()
            .iter()
            .map(|it| it.count)
            .collect::<Vec<_>>(),
        [4, 2]
    );
}
