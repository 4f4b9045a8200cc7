//! What happened in a battle.

use brevet::{Diagnostic, Notice};
use serde_json::{Map, Value as Json, json};

use super::{Battle, Step};

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Record {
    pub tick: u64,
    pub notice: Notice,
    /// For a hit: every step from the weapon's damage to the hit points lost.
    pub account: Vec<Step>,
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
