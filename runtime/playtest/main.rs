//! The `brevet` command: the tools, around a small battle game in which modders playtest.

mod arena;
mod game;
mod import;
mod import_command;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
enum Command {
    /// Turn a rules.ini into a pack
    Import(import_command::Args),
}

fn main() -> ExitCode {
    game::tools().main_with(|Command::Import(args)| import_command::run(args))
}
