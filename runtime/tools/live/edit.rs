//! What comes of an edit to a running match, whoever runs it.

use super::notes::{Kind, Note};
use crate::tools::terminal;
use crate::{Diagnostic, Dropped, Error, Options, Swap};

/// An edit that a match has taken.
#[derive(Default)]
pub struct Edit {
    /// The files that differ.
    pub files: Vec<String>,
    /// What differs, for people: the files first. What was dropped is not among it.
    pub changes: Vec<String>,
    pub dropped: Vec<Dropped>,
    pub unset: Vec<Unset>,
    pub warnings: Vec<Diagnostic>,
}

/// An edit that it has not. The old code goes on.
pub struct Refusal {
    pub problems: Vec<Diagnostic>,
    /// The files load, so a new battle would take them.
    pub loads: bool,
}

/// A value that was set, and no longer fits the packs.
pub struct Unset {
    pub key: String,
    pub value: String,
    pub why: String,
}

impl Edit {
    pub fn new(mut swap: Swap, running: &crate::Program, unset: Vec<Unset>) -> Self {
        let files = running.packs().changes(swap.old.packs());
        (swap.changes).truncate(swap.changes.len().saturating_sub(swap.dropped.len()));
        Self {
            files: files.iter().map(ToString::to_string).collect(),
            changes: swap.changes,
            dropped: swap.dropped,
            unset,
            warnings: Vec::new(),
        }
    }

    /// What was dropped comes as warnings of the match, and gets a note of its own.
    pub fn note(self) -> Note {
        let title = match self.files.is_empty() {
            true => "The files match the running code",
            false => "Reloaded",
        };
        let lines = self.changes.into_iter();
        let lines = lines.chain(self.unset.iter().map(Unset::line));
        Note::new(Kind::Reloaded, title, self.warnings).lines(lines.collect())
    }
}

impl Refusal {
    pub fn new(error: impl Into<anyhow::Error>, loads: bool) -> Self {
        let problems = terminal::problems(&error.into());
        Self { problems, loads }
    }

    pub fn note(self) -> Note {
        let title = "Edit refused: the battle goes on under the old code";
        let advice = "The files load, but do not fit this battle. Restart takes them.";
        let lines = Vec::from_iter(self.loads.then(|| advice.to_owned()));
        Note::new(Kind::Refused, title, self.problems).lines(lines)
    }
}

impl Unset {
    pub fn line(&self) -> String {
        format!("`{}` is no longer set: its value does not fit", self.key)
    }

    /// As a loss to a match that is to be saved. `whose` comes before the flag.
    pub fn dropped(&self, whose: &str) -> Dropped {
        let Self { key, value, why } = self;
        let what = format!("{whose} `--set {key}={value}`, which no longer applies");
        Dropped::new("setting", key, 0, Diagnostic::warning(what).help(why))
    }
}

/// What a param or setting has been set to.
pub fn value<'a>(options: &'a Options, key: &str) -> Option<&'a str> {
    let found = options.set.iter().rfind(|(other, _)| other == key);
    found.map(|(_, value)| value.as_str())
}

/// With no value, the pack's own holds again.
pub fn set(options: &mut Options, key: &str, value: Option<&str>) {
    options.set.retain(|(other, _)| other != key);
    (options.set).extend(value.map(|value| (key.to_owned(), value.to_owned())));
}

/// Loads with these options, first taking out of them the values that no longer fit. Unless several
/// do not, only one `load` succeeds.
pub fn forgivingly<T>(
    options: &mut Options,
    mut load: impl FnMut(&Options) -> Result<T, Error>,
) -> Result<(T, Vec<Unset>), Error> {
    let why = match load(options) {
        Err(Error::Usage(why)) => why,
        other => return Ok((other?, Vec::new())),
    };
    for (key, value) in options.set.clone() {
        let mut rest = options.clone();
        set(&mut rest, &key, None);
        if let Ok(loaded) = load(&rest) {
            *options = rest;
            return Ok((loaded, vec![Unset { key, value, why }]));
        }
    }
    let (values, mut unset) = (std::mem::take(&mut options.set), Vec::new());
    let mut loaded = load(options)?;
    for (key, value) in values {
        set(options, &key, Some(&value));
        match load(options) {
            Err(Error::Usage(why)) => {
                set(options, &key, None);
                unset.push(Unset { key, value, why });
            }
            other => loaded = other?,
        }
    }
    Ok((loaded, unset))
}
