//! Every budget in `Limits`, on both sides.

use brevet::{Error, Limits, Notice, Options, Program};

use crate::host::{Game, assert_says, compile_packs, pack, problems};

fn compile_with(change: impl Fn(&mut Limits), script: &str) -> Result<Program, Error> {
    let mut options = Options::default();
    change(&mut options.limits);
    compile_packs([pack("test", &[], &[("main.lua", script)])], &options)
}

/// A tank whose bonus runs `body` each tick, with `n` in scope, after one tick.
fn after_a_tick(change: impl Fn(&mut Limits), body: &str, n: usize) -> Game {
    let script = format!(
        "local n = {n}
        event('ping', {{ fields = {{ left = 'number' }} }})
        bonus('b', {{
          every = 1,
          tick = function(self) {body} end,
          timers = {{ later = function() end }},
          on = {{ ping = function(self, ping)
            if ping.left > 1 then self:emit('ping', {{ left = ping.left - 1 }}) end
          end }},
        }})
        grant('b', {{ to = 'tank' }})"
    );
    let mut game = Game::start(compile_with(change, &script).unwrap());
    game.spawn();
    game.run(1);
    game
}

/// With `n` at `within` the handler succeeds; at `over` it is stopped, for that reason.
#[track_caller]
fn bounds(change: fn(&mut Limits), body: &str, [within, over]: [usize; 2], reason: &str) {
    let failures = after_a_tick(change, body, within)
        .runtime
        .failures()
        .to_vec();
    assert!(failures.is_empty(), "{failures:?}");
    let failure = after_a_tick(change, body, over).failure();
    assert_says(failure, &["test/main.lua:", "over budget", reason]);
}

#[test]
fn handler_fuel() {
    // One for each turn, and one for the return.
    bounds(
        |it| it.handler_fuel = 1000,
        "for _ = 1, n do end",
        [999, 1000],
        "1000 fuel",
    );
}

#[test]
fn load_fuel() {
    let load = |turns| {
        compile_with(
            |it| it.load_fuel = 50_000,
            &format!("for _ = 1, {turns} do end"),
        )
    };
    load(49_999).unwrap();
    assert_says(&problems(load(50_000))[0], &["main.lua:1", "50000 fuel"]);
}

#[test]
fn each_call_has_a_full_tank() {
    let mut game = after_a_tick(|it| it.handler_fuel = 1000, "for _ = 1, n do end", 999);
    game.run(10);
    assert!(game.printed().is_empty());
}

#[test]
fn call_memory() {
    // Each string takes a little over 10,000 bytes.
    let body = "local s = ('x'):rep(10000) for i = 1, n do local _ = s .. i end";
    bounds(|it| it.call_memory = 1_000_000, body, [90, 110], "memory");
}

#[test]
fn memory() {
    let load = |strings| {
        let script = format!(
            "kept = {{}} local s = ('x'):rep(10000) for i = 1, {strings} do kept[i] = s .. i end"
        );
        compile_with(|it| it.memory = 10_000_000, &script)
    };
    load(700).unwrap();
    assert_says(&problems(load(1000))[0], &["main.lua:1", "memory"]);
}

#[test]
fn garbage_does_not_count_against_memory() {
    let body =
        "local s = ('x'):rep(10000) for i = 1, n do local _ = s .. world.tick .. ' ' .. i end";
    for (call_memory, memory) in [(16 << 20, 8 << 20), (2 << 20, 16 << 20)] {
        let change = |it: &mut Limits| (it.call_memory, it.memory) = (call_memory, memory);
        let mut game = after_a_tick(change, body, 100);
        game.run(100);
        assert!(game.printed().is_empty());
    }
}

#[test]
fn string_bytes() {
    for body in [
        "string.rep('x', n)",
        "local _ = ('x'):rep(n - 1) .. 'x'",
        "table.concat({ ('x'):rep(n - 1), 'x' })",
        "string.format('%sx', ('x'):rep(n - 1))",
        "string.gsub(('x'):rep(n - 1), 'x', 'xx', 1)",
    ] {
        bounds(
            |it| it.string_bytes = 1000,
            body,
            [1000, 1001],
            "1000 bytes",
        );
    }
    let literal = |bytes| {
        compile_with(
            |it| it.string_bytes = 1000,
            &format!("s = '{}'", "x".repeat(bytes)),
        )
    };
    literal(1000).unwrap();
    assert_says(&problems(literal(1001))[0], &["main.lua:1", "1000 bytes"]);
}

#[test]
fn state_values() {
    // The table itself is one.
    let body = "for i = 1, n do self.state[i] = i end";
    bounds(|it| it.state_values = 100, body, [99, 100], "100 values");
}

#[test]
fn state_depth() {
    let body = "local t = self.state for _ = 2, n do t.inner = {} t = t.inner end";
    bounds(|it| it.state_depth = 5, body, [5, 6], "5 tables deep");
}

#[test]
fn commands() {
    bounds(
        |it| it.commands = 10,
        "for _ = 1, n do self.unit:heal(1) end",
        [10, 11],
        "10 commands",
    );
}

#[test]
fn timers() {
    bounds(
        |it| it.timers = 10,
        "for _ = 1, n do self:after(5, 'later') end",
        [10, 11],
        "10 timers",
    );
}

#[test]
fn prints() {
    for body in [
        "for _ = 1, n do print(1) end",
        "for i = 1, n do warn(i) end",
    ] {
        bounds(|it| it.prints = 10, body, [10, 11], "10 prints");
    }
}

const SPAWN: &str = "for _ = 1, n do world.spawn('soldier', self.unit.house, 0, 0) end";

#[test]
fn spawns() {
    bounds(|it| it.spawns = 10, SPAWN, [10, 11], "10 spawns");
}

#[test]
fn units() {
    // The tank is one.
    bounds(|it| it.units = 10, SPAWN, [9, 10], "10");
}

#[test]
fn attachments() {
    let body = "for i = 1, n do self.unit:add_status('s' .. i) end";
    bounds(|it| it.attachments = 10, body, [10, 11], "10");
}

#[test]
fn chain_depth() {
    bounds(
        |it| it.chain_depth = 10,
        "self:emit('ping', { left = n })",
        [10, 11],
        "10 commands deep",
    );
}

#[test]
fn a_long_numeral_makes_each_step_dearer_for_its_own_pack_alone() {
    let steps = "for _ = 1, 10000 do end";
    let handler = |body: &str| {
        format!("rule('r', {{ on = {{ gained = function() {body} end }} }}) enable('r')")
    };
    let long = "local digits = ('1'):rep(60000)";
    for costly in [
        handler(&format!("{long} {steps}")),
        format!("{long} {}", handler(steps)),
    ] {
        let packs = [("costly", costly), ("plain", handler(steps))]
            .map(|(name, script)| crate::host::pack(name, &[], &[("main.lua", &script)]));
        let game = crate::host::Game::start(
            crate::host::compile_packs(packs, &Default::default()).unwrap(),
        );
        crate::host::assert_says(game.failure(), &["costly/main.lua:1", "fuel"]);
    }
}

#[test]
fn chain_size() {
    // Each link is an event, a handler and a command: at least 1, and well under 10.
    bounds(
        |it| it.chain_size = 200,
        "self:emit('ping', { left = n })",
        [20, 201],
        "200 steps",
    );
}

#[test]
fn strikes() {
    let switched_off = |game: &mut Game| {
        let notices = game.runtime.take_notices().into_iter();
        notices
            .filter(|it| matches!(it, Notice::SwitchedOff { .. }))
            .count()
    };
    let change = |it: &mut Limits| (it.strikes, it.handler_fuel) = (4, 100);
    let mut game = after_a_tick(change, "while true do end", 0);
    game.run(2);
    assert_eq!(switched_off(&mut game), 0);
    game.run(1);
    assert_eq!(switched_off(&mut game), 1);
    game.run(10);
    assert_eq!(switched_off(&mut game), 0);
    assert_eq!(game.runtime.failures()[0].count, 4);

    game.reload("bonus('b', { every = 1, tick = function() print('mended') end }) grant('b', { to = 'tank' })");
    game.run(1);
    assert_eq!(game.printed(), ["mended"]);
}

#[test]
fn a_plain_error_is_no_strike() {
    let mut game = after_a_tick(|it| it.strikes = 1, "error('again')", 0);
    game.run(9);
    assert_eq!(game.runtime.failures()[0].count, 10);
}

#[test]
fn catching_an_overrun_saves_nothing() {
    for overrun in [
        "while true do end",
        "string.rep('x', 1e6)",
        "for _ = 1, 1000 do self:after(5, 'later') end",
    ] {
        let body =
            format!("world.damage(self.unit, {{ amount = 1 }}) pcall(function() {overrun} end)");
        let game = after_a_tick(|_| (), &body, 0);
        assert_says(game.failure(), &["over budget"]);
        assert!(game.field.hp.values().eq(&[1000]));
    }
}

#[test]
fn limits_are_part_of_the_fingerprint() {
    let fingerprint = |change: fn(&mut Limits)| compile_with(change, "").unwrap().fingerprint();
    assert_eq!(fingerprint(|_| ()), fingerprint(|_| ()));
    assert_ne!(fingerprint(|_| ()), fingerprint(|it| it.handler_fuel += 1));
}
