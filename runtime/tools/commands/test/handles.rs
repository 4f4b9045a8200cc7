//! Units, houses, types, `world` and `settings` as a test sees them.
//!
//! A handle is an empty table that stands for an id. Every field and method is looked up in the
//! game's vocabulary and passed to the battle by name, which checks it as it checks a script's call.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::{Diagnostic, Entry, EntryKind, Pack, Value};
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, MultiValue, Table};

use super::scene::Scene;
use super::values::{from_lua, to_lua};
use super::vm::raise;
use crate::tools::views::Views;
use crate::tools::words;

pub struct Handles {
    metatable: Table,
    /// One for each thing, so that they compare with `==` and serve as keys.
    tables: RefCell<HashMap<(u32, String), Table>>,
    by_address: RefCell<HashMap<usize, Handle>>,
    /// `world.data`, which is large and never changes.
    data: RefCell<Option<mlua::Value>>,
}

#[derive(Clone)]
struct Handle {
    /// Nil for `world`.
    value: Value,
    /// The battle that it belongs to; 0 for what is the same in all.
    take: u32,
}

impl Handles {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let hooks = [
            ("__index", hook(lua, index)?),
            ("__newindex", hook(lua, assign)?),
            ("__tostring", hook(lua, name)?),
            ("__order", hook(lua, order)?),
        ];
        Ok(Self {
            metatable: protected(lua, hooks)?,
            tables: RefCell::default(),
            by_address: RefCell::default(),
            data: RefCell::default(),
        })
    }
}

fn protected<const N: usize>(lua: &Lua, hooks: [(&str, mlua::Function); N]) -> mlua::Result<Table> {
    let metatable = lua.create_table_from(hooks)?;
    metatable.raw_set("__metatable", false)?;
    Ok(metatable)
}

fn hook<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
    lua: &Lua,
    body: fn(&Scene, Value, A) -> mlua::Result<R>,
) -> mlua::Result<mlua::Function> {
    lua.create_function(move |_, (handle, args): (Table, A)| {
        Scene::with(|scene| body(scene, scene.unwrap(&handle)?.unwrap_or_default(), args))
    })
}

impl Scene {
    pub fn wrap(&self, value: &Value) -> mlua::Result<mlua::Value> {
        let take = match value {
            Value::Unit(_) | Value::House(_) => self.stage.take.get(),
            _ => 0,
        };
        let (handles, key) = (&self.handles, (take, format!("{value:?}")));
        if let Some(table) = handles.tables.borrow().get(&key) {
            return Ok(mlua::Value::Table(table.clone()));
        }
        let (table, value) = (self.vm.lua().create_table()?, value.clone());
        table.set_metatable(Some(handles.metatable.clone()))?;
        table.set_readonly(true);
        (handles.by_address.borrow_mut())
            .insert(table.to_pointer() as usize, Handle { value, take });
        handles.tables.borrow_mut().insert(key, table.clone());
        Ok(mlua::Value::Table(table))
    }

    /// What a table stands for, if it is a handle.
    pub fn unwrap(&self, table: &Table) -> mlua::Result<Option<Value>> {
        let handles = self.handles.by_address.borrow();
        match handles.get(&(table.to_pointer() as usize)) {
            Some(old) if old.take != 0 && old.take != self.stage.take.get() => {
                let problem = format!("this {} is from another battle", owner(&old.value));
                Err(raise(
                    Diagnostic::error(problem).help("each test starts with an empty field"),
                ))
            }
            found => Ok(found.map(|it| it.value.clone())),
        }
    }

    fn member(&self, owner: &str, key: &str) -> Result<&Entry, Diagnostic> {
        let members = || {
            let entries = self.stage.tools.game.vocabulary.entries();
            entries.filter_map(|it| Some((it.name.strip_prefix(owner)?.strip_prefix('.')?, it)))
        };
        let found = members().find(|(name, _)| *name == key);
        let known = members().map(|(name, _)| name);
        (found.map(|(_, entry)| entry))
            .ok_or_else(|| Diagnostic::unknown(&format!("{owner} field"), key, known))
    }

    fn ask(&self, name: &str, args: &[Value]) -> mlua::Result<mlua::Value> {
        to_lua(self, &self.act(|battle| battle.call(name, args))?)
    }

    fn world_data(&self) -> mlua::Result<mlua::Value> {
        let known = self.handles.data.borrow().clone();
        let data = known.map_or_else(|| self.ask("world.data", &[]), Ok)?;
        self.handles.data.replace(Some(data.clone()));
        Ok(data)
    }

    /// A pack's own settings, over those of its dependencies.
    fn settings_of(&self, pack: &str) -> crate::Table {
        let dependencies = self
            .stage
            .packs
            .get(pack)
            .map_or(&[][..], Pack::dependencies);
        let all = self.stage.battle().runtime().program().settings();
        let seen = all
            .iter()
            .filter(|it| it.pack == pack || dependencies.contains(&it.pack));
        seen.map(|it| (it.name.as_str(), it.value.clone()))
            .collect()
    }
}

fn owner(handle: &Value) -> &'static str {
    match handle {
        Value::Unit(_) => "unit",
        Value::House(_) => "house",
        Value::Type(_) => "type",
        _ => "world",
    }
}

fn index(scene: &Scene, handle: Value, key: String) -> mlua::Result<mlua::Value> {
    let entry = scene.member(owner(&handle), &key).map_err(raise)?;
    let name = entry.name.clone();
    match entry.kind {
        EntryKind::Field if name == "world.data" => scene.world_data(),
        EntryKind::Field if handle.is_nil() => scene.ask(&name, &[]),
        EntryKind::Field => scene.ask(&name, &[handle]),
        _ => {
            let method = scene.vm.lua().create_function(move |_, args: MultiValue| {
                Scene::with(|scene| {
                    let args = args.iter().map(|arg| from_lua(scene, arg));
                    scene.ask(&name, &args.collect::<mlua::Result<Vec<_>>>()?)
                })
            });
            method.map(mlua::Value::Function)
        }
    }
}

fn assign(_: &Scene, handle: Value, key: String) -> mlua::Result<()> {
    let problem = Diagnostic::error(format!("`{}.{key}` cannot be set", owner(&handle)));
    Err(raise(problem.help(
        "use a command, or a method of `t` such as `t:set_rank`",
    )))
}

fn name(scene: &Scene, handle: Value, (): ()) -> mlua::Result<String> {
    Ok(match handle {
        Value::Nil => "world".to_owned(),
        handle => words::name(scene.stage.battle().runtime(), &handle),
    })
}

/// As in a script: houses, then types, then units.
fn order(scene: &Scene, handle: Value, (): ()) -> mlua::Result<f64> {
    Ok(match handle {
        Value::House(house) => f64::from(house.0) - f64::from(u32::MAX),
        Value::Type(_) => scene.vm.lua().unpack(scene.ask("type.index", &[handle])?)?,
        Value::Unit(unit) => f64::from(u32::MAX) + f64::from(unit.0),
        _ => 0.0,
    })
}

/// A pack's `settings`, read afresh each time since `t:set` changes them.
pub fn settings(lua: &Lua, pack: &str) -> mlua::Result<Table> {
    let reader = pack.to_owned();
    let index = lua.create_function(move |_, (_, key): (Table, String)| {
        Scene::with(|scene| match scene.settings_of(&reader) {
            all if all.get(&key).is_nil() => {
                let known = all.iter().map(|(name, _)| name.to_string());
                Err(raise(Diagnostic::unknown("setting", &key, known)))
            }
            all => to_lua(scene, all.get(&key)),
        })
    })?;
    let reader = pack.to_owned();
    let fields = lua.create_function(move |_, ()| {
        Scene::with(|scene| to_lua(scene, &scene.settings_of(&reader).into()))
    })?;
    let settings = lua.create_table()?;
    settings.set_metatable(Some(protected(
        lua,
        [("__index", index), ("__fields", fields)],
    )?))?;
    settings.set_readonly(true);
    Ok(settings)
}
