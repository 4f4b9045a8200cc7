//! Serde over [`Data`], reporting every problem.
//!
//! Serde stops at the first error. So each failure is noted, the value that caused it is left out,
//! and decoding starts again. A table that then fails for want of that value is left out in silence.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;

use serde::Deserialize;
use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{self, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};

use super::{Data, MAX_PROBLEMS, Node};
use crate::packs::error::Diagnostic;

pub(super) fn decode<'a, T: Deserialize<'a>>(data: &'a Data) -> Result<T, Vec<Diagnostic>> {
    let notes = Notes::default();
    loop {
        let failure = match T::deserialize(Reader {
            data,
            notes: &notes,
        }) {
            Ok(value) if notes.problems.borrow().is_empty() => return Ok(value),
            Ok(_) => break,
            Err(failure) => failure,
        };
        // An error raised after the top value was read, as by `try_from`, has met no node.
        let culprit = failure
            .culprit
            .unwrap_or_else(|| notes.note(data, *failure.cause));
        if culprit == identity(data) || notes.problems.borrow().len() >= MAX_PROBLEMS {
            break;
        }
    }
    let mut problems = notes.problems.into_inner();
    problems.sort_by_key(|it| it.location.clone().map(|at| (at.pack, at.file, at.line)));
    Err(problems)
}

fn identity(data: &Data) -> usize {
    std::ptr::from_ref(data).addr()
}

#[derive(Default)]
struct Notes {
    problems: RefCell<Vec<Diagnostic>>,
    left_out: RefCell<BTreeSet<usize>>,
}

impl Notes {
    fn keeps(&self, data: &Data) -> bool {
        !self.left_out.borrow().contains(&identity(data))
    }

    /// Reports what is wrong with `data`, unless it follows from an earlier report, and leaves it out.
    fn note(&self, data: &Data, cause: Cause) -> usize {
        let name = match &*data.key {
            "" => "the file".to_owned(),
            key => format!("`{key}`"),
        };
        let mut children = data.entries().map(|it| it.1).chain(data.items());
        let problem = match cause {
            // The top of merged data.
            Cause::Missing(key) if data.source.file.is_empty() && data.key.is_empty() => Some(
                Diagnostic::error(format!("no pack's data has `{key}`, which this game needs"))
                    .help("depend on the game's base pack, or add it in a file under `data/`"),
            ),
            Cause::Missing(key) => {
                let is_near = |it: &str| strsim::osa_distance(&it.to_lowercase(), key) <= 1;
                let is_explained = children.any(|it| !self.keeps(it) && is_near(&it.key));
                (!is_explained)
                    .then(|| Diagnostic::error(format!("{name} is missing the key `{key}`")))
            }
            Cause::Unknown(problem) => Some(problem),
            _ if children.any(|it| !self.keeps(it)) => None,
            Cause::Expected(what) => Some(Diagnostic::error(format!(
                "{name} must be {}, not {}",
                in_plain_words(&what),
                describe(data)
            ))),
            Cause::Choice(word, choices) => Some(Diagnostic::unknown(&data.key, &word, choices)),
            Cause::Other(message) => Some(Diagnostic::error(format!("{name}: {message}"))),
        };
        let mut problems = self.problems.borrow_mut();
        if problems.len() < MAX_PROBLEMS {
            problems.extend(problem.map(|it| data.blame(&[], it)));
        }
        self.left_out.borrow_mut().insert(identity(data));
        identity(data)
    }
}

fn describe(data: &Data) -> String {
    match &data.node {
        Node::Bool(flag) => flag.to_string(),
        Node::Whole(number) => number.to_string(),
        Node::Number(number) => format!("{number:?}"),
        Node::Text(text) => format!("the text \"{text:.40}\""),
        Node::List(items) => format!("a list of {}", items.len()),
        Node::Table(_) => "a table".to_owned(),
    }
}

/// Serde says what it expected in Rust's words, which mean nothing to a modder.
fn in_plain_words(expected: &str) -> String {
    let range = |low: i64, high: i64| format!("a whole number from {low} to {high}");
    let length = ["an array of length ", "a tuple of size "]
        .iter()
        .find_map(|start| expected.strip_prefix(start));
    match expected {
        "u8" => range(0, u8::MAX.into()),
        "u16" => range(0, u16::MAX.into()),
        "u32" => range(0, u32::MAX.into()),
        "i8" => range(i8::MIN.into(), i8::MAX.into()),
        "i16" => range(i16::MIN.into(), i16::MAX.into()),
        "i32" => range(i32::MIN.into(), i32::MAX.into()),
        "u64" | "usize" => "a whole number, 0 or more".to_owned(),
        "i64" | "isize" => "a whole number".to_owned(),
        "f32" | "f64" => "a number".to_owned(),
        "a boolean" => "true or false".to_owned(),
        "a string" | "a borrowed string" => "text in quotes".to_owned(),
        "a sequence" => "a list".to_owned(),
        _ if expected == "a map" || expected.starts_with("struct ") => "a table".to_owned(),
        _ if expected.starts_with("enum ") => "a word in quotes".to_owned(),
        _ => length.map_or(expected.to_owned(), |length| format!("a list of {length}")),
    }
}

#[derive(Clone, Debug)]
enum Cause {
    Missing(&'static str),
    Unknown(Diagnostic),
    Expected(String),
    Choice(String, &'static [&'static str]),
    Other(String),
}

#[derive(Debug)]
struct Failure {
    cause: Box<Cause>,
    /// The [`identity`] of the innermost value that was being read.
    culprit: Option<usize>,
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self {
            cause: Box::new(cause),
            culprit: None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.cause {
            Cause::Missing(key) => write!(f, "missing key `{key}`"),
            Cause::Unknown(problem) => problem.fmt(f),
            Cause::Expected(what) => write!(f, "expected {}", in_plain_words(what)),
            Cause::Choice(word, choices) => Diagnostic::unknown("value", word, *choices).fmt(f),
            Cause::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Failure {}

impl de::Error for Failure {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Cause::Other(message.to_string()).into()
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Cause::Expected(expected.to_string()).into()
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Cause::Expected(expected.to_string()).into()
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Cause::Expected(expected.to_string()).into()
    }

    fn unknown_variant(word: &str, choices: &'static [&'static str]) -> Self {
        Cause::Choice(word.to_owned(), choices).into()
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Cause::Unknown(Diagnostic::unknown("key", key, known)).into()
    }

    fn missing_field(key: &'static str) -> Self {
        Cause::Missing(key).into()
    }
}

#[derive(Clone, Copy)]
struct Reader<'a, 'n> {
    data: &'a Data,
    notes: &'n Notes,
}

impl<'a, 'n> Reader<'a, 'n> {
    fn blame<T>(self, result: Result<T, Failure>) -> Result<T, Failure> {
        result.map_err(|mut failure| {
            let note = || self.notes.note(self.data, (*failure.cause).clone());
            failure.culprit = Some(failure.culprit.unwrap_or_else(note));
            failure
        })
    }

    fn kept(self, children: &'a [Data]) -> Children<'a, 'n, impl Iterator<Item = Self>> {
        let kept = children.iter().filter(move |it| self.notes.keeps(it));
        Children {
            rest: kept.map(move |data| Self { data, ..self }),
            pending: None,
        }
    }

    fn whole<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        match self.data.node {
            Node::Number(number) if self.data.is_dotted_thousands(number) => {
                let message =
                    format!("write {number}000, or {number} if the dot is a decimal point");
                self.blame(Err(Cause::Other(message).into()))
            }
            Node::Number(number) if number == f64::from(number as i32) => {
                self.blame(visitor.visit_i64(number as i64))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn expected<T>(self, what: &str) -> Result<T, Failure> {
        self.blame(Err(Cause::Expected(what.to_owned()).into()))
    }
}

/// Blames each child itself, so that errors raised after its value was read keep their line.
struct Children<'a, 'n, I> {
    rest: I,
    pending: Option<Reader<'a, 'n>>,
}

impl<'a, 'n, I: Iterator<Item = Reader<'a, 'n>>> de::SeqAccess<'a> for Children<'a, 'n, I> {
    type Error = Failure;

    fn next_element_seed<S: de::DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        self.rest
            .next()
            .map(|item| item.blame(seed.deserialize(item)))
            .transpose()
    }
}

impl<'a, 'n, I: Iterator<Item = Reader<'a, 'n>>> de::MapAccess<'a> for Children<'a, 'n, I> {
    type Error = Failure;

    fn next_key_seed<S: de::DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Failure> {
        self.pending = self.rest.next();
        let key = |entry: Reader<'a, 'n>| {
            entry.blame(seed.deserialize(BorrowedStrDeserializer::new(&entry.data.key)))
        };
        self.pending.map(key).transpose()
    }

    fn next_value_seed<S: de::DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, Failure> {
        let entry = self.pending.take();
        let entry = entry
            .ok_or_else(|| <Failure as de::Error>::custom("a value was read before its key"))?;
        entry.blame(seed.deserialize(entry))
    }
}

macro_rules! whole_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
            self.whole(visitor)
        }
    )*};
}

impl<'a> Deserializer<'a> for Reader<'a, '_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        self.blame(match &self.data.node {
            Node::Bool(flag) => visitor.visit_bool(*flag),
            Node::Whole(number) => visitor.visit_i64(*number),
            Node::Number(number) => visitor.visit_f64(*number),
            Node::Text(text) => visitor.visit_borrowed_str(text),
            Node::List(items) => visitor.visit_seq(self.kept(items)),
            Node::Table(entries) => visitor.visit_map(self.kept(entries)),
        })
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Failure> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'a>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        match &self.data.node {
            Node::List(items) if items.len() == length => self.deserialize_any(visitor),
            _ => self.expected(&format!("a list of {length}")),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        if !self.data.is_table() {
            return self.expected("a table");
        }
        for (key, entry) in self.data.entries() {
            if !known.contains(&key) && self.notes.keeps(entry) {
                self.notes.note(
                    entry,
                    Cause::Unknown(Diagnostic::unknown("key", key, known)),
                );
            }
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _: &str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Failure> {
        self.blame(match &self.data.node {
            Node::Text(word) => {
                let exact = choices.iter().find(|it| *it == word);
                let choice = exact.or(choices.iter().find(|it| it.eq_ignore_ascii_case(word)));
                visitor.visit_enum(choice.map_or(word.as_str(), |it| it).into_deserializer())
            }
            Node::Table(entries) if entries.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.kept(entries)))
            }
            _ => self.expected(&format!("one of \"{}\"", choices.join("\", \""))),
        })
    }

    whole_numbers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'a>>
        bool f32 f64 char str string bytes byte_buf seq map unit unit_struct identifier ignored_any
    }
}
