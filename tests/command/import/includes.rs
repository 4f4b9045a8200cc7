//! Several files: named in the command, or included.

use super::{Imported, ONE_TANK};
use crate::workspace::Workspace;

#[test]
fn a_later_file_overrides_key_by_key_and_adds_to_lists() {
    let workspace = Workspace::new();
    workspace.write("rules.ini", format!("{ONE_TANK}Cost=1\nSpeed=1\n"));
    workspace.write(
        "map.ini",
        "[VehicleTypes]\n0=JEEP\n[TANK]\nCost=2\n[JEEP]:[TANK]\n",
    );
    let pack = Imported::with(workspace, &["rules.ini", "map.ini"]);
    assert_eq!(
        ["tank/cost", "tank/hp", "jeep/cost"].map(|it| pack.at(&format!("units/{it}"))),
        [2, 100, 2]
    );
    assert!(pack.notes().all(|it| it["topic"] != "repeat"));
}

#[test]
fn a_later_file_of_another_sort_is_reported() {
    let workspace = Workspace::new();
    workspace
        .write("rules.ini", ONE_TANK)
        .write("art.ini", "[TANK]\nCameo=TANKICON\n");
    Imported::with(workspace, &["rules.ini", "art.ini"]).noted("art.ini:1", "not a rules.ini");
}

#[test]
fn includes_load_afterwards_depth_first_as_windows_would_find_them() {
    let workspace = Workspace::new();
    let top = format!(
        "[#include]\n1=INI\\First.ini\n+=last.ini\n3=gone.ini\n{ONE_TANK}Cost=1\nSight=1\n"
    );
    workspace.write("mod/rules.ini", top);
    workspace.write(
        "mod/ini/first.INI",
        "[$Include]\n0=beside.ini\n1=rules.ini\n[TANK]\nCost=2\nSight=2\nStrength=2\n",
    );
    workspace.write("mod/ini/beside.ini", "[TANK]\nCost=3\nSight=3\njunk\n");
    workspace.write("mod/last.ini", "[TANK]\nCost=4\n");
    let pack = Imported::with(workspace, &["mod/rules.ini"]);
    assert_eq!(
        ["cost", "sight", "hp"].map(|it| pack.at(&format!("units/tank/{it}"))),
        [4, 3, 2]
    );
    pack.noted("mod/rules.ini:4", "not found");
    let has = |piece| {
        pack.notes()
            .any(|it| it["message"].as_str().unwrap().contains(piece))
    };
    assert!(has("`rules.ini` was read already") && has("`junk`"));
}

#[test]
fn an_include_cannot_leave_the_folder() {
    let workspace = Workspace::new();
    workspace.write("outside.ini", "[TANK]\nCost=666\n");
    workspace.write("mod/sub/inside.ini", "");
    let absolute = workspace.path("outside.ini").display().to_string();
    let mut names = vec![
        "../outside.ini",
        r"..\outside.ini",
        "sub/../../outside.ini",
        r"C:\outside.ini",
        &absolute,
    ];
    #[cfg(unix)]
    for (link, target, name) in [
        ("link.ini", "outside.ini", "link.ini"),
        ("up", "", "up/outside.ini"),
    ] {
        std::os::unix::fs::symlink(workspace.path(target), workspace.path("mod").join(link))
            .unwrap();
        names.push(name);
    }
    names.push("sub");
    let lines: String = names.iter().map(|name| format!("+={name}\n")).collect();
    workspace.write("mod/rules.ini", format!("[#include]\n{lines}{ONE_TANK}"));
    let pack = Imported::with(workspace, &["mod/rules.ini"]);
    assert_eq!(pack.at("units/tank/cost"), 0);
    for (line, name) in (2..).zip(names) {
        let problem = if name == "sub" {
            "not a file"
        } else {
            "outside the file's folder"
        };
        pack.noted(&format!("mod/rules.ini:{line}"), problem);
    }
}
