//! Finds slips in the names that a pack is free to make up: factions, tags, statuses and `props`.
//!
//! Any such name is valid, and one that nothing reads does nothing. So a name is a slip if no script
//! has it, and it is a near miss of one that is in use.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use brevet::{Diagnostic, EntryKind, Packs, Program, near_miss};

use super::data::Data;
use super::keys::Keys;
use super::vocabulary::vocabulary;

type Names = BTreeSet<String>;

/// The names that the loaded scripts use.
struct Usage {
    /// Every variable, key and string.
    words: Names,
    tags: Names,
    props: Names,
    /// Whatever stands alone in quotes, in lower case.
    quoted: Names,
}

impl Usage {
    fn of(packs: &Packs) -> Self {
        let names = packs.script_names();
        let is_word = |it: &&String| it.chars().all(|it| it.is_alphanumeric() || it == '_');
        let quoted = names.strings.iter().filter(is_word);
        // Helpers take a prop's name as a string.
        let passed = quoted.clone().filter(|it| it.contains('_'));
        Self {
            words: names.words.union(&names.strings).cloned().collect(),
            tags: names.tags.iter().map(|it| it.to_lowercase()).collect(),
            props: names.props.iter().chain(passed).cloned().collect(),
            quoted: quoted.map(|it| it.to_lowercase()).collect(),
        }
    }
}

pub struct Spelling<'a> {
    program: &'a Program,
    data: &'a Data,
    /// Most scenarios start without it, and `balance` starts hundreds.
    usage: OnceCell<Usage>,
}

impl<'a> Spelling<'a> {
    pub fn new(program: &'a Program, data: &'a Data) -> Self {
        let usage = OnceCell::new();
        Self {
            program,
            data,
            usage,
        }
    }

    fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Usage::of(self.program.packs()))
    }

    /// Warns of each key of the present entry's `props` that just misses one that a script reads.
    pub fn props<'k>(&self, keys: &mut Keys, props: impl IntoIterator<Item = &'k String>) {
        for key in props
            .into_iter()
            .filter(|it| !self.usage().words.contains(*it))
        {
            if let Some(meant) = near_miss(key, &self.usage().props) {
                keys.blame(&format!("props.{key}"), unread("prop", key, meant));
            }
        }
    }

    /// What is wrong with a house's faction, if anything.
    pub fn faction(&self, faction: &str) -> Option<Diagnostic> {
        let faction = faction.to_lowercase();
        let builders = self.data.units.values().flat_map(|it| &it.factions);
        let of_types: Names = builders.cloned().collect();
        if of_types.contains(&faction) || self.usage().quoted.contains(&faction) {
            return None;
        }
        if near_miss(&faction, &of_types).is_some() {
            return Some(Diagnostic::unknown("faction", &faction, of_types));
        }
        // Where only a grant has the other name, the slip may be the grant's.
        let granted = self.program.granted_factions();
        if let Some(meant) = near_miss(&faction, &granted) {
            return Some(unread("faction", &faction, meant));
        }
        let help = Diagnostic::unknown("faction", &faction, of_types).help?;
        let message = format!("no type, grant or script names the faction `{faction}`");
        (!granted.contains(&*faction)).then(|| Diagnostic::warning(message).help(help))
    }

    /// What is wrong with the status of an order, if anything.
    pub fn status(&self, status: &str) -> Option<Diagnostic> {
        let vocabulary = vocabulary();
        let standard = vocabulary
            .entries()
            .filter(|it| it.kind == EntryKind::Status);
        let standard: Names = standard.map(|it| it.name.to_string()).collect();
        if standard.contains(status) {
            return None;
        }
        let is_read = self.usage().words.contains(status) || self.usage().quoted.contains(status);
        match near_miss(status, &standard) {
            _ if is_read => None,
            Some(_) => Some(Diagnostic::unknown("status", status, standard)),
            None => {
                near_miss(status, &self.usage().quoted).map(|meant| unread("status", status, meant))
            }
        }
    }

    /// Warnings for the tags, factions and props of unit types.
    pub fn types(&self, source: &brevet::Data) -> Vec<Diagnostic> {
        let units = &self.data.units;
        // Data names tags too, as in a weapon's `only`.
        let data = serde_json::to_value(self.data).unwrap_or_default();
        let in_data = named_outside_tags(&data);
        let is_used =
            |name: &String| self.usage().quoted.contains(name) || self.usage().words.contains(name);
        let factions = self.program.granted_factions();
        let mut keys = Keys::new(source);
        for (id, unit) in units {
            keys.enter(&["units", id]);
            self.props(&mut keys, unit.props.keys());
            for tag in unit
                .tags
                .iter()
                .filter(|it| !is_used(it) && !in_data.contains(*it))
            {
                if let Some(meant) = near_miss(tag, &self.usage().tags) {
                    keys.blame("tags", unread("tag", tag, meant));
                }
            }
            for faction in unit.factions.iter().filter(|it| !is_used(it)) {
                if let Some(meant) = near_miss(faction, &factions) {
                    keys.blame("factions", unread("faction", faction, meant));
                }
            }
        }
        keys.finish().unwrap_or_default()
    }
}

fn named_outside_tags(data: &serde_json::Value) -> Names {
    let (mut names, mut waiting) = (Names::new(), vec![data]);
    while let Some(value) = waiting.pop() {
        names.extend(value.as_str().map(str::to_owned));
        waiting.extend(value.as_array().into_iter().flatten());
        let entries = value.as_object().into_iter().flatten();
        waiting.extend(entries.filter(|(key, _)| *key != "tags").map(|it| it.1));
    }
    names
}

fn unread(what: &str, name: &str, meant: &str) -> Diagnostic {
    Diagnostic::warning(format!("no script reads the {what} `{name}`"))
        .help(format!("did you mean `{meant}`?"))
}
