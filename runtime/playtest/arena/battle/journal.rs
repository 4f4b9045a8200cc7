//! What a battle notes for those who watch it. None of it is saved, or bears on the battle.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use brevet::tools::{Record, Replacement};
use brevet::{Diagnostic, Notice, Runtime};
use serde::Serialize;

use crate::arena::account::Step;
use crate::arena::geometry::{Point, cells};
use crate::arena::parts::Strike;

const MOST_WARNINGS: usize = 100;

/// A shot or a blast that landed in the last tick.
#[derive(Clone, Debug, Serialize)]
pub struct ImpactView {
    pub weapon: Option<Arc<str>>,
    pub from: [f64; 2],
    pub at: [f64; 2],
    pub radius: f64,
}

#[derive(Default)]
pub struct Journal {
    records: Vec<Record>,
    impacts: Vec<ImpactView>,
    replacements: Vec<Replacement>,
    warned: BTreeSet<String>,
}

impl Journal {
    pub fn start_tick(&mut self) {
        self.impacts.clear();
        self.replacements.clear();
    }

    pub fn note(&mut self, tick: u64, notice: Notice) {
        self.records.push(Record::new(tick, notice));
    }

    /// Takes over the runtime's notices.
    pub fn collect(&mut self, rt: &mut Runtime) {
        for notice in rt.take_notices() {
            self.note(rt.tick(), notice);
        }
    }

    pub fn warn_once(&mut self, rt: &mut Runtime, message: String) {
        if self.warned.len() < MOST_WARNINGS && self.warned.insert(message.clone()) {
            self.collect(rt);
            self.note(rt.tick(), Notice::Warning(Diagnostic::warning(message)));
        }
    }

    /// Lets each warning be given again.
    pub fn forget_warnings(&mut self) {
        self.warned.clear();
    }

    pub fn take_records(&mut self) -> Vec<Record> {
        take(&mut self.records)
    }

    /// The present place in the records.
    pub fn mark(&self) -> usize {
        self.records.len()
    }

    /// Pins an account to the first hit since a mark.
    pub fn explain_hit(&mut self, mark: usize, account: Vec<Step>) {
        let is_hit = |it: &&mut Record| matches!(&it.notice, Notice::Event { name, .. } if &**name == "damage_dealt");
        if let Some(record) = self.records[mark..].iter_mut().find(is_hit) {
            record.account = account;
        }
    }

    /// Keeps only the prints and problems of the records since a mark.
    pub fn forget_events(&mut self, mark: usize) {
        let is_event =
            |it: &mut Record| matches!(it.notice, Notice::Event { .. } | Notice::Acted { .. });
        self.records.extract_if(mark.., is_event).for_each(drop);
    }

    /// Takes out its records and impacts, for [`Self::put_back`].
    pub fn set_aside(&mut self) -> (Vec<Record>, Vec<ImpactView>) {
        (take(&mut self.records), take(&mut self.impacts))
    }

    pub fn put_back(&mut self, kept: (Vec<Record>, Vec<ImpactView>)) {
        (self.records, self.impacts) = kept;
    }

    pub fn impacts(&self) -> &[ImpactView] {
        &self.impacts
    }

    pub fn note_impact(&mut self, strike: &Strike, from: Point, at: Point, reach: i32) {
        self.impacts.push(ImpactView {
            weapon: strike.weapon.clone(),
            from: from.to_cells(),
            at: at.to_cells(),
            radius: cells(reach),
        });
    }

    pub fn forget_impacts(&mut self) {
        self.impacts.clear();
    }

    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    pub fn note_replacement(&mut self, replacement: Replacement) {
        self.replacements.push(replacement);
    }
}
