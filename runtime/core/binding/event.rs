//! The event that a handler is passed.

use mlua::Lua;

use super::stage::{Shown, Stage};
use super::{Call, HandleCache, Heard, Scratch, in_call, raise};
use crate::core::program::vm::{Metamethods, key_text, protected};
use crate::core::program::{export, import};
use crate::core::sandbox::Sandbox;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// The slot of `cause`, which every event has beside its declared fields.
const CAUSE: usize = usize::MAX;

pub(super) fn metamethods(lua: &Lua) -> mlua::Result<Metamethods> {
    let fetch = lua.create_function(|_, (_, key): (mlua::Value, mlua::Value)| {
        in_call(|call, scratch| read(call, scratch, slot(call, &key)?, key.as_string()))
    })?;
    let assign = lua.create_function(
        |_, (_, key, value): (mlua::Value, mlua::Value, mlua::Value)| {
            in_call(|call, scratch| write(call, scratch, slot(call, &key)?, &value))
        },
    )?;
    let fields = lua.create_function(|lua, ()| {
        in_call(|call, scratch| {
            let all = lua.create_table()?;
            all.raw_set("cause", read(call, scratch, CAUSE, None)?)?;
            for (slot, field) in heard(call)?.entry.fields.iter().enumerate() {
                all.raw_set(field.name.as_str(), read(call, scratch, slot, None)?)?;
            }
            Ok(all)
        })
    })?;
    let cancel = lua.create_function(|_, ()| {
        in_call(|call, scratch| {
            must_be_before(heard(call)?, "cancel")?;
            scratch.effects.cancelled = true;
            Ok(())
        })
    })?;
    let fallback = protected(lua, [("__index", fetch)])?;
    Ok(Metamethods {
        fallback,
        assign,
        fields,
        methods: vec![("cancel", cancel)],
    })
}

/// Brings the fields that this handler is known to read up to date.
pub(super) fn fill(call: &Call, stage: &mut Stage, handles: &mut HandleCache) -> mlua::Result<()> {
    let heard = heard(call)?;
    for shown in &mut stage.fields {
        if shown.slot != CAUSE {
            shown.show(call, &stage.event.hidden, heard.field(shown.slot), handles)?;
        } else if shown.value.as_text() != Some(heard.cause.name()) {
            shown.show(call, &stage.event.hidden, &heard.cause.value(), handles)?;
        }
    }
    Ok(())
}

impl<'a> Heard<'a> {
    fn field(&self, slot: usize) -> &'a Value {
        match self.fields.get(slot) {
            Some(value) if !(self.before && self.entry.fields[slot].afterwards) => value,
            _ => &Value::Nil,
        }
    }
}

fn heard<'a>(call: &Call<'a>) -> mlua::Result<Heard<'a>> {
    call.heard
        .ok_or_else(|| mlua::Error::runtime("no event is being heard"))
}

fn slot(call: &Call, key: &mlua::Value) -> mlua::Result<usize> {
    let entry = heard(call)?.entry;
    let name = key.as_string().and_then(|name| name.to_str().ok());
    let found = name.and_then(|name| entry.field(&name).or((name == "cause").then_some(CAUSE)));
    found.ok_or_else(|| {
        let known = entry
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .chain(["cause"]);
        raise(Diagnostic::unknown(
            &format!("`{}` field", entry.name),
            &key_text(key),
            known,
        ))
    })
}

/// Fetches a field that the hidden table lacks. Given its `key`, it is shown from now on.
fn read(
    call: &Call,
    scratch: &mut Scratch,
    slot: usize,
    key: Option<&mlua::LuaString>,
) -> mlua::Result<mlua::Value> {
    if let Some((_, table)) = scratch.open_fields.iter().find(|(open, _)| *open == slot) {
        return Ok(mlua::Value::Table(table.clone()));
    }
    let heard = heard(call)?;
    let value = match scratch
        .effects
        .changes
        .iter()
        .rfind(|(changed, ..)| *changed == slot)
    {
        Some((_, value, _)) => value.clone(),
        None if slot == CAUSE => heard.cause.value(),
        None => heard.field(slot).clone(),
    };
    let (stage, handles) = scratch.stage()?;
    if let Some(key) = key.filter(|_| stage.fields.iter().all(|shown| shown.slot != slot)) {
        let mut shown = Shown {
            slot,
            key: key.clone(),
            value: Value::Nil,
        };
        shown.show(call, &stage.event.hidden, &value, handles)?;
        stage.fields.push(shown);
    }
    let exported = export(&call.bridge(handles), &value, !writable(heard, slot))?;
    if let Some(table) = exported.as_table().filter(|_| value.is_table()) {
        scratch.open_fields.push((slot, table.clone()));
    }
    Ok(exported)
}

fn writable(heard: Heard, slot: usize) -> bool {
    heard.before && slot < heard.fields.len() && heard.entry.fields[slot].writable
}

fn write(call: &Call, scratch: &mut Scratch, slot: usize, value: &mlua::Value) -> mlua::Result<()> {
    let heard = heard(call)?;
    must_be_before(heard, "change")?;
    if !writable(heard, slot) {
        let name = heard
            .entry
            .fields
            .get(slot)
            .map_or("cause", |field| &field.name);
        let open = (0..heard.fields.len()).filter(|slot| writable(heard, *slot));
        let open: Vec<_> = open
            .map(|slot| format!("`{}`", heard.entry.fields[slot].name))
            .collect();
        let help = match open.is_empty() {
            true => "this event can only be cancelled".to_owned(),
            false => format!("a handler may set {}", open.join(" and ")),
        };
        return Err(raise(
            Diagnostic::error(format!("`{name}` of `{}` is read-only", heard.entry.name))
                .help(help),
        ));
    }
    scratch.open_fields.retain(|(open, _)| *open != slot);
    let checked = change(call, scratch, slot, value)?;
    if let Some(table) = value.as_table().filter(|_| checked.is_table()) {
        Sandbox::charge(call.view.program.vm.lua(), table.raw_len() as u64)?;
        scratch.open_fields.push((slot, table.clone()));
    }
    let (stage, handles) = scratch.stage()?;
    match stage.fields.iter_mut().find(|shown| shown.slot == slot) {
        Some(shown) => shown.show(call, &stage.event.hidden, &checked, handles),
        None => Ok(()),
    }
}

/// Checks a field's new value and records the change. Gives the value as the host will see it.
pub(super) fn change(
    call: &Call,
    scratch: &mut Scratch,
    slot: usize,
    value: &mlua::Value,
) -> mlua::Result<Value> {
    let heard = heard(call)?;
    if !writable(heard, slot) {
        return Ok(Value::Nil);
    }
    let (program, field) = (&call.view.program, &heard.entry.fields[slot]);
    let (value, _) = import(&call.bridge(&mut scratch.handles), value, &field.name)?;
    let value = program
        .conform(&value, field, &heard.entry.name, call.pack)
        .map_err(raise)?;
    let changes = &mut scratch.effects.changes;
    let earlier = changes
        .iter()
        .position(|(changed, ..)| *changed == slot)
        .map(|at| changes.remove(at));
    let location = call
        .tracing
        .then(|| Sandbox::caller(program.vm.lua()))
        .flatten();
    changes.push((slot, value.clone(), location.or_else(|| earlier?.2)));
    Ok(value)
}

fn must_be_before(heard: Heard, verb: &str) -> mlua::Result<()> {
    if heard.before {
        return Ok(());
    }
    let error = Diagnostic::error(format!(
        "an `on` handler cannot {verb} `{}`: it has happened",
        heard.entry.name
    ));
    Err(raise(if heard.entry.before {
        error.help("move this handler from `on` to `before`")
    } else {
        error
    }))
}
