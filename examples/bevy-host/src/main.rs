//! Convoy: a small game on `bevy_ecs` that embeds Brevet, and gets all its tools.
//!
//! `game` is the game, `glue` is all that joins it to Brevet, and `real_time` is its own loop.

mod game;
mod glue;
mod looks;
mod real_time;

use std::process::ExitCode;

fn main() -> ExitCode {
    // A bare word is a tool. A flag, or a file such as `convoy.save`, is for the game's own loop.
    let first = std::env::args_os().nth(1);
    match first.is_some_and(|it| it.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)) {
        true => glue::tools().main(),
        false => real_time::main(),
    }
}
