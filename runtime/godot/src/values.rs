//! Variants to values and back. In GDScript a unit, a house and a number are all ints, so the type
//! that a word declares tells them apart. The bridge refuses whatever then does not fit.

use brevet::{Diagnostic, Entry, Field, HouseId, Key, Table, UnitId, Value};
use brevet_bridge::{DEEPEST, Error, MOST_VALUES};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;

/// The type of what has no declaration.
pub const ANY: &str = "any";
/// Above it, Lua's numbers skip whole ones.
const MOST_EXACT: u64 = 1 << 53;

/// A unit or a house, for where a plain int would be taken for something else.
///
/// [method Brevet.as_unit] and [method Brevet.as_house] make one.
#[derive(GodotClass)]
#[class(no_init)]
pub struct BrevetHandle {
    pub value: Value,
}

/// The `unit` of `unit[]?`.
fn base(type_name: &str) -> &str {
    type_name.trim_end_matches(['?', '[', ']'])
}

pub fn described(given: &Variant) -> String {
    match given.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::OBJECT => "an Object".into(),
        other => format!(
            "a value of the type {}",
            godot::global::type_string(other.ord.into())
        ),
    }
}

pub fn text(given: &Variant) -> Option<String> {
    let is_text = matches!(
        given.get_type(),
        VariantType::STRING | VariantType::STRING_NAME
    );
    is_text.then(|| given.stringify().to_string())
}

/// An int as a count or an id.
pub fn count<T: TryFrom<i64>>(what: &str, number: i64) -> Result<T, Error> {
    T::try_from(number).map_err(|_| Error::usage(format!("{number} is out of range for {what}")))
}

pub fn unit_id(id: i64) -> Result<UnitId, Error> {
    count("a unit", id).map(UnitId)
}

pub fn house_id(id: i64) -> Result<HouseId, Error> {
    count("a house", id).map(HouseId)
}

pub fn read(given: &Variant, type_name: &str) -> Result<Value, Error> {
    Reader::default().read(given, base(type_name), 0)
}

/// Counts the values of one call.
#[derive(Default)]
struct Reader {
    values: usize,
}

impl Reader {
    fn read(&mut self, given: &Variant, base: &str, depth: usize) -> Result<Value, Error> {
        self.values += 1;
        if depth > DEEPEST || self.values > MOST_VALUES {
            return Err(Error::usage(format!(
                "a value may hold {MOST_VALUES} others, {DEEPEST} deep: does this one hold itself?"
            )));
        }
        Ok(match given.get_type() {
            VariantType::NIL => Value::Nil,
            VariantType::BOOL => given.to::<bool>().into(),
            VariantType::FLOAT => given.to::<f64>().into(),
            VariantType::INT => match (given.to::<i64>(), base) {
                (id, "unit" | "place") => unit_id(id)?.into(),
                (id, "house") => house_id(id)?.into(),
                (number, _) if number.unsigned_abs() <= MOST_EXACT => number.into(),
                (number, _) => return Err(Error::usage(format!("{number} is too large for Lua"))),
            },
            VariantType::STRING | VariantType::STRING_NAME => match given.stringify().to_string() {
                id if base == "type" => Value::Type(id.to_lowercase().into()),
                text => text.into(),
            },
            VariantType::VECTOR2 => Value::from_iter(given.to::<Vector2>().to_array()),
            VariantType::VECTOR2I => Value::from_iter(given.to::<Vector2i>().to_array()),
            VariantType::DICTIONARY => self.table(&given.to(), depth)?.into(),
            _ => match items(given) {
                Some(items) => {
                    let base = if base == "place" { ANY } else { base };
                    let items = items
                        .iter_shared()
                        .map(|it| self.read(&it, base, depth + 1));
                    items.collect::<Result<_, _>>()?
                }
                None => match given.try_to::<Gd<BrevetHandle>>() {
                    Ok(handle) => handle.bind().value.clone(),
                    Err(_) => {
                        let given = described(given);
                        return Err(Error::usage(format!("scripts cannot be given {given}")));
                    }
                },
            },
        })
    }

    fn table(&mut self, given: &AnyDictionary, depth: usize) -> Result<Table, Error> {
        let entry = |(key, value): (Variant, Variant)| {
            let name = text(&key).map(|it| Key::Name(it.into()));
            let key = name
                .or_else(|| key.try_to().ok().map(Key::Index))
                .ok_or_else(|| {
                    let key = described(&key);
                    Error::usage(format!("a key must be a String or an int, not {key}"))
                })?;
            Ok((key, self.read(&value, ANY, depth + 1)?))
        };
        given.iter_shared().map(entry).collect()
    }
}

/// The items of any array of numbers or strings, packed or not.
pub fn items(given: &Variant) -> Option<AnyArray> {
    use VariantType as T;
    match given.get_type() {
        T::ARRAY => given.try_to().ok(),
        T::PACKED_INT32_ARRAY
        | T::PACKED_INT64_ARRAY
        | T::PACKED_FLOAT32_ARRAY
        | T::PACKED_FLOAT64_ARRAY
        | T::PACKED_STRING_ARRAY => godot::global::type_convert(given, T::ARRAY.ord.into())
            .try_to()
            .ok(),
        _ => None,
    }
}

/// An event's fields in their order, from a Dictionary by name or an Array in that order.
pub fn read_fields(event: &Entry, given: &Variant) -> Result<Vec<Value>, Error> {
    let (fields, mut reader) = (event.passed_fields(), Reader::default());
    let mut values = vec![Value::Nil; fields.len()];
    if let Some(items) = items(given) {
        values.resize(fields.len().max(items.len()), Value::Nil);
        for (place, item) in items.iter_shared().enumerate() {
            let type_name = fields.get(place).map_or(ANY, |it| &it.type_name);
            values[place] = reader.read(&item, base(type_name), 0)?;
        }
        return Ok(values);
    }
    let named = given.try_to::<AnyDictionary>().map_err(|_| {
        let given = described(given);
        Error::usage(format!(
            "an event's fields must be a Dictionary or an Array, not {given}"
        ))
    })?;
    for (key, item) in named.iter_shared() {
        let (name, names) = (key.to_string(), || fields.iter().map(|it| &it.name));
        let place = names().position(|it| *it == name);
        let place =
            place.ok_or_else(|| Error::usage(Diagnostic::unknown("field", &name, names())))?;
        values[place] = reader.read(&item, base(&fields[place].type_name), 0)?;
    }
    Ok(values)
}

/// A whole number becomes an int, unless it is declared a `number`.
pub fn write(value: &Value, type_name: &str) -> Variant {
    match value {
        Value::Bool(flag) => flag.to_variant(),
        Value::Number(number) => {
            let whole = *number as i64;
            let is_whole = whole as f64 == *number && whole.unsigned_abs() <= MOST_EXACT;
            match is_whole && base(type_name) != "number" {
                true => whole.to_variant(),
                false => number.to_variant(),
            }
        }
        Value::Text(text) | Value::Type(text) => GString::from(&**text).to_variant(),
        Value::Unit(unit) => unit.0.to_variant(),
        Value::House(house) => house.0.to_variant(),
        Value::List(items) => {
            VarArray::from_iter(items.iter().map(|it| write(it, type_name))).to_variant()
        }
        Value::Table(table) => {
            let mut entries = VarDictionary::new();
            for (key, value) in table.iter() {
                let key = match key {
                    Key::Index(index) => index.to_variant(),
                    name => name.to_string().to_variant(),
                };
                entries.set(&key, &write(value, ANY));
            }
            entries.to_variant()
        }
        _ => Variant::nil(),
    }
}

pub fn write_fields<'a>(
    fields: impl IntoIterator<Item = &'a Field>,
    values: &[Value],
) -> VarDictionary {
    let mut named = VarDictionary::new();
    for (field, value) in fields.into_iter().zip(values) {
        named.set(&field.name.to_variant(), &write(value, &field.type_name));
    }
    named
}

/// What a word such as `unit.heal` is called on: `unit`, `house`, or for `world.` nothing.
pub fn receiver(word: &str) -> Option<&str> {
    word.split('.').next().filter(|it| *it != "world")
}
