//! What keeps a reader of a script from being sure: tables that may change, values that may not be
//! the ones used, and code that waits for a pack.

use std::collections::{BTreeMap, BTreeSet};

use super::kinds::PASSES;
use crate::core::program::Compiled;
use crate::core::sandbox::outline::{Form, Origin, Outline, Usage};

/// Where a table is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Keeper<'a> {
    Local(usize),
    /// Under this key, of whatever.
    Key(&'a str),
}

fn keeper(form: &Form) -> Option<Keeper<'_>> {
    match form {
        Form::Local(local) => Some(Keeper::Local(*local)),
        Form::Index { key, .. } => key.as_deref().map(Keeper::Key),
        _ => None,
    }
}

/// The name of the function of `table` that a node is.
pub(super) fn table_function(outline: &Outline, node: usize) -> Option<&str> {
    let Form::Index { of, key } = outline.value(node) else {
        return None;
    };
    let is_table = matches!(outline.value(*of), Form::Global(name) if name == "table");
    key.as_deref().filter(|_| is_table)
}

/// By node: whether, if it is a list, something may be put into it. That is so unless every use of it
/// is known to be harmless.
pub(super) fn may_be_filled(outline: &Outline) -> Vec<bool> {
    let nodes = &outline.nodes;
    let mut is_harmless = Vec::from_iter(
        nodes
            .iter()
            .map(|it| matches!(it.usage, Usage::Opened | Usage::Tested)),
    );
    let mut handed = Vec::new();
    for (local, it) in outline.locals.iter().enumerate() {
        if let Origin::Value(value) = it.origin {
            handed.push((value, local));
        }
    }
    for (at, node) in nodes.iter().enumerate() {
        match (&node.form, node.usage) {
            (Form::Index { of, .. }, Usage::Set(_)) => is_harmless[*of] = false,
            (Form::Choice(sides), _) => sides.iter().for_each(|it| is_harmless[*it] = false),
            (Form::Call { callee, args, .. }, _) => {
                let is_reader = matches!(
                    outline.global_call(at),
                    Some(("ipairs" | "pairs" | "next" | "print" | "unpack", _))
                ) || matches!(
                    table_function(outline, *callee),
                    Some("sort" | "remove" | "find" | "clone" | "unpack")
                );
                if is_reader {
                    args.iter().for_each(|it| is_harmless[*it] = true);
                } else if let Form::Function { parameters, .. } = outline.value(*callee) {
                    handed.extend(args.iter().copied().zip(parameters.iter().copied()));
                }
            }
            _ => {}
        }
    }
    // What is handed to a local is filled if that local is.
    let mut givers = BTreeMap::<_, Vec<_>>::new();
    for (node, local) in handed {
        is_harmless[node] = true;
        givers
            .entry(Keeper::Local(local))
            .or_default()
            .extend(keeper(&nodes[node].form));
    }
    let harmed = nodes.iter().zip(is_harmless).filter(|it| !it.1);
    let mut waiting = Vec::from_iter(harmed.filter_map(|it| keeper(&it.0.form)));
    let mut filled = BTreeSet::new();
    while let Some(next) = waiting.pop() {
        filled.insert(next);
        waiting.extend(givers.remove(&next).unwrap_or_default());
    }
    let is_filled = |form| keeper(form).is_some_and(|it| filled.contains(&it));
    nodes.iter().map(|it| is_filled(&it.form)).collect()
}

/// By node: whether it is written as one of several values, or in a table that a local keeps, so that
/// another may be used in its place.
pub(super) fn may_be_replaced(outline: &Outline) -> Vec<bool> {
    let mut marks = vec![false; outline.nodes.len()];
    for local in &outline.locals {
        if let Origin::Value(value) = local.origin {
            marks[value] |= matches!(outline.nodes[value].form, Form::Table { .. });
        }
    }
    for (at, node) in outline.nodes.iter().enumerate().rev() {
        let parts = match &node.form {
            Form::Choice(sides) => sides.clone(),
            Form::Table { named, listed, .. } if marks[at] => named
                .iter()
                .map(|it| it.1)
                .chain(listed.iter().copied())
                .collect(),
            _ => continue,
        };
        for part in parts {
            marks[part] = true;
            marks[outline.source_of(part)] = true;
        }
    }
    marks
}

/// By node: whether it runs only once the script has looked for a pack or a type that is absent.
pub(super) fn awaits_absent(program: &Compiled, outline: &Outline) -> Vec<bool> {
    let is_global =
        |node, wanted| matches!(outline.value(node), Form::Global(name) if name == wanted);
    let mut looks = BTreeSet::new();
    for (at, node) in outline.nodes.iter().enumerate() {
        let is_look = match &node.form {
            Form::Index { of, key } if is_global(*of, "packs") => key
                .as_ref()
                .is_none_or(|it| program.packs.get(it).is_none()),
            Form::Call { callee, args, .. }
                if node.usage != Usage::Opened && outline.key(*callee) == Some("type") =>
            {
                (args.first().and_then(|it| outline.text(*it)))
                    .is_some_and(|id| program.types.find(id).is_err())
            }
            Form::Local(local) => looks
                .range(outline.locals[*local].written.clone())
                .next()
                .is_some(),
            _ => false,
        };
        looks.extend(is_look.then_some(at));
    }
    let mut marks = vec![false; outline.nodes.len()];
    // Each pass goes one local function further.
    for _ in 0..PASSES {
        let mut only_then = BTreeMap::new();
        for (at, node) in outline.nodes.iter().enumerate() {
            if let Form::Local(_) = node.form {
                *only_then.entry(outline.source_of(at)).or_insert(true) &= marks[at];
            }
        }
        let mut waits = Vec::<bool>::new();
        for branch in &outline.branches {
            waits.push(
                match branch.function {
                    Some(function) => only_then.get(&function) == Some(&true),
                    None => looks.range(branch.condition.clone()).next().is_some(),
                } || branch.outer.is_some_and(|it| waits[it]),
            );
        }
        marks = Vec::from_iter(
            outline
                .nodes
                .iter()
                .map(|it| it.branch.is_some_and(|it| waits[it])),
        );
    }
    marks
}
