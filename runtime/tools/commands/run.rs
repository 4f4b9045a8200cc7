//! `run`: a battle in the terminal.
//!
//! A [`Reporter`] hands what happens to the account, the log and the desync finder. `--watch` does
//! the same in real time, with the page's reloading.

mod account;
mod closing;
mod log;
mod profile;
mod reporter;
mod saves;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::bail;

use self::reporter::Reporter;
use super::{errors, outputs, resume};
use crate::tools::battle::Tools;
use crate::tools::interrupt::{self, interrupted};
use crate::tools::live::Edition;
use crate::tools::setup::BattleArgs;
use crate::tools::terminal;
use crate::tools::views::Views;

#[derive(clap::Args)]
#[command(mut_arg("packs", resume::unless_resumed))]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// Stop at this tick
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Run in real time, reload on each edit, and start again at the end
    #[arg(long)]
    watch: bool,
    /// Print the result as one JSON document
    #[arg(long)]
    json: bool,
    /// Write every event as it happens, as JSON Lines
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Save the battle where it stops
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with a saved battle
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Let --save replace the save that was resumed, even if something could not be carried over
    #[arg(long, requires = "save")]
    force: bool,
    /// Fight it a second time through saves and reloads, and name the first difference
    #[arg(long, conflicts_with = "watch")]
    verify: bool,
    /// Show the time taken by each bonus and by the game
    #[arg(long)]
    profile: bool,
}

pub fn run(tools: &Arc<Tools>, args: Args) -> anyhow::Result<ExitCode> {
    errors::documented(args.json, fight(tools, args))
}

fn fight(tools: &Arc<Tools>, mut args: Args) -> anyhow::Result<ExitCode> {
    let reassure: fn() = || terminal::say("Saving the battle first.");
    interrupt::listen(args.save.is_some().then_some(reassure))?;
    args.check_outputs()?;
    let save = resume::read(tools, args.resume.as_deref(), &mut args.battle.packs)?;
    if args.watch {
        return watch::run(tools, &args, save);
    }
    let edition = Edition::read(tools, &args.battle.packs)?;
    let (start, mut battle) = saves::begin(edition, &args, save.as_ref())?;
    if saves::would_impoverish(&args, &battle) {
        let dropped = battle.runtime().dropped().iter();
        terminal::report_all(dropped.map(|it| &it.diagnostic));
        bail!(
            "--save would replace the save with one that lacks all of the above; choose another file, or add --force"
        );
    }
    let mut reporter = Reporter::new(&args, &start, &mut battle, log::Log::create(&args)?)?;
    while !reporter.is_over(&battle) && !interrupted() {
        reporter.time(battle.tick() + 1, || battle.step());
        reporter.tell(&mut battle)?;
    }
    reporter.close_account(&battle);
    reporter.conclude(&battle)
}

impl Args {
    /// Whether anything but the account wants every event recorded.
    fn needs_events(&self) -> bool {
        self.log.is_some() || self.verify
    }

    /// Refuses now what would otherwise fail, or do harm, after a long battle.
    fn check_outputs(&self) -> anyhow::Result<()> {
        if let Some(save) = &self.save {
            outputs::check("--save", save, &outputs::SAVE)?;
        }
        let Some(log) = &self.log else {
            return Ok(());
        };
        let mut saves = [&self.save, &self.resume].into_iter().flatten();
        if saves.any(|save| outputs::same_file(save, log)) {
            bail!("{} cannot be both the log and a save", log.display());
        }
        outputs::check("--log", log, &outputs::LOG)
    }
}
