//! Once the import has taken what it can: notes on the repeats, and on all that it never read.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Entry, Ini, Section, are_numbered, did_you_mean};
use crate::import::notes::{Place, Topic, quote};

/// Keys of the games that are one slip from one that the import reads.
const LOOKALIKES: &str =
    "Armory Crashable Disguise Drainable GateDown GateUp Inaccuate Ranged Spawned";
/// A shorter name is one slip from too many others.
const LEAST_CHARS: usize = 4;

impl Ini {
    pub fn audit(&self) {
        self.sections.iter().for_each(|it| self.note_repeats(it));
        self.note_unread_keys();
        self.note_unread_sections();
        self.note_unread_files();
    }

    /// One that nothing in the files names, and that is all but one that is used, looks misspelt.
    fn note_unread_sections(&self) {
        let entries = self.sections.iter().flat_map(|it| &it.entries);
        let items = entries.flat_map(|it| it.value.split(','));
        let named: HashSet<_> = items.map(str::trim).collect();
        let fixed = self.wanted_sections.borrow();
        let (read, unread): (Vec<_>, Vec<_>) = self.sections.iter().partition(|it| it.is_read());
        for section in unread {
            let name = section.name.as_str();
            // A change to a section shares keys with it, and mostly comes in a later file.
            let amended = read.iter().filter(|it| {
                let shares = |entry: &Entry| it.own(&entry.key).is_some();
                (it.place.file != section.place.file || it.name.eq_ignore_ascii_case(name))
                    && section.entries.iter().take(8).any(shares)
            });
            let amended = amended.map(|it| it.name.as_str());
            let is_sought = !named.contains(name) && self.afford(read.len());
            let meant =
                is_sought.then(|| self.slip_for(name, fixed.iter().copied().chain(amended)));
            let (topic, hint) = match meant.flatten() {
                Some(meant) => (Topic::Spelling, did_you_mean(meant)),
                None => (Topic::UnreadSection, String::new()),
            };
            let message = format!("section {} is not used{hint}", quote(name));
            self.notes.add(topic, &section.place, message);
        }
    }

    /// The one of `known` that a key or section differs from only in case, or by one slip.
    fn slip_for<'k>(&self, name: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
        let is_real = LOOKALIKES.split(' ').any(|it| it == name);
        let is_open = name.chars().count() >= LEAST_CHARS - 1 && !is_real;
        let known = known.filter(|it| it.len() >= LEAST_CHARS || it.eq_ignore_ascii_case(name));
        let meant = self.nearest(name, is_open.into(), known)?;
        (meant != name && !are_numbered(name, meant)).then_some(meant)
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
                let slip = || {
                    self.slip_for(key, wanted.iter().copied())
                        .filter(|_| !wanted.contains(key))
                };
                let meant = *meanings.entry(key).or_insert_with(slip);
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
