//! The frozen tables that stand for units and houses.
//!
//! A unit's table is made when a script first sees it and holds the fields that are read most.
//! Each time it is handed to Lua, those that changed are rewritten, so the host never has to
//! report a change. Scripts keep nothing between calls, so they cannot hold a stale one.

use std::cell::RefCell;
use std::collections::hash_map::Entry;

use mlua::Table;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Call;
use crate::core::program::vm::{address, type_handle};
use crate::core::program::{Bridge, Live, export};
use crate::core::state::Standing;
use crate::core::unit_map::UnitMap;
use crate::packs::value::{HouseId, UnitId, Value};

#[derive(Default)]
pub(crate) struct HandleCache {
    units: UnitMap<UnitHandle>,
    houses: FxHashMap<HouseId, Table>,
    by_address: FxHashMap<usize, Value>,
    /// Counts calls, so that a handle is refreshed once in each.
    pub(super) call: u64,
}

struct UnitHandle {
    table: Table,
    refreshed: u64,
    standing: Option<Standing>,
    /// The bits of each hot field's number, or one of the marks below.
    hot: SmallVec<[u64; 2]>,
}

/// Bit patterns of NaN, which so stand for no number that a host would give.
const NIL: u64 = u64::MAX;
const TRUE: u64 = NIL - 1;
const FALSE: u64 = NIL - 2;

type InCall<'a> = (&'a Call<'a>, RefCell<&'a mut HandleCache>);

impl Call<'_> {
    pub(super) fn bridge<'a>(&'a self, handles: &'a mut HandleCache) -> Bridge<'a, InCall<'a>> {
        let (vm, types) = (&self.view.program.vm, &self.view.program.types);
        let live = (self, RefCell::new(handles));
        Bridge { vm, types, live }
    }
}

impl Live for InCall<'_> {
    fn table_of(&self, value: &Value) -> mlua::Result<Option<Table>> {
        let (call, handles) = (self.0, &mut **self.1.borrow_mut());
        match *value {
            Value::Unit(id) => Ok(handles.unit(call, id)?.cloned()),
            Value::House(id) => house(&mut handles.houses, &mut handles.by_address, call, id),
            _ => Ok(None),
        }
    }

    #[inline]
    fn at_address(&self, address: usize) -> Option<Value> {
        self.1.borrow().by_address.get(&address).cloned()
    }
}

impl HandleCache {
    /// A unit's table, up to date. `None` for an id that the runtime does not know.
    pub(super) fn unit(&mut self, call: &Call, id: UnitId) -> mlua::Result<Option<&Table>> {
        let Some(standing) = call.view.standing(id) else {
            return Ok(None);
        };
        let vm = &call.view.program.vm;
        let handle = match self.units.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let table = vm
                    .lua()
                    .create_table_with_capacity(0, 5 + vm.bound.hot_fields.len())?;
                table.raw_set("id", id.0)?;
                let house = house(&mut self.houses, &mut self.by_address, call, standing.house)?;
                table.raw_set("house", house)?;
                table.set_metatable(Some(vm.bound.unit_metatable.clone()))?;
                self.by_address.insert(address(&table), id.into());
                let hot = smallvec::smallvec![NIL; vm.bound.hot_fields.len()];
                vacant.insert(UnitHandle {
                    table,
                    refreshed: 0,
                    standing: None,
                    hot,
                })
            }
        };
        if std::mem::replace(&mut handle.refreshed, self.call) != self.call {
            handle.refresh(call, id, standing)?;
        }
        Ok(Some(&handle.table))
    }

    /// Frees the table of a unit that nothing refers to any more.
    pub fn forget_unit(&mut self, id: UnitId) {
        if let Some(handle) = self.units.remove(&id) {
            self.by_address.remove(&address(&handle.table));
        }
    }
}

impl UnitHandle {
    fn refresh(&mut self, call: &Call, id: UnitId, standing: Standing) -> mlua::Result<()> {
        let program = &call.view.program;
        let mut thawed = false;
        if self.standing != Some(standing) {
            thawed = true;
            self.table.set_readonly(false);
            self.table.raw_set("alive", standing.alive)?;
            self.table.raw_set("rank", standing.rank)?;
            let type_id = call.view.type_of(id).unwrap_or_default();
            let unit_type = type_handle(&program.vm, &program.types, type_id)?;
            self.table.raw_set("type", unit_type)?;
            self.standing = Some(standing);
        }
        let args = [Value::Unit(id)];
        for ((member, key), shown) in program.vm.bound.hot_fields.iter().zip(&mut self.hot) {
            let value =
                call.view
                    .host_field(call.world, &program.words.members[*member], standing, &args);
            let bits = match value {
                Value::Number(number) => number.to_bits(),
                Value::Bool(true) => TRUE,
                Value::Bool(false) => FALSE,
                _ => NIL,
            };
            if std::mem::replace(shown, bits) == bits {
                continue;
            }
            if !std::mem::replace(&mut thawed, true) {
                self.table.set_readonly(false);
            }
            match value {
                Value::Number(number) => self.table.raw_set(key, number)?,
                _ => self.table.raw_set(key, value.as_bool())?,
            }
        }
        if thawed {
            self.table.set_readonly(true);
        }
        Ok(())
    }
}

fn house(
    houses: &mut FxHashMap<HouseId, Table>,
    by_address: &mut FxHashMap<usize, Value>,
    call: &Call,
    id: HouseId,
) -> mlua::Result<Option<Table>> {
    if let Some(table) = houses.get(&id) {
        return Ok(Some(table.clone()));
    }
    let Some(house) = call.view.houses.get(id.0 as usize) else {
        return Ok(None);
    };
    let program = &call.view.program;
    let bridge = Bridge::at_load(&program.vm, &program.types);
    let table = program.vm.lua().create_table()?;
    table.raw_set("name", house.name.as_str())?;
    table.raw_set("faction", house.faction.as_deref())?;
    table.raw_set("props", export(&bridge, &house.props.clone().into(), true)?)?;
    table.set_metatable(Some(program.vm.bound.house_metatable.clone()))?;
    table.set_readonly(true);
    by_address.insert(address(&table), id.into());
    houses.insert(id, table.clone());
    Ok(Some(table))
}
