//! The match: it needs no files, threads or sockets.

pub(crate) mod binding;
pub(crate) mod catalogue;
pub(crate) mod dropped;

pub(crate) mod limits;
pub(crate) mod program;
pub(crate) mod runtime;
pub(crate) mod sandbox;
pub(crate) mod save;
pub(crate) mod state;
mod syntax;
mod unit_map;
mod value;
pub(crate) mod vocabulary;
