use crate::workspace::Workspace;

#[track_caller]
fn assert_sound(space: &Workspace, pack: &str) {
    let report = space.brevet(&["check", pack, "--json"]).exits(0).json();
    assert_eq!(report["warnings"], serde_json::json!([]), "{pack}");
    space.brevet(&["test", pack]).exits(0);
}

#[test]
fn the_starter_works_on_every_built_in_pack() {
    let space = Workspace::new();
    let list = space.brevet(&["list", "--json"]).json();
    for base in list["built_in"].as_array().unwrap() {
        let base = base["name"].as_str().unwrap();
        let pack = format!("on-{base}");
        space.brevet(&["new", &pack, "--on", base]).exits(0);
        assert_sound(&space, &pack);
        space.brevet(&["run", &pack, "--log", "log.jsonl"]).exits(0);
        assert!(
            space
                .read("log.jsonl")
                .contains(&format!("{pack}.second_wind")),
            "{base}"
        );
    }
}

#[test]
fn the_starter_works_on_another_starter() {
    for base in ["td", "std"] {
        let space = Workspace::new();
        space.brevet(&["new", "first", "--on", base]).exits(0);
        space.brevet(&["new", "second", "--on", "first"]).exits(0);
        assert_sound(&space, "second");
    }
}

#[test]
fn installing_a_copy_warns_that_changes_to_its_std_stay_behind() {
    let space = Workspace::new();
    space.brevet(&["new", "mine", "--copy", "td"]).exits(0);
    let output = space.brevet(&["install", "mine"]).exits(0);
    assert!(!output.stderr.contains("warning"), "{output:?}");
    let script = "mine/std/stealth.lua";
    space.write(script, space.read(script) + "-- changed");
    space
        .brevet(&["install", "mine"])
        .exits(0)
        .says(&["stealth.lua", "left behind"]);
}

#[test]
fn a_pack_is_named_after_its_folder_and_linked_to_a_base_elsewhere() {
    let space = Workspace::new();
    space.pack("base", &["td"]);
    space
        .brevet(&["new", "Mes mods/Été 2.0", "--on", "base"])
        .exits(0);
    let manifest = space.read("Mes mods/Été 2.0/mod.toml");
    assert!(manifest.contains("name = \"été-2-0\"") && manifest.contains("path = \"../../base\""));
    assert_sound(&space, "Mes mods/Été 2.0");
}

#[test]
fn a_copy_fights_like_the_original_until_its_std_is_changed() {
    let space = Workspace::new();
    space.brevet(&["new", "mine", "--copy", "td"]).exits(0);
    // This test sets `td.chem_buff`, which the copy must know by its new name.
    let tests = space
        .brevet(&["test", "mine", "--filter", "chem_buff"])
        .exits(0);
    assert!(tests.stdout.contains("1 passed"), "{tests:?}");
    let houses = |pack| {
        space
            .brevet(&["run", pack, "--ticks", "50", "--json"])
            .exits(0)
            .json()["houses"]
            .take()
    };
    assert_eq!(houses("mine"), houses("td"));
    space.write("mine/std/stealth.lua", "oops(");
    space
        .brevet(&["check", "mine"])
        .exits(1)
        .says(&["std/stealth.lua:1"]);
}

#[test]
fn a_refusal_writes_nothing() {
    let space = Workspace::new();
    space.write("taken/notes.txt", "mine");
    space
        .brevet(&["new", "taken"])
        .exits(2)
        .says(&["not an empty folder"]);
    space.brevet(&["new", "taken/notes.txt"]).exits(2);
    space.brevet(&["new", "td"]).exits(2).says(&["my-td"]);
    space.brevet(&["new", "lib"]).exits(2);
    space
        .brevet(&["new", "fine", "--on", "tdd"])
        .exits(2)
        .says(&["did you mean `td`?"]);
    assert_eq!(space.read("taken/notes.txt"), "mine");
    for folder in [".", "taken"] {
        assert_eq!(space.path(folder).read_dir().unwrap().count(), 1);
    }
}

#[test]
fn the_starter_on_td_fields_the_medium_tanks_of_the_tutorial() {
    let space = Workspace::new();
    space.brevet(&["new", "mine"]).exits(0);
    assert!(
        space
            .read("mine/scenarios/default.toml")
            .contains("type = \"mtnk\"")
    );
}
