//! News of edits and faults, told in the terminal and kept for the page.

use std::collections::{BTreeSet, VecDeque};

use crate::Diagnostic;
use serde::Serialize;

use crate::tools::debug::{Debugger, Tone};
use crate::tools::terminal;

const KEPT: usize = 50;
const MOST_LINES: usize = 12;
/// Of different faults between two edits. One of the places for notes is left to say so.
const MOST_FAULTS: usize = KEPT - 1;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Reloaded,
    Refused,
    Undone,
    Failed,
    /// An edit has dropped state, timers or the like.
    Lost,
    /// A bonus does too much for real time.
    Slow,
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

    /// Of a bonus that does too much for real time.
    pub fn slow((bonus, warning): (String, Diagnostic)) -> Self {
        Self::new(
            Kind::Slow,
            format!("`{bonus}` slows the battle down"),
            vec![warning],
        )
    }

    /// Writes it to the terminal.
    pub fn tell(&self) {
        self.tell_briefly();
        terminal::report_all(&self.problems);
    }

    /// Without its problems.
    pub fn tell_briefly(&self) {
        terminal::say(&self.title);
        (self.lines.iter()).for_each(|line| terminal::say(format!("  {line}")));
    }

    pub fn tell_editors(&self, debugger: &mut Debugger) {
        let is_problem = self.problems.iter().any(Diagnostic::is_error);
        let problems = self
            .problems
            .iter()
            .take(MOST_LINES)
            .map(Diagnostic::to_string);
        let lines = self.lines.iter().cloned().chain(problems);
        let text = lines.fold(self.title.clone(), |text, it| text + "\n  " + &it);
        debugger.say(
            if is_problem {
                Tone::Problem
            } else {
                Tone::Note
            },
            &text,
        );
    }

    pub fn lines(self, lines: Vec<String>) -> Self {
        Self { lines, ..self }
    }
}

/// What tells a fault from others: its title, and for a script's own the line; otherwise the words.
fn identity(note: &Note) -> Vec<String> {
    let places = note.problems.iter().map(|it| {
        let line = it.location.as_deref().filter(|_| note.kind != Kind::Lost);
        line.map_or_else(|| it.message.clone(), ToString::to_string)
    });
    places.chain([note.title.clone()]).collect()
}

#[derive(Default)]
pub struct Notes {
    kept: VecDeque<Note>,
    /// Those told since the last edit: warnings apart, so that they crowd out nothing worse.
    faults: [BTreeSet<Vec<String>>; 2],
}

impl Notes {
    /// Gives it back as it is kept, unless it is not news.
    pub fn add(&mut self, tick: u64, mut note: Note) -> Option<&Note> {
        if matches!(note.kind, Kind::Reloaded | Kind::Refused | Kind::Undone) {
            self.faults = Default::default();
        } else {
            let is_warning = note.kind == Kind::Warning;
            let told = &mut self.faults[usize::from(is_warning)];
            // Going over the same ticks again, or a line that warns in ever new words, is not news.
            if told.len() > MOST_FAULTS || !told.insert(identity(&note)) {
                return None;
            }
            if told.len() > MOST_FAULTS {
                let what = if is_warning { "warnings" } else { "failures" };
                let title =
                    format!("More {what} follow: until the next edit, only Events lists them");
                note = Note::new(note.kind, title, Vec::new());
            }
        }
        note.tell();
        let more = note.lines.len().saturating_sub(MOST_LINES);
        note.lines.truncate(MOST_LINES);
        (note.lines).extend((more > 0).then(|| format!("The terminal lists {more} more.")));
        let (shown, rest) = terminal::abridge(&note.problems, MOST_LINES);
        note.problems = shown.into_iter().cloned().collect();
        note.lines.extend(rest);
        self.kept.push_back(Note {
            id: self.last_id() + 1,
            tick,
            ..note
        });
        if self.kept.len() > KEPT {
            self.kept.pop_front();
        }
        self.kept.back()
    }

    pub fn last_id(&self) -> u64 {
        self.kept.back().map_or(0, |note| note.id)
    }

    pub fn all(&self) -> &VecDeque<Note> {
        &self.kept
    }
}
