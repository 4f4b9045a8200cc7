//! What a mistyped name was meant to be.

use std::fmt::Display;

use super::{Field, Ini};
use crate::import::notes::{Topic, quote};

/// Names compared in one import. Real files need a small part of it, and a huge one stays quick.
const MAX_COMPARISONS: usize = 3_000_000;
/// No real name is longer.
const MAX_NAME_BYTES: usize = 128;

impl Ini {
    /// Whether there is time left to look through this many names.
    pub(super) fn afford(&self, names: usize) -> bool {
        let total = self.comparisons.get() + names;
        self.comparisons.set(total.min(MAX_COMPARISONS));
        total <= MAX_COMPARISONS
    }

    /// The nearest of `known` that is at most `slips` from `name`, whatever its case.
    pub fn nearest<'k>(
        &self,
        name: &str,
        slips: usize,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<&'k str> {
        let name = Some(name)
            .filter(|it| it.len() <= MAX_NAME_BYTES)
            .map(fold)?;
        let known = known.into_iter().take_while(|_| self.afford(1));
        let near = known.filter_map(|other| {
            let is_alike = other.len().abs_diff(name.len()) <= slips;
            let distance = is_alike.then(|| strsim::osa_distance(&name, &fold(other)))?;
            (distance <= slips).then_some((distance, other))
        });
        near.min_by_key(|it| it.0).map(|it| it.1)
    }
}

impl Field<'_> {
    /// The one of `known` that it looks like a slip for.
    pub fn meant<'k>(&self, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
        let name = self.text.trim_matches(['"', '\'', '“', '”']);
        let slips = if name.chars().count() < 6 { 1 } else { 2 };
        self.ini.nearest(name, slips, known)
    }

    /// Notes that it is none of `known`, and which of them it may have been meant for.
    pub fn note_unknown<'k>(
        &self,
        problem: impl Display,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        let hint = self.meant(known).map(did_you_mean).unwrap_or_default();
        self.note(Topic::DanglingName, format!("{problem}{hint}"));
    }

    /// The one of the games' `words` that it is, in any case. Anything else gets a note.
    pub fn one_of(&self, words: &[&'static str], problem: &str) -> Option<&'static str> {
        let mut known = words.iter().copied();
        let word = known.find(|it| it.eq_ignore_ascii_case(self.text));
        if word.is_none() && !self.is_none() {
            self.note_unknown(problem, words.iter().copied());
        }
        word
    }
}

pub fn did_you_mean(name: &str) -> String {
    format!("; did you mean {}?", quote(name))
}

/// Whether two names are the same but for their numbers, as `Weapon1` and `Weapon2` are.
pub fn are_numbered(a: &str, b: &str) -> bool {
    let stem = |name: &str| fold(name).replace(|it: char| it.is_ascii_digit(), "");
    stem(a) == stem(b) && fold(a) != fold(b)
}

/// In lower case, with plain letters for the wide ones of East Asian keyboards.
fn fold(name: &str) -> String {
    let narrow = |it: char| match it {
        '！'..='～' => char::from((u32::from(it) - 0xfee0) as u8),
        _ => it,
    };
    name.chars().map(narrow).collect::<String>().to_lowercase()
}
