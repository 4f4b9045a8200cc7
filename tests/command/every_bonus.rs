//! Every shipped bonus, granted to every unit type at once, comes through a random melee.

use std::fs;

use crate::workspace::{Workspace, checkout};

/// The full names of the bonuses that a shipped pack's scripts define. Those that another bonus of
/// the file hands out are left to it.
fn bonuses_of(pack: &str, folder: &str) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(checkout(folder)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|it| it == "lua") {
            let source = fs::read_to_string(path).unwrap();
            let defined = source
                .lines()
                .filter_map(|line| line.strip_prefix("bonus(\"")?.split('"').next());
            let is_handed_out = |name: &&str| {
                let uses = [
                    format!("add_bonus(\"{name}\""),
                    format!("bonuses = {{ {name} ="),
                ];
                uses.iter().any(|it| source.contains(it))
            };
            let defined = defined.filter(|it| !is_handed_out(it));
            names.extend(defined.map(|name| format!("{pack}.{name}")));
        }
    }
    assert!(!names.is_empty(), "no bonuses in {folder}");
    names.sort();
    names
}

fn melee(dependencies: &[&str], bonuses: &[String]) {
    let grants: String = bonuses
        .iter()
        .map(|name| format!("grant(\"{name}\", {{}})\n"))
        .collect();
    let workspace = Workspace::new();
    workspace
        .pack("melee", dependencies)
        .write("melee/grants.lua", grants)
        .write("melee/bulk.lua", include_str!("every_bonus/bulk.lua"))
        .write("melee/data/odd.toml", include_str!("every_bonus/odd.toml"))
        .write("melee/tests/a.lua", include_str!("every_bonus/melee.lua"));
    workspace.brevet(&["test", "melee"]).exits(0);
}

/// The two bonuses that block hits would keep most of the others from ever running.
fn without_shields(mut bonuses: Vec<String>) -> Vec<String> {
    bonuses.retain(|name| name != "std.invulnerable" && name != "std.iron_curtain");
    bonuses
}

#[test]
fn all_at_once_in_ra() {
    melee(&["ra"], &bonuses_of("std", "scripts"));
}

#[test]
fn all_but_the_shields_in_ra() {
    melee(&["ra"], &without_shields(bonuses_of("std", "scripts")));
}

#[test]
fn all_but_the_shields_in_td_with_the_examples() {
    let mut bonuses = without_shields(bonuses_of("std", "scripts"));
    bonuses.extend(bonuses_of("examples", "mods/examples"));
    melee(&["td", "examples"], &bonuses);
}
