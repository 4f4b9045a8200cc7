//! A game's own command.

use serde_json::{Value, json};

use super::{JOUST, joust, with_base};
use crate::play::client::{Play, until};
use crate::run::logged;

/// The knight strikes first, at ticks 30 to 60 and 70 to 100. The first squire strikes back three
/// times, and the second, which is in reach from tick 36, at ticks 40 to 90.
#[test]
fn a_battle_is_fought_and_tallied_from_the_standard_events() {
    let workspace = with_base();
    let result = joust(
        &workspace,
        &["run", "base", "--json", "--verify", "--log", "log"],
    );
    let result = result.exits(0).says(&["Verified"]).json();
    assert_eq!(
        [&result["winner"], &result["ticks"]],
        [&json!("blue"), &json!(100)]
    );
    let tally = |house: usize| ["damage", "losses"].map(|it| result["houses"][house][it].clone());
    assert_eq!(
        [tally(0), tally(1)],
        [[8 * 25, 0], [9 * 10, 2]].map(|it| it.map(Value::from))
    );
    // Its first blow finds it unhurt.
    assert_eq!(result["units"][0]["hp"], 200 - 9 * 10 + 7 * 2);
    assert_eq!(logged(&workspace.read("log"), "damage_dealt").len(), 8 + 9);
    let text = joust(&workspace, &["run", "base"]).exits(0).stdout;
    assert!(text.contains("blue wins at 0:10 (tick 100)"), "{text}");
}

#[test]
fn a_resumed_battle_ends_like_an_unbroken_one_with_its_tallies() {
    let workspace = with_base();
    let run = |more: &[&str]| joust(&workspace, &[&["run", "base", "--json"], more].concat());
    run(&["--seed", "7", "--ticks", "65", "--save", "a.save"]).exits(0);
    assert_eq!(
        run(&["--resume", "a.save"]).json(),
        run(&["--seed", "7"]).json()
    );
    let foreign = workspace.brevet(&["run", "td", "--resume", "a.save"]);
    foreign.exits(2).says(&["not a save of this game"]);
}

#[test]
fn a_battle_that_nobody_can_win_ends_after_an_hour() {
    let workspace = with_base();
    workspace.write("base/truce.lua", "rule('truce', { before = { damage_dealt = function(_, hit) hit:cancel() end } }) enable('truce')");
    let result = joust(&workspace, &["run", "base", "--json"])
        .exits(0)
        .json();
    assert_eq!(
        [&result["ticks"], &result["winner"]],
        [&json!(36_000), &Value::Null]
    );
}

#[test]
fn tests_explain_and_balance_work_on_it() {
    let workspace = with_base();
    assert_eq!(
        joust(&workspace, &["test", "base", "--json"])
            .exits(0)
            .json()["passed"],
        1
    );
    let sheet = joust(
        &workspace,
        &["explain", "base", "--unit", "knight", "--json"],
    )
    .json();
    let lance = &sheet["stats"][0];
    assert_eq!([&lance["base"], &lance["value"]], [20.0, 25.0]);
    // With no lance the knight loses every battle that it won.
    let set = "base.valour.percent=-100";
    let args = ["balance", "base", "--battles", "4", "--set", set, "--json"];
    let report = joust(&workspace, &args).exits(0).json();
    assert_eq!(report["win_rate_change"]["estimate"], -1.0);
}

#[test]
fn check_tries_its_scenarios_and_finds_a_stale_description() {
    let workspace = with_base();
    joust(&workspace, &["describe", "-o", "base/game.toml"]).exits(0);
    joust(&workspace, &["check", "base"])
        .exits(0)
        .says(&["No problems"]);
    let stale = workspace
        .read("base/game.toml")
        .replace("\"unit.x\"", "\"unit.y\"");
    workspace.write("base/game.toml", stale);
    workspace.write("base/scenarios/odd.toml", "[houses]\nblue = ['knigt']");
    joust(&workspace, &["check", "base"]).exits(1).says(&[
        "out of date: the game differs from it in `unit.x`",
        "joust describe -o game.toml",
        "base/scenarios/odd.toml:2",
        "did you mean `knight`",
    ]);
    // A player's pack need not follow each update of the game.
    joust(&workspace, &["run", "base"]).exits(0);
}

#[test]
fn a_new_pack_passes_its_test_and_ships_with_the_description() {
    let workspace = with_base();
    joust(&workspace, &["new", "mine", "--on", "base"]).exits(0);
    joust(&workspace, &["pack", "mine", "-o", "mine.zip"])
        .exits(0)
        .says(&["1 passed"]);
    let refusal = workspace.brevet(&["run", "mine.zip", "base"]);
    refusal.exits(2).says(&["`mine` is for the game `joust`"]);
}

#[test]
fn the_page_rewinds_undoes_and_replays() {
    let workspace = with_base();
    let command = workspace.program(
        &JOUST,
        &["play", "base", "--port", "0", "--no-open", "--paused"],
    );
    let play = Play::spawn(command, workspace);
    let setup = play.frame()["setup"].take();
    assert_eq!(setup["ticks_per_second"], 10);
    assert_eq!(
        setup["inputs"],
        json!(["spawn", "set_rank", "cast", "autocast"])
    );
    play.seek(40);
    assert_eq!(play.hp(2), 100 - 2 * 25);
    play.seek(30);
    assert_eq!(play.hp(2), 100 - 25);

    play.edit_path("base/valour.lua", "self.params.hp", "self.params.hp + {}");
    play.call("seek", json!({ "tick": 40 }));
    until("an undo", || {
        (play.last_note()["kind"] == "undone").then_some(())
    });

    play.set("base.valour.percent", 150);
    play.call("compare", json!({ "against": "first" }));
    let report = until("a replay", || {
        Some(play.call("comparison", json!({}))["report"].take()).filter(|it| !it.is_null())
    });
    // Blows of 50 take two for each squire.
    assert_eq!(
        [0, 1].map(|it| report["sides"][it]["ticks"].clone()),
        [100, 60]
    );

    play.call(
        "input",
        json!({ "input": "spawn", "type": "squire", "house": "blue", "at": [-9, 0] }),
    );
    assert_eq!(play.hp(4), 100);
    play.refuses(
        "input",
        json!({ "input": "sell", "unit": 4 }),
        "unknown input `sell`",
    );
}

#[test]
fn a_description_with_another_table_of_types_is_stale() {
    let workspace = with_base();
    let described = joust(&workspace, &["describe"]).stdout;
    workspace.write("base/game.toml", described.replace("\"units\"", "\"unit\""));
    let check = joust(&workspace, &["check", "base"]).exits(1);
    check.says(&["differs from it in `type_table`"]);
}

#[test]
fn a_pack_with_no_base_is_told_that_it_needs_one() {
    let workspace = with_base();
    joust(&workspace, &["new", "mine"]).exits(2).says(&["--on"]);
    workspace.pack("mine", &[]);
    let check = joust(&workspace, &["check", "mine"]).exits(1);
    check.says(&["no pack's data has `units`", "base pack"]);
}

#[test]
fn small_costs_keep_their_fractions() {
    let workspace = with_base();
    let units = workspace.read("base/data/units.toml");
    let units = units.replace("cost = 300", "cost = 3");
    workspace.write(
        "base/data/units.toml",
        units.replace("cost = 100", "cost = 1"),
    );
    let result = joust(&workspace, &["run", "base", "--json"]).json();
    // The knight ends with 124 of its 200 hit points.
    assert_eq!(result["houses"][0]["army_value"], 1.86);
    assert_eq!(result["houses"][1]["army_value"], 0);
}
