//! Why a call failed, in one shape for every language.

use std::any::Any;
use std::fmt;

use brevet::Diagnostic;
use brevet::tools::terminal::plain;

/// Whose fault an [`Error`] is, and what has become of the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A name, an id or a value is wrong. Nothing has changed.
    Usage,
    /// A handle is null, freed or of another kind. Nothing has changed.
    Handle,
    /// It was made inside a callback, which may only read. Nothing has changed.
    Reentered,
    /// A pack, a `game.toml` or some Lua is at fault or missing. Nothing has changed.
    Pack,
    /// A save is damaged, or from a later release. Nothing has changed.
    Save,
    /// A file or a port could not be used. Nothing has changed.
    Io,
    /// A callback failed. The handler that asked has changed nothing, and the others have run.
    Callback,
    /// Brevet is at fault. The match refuses all calls until it is restarted or a save is loaded.
    Panic,
    /// A cast cannot be made now, for a reason to show to the player. Nothing has been paid.
    Refused,
}

/// A failed call. It displays as a line for each problem, safe for a terminal.
///
/// It is boxed so that a result fits a register, which an event passes through a dozen times.
#[derive(Debug)]
pub struct Error(Box<Failure>);

/// What an [`Error`] holds.
#[derive(Debug)]
pub struct Failure {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// At least one, errors first.
    pub problems: Vec<Diagnostic>,
}

impl Error {
    /// One that has no place in a file.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let problems = vec![Diagnostic::error(message.to_string())];
        Self(Box::new(Failure { kind, problems }))
    }

    /// A mistake of the caller's.
    #[cold]
    pub fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// What `catch_unwind` has caught.
    pub fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        let text = text.unwrap_or("it gave no reason");
        Self::new(ErrorKind::Panic, format!("a fault in Brevet: {text}"))
    }

    /// For a call that was made inside a callback.
    #[cold]
    pub fn reentered() -> Self {
        let message = "this cannot be called from inside a callback: do it once the call that ran the callback has returned";
        Self::new(ErrorKind::Reentered, message)
    }
}

impl From<brevet::Error> for Error {
    fn from(error: brevet::Error) -> Self {
        let (kind, mut problems) = match error {
            brevet::Error::Pack(problems) => (ErrorKind::Pack, problems),
            brevet::Error::NotFound(problem) => (ErrorKind::Pack, vec![*problem]),
            brevet::Error::Save(_) => return Self::new(ErrorKind::Save, error),
            brevet::Error::Io { .. } => return Self::new(ErrorKind::Io, error),
            _ => return Self::usage(error),
        };
        problems.sort_by_key(|it| !it.is_error());
        Self(Box::new(Failure { kind, problems }))
    }
}

impl std::ops::Deref for Error {
    type Target = Failure;

    fn deref(&self) -> &Failure {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.problems.iter().map(|it| plain(&it.to_string()));
        f.write_str(&Vec::from_iter(lines).join("\n"))
    }
}

impl std::error::Error for Error {}
