//! What the host tells the runtime about its data.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

/// The host's unit types and other data, usually read from [`Packs::data`](crate::Packs::data).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Catalogue {
    /// Every unit type, in the order of declaration.
    pub types: Vec<UnitType>,
    /// What scripts read as `world.data`.
    pub data: Value,
    /// The factions there are, so that a grant to another can be pointed out. Empty if unknown.
    pub factions: Vec<String>,
    /// The names that the host gives to a [`Cause`](crate::Cause), so that a near miss of one can be.
    pub causes: Vec<String>,
}

impl FromIterator<UnitType> for Catalogue {
    fn from_iter<I: IntoIterator<Item = UnitType>>(types: I) -> Self {
        Self {
            types: types.into_iter().collect(),
            ..Self::default()
        }
    }
}

/// A unit type, as scripts see it and grants match it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnitType {
    /// Its id. Letter case does not matter.
    pub id: String,
    /// Its name for people.
    pub name: String,
    /// Such as `infantry` or `vehicle`.
    pub kind: String,
    /// Its base price.
    pub cost: i64,
    /// Its armour class.
    pub armor: String,
    /// Its hit points before bonuses.
    pub max_hp: i64,
    /// Words that grants and filters can match.
    pub tags: BTreeSet<String>,
    /// Figures that only scripts read.
    pub props: Table,
    /// Its stats before bonuses, by name, for `explain`. Only a [`Description`](crate::Description)
    /// needs them.
    pub stats: Table,
}

impl UnitType {
    /// A type named after its id, with the armour `none` and no tags or props.
    pub fn new(id: &str, kind: &str, cost: i64, max_hp: i64) -> Self {
        Self {
            id: id.to_owned(),
            name: id.to_owned(),
            kind: kind.to_owned(),
            cost,
            armor: "none".to_owned(),
            max_hp,
            tags: BTreeSet::new(),
            props: Table::default(),
            stats: Table::default(),
        }
    }

    /// The fields that scripts read, for the type at this place in the catalogue.
    pub(crate) fn fields(&self, index: usize) -> [(&'static str, Value); 9] {
        let tags: Table = self.tags.iter().map(|tag| (tag.as_str(), true)).collect();
        [
            ("id", self.id.as_str().into()),
            ("name", self.name.as_str().into()),
            ("kind", self.kind.as_str().into()),
            ("cost", self.cost.into()),
            ("armor", self.armor.as_str().into()),
            ("max_hp", self.max_hp.into()),
            ("index", (index as u64 + 1).into()),
            ("tags", tags.into()),
            ("props", self.props.clone().into()),
        ]
    }
}

/// The catalogue's types, with ids in lower case and an index over them.
pub(crate) struct Types {
    pub all: Vec<UnitType>,
    pub ids: Vec<Arc<str>>,
    by_id: FxHashMap<Arc<str>, usize>,
    kinds: BTreeSet<String>,
}

pub(crate) const FILTER_KEYS: [&str; 5] = ["type", "kind", "tag", "side", "of"];
pub(crate) const SIDES: [&str; 3] = ["own", "ally", "enemy"];

const NO_TYPES: &str = "there are no types at all: is the base pack loaded, and does the game's `type_table` name its table of them?";

/// A script may name these kinds even in a pack that has no such unit.
const STANDARD_KINDS: [&str; 5] = ["infantry", "vehicle", "aircraft", "ship", "structure"];

impl Types {
    pub fn new(mut all: Vec<UnitType>) -> Result<Self, String> {
        let mut by_id = FxHashMap::default();
        let mut ids = Vec::new();
        for (index, unit_type) in all.iter_mut().enumerate() {
            unit_type.id = unit_type.id.to_lowercase();
            let id: Arc<str> = unit_type.id.as_str().into();
            if by_id.insert(id.clone(), index).is_some() {
                return Err(format!("the catalogue has two unit types called `{id}`"));
            }
            ids.push(id);
        }
        let kinds = all
            .iter()
            .map(|it| it.kind.as_str())
            .chain(STANDARD_KINDS)
            .map(String::from)
            .collect();
        Ok(Self {
            all,
            ids,
            by_id,
            kinds,
        })
    }

    pub fn index(&self, id: &str) -> Option<usize> {
        self.by_id
            .get(id)
            .or_else(|| self.by_id.get(id.to_lowercase().as_str()))
            .copied()
    }

    pub fn find(&self, id: &str) -> Result<usize, Diagnostic> {
        self.index(id).ok_or_else(|| {
            let unknown = Diagnostic::unknown("unit type", id, &self.ids);
            match self.ids.is_empty() {
                true => unknown.help(NO_TYPES),
                false => unknown,
            }
        })
    }

    pub fn value(&self, index: usize) -> Value {
        Value::Type(self.ids[index].clone())
    }

    pub fn check_kind(&self, kind: &str) -> Result<(), Diagnostic> {
        match self.kinds.contains(kind) {
            true => Ok(()),
            false => Err(Diagnostic::unknown("kind", kind, &self.kinds)),
        }
    }
}

/// Picks unit types by id, kind and tag, for grants and filters. Each part that is given must
/// match, by any one of its names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selector<'a> {
    types: Option<Vec<usize>>,
    kinds: Option<&'a [Value]>,
    tags: Option<&'a [Value]>,
}

impl<'a> Selector<'a> {
    /// Reads `kind`, `tag` and the type ids under `types_key`.
    pub fn new(table: &'a Value, types_key: &str, types: &Types) -> Result<Self, Diagnostic> {
        let kinds = names(table, "kind")?;
        texts(kinds.unwrap_or_default()).try_for_each(|kind| types.check_kind(kind))?;
        Ok(Self {
            kinds,
            tags: names(table, "tag")?,
            ..Self::by_id(table, types_key, types)?
        })
    }

    /// Reads only the type ids under `key`.
    pub fn by_id(table: &'a Value, key: &str, types: &Types) -> Result<Self, Diagnostic> {
        let listed = names(table, key)?.map(|ids| texts(ids).map(|id| types.find(id)).collect());
        let mut listed: Option<Vec<_>> = listed.transpose()?;
        listed.iter_mut().for_each(|it| it.sort_unstable());
        Ok(Self {
            types: listed,
            ..Self::default()
        })
    }

    /// The types that match, in order.
    pub fn all(&self, types: &Types) -> Vec<usize> {
        let every = || (0..types.all.len()).collect();
        let mut all: Vec<_> = self.types.clone().unwrap_or_else(every);
        all.dedup();
        all.retain(|index| self.matches(types, *index));
        all
    }

    pub fn matches(&self, types: &Types, index: usize) -> bool {
        let unit_type = &types.all[index];
        self.types
            .as_ref()
            .is_none_or(|listed| listed.binary_search(&index).is_ok())
            && self
                .kinds
                .is_none_or(|kinds| texts(kinds).any(|kind| kind == unit_type.kind))
            && self
                .tags
                .is_none_or(|tags| texts(tags).any(|tag| unit_type.tags.contains(tag)))
    }
}

/// The name or list of names under a key, if the key is there.
pub(crate) fn names<'a>(table: &'a Value, key: &str) -> Result<Option<&'a [Value]>, Diagnostic> {
    let names = match table.get(key) {
        Value::Nil => return Ok(None),
        Value::List(items) => items,
        single => std::slice::from_ref(single),
    };
    match names.iter().find(|name| name.as_text().is_none()) {
        None => Ok(Some(names)),
        Some(other) => Err(other
            .mismatch(&format!("`{key}`"), "a name or a list of names")
            .under(key)),
    }
}

pub(crate) fn texts(names: &[Value]) -> impl Iterator<Item = &str> {
    names.iter().filter_map(Value::as_text)
}
