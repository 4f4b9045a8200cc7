//! The quick way for the usual state: a few names, none of which holds a table.
//!
//! Making a table and collecting it takes as long as the rest of a short handler. So such a state is
//! written over the table of an earlier call that had the same keys, and read back by position. A
//! table is used again only if it has had no key added or removed, so no script can tell it from a
//! new one, and both cost the same.

use super::{Bridge, Scope, Shelf};
use crate::core::program::{ENTRY, export_key};
use crate::core::sandbox::luau::{Item, Slot};
use crate::core::sandbox::meter::{self, Bulk, bytes};
use crate::core::stored::{Branch, Stored};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Key, Value};

/// How many tables are kept. Definitions share them by their index.
pub(super) const TABLES: usize = 16;
const MOST_KEYS: usize = 16;
/// Longer keys would have to be paid for.
const KEY_BYTES: usize = 40;

/// What is known of one of the tables.
#[derive(Default)]
pub(super) struct Shape {
    /// 0 while it is lent, and after any call that may have left it changed.
    address: usize,
    /// In the order of a state's, each with the cursor that a walk finds it from.
    keys: Vec<(Key, u32)>,
}

#[inline]
pub(super) fn is_flat(state: &Branch) -> bool {
    let is_simple = |(key, value): &(Key, Stored)| {
        !value.is_table()
            && matches!(key, Key::Name(name) if name.len() <= KEY_BYTES && !Bulk::may_be_numeral(name))
    };
    state.list().is_empty()
        && state.keyed().len() <= MOST_KEYS
        && state.keyed().iter().all(is_simple)
}

impl Scope<'_> {
    /// Pushes a flat state.
    #[inline]
    pub fn lend_flat(&mut self, definition: usize, state: &Branch) -> Result<(), Diagnostic> {
        let (stack, place, entries) = (self.stack, definition % TABLES, state.keyed());
        meter::pay(
            0,
            ENTRY * entries.len() as u64,
            bytes::TABLE + bytes::KEYED * entries.len() as u64,
        )?;
        let mut table = self.push_shelved(Shelf::Flat(place));
        let shape = &mut self.scratch.shapes[place];
        let mut address = std::mem::take(&mut shape.address);
        let is_same = |((a, _), (b, _)): (&(Key, u32), &(Key, Stored))| a.is(b);
        let fits = shape.keys.len() == entries.len() && shape.keys.iter().zip(entries).all(is_same);
        if !fits || stack.address(table) != address || address == 0 {
            table = self.push_new_flat(place, state)?;
            address = stack.address(table);
        }
        for (at, (_, value)) in entries.iter().enumerate() {
            let cursor = self.scratch.shapes[place].keys[at].1;
            // A unit that is forgotten is nil, and its key as good as removed.
            if !stack.overwrite(table, cursor, || self.push_stored(value, false))? {
                address = 0;
            }
        }
        self.scratch.flat = Some((place, address));
        Ok(())
    }

    #[cold]
    fn push_new_flat(&mut self, place: usize, state: &Branch) -> Result<Slot, Diagnostic> {
        let (stack, entries) = (self.stack, state.keyed());
        let table = stack.push_table(0, entries.len());
        for (at, (key, _)) in entries.iter().enumerate() {
            export_key(stack, key.into())?;
            stack.push_number(at as f64);
            stack.raw_set(table);
        }
        let mut keys = Vec::from_iter(entries.iter().map(|it| (it.0.clone(), 0)));
        let mut cursor = 0;
        while stack.next(table, &mut cursor) {
            keys[stack.number(stack.top()).unwrap_or(0.0) as usize].1 = cursor - 1;
            stack.keep_to(table);
        }
        self.scratch.shapes[place].keys = keys;
        self.shelve(Shelf::Flat(place), table);
        Ok(table)
    }

    /// Notes the values that have changed. False if the general way must be taken.
    #[inline]
    pub fn take_back_flat(&mut self, state: &Branch) -> bool {
        let Some((place, address @ 1..)) = self.scratch.flat.filter(|_| !meter::has_slots()) else {
            return false;
        };
        let (stack, table) = (self.stack, self.push_shelved(Shelf::Flat(place)));
        for (at, (_, old)) in state.keyed().iter().enumerate() {
            let new = match (
                stack.item_at(table, self.scratch.shapes[place].keys[at].1),
                old,
            ) {
                (Item::Number(number), _) if number.is_finite() => Stored::Number(number + 0.0),
                (Item::Bool(flag), _) => Stored::Bool(flag),
                (Item::Text(text), Stored::Text(old)) if text == old.as_bytes() => continue,
                (other, _) => match self.unit_or_house(other) {
                    Some(Value::Unit(unit)) => Stored::Unit(unit),
                    _ => {
                        self.scratch.effects.state_edits.clear();
                        return false;
                    }
                },
            };
            if new != *old {
                self.scratch.effects.state_edits.push((at, new));
            }
        }
        meter::tally(ENTRY * state.keyed().len() as u64);
        self.scratch.shapes[place].address = address;
        true
    }
}
