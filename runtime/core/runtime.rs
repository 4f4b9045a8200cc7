//! A match in progress: everything that mods add to a host's world.
//!
//! Data goes one way round and nothing is re-entered. The host raises events; handlers run at once,
//! but only queue commands; the host pulls those one at a time and obeys each, which may raise more
//! events. The runtime's own commands (XP, statuses, loans) wait their turn in the same queue.

mod ask;
mod attachments;
mod budget;
mod carried;
mod console;
mod dispatch;
mod experience;
mod handler;
mod holding;
mod inspect;
mod lifecycle;
mod notices;
mod progress;
mod queue;
mod schedule;
mod snapshot;
mod swap;
mod view;

use std::collections::{BTreeSet, VecDeque};

pub use carried::Carried;
pub use inspect::{Held, Modifier};
pub use notices::{Amendment, Failure, Notice, Timing};
pub use progress::Progress;
pub(crate) use queue::Order;
pub use snapshot::Snapshot;
pub use swap::Swap;
pub(crate) use view::Standing;
pub use view::View;

use crate::core::binding::Scratch;
use crate::core::host::Cause;
use crate::core::program::Program;
use crate::core::value::{HouseId, Table, UnitId};

/// The XP, ranks, bonuses, statuses, timers and script state of one match.
///
/// It dereferences to a [`View`], which answers the questions that change nothing, such as
/// [`stat`](View::stat).
pub struct Runtime {
    program: Program,
    view: View,
    scratch: Scratch,
    queue: VecDeque<queue::Queued>,
    schedule: BTreeSet<(u64, schedule::Wake)>,
    /// Units and rules that have yet to hear `gained`, because no world was at hand.
    arrivals: VecDeque<(Option<UnitId>, Cause)>,
    /// Dead units that still answer, until the queue is empty.
    dying: Vec<UnitId>,
    /// Which units each bonus has put a status or a loan on.
    lent: BTreeSet<(view::Owner, UnitId)>,
    plans: holding::Plans,
    /// By event, for `on` and then `before`: how many hooks are held.
    listeners: Vec<[dispatch::Audience; 2]>,
    changed: BTreeSet<UnitId>,
    budget: budget::Budget,
    reports: notices::Reports,
}

impl Runtime {
    /// Starts a match at tick 0. The `seed` decides every script's luck.
    pub fn new(program: Program, seed: u64) -> Self {
        let mut runtime = Self::empty(program, seed);
        runtime.announce_load();
        for (definition, params) in runtime.wanted(None) {
            runtime.add_instance(None, definition, params);
        }
        runtime.arrivals.push_back((None, Cause::new("scenario")));
        runtime
    }

    fn empty(program: Program, seed: u64) -> Self {
        Self {
            scratch: Scratch::default(),
            queue: VecDeque::new(),
            schedule: BTreeSet::new(),
            arrivals: VecDeque::new(),
            dying: Vec::new(),
            lent: BTreeSet::new(),
            plans: holding::Plans::default(),
            listeners: vec![Default::default(); program.0.events.len()],
            changed: BTreeSet::new(),
            budget: budget::Budget::new(program.0.definitions.len()),
            reports: notices::Reports::default(),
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

    /// Adds a house, or gives the one of that name another faction and props. Grants follow a new
    /// faction for the units that are spawned afterwards, and for the rest at their next promotion.
    pub fn add_house(&mut self, name: &str, faction: Option<&str>, props: Table) -> HouseId {
        let house = view::House {
            name: name.to_owned(),
            faction: faction.map(str::to_lowercase),
            props,
        };
        let houses = &mut self.view.houses;
        let index = houses
            .iter()
            .position(|known| known.name == name)
            .unwrap_or(houses.len());
        if index == houses.len() {
            houses.push(house);
            self.view.members.push(BTreeSet::new());
        } else {
            houses[index] = house;
            self.plans.clear();
            self.scratch = Scratch::default();
        }
        HouseId(index as u32)
    }

    /// Moves on to the next tick. What falls due in it runs inside
    /// [`next_command`](Self::next_command), so drain the commands straight away.
    pub fn advance(&mut self) {
        self.view.tick += 1;
        self.budget.start_tick();
        self.sweep_graves();
    }

    /// The living units whose stats have changed since this was last called, for a host that
    /// caches what it works out from them or must hold `hp` under a new `max_hp`.
    pub fn take_changed(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.changed).into_iter().collect()
    }

    /// The program, free of the borrow on `self`.
    fn compiled(&self) -> crate::core::program::Shared<crate::core::program::Compiled> {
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
