//! `brevet import`: a rules.ini as a pack.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use brevet::Pack;
use brevet::tools::{Destination, terminal};

use crate::import::{Files, Game, import, pack_name};

#[derive(clap::Args)]
pub struct Args {
    /// The rules.ini, then any files that override it
    #[arg(required = true, value_name = "FILE.ini")]
    files: Vec<PathBuf>,
    /// A new or empty folder; the pack is named after it
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The game that the files are for, if the import mistakes it
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<Game>,
    /// Print the whole report as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let destination = Destination::claim(&args.output)?;
    let name = pack_name(&destination.name());
    let (files, report) = import(&args.files, &name, args.game)?;
    check_name(&name, &files)?;
    destination.write(&files, |_| Ok(()))?;
    if args.json {
        terminal::print(serde_json::to_string_pretty(&report)?);
        return Ok(ExitCode::SUCCESS);
    }
    for line in report.summary() {
        terminal::print(terminal::plain(&line));
    }
    report.doubts().into_iter().for_each(terminal::say);
    let folder = terminal::plain(&args.output.display().to_string());
    let quote = if folder.contains(' ') { "\"" } else { "" };
    terminal::print(format!(
        "Wrote the pack `{name}`. Next: brevet play {quote}{folder}{quote}"
    ));
    Ok(ExitCode::SUCCESS)
}

/// The library decides what a pack may be called.
fn check_name(name: &str, files: &Files) -> anyhow::Result<()> {
    let manifest = files.get_key_value("mod.toml");
    if name.eq_ignore_ascii_case("std") || Pack::from_files(manifest).is_err() {
        bail!("a pack is named after its folder, and cannot be called `{name}`; give `-o` another");
    }
    Ok(())
}
