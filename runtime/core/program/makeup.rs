//! A fingerprint part by part, so that two peers can tell why theirs differ.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::packs::text::plain;

/// The version of the serialised form.
const FORMAT: u32 = 1;

pub(super) mod kind {
    pub const BREVET: &str = "brevet";
    pub const LUAU: &str = "luau";
    pub const PACK: &str = "pack";
    pub const FILES: &str = "files";
    pub const ORDER: &str = "order";
    pub const SETTING: &str = "setting";
    pub const PARAM: &str = "param";
    pub const WITHOUT: &str = "without";
    pub const LIMIT: &str = "limit";
    pub const TICKS: &str = "ticks_per_second";
    pub const VOCABULARY: &str = "vocabulary";
    pub const TYPES: &str = "types";
    pub const DATA: &str = "data";
    pub const FINGERPRINT: &str = "fingerprint";

    /// Causes come before what they may lead to.
    pub(super) const ALL: [&str; 13] = [
        BREVET, LUAU, PACK, FILES, ORDER, SETTING, PARAM, WITHOUT, LIMIT, TICKS, VOCABULARY, TYPES,
        DATA,
    ];
}

/// All that went into a [fingerprint](crate::Program::fingerprint): names, versions, values and
/// hashes, with no script and no path. Send it to a peer in any format of serde's.
///
/// It is only strings by kind and name, so peers on different releases can read each other's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Makeup {
    format: u32,
    fingerprint: String,
    parts: BTreeMap<String, BTreeMap<String, String>>,
}

/// One reason that two fingerprints differ. It displays as a line for players, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// `brevet`, `luau`, `pack`, `files`, `order`, `setting`, `param`, `without`, `limit`,
    /// `ticks_per_second`, `vocabulary`, `types` or `data`; a word of a later release; or
    /// `fingerprint` if no cause can be told.
    pub kind: String,
    /// The full name of the pack, setting, param, definition or limit. Otherwise empty.
    pub name: String,
    /// The version, value or hash on this side, unless it has no such thing.
    pub ours: Option<String>,
    /// The same on the peer's.
    pub theirs: Option<String>,
}

impl Makeup {
    pub(super) fn new(fingerprint: String) -> Self {
        Self {
            format: FORMAT,
            fingerprint,
            parts: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, kind: &str, name: &str, value: impl Into<String>) {
        let part = self.parts.entry(kind.to_owned()).or_default();
        part.insert(name.to_owned(), value.into());
    }

    /// Why the peer's fingerprint is not ours. It is empty just when the two are the same.
    ///
    /// What may only follow from another difference is left out, such as the unit types of a pack
    /// that one side lacks.
    pub fn differences(&self, theirs: &Self) -> Vec<Difference> {
        let mut found = Vec::new();
        if self.fingerprint == theirs.fingerprint {
            return found;
        }
        let kinds = BTreeSet::from_iter(self.parts.keys().chain(theirs.parts.keys()));
        let later = (kinds.into_iter().map(String::as_str)).filter(|it| !kind::ALL.contains(it));
        // The packs that one side lacks or has in another version, and whether any differs at all.
        let (mut other_packs, mut packs_differ) = (BTreeSet::new(), false);
        for kind in kind::ALL.into_iter().chain(later) {
            let sides = [self, theirs].map(|it| it.parts.get(kind));
            for name in BTreeSet::from_iter(sides.into_iter().flatten().flat_map(BTreeMap::keys)) {
                let [ours, theirs] = sides.map(|it| it?.get(name).cloned());
                let follows = match kind {
                    kind::FILES => other_packs.contains(name),
                    kind::SETTING => packs_differ && (ours.is_none() || theirs.is_none()),
                    kind::ORDER | kind::TYPES | kind::DATA => packs_differ,
                    _ => false,
                };
                if ours == theirs || follows {
                    continue;
                }
                other_packs.extend((kind == kind::PACK).then_some(name));
                packs_differ |= matches!(kind, kind::PACK | kind::FILES);
                let (kind, name) = (kind.to_owned(), name.clone());
                found.push(Difference {
                    kind,
                    name,
                    ours,
                    theirs,
                });
            }
        }
        if found.is_empty() {
            found.push(Difference {
                kind: kind::FINGERPRINT.to_owned(),
                name: String::new(),
                ours: Some(self.fingerprint.clone()),
                theirs: Some(theirs.fingerprint.clone()),
            });
        }
        found
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        let sides = |what: &str, none: &str| {
            let [ours, theirs] = [&self.ours, &self.theirs].map(|it| it.as_deref().unwrap_or(none));
            format!("{what} is {ours} here, and {theirs} there")
        };
        let line = match self.kind.as_str() {
            kind::BREVET => sides("Brevet", "unknown"),
            kind::LUAU => sides("the language", "unknown"),
            kind::PACK => sides(&format!("the pack `{name}`"), "not loaded"),
            kind::FILES => {
                format!("the pack `{name}` has the same version on both sides, but different files")
            }
            kind::ORDER => sides("the order of loading", "unknown"),
            kind::SETTING | kind::PARAM | kind::LIMIT => {
                sides(&format!("the {} `{name}`", self.kind), "not set")
            }
            kind::WITHOUT => sides(&format!("`{name}`"), "not left out"),
            kind::TICKS => sides("the number of ticks in a second", "unknown"),
            kind::VOCABULARY => "the games offer scripts different words".to_owned(),
            kind::TYPES => "the games have different unit types".to_owned(),
            kind::DATA => "the games give scripts different data".to_owned(),
            other => sides(format!("the {other} {name}").trim_end(), "absent"),
        };
        f.write_str(&plain(&line))
    }
}
