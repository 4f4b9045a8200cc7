//! Finds the line of a key in a table constructor, which Lua itself does not keep.

use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Location};

/// How far below the start of a call its keys are looked for.
const LINES_SEARCHED: usize = 300;

/// The first line at or below `start` on which the last of `words` stands, after the others.
/// Where one is missing, it is the line of the one before.
pub(crate) fn locate(packs: &Packs, start: &Location, words: &[&str]) -> Location {
    let mut found = start.clone();
    let text = packs
        .get(&start.pack)
        .and_then(|pack| pack.text(&start.file));
    let (Some(text), Some(first)) = (text, start.line) else {
        return found;
    };
    let lines = || {
        (1..)
            .zip(text.lines())
            .skip(first.saturating_sub(1) as usize)
            .take(LINES_SEARCHED)
    };
    for word in words {
        let code = |(_, line): &(u32, &str)| {
            *word == "summary" || !line.trim_start().starts_with("summary")
        };
        let mut below = lines()
            .skip_while(|(number, _)| Some(*number) < found.line)
            .filter(code);
        match below.find(|(_, line)| has_word(line.split("--").next().unwrap_or_default(), word)) {
            Some((number, _)) => found.line = Some(number),
            None => break,
        }
    }
    found
}

fn has_word(line: &str, word: &str) -> bool {
    let in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    !word.is_empty()
        && line.match_indices(word).any(|(at, _)| {
            !line[..at].ends_with(in_name) && !line[at + word.len()..].starts_with(in_name)
        })
}

impl super::Compiled {
    /// Puts a problem on the line of `path` below `start`, and then of the name that it quotes.
    pub fn blame(&self, problem: Diagnostic, start: &Location, path: &[&str]) -> Diagnostic {
        if problem.location.is_some() {
            return problem;
        }
        let quoted = problem.message.split('`').nth(1).unwrap_or_default();
        let location = locate(&self.packs, start, &[path, &[quoted]].concat());
        problem.at(location)
    }
}
