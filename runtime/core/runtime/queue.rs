//! All that waits on `next_command`: commands, the host's and the runtime's own alike, and units
//! that have come or gone.

use std::collections::VecDeque;

use super::ledger::Payer;
use crate::core::binding::IssuedCommand;
use crate::core::state::{Cause, Holder, Owner};
use crate::packs::value::{HouseId, UnitId, Value};

pub(super) struct Waiting {
    pub command: IssuedCommand,
    pub cause: Cause,
    /// Who gave it: `None` for the host's own calls and the console.
    pub owner: Option<Owner>,
    pub payer: Option<Payer>,
}

#[derive(Default)]
pub(super) struct Queue {
    commands: VecDeque<Waiting>,
    /// How many of the first commands are payments for casts.
    payments: usize,
    /// Those whose bonuses or rules have yet to hear `gained`, because no world was at hand. With no
    /// cause, a house whose grants are to be matched again.
    arrivals: Vec<(Holder, Option<Cause>)>,
    /// Dead units that still answer, until no command is left.
    dying: Vec<UnitId>,
    /// The ticks that have ended with commands waiting, since one was last taken.
    ticks_unobeyed: u64,
}

impl Queue {
    #[inline]
    pub fn push(
        &mut self,
        commands: impl IntoIterator<Item = IssuedCommand>,
        owner: Option<Owner>,
        payer: Option<Payer>,
        cause: impl Fn() -> Cause,
    ) {
        for command in commands {
            let cause = cause();
            (self.commands).push_back(Waiting {
                command,
                cause,
                owner,
                payer,
            });
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Waiting> {
        self.payments = self.payments.saturating_sub(1);
        self.ticks_unobeyed = 0;
        self.commands.pop_front()
    }

    /// Notes the end of a tick. True if that is the first in which commands have waited all through.
    pub fn is_newly_neglected(&mut self) -> bool {
        self.ticks_unobeyed += u64::from(!self.commands.is_empty());
        self.ticks_unobeyed == 2
    }

    /// Queues a `house.add_credits` ahead of all else, so that no later cast finds those credits.
    pub fn pay(&mut self, command: IssuedCommand, cause: Cause) {
        let (owner, payer) = (None, None);
        let waiting = Waiting {
            command,
            cause,
            owner,
            payer,
        };
        self.commands.insert(self.payments, waiting);
        self.payments += 1;
    }

    /// What a house is about to be charged for casts.
    pub fn owed_by(&self, house: HouseId) -> f64 {
        let payments = self.commands.iter().take(self.payments);
        let own = payments.filter(|it| it.command.args[0] == Value::House(house));
        own.filter_map(|it| it.command.args[1].as_number())
            .fold(0.0, |owed, it| owed - it)
    }

    /// Takes over the commands of another program, whose definitions are gone.
    pub fn inherit(&mut self, old: &mut Self) {
        for waiting in old.commands.drain(..) {
            let owner = waiting.owner.map(|it| Owner::new(it.holder, Owner::GONE));
            let payer = None;
            (self.commands).push_back(Waiting {
                owner,
                payer,
                ..waiting
            });
        }
    }

    pub fn arrive(&mut self, holder: Holder, cause: Cause) {
        self.arrivals.push((holder, Some(cause)));
    }

    pub fn regrant(&mut self, house: HouseId) {
        self.arrivals.push((house.into(), None));
    }

    /// False if it was not waiting to be heard of.
    pub fn forget_arrival(&mut self, holder: Holder) -> bool {
        let is_it = |it: &mut (Holder, Option<Cause>)| it.0 == holder && it.1.is_some();
        self.arrivals.extract_if(.., is_it).count() > 0
    }

    #[inline]
    pub fn has_arrivals(&self) -> bool {
        !self.arrivals.is_empty()
    }

    pub fn take_arrivals(&mut self) -> Vec<(Holder, Option<Cause>)> {
        std::mem::take(&mut self.arrivals)
    }

    pub fn die(&mut self, unit: UnitId) {
        self.dying.push(unit);
    }

    #[inline]
    pub fn has_dying(&self) -> bool {
        !self.dying.is_empty()
    }

    pub fn take_dying(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.dying)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && !self.has_arrivals() && !self.has_dying()
    }
}
