//! From `brevet new` to a zip, and on to `install`, `list` and `remove`.

mod bundles;
mod listing;
mod new;
mod several;
mod zipping;

use std::fs;

use crate::workspace::{Workspace, checkout};

/// A pack `name` in the folder `src/name`, where it is not found by name.
fn source(space: &Workspace, name: &str, version: &str, dependencies: &str) -> String {
    let manifest =
        format!("name = '{name}'\nversion = '{version}'\napi = 1\n[dependencies]\n{dependencies}");
    space.write(&format!("src/{name}/mod.toml"), manifest);
    format!("src/{name}")
}

fn installed(space: &Workspace) -> Vec<String> {
    let list = space.brevet(&["list", "--json"]).exits(0).json();
    let packs = list["installed"].as_array().unwrap().iter();
    packs
        .map(|it| format!("{} {}", it["name"], it["version"]).replace('"', ""))
        .collect()
}

#[test]
fn a_new_pack_reaches_a_friend_as_one_file() {
    let (author, friend) = (Workspace::new(), Workspace::new());
    author.brevet(&["new", "mine"]).exits(0);
    author.brevet(&["pack", "mine"]).exits(0);
    friend.write("gift.zip", fs::read(author.path("mine-1.0.0.zip")).unwrap());
    let battle = |space: &Workspace, pack| {
        space
            .brevet(&["run", pack, "--ticks", "200", "--json"])
            .exits(0)
            .json()
    };
    let original = battle(&author, "mine");
    assert!(original["units"].to_string().contains("mine.second_wind"));
    assert_eq!(battle(&friend, "gift.zip"), original);

    friend.brevet(&["install", "gift.zip"]).exits(0);
    fs::remove_file(friend.path("gift.zip")).unwrap();
    assert_eq!(battle(&friend, "mine"), original);
    assert!(friend.brevet(&["list"]).stdout.contains("installed"));
    friend.brevet(&["remove", "mine"]).exits(0);
    friend
        .brevet(&["run", "mine"])
        .exits(2)
        .says(&["cannot find the pack `mine`"]);
}

#[test]
fn a_failed_upgrade_leaves_the_old_version() {
    let space = Workspace::new();
    space
        .brevet(&["install", &source(&space, "a", "1.0.0", "")])
        .exits(0);
    let newer = source(&space, "a", "1.1.0", "");
    space
        .write("src/a/broken.lua", "grant('nothing')")
        .write("cut.zip", "PK\x03\x04");
    space
        .brevet(&["install", &newer])
        .exits(1)
        .says(&["a/broken.lua:1", "1.0.0 is still in place"]);
    space
        .brevet(&["install", "cut.zip"])
        .exits(1)
        .says(&["not a zip"]);
    space.brevet(&["install", "absent.zip"]).exits(2);
    assert_eq!(installed(&space), ["a 1.0.0"]);
    assert_eq!(fs::read_dir(space.path(".home/packs")).unwrap().count(), 1);

    space.write("src/a/broken.lua", "");
    space.brevet(&["install", &newer]).exits(0);
    assert_eq!(installed(&space), ["a 1.1.0"]);
}

#[test]
fn going_back_a_version_must_be_asked_for() {
    let space = Workspace::new();
    space
        .brevet(&["install", &source(&space, "a", "1.10.0", "")])
        .exits(0);
    let older = source(&space, "a", "1.9.0", "");
    space
        .brevet(&["install", &older])
        .exits(2)
        .says(&["--force"]);
    assert_eq!(installed(&space), ["a 1.10.0"]);
    space.brevet(&["install", &older, "--force"]).exits(0);
    assert_eq!(installed(&space), ["a 1.9.0"]);
}

#[test]
fn dependencies_are_installed_first_and_missed_when_they_go() {
    let space = Workspace::new();
    let top = source(
        &space,
        "top",
        "1.0.0",
        "base = { version = '1', path = '../base' }",
    );
    let base = source(&space, "base", "1.0.0", "");
    space
        .brevet(&["install", &top])
        .exits(1)
        .says(&["missing pack `base`", "install it first: brevet install"]);
    assert!(!space.path(".home").exists());
    space.brevet(&["install", &base]).exits(0);
    space.brevet(&["install", &top]).exits(0);
    space
        .brevet(&["remove", "BASE"])
        .exits(0)
        .says(&["`top` no longer loads"]);
}

#[test]
fn an_upgrade_does_not_break_an_installed_pack() {
    let space = Workspace::new();
    let base = source(&space, "base", "1.0.0", "");
    let top = source(&space, "top", "1.0.0", "base = '1'");
    space.brevet(&["install", &base, &top]).exits(0);

    let base = source(&space, "base", "2.0.0", "");
    space
        .brevet(&["install", &base])
        .exits(2)
        .says(&["`top` would no longer load", "--force"]);
    assert_eq!(installed(&space), ["base 1.0.0", "top 1.0.0"]);

    let top = source(&space, "top", "2.0.0", "base = '2'");
    space.brevet(&["install", &base, &top]).exits(0);
    assert_eq!(installed(&space), ["base 2.0.0", "top 2.0.0"]);

    let base = source(&space, "base", "3.0.0", "");
    space
        .brevet(&["install", &base, "--force"])
        .exits(0)
        .says(&["`top` no longer loads"]);
}

#[test]
fn only_an_installed_pack_can_be_removed() {
    let space = Workspace::new();
    space
        .brevet(&["install", &source(&space, "desert", "1.0.0", "")])
        .exits(0);
    space.write("precious.zip", "");
    space.brevet(&["remove", "../../precious"]).exits(2);
    assert!(space.path("precious.zip").exists());
    space.brevet(&["remove", "td"]).exits(2).says(&["built in"]);
    space
        .brevet(&["remove", "dessert"])
        .exits(2)
        .says(&["did you mean `desert`?"]);

    space.write(".home/packs/desert.zip", "damaged");
    assert_eq!(installed(&space), ["desert null"]);
    space.brevet(&["remove", "desert"]).exits(0);
    assert!(installed(&space).is_empty());
}

#[test]
fn a_store_of_a_newer_format_is_left_alone() {
    let space = Workspace::new();
    space.write(".home/format", "2");
    space
        .brevet(&["install", &source(&space, "a", "1.0.0", "")])
        .exits(2)
        .says(&["format `2`"]);
    assert!(!space.path(".home/packs").exists());
}

#[test]
fn shells_complete_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Workspace::new()
            .brevet(&["completions", shell])
            .exits(0)
            .stdout;
        assert!(
            script.contains("install") && script.contains("no-open"),
            "{shell}"
        );
    }
}

#[test]
fn a_zip_brings_the_dependencies_that_came_beside_it() {
    let space = Workspace::new();
    for (name, needs) in [("c", ""), ("b", "c = '1'"), ("a", "b = '1'")] {
        space
            .brevet(&["pack", &source(&space, name, "1.0.0", needs)])
            .exits(0);
    }
    fs::rename(space.path("c-1.0.0.zip"), space.path("src/c.zip")).unwrap();
    let install = || space.brevet(&["install", "a-1.0.0.zip"]);
    install().exits(1).says(&["missing pack `c`"]);
    assert!(installed(&space).is_empty());
    fs::rename(space.path("src/c.zip"), space.path("c.zip")).unwrap();
    install()
        .exits(0)
        .says(&["Installed b 1.0.0, which a needs"]);
    assert_eq!(installed(&space), ["a 1.0.0", "b 1.0.0", "c 1.0.0"]);

    // Other packs may need the one that is installed, so replacing it is left to the user.
    for (name, needs) in [("b", ""), ("a", "b = '2'")] {
        space
            .brevet(&["pack", &source(&space, name, "2.0.0", needs)])
            .exits(0);
    }
    let refusal = space.brevet(&["install", "a-2.0.0.zip"]).exits(1);
    refusal.says(&["install it first", "b-2.0.0.zip"]);
}

#[test]
fn an_install_waits_for_another_and_then_sees_what_that_did() {
    use std::io::{BufRead, BufReader};
    let space = Workspace::new();
    space
        .brevet(&["pack", &source(&space, "a", "2.0.0", "")])
        .exits(0);
    let older = source(&space, "a", "1.0.0", "");
    for (args, status, left) in [(["install", &older], 2, 1), (["remove", "a"], 0, 0)] {
        space.write(".home/lock", "");
        let lock = fs::File::create(space.path(".home/lock")).unwrap();
        lock.lock().unwrap();
        let mut command = space.command(&args);
        let mut waiting = command
            .stderr(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
        assert!(said.next().unwrap().unwrap().starts_with("Waiting"));
        space.write(
            ".home/packs/a.zip",
            fs::read(space.path("a-2.0.0.zip")).unwrap(),
        );
        drop(lock);
        assert_eq!(waiting.wait().unwrap().code(), Some(status));
        assert_eq!(installed(&space), ["a 2.0.0"][..left]);
    }
}

/// `store-1` was written by Brevet 1.0.0. Sentry gives quarry's tower of 200 hit points half as many again.
#[test]
fn a_store_of_format_1_opens_whole() {
    let space = Workspace::new();
    for file in ["format", "packs/quarry.zip", "packs/sentry.zip"] {
        let bytes = fs::read(checkout(&format!("tests/command/install/store-1/{file}")));
        space.write(&format!(".home/{file}"), bytes.unwrap());
    }
    assert_eq!(installed(&space), ["quarry 1.2.0", "Sentry 0.3.0"]);
    space
        .brevet(&["check", "sentry"])
        .exits(0)
        .says(&["No problems"]);
    let battle = space.brevet(&["run", "sentry", "--json"]).exits(0).json();
    assert_eq!(battle["units"][0]["max_hp"], 300);
    let tests = space.brevet(&["test", "sentry", "--json"]).exits(0).json();
    assert_eq!(tests["passed"], 1);
    space
        .brevet(&["remove", "quarry"])
        .exits(0)
        .says(&["`sentry` no longer loads"]);
}
