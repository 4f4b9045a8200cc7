//! What is due at a later tick.

use std::collections::BTreeMap;

use brevet::{Cause, UnitId};
use serde::{Deserialize, Serialize};

use super::shots::Attacker;
use crate::arena::scenario::{Group, OrderSpec};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Arrival(Box<Group>),
    Order(Box<OrderSpec>),
    Detonation { planter: Attacker, target: UnitId },
    Return(UnitId),
    Sale { unit: UnitId, cause: Cause },
}

/// By the tick at which they are due, then in the order of adding.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Agenda(BTreeMap<u64, Vec<Task>>);

impl Agenda {
    pub fn add(&mut self, due: u64, task: Task) {
        self.0.entry(due).or_default().push(task);
    }

    /// Takes out the tasks of the earliest tick, if it has come.
    pub fn take_due(&mut self, now: u64) -> Option<Vec<Task>> {
        let first = self.0.first_entry()?;
        (*first.key() <= now).then(|| first.remove())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Task> {
        self.0.values().flatten()
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// `keep` is also told when the task is due.
    pub fn retain(&mut self, mut keep: impl FnMut(u64, &Task) -> bool) {
        self.0.retain(|due, tasks| {
            tasks.retain(|task| keep(*due, task));
            !tasks.is_empty()
        });
    }
}
