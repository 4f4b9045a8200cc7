//! `--resume` with no packs named: the save's own are found.

use std::fs;

use crate::run::{call, game, result};
use crate::workspace::{Workspace, checkout};

fn move_to(space: &Workspace, from: &str, to: &str) {
    fs::create_dir_all(space.path(to).parent().unwrap()).unwrap();
    fs::rename(space.path(from), space.path(to)).unwrap();
}

fn set_version(space: &Workspace, folder: &str, version: &str) {
    let manifest = format!("name = 'game'\nversion = '{version}'\napi = 1");
    space.write(&format!("{folder}/mod.toml"), manifest);
}

/// `game`, and `top`, which arms one side better and so changes how the battle goes.
fn two_packs() -> Workspace {
    let space = game();
    let script = "tune('game.edge', { to = 'tank', with = { percent = 50 } })";
    space.pack("top", &["game"]).write("top/top.lua", script);
    space
}

#[test]
fn a_save_finds_its_packs_where_they_were_from_any_folder() {
    let space = two_packs();
    move_to(&space, "top", "mods/first try");
    move_to(&space, "game", "mods/game");
    fs::create_dir(space.path("saves")).unwrap();
    let run = |more: &[&str]| {
        space
            .brevet(&[&["run", "mods/first try", "--json"], more].concat())
            .exits(0)
            .json()
    };
    let unbroken = run(&[]);
    run(&["--ticks", "20", "--save", "saves/a.save"]);
    assert_eq!(result(&space, "run --resume saves/a.save"), unbroken);

    move_to(&space, "mods", "moved/mods");
    move_to(&space, "saves", "moved/saves");
    let save = space.path("moved/saves/a.save");
    let elsewhere = Workspace::new().brevet(&["run", "--json", "--resume", save.to_str().unwrap()]);
    assert_eq!(elsewhere.exits(0).json(), unbroken);
}

#[test]
fn a_friend_is_told_what_is_missing_and_resumes_once_it_is_there() {
    let (author, friend) = (two_packs(), Workspace::new());
    let unbroken = result(&author, "run top");
    result(&author, "run top --ticks 20 --save a.save");
    call(&author, "pack top --bundle -o x.zip").exits(0);
    friend.write("in/a.save", fs::read(author.path("a.save")).unwrap());
    call(&friend, "run --resume in/a.save")
        .exits(2)
        .says(&["`game` 1.0.0, `top` 1.0.0"]);

    friend.write(
        "in/download (1).zip",
        fs::read(author.path("x.zip")).unwrap(),
    );
    assert_eq!(result(&friend, "run --resume in/a.save"), unbroken);
    friend.brevet(&["install", "in/download (1).zip"]).exits(0);
    fs::remove_file(friend.path("in/download (1).zip")).unwrap();
    assert_eq!(result(&friend, "run --resume in/a.save"), unbroken);
    call(&friend, "remove game").exits(0);
    let refused = call(&friend, "run --resume in/a.save")
        .exits(2)
        .says(&["`game` 1.0.0"]);
    assert!(!refused.stderr.contains("`top`"), "{}", refused.stderr);
}

#[test]
fn the_saved_version_is_preferred_and_only_a_compatible_one_stands_in() {
    let space = game();
    result(&space, "run game --ticks 20 --save a.save");
    call(&space, "pack game").exits(0);
    set_version(&space, "game", "1.1.0");
    let resume = || call(&space, "run --resume a.save --ticks 21");
    resume().exits(0).says(&["Resuming under game-1.0.0.zip."]);
    fs::remove_file(space.path("game-1.0.0.zip")).unwrap();
    resume()
        .exits(0)
        .says(&["had game 1.0.0, and goes on under 1.1.0"]);
    for version in ["0.9.0", "2.0.0"] {
        set_version(&space, "game", version);
        resume()
            .exits(2)
            .says(&["`game` 1.0.0 (the one at", version]);
        call(&space, "run game --resume a.save --ticks 21").exits(0);
    }
}

#[test]
fn a_dependency_is_taken_in_the_saved_version_too() {
    let space = two_packs();
    result(&space, "run top --ticks 20 --save a.save");
    call(&space, "pack game -o old.zip").exits(0);
    set_version(&space, "game", "1.1.0");
    let resumed = call(&space, "run --resume a.save --ticks 21").exits(0);
    resumed.says(&["Resuming under top, old.zip."]);
}

#[test]
fn a_pack_with_a_fault_is_not_taken_for_missing() {
    let space = game();
    result(&space, "run game --ticks 20 --save a.save");
    space.write(
        "game/mod.toml",
        "name = 'game'\nversion = '1.0.0'\napi = 1\nauthor = 'x'",
    );
    call(&space, "run --resume a.save")
        .exits(1)
        .says(&["game/mod.toml:4"]);
}

#[test]
fn built_in_packs_are_found_and_packs_are_still_required_without_a_save() {
    let space = Workspace::new();
    result(&space, "run examples --ticks 2 --save a.save");
    call(&space, "run --resume a.save --ticks 3")
        .exits(0)
        .says(&["Resuming under examples."]);
    call(&space, "run").exits(2).says(&["<PACK>"]);
}

#[test]
fn the_saves_of_the_first_release_find_their_packs() {
    for fixture in ["format-1", "format-1-busy"] {
        let (pack, space) = (
            checkout(&format!("tests/command/saves/{fixture}")),
            Workspace::new(),
        );
        let run =
            |args: &[&str]| space.brevet(&[&["run", "--json", "--ticks", "70"], args].concat());
        let save = format!("{pack}/battle.save");
        let named = run(&[&pack, "--resume", &save]).exits(0).json();
        assert_eq!(run(&["--resume", &save]).exits(0).json(), named);

        space.write("a.save", fs::read(&save).unwrap());
        run(&["--resume", "a.save"])
            .exits(2)
            .says(&["cannot find what the save needs", "` 1.0.0"]);
        space.brevet(&["install", &pack]).exits(0);
        assert_eq!(run(&["--resume", "a.save"]).exits(0).json(), named);
    }
}
