//! What a reload says has changed.

use crate::host::Game;

const SCRIPT: &str =
    "bonus('b', { params = { n = 1, by = { a = 1 } }, every = 10, tick = function() end })
    grant('b')
    rule('r', { params = { n = 1 } })
    enable('r', { n = 7 })";

/// The lines after the file's name.
fn changes(more: &str, from: &str, to: &str) -> Vec<String> {
    let script = format!("{SCRIPT}\n{more}");
    assert!(script.contains(from));
    Game::new(&script)
        .reload(&script.replace(from, to))
        .split_off(1)
}

#[test]
fn a_figure_is_named_with_its_old_and_new_value() {
    assert_eq!(changes("", "n = 1,", "n = 2,"), ["test.b: n 1 -> 2"]);
    assert_eq!(changes("", "a = 1", "a = 3"), ["test.b: by.a 1 -> 3"]);
    assert_eq!(changes("", "10", "20"), ["test.b: every 10 -> 20"]);
    assert_eq!(changes("", "n = 7", "n = 8"), ["test.r: n 7 -> 8"]);
    assert_eq!(
        changes("", "grant('b')", "grant('b', { with = { n = 4 } })"),
        ["test.b: n 1 -> 4"]
    );
    let ranks = "ranks(function(type) return type.id == 'tank' and { 50 } end)";
    assert_eq!(changes(ranks, "50", "60"), ["ranks of tank: [50] -> [60]"]);
}

#[test]
fn a_change_names_those_whom_it_reaches() {
    let tune = "tune('b', { to = 'tank', with = { n = 5 } })";
    assert_eq!(
        changes(tune, "n = 5", "n = 6"),
        ["test.b: n 5 -> 6 for tank"]
    );
    let tune = "tune('b', { rank = 2, with = { n = 5 } })";
    assert_eq!(
        changes(tune, "n = 1,", "n = 2,"),
        ["test.b: n 1 -> 2 for some ranks or factions"]
    );
}

#[test]
fn a_default_that_nobody_meets_is_said_to_be_overridden() {
    assert_eq!(
        changes("tune('b', { with = { n = 5 } })", "n = 1,", "n = 2,"),
        ["test.b: n stays 5: test/main.lua:5 sets it"]
    );
    assert_eq!(
        changes("", "{ n = 1 }", "{ n = 2 }"),
        ["test.r: n stays 7: test/main.lua:4 sets it"]
    );
}
