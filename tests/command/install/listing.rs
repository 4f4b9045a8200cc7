//! What `list` and `install` say of a pack: its credits, whether it is a library, and whether it loads.

use serde_json::{Value, json};

use super::source;
use crate::workspace::Workspace;

fn with_keys(space: &Workspace, name: &str, keys: &str) {
    let manifest = format!("name = '{name}'\nversion = '1.0.0'\napi = 1\n{keys}");
    space.write(&format!("{name}/mod.toml"), manifest);
}

fn row(space: &Workspace, list: &str, name: &str) -> Value {
    let lists = space.brevet(&["list", "--json"]).exits(0).json();
    let mut rows = lists[list].as_array().unwrap().iter();
    rows.find(|it| it["name"] == name).unwrap().clone()
}

#[test]
fn credits_are_listed_as_text() {
    let space = Workspace::new();
    let keys =
        "authors = ['One', \"Two\\u001b[2J\"]\nlicense = 'MIT'\nhomepage = 'https://example.org/a'";
    with_keys(&space, "a", keys);
    space.brevet(&["install", "a"]).exits(0);
    let credits = |row: Value| json!([row["authors"], row["license"], row["homepage"]]);
    assert_eq!(
        credits(row(&space, "installed", "a")),
        json!([["One", "Two\u{1b}[2J"], "MIT", "https://example.org/a"])
    );
    assert_eq!(
        credits(row(&space, "built_in", "td")),
        json!([[], null, null])
    );
    let shown = space.brevet(&["list"]).stdout;
    assert!(
        shown.contains(r"by One, Two\u{1b}[2J; license: MIT; https://example.org/a"),
        "{shown}"
    );
}

#[test]
fn faulty_credits_are_reported_at_their_lines() {
    let space = Workspace::new();
    for (keys, said) in [
        ("authors = 'One'", "list"),
        ("licence = 'MIT'", "did you mean `license`?"),
        ("homepage = 'example.org'", "https://"),
        ("homepage = 'file:///notes'", "not a web address"),
    ] {
        with_keys(&space, "a", keys);
        let checked = space.brevet(&["check", "a"]).exits(1);
        checked.says(&["a/mod.toml:4", said]);
    }
}

#[test]
fn a_library_needs_no_holders_and_is_not_for_playing() {
    let space = Workspace::new();
    space.write("kit/kit.lua", "bonus('spare', {})\nrule('idle', {})");
    with_keys(&space, "kit", "");
    let checked = space.brevet(&["check", "kit"]).exits(0);
    checked.says(&["nobody holds", "never enabled", "library = true"]);

    with_keys(&space, "kit", "library = true");
    space
        .brevet(&["check", "kit"])
        .exits(0)
        .says(&["No problems"]);
    space
        .brevet(&["run", "kit"])
        .exits(1)
        .says(&["`kit` is a library"]);
    for args in [&["install", "kit"][..], &["new", "copy", "--copy", "kit"]] {
        let said = space.brevet(args).exits(0).stderr;
        assert!(!said.contains("play"), "{said}");
    }
    assert_eq!(row(&space, "installed", "kit")["library"], true);
    assert_eq!(row(&space, "built_in", "std")["library"], true);
    assert_eq!(row(&space, "built_in", "td")["library"], false);
}

#[test]
fn the_advice_to_play_is_a_command_that_works() {
    let space = crate::run::game();
    let install = || space.brevet(&["install", "game"]).exits(0);
    install().says(&["Try: brevet play game\n"]);
    let [default, duel] =
        ["default", "duel"].map(|it| space.path(&format!("game/scenarios/{it}.toml")));
    std::fs::rename(default, &duel).unwrap();
    install().says(&["Try: brevet play game --scenario=duel\n"]);
    std::fs::remove_file(duel).unwrap();
    install().says(&["It has no scenario"]);
}

#[test]
fn a_pack_that_no_longer_loads_is_marked() {
    let space = Workspace::new();
    let (base, top) = (
        source(&space, "base", "1.0.0", ""),
        source(&space, "top", "1.0.0", "base = '1'"),
    );
    space
        .write("src/base/lib/sums.lua", "return {}")
        .write("src/top/top.lua", "require('base.lib.sums')");
    space.brevet(&["install", &base]).exits(0);
    space.brevet(&["install", &top]).exits(0);
    let problem = || row(&space, "installed", "top")["problem"].take();
    assert_eq!(problem(), Value::Null);
    assert!(!space.brevet(&["list"]).stdout.contains("broken"));

    std::fs::remove_file(space.path("src/base/lib/sums.lua")).unwrap();
    space.brevet(&["install", &base, "--force"]).exits(0);
    assert!(problem().as_str().unwrap().starts_with("top/top.lua:1"));
    space.brevet(&["remove", "base"]).exits(0);
    let shown = space.brevet(&["list"]).exits(0).stdout;
    assert!(
        shown.contains("(broken)") && shown.contains("missing pack `base`"),
        "{shown}"
    );

    // The built-in `examples` needs version 1 of `td`.
    space
        .brevet(&["install", &source(&space, "td", "2.0.0", "")])
        .exits(0);
    let problem = row(&space, "built_in", "examples")["problem"].to_string();
    assert!(problem.contains("wrong version of `td`"), "{problem}");
}
