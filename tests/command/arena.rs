//! The arena, through the command. Its mechanisms are tested in Lua, in `arena/proving-ground`.

use serde_json::{Value, json};

use crate::workspace::{Workspace, checkout};

fn proving_ground() -> String {
    checkout("tests/command/arena/proving-ground")
}

/// The least data that makes a fight.
const MINIMAL: &str = r#"[warheads.plain]
versus = { none = 100, heavy = 50 }
[weapons.gun]
damage = 100
rof = 20
range = 5.0
warhead = "plain"
[units.tank]
kind = "vehicle"
cost = 1000
hp = 1000
armor = "heavy"
speed = 1.0
primary = "gun"
[units.shed]
kind = "structure"
cost = 800
hp = 100
"#;

const TWO_HOUSES: &str = "house = [{ name = \"blue\" }, { name = \"red\" }]\n";

fn pack(data: &str, scenario: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .pack("mine", &[])
        .write("mine/data/all.toml", data)
        .write("mine/scenarios/default.toml", scenario);
    workspace
}

fn fight(scenario: &str) -> Value {
    pack(MINIMAL, scenario)
        .brevet(&["run", "mine", "--json"])
        .exits(0)
        .json()
}

/// The events of one name in `log.jsonl`.
fn logged(workspace: &Workspace, event: &str) -> Vec<Value> {
    let log = workspace.read("log.jsonl");
    let lines = log
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["event"] == event).collect()
}

#[test]
fn mechanisms_hold() {
    let report = Workspace::new()
        .brevet(&["test", &proving_ground(), "--json"])
        .exits(0)
        .json();
    assert!(report["passed"].as_u64() > Some(50));
}

#[test]
fn the_stronger_side_crosses_the_map_and_wins() {
    let result = fight(&format!(
        "{TWO_HOUSES}unit = [
            {{ house = 'Blue', type = 'TANK', at = [2, 2], count = 3 }},
            {{ house = 'red', type = 'tank', at = [60, 60] }},
        ]"
    ));
    assert_eq!(result["winner"], "blue");
    assert_eq!(result["units"].as_array().unwrap().len(), 3);
}

#[test]
fn units_that_hold_fire_wait_until_time_is_up() {
    let result = fight(&format!(
        "seconds = 10\n{TWO_HOUSES}unit = [
            {{ house = 'blue', type = 'tank', at = [2, 2], hold_fire = true }},
            {{ house = 'red', type = 'tank', at = [3, 2], hold_fire = true, hp = 7 }},
        ]"
    ));
    assert_eq!(
        (&result["ticks"], &result["winner"]),
        (&json!(150), &Value::Null)
    );
    assert_eq!(result["units"][1]["hp"], 7);
}

#[test]
fn allies_win_together_and_neutrals_do_not_count() {
    let result = fight(
        "house = [{ name = 'a', allies = ['b'] }, { name = 'b' }, { name = 'c' }, { name = 'wild', neutral = true }]
        unit = [
            { house = 'a', type = 'tank', at = [2, 2] },
            { house = 'b', type = 'tank', at = [3, 2] },
            { house = 'c', type = 'shed', at = [6, 2] },
            { house = 'wild', type = 'shed', at = [60, 60] },
        ]",
    );
    assert_eq!(result["winner"], "a");
    let survivors: Vec<_> = result["units"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["hp"])
        .collect();
    assert_eq!(survivors, [1000, 1000, 100]);
}

#[test]
fn selling_the_last_structure_loses_only_a_short_game() {
    for (short_game, winner) in [(true, json!("red")), (false, Value::Null)] {
        let result = fight(&format!(
            "seconds = 2\nshort_game = {short_game}\n{TWO_HOUSES}unit = [
                {{ house = 'blue', type = 'shed', at = [2, 2], name = 'home' }},
                {{ house = 'blue', type = 'tank', at = [5, 2] }},
                {{ house = 'red', type = 'shed', at = [60, 60] }},
            ]
            order = [{{ tick = 5, unit = 'home', sell = true }}, {{ tick = 5, unit = 'home', sell = true }}]"
        ));
        assert_eq!(
            (&result["winner"], &result["houses"][0]["credits"]),
            (&winner, &json!(400))
        );
    }
}

#[test]
fn a_house_with_reinforcements_to_come_fights_on() {
    let result = fight(&format!(
        "{TWO_HOUSES}unit = [
            {{ house = 'blue', type = 'tank', at = [2, 2] }},
            {{ house = 'red', type = 'shed', at = [4, 2] }},
            {{ house = 'red', type = 'tank', at = [9, 2], count = 3, tick = 100 }},
        ]"
    ));
    assert_eq!(result["winner"], "red");
}

#[test]
fn a_computer_house_gathers_builds_and_at_last_sells_up() {
    let workspace = Workspace::new();
    workspace.write(
        "base.toml",
        "seconds = 60
        field = [{ at = [12, 10], ore = 500 }]
        house = [{ name = 'blue', faction = 'blue', computer = true, credits = 2100 }]
        unit = [{ house = 'blue', type = 'works', at = [4, 4] }, { house = 'blue', type = 'refinery', at = [4, 10] }]",
    );
    workspace
        .brevet(&[
            "run",
            &proving_ground(),
            "--scenario",
            "base.toml",
            "--log",
            "log.jsonl",
        ])
        .exits(0);
    let prices: Vec<_> = logged(&workspace, "unit_built")
        .iter()
        .map(|it| it["price"].clone())
        .collect();
    assert_eq!(
        prices,
        [500, 1000, 1000],
        "a miner, then tanks for as long as 2,600 credits last"
    );
    assert_eq!(logged(&workspace, "fire_sale").len(), 1);
    assert_eq!(logged(&workspace, "structure_sold").len(), 2);
}

#[test]
fn neither_tracing_nor_resuming_changes_a_battle_but_the_seed_does() {
    let (workspace, pack) = (Workspace::new(), proving_ground());
    let run = |flags: &[&str]| {
        workspace
            .brevet(&[&["run", &pack, "--json"], flags].concat())
            .exits(0)
            .json()
    };
    let unbroken = run(&[]);
    assert_eq!(unbroken["winner"], "blue");
    assert_eq!(
        run(&["--log", "log.jsonl"])["checksum"],
        unbroken["checksum"]
    );
    assert_ne!(run(&["--seed", "2"])["units"], unbroken["units"]);
    for tick in ["25", "97", "180"] {
        run(&["--ticks", tick, "--save", tick]);
        assert_eq!(
            run(&["--resume", tick])["checksum"],
            unbroken["checksum"],
            "from tick {tick}"
        );
    }
}

#[test]
fn a_logged_hit_accounts_for_every_step() {
    let workspace = pack(
        MINIMAL,
        &format!(
            "seconds = 1\n{TWO_HOUSES}unit = [
                {{ house = 'blue', type = 'tank', at = [2, 2] }},
                {{ house = 'red', type = 'tank', at = [4, 2], hold_fire = true, hp = 30 }},
            ]"
        ),
    );
    workspace.write(
        "mine/elite.lua",
        "bonus('elite', {
          stats = { firepower = { percent = 50 }, vulnerability = { percent = -50 } },
          before = { damage_dealt = function(self, hit) hit.amount = hit.amount + 10 end },
        })
        grant('elite', { to = 'tank' })",
    );
    workspace
        .brevet(&["run", "mine", "--log", "log.jsonl"])
        .exits(0);
    let account = logged(&workspace, "damage_dealt")[0]["account"].clone();
    let steps = account.as_array().unwrap().iter();
    let steps: Vec<_> = steps
        .map(|it| (it["step"].as_str().unwrap(), it["value"].as_f64().unwrap()))
        .collect();
    let expected = [
        ("weapon", 100.),
        ("firepower", 150.),
        ("handler", 160.),
        ("vulnerability", 80.),
        ("armor", 40.),
        ("lost", 30.),
    ];
    assert_eq!(steps, expected);
    assert_eq!(
        (&account[2]["bonus"], &account[2]["location"]["line"]),
        (&json!("mine.elite"), &json!(3))
    );
}

#[test]
fn bad_data_is_refused_at_its_line() {
    for (good, bad, line, message) in [
        ("rof = 20", "rof = 0", 5, "`rof` cannot be 0"),
        ("rof = 20", "rfo = 20", 5, "did you mean `rof`?"),
        ("range = 5.0", "range = 1e30", 6, "from 0 to 1024"),
        (
            "warhead = \"plain\"",
            "warhead = \"plian\"",
            7,
            "did you mean `plain`?",
        ),
        (
            "kind = \"vehicle\"",
            "kind = \"vehicel\"",
            9,
            "did you mean `vehicle`?",
        ),
        ("hp = 1000", "hp = 0", 11, "`hp` cannot be 0"),
        ("speed = 1.0", "speed = -1.0", 13, "`speed` cannot be -1"),
        (
            "primary = \"gun\"",
            "primary = \"gnu\"",
            14,
            "did you mean `gun`?",
        ),
    ] {
        let output = pack(&MINIMAL.replace(good, bad), TWO_HOUSES).brevet(&["run", "mine"]);
        output
            .exits(1)
            .says(&[&format!("data/all.toml:{line}"), message]);
    }
}

#[test]
fn a_slip_in_an_armour_class_is_pointed_out() {
    let workspace = pack(
        &MINIMAL.replace("armor = \"heavy\"", "armor = \"haevy\""),
        TWO_HOUSES,
    );
    workspace
        .brevet(&["check", "mine"])
        .exits(0)
        .says(&["data/all.toml:12", "did you mean `heavy`?"]);
}

#[test]
fn an_empty_scenario_is_refused() {
    pack(MINIMAL, "")
        .brevet(&["run", "mine"])
        .exits(1)
        .says(&["scenarios/default.toml", "has no house"]);
}

#[test]
fn a_bad_scenario_is_refused_at_its_line() {
    let unit =
        |keys: &str| format!("unit = [{{ house = 'blue', type = 'tank', name = 'hero', {keys} }}]");
    let order = |keys: &str| format!("order = [{{ {keys} }}]\n{}", unit(""));
    for (bad, message) in [
        ("size = [-5, 64]".to_owned(), "`size` cannot be -5"),
        ("seconds = 1e30".to_owned(), "`seconds` cannot be"),
        (unit("count = 1000000000"), "from 0 to 100000"),
        (unit("rank = 1000"), "`rank` cannot be 1000"),
        (
            order("unit = 'hero', dock = 'hero'"),
            "`dock` must name a structure",
        ),
        (unit("hp = 0"), "`hp` cannot be 0"),
        (unit("at = [65, 1]"), "off the map"),
        (unit("inside = 'hero'"), "unknown earlier unit `hero`"),
        (unit("hold_fier = true"), "did you mean `hold_fire`?"),
        (unit("").replace("blue", "bleu"), "did you mean `blue`?"),
        (order("unit = 'hreo', sell = true"), "did you mean `hero`?"),
        (order("unit = 'hero'"), "one action, not 0"),
        (
            order("unit = 'hero', build = 'tank'"),
            "`build` needs a `house`",
        ),
    ] {
        let output = pack(MINIMAL, &format!("{TWO_HOUSES}{bad}")).brevet(&["run", "mine"]);
        output.exits(1).says(&["scenarios/default.toml:2", message]);
    }
}

#[test]
fn no_run_of_commands_breaks_a_battle_or_its_saves() {
    let workspace = Workspace::new();
    workspace
        .pack("mayhem", &["proving-ground"])
        .write(
            "mayhem/data/a.toml",
            "units.crate = { kind = 'prop', hp = 1 }",
        )
        .write("mayhem/mayhem.lua", include_str!("arena/mayhem.lua"));
    for seed in ["1", "2"] {
        let run = [
            "run",
            &proving_ground(),
            "mayhem",
            "--ticks",
            "150",
            "--seed",
            seed,
            "--verify",
        ];
        workspace.brevet(&run).exits(0);
    }
}

#[test]
fn a_captive_is_freed_and_not_lost_when_its_captors_house_is_defeated() {
    let scenario = "house = [{ name = 'blue' }, { name = 'red' }]
        unit = [{ house = 'red', type = 'tank', at = [9, 9], stance = 'hold' },
            { house = 'red', type = 'refinery', at = [40, 40] },
            { house = 'blue', type = 'psychic', at = [12, 9] }]";
    let script =
        "rule('r', { every = 30, tick = function() world.houses()[1]:lose() end }) enable('r')";
    let workspace = Workspace::new();
    (workspace.pack("p", &["classics"]).write("p/a.lua", script))
        .write("p/scenarios/default.toml", scenario);
    workspace
        .brevet(&["run", "p", "--log", "log.jsonl"])
        .exits(0);
    assert_eq!(logged(&workspace, "owner_changed").len(), 2);
    assert_eq!(logged(&workspace, "unit_destroyed").len(), 1);
}
