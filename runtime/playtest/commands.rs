//! One module for each subcommand.

mod balance;
mod check;
mod completions;
mod explain;
mod import;
mod install;
mod list;
mod new;
mod pack;
mod play;
mod remove;
pub mod run;
mod test;
mod types;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Watch a battle in a browser, reloading on save
    Play(play::Args),
    /// Fight a battle in the terminal
    Run(run::Args),
    /// Run packs' own tests
    Test(test::Args),
    /// Load packs and report every problem
    Check(check::Args),
    /// Show each stat of a unit type from base to final
    Explain(explain::Args),
    /// Measure what a change does, over many seeded battles
    Balance(balance::Args),
    /// Start a pack
    New(new::Args),
    /// Turn a rules.ini into a pack
    Import(import::Args),
    /// Write definitions and schemas for editors
    Types(types::Args),
    /// Check and test a pack, then zip it
    Pack(pack::Args),
    /// Install a pack for this user
    Install(install::Args),
    /// List installed and built-in packs
    List(list::Args),
    /// Remove an installed pack
    Remove(remove::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Play(args) => play::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Check(args) => check::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Balance(args) => balance::run(args),
            Self::New(args) => new::run(args),
            Self::Import(args) => import::run(args),
            Self::Types(args) => types::run(args),
            Self::Pack(args) => pack::run(args),
            Self::Install(args) => install::run(args),
            Self::List(args) => list::run(args),
            Self::Remove(args) => remove::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
