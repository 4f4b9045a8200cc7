//! A battle at one tick, in memory and in a file.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::ledger::Ledger;
use crate::{Error, Snapshot};

/// A game's [`State`](crate::tools::Game::State).
pub trait SavedState: Any + Send + Sync {
    fn to_json(&self) -> Box<RawValue>;
}

impl<T: Serialize + Any + Send + Sync> SavedState for T {
    fn to_json(&self) -> Box<RawValue> {
        serde_json::value::to_raw_value(self).expect("a game's `State` can be written as JSON")
    }
}

/// A whole battle at one tick, less its rules.
#[derive(Clone)]
pub struct BattleSnapshot {
    pub(super) runtime: Snapshot,
    pub(super) world: Arc<dyn SavedState>,
    pub(super) ledger: Option<Ledger>,
}

impl BattleSnapshot {
    pub fn state_bytes(&self) -> u64 {
        self.runtime.state_bytes()
    }

    pub fn packs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.runtime.packs()
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!({ "runtime": self.runtime, "world": self.world.to_json() })
    }
}

/// The packs that a battle was asked for, by name. Each has its path from the save's folder, unless
/// it was installed or built in.
pub type Named = BTreeMap<String, Option<String>>;

/// A save file: a snapshot, and the `--set` values without which it would go on under other rules.
pub struct Save {
    pub set: Vec<(String, String)>,
    /// Only a hint, which the saves of 1.0.0 lack.
    pub named: Named,
    pub snapshot: BattleSnapshot,
}

/// The tools' part of a save file, beside the runtime's.
#[derive(Serialize, serde::Deserialize)]
struct Stored<W> {
    set: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    named: Named,
    world: W,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    books: Option<Ledger>,
}

impl Save {
    pub(super) fn read<W: DeserializeOwned + SavedState>(path: &Path) -> Result<Self, Error> {
        let (
            runtime,
            Stored::<W> {
                set,
                named,
                world,
                books,
            },
        ) = crate::read_save(path)?;
        let snapshot = BattleSnapshot {
            runtime,
            world: Arc::new(world),
            ledger: books,
        };
        Ok(Self {
            set,
            named,
            snapshot,
        })
    }

    pub fn write(self, path: &Path) -> Result<(), Error> {
        let stored = Stored {
            set: self.set,
            named: self.named,
            world: self.snapshot.world.to_json(),
            books: self.snapshot.ledger,
        };
        crate::write_save(path, &self.snapshot.runtime, &stored)
    }
}
