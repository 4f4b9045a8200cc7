//! The arena: a small, deterministic battle game, and the runtime's first host.
//!
//! Packs give it [`Data`], which [`Rules`] checks and compiles beside the scripts. A [`Scenario`]
//! sets up a [`Battle`], which owns the runtime and a world of plain serde [`State`]. The arena
//! holds mechanisms only: it never asks which game it is playing, and wherever a rule might differ
//! it raises an event that scripts can amend. `docs/arena.md` describes it for modders.

mod account;
mod battle;
mod data;
mod figures;
mod geometry;
mod grid;
mod keys;
mod parts;
mod queries;
mod rules;
mod scenario;
mod scenario_check;
mod specs;
mod spelling;
mod terrain;
mod vocabulary;
mod words;
mod work;
mod world;

pub use battle::{Battle, BattleSnapshot, Input, Quote, Spawn, Trade};
pub use data::{Data, Kind, Look};
pub use figures::TICKS_PER_SECOND;
pub use rules::{CAUSES, Rules};
pub use scenario::{HouseSpec, Scenario};
pub use specs::Specs;
pub use vocabulary::vocabulary;
pub use world::State;
