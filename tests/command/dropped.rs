//! What the command says of all that a resume cannot carry over.

use serde_json::json;

use crate::run::{call, game, logged, result};
use crate::workspace::Workspace;

/// The small game, saved at tick 30, when each of its six tanks has the timer `mend` pending.
fn saved() -> Workspace {
    let game = game();
    result(&game, "run game --ticks 30 --save out.save");
    game
}

fn rename_timer(game: &Workspace) {
    let rules = game.read("game/rules.lua").replace("mend", "repair");
    game.write("game/rules.lua", rules);
}

#[test]
fn the_terminal_the_log_and_the_result_get_the_same_report() {
    let game = saved();
    rename_timer(&game);
    let output = call(
        &game,
        "run game --resume out.save --ticks 31 --json --log a.jsonl",
    );
    let said = "not carried over: the timer `mend` of `game.lucky`, which is gone (6 holders)";
    let report = &output.exits(0).says(&[said]).json()["dropped"];
    assert_eq!(
        json!([
            report[0]["kind"],
            report[0]["holders"],
            report[0]["message"],
            report[1]
        ]),
        json!(["timer", 6, said, null])
    );
    assert_eq!(logged(&game.read("a.jsonl"), "warning")[0]["message"], said);
}

#[test]
fn a_poorer_save_replaces_its_source_only_when_forced() {
    let game = game();
    game.pack("extra", &["game"]);
    result(&game, "run extra --ticks 5 --save out.save");
    let before = game.read("out.save");
    let resume = "run game --resume out.save --ticks 6 --save";
    call(&game, &format!("{resume} ./out.save"))
        .exits(2)
        .says(&["the pack `extra` 1.0.0, which is not loaded", "--force"]);
    call(&game, &format!("{resume} other.save"))
        .exits(0)
        .says(&["`extra`"]);
    assert_eq!(game.read("out.save"), before);
    call(&game, &format!("{resume} out.save --force")).exits(0);
    assert_eq!(
        result(&game, "run game --resume out.save --ticks 6")["dropped"],
        json!([])
    );
}

#[test]
fn a_watched_battle_that_lost_something_is_saved_beside_its_source() {
    let game = saved();
    let before = game.read("out.save");
    rename_timer(&game);
    call(
        &game,
        "run game --watch --resume out.save --save out.save --ticks 31",
    )
    .exits(0)
    .says(&["Saved tick 31 to out.2.save"]);
    assert_eq!(game.read("out.save"), before);
}

#[test]
fn builds_arrivals_and_orders_of_a_type_that_is_gone_are_named_and_paid_back() {
    let game = game();
    let scenario = "house = [{ name = 'blue', credits = 900 }, { name = 'red' }]
        unit = [{ house = 'blue', type = 'depot', at = [3, 3] }, { house = 'red', type = 'depot', at = [9, 9] },
                { house = 'red', type = 'jeep', tick = 50 }]
        order = [{ tick = 0, house = 'blue', build = 'jeep' }, { tick = 1, house = 'blue', build = 'jeep' },
                 { tick = 60, house = 'blue', build = 'jeep' }]";
    game.write("game/scenarios/default.toml", scenario);
    game.write(
        "game/data/jeep.toml",
        "[units.jeep]\nkind = 'vehicle'\ncost = 400\nhp = 5",
    );
    let paying = result(&game, "run game --ticks 20 --save out");
    assert!(paying["houses"][0]["credits"].as_i64().unwrap() < 900);
    game.write("game/data/jeep.toml", "");
    let resumed = result(&game, "run game --resume out --ticks 70");
    let report = resumed["dropped"].as_array().unwrap().iter();
    let report: Vec<_> = report
        .map(|it| json!([it["kind"], it["name"], it["holders"]]))
        .collect();
    assert_eq!(
        json!(report),
        json!([
            ["arrival", "jeep", 1],
            ["build", "jeep", 2],
            ["order", "jeep", 1]
        ])
    );
    assert_eq!(resumed["houses"][0]["credits"], 900);
}
