//! Values into Lua. The running script pays for them.

use super::vm::Vm;
use crate::core::catalogue::Types;
use crate::core::sandbox::luau::{Item, Slot, Stack};
use crate::core::sandbox::meter::{self, Bulk};
use crate::core::sandbox::slots;
use crate::core::stored::KeyRef;
use crate::core::value::Links;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// The overhead of putting one value into a table.
pub(crate) const ENTRY: u64 = 5;
/// Above this, a float no longer holds every whole number.
const LARGEST_KEY: f64 = 9e15;

/// What a conversion needs. What is provided is right at load, when there are no units or houses.
pub(crate) trait Bridge<'a> {
    fn stack(&self) -> Stack<'a>;

    fn vm(&self) -> &Vm;

    fn types(&self) -> &Types;

    fn push_handle(&mut self, _unit_or_house: &Value) {
        self.stack().push_nil();
    }

    fn unit_or_house(&self, _: Item) -> Option<Value> {
        None
    }

    /// Makes a table whole, if it is one that is filled in as it is read.
    fn fill(&mut self, _: Slot) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The value that a handle stands for.
    #[inline]
    fn handle(&self, item: Item) -> Option<Value> {
        self.unit_or_house(item).or_else(|| match item {
            Item::Table(address) => Some(self.types().value(self.vm().type_at(address)?)),
            _ => None,
        })
    }
}

pub(crate) struct AtLoad<'a> {
    pub stack: Stack<'a>,
    pub vm: &'a Vm,
    pub types: &'a Types,
}

impl<'a> Bridge<'a> for AtLoad<'a> {
    fn stack(&self) -> Stack<'a> {
        self.stack
    }

    fn vm(&self) -> &Vm {
        self.vm
    }

    fn types(&self) -> &Types {
        self.types
    }
}

/// Pushes a value. Its tables are new, and `frozen` ones cannot be changed.
#[inline]
pub(crate) fn export<'a>(
    bridge: &mut impl Bridge<'a>,
    value: &Value,
    frozen: bool,
) -> Result<(), Diagnostic> {
    let stack = bridge.stack();
    match value {
        Value::Nil => stack.push_nil(),
        Value::Bool(flag) => stack.push_bool(*flag),
        Value::Number(number) => stack.push_number(*number),
        Value::Text(text) => return export_text(stack, text.as_bytes()),
        Value::Unit(_) | Value::House(_) => bridge.push_handle(value),
        Value::Type(id) => bridge.vm().push_type(stack, bridge.types(), id),
        Value::List(_) | Value::Table(_) => return export_table(bridge, value, frozen),
    }
    Ok(())
}

fn export_table<'a>(
    bridge: &mut impl Bridge<'a>,
    value: &Value,
    frozen: bool,
) -> Result<(), Diagnostic> {
    let stack = bridge.stack();
    let keyed = match value {
        Value::Table(entries) => Some(entries.iter()),
        _ => None,
    };
    let table = new_table(
        stack,
        value.items().len(),
        keyed.as_ref().map_or(0, |it| it.len()),
    )?;
    let listed = (1..).map(KeyRef::Index).zip(value.items());
    for (key, item) in listed.chain(keyed.into_iter().flatten().map(|it| (it.0.into(), it.1))) {
        export_key(stack, key)?;
        export(bridge, item, frozen)?;
        stack.raw_set(table);
    }
    stack.set_frozen(table, frozen);
    Ok(())
}

/// Pushes an empty table, and pays for filling it with so many listed and keyed values.
#[inline]
pub(crate) fn new_table(stack: Stack, listed: usize, keyed: usize) -> Result<Slot, Diagnostic> {
    let table = stack.push_table(listed, keyed);
    slots::made(stack, table, listed as u64, keyed as u64)?;
    meter::overhead(ENTRY * (listed + keyed) as u64).map(|()| table)
}

#[inline]
pub(crate) fn export_text(stack: Stack, text: &[u8]) -> Result<(), Diagnostic> {
    /// Luau has one copy of each string, so a name that is read again and again takes no memory.
    const NAME_BYTES: usize = 40;
    stack.push_text(text);
    meter::hold(Bulk::of_text(text));
    match text.len() > NAME_BYTES {
        true => meter::pay(0, 0, text.len() as u64),
        false => Ok(()),
    }
}

#[inline]
pub(crate) fn export_key(stack: Stack, key: KeyRef) -> Result<(), Diagnostic> {
    match key {
        KeyRef::Index(index) => stack.push_number(index as f64),
        KeyRef::Name(name) => export_text(stack, name)?,
    }
    Ok(())
}

/// The key that an item is, if plain data can have it.
#[inline]
pub(crate) fn key_of(item: Item) -> Option<KeyRef> {
    match item {
        Item::Text(name) => Some(KeyRef::Name(name)),
        Item::Number(index) if index == (index as i64) as f64 && index.abs() < LARGEST_KEY => {
            Some(KeyRef::Index(index as i64))
        }
        _ => None,
    }
}

/// Pushes a state whole, with one table wherever its links say so.
pub(crate) fn export_linked<'a>(
    bridge: &mut impl Bridge<'a>,
    state: &Value,
    links: &Links,
    frozen: bool,
) -> Result<(), Diagnostic> {
    export(bridge, state, frozen)?;
    let (stack, root) = (bridge.stack(), bridge.stack().top());
    // A save may hold any path, and handles are not ours to write to.
    let push_table_at = |path: &[crate::packs::value::Key]| {
        let mut inner = state;
        stack.push_copy(root);
        for key in path {
            let outer = stack.top();
            inner = inner.at(key);
            (inner.is_table() && matches!(stack.get(outer), Item::Table(_))).then_some(())?;
            export_key(stack, key.into()).ok()?;
            stack.raw_get(outer);
            stack.drop_second();
        }
        let is_plain = stack.metatable(stack.top()).is_none();
        (is_plain && matches!(stack.get(stack.top()), Item::Table(_))).then(|| stack.top())
    };
    for (later, first) in links {
        meter::overhead(ENTRY * (later.len() + first.len()) as u64)?;
        let len = stack.len();
        if let Some((key, outer)) = later.split_last()
            && let Some((outer, table)) = push_table_at(outer).zip(push_table_at(first))
        {
            stack.set_frozen(outer, false);
            export_key(stack, key.into())?;
            stack.push_copy(table);
            stack.raw_set(outer);
            stack.set_frozen(outer, frozen);
        }
        stack.truncate(len);
    }
    Ok(())
}
