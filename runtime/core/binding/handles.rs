//! The values that stand for units and houses.
//!
//! Scripts keep nothing between calls, so a unit needs no value of its own. Each call hands out the
//! same few objects in the order in which it meets units, which keeps them in the processor's cache
//! however large the battle is.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::{Returned, Scope, Shelf};
use crate::core::program::vm::{Constant, protect};
use crate::core::program::{AtLoad, export, new_table};
use crate::core::sandbox::luau::{Item, Object, Pinned};
use crate::core::sandbox::meter;
use crate::core::state::Standing;
use crate::core::unit_map::UnitMap;
use crate::packs::error::Diagnostic;
use crate::packs::value::{HouseId, Table, UnitId, Value};

pub(super) const SELF: Object = Object(0);
pub(super) const EVENT: Object = Object(1);
const FIRST_UNIT: u32 = 2;
/// Up to this many units are found by looking at each.
pub(super) const FEW: usize = 8;

/// A unit that the running call has met. Nothing about it changes before that ends.
pub(super) type Met = (UnitId, Standing);

#[derive(Default)]
pub(super) struct Handles {
    /// Those beyond the first few, which are on the shelf.
    objects: Vec<Pinned>,
    /// Whom each object stands for in this call.
    units: Vec<Met>,
    /// The places in `units` beyond the first few.
    places: UnitMap<u32>,
    houses: FxHashMap<HouseId, Constant>,
    house_by_address: FxHashMap<usize, HouseId>,
}

/// The object of the unit in this place among those that a call has met.
pub(super) fn object_at(place: usize) -> Object {
    Object(FIRST_UNIT + place as u32)
}

impl Handles {
    #[inline]
    pub fn forget_units(&mut self) {
        // Clearing a map takes time by its capacity, which one call may have made vast.
        for (unit, _) in self.units.get(FEW..).unwrap_or_default() {
            self.places.remove(unit);
        }
        self.units.clear();
    }

    #[inline]
    pub fn met(&self, Object(number): Object) -> Option<&Met> {
        self.units.get(number.wrapping_sub(FIRST_UNIT) as usize)
    }

    #[inline]
    pub fn value_of(&self, item: Item) -> Option<Value> {
        match item {
            Item::Object(object) => Some(Value::Unit(self.met(object)?.0)),
            Item::Table(address) => Some(Value::House(*self.house_by_address.get(&address)?)),
            _ => None,
        }
    }
}

impl Scope<'_> {
    /// Nil for an id that the runtime does not know.
    #[inline]
    pub fn push_unit(&mut self, unit: UnitId) {
        let units = &mut self.scratch.handles.units;
        if units.len() >= FEW {
            return self.push_one_of_many(unit);
        }
        let place = units.iter().position(|it| it.0 == unit).or_else(|| {
            units.push((unit, self.call.view.standing(unit)?));
            Some(units.len() - 1)
        });
        match place {
            Some(place) => self.push_from(Shelf::Unit(place)),
            None => self.stack.push_nil(),
        }
    }

    #[inline(never)]
    fn push_one_of_many(&mut self, unit: UnitId) {
        let (stack, metatable) = (self.stack, &self.bound().unit_metatable);
        let Handles {
            objects,
            units,
            places,
            ..
        } = &mut self.scratch.handles;
        if let Some(place) = units[..FEW].iter().position(|it| it.0 == unit) {
            return self.push_from(Shelf::Unit(place));
        }
        let place = match (places.entry(unit), self.call.view.standing(unit)) {
            (Entry::Occupied(known), _) => *known.get(),
            (_, None) => return stack.push_nil(),
            (Entry::Vacant(new), Some(standing)) => {
                units.push((unit, standing));
                *new.insert(units.len() as u32 - 1)
            }
        };
        match objects.get(place as usize - FEW) {
            Some(object) => stack.push_pinned(object),
            None => {
                stack.push_object(object_at(place as usize), metatable, true);
                objects.push(stack.pin(stack.top()));
            }
        }
    }

    pub fn push_house(&mut self, id: HouseId) {
        let (stack, view, vm) = (self.stack, self.call.view, self.call.vm);
        let handles = &mut self.scratch.handles;
        let Some(house) = view.houses.get(id.0 as usize) else {
            return stack.push_nil();
        };
        let table = handles.houses.entry(id).or_insert_with(|| {
            let fields = Table::from_iter([
                ("name", Value::from(house.name.as_str())),
                ("faction", house.faction.as_deref().into()),
                ("props", house.props.clone().into()),
            ]);
            let types = &view.program.types;
            let table = Constant::new(stack, || {
                export(&mut AtLoad { stack, vm, types }, &fields.into(), true)?;
                protect(stack, |stack| stack.push_pinned(&vm.bound.house_metatable));
                Ok(())
            });
            handles.house_by_address.insert(table.address, id);
            table
        });
        table.push(stack);
    }

    /// Pushes a frozen table of what `read` pushes for each key, for a walk of an object.
    pub fn push_fields<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        read: impl Fn(&mut Self, Option<u32>, &[u8]) -> Result<(), Diagnostic>,
    ) -> Returned {
        let stack = self.stack;
        let fields = new_table(stack, 0, 8)?;
        for name in names.map(str::as_bytes) {
            meter::pay(0, 12, 16)?;
            read(self, self.number_of(name), name)?;
            let value = stack.top();
            stack.push_text(name);
            stack.push_copy(value);
            stack.raw_set(fields);
            stack.keep_to(fields);
        }
        stack.set_frozen(fields, true);
        Ok(1)
    }
}
