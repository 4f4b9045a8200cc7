//! `brevet play`: a battle in a browser.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use brevet::Diagnostic;

use super::run::setup::BattleArgs;
use crate::terminal;
use crate::viewer::{Server, Session};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    battle: BattleArgs,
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

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))?;

    let watcher = args.battle.packs.watch()?;
    let session = Session::open(args.battle, args.paused)?;
    let server = Server::start(args.port).map_err(|error| {
        Diagnostic::error(error.to_string())
            .help("choose another port with `--port N`, or any with `--port 0`")
    })?;
    terminal::print(format!("Playing at {}", server.address()));
    terminal::say("Saving a pack's file reloads it. Ctrl-C stops.");
    if !args.no_open && open::that_detached(server.address()).is_err() {
        terminal::say("No browser would start: open that address in one.");
    }
    crate::viewer::serve(session, &server, watcher, &stop);
    Ok(ExitCode::SUCCESS)
}
