//! Reading a section: its own keys first, then its ancestors', as typed values.
//!
//! A value is read as the games read it. Where that is unlikely to be what its author meant, or
//! where it must change to suit the arena, a note says so.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::inherit::INHERITS;
use super::{Entry, Ini, Section, number};
use crate::import::notes::{Place, Topic, quote};

/// A section together with what it inherits.
#[derive(Clone, Copy)]
pub struct View<'a> {
    ini: &'a Ini,
    section: Option<&'a Section>,
}

impl Ini {
    /// A view of a section that the import takes.
    pub fn view<'a>(&'a self, section: &'a Section) -> View<'a> {
        let view = self.peek(section);
        for section in view.lineage() {
            section.read.set(true);
            section.own(INHERITS).inspect(|entry| entry.read.set(true));
        }
        for (place, fault) in &section.lineage.faults {
            self.notes.add(Topic::Inheritance, place, fault);
        }
        view
    }

    /// A view of a section that the import has not decided on.
    pub fn peek<'a>(&'a self, section: &'a Section) -> View<'a> {
        View {
            ini: self,
            section: Some(section),
        }
    }
}

impl<'a> View<'a> {
    pub fn empty(ini: &'a Ini) -> Self {
        Self { ini, section: None }
    }

    /// The section, then its ancestors.
    fn lineage(&self) -> impl Iterator<Item = &'a Section> {
        let ancestors = self
            .section
            .into_iter()
            .flat_map(|it| &it.lineage.ancestors);
        let sections = &self.ini.sections;
        self.section
            .into_iter()
            .chain(ancestors.map(|&index| &sections[index]))
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.lookup(key).is_some())
    }

    pub fn get(&self, key: &'static str) -> Option<Field<'a>> {
        self.ini.wanted.borrow_mut().insert(key);
        self.get_derived(key)
    }

    /// Reads a key that is made from a name in the file, such as `Versus.chitin`.
    pub fn get_derived(&self, key: &str) -> Option<Field<'a>> {
        let (section, entry) = self.lookup(key)?;
        Some(Field::read(self.ini, section, entry))
    }

    pub fn flag(&self, key: &'static str) -> Option<bool> {
        self.get(key)?.flag()
    }

    /// Whether a flag that is off by default is on.
    pub fn is(&self, key: &'static str) -> bool {
        self.flag(key) == Some(true)
    }

    pub fn whole(&self, key: &'static str, range: RangeInclusive<i64>) -> Option<i64> {
        self.get(key).map(|field| field.whole(range))
    }

    pub fn number(&self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        self.get(key).map(|field| field.number(range))
    }

    pub fn names(&self, key: &'static str) -> Vec<Field<'a>> {
        self.get(key).map(|it| it.names()).unwrap_or_default()
    }

    /// Notes each of these flags that is on, as having no effect. True if any is.
    pub fn note_unsupported(&self, flags: &[&'static str], outcome: &str) -> bool {
        let fields = flags.iter().filter_map(|flag| self.get(flag));
        let set: Vec<_> = fields.filter(|it| it.flag() == Some(true)).collect();
        for field in &set {
            field.note(Topic::Unsupported, format!("has no effect: it {outcome}"));
        }
        !set.is_empty()
    }

    /// A figure that must be at least 1, and that the games take as 0 where it is missing.
    pub fn positive(&self, key: &'static str, most: i64) -> i64 {
        self.whole(key, 1..=most).unwrap_or_else(|| {
            self.note_missing(key, "the games' default of 0 is raised to 1");
            1
        })
    }

    /// Adds a note that names the section, then says `problem`.
    pub fn note(&self, topic: Topic, problem: impl Display) {
        if let Some(section) = self.section {
            let message = format!("{} {problem}", quote(&section.name));
            self.ini.notes.add(topic, &section.place, message);
        }
    }

    pub fn note_missing(&self, key: &str, outcome: &str) {
        self.note(Topic::Adjusted, format_args!("has no `{key}`; {outcome}"));
    }

    fn lookup(&self, key: &str) -> Option<(&'a Section, &'a Entry)> {
        self.lineage()
            .find_map(|section| Some((section, section.own(key)?)))
    }
}

/// A key's value, or one item of it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub text: &'a str,
    pub key: &'a str,
    pub place: &'a Place,
    pub(super) ini: &'a Ini,
    section: &'a Section,
    is_item: bool,
}

impl<'a> Field<'a> {
    pub(super) fn read(ini: &'a Ini, section: &'a Section, entry: &'a Entry) -> Self {
        entry.read.set(true);
        Self {
            text: &entry.value,
            key: &entry.key,
            place: &entry.place,
            ini,
            section,
            is_item: false,
        }
    }

    /// Adds a note that names the section, key and value, then says `problem`.
    pub fn note(&self, topic: Topic, problem: impl Display) {
        let short = |text: &str| text.chars().take(64).collect::<String>();
        let section = short(&self.section.name);
        let entry = match self.is_item {
            true => format!("{} in {}", quote(self.text), quote(self.key)),
            false => quote(&format!("{}={}", short(self.key), short(self.text))),
        };
        let message = format!("[{section}] {entry} {problem}");
        self.ini.notes.add(topic, self.place, message);
    }

    /// Whether it is the games' word for no name.
    pub fn is_none(&self) -> bool {
        ["none", "<none>"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(self.text))
    }

    /// The items between commas. Like the games, it skips empty ones.
    pub fn items(&self) -> Vec<Self> {
        // A list is read again for each section that inherits it.
        const MAX_ITEMS: usize = 256;
        let items = self.text.splitn(MAX_ITEMS + 1, ',').map(str::trim);
        let mut items: Vec<_> = items
            .map(|text| Self {
                text,
                is_item: true,
                ..*self
            })
            .collect();
        if items.len() > MAX_ITEMS {
            items.pop();
            self.note(Topic::Adjusted, format!("is cut to {MAX_ITEMS} items"));
        }
        items.retain(|item| !item.text.is_empty());
        items
    }

    pub fn names(&self) -> Vec<Self> {
        let mut items = self.items();
        items.retain(|item| !item.is_none());
        items
    }

    pub fn flag(&self) -> Option<bool> {
        let flag = match self.text.chars().next()?.to_ascii_lowercase() {
            'y' | 't' | '1' => Some(true),
            'n' | 'f' | '0' => Some(false),
            _ => None,
        };
        if flag.is_none() {
            self.note(Topic::BadValue, "is not yes or no, so the default stays");
        }
        flag
    }

    pub fn whole(&self, range: RangeInclusive<i64>) -> i64 {
        let (value, is_clean) = number::whole(self.text);
        if !is_clean {
            let problem = format!("is not a whole number; it is read as {value}, as the games do");
            self.note(Topic::BadValue, problem);
        }
        self.within(value, range)
    }

    /// A fraction: `.8`, `0.8` and `80%` are the same.
    pub fn number(&self, range: RangeInclusive<f64>) -> f64 {
        let (value, is_clean) = number::fraction(self.text);
        if !is_clean {
            let problem = format!("is not a number; it is read as {value}, as the games do");
            self.note(Topic::BadValue, problem);
        }
        self.within(value, range)
    }

    fn within<T: PartialOrd + Display + Copy>(&self, value: T, range: RangeInclusive<T>) -> T {
        let (change, limit) = if value < *range.start() {
            ("raised", *range.start())
        } else if value > *range.end() {
            ("lowered", *range.end())
        } else {
            return value;
        };
        self.note(Topic::Adjusted, format!("is {change} to {limit}"));
        limit
    }
}
