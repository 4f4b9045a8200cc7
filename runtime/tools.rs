//! The modders' tools, for any game: the commands, and the page that shows a match.
//!
//! | A game that | Gives its modders |
//! |---|---|
//! | exports its [`Description`](crate::Description) | `new`, `check`, `types`, `pack`, `install` and `explain`, in the `brevet` command |
//! | is a [`Host`], and polls an [`Inspector`] | live edits, and the page, in the running game |
//! | is a [`Game`], and calls [`Tools::main`] | a command of its own with all of the above, `run`, `play`, `test` and `balance` |
//!
//! The manual's page on embedding takes a game through all three.

mod battle;
mod commands;
mod debug;
mod game;
mod interrupt;
mod library;
mod live;
mod setup;
mod strain;
pub mod terminal;
mod viewer;
mod views;
mod window;
mod words;

pub use serde_json::Value as Json;

pub use self::battle::{Starter, Tools};
pub use self::game::{
    Books, Extras, Figure, Game, Host, HouseSetup, JsonMap, Looks, Operation, Outcome, Record,
    Remark, Replacement, Scenario, Spawn, StatAccount, Step, Tally,
};
pub use self::library::destination::Destination;
pub use self::live::Mention;
pub use self::viewer::{Attachment, Inspector};
pub use crate::packs::canonical;
