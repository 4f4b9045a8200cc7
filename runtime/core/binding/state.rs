//! `self.state`: lent to a handler as a table, and compared with what is stored when that returns.
//!
//! Only what the handler has read is compared, and only what differs is changed. Anything unusual,
//! from a table that stands twice to a fault, takes the general way of reading the whole state.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::flat_state::is_flat;
use super::{Purpose, Scope, Shelf};
use crate::core::program::{Bridge, export_key, export_linked, import_part, import_state, key_of};
use crate::core::sandbox::luau::{Item, Slot};
use crate::core::sandbox::meter;
use crate::core::sandbox::slots;
use crate::core::stored::{Branch, Change, FEW_EDITS, KeyRef, Size, Stored};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Key, Value};

/// The overhead of comparing one key, and of changing one.
const COMPARED: u64 = 6;
const CHANGED: u64 = 6;

impl Scope<'_> {
    /// Pushes the state, which only a handler may change.
    #[inline]
    pub fn push_state(&mut self) -> Result<(), Diagnostic> {
        if let Some((place, _)) = self.scratch.flat {
            self.push_from(Shelf::Flat(place));
            return Ok(());
        }
        let actor = self.actor()?;
        let is_first = self.call.purpose == Purpose::Act && !self.is_shelved(Shelf::State);
        match actor.state {
            Stored::Table(state) if is_first && is_flat(state) => {
                self.lend_flat(actor.definition, state)
            }
            _ => self.push_once(Shelf::State, Self::lend_state),
        }
    }

    fn lend_state(&mut self) -> Result<(), Diagnostic> {
        let (actor, frozen) = (self.actor()?, self.call.purpose != Purpose::Act);
        if actor.links.is_empty() {
            return self.push_stored(actor.state, frozen);
        }
        meter::overhead(COMPARED * actor.state.size().values as u64)?;
        export_linked(self, &actor.state.to_value(), actor.links, frozen)
    }

    pub fn replace_state(&mut self, table: Slot) -> Result<(), Diagnostic> {
        let is_plain = |address| {
            self.stack.metatable(table).is_none() || self.scratch.unfilled.get(address).is_some()
        };
        if !matches!(self.stack.get(table), Item::Table(address) if is_plain(address)) {
            return Err(Diagnostic::error("`self.state` must be a plain table"));
        }
        self.call.must_act("changing state")?;
        self.shelve(Shelf::State, table);
        self.scratch.flat = None;
        meter::overhead(CHANGED)
    }

    /// Puts what the handler did to its state among the effects.
    #[inline]
    pub fn take_back_state(&mut self) -> Result<(), Diagnostic> {
        match (self.scratch.flat, self.call.actor.map(|it| it.state)) {
            (None, _) if !self.is_shelved(Shelf::State) => Ok(()),
            (None, _) => self.read_state(Shelf::State),
            (Some(_), Some(Stored::Table(state))) if self.take_back_flat(state) => Ok(()),
            (Some((place, _)), _) => self.read_state(Shelf::Flat(place)),
        }
    }

    #[inline(never)]
    fn read_state(&mut self, place: Shelf) -> Result<(), Diagnostic> {
        let (actor, table) = (self.actor()?, self.push_shelved(place));
        if let (Stored::Table(old), []) = (actor.state, &actor.links[..]) {
            let most = self.call.view.program.vm.limits.state_values as i64;
            let mut comparison = Comparison {
                room: most,
                ..Comparison::default()
            };
            let edits = comparison.table(self, table, old, 1);
            if let Some(edits) =
                edits.filter(|_| actor.state.size().values + comparison.growth <= most)
            {
                self.scratch.effects.state =
                    (!edits.is_empty()).then(|| (Change::Within(edits), [].into()));
                return meter::overhead(comparison.overhead);
            }
            self.stack.keep_to(table);
        }
        let (new, links) = import_state(self, table, "self.state")?;
        let new = Stored::from(new);
        // It pays for the attempt too, however far that came, which may differ between peers.
        meter::overhead(4 * CHANGED * new.size().values as u64)?;
        let is_changed = (&new, &links) != (actor.state, actor.links);
        self.scratch.effects.state = is_changed.then_some((Change::Set(new), links));
        Ok(())
    }
}

/// Each method gives `None` where the general way must be taken.
#[derive(Default)]
struct Comparison {
    /// In values.
    growth: i64,
    /// How many more new values are worth reading.
    room: i64,
    overhead: u64,
    /// The addresses of the tables inside the state.
    seen: FxHashSet<usize>,
}

impl Comparison {
    fn table(
        &mut self,
        scope: &mut Scope,
        table: Slot,
        old: &Arc<Branch>,
        depth: usize,
    ) -> Option<Vec<(Key, Change)>> {
        let (stack, mut edits, mut cursor) = (scope.stack, Vec::new(), 0);
        let Item::Table(address) = stack.get(table) else {
            return None;
        };
        let is_unfilled = stack.metatable(table).is_some();
        if is_unfilled && !Arc::ptr_eq(&scope.scratch.unfilled.get(address)?.branch, old) {
            return None;
        }
        let (mut kept, mut added) = (0, 0);
        while stack.next(table, &mut cursor) {
            let (key_slot, value) = stack.top_two();
            let key = key_of(stack.get(key_slot))?;
            let (owned, was) = old.get(key).unzip();
            self.overhead += COMPARED + Size::of_key(key).values as u64;
            (kept, added) = (
                kept + usize::from(was.is_some()),
                added + usize::from(was.is_none()),
            );
            if let Some(change) = self.value(scope, value, was, (address, depth))? {
                if was.is_none() {
                    self.grow(Size::of_key(key).values)?;
                }
                self.overhead += CHANGED;
                edits.push((key.or_owned(owned.flatten())?, change));
            }
            stack.drop_from(key_slot);
        }
        self.overhead += slots::count(stack, address) / slots::PER_FUEL;
        let before = edits.len();
        match scope.scratch.unfilled.get(address).filter(|_| is_unfilled) {
            Some(source) if kept < source.taken.len() => {
                self.removed(scope, table, old, source.taken.iter().cloned(), &mut edits)?;
            }
            None if kept < old.list().len() + old.keyed().len() => {
                self.removed(scope, table, old, old.entries().map(|it| it.0), &mut edits)?;
            }
            _ => {}
        }
        self.overhead += shifting(old, added, &edits[before..]);
        Some(edits)
    }

    /// Adds an edit for each of these keys of `old` that the table lacks.
    fn removed(
        &mut self,
        scope: &Scope,
        table: Slot,
        old: &Branch,
        keys: impl Iterator<Item = Key>,
        edits: &mut Vec<(Key, Change)>,
    ) -> Option<()> {
        for key in keys {
            self.overhead += COMPARED;
            export_key(scope.stack, (&key).into()).ok()?;
            if !scope.stack.raw_get(table) {
                let (_, was) = old.get((&key).into())?;
                self.growth -= (Size::of_key((&key).into()) + was.size()).values;
                edits.push((key, Change::Set(Stored::Nil)));
            }
            scope.stack.drop_from(scope.stack.top());
        }
        Some(())
    }

    /// `Some(None)` if it is as it was. `outer` is the table around it, and how deep that lies.
    #[inline]
    fn value(
        &mut self,
        scope: &mut Scope,
        slot: Slot,
        was: Option<&Stored>,
        (outer, depth): (usize, usize),
    ) -> Option<Option<Change>> {
        let item = scope.stack.get(slot);
        let new = match (item, was) {
            (Item::Number(number), _) if number.is_finite() => Stored::Number(number + 0.0),
            (Item::Bool(flag), _) => Stored::Bool(flag),
            (Item::Text(text), Some(Stored::Text(old))) if text == old.as_bytes() => {
                self.overhead += text.len() as u64 / 256;
                return Some(None);
            }
            (Item::Table(address), Some(Stored::Table(old)))
                if is_in_place(scope, slot, address, old) =>
            {
                self.seen.insert(outer);
                self.seen.insert(address).then_some(())?;
                let edits = self.table(scope, slot, old, depth + 1)?;
                return Some((!edits.is_empty()).then_some(Change::Within(edits)));
            }
            _ => Stored::from(self.fresh(scope, slot, item, (outer, depth))?),
        };
        if was == Some(&new) {
            return Some(None);
        }
        self.growth -= was.map_or(0, |it| it.size().values);
        self.grow(new.size().values)?;
        Some(Some(Change::Set(new)))
    }

    fn fresh(
        &mut self,
        scope: &mut Scope,
        slot: Slot,
        item: Item,
        (outer, depth): (usize, usize),
    ) -> Option<Value> {
        if let Some(handle) = scope.handle(item) {
            return Some(handle);
        }
        if matches!(item, Item::Table(_)) {
            self.seen.insert(outer);
        }
        let (value, overhead) = import_part(scope, slot, depth, &mut self.seen)?;
        // It is copied once more, to be stored.
        self.overhead += overhead + overhead / 2;
        Some(value)
    }

    fn grow(&mut self, values: i64) -> Option<()> {
        (self.growth, self.room) = (self.growth + values, self.room - values);
        (self.room >= 0).then_some(())
    }
}

/// Whether a table can be compared with the one that was in its place.
fn is_in_place(scope: &Scope, slot: Slot, address: usize, old: &Arc<Branch>) -> bool {
    let source = || scope.scratch.unfilled.get(address);
    scope.stack.metatable(slot).is_none() || source().is_some_and(|it| Arc::ptr_eq(&it.branch, old))
}

/// The overhead of moving a table's entries, to add so many keys and to remove these.
fn shifting(table: &Branch, added: usize, removed: &[(Key, Change)]) -> u64 {
    let (listed, keyed, edits) = (
        table.list().len(),
        table.keyed().len(),
        added + removed.len(),
    );
    if edits > FEW_EDITS {
        return 8 * (listed + keyed + added) as u64;
    }
    let behind = |(key, _): &(Key, _)| match KeyRef::from(key) {
        KeyRef::Index(index @ 1..) => listed.saturating_sub(index as usize),
        _ => 0,
    };
    (edits * keyed / 32 + removed.iter().map(behind).sum::<usize>()) as u64
}
