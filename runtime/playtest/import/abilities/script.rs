//! The text of `abilities.lua`: grants, in a paragraph for each bonus.

use std::collections::BTreeMap;

use crate::import::lua::{string, table};
use crate::import::roster::Kind;
use crate::import::units::Unit;

/// A param's name, and its value as Lua.
pub type Param = (&'static str, String);

#[derive(Default)]
pub struct Script {
    paragraphs: BTreeMap<&'static str, String>,
}

impl Script {
    pub fn line(&mut self, bonus: &'static str, line: &str) {
        *self.paragraphs.entry(bonus).or_default() += &format!("{line}\n");
    }

    pub fn grant(&mut self, bonus: &'static str, id: &str, params: &[Param]) {
        let with = match params {
            [] => String::new(),
            _ => format!(", with = {}", table(params)),
        };
        let line = format!("grant(\"std.{bonus}\", {{ to = {}{with} }})", string(id));
        self.line(bonus, &line);
    }

    /// Grants a bonus, and tunes the params that differ for the elite, if the type can become that.
    pub fn grant_by_rank(&mut self, bonus: &'static str, unit: &Unit, params: [Vec<Param>; 2]) {
        let [usual, mut elite] = params;
        self.grant(bonus, unit.id, &usual);
        elite.retain(|it| !usual.contains(it));
        let is_trainable = match unit.kind {
            Kind::Structure => unit.tags.contains("trainable"),
            _ => !unit.tags.contains("untrainable"),
        };
        if is_trainable && !elite.is_empty() {
            let (id, with) = (string(unit.id), table(&elite));
            let line = format!("tune(\"std.{bonus}\", {{ to = {id}, rank = 2, with = {with} }})");
            self.line(bonus, &line);
        }
    }

    pub fn grants(&self, bonus: &str) -> bool {
        self.paragraphs.contains_key(bonus)
    }

    /// `None` if nothing is granted.
    pub fn text(self) -> Option<String> {
        let heading = "-- What some types can do. Times are in ticks and distances in cells.\n";
        let body: String = self
            .paragraphs
            .values()
            .map(|it| format!("\n{it}"))
            .collect();
        (!body.is_empty()).then(|| format!("{heading}{body}"))
    }
}
