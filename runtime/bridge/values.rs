//! Checks of what a host hands in.

use brevet::{Entry, Field, Holder, Table, UnitId, Value, View};

use crate::error::Error;

/// Lists and tables inside one another, in a value from a host. It stops one that holds itself.
pub const DEEPEST: usize = 32;
/// Values in all, in what a host passes to one call. It stops one that holds another many times over.
pub const MOST_VALUES: usize = 1_000_000;

#[inline(always)]
pub(crate) fn spawned(view: &View, unit: UnitId) -> Result<UnitId, Error> {
    #[cold]
    fn unknown(UnitId(id): UnitId) -> Error {
        Error::usage(format!(
            "this match has no unit {id}: use the id that spawning gave"
        ))
    }
    view.was_spawned(unit)
        .then_some(unit)
        .ok_or_else(|| unknown(unit))
}

pub(crate) fn living(view: &View, unit: UnitId) -> Result<UnitId, Error> {
    match view.alive(spawned(view, unit)?) {
        true => Ok(unit),
        false => Err(Error::usage(format!(
            "unit {} has been despawned: ask whether it is alive first",
            unit.0
        ))),
    }
}

#[inline(always)]
pub(crate) fn finite(number: f64) -> Result<f64, Error> {
    #[cold]
    fn endless(number: f64) -> Error {
        Error::usage(format!("a number must be finite, but is {number}"))
    }
    number
        .is_finite()
        .then_some(number)
        .ok_or_else(|| endless(number))
}

pub(crate) fn holder(view: &View, value: &Value) -> Result<Holder, Error> {
    check(view, value)?;
    match value {
        Value::Unit(unit) => Ok((*unit).into()),
        Value::House(house) => Ok((*house).into()),
        _ => Err(Error::usage("this takes a unit or a house")),
    }
}

/// Refuses units, houses and types that the match never had, and numbers that no save can hold.
#[inline(always)]
pub(crate) fn check(view: &View, value: &Value) -> Result<(), Error> {
    match value {
        Value::Number(number) => finite(*number).map(drop),
        Value::Unit(unit) => spawned(view, *unit).map(drop),
        Value::Nil | Value::Bool(_) | Value::Text(_) => Ok(()),
        _ => check_rest(view, value),
    }
}

fn check_rest(view: &View, value: &Value) -> Result<(), Error> {
    match value {
        Value::House(house) if view.house(*house).is_none() => Err(Error::usage(format!(
            "this match has no house {}: use the id that adding it gave",
            house.0
        ))),
        Value::Type(id) if !view.has_type(id) => {
            Err(Error::usage(format!("this match has no unit type `{id}`")))
        }
        Value::Table(table) => table.iter().try_for_each(|(_, it)| check(view, it)),
        _ => value.items().iter().try_for_each(|it| check(view, it)),
    }
}

#[inline(always)]
pub(crate) fn check_fields(
    view: &View,
    event: &Entry,
    before: bool,
    fields: &[Value],
) -> Result<(), Error> {
    // Most events are of numbers and units, and with its kind known a value takes few steps.
    let is_usual = |(field, value): (&Field, &Value)| match *value {
        Value::Number(number) => number.is_finite() && field.admits(value),
        Value::Unit(unit) => view.was_spawned(unit) && field.admits(value),
        Value::Nil => before && field.afterwards || field.admits(value),
        _ => false,
    };
    let declared = event.passed_fields();
    match declared.len() == fields.len() && declared.iter().zip(fields).all(is_usual) {
        true => Ok(()),
        false => check_any_fields(view, event, before, fields),
    }
}

fn check_any_fields(
    view: &View,
    event: &Entry,
    before: bool,
    fields: &[Value],
) -> Result<(), Error> {
    match event.check_fields(before, fields) {
        Ok(()) if fields.len() <= event.passed_fields().len() => {
            for field in fields {
                check(view, field).map_err(|it| {
                    refuse_fields(event, fields.len(), Some(it.problems[0].message.clone()))
                })?;
            }
            Ok(())
        }
        verdict => Err(refuse_fields(
            event,
            fields.len(),
            verdict.err().map(|it| it.message),
        )),
    }
}

#[cold]
fn refuse_fields(event: &Entry, count: usize, problem: Option<String>) -> Error {
    let problem =
        problem.unwrap_or_else(|| format!("{count} fields are too many for `{}`", event.name));
    let names = Vec::from_iter(event.passed_fields().iter().map(|it| &*it.name)).join(", ");
    Error::usage(format!("{problem} (its fields are, in order: {names})"))
}

/// Scripts get a house's props as constants, which cannot hold a unit or a house.
pub(crate) fn props(view: &View, value: &Value) -> Result<Table, Error> {
    fn is_plain(value: &Value) -> bool {
        match value {
            Value::Unit(_) | Value::House(_) => false,
            Value::Table(table) => table.iter().all(|(_, it)| is_plain(it)),
            _ => value.items().iter().all(is_plain),
        }
    }
    check(view, value)?;
    match value {
        Value::Table(table) if is_plain(value) => Ok(table.clone()),
        Value::Nil => Ok(Table::default()),
        Value::List(items) if items.is_empty() => Ok(Table::default()),
        _ => Err(Error::usage(
            "a house's props must be a table with no unit or house in it, or nil",
        )),
    }
}
