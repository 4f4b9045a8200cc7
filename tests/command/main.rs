//! The `brevet` command, as its users run it.

mod accounts;
mod arena;
mod balance;
mod check;
mod check_code;
mod dropped;
mod economy;
mod editor;
mod every_bonus;
mod explain;
mod floods;
mod ignored;
mod import;
mod install;
mod other_games;
mod outputs;
mod play;
mod run;
mod runaway;
mod saves;
mod shipped_packs;
mod slips;
mod tester;
mod variants;
mod watch;
mod workspace;
