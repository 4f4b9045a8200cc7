//! A match in progress: everything that mods add to a host's world.
//!
//! Data goes one way round and nothing is re-entered. The host raises events; handlers run at once,
//! but only queue commands; the host pulls those one at a time and obeys each, which may raise more
//! events. The runtime's own commands (XP, statuses, loans) wait their turn in the same queue.
//!
//! Each field of a [`Runtime`] is a part that keeps its own invariants. The methods here only do what
//! may run a script, and so needs them all.

mod attachments;
mod budget;
mod carried;
mod casting;
mod commands;
mod console;
mod dispatch;
mod drawings;
mod experience;
mod grants;
mod handler;
mod houses;
mod ledger;
mod lifecycle;
mod notices;
#[cfg(feature = "tools")]
pub(crate) mod observing;
mod output;
mod progress;
mod queue;
mod reports;
mod swap;
mod timers;

pub use budget::Work;
pub use carried::Carried;
pub use drawings::Drawing;
pub use notices::{Amendment, Failure, Notice, Timing};
pub use progress::Progress;
pub use swap::Swap;

use crate::core::binding::Scratch;
use crate::core::program::{Compiled, Program, Shared};
use crate::core::state::{AttachmentIndex, Cause, Holder, Holdings, Schedule, Snapshot, View};
use crate::packs::value::UnitId;

/// The XP, ranks, bonuses, statuses, timers and script state of one match.
///
/// It dereferences to a [`View`], which answers the questions that change nothing, such as
/// [`stat`](View::stat).
pub struct Runtime {
    program: Program,
    view: View,
    scratch: Scratch,
    schedule: Schedule,
    holdings: Holdings,
    attachments: AttachmentIndex,
    queue: queue::Queue,
    budget: budget::Budget,
    reports: reports::Reports,
    #[cfg(feature = "tools")]
    observer: Option<observing::Observer>,
}

impl Runtime {
    /// Starts a match at tick 0. The `seed` decides every script's luck.
    pub fn new(program: Program, seed: u64) -> Self {
        let mut runtime = Self::empty(program, seed);
        runtime.reports.loaded(&runtime.view.program);
        runtime.arrive(Holder::Match, Cause::new("scenario"));
        runtime
    }

    fn empty(program: Program, seed: u64) -> Self {
        Self {
            scratch: Scratch::default(),
            schedule: Schedule::default(),
            holdings: Holdings::new(&program.0),
            attachments: AttachmentIndex::default(),
            queue: queue::Queue::default(),
            budget: budget::Budget::new(&program.0),
            reports: reports::Reports::default(),
            #[cfg(feature = "tools")]
            observer: None,
            view: View::new(program.0.clone(), seed),
            program,
        }
    }

    /// The program that is running.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Ends the match and gives back its program, which can start another.
    pub fn into_program(self) -> Program {
        self.program
    }

    /// Moves on to the next tick. What falls due in it runs inside
    /// [`next_command`](Self::next_command), so drain the commands straight away.
    pub fn advance(&mut self) {
        if self.queue.is_newly_neglected() {
            self.reports.neglected();
        }
        self.reports.feed_tap(self.view.tick);
        self.view.tick += 1;
        self.budget.start_tick();
        self.view.sweep_graves();
        self.reports.drawings.keep_to(self.view.tick);
    }

    /// The living units whose stats have changed since this was last called, for a host that
    /// caches what it works out from them or must hold `hp` under a new `max_hp`.
    pub fn take_changed(&mut self) -> Vec<UnitId> {
        self.holdings.take_changed()
    }

    /// Copies the state. Take it when [`next_command`](Self::next_command) has just given `None`:
    /// one taken with commands still waiting cannot be saved or resumed.
    pub fn snapshot(&self) -> Snapshot {
        let is_settled = self.queue.is_empty() && self.budget.is_settled();
        self.view.to_snapshot(self.budget.strikes(), is_settled)
    }

    /// The program, free of the borrow on `self`.
    fn compiled(&self) -> Shared<Compiled> {
        self.view.program.clone()
    }
}

impl std::ops::Deref for Runtime {
    type Target = View;

    fn deref(&self) -> &View {
        &self.view
    }
}

impl std::fmt::Debug for Runtime {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runtime")
            .field("tick", &self.view.tick)
            .field("units", &self.view.units.len())
            .finish_non_exhaustive()
    }
}
