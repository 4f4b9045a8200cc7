//! Setting the stage for a call, making it, and reading back what it left.
//!
//! Each handler has its own two proxies, for `self` and its event: empty frozen tables in front of
//! hidden ones. A field is fetched from Rust the first time the handler reads it, and from then on
//! is written ahead of each call, but only when it changed. Neither way costs fuel, and scripts
//! cannot tell them apart, so what has been learned never shows in a result.

use mlua::{FromLuaMulti, Function, LuaString, Table};

use super::{CALL, Call, Effects, HandleCache, SCRATCH, raised, state};
use crate::core::program::vm::{Metamethods, Vm, protected};
use crate::core::program::{Handler, export, export_state, import, import_state};
use crate::core::value::Linked;
use crate::packs::error::Diagnostic;
use crate::packs::value::{UnitId, Value};

/// What a runtime keeps between calls to make them cheap. Dropping it changes no result.
#[derive(Default)]
pub(crate) struct Scratch {
    pub handles: HandleCache,
    pub effects: Effects,
    /// By handler.
    pub(super) stages: Vec<Option<Stage>>,
    /// The running handler's index in `stages`.
    pub(super) running: usize,
    /// `self.state`, once the running handler has it.
    pub(super) state: Option<state::Lent>,
    /// Writable event fields that hold tables, which the handler may change in place.
    pub(super) open_fields: Vec<(usize, Table)>,
}

pub(super) struct Stage {
    pub this: Proxy,
    pub event: Proxy,
    /// The unit in `self.unit`, once that has been read.
    pub unit: Option<UnitId>,
    /// The address of `self.params`, once that has been read.
    pub params: Option<usize>,
    pub reads_state: bool,
    /// Its last `self.state`, while that is fit to be used again.
    pub flat_state: Option<state::Flat>,
    pub fields: Vec<Shown>,
}

pub(super) struct Proxy {
    front: Table,
    pub hidden: Table,
}

/// One key of a reused table, with the value that it holds.
pub(super) struct Shown {
    pub slot: usize,
    pub key: LuaString,
    pub value: Value,
}

/// What a handler is passed after `self`.
#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    /// The call's event.
    Event,
    Value(&'a Value),
}

impl Shown {
    /// Writes a value into the table, unless that holds it already.
    #[inline]
    pub fn show(
        &mut self,
        call: &Call,
        table: &Table,
        value: &Value,
        handles: &mut HandleCache,
    ) -> mlua::Result<()> {
        match value {
            Value::Unit(id) => {
                let handle = handles.unit(call, *id)?;
                if self.value.as_unit() == Some(*id) && handle.is_some() {
                    return Ok(());
                }
                table.raw_set(&self.key, handle)?;
            }
            Value::Number(number) if self.value.as_number() == Some(*number) => return Ok(()),
            Value::Number(number) => table.raw_set(&self.key, *number)?,
            _ => return self.show_other(call, table, value, handles),
        }
        self.value = value.clone();
        Ok(())
    }

    fn show_other(
        &mut self,
        call: &Call,
        table: &Table,
        value: &Value,
        handles: &mut HandleCache,
    ) -> mlua::Result<()> {
        // Tables may hold units and may be changed in place, so they are fetched anew each call.
        let value = if value.is_table() { &Value::Nil } else { value };
        if self.value != *value {
            table.raw_set(&self.key, export(&call.bridge(handles), value, true)?)?;
            self.value = value.clone();
        }
        Ok(())
    }
}

impl Proxy {
    fn new(vm: &Vm, metamethods: &Metamethods) -> mlua::Result<Self> {
        let lua = vm.lua();
        let hidden = lua.create_table_from(metamethods.methods.iter().cloned())?;
        hidden.set_metatable(Some(metamethods.fallback.clone()))?;
        let front = lua.create_table()?;
        front.set_metatable(Some(protected(
            lua,
            [
                ("__index", mlua::Value::Table(hidden.clone())),
                (
                    "__newindex",
                    mlua::Value::Function(metamethods.assign.clone()),
                ),
                (
                    "__fields",
                    mlua::Value::Function(metamethods.fields.clone()),
                ),
            ],
        )?))?;
        front.set_readonly(true);
        Ok(Self { front, hidden })
    }
}

impl Scratch {
    /// The running handler's stage, beside the handles that filling it needs.
    pub(super) fn stage(&mut self) -> mlua::Result<(&mut Stage, &mut HandleCache)> {
        let stage = self.stages.get_mut(self.running).and_then(Option::as_mut);
        Ok((
            stage.ok_or_else(|| mlua::Error::runtime("no handler is running"))?,
            &mut self.handles,
        ))
    }

    /// Calls a function of a definition with `self` and an argument. On success, `self.effects`
    /// holds what it asked for.
    pub fn run<R: FromLuaMulti>(
        &mut self,
        call: &Call,
        handler: &Handler,
        argument: Argument,
    ) -> Result<R, Diagnostic> {
        self.begin();
        let prepared = self.prepare(call, handler, argument);
        let (this, argument) = prepared.map_err(raised)?;
        let result = self.enter(call, &handler.function, (this, argument))?;
        self.read_back(call).map_err(raised)?;
        Ok(result)
    }

    /// Calls a `migrate`. Gives the state that it returns, or else the one that it was passed.
    pub fn run_migration(
        &mut self,
        call: &Call,
        function: &Function,
        (state, links): &Linked,
        version: &str,
    ) -> Result<Linked, Diagnostic> {
        self.begin();
        let state = export_state(&call.bridge(&mut self.handles), state, links, false);
        let state = state.map_err(raised)?;
        let returned: mlua::Value = self.enter(call, function, (&state, version))?;
        let state = if returned.is_nil() { state } else { returned };
        import_state(&call.bridge(&mut self.handles), &state, "state").map_err(raised)
    }

    /// Runs a function that has no `self`, and gives all its results.
    pub fn run_for_all(
        &mut self,
        call: &Call,
        function: &Function,
        argument: &Value,
    ) -> Result<Vec<Value>, Diagnostic> {
        self.begin();
        let argument = export(&call.bridge(&mut self.handles), argument, false);
        let results: mlua::MultiValue = self.enter(call, function, argument.map_err(raised)?)?;
        (results.iter().map(|it| self.import(call, it, "result"))).collect()
    }

    /// Like [`run`](Self::run), for a function whose result is wanted. An error calls that `root`.
    pub fn ask(
        &mut self,
        call: &Call,
        handler: &Handler,
        argument: &Value,
        root: &str,
    ) -> Result<Value, Diagnostic> {
        let answer = self.run(call, handler, Argument::Value(argument))?;
        self.import(call, &answer, root)
    }

    fn import(
        &mut self,
        call: &Call,
        value: &mlua::Value,
        root: &str,
    ) -> Result<Value, Diagnostic> {
        let imported = import(&call.bridge(&mut self.handles), value, root);
        imported.map(|(value, _)| value).map_err(raised)
    }

    fn begin(&mut self) {
        self.handles.call += 1;
        self.state = None;
        self.open_fields.clear();
        let effects = &mut self.effects;
        effects.commands.clear();
        effects.timers.clear();
        effects.state_edits.clear();
        effects.changes.clear();
        (effects.cancelled, effects.state) = (false, None);
        (effects.draws, effects.spawns) = (0, 0);
    }

    fn enter<R: FromLuaMulti>(
        &mut self,
        call: &Call,
        function: &Function,
        args: impl mlua::IntoLuaMulti,
    ) -> Result<R, Diagnostic> {
        let program = &call.view.program;
        let sandbox = &program.vm.sandbox;
        sandbox.start_with_numerals(call.pack.map_or(0, |pack| program.longest_numerals[pack]));
        CALL.set(call, || SCRATCH.set(self, || sandbox.call(function, args)))
    }

    fn prepare(
        &mut self,
        call: &Call,
        handler: &Handler,
        argument: Argument,
    ) -> mlua::Result<(Table, mlua::Value)> {
        let vm = &call.view.program.vm;
        self.running = handler.index;
        if self.stages.len() <= handler.index {
            self.stages.resize_with(handler.index + 1, || None);
        }
        if self.stages[handler.index].is_none() {
            let stage = Stage {
                this: Proxy::new(vm, &vm.bound.this)?,
                event: Proxy::new(vm, &vm.bound.event)?,
                unit: None,
                params: None,
                reads_state: false,
                flat_state: None,
                fields: Vec::new(),
            };
            self.stages[handler.index] = Some(stage);
        }
        super::this::fill(call, self)?;
        let (stage, handles) = self.stage()?;
        let argument = match argument {
            Argument::Event => {
                super::event::fill(call, stage, handles)?;
                mlua::Value::Table(stage.event.front.clone())
            }
            Argument::Value(value) => export(&call.bridge(handles), value, false)?,
        };
        Ok((stage.this.front.clone(), argument))
    }

    fn read_back(&mut self, call: &Call) -> mlua::Result<()> {
        state::take_back(call, self)?;
        while let Some((slot, table)) = self.open_fields.pop() {
            super::event::change(call, self, slot, &mlua::Value::Table(table))?;
        }
        Ok(())
    }
}
