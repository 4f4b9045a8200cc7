//! The library, through its public API alone.

mod bonuses;
mod budgets;
mod changes;
mod console;
mod determinism;
mod events;
mod host;
mod packs;
mod progress;
mod reload;
mod sandbox;
mod saves;
mod state;
mod watching;
mod zips;
