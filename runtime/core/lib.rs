//! A Lua mod runtime for strategy games.

mod binding;
mod catalogue;
mod error;
mod host;
mod limits;
mod pack;
mod program;
mod runtime;
mod sandbox;
mod save;
mod value;
mod vocabulary;

pub use catalogue::{Catalogue, UnitType};
pub use error::{Diagnostic, Error, Location, Severity};
pub use host::{Cause, Command, World};
pub use limits::Limits;
pub use pack::*;
pub use program::{DefinitionInfo, GrantInfo, Options, Program, SettingInfo};
pub use runtime::{Amendment, Failure, Held, Modifier, Notice, Runtime, Snapshot, Swap, Timing, View};
pub use save::{read_save, write_save};
pub use value::{HouseId, Key, Table, UnitId, Value};
pub use vocabulary::{CommandId, Entry, EntryKind, EventId, Field, QueryId, StatId, StatusId, Vocabulary};
