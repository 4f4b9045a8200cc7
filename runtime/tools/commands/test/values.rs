//! Values on their way between a test and the battle.

use crate::{Diagnostic, Key, Table, UnitId, Value};

use super::scene::Scene;
use super::vm::raise;

pub type Any = mlua::Value;

/// Deeper than this, a table is taken to hold itself.
const DEEPEST: usize = 32;

pub fn number(value: &mlua::Value) -> Option<f64> {
    match value {
        mlua::Value::Integer(whole) => Some(*whole as f64),
        other => other.as_number(),
    }
}

pub fn from_lua(scene: &Scene, value: &mlua::Value) -> mlua::Result<Value> {
    read(scene, value, 0)
}

fn read(scene: &Scene, value: &mlua::Value, depth: usize) -> mlua::Result<Value> {
    scene.vm.spend(2)?;
    let refuse = |problem: String| Err(raise(Diagnostic::error(problem)));
    match value {
        mlua::Value::Nil => Ok(Value::Nil),
        mlua::Value::Boolean(flag) => Ok(Value::Bool(*flag)),
        mlua::Value::Integer(_) | mlua::Value::Number(_) => Ok(number(value).into()),
        mlua::Value::String(text) => {
            scene.vm.spend(text.as_bytes().len() as u64 / 16)?;
            Ok(text.to_string_lossy().into())
        }
        mlua::Value::Table(table) if let Some(handle) = scene.unwrap(table)? => Ok(handle),
        mlua::Value::Table(table) if depth < DEEPEST => read_table(scene, table, depth + 1),
        mlua::Value::Table(_) => refuse("a table holds itself, or is nested too deep".into()),
        other => refuse(format!("expected plain data, got a {}", other.type_name())),
    }
}

fn read_table(scene: &Scene, table: &mlua::Table, depth: usize) -> mlua::Result<Value> {
    let mut entries = Vec::new();
    for pair in table.pairs::<mlua::Value, mlua::Value>() {
        let (key, value) = pair?;
        let key = match read(scene, &key, depth)? {
            Value::Text(name) => Key::Name(name),
            Value::Number(index) if libm::fmod(index, 1.0) == 0.0 => Key::Index(index as i64),
            _ => {
                let problem = "a table's keys must be strings or whole numbers here";
                return Err(raise(Diagnostic::error(problem)));
            }
        };
        entries.push((key, read(scene, &value, depth)?));
    }
    let table = Table::from(entries);
    let in_sequence = (table.iter().zip(1..)).all(|((key, _), index)| *key == Key::Index(index));
    Ok(match in_sequence {
        true => table.iter().map(|(_, item)| item.clone()).collect(),
        false => table.into(),
    })
}

/// As in a script, lists are the caller's own and other tables are read-only.
pub fn to_lua(scene: &Scene, value: &Value) -> mlua::Result<mlua::Value> {
    scene.vm.spend(2)?;
    let lua = scene.vm.lua();
    match value {
        Value::Bool(flag) => lua.pack(*flag),
        Value::Number(number) => lua.pack(*number),
        Value::Text(text) => lua.pack(&**text),
        Value::Unit(_) | Value::House(_) | Value::Type(_) => scene.wrap(value),
        Value::List(items) => {
            let items = items.iter().map(|item| to_lua(scene, item));
            lua.pack(items.collect::<mlua::Result<Vec<_>>>()?)
        }
        Value::Table(entries) => {
            let table = lua.create_table()?;
            for (key, value) in entries.iter() {
                let value = to_lua(scene, value)?;
                match key {
                    Key::Index(index) => table.raw_set(*index, value)?,
                    name => table.raw_set(name.to_string(), value)?,
                }
            }
            table.set_readonly(true);
            lua.pack(table)
        }
        _ => Ok(mlua::Value::Nil),
    }
}

pub fn type_id(scene: &Scene, unit_type: &Any) -> mlua::Result<String> {
    let id = from_lua(scene, unit_type)?.as_text().map(str::to_owned);
    id.ok_or_else(|| raise(Diagnostic::error("expected a unit type or its id")))
}

pub fn unit_of(scene: &Scene, unit: &Any) -> mlua::Result<UnitId> {
    let unit = from_lua(scene, unit)?.as_unit();
    unit.ok_or_else(|| raise(Diagnostic::error("expected a unit")))
}

pub fn amount(what: &str, number: f64) -> mlua::Result<u32> {
    let whole = Value::from(number)
        .as_whole()
        .filter(|_| number.is_finite());
    let problem = || Diagnostic::error(format!("{what} must be from 0 to {}", u32::MAX));
    (whole.and_then(|whole| whole.try_into().ok())).ok_or_else(|| raise(problem()))
}
