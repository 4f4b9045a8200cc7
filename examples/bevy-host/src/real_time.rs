//! The game running by itself, as a player would have it.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use brevet::tools::{Game, Host, terminal};
use brevet::{Error, Notice};
use clap::Parser;

use crate::game::TICKS_A_SECOND;
use crate::glue::{self, Convoy};

/// Deep recursion in Lua needs more than a main thread has on Windows.
const STACK_BYTES: usize = 16 << 20;

/// Plays Convoy in real time, reloads its pack after each edit, and shows it in a browser.
#[derive(Parser)]
#[command(
    name = "convoy",
    after_help = "`convoy help` lists the tools for modders."
)]
struct Args {
    /// Save here every second, and go on from here if it exists
    save: Option<PathBuf>,
    /// The pack to play
    #[arg(long, value_name = "FOLDER", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/pack"))]
    pack: PathBuf,
    /// Varies starting places and dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The page's port; 0 picks any [default: the first free one from 7070]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Let neither the page nor an edit change the match
    #[arg(long)]
    read_only: bool,
    /// Play this many times as fast
    #[arg(long, value_name = "N", default_value = "1")]
    speed: std::num::NonZeroU32,
    /// Stop at this tick
    #[arg(long, value_name = "TICK")]
    until: Option<u64>,
}

pub fn main() -> ExitCode {
    let args = Args::parse();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let thread = thread.spawn(move || play(&args)).expect("a thread starts");
    let Err(error) = thread.join().expect("the game does not panic") else {
        return ExitCode::SUCCESS;
    };
    match error {
        Error::Pack(problems) => problems.iter().for_each(terminal::report),
        _ => terminal::say(format!("error: {error}")),
    }
    ExitCode::FAILURE
}

fn play(args: &Args) -> Result<(), Error> {
    let mut inspector = glue::attach(&args.pack, args.port, args.read_only)?;
    let save = args.save.as_deref();
    let mut game = Convoy::open(&args.pack, args.seed, save.filter(|it| it.exists()))?;
    game.obey();
    terminal::print(format!("Watch at {}", inspector.address()));
    loop {
        let (tick, outcome) = (game.runtime.tick(), game.outcome());
        let is_last = outcome.is_some() || args.until.is_some_and(|it| tick >= it);
        if is_last || tick.is_multiple_of(TICKS_A_SECOND.into()) {
            terminal::print(format!("{tick:5}  {}", game.field.summary()));
            save.iter().try_for_each(|path| game.write(path))?;
        }
        for winner in outcome.iter().flat_map(|it| &it.winners) {
            let name = game.runtime.house(*winner).map_or("", |it| it.0);
            terminal::print(terminal::plain(&format!("Victory for {name}")));
        }
        if is_last {
            return Ok(());
        }
        game.tick();
        inspector.poll(&mut game);
        game.runtime.take_notices().into_iter().for_each(tell);
        std::thread::sleep(Duration::from_secs(1) / TICKS_A_SECOND / args.speed.get());
    }
}

fn tell(notice: Notice) {
    match notice {
        Notice::Print { text, .. } => terminal::print(terminal::plain(&text.replace('\t', " "))),
        Notice::Warning(diagnostic)
        | Notice::Failed { diagnostic, .. }
        | Notice::SwitchedOff { diagnostic, .. } => terminal::report(&diagnostic),
        _ => {}
    }
}
