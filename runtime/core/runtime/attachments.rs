//! Adds and removes statuses and lent bonuses, with the events that go with that.

use std::sync::Arc;

use super::Runtime;
use crate::core::binding::IssuedCommand;
use crate::core::state::{Attached, Attachment, Cause, Owner, World};
use crate::core::vocabulary::{EventId, StatusId};
use crate::packs::error::Diagnostic;
use crate::packs::value::{UnitId, Value};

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
        self.attach(world, unit, Attachment::new(what, None, until), cause);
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
        self.announce_arrivals(world);
        let owner_is_there = new.owner.is_none_or(|it| self.view.instance(it).is_some());
        let Some(unit) = (self.view.units.get(&id)).filter(|it| it.alive && owner_is_there) else {
            return;
        };
        (self.budget).charge(&self.view.program, cause, unit.attachments.edit_price());
        let earlier = unit
            .attachments
            .iter()
            .position(|it| it.is(&new.what, new.owner));
        let most = self.view.program.vm.limits.attachments;
        if earlier.is_none() && unit.attachments.len() >= most && new.owner.is_some() {
            let help = "use a few fixed names, and keep what varies in `self.state`";
            let what = format!("more than {most} statuses and lent bonuses on one unit");
            return self.blame(new.owner, Diagnostic::overrun(what).help(help));
        }
        let is_loan = new.status().is_none();
        let mut news = new
            .status()
            .filter(|name| !unit.attachments.has_status(name))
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

    pub(super) fn detach(
        &mut self,
        world: &dyn World,
        id: UnitId,
        cause: &Cause,
        ends: impl Fn(&Attachment) -> bool,
    ) {
        self.announce_arrivals(world);
        let Some(unit) = self.view.units.get(&id) else {
            return;
        };
        (self.budget).charge(&self.view.program, cause, unit.attachments.edit_price());
        if !unit.attachments.iter().any(&ends) {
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
            let unit = self.view.units.get(&id);
            if unit.is_some_and(|it| !it.attachments.has_status(name)) {
                let fields = [id.into(), Value::Text(name.clone())];
                self.emit(world, EventId::STATUS_REMOVED, cause, &fields);
            }
        }
    }

    /// Queues the end of all that an instance has put on units. Through the queue, a long line of
    /// loans unwinds without recursion.
    pub(super) fn release(&mut self, owner: Owner, cause: &Cause) {
        let units = self.attachments.units_of(owner);
        (self.queue).push(units.map(IssuedCommand::release), Some(owner), None, || {
            cause.clone()
        });
    }

    pub(super) fn edit_attachments(&mut self, id: UnitId, edit: impl FnOnce(&mut Vec<Attachment>)) {
        (self.attachments).edit(&mut self.view, &mut self.schedule, id, edit);
    }
}
