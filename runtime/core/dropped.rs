//! What a reload or a resume could not carry over.

use serde::Serialize;

use crate::packs::error::Diagnostic;

/// One thing that a match had under its old packs, and that the new ones have no place for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dropped {
    /// `pack`, `definition`, `state`, `timer`, `loan`, `status`, `meter`, `cast` or `rank`; or a word of the host's.
    pub kind: String,
    /// The full name of the pack, definition or whatever else it was.
    pub name: String,
    /// How many units or rules had it; 0 for what belongs to the whole match.
    pub holders: usize,
    /// A warning that says all of this to a modder, with what to do.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl Dropped {
    /// The message of `what` names the thing and the reason, as in "the timer `mend`, which is gone".
    pub fn new(kind: &str, name: &str, holders: usize, mut what: Diagnostic) -> Self {
        let count = match holders {
            0 => String::new(),
            1 => " (1 holder)".to_owned(),
            many => format!(" ({many} holders)"),
        };
        what.message = format!("not carried over: {}{count}", what.message);
        Self {
            kind: kind.to_owned(),
            name: name.to_owned(),
            holders,
            diagnostic: what,
        }
    }
}
