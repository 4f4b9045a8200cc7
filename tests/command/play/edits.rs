//! Saves that load, that are refused, and that are undone.

use serde_json::json;

use super::client::{Play, duel, until};

const COUNT: &str = "self.state.hits = self.state.hits + 1";

fn failing_from(tick: u64) -> String {
    format!("if world.tick >= {tick} then error('boom') end {COUNT}")
}

#[test]
fn a_refused_edit_leaves_the_old_code_and_the_next_good_one_loads() {
    let play = Play::start(duel(), &[]);
    let note = play.edit("sharp.lua", "damage_dealt =", "damage_delt =");
    assert_eq!(
        (&note["kind"], &note["problems"][0]["line"]),
        (&json!("refused"), &json!(6))
    );
    assert_eq!(play.next_hit(), 60);
    play.edit("sharp.lua", "extra = 20", "extra = 40");
    let note = play.edit("sharp.lua", "damage_delt =", "damage_dealt =");
    assert_eq!(note["lines"][0], "changed duel/sharp.lua");
    assert_eq!(play.next_hit(), 70);
}

#[test]
fn an_edit_that_fails_in_its_first_seconds_is_undone() {
    let play = Play::start(duel(), &[]);
    play.seek(40);
    let checksum = play.checksum();
    assert_eq!(
        play.edit("sharp.lua", COUNT, &failing_from(80))["kind"],
        "reloaded"
    );
    play.seek(200);
    let note = play.last_note();
    assert_eq!(
        (&note["kind"], &note["problems"][0]["line"]),
        (&json!("undone"), &json!(8))
    );
    assert_eq!((play.tick(), play.checksum()), (40, checksum));
    assert_eq!([(); 4].map(|()| play.next_hit()), [60; 4]);
    assert_eq!(
        play.edit("sharp.lua", "error('boom')", "hit.amount = 10")["kind"],
        "reloaded"
    );
    assert_eq!(play.next_hit(), 5);
}

#[test]
fn an_edit_that_fails_later_stays() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", COUNT, &failing_from(76));
    play.seek(100);
    assert_eq!(
        (play.tick(), &play.last_note()["kind"]),
        (100, &json!("failed"))
    );
    assert_eq!(play.next_hit(), 50);
}

#[test]
fn an_edit_is_not_blamed_for_what_the_old_code_does_too() {
    for (file, from, to) in [
        ("veteran.lua", "period = 30", "period = 9"),
        ("sharp.lua", "extra = 20", "extra = 9"),
    ] {
        let workspace = duel();
        let script = workspace
            .read("duel/sharp.lua")
            .replace(COUNT, &failing_from(30));
        workspace.write("duel/sharp.lua", script);
        let play = Play::start(workspace, &[]);
        play.edit(file, from, to);
        play.seek(60);
        assert_eq!(
            (play.tick(), &play.last_note()["kind"]),
            (60, &json!("failed")),
            "{file}"
        );
    }
}

#[test]
fn a_tune_that_breaks_another_files_bonus_is_undone() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", COUNT, "assert(self.params.extra > 0)");
    play.edit(
        "veteran.lua",
        "ranks(",
        "tune('sharp', { with = { extra = 0 } }) ranks(",
    );
    play.seek(40);
    assert_eq!(
        (play.tick(), &play.last_note()["kind"]),
        (0, &json!("undone"))
    );
    assert_eq!(play.next_hit(), 60);
}

#[test]
fn the_line_to_copy_does_what_the_live_value_did() {
    let play = Play::start(duel(), &[]);
    play.call("set", json!({ "key": "duel.sharp.extra", "value": "60" }));
    assert_eq!(play.next_hit(), 80);
    let groups = play.call("knobs", json!({}));
    let line = groups
        .as_array()
        .unwrap()
        .iter()
        .find_map(|it| it["line"].as_str())
        .unwrap();
    play.call("set", json!({ "key": "duel.sharp.extra" }));
    assert_eq!(play.next_hit(), 60);
    play.edit("veteran.lua", "ranks(", &format!("{line}\nranks("));
    assert_eq!(play.next_hit(), 80);
}

#[test]
fn a_live_value_does_not_stop_its_param_from_being_renamed() {
    let play = Play::start(duel(), &["--set", "duel.sharp.extra=60"]);
    let note = play.edit("sharp.lua", "extra", "more");
    assert!(
        note.to_string()
            .contains("`duel.sharp.extra` is no longer set"),
        "{note}"
    );
    assert_eq!(play.next_hit(), 60);
}

#[test]
fn a_pack_that_is_broken_at_the_start_loads_once_it_is_fixed() {
    let workspace = duel();
    workspace.write("duel/new.lua", "\nbonus(");
    let play = Play::start(workspace, &[]);
    assert_eq!(play.frame()["broken"][0]["file"], "new.lua");
    assert!(play.workspace.read("stderr").contains("duel/new.lua:2"));
    play.refuses("step", json!({ "ticks": 1 }), "no battle");
    play.workspace.write("duel/new.lua", "-- mended");
    until("a battle", || {
        play.frame()["battle"].is_object().then_some(())
    });
    assert_eq!(play.next_hit(), 60);
}
