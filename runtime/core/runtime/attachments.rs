//! Adds and removes statuses and lent bonuses, with the events that go with that.

use std::sync::Arc;

use super::Runtime;
use crate::core::binding::IssuedCommand;
use crate::core::limits::STEP;
use crate::core::state::{Attached, Attachment, Cause, Holder, Owner, SILENCED, World};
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
        self.attach(
            world,
            unit.into(),
            Attachment::new(what, None, until),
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
        self.detach(world, unit.into(), cause, |it| it.is(&what, None));
    }

    pub(super) fn attach(&mut self, world: &dyn World, id: Holder, new: Attachment, cause: &Cause) {
        self.announce_arrivals(world);
        let owner_is_there = new.owner.is_none_or(|it| self.view.instance(it).is_some());
        let may_attach =
            self.view.is_present(id) && (owner_is_there || self.view.outlives_owner(&new));
        let Some(unit) = self.view.belongings(id).filter(|_| may_attach) else {
            return;
        };
        (self.budget).charge(&self.view.program, cause, unit.attachments.edit_price());
        let lent = new.loan().map(|it| &self.view.program.definitions[it]);
        if let Some(lent) = new.loan() {
            let is_on = |it| !self.budget.is_off(it);
            let (is_immune, fuel) = self.view.charged(|| self.view.is_immune(id, lent, is_on));
            self.budget.charge(&self.view.program, cause, fuel);
            if is_immune {
                return;
            }
        }
        let alike = (unit.attachments.iter().enumerate()).filter(|it| it.1.is_of(&new.what));
        let end = |it: &Attachment| it.until.unwrap_or(u64::MAX);
        let earlier = match lent.and_then(|it| it.stacks) {
            None => alike
                .clone()
                .find(|it| (it.1.owner, it.1.is_innate) == (new.owner, new.is_innate)),
            Some(most) if alike.clone().count() < most as usize => None,
            // Of one too many, the one that would end first goes.
            Some(_) => match alike.min_by_key(|it| end(it.1)) {
                Some((_, soonest)) if end(soonest) > end(&new) => return,
                soonest => soonest,
            },
        };
        let earlier = earlier.map(|(at, _)| at);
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
            if fields[1].as_text() == Some(SILENCED) {
                self.break_cast(world, id, cause);
            }
        } else if is_loan {
            self.regrant(world, id, cause);
        }
    }

    /// Puts on its holder those of an instance's `statuses` that it has not put there yet.
    pub(super) fn add_listed_statuses(&mut self, world: &dyn World, owner: Owner, cause: &Cause) {
        for name in &self.compiled().definitions[owner.definition].statuses {
            if !self.budget.is_off(owner.definition) {
                let new = Attachment::new(Attached::Status(name.clone()), Some(owner), None);
                self.budget.ledger.bill(owner.definition, STEP);
                self.attach(world, owner.holder, new.innate(true), cause);
            }
        }
    }

    /// Ends what an instance has put on a holder, now that it has ended itself or is switched off.
    pub(super) fn obey_release(
        &mut self,
        world: &dyn World,
        holder: Holder,
        owner: Owner,
        cause: &Cause,
    ) {
        let program = self.compiled();
        let is_off = owner.definition != Owner::GONE && self.budget.is_off(owner.definition);
        // It may have come back meanwhile.
        let is_back = self.view.instance(owner).is_some();
        let is_aside = holder == owner.holder && self.view.is_aside(owner);
        let stays = |it: &Attachment| match it.loan() {
            Some(lent) => it.is_innate || is_aside || program.definitions[lent].lasting,
            None => it.is_innate && is_back,
        };
        self.detach(world, holder, cause, |it| {
            it.owner == Some(owner) && (is_off || !stays(it))
        });
    }

    pub(super) fn detach(
        &mut self,
        world: &dyn World,
        id: Holder,
        cause: &Cause,
        ends: impl Fn(&Attachment) -> bool,
    ) {
        self.announce_arrivals(world);
        let Some(unit) = self.view.belongings(id) else {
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
            self.regrant(world, id, cause);
        }
        let mut statuses: Vec<&Arc<str>> = ended.iter().filter_map(Attachment::status).collect();
        statuses.sort();
        statuses.dedup();
        for name in statuses {
            let unit = self.view.belongings(id);
            if unit.is_some_and(|it| !it.attachments.has_status(name)) {
                let fields = [id.into(), Value::Text(name.clone())];
                self.emit(world, EventId::STATUS_REMOVED, cause, &fields);
            }
        }
    }

    /// Queues the end of all that an instance has put on units. Through the queue, a long line of
    /// loans unwinds without recursion.
    pub(super) fn release(&mut self, owner: Owner, cause: &Cause) {
        let units = self.attachments.holders_of(owner);
        (self.queue).push(units.map(IssuedCommand::release), Some(owner), None, || {
            cause.clone()
        });
    }

    pub(super) fn edit_attachments(&mut self, id: Holder, edit: impl FnOnce(&mut Vec<Attachment>)) {
        (self.attachments).edit(&mut self.view, &mut self.schedule, id, edit);
    }
}
