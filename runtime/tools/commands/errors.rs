//! The failures of packs. A handler's is reported once, and counted.

use std::collections::HashMap;
use std::process::ExitCode;

use crate::{Diagnostic, Error, Notice};
use serde::Serialize;

use crate::tools::battle::Battle;
use crate::tools::game::Record;
use crate::tools::terminal::{self, MOST_REPORTED};
use crate::tools::views::Views;
use crate::tools::words::{count, printed};

/// Past so many ways of failing, those of one bonus on one line count as one.
const MOST_WAYS: usize = 1_000;
/// Of one line's warnings, under one version of the code.
const MOST_REPEATS: usize = 10;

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

    /// The same failures, each standing once.
    pub fn merged(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let (mut errors, mut places) = (Vec::<Self>::new(), HashMap::new());
        let mut on_line = HashMap::new();
        for error in all {
            let at = error.diagnostic.location.as_ref().map(ToString::to_string);
            let line = (error.bonus.clone(), at);
            let words = (
                line.clone(),
                error.diagnostic.to_string(),
                error.diagnostic.source_line.clone(),
            );
            let like = on_line.get(&line).filter(|_| errors.len() >= MOST_WAYS);
            if let Some(&place) = places.get(&words).or(like) {
                let known: &mut Self = &mut errors[place];
                known.count += error.count;
            } else {
                places.insert(words, errors.len());
                on_line.entry(line).or_insert(errors.len());
                errors.push(error);
            }
        }
        errors
    }

    /// Says how often each happened, and `in_full` what it was.
    pub fn report_all(errors: &[Self], in_full: bool) {
        for error in errors.iter().take(MOST_REPORTED) {
            if in_full {
                terminal::report(&blame(&error.bonus, &error.diagnostic));
            }
            let times = count(error.count as usize, "time");
            terminal::say(format!("`{}` failed {times}", error.bonus));
        }
        if errors.len() > MOST_REPORTED {
            let more = count(errors.len() - MOST_REPORTED, "more failure");
            terminal::say(format!("Not shown: {more}. --json lists them all."));
        }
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

/// Writes to standard error what scripts print, warn of or fail with, but no flood of problems.
#[derive(Default)]
pub struct Teller {
    /// How many warnings and how many errors it has written.
    told: [usize; 2],
    /// Of the warnings, by their lines.
    repeats: HashMap<String, usize>,
    held_back: usize,
}

impl Teller {
    pub fn tell<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) {
        let mut prints = Vec::new();
        for record in records {
            match &record.notice {
                Notice::Print { bonus, text, .. } => {
                    prints.push(format!("{bonus}: {}", printed(text)))
                }
                notice if notice.is_traced() => {}
                problem => {
                    terminal::say_all(prints.drain(..));
                    self.hear(problem);
                }
            }
        }
        terminal::say_all(prints);
    }

    fn hear(&mut self, notice: &Notice) {
        match notice {
            Notice::Warning(warning) => self.report(warning),
            // It happens once to each, and explains why the battle goes otherwise.
            Notice::SwitchedOff { diagnostic, .. } if self.told[1] < 2 * MOST_REPORTED => {
                self.told[1] += 1;
                terminal::report(diagnostic);
            }
            Notice::SwitchedOff { diagnostic, .. } => self.report(diagnostic),
            Notice::Failed {
                bonus, diagnostic, ..
            } => self.report(&blame(bonus, diagnostic)),
            _ => {}
        }
    }

    fn report(&mut self, problem: &Diagnostic) {
        let told = &mut self.told[usize::from(problem.is_error())];
        let line = problem.location.as_ref().filter(|_| !problem.is_error());
        let mut is_new = || {
            line.is_none_or(|line| {
                let repeats = self.repeats.entry(line.to_string()).or_default();
                *repeats += 1;
                *repeats <= MOST_REPEATS
            })
        };
        if *told < MOST_REPORTED && is_new() {
            *told += 1;
            terminal::report(problem);
        } else {
            self.held_back += 1;
        }
    }

    /// Says how many problems it has held back, and starts afresh.
    pub fn close(&mut self) {
        if let more @ 1.. = std::mem::take(self).held_back {
            let more = count(more, "more problem");
            terminal::say(format!(
                "Not shown: {more} in play. `run --log FILE` writes them all."
            ));
        }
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
