//! Units, houses, types and `world` as a test sees them.
//!
//! A handle is only an id. Every field and method is looked up in the arena's vocabulary and
//! passed to the battle by name, which checks it as it checks a script's call.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use brevet::{Diagnostic, Entry, EntryKind, Error, Value};
use mlua::{AnyUserData, Lua, MetaMethod, MultiValue, UserData, UserDataMethods};

use super::stage::Stage;
use super::values::{from_lua, to_lua};
use super::vm::{Budget, raise};
use crate::arena::Battle;
use crate::commands::run::words;

/// The fuel for a call into the battle, and for each event that follows.
const ACT_FUEL: u64 = 20;

/// What the functions of one test file work on.
pub struct Scene {
    pub stage: Rc<Stage>,
    pub budget: Budget,
    /// The pack under test, whose short names will do.
    pack: String,
    /// One handle for each thing, so that they compare with `==` and serve as keys.
    handles: RefCell<HashMap<(u32, String), AnyUserData>>,
    /// `world.data`, which is large and never changes.
    data: RefCell<Option<mlua::Value>>,
}

struct Handle {
    /// Nil for `world`.
    value: Value,
    /// The battle that it belongs to; 0 for what is the same in all.
    take: u32,
}

struct Settings;

pub fn install(lua: &Lua, stage: &Rc<Stage>, budget: &Budget, pack: &str) -> mlua::Result<()> {
    lua.set_app_data(Rc::new(Scene {
        stage: stage.clone(),
        budget: budget.clone(),
        pack: pack.to_owned(),
        handles: RefCell::default(),
        data: RefCell::default(),
    }));
    let world = Scene::of(lua).wrap(lua, &Value::Nil)?;
    lua.globals().set("world", world)?;
    lua.globals().set("settings", Settings)
}

/// What the battle would not do, as the test's error.
pub fn refusal(error: Error) -> mlua::Error {
    raise(match error {
        Error::Pack(mut problems) if !problems.is_empty() => {
            problems.swap_remove(problems.iter().position(Diagnostic::is_error).unwrap_or(0))
        }
        other => Diagnostic::error(other.to_string()),
    })
}

impl Scene {
    pub fn of(lua: &Lua) -> Rc<Self> {
        let scene = lua.app_data_ref::<Rc<Self>>();
        Rc::clone(&scene.expect("it is installed with the VM"))
    }

    /// Does something to the battle. The test stops here if a handler fails.
    pub fn act<T>(&self, action: impl FnOnce(&mut Battle) -> Result<T, Error>) -> mlua::Result<T> {
        let (result, events) = self.stage.act(action);
        self.stage.healthy().map_err(raise)?;
        self.budget.spend(ACT_FUEL * (1 + events as u64))?;
        result.map_err(refusal)
    }

    pub fn wrap(&self, lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
        let take = match value {
            Value::Unit(_) | Value::House(_) => self.stage.take.get(),
            _ => 0,
        };
        let key = (take, format!("{value:?}"));
        if let Some(handle) = self.handles.borrow().get(&key) {
            return lua.pack(handle);
        }
        let value = value.clone();
        let handle = lua.create_userdata(Handle { value, take })?;
        self.handles.borrow_mut().insert(key, handle.clone());
        lua.pack(handle)
    }

    pub fn unwrap(&self, handle: &AnyUserData) -> mlua::Result<Value> {
        let other = |_| raise(Diagnostic::error("expected a unit, a house or a type"));
        self.current(&*handle.borrow::<Handle>().map_err(other)?)
    }

    fn current(&self, handle: &Handle) -> mlua::Result<Value> {
        if handle.take == 0 || handle.take == self.stage.take.get() {
            return Ok(handle.value.clone());
        }
        let problem = Diagnostic::error(format!("this {} is from another battle", handle.owner()));
        Err(raise(problem.help("each test starts with an empty field")))
    }

    /// The full name of an event, as it is recorded.
    pub fn event_name(&self, name: &str) -> Result<String, Diagnostic> {
        let battle = self.stage.battle();
        let events = || battle.runtime().program().events();
        let known = || events().map(|it| &*it.name).chain(["print", "warning"]);
        let own = format!("{}.{name}", self.pack);
        if let Some(found) = known().find(|known| *known == name || *known == own) {
            return Ok(found.to_owned());
        }
        let unknown = Diagnostic::unknown("event", name, known());
        let heard_as = |event: &&Entry| event.heard_by.iter().any(|(_, heard)| heard == name);
        Err(match events().find(heard_as) {
            Some(event) => unknown.help(format!("that is how a bonus hears `{}`", event.name)),
            None => unknown,
        })
    }

    fn member(&self, owner: &str, key: &str) -> Result<&Entry, Diagnostic> {
        let members = || {
            let entries = self.stage.vocabulary.entries();
            entries.filter_map(|it| Some((it.name.strip_prefix(owner)?.strip_prefix('.')?, it)))
        };
        let found = members().find(|(name, _)| *name == key);
        let known = members().map(|(name, _)| name);
        (found.map(|(_, entry)| entry))
            .ok_or_else(|| Diagnostic::unknown(&format!("{owner} field"), key, known))
    }

    fn ask(&self, lua: &Lua, name: &str, args: &[Value]) -> mlua::Result<mlua::Value> {
        to_lua(lua, self, &self.act(|battle| battle.call(name, args))?)
    }

    fn world_data(&self, lua: &Lua) -> mlua::Result<mlua::Value> {
        let known = self.data.borrow().clone();
        let data = known.map_or_else(|| self.ask(lua, "world.data", &[]), Ok)?;
        self.data.replace(Some(data.clone()));
        Ok(data)
    }
}

impl Handle {
    fn owner(&self) -> &'static str {
        match self.value {
            Value::Unit(_) => "unit",
            Value::House(_) => "house",
            Value::Type(_) => "type",
            _ => "world",
        }
    }

    fn index(&self, lua: &Lua, key: &str) -> mlua::Result<mlua::Value> {
        let scene = Scene::of(lua);
        let receiver = scene.current(self)?;
        let entry = scene.member(self.owner(), key).map_err(raise)?;
        match entry.kind {
            EntryKind::Field if entry.name == "world.data" => scene.world_data(lua),
            EntryKind::Field if receiver.is_nil() => scene.ask(lua, &entry.name, &[]),
            EntryKind::Field => scene.ask(lua, &entry.name, &[receiver]),
            _ => lua.pack(method(lua, entry)?),
        }
    }
}

fn method(lua: &Lua, entry: &Entry) -> mlua::Result<mlua::Function> {
    let name = entry.name.clone();
    lua.create_function(move |lua, args: MultiValue| {
        let scene = Scene::of(lua);
        let args = args.iter().map(|arg| from_lua(&scene, arg));
        scene.ask(lua, &name, &args.collect::<mlua::Result<Vec<_>>>()?)
    })
}

impl UserData for Handle {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, this, key: String| {
            this.index(lua, &key)
        });
        methods.add_meta_method(MetaMethod::NewIndex, |_, this, key: String| {
            let problem = Diagnostic::error(format!("`{}.{key}` cannot be set", this.owner()));
            Err::<(), _>(raise(
                problem.help("use a command, `t:set_hp` or `t:set_rank`"),
            ))
        });
        methods.add_meta_method(MetaMethod::ToString, |lua, this, ()| {
            let scene = Scene::of(lua);
            Ok(match scene.current(this)? {
                Value::Nil => "world".to_owned(),
                value => words::name(&scene.stage.battle(), &value),
            })
        });
    }
}

/// Read afresh each time, since `t:set` changes them.
impl UserData for Settings {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, _, key: String| {
            let scene = Scene::of(lua);
            let settings = scene.stage.battle().runtime().program().settings();
            // The pack's own come last, and hide its dependencies'.
            let found = settings.iter().rfind(|it| it.name == key);
            let unknown =
                || Diagnostic::unknown("setting", &key, settings.iter().map(|it| &it.name));
            to_lua(lua, &scene, &found.ok_or_else(|| raise(unknown()))?.value)
        });
    }
}
