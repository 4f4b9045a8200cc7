//! What an import left out and what looked wrong, each with its file and line.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::rc::Rc;

use serde::Serialize;

/// Notes kept of one topic. The rest are only counted, so that a huge file of junk stays cheap.
const KEPT_PER_TOPIC: usize = 5_000;
/// Characters of the file's own text that one quotation shows.
const QUOTED_CHARS: usize = 60;

/// A line of an input file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub file: Rc<str>,
    pub line: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What a note is about, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Include,
    Guess,
    Scenario,
    DanglingName,
    BadValue,
    Adjusted,
    Inheritance,
    Repeat,
    Spelling,
    Renamed,
    Junk,
    SkippedType,
    UnlistedType,
    Unsupported,
    UnreadSection,
    UnreadKey,
}

impl Topic {
    /// Whether it tells of something left out, rather than of something that looked wrong.
    pub fn is_left_out(self) -> bool {
        self >= Self::SkippedType
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::Include => "includes that were not read",
            Self::Guess => "guesses",
            Self::Scenario => "the default scenario",
            Self::DanglingName => "names that lead nowhere",
            Self::BadValue => "odd values",
            Self::Adjusted => "values brought into range",
            Self::Inheritance => "inheritance",
            Self::Repeat => "repeats",
            Self::Spelling => "spellings",
            Self::Renamed => "changed ids",
            Self::Junk => "lines that are not INI",
            Self::SkippedType => "listed names that are not types",
            Self::UnlistedType => "types that no list names",
            Self::Unsupported => "behaviour the arena lacks",
            Self::UnreadSection => "other sections",
            Self::UnreadKey => "other keys",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Note {
    pub topic: Topic,
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

/// Collects notes through a shared reference, since any read of a value may add one.
#[derive(Default)]
pub struct Notes(RefCell<Collected>);

#[derive(Default)]
struct Collected {
    seen: HashSet<Note>,
    kept: Vec<Note>,
    totals: BTreeMap<Topic, usize>,
}

impl Notes {
    /// Adds a note, unless the very same one is there: a value may be read many times.
    pub fn add(&self, topic: Topic, place: &Place, message: impl Into<String>) {
        let note = Note {
            topic,
            place: place.clone(),
            message: message.into(),
        };
        let notes = &mut *self.0.borrow_mut();
        if notes.seen.contains(&note) {
            return;
        }
        let total = notes.totals.entry(topic).or_default();
        *total += 1;
        if *total <= KEPT_PER_TOPIC {
            notes.seen.insert(note.clone());
            notes.kept.push(note);
        }
    }

    /// The notes by topic and place, and how many each topic had in all.
    pub fn take(&self) -> (Vec<Note>, BTreeMap<Topic, usize>) {
        let mut notes = self.0.take();
        notes
            .kept
            .sort_by(|a, b| (a.topic, &a.place).cmp(&(b.topic, &b.place)));
        (notes.kept, notes.totals)
    }
}

/// The file's own text in backticks, cut short if it is long.
pub fn quote(text: &str) -> String {
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
