//! News of edits and faults, told in the terminal and kept for the page.

use std::collections::VecDeque;

use crate::{Diagnostic, Location};
use serde::Serialize;

use crate::tools::terminal;

const KEPT: usize = 50;
const MOST_LINES: usize = 12;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Reloaded,
    Refused,
    Undone,
    Failed,
    /// An edit has dropped state, timers or the like.
    Lost,
    Warning,
}

#[derive(Serialize)]
pub struct Note {
    id: u64,
    tick: u64,
    kind: Kind,
    title: String,
    lines: Vec<String>,
    problems: Vec<Diagnostic>,
}

impl Note {
    pub fn new(kind: Kind, title: impl Into<String>, problems: Vec<Diagnostic>) -> Self {
        Self {
            id: 0,
            tick: 0,
            kind,
            title: title.into(),
            lines: Vec::new(),
            problems,
        }
    }

    /// Writes it to the terminal.
    pub fn tell(&self) {
        self.tell_briefly();
        self.problems.iter().for_each(terminal::report);
    }

    /// Without its problems.
    pub fn tell_briefly(&self) {
        terminal::say(&self.title);
        (self.lines.iter()).for_each(|line| terminal::say(format!("  {line}")));
    }

    pub fn lines(self, lines: Vec<String>) -> Self {
        Self { lines, ..self }
    }
}

/// What tells its problems from others: for a script's own, the line; otherwise the words.
fn places(note: &Note) -> impl Iterator<Item = Result<&Location, &str>> {
    note.problems.iter().map(|it| {
        let line = it.location.as_deref().filter(|_| note.kind != Kind::Lost);
        line.ok_or(&*it.message)
    })
}

#[derive(Default)]
pub struct Notes(VecDeque<Note>);

impl Notes {
    pub fn add(&mut self, tick: u64, mut note: Note) {
        // Going over the same ticks again, or a line that warns in ever new words, is not news.
        let is_same = |old: &Note| old.title == note.title && places(old).eq(places(&note));
        let is_fault = |note: &Note| matches!(note.kind, Kind::Failed | Kind::Warning | Kind::Lost);
        if is_fault(&note)
            && self
                .0
                .iter()
                .rev()
                .take_while(|it| is_fault(it))
                .any(is_same)
        {
            return;
        }
        note.tell();
        let left_out = note.lines.len().saturating_sub(MOST_LINES)
            + note.problems.len().saturating_sub(MOST_LINES);
        note.lines.truncate(MOST_LINES);
        note.problems.truncate(MOST_LINES);
        note.lines
            .extend((left_out > 0).then(|| format!("The terminal lists {left_out} more.")));
        self.0.push_back(Note {
            id: self.last_id() + 1,
            tick,
            ..note
        });
        if self.0.len() > KEPT {
            self.0.pop_front();
        }
    }

    pub fn last_id(&self) -> u64 {
        self.0.back().map_or(0, |note| note.id)
    }

    pub fn all(&self) -> &VecDeque<Note> {
        &self.0
    }
}
