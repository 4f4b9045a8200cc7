//! What has lately happened in a match, kept for the page.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use super::effects::Effects;
use super::journal::Journal;
use super::notes::{Kind, Note};
use crate::packs::error::ErrorKind;
use crate::tools::game::{Host, Record};
use crate::tools::views::Views;
use crate::tools::words::is_promotion;
use crate::{Diagnostic, Notice, UnitId};

#[derive(Default)]
pub struct Chronicle {
    pub journal: Journal,
    pub effects: Effects,
    /// The tick at which each unit was first promoted into another type.
    risen: BTreeMap<UnitId, u64>,
}

/// What the user must hear of.
#[derive(Default)]
pub struct News {
    pub printed: Vec<String>,
    pub failures: Vec<(String, Diagnostic)>,
    pub notes: Vec<Note>,
}

impl Chronicle {
    /// Whether a unit had by this tick been promoted into another type.
    pub fn has_risen(&self, unit: UnitId, tick: u64) -> bool {
        self.risen.get(&unit).is_some_and(|risen| *risen <= tick)
    }

    /// Takes in the records of the present tick. Nothing has been played beyond `latest`.
    pub fn gather(&mut self, battle: &dyn Host, latest: u64, records: Vec<Record>) -> News {
        let news = News::of(battle, &records);
        self.risen.retain(|_, tick| *tick <= latest);
        for record in &records {
            if let Notice::Event { name, fields, .. } = &record.notice
                && name == "unit_replaced"
                && is_promotion(fields)
                && let Some(unit) = fields.get("unit").as_unit()
            {
                self.risen.entry(unit).or_insert(record.tick);
            }
        }
        self.journal.gather(battle, latest, records);
        news
    }
}

impl News {
    pub fn of(battle: &dyn Host, records: &[Record]) -> Self {
        let (mut news, mut losses) = (Self::default(), Vec::new());
        let dropped = battle.runtime().dropped().iter();
        let lost =
            LazyCell::new(|| HashSet::<_>::from_iter(dropped.map(|it| &it.diagnostic.message)));
        let is_loss = |it: &Diagnostic| lost.contains(&it.message);
        for record in records {
            match &record.notice {
                Notice::Warning(it) if is_loss(it) => losses.push(it.clone()),
                notice => news.hear(notice),
            }
        }
        if !losses.is_empty() {
            let title = "The edit could not carry everything over";
            news.notes.push(Note::new(Kind::Lost, title, losses));
        }
        news
    }

    fn hear(&mut self, notice: &Notice) {
        let (bonus, diagnostic, what) = match notice {
            Notice::Failed {
                bonus, diagnostic, ..
            } => (bonus, diagnostic, "failed, and that call changed nothing"),
            Notice::SwitchedOff {
                bonus, diagnostic, ..
            } => (bonus, diagnostic, "is switched off until the next reload"),
            Notice::Warning(warning) => {
                self.printed.push(format!("warning: {}", warning.message));
                let title = match (warning.detail.kind, warning.detail.path.first()) {
                    (ErrorKind::Ignored, Some(command)) => {
                        format!("A script's `{command}` came to nothing")
                    }
                    _ => "A script warns".to_owned(),
                };
                let note = Note::new(Kind::Warning, title, vec![warning.clone()]);
                return self.notes.push(note);
            }
            Notice::Print { text, .. } => return self.printed.push(text.to_string()),
            _ => return,
        };
        self.failures.push((bonus.to_string(), diagnostic.clone()));
        self.notes.push(Note::new(
            Kind::Failed,
            format!("`{bonus}` {what}"),
            vec![diagnostic.clone()],
        ));
    }
}
