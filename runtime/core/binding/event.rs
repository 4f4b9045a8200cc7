//! The event that a handler is passed.

use mlua::{Lua, Table};

use super::{Heard, Returned, SECOND, Scope, Shelf, in_call, objects};
use crate::core::program::vm::key_text;
use crate::core::program::{export, export_text, import};
use crate::core::sandbox::luau::{Item, Pinned, Slot, Stack, native};
use crate::core::sandbox::meter;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// Every event has it, beside its declared fields.
const CAUSE: &str = "cause";
/// The number of the key of its method, which `self` has too.
const CANCEL: u32 = 5;
/// Finding a later field than this takes a while.
const FEW_FIELDS: usize = 16;

/// The metamethods of the event, but for reading a field, and its method `cancel`.
pub(super) fn bind(lua: &Lua) -> mlua::Result<(Table, Pinned)> {
    let hooks = [
        ("__newindex", native(lua, assign)?),
        ("__fields", native(lua, fields)?),
    ];
    Ok((
        lua.create_table_from(hooks)?,
        Pinned::new(lua, native(lua, cancel)?)?,
    ))
}

fn assign(stack: Stack) -> Returned {
    in_call(stack, |scope| scope.write_event(Slot::nth(3)).map(|()| 0))
}

fn fields(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        let names = scope.heard()?.names();
        scope.push_fields(names, |scope, key, name| {
            scope.read_event(key, || Some(name))
        })
    })
}

fn cancel(stack: Stack) -> Returned {
    in_call(stack, |scope| {
        scope.heard()?.must_be_before("cancel")?;
        scope.scratch.effects.cancelled = true;
        meter::overhead(3).map(|()| 0)
    })
}

impl<'a> Heard<'a> {
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        (self.event.entry.fields.iter().map(|it| it.name.as_str())).chain([CAUSE])
    }

    fn index_of(&self, name: &[u8]) -> Option<usize> {
        meter::tally(self.event.keys.len() as u64 / 2);
        (self.event.entry.fields.iter()).position(|it| it.name.as_bytes() == name)
    }

    #[inline]
    fn field(&self, index: usize) -> &'a Value {
        match self.fields.get(index) {
            Some(value) if !(self.before && self.event.entry.fields[index].afterwards) => value,
            _ => &Value::Nil,
        }
    }

    fn is_writable(&self, index: usize) -> bool {
        self.before && index < self.fields.len() && self.event.entry.fields[index].writable
    }

    #[cold]
    fn unknown(&self, key: Item) -> Diagnostic {
        Diagnostic::unknown(
            &format!("`{}` field", self.event.entry.name),
            &key_text(key),
            self.names(),
        )
    }

    fn must_be_before(&self, verb: &str) -> Result<(), Diagnostic> {
        if self.before {
            return Ok(());
        }
        let name = &self.event.entry.name;
        let error = Diagnostic::error(format!(
            "an `on` handler cannot {verb} `{name}`: it has happened"
        ));
        Err(match self.event.entry.before {
            true => error.help("move this handler from `on` to `before`"),
            false => error,
        })
    }

    #[cold]
    fn read_only(&self, key: Item) -> Diagnostic {
        let open = (0..self.fields.len()).filter(|it| self.is_writable(*it));
        let open = Vec::from_iter(open.map(|it| format!("`{}`", self.event.entry.fields[it].name)));
        let help = match open.is_empty() {
            true => "this event can only be cancelled".to_owned(),
            false => format!("a handler may set {}", open.join(" and ")),
        };
        let (key, name) = (key_text(key), &self.event.entry.name);
        Diagnostic::error(format!("`{key}` of `{name}` is read-only")).help(help)
    }
}

impl<'a> Scope<'a> {
    #[inline]
    fn heard(&self) -> Result<&'a Heard<'a>, Diagnostic> {
        self.call
            .heard
            .ok_or_else(|| Diagnostic::error("no event is being heard"))
    }

    /// Pushes a field of the event, or its method. `name` is asked for if the key has no number.
    #[inline(always)]
    pub fn read_event<'n>(
        &mut self,
        key: Option<u32>,
        name: impl FnOnce() -> Option<&'n [u8]>,
    ) -> Result<(), Diagnostic> {
        let heard = self.heard()?;
        let index = match key {
            Some(CANCEL) => {
                self.stack.push_pinned(&self.bound().cancel);
                return Ok(());
            }
            Some(_) => heard.event.keys.iter().position(|it| *it == key),
            None => name().and_then(|name| heard.index_of(name)),
        };
        let Some(index) = index else {
            return match key {
                Some(objects::CAUSE) => export_text(self.stack, heard.cause.name().as_bytes()),
                _ => Err(heard.unknown(self.stack.get(SECOND))),
            };
        };
        match heard.field(index) {
            _ if index > FEW_FIELDS || !self.scratch.effects.changes.is_empty() => {
                return self.read_changeable(heard, index);
            }
            Value::Number(number) => self.stack.push_number(*number),
            Value::Unit(unit) => self.push_unit(*unit),
            _ => return self.read_changeable(heard, index),
        }
        Ok(())
    }

    /// A table stays the same one through the call, since the handler may change it in place.
    fn read_changeable(&mut self, heard: &Heard, index: usize) -> Result<(), Diagnostic> {
        meter::tally(
            (index + self.scratch.effects.changes.len() + self.scratch.open_fields.len()) as u64
                / 8,
        );
        if self.scratch.open_fields.contains(&index) {
            self.push_open_field(index);
            return Ok(());
        }
        let changed = self.scratch.effects.changes.iter().find(|it| it.0 == index);
        let changed = changed.map(|it| it.1.clone());
        let value = changed.as_ref().unwrap_or(heard.field(index));
        export(self, value, !heard.is_writable(index))?;
        if value.is_table() {
            self.open_field(index, self.stack.top());
        }
        Ok(())
    }

    fn open_field(&mut self, index: usize, table: Slot) {
        let all = self.push_shelved(Shelf::Fields);
        self.stack.push_number(index as f64);
        self.stack.push_copy(table);
        self.stack.raw_set(all);
        self.stack.drop_from(all);
        self.scratch.open_fields.push(index);
    }

    fn push_open_field(&self, index: usize) -> Slot {
        let all = self.push_shelved(Shelf::Fields);
        self.stack.push_number(index as f64);
        self.stack.raw_get(all);
        self.stack.top()
    }

    fn write_event(&mut self, value: Slot) -> Result<(), Diagnostic> {
        let (heard, key) = (self.heard()?, self.stack.get(SECOND));
        let name = self.stack.text(SECOND).unwrap_or_default();
        let index = heard.index_of(name);
        if index.is_none() && name != CAUSE.as_bytes() {
            return Err(heard.unknown(key));
        }
        heard.must_be_before("change")?;
        let index = index
            .filter(|it| heard.is_writable(*it))
            .ok_or_else(|| heard.read_only(key))?;
        self.scratch.open_fields.retain(|it| *it != index);
        if self.change(heard, index, value)? {
            meter::pay(self.stack.border(value) as u64, 0, 0)?;
            self.open_field(index, value);
        }
        Ok(())
    }

    /// Checks a field's new value and records the change. True if it is a table.
    fn change(&mut self, heard: &Heard, index: usize, value: Slot) -> Result<bool, Diagnostic> {
        let (call, field) = (self.call, &heard.event.entry.fields[index]);
        let (value, size) = import(self, value, &field.name)?;
        meter::overhead(16 + 8 * size as u64 + heard.event.entry.fields.len() as u64 / 2)?;
        let value = call
            .view
            .program
            .conform(&value, field, &heard.event.entry.name, call.pack)?;
        let changes = &mut self.scratch.effects.changes;
        let earlier = changes
            .iter()
            .position(|it| it.0 == index)
            .map(|at| changes.remove(at));
        let location = call.tracing.then(|| self.stack.caller()).flatten();
        let is_table = value.is_table();
        changes.push((index, value, location.or_else(|| earlier?.2)));
        Ok(is_table)
    }

    /// Reads the tables that the handler may have changed in place.
    #[inline]
    pub fn take_back_fields(&mut self) -> Result<(), Diagnostic> {
        while let Some(index) = self.scratch.open_fields.pop() {
            let (heard, len) = (self.heard()?, self.stack.len());
            if heard.is_writable(index) {
                self.change(heard, index, self.push_open_field(index))?;
                self.stack.truncate(len);
            }
        }
        Ok(())
    }
}
