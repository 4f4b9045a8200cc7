//! What a host offers to scripts: fields, queries, commands, stats, statuses and events.
//!
//! Entries are declared as data, and bound to small ids when the host opts into them. Lua's view
//! of the world, the checks at load and any generated reference all come from these entries.

mod entry;
mod export;
mod shape;

use std::sync::LazyLock;

pub(crate) use entry::SECTIONS;
pub use entry::{Entry, EntryKind, Field};
pub(crate) use shape::{Base, Shape};

use crate::packs::error::{Diagnostic, Error};

static STANDARD: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    entry::parse(include_str!("vocabulary/standard.toml")).expect("the standard vocabulary parses")
});

/// An event that the host raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(pub(crate) usize);

/// A command that the host obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CommandId(pub(crate) usize);

/// A field or query that the host answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QueryId(pub(crate) usize);

/// A number of the host's that bonuses can modify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatId(pub(crate) usize);

/// A status that means something to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StatusId(pub(crate) usize);

impl CommandId {
    /// Its place among the commands, from 0 in the order of opting in: an index for a table.
    pub fn index(self) -> usize {
        self.0
    }
}

impl QueryId {
    /// Its place among the queries, from 0 in the order of opting in: an index for a table.
    pub fn index(self) -> usize {
        self.0
    }
}

/// The events that the runtime raises itself, in the order that [`Vocabulary::new`] binds them.
const OWN_EVENTS: [&str; 15] = [
    "xp_gained",
    "rank_reached",
    "unit_created",
    "unit_replaced",
    "status_added",
    "status_removed",
    "gained",
    "lost",
    "loan_changed",
    "owner_changed",
    "cast",
    "cast_started",
    "cast_broken",
    "unit_gone",
    "parent_gone",
];

impl EventId {
    pub(crate) const XP_GAINED: Self = Self(0);
    pub(crate) const RANK_REACHED: Self = Self(1);
    pub(crate) const UNIT_CREATED: Self = Self(2);
    pub(crate) const UNIT_REPLACED: Self = Self(3);
    pub(crate) const STATUS_ADDED: Self = Self(4);
    pub(crate) const STATUS_REMOVED: Self = Self(5);
    pub(crate) const GAINED: Self = Self(6);
    pub(crate) const LOST: Self = Self(7);
    pub(crate) const LOAN_CHANGED: Self = Self(8);
    pub(crate) const OWNER_CHANGED: Self = Self(9);
    pub(crate) const CAST: Self = Self(10);
    pub(crate) const CAST_STARTED: Self = Self(11);
    pub(crate) const CAST_BROKEN: Self = Self(12);
    pub(crate) const UNIT_GONE: Self = Self(13);
    pub(crate) const PARENT_GONE: Self = Self(14);
    /// Those that are told to one bonus about itself.
    pub(crate) const TOLD: [Self; 3] = [Self::GAINED, Self::LOST, Self::LOAN_CHANGED];
}

/// Everything that scripts can hear, ask and order in one game.
///
/// It starts with the standard entries declared. The host [declares](Self::declare) any of its
/// own, then opts into each entry that it implements, by name, and keeps the id it gets back.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub(crate) ticks_per_second: u32,
    declared: Vec<Entry>,
}

impl Vocabulary {
    /// A vocabulary with only what the runtime provides itself, for a game at this tick rate.
    pub fn new(ticks_per_second: u32) -> Self {
        let mut declared = STANDARD.clone();
        for entry in declared
            .iter_mut()
            .filter(|entry| entry.kind == EntryKind::Event)
        {
            entry.id = OWN_EVENTS.iter().position(|name| *name == entry.name);
        }
        Self {
            ticks_per_second,
            declared,
        }
    }

    /// Declares entries of the host's own, written in TOML.
    ///
    /// ```
    /// let mut words = brevet::Vocabulary::new(30);
    /// words.declare(r#"
    ///     [stats]
    ///     shield = { default = 0, doc = "Damage soaked up before hit points are." }
    ///
    ///     [commands."unit.taunt"]
    ///     doc = "Draws the enemy's fire."
    ///     args = [{ name = "ticks", type = "ticks", doc = "For how long." }]
    /// "#)?;
    /// let (shield, taunt) = (words.stat("shield")?, words.command("unit.taunt")?);
    /// # Ok::<(), brevet::Error>(())
    /// ```
    ///
    /// Declaring a standard event, command or query again appends its `fields` or `args`. The
    /// manual's page on embedding lists every key and type.
    pub fn declare(&mut self, toml: &str) -> Result<(), Error> {
        for entry in entry::parse(toml).map_err(Error::Usage)? {
            let same = |other: &&mut Entry| other.kind == entry.kind && other.name == entry.name;
            match self.declared.iter_mut().find(same) {
                Some(known) => known.extend(entry).map_err(Error::Usage)?,
                None => {
                    entry.check().map_err(Error::Usage)?;
                    self.declared.push(entry);
                }
            }
        }
        Ok(())
    }

    /// Opts into an event. The host will pass these `fields`, in this order; the rest are nil.
    pub fn event(&mut self, name: &str, fields: &[&str]) -> Result<EventId, Error> {
        let at = self.position(&[EntryKind::Event], name)?;
        let entry = &mut self.declared[at];
        if entry.id.is_some() {
            return Err(Error::Usage(format!(
                "the event `{name}` is already in use"
            )));
        }
        for (place, field) in fields.iter().enumerate() {
            let Some(found) = entry.field(field).filter(|found| *found >= place) else {
                let known = entry.fields[place..].iter().map(|field| &field.name);
                return Err(usage(Diagnostic::unknown(
                    &format!("`{name}` field"),
                    field,
                    known,
                )));
            };
            entry.fields[place..=found].rotate_right(1);
        }
        entry.passed = fields.len();
        self.bind(&[EntryKind::Event], name).map(EventId)
    }

    /// Opts into a command, such as `unit.heal` or `world.spawn`.
    pub fn command(&mut self, name: &str) -> Result<CommandId, Error> {
        self.bind(&[EntryKind::Command], name).map(CommandId)
    }

    /// Opts into a field or a query, such as `unit.hp` or `unit.nearby`.
    pub fn query(&mut self, name: &str) -> Result<QueryId, Error> {
        self.bind(&[EntryKind::Field, EntryKind::Query], name)
            .map(QueryId)
    }

    /// Opts into a stat, such as `firepower`.
    pub fn stat(&mut self, name: &str) -> Result<StatId, Error> {
        self.bind(&[EntryKind::Stat], name).map(StatId)
    }

    /// Opts into a status, such as `hidden`. Scripts may use any other name without the host.
    pub fn status(&mut self, name: &str) -> Result<StatusId, Error> {
        // A unit keeps the host's statuses as the bits of one word.
        if self.by_id(EntryKind::Status).len() >= u64::BITS as usize {
            return Err(Error::Usage(
                "a host can opt into at most 64 statuses".into(),
            ));
        }
        self.bind(&[EntryKind::Status], name).map(StatusId)
    }

    /// What scripts can use: the runtime's own entries and those opted into, as declared.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.declared
            .iter()
            .filter(|entry| entry.builtin || entry.id.is_some())
    }

    /// How many ticks make a second.
    pub fn ticks_per_second(&self) -> u32 {
        self.ticks_per_second
    }

    /// The id of a field or a query, if the host has opted into it.
    pub fn offered_query(&self, name: &str) -> Option<QueryId> {
        let query = || self.id_of(EntryKind::Query, name).map(QueryId);
        self.offered_field(name).or_else(query)
    }

    /// The id of a command, if the host has opted into it.
    pub fn offered_command(&self, name: &str) -> Option<CommandId> {
        self.id_of(EntryKind::Command, name).map(CommandId)
    }

    /// The id of a status, if the host has opted into it.
    pub fn offered_status(&self, name: &str) -> Option<StatusId> {
        self.id_of(EntryKind::Status, name).map(StatusId)
    }

    /// The id of a stat, if the host has opted into it.
    pub fn offered_stat(&self, name: &str) -> Option<StatId> {
        self.id_of(EntryKind::Stat, name).map(StatId)
    }

    /// The id of an event, if the host has opted into it.
    ///
    /// ```
    /// let mut words = brevet::Vocabulary::new(10);
    /// let fired = words.event("weapon_fired", &["unit"])?;
    /// assert_eq!(words.offered_event("weapon_fired"), Some(fired));
    /// assert_eq!(words.offered_event("unit_healed"), None);
    /// assert_eq!(words.offered_event("rank_reached"), None); // the runtime raises it
    /// # Ok::<(), brevet::Error>(())
    /// ```
    pub fn offered_event(&self, name: &str) -> Option<EventId> {
        let found = self.offered(EntryKind::Event).find(|it| it.name == name);
        found.filter(|it| !it.builtin)?.id.map(EventId)
    }

    pub(crate) fn offered_field(&self, name: &str) -> Option<QueryId> {
        self.id_of(EntryKind::Field, name).map(QueryId)
    }

    fn id_of(&self, kind: EntryKind, name: &str) -> Option<usize> {
        self.offered(kind).find(|entry| entry.name == name)?.id
    }

    pub(crate) fn offered(&self, kind: EntryKind) -> impl Iterator<Item = &Entry> {
        self.entries().filter(move |entry| entry.kind == kind)
    }

    /// The offered entries of a kind, so that an id is an index.
    pub(crate) fn by_id(&self, kind: EntryKind) -> Vec<Entry> {
        let mut entries = Vec::from_iter(self.offered(kind).filter(|it| it.id.is_some()).cloned());
        entries.sort_by_key(|entry| entry.id);
        entries
    }

    #[cfg(feature = "tools")]
    pub(crate) fn is_standard(name: &str) -> bool {
        STANDARD.iter().any(|it| it.name == name)
    }

    /// The words that a host may offer, whether or not this one does.
    pub(crate) fn host_words(&self) -> impl Iterator<Item = &Entry> {
        self.declared.iter().filter(|entry| !entry.builtin)
    }

    /// Whether a word is declared by this name, but the host has not opted into it.
    pub(crate) fn withholds(&self, name: &str) -> bool {
        let named = |entry: &Entry| {
            entry.name == name || entry.heard_by.iter().any(|(_, heard)| heard == name)
        };
        self.declared.iter().any(named) && !self.entries().any(named)
    }

    fn position(&self, kinds: &[EntryKind], name: &str) -> Result<usize, Error> {
        let of_kind = |entry: &&Entry| kinds.contains(&entry.kind);
        let found = self
            .declared
            .iter()
            .position(|entry| of_kind(&entry) && entry.name == name);
        let Some(at) = found else {
            let known = self
                .declared
                .iter()
                .filter(of_kind)
                .map(|entry| &entry.name);
            let what = format!("{:?}", kinds[0]).to_lowercase();
            return Err(usage(Diagnostic::unknown(&what, name, known)));
        };
        if self.declared[at].builtin {
            return Err(Error::Usage(format!(
                "the runtime provides `{name}` itself"
            )));
        }
        Ok(at)
    }

    fn bind(&mut self, kinds: &[EntryKind], name: &str) -> Result<usize, Error> {
        let at = self.position(kinds, name)?;
        let bound = |entry: &&Entry| kinds.contains(&entry.kind) && entry.id.is_some();
        let next = self.declared.iter().filter(bound).count();
        Ok(*self.declared[at].id.get_or_insert(next))
    }
}

/// A mistake of the host's, worded like one of a script's.
pub(crate) fn usage(diagnostic: Diagnostic) -> Error {
    Error::Usage(diagnostic.to_string())
}
