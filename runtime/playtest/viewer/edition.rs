//! One version of the code: the packs as they were read, and the values set over them.
//!
//! A compiled program can be neither copied nor sent to another thread, so rewinding and replaying
//! keep editions, and compile them again.

use std::collections::BTreeSet;

use brevet::{Error, Options, Packs};

use crate::arena::{Rules, Scenario};

#[derive(Clone)]
pub struct Edition {
    pub packs: Packs,
    pub options: Options,
}

impl Edition {
    pub fn compile(&self) -> Result<Rules, Error> {
        Rules::load(&self.packs, &self.options)
    }

    /// Compiles it, first dropping the values that an edit has left nothing to apply to, and says
    /// which those were.
    pub fn compile_forgivingly(&mut self) -> Result<(Rules, Vec<String>), Error> {
        match self.compile() {
            Err(Error::Usage(_)) => {}
            other => return Ok((other?, Vec::new())),
        }
        let mut dropped = Vec::new();
        for (key, value) in std::mem::take(&mut self.options.set) {
            self.set(&key, Some(&value));
            if let Err(Error::Usage(_)) = self.compile() {
                self.set(&key, None);
                dropped.push(key);
            }
        }
        Ok((self.compile()?, dropped))
    }

    /// What a param or setting has been set to, in the page or with `--set`.
    pub fn value(&self, key: &str) -> Option<&str> {
        let found = self.options.set.iter().rfind(|(other, _)| other == key);
        found.map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, key: &str, value: Option<&str>) {
        self.options.set.retain(|(other, _)| other != key);
        self.options
            .set
            .extend(value.map(|value| (key.to_owned(), value.to_owned())));
    }

    /// The params and settings that are set otherwise in `other`.
    pub fn differing_keys<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a str> {
        let keys = self.options.set.iter().chain(&other.options.set);
        let keys = keys.map(|(key, _)| key.as_str());
        keys.filter(|key| self.value(key) != other.value(key))
            .collect()
    }

    /// Whether a battle can go differently under `other`.
    pub fn differs_from(&self, other: &Self) -> bool {
        self.packs.fingerprint() != other.packs.fingerprint()
            || !self.differing_keys(other).is_empty()
    }

    /// The same, for a battle that starts from this scenario as each edition has it.
    pub fn fights_otherwise(&self, other: &Self, scenario: Option<&str>) -> bool {
        let find = |it: &Self| Scenario::find(&it.packs, scenario).ok();
        self.differs_from(other)
            || (find(self).zip(find(other))).is_some_and(|(own, theirs)| !own.is_like(&theirs))
    }

    /// What is different since `older`, for people.
    pub fn changes(&self, older: &Self) -> Vec<String> {
        let files = self.packs.changes(&older.packs);
        let keys = self
            .differing_keys(older)
            .into_iter()
            .map(|key| match self.value(key) {
                Some(value) => format!("set `{key}` to {value}"),
                None => format!("gave `{key}` its own value again"),
            });
        files.iter().map(ToString::to_string).chain(keys).collect()
    }
}
