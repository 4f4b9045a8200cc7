//! Restarts and replays: which files, scenario and seed they fight with.

use serde_json::{Value, json};

use super::client::{Play, duel};

fn restart(play: &Play, choice: Value) -> Value {
    play.call("restart", choice);
    play.seek(0);
    play.frame()["setup"].take()
}

#[test]
fn a_restart_takes_files_that_did_not_fit_the_battle() {
    let workspace = duel();
    let script = workspace.read("duel/sharp.lua");
    workspace.write("duel/sharp.lua", script.replace(r#", { to = "tank" }"#, ""));
    workspace.write("duel/veteran.lua", "");
    let play = Play::start(workspace, &["--set", "duel.sharp.extra=40"]);
    play.edit("data/units.toml", "units.tank", "units.panzer");
    let note = play.edit("scenarios/default.toml", "\"tank\"", "\"panzer\"");
    assert!(note["lines"][0].to_string().contains("Restart takes them"));

    restart(&play, json!({}));
    assert_eq!(
        play.last_note()["title"],
        "Restarted with the files on disk"
    );
    assert_eq!(play.eval("unit.type.id", 1), "\"panzer\"");
    assert_eq!(play.next_hit(), 70, "a value that was set stays");
    let note = play.edit("data/units.toml", "damage = 100", "damage = 200");
    assert_eq!((&note["kind"], play.next_hit()), (&json!("reloaded"), 120));
}

#[test]
fn a_restart_with_broken_files_says_why_and_keeps_the_battle() {
    let play = Play::start(duel(), &[]);
    play.seek(20);
    play.edit("sharp.lua", "damage_dealt =", "damage_delt =");
    play.refuses("restart", json!({}), "damage_delt");
    assert_eq!((play.tick(), play.next_hit()), (20, 60));
}

#[test]
fn a_scenario_that_was_saved_with_a_refused_edit_can_be_chosen() {
    let play = Play::start(duel(), &["--scenario", "quiet"]);
    let [old, new] = ["quiet", "calm"].map(|it| format!("duel/scenarios/{it}.toml"));
    std::fs::rename(play.workspace.path(&old), play.workspace.path(&new)).unwrap();
    let setup = restart(&play, json!({ "scenario": "calm" }));
    assert_eq!(setup["scenario"], "calm");
}

#[test]
fn a_seed_that_was_chosen_stays_and_any_other_is_the_scenarios() {
    let play = Play::start(duel(), &["--seed", "9"]);
    assert_eq!(restart(&play, json!({ "scenario": "quiet" }))["seed"], "9");
    restart(&play, json!({ "seed": "4" }));
    assert_eq!(
        restart(&play, json!({ "scenario": "default" }))["seed"],
        "4"
    );
    assert_eq!(restart(&play, json!({ "seed": "" }))["seed"], "1");
    play.edit("scenarios/default.toml", "seconds", "seed = 5\nseconds");
    assert_eq!(restart(&play, json!({}))["seed"], "5");
}

#[test]
fn each_side_of_a_replay_fights_its_own_scenario() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", "extra = 20", "extra = 100");
    play.edit("scenarios/quiet.toml", "100000", "9");
    let armed = "rank = 1\n[[unit]]\nhouse = 'red'\ntype = 'tank'\nat = [14, 9]";
    play.edit("scenarios/default.toml", "hold_fire = true", armed);
    let report = play.compare("first");
    assert_eq!(
        report["changes"],
        json!([
            "changed duel/scenarios/default.toml",
            "changed duel/sharp.lua",
            "duel.sharp: extra 20 -> 100"
        ])
    );
    let outcomes = [0, 1].map(|side| report["sides"][side]["outcome"].clone());
    assert_eq!(outcomes, ["Victory for blue", "Victory for red"]);

    play.call("watch", json!({ "against": "first", "tick": 9000 }));
    play.seek(9000);
    assert_eq!(report["sides"][1]["ticks"], play.tick());
}

#[test]
fn a_replay_says_when_it_is_not_of_the_field_or_of_the_disk() {
    let play = Play::start(duel(), &[]);
    play.edit("scenarios/default.toml", "\"red\"", "\"rose\"");
    let report = play.compare("previous");
    assert_eq!(report["sides"][0]["houses"], json!(["blue", "red"]));
    assert_eq!(report["sides"][1]["houses"], json!(["blue", "rose"]));

    play.edit("sharp.lua", "extra = 20", "extra = 100");
    play.edit("sharp.lua", "damage_dealt =", "damage_delt =");
    let terms = play.compare("previous")["terms"].to_string();
    assert!(terms.contains("not as it is on the field"), "{terms}");
    assert!(terms.contains("The last edit was refused"), "{terms}");
}

#[test]
fn the_steps_of_one_value_are_one_edit() {
    let play = Play::start(duel(), &[]);
    let edit = || play.compare("previous")["changes"].take();
    (21..=24).for_each(|extra| play.set("duel.sharp.extra", extra));
    assert_eq!(edit(), json!(["duel.sharp: extra 20 -> 24"]));
    (25..=26).for_each(|extra| play.set("duel.sharp.extra", extra));
    assert_eq!(edit(), json!(["duel.sharp: extra 24 -> 26"]));
    // Up and down again is no edit at all.
    play.set("duel.sharp.extra", 27);
    play.set("duel.sharp.extra", 26);
    assert_eq!(edit(), json!(["duel.sharp: extra 24 -> 26"]));
}
