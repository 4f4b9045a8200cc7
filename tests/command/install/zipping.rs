use std::fs;

use brevet::Pack;

use crate::workspace::Workspace;

#[test]
fn the_zip_depends_on_nothing_but_the_packs_own_text() {
    let (clean, messy) = (Workspace::new(), Workspace::new());
    for (space, script) in [
        (&clean, "-- one\n-- two\n"),
        (&messy, "\u{feff}-- one\r\n-- two\r\n"),
    ] {
        space
            .pack("a", &[])
            .write("a/a.lua", script)
            .write("a/art/icon.png", [0, 13, 10]);
    }
    for litter in [
        ".git/HEAD",
        ".DS_Store",
        "Thumbs.db",
        "a.lua~",
        "a.lua.bak",
        "art/.icon.swp",
    ] {
        messy.write(&format!("a/{litter}"), "x");
    }
    let script = fs::File::options()
        .write(true)
        .open(messy.path("a/a.lua"))
        .unwrap();
    script.set_modified(std::time::UNIX_EPOCH).unwrap();
    clean.brevet(&["pack", "a", "-o", "a.zip"]).exits(0);
    for _ in 0..2 {
        messy.brevet(&["pack", "a", "-o", "a/out/a.zip"]).exits(0);
        assert_eq!(
            fs::read(messy.path("a/out/a.zip")).unwrap(),
            fs::read(clean.path("a.zip")).unwrap()
        );
    }
    let files = Pack::read(clean.path("a.zip")).unwrap().contents().unwrap();
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        ["a.lua", "art/icon.png", "mod.toml"]
    );
    assert_eq!(files["art/icon.png"], [0, 13, 10]);
}

#[test]
fn paths_are_dropped_and_what_must_go_along_is_named() {
    let space = Workspace::new();
    let manifest = "name = 'a' # kept\nversion = '1.0.0'\napi = 1\n[dependencies]\nb = { path = '../b' }\n\
                    [dependencies.c]\nversion = '1'\npath = '../c'\n";
    space
        .pack("b", &[])
        .pack("c", &[])
        .write("a/mod.toml", manifest);
    space
        .brevet(&["pack", "a", "-o", "a.zip"])
        .exits(0)
        .says(&["`b` 1.0.0 is needed too"]);
    let pack = Pack::read(space.path("a.zip")).unwrap();
    let shipped = pack.text("mod.toml").unwrap();
    assert!(
        shipped.contains("# kept") && !shipped.contains("path"),
        "{shipped}"
    );
    space.brevet(&["check", "a.zip"]).exits(0);
}

#[test]
fn a_pack_that_fails_its_check_or_a_test_is_not_zipped() {
    let space = Workspace::new();
    space
        .pack("a", &["td"])
        .write("a/scenarios/x.toml", "secnods = 1");
    space
        .brevet(&["pack", "a", "-o", "a.zip"])
        .exits(1)
        .says(&["a/scenarios/x.toml:1"]);
    space.pack("b", &["td"]).write(
        "b/tests/t.lua",
        "test('sums', function(t) t:equal(1 + 1, 3) end)",
    );
    space
        .brevet(&["pack", "b", "-o", "a.zip"])
        .exits(1)
        .says(&["sums"]);
    assert!(!space.path("a.zip").exists());
}

#[test]
fn a_pack_that_needs_its_own_copy_of_std_is_not_zipped() {
    let space = Workspace::new();
    space.brevet(&["new", "mine", "--copy", "td"]).exits(0);
    space
        .write("mine/std/mine.lua", "bonus('only_here', {})")
        .write("mine/use.lua", "grant('std.only_here', { to = 'e1' })");
    space.brevet(&["check", "mine"]).exits(0);
    space
        .brevet(&["pack", "mine"])
        .exits(1)
        .says(&["your copy of `std` has changes", "mine/use.lua:1"]);
}

#[test]
fn another_file_is_overwritten_only_on_request() {
    let space = Workspace::new();
    space.pack("a", &[]).write("thesis.zip", "years of work");
    space
        .brevet(&["pack", "a", "-o", "thesis.zip"])
        .exits(2)
        .says(&["--force"]);
    space
        .brevet(&["pack", "a", "-o", "a"])
        .exits(2)
        .says(&["is a folder"]);
    assert_eq!(space.read("thesis.zip"), "years of work");
    space
        .brevet(&["pack", "a", "-o", "thesis.zip", "--force"])
        .exits(0);
    space.brevet(&["check", "thesis.zip"]).exits(0);
}
