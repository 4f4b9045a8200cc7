//! Words that a definition uses, in a game that offers only some.

use brevet::{Error, Options, Program};

use crate::host::{assert_says, compile, compile_packs, pack, problems};

const MODULE: &str = "local tools = {}
    local function reach(unit) return unit.y end
    function tools.far(unit) return reach(unit) > 1 end
    function tools.near(unit) return unit.x > 1 end
    function tools.again(unit) return tools.again(unit) end
    return tools";

/// A bonus whose handler has this body, on line 3.
fn with_body(body: &str, grant: &str) -> Result<Program, Error> {
    let script = format!(
        "local tools = require('lib.tools')
        bonus('a', {{ on = {{ damage_dealt = function(self, hit)
          {body}
        end }} }}) {grant}"
    );
    let files = [("main.lua", script.as_str()), ("lib/tools.lua", MODULE)];
    compile_packs([pack("test", &[], &files)], &Options::default())
}

#[test]
fn a_word_that_is_not_offered_is_an_error_once_granted() {
    for (body, said) in [
        (
            "print(self.unit.y)",
            "main.lua:3: this game does not offer the field `unit.y`",
        ),
        (
            "hit.victim:distance_to(self.unit)",
            "main.lua:3: this game does not offer the query `unit.distance_to`",
        ),
        (
            "self.unit:fire(hit.victim)",
            "main.lua:3: this game does not offer the command `unit.fire`",
        ),
        (
            "self.unit:stat('speed')",
            "main.lua:3: this game does not offer the stat `speed`",
        ),
        (
            "tools.far(self.unit)",
            "lib/tools.lua:2: this game does not offer the field `unit.y`",
        ),
    ] {
        with_body(body, "").unwrap();
        let found = problems(with_body(body, "grant('a')"));
        assert_eq!(found.len(), 1, "{found:?}");
        assert_says(&found[0], &[said, "`test.a` needs it"]);
    }
}

#[test]
fn a_word_that_may_never_be_reached_is_a_warning() {
    for body in [
        "if hit.amount > 999 then print(self.unit.y) end",
        "if hit.amount < 999 then return end tools.far(self.unit)",
        "for _, it in ipairs(self.unit:nearby(1)) do tools.far(it) end",
        "local function unused() return self.unit.y end",
        "self.state.target:fire(hit.victim)",
    ] {
        let program = with_body(body, "grant('a')").unwrap();
        assert_eq!(program.warnings().len(), 1, "{body}");
        assert_says(&program.warnings()[0], &["does not offer", "may need it"]);
    }
    let both = "if hit.amount > 999 then print(self.unit.y) end\nprint(self.unit.y)";
    assert_says(&problems(with_body(both, "grant('a')"))[0], &["main.lua:4"]);
}

#[test]
fn what_need_not_fail_loads() {
    for body in [
        "pcall(function() return self.unit.y end)",
        "pcall(function() return tools.far(self.unit) end)",
        "pcall(tools.far, self.unit)",
        "if pcall(function() return self.unit.y end) then print(self.unit.y) end",
        "if pcall(tools.far, self.unit) then print(self.unit.y) end",
        "tools.near(self.unit) tools.again(self.unit)",
        "tools.far({ y = 2 })",
        "local gun = { fire = function() end } gun:fire()",
        "self.unit:add_status('dusty')",
        "local all = self.unit:nearby(1) all[1] = { y = 2 } print(all[1].y)",
    ] {
        let program = with_body(body, "grant('a')").unwrap_or_else(|it| panic!("{body}: {it}"));
        assert_eq!(program.warnings(), [], "{body}");
    }
}

#[test]
fn a_handler_that_is_replaced_or_left_out_needs_nothing() {
    let script = "rule('a', { every = 1, tick = function() world.blast() end }) enable('a')\n";
    assert_says(&problems(compile(script))[0], &["`world.blast`"]);
    compile(&format!(
        "{script}override('a', {{ tick = function() end }})"
    ))
    .unwrap();
    let mut options = Options::default();
    options.without.push("test.a".into());
    compile_packs([pack("test", &[], &[("main.lua", script)])], &options).unwrap();
}

#[test]
fn a_definition_lists_the_words_that_it_needs() {
    let script = "bonus('a', {
          stats = { firepower = { add = 1 }, speed = { add = 1 } },
          on = {
            damage_taken = function(self)
              self.unit:heal(self.unit.rank)
              self.unit:add_status('hidden')
              self.unit:add_status('its_own')
              pcall(function() return self.unit.x end)
              return tools.far(self.unit)
            end,
            gained = function(self) return self.unit.hp end,
            weapon_fired = function() end,
          },
        })
        bonus('b', { stats = function() return { range = { add = 1 } } end })
        bonus('c', {})";
    let script = format!("local tools = require('lib.tools') {script}");
    let files = [("main.lua", script.as_str()), ("lib/tools.lua", MODULE)];
    let program = compile_packs([pack("test", &[], &files)], &Options::default());
    let all = program.unwrap().definitions();
    let needs = |name: &str| {
        all.iter()
            .find(|it| it.name == name)
            .unwrap()
            .needs
            .join(" ")
    };
    assert_eq!(
        needs("test.a"),
        "damage_dealt firepower hidden speed unit.heal unit.hp unit.y weapon_fired"
    );
    assert_eq!(needs("test.b"), "range");
    assert_eq!(needs("test.c"), "");
    // Only `lib/cloak.lua` reads it.
    assert_says(needs("std.stealth"), &["unit.max_hp"]);
}

#[test]
#[cfg(debug_assertions)]
fn a_host_that_passes_fields_out_of_order_is_told_once() {
    let script = "rule('r', { on = { damage_dealt = function() end } }) enable('r')";
    let mut game = crate::host::Game::new(script);
    let (unit, event) = (game.spawn(), crate::host::vocabulary().1.damage_dealt);
    for _ in 0..2 {
        let swapped = [unit.into(), 5.into(), unit.into()];
        (game.runtime).emit(&game.field, event, &brevet::Cause::new("weapon"), &swapped);
    }
    let [brevet::Notice::Warning(warning)] = &game.runtime.take_notices()[..] else {
        panic!("there is not just one warning");
    };
    assert_says(
        warning,
        &["`victim` of the game's `damage_dealt`", "a unit"],
    );
}

#[test]
fn a_host_that_never_obeys_is_told_once() {
    let script = "rule('r', { on = { damage_dealt = function(_, hit) hit.victim:heal(1) end } }) enable('r')";
    let mut game = crate::host::Game::new(script);
    let (unit, event) = (game.spawn(), crate::host::vocabulary().1.damage_dealt);
    let mut tick = |obeys: bool| {
        game.runtime.advance();
        if obeys {
            game.settle();
        }
        let hit = [unit.into(), unit.into(), 5.into(), 5.into(), false.into()];
        (game.runtime).emit(&game.field, event, &brevet::Cause::new("weapon"), &hit);
        format!("{:?}", game.runtime.take_notices()).contains("waited a whole tick")
    };
    assert_eq!([true; 4].map(&mut tick), [false; 4]);
    assert_eq!([false; 4].map(&mut tick), [false, true, false, false]);
}
