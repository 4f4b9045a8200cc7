//! Brevet for a host that Rust's compiler cannot check: what the C interface and the Godot addon share.
//!
//! A Rust host cannot pass a stat for an event, or call the runtime from inside its own `World`.
//! Other hosts can, so a [`Match`] checks each call before it changes anything, and gives an
//! [`Error`]. It has no rule of its own. A binding only converts values and keeps handles.

mod actions;
mod asking;
mod attach;
mod callbacks;
mod error;
mod looks;
mod pinning;
mod reports;
mod running;
mod setup;
mod values;
mod words;

pub use self::callbacks::Callbacks;
pub use self::error::{Error, ErrorKind, Failure};
pub use self::looks::LOOKS;
pub use self::running::Match;
pub use self::setup::Setup;
pub use self::values::{DEEPEST, MOST_VALUES};
pub use self::words::{Word, WordKind, Words};
