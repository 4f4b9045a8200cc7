//! `play`: a battle in a browser.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use super::resume;
use crate::Diagnostic;
use crate::tools::battle::Tools;
use crate::tools::setup::BattleArgs;
use crate::tools::viewer::{Calls, Server, Session};
use crate::tools::{interrupt, terminal};

#[derive(clap::Args)]
#[command(mut_arg("packs", resume::unless_resumed))]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
    /// Go on with a saved battle
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// The port to listen on; 0 picks a free one [default: the first free one from 7070]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Wait at the first tick until told to play
    #[arg(long)]
    paused: bool,
}

pub fn run(tools: &Arc<Tools>, mut args: Args) -> anyhow::Result<ExitCode> {
    interrupt::listen(None)?;
    let save = resume::read(tools, args.resume.as_deref(), &mut args.battle.packs)?;
    let watcher = tools.library().watch(&args.battle.packs.packs)?;
    let session = Session::open(tools, args.battle, save, args.paused)?;
    let server = Server::start(args.port, tools.page).map_err(|error| {
        Diagnostic::error(error.to_string())
            .help("choose another port with `--port N`, or any with `--port 0`")
    })?;
    terminal::print(format!("Playing at {}", server.address()));
    terminal::say("Editing a pack's file reloads it. Ctrl-C stops.");
    if !args.no_open && open::that_detached(server.address()).is_err() {
        terminal::say("No browser would start: open that address in one.");
    }
    session.serve(Calls::new(server), watcher);
    Ok(ExitCode::SUCCESS)
}
