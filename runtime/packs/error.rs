//! What goes wrong, and where.

pub(crate) mod effort;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Why a call into the library failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A pack is at fault: it does not resolve, parse or load. At least one of these is an error.
    #[error("{}", lines(.0))]
    Pack(Vec<Diagnostic>),
    /// A pack asked for by the caller, and not by another pack, is nowhere to be found.
    #[error("{0}")]
    NotFound(Box<Diagnostic>),
    /// The caller named something that does not exist, or passed a value of the wrong type.
    #[error("{0}")]
    Usage(String),
    /// A save is damaged, is not a save, or was written by a newer release.
    #[error("{0}")]
    Save(String),
    /// A file could not be read, written or watched.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Pack(vec![diagnostic])
    }
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    let lines: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
    lines.join("\n")
}

/// Whether a [`Diagnostic`] stops a pack from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It does, or a handler failed.
    Error,
    /// It does not.
    Warning,
}

/// A place in a pack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The pack's name; empty for a file that is in no pack.
    pub pack: String,
    /// The path inside the pack, with `/` between folders.
    pub file: String,
    /// The line, from 1; `None` where the whole file is meant.
    pub line: Option<u32>,
}

impl Location {
    /// A line of a file, or with `None` the whole file.
    pub fn new(pack: &str, file: &str, line: impl Into<Option<u32>>) -> Self {
        Self {
            pack: pack.to_owned(),
            file: file.to_owned(),
            line: line.into(),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pack.is_empty() {
            write!(f, "{}/", self.pack)?;
        }
        f.write_str(&self.file)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// A message for a pack's author: what is wrong, where, and what to do.
///
/// It quotes packs as they are, so escape it for wherever it is shown.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// An error or a warning.
    pub severity: Severity,
    /// What is wrong, in one sentence.
    pub message: String,
    /// Where it is.
    #[serde(flatten)]
    pub location: Option<Box<Location>>,
    /// The text of that line.
    pub source_line: Option<String>,
    /// The likely fix.
    pub help: Option<String>,
    #[serde(skip)]
    pub(crate) detail: Detail,
}

/// What code needs to know of a diagnostic, so that none has to read its wording.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct Detail {
    pub kind: ErrorKind,
    /// The names that lead to the fault in a table that a script wrote, outermost first.
    pub path: Vec<String>,
    /// The fuel that finding its help took.
    pub effort: u32,
}

/// It is not stored, and a diagnostic that is read back is still the same one.
impl PartialEq for Detail {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    #[default]
    Other,
    UnknownName,
    /// An event or a stat that this game has never heard of.
    UnknownWord,
    /// A word that is declared, but that this game has not opted into.
    NotOffered,
    Overrun,
    /// A pack that is needed is missing, or has the wrong version.
    Dependency,
    /// The host did nothing about a command.
    Ignored,
    /// An expression stands where a statement should.
    LoneExpression,
    /// Something is nil, and the message does not say what.
    Nil,
    /// A table is read-only, and the message does not say which.
    ReadOnly,
    /// A handler keeps something elsewhere than in its state.
    OutsideState,
}

impl Diagnostic {
    /// An error that has no location or help yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            location: None,
            source_line: None,
            help: None,
            detail: Detail::default(),
        }
    }

    /// A warning that has no location or help yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(message)
        }
    }

    /// The error "unknown `what` `name`", with the nearest of the `known` names as its help.
    pub fn unknown(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let mut error = Self::error(format!("unknown {what} `{name}`"));
        let mut effort = 0usize;
        let compared = known.into_iter().inspect(|other| {
            effort +=
                40 + name.len().min(64) * other.as_ref().len().min(64) + other.as_ref().len() / 64;
        });
        error.help = suggest(name, compared);
        error.detail.effort = effort.try_into().unwrap_or(u32::MAX);
        error.of_kind(ErrorKind::UnknownName).under(name)
    }

    /// The error for going over a budget.
    pub(crate) fn overrun(what: impl fmt::Display) -> Self {
        Self::error(format!("over budget: {what}")).of_kind(ErrorKind::Overrun)
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.detail.kind = kind;
        self
    }

    /// Says that the fault is under this key of a table.
    pub(crate) fn under(mut self, key: &str) -> Self {
        self.detail.path.insert(0, key.to_owned());
        self
    }

    /// Says where it is, unless it says so already.
    pub(crate) fn or_at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.location = self.location.or(location.into().map(Box::new));
        self
    }

    /// Says where it is.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(Box::new(location));
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Says what to do about it, unless it says so already.
    pub(crate) fn or_help(mut self, help: impl FnOnce() -> String) -> Self {
        self.help.get_or_insert_with(help);
        self
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The name that it calls unknown, if that is what is wrong. This is not serialised.
    pub fn unknown_name(&self) -> Option<&str> {
        let is_unknown = matches!(
            self.detail.kind,
            ErrorKind::UnknownName | ErrorKind::UnknownWord
        );
        Some(self.detail.path.last().filter(|_| is_unknown)?)
    }

    /// Whether a script ran over a budget, and did not merely fail. This is not serialised.
    pub fn is_overrun(&self) -> bool {
        self.detail.kind == ErrorKind::Overrun
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)?;
        self.help
            .as_ref()
            .map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

pub(crate) fn did_you_mean(name: impl AsRef<str>) -> String {
    format!("did you mean `{}`?", name.as_ref())
}

/// The first of the `known` names that are nearest to `name`, and whether it may have been meant.
pub(crate) fn nearest<'a>(name: &str, known: &BTreeSet<&'a str>) -> Option<(&'a str, bool)> {
    // The comparison is quadratic, and no real name is this long.
    let folded = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let name = folded(name);
    let distance = |candidate: &str| {
        let candidate = folded(candidate);
        let short = candidate.rsplit_once('.').map(|it| it.1);
        let whole = strsim::osa_distance(&name, &candidate);
        short.map_or(whole, |it| whole.min(strsim::osa_distance(&name, it)))
    };
    let nearest = known.iter().min_by_key(|candidate| distance(candidate))?;
    let slips = (name.chars().count() / 3).max(1);
    Some((nearest, distance(nearest) <= slips))
}

/// Names the known name nearest to `name`, or lists the first few if none is near.
fn suggest(name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    const LISTED: usize = effort::FEW;
    let Some(known) = effort::afford(known) else {
        return Some("mend the other mistakes, and the nearest name is given here".to_owned());
    };
    let known = known.iter().map(AsRef::as_ref).collect();
    let (nearest, is_near) = nearest(name, &known)?;
    let listed = known.iter().take(LISTED).map(|it| format!("`{it}`"));
    let listed = Vec::from_iter(listed).join(", ");
    Some(match known.len().saturating_sub(LISTED) {
        _ if is_near => did_you_mean(nearest),
        0 => format!("expected one of {listed}"),
        more => format!("the nearest is `{nearest}`; there are {listed} and {more} more"),
    })
}

/// The known name that is one slip of the fingers away, unless `name` is known itself. It is for
/// names that a pack is free to make up, where only a near miss is worth a warning.
///
/// Letter case and the joints between words do not count. Names that differ in a digit, such as
/// `tier1` and `tier2`, are a series.
pub fn near_miss<T: AsRef<str>>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    // No real name is this long, and a script may ask in a loop.
    if name.len() > 256 {
        return None;
    }
    let only = |name: &str, kept: fn(&char) -> bool| -> String {
        name.to_lowercase().chars().filter(kept).collect()
    };
    let (letters, digits) = (|it: &char| it.is_alphabetic(), |it: &char| it.is_numeric());
    let (bare, number) = (only(name, letters), only(name, digits));
    let slips = usize::from((3..=64).contains(&bare.chars().count()));
    let mut nearest = None;
    for candidate in effort::afford(known)? {
        let other = candidate.as_ref();
        if other == name {
            return None;
        }
        let is_near = nearest.is_none()
            && other.len().abs_diff(name.len()) <= 4
            && only(other, digits) == number
            && (only(other, letters) == bare
                || slips > 0 && strsim::osa_distance(&bare, &only(other, letters)) <= slips);
        if is_near {
            nearest = Some(candidate);
        }
    }
    nearest
}
