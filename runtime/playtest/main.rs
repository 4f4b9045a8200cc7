//! The `brevet` command: a small battle game in which modders playtest, and the tools around it.

mod arena;
mod commands;
mod import;
mod library;
mod terminal;
mod viewer;

use std::process::ExitCode;

use clap::Parser;

/// Playtest, check and ship Lua mods for strategy games.
#[derive(Parser)]
#[command(name = "brevet", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// Deep Lua recursion needs more stack than Windows gives a main thread.
const STACK_BYTES: usize = 16 << 20;

fn main() -> ExitCode {
    terminal::close(obey())
}

fn obey() -> ExitCode {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        // Help and the version come this way too.
        Err(answer) => {
            terminal::written(answer.print());
            return ExitCode::from(answer.exit_code() as u8);
        }
    };
    let run = || command.run().unwrap_or_else(|error| terminal::fail(&error));
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    match thread.spawn(run) {
        Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
        Err(error) => terminal::fail(&error.into()),
    }
}
