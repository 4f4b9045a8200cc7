//! Where a call lies in a match, and how it is found again.

use std::ops::RangeInclusive;

use anyhow::Context;
use rustc_hash::FxHashMap;

use super::{Observed, ObservedCall};
use crate::{Holder, Packs};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub tick: u64,
    /// How many calls came before it in its tick.
    pub call: u32,
    /// How many of those were of the same function for the same holder. An edit seldom changes this.
    pub repeat: u32,
}

/// An event has the position of the call that follows it.
pub type See<'a> = dyn FnMut(Position, Observed) + 'a;

pub trait Past {
    /// The code that the match goes on under.
    fn packs(&self) -> &Packs;

    /// The ticks up to the present that can be played again; `None` if the game cannot rewind.
    fn span(&self) -> Option<RangeInclusive<u64>>;

    /// Shows all that it can of these ticks, and leaves the match as it is.
    fn replay(&mut self, ticks: RangeInclusive<u64>, see: &mut See) -> anyhow::Result<()>;
}

impl dyn Past + '_ {
    pub(super) fn revisit<R>(
        &mut self,
        wanted: Position,
        mut visit: impl FnMut(&mut ObservedCall) -> R,
    ) -> anyhow::Result<R> {
        let mut result = None;
        self.replay(wanted.tick..=wanted.tick, &mut |position, seen| {
            if let (true, Observed::Call(call)) = (position == wanted, seen) {
                result = Some(visit(call));
            }
        })?;
        result.context(match self.span() {
            None => "that call is over, and this game cannot rewind to it",
            Some(_) => "that call did not come again: `run --verify` finds where a game is not deterministic",
        })
    }
}

/// Gives positions to all that is observed from the start of a tick on.
#[derive(Default)]
pub struct Numbering {
    tick: u64,
    calls: u32,
    /// By the address of a function's key, and its holder.
    repeats: FxHashMap<(usize, Holder), u32>,
}

impl Numbering {
    pub fn next(&mut self, seen: &Observed) -> Position {
        let tick = match seen {
            Observed::Call(call) => call.runtime.tick(),
            Observed::Event(runtime, ..) => runtime.tick(),
        };
        if tick != self.tick {
            (self.tick, self.calls) = (tick, 0);
            self.repeats.clear();
        }
        let (call, mut repeat) = (self.calls, 0);
        if let Observed::Call(it) = seen {
            let key = (it.key().as_ptr() as usize, it.holder());
            let count = self.repeats.entry(key).or_default();
            (repeat, *count, self.calls) = (*count, *count + 1, call + 1);
        }
        Position { tick, call, repeat }
    }

    /// An observer that passes on what it is shown.
    pub fn of<'a>(see: &'a mut See) -> impl FnMut(Observed) + 'a {
        let mut numbering = Self::default();
        move |seen| see(numbering.next(&seen), seen)
    }
}
