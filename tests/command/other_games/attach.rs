//! An inspector in a game that runs by itself.

use serde_json::{Value, json};

use super::{JOUST, with_base};
use crate::play::client::{Play, until};

/// A joust that goes on for days.
fn running() -> Play {
    let workspace = with_base();
    let units = workspace.read("base/data/units.toml");
    workspace.write(
        "base/data/units.toml",
        units.replace("00\nlance", "0000000\nlance"),
    );
    Play::spawn(workspace.program(&JOUST, &[]), workspace)
}

fn sees_a_blow_of(play: &Play, amount: i64) {
    let search = json!({ "topics": ["hits"], "text": format!("knight hits for {amount}") });
    until("such a blow", || {
        play.call("events", search.clone()).get(0).cloned()
    });
}

#[test]
fn the_page_shows_the_match_and_tunes_it() {
    let play = running();
    let frame = play.frame();
    assert_eq!(frame["setup"]["driven"], false);
    assert_eq!(frame["battle"]["units"].as_array().unwrap().len(), 3);
    let knight = play.call("unit", json!({ "id": 1 }));
    assert_eq!(knight["bonuses"][0]["name"], "base.valour");
    assert_eq!(knight["stats"][0]["value"], 25.0);
    sees_a_blow_of(&play, 25);

    play.set("base.valour.percent", 85);
    sees_a_blow_of(&play, 37);
    assert_eq!(play.eval("unit:stat('lance')", 1), "37");
    assert_eq!(
        play.call("profile", json!({}))["timings"][0]["bonus"],
        "base.valour"
    );
    play.refuses(
        "set",
        json!({ "key": "base.valour.nope", "value": "1" }),
        "nope",
    );
    for call in ["pause", "history", "restart"] {
        play.refuses(call, json!({}), "runs by itself");
    }
}

#[test]
fn an_edit_is_taken_or_refused_and_tuned_values_stay() {
    let play = running();
    play.set("base.valour.percent", 50);
    play.set("base.valour.hp", 3);
    let note = play.edit_path("base/data/units.toml", "lance = 20", "lance = 40");
    assert_eq!(note["kind"], "reloaded");
    assert_eq!(play.eval("unit:stat('lance')", 1), "60");

    let note = play.edit_path("base/valour.lua", "grant(", "grant((");
    assert_eq!(
        [&note["kind"], &note["problems"][0]["file"]],
        ["refused", "valour.lua"]
    );
    assert_eq!(play.eval("unit:stat('lance')", 1), "60");

    let text = play.workspace.read("base/valour.lua");
    let note = play.edit_path(
        "base/valour.lua",
        &text,
        &text.replace("((", "(").replace("hp", "mend"),
    );
    let lines = note["lines"].as_array().unwrap();
    assert!(lines.contains(&Value::from(
        "`base.valour.hp` is no longer set: its value does not fit"
    )));
    assert_eq!(play.eval("unit:stat('lance')", 1), "60");
}

#[test]
fn an_edit_is_taken_with_no_page_open() {
    let play = running();
    // Fetching the page's files is no call.
    play.workspace.write(
        "base/more.lua",
        "tune('valour', { with = { percent = 100 } })",
    );
    until("a reload", || {
        play.workspace
            .read("stderr")
            .contains("Reloaded")
            .then_some(())
    });
    assert_eq!(play.eval("unit:stat('lance')", 1), "40");
}
