//! Builds readable TOML. Keys and values go through `toml_edit`, which quotes them; the only text
//! of the user's that reaches a comment is a file's name, cleaned by [`file_name`].

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::notes::Place;

/// A TOML file.
#[derive(Default)]
pub struct Sheet(DocumentMut);

impl Sheet {
    pub fn starting_with(top: Row) -> Self {
        Self(top.0.into())
    }

    /// Adds `[name]`, unless it would be empty.
    pub fn table(&mut self, name: &str, row: Row) {
        if !row.0.is_empty() {
            self.0.insert(name, Item::Table(row.0));
        }
    }

    /// Adds `[group.id]`, with the place that it came from beside it.
    pub fn entry(&mut self, group: &str, id: &str, place: &Place, mut row: Row) {
        let origin = format!(" # {}:{}", file_name(&place.file), place.line);
        row.0.decor_mut().set_suffix(origin);
        if let Item::Table(group) = self.0.entry(group).or_insert(toml_edit::table()) {
            group.set_implicit(true);
            group.insert(id, Item::Table(row.0));
        }
    }

    /// Adds `[[name]]`, under a comment of our own if there is one.
    pub fn push(&mut self, name: &str, comment: &str, mut row: Row) {
        if !comment.is_empty() {
            row.0.decor_mut().set_prefix(format!("\n# {comment}\n"));
        }
        let empty = Item::ArrayOfTables(ArrayOfTables::new());
        if let Item::ArrayOfTables(rows) = self.0.entry(name).or_insert(empty) {
            rows.push(row.0);
        }
    }

    /// The file's text, under a comment of our own if there is one.
    pub fn text(&self, comment: &str) -> String {
        match comment {
            "" => self.0.to_string(),
            _ => format!("# {comment}\n\n{}", self.0),
        }
    }
}

/// The keys of one table, in the order set.
#[derive(Default)]
pub struct Row(Table);

impl Row {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.0.insert(key, Item::Value(value.into()));
        self
    }

    pub fn maybe(&mut self, key: &str, value: Option<impl Into<Value>>) -> &mut Self {
        match value {
            Some(value) => self.set(key, value),
            None => self,
        }
    }

    /// Sets a flag that is off by default, if it is on.
    pub fn flag(&mut self, key: &str, is_on: bool) -> &mut Self {
        self.maybe(key, is_on.then_some(true))
    }

    /// Sets a list, unless it is empty.
    pub fn list<T: Into<Value>>(
        &mut self,
        key: &str,
        items: impl IntoIterator<Item = T>,
    ) -> &mut Self {
        self.maybe(
            key,
            Some(Array::from_iter(items)).filter(|it| !it.is_empty()),
        )
    }

    /// Sets a table on one line, unless it is empty.
    pub fn inline(&mut self, key: &str, row: Row) -> &mut Self {
        self.maybe(key, row.into_inline())
    }

    pub fn into_inline(self) -> Option<InlineTable> {
        Some(self.0.into_inline_table()).filter(|it| !it.is_empty())
    }
}

/// Drops the dust that turning `0.07` into percent leaves, and the sign of a zero.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.8}").parse().unwrap_or(number) + 0.0
}

/// A number as a person would write it: `75`, not `75.0`.
pub fn figure(number: f64) -> Value {
    match tidy(number) {
        number if libm::fmod(number, 1.0) == 0.0 => (number as i64).into(),
        number => number.into(),
    }
}

/// The last part of a path, fit for a comment.
pub fn file_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.replace(
        |it: char| !it.is_alphanumeric() && !" ._-+()".contains(it),
        "_",
    )
}
