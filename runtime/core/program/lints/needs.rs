//! Which of the host's words a definition uses, as far as its code shows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::walk::{Mention, for_each};
use crate::core::program::words::not_offered;
use crate::core::program::{Compiled, Definition, Stats};
use crate::core::vocabulary::{Entry, EntryKind};
use crate::packs::error::{Diagnostic, ErrorKind, Severity};

/// Each word that a definition in use has and the host does not offer: an error if a handler cannot
/// run without it, and otherwise a warning.
pub(in crate::core::program) fn unmet(program: &Compiled) -> Vec<Diagnostic> {
    let is_lacking = |it: &Entry| it.id.is_none() || it.passed < it.fields.len();
    if !program.words.vocabulary.host_words().any(is_lacking) {
        return Vec::new();
    }
    let mut problems = Vec::new();
    for_each(program, Definition::in_use, |definition, found| {
        let lacking = found.into_iter().filter(|it| !it.is_offered);
        for Mention {
            name,
            kind,
            at,
            is_certain,
            ..
        } in lacking
        {
            let what = kind.map_or("word".into(), |it| format!("{it:?}").to_lowercase());
            // Any status can be added, though this one would do nothing.
            let (severity, needs) = match is_certain && kind != Some(EntryKind::Status) {
                true => (Severity::Error, "needs"),
                false => (Severity::Warning, "may need"),
            };
            let mut problem = not_offered(&what, &name).at(at);
            problem.severity = severity;
            problems.extend(definition.lacking(problem, needs));
        }
    });
    problems
}

/// By full name: the sorted names of all the host's words that each definition uses.
pub(in crate::core::program) fn all(program: &Compiled) -> BTreeMap<Arc<str>, Vec<String>> {
    let mut all = BTreeMap::new();
    for_each(
        program,
        |_| true,
        |definition, found| {
            let heard =
                (definition.event_handlers.iter()).map(|it| &program.events[it.event].entry);
            let heard = heard.filter(|it| it.id.is_some() && !it.builtin);
            let mut names: BTreeSet<&str> = heard.map(|it| &*it.name).collect();
            names.extend(found.iter().map(|it| &*it.name));
            if let Stats::Table(stats, _) = &definition.stats {
                let is_declared = |name: &str| {
                    (program.words.stats.iter()).any(|it| it.id.is_none() && it.name == name)
                };
                let modified = stats.named("").into_iter().flatten().map(|it| it.0);
                names.extend(modified.filter(|it| !is_declared(it)));
            }
            // It has no handler for an event that the host lacks, only the complaint.
            let lacking = definition.problems.iter().filter(|it| {
                matches!(
                    it.detail.kind,
                    ErrorKind::NotOffered | ErrorKind::UnknownWord
                )
            });
            for name in lacking.filter_map(|it| it.detail.path.last()) {
                let mut words = program.words.vocabulary.host_words();
                let event = words.find(|it| it.heard_by.iter().any(|(_, heard)| heard == name));
                names.insert(event.map_or(name, |it| &it.name));
            }
            all.insert(
                definition.name.clone(),
                names.into_iter().map(String::from).collect(),
            );
        },
    );
    all
}
