//! Nothing that a script can observe differs between processes, and nothing hides from a save.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::host::{Game, assert_says, compile, problems};
use crate::sandbox::{in_handler, shown};

const WALKS: [&str; 4] = [
    "for k in pairs(t) do keys[#keys + 1] = tostring(k) end",
    "for k in t do keys[#keys + 1] = tostring(k) end",
    "for k in next, t do keys[#keys + 1] = tostring(k) end",
    "local k = next(t) while k ~= nil do keys[#keys + 1] = tostring(k) t[k] = nil k = next(t, k) end",
];

fn walked(prelude: &str, table: &str, walk: &str) -> String {
    let body = format!("local t, keys = {table}, {{}} {walk} print(table.concat(keys, ' '))");
    in_handler(prelude, &body).printed().concat()
}

#[test]
fn every_walk_of_a_table_has_one_order() {
    let table =
        "{ 1, 1, z = 1, B = 1, a = 1, [true] = 1, [false] = 1, [-3] = 1, [1.5] = 1, [10] = 1 }";
    for walk in WALKS {
        assert_eq!(walked("", table, walk), "-3 1 1.5 2 10 B a z false true");
    }
}

#[test]
fn a_false_ipairs_is_no_way_round() {
    let walk = "for k in ipairs(t) do keys[#keys + 1] = k end";
    for prelude in [
        "function ipairs(t) return t end",
        "local function ipairs(t) return t end",
    ] {
        assert_eq!(
            walked(prelude, "{ e = 1, d = 1, c = 1, b = 1, a = 1 }", walk),
            "a b c d e"
        );
    }
    let disguised = in_handler(
        "_G.ipairs = function(t) return t end",
        "for _ in ipairs({ a = 1 }) do end",
    );
    assert_says(disguised.failure(), &["iterate"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn units_as_keys_come_oldest_first(order in Just((1..=30).collect::<Vec<u32>>()).prop_shuffle()) {
        let mut game = Game::new("");
        let units: Vec<_> = order.iter().map(|_| game.spawn()).collect();
        let order = format!("{order:?}").replace(['[', ']'], "");
        let source = format!(
            "local all, t, ids = unit.house:units(), {{}}, {{}}
            for _, index in ipairs({{ {order} }}) do t[all[index]] = true end
            for key in pairs(t) do ids[#ids + 1] = key.id end
            return ids"
        );
        prop_assert_eq!(game.eval(units[0], &source), (1..=30).collect());
    }
}

#[test]
fn handles_of_every_kind_can_share_a_table() {
    let table = "{ [self.unit] = 1, [self.unit.house] = 1, [self.unit.type] = 1 }";
    let count = "for _ in pairs(t) do keys[#keys + 1] = 'x' end";
    assert_eq!(walked("", table, count), "x x x");
}

#[test]
fn keys_with_no_order_are_refused() {
    for key in ["{}", "print", "setmetatable({}, { __order = math.random })"] {
        let game = in_handler("", &format!("for _ in pairs({{ [{key}] = 1 }}) do end"));
        assert_says(game.failure(), &["main.lua:2", "no fixed order"]);
    }
    let forged = "setmetatable({ a = 1 }, { __fields = error })";
    assert_eq!(walked("", forged, WALKS[1]), "a");
}

#[test]
fn no_address_is_ever_shown() {
    assert_eq!(
        shown("{}, print, coroutine.create(print)"),
        "{} function thread"
    );
    assert_eq!(
        shown("tostring({}), `{print}`, ('%* %s'):format({}, {})"),
        "table function table table"
    );
    assert_eq!(
        shown("setmetatable({}, { __tostring = function() return 'mine' end })"),
        "mine"
    );
    assert_eq!(
        shown("('%f %f'):format(0 / 0, -(0 / 0)), 0 / 0"),
        "nan nan nan"
    );
}

#[test]
fn numbers_too_large_for_c_act_alike_on_every_processor() {
    assert_eq!(
        shown("('abc'):sub(2, math.huge), ('abc'):sub(-1e30), ('abc'):byte(3, 1e10)"),
        "bc abc 99"
    );
    assert_eq!(shown("('aa'):gsub('a', 'b', math.huge)"), "bb 2");
    assert_eq!(
        shown("('abc'):find('a', 1e10), table.remove({ 1 }, 2^32 + 1) or 'none'"),
        "nil none"
    );
    assert_eq!(
        shown("pcall(string.format, '%d', math.huge)"),
        "false `%d` cannot show inf"
    );
    for refused in [
        "string.format, '%c', 2^32 + 65",
        "string.format, '%x', '1e30'",
        "string.char, 0/0",
        "string.char, 2^32 + 65",
        "select, 0/0, 1",
        "tonumber, '11', 2^32 + 2",
    ] {
        assert_eq!(shown(&format!("(pcall({refused}))")), "false", "{refused}");
    }
    assert_eq!(shown("select('#', select(math.huge, 1, 2))"), "0");
    assert_eq!(shown("('% u|%+x|%03s'):format(9, 255, 'a')"), "9|ff|  a");
    assert_eq!(shown("math.random(-0, -0)"), "0");
    assert_eq!(shown("ipairs({})({ 'a' }, 0/0)"), "1 a");
    assert_eq!(
        shown("type(select(2, pcall(error, 5, math.huge)))"),
        "string"
    );
}

#[test]
fn no_product_is_fused_and_a_half_is_a_half() {
    // 5 × 1.2 rounds to 6. Fused with the subtraction, it would leave 2.2e-16.
    let body =
        "local six, box = 6, { 6 } box[1] %= 1.2 print(six % 1.2, 6 % 1.2, '6' % 1.2, box[1])";
    assert_eq!(in_handler("", body).printed(), ["0\t0\t0\t0"]);
    let below = "0.49999999999999994";
    assert_eq!(
        shown(&format!("math.round({below}), pcall(math.round, {below})")),
        "0 true 0"
    );
}

#[test]
fn maths_is_the_libm_crates() {
    type Reference = fn(f64) -> f64;
    let functions: [(&str, Reference); 7] = [
        ("x ^ 1.37", |x| libm::pow(x, 1.37)),
        ("math.pow(x, 0.3)", |x| libm::pow(x, 0.3)),
        ("math.sin(x)", libm::sin),
        ("math.tan(x)", libm::tan),
        ("math.exp(x)", libm::exp),
        ("math.log(x)", libm::log),
        ("math.atan2(x, 3)", |x| libm::atan2(x, 3.0)),
    ];
    for (expression, reference) in functions {
        let body = format!("for i = 1, 100 do local x = i / 7 print({expression}) end");
        let expected: Vec<_> = (1..=100).map(|i| reference(f64::from(i) / 7.0)).collect();
        // A global that is named like a builtin changes how Luau compiles the script.
        for prelude in ["", "pow, sin, tan, exp, log, atan2 = 1"] {
            let printed = in_handler(prelude, &body).printed();
            let got: Vec<f64> = printed.iter().map(|it| it.parse().unwrap()).collect();
            assert_eq!(got, expected, "{expression}");
        }
    }
}

#[test]
fn dice_cover_their_range_and_repeat() {
    let faces = "(function()
        local seen, faces = {}, {}
        for _ = 1, 200 do seen[math.random(3)], seen[math.random(-6, -5)] = true, true end
        for face in pairs(seen) do faces[#faces + 1] = face end
        return unpack(faces)
    end)()";
    assert_eq!(shown(faces), "-6 -5 1 2 3");
    assert_eq!(shown("math.random()"), shown("math.random()"));
    assert_eq!(shown("math.random() == math.random()"), "false");
}

#[test]
fn dice_are_refused_at_load() {
    for roll in ["math.random()", "math.random(6)", "chance(50)"] {
        assert_says(&problems(compile(roll))[0], &["main.lua:1", "load"]);
    }
}

#[test]
fn a_handler_can_change_nothing_that_was_made_at_load() {
    let counter = "local function counter() local n = 0 return function() n = n + 1 end end";
    for (prelude, body) in [
        ("local n = 0", "n = n + 1"),
        ("local n = 0", "n += 1"),
        ("local a, b", "local c; c, b = 1, 2"),
        ("local function f() end", "function f() end"),
        ("", "total = 1"),
        ("", "function helper() end"),
        ("", "_G.total = 1"),
        ("totals = {}", "totals.n = 1"),
        ("local t = {}", "t.n = 1"),
        ("local t = {}", "table.insert(t, 1)"),
        ("local t = {}", "function t.f() end"),
        ("local t = {}", "setmetatable(t, {})"),
        ("local t = { a = { {} } }", "t.a[1].n = 1"),
        ("local t; t = {}", "t.n = 1"),
        (
            "local t = setmetatable({}, { __index = { inner = {} } })",
            "t.inner.n = 1",
        ),
        (
            "local t = setmetatable({}, { __newindex = {}, __metatable = 1 })",
            "t.n = 1",
        ),
        (&format!("{counter} local count = counter()"), "count()"),
        (
            "local f = (function(t) return function() t.n = 1 end end)({})",
            "f()",
        ),
        (
            "local f for _, t in ipairs({ {} }) do f = function() t.n = 1 end end",
            "f()",
        ),
        (
            "local f for i = 1, 1 do f = function() i = 2 end end",
            "f()",
        ),
        (
            "local M = {} function M:f() return function() self.n = 1 end end local f = M.f({})",
            "f()",
        ),
        (
            "local f repeat local t = {} until (function() f = function() t.n = 1 end return true end)()",
            "f()",
        ),
        ("local step = pairs({ 1, 2 })", "step()"),
        ("local step = ('ab'):gmatch('.')", "step()"),
        (
            "local step = coroutine.wrap(function() coroutine.yield() end)",
            "step()",
        ),
    ] {
        assert_says(
            in_handler(prelude, body).failure(),
            &["main.lua:", "self.state"],
        );
    }
}

#[test]
fn a_handler_may_change_what_it_made_itself() {
    let prelude =
        "local function counter() local n = 0 return function() n = n + 1 return n end end
        local at_load = counter() at_load() local total = at_load()";
    let body = "local count, t = counter(), {}
        local function add() t[#t + 1] = count() end
        add() add() local total = total total = total + t[2] print(total)";
    assert_eq!(in_handler(prelude, body).printed(), ["4"]);
}

#[test]
fn no_table_is_weak() {
    let refused = problems(compile("setmetatable({}, { __mode = 'v' })"));
    assert_says(&refused[0], &["weak tables"]);
    let mut game = Game::new(
        "local hooks = {}
        local cache = setmetatable({ kept = {} }, hooks)
        hooks.__mode = 'v'
        rule('r', { every = 1, tick = function()
          for _ = 1, 20000 do local _ = {} end
          assert(cache.kept)
        end }) enable('r')",
    );
    game.run(20);
    assert!(game.printed().is_empty());
}
