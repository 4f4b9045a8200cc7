//! The game's one program, as a player and a modder use it.

use std::io::{BufRead, BufReader, Lines};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value as Json;
use tempfile::TempDir;

/// Cargo tells a test nothing of examples, and does not always build them.
static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let build = "build --locked --example convoy --message-format json-render-diagnostics";
    let messages = stdout(Command::new(env!("CARGO")).args(build.split(' ')));
    let mut messages = messages.lines().map(parse);
    let built = messages.find_map(|it| it["executable"].as_str().map(PathBuf::from));
    built.expect("Cargo names the program")
});

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [said, complaints] =
        [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{said}{complaints}");
    said
}

/// A folder with a copy of `pack` in it.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        fn copy(from: &Path, to: &Path) {
            std::fs::create_dir(to).unwrap();
            for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
                let (from, to) = (entry.path(), to.join(entry.file_name()));
                match from.is_dir() {
                    true => copy(&from, &to),
                    false => drop(std::fs::copy(from, to).unwrap()),
                }
            }
        }
        let folder = tempfile::tempdir().unwrap();
        copy(Path::new("pack"), &folder.path().join("pack"));
        Self(folder)
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(&*PROGRAM);
        command.args(args.split(' ')).current_dir(&self.0);
        command.env("BREVET_HOME", self.0.path().join("home"));
        command
    }

    fn run(&self, args: &str) -> String {
        stdout(&mut self.command(args))
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "no `{from}` in {file}");
        std::fs::write(self.0.path().join(file), text.replacen(from, to, 1)).unwrap();
    }
}

/// The game in its own loop, until this is dropped.
struct Running(Child, Lines<BufReader<ChildStderr>>);

impl Running {
    fn start(mut command: Command) -> Self {
        let command = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut first = String::new();
        let mut said = BufReader::new(child.stdout.as_mut().unwrap());
        said.read_line(&mut first).unwrap();
        assert!(first.starts_with("Watch at http://127.0.0.1:"), "{first}");
        let news = BufReader::new(child.stderr.take().unwrap()).lines();
        Self(child, news)
    }

    /// Fails if the match ends first.
    fn tells(&mut self, text: &str) {
        let mut lines = self
            .1
            .by_ref()
            .map(Result::unwrap)
            .inspect(|it| println!("{it}"));
        assert!(lines.any(|it| it.contains(text)), "no `{text}`");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_glue_is_under_350_lines() {
    let parts = std::fs::read_dir("src/glue").unwrap();
    let files = parts
        .map(|it| it.unwrap().path())
        .chain(["src/glue.rs".into()]);
    let count = |file| std::fs::read_to_string(file).unwrap().lines().count();
    let lines: usize = files.map(count).sum();
    assert!(lines < 350, "it has {lines}");
}

#[test]
fn the_packs_game_toml_is_current() {
    let desk = Desk::new();
    let advice = "run `convoy describe -o pack/game.toml`";
    assert_eq!(
        desk.run("describe"),
        desk.read("pack/game.toml"),
        "{advice}"
    );
}

#[test]
fn the_pack_passes_its_lua_tests_and_ships() {
    let desk = Desk::new();
    let results = parse(&desk.run("test pack --json"));
    assert!(results["passed"].as_u64() > Some(0) && results["failed"] == 0);
    desk.run("check pack");
    desk.run("pack pack -o shipped.zip");
    desk.run("run shipped.zip --ticks 10");
}

#[test]
fn a_new_pack_passes_its_test() {
    let desk = Desk::new();
    desk.run("install pack");
    desk.run("new drills --on convoy");
    assert_eq!(parse(&desk.run("test drills --json"))["passed"], 1);
}

#[test]
fn a_whole_match_is_the_same_through_saves_and_reloads() {
    let output = Desk::new().command("run pack --verify").output().unwrap();
    let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(report.contains("Verified: every tick"), "{report}");
    assert!(report.contains("reaches rank 2"), "{report}");
}

#[test]
fn balance_finds_that_a_convoy_with_no_fuel_is_slower() {
    let args = "balance pack --scenario dry_run --without convoy.spare_can --battles 3";
    let report = Desk::new().run(args);
    // The truck of rank 0 has fuel for 40 of its 60 cells, at 1.5 a second, and crawls at 0.5. With
    // a can it crawls 1 cell as it pours, and drives 10 more: 50 / 1.5 + 10 / 0.5 s. With none it
    // takes 40 / 1.5 + 20 / 0.5 s.
    let length = report.lines().find(|it| it.contains("Battle length"));
    let seconds = length
        .unwrap()
        .split_whitespace()
        .filter_map(|it| it.parse().ok());
    let seconds: Vec<f64> = seconds.collect();
    assert!((seconds[0] - 53.3).abs() < 0.3, "{report}");
    assert!((seconds[1] - 66.7).abs() < 0.3, "{report}");
}

#[test]
fn the_seed_varies_the_match() {
    let desk = Desk::new();
    let units = |seed| {
        parse(&desk.run(&format!("run pack --ticks 1 --json --seed {seed}")))["units"].take()
    };
    assert_eq!(units(1), units(1));
    assert_ne!(units(1), units(2));
}

#[test]
fn a_resumed_game_ends_like_an_unbroken_one() {
    let (desk, flags) = (Desk::new(), "--pack pack --port 0 --speed 1000");
    let ending = desk.run(&format!("unbroken.save {flags}"));
    assert!(ending.contains("Victory for"), "{ending}");
    desk.run(&format!("broken.save {flags} --until 123"));
    let resumed = desk.run(&format!("broken.save {flags}"));
    assert!(resumed.lines().nth(1).unwrap().starts_with("  130  "));
    assert_eq!(desk.read("broken.save"), desk.read("unbroken.save"));
}

#[test]
fn a_good_edit_takes_over_and_a_bad_one_is_refused() {
    let desk = Desk::new();
    let mut game = Running::start(desk.command("--pack pack --port 0"));
    let tick = "local pump = self.params";
    desk.edit(
        "pack/fuel.lua",
        tick,
        &format!("{tick} warn('pumping ' .. pump.litres)"),
    );
    game.tells("pumping 5");
    desk.edit("pack/fuel.lua", "ran_dry =", "run_dry =");
    game.tells("unknown event `run_dry`");
    desk.edit("pack/fuel.lua", "litres = 5", "litres = 6");
    desk.edit("pack/fuel.lua", "run_dry =", "ran_dry =");
    game.tells("pumping 6");
}

#[test]
fn a_mistake_in_data_or_a_scenario_is_told_with_its_line() {
    let (units, scenario) = ("data/units.toml", "scenarios/default.toml");
    for (file, from, to, message) in [
        (units, "thirst = 1", "thirsty = 1", "did you mean `thirst`"),
        (units, "tank = 40", "tank = -40", "`tank` must be from 0"),
        (units, "hp = 300", "hp = 0", "`hp` of at least 1"),
        (scenario, "\"tanker\"", "\"tankr\"", "did you mean `tanker`"),
        (scenario, "[31, 28]", "[31, 99]", "`at` must be within"),
        (scenario, "[[1, 6],", "[[-1, 6],", "a road is two or more"),
        (scenario, "\"raiders\"", "\"Convoy\"", "another house has"),
    ] {
        let (desk, path) = (Desk::new(), format!("pack/{file}"));
        let line = 1 + desk
            .read(&path)
            .lines()
            .position(|it| it.contains(from))
            .unwrap();
        desk.edit(&path, from, to);
        for args in ["check pack", "--pack pack --port 0 --until 0"] {
            let output = desk.command(args).output().unwrap();
            let told = String::from_utf8(output.stderr).unwrap();
            assert_eq!(output.status.code(), Some(1), "{told}");
            assert!(
                told.contains(message) && told.contains(&format!("{file}:{line}")),
                "{told}"
            );
        }
    }
}

#[test]
#[ignore = "needs Chromium on PATH, and `.ci/page` to have run"]
fn in_a_browser() {
    node_test("tests/browser/convoy.js");
}

#[test]
#[ignore = "needs `.ci/page` to have run"]
fn from_an_editor() {
    node_test("tests/debugger/convoy.js");
}

fn node_test(file: &str) {
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", file]);
    let status = node.current_dir("../..").env("BREVET", &*PROGRAM).status();
    assert!(status.expect("Node.js is on PATH").success());
}
