//! Large packs, and packs that have a great deal to say.

use serde_json::json;

use crate::play::client::{Play, until};
use crate::run::{game, logged};
use crate::workspace::Workspace;

/// The pack `big`, on top of `game`, whose script has a line for each number from 1.
fn big(lines: usize, line: impl Fn(usize) -> String) -> Workspace {
    let workspace = game();
    let script = Vec::from_iter((1..=lines).map(line)).join("\n");
    (workspace.pack("big", &["game"])).write("big/a.lua", script);
    workspace
}

fn length(list: &serde_json::Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn the_terminal_gets_fifty_problems_and_json_gets_all() {
    let workspace = big(2_000, |n| format!("bonus('b{n}', {{}})"));
    let output = workspace.brevet(&["check", "big", "--json"]).exits(0);
    assert_eq!(output.stderr.matches("nobody holds").count(), 50);
    assert_eq!(length(&output.json()["warnings"]), 2_000);
    output.says(&["Not shown: 1,950 more warnings.", "2,000 warnings"]);
}

#[test]
fn warnings_crowd_out_no_error() {
    let workspace = big(100, |n| match n {
        100 => "grant('nothing')".to_owned(),
        _ => format!("bonus('b{n}', {{}})"),
    });
    let output = workspace.brevet(&["check", "big"]).exits(1);
    output.says(&[
        "unknown bonus or rule `nothing`",
        "Not shown: 50 more warnings.",
    ]);
}

#[test]
fn among_thousands_of_slips_the_first_get_a_guess_and_all_are_reported() {
    let workspace = big(2_000, |n| {
        format!("bonus('bonus_{n}', {{}}) grant('bonsu_{n}')")
    });
    let output = workspace.brevet(&["run", "big", "--json"]).exits(1);
    let errors = &output.json()["errors"];
    assert_eq!(length(errors), 2_000);
    assert_eq!(errors[0]["help"], "did you mean `big.bonus_1`?");
    let guesses = errors.to_string().matches("did you mean").count();
    assert_eq!(guesses, 100);
    assert_eq!(errors[1_999]["line"], 2_000);
    output.says(&["Not shown: 1,950 more errors."]);
}

#[test]
fn check_says_when_it_stops_looking_for_slips() {
    let workspace = big(1_000, |n| {
        let body =
            format!("self.unit:add_status('on_{n}', 1) print(self.unit:has_status('off_{n}'))");
        format!("bonus('b{n}', {{ every = 1, tick = function(self) {body} end }}) grant('b{n}')")
    });
    (workspace.brevet(&["check", "big"]).exits(0)).says(&["too many names are unknown"]);
}

#[test]
fn a_long_chain_of_packs_loads_from_its_far_end() {
    let workspace = game();
    for n in 1..=300 {
        let next = if n < 300 {
            format!("p{}", n + 1)
        } else {
            "game".to_owned()
        };
        let script = format!("print({n}) override('game.edge', {{ priority = {n} }})");
        (workspace.pack(&format!("p{n}"), &[&next])).write(&format!("p{n}/a.lua"), script);
    }
    workspace.brevet(&["check", "p1"]).says(&["No problems"]);
    let run = ["run", "p1", "--ticks", "0", "--json", "--log", "log"];
    workspace.brevet(&run).exits(0);
    let prints = logged(&workspace.read("log"), "print");
    let order = prints.iter().map(|it| it["text"].as_str().unwrap());
    assert!(order.eq((1..=300).rev().map(|n| n.to_string())));
}

#[test]
fn explain_gives_each_of_thousands_of_modifiers_its_line() {
    let workspace = big(2_000, |n| {
        format!("bonus('b{n:04}', {{ stats = {{ max_hp = {{ add = 1 }} }} }}) grant('b{n:04}')")
    });
    let sheet = workspace.brevet(&["explain", "big", "--unit", "depot", "--json"]);
    let sheet = sheet.exits(0).json();
    let mut stats = sheet["stats"].as_array().unwrap().iter();
    let health = stats.find(|it| it["stat"] == "max_hp").unwrap();
    assert_eq!(health["value"], 2_100.0);
    let modifiers = health["modifiers"].as_array().unwrap().iter();
    assert!(
        modifiers
            .map(|it| it["line"].as_u64().unwrap())
            .eq(1..=2_000)
    );
}

#[test]
fn a_line_that_warns_at_every_tick_is_shown_ten_times_and_logged_always() {
    let workspace = big(1, |_| {
        "rule('r', { every = 1, tick = function() warn('at ' .. world.tick) end }) enable('r')"
            .into()
    });
    let output = workspace.brevet(&["run", "big", "--ticks", "30", "--log", "log"]);
    assert_eq!(output.stderr.matches("warning: at").count(), 10);
    assert_eq!(logged(&workspace.read("log"), "warning").len(), 30);
    output.exits(0).says(&["Not shown: 20 more problems"]);
}

#[test]
fn of_hundreds_of_failures_fifty_are_shown() {
    let workspace = big(200, |n| {
        format!("rule('r{n}', {{ every = 1, tick = function() error('no') end }}) enable('r{n}')")
    });
    let commands = [&["run"][..], &["balance", "--battles", "2"]];
    for command in commands {
        let output = workspace.brevet(&[command, &["big", "--ticks", "2", "--json"]].concat());
        assert_eq!(output.stderr.matches("failed: no").count(), 50);
        assert_eq!(length(&output.json()["errors"]), 200);
        output.exits(1).says(&["Not shown: 150 more failures."]);
    }
}

/// A rule that raises an event with 100 kB in it, ten times a tick.
const LOUD: &str = "event('shout', { fields = { 'text', 'more', 'n' } })
    local text = string.rep('x', 50000)
    rule('r', { every = 1, tick = function(self)
      for n = 1, 10 do self:emit('shout', { text = text, more = text, n = n }) end
    end }) enable('r')";

#[test]
fn the_page_keeps_a_large_event_without_its_bulk() {
    let play = Play::of("big", big(1, |_| LOUD.into()), &[]);
    play.call("step", json!({ "ticks": 1 }));
    let lines = until("the events", || {
        let lines = play.call("events", json!({ "topics": ["scripts"] }));
        (length(&lines) == 10).then_some(lines)
    });
    let line = play.call("event", json!({ "id": lines[0]["id"] }));
    assert!(line.to_string().len() < 1_000, "{line}");
    assert!(
        line["fields"]
            .as_array()
            .unwrap()
            .contains(&json!(["n", "10"]))
    );
}

#[test]
fn a_test_fails_before_its_events_fill_the_memory() {
    let workspace = big(1, |_| LOUD.into());
    workspace.write(
        "big/tests/a.lua",
        "test('long', function(t) t:run(1000) t:ok(true) end)",
    );
    let output = workspace.brevet(&["test", "big"]).exits(1);
    output.says(&["take over 256 MiB", "big.shout", "tests/a.lua:1"]);
}

#[test]
fn warnings_from_many_lines_make_fifty_notes_and_no_more() {
    let workspace = big(1, |_| {
        let warnings = "warn('hm')\n".repeat(80);
        format!("rule('r', {{ every = 1, tick = function() {warnings} end }}) enable('r')")
    });
    let play = Play::of("big", workspace, &[]);
    play.call("step", json!({ "ticks": 5 }));
    until("five ticks", || (play.tick() == 5).then_some(()));
    let notes = play.call("notes", json!({}));
    assert_eq!(notes[49]["id"], 50);
    assert!(
        notes[49]["title"]
            .as_str()
            .unwrap()
            .starts_with("More warnings")
    );
    assert_eq!(
        play.workspace.read("stderr").matches("warning: hm").count(),
        49
    );
}

#[test]
fn in_a_large_table_that_two_files_add_to_each_fault_has_its_line() {
    let workspace = big(0, |_| String::new());
    let unit =
        |n| format!("units.t{n} = {{ kind = 'vehicle', cost = 1, hp = 1, primary = 'w{n}' }}\n");
    workspace.write("big/data/a.toml", String::from_iter((1..=100).map(unit)));
    workspace.write(
        "big/data/b.toml",
        "units.t7.primary = 'gun'\nunits.T50.primary = 'later'",
    );
    let report = workspace
        .brevet(&["check", "big", "--json"])
        .exits(1)
        .json();
    let place = |it: &serde_json::Value| json!([it["file"], it["line"]]);
    let in_a = (1..=100).filter(|n| ![7, 50].contains(n));
    let wanted = (in_a.map(|n| json!(["data/a.toml", n]))).chain([json!(["data/b.toml", 2])]);
    assert!(
        report["errors"]
            .as_array()
            .unwrap()
            .iter()
            .map(place)
            .eq(wanted)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn thousands_of_grants_to_thousands_of_types_fit_in_memory() {
    // Listing each grant's types by name would take 36 million strings, or 2 GB.
    let workspace = big(1, |_| {
        "bonus('b', {}) for n = 1, 6000 do grant('b', { kind = 'vehicle' }) end".into()
    });
    let unit = |n| format!("units.t{n} = {{ kind = 'vehicle', cost = 1, hp = 1 }}\n");
    workspace.write("big/data/a.toml", String::from_iter((1..=6000).map(unit)));
    let line = "ulimit -v 1000000; exec \"$0\" explain big --unit t6000 --json";
    let capped = workspace.program("sh", &["-c", line, env!("CARGO_BIN_EXE_brevet")]);
    let sheet = crate::workspace::Output::of(capped).exits(0).json();
    assert_eq!(sheet["bonuses"][0]["name"], "big.b");
}
