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

#[test]
fn what_an_edit_drops_is_told_once_beside_what_it_changed() {
    let play = Play::start(duel(), &[]);
    play.seek(40);
    play.edit("veteran.lua", "pulse", "throb");
    let notes = play.call("notes", json!({}));
    let [reloaded, lost] = &notes.as_array().unwrap()[..] else {
        panic!("{notes}");
    };
    assert!(!reloaded.to_string().contains("not carried over"));
    assert_eq!(lost["kind"], "lost");
    let message = lost["problems"][0]["message"].as_str().unwrap();
    assert!(
        message.contains("duel.pulse") && message.ends_with("(2 holders)"),
        "{message}"
    );
    let lines = play.call(
        "events",
        json!({ "topics": ["scripts"], "text": "carried" }),
    );
    assert_eq!(lines.as_array().unwrap().len(), 1);
}

#[test]
fn each_ignored_command_is_told_once_with_its_line() {
    let play = Play::start(duel(), &[]);
    play.edit(
        "sharp.lua",
        COUNT,
        "self.unit:heal(-50) self.unit:remove_bonus('sharp')",
    );
    play.seek(70);
    let notes = play.call("notes", json!({}));
    let told = notes.as_array().unwrap()[1..].iter();
    let told = told.map(|it| json!([it["title"], it["problems"][0]["line"]]));
    assert_eq!(
        Vec::from_iter(told),
        ["heal", "remove_bonus"].map(|it| json!([format!("A script's `{it}` came to nothing"), 8]))
    );
}
