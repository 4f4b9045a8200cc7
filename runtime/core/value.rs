//! Values as scripts hand them over.

use crate::packs::error::Diagnostic;
use crate::packs::value::{Key, Value};

/// Where one table stands in a state a second time: each later path, with the first. The value
/// itself holds a copy there, so only Lua need know.
pub(crate) type Links = Box<[(Vec<Key>, Vec<Key>)]>;

/// A state with its links.
pub(crate) type Linked = (Value, Links);

impl Key {
    /// As `==`, but quick where one is a copy of the other.
    #[inline]
    pub(crate) fn is(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Name(a), Self::Name(b)) if std::sync::Arc::ptr_eq(a, b))
            || self == other
    }
}

impl Value {
    pub(crate) fn is_table(&self) -> bool {
        matches!(self, Self::List(_) | Self::Table(_))
    }

    /// What a table holds under a key; nil if it has none, or if this is no table.
    pub(crate) fn at(&self, key: &Key) -> &Self {
        let found = match (self, key) {
            (Self::List(items), Key::Index(index @ 1..)) => {
                usize::try_from(index - 1).ok().and_then(|it| items.get(it))
            }
            (Self::Table(table), key) => table.at(key),
            _ => None,
        };
        found.unwrap_or(&Self::Nil)
    }

    /// What an error calls it.
    pub(crate) fn wording(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "a boolean",
            Self::Number(_) => "a number",
            Self::Text(_) => "a string",
            Self::Unit(_) => "a unit",
            Self::House(_) => "a house",
            Self::Type(_) => "a unit type",
            Self::List(_) | Self::Table(_) => "a table",
        }
    }

    pub(crate) fn mismatch(&self, what: &str, expected: &str) -> Diagnostic {
        Diagnostic::error(format!("{what} must be {expected}, not {}", self.wording()))
    }

    /// A number of ticks to wait. Less than one counts as one, so that time always moves on.
    pub(crate) fn duration(&self, what: &str) -> Result<u64, Diagnostic> {
        match self.as_whole() {
            Some(ticks @ 0..) => Ok(ticks.clamp(1, u32::MAX.into()) as u64),
            Some(ticks) => Err(Diagnostic::error(format!(
                "{what} must not be negative, but is {ticks}"
            ))),
            None => Err(self.mismatch(what, "a number of ticks")),
        }
    }

    /// The entries of a table that has only names for keys. Nil counts as an empty one.
    pub(crate) fn named(&self, what: &str) -> Result<Vec<(&str, &Value)>, Diagnostic> {
        let unnamed =
            || Diagnostic::error(format!("{what} takes `name = value` pairs, not a list"));
        match self {
            Self::Nil => Ok(Vec::new()),
            Self::List(items) if items.is_empty() => Ok(Vec::new()),
            Self::List(_) => Err(unnamed()),
            Self::Table(table) => (table.iter())
                .map(|(key, value)| match key {
                    Key::Name(name) => Ok((&**name, value)),
                    Key::Index(_) => Err(unnamed()),
                })
                .collect(),
            other => Err(other.mismatch(what, "a table")),
        }
    }

    /// Checks that a table has no keys but these.
    pub(crate) fn check_keys(&self, what: &str, known: &[&str]) -> Result<(), Diagnostic> {
        match self
            .named(what)?
            .into_iter()
            .find(|(key, _)| !known.contains(key))
        {
            Some((key, _)) => Err(Diagnostic::unknown("key", key, known)),
            None => Ok(()),
        }
    }

    /// Calls `visit` on this value and on everything inside it.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Value)) {
        visit(self);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.walk(visit)),
            Self::Table(table) => table.iter().for_each(|(_, value)| value.walk(visit)),
            _ => {}
        }
    }
}
