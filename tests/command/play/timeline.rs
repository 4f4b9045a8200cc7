//! Going back, going on, and fighting the same battle twice.

use serde_json::{Value, json};

use super::client::{Play, duel};

#[test]
fn looking_and_rewinding_leave_the_battle_that_run_fights() {
    let play = Play::start(duel(), &[]);
    for tick in [70, 200, 10, 130] {
        play.seek(tick);
        play.call("panel", json!({ "house": 0 }));
        assert_eq!(play.eval("unit.max_hp", 1), "1000");
    }
    assert_eq!(
        play.frame()["battle"]["latest"],
        200,
        "a question drops no future"
    );
    let run = play
        .workspace
        .brevet(&["run", "duel", "--ticks", "130", "--json"]);
    assert_eq!(play.checksum(), run.exits(0).json()["checksum"]);
}

#[test]
fn inputs_values_console_lines_and_saves_all_replay() {
    let play = Play::start(duel(), &[]);
    let mut checksums = Vec::new();
    let mut at = |tick: u64, change: &dyn Fn() -> Value| {
        play.seek(tick);
        change();
        checksums.push((tick, play.checksum()));
    };
    let input = |input: Value| play.call("input", input);
    at(0, &|| {
        input(json!({ "input": "spawn", "type": "depot", "house": "red", "at": [20, 3] }))
    });
    at(30, &|| {
        play.call("set", json!({ "key": "duel.sharp.extra", "value": "2" }))
    });
    at(45, &|| play.eval("unit:add_xp(math.random(1000, 2000))", 1));
    at(60, &|| {
        play.edit("veteran.lua", "percent = 50", "percent = 10")
    });
    at(90, &|| {
        input(json!({ "input": "set_hp", "unit": 2, "hp": 999 }))
    });
    at(100, &|| {
        input(json!({ "input": "build", "house": 0, "type": "depot" }))
    });
    at(150, &|| Value::Null);
    for (tick, checksum) in checksums.iter().rev().chain(&checksums) {
        play.seek(*tick);
        assert_eq!(play.checksum(), *checksum, "at tick {tick}");
    }
    assert_eq!(play.next_hit(), (110 + 2) / 2);
}

#[test]
fn events_are_listed_once_however_often_they_are_played() {
    let play = Play::start(duel(), &[]);
    play.call(
        "input",
        json!({ "input": "set_rank", "unit": 1, "rank": 1 }),
    );
    let ticks = || {
        let lines = play.call(
            "events",
            json!({ "topics": ["hits", "promotions", "other"] }),
        );
        Vec::from_iter(
            lines
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (it["tick"].clone(), it["words"].clone())),
        )
    };
    play.seek(100);
    let first = ticks();
    for tick in [0, 100, 50, 0, 100] {
        play.seek(tick);
    }
    assert_eq!(ticks(), first);
    assert!(first.len() >= 10, "five shots and five hits");
}

#[test]
fn an_input_in_the_past_drops_later_ones_but_no_edit() {
    let play = Play::start(duel(), &[]);
    play.seek(60);
    play.call(
        "input",
        json!({ "input": "set_rank", "unit": 1, "rank": 1 }),
    );
    play.edit("sharp.lua", "extra = 20", "extra = 100");
    play.seek(20);
    assert_eq!(play.next_hit(), 60, "the past keeps its code");
    play.call("input", json!({ "input": "set_hp", "unit": 2, "hp": 1000 }));
    assert_eq!(play.frame()["battle"]["latest"], 40);
    assert_eq!([play.next_hit(), play.next_hit()], [100, 100]);
}

#[test]
fn a_save_in_the_past_keeps_later_inputs() {
    let play = Play::start(duel(), &[]);
    play.seek(60);
    play.call(
        "input",
        json!({ "input": "set_rank", "unit": 1, "rank": 1 }),
    );
    play.seek(40);
    play.edit("sharp.lua", "extra = 20", "extra = 50");
    assert_eq!(
        [play.next_hit(), play.next_hit()],
        [(100 + 50) / 2, (150 + 50) / 2]
    );
}

#[test]
fn a_price_handler_that_keeps_count_is_not_disturbed_by_the_sidebar() {
    let workspace = duel();
    let rule =
        "rule('dearer', { state = { asked = 0 }, before = { price_quoted = function(self, quote)
        self.state.asked = self.state.asked + 1
        quote.price = self.state.asked
    end } }) enable('dearer')";
    workspace.write("duel/dearer.lua", rule);
    let play = Play::start(workspace, &[]);
    let checksum = play.checksum();
    for _ in 0..2 {
        assert_eq!(
            play.call("panel", json!({ "house": 0 }))["offers"][0]["price"],
            1
        );
    }
    assert_eq!(play.checksum(), checksum);
}

#[test]
fn a_long_battle_thins_its_snapshots_and_still_reaches_every_tick() {
    let play = Play::start(duel(), &["--scenario", "quiet"]);
    play.seek(1234);
    let checksum = play.checksum();
    play.seek(10_000);
    assert!(play.call("history", json!({})).as_array().unwrap().len() <= 401);
    play.seek(1234);
    assert_eq!((play.tick(), play.checksum()), (1234, checksum));
}

#[test]
fn past_64_edits_the_beginning_is_forgotten() {
    let play = Play::start(duel(), &["--scenario", "quiet"]);
    let earliest = |edit: u64| {
        play.seek(edit * 10);
        play.call(
            "set",
            json!({ "key": "duel.sharp.extra", "value": edit.to_string() }),
        );
        play.frame()["battle"]["earliest"].as_u64().unwrap()
    };
    assert_eq!((1..=64).map(earliest).max(), Some(0));
    let first = earliest(65);
    assert!(first > 10, "the first edit was at tick 10");
    let checksum = play.checksum();
    play.seek(0);
    assert_eq!(play.tick(), first);
    play.seek(650);
    assert_eq!(play.checksum(), checksum);
}

#[test]
fn a_replay_finds_the_first_difference_and_repeats_the_inputs() {
    let play = Play::start(duel(), &[]);
    play.refuses(
        "compare",
        json!({ "against": "previous" }),
        "no edit to compare",
    );
    play.call("input", json!({ "input": "set_hp", "unit": 2, "hp": 600 }));
    play.seek(20);
    let first_hit = play.call("events", json!({ "topics": ["hits"] }))[0]["tick"]
        .as_u64()
        .unwrap();
    play.edit("sharp.lua", "extra = 20", "extra = 100");
    let report = play.compare("previous");
    assert_eq!(report["parting"]["tick"], first_hit);
    assert_eq!(
        report["parting"]["differences"],
        json!([["Tank #2, health", "540 / 1000", "500 / 1000"]])
    );
    // 600 HP take ten hits of 60, or six of 100.
    for (side, hits) in [(0, 10), (1, 6)] {
        let side = &report["sides"][side];
        assert_eq!(side["outcome"], "Victory for blue");
        assert_eq!(side["ticks"], first_hit + 20 * (hits - 1));
        assert_eq!(side["tallies"][0]["figures"], json!([1, 1, 600, 0]));
    }
    play.call("watch", json!({ "against": "previous", "tick": 0 }));
    assert_eq!((play.hp(2), play.next_hit()), (600, 100));
}

#[test]
fn a_replay_sets_shared_values_at_their_ticks() {
    let play = Play::start(duel(), &[]);
    play.seek(100);
    play.call("set", json!({ "key": "duel.sharp.extra", "value": "600" }));
    play.edit("veteran.lua", "period = 30", "period = 31");
    let report = play.compare("previous");
    assert!(report["parting"].is_null(), "a pulse cannot be seen");
    play.seek(1000);
    assert_eq!(report["sides"][0]["ticks"], play.tick());
    assert_eq!(
        play.compare("first")["parting"]["differences"][0][2],
        "650 / 1000"
    );
}
