//! A program's Lua state, with the constant tables that every call shares.

use mlua::{Function, Lua, LuaString, Table};
use rustc_hash::FxHashMap;

use super::{Bridge, Words, export, globals};
use crate::core::catalogue::{Types, UnitType};
use crate::core::limits::Limits;
use crate::core::sandbox::{Sandbox, raise};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

pub(crate) struct Vm {
    pub sandbox: Sandbox,
    pub limits: Limits,
    pub types: Vec<Table>,
    pub params_metatable: Table,
    pub bound: Bound,
    pub(super) binder: Binder,
    /// What `world`, `seconds` and `chance` are in every pack.
    pub(super) globals: Vec<(&'static str, mlua::Value)>,
    pub(super) type_by_address: FxHashMap<usize, usize>,
    type_metatable: Table,
}

/// Scripts capture functions at load that work only in a match. A program knows no match, so it is
/// handed these.
#[derive(Clone, Copy)]
pub(crate) struct Binder {
    pub random: fn() -> mlua::Result<f64>,
    /// Records `print` or `warn` for the running handler. False if none is running.
    pub output: fn(&Lua, &Result<String, Diagnostic>) -> mlua::Result<bool>,
    pub bind: fn(&Lua, &Words) -> mlua::Result<Bound>,
}

/// What the binding makes once for a program, which only keeps it.
pub(crate) struct Bound {
    pub unit_metatable: Table,
    pub house_metatable: Table,
    pub world_metatable: Table,
    pub stats_unit_metatable: Table,
    /// The host's fields that are kept in each unit's table, as indices of members and their keys.
    pub hot_fields: Vec<(usize, LuaString)>,
    pub keys: Keys,
    pub event: Metamethods,
    pub this: Metamethods,
}

/// The keys of `self`, made once.
pub(crate) struct Keys {
    pub unit: LuaString,
    pub params: LuaString,
    pub state: LuaString,
}

/// The metamethods of one sort of proxy.
pub(crate) struct Metamethods {
    /// The metatable of the hidden table, which fetches what is not in it yet.
    pub fallback: mlua::Table,
    pub assign: Function,
    pub fields: Function,
    pub methods: Vec<(&'static str, Function)>,
}

impl Vm {
    pub(super) fn new(
        binder: Binder,
        limits: &Limits,
        words: &Words,
        types: &Types,
        data: &Value,
    ) -> mlua::Result<Self> {
        let sandbox = Sandbox::new(limits, binder.random)?;
        let lua = sandbox.lua();
        let mut vm = Self {
            limits: limits.clone(),
            types: Vec::new(),
            globals: Vec::new(),
            type_by_address: FxHashMap::default(),
            type_metatable: type_metatable(lua)?,
            params_metatable: strict_metatable(lua, "param")?,
            bound: (binder.bind)(lua, words)?,
            binder,
            sandbox,
        };
        for (index, unit_type) in types.all.iter().enumerate() {
            let table = type_table(&Bridge::at_load(&vm, types), unit_type, index)?;
            vm.type_by_address.insert(address(&table), index);
            vm.types.push(table);
        }
        vm.globals = globals::shared(&vm, words, types, data)?;
        Ok(vm)
    }

    pub(super) fn luau_version(&self) -> String {
        self.lua().globals().raw_get("_VERSION").unwrap_or_default()
    }

    pub fn lua(&self) -> &Lua {
        self.sandbox.lua()
    }
}

fn type_table(bridge: &Bridge, unit_type: &UnitType, index: usize) -> mlua::Result<Table> {
    let table = bridge.vm.lua().create_table()?;
    for (key, value) in unit_type.fields(index) {
        table.raw_set(key, export(bridge, &value, true)?)?;
    }
    table.set_metatable(Some(bridge.vm.type_metatable.clone()))?;
    table.set_readonly(true);
    Ok(table)
}

/// A type's table. One that a reload removed, which only the dead can still be of, gets a blank.
pub(crate) fn type_handle(vm: &Vm, types: &Types, id: &str) -> mlua::Result<Table> {
    match types.index(id).and_then(|index| vm.types.get(index)) {
        Some(table) => Ok(table.clone()),
        None => type_table(
            &Bridge::at_load(vm, types),
            &UnitType::new(id, "", 0, 1),
            types.all.len(),
        ),
    }
}

fn type_metatable(lua: &Lua) -> mlua::Result<Table> {
    let order = lua.create_function(|_, handle: Table| handle.raw_get::<f64>("index"))?;
    let text = lua.create_function(|_, handle: Table| handle.raw_get::<mlua::LuaString>("id"))?;
    let index = unknown_key(lua, "field of a unit type")?;
    protected(
        lua,
        [("__index", index), ("__order", order), ("__tostring", text)],
    )
}

pub(crate) fn address(table: &Table) -> usize {
    table.to_pointer() as usize
}

/// A frozen metatable that scripts cannot reach.
pub(crate) fn protected<const N: usize>(
    lua: &Lua,
    entries: [(&str, impl mlua::IntoLua); N],
) -> mlua::Result<Table> {
    let metatable = lua.create_table_from(entries)?;
    metatable.raw_set("__metatable", false)?;
    metatable.set_readonly(true);
    Ok(metatable)
}

/// Makes reading a missing key an error that names the nearest one there is.
pub(crate) fn strict_metatable(lua: &Lua, what: &'static str) -> mlua::Result<Table> {
    protected(lua, [("__index", unknown_key(lua, what)?)])
}

fn unknown_key(lua: &Lua, what: &'static str) -> mlua::Result<Function> {
    lua.create_function(
        move |_, (table, key): (Table, mlua::Value)| -> mlua::Result<()> {
            let mut known = Vec::new();
            table.for_each(|name: String, _: mlua::Value| {
                known.push(name);
                Ok(())
            })?;
            Err(raise(Diagnostic::unknown(what, &key_text(&key), known)))
        },
    )
}

/// A key as an error quotes it.
pub(crate) fn key_text(key: &mlua::Value) -> String {
    match key {
        mlua::Value::String(text) => text.to_string_lossy(),
        mlua::Value::Integer(number) => number.to_string(),
        other => format!("<{}>", other.type_name()),
    }
}
