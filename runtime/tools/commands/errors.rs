//! The failures of packs. A handler's is reported once, and counted.

use std::process::ExitCode;

use crate::{Diagnostic, Error, Notice};
use serde::Serialize;

use crate::tools::battle::Battle;
use crate::tools::game::Record;
use crate::tools::terminal;
use crate::tools::views::Views;
use crate::tools::words::{count, printed};

/// A way in which a handler failed, and how often.
#[derive(Clone, Serialize)]
pub struct HandlerError {
    pub bonus: String,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    pub count: u64,
}

impl HandlerError {
    pub fn all_in(battle: &Battle) -> impl Iterator<Item = Self> {
        battle.runtime().failures().iter().map(|failure| Self {
            bonus: failure.bonus.to_string(),
            diagnostic: failure.diagnostic.clone(),
            count: failure.count,
        })
    }

    /// Adds it to a list in which each failure stands once.
    pub fn add_to(self, errors: &mut Vec<Self>) {
        let same = |it: &&mut Self| it.bonus == self.bonus && it.diagnostic == self.diagnostic;
        match errors.iter_mut().find(same) {
            Some(known) => known.count += self.count,
            None => errors.push(self),
        }
    }

    pub fn report(&self) {
        terminal::report(&blame(&self.bonus, &self.diagnostic));
    }

    pub fn report_count(&self) {
        let times = count(self.count as usize, "time");
        terminal::say(format!("`{}` failed {times}", self.bonus));
    }
}

/// A handler's failure, under the name of its bonus.
pub fn blame(bonus: &str, diagnostic: &Diagnostic) -> Diagnostic {
    let mut named = diagnostic.clone();
    if !named.message.contains(bonus) {
        named.message = format!("`{bonus}` failed: {}", named.message);
    }
    named
}

/// Writes to standard error what a script printed, warned of or failed with.
pub fn report(record: &Record) {
    match &record.notice {
        Notice::Print { bonus, text, .. } => terminal::say(format!("{bonus}: {}", printed(text))),
        Notice::Warning(warning)
        | Notice::SwitchedOff {
            diagnostic: warning,
            ..
        } => terminal::report(warning),
        Notice::Failed {
            bonus, diagnostic, ..
        } => terminal::report(&blame(bonus, diagnostic)),
        _ => {}
    }
}

/// Passes on how a command went. Under `--json`, packs that do not load get the document of `check`.
pub fn documented(json: bool, outcome: anyhow::Result<ExitCode>) -> anyhow::Result<ExitCode> {
    if let (true, Err(error)) = (json, &outcome)
        && let Some(Error::Pack(problems)) = error.downcast_ref()
    {
        let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|it| it.is_error());
        let document = serde_json::json!({ "ok": false, "errors": errors, "warnings": warnings });
        terminal::print(format!("{document:#}"));
    }
    outcome
}
