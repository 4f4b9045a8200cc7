//! A script gives the answer that plain Luau gives.

mod programs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::programs::RECORDER;
use crate::host::{Game, assert_says, compile};
use crate::sandbox::{in_handler, shown};

/// What a body notes in plain Luau, and then in a handler.
fn both(body: &str) -> (String, String) {
    let program = format!("{RECORDER}\n{body}\nreturn table.concat(noted, ' ')");
    let lua = mlua::Lua::new();
    let plain = lua.load(&program).eval::<mlua::LuaString>();
    let plain = plain.unwrap_or_else(|error| panic!("{error}\n{body}"));
    let mut game = Game::new(&format!(
        "local function program(...) {program} end
         rule('r', {{ on = {{ gained = function()
           local all = program()
           for from = 1, #all, 1000 do print(all:sub(from, from + 999)) end
         end }} }}) enable('r')"
    ));
    (plain.to_string_lossy(), game.printed().concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    #[cfg_attr(all(windows, target_env = "gnu"), ignore = "plain Luau has mingw's inexact `pow`")]
    fn generated_programs_agree_with_and_without_the_rewrite(seed: u64) {
        let program = programs::generate(seed);
        let (plain, ours) = both(&program);
        prop_assert_eq!(ours, plain, "{}", program);
    }
}

#[test]
fn the_comparison_sees_a_difference() {
    let (plain, ours) = both("note(type(rawget))");
    assert_eq!([plain, ours], ["\"function\" 1", "\"nil\" 1"]);
}

#[test]
#[cfg_attr(
    all(windows, target_env = "gnu"),
    ignore = "plain Luau has mingw's inexact `pow`"
)]
fn corners_of_the_language_agree() {
    for body in [
        "local t = setmetatable({}, { __concat = function(a, b) return type(a) .. type(b) end })
         local u, v = t, 'x' u ..= 'text' v ..= t note(u, v)",
        "local t = setmetatable({}, { __pow = function(a, b) return type(a) .. type(b) end })
         local u, v = t, 2 u ^= 3 v ^= t note(u, v)",
        "local t = { 'a', n = { 2 } } note(t)[note(1)] ..= note('b', 'c') t.n[1] ^= 3; (t).n[1] ^= 2 note(t)",
        "local s = 'a' s ..= 1\n(note)(s) s = s .. 2\n(note)(s) s = 2 ^ 2\n(note)(s)",
        "local q = { 1, 2 } for _, n in q do note(n) if n < 5 then table.insert(q, n + 2) end end",
        "local q = { 1 } for _, n in pairs(q) do note(n) if n < 40 then q[#q + 1] = n + 1 end end",
        "local q = { 1 } for _, n in next, q do note(n) if n < 4 then q[#q + 1] = n + 1 end end",
        "local q = { 1, 2, 3, 4 } for i, n in q do note(n) table.remove(q, i) end",
        "local step, t, none = pairs({ 5, 6 }) note(none, step(t)) note(step(t)) note(step(t, 1)) note(step({ 7 }))",
        "for a, b in setmetatable({ 1 }, { __iter = function() return ipairs({ 'x', 'y' }) end }) do note(a, b) end",
        "for a, b in setmetatable({}, { __iter = function() return next, { 4 } end }) do note(a, b) end",
        "try(function() for _ in setmetatable({}, { __iter = function() return { 1 } end }) do note(1) end end)",
        "for n = -300, 22 do note(10 ^ n == tonumber('1e' .. n)) end note(10 ^ -5, math.pow(10, -5), 5 ^ -3)",
        "for i = 1, 60 do local x = i / 7 note(x ^ 2, x ^ 3, x ^ 0.5, 2 ^ -i, (-3) ^ (i % 20)) end note(1.1 ^ 3)",
        "note(0 ^ 0, 0 ^ -1, (-8) ^ (1 / 3), 2 ^ 1024, 2 ^ -1074, math.huge ^ 0, 1 ^ (0 / 0), (-1) ^ 1e300)",
        "note('a\\z\n\n   b', \"c\\\nd\", '\\u{41}\\x42\\67', [==[\n]]--]==], `e\\z\n\n f{1}\\{\\u{41}`)",
        "note(1)\x0cnote(2)\x0bnote(3) --[==[ ]] ' \n ]==] note(`{ `{ ({ '}' })[1] }` }` .. 2 ^ 2)",
        "@[deprecated] local function f() return 1 end @native @[deprecated { use = ']' }] local function g() end note(f())",
        "local n = 0 local function f(...) @native local function g() n += 1 end g() return @[deprecated]\nfunction() end end note(f(), n)",
        "local t, i = { 1, 2, { 3 } }, 1 t[i], t[i + 1], i, t[#t][1] = t[i + 1], t[i], 9, 'x' note(t, i)",
        "local t, n = {}, 1 local function inc() n += 1 return n end t[n] = inc() t[note(n)], t.k = note(5, 6) t[#t + 1] = 1 t['k'] += 1 note(t)",
        "local counts = setmetatable({}, { __index = function() return 0 end }) counts[note('a')] += 2 counts.b -= 1 note(counts)",
        "note { 1 } note -- a\n { 2 } for _, n in{ 3 }do note(n) end note((function() return note end) {} { 4, note(5, 6) })",
        "local t = setmetatable({}, { __concat = function(a, b) return note(type(a), type(b)) end }) note('a' .. 1 .. t .. 'b' .. 2)
         local function two() return 'x', 'y' end note('a' .. two()) try(function() return 'a' .. nil .. 'b' end)",
        "local t = {} for i = 1, 256 do t['k' .. i] = i end for i = 1, 900 do t['k' .. i] = nil t['k' .. i + 256] = i end note(t, #t)",
        "note(math.fmod(1e308, 3), math.fmod(-7, 2), math.fmod(1, 0), ('abc'):gsub('%w', function(c) return c == 'b' and 5 end))",
        "note(1_000, 0b1_01, 0x_F, .5e1, 3., 7 // 2, -7 % 3)",
        "type T<A = number> = { read x: A, [string]: (A, ...A) -> () } | typeof(1 .. 2) local n: number? = 2 :: any note(n)",
        "local copy = table.clone(setmetatable({ 1 }, { __index = { n = 5 } })) note(copy, copy.n)",
        "try(function() note(table.find({ 1, 2 }, 2, 1.5)) end) try(function() note(table.find({ 1 }, 1, 0)) end)",
        "local t = {} table.insert(t, 2e9, 1) note(t, unpack(t, 2e9, 2e9)) note(getmetatable('').__index == string)",
        "for _, f in { tostring, tonumber, pcall, xpcall, setmetatable, table.find, next, pairs } do
           try(function() note(f()) end) try(function() note(#{ f({ 1 }) } > 0) end) end
         try(function() math.random(nil) end) try(function() math.random(1, 2, 3) end)",
    ] {
        let (plain, ours) = both(body);
        assert_eq!(ours, plain, "{body}");
    }
}

#[test]
fn lines_are_counted_through_strings_and_comments_of_several() {
    let game = in_handler(
        "",
        "local _ = 'a\\z\n\n b' --[[\n]] local _ = [[\n]] tostrin(1)",
    );
    assert_says(game.failure(), &["main.lua:6", "did you mean `tostring`"]);
    assert!(compile("-- é\r\nlocal _ = 'é' .. [[é]] --é").is_ok());
}

#[test]
fn print_writes_a_table_out() {
    assert_eq!(
        shown("{ 1, 'a\\n', n = { x = true }, [5] = self.unit, ['a b'] = {} }, self.params"),
        r#"{ 1, "a\n", [5] = tank#1, ["a b"] = {}, n = { x = true } } { n = 1 }"#
    );
    let looped = "(function() local t = { [{}] = 1 } t.me = t return t end)()";
    assert_eq!(shown(looped), "{ me = {...}, [{}] = 1 }");
    assert_eq!(
        shown("{ [{ 2 }] = 1, [print] = 3, [{ 1 }] = 2 }"),
        "{ [function] = 3, [{ 1 }] = 2, [{ 2 }] = 1 }"
    );
    let spy = "{ [{ self.unit }] = setmetatable({}, { __tostring = error }) }";
    assert_eq!(shown(spy), "{ [{ tank#1 }] = {...} }");
    assert!(shown("('x'):rep(999):split('')").ends_with("\"x\", 799 more... }"));
    assert_says(shown("event"), &["cause = \"scenario\"", "unit = tank#1"]);
}
