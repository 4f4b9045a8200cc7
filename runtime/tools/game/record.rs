//! What happened in a match, and how a figure came about.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::{Diagnostic, Key, Location, Notice, Table, Value, View};

/// One thing that happened.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Record {
    /// When.
    pub tick: u64,
    /// What.
    pub notice: Notice,
    /// For an event with a figure, such as a hit: every step that led to it.
    pub account: Vec<Step>,
}

/// One step in working out a figure.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Which sort of step, such as `firepower` or `handler`.
    pub step: String,
    /// Why, for people.
    pub detail: String,
    /// What it does to the figure before it, in order.
    pub operations: Vec<Operation>,
    /// The same for people, as in `× 50%, rounded down`.
    pub working: String,
    /// The figure after it.
    pub value: f64,
    /// The bonus or rule behind it.
    pub bonus: Option<String>,
    /// That one's line.
    pub location: Option<Location>,
}

/// What a [`Step`] does to a figure.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "op", content = "by", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Operation {
    /// Starts from this figure.
    Start(f64),
    /// Adds this.
    Add(f64),
    /// Adds the first, as a percentage of the second.
    AddPercentOf(f64, f64),
    /// Multiplies by this.
    Times(f64),
    /// Takes this percentage.
    Percent(f64),
    /// Divides by this.
    Divide(f64),
    /// Toward zero.
    RoundDown,
    /// Halves go away from zero.
    RoundNearest,
    /// Raises it to this.
    AtLeast(f64),
    /// Lowers it to this.
    AtMost(f64),
}

/// About how much memory a value takes, if it shares none.
pub(crate) fn bytes_of(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::Text(text) => text.len(),
            Value::List(items) => items.iter().map(bytes_of).sum(),
            Value::Table(table) => bytes_of_table(table),
            _ => 0,
        }
}

pub(crate) fn bytes_of_table(table: &Table) -> usize {
    let key_bytes = |key: &Key| {
        size_of::<Key>()
            + if let Key::Name(name) = key {
                name.len()
            } else {
                0
            }
    };
    table
        .iter()
        .map(|(key, it)| key_bytes(key) + bytes_of(it))
        .sum()
}

impl Record {
    /// One with no account.
    pub fn new(tick: u64, notice: Notice) -> Self {
        Self {
            tick,
            notice,
            account: Vec::new(),
        }
    }

    /// Cuts it down to a few kilobytes, for keeping thousands. Prints and problems are so already.
    pub(crate) fn abridge(&mut self) {
        const FIELD_BYTES: usize = 4096;
        const FIELDS: usize = 64;
        const STEPS: usize = 64;
        if let Notice::Event { fields, .. } = &mut self.notice
            && bytes_of_table(fields) > FIELD_BYTES
        {
            let mut room = FIELD_BYTES;
            let kept = fields.iter().take(FIELDS).map(|(key, value)| {
                let left = room.checked_sub(bytes_of(value) - size_of::<Value>());
                room = left.unwrap_or(room);
                (
                    key.clone(),
                    left.map_or_else(|| "(too large to keep)".into(), |_| value.clone()),
                )
            });
            *fields = kept.collect();
        }
        if self.account.len() > STEPS {
            let cut = STEPS / 2..self.account.len() - STEPS / 2;
            let gap = Step {
                step: "others".to_owned(),
                detail: format!("{} steps, which only the log has", cut.len()),
                value: self.account[cut.end - 1].value,
                ..Step::default()
            };
            self.account.splice(cut, [gap]);
            self.account.shrink_to_fit();
        }
    }

    /// Its line in a log, if it belongs in one.
    pub(crate) fn to_json(&self, view: &View) -> Option<Json> {
        let problem = |bonus: Option<&str>, problem: &Diagnostic| {
            let mut fields = json!({ "bonus": bonus });
            if let (Some(fields), Json::Object(more)) = (fields.as_object_mut(), json!(problem)) {
                fields.extend(more);
            }
            fields
        };
        let (event, fields) = match &self.notice {
            Notice::Event {
                name,
                cause,
                fields,
                ..
            } => {
                let fields = fields
                    .iter()
                    .map(|(key, value)| (key.to_string(), view.json(value)));
                let cause = ("cause".to_owned(), json!(cause));
                (&**name, std::iter::once(cause).chain(fields).collect())
            }
            Notice::Print { bonus, text, .. } => ("print", json!({ "bonus": bonus, "text": text })),
            Notice::Warning(warning) => {
                let mut fields = problem(None, warning);
                fields["text"] = json!(warning.message);
                ("warning", fields)
            }
            Notice::Failed {
                bonus, diagnostic, ..
            } => ("script_error", problem(Some(bonus), diagnostic)),
            Notice::SwitchedOff {
                bonus, diagnostic, ..
            } => ("switched_off", problem(Some(bonus), diagnostic)),
            _ => return None,
        };
        let mut line = Map::from_iter([
            ("tick".into(), json!(self.tick)),
            ("event".into(), json!(event)),
        ]);
        if let Json::Object(fields) = fields {
            for (key, value) in fields {
                // A pack's own event cannot pass for another, or for one at another tick.
                line.entry(key).or_insert(value);
            }
        }
        if !self.account.is_empty() {
            line.insert("account".into(), json!(self.account));
        }
        Some(line.into())
    }
}
