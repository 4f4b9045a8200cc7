//! A player's orders: those that cannot act are refused, and the rest stay the player's.

use serde_json::{Value, json};

use super::client::{Play, duel};

const TYPES: &str = r#"
[weapons.gun]
targets = ["land"]

[units.plane]
name = "Plane"
kind = "aircraft"
hp = 100
speed = 3.0

[units.boat]
name = "Boat"
kind = "ship"
hp = 100
speed = 1.0

[units.tower]
name = "Tower"
kind = "structure"
hp = 100
primary = "gun"

[units.statue]
name = "Statue"
kind = "structure"
hp = 100
tags = ["unsellable"]

[units.wreck]
name = "Wreck"
kind = "vehicle"
hp = 100
speed = 0.0
"#;

/// It counts what it forbids, so a refusal that is not taken back shows in the checksum.
const RULES: &str = "enable('std.unsellable')
local function forbid(self, event)
  self.state.count = self.state.count + 1
  event:cancel()
end
rule('no', { state = { count = 0 }, before = { unit_shifted = forbid, price_quoted = forbid } })
enable('no')";

fn with_more(scenario: &str, rules: &str) -> Play {
    let workspace = duel();
    workspace.write("duel/data/more.toml", TYPES);
    workspace.write("duel/more.lua", rules);
    let file = "duel/scenarios/default.toml";
    workspace.write(file, workspace.read(file) + scenario);
    Play::start(workspace, &[])
}

fn spawn(type_id: &str, house: &str, at: [u32; 2]) -> Value {
    json!({ "input": "spawn", "type": type_id, "house": house, "at": at })
}

#[test]
fn an_order_that_cannot_act_is_refused_and_erases_nothing() {
    let play = with_more("[[water]]\nat = [0, 13]\nsize = [5, 3]\n", RULES);
    for (type_id, y) in [("plane", 1), ("tower", 2), ("statue", 3), ("wreck", 4)] {
        play.call("input", spawn(type_id, "blue", [1, y]));
    }
    let (plane, tower, statue, wreck) = (3, 4, 5, 6);
    let go = json!({ "input": "move", "unit": 2, "to": [14, 9] });
    play.seek(10);
    play.call("input", go.clone());
    play.seek(30);
    play.call("input", json!({ "input": "set_hp", "unit": 2, "hp": 7 }));
    play.seek(10);
    let checksum = play.checksum();

    let attack = |unit, target| json!({ "input": "attack", "unit": unit, "target": target });
    let send = |input, unit| json!({ "input": input, "unit": unit, "to": [5, 5] });
    let set = |key: &str, to: Value| json!({ "input": format!("set_{key}"), "unit": 1, key: to });
    let mut ranked = spawn("tank", "blue", [5, 5]);
    ranked["rank"] = json!(-1);
    for (input, reason) in [
        (attack(2, plane), "Tank #2 has no weapon for Plane #3"),
        (attack(1, 1), "cannot attack itself"),
        (attack(statue, 2), "Statue #5 has no weapon"),
        (attack(tower, 2), "Tank #2 is out of its range"),
        (send("move", tower), "Tower #4 is a structure"),
        (send("move", wreck), "speed of 0"),
        (send("chronoshift", tower), "Tower #4 is a structure"),
        (
            send("chronoshift", 1),
            "`duel.no` forbids it, at duel/more.lua",
        ),
        (go, "that order already"),
        (
            json!({ "input": "sell", "unit": statue }),
            "`std.unsellable` forbids",
        ),
        (
            json!({ "input": "build", "house": 0, "type": "tank" }),
            "`duel.no` forbids",
        ),
        (
            json!({ "input": "cancel", "house": 0 }),
            "blue is building nothing",
        ),
        (
            json!({ "input": "hold", "house": 0, "held": true }),
            "building nothing",
        ),
        (
            json!({ "input": "fire_sale", "house": 1 }),
            "red has no structure",
        ),
        (set("hp", json!(1001)), "at most 1000 HP"),
        (set("hp", json!(1000)), "1000 HP already"),
        (set("hp", json!(1.5)), "health is a whole number"),
        (set("rank", json!(0)), "rank 0 already"),
        (set("rank", json!(3)), "from 0 to 2"),
        (ranked, "a rank is a whole number from 0"),
        (spawn("boat", "blue", [5, 5]), "Boat needs water"),
        (spawn("tank", "blue", [2, 14]), "Tank needs land"),
    ] {
        play.refuses("input", input, reason);
        assert_eq!(play.checksum(), checksum, "{reason}");
    }
    assert_eq!(play.frame()["setup"]["marks"].as_array().unwrap().len(), 6);
    play.seek(30);
    assert_eq!(play.hp(2), 7, "the later order stands");
    play.call("input", spawn("boat", "blue", [2, 14]));
}

#[test]
fn a_ship_is_not_placed_on_a_map_with_no_water() {
    with_more("", "").refuses("input", spawn("boat", "red", [5, 5]), "this map has none");
}

#[test]
fn the_scenario_holds_and_cancels_only_its_own_builds() {
    let order =
        |tick: u32, what: &str| format!("[[order]]\ntick = {tick}\nhouse = 'blue'\n{what}\n");
    let orders = [
        order(10, "build = 'tank'"),
        order(20, "hold_build = true"),
        order(30, "cancel_build = true"),
    ];
    let play = with_more(&orders.concat(), "");
    play.call(
        "input",
        json!({ "input": "build", "house": 0, "type": "depot" }),
    );
    // 400 credits take 252 ticks.
    play.seek(252);
    let sidebar = play.call("panel", json!({ "house": 0 }));
    assert_eq!(
        (&sidebar["credits"], &sidebar["queue"]),
        (&json!(4600), &json!([]))
    );
    assert_eq!(play.hp(3), 500);
}

#[test]
fn a_players_fire_sale_is_held_once() {
    let play = with_more("", "enable('std.unsellable')");
    play.call("input", spawn("depot", "blue", [1, 1]));
    play.call("input", spawn("statue", "blue", [1, 4]));
    play.call("input", json!({ "input": "fire_sale", "house": 0 }));
    play.call("input", spawn("depot", "blue", [1, 1]));
    play.seek(200);
    let sales = play.call("events", json!({ "topics": ["economy"], "text": "holds" }));
    assert_eq!(sales.as_array().unwrap().len(), 1);
    assert!(play.call("unit", json!({ "id": 3 })).is_null());
    assert_eq!((play.hp(4), play.hp(5)), (100, 500));
}

#[test]
fn an_order_overrides_holding_fire_but_not_being_disarmed() {
    let play = with_more("", "");
    let attack = json!({ "input": "attack", "unit": 2, "target": 1 });
    play.eval("unit:add_status('disarmed', 5)", 2);
    play.refuses("input", attack.clone(), "Tank #2 is disarmed");
    play.seek(10);
    play.call("input", attack);
    play.seek(30);
    assert_eq!(play.hp(1), 1000 - 60);
}

#[test]
fn a_recorded_order_that_an_edit_has_made_impossible_is_told() {
    let play = with_more("", "");
    play.seek(30);
    play.call(
        "input",
        json!({ "input": "move", "unit": 2, "to": [14, 9] }),
    );
    play.seek(10);
    play.edit("data/units.toml", "speed = 1.0", "speed = 0.0");
    play.seek(30);
    assert_eq!(
        play.last_note()["problems"][0]["message"],
        "move #2, at tick 30: Tank #2 has a speed of 0"
    );
}
