//! Sections of one sort, each with its id in the pack.
//!
//! The games tell `[Gun]` from `[GUN]` and a pack does not, so the second of such a pair gets a number.

use std::collections::{HashMap, HashSet};

use super::ini::{Field, Ini, Section};
use super::notes::{Topic, quote};

/// Of each sort: many times what the stock games have.
const MAX_ITEMS: usize = 10_000;
const MAX_ID_CHARS: usize = 48;

pub struct Catalog<'a> {
    ini: &'a Ini,
    /// What it holds, for messages.
    noun: &'static str,
    /// Keys that only this sort of section has.
    keys: &'static [&'static str],
    pub items: Vec<Item<'a>>,
    by_section: HashMap<&'a str, usize>,
    ids: HashSet<String>,
    /// The last number given to each contested id.
    numbers: HashMap<String, usize>,
}

pub struct Item<'a> {
    pub id: String,
    pub section: &'a Section,
}

impl<'a> Catalog<'a> {
    pub fn new(ini: &'a Ini, noun: &'static str, keys: &'static [&'static str]) -> Self {
        Self {
            ini,
            noun,
            keys,
            items: Vec::new(),
            by_section: HashMap::new(),
            ids: HashSet::new(),
            numbers: HashMap::new(),
        }
    }

    /// The section that a name in the file means, whether or not it has been added.
    pub fn section_named(&self, name: &str) -> Option<&'a Section> {
        self.ini.find(name, self.keys)
    }

    pub fn holds(&self, section: &Section) -> bool {
        self.by_section.contains_key(section.name.as_str())
    }

    /// Those of its sections.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.items.iter().map(|it| it.section.name.as_str())
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// Adds a section; false if it is there already, or there is no room.
    pub fn add(&mut self, section: &'a Section) -> bool {
        if self.holds(section) {
            return false;
        }
        let (noun, name) = (self.noun, quote(&section.name));
        if self.items.len() == MAX_ITEMS {
            let message = format!("the {noun} {name} is left out: a pack takes {MAX_ITEMS}");
            self.ini.notes.add(Topic::Adjusted, &section.place, message);
            return false;
        }
        let id = self.free_id(&section.name);
        if id != section.name.to_lowercase() {
            let message = format!(
                "the {noun} {name} has the id `{id}`, as ids ignore case and have only plain characters"
            );
            self.ini.notes.add(Topic::Renamed, &section.place, message);
        }
        self.by_section.insert(&section.name, self.items.len());
        self.ids.insert(id.clone());
        self.items.push(Item { id, section });
        true
    }

    fn free_id(&mut self, name: &str) -> String {
        let plain = plain_id(name);
        let mut id = plain.clone();
        // A made-up id must not take the name of a section that is still to come.
        let is_others =
            |id: &str| id != name.to_lowercase() && self.ini.candidates(id).next().is_some();
        while self.ids.contains(&id) || is_others(&id) {
            let number = self.numbers.entry(plain.clone()).or_insert(1);
            *number += 1;
            id = format!("{plain}_{number}");
        }
        id
    }

    /// The index of the item with this name: exactly, or else in any case.
    pub fn position(&self, name: &str) -> Option<usize> {
        let mut sections = self.ini.candidates(name);
        sections.find_map(|it| self.by_section.get(it.name.as_str()).copied())
    }

    /// The id of the item with this name.
    pub fn id_named(&self, name: &str) -> Option<&str> {
        Some(&self.items[self.position(name)?].id)
    }

    /// The index of the item that a value names. A name that leads nowhere gets a note.
    pub fn resolve(&self, field: Field) -> Option<usize> {
        if field.is_none() {
            return None;
        }
        let position = self.position(field.text);
        if position.is_none() {
            let problem = format!("names no {}, and is left out", self.noun);
            field.note_unknown(problem, self.names());
        }
        position
    }

    pub fn id_of(&self, field: Field) -> Option<&str> {
        Some(&self.items[self.resolve(field)?].id)
    }
}

/// A name in lower case, with `_` for each character that a shell, a list or a terminal could take amiss.
pub fn plain_id(name: &str) -> String {
    let is_plain = |it: char| it.is_alphanumeric() || " _-.+".contains(it);
    let id = name.to_lowercase().replace(|it| !is_plain(it), "_");
    let id: String = id.chars().take(MAX_ID_CHARS).collect();
    match id.trim() {
        "" => "_".to_owned(),
        id => id.to_owned(),
    }
}
