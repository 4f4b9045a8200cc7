//! Records and scripts' values as the JSON of a log.

use brevet::{Diagnostic, Notice, Value};
use serde_json::{Map, Value as Json, json};

use super::Battle;
use crate::arena::record::Record;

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

impl Battle {
    /// A script's value as plain JSON: units by id, houses by name, whole numbers without a point.
    pub fn json(&self, value: &Value) -> Json {
        match value {
            Value::Bool(flag) => json!(flag),
            Value::Number(number) if (*number as i64) as f64 == *number => json!(*number as i64),
            Value::Number(number) => json!(number),
            Value::Text(text) | Value::Type(text) => json!(text),
            Value::Unit(unit) => json!(unit),
            Value::House(house) if self.world.has_house(*house) => json!(self.world[*house].name),
            Value::List(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Table(table) => table
                .iter()
                .map(|(key, it)| (key.to_string(), self.json(it)))
                .collect(),
            _ => Json::Null,
        }
    }
}
