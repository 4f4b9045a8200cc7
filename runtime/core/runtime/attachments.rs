//! Statuses and lent bonuses. Each belongs to the bonus that made it, and ends when that does.

use std::sync::Arc;

use super::Runtime;
use super::budget::overrun;
use super::queue::{Order, Queued};
use super::schedule::Wake;
use super::view::{Attached, Attachment, Owner, Unit};
use crate::core::host::{Cause, World};
use crate::core::value::{UnitId, Value};
use crate::core::vocabulary::{EventId, StatusId};

impl Attachment {
    /// Whether it is this status or bonus, from this owner.
    pub fn is(&self, what: &Attached, owner: Option<Owner>) -> bool {
        self.owner == owner && self.is_of(what)
    }

    fn is_of(&self, what: &Attached) -> bool {
        match (&self.what, what) {
            (Attached::Status(a), Attached::Status(b)) => a == b,
            (Attached::Bonus(a, _), Attached::Bonus(b, _)) => a == b,
            _ => false,
        }
    }
}

impl Unit {
    pub(super) fn has_status(&self, name: &str) -> bool {
        self.attachments
            .iter()
            .filter_map(Attachment::status)
            .any(|status| **status == *name)
    }
}

impl Runtime {
    /// Puts a status on a unit for the host, for some ticks or until it is removed. Adding it again
    /// refreshes its time.
    pub fn add_status(
        &mut self,
        world: &dyn World,
        unit: UnitId,
        status: StatusId,
        ticks: Option<u32>,
        cause: &Cause,
    ) {
        let what = Attached::Status(self.view.program.words.statuses[status.0].clone());
        let until = ticks.map(|ticks| self.view.tick + u64::from(ticks.max(1)));
        self.attach(
            world,
            unit,
            Attachment {
                what,
                owner: None,
                until,
            },
            cause,
        );
    }

    /// Removes a status that the host added. The same status from a bonus stays.
    pub fn remove_status(
        &mut self,
        world: &dyn World,
        unit: UnitId,
        status: StatusId,
        cause: &Cause,
    ) {
        let what = Attached::Status(self.view.program.words.statuses[status.0].clone());
        self.detach(world, unit, cause, |it| it.is(&what, None));
    }

    pub(super) fn attach(&mut self, world: &dyn World, id: UnitId, new: Attachment, cause: &Cause) {
        self.welcome(world);
        let owner_is_there = new
            .owner
            .is_none_or(|owner| self.view.instance(owner).is_some());
        let Some(unit) = self
            .view
            .units
            .get(&id)
            .filter(|unit| unit.alive && owner_is_there)
        else {
            return;
        };
        let earlier = unit
            .attachments
            .iter()
            .position(|it| it.is(&new.what, new.owner));
        let most = self.view.program.vm.limits.attachments;
        if earlier.is_none() && unit.attachments.len() >= most && new.owner.is_some() {
            let help = "use a few fixed names, and keep what varies in `self.state`";
            return self.blame(
                new.owner,
                overrun(
                    format!("more than {most} statuses and lent bonuses on one unit"),
                    help,
                ),
            );
        }
        let is_loan = new.status().is_none();
        let mut news = new
            .status()
            .filter(|name| !unit.has_status(name))
            .map(|name| [id.into(), Value::Text(name.clone())]);
        if news
            .as_mut()
            .is_some_and(|fields| !self.before(world, EventId::STATUS_ADDED, cause, fields))
        {
            return;
        }
        self.edit_attachments(id, |attachments| match earlier {
            // Of two loans the later has the last word on params, so a renewed one overtakes.
            Some(at) if is_loan && attachments[at + 1..].iter().any(|it| it.is_of(&new.what)) => {
                attachments.remove(at);
                attachments.push(new);
            }
            Some(at) => attachments[at] = new,
            None => attachments.push(new),
        });
        if let Some(fields) = news {
            self.emit(world, EventId::STATUS_ADDED, cause, &fields);
        } else if is_loan {
            self.regrant(world, Some(id), cause);
        }
    }

    /// The dead are no one's mistake, so nothing is said of them.
    pub(super) fn why_not_attach(&self, owner: Option<Owner>) -> Option<&'static str> {
        let owner = owner.filter(|it| it.unit.is_none_or(|unit| self.view.alive(unit)))?;
        (self.view.instance(owner).is_none())
            .then_some("what a bonus adds ends with it, and this one has ended")
    }

    /// Removing what is not there at all is no mistake.
    pub(super) fn why_not_detach(
        &self,
        id: UnitId,
        what: &Attached,
        owner: Option<Owner>,
    ) -> Option<String> {
        let (program, unit) = (&self.view.program, self.view.units.get(&id)?);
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
        let source = match unit
            .attachments
            .iter()
            .find(|it| it.is_of(what))
            .map(|it| it.owner)
        {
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

    pub(super) fn detach(
        &mut self,
        world: &dyn World,
        id: UnitId,
        cause: &Cause,
        ends: impl Fn(&Attachment) -> bool,
    ) {
        self.welcome(world);
        if !self
            .view
            .units
            .get(&id)
            .is_some_and(|unit| unit.attachments.iter().any(&ends))
        {
            return;
        }
        let mut ended = Vec::new();
        self.edit_attachments(id, |attachments| {
            ended.extend(attachments.extract_if(.., |it| ends(it)))
        });
        if ended.iter().any(|it| it.status().is_none()) {
            self.regrant(world, Some(id), cause);
        }
        let mut statuses: Vec<&Arc<str>> = ended.iter().filter_map(Attachment::status).collect();
        statuses.sort();
        statuses.dedup();
        for name in statuses {
            if self
                .view
                .units
                .get(&id)
                .is_some_and(|unit| !unit.has_status(name))
            {
                self.emit(
                    world,
                    EventId::STATUS_REMOVED,
                    cause,
                    &[id.into(), Value::Text(name.clone())],
                );
            }
        }
    }

    /// Changes a unit's attachments, and keeps its flags, the schedule and the lenders' index true.
    pub(super) fn edit_attachments(&mut self, id: UnitId, edit: impl FnOnce(&mut Vec<Attachment>)) {
        let Some(unit) = self.view.units.get_mut(&id) else {
            return;
        };
        let first_end = |unit: &Unit| {
            unit.attachments
                .iter()
                .filter_map(|it| it.until)
                .min()
                .map(|due| (due, Wake::Expiry(id)))
        };
        let owners = |unit: &Unit| {
            unit.attachments
                .iter()
                .map(|it| it.owner)
                .collect::<Vec<_>>()
        };
        let (old_end, old_owners) = (first_end(unit), owners(unit));
        edit(&mut unit.attachments);
        if let Some(wake) = old_end {
            self.schedule.remove(&wake);
        }
        self.schedule.extend(first_end(unit));
        // Only what lies past the common start has changed, which is nothing when a time is refreshed.
        let new_owners = owners(unit);
        let same = old_owners
            .iter()
            .zip(&new_owners)
            .take_while(|(old, new)| old == new)
            .count();
        for owner in old_owners[same..]
            .iter()
            .filter(|owner| !new_owners.contains(owner))
            .flatten()
        {
            self.lent.remove(&(*owner, id));
        }
        self.lent.extend(
            new_owners[same..]
                .iter()
                .flatten()
                .map(|owner| (*owner, id)),
        );
        let bits = self.view.program.words.statuses.iter().enumerate();
        unit.flags = bits.fold(0, |flags, (bit, name)| {
            flags | u64::from(unit.has_status(name)) << bit
        });
    }

    pub(super) fn has_lent(&self, owner: Owner) -> bool {
        let mut units = self
            .lent
            .range((owner, UnitId(0))..=(owner, UnitId(u32::MAX)));
        units.next().is_some()
    }

    /// Queues the end of all that an instance has put on units. Through the queue, a long line of
    /// loans unwinds without recursion.
    pub(super) fn release(&mut self, owner: Owner, cause: &Cause) {
        let units = self
            .lent
            .range((owner, UnitId(0))..=(owner, UnitId(u32::MAX)));
        self.queue.extend(units.map(|(_, unit)| Queued {
            order: Order::release(*unit),
            cause: cause.clone(),
            owner: Some(owner),
        }));
    }
}
