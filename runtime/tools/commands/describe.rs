//! `describe`: the game's `game.toml`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::outputs::{self, Kind};
use crate::tools::battle::Tools;
use crate::tools::library::shipping;
use crate::tools::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Write it to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const DESCRIPTION: Kind = Kind {
    name: "a game.toml",
    begins: |start| start.contains("ticks_per_second"),
    streamed: false,
};

pub fn run(tools: &Tools, args: Args) -> anyhow::Result<ExitCode> {
    let text = tools.game.to_toml();
    match args.output {
        None => terminal::print(text.trim_end()),
        Some(path) => {
            outputs::check("-o", &path, &DESCRIPTION)?;
            shipping::write_whole(&path, text.as_bytes())?;
            terminal::say(format!("Wrote {}", path.display()));
        }
    }
    Ok(ExitCode::SUCCESS)
}
