//! `play --resume`. The save is at tick 30, with each hit worth (100 + 40) × 50% = 70.

use serde_json::json;

use super::client::{Play, duel, until};
use crate::run::{call, result};
use crate::workspace::Workspace;

const BATTLE: &str = "run duel --seed 5 --set duel.sharp.extra=40";

fn saved() -> Workspace {
    let workspace = duel();
    result(&workspace, &format!("{BATTLE} --ticks 30 --save a.save"));
    workspace
}

fn resume(workspace: Workspace) -> Play {
    let line = "play --resume a.save --port 0 --no-open --paused";
    Play::spawn(
        workspace.command(&Vec::from_iter(line.split(' '))),
        workspace,
    )
}

#[test]
fn the_page_goes_on_from_the_save_and_takes_edits() {
    let play = resume(saved());
    let unbroken = result(&play.workspace, &format!("{BATTLE} --ticks 50"));
    assert_eq!(play.tick(), 30);
    play.seek(50);
    assert_eq!(play.checksum(), unbroken["checksum"]);
    play.call("seek", json!({ "tick": 0 }));
    until("the save's tick", || (play.tick() == 30).then_some(()));
    assert_eq!(play.next_hit(), 70);
    let note = play.edit("data/units.toml", "damage = 100", "damage = 200");
    assert_eq!((&note["kind"], play.next_hit()), (&json!("reloaded"), 120));
}

#[test]
fn a_restart_fights_the_saved_battle_from_its_beginning() {
    let play = resume(saved());
    let saved = play.checksum();
    play.call("restart", json!({}));
    play.seek(0);
    assert_eq!(play.tick(), 0);
    play.seek(30);
    assert_eq!(play.checksum(), saved);
}

#[test]
fn a_replay_holds_an_edit_against_the_saved_battle() {
    let play = resume(saved());
    play.edit("data/units.toml", "damage = 100", "damage = 200");
    let report = play.compare("previous");
    assert_eq!(report["changes"][0], "changed duel/data/units.toml");
    let terms = report["terms"].to_string();
    assert!(terms.contains("not from the save, with seed 5"), "{terms}");
}

#[test]
fn a_save_that_cannot_be_resumed_is_refused_before_the_page_opens() {
    let workspace = saved();
    let play = |flags| {
        call(
            &workspace,
            &format!("play --no-open --port 0 --resume a.save{flags}"),
        )
    };
    play(" --seed 6")
        .exits(2)
        .says(&["the save has the seed 5"]);
    std::fs::remove_dir_all(workspace.path("duel")).unwrap();
    play("").exits(2).says(&["`duel` 1.0.0"]);
}
