//! `brevet completions`: a script that makes a shell complete commands and flags.

use std::process::ExitCode;

use clap::CommandFactory;

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The generator panics if it cannot write, as to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::Cli::command(),
        "brevet",
        &mut script,
    );
    terminal::print(String::from_utf8(script)?.trim_end());
    Ok(ExitCode::SUCCESS)
}
