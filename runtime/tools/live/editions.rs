//! The editions that a replay can hold against each other, and what counts as one edit.

use std::sync::Arc;

use crate::Diagnostic;
use serde::Deserialize;

use super::edition::Edition;

/// The code that a replay holds the latest against.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Baseline {
    Previous,
    First,
}

#[derive(Clone)]
pub struct Editions {
    first: Arc<Edition>,
    /// The one before the last edit that can change a battle.
    previous: Option<Arc<Edition>>,
    pub latest: Arc<Edition>,
    /// If the last edit set one value: its key, and what `previous` was until then.
    stepping: Option<(String, Option<Arc<Edition>>)>,
}

impl Editions {
    pub fn new(first: Arc<Edition>) -> Self {
        Self {
            latest: first.clone(),
            previous: None,
            stepping: None,
            first,
        }
    }

    /// Makes an edition the latest. A run of changes to one value is one edit.
    pub fn advance(&mut self, edition: Arc<Edition>, scenario: Option<&str>) {
        let old = std::mem::replace(&mut self.latest, edition);
        if !old.fights_otherwise(&self.latest, scenario) {
            return;
        }
        let keys = Vec::from_iter(old.differing_keys(&self.latest));
        let key = match keys[..] {
            [key] if self.latest.packs.changes(&old.packs).is_empty() => Some(key.to_owned()),
            _ => None,
        };
        match self.stepping.take() {
            Some((stepped, earlier)) if key.as_ref() == Some(&stepped) => {
                match self.baseline(Baseline::Previous, scenario) {
                    Ok(_) => self.stepping = Some((stepped, earlier)),
                    Err(_) => self.previous = earlier,
                }
            }
            _ => {
                let earlier = self.previous.replace(old);
                self.stepping = key.map(|key| (key, earlier));
            }
        }
    }

    /// The next change to a value will be an edit of its own.
    pub fn close_edit(&mut self) {
        self.stepping = None;
    }

    pub fn is_edited(&self) -> bool {
        self.previous.is_some()
    }

    pub fn baseline(
        &self,
        against: Baseline,
        scenario: Option<&str>,
    ) -> Result<&Arc<Edition>, Diagnostic> {
        let old = match against {
            Baseline::Previous => self.previous.as_ref(),
            Baseline::First => Some(&self.first),
        };
        let old = old.filter(|old| old.fights_otherwise(&self.latest, scenario));
        old.ok_or_else(|| {
            Diagnostic::warning("there is no edit to compare yet").help(
                "save a change to a script, to data or to this scenario, or change a value under Tune",
            )
        })
    }
}
