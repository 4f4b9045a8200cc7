//! Whole battles through the command: how they scale, how soon an edit is live, and whether memory
//! stays flat. Memory is the process's peak resident size, which only Linux reports here.
//!
//! `BREVET_BASELINE` may hold the path of another build of the command, to compare a tick with.
//! Arguments choose among `scaling`, `crowding`, `casting`, `activity`, `reloading`, `soaking`
//! and `debugging`.

mod debugging;

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

const TICKS_A_SECOND: u64 = 15;
const SIZES: [&str; 3] = ["large_1k", "large_10k", "large_50k"];
/// Battles that are compared take turns, so that a slow spell of the machine falls on all.
const ROUNDS: usize = 3;
const OWN: &str = env!("CARGO_BIN_EXE_brevet");

fn brevet(program: &str, args: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .arg("run")
        .args(args)
        .arg("--json")
        .stderr(Stdio::null());
    command
}

fn peak_megabytes(child: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

/// A battle's result, and the most memory it took.
fn fight(program: &str, args: &[&str]) -> Result<(Json, f64)> {
    let result = tempfile::NamedTempFile::new()?;
    let mut child = brevet(program, args)
        .stdout(result.reopen()?)
        .spawn()
        .with_context(|| format!("cannot run {program}"))?;
    let mut peak = f64::NAN;
    while child.try_wait()?.is_none() {
        peak = peak_megabytes(&child).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    ensure!(
        child.wait()?.success(),
        "`{program} run {}` failed",
        args.join(" ")
    );
    Ok((serde_json::from_reader(BufReader::new(result))?, peak))
}

/// One battle's figures. Times are in milliseconds.
struct Timing {
    tick: f64,
    arena: f64,
    slowest: f64,
    megabytes: f64,
    left: usize,
}

fn time(program: &str, pack: &str, scenario: &str) -> Result<Timing> {
    let (result, megabytes) = fight(program, &[pack, "--scenario", scenario, "--profile"])?;
    let figure = |key: &str| result["profile"][key].as_f64().context("no profile");
    Ok(Timing {
        tick: figure("total_ms")? / figure("ticks")?,
        arena: figure("arena_ms")? / figure("ticks")?,
        slowest: figure("slowest_tick_ms")?,
        megabytes,
        left: result["units"].as_array().map_or(0, Vec::len),
    })
}

/// Prints and gives the median round of each battle, which is a label, a program, a pack and a scenario.
fn compare(battles: &[[&str; 4]], turns: usize) -> Result<Vec<Timing>> {
    let mut rounds = Vec::from_iter(battles.iter().map(|_| Vec::new()));
    for _ in 0..turns {
        for ([_, program, pack, scenario], timings) in battles.iter().zip(&mut rounds) {
            timings.push(time(program, pack, scenario)?);
        }
    }
    let medians = battles.iter().zip(rounds).map(|([label, ..], mut timings)| {
        timings.sort_by(|a, b| a.tick.total_cmp(&b.tick));
        let it = timings.swap_remove(turns / 2);
        let (speed, arena) = (1000.0 / TICKS_A_SECOND as f64 / it.tick, 100.0 * it.arena / it.tick);
        println!(
            "{label}: {:.2} ms a tick ({speed:.1} times real time, {arena:.0}% in the arena), the slowest {:.1} ms, {:.0} MB, {} units left",
            it.tick, it.slowest, it.megabytes, it.left
        );
        it
    });
    Ok(medians.collect())
}

fn print_growth(what: &str, from: &Timing, to: &Timing) {
    let (time, memory) = (to.tick / from.tick, to.megabytes / from.megabytes);
    println!("{what}: {time:.1} times the time, {memory:.1} times the memory");
}

fn scaling() -> Result<()> {
    let baseline = std::env::var("BREVET_BASELINE").ok();
    let mut battles = SIZES.map(|it| [it, OWN, "ra", it]).to_vec();
    battles.extend(
        baseline
            .as_deref()
            .map(|it| ["the baseline's large_10k", it, "ra", SIZES[1]]),
    );
    let timings = compare(&battles, ROUNDS)?;
    print_growth("10,000 units against 1,000", &timings[0], &timings[1]);
    print_growth("50,000 units against 10,000", &timings[1], &timings[2]);
    if let [_, own, _, other] = &timings[..] {
        let (tick, arena) = (other.tick / own.tick, other.arena / own.arena);
        println!(
            "against the baseline: a tick is {tick:.2} times as fast, and the arena's share {arena:.2} times"
        );
    }
    Ok(())
}

fn crowding() -> Result<()> {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/battle/crowd");
    let timings = compare(
        &["crowd_1k", "crowd_10k"].map(|it| [it, OWN, pack, it]),
        ROUNDS,
    )?;
    print_growth("ten times the crowd", &timings[0], &timings[1]);
    Ok(())
}

/// The same battle, with a regenerating meter and an idle cast on each unit.
fn casting() -> Result<()> {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/battle/casters");
    let battles = [("plain", "ra"), ("casters", pack)].map(|it| [it.0, OWN, it.1, SIZES[1]]);
    // The difference is small beside the noise.
    let timings = compare(&battles, 3 * ROUNDS)?;
    ensure!(timings[0].left == timings[1].left, "the battles differ");
    let more = 100.0 * (timings[1].tick / timings[0].tick - 1.0);
    println!("with a meter and a cast each: {more:+.1}% a tick");
    Ok(())
}

/// Shows that the large battle is a real one: how many units fire in each ten seconds.
fn activity(folder: &Path) -> Result<()> {
    let log = folder.join("large.jsonl");
    fight(
        OWN,
        &[
            "ra",
            "--scenario",
            SIZES[0],
            "--log",
            &log.to_string_lossy(),
        ],
    )?;
    let mut shooters: Vec<HashSet<u64>> = Vec::new();
    for line in BufReader::new(std::fs::File::open(log)?).lines() {
        let event: Json = serde_json::from_str(&line?)?;
        if let (true, Some(tick), Some(unit)) = (
            event["event"] == "weapon_fired",
            event["tick"].as_u64(),
            event["unit"].as_u64(),
        ) {
            let window = (tick.saturating_sub(1) / (10 * TICKS_A_SECOND)) as usize;
            shooters.resize(shooters.len().max(window + 1), HashSet::new());
            shooters[window].insert(unit);
        }
    }
    println!(
        "{}: units firing in each ten seconds: {:?}",
        SIZES[0],
        shooters.iter().map(HashSet::len).collect::<Vec<_>>()
    );
    Ok(())
}

/// From the end of a write to the new script's `print`, which comes out once it has been swapped in.
fn reloading(folder: &Path, scenario: &str) -> Result<()> {
    const SAVES: usize = 21;
    let script = folder.join("edited.lua");
    std::fs::write(
        folder.join("mod.toml"),
        "name = 'edited'\nversion = '1.0.0'\napi = 1\ndependencies.ra = '1'",
    )?;
    let save = |round: usize| {
        std::fs::write(
            &script,
            format!(
                "tune('std.veteran', {{ with = {{ firepower = {} }} }}) print('live')",
                5 + round % 2
            ),
        )
    };
    save(0)?;
    let mut command = Command::new(OWN);
    command
        .arg("run")
        .arg(folder)
        .args(["--scenario", scenario, "--watch", "--ticks", "450"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut lines = BufReader::new(child.stdout.take().context("no output")?).lines();
    let mut wait = || lines.any(|line| line.is_ok_and(|line| line.ends_with("live")));
    let mut times = Vec::new();
    for round in 1..=SAVES * usize::from(wait()) {
        std::thread::sleep(Duration::from_millis(300 + 7 * round as u64));
        save(round)?;
        let started = Instant::now();
        times.extend(wait().then(|| started.elapsed().as_millis()));
    }
    child.kill()?;
    child.wait()?;
    ensure!(
        times.len() == SAVES,
        "only {} of {SAVES} saves went live",
        times.len()
    );
    times.sort_unstable();
    println!(
        "{scenario}: an edit is live after {} ms (median), {} ms at worst",
        times[SAVES / 2],
        times[SAVES - 1]
    );
    Ok(())
}

fn soaking() -> Result<()> {
    let pack = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/battle/soak");
    let (_, warm) = fight(
        OWN,
        &[pack, "--ticks", &(10 * 60 * TICKS_A_SECOND).to_string()],
    )?;
    let (result, end) = fight(OWN, &[pack])?;
    ensure!(
        result["ticks"] == 60 * 60 * TICKS_A_SECOND,
        "the battle ended early"
    );
    println!(
        "soak: {warm:.1} MB after ten minutes, {end:.1} MB after an hour ({:+.1}%)",
        100.0 * (end / warm - 1.0)
    );
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let reloads = || SIZES[..2].iter().try_for_each(|it| reloading(folder, it));
    let parts: [(&str, &dyn Fn() -> Result<()>); 7] = [
        ("scaling", &scaling),
        ("crowding", &crowding),
        ("casting", &casting),
        ("activity", &|| activity(folder)),
        ("reloading", &reloads),
        ("soaking", &soaking),
        ("debugging", &debugging::debugging),
    ];
    // Cargo adds `--bench`.
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    for name in &chosen {
        ensure!(
            parts.iter().any(|it| it.0 == name),
            "this benchmark has no part `{name}`"
        );
    }
    let is_chosen = |name: &str| chosen.is_empty() || chosen.iter().any(|it| it == name);
    parts
        .iter()
        .filter(|it| is_chosen(it.0))
        .try_for_each(|it| it.1())
}
