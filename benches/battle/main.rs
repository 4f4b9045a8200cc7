//! Whole battles through the command: how they scale, how soon an edit is live, and whether memory
//! stays flat. Memory is the process's peak resident size, which only Linux reports here.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

const TICKS_A_SECOND: u64 = 15;
const SIZES: [&str; 2] = ["large_1k", "large_10k"];

fn brevet(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_brevet"));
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
fn fight(args: &[&str]) -> Result<(Json, f64)> {
    let result = tempfile::NamedTempFile::new()?;
    let mut child = brevet(args).stdout(result.reopen()?).spawn()?;
    let mut peak = f64::NAN;
    while child.try_wait()?.is_none() {
        peak = peak_megabytes(&child).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    ensure!(
        child.wait()?.success(),
        "`brevet run {}` failed",
        args.join(" ")
    );
    Ok((serde_json::from_reader(BufReader::new(result))?, peak))
}

fn scaling() -> Result<()> {
    let mut figures = Vec::new();
    for scenario in SIZES {
        let (result, memory) = fight(&["ra", "--scenario", scenario, "--profile"])?;
        let figure = |key: &str| result["profile"][key].as_f64().context("no profile");
        let tick = figure("total_ms")? / figure("ticks")?;
        let (speed, arena) = (
            1000.0 / TICKS_A_SECOND as f64 / tick,
            100.0 * figure("arena_ms")? / figure("total_ms")?,
        );
        let (slowest, left) = (
            figure("slowest_tick_ms")?,
            result["units"].as_array().map_or(0, Vec::len),
        );
        println!(
            "{scenario}: {tick:.2} ms a tick ({speed:.1} times real time, {arena:.0}% in the arena), the slowest {slowest:.1} ms, {memory:.0} MB, {left} units left"
        );
        figures.push((tick, memory));
    }
    println!(
        "ten times the units: {:.1} times the time, {:.1} times the memory",
        figures[1].0 / figures[0].0,
        figures[1].1 / figures[0].1
    );
    Ok(())
}

/// Shows that the large battle is a real one: how many units fire in each ten seconds.
fn activity(folder: &Path) -> Result<()> {
    let log = folder.join("large.jsonl");
    fight(&[
        "ra",
        "--scenario",
        SIZES[0],
        "--log",
        &log.to_string_lossy(),
    ])?;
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
    let mut command = Command::new(env!("CARGO_BIN_EXE_brevet"));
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
    let (_, warm) = fight(&[pack, "--ticks", &(10 * 60 * TICKS_A_SECOND).to_string()])?;
    let (result, end) = fight(&[pack])?;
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
    scaling()?;
    activity(folder.path())?;
    SIZES
        .iter()
        .try_for_each(|scenario| reloading(folder.path(), scenario))?;
    soaking()
}
