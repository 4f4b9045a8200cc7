//! A program's Lua state, with the constant tables that every call shares.

use std::sync::Arc;

use mlua::{Function, Lua, Table};
use rustc_hash::FxHashMap;

use super::{AtLoad, Provider, Words, export, globals};
use crate::core::catalogue::{Types, UnitType};
use crate::core::limits::Limits;
use crate::core::sandbox::luau::{Item, Pinned, Rack, SCALAR_FIELDS, Stack};
use crate::core::sandbox::meter::{self, Bulk};
use crate::core::sandbox::{Dice, Sandbox, raise};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

pub(crate) struct Vm {
    pub sandbox: Sandbox,
    pub limits: Limits,
    pub types: Arc<[Constant]>,
    pub params_metatable: Constant,
    pub bound: Bound,
    pub(super) binder: Binder,
    /// What `world`, `seconds` and `chance` are in every pack.
    pub(super) globals: Vec<(&'static str, mlua::Value)>,
    type_by_address: FxHashMap<usize, usize>,
    type_metatable: Pinned,
}

/// A table that is made once for many calls. None pays for making it, since which is the first
/// differs between a match and its resumed copy.
pub(crate) struct Constant {
    pinned: Pinned,
    pub address: usize,
    pub bulk: Bulk,
}

/// Scripts capture functions at load that work only in a match. A program knows no match, so it is
/// handed these.
#[derive(Clone, Copy)]
pub(crate) struct Binder {
    pub dice: Dice,
    /// Records `print` or `warn` for the running handler. False if none is running.
    pub output: fn(&Result<String, Diagnostic>) -> Result<bool, Diagnostic>,
    pub bind: fn(&Lua, &Words) -> mlua::Result<Bound>,
    /// It has the sandbox before any script does.
    pub prepare: fn(&Sandbox) -> mlua::Result<()>,
}

/// What the binding makes once for a program, which only keeps it.
pub(crate) struct Bound {
    /// A number for each key of an object that is known before scripts load.
    pub keys: FxHashMap<Box<[u8]>, u32>,
    /// By the number of their key.
    pub unit_members: Vec<Option<Access>>,
    /// Those of a unit's fields that are always a number, a boolean or nil, as far as they fit.
    pub scalar_fields: [Provider; SCALAR_FIELDS],
    pub unit_metatable: Pinned,
    pub house_metatable: Pinned,
    pub world_metatable: Table,
    pub stats_unit_metatable: Pinned,
    pub unfilled_metatable: Pinned,
    /// `after`, `cancel` and `emit` of `self`.
    pub methods: [Pinned; 3],
    /// `cancel` of an event.
    pub cancel: Pinned,
    /// The objects, and the Lua values that a call keeps between its natives.
    pub shelf: Rack,
}

/// How a member of a unit, a house or `world` is reached.
pub(crate) enum Access {
    /// With its index among the members of the vocabulary.
    Field(usize),
    Method(Pinned),
}

/// `world.data`.
pub(crate) struct GameData(pub Constant);

impl Constant {
    /// Keeps the table that `push` leaves on top.
    pub fn new(stack: Stack, push: impl FnOnce() -> Result<(), Diagnostic>) -> Self {
        let (pushed, spent) = meter::aside(push);
        pushed.expect("only a budget can fail an export, and there is none");
        let table = stack.top();
        let constant = Self {
            pinned: stack.pin(table),
            address: if let Item::Table(address) = stack.get(table) {
                address
            } else {
                0
            },
            bulk: spent.bulk,
        };
        stack.drop_from(table);
        constant
    }

    #[inline]
    pub fn push(&self, stack: Stack) {
        stack.push_pinned(&self.pinned);
        meter::hold(self.bulk);
    }

    pub fn value(&self, lua: &Lua) -> mlua::Value {
        Stack::with(lua, |stack| {
            stack.push_pinned(&self.pinned);
            stack.value(stack.top())
        })
    }
}

impl Vm {
    pub(super) fn new(
        binder: Binder,
        limits: &Limits,
        words: &Words,
        types: &Types,
        data: &Value,
    ) -> mlua::Result<Self> {
        let sandbox = Sandbox::new(limits, binder.dice)?;
        (binder.prepare)(&sandbox)?;
        let lua = sandbox.lua().clone();
        let params_metatable = mlua::Value::Table(strict_metatable(&lua, "param")?);
        let mut vm = Self {
            limits: limits.clone(),
            types: [].into(),
            globals: Vec::new(),
            type_by_address: FxHashMap::default(),
            type_metatable: Pinned::new(&lua, type_metatable(&lua)?)?,
            params_metatable: Stack::with(&lua, |stack| {
                Constant::new(stack, || {
                    stack.push_value(&params_metatable);
                    Ok(())
                })
            }),
            bound: (binder.bind)(&lua, words)?,
            binder,
            sandbox,
        };
        vm.types = Stack::with(&lua, |stack| {
            let all = types.all.iter().enumerate();
            all.map(|(index, it)| vm.type_table(stack, types, it, index))
                .collect()
        });
        vm.type_by_address = vm.types.iter().map(|it| it.address).zip(0..).collect();
        let empty = Value::List(Vec::new());
        lua.set_app_data(GameData(
            vm.constant(types, if data.is_nil() { &empty } else { data }),
        ));
        vm.globals = globals::shared(&vm, words, types)?;
        Ok(vm)
    }

    pub(super) fn luau_version(&self) -> String {
        self.lua().globals().raw_get("_VERSION").unwrap_or_default()
    }

    pub fn lua(&self) -> &Lua {
        self.sandbox.lua()
    }

    /// A frozen value without units or houses.
    pub fn constant(&self, types: &Types, value: &Value) -> Constant {
        Stack::with(self.lua(), |stack| {
            let mut bridge = AtLoad {
                stack,
                vm: self,
                types,
            };
            Constant::new(stack, || export(&mut bridge, value, true))
        })
    }

    fn type_table(
        &self,
        stack: Stack,
        types: &Types,
        unit_type: &UnitType,
        index: usize,
    ) -> Constant {
        let fields = Value::Table(unit_type.fields(index).into_iter().collect());
        Constant::new(stack, || {
            export(
                &mut AtLoad {
                    stack,
                    vm: self,
                    types,
                },
                &fields,
                true,
            )?;
            protect(stack, |stack| stack.push_pinned(&self.type_metatable));
            Ok(())
        })
    }

    /// Pushes a type's table. One that a reload removed, which only the dead can still be of, is blank.
    pub fn push_type(&self, stack: Stack, types: &Types, id: &str) {
        match types.index(id).and_then(|index| self.types.get(index)) {
            Some(table) => table.push(stack),
            None => {
                // If this is more than is left, the next step fails.
                _ = meter::pay(0, 400, 1_000);
                (self.type_table(stack, types, &UnitType::new(id, "", 0, 1), types.all.len()))
                    .push(stack);
            }
        }
    }

    /// The index of the type whose table this is.
    #[inline]
    pub fn type_at(&self, address: usize) -> Option<usize> {
        self.type_by_address.get(&address).copied()
    }
}

/// Gives the table on top the metatable that `push` pushes, and freezes it.
pub(crate) fn protect(stack: Stack, push: impl FnOnce(Stack)) {
    let table = stack.top();
    push(stack);
    stack.set_metatable(table);
    stack.set_frozen(table, true);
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

/// A frozen metatable that scripts cannot reach.
pub(crate) fn protected<const N: usize>(
    lua: &Lua,
    entries: [(&str, Function); N],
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
        move |lua, (table, key): (Table, mlua::Value)| -> mlua::Result<()> {
            let mut known = Vec::new();
            table.for_each(|name: String, _: mlua::Value| {
                known.push(name);
                Ok(())
            })?;
            let key = Stack::with(lua, |stack| {
                stack.push_value(&key);
                key_text(stack.get(stack.top()))
            });
            Err(raise(Diagnostic::unknown(what, &key, known)))
        },
    )
}

/// A key as an error quotes it.
pub(crate) fn key_text(key: Item) -> String {
    /// No real name is this long.
    const LONGEST: usize = 200;
    match key {
        Item::Text(text) => String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).into_owned(),
        Item::Number(number) if libm::fmod(number, 1.0) == 0.0 => number.to_string(),
        other => format!("<{}>", other.type_name()),
    }
}
