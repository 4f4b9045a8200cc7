//! What a script can reach, what it cannot change, and how its errors read.

use brevet::Options;

use crate::host::{Game, assert_says, compile, compile_packs, pack, problems};

/// Runs `prelude` at load, then `body` in one handler. The body begins on line 2.
pub fn in_handler(prelude: &str, body: &str) -> Game {
    let mut game = Game::new(&format!(
        "{prelude} bonus('b', {{ params = {{ n = 1 }}, on = {{ gained = function(self, event)
        {body}
        end }} }}) grant('b', {{ to = 'tank' }})"
    ));
    game.spawn();
    game
}

/// What `print` makes of these expressions in a handler.
#[track_caller]
pub fn shown(expressions: &str) -> String {
    let printed = in_handler("", &format!("print({expressions})")).printed();
    printed.concat().replace('\t', " ")
}

const ALLOWED: &str = "
    _G assert error getmetatable ipairs next pairs pcall rawequal select setmetatable tonumber
    tostring type unpack xpcall
    coroutine coroutine.create coroutine.resume coroutine.status coroutine.wrap coroutine.yield
    math math.abs math.acos math.asin math.atan math.atan2 math.ceil math.clamp math.cos math.cosh
    math.deg math.exp math.floor math.fmod math.huge math.log math.log10 math.max math.min
    math.modf math.pi math.pow math.rad math.random math.round math.sign math.sin math.sinh
    math.sqrt math.tan math.tanh
    string string.byte string.char string.find string.format string.gmatch string.gsub string.len
    string.lower string.match string.rep string.reverse string.split string.sub string.upper
    table table.clone table.concat table.find table.insert table.move table.pack table.remove
    table.sort table.unpack
    metatable_of_a_string.__index
    bonus chance disable enable event grant meter stat override packs packs.std packs.test print ranks require
    revoke rule seconds settings tune warn world world.data world.type world.types";

#[test]
fn the_allow_list_is_all_that_a_script_can_reach() {
    let walk = "
        local found, seen = {}, {}
        local function walk(value, path)
          if type(value) ~= 'table' or seen[value] then return end
          seen[value] = true
          for key, inner in pairs(value) do
            found[#found + 1] = path .. key
            walk(inner, path .. key .. '.')
          end
          walk(getmetatable(value), path .. 'metatable.')
        end
        walk(_G, '')
        for _, value in ipairs({ '', 1, true, print, coroutine.create(print), self, self.unit, event }) do
          walk(getmetatable(value), 'metatable_of_a_' .. type(value) .. '.')
        end
        print(table.concat(found, ' '))";
    let printed = in_handler("", walk).printed().concat();
    let sorted = |names: &str| {
        let mut names: Vec<_> = names.split_whitespace().map(str::to_owned).collect();
        names.sort();
        names
    };
    assert_eq!(sorted(&printed), sorted(ALLOWED));
}

/// Luau compiles calls of these to instructions, which do not look in the environment.
#[test]
fn withheld_builtins_do_not_run_inline() {
    for call in [
        "rawset({}, 1, 1)",
        "rawget({}, 1)",
        "rawlen({})",
        "typeof(1)",
        "bit32.band(1, 1)",
        "vector.create(1, 2, 3)",
        "math.ldexp(1, 1)",
        "math.lerp(1, 2, 3)",
        "math.isnan(1)",
        "('').pack('i', 1)",
    ] {
        assert_eq!(
            shown(&format!("(pcall(function() local _ = {call} end))")),
            "false",
            "{call}"
        );
    }
}

#[test]
fn nothing_shared_can_be_changed() {
    for attempt in [
        "math.floor = nil",
        "string.upper = nil",
        "table.insert(table, 1)",
        "setmetatable(math, {})",
        "getmetatable('').__index = {}",
        "world.data.x = 1",
        "world.type('tank').cost = 1",
        "world.type('tank').tags.x = true",
        "setmetatable(world, {})",
    ] {
        assert_says(&problems(compile(attempt))[0], &["test/main.lua:1"]);
    }
    for attempt in [
        "self.unit.hp = 1",
        "self.unit.type = nil",
        "self.params.n = 2",
        "setmetatable(self.unit, nil)",
        "table.insert(self.unit, 1)",
        "table.insert(self, 1)",
        "table.move({ 1 }, 1, 1, 1, event)",
    ] {
        assert_says(in_handler("", attempt).failure(), &["test/main.lua:2"]);
    }
}

#[test]
fn each_pack_has_its_own_globals() {
    let first = pack("first", &[], &[("a.lua", "secret = 1 pairs = nil")]);
    let files = [
        (
            "a.lua",
            "assert(secret == nil and pairs) shared = { n = 1 }",
        ),
        ("b.lua", "function read() return shared.n end"),
        ("c.lua", "shared.n = 2 assert(read() == 2)"),
    ];
    let second = pack("second", &["first"], &files);
    compile_packs([first, second], &Options::default()).unwrap();
}

#[test]
fn a_builtin_replaced_in_one_file_is_replaced_in_all() {
    let user = "rule('r', { on = { gained = function() print(type(1)) end } }) enable('r')";
    let files = [
        ("a.lua", user),
        ("b.lua", "function type() return 'mine' end"),
    ];
    let program = compile_packs([pack("test", &[], &files)], &Options::default());
    assert_eq!(Game::start(program.unwrap()).printed(), ["mine"]);
}

#[test]
fn require_stays_inside_the_packs() {
    for name in ["../main", "/etc/passwd", "lib/../main", "io", "@self/x", ""] {
        let problem = &problems(compile(&format!("require({name:?})")))[0];
        assert_says(problem, &["test/main.lua:1"]);
    }
}

#[test]
fn only_source_text_is_loaded() {
    for script in ["\u{6}\u{3}\u{1}", "\u{1b}Lua"] {
        assert_says(&problems(compile(script))[0], &["test/main.lua"]);
    }
    let reserved = problems(compile("\n__brevet_phase.loading = true"));
    assert_says(&reserved[0], &["main.lua:2", "reserved"]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (body, cause) in [
        ("error('mine')", "mine"),
        ("error('mine', 0)", "mine"),
        ("error({})", "a table was raised"),
        ("tostrin(1)", "did you mean `tostring`?"),
        ("os.time()", "has no `os`"),
        ("string.rep()", "invalid argument #1 to 'rep'"),
        ("math.sin('x')", "invalid argument #1"),
        ("math.random(0)", "from 1 to 0"),
        ("for _ in pairs(nil) do end", "table expected, got nil"),
        ("local _ = {} ^ 2", "arithmetic"),
        ("local _ = 'a' .. nil", "concatenate"),
        ("coroutine.wrap(function() self.unit:heal() end)()", "hp"),
    ] {
        let failure = in_handler("", body).failure();
        assert!(failure.starts_with("test/main.lua:2: "), "{failure}");
        assert_says(&failure, &[cause]);
        for noise in ["traceback", "[library]", "0x", "__brevet"] {
            assert!(!failure.contains(noise), "{failure}");
        }
    }
    assert_says(
        &problems(compile("\nlocal = 1"))[0],
        &["main.lua:2: syntax error"],
    );
}

#[test]
fn pcall_gives_plain_values() {
    assert_eq!(shown("pcall(error, 'mine', 0)"), "false mine");
    assert_eq!(shown("select(2, pcall(error, { n = 5 })).n"), "5");
    assert_eq!(shown("type(select(2, pcall(self.unit.heal)))"), "string");
    assert_eq!(shown("xpcall(self.unit.heal, type)"), "false string");
    assert_eq!(shown("xpcall(math.max, error, 1, 2)"), "true 2");
}

#[test]
fn rewriting_keeps_the_meaning() {
    for (expressions, expected) in [
        ("-2^2, 2^-1*4, 2^3^2, (1+1)^(1+2), '2'^'3'", "-4 2 512 8 8"),
        ("'é'..({2})[1]^({3})[1]..'é'", "é8é"),
        (
            "'a' .. #{ 1 }, 'a' .. type{}, 'a' .. type'', 'a' .. `{1}` -- .. x\n",
            "a1 atable astring a1",
        ),
        (
            "('a' .. 'b') .. 'c' .. 2^2 .. if true then 'd' else 'e'",
            "abc4d",
        ),
        ("2 --[[ ^ ]] ^ -- ^\n 3", "8"),
        (
            "1 .. 2 == '12', #'ab' .. 'c', 'a' .. ('b' .. 'c') .. 'd'",
            "true 2c abcd",
        ),
        (
            "setmetatable({}, { __pow = function(_, n) return n end }) ^ 7",
            "7",
        ),
        ("(function(...) return 2^..., 'a' .. ... end)(3, 4)", "8 a3"),
        (
            "(function() local t = { 2, 'a' } t[1] ^= 3 t[2] ..= 'b' .. 'c' return`{t[1]^1}{t[2]}` end)()",
            "8abc",
        ),
        (
            "(function() local n = 0; (function() n += 1 end)(); (function() n = n + 1 end)() return n end)()",
            "2",
        ),
    ] {
        assert_eq!(shown(expressions), expected, "{expressions}");
    }
}

#[test]
fn wrapped_functions_keep_their_meaning() {
    for (expressions, expected) in [
        (
            "('%5.1f|%s|%d%%'):format(2.25 + 0.01, nil, 3)",
            "  2.3|nil|3%",
        ),
        ("('a,b'):split()[2], ('abc'):byte(2, 3)", "b 98 99"),
        ("('a.b'):find('.', 1, true)", "2 2"),
        ("('abc'):gsub('%w', { a = 'x' }, 2)", "xbc 2"),
        (
            "tonumber('ff', 16), tonumber('1e1'), tonumber(nil), tonumber({})",
            "255 10 nil nil",
        ),
        (
            "table.concat({ 1, 2, 3 }, '-', 2), table.find({ 5, 6 }, 6), unpack({ 1, 2 }, 2)",
            "2-3 2 2",
        ),
        (
            "table.remove({ 5, 6 }), table.remove({ 5, 6 }, 1), table.clone(self.params).n",
            "6 5 1",
        ),
        (
            "(function(t) table.insert(t, 1, 'a') table.insert(t, 'c') return unpack(t) end)({ 'b' })",
            "a b c",
        ),
        (
            "coroutine.wrap(function(n) pcall(coroutine.yield, n + 1) end)(1)",
            "2",
        ),
    ] {
        assert_eq!(shown(expressions), expected, "{expressions}");
    }
}
