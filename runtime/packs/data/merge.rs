//! Merges the packs' `data/*.toml` in load order: tables key by key, anything else whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Data, LARGE, Node};
use crate::packs::error::{Diagnostic, Error};
use crate::packs::files::Role;
use crate::packs::{Packs, only_warnings, problems_of};

/// The table in which a pack keeps figures of its own, under names of its own spelling.
const PROPS: &str = "props";

/// The merged data, and warnings about keys whose winner is decided only by a name.
pub(in crate::packs) fn merge(packs: &Packs) -> Result<(Data, Vec<Diagnostic>), Error> {
    let mut merger = Merger {
        packs,
        path: Vec::new(),
        places: BTreeMap::new(),
        problems: Vec::new(),
    };
    let mut whole = Vec::new();
    for pack in packs.iter() {
        for path in pack.files_for(Role::Data) {
            match pack.data(path).map(|data| data.node) {
                Ok(Node::Table(entries)) => merger.table(&mut whole, entries),
                Ok(_) => {}
                Err(error) => merger.problems.extend(problems_of(error)),
            }
        }
    }
    if merger.problems.iter().any(Diagnostic::is_error) {
        merger.problems.retain(Diagnostic::is_error);
    }
    let whole = Data {
        source: Arc::default(),
        line: None,
        key: Arc::default(),
        node: Node::Table(whole),
        index: Default::default(),
    };
    Ok((whole, only_warnings(merger.problems)?))
}

struct Merger<'a> {
    packs: &'a Packs,
    /// The keys above the table being merged.
    path: Vec<Arc<str>>,
    /// By path: where each key of a table is, kept for the next file that adds to it.
    places: BTreeMap<Vec<Arc<str>>, BTreeMap<Arc<str>, usize>>,
    problems: Vec<Diagnostic>,
}

impl Merger<'_> {
    fn table(&mut self, old: &mut Vec<Data>, new: Vec<Data>) {
        let kept = self.places.remove(&self.path).filter(|_| !old.is_empty());
        let keys = old.iter().map(|it| it.key.clone());
        let mut places = kept.unwrap_or_else(|| keys.zip(0..).collect());
        for mut entry in new {
            if self.is_id(&entry) {
                entry.key = entry.key.to_lowercase().into();
            }
            self.path.push(entry.key.clone());
            let place = *places.entry(entry.key.clone()).or_insert(old.len());
            match old.get_mut(place) {
                Some(existing) => self.replace(existing, entry),
                None => old.push(self.with_ids_lowered(entry)),
            }
            self.path.pop();
        }
        if places.len() >= LARGE {
            self.places.insert(self.path.clone(), places);
        }
    }

    /// Ids are the names of entries (`units.TANK`) and the keys of their tables (`versus.Heavy`).
    fn is_id(&self, entry: &Data) -> bool {
        !self.path.iter().any(|key| &**key == PROPS)
            && match self.path.len() {
                0 | 2 => false,
                1 => entry.is_table(),
                _ => true,
            }
    }

    fn with_ids_lowered(&mut self, mut data: Data) -> Data {
        if let Node::Table(entries) = &mut data.node {
            let written = std::mem::take(entries);
            self.table(entries, written);
        }
        data
    }

    fn replace(&mut self, old: &mut Data, new: Data) {
        if !(old.is_table() && new.is_table()) {
            let problem = self.clash(old, &new);
            self.problems.extend(problem.map(|it| new.blame(&[], it)));
            *old = self.with_ids_lowered(new);
        } else if let (Node::Table(old), Node::Table(new)) = (&mut old.node, new.node) {
            self.table(old, new);
        }
    }

    fn clash(&self, old: &Data, new: &Data) -> Option<Diagnostic> {
        let (key, first) = (self.path.join("."), old.locate(&[]));
        let (loser, winner) = (&old.source.pack, &new.source.pack);
        if loser == winner && old.source.file == new.source.file {
            let error = Diagnostic::error(format!("`{key}` is set twice, first at {first}"));
            return Some(error.help("ids ignore letter case, so these are one key"));
        }
        if old.to_value() == new.to_value()
            || loser != winner && self.packs.sees(self.packs.get(winner)?, loser)
        {
            return None;
        }
        Some(if loser == winner {
            Diagnostic::warning(format!("`{key}` is also set at {first}"))
                .help("the file whose name comes last wins; remove one")
        } else {
            Diagnostic::warning(format!("`{loser}` and `{winner}` both set `{key}`; the other is at {first}"))
                .help(format!("`{winner}` wins by load order alone; to choose, make the winner depend on the other (`optional = true` will do)"))
        })
    }
}
