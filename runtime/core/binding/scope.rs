//! All that a native has at hand while a handler runs.

use super::flat_state::{self, Shape};
use super::handles::{FEW, Handles};
use super::unfilled::Unfilled;
use super::{Actor, Call, Effects};
use crate::core::catalogue::Types;
use crate::core::program::Bridge;
use crate::core::program::vm::{Bound, Vm};
use crate::core::sandbox::luau::{Item, Lendable, Slot, Stack, borrow};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// What a runtime keeps for its calls. Dropping it between two changes no result.
#[derive(Default)]
pub(crate) struct Scratch {
    pub effects: Effects,
    /// The fuel of the last call, with its overhead.
    pub spent: u64,
    pub(super) handles: Handles,
    pub(super) unfilled: Unfilled,
    /// A bit for each place of the shelf that the running call has used.
    pub(super) shelved: u32,
    pub(super) shapes: [Shape; flat_state::TABLES],
    /// If the running call's state is one of those tables: which, and its address unless that is 0.
    pub(super) flat: Option<(usize, usize)>,
    /// The fields of the event whose tables are on the shelf.
    pub(super) open_fields: Vec<usize>,
}

pub(super) struct Scope<'a> {
    pub stack: Stack<'a>,
    pub call: &'a Call<'a>,
    pub scratch: &'a mut Scratch,
}

/// A place for a Lua value that outlasts the native that pushed it.
#[derive(Clone, Copy)]
pub(super) enum Shelf {
    State,
    Params,
    StatsUnit,
    Migrated,
    This,
    Event,
    /// A table of the event's fields that are tables.
    Fields,
    Unit(usize),
    /// A table for flat states.
    Flat(usize),
}

impl Shelf {
    pub const PLACES: u8 = Self::Flat(flat_state::TABLES).number() as u8;

    #[inline]
    pub const fn number(self) -> usize {
        match self {
            Self::State => 0,
            Self::Params => 1,
            Self::StatsUnit => 2,
            Self::Migrated => 3,
            Self::This => 4,
            Self::Event => 5,
            Self::Fields => 6,
            Self::Unit(place) => 7 + place,
            Self::Flat(place) => 7 + FEW + place,
        }
    }

    #[inline]
    fn bit(self) -> u32 {
        1 << self.number()
    }
}

/// Runs the body of a native that needs a match to be going on.
#[inline(always)]
pub(super) fn in_call<R>(
    stack: Stack,
    body: impl FnOnce(&mut Scope) -> Result<R, Diagnostic>,
) -> Result<R, Diagnostic> {
    with_running(|running| match running {
        Some((call, scratch)) => body(&mut Scope {
            stack,
            call,
            scratch,
        }),
        None => Err(no_match()),
    })
}

/// The running call, if there is one.
#[inline(always)]
pub(super) fn with_running<R>(body: impl FnOnce(Option<(&Call, &mut Scratch)>) -> R) -> R {
    borrow::<Running, _>(|running| body(running.map(|(call, scratch)| (&**call, &mut **scratch))))
}

pub(super) struct Running;

impl Lendable for Running {
    type For<'a> = (&'a Call<'a>, &'a mut Scratch);
}

#[cold]
fn no_match() -> Diagnostic {
    let help = "use it inside a handler, such as `on = { match_started = function(self) ... end }`";
    Diagnostic::error("there is no match yet while scripts load").help(help)
}

impl<'a> Scope<'a> {
    #[inline]
    pub fn bound(&self) -> &'a Bound {
        &self.call.vm.bound
    }

    #[inline]
    pub fn actor(&self) -> Result<&'a Actor<'a>, Diagnostic> {
        (self.call.actor.as_ref()).ok_or_else(|| Diagnostic::error("no bonus is running"))
    }

    #[inline]
    pub fn is_shelved(&self, place: Shelf) -> bool {
        self.scratch.shelved & place.bit() != 0
    }

    #[inline]
    pub fn shelve(&mut self, place: Shelf, value: Slot) {
        self.scratch.shelved |= place.bit();
        self.bound().shelf.set(self.stack, place.number(), value);
    }

    #[inline]
    pub fn push_from(&self, place: Shelf) {
        self.bound().shelf.push(self.stack, place.number());
    }

    #[inline]
    pub fn push_shelved(&self, place: Shelf) -> Slot {
        self.push_from(place);
        self.stack.top()
    }

    /// Pushes what is in a place, which `push` makes the first time in each call.
    #[inline]
    pub fn push_once(
        &mut self,
        place: Shelf,
        push: impl FnOnce(&mut Self) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.is_shelved(place) {
            self.push_from(place);
        } else {
            push(self)?;
            self.shelve(place, self.stack.top());
        }
        Ok(())
    }
}

impl<'a> Bridge<'a> for Scope<'a> {
    #[inline]
    fn stack(&self) -> Stack<'a> {
        self.stack
    }

    #[inline]
    fn vm(&self) -> &Vm {
        self.call.vm
    }

    #[inline]
    fn types(&self) -> &Types {
        &self.call.view.program.types
    }

    #[inline]
    fn push_handle(&mut self, handle: &Value) {
        match *handle {
            Value::Unit(unit) => self.push_unit(unit),
            Value::House(house) => self.push_house(house),
            _ => self.stack.push_nil(),
        }
    }

    #[inline]
    fn unit_or_house(&self, item: Item) -> Option<Value> {
        self.scratch.handles.value_of(item)
    }

    fn fill(&mut self, table: Slot) -> Result<(), Diagnostic> {
        self.fill_whole(table)
    }
}
