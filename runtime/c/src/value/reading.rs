//! Copies the values that a caller passes.

use std::mem::MaybeUninit;

use brevet::{HouseId, Key, Table, UnitId, Value};
use brevet_bridge::{DEEPEST, Error, MOST_VALUES};

use super::*;
use crate::pointers::{impossible, items, one, utf8};

/// Copies a caller's values, up to the limits.
struct Reader<'a> {
    name: &'a str,
    values_left: usize,
}

/// Gives `take` a value that points at nothing. By way of a result, its copy would stall the processor.
#[inline(always)]
fn read_plain<R>(value: &brevet_value, take: impl FnOnce(Value) -> R) -> Option<R> {
    #[inline(never)]
    fn rarer(value: &brevet_value) -> Option<Value> {
        // SAFETY: as below.
        unsafe {
            match value.kind {
                BREVET_NIL => Some(Value::Nil),
                BREVET_BOOL => Some(Value::Bool(value.r#as.flag != 0)),
                BREVET_HOUSE => Some(Value::House(HouseId(value.r#as.id))),
                _ => None,
            }
        }
    }
    // SAFETY: the kind says which member is set, and any bits are valid for each of these.
    unsafe {
        match value.kind {
            BREVET_NUMBER => Some(take(Value::Number(value.r#as.number))),
            BREVET_UNIT => Some(take(Value::Unit(UnitId(value.r#as.id)))),
            _ => rarer(value).map(take),
        }
    }
}

impl<'a> Reader<'a> {
    #[inline(always)]
    fn new(name: &'a str) -> Self {
        Self {
            name,
            values_left: MOST_VALUES,
        }
    }

    /// # Safety
    /// The value is as its `kind` says, all the way down.
    #[inline(always)]
    unsafe fn read(&mut self, value: &brevet_value, depth: usize) -> Result<Value, Error> {
        // SAFETY: as the caller vouches.
        read_plain(value, Ok).unwrap_or_else(|| unsafe { self.read_pointer(value, depth) })
    }

    /// # Safety
    /// As for `read`, of each.
    #[inline(never)]
    unsafe fn read_all(&mut self, all: &[brevet_value], depth: usize) -> Result<Vec<Value>, Error> {
        // SAFETY: as the caller vouches.
        all.iter()
            .map(|it| unsafe { self.read(it, depth) })
            .collect()
    }

    /// # Safety
    /// As for `read`.
    #[inline(never)]
    unsafe fn read_pointer(&mut self, value: &brevet_value, depth: usize) -> Result<Value, Error> {
        const BYTES_A_VALUE: usize = 16;
        let (name, count) = (self.name, value.count as usize);
        let size = match value.kind {
            BREVET_TEXT | BREVET_TYPE => count / BYTES_A_VALUE,
            BREVET_LIST => count,
            BREVET_TABLE => count.saturating_mul(2),
            kind => {
                return Err(Error::usage(format!(
                    "a value of `{name}` has the unknown kind {kind}: is it initialised?"
                )));
            }
        };
        let left = self
            .values_left
            .checked_sub(size)
            .filter(|_| depth <= DEEPEST);
        self.values_left = left.ok_or_else(|| {
            Error::usage(format!(
                "`{name}` may hold {MOST_VALUES} values, {DEEPEST} deep: does it hold itself?"
            ))
        })?;
        if let BREVET_TEXT | BREVET_TYPE = value.kind {
            // SAFETY: by its kind it points at so many bytes, which are copied at once.
            let text = utf8(unsafe { items(value.r#as.text.cast(), count, name) }?, name)?;
            return Ok(if value.kind == BREVET_TEXT {
                text.into()
            } else {
                Value::Type(text.into())
            });
        }
        // SAFETY: by its kind it points at so many values, for each of which the caller vouches too.
        let all = unsafe { self.read_all(items(value.r#as.items, size, name)?, depth + 1) };
        match value.kind {
            BREVET_LIST => all.map(Value::List),
            _ => table_of_pairs(all?, name).map(Value::Table),
        }
    }
}

fn table_of_pairs(values: Vec<Value>, name: &str) -> Result<Table, Error> {
    let (mut values, mut entries) = (values.into_iter(), Vec::new());
    while let (Some(key), Some(value)) = (values.next(), values.next()) {
        let key = match key {
            Value::Text(text) => Key::Name(text),
            Value::Number(number) if number == number as i64 as f64 => Key::Index(number as i64),
            _ => {
                return Err(Error::usage(format!(
                    "a key in `{name}` must be a text or a whole number"
                )));
            }
        };
        entries.push((key, value));
    }
    Ok(entries.into())
}

/// # Safety
/// `value` is null, which reads as nil, or is as its `kind` says.
#[inline(always)]
pub unsafe fn read(value: *const brevet_value, name: &str) -> Result<Value, Error> {
    match value.is_null() {
        true => Ok(Value::Nil),
        // SAFETY: as the caller vouches.
        false => unsafe { Reader::new(name).read(one(value, name)?, 0) },
    }
}

/// Room for the values that a caller passes in a row.
pub struct Values {
    /// The usual event has a few that point at nothing, and so need not be dropped.
    plain: [MaybeUninit<Value>; 16],
    any: Option<Vec<Value>>,
}

impl Values {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            plain: [const { MaybeUninit::uninit() }; _],
            any: None,
        }
    }

    /// # Safety
    /// `first` is null, or points at `count` values that are as their kinds say.
    #[inline(always)]
    pub unsafe fn read(
        &mut self,
        first: *const brevet_value,
        count: usize,
        name: &str,
    ) -> Result<&[Value], Error> {
        const MOST: usize = 256;
        if count > MOST {
            return Err(impossible(name, count));
        }
        // SAFETY: as the caller vouches. Each place of `plain` has been written before it is lent.
        unsafe {
            let given = items(first, count, name)?;
            if let Some(plain) = self.plain.get_mut(..count)
                && (plain.iter_mut().zip(given))
                    .all(|(to, it)| read_plain(it, |it| _ = to.write(it)).is_some())
            {
                return Ok(plain.assume_init_ref());
            }
            Ok(self.any.insert(Reader::new(name).read_all(given, 0)?))
        }
    }
}
