//! Installing several packs at once: all of them, or none.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::{installed, source};
use crate::workspace::Workspace;

/// Every file of the store, with its bytes.
fn store(space: &Workspace) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = [".home", ".home/packs"].map(|it| fs::read_dir(space.path(it)).unwrap());
    let paths = entries.into_iter().flatten().map(|it| it.unwrap().path());
    paths.map(|it| (it.clone(), fs::read(it).ok())).collect()
}

#[test]
fn the_order_of_the_files_does_not_matter() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let space = Workspace::new();
        let packs = [("a", "b = '1'"), ("b", "c = '1'"), ("c", "")];
        let [x, y, z] = order.map(|it| source(&space, packs[it].0, "1.0.0", packs[it].1));
        space.brevet(&["install", &x, &y, &z, &x]).exits(0);
        assert_eq!(installed(&space), ["a 1.0.0", "b 1.0.0", "c 1.0.0"]);
    }
}

#[test]
fn packs_that_need_each_others_new_versions_are_upgraded_together() {
    let space = Workspace::new();
    for major in [1, 2] {
        let version = format!("{major}.0.0");
        let a = source(&space, "a", &version, &format!("b = '{major}'"));
        let b = source(&space, "b", &version, "");
        let said = space.brevet(&["install", &a, &b]).exits(0).stderr;
        assert!(!said.contains("warning"), "{said}");
    }
    assert_eq!(installed(&space), ["a 2.0.0", "b 2.0.0"]);
}

#[test]
fn one_faulty_file_stops_them_all() {
    let space = Workspace::new();
    let a = source(&space, "a", "1.0.0", "");
    space.brevet(&["pack", &a]).exits(0);
    space.brevet(&["install", &a]).exits(0);
    let before = store(&space);
    source(&space, "a", "2.0.0", "");
    space
        .pack("b", &[])
        .write("b/b.lua", "grant('nothing')")
        .write("cut.zip", "PK");
    for (other, status, why) in [
        ("b", 1, "b/b.lua:1"),
        ("cut.zip", 1, "not a zip"),
        ("absent.zip", 2, "cannot find"),
        ("a-1.0.0.zip", 2, "two different packs are named `a`"),
    ] {
        let refused = space.brevet(&["install", &a, other]).exits(status);
        refused.says(&[why, "Nothing was installed. a 1.0.0 is still in place"]);
        assert_eq!(store(&space), before);
    }
}

#[test]
fn a_write_that_fails_takes_back_those_before_it() {
    let space = Workspace::new();
    let [a, c] = ["a", "c"].map(|it| source(&space, it, "1.0.0", ""));
    space.brevet(&["install", &a, &c]).exits(0);
    let last = space.path(".home/packs/c.zip");
    let mut permissions = fs::metadata(&last).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(last, permissions).unwrap();
    let before = store(&space);
    let [a, b, c] = ["a", "b", "c"].map(|it| source(&space, it, "2.0.0", ""));
    let refused = space.brevet(&["install", &a, &b, &c]).exits(2);
    refused.says(&["c.zip", "read-only", "Nothing was installed"]);
    assert_eq!(store(&space), before);
}

#[test]
fn an_install_that_was_killed_half_way_is_taken_back_by_the_next_command() {
    let space = Workspace::new();
    space
        .brevet(&["install", &source(&space, "a", "1.0.0", "")])
        .exits(0);
    let (before, old) = (
        store(&space),
        fs::read(space.path(".home/packs/a.zip")).unwrap(),
    );
    // As if `a` had been upgraded and `b` added, and `c` had not been reached.
    let [a, b] = ["a", "b"].map(|it| source(&space, it, "2.0.0", ""));
    space.brevet(&["install", &a, &b]).exits(0);
    space
        .write(".home/undo/a.zip", old)
        .write(".home/undo/b.zip", "")
        .write(".home/undo/c.zip", "");
    space
        .brevet(&["check", "b"])
        .exits(2)
        .says(&["taken back", "cannot find the pack `b`"]);
    assert_eq!(store(&space), before);
}
