//! The frozen tables that stand for units, houses and types.
//!
//! A unit's table is made when a script first sees it and holds the fields that are read most.
//! Each time it is handed to Lua, those that changed are rewritten, so the host never has to
//! report a change. Scripts keep nothing between calls, so they cannot hold a stale one.

use std::collections::hash_map::Entry;

use mlua::{Lua, Table};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Bridge, Call, Vm, address, export, protected, unknown_key};
use crate::core::catalogue::{Types, UnitType};
use crate::core::runtime::Standing;
use crate::core::unit_map::UnitMap;
use crate::core::value::{HouseId, UnitId, Value};

#[derive(Default)]
pub(crate) struct Handles {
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

impl Handles {
    pub(super) fn identify(&self, address: usize) -> Option<Value> {
        self.by_address.get(&address).cloned()
    }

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
                    .create_table_with_capacity(0, 5 + vm.hot_fields.len())?;
                table.raw_set("id", id.0)?;
                table.raw_set(
                    "house",
                    house(&mut self.houses, &mut self.by_address, call, standing.house)?,
                )?;
                table.set_metatable(Some(vm.unit_metatable.clone()))?;
                self.by_address.insert(address(&table), id.into());
                let hot = smallvec::smallvec![NIL; vm.hot_fields.len()];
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

    pub(super) fn house(&mut self, call: &Call, id: HouseId) -> mlua::Result<Option<Table>> {
        house(&mut self.houses, &mut self.by_address, call, id)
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
            self.table.raw_set(
                "type",
                type_handle(
                    &program.vm,
                    &program.types,
                    call.view.type_of(id).unwrap_or_default(),
                )?,
            )?;
            self.standing = Some(standing);
        }
        let args = [Value::Unit(id)];
        for ((member, key), shown) in program.vm.hot_fields.iter().zip(&mut self.hot) {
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
    table.set_metatable(Some(program.vm.house_metatable.clone()))?;
    table.set_readonly(true);
    by_address.insert(address(&table), id.into());
    houses.insert(id, table.clone());
    Ok(Some(table))
}

pub(super) fn type_table(
    bridge: &Bridge,
    unit_type: &UnitType,
    index: usize,
) -> mlua::Result<Table> {
    let table = bridge.vm.lua().create_table()?;
    for (key, value) in unit_type.fields(index) {
        table.raw_set(key, export(bridge, &value, true)?)?;
    }
    table.set_metatable(Some(bridge.vm.type_metatable.clone()))?;
    table.set_readonly(true);
    Ok(table)
}

/// A type's table. One that a reload removed, which only the dead can still be of, gets a blank.
pub(super) fn type_handle(vm: &Vm, types: &Types, id: &str) -> mlua::Result<Table> {
    match types.index(id).and_then(|index| vm.types.get(index)) {
        Some(table) => Ok(table.clone()),
        None => type_table(
            &Bridge::at_load(vm, types),
            &UnitType::new(id, "", 0, 1),
            types.all.len(),
        ),
    }
}

pub(super) fn type_metatable(lua: &Lua) -> mlua::Result<Table> {
    let order = lua.create_function(|_, handle: Table| handle.raw_get::<f64>("index"))?;
    let text = lua.create_function(|_, handle: Table| handle.raw_get::<mlua::LuaString>("id"))?;
    protected(
        lua,
        [
            (
                "__index",
                mlua::Value::Function(unknown_key(lua, "field of a unit type")?),
            ),
            ("__order", mlua::Value::Function(order)),
            ("__tostring", mlua::Value::Function(text)),
        ],
    )
}
