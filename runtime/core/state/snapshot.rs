//! The runtime's state as plain data, keyed by names so that another program can take it over.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::meters::Level;
use super::{Attached, Attachment, Beat, Cause, Grave, Holder, House, Instance, View};
use crate::core::program::{Compiled, Definition};
use crate::core::stored::{Size, Stored};
use crate::core::value::Links;
use crate::packs::error::Error;
use crate::packs::value::{HouseId, Table, UnitId, Value};

/// The version of the stored form. Earlier ones lack some of the fields that have defaults.
const FORMAT: u32 = 3;

/// All of a [`Runtime`](crate::Runtime)'s state at one moment. With the host's own world, it is a saved game.
///
/// Its serialised form carries a version, and later releases will read it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    format: u32,
    /// False if commands were still waiting, which are not stored.
    settled: bool,
    pub(crate) origin: Origin,
    pub(crate) state: State,
}

/// What is needed of the program that it was taken under, to tell what another one changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    pub fingerprint: String,
    /// Each pack's version.
    pub packs: BTreeMap<String, String>,
    /// For each type that is on the field.
    pub thresholds: BTreeMap<Arc<str>, Vec<i64>>,
    /// Each definition's starting state.
    pub states: BTreeMap<Arc<str>, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct State {
    pub tick: u64,
    pub seed: u64,
    pub last_unit: u32,
    pub houses: Vec<House>,
    pub rules: Vec<StoredInstance>,
    /// Of those that have any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub of_houses: Vec<(HouseId, StoredBelongings)>,
    pub units: Vec<StoredUnit>,
    pub graves: Vec<(UnitId, Grave)>,
    pub strikes: BTreeMap<Arc<str>, u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredUnit {
    pub id: UnitId,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub house: HouseId,
    pub xp: i64,
    pub rank: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<UnitId>,
    #[serde(flatten)]
    pub own: StoredBelongings,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredBelongings {
    pub bonuses: Vec<StoredInstance>,
    pub attachments: Vec<StoredAttachment>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meters: Vec<(Arc<str>, Level)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub casting: Option<Box<StoredCasting>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredCasting {
    pub name: Arc<str>,
    pub began: u64,
    pub checked: u64,
    pub due: u64,
    pub target: Value,
    pub cause: Cause,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredInstance {
    pub name: Arc<str>,
    pub state: Stored,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub links: Links,
    pub draws: u64,
    pub beat: Option<Beat>,
    /// Name, due tick and value.
    pub timers: Vec<(Arc<str>, u64, Value)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ready_at: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub autocast: Option<bool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_aside: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredAttachment {
    /// The status, or the lent bonus.
    pub name: Arc<str>,
    /// A loan's params; `None` for a status.
    pub with: Option<Table>,
    /// The bonus or rule that made it, and any unit that holds that; `None` for the host.
    owner: Option<(Arc<str>, Option<UnitId>)>,
    /// Or the house that does.
    #[serde(default, skip_serializing_if = "is_default")]
    owner_house: Option<HouseId>,
    pub until: Option<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_innate: bool,
}

impl StoredAttachment {
    pub fn owner(&self) -> Option<(&str, Holder)> {
        let (name, unit) = self.owner.as_ref()?;
        let holder = unit
            .map(Holder::Unit)
            .or(self.owner_house.map(Holder::House));
        Some((name, holder.unwrap_or(Holder::Match)))
    }
}

impl State {
    /// The houses', then the units'.
    pub fn belongings(&self) -> impl Iterator<Item = (Holder, &StoredBelongings)> + Clone {
        let of_houses = self
            .of_houses
            .iter()
            .map(|(id, it)| (Holder::House(*id), it));
        of_houses.chain(self.units.iter().map(|it| (Holder::Unit(it.id), &it.own)))
    }
}

impl Origin {
    /// The version that wrote a definition's state, if that calls for its `migrate`.
    pub fn version_to_migrate(&self, program: &Compiled, definition: &Definition) -> Option<&str> {
        let pack = program.pack(definition.migrate.as_ref()?.pack);
        let old_name = definition.stored_name(|name| self.states.contains_key(name))?;
        let old_pack = old_name.split('.').next()?;
        if old_pack != program.pack(definition.pack).name() {
            return self.packs.get(old_pack).map(String::as_str);
        }
        Some(self.packs.get(pack.name())?.as_str()).filter(|old| *old != pack.version())
    }
}

impl Snapshot {
    /// A hash of the state, for comparing two runs. The scripts' text is no part of it, so a reload
    /// that changes no behaviour leaves it as it was.
    pub fn checksum(&self) -> u64 {
        xxh3_64(&serde_json::to_vec(&self.state).expect("plain data serialises"))
    }

    /// The name and version of each pack that it was taken under, in the order of their names.
    pub fn packs(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.origin.packs.iter()).map(|(name, version)| (name.as_str(), version.as_str()))
    }

    /// About how many bytes the scripts' state takes in it, for a host that keeps many. Snapshots of
    /// one match share what has not changed between them.
    pub fn state_bytes(&self) -> u64 {
        let units = self.state.belongings().map(|it| it.1);
        let instances = units
            .clone()
            .flat_map(|it| &it.bonuses)
            .chain(&self.state.rules);
        let timers = instances
            .clone()
            .flat_map(|it| &it.timers)
            .map(|it| Size::of_value(&it.2));
        let loans = units.flat_map(|it| &it.attachments).flat_map(|it| &it.with);
        let sizes = instances
            .map(|it| it.state.size())
            .chain(timers)
            .chain(loans.map(Size::of_table));
        sizes.map(|it| it.bytes as u64).sum()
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
                "commands were still waiting; obey all that `next_command` has first".into(),
            )),
        }
    }
}

impl View {
    /// `strikes` are by definition. It is `settled` unless commands are waiting.
    pub(crate) fn to_snapshot(&self, strikes: &[u32], settled: bool) -> Snapshot {
        let (program, types) = (&self.program, &self.program.types.ids);
        let mut on_field = vec![false; types.len()];
        (self.units.values()).for_each(|unit| on_field[unit.type_index] = true);
        let on_field = (0..types.len()).filter(|it| on_field[*it]);
        let thresholds = on_field.map(|it| (types[it].clone(), program.thresholds[it].clone()));
        let packs = (program.packs.iter()).map(|it| (it.name().into(), it.version().into()));
        let names = || program.definitions.iter().map(|it| it.name.clone());
        let states = program.definitions.iter().map(|it| it.state.clone());
        let strikes = names().zip(strikes.iter().copied());
        let units = self.holders().into_iter().filter_map(Holder::unit);
        let of_houses = self
            .houses()
            .map(|it| (it, self.store_belongings(it.into())));
        Snapshot {
            format: FORMAT,
            settled,
            origin: Origin {
                fingerprint: format!("{:016x}", program.fingerprint),
                packs: packs.collect(),
                thresholds: thresholds.collect(),
                states: names().zip(states).collect(),
            },
            state: State {
                tick: self.tick,
                seed: self.seed,
                last_unit: self.last_unit,
                houses: self.houses.clone(),
                rules: self.store_belongings(Holder::Match).bonuses,
                of_houses: of_houses.filter(|it| !is_default(&it.1)).collect(),
                units: units.map(|id| self.store_unit(id)).collect(),
                graves: self.graves.clone().into_iter().collect(),
                strikes: strikes.filter(|(_, count)| *count > 0).collect(),
            },
        }
    }

    fn store_unit(&self, id: UnitId) -> StoredUnit {
        let unit = &self.units[&id];
        StoredUnit {
            id,
            type_id: self.program.types.ids[unit.type_index].clone(),
            house: unit.house,
            xp: unit.xp,
            rank: unit.rank,
            parent: unit.parent,
            own: self.store_belongings(id.into()),
        }
    }

    fn store_belongings(&self, holder: Holder) -> StoredBelongings {
        let (program, Some(own)) = (&self.program, self.belongings(holder)) else {
            return StoredBelongings::default();
        };
        let held = own.held.iter().map(|it| self.store_instance(it, false));
        let aside = own.aside.iter().map(|it| self.store_instance(it, true));
        let meters = own.meters.iter();
        let casting = self.castings.get(&holder).map(|it| StoredCasting {
            name: program.definitions[it.definition].name.clone(),
            began: it.began,
            checked: it.checked,
            due: it.due,
            target: it.target.clone(),
            cause: it.cause.clone(),
        });
        StoredBelongings {
            bonuses: held.chain(aside).collect(),
            attachments: (own.attachments.iter().map(|it| self.store_attachment(it))).collect(),
            meters: meters
                .map(|(at, it)| (program.meters[*at].name.clone(), *it))
                .collect(),
            casting: casting.map(Box::new),
        }
    }

    fn store_instance(&self, instance: &Instance, is_aside: bool) -> StoredInstance {
        let definition = &self.program.definitions[instance.definition];
        let timers = instance.timers.named().iter();
        let timers = timers.map(|it| {
            (
                definition.timers[it.index].0.clone(),
                it.due,
                it.value.clone(),
            )
        });
        StoredInstance {
            name: definition.name.clone(),
            state: instance.state.clone(),
            links: instance.links.clone(),
            draws: instance.draws,
            beat: instance.timers.beat(),
            timers: timers.collect(),
            ready_at: instance.ready_at,
            autocast: instance.autocast,
            is_aside,
        }
    }

    fn store_attachment(&self, attachment: &Attachment) -> StoredAttachment {
        let all = &self.program.definitions;
        let name_of = |index: usize| all.get(index).map(|it| it.name.clone()).unwrap_or_default();
        let (name, with) = match &attachment.what {
            Attached::Status(name) => (name.clone(), None),
            Attached::Bonus(index, with) => (name_of(*index), Some(with.clone())),
        };
        let owner = attachment.owner;
        StoredAttachment {
            name,
            with,
            owner: owner.map(|it| (name_of(it.definition), it.holder.unit())),
            owner_house: owner.and_then(|it| Value::from(it.holder).as_house()),
            until: attachment.until,
            is_innate: attachment.is_innate,
        }
    }
}
