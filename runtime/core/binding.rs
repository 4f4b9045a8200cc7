//! Lua's view of a match.
//!
//! Lua holds only code and constants. A handler sees the world through cached, frozen handles and
//! through two reused proxies, `self` and its event, and everything it does goes into [`Effects`],
//! which the runtime keeps only if the handler returns. Callbacks find the running [`Call`] in
//! scoped thread-local storage, so the world is lent with no `unsafe` and no `'static` bound.

mod convert;
mod event;
mod globals;
mod handles;
mod members;
mod stage;
mod state;
mod this;

use mlua::{Function, Lua, LuaString};
use rustc_hash::FxHashMap;
use scoped_tls_hkt::scoped_thread_local;

pub(crate) use convert::{Bridge, export, export_state, import, import_paid, import_state};
pub(crate) use globals::random;
pub(crate) use handles::Handles;
pub(crate) use members::cannot_set;
pub(crate) use stage::{Argument, Scratch};
pub(crate) use this::SELF_KEYS;

use crate::core::catalogue::Types;
use crate::core::host::{Cause, World};
use crate::core::limits::Limits;
use crate::core::program::{Params, Words};
use crate::core::runtime::{Order, View};
use crate::core::sandbox::{Sandbox, raise, raised};
use crate::core::value::{Linked, Links, UnitId, Value};
use crate::core::vocabulary::Entry;
use crate::packs::error::{Diagnostic, Location};

scoped_thread_local!(static CALL: for<'a> &'a Call<'a>);
scoped_thread_local!(static mut SCRATCH: Scratch);

/// What a function of a script is being called for, and so what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A handler: anything.
    Act,
    /// An `every`, `migrate` or `progress` function: it reads the world.
    Read,
    /// A `stats` function: it reads only what makes it run again when it changes.
    Stats,
}

/// The bonus or rule whose function is running.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a> {
    pub definition: usize,
    pub params: &'a Params,
    pub state: &'a Value,
    pub links: &'a Links,
    /// How many random numbers it has drawn in earlier calls.
    pub draws: u64,
}

/// The event that a handler is hearing.
#[derive(Clone, Copy)]
pub(crate) struct Heard<'a> {
    pub entry: &'a Entry,
    pub before: bool,
    pub fields: &'a [Value],
    pub cause: &'a Cause,
}

/// One call into Lua, and all that it can read.
pub(crate) struct Call<'a> {
    pub view: &'a View,
    pub world: &'a dyn World,
    pub purpose: Purpose,
    pub unit: Option<UnitId>,
    /// `None` for a console line.
    pub actor: Option<Actor<'a>>,
    /// The pack in which short names are looked up.
    pub pack: Option<usize>,
    pub heard: Option<Heard<'a>>,
    pub tracing: bool,
}

/// What a call has asked for so far.
#[derive(Default)]
pub(crate) struct Effects {
    pub orders: Vec<Order>,
    /// A timer's index, with its delay and value or `None` to cancel it.
    pub timers: Vec<(usize, Option<(u64, Value)>)>,
    /// A field's index and new value, and the line that set it.
    pub changes: Vec<(usize, Value, Option<Location>)>,
    pub cancelled: bool,
    /// The new state, if it differs.
    pub state: Option<Linked>,
    /// Or, where its keys are as they were: the place and new value of each that differs.
    pub state_edits: Vec<(usize, Value)>,
    pub draws: u64,
    /// Output: plain text, or a warning.
    pub prints: Vec<Result<String, Diagnostic>>,
    spawns: usize,
}

impl Effects {
    pub fn changes_state(&self) -> bool {
        self.state.is_some() || !self.state_edits.is_empty()
    }
}

/// A program's Lua state, with the tables that every call shares.
pub(crate) struct Vm {
    pub sandbox: Sandbox,
    pub limits: Limits,
    pub types: Vec<mlua::Table>,
    /// What `world`, `seconds` and `chance` are in every pack.
    pub globals: Vec<(&'static str, mlua::Value)>,
    type_by_address: FxHashMap<usize, usize>,
    unit_metatable: mlua::Table,
    house_metatable: mlua::Table,
    type_metatable: mlua::Table,
    params_metatable: mlua::Table,
    stats_unit_metatable: mlua::Table,
    /// The host's fields that are kept in each unit's table, as indices of members and their keys.
    hot_fields: Vec<(usize, LuaString)>,
    keys: Keys,
    event_hooks: Hooks,
    this_hooks: Hooks,
}

/// The keys of `self`, made once.
struct Keys {
    unit: LuaString,
    params: LuaString,
    state: LuaString,
}

/// The metamethods of one sort of proxy.
struct Hooks {
    /// The metatable of the hidden table, which fetches what is not in it yet.
    fallback: mlua::Table,
    assign: Function,
    fields: Function,
    methods: Vec<(&'static str, Function)>,
}

impl Vm {
    pub fn new(limits: &Limits, words: &Words, types: &Types, data: &Value) -> mlua::Result<Self> {
        let sandbox = Sandbox::new(limits, random)?;
        let lua = sandbox.lua();
        let hot = words
            .members
            .iter()
            .enumerate()
            .filter(|(_, it)| it.entry.hot && it.entry.owner() == "unit");
        let hot = hot.map(|(at, member)| Ok((at, lua.create_string(member.entry.member())?)));
        let mut vm = Self {
            limits: limits.clone(),
            types: Vec::new(),
            globals: Vec::new(),
            type_by_address: FxHashMap::default(),
            unit_metatable: members::metatable(lua, words, "unit")?,
            house_metatable: members::metatable(lua, words, "house")?,
            type_metatable: handles::type_metatable(lua)?,
            params_metatable: strict_metatable(lua, "param")?,
            stats_unit_metatable: this::stats_unit_metatable(lua)?,
            hot_fields: hot.collect::<mlua::Result<_>>()?,
            keys: Keys {
                unit: lua.create_string("unit")?,
                params: lua.create_string("params")?,
                state: lua.create_string("state")?,
            },
            event_hooks: event::hooks(lua)?,
            this_hooks: this::hooks(lua)?,
            sandbox,
        };
        for (index, unit_type) in types.all.iter().enumerate() {
            let table = handles::type_table(&Bridge::at_load(&vm, types), unit_type, index)?;
            vm.type_by_address.insert(address(&table), index);
            vm.types.push(table);
        }
        vm.globals = globals::shared(&vm, words, types, data)?;
        Ok(vm)
    }

    pub fn luau_version(&self) -> String {
        self.lua().globals().raw_get("_VERSION").unwrap_or_default()
    }

    pub fn lua(&self) -> &Lua {
        self.sandbox.lua()
    }
}

/// Runs the body of a callback that needs a match to be going on.
fn in_call<R>(body: impl FnOnce(&Call, &mut Scratch) -> mlua::Result<R>) -> mlua::Result<R> {
    if !SCRATCH.is_set() {
        let help =
            "use it inside a handler, such as `on = { match_started = function(self) ... end }`";
        return Err(raise(
            Diagnostic::error("there is no match yet while scripts load").help(help),
        ));
    }
    CALL.with(|call| SCRATCH.with(|scratch| body(call, scratch)))
}

impl Call<'_> {
    /// Fails unless this call is for a handler.
    fn must_act(&self, what: &str) -> mlua::Result<()> {
        if self.purpose == Purpose::Act {
            return Ok(());
        }
        let message = format!(
            "{what} is not allowed in a `stats`, `every`, `migrate` or `progress` function"
        );
        Err(raise(Diagnostic::error(message).help(
            "do it in a handler, and keep the result in `self.state`",
        )))
    }
}

/// Records `print` or `warn` for the running handler. False at load, where none is running.
pub(crate) fn output(lua: &Lua, line: &Result<String, Diagnostic>) -> mlua::Result<bool> {
    if !SCRATCH.is_set() {
        return Ok(false);
    }
    in_call(|call, scratch| {
        let most = call.view.program.vm.limits.prints;
        if scratch.effects.prints.len() >= most {
            return Err(Sandbox::over_budget(
                lua,
                format!("more than {most} prints in one handler"),
            ));
        }
        scratch.effects.prints.push(line.clone());
        Ok(true)
    })
}

fn address(table: &mlua::Table) -> usize {
    table.to_pointer() as usize
}

/// A frozen metatable that scripts cannot reach.
fn protected<const N: usize>(
    lua: &Lua,
    entries: [(&str, mlua::Value); N],
) -> mlua::Result<mlua::Table> {
    let metatable = lua.create_table_from(entries)?;
    metatable.raw_set("__metatable", false)?;
    metatable.set_readonly(true);
    Ok(metatable)
}

/// Makes reading a missing key an error that names the nearest one there is.
pub(crate) fn strict_metatable(lua: &Lua, what: &'static str) -> mlua::Result<mlua::Table> {
    protected(
        lua,
        [("__index", mlua::Value::Function(unknown_key(lua, what)?))],
    )
}

fn unknown_key(lua: &Lua, what: &'static str) -> mlua::Result<Function> {
    lua.create_function(
        move |_, (table, key): (mlua::Table, mlua::Value)| -> mlua::Result<()> {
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
fn key_text(key: &mlua::Value) -> String {
    match key {
        mlua::Value::String(text) => text.to_string_lossy(),
        mlua::Value::Integer(number) => number.to_string(),
        other => format!("<{}>", other.type_name()),
    }
}
