//! The `self` that a definition's functions are passed.

use mlua::{Lua, Table};

use super::{Actor, Call, Purpose, Scratch, in_call, members, raise, state, too_many};
use crate::core::binding::IssuedCommand;
use crate::core::program::vm::{Metamethods, address, key_text, protected};
use crate::core::program::{
    Bridge, Live, Params, SELF_KEYS, cannot_set, export, export_state, import_paid,
};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

const FIELDS: [&str; 4] = ["name", "unit", "params", "state"];

type Given = (mlua::Value, mlua::Value, mlua::Value, mlua::Value);

pub(super) fn metamethods(lua: &Lua) -> mlua::Result<Metamethods> {
    let fetch = lua.create_function(|_, (_, key): (mlua::Value, mlua::Value)| {
        in_call(|call, scratch| read(call, scratch, &key_text(&key)))
    })?;
    let assign = lua.create_function(
        |_, (_, key, value): (mlua::Value, mlua::Value, mlua::Value)| {
            in_call(|call, scratch| write(call, scratch, &key_text(&key), value))
        },
    )?;
    let fields = lua.create_function(|lua, ()| {
        in_call(|call, scratch| {
            let fields = FIELDS.map(|name| Ok((name, read(call, scratch, name)?)));
            lua.create_table_from(fields.into_iter().collect::<mlua::Result<Vec<_>>>()?)
        })
    })?;
    let method =
        |name: &'static str,
         body: fn(&Lua, &Call, &mut Scratch, [Value; 3]) -> mlua::Result<()>| {
            let function = lua.create_function(move |lua, given: Given| {
                in_call(|call, scratch| {
                    let args = arguments(call, scratch, name, given)?;
                    body(lua, call, scratch, args)
                })
            });
            function.map(|function| (name, function))
        };
    let methods = vec![
        method("after", after)?,
        method("cancel", cancel)?,
        method("emit", emit)?,
    ];
    let fallback = protected(lua, [("__index", fetch)])?;
    Ok(Metamethods {
        fallback,
        assign,
        fields,
        methods,
    })
}

pub(super) fn actor<'a>(call: &Call<'a>) -> mlua::Result<Actor<'a>> {
    call.actor
        .ok_or_else(|| mlua::Error::runtime("no bonus is running"))
}

/// Brings the parts of `self` that this handler is known to read up to date.
pub(super) fn fill(call: &Call, scratch: &mut Scratch) -> mlua::Result<()> {
    let keys = &call.view.program.vm.bound.keys;
    let (stage, handles) = scratch.stage()?;
    if let Some((shown, id)) = stage.unit.as_mut().zip(call.unit) {
        let table = handles.unit(call, id)?;
        if std::mem::replace(shown, id) != id {
            stage.this.hidden.raw_set(&keys.unit, table)?;
        }
    }
    if let Some(shown) = &mut stage.params {
        let params = actor(call)?.params;
        if params
            .table
            .get()
            .is_none_or(|(_, address)| address != shown)
        {
            let table = params_table(&call.bridge(handles), params)?;
            *shown = address(&table);
            stage.this.hidden.raw_set(&keys.params, table)?;
        }
    }
    match (stage.reads_state, call.purpose) {
        (false, _) => Ok(()),
        (true, Purpose::Act) => state::lend(call, scratch),
        (true, _) => read(call, scratch, "state").map(drop),
    }
}

/// Fetches a part of `self`, and has it filled in for this handler from now on.
fn read(call: &Call, scratch: &mut Scratch, key: &str) -> mlua::Result<mlua::Value> {
    if key == "state" && call.purpose == Purpose::Act {
        scratch.stage()?.0.reads_state = true;
        if scratch.state.is_none() {
            state::lend(call, scratch)?;
        }
        return Ok(scratch
            .state
            .as_ref()
            .map_or(mlua::Nil, |it| mlua::Value::Table(it.table().clone())));
    }
    let actor = actor(call)?;
    let (stage, handles) = scratch.stage()?;
    let bridge = call.bridge(handles);
    let value = match key {
        "name" => export(
            &bridge,
            &call.view.program.definitions[actor.definition]
                .name
                .clone()
                .into(),
            true,
        )?,
        "unit" if call.purpose == Purpose::Stats => return unit_for_stats(call),
        "unit" => {
            stage.unit = call.unit;
            export(&bridge, &call.unit.into(), true)?
        }
        "params" => {
            let table = params_table(&bridge, actor.params)?;
            stage.params = Some(address(&table));
            mlua::Value::Table(table)
        }
        "state" => {
            stage.reads_state = true;
            export_state(&bridge, actor.state, actor.links, true)?
        }
        _ => {
            return Err(raise(Diagnostic::unknown(
                "field of `self`",
                key,
                SELF_KEYS,
            )));
        }
    };
    stage.this.hidden.raw_set(key, &value)?;
    Ok(value)
}

fn write(call: &Call, scratch: &mut Scratch, key: &str, value: mlua::Value) -> mlua::Result<()> {
    match value {
        mlua::Value::Table(table) if key == "state" && !table.has_metatable() => {
            call.must_act("changing state")?;
            let (stage, _) = scratch.stage()?;
            (stage.reads_state, stage.flat_state) = (true, None);
            stage.this.hidden.raw_set(key, &table)?;
            scratch.state = Some(state::Lent::Fresh(table));
            Ok(())
        }
        _ if key == "state" => Err(raise(Diagnostic::error(
            "`self.state` must be a plain table",
        ))),
        _ => Err(raise(cannot_set("self", key, false))),
    }
}

fn params_table(bridge: &Bridge<impl Live>, params: &Params) -> mlua::Result<Table> {
    if let Some((table, _)) = params.table.get() {
        return Ok(table.clone());
    }
    let (table, mut constant) = (bridge.vm.lua().create_table()?, true);
    for (key, value) in params.values.iter() {
        value.walk(&mut |value| constant &= !matches!(value, Value::Unit(_) | Value::House(_)));
        table.raw_set(key.to_string(), export(bridge, value, true)?)?;
    }
    table.set_metatable(Some(bridge.vm.params_metatable.clone()))?;
    table.set_readonly(true);
    if constant {
        let _ = params.table.set((table.clone(), address(&table)));
    }
    Ok(table)
}

/// The error for a `stats` function that reads something which could change behind its back.
pub(super) fn beyond_stats(what: &str) -> mlua::Error {
    let help = "it may read params, state, `self.unit.rank` and `self.unit.type`; have a handler copy anything else into `self.state`";
    raise(Diagnostic::error(format!("a `stats` function cannot read `{what}`")).help(help))
}

fn unit_for_stats(call: &Call) -> mlua::Result<mlua::Value> {
    let program = &call.view.program;
    let Some(unit) = call.unit.and_then(|id| call.view.units.get(&id)) else {
        return Ok(mlua::Nil);
    };
    let table = program.vm.lua().create_table()?;
    table.raw_set("rank", unit.rank)?;
    table.raw_set("type", &program.vm.types[unit.type_index])?;
    table.set_metatable(Some(program.vm.bound.stats_unit_metatable.clone()))?;
    table.set_readonly(true);
    Ok(mlua::Value::Table(table))
}

pub(super) fn stats_unit_metatable(lua: &Lua) -> mlua::Result<Table> {
    let refuse = lua.create_function(|_, (_, key): (Table, mlua::Value)| -> mlua::Result<()> {
        Err(beyond_stats(&format!("unit.{}", key_text(&key))))
    })?;
    protected(lua, [("__index", refuse)])
}

fn arguments(
    call: &Call,
    scratch: &mut Scratch,
    method: &str,
    given: Given,
) -> mlua::Result<[Value; 3]> {
    call.must_act("a timer or an event")?;
    if !given.0.is_table() {
        let help = format!("call it with a colon: `self:{method}(...)`");
        return Err(raise(
            Diagnostic::error(format!("`{method}` needs `self`")).help(help),
        ));
    }
    let bridge = call.bridge(&mut scratch.handles);
    let names = if method == "after" {
        ["ticks", "name", "value"]
    } else {
        ["name", "fields", "argument"]
    };
    let [a, b, c] = [
        (given.1, names[0]),
        (given.2, names[1]),
        (given.3, names[2]),
    ]
    .map(|(value, name)| import_paid(&bridge, &value, name));
    Ok([a?, b?, c?])
}

fn after(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    [ticks, name, value]: [Value; 3],
) -> mlua::Result<()> {
    let ticks = ticks.duration("`ticks` of `self:after`").map_err(raise)?;
    set_timer(lua, call, scratch, &name, Some((ticks, value)))
}

fn cancel(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    [name, ..]: [Value; 3],
) -> mlua::Result<()> {
    set_timer(lua, call, scratch, &name, None)
}

fn set_timer(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    name: &Value,
    start: Option<(u64, Value)>,
) -> mlua::Result<()> {
    let program = &call.view.program;
    let name = name
        .as_text()
        .ok_or_else(|| raise(name.mismatch("a timer's name", "a string")))?;
    let timer = program.definitions[actor(call)?.definition]
        .timer(name)
        .map_err(raise)?;
    let most = program.vm.limits.timers;
    if scratch.effects.timers.len() >= most {
        return Err(too_many(lua, most, "timers"));
    }
    scratch.effects.timers.push((timer, start));
    Ok(())
}

fn emit(
    lua: &Lua,
    call: &Call,
    scratch: &mut Scratch,
    [name, fields, _]: [Value; 3],
) -> mlua::Result<()> {
    let name = name
        .as_text()
        .ok_or_else(|| raise(name.mismatch("an event's name", "a string")))?;
    let args = call
        .view
        .program
        .emission(name, &fields, call.unit, call.pack)
        .map_err(raise)?;
    members::issue(lua, call, scratch, IssuedCommand::emit(args))
}
