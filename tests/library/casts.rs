//! Casts and meters, in a game that offers no word for them.

use brevet::{Cause, Error, Notice, Runtime, UnitId, Value};

use crate::host::{Game, assert_says, compile, problems};

const BOLT: &str = "meter('mana', { max = 100, regen = 15 })
    bonus('bolt', { params = { price = 60 }, cast = { target = 'enemy', cooldown = 10, cost = { mana = 'price' },
      auto = function(self) return self.unit:nearby(9) end,
      run = function(self, cast) world.damage(cast.target, { amount = 100, attacker = self.unit }) end } })
    grant('bolt', { to = 'tank' })\n";

/// A blue tank, and a red soldier.
fn duel(script: &str) -> (Game, UnitId, UnitId) {
    let mut game = Game::new(script);
    let tank = game.spawn();
    let foe = game.spawn_as("soldier", game.red, 0);
    (game, tank, foe)
}

fn cast(game: &mut Game, unit: UnitId, name: &str, target: impl Into<Value>) -> Result<(), Error> {
    let cause = Cause::new("player");
    let result = (game.runtime).cast(&game.field, unit, name, &target.into(), &cause);
    game.settle();
    result
}

fn resumed(game: &mut Game, script: &str) {
    let snapshot = serde_json::to_string(&game.runtime.snapshot()).unwrap();
    let snapshot = serde_json::from_str(&snapshot).unwrap();
    game.runtime = Runtime::resume(compile(script).unwrap(), snapshot, &game.field).unwrap();
    game.settle();
}

#[test]
fn cost_and_cooldown_are_paid_together_or_not_at_all() {
    let (mut game, tank, foe) = duel(BOLT);
    cast(&mut game, tank, "test.bolt", foe).unwrap();
    assert_eq!(
        (game.hp(foe), game.runtime.meter(tank, "mana")),
        (900, 40.0)
    );
    game.run(9);
    assert_says(
        cast(&mut game, tank, "test.bolt", foe).unwrap_err(),
        &["cooldown"],
    );
    game.run(10);
    assert_says(
        cast(&mut game, tank, "test.bolt", foe).unwrap_err(),
        &["has 59 mana", "costs 60"],
    );
    game.run(1);
    assert_says(
        cast(&mut game, tank, "test.bolt", tank).unwrap_err(),
        &["no enemy"],
    );
    cast(&mut game, tank, "test.bolt", foe).unwrap();
    assert_eq!((game.hp(foe), game.runtime.meter(tank, "mana")), (800, 0.0));
    game.run(500);
    assert_eq!(game.runtime.meter(tank, "mana"), 100.0);
}

#[test]
fn a_cast_that_is_cancelled_or_fails_costs_nothing() {
    let ward = "bonus('ward', { before = { cast_at = function(_, cast) cast:cancel() end } }) grant('ward')";
    let broken = BOLT.replace("self.unit }) end", "self.unit }) error('oops') end");
    for script in [BOLT.to_owned() + ward, broken] {
        let (mut game, tank, foe) = duel(&script);
        assert!(cast(&mut game, tank, "test.bolt", foe).is_err());
        assert_eq!(
            (game.hp(foe), game.runtime.meter(tank, "mana")),
            (1000, 100.0)
        );
        assert_eq!(game.eval(tank, "unit:cooldown('test.bolt')"), 0.into());
    }
}

#[test]
fn of_two_casts_from_one_handler_only_what_can_be_paid_is_made() {
    let (mut game, tank, foe) = duel(&BOLT.replace("cooldown = 10,", ""));
    game.eval(
        tank,
        "for _ = 1, 2 do unit:cast('test.bolt', unit:nearby(9)[1]) end",
    );
    assert_eq!(game.hp(foe), 900);
    match &game.runtime.take_notices()[..] {
        [Notice::Warning(warning)] => assert_says(warning, &["`cast` was ignored", "has 40 mana"]),
        other => panic!("{other:?}"),
    }
}

#[test]
fn auto_passes_over_what_does_not_fit_and_is_the_computers_until_switched() {
    let mut game = Game::new(BOLT);
    let (tank, _friend) = (game.spawn(), game.spawn());
    let foe = game.spawn_as("soldier", game.red, 0);
    let chosen = |game: &mut Game, computer| game.runtime.choose_casts(&game.field, tank, computer);
    let bolt = [("test.bolt".to_owned(), Value::from(foe))];
    assert_eq!(chosen(&mut game, true), bolt);
    assert_eq!(chosen(&mut game, false), []);
    game.eval(tank, "unit:set_autocast('test.bolt', true)");
    assert_eq!(chosen(&mut game, false), bolt);
    game.eval(tank, "unit:add_meter('mana', -41)");
    assert_eq!(chosen(&mut game, true), []);
}

#[test]
fn a_slow_cast_goes_on_through_a_save_and_runs_the_newest_code() {
    let slow = BOLT.replace("cooldown = 10", "cooldown = 30, time = 10");
    let (mut game, tank, foe) = duel(&slow);
    cast(&mut game, tank, "test.bolt", foe).unwrap();
    game.run(4);
    let checksum = game.checksum();
    resumed(&mut game, &slow);
    assert_eq!(game.checksum(), checksum);
    game.reload(&slow.replace("amount = 100", "amount = 7"));
    game.run(5);
    assert_eq!(
        (game.hp(foe), game.runtime.meter(tank, "mana")),
        (1000, 49.0)
    );
    game.run(1);
    assert_eq!(game.hp(foe), 993);
    assert_eq!(game.eval(tank, "unit:cooldown('test.bolt')"), 20.into());
}

#[test]
fn a_slow_cast_is_broken_off_by_silence_an_interrupt_or_its_targets_death() {
    let slow = BOLT.replace("cooldown = 10", "time = 10")
        + "rule('r', { on = { cast_broken = function() print('broken') end, cast = function() print('ran') end } }) enable('r')";
    let upsets = [
        "unit:add_status('silenced', 1)",
        "unit:interrupt()",
        "world.damage(unit:nearby(9)[1], { amount = 1000 })",
    ];
    for upset in upsets {
        let (mut game, tank, foe) = duel(&slow);
        cast(&mut game, tank, "test.bolt", foe).unwrap();
        game.eval(tank, upset);
        game.run(20);
        assert_eq!(game.printed(), ["broken"], "{upset}");
    }
}

#[test]
fn a_meter_follows_its_stats_from_the_moment_they_change() {
    let (mut game, tank, _) = duel(
        "meter('heat', { max = 50, regen = 15, start = 0 })
         bonus('fan', { stats = { heat_regen = { base = -30 }, max_heat = { add = -42 } } })",
    );
    game.run(10);
    game.eval(tank, "unit:add_bonus('test.fan', nil, 3)");
    assert_eq!(game.runtime.meter(tank, "heat"), 8.0);
    game.run(3 + 5);
    assert_eq!(game.runtime.meter(tank, "heat"), 8.0 - 2.0 * 3.0 + 5.0);
}

#[test]
fn two_handlers_of_one_event_cannot_spend_the_same_points() {
    let (mut game, tank, _) = duel(
        "meter('pool', { max = 30 })
         for _, name in ipairs({ 'a', 'b' }) do
           bonus(name, { before = { damage_taken = function(self, hit)
             local soaked = math.min(hit.amount, self.unit:meter('pool'))
             hit.amount -= soaked
             self.unit:add_meter('pool', -soaked)
           end } }) grant(name)
         end",
    );
    game.hit(None, tank, 100);
    assert_eq!(game.hp(tank), 930);
}

#[test]
fn a_reload_that_takes_a_meter_away_says_so() {
    let (mut game, tank, _) = duel("meter('mana', { max = 100 })");
    game.eval(tank, "unit:add_meter('mana', -1)");
    game.reload("");
    assert_says(format!("{:?}", game.runtime.dropped()), &["mana"]);
}

#[test]
fn a_wrong_declaration_is_refused_at_load_with_its_line() {
    let cases = [
        ("cost = { mama = 1 }", "did you mean `mana`"),
        ("target = 'enmy'", "did you mean `enemy`"),
        ("cooldwn = 3", "did you mean `cooldown`"),
        ("range = 'cells'", "`cells`"),
        ("cost = { credits = 1 }", "house.credits"),
    ];
    for (key, said) in cases {
        let script =
            format!("meter('mana')\nbonus('b', {{ cast = {{ run = print,\n{key} }} }}) grant('b')");
        assert_says(&problems(compile(&script))[0], &["main.lua:3", said]);
    }
}

#[test]
fn a_wrong_use_fails_its_handler_with_its_line() {
    let cases = [
        ("self.unit:meter('ma' .. 'ma')", "did you mean `mana`"),
        ("self.unit:cast('bolt', { 1, 2 })", "an enemy unit"),
        ("self.unit:cast('bolt')", "an enemy unit"),
        ("self.unit:cast('b' .. '')", "has no cast"),
    ];
    for (line, said) in cases {
        let script = format!(
            "{BOLT}bonus('b', {{ every = 1, tick = function(self)\n{line}\nend }}) grant('b', {{ to = 'tank' }})"
        );
        let (mut game, ..) = duel(&script);
        game.run(1);
        assert_says(game.failure(), &["main.lua:7", said]);
    }
}

#[test]
fn a_cast_that_casts_itself_is_stopped_and_named() {
    let (mut game, tank, _) = duel(
        "bonus('echo', { cast = { run = function(self) self.unit:cast('echo') end } }) grant('echo')",
    );
    cast(&mut game, tank, "test.echo", Value::Nil).unwrap();
    assert_says(game.failure(), &["over budget"]);
    assert_eq!(game.runtime.failures()[0].bonus, "test.echo");
}

#[test]
fn drawings_last_their_time_and_change_no_checksum() {
    let [mut plain, mut drawn] = [(); 2].map(|()| duel(""));
    plain.0.eval(plain.1, "local _ = unit");
    drawn.0.eval(
        drawn.1,
        "for _ = 1, 3000 do world.show_ring(unit, 2, { ticks = 5 }) end",
    );
    assert_eq!(plain.0.checksum(), drawn.0.checksum());
    drawn.0.run(4);
    assert_eq!(drawn.0.runtime.drawings(&drawn.0.field).len(), 2000);
    drawn.0.run(1);
    assert_eq!(drawn.0.runtime.drawings(&drawn.0.field).len(), 0);
}

#[test]
fn a_blocked_cast_is_paid_for_and_does_nothing() {
    let ward = "bonus('ward', { before = { cast_at = function(_, cast) cast.blocked = true end } }) grant('ward')";
    let (mut game, tank, foe) = duel(&(BOLT.to_owned() + ward));
    cast(&mut game, tank, "test.bolt", foe).unwrap();
    assert_eq!(
        (game.hp(foe), game.runtime.meter(tank, "mana")),
        (1000, 40.0)
    );
    assert_eq!(game.eval(tank, "unit:cooldown('test.bolt')"), 10.into());
}

#[test]
fn two_channels_on_one_target_each_act_at_every_beat_through_a_save() {
    let drain = "bonus('drain', { cast = { target = 'enemy', time = 12, every = 4,
          tick = function(_, cast) world.damage(cast.target, { amount = 10 }) end } }) grant('drain')";
    let (mut game, tank, foe) = duel(drain);
    let second = game.spawn();
    cast(&mut game, tank, "test.drain", foe).unwrap();
    game.run(2);
    cast(&mut game, second, "test.drain", foe).unwrap();
    game.run(3);
    assert_eq!(game.hp(foe), 990);
    resumed(&mut game, drain);
    game.run(20);
    assert_eq!((game.hp(foe), game.runtime.casting(tank)), (940, None));
}
