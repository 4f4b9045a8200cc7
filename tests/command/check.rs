//! `brevet check` reports every problem in one go.

use crate::workspace::Workspace;

/// Where each problem of this severity is, as `pack/file:line`, sorted.
fn places(space: &Workspace, packs: &[&str], severity: &str) -> Vec<String> {
    let output = space.brevet(&[&["check", "--json"], packs].concat());
    let report = output.json();
    assert_eq!(report["ok"], output.status == Some(0));
    let place = |it: &serde_json::Value| {
        format!("{}/{}:{}", it["pack"], it["file"], it["line"]).replace('"', "")
    };
    let mut places: Vec<_> = report[severity]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect();
    places.sort();
    places
}

#[test]
fn faults_in_every_kind_of_file_come_together_and_once_each() {
    let space = Workspace::new();
    space
        .pack("a", &["td"])
        .write(
            "a/data/units.toml",
            "[units.e1]\nhpp = 1\n[units.e2]\nhp = 'many'",
        )
        .write(
            "a/one.lua",
            "bonus('x', {\non = { damage_delt = function() end } })\ngrant('x', { to = 'e1' })",
        )
        .write("a/two.lua", "\ngrant('std.stealth', { to = 'mtkn' })")
        .write("a/lib/unused.lua", "return {")
        .write("a/scenarios/other.toml", "\n\nsecnods = 1")
        .write("a/tests/t.lua", "test(");
    assert_eq!(
        places(&space, &["a"], "errors"),
        [
            "a/data/units.toml:2",
            "a/data/units.toml:4",
            "a/lib/unused.lua:1",
            "a/one.lua:2",
            "a/scenarios/other.toml:3",
            "a/tests/t.lua:1",
            "a/two.lua:2"
        ]
    );
    space.brevet(&["check", "a"]).exits(1).says(&[
        "error: unknown event `damage_delt`",
        "--> a/one.lua:2",
        "2 | on = { damage_delt",
        "= help: did you mean `damage_dealt`?",
        "7 errors",
    ]);
}

#[test]
fn a_broken_script_hides_no_fault_elsewhere_and_causes_none() {
    let space = Workspace::new();
    space
        .pack("a", &["td"])
        .write("a/broken.lua", "bonus('lost', {})\nx = = 1")
        .write(
            "a/grants.lua",
            "grant('lost', { to = 'e1' })\n\
             grant('std.stealth', { to = 'mtkn' })\n\
             grant('never_written', { to = 'e1' })\n\
             grant('std.stealth', { to = 'e1', kind = 'ship' })\n\
             bonus('idle', {})\n\
             bonus('late', { on = { kill = function(self) self:after(1, 'nope') end } })\n\
             grant('late', { to = 'e1' })",
        );
    assert_eq!(
        places(&space, &["a"], "errors"),
        [
            "a/broken.lua:2",
            "a/grants.lua:2",
            "a/grants.lua:3",
            "a/grants.lua:6"
        ]
    );
    assert_eq!(
        places(&space, &["a"], "warnings"),
        ["a/grants.lua:4", "a/grants.lua:5"]
    );
}

#[test]
fn unreadable_data_hides_no_fault_in_a_script_and_causes_none() {
    let space = Workspace::new();
    space
        .pack("a", &["td"])
        .write("a/data/d.toml", "[units.hovercar]\nhp = = 1")
        .write(
            "a/a.lua",
            "grant('std.stealth', { to = 'hovercar' })\ngrant('std.stealth', { to = 'mtkn' })",
        );
    assert_eq!(
        places(&space, &["a"], "errors"),
        ["a/a.lua:2", "a/data/d.toml:2"]
    );
}

#[test]
fn a_missing_pack_is_not_taken_for_the_one_that_needs_it() {
    let space = Workspace::new();
    space.pack("tanks", &["tanks2"]);
    space
        .brevet(&["check", "tanks"])
        .exits(1)
        .says(&["missing pack `tanks2`", "help: install it"]);
}

#[test]
fn a_missing_dependency_does_not_hide_syntax_errors() {
    let space = Workspace::new();
    space.pack("a", &["absent"]).write("a/a.lua", "if");
    assert_eq!(
        places(&space, &["a"], "errors"),
        ["a/a.lua:1", "a/mod.toml:5"]
    );
}

#[test]
fn every_scenario_is_held_to_the_data_even_if_a_script_is_broken() {
    let space = Workspace::new();
    let scenario = "[[house]]\nname = 'blue'\n[[unit]]\nhouse = 'blue'\ntype = 'mtkn'";
    space
        .pack("a", &["td"])
        .write("a/scenarios/other.toml", scenario);
    assert_eq!(
        places(&space, &["a"], "errors"),
        ["a/scenarios/other.toml:5"]
    );
    space.write("a/a.lua", "if");
    assert_eq!(
        places(&space, &["a"], "errors"),
        ["a/a.lua:1", "a/scenarios/other.toml:5"]
    );
}

#[test]
fn warnings_alone_pass() {
    let space = Workspace::new();
    for (pack, hp) in [("a", 60), ("b", 70)] {
        space
            .pack(pack, &["td"])
            .write(
                &format!("{pack}/data/d.toml"),
                format!("[units.e1]\nhp = {hp}"),
            )
            .write(
                &format!("{pack}/change.lua"),
                "override('std.stealth', { summary = 'Mine' })",
            );
    }
    space
        .write("a/idle.lua", "bonus('idle', {})")
        .write(
            "a/nobody.lua",
            "grant('std.stealth', { to = 'e1', kind = 'ship' })",
        )
        .write("a/scripts/lost.lua", "");
    space
        .brevet(&["check", "a", "b"])
        .exits(0)
        .says(&["5 warnings"]);
    assert_eq!(
        places(&space, &["a", "b"], "warnings"),
        [
            "a/idle.lua:1",
            "a/nobody.lua:1",
            "a/scripts/lost.lua:null",
            "b/change.lua:1",
            "b/data/d.toml:2"
        ]
    );
}

#[test]
fn two_packs_clash_if_they_tune_one_param_of_one_unit_differently() {
    let space = Workspace::new();
    let tuning = |to: &str, cells: u32| {
        format!("tune('std.extra_range', {{ to = '{to}', with = {{ cells = {cells} }} }})")
    };
    space.pack("a", &["td"]).write("a/t.lua", tuning("e2", 2));
    space.pack("b", &["td"]).write("b/t.lua", tuning("e2", 3));
    assert_eq!(places(&space, &["a", "b"], "warnings"), ["b/t.lua:1"]);
    for harmless in [tuning("e2", 2), tuning("arty", 3)] {
        space.write("b/t.lua", harmless);
        assert!(places(&space, &["a", "b"], "warnings").is_empty());
    }
    space.pack("b", &["a"]).write("b/t.lua", tuning("e2", 3));
    assert!(places(&space, &["a", "b"], "warnings").is_empty());
}

#[test]
fn building_to_sell_at_a_profit_is_warned_of() {
    let space = Workspace::new();
    let data = |soylent: u32, multiplier: f64| {
        format!(
            "[units.hut]\nkind = 'structure'\nhp = 1\ncost = 400\nprops.soylent = {soylent}\n\
             [units.plant]\nkind = 'structure'\nhp = 1\ncost = 10\ntags = ['factory_plant']\n\
             props.cost_multipliers.structure = {multiplier}"
        )
    };
    space.pack("a", &[]).write(
        "a/a.lua",
        "enable('std.soylent')\nenable('std.factory_plants')",
    );
    space.write("a/data/d.toml", data(400, 1.0));
    assert!(places(&space, &["a"], "warnings").is_empty());
    space.write("a/data/d.toml", data(401, 1.0));
    space.brevet(&["check", "a"]).exits(0).says(&[
        "`hut`",
        "profit",
        "400",
        "401",
        "a/data/d.toml:4",
    ]);
    space.write("a/data/d.toml", data(300, 0.5));
    space
        .brevet(&["check", "a"])
        .exits(0)
        .says(&["`hut`", "profit", "200", "300"]);
}

#[test]
fn a_setting_keeps_to_its_type_range_and_choices() {
    let space = Workspace::new();
    space.pack("a", &["td"]).write(
        "a/a.lua",
        "assert(settings.size == 3 and settings.mood == 'grim')",
    );
    let settings = "[settings]\nsize = { default = 1, type = 'whole', min = 1, max = 3 }\n\
                    mood = { default = 'calm', choices = ['calm', 'grim'] }";
    space.write("a/mod.toml", space.read("a/mod.toml") + settings);
    let run = |size: &str, mood: &str| {
        space.brevet(&[
            "run",
            "a",
            "--ticks",
            "1",
            "--set",
            &format!("a.size={size}"),
            "--set",
            &format!("a.mood={mood}"),
        ])
    };
    run("3", "grim").exits(0);
    for size in ["0", "4", "2.5", "nan", "big"] {
        run(size, "grim")
            .exits(2)
            .says(&["a whole number from 1 to 3"]);
    }
    run("3", "merry")
        .exits(2)
        .says(&["one of \"calm\", \"grim\""]);
}

#[test]
fn a_pack_that_is_not_there_is_the_callers_fault() {
    Workspace::new()
        .brevet(&["check", "absent"])
        .exits(2)
        .says(&["cannot find the pack `absent`"]);
}

#[test]
fn a_profit_counts_what_comes_with_a_structure() {
    let said = |depot: &str, grinder: bool| {
        let space = Workspace::new();
        let data = format!(
            "units.depot = {{ kind = 'structure', cost = 1000, hp = 1, {depot} }}
            units.truck = {{ kind = 'vehicle', cost = 800, hp = 1 }}
            units.mill = {{ kind = 'structure', cost = 10, hp = 1, grinder = {grinder} }}"
        );
        (space.pack("a", &[]).write("a/data/all.toml", data)).write(
            "a/main.lua",
            "enable('std.free_unit') enable('std.soylent') enable('std.unsellable')",
        );
        space.brevet(&["check", "a"]).exits(0).stderr
    };
    // The truck is ground up for half of its 800.
    let free = "props = { free_unit = 'truck', soylent = 700 }";
    for depot in [free, "crew = ['truck'], props = { soylent = 700 }"] {
        let warning = "it costs 1000 and sells for 1100 with the `truck`";
        assert!(said(depot, true).contains(warning), "{}", said(depot, true));
    }
    assert!(!said(free, false).contains("profit"));
    assert!(!said("tags = ['unsellable'], props = { soylent = 5000 }", true).contains("profit"));
}

#[test]
fn a_broken_manifest_hides_no_other_problem_and_causes_none() {
    let errors = |manifest: &str| {
        let space = Workspace::new();
        (space.write("a/mod.toml", manifest))
            .write(
                "a/main.lua",
                "grant('std.toughness', { to = 'mtnk' })\ngrant('nope')",
            )
            .write("a/data/units.toml", "[units.mtnk]\nhpp = 1")
            .write("a/lib/torn.lua", "local = 1");
        places(&space, &["a"], "errors")
    };
    let sound = "name = 'a'\nversion = '1.0.0'\napi = 1\n[dependencies]\ntd = '1'";
    for (good, bad, line) in [
        ("'1.0.0'", "'1.0'", 2),
        ("'a'", "“a”", 1),
        ("api = 1", "api = 1\nauthor = 'me'", 4),
    ] {
        let own = format!("a/mod.toml:{line}");
        let all = [
            "a/data/units.toml:2",
            "a/lib/torn.lua:1",
            "a/main.lua:2",
            &own,
        ];
        assert_eq!(errors(&sound.replace(good, bad)), all);
    }
    // Without its dependency every name of that would seem unknown.
    let without_td = errors(&sound.replace("td = '1'", "td = one"));
    assert_eq!(without_td, ["a/lib/torn.lua:1", "a/mod.toml:5"]);
}
