//! `test`: runs the Lua tests of packs in the real game.
//!
//! Each file of `tests/` gets a VM of its own, and each test a fresh battle. The scripts under test
//! run in the runtime's VM as they always do, so a test sees them only through the battle.

mod assertions;
mod debugging;
mod file;
mod globals;
mod handles;
mod inspection;
mod methods;
mod modules;
mod placing;
mod scene;
mod stage;
mod values;
mod vm;

use std::process::ExitCode;
use std::sync::Arc;

use crate::{Diagnostic, Options, Pack, Packs};
use anyhow::bail;
use serde::Serialize;

pub use self::debugging::OneTest;
use self::stage::Stage;
use super::errors;
use crate::tools::battle::Tools;
use crate::tools::terminal::{self, plain};
use crate::tools::words::{count, printed};

#[derive(clap::Args)]
pub struct Args {
    /// Folders, zips, or names of installed or built-in packs
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<String>,
    /// Run only the tests with this in their name, or those of the file of this name
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

/// How one test went. A file that does not load counts as a failed test.
#[derive(Default, Serialize)]
struct Verdict {
    name: String,
    #[serde(flatten)]
    location: crate::Location,
    passed: bool,
    skipped: bool,
    error: Option<Diagnostic>,
    /// What it and the scripts printed.
    output: Vec<String>,
}

#[derive(Default, Serialize)]
struct Results {
    passed: usize,
    failed: usize,
    skipped: usize,
    filtered_out: usize,
    tests: Vec<Verdict>,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    errors::documented(args.json, test_packs(tools, args))
}

fn test_packs(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut results = Results::default();
    for packs in tools.library().finder()?.load_each(&args.packs)? {
        terminal::report_all(packs.warnings().iter().chain(&packs.lints()));
        for pack in roots(&packs) {
            results.test_pack(tools, &packs, pack, filter, !args.json)?;
        }
    }
    if results.tests.is_empty() && results.filtered_out > 0 {
        let among = count(results.filtered_out, "test");
        bail!("`--filter {filter}` matches none of the {among}");
    }
    if args.json {
        terminal::print(serde_json::to_string_pretty(&results)?);
    } else {
        terminal::print(format!("\n{}", results.total()));
    }
    Ok(ExitCode::from(u8::from(results.failed > 0)))
}

/// Runs the root packs' tests, reports the failures, and says whether there were none.
pub fn run_all(tools: &Arc<Tools>, packs: &Packs) -> anyhow::Result<bool> {
    if !tools.can_play {
        if roots(packs).any(|pack| lua_files(pack).next().is_some()) {
            let game = &tools.game.name;
            terminal::say(format!(
                "Tests: not run, since only the program of `{game}` can."
            ));
        }
        return Ok(true);
    }
    let mut results = Results::default();
    for pack in roots(packs) {
        results.test_pack(tools, packs, pack, "", false)?;
    }
    if !results.tests.is_empty() {
        terminal::say(format!("Tests: {}", results.total()));
    }
    Ok(results.failed == 0)
}

fn roots(packs: &Packs) -> impl Iterator<Item = &Pack> {
    packs.iter().filter(|pack| pack.is_root())
}

fn lua_files(pack: &Pack) -> impl Iterator<Item = &str> {
    (pack.files()).filter(|path| path.starts_with("tests/") && path.ends_with(".lua"))
}

fn test_files(pack: &Pack) -> impl Iterator<Item = &str> {
    lua_files(pack).filter(|path| !path.starts_with("tests/lib/"))
}

impl Results {
    fn test_pack(
        &mut self,
        tools: &Arc<Tools>,
        packs: &Packs,
        pack: &Pack,
        filter: &str,
        listed: bool,
    ) -> anyhow::Result<()> {
        let (stage, name) = (Stage::new(tools, packs, &Options::default())?, pack.name());
        let files: Vec<&str> = test_files(pack).collect();
        if files.is_empty() {
            let warning = Diagnostic::warning(format!("`{name}` has no tests"));
            terminal::report(&warning.help("they go in `tests/*.lua`"));
        }
        for path in files {
            let (verdicts, filtered_out) = file::run(&stage, pack, path, &filter.to_lowercase())?;
            self.filtered_out += filtered_out;
            if listed && !verdicts.is_empty() {
                terminal::print(listing(name, path, &verdicts));
            }
            verdicts.into_iter().for_each(|it| self.add(it));
        }
        Ok(())
    }

    fn add(&mut self, verdict: Verdict) {
        match verdict.error.clone() {
            None if verdict.skipped => self.skipped += 1,
            None => self.passed += 1,
            Some(mut error) => {
                self.failed += 1;
                error.message = format!("\"{}\" failed: {}", verdict.name, error.message);
                if self.failed <= terminal::MOST_REPORTED {
                    terminal::report(&error);
                }
            }
        }
        self.tests.push(verdict);
    }

    fn total(&self) -> String {
        let others = [
            (self.skipped, "skipped"),
            (self.filtered_out, "filtered out"),
        ];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        let others: String = others
            .map(|(count, what)| format!(", {count} {what}"))
            .collect();
        let untold = self.failed.saturating_sub(terminal::MOST_REPORTED);
        let untold = (untold > 0)
            .then(|| format!("; for why {untold} of them failed, use --filter or --json"));
        format!(
            "{} passed, {} failed{others}{}",
            self.passed,
            self.failed,
            untold.unwrap_or_default()
        )
    }
}

fn listing(pack: &str, path: &str, verdicts: &[Verdict]) -> String {
    let mut lines = vec![format!("{pack}/{}", plain(path))];
    for verdict in verdicts {
        let mark = match (verdict.passed, verdict.skipped) {
            (true, _) => "ok  ",
            (_, true) => "skip",
            _ => "FAIL",
        };
        lines.push(format!("  {mark}  {}", plain(&verdict.name)));
        lines.extend((verdict.output.iter()).map(|line| format!("        | {}", printed(line))));
    }
    lines.join("\n")
}
