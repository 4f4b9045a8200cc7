//! One declared name, and the TOML that declares it.

use serde::Deserialize;

use super::{Base, Shape};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// What sort of name an [`Entry`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntryKind {
    /// Read as `unit.hp`.
    Field,
    /// Asked as `unit:nearby(3)`.
    Query,
    /// Ordered as `unit:heal(5)`.
    Command,
    /// Modified in a bonus's `stats`.
    Stat,
    /// Put on a unit with `add_status`.
    Status,
    /// Heard in a definition's `before` or `on`.
    Event,
}

/// One name of a [`Vocabulary`](crate::Vocabulary), described for tools that write references and
/// editor types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What sort of name it is.
    pub kind: EntryKind,
    /// The name. Fields, queries and commands start with `unit.`, `house.`, `type.` or `world.`.
    pub name: String,
    /// One line for people.
    pub doc: String,
    /// The type of a field or of a query's answer, as declared; empty for the rest.
    pub type_name: String,
    /// An event's fields, or the arguments of a query or command.
    pub fields: Vec<Field>,
    /// For an event: each field whose unit's bonuses hear it, with the name they hear it by.
    pub heard_by: Vec<(String, String)>,
    /// Whether an event has `before` handlers.
    pub before: bool,
    /// A stat's base where the host gives none.
    pub default: Option<f64>,
    pub(crate) shape: Shape,
    pub(crate) one_of: Vec<String>,
    pub(crate) builtin: bool,
    pub(crate) hot: bool,
    pub(crate) kept: bool,
    pub(crate) spawns: bool,
    pub(crate) acts_on: Option<String>,
    /// The index inside the id that the host was given.
    pub(crate) id: Option<usize>,
    /// How many of an event's fields the host passes.
    pub(crate) passed: usize,
}

/// An event's field, or an argument of a query or command.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type, as declared.
    #[serde(rename = "type")]
    pub type_name: String,
    /// One line for people.
    pub doc: String,
    /// Whether `before` handlers may set it.
    #[serde(default)]
    pub writable: bool,
    /// Whether only `on` handlers see it.
    #[serde(default)]
    pub afterwards: bool,
    /// Whether scripts pass this argument by name, in a table after the others.
    #[serde(default)]
    pub named: bool,
    /// The table of `world.data` in which a string must be a key.
    pub(crate) data: Option<String>,
    /// All that a string can be, for the lints.
    #[serde(default)]
    pub(crate) one_of: Vec<String>,
    /// Whether the runtime keeps this argument of a host's command for itself.
    #[serde(default)]
    pub(crate) builtin: bool,
    /// Whether this unit must not be the one that the command is called on.
    #[serde(default)]
    pub(crate) other: bool,
    #[serde(skip)]
    pub(crate) shape: Shape,
}

impl Field {
    pub(crate) fn new(name: &str, type_name: &str) -> Result<Self, Diagnostic> {
        Ok(Self {
            name: name.to_owned(),
            type_name: type_name.to_owned(),
            doc: String::new(),
            writable: false,
            afterwards: false,
            named: false,
            data: None,
            one_of: Vec::new(),
            builtin: false,
            other: false,
            shape: Shape::parse(type_name)?,
        })
    }

    /// Whether a host may pass this value for it.
    #[inline(always)]
    pub fn admits(&self, value: &Value) -> bool {
        self.shape.admits(value)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Declaration {
    doc: String,
    r#type: String,
    #[serde(alias = "args")]
    fields: Vec<Field>,
    heard_by: toml::Table,
    before: bool,
    default: Option<f64>,
    one_of: Vec<String>,
    builtin: bool,
    /// A unit's word that houses have too.
    houses_too: bool,
    hot: bool,
    kept: bool,
    spawns: bool,
    acts_on: Option<String>,
}

pub(crate) const SECTIONS: [(&str, EntryKind); 6] = [
    ("fields", EntryKind::Field),
    ("queries", EntryKind::Query),
    ("commands", EntryKind::Command),
    ("stats", EntryKind::Stat),
    ("statuses", EntryKind::Status),
    ("events", EntryKind::Event),
];

pub(super) fn parse(text: &str) -> Result<Vec<Entry>, String> {
    let sections: toml::Table = toml::from_str(text).map_err(|error| error.to_string())?;
    let mut entries = Vec::new();
    for (section, declarations) in sections {
        let Some((_, kind)) = SECTIONS.iter().find(|(name, _)| *name == section) else {
            let known = SECTIONS.map(|(name, _)| name);
            return Err(Diagnostic::unknown("vocabulary table", &section, known).to_string());
        };
        let toml::Value::Table(declarations) = declarations else {
            return Err(format!("`{section}` must be a table"));
        };
        for (name, declaration) in declarations {
            let entry = declaration
                .try_into()
                .map_err(|error: toml::de::Error| error.to_string());
            let declared =
                |it: Declaration| Ok((it.houses_too, Entry::declared(*kind, &name, it)?));
            let (houses_too, entry) = (entry.and_then(declared))
                .map_err(|error| format!("in the declaration of `{name}`: {error}"))?;
            entries.extend(houses_too.then(|| Entry {
                name: format!("house.{}", entry.member()),
                ..entry.clone()
            }));
            entries.push(entry);
        }
    }
    Ok(entries)
}

impl Entry {
    /// An event that a pack declares.
    pub(crate) fn event(name: &str, fields: Vec<Field>, heard_by: Vec<(String, String)>) -> Self {
        let declaration = Declaration {
            fields,
            before: true,
            ..Declaration::default()
        };
        Self {
            heard_by,
            ..Self::new(EntryKind::Event, name, declaration)
        }
    }

    /// A stat that a pack declares.
    pub(crate) fn stat(name: &str, default: f64) -> Self {
        let declaration = Declaration {
            default: Some(default),
            ..Declaration::default()
        };
        Self::new(EntryKind::Stat, name, declaration)
    }

    fn new(kind: EntryKind, name: &str, declaration: Declaration) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            doc: declaration.doc,
            type_name: declaration.r#type,
            passed: declaration.fields.len(),
            before: declaration.before || declaration.fields.iter().any(|field| field.writable),
            fields: declaration.fields,
            heard_by: Vec::new(),
            default: declaration.default,
            shape: Shape::default(),
            one_of: declaration.one_of,
            builtin: declaration.builtin,
            hot: declaration.hot,
            kept: declaration.kept,
            spawns: declaration.spawns,
            acts_on: declaration.acts_on,
            id: None,
        }
    }

    fn declared(kind: EntryKind, name: &str, mut declaration: Declaration) -> Result<Self, String> {
        let heard_by = std::mem::take(&mut declaration.heard_by);
        let mut entry = Self::new(kind, name, declaration);
        for (field, heard) in heard_by {
            let heard = heard.as_str().ok_or("`heard_by` maps fields to names")?;
            entry.heard_by.push((field, heard.to_owned()));
        }
        let shape = |text: &str| Shape::parse(text).map_err(|error| error.to_string());
        if !entry.type_name.is_empty() {
            entry.shape = shape(&entry.type_name)?;
        }
        for field in &mut entry.fields {
            field.shape = shape(&field.type_name)?;
        }
        Ok(entry)
    }

    /// Checks an entry of the host's own.
    pub(super) fn check(&self) -> Result<(), String> {
        use EntryKind::{Command, Field, Query};
        let is_unit = |name: &String| {
            self.field(name)
                .is_some_and(|at| self.fields[at].shape.base == Base::Unit)
        };
        let repeated = |(at, field): (usize, &self::Field)| self.field(&field.name) != Some(at);
        let fault = if self.builtin {
            "only the runtime's own entries are `builtin`"
        } else if matches!(self.kind, Field | Query | Command)
            && !["unit", "house", "world"].contains(&self.owner())
        {
            "the name must start with `unit.`, `house.` or `world.`"
        } else if matches!(self.kind, Field | Query) && self.type_name.is_empty() {
            "it needs a `type`"
        } else if self.hot
            && (self.shape.list
                || !matches!(self.shape.base, Base::Boolean | Base::Number | Base::Whole))
        {
            "only a number or a boolean can be `hot`"
        } else if !self
            .heard_by
            .iter()
            .map(|(field, _)| field)
            .chain(&self.acts_on)
            .all(is_unit)
        {
            "`heard_by` and `acts_on` must name fields of type `unit`"
        } else if self.fields.iter().enumerate().any(repeated) {
            "two of its fields have one name"
        } else {
            return Ok(());
        };
        Err(format!("in the declaration of `{}`: {fault}", self.name))
    }

    pub(super) fn extend(&mut self, more: Self) -> Result<(), String> {
        if self.id.is_some() || self.builtin || more.fields.is_empty() {
            return Err(format!(
                "`{}` is already declared: choose another name, or only add fields to it, before opting in",
                self.name
            ));
        }
        self.before |= more.before;
        self.fields.extend(more.fields);
        self.passed = self.fields.len();
        self.heard_by.extend(more.heard_by);
        self.check()
    }

    /// All of it that decides how scripts behave: not its words for people, nor the host's order.
    pub(crate) fn signature(&self) -> String {
        let fields = self.fields.iter().enumerate().map(|(place, it)| {
            let flags = [
                it.writable,
                it.afterwards,
                it.named,
                it.other,
                place < self.passed,
            ];
            serde_json::json!([it.name, it.type_name, it.data, flags]).to_string()
        });
        let mut fields: Vec<_> = fields.collect();
        if self.kind == EntryKind::Event {
            fields.sort();
        }
        let (kind, flags) = (self.kind as u8, [self.before, self.kept, self.spawns]);
        let rest = (&self.heard_by, self.default, &self.acts_on);
        serde_json::json!([kind, self.name, self.type_name, fields, flags, rest]).to_string()
    }

    /// Those of its fields that scripts get, in the host's order: it need not pass all of an event's.
    #[inline]
    pub fn passed_fields(&self) -> &[Field] {
        &self.fields[..self.passed]
    }

    /// Of a command: the declarations of the `args` that the host gets after the unit or house. The
    /// others, such as `rank` in `world.spawn`, are the runtime's own.
    pub fn host_args(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|it| !it.builtin)
    }

    /// Checks the values that a host passes for this event, `before` it acts or afterwards.
    ///
    /// # Errors
    /// The first that is missing, or is not of its field's type.
    pub fn check_fields(&self, before: bool, values: &[Value]) -> Result<(), Box<Diagnostic>> {
        for (place, field) in self.passed_fields().iter().enumerate() {
            let value = values.get(place).unwrap_or(&Value::Nil);
            if !(field.admits(value) || before && field.afterwards) {
                return Err(self.refuse(Some(field), value));
            }
        }
        Ok(())
    }

    /// Checks a host's answer to this field or query.
    ///
    /// # Errors
    /// If it is not of the declared type.
    #[inline(always)]
    pub fn check_answer(&self, answer: &Value) -> Result<(), Box<Diagnostic>> {
        match self.shape.admits(answer) {
            true => Ok(()),
            false => Err(self.refuse(None, answer)),
        }
    }

    #[cold]
    fn refuse(&self, field: Option<&Field>, value: &Value) -> Box<Diagnostic> {
        let what = format!("the game's `{}`", self.name);
        Box::new(match field {
            Some(field) => (field.shape).refuse(&format!("`{}` of {what}", field.name), value),
            None => self.shape.refuse(&what, value),
        })
    }

    pub(crate) fn field(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The `unit` of `unit.heal`.
    pub(crate) fn owner(&self) -> &str {
        self.name.split_once('.').map_or("", |(owner, _)| owner)
    }

    /// The `heal` of `unit.heal`.
    pub(crate) fn member(&self) -> &str {
        self.name
            .split_once('.')
            .map_or(&self.name, |(_, member)| member)
    }
}
