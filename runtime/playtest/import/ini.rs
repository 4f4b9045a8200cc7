//! Westwood's INI dialect, with the extensions of Ares and Phobos.
//!
//! All files go into one [`Ini`], later over earlier. Every entry keeps its place and remembers
//! whether it was read, so that the import can say what it left out.

mod audit;
mod decode;
mod files;
mod inherit;
mod number;
mod parse;
mod spelling;
mod view;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

pub use self::files::Source;
use self::inherit::Lineage;
pub use self::spelling::{are_numbered, did_you_mean};
pub use self::view::{Field, View};
use super::notes::{Notes, Place, Topic, quote};

#[derive(Default)]
pub struct Ini {
    pub notes: Notes,
    pub sources: Vec<Source>,
    sections: Vec<Section>,
    by_name: HashMap<String, usize>,
    by_lower_name: HashMap<String, Vec<usize>>,
    /// Every key that the import looked for, to tell a misspelt key from one it has no use for.
    wanted: RefCell<BTreeSet<&'static str>>,
    /// The same for sections with a fixed name.
    wanted_sections: RefCell<BTreeSet<&'static str>>,
    /// Names compared so far in search of what a slip meant.
    comparisons: Cell<usize>,
    bytes_read: u64,
}

pub struct Section {
    pub name: String,
    /// Its first header.
    pub place: Place,
    entries: Vec<Entry>,
    latest: HashMap<String, usize>,
    /// From Ares's `[Child]:[Parent]`.
    parent: Option<(String, Place)>,
    lineage: Lineage,
    read: Cell<bool>,
    is_list: Cell<bool>,
}

struct Entry {
    key: String,
    value: String,
    place: Place,
    /// The line of the same file that set this key before.
    repeats: Option<u32>,
    read: Cell<bool>,
}

impl Ini {
    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter()
    }

    /// The files that were named to it, and not those that they include.
    pub fn named_files(&self) -> impl Iterator<Item = &str> {
        let named = self.sources.iter().filter(|it| it.included_at.is_none());
        named.map(|it| it.file.as_str())
    }

    /// The section of exactly this name.
    pub fn exactly(&self, name: &str) -> Option<&Section> {
        self.by_name.get(name).map(|&index| &self.sections[index])
    }

    /// The sections that a name may mean: the exact one, then those that differ only in case.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = &Section> {
        self.spellings(name).map(|index| &self.sections[index])
    }

    fn spellings(&self, name: &str) -> impl Iterator<Item = usize> {
        // No real name has more, and a search must stay quick.
        const MOST: usize = 8;
        let others = self.by_lower_name.get(&name.to_lowercase());
        let others = others.into_iter().flatten().take(MOST);
        self.by_name.get(name).into_iter().chain(others).copied()
    }

    /// The section a name means. Among spellings, one that has any of `keys` comes first:
    /// `Warhead=VIRUS` means the warhead `[Virus]`, not the soldier `[VIRUS]`.
    pub fn find(&self, name: &str, keys: &[&str]) -> Option<&Section> {
        let mut fitting = self
            .candidates(name)
            .filter(|it| self.peek(it).has_any(keys));
        fitting.next().or_else(|| self.candidates(name).next())
    }

    /// A section with a fixed name, such as `General`; an empty view if there is none.
    pub fn named(&self, name: &'static str) -> View<'_> {
        match self.fixed(name) {
            Some(section) => self.view(section),
            None => View::empty(self),
        }
    }

    /// The entries of a list such as `VehicleTypes`, in order. Their keys are mere labels.
    pub fn list(&self, name: &'static str) -> Vec<Field<'_>> {
        let Some(section) = self.fixed(name) else {
            return Vec::new();
        };
        section.read.set(true);
        section.is_list.set(true);
        let entries = section.entries.iter();
        entries.map(|it| Field::read(self, section, it)).collect()
    }

    fn fixed(&self, name: &'static str) -> Option<&Section> {
        self.wanted_sections.borrow_mut().insert(name);
        let section = self.candidates(name).next()?;
        if section.name != name {
            let message = format!(
                "section {} is taken as `{name}`, the only spelling that the games read",
                quote(&section.name)
            );
            self.notes.add(Topic::Spelling, &section.place, message);
        }
        Some(section)
    }

    fn open(&mut self, name: &str, place: &Place) -> usize {
        if let Some(&index) = self.by_name.get(name) {
            return index;
        }
        let index = self.sections.len();
        self.by_name.insert(name.to_owned(), index);
        let spellings = self.by_lower_name.entry(name.to_lowercase());
        spellings.or_default().push(index);
        self.sections.push(Section {
            name: name.to_owned(),
            place: place.clone(),
            entries: Vec::new(),
            latest: HashMap::new(),
            parent: None,
            lineage: Lineage::default(),
            read: Cell::new(false),
            is_list: Cell::new(false),
        });
        index
    }
}

impl Section {
    /// Whether the import has taken anything from it so far.
    pub fn is_read(&self) -> bool {
        self.read.get()
    }

    /// The text of one of its own keys, without counting it as read.
    pub fn glance(&self, key: &str) -> Option<&str> {
        self.own(key).map(|entry| entry.value.as_str())
    }

    /// The key, value and place of each entry that the import has read.
    pub fn taken(&self) -> impl Iterator<Item = (&str, &str, &Place)> {
        let entries = self.entries.iter().filter(|entry| entry.read.get());
        entries.map(|entry| (entry.key.as_str(), entry.value.as_str(), &entry.place))
    }

    fn own(&self, key: &str) -> Option<&Entry> {
        self.latest.get(key).map(|&index| &self.entries[index])
    }

    fn push(&mut self, entry: Entry) {
        self.latest.insert(entry.key.clone(), self.entries.len());
        self.entries.push(entry);
    }
}

impl Entry {
    fn new(key: &str, value: &str, place: Place) -> Self {
        Self {
            key: key.to_owned(),
            value: value.to_owned(),
            place,
            repeats: None,
            read: Cell::new(false),
        }
    }
}
