//! Bonuses that stay within their budgets, and are too heavy for real time all the same.

use serde_json::{Value, json};

use crate::play::client::{Play, until};
use crate::run::game;
use crate::workspace::Workspace;

const TOO_MUCH: &str = "does too much for a battle in real time";

/// The pack `heavy`, in which so many depots each spend 400,000 fuel at the ticks that `when` picks.
fn burning(depots: u32, when: &str) -> Workspace {
    let scenario = format!(
        "house = [{{ name = 'blue' }}, {{ name = 'red' }}]\n\
         unit = [{{ house = 'blue', type = 'depot', count = {} }}, {{ house = 'red', type = 'depot' }}]",
        depots - 1
    );
    let workspace = game();
    (workspace.pack("heavy", &["game"]))
        .write("heavy/scenarios/default.toml", scenario)
        .write("heavy/a.lua", script(when));
    workspace
}

fn script(when: &str) -> String {
    format!(
        "bonus('light', {{ every = 1, tick = function() for _ = 1, 100 do end end }}) grant('light')
        bonus('burn', {{ every = 1, tick = function() if {when} then for _ = 1, 400000 do end end end }})
        grant('burn')"
    )
}

#[test]
fn run_names_it_once_and_changes_nothing_else() {
    // 25 depots spend 10 million a tick, where 15 ticks a second leave 4 million.
    let workspace = burning(25, "true");
    let output = workspace.brevet(&[
        "run",
        "heavy",
        "--ticks",
        "35",
        "--json",
        "--profile",
        "--log",
        "log",
    ]);
    let output = output.exits(0).says(&[
        "`heavy.burn` does too much",
        "heavy/a.lua:2",
        "100% of",
        "4,000,000",
        "`every`",
    ]);
    assert_eq!(output.stderr.matches(TOO_MUCH).count(), 1);
    assert!(!output.stderr.contains("failed") && !workspace.read("log").contains("warning"));
    let burn = &output.json()["profile"]["bonuses"][0];
    assert_eq!(burn["bonus"], "heavy.burn");
    assert_eq!(burn["fuel"].as_u64().unwrap() / (35 * 25) / 10_000, 40);
}

#[test]
fn less_than_real_time_allows_and_a_single_burst_are_not_named() {
    for (depots, when) in [(8, "true"), (60, "world.tick >= 20 and world.tick <= 23")] {
        let output = burning(depots, when).brevet(&["run", "heavy", "--ticks", "50"]);
        assert_eq!(output.exits(0).stderr, "");
    }
}

#[test]
fn one_that_grows_heavy_late_is_named() {
    let output = burning(25, "world.tick > 100").brevet(&["run", "heavy", "--ticks", "145"]);
    output.exits(0).says(&[TOO_MUCH]);
}

#[test]
fn balance_names_it_once_for_all_its_battles() {
    let line = ["balance", "heavy", "--battles", "2", "--ticks", "16"];
    let output = burning(25, "true").brevet(&line).exits(0);
    assert_eq!(output.stderr.matches(TOO_MUCH).count(), 1);
}

#[test]
fn the_page_has_a_note_of_it_and_another_only_after_an_edit() {
    let play = Play::of("heavy", burning(25, "true"), &[]);
    let notes = |kind: &str| -> Vec<Value> {
        let all = play.call("notes", json!({}));
        (all.as_array()
            .unwrap()
            .iter()
            .filter(|it| it["kind"] == kind)
            .cloned())
        .collect()
    };
    let go_to = |tick: u64| {
        play.call("seek", json!({ "tick": tick }));
        until("that tick", || (play.tick() == tick).then_some(()));
    };
    [16, 0, 16].into_iter().for_each(go_to);
    let slow = notes("slow");
    assert_eq!(slow.len(), 1);
    assert_eq!(slow[0]["problems"][0]["line"], 2);
    assert!(
        play.call("profile", json!({}))["timings"][0]["fuel"].as_u64() >= Some(16 * 25 * 400_000)
    );

    play.workspace.write("heavy/a.lua", script("1 < 2"));
    until("the edit", || notes("reloaded").pop());
    go_to(34);
    assert_eq!(notes("slow").len(), 2);
}
