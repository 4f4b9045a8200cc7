//! A Lua mod runtime for strategy games.

mod error;
mod limits;
mod pack;
mod sandbox;
mod value;

pub use error::{Diagnostic, Error, Location, Severity};
pub use limits::Limits;
pub use pack::*;
pub use value::{HouseId, Key, Table, UnitId, Value};
