//! One version of the code: the packs as they were read, and the values set over them.
//!
//! A compiled program cannot be sent to another thread, and holds a whole VM, so rewinding and
//! replaying keep editions, and compile them again.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::edit::{self, Unset};
use crate::tools::battle::{Rules, Tools};
use crate::tools::game::Scenario;
use crate::tools::setup::PackArgs;
use crate::{Error, Options, Packs};

#[derive(Clone)]
pub struct Edition {
    pub tools: Arc<Tools>,
    pub packs: Packs,
    pub options: Options,
}

impl Edition {
    /// Reads the packs afresh.
    pub fn read(tools: &Arc<Tools>, args: &PackArgs) -> Result<Self, Error> {
        Ok(Self {
            tools: tools.clone(),
            packs: tools.library().load(&args.packs)?,
            options: args.options(),
        })
    }

    pub fn compile(&self) -> Result<Rules, Error> {
        Rules::load(&self.tools, &self.packs, &self.options)
    }

    /// Compiles it, less the values that an edit has left nothing to apply to.
    pub fn compile_forgivingly(&mut self) -> Result<(Rules, Vec<Unset>), Error> {
        edit::forgivingly(&mut self.options, |options| {
            Rules::load(&self.tools, &self.packs, options)
        })
    }

    /// Its scenario of this name, which fits its `rules`.
    pub fn scenario(&self, rules: &Rules, name: Option<&str>) -> Result<Scenario, Error> {
        let scenario = Scenario::find(&self.packs, name)?;
        rules.check(&scenario)?;
        Ok(scenario)
    }

    /// What a param or setting has been set to, in the page or with `--set`.
    pub fn value(&self, key: &str) -> Option<&str> {
        edit::value(&self.options, key)
    }

    pub fn set(&mut self, key: &str, value: Option<&str>) {
        edit::set(&mut self.options, key, value);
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
