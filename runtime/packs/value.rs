//! The plain values that data and settings come to, and that cross between a host and its scripts.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::packs::error::Error;

/// A unit, as the runtime knows it. Ids count up from 1 and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UnitId(pub u32);

/// A house: one player's side. Ids count up from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct HouseId(pub u32);

/// An event's field, a command's argument, a query's answer or a piece of script state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A number. Those from scripts are always finite.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// A unit's handle.
    Unit(UnitId),
    /// A house's handle.
    House(HouseId),
    /// A unit type, by its id in lower case.
    Type(Arc<str>),
    /// A table with the keys 1 to n. An empty Lua table arrives as an empty list.
    List(Vec<Value>),
    /// Any other table.
    Table(Table),
}

impl Value {
    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(flag) => Some(*flag),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The number cut toward zero, forgiving floating-point dust: 440.9999999999 is 441.
    pub fn as_whole(&self) -> Option<i64> {
        self.as_number().map(|number| cut(number) as i64)
    }

    /// The string, or a unit type's id.
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Type(text) => Some(text),
            _ => None,
        }
    }

    /// The unit, if it is one.
    pub fn as_unit(&self) -> Option<UnitId> {
        match self {
            Self::Unit(unit) => Some(*unit),
            _ => None,
        }
    }

    /// The house, if it is one.
    pub fn as_house(&self) -> Option<HouseId> {
        match self {
            Self::House(house) => Some(*house),
            _ => None,
        }
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// A table's value under `key`; nil if there is none, or if this is no table.
    pub fn get(&self, key: &str) -> &Value {
        match self {
            Self::Table(table) => table.get(key),
            _ => &Value::Nil,
        }
    }

    /// A list if the keys, which are in order, run from 1 to n; else a table.
    pub(crate) fn from_sorted(entries: Vec<(Key, Value)>) -> Self {
        match (1..)
            .zip(&entries)
            .all(|(place, (key, _))| *key == Key::Index(place))
        {
            true => entries.into_iter().map(|(_, value)| value).collect(),
            false => Self::Table(Table(entries)),
        }
    }

    /// Whether it is nil.
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }
}

/// Cuts toward zero, unless the number is within rounding error of a whole one.
pub(crate) fn cut(number: f64) -> f64 {
    const DUST: f64 = 1e-7;
    if number == (number as i64) as f64 {
        // Adding zero turns -0 into 0.
        return number + 0.0;
    }
    libm::trunc(number + DUST.copysign(number)) + 0.0
}

macro_rules! value_from {
    ($($source:ty => $convert:expr),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                $convert(source)
            }
        }
    )*};
}

value_from! {
    bool => Value::Bool,
    f64 => Value::Number,
    f32 => |number| Value::Number(f64::from(number)),
    i32 => |number| Value::Number(f64::from(number)),
    u32 => |number| Value::Number(f64::from(number)),
    i64 => |number| Value::Number(number as f64),
    u64 => |number| Value::Number(number as f64),
    &str => |text: &str| Value::Text(text.into()),
    String => |text: String| Value::Text(text.into()),
    Arc<str> => Value::Text,
    UnitId => Value::Unit,
    HouseId => Value::House,
    Table => Value::Table,
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Nil, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// A key of a [`Table`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Key {
    /// A whole number.
    Index(i64),
    /// A string.
    Name(Arc<str>),
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Index(index) => index.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

/// Values by key, kept in key order: numbers, then strings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(Key, Value)>")]
pub struct Table(Vec<(Key, Value)>);

impl Table {
    /// The value under `name`, or nil.
    pub fn get(&self, name: &str) -> &Value {
        let found = self.0.binary_search_by(|(key, _)| match key {
            Key::Index(_) => std::cmp::Ordering::Less,
            Key::Name(key) => (**key).cmp(name),
        });
        found.map_or(&Value::Nil, |at| &self.0[at].1)
    }

    /// Sets a key. Nil removes it, as in Lua.
    pub fn set(&mut self, key: impl Into<Key>, value: impl Into<Value>) {
        let key = key.into();
        match (
            self.0.binary_search_by(|(other, _)| other.cmp(&key)),
            value.into(),
        ) {
            (Ok(at), Value::Nil) => drop(self.0.remove(at)),
            (Ok(at), value) => self.0[at].1 = value,
            (Err(_), Value::Nil) => {}
            (Err(at), value) => self.0.insert(at, (key, value)),
        }
    }

    pub(crate) fn at(&self, key: &Key) -> Option<&Value> {
        let found = self.0.binary_search_by(|(other, _)| other.cmp(key));
        Some(&self.0[found.ok()?].1)
    }

    /// The keys and values, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &Value)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    /// Whether it has no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Of a repeated key, the last value stays.
impl From<Vec<(Key, Value)>> for Table {
    fn from(mut entries: Vec<(Key, Value)>) -> Self {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        entries.retain(|(_, value)| !value.is_nil());
        Self(entries)
    }
}

impl<K: Into<Key>, V: Into<Value>> FromIterator<(K, V)> for Table {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries
            .into_iter()
            .map(|(key, value)| (key.into(), value.into()));
        entries.collect::<Vec<_>>().into()
    }
}

impl Value {
    /// Plain data, such as a host's parsed TOML or JSON, as a value.
    ///
    /// Fails if `data` cannot be written as JSON.
    pub fn from_data(data: &impl Serialize) -> Result<Self, Error> {
        fn convert(json: serde_json::Value) -> Value {
            use serde_json::Value as Json;
            match json {
                Json::Null => Value::Nil,
                Json::Bool(flag) => flag.into(),
                Json::Number(number) => number.as_f64().into(),
                Json::String(text) => text.into(),
                Json::Array(items) => items.into_iter().map(convert).collect(),
                Json::Object(entries) => {
                    let entry = |(key, json): (String, _)| (key.as_str().into(), convert(json));
                    Value::Table(entries.into_iter().map(entry).collect::<Vec<_>>().into())
                }
            }
        }
        let json = serde_json::to_value(data).map_err(|error| Error::Usage(error.to_string()));
        json.map(convert)
    }
}
