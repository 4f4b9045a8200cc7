//! The packs that ship, and the Lua in the manual.

use std::fs;
use std::path::Path;

use crate::run::{call, result};
use crate::workspace::{Workspace, checkout};

/// The names in a folder of the checkout, sorted.
pub fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(checkout(folder)).unwrap();
    let names = entries.map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

pub fn packs() -> Vec<String> {
    let is_pack = |name: &String| Path::new(&checkout(&format!("mods/{name}/mod.toml"))).exists();
    names_in("mods").into_iter().filter(is_pack).collect()
}

#[test]
fn their_lua_tests_pass() {
    for pack in packs() {
        let folder = checkout(&format!("mods/{pack}"));
        let output = Workspace::new()
            .brevet(&["test", &folder, "--json"])
            .exits(0);
        assert_ne!(output.json()["passed"], 0, "{pack}");
    }
}

#[test]
fn check_has_nothing_to_say_of_them() {
    for pack in packs().iter().map(String::as_str).chain(["std"]) {
        let said = call(&Workspace::new(), &format!("check {pack}"))
            .exits(0)
            .stderr;
        assert!(!said.contains("warning:"), "{said}");
    }
}

/// The default scenarios are fought for their checksums, and the large ones are benchmarks.
#[test]
fn their_other_scenarios_run_with_no_script_error_or_warning() {
    for pack in packs() {
        for file in names_in(&format!("mods/{pack}/scenarios")) {
            let scenario = file.trim_end_matches(".toml");
            if scenario != "default" && !scenario.starts_with("large") {
                let line = format!("run {pack} --scenario {scenario} --json");
                let output = call(&Workspace::new(), &line).exits(0);
                assert!(!output.stderr.contains("warning:"), "{}", output.stderr);
                let result = output.json();
                assert_ne!(result["houses"][0]["damage"], 0, "{pack} {scenario}");
            }
        }
    }
}

#[test]
fn the_abilities_come_through_saves_and_reloads_and_each_battle_is_won() {
    for file in names_in("mods/classics/scenarios") {
        let scenario = file.trim_end_matches(".toml");
        let line = format!("run classics --scenario {scenario} --verify");
        let said = call(&Workspace::new(), &line).exits(0).stdout;
        assert!(said.contains(" wins at "), "{said}");
    }
}

/// After a change that is meant to alter battles: `BREVET_PIN=1 cargo test --test command pinned`.
#[test]
fn default_battles_end_on_their_pinned_checksums_across_a_save() {
    let file = checkout("tests/command/checksums.txt");
    let pinning = std::env::var_os("BREVET_PIN").is_some();
    let line = |pack: &String| {
        let workspace = Workspace::new();
        // Pins come from unbroken battles, so that a fault in saving cannot be pinned.
        let end = if pinning {
            result(&workspace, &format!("run {pack}"))
        } else {
            result(&workspace, &format!("run {pack} --ticks 333 --save out"));
            result(&workspace, &format!("run {pack} --resume out"))
        };
        format!("{pack} {}\n", end["checksum"].as_str().unwrap())
    };
    let checksums: String = packs().iter().map(line).collect();
    if pinning {
        fs::write(&file, &checksums).unwrap();
    }
    assert_eq!(
        checksums,
        fs::read_to_string(file).unwrap(),
        "if that is meant, see BREVET_PIN"
    );
}

/// Each ```lua block of a page, with the number of its first line.
fn lua_blocks(page: &str) -> Vec<(usize, String)> {
    let mut lines = page.lines().zip(1..);
    let mut blocks = Vec::new();
    while let Some((_, fence)) = lines.find(|(line, _)| line.trim() == "```lua") {
        let code = lines.by_ref().take_while(|(line, _)| line.trim() != "```");
        blocks.push((
            fence + 1,
            code.map(|(line, _)| format!("{line}\n")).collect(),
        ));
    }
    blocks
}

/// A block's place in its pack: the one that its first line names, as in `-- tests/medic.lua`.
fn file_of(line: usize, code: &str) -> String {
    let named = code
        .lines()
        .next()
        .and_then(|it| it.trim().strip_prefix("-- "));
    match named.filter(|it| it.ends_with(".lua") && !it.contains(' ')) {
        Some(path) if path.starts_with("tests/") || path.starts_with("lib/") => path.to_owned(),
        Some(path) => path.rsplit('/').next().unwrap().to_owned(),
        None => format!("line_{line:04}.lua"),
    }
}

/// A script runs in a pack of its own on top of `td`. A test runs with the page's earlier scripts.
#[test]
fn the_lua_in_the_manual_runs() {
    let pages = names_in("docs")
        .into_iter()
        .filter(|name| name.ends_with(".md"));
    let pages = pages
        .map(|name| format!("docs/{name}"))
        .chain(["README.md".to_owned()]);
    let (mut ran, mut faults) = (0, Vec::new());
    for page in pages {
        let blocks = lua_blocks(&fs::read_to_string(checkout(&page)).unwrap());
        for (at, (line, code)) in blocks.iter().enumerate() {
            let is_test = file_of(*line, code).starts_with("tests/");
            let workspace = Workspace::new();
            workspace.pack("my-pack", &["td"]);
            for (earlier, code) in &blocks[..=at] {
                let file = file_of(*earlier, code);
                let is_script = !file.contains('/');
                if earlier == line || file.contains("lib/") || is_test && is_script {
                    workspace.write(&format!("my-pack/{file}"), code);
                }
            }
            let output = call(
                &workspace,
                if is_test {
                    "test my-pack"
                } else {
                    "run my-pack --ticks 30"
                },
            );
            ran += 1;
            if output.status != Some(0) {
                faults.push(format!("{page}:{line}\n{}", output.stderr));
            }
        }
    }
    assert!(ran > 0 && faults.is_empty(), "{}", faults.join("\n"));
}
