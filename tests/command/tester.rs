//! `brevet test`.

use serde_json::json;

use crate::run::{call, game, result};
use crate::workspace::Workspace;

fn with_tests(source: &str) -> Workspace {
    let game = game();
    game.write("game/tests/it.lua", source);
    game
}

/// Runs each body as a test on a line of its own, and checks that it fails there with that text.
#[track_caller]
fn each_fails(game: &Workspace, cases: &[(&str, &str)]) {
    let test = |(body, _): &(&str, &str)| format!("test('case', function(t) {body} end)\n");
    game.write(
        "game/tests/it.lua",
        cases.iter().map(test).collect::<String>(),
    );
    let results = call(game, "test game --json").exits(1).json();
    for (at, (body, wanted)) in cases.iter().enumerate() {
        let error = &results["tests"][at]["error"];
        let said = format!("{} {}", error["message"], error["help"]);
        assert!(said.contains(wanted), "{body}: {error}");
        assert_eq!(
            json!([error["file"], error["line"]]),
            json!(["tests/it.lua", at + 1]),
            "{body}"
        );
    }
}

#[test]
fn tests_drive_the_arena() {
    let game = with_tests(
        r#"
        test("commands act at once, and units only when told", function(t)
          local tank = t:spawn("TANK", { house = "north", at = { 10, 10 }, hp = 50 })
          local depot = t:spawn("depot", { house = "south", at = { 12, 10 } })
          tank:heal(5.9)
          t:equal(tank.hp, 55)
          t:run(30)
          t:equal({ depot.hp, world.tick }, { 100, 30 })
          tank:fire(depot)
          t:run(10)
          local hit = t:events("damage_dealt")[1]
          t:equal({ hit.attacker, hit.victim, hit.lost, tank.xp }, { tank, depot, 10, 10 })
          t:ok(hit.tick > 30 and hit.victim == depot and tank.type == world.type("tank"))
          t:equal(tank:bonus("lucky").state.rolls, 5)
          t:equal(tostring(tank), "tank#1")
        end)
        test("houses are made on first mention", function(t)
          t:equal({ #world.houses(), world.tick }, { 0, 0 })
          local north = t:house("north", { credits = 100, allies = { "south" }, props = { n = 1 } })
          local own, ally = t:spawn("tank", { house = north }), t:spawn("tank", { house = "south" })
          t:equal({ north.faction, ally.house.faction, north.props.n }, { "north", "south", 1 })
          t:ok(not own:is_enemy(ally) and own:is_enemy(t:spawn("tank")))
          t:equal({ t:price(north, "tank") }, { 100, 63 })
          t:build(north, "tank")
          t:run(63)
          t:equal({ north.credits, #north:units() }, { 0, 2 })
          t:equal(t:refund(t:spawn("depot", { house = north })), 250)
          t:fire_sale("north")
          t:equal(north.credits, 250)
        end)
        test("a param can be set", function(t)
          local tank = t:spawn("tank")
          t:set_rank(tank, 1)
          t:set("game.veteran.percent", 50)
          t:reload()
          t:near(tank:stat("firepower"), 149, 1)
        end)
        test("and is back for the next test", function(t)
          t:equal(t:spawn("tank", { rank = 1 }):stat("firepower"), 120)
          t:equal({ seconds(2), world.data.units.tank.cost }, { 30, 100 })
        end)"#,
    );
    let output = call(&game, "test game").exits(0);
    assert!(output.stdout.contains("4 passed, 0 failed"), "{output:?}");
}

#[test]
fn failures_have_their_line_and_cause() {
    each_fails(
        &game(),
        &[
            ("t:equal(1, 2)", "got 1, want 2"),
            (
                "t:equal({ a = { 1 } }, { a = { 2 } }, 'deep')",
                "deep: got { a = { 1 } }",
            ),
            (
                "t:equal(t:spawn('tank'), t:spawn('tank'))",
                "got tank#1, want tank#2",
            ),
            ("t:equal(nil)", "what is wanted"),
            ("t:equal(print, warn)", "function"),
            ("t:near(1.2, 1, 0.1)", "within 0.1"),
            ("t:near(0 / 0, 1, 0.1)", "got NaN"),
            ("t:ok(false)", "got false"),
            ("t:run(1)", "asserts nothing"),
            ("t:ok(true) local _ = {} + 1", "arithmetic"),
            ("t.run(1)", "t:run"),
            ("t:eqaul(1, 1)", "did you mean `equal`"),
            ("t:run(-1)", "ticks"),
            ("t:spawn('tnak')", "did you mean `tank`"),
            ("t:spawn('tank', { rnak = 1 })", "did you mean `rank`"),
            ("t:ok(t:spawn('tank').hpp)", "did you mean `hp`"),
            ("t:spawn('tank').hp = 1", "cannot be set"),
            ("t:spawn('tank'):heal('lots')", "number"),
            (
                "t:equal(#t:events('damage_delt'), 0)",
                "did you mean `damage_dealt`",
            ),
            ("t:equal(#t:events('kill'), 0)", "unit_destroyed"),
            ("t:set('game.edge.precent', 1)", "percent"),
            ("t:ok(settings.nothing)", "unknown setting"),
            ("Kept = t:spawn('tank') t:ok(nil)", "got nil"),
            ("t:ok(Kept.alive)", "another battle"),
        ],
    );
}

#[test]
fn an_endless_test_fails_and_the_rest_go_on() {
    each_fails(
        &game(),
        &[
            (
                "while true do pcall(function() while true do t:ok(('x'):rep(1)) end end) end",
                "over its budget",
            ),
            ("t:run(4e9)", "over its budget"),
            ("local s = 'x' while true do s = s .. s end", "memory"),
            (
                "local function f() return 1 + f() end f()",
                "stack overflow",
            ),
            (
                "local loop = {} loop[1] = loop t:equal(loop, {})",
                "holds itself",
            ),
            ("t:equal(1, 2)", "got 1"),
        ],
    );
}

#[test]
fn tests_reach_nothing_outside_the_packs() {
    let game = with_tests(
        r#"test("sealed", function(t)
          t:equal({ io, os, debug, package, load, loadstring, dofile, getfenv, setfenv, _G }, {})
          t:equal(pcall(require, "../secret"), false)
          t:equal(pcall(require, "tests.lib.../../../secret"), false)
        end)"#,
    );
    game.write("secret.lua", "return 1");
    assert_eq!(result(&game, "test game")["passed"], 1);
}

#[test]
fn a_failing_handler_fails_the_test_even_under_pcall() {
    let game = with_tests("test('calm', function(t) pcall(t.run, t, 9) t:ok(true) end)");
    game.write(
        "game/bad.lua",
        "enable('bad')\nrule('bad', { every = 5, tick = function() error('oops') end })",
    );
    call(&game, "test game")
        .exits(1)
        .says(&["calm", "game.bad", "oops", "game/bad.lua:2"]);
}

#[test]
fn helpers_are_modules_and_a_failure_in_one_names_both_lines() {
    let game = with_tests(
        "local twice = require('tests.lib.twice')\n\
         test('four', function(t) twice(t, require('lib.two'), 4) end)\n\
         test('five', function(t) twice(t, require('game.lib.two'), 5) end)",
    );
    game.write("game/lib/two.lua", "return 2");
    game.write(
        "game/tests/lib/twice.lua",
        "return function(t, n, want)\n t:equal(2 * n, want) end",
    );
    let output = call(&game, "test game --json").exits(1);
    let results = output
        .says(&["tests/lib/twice.lua:2", "tests/it.lua:3"])
        .json();
    assert_eq!(json!([results["passed"], results["failed"]]), json!([1, 1]));
}

#[test]
fn a_file_that_does_not_load_is_a_failure_whatever_the_filter() {
    let game = with_tests("test('fine', function(t) t:ok(true) end)");
    game.write("game/tests/broken.lua", "\n\ntest(,)");
    let output = call(&game, "test game --filter fine").exits(1);
    assert!(
        output
            .says(&["game/tests/broken.lua:3"])
            .stdout
            .contains("1 passed, 1 failed")
    );
}

#[test]
fn a_filter_picks_tests_and_must_match_one() {
    let game = with_tests("test('Good', function(t) t:ok(1) end) test('bad', function() end)");
    let results = result(&game, "test game --filter good");
    assert_eq!(
        json!([results["passed"], results["filtered_out"]]),
        json!([1, 1])
    );
    call(&game, "test game --filter it.lua").exits(1);
    call(&game, "test game --filter ugly")
        .exits(2)
        .says(&["matches none"]);
}

#[test]
fn each_pack_is_tested_under_its_own_rules_and_settings() {
    let firepower = "t:spawn('tank', { rank = 1 }):stat('firepower')";
    let game = with_tests(&format!(
        "test('own', function(t) t:equal({firepower}, 120) end)"
    ));
    game.pack("mine", &["game"]);
    let manifest = game.read("mine/mod.toml") + "[settings.boost]\ndefault = 50\n";
    let test = format!(
        "test('tuned', function(t) t:equal({firepower}, 150) t:set('mine.boost', 70)\n\
         t:equal({{ settings.boost, {firepower} }}, {{ 70, 170 }}) end)"
    );
    (game.write("mine/mod.toml", manifest))
        .write(
            "mine/tune.lua",
            "tune('game.veteran', { with = { percent = settings.boost } })",
        )
        .write("mine/tests/it.lua", test);
    assert_eq!(result(&game, "test mine")["passed"], 1);
    assert_eq!(result(&game, "test mine game")["passed"], 2);
}

#[test]
fn plain_lua_can_assert_and_catch() {
    let game = with_tests(
        r#"
        test("assert counts, and returns its arguments", function(t)
          print(assert(1, "two"))
        end)
        test("a refusal is a string", function(t)
          local ok, problem = pcall(t.spawn, t, "tnak")
          t:ok(not ok and problem:find("unknown unit type `tnak`", 1, true))
          t:equal({ pcall(math.max, 1, 2) }, { true, 2 })
        end)
        "#,
    );
    let listing = call(&game, "test game").exits(0).stdout;
    assert!(listing.contains("| 1  two"), "{listing}");
    each_fails(&game, &[("assert(false, 'no way')", "no way")]);
}

const TOOLS: &str = "local calls, constants = 0, {}
return {
  first = function() return coroutine.wrap(function() coroutine.yield(1) end)() end,
  keys = function(map) local all = {} for key in pairs(map) do all[#all + 1] = tostring(key) end return table.concat(all) end,
  facts = function(unit) return { type(unit), 10 ^ -5, packs.game, tostring({}), rawget == nil } end,
  count = function() calls += 1 return calls end,
  remember = function() constants.n = 1 end,
  leak = function() Leaked = 1 end,
  declare = function() grant('edge') end,
}";

#[test]
fn a_module_behaves_under_test_as_in_play() {
    let probe = "{ tools.first(), tools.keys({ zed = 1, alpha = 1, mid = 1, [unit] = 1, [unit.house] = 1 }),
        tools.facts(unit), (pcall(tools.count)), (pcall(tools.remember)), (pcall(tools.leak)), (pcall(tools.declare)) }";
    let body = format!(
        "local unit = t:spawn('tank')
         t:equal({probe}, unit:bonus('probe').state)
         t:equal({probe}, {{ 1, 'alphamidzedplayertank#1', {{ 'table', 1e-5, '1.0.0', 'table', true }}, false, false, false, false }})"
    );
    let game = with_tests(&format!(
        "local tools, runs = require('lib.tools'), 0 assert(tools.count() == 1)
         test('early', function(t) runs += 1 {body} end)"
    ));
    let late = format!("test('late', function(t) local tools = require('lib.tools') {body} end)");
    let script = format!(
        "local tools = require('lib.tools') grant('probe')
         bonus('probe', {{ on = {{ gained = function(self) local unit = self.unit self.state = {probe} end }} }})"
    );
    (game.write("game/lib/tools.lua", TOOLS))
        .write("game/probe.lua", script)
        .write("game/tests/late.lua", late);
    assert_eq!(result(&game, "test game")["passed"], 2);
}

#[test]
fn a_test_can_look_inside() {
    let game = with_tests(
        r#"
        test("explain", function(t)
          local sum = t:explain(t:spawn("tank", { rank = 1 }), "firepower")
          t:equal(sum, { base = 100, value = 120, modifiers = {
            { bonus = "game.veteran", at = "game/rules.lua:7", add = 0, percent = 20, scale = 1 },
          } })
          t:equal(t:explain(t:spawn("tank"), "range", "gun"), { base = 5, value = 5, modifiers = {} })
          t:equal(t:progress(t:spawn("tank", { xp = 60 })), { xp = 60, from = 50, to = 100, next = "rank 2" })
        end)
        test("a hit's account", function(t)
          t:spawn("tank", { rank = 1, at = { 1, 1 } }):fire(t:spawn("depot", { at = { 2, 1 } }))
          t:run(9)
          local account = t:events("damage_dealt")[1].account
          t:equal({ account[1].value, account[2].bonus, account[#account].value }, { 10, "game.veteran", 12 })
        end)
        test("emit, and a rule's state", function(t)
          t:equal(t:emit("alarm", { loudness = 2 }), { loudness = 4 })
          t:equal(t:emit("game.alarm", { loudness = 0 }), nil)
          t:emit("cell_entered", { unit = t:spawn("tank") })
          t:equal(t:rule("ears"), { params = { gain = 2 }, state = { heard = 5 } })
          t:equal({ t:rule("game.off"), #t:events("alarm") }, { nil, 1 })
          t:equal(t:emit("alarm", { loudness = 2, cause = "weapon" }), nil)
        end)
        test("tables print, and so do ignored commands", function(t)
          print({ unit = t:spawn("tank"), 1.5 })
          t:spawn("tank"):heal(-1)
          t:equal(#t:events("warning"), 1)
        end)
        test.skip("later", function(t) t:ok(false) end)
        "#,
    );
    let script = "event('alarm', { fields = { loudness = 'number' } }) rule('off', {}) enable('ears')
        rule('ears', { params = { gain = 2 }, state = { heard = 0 },
          before = { alarm = function(self, it) if it.loudness == 0 or it.cause == 'weapon' then it:cancel() end it.loudness *= self.params.gain end },
          on = { alarm = function(self, it) self.state.heard += it.loudness end,
                 cell_entered = function(self) self.state.heard += 1 end } })";
    game.write("game/ears.lua", script);
    let listing = call(&game, "test game").exits(0).stdout;
    for piece in [
        "| { 1.5, unit = tank#1 }",
        "| warning: game/tests/it.lua:26: `heal` was ignored",
        "skip  later",
        "4 passed, 0 failed, 1 skipped",
    ] {
        assert!(listing.contains(piece), "{listing}");
    }
    each_fails(
        &game,
        &[
            ("t:rule('eras')", "did you mean `game.ears`"),
            (
                "t:emit('alarm', { loudnes = 1 })",
                "did you mean `loudness`",
            ),
            (
                "t:emit('alarm', { loudness = 1, cause = 'wepon' })",
                "did you mean `weapon`",
            ),
            (
                "t:emit('alarm', { loudness = 1, cause = 'ears' })",
                "did you mean `game.ears`",
            ),
            (
                "t:explain(t:spawn('depot'), 'range', 'gun')",
                "no weapon `gun`: it has none",
            ),
            ("t:emit('gained')", "cannot be raised"),
            (
                "t:explain(t:spawn('tank'), 'rnage')",
                "did you mean `range`",
            ),
        ],
    );
}
