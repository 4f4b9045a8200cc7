//! The types that a declaration can name.

use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Base {
    #[default]
    Any,
    Boolean,
    Number,
    /// Cut toward zero as it is handed over.
    Whole,
    /// Keeps its fraction through the `before` handlers, and is cut once after the last.
    Exact,
    /// A duration: whole, and at least 1.
    Ticks,
    String,
    Unit,
    House,
    Type,
    Filter,
    Table,
    Set,
    Stat,
    Status,
    Bonus,
    Meter,
    /// A string or a list of them, which arrives as a list.
    Names,
    /// A unit, or a point, which arrives as a list of x and y.
    Place,
}

/// Each type's name in a declaration, and what an error calls it.
const BASES: [(Base, &str, &str); 19] = [
    (Base::Any, "any", "a value"),
    (Base::Boolean, "boolean", "true or false"),
    (Base::Number, "number", "a number"),
    (Base::Whole, "whole", "a number"),
    (Base::Exact, "exact", "a number"),
    (Base::Ticks, "ticks", "a number of ticks"),
    (Base::String, "string", "a string"),
    (Base::Unit, "unit", "a unit"),
    (Base::House, "house", "a house"),
    (Base::Type, "type", "a unit type or its id"),
    (Base::Filter, "filter", "a filter table"),
    (Base::Table, "table", "a table"),
    (Base::Set, "set", "a table"),
    (Base::Stat, "stat", "a stat's name"),
    (Base::Status, "status", "a status's name"),
    (Base::Bonus, "bonus", "a bonus's name"),
    (Base::Meter, "meter", "a meter's name"),
    (Base::Names, "names", "a name or a list of names"),
    (Base::Place, "place", "a unit or a point `{ x, y }`"),
];

impl Base {
    #[inline(always)]
    fn admits(self, value: &Value) -> bool {
        match self {
            Self::Any => true,
            Self::Unit => value.as_unit().is_some(),
            Self::House => value.as_house().is_some(),
            Self::Type => matches!(value, Value::Type(_)),
            Self::Boolean => value.as_bool().is_some(),
            Self::Number | Self::Whole | Self::Exact | Self::Ticks => value.as_number().is_some(),
            Self::String | Self::Stat | Self::Status | Self::Bonus | Self::Meter => {
                value.as_text().is_some()
            }
            Self::Filter | Self::Table | Self::Set => {
                matches!(value, Value::List(_) | Value::Table(_))
            }
            Self::Names => matches!(value, Value::List(_) | Value::Text(_)),
            Self::Place => matches!(value, Value::List(_) | Value::Unit(_)),
        }
    }

    pub(crate) fn wording(self) -> &'static str {
        BASES
            .iter()
            .find(|(base, ..)| *base == self)
            .map_or("a value", |(.., wording)| wording)
    }
}

/// A type such as `whole`, `unit[]` or `string?`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shape {
    pub base: Base,
    pub list: bool,
    pub optional: bool,
}

impl Shape {
    /// False if a host plainly cannot mean this value.
    #[inline(always)]
    pub(super) fn admits(self, value: &Value) -> bool {
        match value {
            Value::Nil => self.optional,
            _ if self.list => self.admits_list(value),
            _ => self.base.admits(value),
        }
    }

    fn admits_list(self, value: &Value) -> bool {
        matches!(value, Value::List(items) if items.iter().all(|it| self.base.admits(it)))
    }

    /// The error for a value that it does not admit.
    #[cold]
    pub(super) fn refuse(self, what: &str, value: &Value) -> Diagnostic {
        let wanted = self.base.wording();
        match value.items().iter().find(|it| !self.base.admits(it)) {
            Some(item) if self.list => item.mismatch(&format!("each item of {what}"), wanted),
            _ if self.list => value.mismatch(what, "a list"),
            _ if self.base == Base::Type => value.mismatch(what, "a unit type"),
            _ => value.mismatch(what, wanted),
        }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let required = text.strip_suffix('?');
        let single = required.unwrap_or(text).strip_suffix("[]");
        let name = single.or(required).unwrap_or(text);
        let Some((base, ..)) = BASES.iter().find(|(_, known, _)| *known == name) else {
            return Err(Diagnostic::unknown(
                "type",
                name,
                BASES.map(|(_, name, _)| name),
            ));
        };
        Ok(Self {
            base: *base,
            list: single.is_some(),
            optional: required.is_some() || *base == Base::Any,
        })
    }
}
