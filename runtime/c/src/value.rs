//! Values, in and out.

use std::collections::BTreeMap;
use std::ffi::c_char;

use brevet::{HouseId, Key, Table, UnitId, Value};
use brevet_bridge::{DEEPEST, Error, MOST_VALUES};
use parking_lot::Mutex;
use smallvec::SmallVec;

use crate::pointers::{Out, impossible, items, one, utf8};
use crate::status::{brevet_status, run};

/// A unit. Ids count up from 1 and are never reused, so 0 is none.
pub type brevet_unit_id = u32;
/// A house: one player's side. Ids count up from 0.
pub type brevet_house_id = u32;

/// What a `brevet_value` is.
pub type brevet_kind = u32;
pub const BREVET_NIL: brevet_kind = 0;
/// `as.flag`.
pub const BREVET_BOOL: brevet_kind = 1;
/// `as.number`, which is finite.
pub const BREVET_NUMBER: brevet_kind = 2;
/// `count` bytes of UTF-8 at `as.text`. In the library's own, a zero byte follows.
pub const BREVET_TEXT: brevet_kind = 3;
/// `as.id`.
pub const BREVET_UNIT: brevet_kind = 4;
/// `as.id`.
pub const BREVET_HOUSE: brevet_kind = 5;
/// A unit type: its id, as for a text.
pub const BREVET_TYPE: brevet_kind = 6;
/// `count` values at `as.items`.
pub const BREVET_LIST: brevet_kind = 7;
/// `count` pairs at `as.items`: a key, which is a text or a whole number, and then its value.
pub const BREVET_TABLE: brevet_kind = 8;

#[repr(C)]
#[derive(Clone, Copy)]
pub union brevet_payload {
    pub number: f64,
    pub flag: u8,
    pub id: u32,
    pub text: *const c_char,
    pub items: *const brevet_value,
}

/// An event's field, an argument, an answer or a report. All zeroes are nil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct brevet_value {
    pub kind: brevet_kind,
    pub count: u32,
    pub r#as: brevet_payload,
}

impl brevet_value {
    pub(crate) const NIL: Self = Self::scalar(BREVET_NIL);

    #[inline]
    pub(crate) fn of_unit(unit: UnitId) -> Self {
        let mut value = Self::scalar(BREVET_UNIT);
        value.r#as.id = unit.0;
        value
    }

    /// With all of its payload set, so that a caller may compare or copy it as bytes.
    const fn scalar(kind: brevet_kind) -> Self {
        Self {
            kind,
            count: 0,
            r#as: brevet_payload { number: 0.0 },
        }
    }
}

pub type Values = SmallVec<[Value; 8]>;

/// Copies a caller's values, up to the limits.
struct Reader<'a> {
    name: &'a str,
    values_left: usize,
}

impl Reader<'_> {
    /// # Safety
    /// The value is as its `kind` says, all the way down.
    #[inline(always)]
    unsafe fn read(&mut self, value: &brevet_value, depth: usize) -> Result<Value, Error> {
        // SAFETY: the kind says which member is set, and any bits are valid for each of these.
        Ok(unsafe {
            match value.kind {
                BREVET_NIL => Value::Nil,
                BREVET_BOOL => Value::Bool(value.r#as.flag != 0),
                BREVET_NUMBER => Value::Number(value.r#as.number),
                BREVET_UNIT => Value::Unit(UnitId(value.r#as.id)),
                BREVET_HOUSE => Value::House(HouseId(value.r#as.id)),
                _ => self.read_pointer(value, depth)?,
            }
        })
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
        let all: Result<Vec<_>, _> = unsafe {
            let all = items(value.r#as.items, size, name)?.iter();
            all.map(|it| self.read(it, depth + 1)).collect()
        };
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
    let mut reader = Reader {
        name,
        values_left: MOST_VALUES,
    };
    match value.is_null() {
        true => Ok(Value::Nil),
        // SAFETY: as the caller vouches.
        false => unsafe { reader.read(one(value, name)?, 0) },
    }
}

/// # Safety
/// `first` is null, or points at `count` values that are as their kinds say.
#[inline(always)]
pub unsafe fn read_all(
    first: *const brevet_value,
    count: usize,
    name: &str,
    all: &mut Values,
) -> Result<(), Error> {
    const MOST: usize = 256;
    if count > MOST {
        return Err(impossible(name, count));
    }
    let mut reader = Reader {
        name,
        values_left: MOST_VALUES,
    };
    // SAFETY: as the caller vouches.
    unsafe {
        for value in items(first, count, name)? {
            // The usual kinds are written in place: by way of a `Result`, the copy stalls the processor.
            match value.kind {
                BREVET_NUMBER => all.push(Value::Number(value.r#as.number)),
                BREVET_UNIT => all.push(Value::Unit(UnitId(value.r#as.id))),
                _ => all.push(reader.read(value, 0)?),
            }
        }
    }
    Ok(())
}

/// Owns what the values that it has written point at.
#[derive(Default)]
pub struct Storage {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<brevet_value>>,
}

// SAFETY: its pointers lead only into its own buffers, which move with it.
unsafe impl Send for Storage {}

impl Storage {
    #[inline(always)]
    pub fn write(&mut self, value: &Value) -> brevet_value {
        let mut out = brevet_value::NIL;
        match value {
            Value::Bool(flag) => (out.kind, out.r#as.flag) = (BREVET_BOOL, (*flag).into()),
            Value::Number(number) => (out.kind, out.r#as.number) = (BREVET_NUMBER, *number),
            Value::Unit(unit) => out = brevet_value::of_unit(*unit),
            Value::House(house) => (out.kind, out.r#as.id) = (BREVET_HOUSE, house.0),
            _ => out = self.write_pointer(value),
        }
        out
    }

    fn write_pointer(&mut self, value: &Value) -> brevet_value {
        match value {
            Value::Text(text) => self.text(BREVET_TEXT, text),
            Value::Type(id) => self.text(BREVET_TYPE, id),
            Value::List(items) => self.list(items),
            Value::Table(table) => {
                let mut pairs = Vec::new();
                for (key, value) in table.iter() {
                    let key = match key {
                        Key::Index(index) => (*index).into(),
                        name => name.to_string().into(),
                    };
                    pairs.extend([self.write(&key), self.write(value)]);
                }
                self.keep(BREVET_TABLE, pairs.len() / 2, pairs)
            }
            _ => brevet_value::NIL,
        }
    }

    pub fn text(&mut self, kind: brevet_kind, text: &str) -> brevet_value {
        let (mut out, bytes) = (
            brevet_value::scalar(kind),
            [text.as_bytes(), b"\0"].concat(),
        );
        (out.count, out.r#as.text) = (text.len() as u32, bytes.as_ptr().cast());
        self.texts.push(bytes);
        out
    }

    fn list(&mut self, items: &[Value]) -> brevet_value {
        let items = Vec::from_iter(items.iter().map(|it| self.write(it)));
        self.keep(BREVET_LIST, items.len(), items)
    }

    fn keep(&mut self, kind: brevet_kind, count: usize, items: Vec<brevet_value>) -> brevet_value {
        let mut out = brevet_value::scalar(kind);
        if count > 0 {
            (out.count, out.r#as.items) = (count as u32, items.as_ptr());
            self.lists.push(items);
        }
        out
    }
}

/// Some values in a row, with what they point at.
#[derive(Default)]
pub struct Row {
    pub values: SmallVec<[brevet_value; 4]>,
    storage: Storage,
}

impl Row {
    #[inline]
    pub fn fill(&mut self, values: &[Value]) {
        self.values.clear();
        self.storage.texts.clear();
        self.storage.lists.clear();
        values
            .iter()
            .for_each(|it| self.values.push(self.storage.write(it)));
    }
}

/// The values that callers have yet to free, by the address that each points at.
static GIVEN: Mutex<BTreeMap<usize, Storage>> = Mutex::new(BTreeMap::new());

/// 0 if it points at nothing.
fn address(value: &brevet_value) -> usize {
    match value.kind {
        // SAFETY: these kinds have set a pointer, which is not followed.
        BREVET_TEXT | BREVET_TYPE | BREVET_LIST | BREVET_TABLE => unsafe { value.r#as.text }.addr(),
        _ => 0,
    }
}

/// Hands a value over to the caller.
pub fn give(out: Out<brevet_value>, value: impl Into<Value>) {
    let mut storage = Storage::default();
    let value = storage.write(&value.into());
    if address(&value) != 0 {
        GIVEN.lock().insert(address(&value), storage);
    }
    out.put(value);
}

/// Frees a value that a function has given you to own, with all that is inside it, and makes it nil. Null,
/// and a value that points at nothing, are no error. Any other that is not yours is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_value_free(value: *mut brevet_value) -> brevet_status {
    run(|| {
        // SAFETY: the header demands that it is null or a value.
        let Some(value) = (unsafe { value.as_mut() }) else {
            return Ok(());
        };
        if address(value) != 0 && GIVEN.lock().remove(&address(value)).is_none() {
            return Err(Error::usage(
                "this value has been freed, or is a part of another, or is not the library's",
            ));
        }
        *value = brevet_value::NIL;
        Ok(())
    })
}
