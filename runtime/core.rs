//! The match, in layers of which each imports only those below it: plain data, `vocabulary`,
//! `sandbox`, `program`, `state`, `binding`, `runtime`, and `save`, which alone touches a file.

pub(crate) mod binding;
pub(crate) mod catalogue;
pub(crate) mod description;
pub(crate) mod dropped;
pub(crate) mod limits;
pub(crate) mod program;
pub(crate) mod runtime;
pub(crate) mod sandbox;
pub(crate) mod save;
pub(crate) mod state;
mod stored;
mod syntax;
mod unit_map;
mod value;
pub(crate) mod vocabulary;
