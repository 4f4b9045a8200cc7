//! Makes the values that a caller is lent or given.

use std::collections::BTreeMap;

use brevet::{Key, Value};
use brevet_bridge::Error;
use parking_lot::Mutex;
use smallvec::SmallVec;

use super::*;
use crate::pointers::Out;
use crate::status::{brevet_status, run};

/// Owns what the values that it has written point at.
#[derive(Default)]
pub struct Storage {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<brevet_value>>,
}

// SAFETY: its pointers lead only into its own buffers, which move with it.
unsafe impl Send for Storage {}

impl Storage {
    #[inline(never)]
    pub fn write(&mut self, value: &Value) -> brevet_value {
        let mut out = brevet_value::NIL;
        match value {
            Value::Bool(flag) => (out.kind, out.r#as.flag) = (BREVET_BOOL, (*flag).into()),
            Value::Number(number) => out = brevet_value::of_number(*number),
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
        for value in values {
            match value {
                Value::Unit(unit) => self.values.push(brevet_value::of_unit(*unit)),
                Value::Number(number) => self.values.push(brevet_value::of_number(*number)),
                _ => self.values.push(self.storage.write(value)),
            }
        }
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
