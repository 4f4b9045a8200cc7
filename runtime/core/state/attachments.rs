//! Statuses and lent bonuses. Each belongs to the bonus that made it, and ends when that does.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Owner, Schedule, View, Wake};
use crate::core::stored::Size;
use crate::packs::value::{Table, UnitId};

/// A status or a lent bonus.
pub(crate) struct Attachment {
    pub what: Attached,
    /// `None` is the host.
    pub owner: Option<Owner>,
    pub until: Option<u64>,
    /// As the limit on state counts it.
    bytes: i64,
}

pub(crate) enum Attached {
    Status(Arc<str>),
    Bonus(usize, Table),
}

impl Attachment {
    pub fn new(what: Attached, owner: Option<Owner>, until: Option<u64>) -> Self {
        let bytes = 96
            + match &what {
                Attached::Status(name) => name.len() as i64,
                // More than the lent bonus counts for them, so that the lender is the one to blame.
                Attached::Bonus(_, with) => 4 * Size::of_table(with).bytes,
            };
        Self {
            what,
            owner,
            until,
            bytes,
        }
    }

    pub fn status(&self) -> Option<&Arc<str>> {
        match &self.what {
            Attached::Status(name) => Some(name),
            Attached::Bonus(..) => None,
        }
    }

    /// Whether it is this status or bonus, from this owner.
    pub fn is(&self, what: &Attached, owner: Option<Owner>) -> bool {
        self.owner == owner && self.is_of(what)
    }

    pub fn is_of(&self, what: &Attached) -> bool {
        match (&self.what, what) {
            (Attached::Status(a), Attached::Status(b)) => a == b,
            (Attached::Bonus(a, _), Attached::Bonus(b, _)) => a == b,
            _ => false,
        }
    }
}

/// Those on one unit.
#[derive(Default)]
pub(crate) struct Attachments {
    all: Vec<Attachment>,
}

impl std::ops::Deref for Attachments {
    type Target = [Attachment];

    fn deref(&self) -> &[Attachment] {
        &self.all
    }
}

impl Attachments {
    /// The fuel for adding or removing one, which looks at all the rest.
    pub fn edit_price(&self) -> u64 {
        self.iter().map(|it| 12 + it.bytes as u64 / 128).sum()
    }

    pub fn has_status(&self, name: &str) -> bool {
        (self.iter().filter_map(Attachment::status)).any(|it| **it == *name)
    }
}

/// Which units each instance has put a status or a loan on.
#[derive(Default)]
pub(crate) struct AttachmentIndex(BTreeSet<(Owner, UnitId)>);

impl AttachmentIndex {
    /// Changes a unit's attachments, and keeps its flags, the schedule and this index true.
    pub fn edit(
        &mut self,
        view: &mut View,
        schedule: &mut Schedule,
        id: UnitId,
        edit: impl FnOnce(&mut Vec<Attachment>),
    ) {
        let Some(on_unit) = view.units.get_mut(&id).map(|it| &mut it.attachments) else {
            return;
        };
        let first_end = |all: &Attachments| all.iter().filter_map(|it| it.until).min();
        let owners = |all: &Attachments| Vec::from_iter(all.iter().map(|it| it.owner));
        let (old_end, old) = (first_end(on_unit), owners(on_unit));
        let mut count = |all: &Attachments, sign: i64| {
            for it in all.iter() {
                (it.owner.iter())
                    .for_each(|owner| view.kept.add(owner.definition, sign * it.bytes));
            }
        };
        count(on_unit, -1);
        edit(&mut on_unit.all);
        count(on_unit, 1);
        schedule.reschedule(Wake::Expiry(id), old_end, first_end(on_unit));
        // Only what lies past the common start has changed, which is nothing when a time is refreshed.
        let mut new = owners(on_unit);
        let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        (self.0).extend(new[same..].iter().flatten().map(|owner| (*owner, id)));
        if same < old.len() {
            new.sort_unstable();
            for owner in old[same..]
                .iter()
                .filter(|it| new.binary_search(it).is_err())
                .flatten()
            {
                self.0.remove(&(*owner, id));
            }
        }
        let bits = view.program.words.statuses.iter().enumerate();
        match bits.fold(0, |flags, (bit, name)| {
            flags | u64::from(on_unit.has_status(name)) << bit
        }) {
            0 => view.flags.remove(&id),
            flags => view.flags.insert(id, flags),
        };
    }

    pub fn units_of(&self, owner: Owner) -> impl Iterator<Item = UnitId> {
        let range = (owner, UnitId(0))..=(owner, UnitId(u32::MAX));
        self.0.range(range).map(|(_, unit)| *unit)
    }

    /// The owners that are gone, while what they added is still there.
    pub fn orphaned(&self, view: &View) -> BTreeSet<Owner> {
        let owners = self.0.iter().map(|(owner, _)| *owner);
        owners.filter(|it| view.instance(*it).is_none()).collect()
    }
}

impl View {
    /// The dead are no one's mistake, so nothing is said of them.
    pub(crate) fn why_not_attach(&self, owner: Option<Owner>) -> Option<&'static str> {
        let owner = owner.filter(|it| it.unit.is_none_or(|unit| self.alive(unit)))?;
        (self.instance(owner).is_none())
            .then_some("what a bonus adds ends with it, and this one has ended")
    }

    /// Removing what is not there at all is no mistake.
    pub(crate) fn why_not_detach(
        &self,
        id: UnitId,
        what: &Attached,
        owner: Option<Owner>,
    ) -> Option<String> {
        let (program, unit) = (&self.program, self.units.get(&id)?);
        if unit.attachments.iter().any(|it| it.is(what, owner)) {
            return None;
        }
        let (name, is_held) = match what {
            Attached::Status(name) => (name, false),
            Attached::Bonus(index, _) => {
                let is_held = unit.held.iter().any(|it| it.definition == *index);
                (&program.definitions[*index].name, is_held)
            }
        };
        let other = unit.attachments.iter().find(|it| it.is_of(what));
        let source = match other.map(|it| it.owner) {
            Some(Some(other)) => {
                let of = other
                    .unit
                    .map_or(String::new(), |it| format!(" of unit #{}", it.0));
                format!("`{}`{of}", program.definitions.get(other.definition)?.name)
            }
            Some(None) => "the game".to_owned(),
            None if is_held => "a grant".to_owned(),
            None => return None,
        };
        Some(format!(
            "`{name}` comes from {source}, and a bonus can remove only what it added itself"
        ))
    }
}
