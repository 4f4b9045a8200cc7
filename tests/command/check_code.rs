//! `brevet check` reads handlers, and finds the names in them that are wrong.

use serde_json::Value;

use crate::run::{call, game};
use crate::workspace::Workspace;

const PRELUDE: &str = "event('alarm', { fields = { loudness = 'number' } }) \
    bonus('lent', { params = { power = 1 } }) grant('probe', { to = 'tank' }) \
    local function marked(unit) return unit:has_status('burning') end \
    bonus('probe', { params = { range = 1 }, state = { kills = 0 }, timers = { calm = print }, \
    before = { damage_taken = function(self, hit) local unit, total = self.unit, 0 \
    unit:add_status('burning') unit:add_bonus('lent')\n";

fn with_lines(lines: &[&str]) -> Workspace {
    let game = game();
    let more = "[warheads.shell]\n[units.crab]\nkind = 'vehicle'\nhp = 1\ntags = ['amphibian']\nprops = { bounty = 1 }";
    game.write("game/data/more.toml", more);
    game.write(
        "game/probe.lua",
        format!("{PRELUDE}{}\nend }} }})", lines.join("\n")),
    );
    game
}

/// Puts each piece of code on a line of a handler, and expects exactly one finding there.
#[track_caller]
fn each_is_found(severity: &str, cases: &[(&str, &str)]) {
    let game = with_lines(&cases.iter().map(|it| it.0).collect::<Vec<_>>());
    let report = call(&game, "check game --json").json();
    let mut found = report[severity].as_array().unwrap().clone();
    found.retain(|it| it["file"] == "probe.lua");
    for (at, (code, wanted)) in cases.iter().enumerate() {
        let on_line = found.iter().filter(|it| it["line"] == at + 2);
        let said: Vec<_> = on_line
            .map(|it| format!("{} {}", it["message"], it["help"]))
            .collect();
        assert!(
            said.len() == 1 && said[0].contains(wanted),
            "{code}: {said:?}\n{report:#}"
        );
    }
    assert_eq!(found.len(), cases.len(), "{report:#}");
}

#[test]
fn what_would_fail_is_an_error() {
    each_is_found(
        "errors",
        &[
            ("unit:add_bonus('nope')", "unknown bonus or rule `nope`"),
            ("unit:add_bonus('lent', { powr = 2 })", "`power`"),
            ("print(unit:bonus('lent').params.powr)", "`power`"),
            ("hit.attacker:remove_bonus('lnet')", "`game.lent`"),
            ("unit:heel(1)", "`heal`"),
            ("unit.heal(1)", "colon"),
            ("world:spawn('tank')", "dot"),
            ("print(unit:hp())", "is a field"),
            ("print(hit.amont)", "`amount`"),
            ("print(hit.victim.house.credit)", "`credits`"),
            ("print(unit.type.cots)", "`cost`"),
            ("print(self.prams)", "`params`"),
            ("print(self.params.rnage)", "`range`"),
            ("print(settings.hard)", "unknown setting"),
            ("print(world.tik)", "`tick`"),
            ("print(unit:stat('firepwer'))", "`firepower`"),
            ("world.spawn('tnak', unit.house, 1, 1)", "`tank`"),
            (
                "unit:replace_with(chance(5) and 'tank' or 'crba')",
                "`crab`",
            ),
            ("print(world.type('tnak2').cost)", "unknown unit type"),
            ("unit:fire(unit, { weapon = 'gnu' })", "`gun`"),
            ("world.damage(unit, { amont = 1 })", "`amount`"),
            ("hit.warhead = 'shel'", "`shell`"),
            ("unit:nearby(1, { side = 'enemies' })", "`enemy`"),
            (
                "unit:nearby(1, { kind = { 'vehicle', 'infantri' } })",
                "`infantry`",
            ),
            ("unit:nearby(1, { knid = 'vehicle' })", "`kind`"),
            (
                "for _, near in ipairs(unit:nearby(1)) do print(near.hpp) end",
                "`hp`",
            ),
            (
                "local function hurt(other) return other.max_hpp end hurt(unit)",
                "`max_hp`",
            ),
            ("unit:set_stance('gaurd')", "`guard`"),
            ("self:after(1, 'clam')", "`calm`"),
            ("self:emit('alram')", "`game.alarm`"),
            ("self:emit('alarm', { lodness = 1 })", "`loudness`"),
            ("print(math.flor(1))", "`floor`"),
            ("pirnt(1)", "`print`"),
            ("os.time()", "has no `os`"),
            ("totl = 1", "`total`"),
            ("unit.house = nil", "through commands"),
            ("self.count = 1", "self.state.count"),
            ("hit.victim = unit", "read-only"),
            (
                "print(world.spawn('tank', unit.house, 1, 1).hp)",
                "`unit_created`",
            ),
        ],
    );
}

#[test]
fn what_would_only_be_nil_or_never_match_is_a_warning() {
    each_is_found(
        "warnings",
        &[
            ("unit:add_status('disarmd')", "`disarmed`"),
            ("print(unit:has_status('burnng'))", "`burning`"),
            ("print(self.state.kils)", "`kills`"),
            ("print(unit.type.tags.amphibain)", "`amphibian`"),
            ("print(unit.type.props.bonty)", "`bounty`"),
            ("print(world.data.wepons)", "`weapons`"),
            ("print(packs.gane)", "`game`"),
            ("print(unit.type.id == 'Tank')", "`tank`"),
            ("print(unit.type == 'tank')", "compare its `id`"),
            ("print('vehicel' ~= unit.type.kind)", "`vehicle`"),
            ("print(unit.house.faction == 'nort')", "`north`"),
            ("print(unit.stance == 'gaurd')", "`guard`"),
            ("print(hit.weapon == 'gnu')", "`gun`"),
            ("print(hit.cause == 'wepon')", "`weapon`"),
            ("print(hit.cause == 'probe')", "game.probe"),
            ("print(hit.lost)", "always nil"),
            ("print(toatl)", "`total`"),
            ("self.state.friend:add_staus('x')", "`add_status`"),
            (
                "self.state.child = world.spawn('tank', unit.house, 1, 1)",
                "gives nothing",
            ),
            ("pcall(function() unit:add_bonus('nope') end)", "`nope`"),
        ],
    );
}

#[test]
fn sound_code_gets_no_word() {
    let game = with_lines(&[
        "unit:add_status('my_own') print(marked(unit), unit:has_status('from_another_pack'))",
        "if packs.extras then unit:add_bonus('extras.glow') end",
        "if world.type('mammoth') then world.spawn('mammoth', unit.house, 1, 1) end",
        "self.state.seen = true print(self.state.seen, unit.type.props.optional)",
        "local other = unit other = { mine = 1 } print(other.mine, (table.create or print))",
        "local queue = { fire = function() end } queue:fire('now') print(('x'):upper())",
        "do local world, hit = { mine = 1 }, {} hit.x = world.mine end",
        "hit.amount = 1 hit:cancel() unit:set_stance('Guard') print(hit.cause == self.name)",
    ]);
    call(&game, "check game")
        .exits(0)
        .says(&["No problems found"]);
}

#[test]
fn helpers_modules_and_stats_functions_are_read_too() {
    let game = game();
    let script = "local function drink(self, hit)\n print(hit.lots) end
        bonus('a' .. 1, { on = { damage_dealt = drink, kill = require('lib.made') },
          stats = function(self) return { firepwer = { percent = 1 } } end })
        grant('a1', { faction = 'nrth' })";
    game.write("game/more.lua", script);
    game.write(
        "game/lib/made.lua",
        "return function(self, death)\n print(death.kiler) end",
    );
    let report = call(&game, "check game --json").exits(1).json();
    let brief =
        |it: &Value| format!("{}:{} {}", it["file"], it["line"], it["help"]).replace('"', "");
    let all = ["errors", "warnings"].map(|key| report[key].as_array().unwrap().iter().map(brief));
    assert_eq!(
        all.into_iter().flatten().collect::<Vec<_>>(),
        [
            "lib/made.lua:2 did you mean `killer`?",
            "more.lua:2 did you mean `lost`?",
            "more.lua:4 did you mean `firepower`?",
            "more.lua:5 did you mean `north`?",
        ]
    );
}

#[test]
fn a_failure_that_luau_cannot_name_is_named() {
    for (code, wanted) in [
        ("unit.house = unit.house", "through commands"),
        (
            "self.state.friend = unit self.state.friend.hp = 1",
            "through commands",
        ),
        (
            "local made = world.spawn('tank', unit.house, 1, 1) made:heal(1)",
            "`unit_created`",
        ),
        ("math.flor(1)", "did you mean `floor`"),
    ] {
        let said = call(&with_lines(&[code]), "run game --ticks 99").exits(1);
        let said = said.says(&["probe.lua:2", wanted]).stderr;
        assert!(!said.contains("keep what changes"), "{said}");
    }
}
