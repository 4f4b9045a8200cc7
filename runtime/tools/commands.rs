//! A game's command: one module for each subcommand.

mod advice;
mod api;
mod balance;
mod check;
mod debug;
mod describe;
mod errors;
mod explain;
mod install;
mod list;
mod new;
mod no_command;
mod outputs;
mod pack;
mod play;
mod remove;
mod resume;
mod run;
mod test;
mod types;

use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::ErrorKind;
use clap::{FromArgMatches, Subcommand};

use super::battle::Tools;
use super::setup::STACK_BYTES;
use super::terminal;

#[derive(Subcommand)]
enum Command<Own: Subcommand> {
    /// Watch a battle in a browser, reloading on each edit
    Play(play::Args),
    /// Fight a battle in the terminal
    Run(run::Args),
    /// Run packs' own tests
    Test(test::Args),
    /// Step through scripts in an editor, over the Debug Adapter Protocol
    Debug,
    /// Load packs and report every problem
    Check(check::Args),
    /// Show each stat of a unit type from base to final
    Explain(explain::Args),
    /// Measure what a change does, over many seeded battles
    Balance(balance::Args),
    /// Start a pack
    New(new::Args),
    #[command(flatten)]
    Own(Own),
    /// Write definitions and schemas for editors
    Types(types::Args),
    /// Check and test a pack, then zip it
    Pack(pack::Args),
    /// Install a pack for this user
    Install(install::Args),
    /// List installed and built-in packs
    List(list::Args),
    /// Remove an installed pack
    #[command(alias = "uninstall")]
    Remove(remove::Args),
    /// Print this game's game.toml
    Describe(describe::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
enum Nothing {}

impl Tools {
    /// Does what the program's arguments ask, and gives the status to end with: 1 if a pack is at
    /// fault, and 2 if the call is.
    pub fn main(self) -> ExitCode {
        self.main_with(|nothing: Nothing| match nothing {})
    }

    /// The same, with subcommands of the game's own, which `run` carries out. They are of `clap` 4,
    /// and their errors of `anyhow` 1.
    pub fn main_with<Own: Subcommand>(self, run: fn(Own) -> anyhow::Result<ExitCode>) -> ExitCode {
        let obey = || {
            let status = Arc::new(self).obey(run, std::env::args_os().collect());
            status.unwrap_or_else(|error| terminal::fail(&error))
        };
        terminal::close(std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            match thread.spawn_scoped(scope, obey) {
                Ok(thread) => thread.join().unwrap_or(ExitCode::FAILURE),
                Err(error) => terminal::fail(&error.into()),
            }
        }))
    }

    fn obey<Own: Subcommand>(
        self: &Arc<Self>,
        run: fn(Own) -> anyhow::Result<ExitCode>,
        args: Vec<OsString>,
    ) -> anyhow::Result<ExitCode> {
        let mut cli = Command::<Own>::augment_subcommands(clap::Command::new(self.command.clone()))
            .bin_name(&self.command)
            .about("Playtest, check and ship Lua mods for strategy games")
            .version(env!("CARGO_PKG_VERSION"))
            .subcommand_required(true)
            .arg_required_else_help(true);
        let matches = cli.clone().try_get_matches_from(&args);
        let command = match matches.and_then(|it| Command::<Own>::from_arg_matches(&it)) {
            Ok(command) => command,
            Err(answer)
                if let ErrorKind::InvalidSubcommand
                | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand = answer.kind()
                    && let Some(dropped) = no_command::dropped(&cli, &args) =>
            {
                return no_command::run(self, &dropped, &|args| self.obey(run, args));
            }
            // Help and the version come this way too.
            Err(answer) => {
                terminal::written(answer.print());
                return Ok(ExitCode::from(answer.exit_code() as u8));
            }
        };
        match command {
            Command::Play(args) => play::run(self, args),
            Command::Run(args) => run::run(self, args),
            Command::Test(args) => test::run(self, args),
            Command::Debug => debug::run(self),
            Command::Check(args) => check::run(self, args),
            Command::Explain(args) => explain::run(self, args),
            Command::Balance(args) => balance::run(self, args),
            Command::New(args) => new::run(self, args),
            Command::Own(own) => run(own),
            Command::Types(args) => types::run(self, args),
            Command::Pack(args) => pack::run(self, args),
            Command::Install(args) => install::run(self, args),
            Command::List(args) => list::run(self, args),
            Command::Remove(args) => remove::run(self, args),
            Command::Describe(args) => describe::run(self, args),
            Command::Completions { shell } => {
                // The generator panics if it cannot write, as to a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut cli, &self.command, &mut script);
                terminal::print(String::from_utf8(script)?.trim_end());
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}
