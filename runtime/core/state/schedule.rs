//! What is due when: the ends of statuses and loans, named timers, and `tick` handlers.
//!
//! The order within a tick follows from the state alone, never from the order in which things were
//! scheduled, so that it is the same after a resume.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Casting, Holder, Owner, View};
use crate::core::stored::Size;
use crate::packs::value::Value;

/// All that one instance awaits. Each is in the [`Schedule`] too.
#[derive(Default)]
pub(crate) struct Timers {
    beat: Option<Beat>,
    /// In the order of the definition's timers.
    named: Vec<Timer>,
    bytes: i64,
}

/// When a `tick` handler next runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Beat {
    pub due: u64,
    pub period: u64,
}

pub(crate) struct Timer {
    pub index: usize,
    pub due: u64,
    pub value: Value,
}

impl Timers {
    pub fn beat(&self) -> Option<Beat> {
        self.beat
    }

    pub fn named(&self) -> &[Timer] {
        &self.named
    }

    /// As the limit on state counts them.
    pub(super) fn bytes(&self) -> i64 {
        self.bytes
    }

    fn replace(&mut self, index: usize, new: Option<Timer>) -> Option<Timer> {
        let bytes = |it: &Timer| 96 + 2 * Size::of_value(&it.value).bytes;
        let found = self.named.binary_search_by_key(&index, |it| it.index);
        let (Ok(at) | Err(at)) = found;
        let old = found.ok().map(|at| self.named.remove(at));
        self.bytes += new.as_ref().map_or(0, bytes) - old.as_ref().map_or(0, bytes);
        self.named.splice(at..at, new);
        old
    }
}

/// They sort in running order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wake {
    /// The first of a holder's attachments to end.
    Expiry(Holder),
    /// The next tick of the cast that it has begun.
    Cast(Holder),
    Timer {
        priority: i64,
        is_rule: bool,
        owner: Owner,
        index: usize,
    },
}

/// The timer index that stands for the `tick` handler, which so runs after the named ones.
pub(crate) const TICK: usize = usize::MAX;

impl Wake {
    fn timer(view: &View, owner: Owner, index: usize) -> Self {
        Self::Timer {
            priority: view.program.definitions[owner.definition].priority,
            is_rule: owner.holder == Holder::Match,
            owner,
            index,
        }
    }
}

#[derive(Default)]
pub(crate) struct Schedule(BTreeSet<(u64, Wake)>);

impl Schedule {
    /// Starts a named timer anew, for a tick and with a value, or cancels it. Gives the old value.
    pub fn set_timer(
        &mut self,
        view: &mut View,
        owner: Owner,
        index: usize,
        start: Option<(u64, Value)>,
    ) -> Option<Value> {
        let wake = Wake::timer(view, owner, index);
        let due = start.as_ref().map(|it| it.0);
        let new = start.map(|(due, value)| Timer { index, due, value });
        let old = view.edit(owner, |instance| instance.timers.replace(index, new))?;
        self.reschedule(wake, old.as_ref().map(|it| it.due), due);
        Some(old?.value)
    }

    pub fn set_beat(&mut self, view: &mut View, owner: Owner, beat: Option<Beat>) {
        let wake = Wake::timer(view, owner, TICK);
        if let Some(instance) = view.instance_mut(owner).filter(|it| it.timers.beat != beat) {
            let old = std::mem::replace(&mut instance.timers.beat, beat);
            self.reschedule(wake, old.map(|it| it.due), beat.map(|it| it.due));
        }
    }

    /// Begins a cast that takes time, or with `None` ends it. Gives the one before.
    pub fn set_casting(
        &mut self,
        view: &mut View,
        holder: Holder,
        new: Option<Casting>,
    ) -> Option<Casting> {
        let old = view.castings.remove(&holder);
        let [from, to] = [&old, &new].map(|it| it.as_ref().map(|it| it.checked + 1));
        self.reschedule(Wake::Cast(holder), from, to);
        view.castings.extend(new.map(|it| (holder, it)));
        old
    }

    /// Stops an instance's beat and its timers. The timers stay with it, for [`Self::enter`].
    pub(super) fn leave(&mut self, view: &mut View, owner: Owner) {
        self.set_beat(view, owner, None);
        for timer in view.instance(owner).map_or(&[][..], |it| &it.timers.named) {
            self.0
                .remove(&(timer.due, Wake::timer(view, owner, timer.index)));
        }
    }

    pub(super) fn enter(&mut self, view: &View, owner: Owner) {
        for timer in view.instance(owner).map_or(&[][..], |it| &it.timers.named) {
            self.0
                .insert((timer.due, Wake::timer(view, owner, timer.index)));
        }
    }

    pub(super) fn reschedule(&mut self, wake: Wake, from: Option<u64>, to: Option<u64>) {
        if let Some(due) = from {
            self.0.remove(&(due, wake));
        }
        self.0.extend(to.map(|due| (due, wake)));
    }

    #[inline]
    pub fn is_due(&self, now: u64) -> bool {
        self.0.first().is_some_and(|(due, _)| *due <= now)
    }

    /// Takes the first thing that is due.
    #[inline]
    pub fn pop_due(&mut self, now: u64) -> Option<Wake> {
        self.is_due(now).then(|| Some(self.0.pop_first()?.1))?
    }
}
