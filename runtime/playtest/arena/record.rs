//! What happened in a battle, and the step-by-step accounts of hits and prices.

use brevet::{Diagnostic, Location, Notice};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use super::Battle;

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Record {
    pub tick: u64,
    pub notice: Notice,
    /// For a hit: every step from the weapon's damage to the hit points lost.
    pub account: Vec<Step>,
}

/// One step in working out a figure.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// Which sort of step, such as `firepower` or `handler`.
    pub step: String,
    /// For people.
    pub detail: String,
    /// The figure after it.
    pub value: f64,
    /// The bonus or rule behind it.
    pub bonus: Option<String>,
    pub location: Option<Location>,
}

impl Step {
    /// A step of the arena's own.
    pub(super) fn new(step: &str, detail: impl Into<String>, value: f64) -> Self {
        Self {
            step: step.into(),
            detail: detail.into(),
            value,
            bonus: None,
            location: None,
        }
    }
}

impl Record {
    /// Its line in a log, if it belongs in one.
    pub fn to_json(&self, battle: &Battle) -> Option<Json> {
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
                    .map(|(key, value)| (key.to_string(), battle.json(value)));
                let cause = ("cause".to_owned(), json!(cause));
                (&**name, std::iter::once(cause).chain(fields).collect())
            }
            Notice::Print { bonus, text, .. } => ("print", json!({ "bonus": bonus, "text": text })),
            Notice::Warning(warning) => ("warning", problem(None, warning)),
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
