//! What stops an import, and the folder that it writes.

use super::ONE_TANK;
use crate::workspace::Workspace;

#[test]
fn a_file_that_is_not_a_rules_ini_is_told_so() {
    let picture: Vec<u8> = (0..=255).cycle().take(2000).collect();
    let files: [(&[u8], &str); 7] = [
        (b"", "no [sections]"),
        (b"Dear diary,\n", "no [sections]"),
        (&picture, "not text"),
        (b"[package]\nname = \"x\"\n", "no unit type"),
        (b"[E1]\nSequence=E1Sequence\nCameo=GIICON\n", "no unit type"),
        (b"[General]\nBuildSpeed=.7\n", "name that one first"),
        (b"[VehicleTypes]\n0=TANK\n", "odd.ini:2"),
    ];
    let workspace = Workspace::new();
    for (contents, cause) in files {
        workspace.write("odd.ini", contents);
        let output = workspace.brevet(&["import", "odd.ini", "-o", "pack"]);
        output.exits(2).says(&["odd.ini is not a rules.ini", cause]);
        assert!(!workspace.path("pack").exists());
    }
}

#[test]
fn a_missing_or_huge_file_or_a_folder_is_named() {
    let workspace = Workspace::new();
    workspace.write("mod/rules.ini", ONE_TANK);
    let huge = std::fs::File::create(workspace.path("huge.ini")).unwrap();
    huge.set_len(16 << 20).unwrap();
    for (file, cause) in [
        ("gone.ini", "cannot read"),
        ("mod", "is a folder"),
        ("huge.ini", "16 MiB"),
    ] {
        let output = workspace.brevet(&["import", "mod/rules.ini", file, "-o", "pack"]);
        output.exits(2).says(&[file, cause]);
    }
}

#[test]
fn nothing_is_overwritten() {
    let workspace = Workspace::new();
    workspace
        .write("rules.ini", ONE_TANK)
        .write("mine/.notes", "keep");
    for (folder, cause) in [("mine", "not an empty folder"), ("rules.ini", "is a file")] {
        workspace
            .brevet(&["import", "rules.ini", "-o", folder])
            .exits(2)
            .says(&[cause]);
    }
    assert_eq!(
        std::fs::read_dir(workspace.path("mine")).unwrap().count(),
        1
    );
    assert_eq!(workspace.read("rules.ini"), ONE_TANK);
}

#[test]
fn the_pack_is_named_after_a_new_or_empty_folder() {
    let workspace = Workspace::new();
    workspace.write("rules.ini", ONE_TANK);
    std::fs::create_dir_all(workspace.path("out/empty")).unwrap();
    for (folder, name) in [
        ("out/empty/.", "empty"),
        ("out/deep/My Mod v1.2/", "My-Mod-v1-2"),
    ] {
        workspace
            .brevet(&["import", "rules.ini", "-o", folder])
            .exits(0);
        let manifest = workspace.read(&format!("{folder}/mod.toml"));
        assert!(
            manifest.starts_with(&format!("name = \"{name}\"")),
            "{manifest}"
        );
    }
    for (folder, entries) in [("out/empty", 5), ("out/deep", 1)] {
        assert_eq!(
            std::fs::read_dir(workspace.path(folder)).unwrap().count(),
            entries
        );
    }
    for folder in ["std", "lib", "+++"] {
        workspace
            .brevet(&["import", "rules.ini", "-o", folder])
            .exits(2)
            .says(&["named after its folder"]);
        assert!(!workspace.path(folder).exists());
    }
}
