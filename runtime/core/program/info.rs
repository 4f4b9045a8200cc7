//! What a program defines, for tools that list it.

use std::collections::BTreeSet;

use super::lints::needs;
use super::{Compiled, Definition, Home, Options, Program};
use crate::core::catalogue::UnitType;
use crate::core::vocabulary::{Entry, StatId, Vocabulary};
use crate::packs::error::{Diagnostic, Location};
use crate::packs::value::{Table, Value};

/// A bonus or a rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DefinitionInfo {
    /// Its full name.
    pub name: String,
    /// Whether it is a rule.
    pub is_rule: bool,
    /// Whether it is a bonus that houses hold, and not units.
    pub is_of_house: bool,
    /// Whether it is granted or enabled.
    pub in_use: bool,
    /// Its line for people.
    pub summary: String,
    /// Where it is defined.
    pub location: Location,
    /// Its params' defaults.
    pub params: Table,
    /// The params in force: a rule's as it is enabled, a bonus's after `set` and each `tune` that
    /// reaches every unit.
    pub tuned: Table,
    /// A bonus's grants.
    pub grants: Vec<GrantInfo>,
    /// Each call of `tune`: where it is, and the params that it changes. A later one wins.
    pub tunes: Vec<(Location, Table)>,
    /// The sorted names of the host's events, stats, statuses, fields, queries and commands that its
    /// code shows it using, other than under `pcall`. Its handlers of events that this game lacks
    /// are not read.
    pub needs: Vec<String>,
}

/// One call of `grant`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GrantInfo {
    /// The ids of the types that it reaches, less those it was revoked from.
    pub types: Vec<String>,
    /// The factions that it is limited to; empty for all.
    pub factions: Vec<String>,
    /// The rank from which it holds.
    pub rank: u32,
    /// The bonuses that the house must hold.
    pub needs: Vec<String>,
    /// The params that it changes.
    pub with: Table,
    /// Where it is.
    pub location: Location,
}

/// A setting from a manifest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SettingInfo {
    /// The pack that declares it.
    pub pack: String,
    /// Its name in that pack.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// Its value in the manifest.
    pub default: Value,
    /// Its value in this program.
    pub value: Value,
}

impl Program {
    /// Every bonus and rule, in name order.
    pub fn definitions(&self) -> Vec<DefinitionInfo> {
        let needs = self.0.needs.get_or_init(|| needs::all(&self.0));
        let in_full = |index: &usize| {
            let definition = &self.0.definitions[*index];
            DefinitionInfo {
                grants: grants(&self.0, definition),
                needs: needs[&definition.name].clone(),
                ..in_brief(definition)
            }
        };
        self.0.by_name.values().map(in_full).collect()
    }

    /// Without `needs`, which means reading all the code, and `grants`, each of which may list every type.
    pub(crate) fn definitions_in_brief(&self) -> Vec<DefinitionInfo> {
        let all = self.0.by_name.values().map(|it| &self.0.definitions[*it]);
        all.map(in_brief).collect()
    }

    /// One of those, by its full name.
    #[cfg(feature = "tools")]
    pub(crate) fn definition_in_brief(&self, name: &str) -> Option<DefinitionInfo> {
        Some(in_brief(&self.0.definitions[*self.0.by_name.get(name)?]))
    }

    /// The stats that packs declare, those of their meters included, each with its base.
    pub fn declared_stats(&self) -> impl Iterator<Item = (&str, StatId, f64)> {
        let all = self.0.words.stats.iter().enumerate();
        let own = all.filter(|(_, it)| it.id.is_none());
        own.map(|(at, it)| (&*it.name, StatId(at), it.default.unwrap_or(0.0)))
    }

    /// Checks an order before any match: that `name` is a bonus with a cast, of a house or of a unit,
    /// and that a unit, a list of x and y, or nil is the right kind of `target` for it.
    ///
    /// # Errors
    /// What is wrong, for people.
    pub fn check_cast(&self, name: &str, of_house: bool, target: &Value) -> Result<(), Diagnostic> {
        let definition = &self.0.definitions[self.0.definition(name, None)?];
        definition.must_suit(if of_house { Home::House } else { Home::Unit })?;
        definition.check_target(target)
    }

    /// Whether any cast has an `auto`, without which [`Runtime::choose_casts`](crate::Runtime::choose_casts) has nothing to do.
    pub fn has_auto_casts(&self) -> bool {
        self.0.has_auto
    }

    /// The rank and the factions of each grant of a bonus that reaches a type.
    #[cfg(feature = "tools")]
    pub(crate) fn grants_to(&self, bonus: &str, type_id: &str) -> Vec<(u32, &[String])> {
        let Some((bonus, index)) = (self.0.by_name.get(bonus)).zip(self.0.types.index(type_id))
        else {
            return Vec::new();
        };
        let reaching = self.0.definitions[*bonus].grants();
        let is_of_units = self.0.definitions[*bonus].home == Home::Unit;
        let reaching = reaching.filter(|it| is_of_units && it.1.contains(index));
        (reaching.map(|(it, _)| {
            (
                it.rank.unwrap_or(0),
                it.factions.as_deref().unwrap_or_default(),
            )
        }))
        .collect()
    }

    /// The factions that any grant is limited to, in lower case.
    pub fn granted_factions(&self) -> BTreeSet<&str> {
        let uses = self.0.definitions.iter().flat_map(|it| &it.uses);
        let factions = uses.filter(|it| it.is_grant()).flat_map(|it| &it.factions);
        factions.flatten().map(String::as_str).collect()
    }

    /// The options that it was compiled with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The words that it was compiled for.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.0.words.vocabulary
    }

    /// The catalogue's types, with their ids in lower case.
    pub fn unit_types(&self) -> &[UnitType] {
        &self.0.types.all
    }

    /// One of those, by its id in any letter case.
    pub fn unit_type(&self, id: &str) -> Option<&UnitType> {
        Some(&self.0.types.all[self.0.types.index(id)?])
    }

    /// The catalogue's data.
    pub fn data(&self) -> &Value {
        &self.0.data
    }

    /// The catalogue's factions.
    pub fn factions(&self) -> &[String] {
        &self.0.factions
    }

    /// The same program, for another match on this thread.
    #[cfg(feature = "tools")]
    pub(crate) fn share(&self) -> Self {
        Self(self.0.clone())
    }

    /// Every setting, in load order.
    pub fn settings(&self) -> Vec<SettingInfo> {
        let of_pack = |pack: &crate::packs::Pack| {
            let describe = |(name, setting): (&String, &crate::packs::Setting)| SettingInfo {
                pack: pack.name().to_owned(),
                name: name.clone(),
                description: setting.description.clone(),
                default: setting.default.clone(),
                value: self.0.settings[&format!("{}.{name}", pack.name())].clone(),
            };
            pack.settings().iter().map(describe).collect::<Vec<_>>()
        };
        self.0.packs.iter().flat_map(of_pack).collect()
    }

    /// Every event: the vocabulary's, then the packs' own, by their full names.
    pub fn events(&self) -> impl Iterator<Item = &Entry> {
        self.0.events.iter().map(|event| &event.entry)
    }
}

fn grants(program: &Compiled, definition: &Definition) -> Vec<GrantInfo> {
    let grants = definition.grants().map(|(grant, types)| GrantInfo {
        types: (types.iter().map(|it| program.types.ids[it].to_string())).collect(),
        factions: grant.factions.clone().unwrap_or_default(),
        rank: grant.rank.unwrap_or(0),
        needs: (grant
            .needs
            .iter()
            .map(|it| program.definitions[*it].name.to_string()))
        .collect(),
        with: grant.with.clone(),
        location: grant.location.clone(),
    });
    grants.collect()
}

fn in_brief(definition: &Definition) -> DefinitionInfo {
    DefinitionInfo {
        name: definition.name.to_string(),
        is_rule: definition.is_rule(),
        is_of_house: definition.home == Home::House,
        in_use: definition.in_use(),
        summary: definition.summary.clone(),
        location: definition.location.clone(),
        params: definition.params.clone(),
        tuned: definition.tuned_for_all().values.clone(),
        grants: Vec::new(),
        needs: Vec::new(),
        tunes: (definition.uses.iter().filter(|it| it.is_tuning()))
            .map(|it| (it.location.clone(), it.with.clone()))
            .collect(),
    }
}
