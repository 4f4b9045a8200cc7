//! All that waits on `next_command`: commands, the host's and the runtime's own alike, and units
//! that have come or gone.

use std::collections::VecDeque;

use super::ledger::Payer;
use crate::core::binding::IssuedCommand;
use crate::core::state::{Cause, Owner};
use crate::packs::value::UnitId;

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
    /// Units and rules that have yet to hear `gained`, because no world was at hand.
    arrivals: Vec<(Option<UnitId>, Cause)>,
    /// Dead units that still answer, until no command is left.
    dying: Vec<UnitId>,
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
        self.commands.pop_front()
    }

    /// Takes over the commands of another program, whose definitions are gone.
    pub fn inherit(&mut self, old: &mut Self) {
        for waiting in old.commands.drain(..) {
            let owner = waiting.owner.map(|it| Owner::new(it.unit, Owner::GONE));
            let payer = None;
            (self.commands).push_back(Waiting {
                owner,
                payer,
                ..waiting
            });
        }
    }

    pub fn arrive(&mut self, unit: Option<UnitId>, cause: Cause) {
        self.arrivals.push((unit, cause));
    }

    #[inline]
    pub fn has_arrivals(&self) -> bool {
        !self.arrivals.is_empty()
    }

    pub fn take_arrivals(&mut self) -> Vec<(Option<UnitId>, Cause)> {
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
