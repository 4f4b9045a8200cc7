//! Once the import has taken what it can: notes on the repeats, and on all that it never read.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Entry, Ini, Section};
use crate::import::notes::{Place, Topic, quote};

/// Keys that matter most, and that no real key is one letter away from.
const MAIN_KEYS: [&str; 12] = [
    "Strength",
    "Armor",
    "Primary",
    "Secondary",
    "Damage",
    "Warhead",
    "Projectile",
    "Verses",
    "TechLevel",
    "Prerequisite",
    "VeteranAbilities",
    "EliteAbilities",
];

impl Ini {
    pub fn audit(&self) {
        for section in &self.sections {
            self.note_repeats(section);
            if !section.is_read() {
                let message = format!("section {} is not used", quote(&section.name));
                self.notes
                    .add(Topic::UnreadSection, &section.place, message);
            }
        }
        self.note_unread_keys();
        self.note_unread_files();
    }

    /// Beside a real rules.ini, an art.ini or any other INI file would pass unremarked.
    fn note_unread_files(&self) {
        let places = self.sections.iter().flat_map(Section::taken).map(|it| it.2);
        let includers = self.sources.iter().filter_map(|it| it.included_at.as_ref());
        let used: HashSet<&str> = places.chain(includers).map(|it| &*it.file).collect();
        for source in self.sources.iter().filter(|it| it.included_at.is_none()) {
            if !used.contains(source.file.as_str()) {
                let place = Place {
                    file: source.file.as_str().into(),
                    line: 1,
                };
                let message = "no key of this file is used: it is not a rules.ini, or later \
                               files override it all";
                self.notes.add(Topic::Guess, &place, message);
            }
        }
    }

    fn note_repeats(&self, section: &Section) {
        for entry in &section.entries {
            let Some(line) = entry.repeats else { continue };
            let outcome = if section.is_list.get() {
                "both names are taken".to_owned()
            } else {
                format!("the last wins: {}", quote(&entry.value))
            };
            let (key, name) = (quote(&entry.key), quote(&section.name));
            let message = format!("{key} of {name} was set at line {line} too; {outcome}");
            self.notes.add(Topic::Repeat, &entry.place, message);
        }
    }

    /// One note for each key, however many sections have it, unless it looks misspelt.
    fn note_unread_keys(&self) {
        let wanted = self.wanted.borrow();
        let mut meanings = HashMap::new();
        let mut unread: BTreeMap<&str, (&Entry, usize)> = BTreeMap::new();
        for section in self.sections.iter().filter(|it| it.is_read()) {
            let entries = section.entries.iter();
            let read = entries.clone().filter(|it| it.read.get());
            let read: HashSet<_> = read.map(|it| &it.key).collect();
            for entry in entries.filter(|it| !read.contains(&it.key)) {
                let key = entry.key.as_str();
                let meant = *meanings.entry(key).or_insert_with(|| meant(key, &wanted));
                // A near miss is a key of its own if the section has the other one too.
                match meant.filter(|it| it.eq_ignore_ascii_case(key) || section.own(it).is_none()) {
                    Some(meant) => {
                        let (key, name) = (quote(key), quote(&section.name));
                        let message = format!(
                            "{key} of {name} is ignored, as in the games; did you mean `{meant}`?"
                        );
                        self.notes.add(Topic::Spelling, &entry.place, message);
                    }
                    None => unread.entry(key).or_insert((entry, 0)).1 += 1,
                }
            }
        }
        for (key, (first, count)) in unread {
            let message = match count {
                1 => format!("{} is not used", quote(key)),
                _ => format!(
                    "{} is not used, here and {} more times",
                    quote(key),
                    count - 1
                ),
            };
            self.notes.add(Topic::UnreadKey, &first.place, message);
        }
    }
}

/// The wanted key that this one differs from only in case, or a main key that it is one slip from.
fn meant(key: &str, wanted: &BTreeSet<&'static str>) -> Option<&'static str> {
    if wanted.contains(key) {
        return None;
    }
    let is_slip = |main: &&str| {
        key.len().abs_diff(main.len()) <= 1
            && key.bytes().all(|it| it.is_ascii_alphabetic())
            && strsim::osa_distance(key, main) == 1
    };
    let recased = wanted.iter().find(|it| it.eq_ignore_ascii_case(key));
    recased
        .copied()
        .or_else(|| MAIN_KEYS.into_iter().find(is_slip))
}
