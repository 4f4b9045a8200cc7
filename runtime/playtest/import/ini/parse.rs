//! One file's lines, read as the games read them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::{Entry, Ini};
use crate::import::notes::{Place, Topic, quote};

/// The sections in which Ares and Phobos name further files.
const INCLUDE_SECTIONS: [&str; 2] = ["#include", "$Include"];
/// The key with which Ares and Phobos append to a list.
const APPEND: &str = "+";
/// Far more than the games read. A value is read again for each section that inherits it.
const MAX_LINE_BYTES: usize = 4096;

/// Adds a file to `ini`, over what is there.
pub fn parse(ini: &mut Ini, file: Rc<str>, text: &str) -> Parsed {
    let mut parser = Parser {
        ini,
        open: Open::Nothing,
        headers: HashMap::new(),
        keys: HashSet::new(),
        includes: Vec::new(),
    };
    for (line, number) in text.lines().zip(1..) {
        let file = file.clone();
        parser.line(line, Place { file, line: number });
    }
    Parsed {
        has_sections: !matches!(parser.open, Open::Nothing),
        includes: parser.includes,
    }
}

pub struct Parsed {
    pub has_sections: bool,
    /// The names of the files it includes, in order.
    pub includes: Vec<(String, Place)>,
}

enum Open {
    Nothing,
    Includes,
    Section(usize),
}

struct Parser<'a> {
    ini: &'a mut Ini,
    open: Open,
    /// The line at which this file first opened each section.
    headers: HashMap<usize, u32>,
    /// The keys this file has set: a later file overrides, but one file only repeats by mistake.
    keys: HashSet<(usize, &'a str)>,
    includes: Vec<(String, Place)>,
}

impl<'a> Parser<'a> {
    fn line(&mut self, line: &'a str, place: Place) {
        let line = trim(line.split(';').next().unwrap_or_default());
        let (line, excess) = line.split_at(line.floor_char_boundary(MAX_LINE_BYTES));
        if !excess.is_empty() {
            self.junk(excess, &place, "is skipped, as its line is too long");
        }
        if let Some((name, rest)) = bracketed(line) {
            self.header(name, trim(rest), place);
        } else if let Some((key, value)) = line.split_once('=') {
            self.entry(trim(key), trim(value), place);
        } else if line.starts_with('[') {
            let problem = "has no `]`, so the keys below it go to the section above";
            self.junk(line, &place, problem);
        } else if !line.is_empty() {
            self.junk(line, &place, "has no `=` and is skipped");
        }
    }

    fn header(&mut self, name: &str, rest: &str, place: Place) {
        if INCLUDE_SECTIONS
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
        {
            self.open = Open::Includes;
            return;
        }
        let index = self.ini.open(name, &place);
        self.open = Open::Section(index);
        let first = *self.headers.entry(index).or_insert(place.line);
        if first != place.line {
            let name = quote(name);
            let message = format!("section {name} was opened at line {first} too; they are merged");
            self.ini.notes.add(Topic::Repeat, &place, message);
        }
        let parent = rest.strip_prefix(':').and_then(|it| bracketed(trim(it)));
        if let Some((parent, _)) = parent {
            self.ini.sections[index].parent = Some((parent.to_owned(), place));
        } else if !rest.is_empty() {
            self.junk(rest, &place, "follows a section's name and is skipped");
        }
    }

    fn entry(&mut self, key: &'a str, value: &str, place: Place) {
        if value.is_empty() {
            return;
        }
        match self.open {
            _ if key.is_empty() => self.junk(value, &place, "has no key and is skipped"),
            _ if key.starts_with("//") || key.starts_with('#') => {
                self.junk(key, &place, "is skipped; comments start with `;`");
            }
            Open::Nothing => self.junk(key, &place, "comes before any section and is skipped"),
            Open::Includes => self.includes.push((value.to_owned(), place)),
            Open::Section(index) => {
                let repeated = key != APPEND && !self.keys.insert((index, key));
                let section = &mut self.ini.sections[index];
                let repeats = section.own(key).filter(|_| repeated);
                let mut entry = Entry::new(key, value, place);
                entry.repeats = repeats.map(|earlier| earlier.place.line);
                section.push(entry);
            }
        }
    }

    fn junk(&self, text: &str, place: &Place, problem: &str) {
        let message = format!("{} {problem}", quote(text));
        self.ini.notes.add(Topic::Junk, place, message);
    }
}

/// The name in `[name]rest`, and the rest.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once(']')?;
    Some((trim(name), rest))
}

/// Trims blanks, control characters and the byte-order marks of files joined end to end.
fn trim(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_whitespace() || it.is_control() || it == '\u{feff}')
}
