//! What the panels are told.

use serde_json::{Value, json};

use super::client::{Play, duel};

fn with(files: &[(&str, &str)]) -> Play {
    let workspace = duel();
    for (file, text) in files {
        workspace.write(&format!("duel/{file}"), text);
    }
    Play::start(workspace, &[])
}

fn keeper(play: &Play, name: &str) -> (String, String) {
    let groups = play.call("knobs", json!({}));
    let mut groups = groups.as_array().unwrap().iter();
    let keeper = &groups.find(|it| it["name"] == name).unwrap()["keepers"][0];
    ["line", "advice"]
        .map(|key| keeper[key].as_str().unwrap().to_owned())
        .into()
}

fn sentences(play: &Play, search: Value) -> Vec<String> {
    let word = |it: &Value| it.as_str().or(it["label"].as_str()).unwrap().to_owned();
    let sentence = |line: &Value| line["words"].as_array().unwrap().iter().map(word).collect();
    let lines = play.call("events", search);
    lines.as_array().unwrap().iter().map(sentence).collect()
}

fn place(play: &Play, type_id: &str, house: &str, y: u32) {
    let at = [20, y];
    let spawn = json!({ "input": "spawn", "type": type_id, "house": house, "at": at });
    play.call("input", spawn);
}

#[test]
fn a_save_lists_each_file_once_and_what_changed_in_it() {
    let play = Play::start(duel(), &[]);
    let lines = |file, from, to| play.edit(file, from, to)["lines"].take();
    assert_eq!(
        lines("data/units.toml", "rof = 20", "rof = 25"),
        json!(["changed duel/data/units.toml", "weapons.gun.rof 20 -> 25"])
    );
    assert_eq!(
        lines("veteran.lua", "percent = 50", "percent = 10")[1],
        "duel.keen: stats.firepower.percent 50 -> 10"
    );
    assert_eq!(
        lines("scenarios/quiet.toml", "100000", "9"),
        json!(["changed duel/scenarios/quiet.toml"])
    );
    play.set("duel.sharp.extra", 60);
    play.set("duel.loud", false);
    assert_eq!(
        lines("sharp.lua", "extra = 20", "extra = 30")[1],
        "duel.sharp: extra stays 60: the value set for this run overrides it"
    );
    assert_eq!(
        lines("mod.toml", "default = false", "default = true")[1],
        "duel.loud stays false: the value set for this run overrides it"
    );
}

#[test]
fn a_line_pasted_where_the_page_says_keeps_the_value() {
    let play = with(&[(
        "zeal.lua",
        "tune('sharp', { with = { extra = 40 } })\n-- end",
    )]);
    play.set("duel.sharp.extra", "6e1");
    let (line, advice) = keeper(&play, "duel.sharp");
    assert_eq!(
        advice,
        "Paste this at the end of duel/zeal.lua. It must run after the `tune` at duel/zeal.lua:1, or that one wins."
    );
    play.call("set", json!({ "key": "duel.sharp.extra" }));
    assert_eq!(play.next_hit(), 70);
    play.edit("zeal.lua", "-- end", &line);
    assert_eq!(play.next_hit(), 80);

    play.set("duel.loud", true);
    let (line, advice) = keeper(&play, "duel");
    assert!(advice.ends_with("`[settings.loud]` in duel/mod.toml."));
    play.call("set", json!({ "key": "duel.loud" }));
    play.edit("mod.toml", "default = false", &line);
    assert_eq!(play.eval("settings.loud", 1), "true");
}

#[test]
fn a_table_is_copied_as_lua_however_it_was_typed() {
    let script = "bonus('by', { params = { a = {}, b = {}, c = false } }) grant('by')\n-- end";
    let play = with(&[("by.lua", script)]);
    play.set("duel.by.a", "[1, 2]");
    play.set("duel.by.b", "{ ['2tnk'] = 1 }");
    play.set("duel.by.c", "say \"hi\"");
    let (line, advice) = keeper(&play, "duel.by");
    assert_eq!(
        line,
        r#"tune("duel.by", { with = { a = { 1, 2 }, b = { ["2tnk"] = 1 }, c = "say \"hi\"" } })"#
    );
    assert_eq!(advice, "Paste this into any script of `duel`.");
    assert_eq!(play.edit("by.lua", "-- end", &line)["kind"], "reloaded");
}

#[test]
fn a_setting_of_a_zip_is_kept_by_a_command() {
    let workspace = duel();
    workspace
        .brevet(&["pack", "duel", "-o", "a b.zip"])
        .exits(0);
    let play = Play::of("a b.zip", workspace, &["--set", "duel.loud=true"]);
    let (line, advice) = keeper(&play, "duel");
    assert_eq!(line, r#"brevet play "a b.zip" --set duel.loud=true"#);
    assert!(advice.starts_with("No file of yours can keep it"));
    play.set("duel.sharp.extra", 1);
    assert!(
        keeper(&play, "duel.sharp")
            .1
            .ends_with("a pack of your own that depends on `duel`.")
    );
}

#[test]
fn a_number_in_the_filter_matches_only_that_number() {
    let play = Play::start(duel(), &[]);
    (0..11).for_each(|y| place(&play, "depot", "red", y));
    let found = |text| sentences(&play, json!({ "topics": ["other"], "text": text }));
    assert_eq!(found("#1 arrives"), ["Tank #1 arrives"]);
    assert_eq!(found("3 depot"), ["Depot #3 arrives"]);
    assert_eq!(found("depo").len(), 11);
}

#[test]
fn veterans_are_those_that_rose_by_any_system() {
    let levels = "bonus('levels', { progress = function(self, unit)
        local from = unit.xp // 100 * 100
        return { from = from, to = from + 100, next = 'a level' }
    end }) grant('levels', { to = 'tower' })
    enable('std.promotion', { xp = 10, into = { depot = 'fort' } })";
    let types = "[units.fort]\nname = 'Fort'\nkind = 'structure'\nhp = 9\ncost = 5
        [units.tower]\nkind = 'structure'\nhp = 9";
    let play = with(&[("levels.lua", levels), ("data/more.toml", types)]);
    for (type_id, y) in [("depot", 1), ("depot", 3), ("fort", 5)] {
        place(&play, type_id, "red", y);
    }
    let veterans = || {
        let listed = play.call("veterans", json!({}));
        let labels = listed.as_array().unwrap().iter();
        Vec::from_iter(labels.map(|it| it["who"]["label"].clone()))
    };
    play.seek(5);
    play.eval("unit:add_xp(10)", 3);
    play.eval("unit:add_xp(4)", 4);
    play.eval("unit:replace_with('fort')", 2);
    play.call(
        "input",
        json!({ "input": "set_rank", "unit": 1, "rank": 1 }),
    );
    assert_eq!(veterans(), ["Tank #1", "Fort #3"]);
    assert_eq!(
        play.call("unit", json!({ "id": 4 }))["progress"],
        json!({ "xp": 4, "from": 0, "to": 10, "next": "Fort" })
    );
    play.seek(4);
    assert!(veterans().is_empty());

    play.edit("levels.lua", "enable(", "-- enable(");
    place(&play, "tower", "red", 7);
    assert!(veterans().is_empty());
    play.eval("unit:add_xp(150)", 6);
    assert_eq!(veterans(), ["tower #6"]);
}

#[test]
fn the_sidebar_says_what_a_type_needs_and_what_a_sale_would_spare() {
    let types = "[units.tank]\nprerequisites = ['depot/statue']
        [units.depot]\nfactions = ['nod']
        [units.statue]\nname = 'Statue'\nkind = 'structure'\nhp = 9\nbuildable = false\ntags = ['unsellable']";
    let rules = "enable('std.unsellable')";
    let play = with(&[("data/zz.toml", types), ("rules.lua", rules)]);
    let sidebar = || play.call("panel", json!({ "house": 0 }));
    assert_eq!(
        sidebar()["withheld"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["type"] == "tank"),
        Some(
            &json!({ "type": "tank", "name": "Tank", "factions": [], "needs": ["Depot or Statue"] })
        )
    );
    for (type_id, y) in [("depot", 1), ("depot", 3), ("statue", 5)] {
        place(&play, type_id, "blue", y);
    }
    let (checksum, stocked) = (play.checksum(), sidebar());
    assert_eq!(stocked["offers"][0]["type"], "tank");
    assert_eq!(stocked["withheld"][0]["factions"], json!(["nod"]));
    assert_eq!(stocked["sale"]["sells"][1]["label"], "Depot #4");
    assert_eq!(stocked["sale"]["spares"][0]["label"], "Statue #5");
    assert_eq!(play.checksum(), checksum);

    play.call("input", json!({ "input": "fire_sale", "house": 0 }));
    assert_eq!(
        sentences(&play, json!({ "topics": ["economy"], "text": "holds" })),
        ["blue holds a fire sale, selling Depot ×2 and sparing Statue"]
    );
}

#[test]
fn the_console_shows_every_result() {
    let play = Play::start(duel(), &[]);
    assert_eq!(play.eval("unit.hp, nil, unit", 1), "1000, nil, tank#1");
    assert_eq!(play.eval("unit.target", 2), "nil");
    assert!(play.eval("local a = 1", 1).is_null());
    for _ in 0..2 {
        let answer = play.call("eval", json!({ "source": "unit:heal(-5)", "unit": 1 }));
        assert!(
            answer["printed"][0].to_string().contains("was ignored"),
            "{answer}"
        );
    }
}
