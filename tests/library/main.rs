//! The library, through its public API alone.

mod blame;
mod bonuses;
mod budgets;
mod calls;
mod changes;
mod console;
mod determinism;
mod dropped;
mod events;
mod host;
mod large_state;
mod layers;
mod loans;
mod needs;
mod packs;
mod plain_lua;
mod positions;
mod prices;
mod progress;
mod reload;
mod runaways;
mod sandbox;
mod saves;
mod state;
mod watching;
mod zips;
