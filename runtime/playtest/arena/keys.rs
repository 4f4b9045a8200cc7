//! Checks the keys of decoded TOML, and blames each problem on the line that wrote it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::RangeInclusive;

use brevet::{Diagnostic, Error};

/// Collects problems under a path that moves from entry to entry.
pub struct Keys<'a> {
    source: &'a brevet::Data,
    entry: Vec<String>,
    problems: Vec<Diagnostic>,
}

impl<'a> Keys<'a> {
    pub fn new(source: &'a brevet::Data) -> Self {
        Self {
            source,
            entry: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Goes to the entry whose keys are checked next.
    pub fn enter(&mut self, path: &[&str]) {
        self.entry = path.iter().map(|step| (*step).to_owned()).collect();
    }

    /// Reports a problem with a key of the present entry, or with `a.b` one inside that.
    pub fn blame(&mut self, key: &str, problem: Diagnostic) {
        let entry = self.entry.iter().map(String::as_str);
        let path: Vec<_> = entry.chain(key.split('.')).collect();
        self.problems.push(self.source.blame(&path, problem));
    }

    pub fn require(&mut self, key: &str, holds: bool, message: impl Display) {
        if !holds {
            self.blame(key, Diagnostic::error(message.to_string()));
        }
    }

    /// A figure, if given, must lie in a range.
    pub fn within<T: PartialOrd + Display>(
        &mut self,
        key: &str,
        figure: impl Into<Option<T>>,
        range: RangeInclusive<T>,
    ) {
        if let Some(figure) = figure.into().filter(|figure| !range.contains(figure)) {
            let help = format!("it must be from {} to {}", range.start(), range.end());
            let problem = Diagnostic::error(format!("`{key}` cannot be {figure}"));
            self.blame(key, problem.help(help));
        }
    }

    /// Each of the names must be a known one, in any letter case. `known` is in lower case.
    pub fn names(
        &mut self,
        key: &str,
        what: &str,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        known: &BTreeSet<String>,
    ) {
        // Finding the nearest name is slow, and nobody reads the thousandth such message.
        const SUGGESTED: usize = 100;
        for name in names {
            let name = name.as_ref();
            if !known.contains(&name.to_lowercase()) {
                let known = known.iter().take_while(|_| self.problems.len() < SUGGESTED);
                self.blame(key, Diagnostic::unknown(what, name, known));
            }
        }
    }

    /// The warnings, or all the problems if any is an error.
    pub fn finish(self) -> Result<Vec<Diagnostic>, Error> {
        if self.problems.iter().any(Diagnostic::is_error) {
            return Err(Error::Pack(self.problems));
        }
        Ok(self.problems)
    }
}
