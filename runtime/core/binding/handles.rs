//! The values that stand for units and houses.
//!
//! Scripts keep nothing between calls, so a unit needs no value of its own. Each call hands out the
//! same few objects in the order in which it meets units, which keeps them in the processor's cache
//! however large the battle is.

use rustc_hash::FxHashMap;

use super::Scope;
use crate::core::program::vm::{Constant, protect};
use crate::core::program::{AtLoad, export};
use crate::core::sandbox::luau::{Item, Object, Pinned};
use crate::core::sandbox::meter;
use crate::core::unit_map::UnitMap;
use crate::packs::value::{HouseId, Table, UnitId, Value};

pub(super) const SELF: Object = Object(0);
pub(super) const EVENT: Object = Object(1);
const FIRST_UNIT: u32 = 2;
/// Up to this many units are found by looking at each.
const FEW: usize = 8;

#[derive(Default)]
pub(super) struct Handles {
    objects: Vec<Pinned>,
    /// Whom each of the first objects stands for in this call.
    units: Vec<UnitId>,
    /// The places in `units` beyond the first few.
    places: UnitMap<u32>,
    houses: FxHashMap<HouseId, Constant>,
    house_by_address: FxHashMap<usize, HouseId>,
}

impl Handles {
    #[inline]
    pub fn forget_units(&mut self) {
        // Clearing a map takes time by its capacity, which one call may have made vast.
        for unit in self.units.iter().skip(FEW) {
            self.places.remove(unit);
        }
        self.units.clear();
    }

    #[inline]
    pub fn unit_of(&self, Object(number): Object) -> Option<UnitId> {
        self.units
            .get(number.checked_sub(FIRST_UNIT)? as usize)
            .copied()
    }

    #[inline]
    pub fn value_of(&self, item: Item) -> Option<Value> {
        match item {
            Item::Object(object) => self.unit_of(object).map(Value::Unit),
            Item::Table(address) => self
                .house_by_address
                .get(&address)
                .map(|it| Value::House(*it)),
            _ => None,
        }
    }

    #[inline]
    fn place_of(&self, unit: UnitId) -> Option<usize> {
        let near = self.units.iter().take(FEW).position(|it| *it == unit);
        near.or_else(|| {
            (self.units.len() > FEW).then(|| Some(*self.places.get(&unit)? as usize))?
        })
    }
}

impl Scope<'_> {
    /// Nil for an id that the runtime does not know.
    #[inline]
    pub fn push_unit(&mut self, unit: UnitId) {
        let handles = &mut self.scratch.handles;
        let place = match handles.place_of(unit) {
            Some(place) => place,
            None if !self.call.view.knows(unit) => return self.stack.push_nil(),
            None => {
                let place = handles.units.len();
                handles.units.push(unit);
                if place >= FEW {
                    handles.places.insert(unit, place as u32);
                }
                place
            }
        };
        match handles.objects.get(place) {
            Some(object) => self.stack.push_pinned(object),
            None => self.push_new_object(),
        }
    }

    #[cold]
    fn push_new_object(&mut self) {
        let (stack, metatable) = (self.stack, &self.bound().unit_metatable);
        let objects = &mut self.scratch.handles.objects;
        stack.push_object(Object(FIRST_UNIT + objects.len() as u32), metatable);
        objects.push(stack.pin(stack.top()));
    }

    pub fn push_house(&mut self, id: HouseId) {
        let (stack, view, bound) = (self.stack, self.call.view, self.bound());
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
            let (vm, types) = (&view.program.vm, &view.program.types);
            let table = Constant::new(stack, || {
                export(&mut AtLoad { stack, vm, types }, &fields.into(), true)?;
                protect(stack, |stack| stack.push_pinned(&bound.house_metatable));
                Ok(())
            });
            handles.house_by_address.insert(table.address, id);
            table
        });
        table.push(stack);
    }

    /// Pushes a frozen table of what `read` pushes for each name, for a walk of an object.
    pub fn push_fields<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        read: impl Fn(&mut Self, &[u8]) -> Result<(), crate::packs::error::Diagnostic>,
    ) -> super::Returned {
        let stack = self.stack;
        let fields = crate::core::program::new_table(stack, 0, 8)?;
        for name in names {
            meter::pay(0, 8, 16)?;
            read(self, name.as_bytes())?;
            let value = stack.top();
            stack.push_text(name.as_bytes());
            stack.push_copy(value);
            stack.raw_set(fields);
            stack.keep_to(fields);
        }
        stack.set_frozen(fields, true);
        Ok(1)
    }
}
