//! Scripts that would never end, each fought in a battle by a process with capped memory and time.

use std::process::Command;

use serde_json::Value;

use crate::workspace::{Output, Workspace};

const DATA: &str = r#"
[units.keg]
kind = "vehicle"
hp = 10
"#;

/// Two houses that do nothing, so that only the script is at work.
fn arena(script: &str, kegs: usize) -> Workspace {
    let workspace = Workspace::new();
    let unit = |house, x| {
        format!("[[unit]]\nhouse = '{house}'\ntype = 'keg'\nat = [{x}.5, 5.5]\nhold_fire = true\n")
    };
    let row: String = (0..kegs).map(|x| unit("blue", x)).collect();
    let houses = "size = [64, 64]\n[[house]]\nname = 'blue'\n[[house]]\nname = 'red'\n";
    workspace
        .pack("p", &[])
        .write("p/a.lua", script)
        .write("p/data/units.toml", DATA)
        .write(
            "p/scenarios/default.toml",
            format!("{houses}{row}{}", unit("red", 60)),
        );
    workspace
}

/// Where there is a shell to set them, a process that escapes its budgets is ended by these caps:
/// a gigabyte of address space, and ten seconds of processor time.
fn run_capped(workspace: &Workspace) -> Output {
    let args = ["run", "p", "--ticks", "10", "--json"];
    if !cfg!(unix) {
        return workspace.brevet(&args);
    }
    let output = Command::new("sh")
        .args(["-c", r#"ulimit -v 1048576; ulimit -t 10; exec "$0" "$@""#])
        .arg(env!("CARGO_BIN_EXE_brevet"))
        .args(args)
        .current_dir(workspace.path(""))
        .env("BREVET_HOME", workspace.path(".home"))
        .output()
        .unwrap();
    Output {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// The battle goes on to its end, and the bonus is named, with the reason.
#[track_caller]
fn script_is_stopped(script: &str, reason: &str) -> Output {
    let output = run_capped(&arena(script, 1)).exits(1);
    assert_eq!(output.json()["ticks"], 10);
    output.says(&["p.runaway", "p/a.lua:", reason])
}

#[track_caller]
fn is_stopped(body: &str, reason: &str) -> Output {
    let script = format!(
        "bonus('runaway', {{ every = 1, tick = function(self)\n{body}\nend }}) grant('runaway', {{ to = 'keg' }})"
    );
    script_is_stopped(&script, reason)
}

#[test]
fn endless_loops() {
    for body in [
        "while true do end",
        "repeat until false",
        "for _ = 1, math.huge do end",
        "for _ in function() return 1 end do end",
        "while true do pcall(function() while true do end end) end",
        "while true do pcall(error) end",
        "while true do pcall(self.unit.heal) end",
        "xpcall(error, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "print(setmetatable({}, { __tostring = function() while true do end end }))",
    ] {
        is_stopped(body, "fuel");
    }
}

#[test]
fn loops_around_costly_work() {
    let text = "local s = ('('):rep(60000)";
    let list = "local t = {} for i = 1, 50000 do t[i] = -i end";
    for (setup, work) in [
        (text, "s:find('(((x', 1, true)"),
        (text, "s:find('%b()')"),
        (text, "s:sub(2)"),
        (text, "tonumber(s)"),
        (list, "table.insert(t, 1, 0)"),
        (list, "table.sort(t)"),
        (list, "table.move(t, 1, 1e9, 2)"),
        (list, "table.find(t, 1)"),
        (list, "next(t)"),
        ("local x = 0", &"x = x + 1 ".repeat(5000)),
    ] {
        is_stopped(&format!("{setup} while true do {work} end"), "over budget");
    }
}

#[test]
fn pattern_backtracking() {
    for search in [
        "find(s, p)",
        "match(s, p)",
        "gsub(s, p, '')",
        "gmatch(s, p)()",
    ] {
        let body = format!("local s, p = ('a'):rep(50), ('a*'):rep(30) .. 'b' string.{search}");
        is_stopped(&body, "fuel");
    }
}

#[test]
fn huge_strings() {
    let doubling = format!("local s = 'x' {}", "s = s .. s ".repeat(60));
    for body in [
        "string.rep('x', 2e9)",
        "local s = 'x' while true do s = s .. s end",
        "local s = 'x' while true do s ..= s end",
        "local s = 'x' while true do s = `{s}{s}` end",
        "local s = 'x' while true do s = s:gsub('.', '%0%0') end",
        &doubling,
    ] {
        is_stopped(body, "a string may hold");
    }
}

#[test]
fn hoarding_memory() {
    let pieces = "local t, s = {}, ('x'):rep(60000) for i = 1, 50000 do t[i] = s end";
    let copies = |count| {
        let body = "t = { t, ... } ".repeat(count);
        format!("{pieces}; (function(...) {body} end)(unpack(t, 1, 8000))")
    };
    for body in [
        "local t = {} while true do t = { t, 1, 2, 3, 4, 5, 6, 7, 8 } end",
        &copies(200),
        &copies(20000),
    ] {
        is_stopped(body, "memory");
    }
    is_stopped(
        &format!("{pieces} pcall(table.concat, t)"),
        "a string may hold",
    );
}

#[test]
fn endless_recursion() {
    for body in [
        "local function f() return 1 + f() end f()",
        "local function f() string.gsub('a', 'a', f) end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) print(t.x)",
        "print(setmetatable({}, { __tostring = function(t) print(t) end }))",
    ] {
        is_stopped(body, "over budget");
    }
}

#[test]
fn a_repeat_offender_is_switched_off_with_one_message() {
    let output = is_stopped("while true do end", "fuel");
    assert_eq!(
        output.stderr.matches("switched off").count(),
        1,
        "{output:?}"
    );
}

#[test]
fn bonuses_that_trigger_each_other() {
    for echoes in [1, 2, 100] {
        let script = format!(
            "event('ping', {{ fields = {{ unit = 'unit' }}, heard_by = 'unit' }})
            local function echo(self)
              for _ = 1, {echoes} do self:emit('ping', {{ unit = self.unit }}) end
            end
            bonus('runaway', {{ every = 1, tick = echo, on = {{ ping = echo }} }})
            bonus('accomplice', {{ on = {{ ping = echo }} }})
            grant('runaway', {{ to = 'keg' }}) grant('accomplice', {{ to = 'keg' }})"
        );
        script_is_stopped(&script, "chain");
    }
}

#[test]
fn units_that_spawn_each_other() {
    let script = "bonus('runaway', { on = { unit_created = function(self)
          for _ = 1, 2 do world.spawn('keg', self.unit.house, 30, 30) end
        end } })
        grant('runaway', { to = 'keg' })";
    script_is_stopped(script, "over budget");
}

#[test]
fn forty_explosions_are_an_ordinary_chain() {
    let script = "bonus('volatile', { on = { unit_destroyed = function(self)
          world.blast(self.unit.x, self.unit.y, { amount = 1000, radius = 1.5 })
        end } })
        grant('volatile', { to = 'keg' })
        rule('spark', { on = { match_started = function() world.houses()[1]:units()[1]:destroy() end } })
        enable('spark')";
    let report = run_capped(&arena(script, 40)).exits(0).json();
    let survivors = report["units"].as_array().unwrap().iter();
    let houses: Vec<&Value> = survivors.map(|unit| &unit["house"]).collect();
    assert_eq!(houses, ["red"]);
}

#[test]
fn a_long_script_compiles_in_time() {
    let script = format!("local _ = 'n' .. #{{ {} }}", "1, ".repeat(100_000));
    run_capped(&arena(&script, 1)).exits(0);
}

#[test]
fn runaways_at_load() {
    let nested = |open: &str, inside, close: &str| {
        format!("{}{inside}{}", open.repeat(50_000), close.repeat(50_000))
    };
    for (script, reason) in [
        ("while true do end".to_owned(), "fuel"),
        ("ranks(function() while true do end end)".to_owned(), "fuel"),
        (
            "local s = 'x' while true do s = s .. s end".to_owned(),
            "string",
        ),
        (format!("return {}", nested("(", "1", ")")), "nested"),
        (format!("return {}", nested("{", "1", "}")), "nested"),
        (format!("return {}", nested("not ", "1", "")), "nested"),
        (format!("return {}", nested("", "1", "+1")), "nested"),
        (format!("return {}", nested("", "x", ".x")), "nested"),
        (nested("do ", "", "end "), "nested"),
        (
            format!("if x then {}end", nested("", "", "elseif x then ")),
            "nested",
        ),
    ] {
        run_capped(&arena(&script, 1))
            .exits(1)
            .says(&["p/a.lua:1", reason]);
    }
}
