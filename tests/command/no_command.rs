//! The program with no command: in a pipe, in a script, and in a window of its own.

use crate::run::{call, game};
use crate::workspace::Workspace;

fn with_zip() -> Workspace {
    let space = game();
    let packed = space.brevet(&["pack", "game", "-o", "my game.zip"]);
    packed.exits(0);
    space
}

#[test]
fn in_a_pipe_no_arguments_give_the_help() {
    let space = game();
    space
        .brevet(&[])
        .exits(2)
        .says(&["Usage: brevet <COMMAND>"]);
    call(&space, "plya")
        .exits(2)
        .says(&["unrecognized subcommand", "play"]);
    // A command goes before a pack of its name.
    space.pack("list", &[]);
    assert!(call(&space, "list").exits(0).stdout.contains("built in"));
}

#[test]
fn in_a_pipe_a_zip_is_described_and_nothing_is_changed() {
    let space = with_zip();
    space.brevet(&["my game.zip"]).exits(0).says(&[
        "game 1.0.0",
        "brevet play \"my game.zip\"",
        "brevet install \"my game.zip\"",
    ]);
    assert!(!space.path(".home").exists());
    std::fs::rename(space.path("my game.zip"), space.path("Ca$h.zip")).unwrap();
    let quoted = if cfg!(unix) {
        "play 'Ca$h.zip'"
    } else {
        "play \"Ca$h.zip\""
    };
    call(&space, "Ca$h.zip").exits(0).says(&[quoted]);
    space.write("cut.zip", "PK");
    call(&space, "cut.zip").exits(1).says(&["not a zip"]);
}

/// `script`, of util-linux, runs a line of the shell on a terminal of its own.
#[cfg(target_os = "linux")]
mod on_a_terminal {
    use std::io::{Read, Write};
    use std::process::Stdio;

    use super::with_zip;
    use crate::workspace::Workspace;

    const CLOSE: &str = "Press Enter to close";

    /// Types each answer once its cue has been shown. Gives the exit status and all that was shown.
    fn converse(space: &Workspace, line: &str, answers: &[(&str, &str)]) -> (i32, String) {
        let mut command = space.program("script", &["-qec", line, "/dev/null"]);
        let line_env = [
            ("BREVET", env!("CARGO_BIN_EXE_brevet")),
            ("SHELL", "/bin/sh"),
            ("NO_COLOR", "1"),
        ];
        command.envs(line_env).env_remove("CI");
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let mut shown = Vec::new();
        for (cue, answer) in answers {
            let start = shown.len();
            while !shown[start..].ends_with(cue.as_bytes()) {
                let mut byte = [0];
                let read = screen.read_exact(&mut byte);
                assert!(
                    read.is_ok(),
                    "no `{cue}` in {}",
                    String::from_utf8_lossy(&shown)
                );
                shown.extend(byte);
            }
            keys.write_all(answer.as_bytes()).unwrap();
        }
        // Were it to ask more, it would get the end of its input, and the question would show.
        drop(keys);
        screen.read_to_end(&mut shown).unwrap();
        (
            child.wait().unwrap().code().unwrap(),
            String::from_utf8(shown).unwrap(),
        )
    }

    #[test]
    fn a_script_is_never_asked_anything() {
        let space = with_zip();
        for (line, status, said) in [
            ("\"$BREVET\"; exit $?", 2, "Usage:"),
            ("CI=true exec \"$BREVET\"", 2, "Usage:"),
            ("exec \"$BREVET\" </dev/null", 2, "Usage:"),
            ("\"$BREVET\" 'my game.zip'; exit $?", 0, "brevet play"),
            ("exec \"$BREVET\" list", 0, "built in"),
        ] {
            let (ended, shown) = converse(&space, line, &[]);
            assert!(
                ended == status && shown.contains(said) && !shown.contains("Enter"),
                "{line}: {shown}"
            );
        }
    }

    #[test]
    fn a_dropped_zip_is_installed_only_on_request() {
        let (space, line) = (with_zip(), "exec \"$BREVET\" 'my game.zip'");
        assert_eq!(converse(&space, line, &[("i to install", "\n")]).0, 0);
        assert!(!space.path(".home").exists());
        let answers = [
            ("i to install", "what?\n"),
            ("i to install", "I\n"),
            (CLOSE, "\n"),
        ];
        assert_eq!(converse(&space, line, &answers).0, 0);
        assert!(space.path(".home/packs/game.zip").exists());
    }

    #[test]
    fn a_path_may_be_dragged_in_as_macos_writes_it() {
        let answers = [("drag a pack", "my\\ game.zip \n"), ("i to install", "\n")];
        assert_eq!(converse(&with_zip(), "exec \"$BREVET\"", &answers).0, 0);
    }

    #[test]
    fn a_dropped_save_is_resumed() {
        let space = with_zip();
        let run = ["run", "my game.zip", "--ticks", "1", "--save", "a.save"];
        space.brevet(&run).exits(0);
        let line = "PATH=/nowhere exec \"$BREVET\" a.save";
        let (_, shown) = converse(&space, line, &[("Ctrl-C stops", "\u{3}")]);
        assert!(shown.contains("Resuming under my game.zip"), "{shown}");
    }

    #[test]
    fn an_error_stays_to_be_read() {
        let space = Workspace::new();
        space.write("photo.png", "");
        let (status, shown) = converse(&space, "exec \"$BREVET\" photo.png", &[(CLOSE, "\n")]);
        assert!(status == 1 && shown.contains("not a zip"), "{shown}");
    }

    #[test]
    fn a_double_click_offers_the_packs_that_can_be_played() {
        let space = with_zip();
        let answers = [
            ("drag a pack", "\"my game.zip\"\n"),
            ("i to install", "i\n"),
            (CLOSE, "\n"),
        ];
        let (_, shown) = converse(&space, "exec \"$BREVET\"", &answers);
        assert!(
            shown.contains("td 1.0.0") && !shown.contains("std 1.0.0"),
            "{shown}"
        );

        // With no `PATH`, no browser starts. Installed packs come first, and Ctrl-C ends the game.
        let answers = [("1  game 1.0.0", "1\n"), ("Ctrl-C stops", "\u{3}")];
        let (status, shown) = converse(&space, "PATH=/nowhere exec \"$BREVET\"", &answers);
        assert!(
            status == 0 && shown.contains("Playing at") && !shown.contains(CLOSE),
            "{shown}"
        );
    }
}
