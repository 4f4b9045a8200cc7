//! One battle as the page sees it: its timeline, and what has lately happened in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use brevet::{Diagnostic, Error, Notice, UnitId};

use super::edition::Edition;
use super::effects::Effects;
use super::journal::Journal;
use super::notes::{Kind, Note};
use super::timeline::{Moment, Timeline};
use crate::arena::Battle;
use crate::commands::run::account::is_promotion;

/// While a seek is further than this from its goal, nothing is drawn of what it passes.
const TICKS_SHOWN_BEFORE_GOAL: u64 = 3;

pub struct Playtest {
    pub timeline: Timeline,
    pub journal: Journal,
    pub effects: Effects,
    /// The tick at which each unit was first promoted into another type.
    risen: BTreeMap<UnitId, u64>,
    /// The tick that a seek is on its way to.
    goal: Option<u64>,
    understudy: Option<(Arc<Edition>, Battle)>,
}

/// What the session must hear of.
#[derive(Default)]
pub struct News {
    pub printed: Vec<String>,
    pub failures: Vec<(String, Diagnostic)>,
    pub notes: Vec<Note>,
}

impl Playtest {
    pub fn new(timeline: Timeline) -> Self {
        Self {
            timeline,
            journal: Journal::default(),
            effects: Effects::default(),
            risen: BTreeMap::new(),
            goal: None,
            understudy: None,
        }
    }

    pub fn tick(&self) -> u64 {
        self.timeline.battle().tick()
    }

    pub fn is_over(&self) -> bool {
        self.timeline.battle().outcome().is_some()
    }

    /// Whether a unit has by now been promoted into another type.
    pub fn has_risen(&self, unit: UnitId) -> bool {
        self.risen
            .get(&unit)
            .is_some_and(|tick| *tick <= self.tick())
    }

    pub fn is_seeking(&self) -> bool {
        self.goal.is_some_and(|goal| goal > self.tick()) && !self.is_over()
    }

    /// The tick that it is at, or is on its way to.
    pub fn heading_for(&self) -> u64 {
        self.goal
            .filter(|_| self.is_seeking())
            .unwrap_or(self.tick())
    }

    /// Sets out for a tick. Steps take it the rest of the way.
    pub fn seek(&mut self, tick: u64) -> Result<(), Error> {
        // Starting a little earlier brings the effects back.
        let lead_in = if tick < self.tick() {
            tick.saturating_sub(TICKS_SHOWN_BEFORE_GOAL)
        } else {
            tick
        };
        if self.timeline.approach(lead_in)? {
            self.after_leap();
        }
        self.goal = Some(tick);
        Ok(())
    }

    pub fn stop_seeking(&mut self) {
        self.goal = None;
    }

    /// This moment, and the journal's place at it.
    pub fn now(&self) -> (Moment, u64) {
        (self.timeline.now(), self.journal.place())
    }

    pub fn undo(&mut self, (before, place): (Moment, u64)) -> Result<(), Error> {
        self.timeline.undo(before)?;
        self.stop_seeking();
        self.journal.forget_from(place);
        self.after_leap();
        Ok(())
    }

    /// A copy of the battle as it is now, for questions that run scripts: those may change state,
    /// and would count in the profile.
    pub fn understudy(&mut self) -> Result<&mut Battle, Error> {
        let Moment {
            edition, snapshot, ..
        } = self.timeline.now();
        let battle = match self.understudy.take() {
            Some((known, mut battle)) if Arc::ptr_eq(&known, &edition) => {
                battle.restore(snapshot)?;
                battle.take_records();
                battle
            }
            _ => Battle::resume(edition.compile()?, snapshot, false)?,
        };
        Ok(&mut self.understudy.insert((edition, battle)).1)
    }

    fn after_leap(&mut self) {
        // The inputs of the tick that it landed on have been made again, and are not news.
        self.timeline.battle_mut().take_records();
        self.journal.leap_to(self.tick());
        self.effects.clear();
    }

    /// Takes what has happened since it was last called into the journal and the effects.
    pub fn gather(&mut self) -> News {
        let is_shown = self.heading_for() <= self.tick() + TICKS_SHOWN_BEFORE_GOAL;
        let records = self.timeline.battle_mut().take_records();
        let refusals = self.timeline.take_refusals();
        let battle = self.timeline.battle();
        if is_shown {
            self.effects.gather(battle, &records);
        }
        let (mut news, latest) = (News::default(), self.timeline.span().1);
        let (dropped, mut losses) = (battle.runtime().dropped(), Vec::new());
        self.risen.retain(|_, tick| *tick <= latest);
        for record in &records {
            if let Notice::Event { name, fields, .. } = &record.notice
                && name == "unit_replaced"
                && let Some(unit) = fields
                    .get("unit")
                    .as_unit()
                    .filter(|_| is_promotion(fields))
            {
                self.risen.entry(unit).or_insert(record.tick);
            }
            match &record.notice {
                Notice::Warning(it) if dropped.iter().any(|lost| lost.diagnostic == *it) => {
                    losses.push(it.clone());
                }
                notice => news.hear(notice),
            }
        }
        news.notes.extend(refusals.into_iter().map(|refusal| {
            let title = "A recorded change could not be made again";
            Note::new(Kind::Warning, title, vec![Diagnostic::warning(refusal)])
        }));
        if !losses.is_empty() {
            let title = "The edit could not carry everything over";
            news.notes.push(Note::new(Kind::Lost, title, losses));
        }
        self.journal.gather(battle, latest, records);
        news
    }
}

impl News {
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
                let title = match warning.message.split_once(" was ignored: ") {
                    Some((command, _)) => format!("A script's {command} came to nothing"),
                    None => "A script warns".to_owned(),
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
