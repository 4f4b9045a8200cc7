//! The `brevet` command, for a game that it knows only by a `game.toml`.

use serde_json::json;

use super::{joust, with_base};
use crate::workspace::Workspace;

const CONVOY: &str = r#"format = 1
name = "convoy"
ticks_per_second = 10
uses = ["damage_dealt", "unit.hp", "unit.heal", "range"]
factions = ["north", "south"]

[types.truck]
kind = "vehicle"
cost = 600
max_hp = 200
stats = { range = 4 }

[fields]
"unit.fuel" = { type = "whole", doc = "Litres left." }
"#;

/// With the pack `mine`, made for Convoy.
fn convoy() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("convoy.toml", CONVOY);
    workspace
        .brevet(&["new", "mine", "--game", "convoy.toml"])
        .exits(0);
    workspace
}

fn tick(body: &str) -> String {
    format!("bonus('b', {{ every = 1, tick = function(self)\n{body} end }}) grant('b')")
}

#[test]
fn a_new_pack_holds_the_description_and_needs_no_flag() {
    let workspace = convoy();
    assert_eq!(workspace.read("mine/game.toml"), CONVOY);
    workspace.write("mine/b.lua", tick("self.unit:heal(self.unit.fuel)"));
    workspace
        .brevet(&["check", "mine"])
        .exits(0)
        .says(&["No problems"]);

    std::fs::remove_dir_all(workspace.path("mine/.brevet")).unwrap();
    workspace.brevet(&["types", "mine"]).exits(0);
    let types = workspace.read("mine/.brevet/types/brevet.lua");
    assert!(
        types.contains("---@field fuel integer # Litres left.") && !types.contains("chronoshift")
    );

    workspace
        .brevet(&["pack", "mine"])
        .exits(0)
        .says(&["Tests: not run"]);
    workspace
        .brevet(&["install", "mine-1.0.0.zip"])
        .exits(0)
        .says(&["It is for `convoy`"]);
    assert_eq!(
        workspace.brevet(&["list", "--json"]).json()["installed"][0]["game"],
        "convoy"
    );
    for command in ["run", "play", "test", "balance"] {
        workspace
            .brevet(&[command, "mine"])
            .exits(2)
            .says(&["`mine` is for the game `convoy`"]);
    }
}

#[test]
fn scripts_are_held_to_the_games_words_types_and_factions() {
    let workspace = convoy();
    for (script, complaint) in [
        (tick("print(self.unit.fule)"), "did you mean `fuel`"),
        (tick("self.unit:move_to(1, 2)"), "move_to"),
        (
            "grant('std.extra_range', { to = 'mtnk' })".into(),
            "unknown unit type `mtnk`",
        ),
        ("grant('std.chain_lightning')".into(), "weapon_fired"),
    ] {
        workspace.write("mine/b.lua", script);
        workspace
            .brevet(&["check", "mine"])
            .exits(1)
            .says(&[complaint]);
    }
    workspace.write(
        "mine/b.lua",
        "grant('std.extra_range', { faction = 'nort' })",
    );
    workspace.brevet(&["check", "mine"]).says(&["north"]);
}

#[test]
fn the_flag_serves_a_pack_with_no_description_and_is_shipped_in_it() {
    let workspace = with_base();
    workspace.write(
        "joust.toml",
        joust(&workspace, &["describe"]).exits(0).stdout,
    );
    let with_flag = |args: &[&str]| workspace.brevet(&[args, &["--game", "joust.toml"]].concat());
    with_flag(&["check", "base"])
        .exits(0)
        .says(&["No problems"]);
    let args = ["explain", "base", "--unit", "knight", "--json"];
    assert_eq!(
        with_flag(&args).exits(0).json(),
        joust(&workspace, &args).json()
    );
    with_flag(&["pack", "base"]).exits(0);
    workspace.brevet(&["check", "base-1.0.0.zip"]).exits(0);
    workspace.write("base/game.toml", CONVOY);
    with_flag(&["check", "base"])
        .exits(1)
        .says(&["`base` is for the game `convoy`, and --game names `joust`"]);
}

#[test]
fn explain_works_a_stat_out_from_the_types_own_figure() {
    let workspace = convoy();
    workspace.write(
        "mine/b.lua",
        "bonus('b', { stats = { range = { percent = 50 } } }) grant('b', { faction = 'south' })",
    );
    let range = |faction| {
        let args = [
            "explain",
            "mine",
            "--unit",
            "truck",
            "--faction",
            faction,
            "--json",
        ];
        workspace.brevet(&args).exits(0).json()["stats"][0]["value"].take()
    };
    assert_eq!([range("north"), range("south")], [json!(4.0), json!(6.0)]);
}

#[test]
fn a_bad_description_is_refused_at_its_line() {
    let workspace = convoy();
    for (from, to, line, complaint) in [
        ("format = 1", "format = 2", ":1", "upgrade Brevet"),
        (
            "format = 1",
            "format = 0",
            ":1",
            "export it from the game again",
        ),
        ("format = 1", "", "", "must have `format = 1`"),
        ("\"convoy\"", "\"\"", ":2", "a game's name"),
        ("= 10", "= 0", ":3", "at least 1"),
        ("unit.heal", "unit.heel", ":4", "did you mean `unit.heal`"),
        ("factions", "faction", ":5", "did you mean `factions`"),
        ("cost = 600", "cost = 'much'", ":9", "cost"),
        ("max_hp", "maxhp", ":10", "did you mean `max_hp`"),
        ("\"whole\"", "\"hole\"", ":14", "did you mean `whole`"),
        (
            "\"unit.fuel\"",
            "\"fuel\"",
            ":14",
            "must start with `unit.`",
        ),
        (
            "[fields]",
            "[passes]\ndamage_dealt = ['victm']\n[fields]",
            ":14",
            "did you mean `victim`",
        ),
        (
            "[fields]",
            "[passes]\nrange = ['victim']\n[fields]",
            ":14",
            "unknown event `range`",
        ),
        ("[fields]", "[fields", ":13", "invalid TOML"),
    ] {
        workspace.write("mine/game.toml", CONVOY.replace(from, to));
        let place = format!("game.toml{line}\n");
        for command in ["check", "types", "run"] {
            workspace
                .brevet(&[command, "mine"])
                .exits(1)
                .says(&[&place, complaint]);
        }
    }
    let missing = workspace.brevet(&["check", "mine", "--game", "nowhere.toml"]);
    missing.exits(2).says(&["nowhere.toml"]);
}

#[test]
fn the_arenas_description_gives_the_arenas_words() {
    let workspace = Workspace::new();
    let own = workspace.brevet(&["describe"]).exits(0).stdout;
    workspace.write(
        "twin.toml",
        own.replace("name = \"arena\"", "name = \"twin\""),
    );
    workspace
        .brevet(&["check", "td", "ra", "--game", "twin.toml"])
        .exits(0);
    // `check` holds a pack's description against the game's own, word by word.
    workspace.pack("mine", &["td"]).write("mine/game.toml", own);
    workspace.brevet(&["check", "mine"]).exits(0);
}

#[test]
fn the_reference_says_which_of_std_the_game_cannot_use() {
    let workspace = convoy();
    let page = workspace.read("mine/.brevet/std.md");
    let (bonuses, rules) = page.split_once("\n## Rules").unwrap();
    let mut verdicts = Vec::new();
    for (part, call) in [(bonuses, "grant"), (rules, "enable")] {
        for section in part.split("### `").skip(1) {
            let name = section.split('`').next().unwrap();
            workspace.write("mine/b.lua", format!("{call}('{name}')"));
            let check = workspace.brevet(&["explain", "mine", "--unit", "truck"]);
            let is_refused = check.stdout.is_empty() || check.stderr.contains("does not offer");
            assert_eq!(
                section.contains("cannot use it"),
                is_refused,
                "{name}: {}",
                check.stderr
            );
            verdicts.push(is_refused);
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn a_word_of_another_game_is_needed_like_any_other() {
    let workspace = convoy();
    // Only the arena declares `house.computer`.
    let described = CONVOY.replace("uses = [", r#"uses = ["structure_sold", "#);
    workspace.write("mine/game.toml", described);
    workspace.write("mine/b.lua", "enable('std.refund')");
    let check = workspace.brevet(&["check", "mine"]);
    check.says(&["does not offer the word `house.computer`"]);

    workspace.write("mine/b.lua", "grant('std.veteran_mines')");
    let check = workspace.brevet(&["check", "mine"]).exits(1);
    check.says(&[
        "does not offer the word `mine_laid`",
        "`grant` at mine/b.lua:1",
    ]);
}

#[test]
fn a_pack_of_the_arena_is_named_as_the_cause() {
    let check = convoy().brevet(&["check", "mine", "td"]).exits(1);
    check.says(&["`td` is built in", "does not load in `convoy`"]);
}

#[test]
fn a_field_that_the_game_does_not_pass_is_found_and_left_out_of_the_reference() {
    let workspace = convoy();
    let passes = |fields: &str| format!("{CONVOY}[passes]\ndamage_dealt = [{fields}]");
    workspace.write("mine/game.toml", passes("'attacker', 'victim', 'amount'"));
    for (code, status, said) in [
        ("print(hit.target.hp)", 1, "`damage_dealt.target`"),
        ("hit.warhead = nil", 1, "`damage_dealt.warhead`"),
        ("print(hit.weapon)", 0, "always nil in this game"),
        ("print(hit.amount)", 0, "No problems"),
    ] {
        let before = format!("before = {{ damage_dealt = function(_, hit) {code} end }}");
        workspace.write(
            "mine/b.lua",
            format!("bonus('b', {{ {before} }}) grant('b')"),
        );
        let check = workspace.brevet(&["check", "mine"]);
        check.exits(status).says(&[said]);
    }
    workspace.brevet(&["types", "mine"]).exits(0);
    let reference = workspace.read("mine/.brevet/api.md");
    assert!(reference.contains("| `amount` |") && !reference.contains("| `warhead` |"));

    workspace.write("mine/game.toml", passes("'vicitm'"));
    let check = workspace.brevet(&["check", "mine"]).exits(1);
    check.says(&["`victim`", "Found 1 error"]);
}

#[test]
fn a_status_that_the_game_does_nothing_about_gets_a_warning() {
    let workspace = convoy();
    workspace.write("mine/b.lua", "grant('std.invulnerable')");
    let check = workspace.brevet(&["check", "mine"]).exits(0);
    check.says(&["does not offer the status `invulnerable`"]);
    workspace.write("mine/b.lua", tick("self.unit:add_status('dusty')"));
    workspace.brevet(&["check", "mine"]).says(&["No problems"]);
}

#[test]
fn a_built_in_pack_that_loads_is_not_blamed_for_another() {
    let workspace = Workspace::new();
    let own = workspace.brevet(&["describe"]).stdout;
    workspace.write(
        "twin.toml",
        own.replace("name = \"arena\"", "name = \"twin\""),
    );
    workspace.pack("mine", &["td"]);
    workspace.write("mine/b.lua", "grant('nope')");
    let check = workspace.brevet(&["check", "mine", "--game", "twin.toml"]);
    check.exits(1).says(&["mine/b.lua:1", "`nope`"]);
}
