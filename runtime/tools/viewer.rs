//! The page that shows a match: for `play` a [`Session`], and in a running game an [`Inspector`].
//!
//! One thread owns the match. The [`server`]'s thread hands it calls and carries back its answers,
//! and it sends nothing unasked, so no tab can slow it or make it store anything. The page's own
//! files are in `viewer/page`.

mod api;
mod calls;
mod inspection;
mod inspector;
mod keeping;
mod knobs;
mod pace;
mod picture;
mod server;
mod session;

pub use calls::Calls;
pub use inspector::{Attachment, Inspector};
pub use server::{Server, USUAL_PORTS};
pub use session::Session;
