//! `pack --bundle`, and what becomes of the zip.

use std::fs;

use super::{installed, source};
use crate::workspace::Workspace;

/// Writes `file` for `friend`: a bundle of `name`, which wants this range of `maths`, and that version.
fn send(friend: &Workspace, file: &str, name: &str, range: &str, maths: &str) {
    let author = Workspace::new();
    source(&author, "maths", maths, "");
    let pack = source(&author, name, "1.0.0", &format!("maths = '{range}'"));
    author
        .brevet(&["pack", &pack, "--bundle", "-o", "out.zip"])
        .exits(0);
    friend.write(file, fs::read(author.path("out.zip")).unwrap());
}

/// `top` needs `game`, whose tanks have 100 hit points, and `kit`, which needs `maths`.
fn author() -> Workspace {
    let space = crate::run::game();
    let test = "test('sums', function(t) t:equal(require('maths.lib.sums').half, 50) end)";
    (space
        .pack("top", &["game", "kit"])
        .pack("kit", &["maths"])
        .pack("maths", &[]))
    .write("maths/lib/sums.lua", "return { half = 50 }")
    .write(
        "kit/kit.lua",
        "bonus('tough', { stats = { max_hp = { percent = require('maths.lib.sums').half } } })",
    )
    .write("kit/LICENSE", "Free to all.")
    .write("top/top.lua", "grant('kit.tough', { to = 'tank' })")
    .write("top/tests/sums.lua", test);
    space
}

fn first_max_hp(space: &Workspace, pack: &str) -> serde_json::Value {
    crate::run::result(space, &format!("run {pack} --ticks 1"))["units"][0]["max_hp"].take()
}

#[test]
fn a_bundle_runs_as_it_is_and_installs_all_its_packs() {
    let (author, friend) = (author(), Workspace::new());
    let packed = author.brevet(&["pack", "top", "--bundle"]).exits(0);
    assert!(!packed.stderr.contains("warning"), "{}", packed.stderr);
    packed.says(&["Bundled game 1.0.0", "Bundled kit", "Bundled maths"]);
    let bytes = fs::read(author.path("top-1.0.0.zip")).unwrap();
    friend.write("x.zip", &bytes);
    assert_eq!(first_max_hp(&friend, "x.zip"), 150);
    friend
        .brevet(&["check", "x.zip"])
        .exits(0)
        .says(&["No problems"]);
    assert_eq!(
        friend.brevet(&["test", "x.zip", "--json"]).exits(0).json()["passed"],
        1
    );
    friend
        .brevet(&["pack", "x.zip", "--bundle", "-o", "again.zip"])
        .exits(0);
    assert_eq!(fs::read(friend.path("again.zip")).unwrap(), bytes);

    friend.brevet(&["install", "x.zip"]).exits(0);
    fs::remove_file(friend.path("x.zip")).unwrap();
    assert_eq!(
        installed(&friend),
        ["game 1.0.0", "kit 1.0.0", "maths 1.0.0", "top 1.0.0"]
    );
    assert_eq!(first_max_hp(&friend, "top"), 150);
    let files = |name| {
        let pack = brevet::Pack::read(friend.path(&format!(".home/packs/{name}.zip")));
        Vec::from_iter(pack.unwrap().contents().unwrap().into_keys())
    };
    assert_eq!(files("top"), ["mod.toml", "tests/sums.lua", "top.lua"]);
    assert_eq!(files("kit"), ["LICENSE", "kit.lua", "mod.toml"]);
}

#[test]
fn an_unpacked_bundle_acts_like_its_zip() {
    let (author, friend) = (author(), Workspace::new());
    author
        .brevet(&["pack", "top", "--bundle", "-o", "x.zip"])
        .exits(0);
    let mut zip = zip::ZipArchive::new(fs::File::open(author.path("x.zip")).unwrap()).unwrap();
    zip.extract(friend.path("x")).unwrap();
    assert_eq!(first_max_hp(&friend, "x"), 150);
    friend
        .brevet(&["check", "x"])
        .exits(0)
        .says(&["No problems"]);
    friend
        .brevet(&["pack", "x", "--bundle", "-o", "x.zip"])
        .exits(0);
    assert_eq!(
        fs::read(friend.path("x.zip")).unwrap(),
        fs::read(author.path("x.zip")).unwrap()
    );
    friend.brevet(&["install", "x"]).exits(0);
    assert_eq!(installed(&friend).len(), 4);
}

#[test]
fn built_in_packs_stay_out_of_a_bundle() {
    let space = Workspace::new();
    space.pack("a", &["td"]);
    space.brevet(&["pack", "a", "-o", "plain.zip"]).exits(0);
    space
        .brevet(&["pack", "a", "-o", "all.zip", "--bundle"])
        .exits(0);
    assert_eq!(
        fs::read(space.path("all.zip")).unwrap(),
        fs::read(space.path("plain.zip")).unwrap()
    );
}

#[test]
fn a_bundle_that_could_not_be_installed_is_not_written() {
    let space = author();
    let pack = || space.brevet(&["pack", "top", "--bundle", "-o", "x.zip"]);
    space.write("kit/tests/cut.lua", "test(");
    pack().exits(1).says(&["kit/tests/cut.lua:1"]);
    space.write("kit/tests/cut.lua", "");

    // Each is within the limit of 4,096 files, and together they are not.
    for (pack, number) in ["kit", "maths"]
        .into_iter()
        .flat_map(|it| (0..2050).map(move |n| (it, n)))
    {
        space.write(&format!("{pack}/art/{number}.png"), "");
    }
    pack().exits(1).says(&["too many files"]);
    space.write("top/bundled/notes.txt", "");
    pack().exits(2).says(&["has its own `bundled`"]);
    assert!(!space.path("x.zip").exists());
}

#[test]
fn a_bundle_upgrades_a_dependency_and_never_takes_one_back_unasked() {
    let space = Workspace::new();
    send(&space, "a.zip", "a", "1", "1.1.0");
    send(&space, "b.zip", "b", "1", "1.2.0");
    let install = |file| space.brevet(&["install", file]).exits(0);
    install("a.zip").says(&["Installed maths 1.1.0, which a needs"]);
    install("b.zip").says(&["maths 1.2.0 in place of 1.1.0"]);
    install("a.zip").says(&["Kept maths 1.2.0"]);
    assert_eq!(installed(&space), ["a 1.0.0", "b 1.0.0", "maths 1.2.0"]);

    send(&space, "c.zip", "c", "=1.0.0", "1.0.0");
    space.brevet(&["check", "c.zip"]).exits(0);
    space
        .brevet(&["install", "c.zip"])
        .exits(1)
        .says(&["wrong version of `maths`", "--force"]);
    space.brevet(&["install", "c.zip", "--force"]).exits(0);
    assert_eq!(installed(&space)[2..], ["c 1.0.0", "maths 1.0.0"]);
}

#[test]
fn a_bundle_does_not_break_an_installed_pack_unasked() {
    let space = Workspace::new();
    send(&space, "a.zip", "a", "1", "1.0.0");
    send(&space, "b.zip", "b", "2", "2.0.0");
    space
        .brevet(&["install", "a.zip", "b.zip"])
        .exits(1)
        .says(&["wrong version of `maths`"]);
    space.brevet(&["install", "a.zip"]).exits(0);
    space
        .brevet(&["install", "b.zip"])
        .exits(2)
        .says(&["`a` would no longer load", "--force"]);
    assert_eq!(installed(&space), ["a 1.0.0", "maths 1.0.0"]);
    space
        .brevet(&["install", "b.zip", "--force"])
        .exits(0)
        .says(&["`a` no longer loads"]);
}

#[test]
fn of_two_bundles_the_newer_dependency_is_installed() {
    for files in [["a.zip", "b.zip"], ["b.zip", "a.zip"]] {
        let space = Workspace::new();
        send(&space, "a.zip", "a", "1", "1.10.0");
        send(&space, "b.zip", "b", "1", "1.9.0");
        space.brevet(&["install", files[0], files[1]]).exits(0);
        assert_eq!(installed(&space), ["a 1.0.0", "b 1.0.0", "maths 1.10.0"]);
    }
}

#[test]
fn of_two_bundles_an_older_dependency_serves_if_only_that_fits_both() {
    for files in [["a.zip", "b.zip"], ["b.zip", "a.zip"]] {
        let space = Workspace::new();
        send(&space, "a.zip", "a", "1", "1.0.0");
        send(&space, "b.zip", "b", "*", "2.0.0");
        space.brevet(&["check", files[0], files[1]]).exits(0);
        space.brevet(&["install", files[0], files[1]]).exits(0);
        assert_eq!(installed(&space), ["a 1.0.0", "b 1.0.0", "maths 1.0.0"]);
    }
}

#[test]
fn a_bundles_own_edit_of_a_library_does_not_change_the_packs_that_use_it() {
    let space = Workspace::new();
    send(&space, "a.zip", "a", "1", "1.0.0");
    space.brevet(&["install", "a.zip"]).exits(0);
    source(&space, "maths", "1.0.0", "");
    space.write("src/maths/lib/sums.lua", "return 1");
    for name in ["a", "b"] {
        let (pack, zip) = (
            source(&space, name, "1.0.0", "maths = '1'"),
            format!("edited-{name}.zip"),
        );
        space
            .brevet(&["pack", &pack, "--bundle", "-o", &zip])
            .exits(0);
    }
    let refused = space.brevet(&["install", "edited-b.zip"]).exits(2);
    refused.says(&["maths 1.0.0 differs from the installed one, which `a` uses"]);
    // Nobody else uses it, and then it is the same.
    space.brevet(&["install", "edited-a.zip"]).exits(0);
    space.brevet(&["install", "edited-b.zip"]).exits(0);
}

#[test]
fn a_pack_that_is_started_from_a_zip_finds_what_it_needs() {
    let (author, friend) = (author(), Workspace::new());
    author.brevet(&["pack", "top", "--bundle"]).exits(0);
    friend.write("got/x.zip", fs::read(author.path("top-1.0.0.zip")).unwrap());
    for (flag, pack) in [("--on", "built"), ("--copy", "copied")] {
        friend.brevet(&["new", pack, flag, "got/x.zip"]).exits(0);
        friend.brevet(&["check", pack]).exits(0);
    }
    fs::remove_file(friend.path("got/x.zip")).unwrap();
    assert_eq!(first_max_hp(&friend, "copied"), 150);
}
