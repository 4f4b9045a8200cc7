//! Lasting effects, and the bonuses that go with houses, owners, summons and morphs.

use brevet::{Cause, Runtime, Value};

use crate::host::{Game, assert_says, compile, problems};

/// Whoever hits lends `effect`, with its own id as `n`, for 10 ticks.
fn lending(keys: &str) -> String {
    format!(
        "bonus('effect', {{ params = {{ n = 0 }}, stats = {{ firepower = {{ add = 'n' }} }}, {keys} }})
         bonus('lender', {{ on = {{ damage_dealt = function(self, hit)
           hit.victim:add_bonus('effect', {{ n = self.unit.id }}, 10)
         end }} }}) grant('lender')\n"
    )
}

#[test]
fn only_a_lasting_loan_outlives_its_lender_also_through_a_save_and_a_reload() {
    for (keys, after) in [("", 100.0), ("lasting = true", 101.0)] {
        let script = lending(keys);
        let mut game = Game::new(&script);
        let (lender, victim) = (game.spawn(), game.spawn());
        game.hit(lender, victim, 1);
        game.hit(None, lender, 1000);
        let (program, snapshot) = (compile(&script).unwrap(), game.runtime.snapshot());
        game.runtime = Runtime::resume(program, snapshot, &game.field).unwrap();
        game.reload(&(script + "-- edited"));
        game.run(9);
        assert_eq!(game.firepower(victim), after);
        game.run(1);
        assert_eq!(game.firepower(victim), 100.0);
    }
}

#[test]
fn each_stack_has_its_own_time_and_the_newest_params() {
    let mut game = Game::new(&lending("stacks = 2"));
    let (first, second, victim) = (game.spawn(), game.spawn(), game.spawn());
    for (lender, firepower) in [(first, 101.0), (first, 102.0), (second, 104.0)] {
        game.hit(lender, victim, 1);
        assert_eq!(game.firepower(victim), firepower);
        game.run(2);
    }
    // The loans of ticks 2 and 4 are left.
    for (ticks, firepower) in [(5, 104.0), (1, 102.0), (2, 100.0)] {
        game.run(ticks);
        assert_eq!(game.firepower(victim), firepower);
    }
}

#[test]
fn dispel_ends_anyones_loans_with_their_statuses_and_immunity_keeps_them_off() {
    let script = lending("tags = { 'magic' }, statuses = { 'dazed' }")
        + "bonus('ward', { immune = { 'magic' } }) grant('ward', { to = 'soldier' })";
    let mut game = Game::new(&script);
    let (first, second, victim) = (game.spawn(), game.spawn(), game.spawn());
    let warded = game.spawn_as("soldier", game.red, 0);
    for (lender, victim) in [(first, victim), (second, victim), (first, warded)] {
        game.hit(lender, victim, 1);
    }
    assert_eq!(game.firepower(warded), 100.0);
    for (tag, is_dazed) in [("poison", true), ("magic", false)] {
        game.eval(victim, &format!("unit:dispel({{ tag = '{tag}' }})"));
        assert_eq!(
            game.eval(victim, "unit:has_status('dazed')"),
            is_dazed.into()
        );
    }
    assert_eq!(game.firepower(victim), 100.0);
}

const RESEARCH: &str = "bonus('forging', { of = 'house' })
    bonus('sharp', { stats = { firepower = { percent = 20 } } }) grant('sharp', { needs = 'forging' })\n";

#[test]
fn a_grant_holds_while_the_units_house_holds_what_it_needs() {
    let mut game = Game::new(RESEARCH);
    let (early, foe) = (game.spawn(), game.spawn_as("tank", game.red, 0));
    game.eval(early, "unit.house:add_bonus('test.forging', nil, 5)");
    let late = game.spawn();
    assert_eq!(
        [early, late, foe].map(|it| game.firepower(it)),
        [120.0, 120.0, 100.0]
    );
    game.run(5);
    assert_eq!([early, late].map(|it| game.firepower(it)), [100.0, 100.0]);
}

#[test]
fn a_houses_bonus_hears_its_own_units_only() {
    let mut game = Game::new(
        "bonus('log', { of = 'house', on = { damage_taken = function(self, hit) print(self.house.name, hit.victim.id) end } })
         grant('log')",
    );
    let (own, foe) = (game.spawn(), game.spawn_as("tank", game.red, 0));
    game.hit(own, foe, 1);
    game.hit(foe, own, 1);
    assert_eq!(game.printed(), ["red\t2", "blue\t1"]);
}

#[test]
fn a_unit_that_changes_owner_keeps_its_state_and_is_granted_afresh() {
    let mut game = Game::new(
        "bonus('tally', { state = { n = 0 }, on = { damage_taken = function(self) self.state.n += 1 end } })
         bonus('drill', { stats = { firepower = { add = 5 } } })
         rule('r', { on = { owner_changed = function(_, it) print(it.from.name, it.to.name) end } })
         grant('tally') grant('drill', { faction = 'north' }) enable('r')",
    );
    let tank = game.spawn();
    game.hit(None, tank, 1);
    for (house, firepower) in [(game.red, 100.0), (game.blue, 105.0)] {
        game.runtime
            .set_house(&game.field, tank, house, &Cause::new("capture"))
            .unwrap();
        game.settle();
        assert_eq!(game.firepower(tank), firepower);
    }
    assert_eq!(
        game.eval(tank, "unit:bonus('test.tally').state.n"),
        1.into()
    );
    assert_eq!(game.printed(), ["blue\tred", "red\tblue"]);
}

#[test]
fn what_a_bonus_lent_its_own_unit_goes_aside_and_comes_back_with_it() {
    let script = "bonus('skill', { stacks = 3, stats = { firepower = { add = 10 } } })
         bonus('school', { on = { damage_taken = function(self) self.unit:add_bonus('skill') end } })
         grant('school', { faction = 'north' })";
    let mut game = Game::new(script);
    let tank = game.spawn();
    game.hit(None, tank, 1);
    game.hit(None, tank, 1);
    for (house, firepower) in [(game.red, 100.0), (game.blue, 120.0)] {
        game.runtime
            .set_house(&game.field, tank, house, &Cause::new("capture"))
            .unwrap();
        game.settle();
        let (program, snapshot) = (compile(script).unwrap(), game.runtime.snapshot());
        game.runtime = Runtime::resume(program, snapshot, &game.field).unwrap();
        game.settle();
        assert_eq!(game.firepower(tank), firepower);
    }
}

#[test]
fn a_summon_has_its_parent_and_bonuses_of_its_own() {
    let mut game =
        Game::new("bonus('gift', { params = { n = 0 }, stats = { firepower = { add = 'n' } } })");
    let parent = game.spawn();
    let spawn = "world.spawn('tank', unit.house, 0, 0, { parent = unit, bonuses = { ['test.gift'] = { with = { n = 7 }, ticks = 5 } } })";
    game.eval(parent, spawn);
    let child = game.runtime.children(parent).next().unwrap();
    game.hit(None, parent, 1000);
    game.run(4);
    assert_eq!(game.firepower(child), 107.0);
    assert_eq!(game.eval(child, "unit.parent"), Value::from(parent));
    game.run(1);
    assert_eq!(game.firepower(child), 100.0);
}

#[test]
fn a_dead_parent_fails_the_handler_with_its_line() {
    let mut game = Game::new(
        "bonus('b', { on = { unit_destroyed = function(self)
           world.spawn('tank', self.house, 0, 0, { parent = self.unit })
         end } }) grant('b')",
    );
    let tank = game.spawn();
    game.hit(None, tank, 1000);
    assert_says(game.failure(), &["main.lua:2", "parent", "dead"]);
}

#[test]
fn summons_that_summon_are_stopped() {
    let mut game = Game::new(
        "bonus('brood', { on = { gained = function(self)
           for _ = 1, 2 do world.spawn('tank', self.house, 0, 0, { parent = self.unit, bonuses = { brood = {} } }) end
         end } })",
    );
    let tank = game.spawn();
    game.eval(tank, "unit:add_bonus('test.brood')");
    assert_says(game.failure(), &["over budget"]);
    assert!(game.runtime.units().len() < 50_000);
}

#[test]
fn a_bonus_in_the_wrong_home_is_refused_at_load() {
    let cases = [
        ("grant('forging', { to = 'tank' })", "`faction`"),
        ("grant('sharp', { needs = 'sharp' })", "house"),
        ("rule('r', { lasting = true })", "lasting"),
    ];
    for (line, said) in cases {
        assert_says(
            &problems(compile(&format!("{RESEARCH}{line}")))[0],
            &["main.lua:3", said],
        );
    }
}

#[test]
fn a_lasting_effect_acts_in_the_tick_in_which_it_ends() {
    let poison = "lasting = true, every = 5, tick = function(self) world.damage(self.unit, { amount = 10 }) end";
    let mut game = Game::new(&lending(poison));
    let (lender, victim) = (game.spawn(), game.spawn());
    game.hit(lender, victim, 0);
    game.run(30);
    assert_eq!(game.hp(victim), 980);
}

#[test]
fn a_reload_says_so_when_a_loan_that_had_outlived_its_lender_stops_lasting() {
    let mut game = Game::new(&lending("lasting = true"));
    let (lender, victim) = (game.spawn(), game.spawn());
    game.hit(lender, victim, 1);
    game.hit(None, lender, 1000);
    game.reload(&lending(""));
    assert_eq!(game.firepower(victim), 100.0);
    assert_says(
        format!("{:?}", game.runtime.dropped()),
        &["the loan of `test.effect`"],
    );
}
