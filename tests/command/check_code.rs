//! `brevet check` reads handlers, and finds the names in them that are wrong.

use serde_json::Value;

use crate::run::{call, game};
use crate::workspace::Workspace;

const PRELUDE: &str = "event('alarm', { fields = { loudness = 'number' } }) \
    bonus('lent', { params = { power = 1 } }) grant('probe', { to = 'tank' }) \
    local function marked(unit) return unit:has_status('burning') end \
    bonus('probe', { params = { range = 1, opts = { alpha = 1 } }, state = { kills = 0 }, timers = { calm = print }, \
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
    let cases = [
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
        ("unit:heal()", "call it as `unit:heal("),
        ("world.spawn('tank', unit.house, 1)", "`y` of `world.spawn`"),
        ("world.free_spot('tank', 1, 1).x = 2", "`table.clone`"),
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
            "local all = world.houses() print(#all, all[1].credit)",
            "`credits`",
        ),
        (
            "local function hurt(other) return other.max_hpp end hurt(unit)",
            "`max_hp`",
        ),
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
    ];
    each_is_found("errors", &cases);
    for (code, _) in cases {
        let said = call(&with_lines(&[code]), "run game --ticks 99").stderr;
        assert!(said.contains("`game.probe` failed"), "{code}: {said}");
    }
}

#[test]
fn what_may_never_be_reached_is_a_warning() {
    let cases = [
        (
            "local DEBUG = false if DEBUG then dump(self.state) end",
            "`dump`",
        ),
        (
            "if total == 0 then total = 1 else unit:heel(1) end",
            "`heal`",
        ),
        ("total = total or unit.hpp", "`hp`"),
        ("total = if total then total else unit.hpp", "`hp`"),
        ("while not total do unit:heel(1) end", "`heal`"),
        ("for _ = 1, 0 do unit:heel(1) end", "`heal`"),
        (
            "for _, near in ipairs(unit:nearby(1, { type = 'crab' })) do print(near.hpp) end",
            "`hp`",
        ),
        (
            "repeat if total then break end unit:heel(1) until true",
            "`heal`",
        ),
        (
            "table.sort(unit:nearby(1, { type = 'crab' }), function(a, b) return a.hpp < b.hp end)",
            "`hp`",
        ),
        ("local function unused() unit:heel(1) end", "`heal`"),
        (
            "local function pay(own, xp) if xp then print(own.params.xp) end end pay(self)",
            "`xp`",
        ),
        (
            "local function calm(now) if not now then return end self:after(1, 'x') end calm()",
            "`x`",
        ),
        (
            "local id = 'crba' if not total then unit:replace_with(id) end",
            "`crab`",
        ),
        (
            "unit:nearby(1, { type = total and 'tank' or 'crba' })",
            "`crab`",
        ),
        (
            "local filter = { type = 'none' } filter.type = 'tank' unit:nearby(1, filter)",
            "`none`",
        ),
        (
            "local own = {} own['fi' .. 're'] = type own:fire()",
            "`unit.fire`",
        ),
        ("if total then return end unit:heel(1)", "`heal`"),
    ];
    each_is_found("warnings", &cases);
    let game = with_lines(&cases.map(|it| it.0));
    call(&game, "check game").exits(0);
    call(&game, "run game --ticks 99").exits(0);
}

#[test]
fn code_that_is_not_in_use_gets_no_error() {
    let game = game();
    let script = "bonus('idle', { every = 1, tick = function(self) self.unit:heel(1) end })
        bonus('old', { every = 1, tick = function(self) self.unit:heel(1) end }) grant('old')
        override('old', { tick = function() end })";
    game.write("game/more.lua", script);
    game.write("game/lib/spare.lua", "return pirnt(1)");
    let said = ["more.lua:1", "more.lua:2", "spare.lua:1"];
    call(&game, "check game").exits(0).says(&said);
}

#[test]
fn a_list_that_is_rewritten_may_hold_anything() {
    let game = with_lines(&[
        "local a = world.houses() for i, it in ipairs(a) do a[i] = { own = it } end print(a[1].own)",
        "local b = world.houses() table.insert(b, 1, { own = 1 }) print(b[1].own)",
        "local function map(all, f) for i, it in all do all[i] = f(it) end end",
        "local c = world.houses() map(c, function() return unit end) c[1]:heal(1)",
        "local d = world.houses() local alias = d alias[1] = unit print(d[1].hp)",
        "local e = world.houses() local box = { e } box[1][1] = unit print(e[1].hp)",
        "local f = world.houses() local either = f or {} either[1] = unit print(f[1].hp)",
        "local g = world.houses() table.move({ unit }, 1, 1, 1, g) print(g[1].hp)",
        "local function heal(...) unit.heal(...) end heal(unit, 1) unit:nearby(table.unpack({ 1 }))",
    ]);
    call(&game, "check game").says(&["No problems found"]);
    call(&game, "run game --ticks 99").exits(0);
}

#[test]
fn names_are_left_alone_only_where_an_absent_pack_was_looked_for() {
    let uses = "print(settings.theirs) world.spawn('tnak', unit.house, 1, 1) unit:fire(unit, { weapon = 'tesla' })";
    for code in [
        "if not packs.extras then return end USES",
        "local has = packs.extras ~= nil if has then USES end",
        "local function theirs() USES end if packs.extras then theirs() end",
        "if world.type('mammoth') then USES end",
    ] {
        let game = with_lines(&[&code.replace("USES", uses)]);
        call(&game, "check game").says(&["No problems found"]);
    }
    for (code, severity) in [
        (
            "if packs.extras then total = 1 end print(settings.theirs)",
            "errors",
        ),
        ("if packs.game then print(settings.theirs) end", "warnings"),
    ] {
        each_is_found(severity, &[(code, "unknown setting")]);
    }
}

#[test]
fn what_would_only_be_nil_or_never_match_is_a_warning() {
    each_is_found(
        "warnings",
        &[
            ("unit:add_status('disarmd')", "`disarmed`"),
            ("print(unit:has_status('burnng'))", "`burning`"),
            ("self.state.kils = self.state.kills + 1", "`kills`"),
            ("print(unit:bonus('probe').state.kils)", "`kills`"),
            ("print(self.params.opts.alpah)", "`alpha`"),
            ("print(unit.type.tags.amphibain)", "`amphibian`"),
            ("print(unit.type.props.bonty)", "`bounty`"),
            ("print(world.data.wepons)", "`weapons`"),
            ("print(packs.gane)", "`game`"),
            ("print(unit.type.id == 'Tank')", "`tank`"),
            ("print(unit.type == 'tank')", "compare its `id`"),
            ("print('vehicel' ~= unit.type.kind)", "`vehicle`"),
            ("print(unit.house.faction == 'nort')", "`north`"),
            ("print(unit.stance == 'gaurd')", "`guard`"),
            ("unit:set_stance('gaurd')", "`guard`"),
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
        (
            "local spot = world.free_spot('tank', 1, 1) spot.x = 2",
            "what `world.free_spot` gives",
        ),
        ("math.flor(1)", "did you mean `floor`"),
    ] {
        let said = call(&with_lines(&[code]), "run game --ticks 99").exits(1);
        let said = said.says(&["probe.lua:2", wanted]).stderr;
        assert!(!said.contains("keep what changes"), "{said}");
    }
}

#[test]
fn a_houses_bonus_has_no_unit() {
    let workspace = Workspace::new();
    let script = "bonus('b', { of = 'house', every = 1, tick = function(self)\nself.unit:heal(1) end }) grant('b')";
    workspace.pack("p", &["td"]).write("p/a.lua", script);
    (workspace.brevet(&["check", "p"]).exits(1)).says(&["p/a.lua:2", "nil in a house's bonus"]);
}

#[test]
fn a_cast_has_only_the_fields_for_its_kind_of_target() {
    let workspace = Workspace::new();
    let script = "bonus('b', { cast = { target = 'point', run = function(_, cast) print(cast.x)\ncast.target:heal(1) end } }) grant('b')";
    workspace.pack("p", &["td"]).write("p/a.lua", script);
    let said = workspace
        .brevet(&["check", "p"])
        .says(&["p/a.lua:2", "`cast.x` and `cast.y`"]);
    assert_eq!(said.stderr.matches("always nil").count(), 1);
}
