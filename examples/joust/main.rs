//! The small game of `docs/embedding.md`. Start it in this folder, where its pack is.

mod attach;
mod drive;
mod game;
mod words;

use std::process::ExitCode;

use brevet::tools::Tools;

fn main() -> ExitCode {
    if std::env::args().len() > 1 {
        return Tools::new::<game::Joust>(words::WORDS.game.clone()).main();
    }
    if let Err(error) = attach::run() {
        eprintln!("{}", brevet::tools::terminal::plain(&error.to_string()));
    }
    ExitCode::FAILURE
}
