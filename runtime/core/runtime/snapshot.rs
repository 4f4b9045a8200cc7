//! The runtime's state as plain data, keyed by names so that another program can take it over.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Runtime;
use super::view::{Attached, Attachment, Beat, Grave, House, Instance, Owner};
use crate::core::value::{HouseId, Links, Table, UnitId, Value};
use crate::packs::error::Error;

/// The version of the stored form. Format 1 is this one without `links`.
const FORMAT: u32 = 2;

/// All of a [`Runtime`]'s state at one moment. With the host's own world, it is a saved game.
///
/// Its serialised form carries a version, and later releases will read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    /// False if commands were still waiting, which are not stored.
    settled: bool,
    pub(super) origin: Origin,
    pub(super) state: State,
}

/// What is needed of the program that it was taken under, to tell what another one changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Origin {
    pub fingerprint: String,
    /// Each pack's version.
    pub packs: BTreeMap<String, String>,
    /// For each type that is on the field.
    pub thresholds: BTreeMap<Arc<str>, Vec<i64>>,
    /// Each definition's starting state.
    pub states: BTreeMap<Arc<str>, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub tick: u64,
    pub seed: u64,
    pub last_unit: u32,
    pub houses: Vec<House>,
    pub rules: Vec<StoredInstance>,
    pub units: Vec<StoredUnit>,
    pub graves: Vec<(UnitId, Grave)>,
    pub strikes: BTreeMap<Arc<str>, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredUnit {
    pub id: UnitId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub house: HouseId,
    pub xp: i64,
    pub rank: u32,
    pub bonuses: Vec<StoredInstance>,
    pub attachments: Vec<StoredAttachment>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredInstance {
    pub name: Arc<str>,
    pub state: Value,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub links: Links,
    pub draws: u64,
    pub beat: Option<Beat>,
    /// Name, due tick and value.
    pub timers: Vec<(Arc<str>, u64, Value)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct StoredAttachment {
    /// The status, or the lent bonus.
    pub name: Arc<str>,
    /// A loan's params; `None` for a status.
    pub with: Option<Table>,
    /// The bonus or rule that made it, and its holder; `None` for the host.
    pub owner: Option<(Arc<str>, Option<UnitId>)>,
    pub until: Option<u64>,
}

impl Snapshot {
    /// A hash of the state, for comparing two runs. The scripts' text is no part of it, so a reload
    /// that changes no behaviour leaves it as it was.
    pub fn checksum(&self) -> u64 {
        xxh3_64(&serde_json::to_vec(&self.state).expect("plain data serialises"))
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if !(1..=FORMAT).contains(&self.format) {
            let message = format!(
                "this state has format {}, and this release reads formats up to {FORMAT}; upgrade to open it",
                self.format
            );
            return Err(Error::Save(message));
        }
        match self.settled {
            true => Ok(()),
            false => Err(Error::Usage(
                "commands were still waiting; call `next_command` until it gives `None` first"
                    .into(),
            )),
        }
    }
}

impl Runtime {
    /// Copies the state. Take it when [`next_command`](Self::next_command) has just given `None`:
    /// one taken with commands still waiting cannot be saved or resumed.
    pub fn snapshot(&self) -> Snapshot {
        let (view, program) = (&self.view, &self.view.program);
        let units: Vec<_> = view
            .holders()
            .into_iter()
            .flatten()
            .map(|id| self.store_unit(id))
            .collect();
        let mut on_field = vec![false; program.types.ids.len()];
        view.units
            .values()
            .for_each(|unit| on_field[unit.type_index] = true);
        let types = program
            .types
            .ids
            .iter()
            .zip(&program.thresholds)
            .zip(on_field)
            .filter(|(_, on_field)| *on_field);
        let strikes = program
            .definitions
            .iter()
            .zip(&self.budget.strikes)
            .filter(|(_, strikes)| **strikes > 0);
        Snapshot {
            format: FORMAT,
            settled: self.is_settled(),
            origin: Origin {
                fingerprint: format!("{:016x}", program.fingerprint),
                packs: program
                    .packs
                    .iter()
                    .map(|pack| (pack.name().to_owned(), pack.version().to_owned()))
                    .collect(),
                thresholds: types
                    .map(|((id, thresholds), _)| (id.clone(), thresholds.clone()))
                    .collect(),
                states: program
                    .definitions
                    .iter()
                    .map(|it| (it.name.clone(), it.state.clone()))
                    .collect(),
            },
            state: State {
                tick: view.tick,
                seed: view.seed,
                last_unit: view.last_unit,
                houses: view.houses.clone(),
                rules: self.store_instances(&view.rules),
                units,
                graves: view
                    .graves
                    .iter()
                    .map(|(id, grave)| (*id, grave.clone()))
                    .collect(),
                strikes: strikes
                    .map(|(definition, strikes)| (definition.name.clone(), *strikes))
                    .collect(),
            },
        }
    }

    fn store_unit(&self, id: UnitId) -> StoredUnit {
        let unit = &self.view.units[&id];
        StoredUnit {
            id,
            type_id: self.view.program.types.ids[unit.type_index].clone(),
            house: unit.house,
            xp: unit.xp,
            rank: unit.rank,
            bonuses: self.store_instances(&unit.held),
            attachments: unit
                .attachments
                .iter()
                .map(|it| self.store_attachment(it))
                .collect(),
        }
    }

    fn store_instances(&self, instances: &[Instance]) -> Vec<StoredInstance> {
        let store = |instance: &Instance| {
            let definition = &self.view.program.definitions[instance.definition];
            StoredInstance {
                name: definition.name.clone(),
                state: instance.state.clone(),
                links: instance.links.clone(),
                draws: instance.draws,
                beat: instance.beat,
                timers: instance
                    .timers
                    .iter()
                    .map(|it| {
                        (
                            definition.timers[it.index].0.clone(),
                            it.due,
                            it.value.clone(),
                        )
                    })
                    .collect(),
            }
        };
        instances.iter().map(store).collect()
    }

    fn store_attachment(&self, attachment: &Attachment) -> StoredAttachment {
        let name_of = |index: usize| {
            self.view
                .program
                .definitions
                .get(index)
                .map(|it| it.name.clone())
                .unwrap_or_default()
        };
        let (name, with) = match &attachment.what {
            Attached::Status(name) => (name.clone(), None),
            Attached::Bonus(index, with) => (name_of(*index), Some(with.clone())),
        };
        let owner = attachment
            .owner
            .map(|Owner { unit, definition }| (name_of(definition), unit));
        StoredAttachment {
            name,
            with,
            owner,
            until: attachment.until,
        }
    }
}
