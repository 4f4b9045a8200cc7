//! Full and short names. The full name is `pack.name`; inside its own pack the short one will do.

use super::{Compiled, Event, Home};
use crate::packs::Pack;
use crate::packs::error::Diagnostic;

impl Compiled {
    pub fn pack(&self, index: usize) -> &Pack {
        self.packs
            .iter()
            .nth(index)
            .expect("pack indices come from these packs")
    }

    pub fn full_name(&self, name: &str, pack: usize) -> String {
        match name.contains('.') {
            true => name.to_owned(),
            false => format!("{}.{name}", self.pack(pack).name()),
        }
    }

    /// The full names that `name` may stand for. From outside any pack, the last loaded comes first.
    fn candidates(&self, name: &str, pack: Option<usize>) -> impl Iterator<Item = String> {
        let packs = pack.map_or(0..self.packs.iter().len(), |pack| pack..pack + 1);
        packs.rev().map(move |pack| self.full_name(name, pack))
    }

    pub fn definition(&self, name: &str, pack: Option<usize>) -> Result<usize, Diagnostic> {
        let found = self.by_name.get(name).or_else(|| {
            self.candidates(name, pack)
                .find_map(|full| self.by_name.get(&full))
        });
        found
            .copied()
            .ok_or_else(|| Diagnostic::unknown("bonus or rule", name, self.by_name.keys()))
    }

    /// The definition that takes over from a stored one.
    pub fn definition_for_stored(&self, name: &str, home: Home) -> Option<usize> {
        let fits = |index: &usize| {
            self.definitions[*index].home == home && self.definitions[*index].problems.is_empty()
        };
        let current = self.by_name.get(name).or_else(|| self.renamed.get(name));
        current.copied().filter(fits)
    }

    /// An event that a pack declared.
    pub fn own_event(&self, name: &str, pack: Option<usize>) -> Result<&Event, Diagnostic> {
        let declared = || self.events.iter().filter(|event| event.entry.id.is_none());
        let named = |full: &str| {
            let event = &self.events[*self.events_by_name.get(full)?];
            (event.entry.name == full).then_some(event)
        };
        let own = |full: String| named(&full).filter(|it| it.entry.id.is_none());
        if let Some(event) = self.candidates(name, pack).find_map(own) {
            return Ok(event);
        }
        let mut error =
            Diagnostic::unknown("event", name, declared().map(|event| &event.entry.name));
        if named(name).is_some() {
            error = Diagnostic::error(format!("only the game raises `{name}`"));
        }
        let help = "a pack emits the events that it declares with `event(name, { ... })`";
        Err(error.or_help(|| help.into()))
    }
}

/// Checks the name that a script gives to something of its own.
pub(super) fn check(name: &str) -> Result<(), Diagnostic> {
    const LONGEST: usize = 100;
    if !name.is_empty() && name.len() <= LONGEST && !name.contains(['.', '=']) {
        return Ok(());
    }
    let help = format!(
        "a name has 1 to {LONGEST} bytes and no `.` or `=`; the pack's name is put in front for you"
    );
    Err(Diagnostic::error(format!("`{name}` cannot be a name")).help(help))
}
