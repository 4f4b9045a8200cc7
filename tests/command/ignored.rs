//! A command that the arena ignores is reported once, with its line and the reason.

use crate::run::{call, game, logged};
use crate::workspace::Workspace;

/// Each command with its reason. `apc` is the enemy's, and `own` is ours.
const CASES: &[(&str, &str)] = &[
    ("tank:heal(-50)", "must not be negative"),
    ("tank:enter(apc)", "is an enemy's"),
    ("tank:enter(depot)", "takes no passengers"),
    ("tank:enter(tank)", "the unit itself"),
    ("tank:dock(own)", "no structure"),
    ("depot:chronoshift(5, 5)", "is a structure"),
    ("depot:move_to(5, 5)", "is a structure"),
    ("depot:attack(apc)", "has no weapon"),
    ("depot:fire(apc)", "has no weapon"),
    ("rider:move_to(5, 5)", "inside a transport"),
    ("tank:fire(rider)", "inside a transport"),
    ("tank:gather()", "cannot carry ore"),
    ("tank:deliver()", "cannot carry ore"),
    ("tank:add_load(5)", "cannot carry ore"),
    ("tank:add_ammo(1)", "no `ammo`"),
    ("tank:lay_mine()", "no `mine`"),
    ("tank:set_stance(('gaurd'):lower())", "did you mean `guard`"),
    ("tank.house:cancel_build()", "building nothing"),
    (
        "world.damage(tank, { amount = -5 })",
        "must not be negative",
    ),
    ("world.blast(1, 1, { amount = 5, radius = -1 })", "`radius`"),
];

fn field(orders: &str) -> Workspace {
    let game = game();
    let units = "[units.apc]\nkind = 'vehicle'\nhp = 9\nspeed = 1.0\npassengers = 2
        [units.man]\nkind = 'infantry'\nhp = 9\nspeed = 1.0";
    let scenario = "house = [{ name = 'blue' }, { name = 'red' }]
        unit = [
          { house = 'blue', type = 'tank', at = [3, 3], stance = 'wait' },
          { house = 'blue', type = 'depot', at = [6, 3], name = 'depot' },
          { house = 'blue', type = 'apc', at = [3, 6], stance = 'wait', name = 'own' },
          { house = 'blue', type = 'man', inside = 'own' },
          { house = 'blue', type = 'apc', docked = 'depot', stance = 'wait' },
          { house = 'red', type = 'apc', at = [4, 3], stance = 'wait' },
        ]\n";
    game.write("game/data/more.toml", units);
    game.write("game/scenarios/default.toml", scenario.to_owned() + orders);
    game
}

#[test]
fn each_is_reported_once_in_the_terminal_and_the_log() {
    let game = field("");
    let commands: String = CASES.iter().map(|(code, _)| format!("{code}\n")).collect();
    let script = format!(
        "enable('r') rule('r', {{ every = 1, tick = function() local blue, red = unpack(world.houses()) \
         local apc, tank, depot, own, rider = red:units()[1], unpack(blue:units())\n{commands} end }})"
    );
    game.write("game/r.lua", script);
    let output = call(&game, "run game --ticks 5 --log a.jsonl").exits(0);
    assert_eq!(output.stderr.matches("was ignored").count(), CASES.len());
    let warnings = logged(&game.read("a.jsonl"), "warning");
    for (at, (code, reason)) in CASES.iter().enumerate() {
        let warning = &warnings[at];
        assert_eq!(warning["line"], at + 2, "{code}: {warning}");
        assert!(
            warning["message"].as_str().unwrap().contains(reason),
            "{code}: {warning}"
        );
    }
}

#[test]
fn a_scenarios_order_is_reported_too() {
    let game = field("order = [{ tick = 2, unit = 'depot', move_to = [9, 9] }]");
    let said = [
        "the order `move_to` at tick 2 was ignored",
        "is a structure",
    ];
    call(&game, "run game --ticks 3").exits(0).says(&said);
}

#[test]
fn units_that_start_inside_or_docked_are_heard_of_like_any_other() {
    let game = field("");
    let script = "grant('b') bonus('b', { on = {
        passenger_entered = function(self, it) print(it.unit, 'in', self.unit) end,
        unit_docked = function(self, it) print(self.unit, 'at', it.dock) end } })";
    game.write("game/b.lua", script);
    call(&game, "run game --ticks 1 --log a.jsonl").exits(0);
    let prints = logged(&game.read("a.jsonl"), "print");
    let prints: Vec<_> = prints.iter().map(|it| &it["text"]).collect();
    assert_eq!(prints, ["man#4\tin\tapc#3", "apc#5\tat\tdepot#2"]);
}
