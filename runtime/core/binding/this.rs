//! The `self` that a definition's functions are passed.

use mlua::{Lua, Table};

use super::{FIRST, IssuedCommand, Purpose, Returned, SECOND, Scope, Shelf, in_call, too_many};
use crate::core::program::vm::{Constant, key_text, protect, protected};
use crate::core::program::{
    Bridge, Params, SELF_KEYS, cannot_set, export, export_text, import_argument, new_table,
};
use crate::core::sandbox::luau::{Item, Pinned, Slot, Stack, native};
use crate::core::sandbox::meter;
use crate::core::state::{Holder, Owner};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

const FIELDS: [&str; 4] = ["name", "unit", "params", "state"];

/// The metamethods of `self`, but for reading a field, and its methods.
pub(super) fn bind(lua: &Lua) -> mlua::Result<(Table, [Pinned; 3])> {
    let hooks = [
        ("__newindex", native(lua, assign)?),
        ("__fields", native(lua, fields)?),
    ];
    let methods = [
        Pinned::new(lua, native(lua, after)?)?,
        Pinned::new(lua, native(lua, cancel)?)?,
        Pinned::new(lua, native(lua, emit)?)?,
    ];
    Ok((lua.create_table_from(hooks)?, methods))
}

fn assign(stack: Stack) -> Returned {
    if stack.text(SECOND) != Some(b"state") {
        return Err(cannot_set("self", &key_text(stack.get(SECOND)), false));
    }
    in_call(stack, |scope| scope.replace_state(Slot::nth(3)).map(|()| 0))
}

fn fields(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        scope.push_fields(FIELDS.into_iter(), |scope, key, _| scope.read_self(key))
    })
}

impl Scope<'_> {
    /// Pushes a field or a method of `self`.
    #[inline(always)]
    pub fn read_self(&mut self, key: Option<u32>) -> Result<(), Diagnostic> {
        let actor = self.actor()?;
        // In the order of `SELF_KEYS`.
        match key {
            Some(0) => {
                let name = &self.call.view.program.definitions[actor.definition].name;
                export_text(self.stack, name.as_bytes())?;
            }
            Some(1) => match self.call.holder.unit() {
                None => self.stack.push_nil(),
                Some(_) if self.call.purpose == Purpose::Stats => {
                    self.push_once(Shelf::StatsUnit, Self::push_unit_for_stats)?;
                }
                Some(unit) => self.push_unit(unit),
            },
            Some(2) => self.push_params(actor.params)?,
            Some(3) => self.push_state()?,
            Some(method @ 4..=6) => self
                .stack
                .push_pinned(&self.bound().methods[method as usize - 4]),
            Some(key @ (7 | 8 | 10)) if self.call.purpose == Purpose::Stats => {
                return Err(beyond_stats(&format!("self.{}", SELF_KEYS[key as usize])));
            }
            Some(7) => self.push_handle(&self.call.view.house_behind(self.call.holder).into()),
            Some(8) => self.push_handle(&actor.params.lender),
            Some(9) => self.stack.push_number(actor.params.stacks.into()),
            Some(10) => self.push_borrowers(Owner::new(self.call.holder, actor.definition))?,
            _ => {
                let key = key_text(self.stack.get(SECOND));
                return Err(Diagnostic::unknown("field of `self`", &key, SELF_KEYS));
            }
        }
        Ok(())
    }

    /// The living units that have a loan from an instance.
    fn push_borrowers(&mut self, owner: Owner) -> Result<(), Diagnostic> {
        let (view, mut found) = (self.call.view, Vec::new());
        for unit in self
            .call
            .attachments
            .holders_of(owner)
            .filter_map(Holder::unit)
        {
            let all = view
                .belongings(unit.into())
                .map_or(&[][..], |it| &it.attachments);
            meter::pay(2 + all.len() as u64 / 4, 0, 0)?;
            let is_lent = all
                .iter()
                .any(|it| it.owner == Some(owner) && it.loan().is_some() && !it.is_innate);
            found.extend((is_lent && view.alive(unit)).then_some(Value::Unit(unit)));
        }
        export(self, &Value::List(found), false)
    }

    fn push_params(&mut self, params: &Params) -> Result<(), Diagnostic> {
        let stack = self.stack;
        let push = |scope: &mut Self| {
            export(scope, &params.values.clone().into(), true)?;
            protect(stack, |stack| scope.call.vm.params_metatable.push(stack));
            Ok(())
        };
        if params.has_handles {
            // A handle is good for one call.
            return self.push_once(Shelf::Params, push);
        }
        if !std::ptr::eq(self.call.vm, &self.call.view.program.vm) {
            // The shared table is of another VM. This one comes at the same price.
            return self.push_once(Shelf::Params, |scope| {
                Constant::new(stack, || push(scope)).push(stack);
                Ok(())
            });
        }
        (params
            .table
            .get_or_init(|| Constant::new(stack, || push(self))))
        .push(stack);
        Ok(())
    }

    fn push_unit_for_stats(&mut self) -> Result<(), Diagnostic> {
        let (stack, view) = (self.stack, self.call.view);
        let Some(unit) = self.call.holder.unit().and_then(|id| view.units.get(&id)) else {
            stack.push_nil();
            return Ok(());
        };
        let table = new_table(stack, 0, 2)?;
        stack.push_text(b"rank");
        stack.push_number(unit.rank.into());
        stack.raw_set(table);
        stack.push_text(b"type");
        self.call.vm.types[unit.type_index].push(stack);
        stack.raw_set(table);
        protect(stack, |stack| {
            stack.push_pinned(&self.bound().stats_unit_metatable)
        });
        Ok(())
    }

    /// The arguments of one of its methods, which have these names.
    fn arguments(
        &mut self,
        method: &str,
        names: [&'static str; 3],
    ) -> Result<[Value; 3], Diagnostic> {
        self.call.must_act("a timer or an event")?;
        if !matches!(self.stack.get(FIRST), Item::Object(_) | Item::Table(_)) {
            let help = format!("call it with a colon: `self:{method}(...)`");
            return Err(Diagnostic::error(format!("`{method}` needs `self`")).help(help));
        }
        meter::overhead(30)?;
        let mut argument =
            |at: u16| import_argument(self, Slot::nth(at + 2), || names[usize::from(at)]);
        Ok([argument(0)?, argument(1)?, argument(2)?])
    }

    fn set_timer(&mut self, name: &Value, start: Option<(u64, Value)>) -> Returned {
        let program = &self.call.view.program;
        let name = (name.as_text()).ok_or_else(|| name.mismatch("a timer's name", "a string"))?;
        let definition = &program.definitions[self.actor()?.definition];
        meter::overhead(20 + definition.timers.len() as u64 / 4)?;
        let (timer, most) = (definition.timer(name)?, program.vm.limits.timers);
        if self.scratch.effects.timers.len() >= most {
            return Err(too_many(most, "timers"));
        }
        self.scratch.effects.timers.push((timer, start));
        Ok(0)
    }
}

/// The error for a `stats` function that reads something which could change behind its back.
#[cold]
pub(super) fn beyond_stats(what: &str) -> Diagnostic {
    let help = "it may read params, state, `self.stacks`, `self.unit.rank` and `self.unit.type`; have a handler copy anything else into `self.state`";
    Diagnostic::error(format!("a `stats` function cannot read `{what}`")).help(help)
}

pub(super) fn stats_unit_metatable(lua: &Lua) -> mlua::Result<Table> {
    let refuse = |stack: Stack| {
        Err(beyond_stats(&format!(
            "unit.{}",
            key_text(stack.get(SECOND))
        )))
    };
    protected(lua, [("__index", native(lua, refuse)?)])
}

fn after(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let [ticks, name, value] = scope.arguments("after", ["ticks", "name", "value"])?;
        let ticks = ticks.duration("`ticks` of `self:after`")?;
        scope.set_timer(&name, Some((ticks, value)))
    })
}

fn cancel(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let [name, ..] = scope.arguments("cancel", ["name", "fields", "argument"])?;
        scope.set_timer(&name, None)
    })
}

fn emit(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let [name, fields, _] = scope.arguments("emit", ["name", "fields", "argument"])?;
        let name = (name.as_text()).ok_or_else(|| name.mismatch("an event's name", "a string"))?;
        let (call, program) = (scope.call, &scope.call.view.program);
        let event = &program.own_event(name, call.pack)?.entry;
        // Its fields are checked now, and looked up again when it is raised.
        meter::overhead(20 + 20 * event.fields.len() as u64)?;
        let fields = program.event_fields(event, &fields, call.holder.unit(), call.pack)?;
        scope.issue(IssuedCommand::emit(vec![
            event.name.as_str().into(),
            fields.into(),
        ]))?;
        Ok(0)
    })
}
