//! Statuses and lent bonuses. Each belongs to the bonus that made it, and most end when that does.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Holder, Owner, Schedule, View, Wake};
use crate::core::stored::Size;
use crate::packs::value::Table;

/// A status or a lent bonus.
pub(crate) struct Attachment {
    pub what: Attached,
    /// `None` is the host.
    pub owner: Option<Owner>,
    pub until: Option<u64>,
    /// A status that its owner's definition lists, or a bonus that a unit was spawned with. No
    /// command of the owner's takes it away.
    pub is_innate: bool,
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
            is_innate: false,
            bytes,
        }
    }

    pub fn innate(self, is_innate: bool) -> Self {
        Self { is_innate, ..self }
    }

    /// The definition that it lends.
    pub fn loan(&self) -> Option<usize> {
        match self.what {
            Attached::Bonus(definition, _) => Some(definition),
            Attached::Status(_) => None,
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
        self.owner == owner && !self.is_innate && self.is_of(what)
    }

    pub fn is_of(&self, what: &Attached) -> bool {
        match (&self.what, what) {
            (Attached::Status(a), Attached::Status(b)) => a == b,
            (Attached::Bonus(a, _), Attached::Bonus(b, _)) => a == b,
            _ => false,
        }
    }
}

/// Those on one unit or house.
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

/// Which holders each instance has put a status or a loan on.
#[derive(Default)]
pub(crate) struct AttachmentIndex(BTreeSet<(Owner, Holder)>);

impl AttachmentIndex {
    /// Changes a holder's attachments, and keeps its flags, the schedule and this index true.
    pub fn edit(
        &mut self,
        view: &mut View,
        schedule: &mut Schedule,
        id: Holder,
        edit: impl FnOnce(&mut Vec<Attachment>),
    ) {
        let Some(mut taken) = view
            .belongings_mut(id)
            .map(|it| std::mem::take(&mut it.attachments))
        else {
            return;
        };
        let on_unit = &mut taken;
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
        let flags = bits.fold(0, |flags, (bit, name)| {
            flags | u64::from(on_unit.has_status(name)) << bit
        });
        match (id, flags) {
            (Holder::Unit(id), 0) => view.flags.remove(&id),
            (Holder::Unit(id), flags) => view.flags.insert(id, flags),
            _ => None,
        };
        if let Some(own) = view.belongings_mut(id) {
            own.attachments = taken;
        }
    }

    pub fn holders_of(&self, owner: Owner) -> impl Iterator<Item = Holder> {
        let own = self.0.range((owner, Holder::Match)..);
        own.map_while(move |(it, holder)| (*it == owner).then_some(*holder))
    }

    /// The owners that are gone, while what they added is still there.
    pub fn orphaned(&self, view: &View) -> BTreeSet<Owner> {
        let owners = self.0.iter().map(|(owner, _)| *owner);
        owners.filter(|it| view.instance(*it).is_none()).collect()
    }
}

impl View {
    /// Whether a bonus of the holder's that `is_on` is immune to one of a definition's tags.
    pub(crate) fn is_immune(
        &self,
        holder: Holder,
        to: usize,
        is_on: impl Fn(usize) -> bool,
    ) -> bool {
        let all = &self.program.definitions;
        let held = self.instances(holder).definitions().filter(|it| is_on(*it));
        all[to].has_tag_among(
            held.flat_map(|it| &all[it].immune)
                .inspect(|_| self.charge(2)),
        )
    }

    pub(crate) fn outlives_owner(&self, attachment: &Attachment) -> bool {
        let lasts = |it: usize| attachment.is_innate || self.program.definitions[it].lasting;
        attachment.loan().is_some_and(lasts)
    }

    pub(crate) fn is_aside(&self, owner: Owner) -> bool {
        let aside = self
            .belongings(owner.holder)
            .map_or(&[][..], |it| &it.aside);
        aside
            .binary_search_by_key(&owner.definition, |it| it.definition)
            .is_ok()
    }

    /// What a bonus has lent to its own unit is set aside with it.
    pub(crate) fn is_aside_with_owner(&self, holder: Holder, attachment: &Attachment) -> bool {
        (attachment.owner).is_some_and(|it| it.holder == holder && self.is_aside(it))
            && attachment.loan().is_some()
            && !self.outlives_owner(attachment)
    }

    /// The places of those among a holder's attachments.
    pub(crate) fn loans_aside(&self, holder: Holder) -> Vec<usize> {
        let own = self.belongings(holder).filter(|it| !it.aside.is_empty());
        let all = own.map_or(&[][..], |it| &it.attachments);
        Vec::from_iter((0..all.len()).filter(|at| self.is_aside_with_owner(holder, &all[*at])))
    }

    /// The dead are no one's mistake, so nothing is said of them.
    pub(crate) fn why_not_attach(&self, new: &Attachment) -> Option<&'static str> {
        let owner = new
            .owner
            .filter(|it| self.is_present(it.holder) && !self.outlives_owner(new))?;
        (self.instance(owner).is_none())
            .then_some("what a bonus adds ends with it, and this one has ended")
    }

    /// Removing what is not there at all is no mistake.
    pub(crate) fn why_not_detach(
        &self,
        id: Holder,
        what: &Attached,
        owner: Option<Owner>,
    ) -> Option<String> {
        let (program, unit) = (&self.program, self.belongings(id)?);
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
            Some(_) if other.is_some_and(|it| it.is_innate) => {
                let from = if is_held {
                    "its spawn"
                } else {
                    "the `statuses` of a bonus"
                };
                from.to_owned()
            }
            Some(Some(other)) => {
                let of = other
                    .holder
                    .unit()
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
