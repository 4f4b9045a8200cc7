//! `brevet run`, and the small game that the tests of the other battle commands share.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::workspace::Workspace;

const DATA: &str = r#"
[weapons.gun]
damage = 10
rof = 10
range = 5.0
projectile_speed = 10.0
[units.tank]
name = "Tank"
kind = "vehicle"
cost = 100
hp = 100
speed = 3.0
primary = "gun"
[units.depot]
kind = "structure"
cost = 500
hp = 100
"#;

const SCENARIO: &str = r#"
seconds = 60
size = [24, 24]
jitter = 2.0
house = [{ name = "blue", faction = "north" }, { name = "red", faction = "south" }]
unit = [
  { house = "blue", type = "tank", at = [6, 12], count = 3, name = "squad" },
  { house = "red", type = "tank", at = [18, 12], count = 3 },
]
"#;

const RULES: &str = r#"ranks(function(type) return { type.cost / 2, type.cost } end)
bonus("learner", { on = { damage_dealt = function(self, hit) self.unit:add_xp(hit.lost) end } })
grant("learner", { to = "tank" })
bonus("veteran", {
  summary = "Hits harder",
  params = { percent = 20 },
  stats = { firepower = { percent = "percent" } },
})
grant("veteran", { to = "tank", rank = 1 })
bonus("edge", { params = { percent = 0 }, stats = { firepower = { percent = "percent" } } })
grant("edge", { to = "tank", faction = "north" })
bonus("lucky", {
  state = { rolls = 0 },
  every = 7,
  tick = function(self)
    self.state.rolls = self.state.rolls + 1
    if chance(20) then self.unit:add_status("invulnerable", 5) end
    if self.state.rolls % 4 == 0 then self:after(9, "mend") end
  end,
  timers = { mend = function(self) self.unit:heal(math.random(3)) end },
})
grant("lucky", { to = "tank" })
"#;

/// A workspace with the pack `game`: three tanks a side, with XP, shots, timers, statuses and dice.
pub fn game() -> Workspace {
    let workspace = Workspace::new();
    (workspace.pack("game", &[]))
        .write("game/data/units.toml", DATA)
        .write("game/scenarios/default.toml", SCENARIO)
        .write("game/rules.lua", RULES);
    workspace
}

/// Runs a command line that has no quoted spaces, and gives its `--json` document.
#[track_caller]
pub fn result(workspace: &Workspace, line: &str) -> Value {
    call(workspace, &format!("{line} --json")).exits(0).json()
}

pub fn call(workspace: &Workspace, line: &str) -> crate::workspace::Output {
    workspace.brevet(&line.split(' ').collect::<Vec<_>>())
}

/// The whole lines of a log that have this `event`.
pub fn logged(log: &str, event: &str) -> Vec<Value> {
    let lines = log.split_inclusive('\n').filter(|it| it.ends_with('\n'));
    let lines = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["event"] == event).collect()
}

#[test]
fn the_same_seed_gives_the_same_battle_in_a_new_process() {
    let game = game();
    let first = result(&game, "run game --seed 7");
    assert_eq!(first, result(&game, "run game --seed 7"));
    assert_ne!(
        first["checksum"],
        result(&game, "run game --seed 8")["checksum"]
    );
    // Looking on changes nothing.
    let watched = result(&game, "run game --seed 7 --log a.jsonl --profile");
    assert_eq!(first["checksum"], watched["checksum"]);
    let told = call(&game, "run game --seed 7").exits(0).stdout;
    assert!(told.contains(first["checksum"].as_str().unwrap()));
}

#[test]
fn json_gives_the_survivors_at_the_tick_asked_for() {
    let result = result(&game(), "run game --ticks 3");
    assert_eq!(
        (&result["ticks"], &result["winner"]),
        (&json!(3), &Value::Null)
    );
    assert_eq!(result["errors"], json!([]));
    assert_eq!(result["houses"][1]["name"], "red");
    assert_eq!(result["houses"][1]["credits"], 0);
    assert_eq!(result["units"].as_array().unwrap().len(), 6);
    let wanted = json!({ "id": 1, "name": "squad", "type": "tank", "house": "blue", "hp": 100, "xp": 0, "rank": 0 });
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(&result["units"][0][key], value, "{key}");
    }
    let bonuses = result["units"][0]["bonuses"].as_array().unwrap();
    assert!(bonuses.contains(&json!("game.edge")) && !bonuses.contains(&json!("game.veteran")));
}

#[test]
fn the_account_tells_of_kills_promotions_and_the_winner() {
    let told = call(&game(), "run game --set game.edge.percent=900").exits(0);
    for piece in [
        "kills red Tank #4",
        "reaches rank 1: veteran",
        "blue wins",
        "0 of 3",
    ] {
        assert!(
            told.stdout.contains(piece),
            "no `{piece}` in {}",
            told.stdout
        );
    }
}

#[test]
fn a_pack_outside_the_checkout_hears_hits_promotions_and_sales_in_td() {
    let workspace = Workspace::new();
    let script = r#"
        local function tell(text) return function() print(text) end end
        bonus("ears", { on = {
          damage_dealt = tell("hit"), rank_reached = tell("rank"), structure_sold = tell("sold"),
        } })
        grant("ears", { to = { "htnk", "gtwr" } })"#;
    let scenario = r#"
        house = [{ name = "gdi", faction = "gdi" }, { name = "nod", faction = "nod" }]
        unit = [
          { house = "gdi", type = "htnk", at = [10, 10] },
          { house = "gdi", type = "gtwr", at = [60, 60], name = "tower" },
          { house = "nod", type = "ltnk", at = [16, 10], count = 4, hold_fire = true },
        ]
        order = [{ tick = 5, unit = "tower", sell = true }]"#;
    workspace
        .pack("mine", &["td"])
        .write("mine/ears.lua", script);
    workspace.write("fight.toml", scenario);
    result(&workspace, "run mine --scenario fight.toml --log log.jsonl");
    let prints = logged(&workspace.read("log.jsonl"), "print");
    for text in ["hit", "rank", "sold"] {
        assert!(prints.iter().any(|it| it["text"] == text), "no {text}");
    }
}

#[test]
fn a_pack_with_fewer_ranks_can_fight_its_dependencys_scenario() {
    let game = game();
    let scenario = game.read("game/scenarios/default.toml");
    game.write(
        "game/scenarios/default.toml",
        scenario.replace("count = 3", "rank = 2"),
    );
    game.pack("mine", &["game"])
        .write("mine/ranks.lua", "ranks(function() return { 9 } end)");
    assert_eq!(result(&game, "run mine --ticks 0")["units"][0]["rank"], 1);
}

#[test]
fn a_failing_handler_changes_nothing_and_is_reported_once_with_a_count() {
    let game = game();
    let script = "rule('greedy', { every = 5, tick = function()\n\
                  world.houses()[1]:add_credits(9)\n error('oops') end })\nenable('greedy')";
    game.write("game/greedy.lua", script);
    let output = call(&game, "run game --ticks 52 --json --log log.jsonl").exits(1);
    assert_eq!(output.stderr.matches("game/greedy.lua:3").count(), 1);
    let result = output
        .says(&["oops", "`game.greedy` failed 10 times"])
        .json();
    assert_eq!(
        (&result["ticks"], &result["houses"][0]["credits"]),
        (&json!(52), &json!(0))
    );
    let error = &result["errors"][0];
    assert_eq!(
        json!([error["bonus"], error["file"], error["line"], error["count"]]),
        json!(["game.greedy", "greedy.lua", 3, 10])
    );
    assert_eq!(logged(&game.read("log.jsonl"), "script_error").len(), 1);
}

#[test]
fn a_scripts_output_is_made_plain_and_kept_out_of_the_json() {
    let game = game();
    let script = r#"rule("loud", { on = { match_started = function() print("a\27[2Jb") end } }) enable("loud")"#;
    game.write("game/loud.lua", script);
    let told = call(&game, "run game --ticks 1").exits(0).stdout;
    assert!(told.contains(r"a\u{1b}[2Jb") && !told.contains('\x1b'));
    call(&game, "run game --ticks 1 --json")
        .says(&[r"a\u{1b}[2Jb"])
        .json();
}

#[test]
fn the_exit_status_says_whose_fault_it_is() {
    let game = game();
    call(&game, "run gaem").exits(2);
    call(&game, "run game --scenario defualt")
        .exits(2)
        .says(&["`default`"]);
    call(&game, "run game --set game.edge.precent=1")
        .exits(2)
        .says(&["percent"]);
    call(&game, "run game --set nonsense")
        .exits(2)
        .says(&["pack.setting=value"]);
    call(&game, "run game --watch --scenario nowhere").exits(2);
    game.write("game/bad.lua", "\nlocal = 1");
    call(&game, "run game").exits(1).says(&["game/bad.lua:2"]);
}

#[test]
fn outputs_replace_only_their_own_kind() {
    let game = game();
    for flag in ["--log", "--save"] {
        call(&game, &format!("run game {flag} game/rules.lua"))
            .exits(2)
            .says(&["would overwrite"]);
        call(&game, &format!("run game {flag} game")).exits(2);
        call(&game, &format!("run game {flag} missing/out"))
            .exits(2)
            .says(&["folder"]);
    }
    assert_eq!(game.read("game/rules.lua"), RULES);
    call(&game, "run game --log both --save ./both").exits(2);
    for _ in 0..2 {
        result(&game, "run game --ticks 1 --log events --save battle");
    }
    call(&game, "run game --log battle").exits(2);
    assert_eq!(logged(&game.read("events"), "match_started").len(), 1);
}

#[test]
fn a_closed_pipe_neither_panics_nor_loses_the_save() {
    let game = game();
    for line in ["run game --save out", "run game --json", "run game --watch"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = game.command(&line.split(' ').collect::<Vec<_>>());
        let status = command.stdout(writer).stderr(Stdio::null()).status();
        assert_eq!(status.unwrap().code(), Some(0), "{line}");
    }
    assert_eq!(
        result(&game, "run game --resume out"),
        result(&game, "run game")
    );
}

#[test]
fn the_profile_counts_each_bonus_and_adds_up() {
    let profile = result(&game(), "run game --ticks 15 --profile")["profile"].take();
    let bonuses = profile["bonuses"].as_array().unwrap();
    let lucky = bonuses
        .iter()
        .find(|it| it["bonus"] == "game.lucky")
        .unwrap();
    // Six tanks, at ticks 7 and 14.
    assert_eq!(lucky["calls"], 12);
    let ms = |figure: &Value| figure.as_f64().unwrap();
    let parts = ms(&profile["arena_ms"]) + bonuses.iter().map(|it| ms(&it["ms"])).sum::<f64>();
    assert!((parts - ms(&profile["total_ms"])).abs() < 1e-3);
    assert!((1..=15).contains(&profile["slowest_tick"].as_u64().unwrap()));
}

#[test]
fn json_is_a_document_even_when_the_packs_do_not_load() {
    let game = game();
    game.write("game/typo.lua", "\ngrant('lucky', { to = 'tnak' })");
    for line in [
        "run game",
        "test game",
        "explain game --unit tank",
        "balance game --without game.lucky",
    ] {
        let output = call(&game, &format!("{line} --json")).exits(1);
        let error = &output.says(&["tnak"]).json()["errors"][0];
        assert_eq!(
            json!([error["file"], error["line"]]),
            json!(["typo.lua", 2])
        );
    }
}

#[test]
fn printed_values_stand_apart_in_the_terminal() {
    let game = game();
    game.write("game/say.lua", "print('one', 2)");
    let account = call(&game, "run game --ticks 1").exits(0).stdout;
    assert!(account.contains("one  2"), "{account}");
    call(&game, "run game --ticks 1 --json").says(&["one  2"]);
}

#[test]
fn a_missing_scenario_file_is_called_a_file() {
    let output = call(&game(), "run game --scenario gone.toml");
    output.exits(2).says(&["scenario or file `gone.toml`"]);
}

#[test]
fn a_file_named_in_place_of_its_pack_is_the_callers_fault() {
    for file in ["rules.lua", "scenarios/default.toml"] {
        let output = call(&game(), &format!("run game/{file}"));
        output.exits(2).says(&["not a pack", "name the folder"]);
    }
}
