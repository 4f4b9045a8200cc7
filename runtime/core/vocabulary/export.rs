//! A vocabulary on its way to and from a `game.toml`.

use std::collections::BTreeMap;

use super::{Entry, EntryKind, Field, SECTIONS, STANDARD, Vocabulary};
use crate::packs::error::Diagnostic;

/// What a host has opted into.
#[derive(Default)]
pub(crate) struct Export {
    /// The standard words that it takes as they are.
    pub uses: Vec<String>,
    /// The fields that it passes, of each event that has more.
    pub passes: toml::Table,
    /// Its own declarations, by section.
    pub own: BTreeMap<&'static str, toml::Table>,
}

impl Vocabulary {
    pub(crate) fn export(&self) -> Export {
        let mut export = Export::default();
        for (section, kind) in SECTIONS {
            let mut declarations = toml::Table::new();
            for entry in self.offered(kind).filter(|it| !it.builtin) {
                let is_it = |it: &&Entry| it.kind == kind && it.name == entry.name;
                match STANDARD.iter().find(is_it) {
                    Some(standard) if standard.fields.len() == entry.fields.len() => {
                        export.uses.push(entry.name.clone());
                    }
                    standard => {
                        let declaration = declaration(entry, standard);
                        declarations.insert(entry.name.clone(), declaration.into());
                    }
                }
                if kind == EntryKind::Event && entry.passed < entry.fields.len() {
                    let passed = entry.passed_fields().iter().map(|it| &*it.name);
                    (export.passes).insert(entry.name.clone(), Vec::from_iter(passed).into());
                }
            }
            if !declarations.is_empty() {
                export.own.insert(section, declarations);
            }
        }
        export
    }

    /// Opts into a word, of any kind if none is given. An event passes these fields, or all.
    pub(crate) fn offer(
        &mut self,
        kind: Option<EntryKind>,
        name: &str,
        passed: Option<&[&str]>,
    ) -> Result<(), Diagnostic> {
        let is_it = |it: &&Entry| it.name == name && kind.is_none_or(|kind| kind == it.kind);
        let Some(entry) = self.declared.iter().find(is_it).cloned() else {
            let known = self.declared.iter().map(|it| &it.name);
            return Err(Diagnostic::unknown("standard word", name, known));
        };
        let all: Vec<_> = entry.fields.iter().map(|it| &*it.name).collect();
        let offered = match entry.kind {
            _ if entry.builtin || entry.id.is_some() => Ok(()),
            EntryKind::Event => self.event(name, passed.unwrap_or(&all)).map(drop),
            EntryKind::Field | EntryKind::Query => self.query(name).map(drop),
            EntryKind::Command => self.command(name).map(drop),
            EntryKind::Stat => self.stat(name).map(drop),
            EntryKind::Status => self.status(name).map(drop),
        };
        offered.map_err(|error| Diagnostic::error(error.to_string()))
    }

    /// The name of a word that only one of the two offers, or that they offer differently.
    #[cfg(feature = "tools")]
    pub(crate) fn difference<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let lacking = |own: &'a Self, other: &Self| {
            let theirs: Vec<_> = other.entries().map(Entry::signature).collect();
            own.entries().find(|it| !theirs.contains(&it.signature()))
        };
        Some(&lacking(self, other).or_else(|| lacking(other, self))?.name)
    }
}

/// All that a host has declared of an entry: of a `standard` one, only what it added.
fn declaration(entry: &Entry, standard: Option<&Entry>) -> toml::Table {
    let is_added = |it: &&Field| standard.is_none_or(|old| old.field(&it.name).is_none());
    let fields = entry.fields.iter().filter(is_added).map(field);
    let heard_by = entry.heard_by.iter();
    let heard_by = heard_by
        .skip(standard.map_or(0, |it| it.heard_by.len()))
        .map(|(field, heard)| (field.clone(), heard.as_str().into()));
    let fields_key = match entry.kind {
        EntryKind::Event => "fields",
        _ => "args",
    };
    let added = [
        ("before", entry.before.into()),
        ("heard_by", toml::Table::from_iter(heard_by).into()),
        (fields_key, Vec::from_iter(fields).into()),
    ];
    if standard.is_some() {
        return given(added);
    }
    let mut table = given([
        ("doc", entry.doc.as_str().into()),
        ("type", entry.type_name.as_str().into()),
        ("default", entry.default.map_or(false.into(), Into::into)),
        ("one_of", entry.one_of.clone().into()),
        ("hot", entry.hot.into()),
        ("kept", entry.kept.into()),
        ("spawns", entry.spawns.into()),
        ("acts_on", entry.acts_on.clone().unwrap_or_default().into()),
    ]);
    table.extend(given(added));
    table
}

fn field(field: &Field) -> toml::Table {
    let mut table = given([
        ("name", field.name.as_str().into()),
        ("type", field.type_name.as_str().into()),
        ("writable", field.writable.into()),
        ("afterwards", field.afterwards.into()),
        ("named", field.named.into()),
        ("other", field.other.into()),
        ("data", field.data.clone().unwrap_or_default().into()),
        ("one_of", field.one_of.clone().into()),
    ]);
    table.insert("doc".to_owned(), field.doc.as_str().into());
    table
}

/// A table without the keys that are false or empty.
fn given<const N: usize>(keys: [(&str, toml::Value); N]) -> toml::Table {
    let says_something = |(_, value): &(_, toml::Value)| match value {
        toml::Value::Boolean(flag) => *flag,
        toml::Value::String(text) => !text.is_empty(),
        toml::Value::Array(items) => !items.is_empty(),
        toml::Value::Table(table) => !table.is_empty(),
        _ => true,
    };
    let keys = keys.into_iter().filter(says_something);
    keys.map(|(key, value)| (key.to_owned(), value)).collect()
}
