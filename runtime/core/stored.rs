//! The form in which state is kept between calls: compact, measured, and shared until it is changed.
//!
//! A copy costs one count of references, so snapshots, shots and new holders share what they can,
//! and a change copies only the tables on its path.

use std::ops::{Add, AddAssign, Sub};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use crate::packs::value::{HouseId, Key, UnitId, Value};

/// Bytes of a string that count as one value.
pub(crate) const BYTES_A_VALUE: usize = 16;
/// Above this many keys added or removed at once, a table is built anew.
pub(crate) const FEW_EDITS: usize = 16;

/// A [`Value`] in 16 bytes. It is saved as that.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Value")]
pub(crate) enum Stored {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Arc<String>),
    Unit(UnitId),
    House(HouseId),
    Type(Arc<String>),
    Table(Arc<Branch>),
}

/// A table, which holds no nil.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Branch {
    /// Of all that is in it.
    size: Size,
    /// Under the keys from 1 to the first that is missing.
    list: Vec<Stored>,
    /// The rest, in the order of their keys.
    keyed: Vec<(Key, Stored)>,
}

/// As the limits count it, which follows from the contents alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub values: i64,
    pub bytes: i64,
}

/// A [`Key`] that is only looked at. Both sort alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum KeyRef<'a> {
    Index(i64),
    Name(&'a [u8]),
}

pub(crate) enum Change {
    /// Nil removes a key.
    Set(Stored),
    /// To a table, for each key at most once.
    Within(Vec<(Key, Change)>),
}

impl Size {
    const fn of(values: usize, bytes: usize) -> Self {
        Self {
            values: values as i64,
            bytes: bytes as i64,
        }
    }

    pub fn of_key(key: KeyRef) -> Self {
        match key {
            KeyRef::Index(_) => Self::default(),
            KeyRef::Name(name) => Self::of(name.len() / BYTES_A_VALUE, 24 + name.len()),
        }
    }

    fn of_text(text: &str) -> Self {
        Self::of(1 + text.len() / BYTES_A_VALUE, 64 + text.len())
    }

    /// What it would be as a [`Stored`].
    pub fn of_value(value: &Value) -> Self {
        match value {
            Value::Nil => Self::default(),
            Value::Text(text) => Self::of_text(text),
            Value::List(items) => items.iter().fold(TABLE, |sum, it| sum + Self::of_value(it)),
            Value::Table(table) => Self::of_table(table),
            _ => SCALAR,
        }
    }

    pub fn of_table(table: &crate::packs::value::Table) -> Self {
        let entry = |(key, value): (&Key, _)| Self::of_key(key.into()) + Self::of_value(value);
        table.iter().map(entry).fold(TABLE, Add::add)
    }
}

const SCALAR: Size = Size::of(1, 16);
const TABLE: Size = Size::of(1, 80);

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            values: self.values + other.values,
            bytes: self.bytes + other.bytes,
        }
    }
}

impl Sub for Size {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            values: self.values - other.values,
            bytes: self.bytes - other.bytes,
        }
    }
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<'a> From<&'a Key> for KeyRef<'a> {
    #[inline]
    fn from(key: &'a Key) -> Self {
        match key {
            Key::Index(index) => Self::Index(*index),
            Key::Name(name) => Self::Name(name.as_bytes()),
        }
    }
}

impl KeyRef<'_> {
    /// As a key of its own, or the equal one that is at hand. `None` if it is not UTF-8.
    #[inline]
    pub fn or_owned(self, equal: Option<&Key>) -> Option<Key> {
        Some(match (self, equal) {
            (_, Some(key)) => key.clone(),
            (Self::Index(index), None) => Key::Index(index),
            (Self::Name(name), None) => str::from_utf8(name).ok()?.into(),
        })
    }
}

impl Stored {
    #[inline]
    pub fn size(&self) -> Size {
        match self {
            Self::Nil => Size::default(),
            Self::Text(text) => Size::of_text(text),
            Self::Table(branch) => TABLE + branch.size,
            _ => SCALAR,
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Self::Table(_))
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Nil => Value::Nil,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(*number),
            Self::Text(text) => text.as_str().into(),
            Self::Unit(unit) => Value::Unit(*unit),
            Self::House(house) => Value::House(*house),
            Self::Type(id) => Value::Type(id.as_str().into()),
            Self::Table(branch) if branch.keyed.is_empty() => {
                branch.list.iter().map(Self::to_value).collect()
            }
            Self::Table(branch) => Value::Table(
                branch
                    .entries()
                    .map(|(key, it)| (key, it.to_value()))
                    .collect(),
            ),
        }
    }

    pub fn visit_units(&self, visit: &mut impl FnMut(UnitId)) {
        match self {
            Self::Unit(unit) => visit(*unit),
            Self::Table(branch) => {
                let keyed = branch.keyed.iter().map(|it| &it.1);
                branch
                    .list
                    .iter()
                    .chain(keyed)
                    .for_each(|it| it.visit_units(visit));
            }
            _ => {}
        }
    }

    /// Sets values of a table by their places among its keyed ones. None may be nil.
    #[inline]
    pub fn set_keyed(&mut self, edits: impl Iterator<Item = (usize, Self)>) {
        if let Self::Table(branch) = self {
            let branch = Arc::make_mut(branch);
            for (place, new) in edits {
                branch.size += new.size() - branch.keyed[place].1.size();
                branch.keyed[place].1 = new;
            }
        }
    }

    pub fn apply(&mut self, change: Change) {
        match (change, self) {
            (Change::Set(new), old) => *old = new,
            (Change::Within(edits), Self::Table(branch)) => Arc::make_mut(branch).edit(edits),
            (Change::Within(_), _) => {}
        }
    }
}

impl PartialEq for Stored {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) | (Self::Type(a), Self::Type(b)) => a == b,
            (Self::Unit(a), Self::Unit(b)) => a == b,
            (Self::House(a), Self::House(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => Arc::ptr_eq(a, b) || a == b,
            _ => false,
        }
    }
}

impl From<&Value> for Stored {
    fn from(value: &Value) -> Self {
        let table = |entries| Self::Table(Arc::new(Branch::from_sorted(entries)));
        match value {
            Value::Nil => Self::Nil,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(*number),
            Value::Text(text) => Self::Text(Arc::new(text.to_string())),
            Value::Unit(unit) => Self::Unit(*unit),
            Value::House(house) => Self::House(*house),
            Value::Type(id) => Self::Type(Arc::new(id.to_string())),
            Value::List(items) => table(
                (1..)
                    .map(Key::Index)
                    .zip(items.iter().map(Self::from))
                    .collect(),
            ),
            Value::Table(entries) => table(
                entries
                    .iter()
                    .map(|(key, it)| (key.clone(), it.into()))
                    .collect(),
            ),
        }
    }
}

impl From<Value> for Stored {
    fn from(value: Value) -> Self {
        Self::from(&value)
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_value().serialize(serializer)
    }
}

impl Branch {
    fn from_sorted(entries: Vec<(Key, Stored)>) -> Self {
        let mut branch = Self::default();
        for (key, value) in entries.into_iter().filter(|it| it.1 != Stored::Nil) {
            branch.size += Size::of_key((&key).into()) + value.size();
            match key == branch.next_index() {
                true => branch.list.push(value),
                false => branch.keyed.push((key, value)),
            }
        }
        branch.list.shrink_to_fit();
        branch.keyed.shrink_to_fit();
        branch
    }

    fn next_index(&self) -> Key {
        Key::Index(self.list.len() as i64 + 1)
    }

    /// How many values it holds, at any depth.
    pub fn values(&self) -> i64 {
        self.size.values
    }

    pub fn list(&self) -> &[Stored] {
        &self.list
    }

    pub fn keyed(&self) -> &[(Key, Stored)] {
        &self.keyed
    }

    /// The list, then the rest.
    pub fn entries(&self) -> impl Iterator<Item = (Key, &Stored)> {
        let keyed = self.keyed.iter().map(|(key, value)| (key.clone(), value));
        (1..).map(Key::Index).zip(&self.list).chain(keyed)
    }

    #[inline]
    fn place_in_list(&self, key: KeyRef) -> Option<usize> {
        let KeyRef::Index(index @ 1..) = key else {
            return None;
        };
        usize::try_from(index - 1)
            .ok()
            .filter(|it| *it < self.list.len())
    }

    #[inline]
    fn place_in_keyed(&self, key: KeyRef) -> Result<usize, usize> {
        self.keyed
            .binary_search_by(|it| KeyRef::from(&it.0).cmp(&key))
    }

    /// A value, with its key unless that is in the list.
    #[inline]
    pub fn get(&self, key: KeyRef) -> Option<(Option<&Key>, &Stored)> {
        match self.place_in_list(key) {
            Some(place) => Some((None, &self.list[place])),
            None => (self.place_in_keyed(key).ok())
                .map(|it| (Some(&self.keyed[it].0), &self.keyed[it].1)),
        }
    }

    fn get_mut(&mut self, key: KeyRef) -> Option<&mut Stored> {
        match self.place_in_list(key) {
            Some(place) => Some(&mut self.list[place]),
            None => self
                .place_in_keyed(key)
                .ok()
                .map(|it| &mut self.keyed[it].1),
        }
    }

    fn edit(&mut self, edits: Vec<(Key, Change)>) {
        let mut added_or_removed = Vec::new();
        for (key, change) in edits {
            match (self.get_mut((&key).into()), change) {
                (None, Change::Set(value)) | (_, Change::Set(value @ Stored::Nil)) => {
                    added_or_removed.push((key, value));
                }
                (Some(value), change) => {
                    let before = value.size();
                    value.apply(change);
                    let growth = value.size() - before;
                    self.size += growth;
                }
                (None, Change::Within(_)) => {}
            }
        }
        if added_or_removed.len() > FEW_EDITS {
            let Self { list, keyed, .. } = std::mem::take(self);
            added_or_removed.extend((1..).map(Key::Index).zip(list).chain(keyed));
            added_or_removed.sort_by(|a, b| a.0.cmp(&b.0));
            added_or_removed.dedup_by(|a, b| a.0 == b.0);
            *self = Self::from_sorted(added_or_removed);
            return;
        }
        for (key, value) in added_or_removed {
            match value {
                Stored::Nil => self.remove((&key).into()),
                value => self.add(key, value),
            }
        }
    }

    fn remove(&mut self, key: KeyRef) {
        let removed = match (self.place_in_list(key), self.place_in_keyed(key)) {
            (Some(place), Err(at)) => {
                let rest = (place as i64 + 2..)
                    .map(Key::Index)
                    .zip(self.list.drain(place + 1..));
                self.keyed.splice(at..at, rest);
                self.list.pop()
            }
            (_, found) => found.ok().map(|at| self.keyed.remove(at).1),
        };
        if let Some(removed) = removed {
            self.size = self.size - Size::of_key(key) - removed.size();
        }
        // Or emptied tables could hold any amount of memory that no limit sees.
        if self.list.capacity() / 4 > self.list.len() {
            self.list.shrink_to(2 * self.list.len());
        }
        if self.keyed.capacity() / 4 > self.keyed.len() {
            self.keyed.shrink_to(2 * self.keyed.len());
        }
    }

    fn add(&mut self, key: Key, value: Stored) {
        self.size += Size::of_key((&key).into()) + value.size();
        let (Ok(at) | Err(at)) = self.place_in_keyed((&key).into());
        if key != self.next_index() {
            return self.keyed.insert(at, (key, value));
        }
        self.list.push(value);
        let following = (self.list.len() as i64 + 1..).zip(&self.keyed[at..]);
        let joined = following
            .take_while(|(index, it)| it.0 == Key::Index(*index))
            .count();
        self.list
            .extend(self.keyed.drain(at..at + joined).map(|it| it.1));
    }
}
