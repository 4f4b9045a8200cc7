//! `brevet run --watch`, followed through its log as another tool would.

use std::fs::{self, File};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::run::{game, logged};
use crate::workspace::Workspace;

struct Watching {
    workspace: Workspace,
    child: Child,
}

impl Watching {
    fn start(workspace: Workspace, more: &[&str]) -> Self {
        let mut command = workspace.command(&["run", "--watch", "--log", "log.jsonl"]);
        let file = |name| File::create(workspace.path(name)).unwrap();
        let child = command
            .args(more)
            .stdout(file("out.txt"))
            .stderr(file("err.txt"));
        let child = child.spawn().unwrap();
        Self { workspace, child }
    }

    fn lines(&self, event: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.workspace.path("log.jsonl"));
        logged(&log.unwrap_or_default(), event)
    }

    /// Waits for the log to hold what is wanted of an event's lines. The limit only ends a hang.
    #[track_caller]
    fn until(&self, event: &str, wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let began = Instant::now();
        loop {
            let lines = self.lines(event);
            if wanted(&lines) {
                return lines;
            }
            let waited = began.elapsed().as_secs();
            assert!(
                waited < 60,
                "no {event}: {}",
                self.workspace.read("err.txt")
            );
            sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn prints(&self, start: &str) -> Vec<Value> {
        let is_it = |line: &Value| line["text"].as_str().unwrap().starts_with(start);
        self.until("print", |lines| lines.last().is_some_and(is_it))
    }

    /// Presses Ctrl-C, and gives the `--json` document.
    #[cfg(unix)]
    fn interrupt(&mut self, status: i32) -> Value {
        let signal = format!("kill -INT {}", self.child.id());
        let mut shell = std::process::Command::new("sh");
        assert!(shell.args(["-c", &signal]).status().unwrap().success());
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        serde_json::from_str(&self.workspace.read("out.txt")).unwrap()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A rule that prints a word and a count that it keeps in its state.
fn counter(word: &str) -> String {
    format!(
        "rule('counter', {{ state = {{ n = 0 }}, every = 2, tick = function(self)\n\
         self.state.n = self.state.n + 1 print('{word} ' .. self.state.n) end }}) enable('counter')"
    )
}

/// The pack `mine`, on top of `game`, with a battle in which nobody fights.
fn truce(seconds: u32) -> Workspace {
    let scenario = format!(
        "seconds = {seconds}\nhouse = [{{ name = 'blue' }}, {{ name = 'red' }}]\n\
         unit = [{{ house = 'blue', type = 'depot' }}, {{ house = 'red', type = 'depot' }}]"
    );
    let workspace = game();
    (workspace.pack("mine", &["game"]))
        .write("mine/scenarios/default.toml", scenario)
        .write("mine/counter.lua", counter("old"));
    workspace
}

#[test]
fn a_save_changes_the_code_and_keeps_state_and_timers() {
    let watching = Watching::start(truce(3600), &["mine"]);
    watching.prints("old");
    watching.workspace.write("mine/counter.lua", counter("new"));
    for (line, count) in watching.prints("new").iter().zip(1..) {
        assert!(
            line["text"]
                .as_str()
                .unwrap()
                .ends_with(&format!(" {count}"))
        );
        assert_eq!(line["tick"], 2 * count);
    }
    let reloads = watching.lines("reloaded");
    assert_eq!(reloads.len(), 1);
    assert_eq!(reloads[0]["files"][0], "changed mine/counter.lua");
}

#[test]
fn a_bad_edit_is_refused_with_its_line_and_the_old_code_goes_on() {
    let watching = Watching::start(truce(3600), &["mine"]);
    watching.prints("old");
    let edits = [
        ("mine/extra.lua", "\nlocal = 1"),
        ("mine/extra.lua", "\ngrant('game.lucky', { to = 'tnak' })"),
        ("mine/data/more.toml", "[units.tank]\nhp = 'lots'"),
    ];
    for (round, (file, text)) in edits.into_iter().enumerate() {
        watching.workspace.write(file, text);
        let refusal = watching
            .until("reload_failed", |it| it.len() > round)
            .remove(round);
        assert!(
            file.ends_with(refusal["file"].as_str().unwrap()),
            "{refusal}"
        );
        assert_eq!(refusal["line"], 2);
        assert!(
            watching
                .workspace
                .read("err.txt")
                .contains(&format!("{file}:2"))
        );
        let printed = watching.lines("print").len();
        watching.until("print", |it| it.len() > printed);
        fs::remove_file(watching.workspace.path(file)).unwrap();
        watching.until("reloaded", |it| it.len() > round);
    }
    assert_eq!(watching.lines("match_started").len(), 1);
}

#[test]
fn a_pack_that_is_broken_at_the_start_runs_once_it_is_mended() {
    for (file, text) in [("mine/counter.lua", "rule("), ("mine/mod.toml", "name = ")] {
        let workspace = truce(3600);
        let good = workspace.read(file);
        workspace.write(file, text);
        let watching = Watching::start(workspace, &["mine"]);
        watching.until("reload_failed", |it| !it.is_empty());
        watching.workspace.write(file, good);
        watching.prints("old");
    }
}

#[test]
fn the_battle_starts_again_unless_ticks_are_given() {
    let watching = Watching::start(truce(1), &["mine"]);
    let mut limited = Watching::start(truce(1), &["mine", "--ticks", "500"]);
    watching.until("match_started", |it| it.len() == 2);
    assert_eq!(limited.child.wait().unwrap().code(), Some(0));
    assert_eq!(limited.lines("match_started").len(), 1);
}

#[test]
fn removing_a_living_units_type_waits_for_the_next_battle() {
    let workspace = truce(4);
    workspace.write(
        "mine/data/hut.toml",
        "[units.hut]\nkind = 'structure'\nhp = 1",
    );
    let scenario = workspace.read("mine/scenarios/default.toml");
    workspace.write(
        "mine/scenarios/default.toml",
        scenario.replace("depot", "hut"),
    );
    let watching = Watching::start(workspace, &["mine"]);
    watching.prints("old");
    watching
        .workspace
        .write("mine/scenarios/default.toml", scenario);
    watching.until("reloaded", |it| it.len() == 1);
    fs::remove_file(watching.workspace.path("mine/data/hut.toml")).unwrap();
    let reloads = watching.until("reloaded", |it| it.len() == 2);
    assert_eq!(reloads[1]["files"][0], "removed mine/data/hut.toml");
    watching.until("match_started", |it| it.len() > 1);
}

#[test]
#[cfg(unix)]
fn failures_are_still_counted_after_the_code_is_mended() {
    let workspace = truce(3600);
    workspace.write("mine/counter.lua", counter("' .. nil .. '"));
    let mut watching = Watching::start(workspace, &["mine", "--json"]);
    watching.until("script_error", |it| !it.is_empty());
    watching
        .workspace
        .write("mine/counter.lua", counter("mended"));
    let mended_at = watching.prints("mended")[0]["tick"].as_u64().unwrap();
    assert_eq!(watching.lines("script_error").len(), 1);
    let result = watching.interrupt(1);
    assert_eq!(result["errors"][0]["count"], mended_at / 2 - 1);
}

#[test]
#[cfg(unix)]
fn ctrl_c_ends_it_with_a_result_and_a_save() {
    let mut watching = Watching::start(truce(3600), &["mine", "--json", "--save", "out"]);
    watching.prints("old");
    let stopped = watching.interrupt(0);
    let resume = format!("run mine --resume out --ticks {}", stopped["ticks"]);
    assert_eq!(crate::run::result(&watching.workspace, &resume), stopped);
}

#[test]
fn an_edit_that_fails_in_play_is_undone() {
    let workspace = truce(600);
    workspace.write("mine/counter.lua", counter("old"));
    let watching = Watching::start(workspace, &["mine"]);
    watching.prints("old");
    let broken = counter("new").replace("n + 1", "n + {}");
    watching.workspace.write("mine/counter.lua", broken);
    let undone = watching.until("edit_undone", |lines| !lines.is_empty());
    assert_eq!(undone[0]["problems"][0]["file"], "counter.lua");
    let tick = undone[0]["tick"].as_u64().unwrap();
    let is_later = |line: &Value| line["tick"].as_u64() > Some(tick + 4);
    let prints = watching.until("print", |lines| lines.last().is_some_and(is_later));
    // It counts every other tick, as if nothing had happened.
    let last = prints.last().unwrap();
    assert_eq!(
        last["text"],
        format!("old {}", last["tick"].as_u64().unwrap().div_ceil(2))
    );
}
