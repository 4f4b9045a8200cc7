//! A script's values as plain data. The running script pays for them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::convert::{Bridge, key_of};
use crate::core::sandbox::luau::{Item, Slot};
use crate::core::sandbox::{meter, slots};
use crate::core::stored::{BYTES_A_VALUE, KeyRef};
use crate::core::value::Linked;
use crate::packs::error::Diagnostic;
use crate::packs::value::{Key, Value};

/// The overhead of reading one entry of a table, sorting it and keeping it.
const ENTRY: u64 = 16;

/// A value with its size. An error names the key's path, from `root`.
pub(crate) fn import<'a>(
    bridge: &mut impl Bridge<'a>,
    slot: Slot,
    root: &str,
) -> Result<(Value, usize), Diagnostic> {
    let mut reader = Reader::new(bridge, Repeats::Copy);
    Ok((reader.whole(slot, root)?, reader.size))
}

/// The same for a state, in which a table that stands twice stays one.
pub(crate) fn import_state<'a>(
    bridge: &mut impl Bridge<'a>,
    slot: Slot,
    root: &str,
) -> Result<Linked, Diagnostic> {
    let mut reader = Reader::new(bridge, Repeats::Link(Trail::default()));
    let value = reader.whole(slot, root)?;
    Ok(match reader.repeats {
        Repeats::Link(trail) => (value, trail.links.into()),
        _ => (value, [].into()),
    })
}

/// The same for an argument, which also costs fuel by its size.
#[inline]
pub(crate) fn import_argument<'a>(
    bridge: &mut impl Bridge<'a>,
    slot: Slot,
    root: impl FnOnce() -> &'a str,
) -> Result<Value, Diagnostic> {
    let item = bridge.stack().get(slot);
    match item {
        Item::Nil => return Ok(Value::Nil),
        Item::Number(number) if number.is_finite() => return Ok(Value::Number(number + 0.0)),
        _ => {}
    }
    if let Some(handle) = bridge.unit_or_house(item) {
        return Ok(handle);
    }
    let (value, size) = import(bridge, slot, root())?;
    meter::pay(if size > 1 { size as u64 } else { 0 }, 4, 0).map(|()| value)
}

/// A part of a state that lies in `depth` tables, with the overhead that it is yet to be paid.
/// `None` if it has any fault, or a table that has been `seen`.
pub(crate) fn import_part<'a>(
    bridge: &mut impl Bridge<'a>,
    slot: Slot,
    depth: usize,
    seen: &mut FxHashSet<usize>,
) -> Option<(Value, u64)> {
    let mut reader = Reader::new(bridge, Repeats::Refuse(seen));
    reader.open.resize(depth, 0);
    let value = reader.read(slot).ok()?;
    Some((value, reader.overhead))
}

/// What to do about a table that stands twice.
enum Repeats<'s> {
    Copy,
    Link(Trail),
    Refuse(&'s mut FxHashSet<usize>),
}

struct Reader<'b, B> {
    bridge: &'b mut B,
    size: usize,
    overhead: u64,
    /// The addresses of the tables being read, outermost first.
    open: SmallVec<[usize; 8]>,
    repeats: Repeats<'b>,
}

/// Where each table of a state was first met.
#[derive(Default)]
struct Trail {
    /// By address: that of the table around it, and its key there.
    places: FxHashMap<usize, (usize, Key)>,
    links: Vec<(Vec<Key>, Vec<Key>)>,
}

impl Trail {
    /// Notes that a table stands under a key of another. False if it was met before.
    fn meet(&mut self, table: usize, outer: usize, key: &Key) -> bool {
        if let std::collections::hash_map::Entry::Vacant(place) = self.places.entry(table) {
            place.insert((outer, key.clone()));
            return true;
        }
        let later = [self.path(outer), vec![key.clone()]].concat();
        self.links.push((later, self.path(table)));
        false
    }

    fn path(&self, table: usize) -> Vec<Key> {
        let steps =
            std::iter::successors(self.places.get(&table), |(outer, _)| self.places.get(outer));
        let mut path: Vec<_> = steps.map(|(_, key)| key.clone()).collect();
        path.reverse();
        path
    }
}

struct Refusal {
    reason: Reason,
    /// The keys that lead to the fault, innermost first.
    path: Vec<Key>,
}

enum Reason {
    Unfit(String, &'static str),
    TooLarge,
    TooDeep,
    Spent(Diagnostic),
}

fn refuse<T>(reason: Reason) -> Result<T, Box<Refusal>> {
    Err(Box::new(Refusal {
        reason,
        path: Vec::new(),
    }))
}

fn unfit<T>(fault: impl Into<String>, help: &'static str) -> Result<T, Box<Refusal>> {
    refuse(Reason::Unfit(fault.into(), help))
}

const PLAIN: &str = "use booleans, numbers, strings, units, houses and plain tables of those";

impl<'a, 'b, B: Bridge<'a>> Reader<'b, B> {
    fn new(bridge: &'b mut B, repeats: Repeats<'b>) -> Self {
        Self {
            bridge,
            size: 0,
            overhead: 0,
            open: SmallVec::new(),
            repeats,
        }
    }

    fn whole(&mut self, slot: Slot, root: &str) -> Result<Value, Diagnostic> {
        let (stack, len) = (self.bridge.stack(), self.bridge.stack().len());
        let value = self.read(slot);
        stack.truncate(len);
        meter::overhead(self.overhead)?;
        value.map_err(|it| it.into_error(&self.bridge.vm().limits, root))
    }

    fn count(&mut self, size: usize) -> Result<(), Box<Refusal>> {
        self.size += size;
        self.overhead += size as u64;
        match self.size > self.bridge.vm().limits.state_values {
            true => refuse(Reason::TooLarge),
            false => Ok(()),
        }
    }

    fn read(&mut self, slot: Slot) -> Result<Value, Box<Refusal>> {
        let item = self.bridge.stack().get(slot);
        self.plain(item)?.map_or_else(|| self.table(slot), Ok)
    }

    /// `None` for a table that is no handle.
    fn plain(&mut self, item: Item) -> Result<Option<Value>, Box<Refusal>> {
        self.count(1)?;
        Ok(Some(match item {
            Item::Nil => Value::Nil,
            Item::Bool(flag) => Value::Bool(flag),
            Item::Number(number) if number.is_finite() => Value::Number(number + 0.0),
            Item::Number(number) if number.is_nan() => {
                return unfit("is NaN", "look for 0 / 0, or arithmetic on infinity");
            }
            Item::Number(_) => {
                return unfit("is infinite", "look for a division by zero, or `math.huge`");
            }
            Item::Text(text) => Value::Text(self.text(text)?),
            Item::Table(_) => return Ok(self.bridge.handle(item)),
            Item::Object(_) => self.bridge.handle(item).map_or_else(not_plain, Ok)?,
            Item::Other(kind) => return unfit(format!("is a {kind}"), PLAIN),
        }))
    }

    fn text(&mut self, text: &[u8]) -> Result<Arc<str>, Box<Refusal>> {
        self.count(text.len() / BYTES_A_VALUE)?;
        // Other letters are slow to check, and to put in lower case as an id.
        self.overhead += 4 + if text.is_ascii() {
            0
        } else {
            text.len() as u64 / 2
        };
        str::from_utf8(text).map(Arc::from).or_else(|_| {
            unfit(
                "holds text that is not UTF-8",
                "cut strings between characters, not inside one",
            )
        })
    }

    /// A table's entries in the order of their keys, so that every process finds the same fault first.
    fn entries(&mut self, slot: Slot, address: usize) -> Result<Entries<'a>, Box<Refusal>> {
        let (stack, mut entries, mut cursor) = (self.bridge.stack(), Entries::new(), 0);
        let room = (self.bridge.vm().limits.state_values).saturating_sub(self.size);
        self.overhead += ENTRY + slots::count(stack, address) / slots::PER_FUEL;
        while entries.len() <= room && stack.next(slot, &mut cursor) {
            let (key, value) = stack.top_two();
            entries.push((key_of(stack.get(key)), stack.get(value)));
            stack.drop_from(key);
        }
        self.overhead += ENTRY * entries.len() as u64;
        if entries.len() > room {
            return refuse(Reason::TooLarge);
        }
        entries.sort_unstable_by_key(|it| it.0);
        Ok(entries)
    }

    fn table(&mut self, slot: Slot) -> Result<Value, Box<Refusal>> {
        let stack = self.bridge.stack();
        let Item::Table(address) = stack.get(slot) else {
            return not_plain();
        };
        if stack.metatable(slot).is_some() {
            (self.bridge.fill(slot)).or_else(|overrun| refuse(Reason::Spent(overrun)))?;
        }
        // A copy of `self.params` is as good as any plain table.
        if (stack.metatable(slot)).is_some_and(|it| it != self.bridge.vm().params_metatable.address)
        {
            return not_plain();
        }
        let is_repeat =
            matches!(&mut self.repeats, Repeats::Refuse(seen) if seen.contains(&address));
        if is_repeat || self.open.contains(&address) {
            return unfit(
                "is a cycle: it refers to a table that holds it",
                "keep an id or a key instead of the table",
            );
        }
        if let Repeats::Refuse(seen) = &mut self.repeats {
            seen.insert(address);
        }
        if self.open.len() >= self.bridge.vm().limits.state_depth {
            return refuse(Reason::TooDeep);
        }
        let raw = self.entries(slot, address)?;
        self.open.push(address);
        let mut entries = Vec::with_capacity(raw.len());
        for (key, item) in raw {
            let key = match key {
                Some(KeyRef::Index(index)) => Key::Index(index),
                Some(KeyRef::Name(name)) => Key::Name(self.text(name)?),
                None => {
                    return unfit(
                        "has a key that is neither a string nor a whole number",
                        "to key by a unit, use `unit.id`",
                    );
                }
            };
            match self.entry(slot, &key, item) {
                Ok(value) => entries.push((key, value)),
                Err(mut refusal) => {
                    refusal.path.push(key);
                    return Err(refusal);
                }
            }
        }
        self.open.pop();
        Ok(Value::from_sorted(entries))
    }

    /// Reads the `item` that stands under a key of the innermost open table.
    fn entry(&mut self, outer: Slot, key: &Key, item: Item) -> Result<Value, Box<Refusal>> {
        if let Some(value) = self.plain(item)? {
            return Ok(value);
        }
        let is_first = match (&mut self.repeats, item, self.open.last()) {
            (Repeats::Link(trail), Item::Table(table), Some(outer))
                if !self.open.contains(&table) =>
            {
                trail.meet(table, *outer, key)
            }
            _ => true,
        };
        let stack = self.bridge.stack();
        match key {
            Key::Index(index) => stack.push_number(*index as f64),
            Key::Name(name) => stack.push_text(name.as_bytes()),
        }
        stack.raw_get(outer);
        let inner = stack.top();
        // One link stands for all that is inside it.
        let repeats = (!is_first).then(|| std::mem::replace(&mut self.repeats, Repeats::Copy));
        let value = self.table(inner);
        if let Some(repeats) = repeats {
            self.repeats = repeats;
        }
        stack.drop_from(inner);
        value
    }
}

/// A key that plain data cannot have is `None`.
type Entries<'a> = SmallVec<[(Option<KeyRef<'a>>, Item<'a>); 8]>;

fn not_plain<T>() -> Result<T, Box<Refusal>> {
    unfit(
        "is an event, `self`, `world` or a table with a metatable",
        "copy the fields you need into a plain table",
    )
}

impl Refusal {
    fn into_error(self, limits: &crate::core::limits::Limits, root: &str) -> Diagnostic {
        let path = (self.path.iter().rev()).fold(root.to_owned(), |path, key| match key {
            Key::Index(index) => format!("{path}[{index}]"),
            Key::Name(name) => format!("{path}.{name}"),
        });
        let over = |what| meter::stop(Diagnostic::overrun(what));
        match self.reason {
            Reason::Unfit(fault, help) => Diagnostic::error(format!("`{path}` {fault}")).help(help),
            Reason::TooLarge => over(format!(
                "`{root}` holds more than {} values",
                limits.state_values
            )),
            Reason::TooDeep => over(format!(
                "`{path}` is more than {} tables deep",
                limits.state_depth
            )),
            Reason::Spent(overrun) => overrun,
        }
    }
}
