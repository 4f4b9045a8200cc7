//! One call: what its values look like, what it is charged, and what an error or a panic leaves.

use std::panic::{AssertUnwindSafe, catch_unwind};

use brevet::{QueryId, Runtime, Value, View, World};

use crate::blame::{fuel_of, start};
use crate::host::{Game, assert_says, compile};
use crate::sandbox::{in_handler, shown};

#[test]
fn a_unit_self_and_an_event_pass_for_frozen_tables() {
    for value in ["self.unit", "self", "event", "self.unit.house", "world"] {
        let looks = "type(it), #it, getmetatable(it), it == again, ({ [it] = 1 })[again], unpack(it), \
            table.concat(it), table.find(it, 1), (pcall(setmetatable, it, {})), select(2, pcall(error, it)) == it, \
            (function() for _ in ipairs(it) do return 1 end end)() or 0, select(2, pcall(function() return it + 1 end)):match('on (%a+)')";
        let line = shown(&format!(
            "(function(it, again) return {looks} end)({value}, {value})"
        ));
        assert_eq!(
            line, "table 0 false true 1 nil  nil false true 0 table",
            "{value}"
        );
    }
    let keys = |value| {
        shown(&format!(
            "(function(t) for key in {value} do t[#t + 1] = key end return unpack(t) end)({{}})"
        ))
    };
    assert_eq!(keys("self.unit"), "alive house hp id max_hp rank type");
    assert_eq!(keys("self"), "name params state unit");
    assert_eq!(keys("table.clone(event)"), "cause unit");
    assert_eq!(
        shown("tostring(self), `{event}`, `{self.unit}`, self.unit['h' .. 'p']"),
        "table table tank#1 1000"
    );
}

#[test]
fn each_unit_of_a_crowd_has_one_handle() {
    let mut game = Game::new("");
    let first = game.spawn();
    (1..40).for_each(|_| _ = game.spawn());
    for _ in 0..2 {
        let same = "local seen, sum = {}, 0
            for _, other in unit:nearby(99) do seen[other] = other.id end
            for _, other in unit:nearby(99) do sum += seen[other] end
            return sum";
        assert_eq!(game.eval(first, same), (40 * 41 / 2 - 1).into());
    }
}

/// The largest `n` for which a handler stays within 200,000 bytes.
fn memory_edge(before: &str, body: &str, resumed: bool) -> u32 {
    let fits = |n: u32| {
        let mut game = start(
            |it| it.call_memory = 200_000,
            &format!(
                "bonus('earlier', {{ every = 1, tick = function(self) if world.tick == 1 then {before} end end }}) grant('earlier')
                 bonus('b', {{ params = {{ n = {n} }}, every = 2, tick = function(self) local n = self.params.n {body} end }}) grant('b')"
            ),
        );
        (0..2).for_each(|_| _ = game.spawn());
        game.run(1);
        if resumed {
            let snapshot = game.runtime.snapshot();
            game.runtime.restore(&game.field, snapshot).unwrap();
        }
        game.run(1);
        let failures = game.runtime.failures();
        assert!(
            failures
                .iter()
                .all(|it| it.diagnostic.message.contains("memory"))
        );
        failures.is_empty()
    };
    Vec::from_iter(0..16_384).partition_point(|n| fits(*n)) as u32 - 1
}

#[test]
fn memory_is_counted_at_its_stated_prices() {
    for (body, bytes) in [
        (
            "for i = 1, n do local _ = { i, i, x = i } end",
            48 + 2 * 16 + 32,
        ),
        ("local t = {} for i = 1, n do t[i] = i t[i] = 0 end", 16),
        (
            "for i = 1, n do local _ = function() return i end end",
            32 + 16,
        ),
    ] {
        let edge = memory_edge("", body, false);
        // The first has one table more.
        assert!(
            (199_952 / bytes..=200_000 / bytes).contains(&edge),
            "{body}: {edge}"
        );
    }
}

#[test]
fn what_earlier_calls_left_in_the_vm_moves_no_verdict() {
    let body = "for i = 1, 500 do local _ = 'cell ' .. i end local _ = self.unit:nearby(9)[1].house
        local path for i = 1, n do path = { i, i, path } end";
    let edge = memory_edge("", body, false);
    assert_eq!(memory_edge(&body.replace(" n ", " 9 "), body, false), edge);
    assert_eq!(memory_edge(&body.replace(" n ", " 9 "), body, true), edge);
}

/// How many turns an endless loop gets, when it has been handed `kept` through its state.
fn turns(prelude: &str, kept: &str, turn: &str) -> u64 {
    struct Counting(std::cell::Cell<u64>);
    impl World for Counting {
        fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
            self.0.set(self.0.get() + 1);
            Value::Nil
        }
    }
    let mut game = Game::new(&format!(
        "bonus('b', {{ every = 1, on = {{ gained = function(self) self.state = {{ {kept} }} end }}, tick = function(self)
           local unit, a, b = self.unit, self.state[1], self.state[2] {prelude}
           while true do local _, _ = {turn}, unit.x end
         end }}) grant('b')"
    ));
    game.spawn();
    game.runtime.advance();
    let world = Counting(0.into());
    assert!(game.runtime.next_command(&world).is_none());
    assert_says(game.failure(), &["over budget"]);
    world.0.get()
}

#[test]
fn work_inside_an_operator_or_a_walk_is_paid_for() {
    assert!(turns("", "'1', '2'", "a < b") > 100_000);
    assert!(turns("", "('1'):rep(65000)", "a + 1") < 2_000);
    assert!(turns("a = a:match('%d+')", "'x' .. ('1'):rep(65000)", "a + 1") < 2_000);
    assert!(turns("", "('x'):rep(65000) .. 1, ('x'):rep(65000) .. 2", "a < b") < 20_000);
    let emptied =
        "local t = {} for i = 1, 100000 do t[i] = i end for i = 1, 100000 do t[i] = nil end";
    for walk in ["next(t)", "pairs(t)", "table.clone(t)", "unit:nearby(1, t)"] {
        assert!(turns(emptied, "", walk) < 2_100, "{walk}");
    }
}

#[test]
fn a_call_costs_the_same_whatever_came_before() {
    let script = "local function hp(it) return it.hp end
        bonus('b', { params = { n = 1 }, stats = function() for _ = 1, 999 do end end, every = 1, tick = function(self)
          self.state.hp = hp(self.unit) + self.params.n + #self.unit.house.name
          if world.tick % 2 == 1 then hp({ hp = 1 }) end
        end }) grant('b')";
    let mut game = Game::new(script);
    game.spawn();
    game.run(3);
    let resumed = Runtime::resume(
        compile(script).unwrap(),
        game.runtime.snapshot(),
        &game.field,
    )
    .unwrap();
    let next = |game: &mut Game| {
        let before = fuel_of(game, "test.b");
        game.spawn();
        game.run(1);
        fuel_of(game, "test.b") - before
    };
    let field = game.field.clone();
    let unbroken = next(&mut game);
    (game.runtime, game.field) = (resumed, field);
    assert_eq!(next(&mut game), unbroken);
}

#[test]
fn a_stack_that_an_earlier_call_has_grown_saves_no_step() {
    let mut game = Game::new(
        "local list = table.pack(('x'):rep(3000):byte(1, -1))
        bonus('b', { every = 1, tick = function() table.unpack(list) end }) grant('b')",
    );
    game.spawn();
    game.run(0);
    let mut next = || {
        let before = fuel_of(&game, "test.b");
        game.run(1);
        fuel_of(&game, "test.b") - before
    };
    assert_eq!(next(), next());
}

struct Panicking;

impl World for Panicking {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        std::panic::resume_unwind(Box::new("the host's own"))
    }
}

#[test]
fn a_panic_of_the_host_reaches_the_host_and_the_call_leaves_nothing() {
    for question in [
        "unit.x",
        "unit:nearby(1)",
        "pcall(function() return unit.x end)",
        "coroutine.wrap(function() return unit.x end)()",
        "print(table.clone(unit))",
        "table.sort({ 1, 2 }, function() return unit.x end)",
    ] {
        let mut game = Game::new("");
        let unit = game.spawn();
        let line = format!("world.damage(unit, {{ amount = 5 }}) local _ = {question}");
        let call = AssertUnwindSafe(|| game.runtime.eval(&Panicking, &line, Some(unit)));
        let panic = catch_unwind(call).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"the host's own"), "{question}");
        assert_eq!(game.eval(unit, "unit.hp + unit.x"), 1001.into());
        assert_eq!(game.hp(unit), 1000);
    }
}

#[test]
fn values_outlive_the_collector_and_errors_at_any_depth() {
    let body = "local function deep(n) if n == 0 then return self.unit:heal() end return deep(n - 1) + 1 end
        for i = 1, 20 do pcall(deep, i * 50) local _ = ('x'):rep(50000) .. i end
        self.state.last = { self.unit, self.unit.house, self.unit.type, self.name .. world.tick }";
    let mut game = Game::new(&format!(
        "bonus('b', {{ every = 1, tick = function(self) {body} end }}) grant('b')"
    ));
    let unit = game.spawn();
    game.run(12);
    assert!(game.printed().is_empty());
    let last =
        "local last = unit:bonus('b').state.last return `{last[1]} {last[2]} {last[3]} {last[4]}`";
    assert_eq!(game.eval(unit, last), "tank#1 blue tank test.b12".into());
    assert_says(
        in_handler("", "local function f() return self.unit.hp + f() end f()").failure(),
        &["main.lua:2", "over budget"],
    );
}
