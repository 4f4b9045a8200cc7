//! `debug`: the Debug Adapter Protocol, on standard input and output.
//!
//! The adapter is a client of the same server as the page, whether it has started the battle itself
//! or joins one. One thread reads the editor and another waits for the debugger's news, and this one
//! takes what they bring in turn.

mod adapter;
mod launch;
mod link;
mod sources;
mod stopped;
mod wire;

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use self::adapter::{Adapter, Input};
use crate::tools::battle::Tools;
use crate::tools::terminal;

/// An editor that reads slowly holds a launched battle back, instead of filling memory.
const MOST_WAITING: usize = 16;

pub fn run(tools: &Arc<Tools>) -> anyhow::Result<ExitCode> {
    if std::io::stdin().is_terminal() {
        terminal::say(
            "This waits for an editor, which starts it itself: see docs/debugging.md. Ctrl-C stops.",
        );
    }
    let (sender, inputs) = mpsc::sync_channel(MOST_WAITING);
    let mut adapter = Adapter::new(tools, sender.clone());
    std::thread::Builder::new().spawn(move || {
        let mut editor = std::io::stdin().lock();
        while sender.send(Input::Editor(wire::read(&mut editor))).is_ok() {}
    })?;
    let ended = inputs.iter().find_map(|it| adapter.take(it).break_value());
    adapter.leave();
    ended.unwrap_or(Ok(())).map(|()| ExitCode::SUCCESS)
}
