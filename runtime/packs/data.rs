//! TOML that remembers where each value was written.
//!
//! Merging packs mixes keys from many files in one table, so every node carries its own file and
//! line, and an error in merged data points at the pack that wrote the bad key.

mod decode;
mod merge;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) use merge::merge;

use super::text;
use crate::packs::error::{Diagnostic, Error, Location};
use crate::packs::value::Value;

/// Parsing takes up to a hundred times the memory of the text.
const MAX_TOML_BYTES: usize = 4 << 20;
/// A table with fewer keys is not worth an index.
const LARGE: usize = 32;
/// More than anyone reads.
const MAX_PROBLEMS: usize = 100;

/// A TOML document, the merged data of several packs, or any value inside one.
///
/// ```
/// #[derive(serde::Deserialize, Debug)]
/// struct Unit { hp: u32 }
///
/// let data = brevet::Data::parse("my-pack", "data/units.toml", "[tank]\nhp = 400\nhpp = 1")?;
/// let error = data.get("tank").unwrap().decode::<Unit>().unwrap_err();
/// assert_eq!(error.to_string(), "my-pack/data/units.toml:3: unknown key `hpp` (did you mean `hp`?)");
/// # Ok::<(), brevet::Error>(())
/// ```
#[derive(Clone)]
pub struct Data {
    source: Arc<Source>,
    line: Option<u32>,
    /// The key it is under; in a list, the list's.
    key: Arc<str>,
    node: Node,
    /// For a large table: the places of its entries, in the order of their keys.
    index: OnceLock<Box<[usize]>>,
}

#[derive(Clone, Debug)]
enum Node {
    Bool(bool),
    Whole(i64),
    Number(f64),
    Text(String),
    List(Vec<Data>),
    Table(Vec<Data>),
}

#[derive(Default)]
struct Source {
    pack: String,
    file: String,
    text: String,
    line_starts: Vec<usize>,
}

impl Data {
    /// Parses one file's text. `pack` and `file` name it in errors.
    pub fn parse(pack: &str, file: &str, text: &str) -> Result<Self, Error> {
        if text.len() > MAX_TOML_BYTES {
            let error =
                Diagnostic::error(format!("this file is over {} MiB", MAX_TOML_BYTES >> 20));
            return Err(error
                .at(Location::new(pack, file, None))
                .help("split it up")
                .into());
        }
        let source = Arc::new(Source {
            pack: pack.to_owned(),
            file: file.to_owned(),
            text: text.to_owned(),
            line_starts: text::line_starts(text),
        });
        let table = DeTable::parse(text).map_err(|error| source.syntax_error(&error))?;
        let mut problems = Vec::new();
        let node = source.table(table.into_inner(), &mut problems);
        super::only_warnings(problems)?;
        Ok(Self {
            source,
            line: None,
            key: Arc::default(),
            node,
            index: OnceLock::new(),
        })
    }

    /// Reads a file that is in no pack, in any encoding that a pack's files may have.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.display().to_string();
        Self::parse("", &name, &text::read(path, &name)?)
    }

    /// Reads it as a `T`, or reports every problem at its own file and line.
    ///
    /// A key that a struct does not have is always an error. Serde's `flatten` and `untagged` hide
    /// the keys beneath them, so errors there point at the table as a whole.
    pub fn decode<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Error> {
        decode::decode(self).map_err(Error::Pack)
    }

    /// A table's value under `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let entries = match &self.node {
            Node::Table(entries) if entries.len() >= LARGE => entries,
            _ => return self.entries().find(|it| it.0 == key).map(|it| it.1),
        };
        let index = self.index.get_or_init(|| {
            let mut places = Box::from_iter(0..entries.len());
            places.sort_by_key(|it| &entries[*it].key);
            places
        });
        let found = index.binary_search_by_key(&key, |it| &entries[*it].key);
        Some(&entries[index[found.ok()?]])
    }

    /// A table's keys and values in the order they were first written; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = match &self.node {
            Node::Table(entries) => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|entry| (&*entry.key, entry))
    }

    /// The items of a list; none for anything else.
    pub fn items(&self) -> &[Self] {
        match &self.node {
            Node::List(items) => items,
            _ => &[],
        }
    }

    /// Where the value at `path` was written, or else the nearest value that would hold it.
    ///
    /// The items of a list are `"0"`, `"1"` and so on.
    pub fn locate(&self, path: &[&str]) -> Location {
        let found = self.nearest(path);
        Location::new(&found.source.pack, &found.source.file, found.line)
    }

    /// Gives `diagnostic` the [location](Self::locate) of `path` and the text of that line.
    pub fn blame(&self, path: &[&str], diagnostic: Diagnostic) -> Diagnostic {
        let found = self.nearest(path);
        found.source.blame(found.line, diagnostic)
    }

    /// The same as a value for scripts.
    pub fn to_value(&self) -> Value {
        match &self.node {
            Node::Bool(flag) => (*flag).into(),
            Node::Whole(number) => (*number).into(),
            Node::Number(number) => (*number).into(),
            Node::Text(text) => text.as_str().into(),
            Node::List(items) => items.iter().map(Self::to_value).collect(),
            Node::Table(_) => Value::Table(
                self.entries()
                    .map(|(key, it)| (key, it.to_value()))
                    .collect(),
            ),
        }
    }

    pub(super) fn is_table(&self) -> bool {
        matches!(self.node, Node::Table(_))
    }

    pub(super) fn text(&self) -> Option<&str> {
        match &self.node {
            Node::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether this number is written as `2.000`, which is two thousand in much of the world.
    fn is_dotted_thousands(&self, number: f64) -> bool {
        let line = self.blame(&[], Diagnostic::error("")).source_line;
        let (line, written) = (line.unwrap_or_default(), format!("{number}.000"));
        let mut figures = line.split(|it: char| !it.is_ascii_digit() && !".-".contains(it));
        (1.0..1000.0).contains(&number.abs()) && figures.any(|it| it == written)
    }

    fn nearest(&self, path: &[&str]) -> &Self {
        let Some((step, rest)) = path.split_first() else {
            return self;
        };
        let item = || self.items().get(step.parse::<usize>().ok()?);
        let other_case = || self.entries().find(|it| it.0.eq_ignore_ascii_case(step));
        let child = self
            .get(step)
            .or_else(item)
            .or_else(|| Some(other_case()?.1));
        child.map_or(self, |child| child.nearest(rest))
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {:?}", self.key, self.node)
    }
}

impl Source {
    fn line_at(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|start| *start <= offset) as u32
    }

    fn blame(&self, line: Option<u32>, mut diagnostic: Diagnostic) -> Diagnostic {
        // The top of merged data is in no file.
        if self.file.is_empty() {
            return diagnostic;
        }
        let rest = line.map(|line| &self.text[self.line_starts[line as usize - 1]..]);
        diagnostic.source_line = rest.map(text::first_line);
        diagnostic.at(Location::new(&self.pack, &self.file, line))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Diagnostic {
        let line = error.span().map(|span| self.line_at(span.start));
        let message = format!("invalid TOML: {}", error.message().trim());
        let diagnostic = self.blame(line, Diagnostic::error(message));
        let help = diagnostic.source_line.as_deref().and_then(likely_slip);
        Diagnostic { help, ..diagnostic }
    }

    fn table(self: &Arc<Self>, table: DeTable<'_>, problems: &mut Vec<Diagnostic>) -> Node {
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entries = entries.into_iter().map(|(key, value)| {
            self.value(
                &key.get_ref().as_ref().into(),
                key.span().start,
                value,
                problems,
            )
        });
        Node::Table(entries.collect())
    }

    fn value(
        self: &Arc<Self>,
        key: &Arc<str>,
        offset: usize,
        value: Spanned<DeValue<'_>>,
        problems: &mut Vec<Diagnostic>,
    ) -> Data {
        let line = Some(self.line_at(offset));
        let node = match value.into_inner() {
            DeValue::Boolean(flag) => Some(Node::Bool(flag)),
            DeValue::String(text) => Some(Node::Text(text.into_owned())),
            DeValue::Datetime(time) => Some(Node::Text(time.to_string())),
            DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix())
                .ok()
                .map(Node::Whole),
            DeValue::Float(it) => it
                .as_str()
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .map(Node::Number),
            DeValue::Table(table) => Some(self.table(table, problems)),
            DeValue::Array(items) => {
                let item = |it: Spanned<_>| self.value(key, it.span().start, it, problems);
                Some(Node::List(items.into_iter().map(item).collect()))
            }
        };
        if node.is_none() && problems.len() < MAX_PROBLEMS {
            let message = format!("`{key}` is too large, or is not a finite number");
            problems.push(self.blame(line, Diagnostic::error(message)));
        }
        Data {
            source: Arc::clone(self),
            line,
            key: Arc::clone(key),
            node: node.unwrap_or(Node::Whole(0)),
            index: OnceLock::new(),
        }
    }
}

/// What people often do to a line of TOML, and the parser's own message does not show.
fn likely_slip(line: &str) -> Option<String> {
    let is_unseen = |it: &char| {
        !it.is_ascii() && it.is_whitespace() || matches!(it, '\u{200b}'..='\u{200f}' | '\u{feff}')
    };
    if let Some(unseen) = line.chars().find(is_unseen) {
        let code = u32::from(unseen);
        return Some(format!(
            "this line has an invisible character, U+{code:04X}; type it afresh"
        ));
    }
    let has_decimal_comma = |it: &[u8]| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']);
    let help = if line.contains(['“', '”', '‘', '’']) {
        "use straight quotes, not curly ones"
    } else if line.contains('\\') {
        "in a path, write `/` for `\\`"
    } else if line.trim_start().starts_with([';', '/', '-', '`']) {
        "remove this line, or start it with `#` to make it a comment"
    } else if !line.contains(['[', '{']) && line.as_bytes().windows(3).any(has_decimal_comma) {
        "write a fraction as 1.5, and a thousand as 1000"
    } else {
        return None;
    };
    Some(help.to_owned())
}
