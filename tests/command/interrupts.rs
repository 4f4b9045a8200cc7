//! Ctrl-C and its like, sent to commands that the tests have started.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Command, Stdio};

use crate::play::client::until;
use crate::run::game;
use crate::workspace::Workspace;

struct Running {
    workspace: Workspace,
    child: Child,
}

/// The pack `long`: a battle that does not end, with a rule whose `tick` does this.
fn endless(tick: &str) -> Workspace {
    let scenario = "seconds = 80000\nhouse = [{ name = 'blue' }, { name = 'red' }]\n\
        unit = [{ house = 'blue', type = 'depot' }, { house = 'red', type = 'depot' }]";
    let rule = format!("rule('r', {{ every = 1, tick = function() {tick} end }}) enable('r')");
    let workspace = game();
    (workspace.pack("long", &["game"]))
        .write("long/scenarios/default.toml", scenario)
        .write("long/r.lua", rule);
    workspace
}

const WARNS_ONCE: &str = "if world.tick % 1e6 == 3 then warn('under way') end";
const CHATTERS: &str = "print(string.rep('x', 3000))";

impl Running {
    /// Nobody reads its standard output.
    fn start(workspace: Workspace, mut command: Command) -> Self {
        let errors = File::create(workspace.path("err.txt")).unwrap();
        let child = command
            .stdout(Stdio::piped())
            .stderr(errors)
            .spawn()
            .unwrap();
        Self { workspace, child }
    }

    fn brevet(workspace: Workspace, line: &str) -> Self {
        let command = workspace.command(&Vec::from_iter(line.split(' ')));
        Self::start(workspace, command)
    }

    fn says(&self, text: &str) {
        until(text, || {
            self.workspace.read("err.txt").contains(text).then_some(())
        });
    }

    /// Waits for its first byte of standard output.
    fn begins(&mut self) {
        self.child
            .stdout
            .as_mut()
            .unwrap()
            .read_exact(&mut [0])
            .unwrap();
    }

    fn send(&self, signal: &str) {
        let line = format!("kill -{signal} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &line])
                .status()
                .unwrap()
                .success()
        );
    }

    fn ends(&mut self) -> Option<i32> {
        until("the end", || self.child.try_wait().unwrap()).code()
    }

    /// The tick of its save, which must be whole and at the tick that it said.
    fn saved_tick(&self) -> u64 {
        let save = self.workspace.read("b.save");
        let body: serde_json::Value = serde_json::from_str(save.lines().nth(1).unwrap()).unwrap();
        let tick = body["runtime"]["state"]["tick"].as_u64().unwrap();
        self.says(&format!("Saved tick {tick} to b.save"));
        let resume = [
            "run",
            "long",
            "--resume",
            "b.save",
            "--ticks",
            &tick.to_string(),
        ];
        self.workspace.brevet(&resume).exits(0);
        tick
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn pipe(workspace: &Workspace) {
    let made = Command::new("mkfifo").arg(workspace.path("pipe")).status();
    assert!(made.unwrap().success());
}

#[test]
fn every_kind_of_run_stops_and_saves() {
    let kinds = [
        ("INT", ""),
        ("TERM", ""),
        ("INT", " --watch"),
        ("INT", " --verify"),
        ("INT", " --log log"),
    ];
    for (signal, flags) in kinds {
        let line = format!("run long --json --save b.save{flags}");
        let mut run = Running::brevet(endless(WARNS_ONCE), &line);
        run.says("under way");
        run.send(signal);
        assert_eq!(run.ends(), Some(0), "{signal} {flags}");
        assert!(run.saved_tick() >= 3);
        let result: serde_json::Value =
            serde_json::from_reader(run.child.stdout.take().unwrap()).unwrap();
        assert_eq!(result["finished"], false);
    }
}

#[test]
fn a_resumed_run_saves_over_its_source() {
    let workspace = endless(WARNS_ONCE);
    (workspace.brevet(&["run", "long", "--ticks", "2", "--save", "b.save"])).exits(0);
    let mut run = Running::brevet(workspace, "run long --resume b.save --save b.save");
    run.says("under way");
    run.send("INT");
    assert_eq!(run.ends(), Some(0));
    assert!(run.saved_tick() >= 3);
}

#[test]
fn an_interrupt_before_the_first_tick_saves_the_start_however_often_it_is_repeated() {
    let workspace = endless("");
    workspace.write("long/a.lua", "warn('loaded')");
    // The log has no reader, which holds the run up.
    pipe(&workspace);
    let mut run = Running::brevet(workspace, "run long --log pipe --save b.save");
    run.says("loaded");
    until("it to say that it saves", || {
        run.send("INT");
        let told = run.workspace.read("err.txt");
        told.contains("Saving the battle first.").then_some(())
    });
    run.ends();
    assert_eq!(run.saved_tick(), 0);
}

#[test]
fn output_that_nobody_reads_does_not_hold_up_the_save() {
    let workspace = endless(&format!("for _ = 1, 90 do {CHATTERS} end"));
    let mut run = Running::brevet(workspace, "run long --save b.save --log log");
    // The log is written before the account, and one tick's account is more than a pipe holds.
    let log = run.workspace.path("log");
    until("a tick", || {
        fs::read_to_string(&log).ok()?.contains("xxx").then_some(())
    });
    run.send("INT");
    assert_eq!(run.ends(), Some(0));
    assert!(run.saved_tick() >= 1);
}

#[test]
fn nor_does_a_log_that_nobody_reads() {
    let workspace = endless(&format!("for _ = 1, 90 do {CHATTERS} end"));
    pipe(&workspace);
    let mut run = Running::brevet(workspace, "run long --json --log pipe --save b.save");
    let mut log = File::open(run.workspace.path("pipe")).unwrap();
    log.read_exact(&mut [0; 3000]).unwrap();
    run.send("INT");
    assert_eq!(run.ends(), Some(0));
    assert!(run.saved_tick() >= 1);
}

#[test]
fn under_nohup_a_hang_up_is_ignored() {
    let workspace = endless("print(world.tick)");
    let line = [
        env!("CARGO_BIN_EXE_brevet"),
        "run",
        "long",
        "--watch",
        "--json",
    ];
    let command = workspace.program("nohup", &line);
    let run = Running::start(workspace, command);
    run.says("long.r: 1\n");
    run.send("HUP");
    let later = run.workspace.read("err.txt").lines().count() + 5;
    run.says(&format!("long.r: {later}\n"));
}

#[test]
fn a_command_with_nothing_to_save_ends_in_the_middle_of_its_work() {
    let workspace = endless("");
    workspace.write("long/a.lua", "warn('loaded')");
    let mut balance = Running::brevet(workspace, "balance long");
    balance.says("loaded");
    balance.send("TERM");
    assert_eq!(balance.ends(), None);

    let workspace = endless("");
    workspace.write("long/tests/a.lua", "test('a', function(t) t:ok(true) end)");
    workspace.write("long/tests/b.lua", "test('b', function(t) t:run(1e6) end)");
    let mut test = Running::brevet(workspace, "test long");
    test.begins();
    test.send("TERM");
    assert_eq!(test.ends(), None);
}
