//! The files that commands write, and those that they must leave alone.

use crate::run::{call, game, logged, result};

#[test]
fn a_resumed_log_goes_on() {
    let game = game();
    let events = |file| {
        let lines = game.read(file);
        let without_account = |line: &str| line.split(",\"account\"").next().unwrap().to_owned();
        lines.lines().map(without_account).collect::<Vec<_>>()
    };
    result(&game, "run game --ticks 90 --log unbroken");
    result(&game, "run game --ticks 40 --log parts --save half");
    let first_half = events("parts").len();
    result(&game, "run game --ticks 90 --log parts --resume half");
    assert!(first_half < events("parts").len());
    assert_eq!(events("parts"), events("unbroken"));

    // Going back is marked, even after a line that was left unfinished.
    let before = game.read("parts") + "{\"tick\":9";
    game.write("parts", &before);
    result(&game, "run game --ticks 50 --log parts --resume half");
    let after = game.read("parts");
    let added = after.strip_prefix(&(before + "\n")).unwrap();
    assert_eq!(logged(added, "resumed")[0]["tick"], 40);
}

#[test]
fn another_programs_file_is_kept_whatever_its_name() {
    let game = game();
    for (line, file, text) in [
        ("run game --save", "game.sav", "level 9"),
        ("run game --save", "game.SAVE", "{}"),
        ("run game --log", "notes.log", "buy milk"),
        (
            "run game --log",
            "clock.jsonl",
            "{\"tick\":1,\"price\":2}\n",
        ),
        ("balance game --html", "notes.html", "<p>Run brevet balance"),
        ("pack game -o", "game.zip", "PK"),
    ] {
        game.write(file, text);
        call(&game, &format!("{line} {file}"))
            .exits(2)
            .says(&[file]);
        assert_eq!(game.read(file), text);
    }
    game.write(".brevet/api.md", "My notes");
    call(&game, "types").exits(2).says(&["api.md"]);
    assert_eq!(game.read(".brevet/api.md"), "My notes");
}

#[cfg(unix)]
const WRITERS: [&str; 4] = [
    "run game --ticks 1 --save",
    "run game --ticks 1 --log",
    "balance game --battles 1 --ticks 1 --html",
    "pack game -o",
];

#[cfg(unix)]
#[test]
fn links_are_written_through_and_permissions_are_ordinary() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    for line in WRITERS {
        let game = game();
        let mode = |file| fs::metadata(game.path(file)).unwrap().permissions().mode() & 0o777;
        game.write("far/ordinary", "");
        symlink("far/out", game.path("link")).unwrap();
        call(&game, &format!("{line} link")).exits(0);
        assert_eq!(mode("far/out"), mode("far/ordinary"), "{line}");

        fs::set_permissions(game.path("far/out"), fs::Permissions::from_mode(0o640)).unwrap();
        call(&game, &format!("{line} link")).exits(0);
        assert!(game.path("link").is_symlink(), "{line}");
        assert_eq!(mode("far/out"), 0o640, "{line}");
        assert_eq!(fs::read_dir(game.path("far")).unwrap().count(), 2);
    }
}

#[cfg(unix)]
#[test]
fn a_path_that_cannot_be_written_is_found_before_the_battle() {
    let game = game();
    std::os::unix::fs::symlink("nowhere/out", game.path("astray")).unwrap();
    for line in &WRITERS[..3] {
        for path in ["astray", "folder/", &"long".repeat(100)] {
            let output = call(&game, &format!("{line} {path}")).exits(2);
            assert_eq!(output.says(&["cannot write"]).stdout, "", "{line} {path}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_to_a_full_disk_is_a_failure() {
    let game = game();
    game.write("rules.ini", "[General]\n[E1]\nStrength=50\nCost=100\n");
    let full = || std::fs::File::create("/dev/full").unwrap();
    for line in [
        "check game --json",
        "list",
        "list --json",
        "completions bash",
        "run game --json",
        "test game --json",
        "explain game --unit tank",
        "balance game --battles 1",
        "import rules.ini -o imported --game ra",
        "--help",
        "--version",
    ] {
        let mut command = game.command(&line.split(' ').collect::<Vec<_>>());
        let output = command.stdout(full()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(said.contains("cannot write"), "{line}: {said}");
    }
    let status = game.command(&["check", "game"]).stderr(full()).status();
    assert_eq!(status.unwrap().code(), Some(2));
}

/// A limit on the size of files stops the command at the definitions, which are written late.
#[cfg(unix)]
#[test]
fn a_new_pack_that_is_interrupted_leaves_nothing_in_the_way() {
    for exists in [false, true] {
        let game = game();
        if exists {
            std::fs::create_dir(game.path("mine")).unwrap();
        }
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            "ulimit -c 0; ulimit -f 16; \"$0\" new mine",
            env!("CARGO_BIN_EXE_brevet"),
        ]);
        shell
            .current_dir(game.path(""))
            .env("BREVET_HOME", game.path(".home"));
        assert!(!shell.output().unwrap().status.success());
        assert_eq!(game.path("mine").exists(), exists);
        assert!(!game.path("mine/mod.toml").exists());
        call(&game, "new mine").exits(0);
    }
}
