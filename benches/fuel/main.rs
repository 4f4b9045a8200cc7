//! The processor time that a unit of counted work takes, for each awkward thing that a script can
//! do. It shows the dearest; with arguments, every case whose line holds one of them.
//!
//! A case is a battle, less the same battle stopped before the case begins. `bash` times them.

mod cases;

use std::process::Command;

use anyhow::{Context, Result, bail};
use cases::Case;

/// A measurement is made longer until it takes this many nanoseconds.
const LONG_ENOUGH: f64 = 20e6;
const MOST_TICKS: u32 = 500;
const SHOWN: usize = 20;

struct Battle {
    /// In nanoseconds.
    time: f64,
    work: f64,
    has_overrun: bool,
}

fn fight(case: &Case, copies: u32, ticks: u32) -> Result<Battle> {
    let folder = tempfile::tempdir()?;
    let manifest = "name = 'case'\nversion = '1.0.0'\napi = 1\ndependencies.field = '1'";
    std::fs::write(folder.path().join("mod.toml"), manifest)?;
    let script = format!("{}\n{}", cases::DECLARATIONS, case.script("b", copies));
    std::fs::write(folder.path().join("main.lua"), script)?;
    // A crowd takes long to set up and to report, which is noise.
    let is_crowded = case.all
        || ["me:", "house:", "world."]
            .iter()
            .any(|it| case.body().contains(it));
    let mut command = Command::new("bash");
    command.args(["-c", r#"TIMEFORMAT='%3U %3S'; time "$@" 2>/dev/null"#, "-"]);
    let output = (command.env("LC_ALL", "C"))
        .args([env!("CARGO_BIN_EXE_brevet"), "run"])
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fuel/field"))
        .arg(folder.path())
        .args(["--scenario", if is_crowded { "default" } else { "duel" }])
        .args(["--json", "--profile", "--ticks", &ticks.to_string()])
        .output()?;
    let seconds = str::from_utf8(&output.stderr)?.split_whitespace();
    let time = 1e9 * seconds.map(str::parse::<f64>).sum::<Result<f64, _>>()?;
    let report: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let mut errors = report["errors"].as_array().into_iter().flatten();
    if let Some(error) = errors.find(|it| !case.fails && !it.to_string().contains("over budget")) {
        bail!("{}", error["message"]);
    }
    let bonuses = report["profile"]["bonuses"].as_array();
    let fuel = bonuses
        .with_context(|| report["errors"][0]["message"].to_string())?
        .iter();
    let work = fuel.filter_map(|it| it["fuel"].as_f64()).sum();
    let has_overrun = report["errors"].to_string().contains("over budget");
    Ok(Battle {
        time,
        work,
        has_overrun,
    })
}

/// Nanoseconds for a unit of work, and the units in one round of the case.
fn measure(case: &Case) -> Result<(f64, f64)> {
    let (mut copies, mut ticks, mut before) = (1, 1, fight(case, 1, 1)?);
    loop {
        let after = fight(case, copies, 1 + ticks)?;
        let (time, work) = (after.time - before.time, after.work - before.work);
        let (wanted, rounds) = (LONG_ENOUGH.max(before.time), copies * ticks);
        if time >= wanted || ticks == MOST_TICKS || copies > 200 || work > 30e6 {
            return Ok((time / work, work / f64::from(rounds)));
        }
        let factor = libm::ceil(1.5 * wanted / time.max(wanted / 15.0)) as u32;
        // What overruns is soon switched off, and what does little is lost in the arena's own tick.
        if after.has_overrun || work < 5e3 && ticks == 1 {
            copies *= factor;
            before = fight(case, copies, 1)?;
        } else {
            ticks = MOST_TICKS.min(ticks * factor);
        }
    }
}

fn main() -> Result<()> {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    let all = cases::read(&["language", "library", "words", "bonuses"]);
    let mut turn = f64::MAX;
    for _ in 0..5 {
        turn = turn.min(measure(&all[0])?.0);
    }
    println!("A turn of an empty loop takes {turn:.1} ns.\n");
    println!("{:>9} {:>7} {:>10}  Case", "ns a unit", "Turns", "Units");
    let show = |case: &Case, (time, work): (f64, f64)| {
        println!(
            "{time:9.1} {:7.1} {work:10.0}  {:.130}",
            time / turn,
            case.to_string()
        );
    };
    let (mut rows, mut broken) = (Vec::new(), 0);
    for case in &all {
        if !wanted.is_empty() && !wanted.iter().any(|it| case.to_string().contains(it)) {
            continue;
        }
        // Noise only adds, so what looks dear gets a second chance.
        let again = |first: (f64, f64)| match first.0 > 3.0 * turn {
            true => measure(case).map(|it| (it.0.min(first.0), it.1)),
            false => Ok(first),
        };
        match measure(case).and_then(again) {
            Ok(row) if wanted.is_empty() => rows.push((case, row)),
            Ok(row) => show(case, row),
            Err(error) => {
                broken += 1;
                println!("BROKEN {case}: {error}");
            }
        }
    }
    rows.sort_by(|a, b| b.1.0.total_cmp(&a.1.0));
    rows.iter().take(SHOWN).for_each(|it| show(it.0, it.1));
    if let Some((_, (median, _))) = rows.get(rows.len() / 2) {
        println!("\nThe median of {} cases is {median:.1} ns.", rows.len());
    }
    anyhow::ensure!(broken == 0, "{broken} cases are broken");
    Ok(())
}
