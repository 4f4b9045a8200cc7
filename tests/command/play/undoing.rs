//! An undo takes back the guilty change, and no other.

use serde_json::{Value, json};

use super::client::{Play, duel, until};

const COUNT: &str = "self.state.hits = self.state.hits + 1";
const PICKY: &str = "assert(self.params.extra > 0, 'too little')";

fn picky() -> Play {
    let workspace = duel();
    let script = workspace.read("duel/sharp.lua").replace(COUNT, PICKY);
    workspace.write("duel/sharp.lua", script);
    Play::start(workspace, &[])
}

/// Plays until something is undone, and gives the lines of the note that say what went and stayed.
#[track_caller]
fn undone(play: &Play) -> Vec<String> {
    play.seek(play.tick() + 70);
    let note = play.last_note();
    assert_eq!(note["kind"], "undone", "{note}");
    let lines = note["lines"].as_array().unwrap();
    let told = lines[1..lines.len() - 1].iter().filter_map(Value::as_str);
    told.map(String::from).collect()
}

#[test]
fn later_values_and_saves_outlive_a_failing_save() {
    let play = Play::start(duel(), &[]);
    play.seek(20);
    play.edit("sharp.lua", COUNT, "error('boom')");
    for extra in 21..=40 {
        play.set("duel.sharp.extra", extra);
    }
    play.edit("data/units.toml", "damage = 100", "damage = 200");
    assert_eq!(
        undone(&play),
        [
            "Undone: the edit of duel/sharp.lua.",
            "Kept: changed duel/data/units.toml, set `duel.sharp.extra` to 40."
        ]
    );
    assert_eq!((play.tick(), play.next_hit()), (20, (200 + 40) / 2));

    // The file is still on disk, and comes in again with the next save of another.
    play.edit("data/units.toml", "damage = 200", "damage = 300");
    assert_eq!(undone(&play)[0], "Undone: the edit of duel/sharp.lua.");
    assert_eq!(play.next_hit(), (300 + 40) / 2);
}

#[test]
fn a_bad_value_is_undone_and_the_save_before_it_stays() {
    let play = picky();
    play.edit("sharp.lua", "hit.amount +", "2 * hit.amount +");
    for extra in [2, 1, 0, -1] {
        play.set("duel.sharp.extra", extra);
    }
    assert_eq!(undone(&play), ["Undone: setting `duel.sharp.extra` to 0."]);
    assert_eq!(play.next_hit(), (2 * 100 + 1) / 2);
}

#[test]
fn two_changes_that_each_bring_the_failure_go_together() {
    let play = picky();
    play.edit("sharp.lua", "extra = 20", "extra = 0");
    play.set("duel.pulse.period", 7);
    play.set("duel.sharp.extra", -5);
    assert_eq!(
        undone(&play),
        [
            "Undone: the edit of duel/sharp.lua.",
            "Undone: setting `duel.sharp.extra` to -5.",
            "Kept: set `duel.pulse.period` to 7."
        ]
    );
    assert_eq!(play.next_hit(), 60);
}

#[test]
fn a_change_that_was_kept_is_still_on_trial() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", COUNT, "error('boom')");
    play.edit("veteran.lua", "self.state.beats + 1", "error('bang')");
    assert_eq!(undone(&play)[0], "Undone: the edit of duel/sharp.lua.");
    assert_eq!(undone(&play), ["Undone: the edit of duel/veteran.lua."]);
    assert_eq!([play.next_hit(), play.next_hit()], [60, 60]);
}

#[test]
fn an_earlier_good_save_of_the_same_file_stays() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", "extra = 20", "extra = 40");
    play.edit("sharp.lua", COUNT, "error('boom')");
    assert_eq!(undone(&play), ["Undone: the edit of duel/sharp.lua."]);
    assert_eq!(play.next_hit(), 70);
}

#[test]
fn a_later_save_that_still_holds_the_fault_is_said_to_go_too() {
    let play = Play::start(duel(), &[]);
    play.edit("sharp.lua", COUNT, "error('boom')");
    play.edit("sharp.lua", "extra = 20", "extra = 40");
    assert!(undone(&play)[0].ends_with("and that file's later edits."));
    assert_eq!(play.next_hit(), 60);
}

#[test]
fn a_manifest_goes_with_the_script_that_needs_it() {
    let play = Play::start(duel(), &[]);
    play.edit("data/units.toml", "damage = 100", "damage = 200");
    play.edit(
        "veteran.lua",
        "ranks(",
        "assert(settings.loud == false) ranks(",
    );
    // These load only together.
    play.edit("mod.toml", "settings.loud", "settings.noisy");
    play.edit(
        "sharp.lua",
        "if settings.loud",
        "error('boom') if settings.noisy",
    );
    play.edit("veteran.lua", "settings.loud", "settings.noisy");
    assert_eq!(
        undone(&play),
        [
            "Undone: the edit of duel/mod.toml.",
            "Undone: the edit of duel/sharp.lua.",
            "Undone: the edit of duel/veteran.lua."
        ]
    );
    assert_eq!(play.next_hit(), 110);
}

#[test]
fn an_order_and_a_step_back_do_not_let_a_failing_save_off() {
    let play = Play::start(duel(), &[]);
    play.seek(25);
    play.edit("sharp.lua", COUNT, "error('boom')");
    play.seek(24);
    play.set("duel.sharp.extra", 40);
    play.call("input", json!({ "input": "set_hp", "unit": 2, "hp": 500 }));
    assert_eq!(undone(&play)[0], "Undone: the edit of duel/sharp.lua.");
    assert_eq!((play.tick(), play.hp(2), play.next_hit()), (24, 500, 70));
    let checksum = play.checksum();
    play.seek(0);
    play.seek(44);
    assert_eq!(play.checksum(), checksum);
}

#[test]
fn a_new_file_that_fails_as_it_is_swapped_in_is_undone_at_once() {
    let play = Play::start(duel(), &[]);
    let script = "bonus('new', { on = { gained = function() error('boom') end } }) grant('new')";
    play.workspace.write("duel/new.lua", script);
    let note = until("an undo", || {
        Some(play.last_note()).filter(|it| it["kind"] == "undone")
    });
    assert_eq!(note["lines"][1], "Undone: the edit of duel/new.lua.");
    assert_eq!(play.next_hit(), 60);
}
