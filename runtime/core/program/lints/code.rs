//! Reads a pack's code for names that are wrong, also in handlers that have never run.
//!
//! An error stops a pack from being shipped or installed, so it takes certainty: a handler that is in
//! use fails each time that it runs. What may never be reached is a warning. So is a name that would
//! only be nil, or never match, and then mostly only if it just misses one that exists: packs make up
//! names of their own.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::kinds::{Kind, Script, inside};
use super::lexicon::Lexicon;
use super::{doubts, walk};
use crate::core::program::{Compiled, Definition};
use crate::core::sandbox::outline::{Form, Outline, Usage};
use crate::packs::Pack;
use crate::packs::error::{Diagnostic, ErrorKind, Location, Severity, did_you_mean, near_miss};

pub(in crate::core::program) struct Finding {
    pub diagnostic: Diagnostic,
    /// The failure that it would cause, if Luau's own message for that names no culprit.
    pub symptom: Option<ErrorKind>,
    /// If not, it only serves to explain a failure on its line.
    pub is_sure: bool,
}

/// The names that a pack's code has anywhere.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub set_globals: BTreeSet<&'a str>,
    /// The keys that it gives to tables.
    pub own_keys: BTreeSet<&'a str>,
    /// Those that it assigns to, after the table is made.
    pub assigned_keys: BTreeSet<&'a str>,
    pub read_keys: BTreeSet<&'a str>,
    /// The strings that it passes to `world.type`, and so is ready to do without.
    pub optional_types: BTreeSet<&'a str>,
    /// Whether it asks which packs are loaded.
    pub has_options: bool,
}

/// Judges the nodes of one script.
pub(super) struct Checker<'a> {
    pub script: Script<'a>,
    pub names: &'a Names<'a>,
    pub lexicon: &'a Lexicon<'a>,
    /// The keys of any state that it both changes and reads.
    pub working_keys: OnceCell<Rc<[&'a str]>>,
    /// The globals that it tests for before it uses them.
    pub probed: BTreeSet<&'a str>,
    /// By node: whether it is inside a handler.
    pub in_handler: Vec<bool>,
    /// By node: whether it is certain to run.
    will_run: Vec<bool>,
    /// By node: see [`doubts::awaits_absent`].
    awaits_absent: Vec<bool>,
    /// The node that is being judged. What is wrong with it may be written elsewhere.
    at: usize,
    /// Whether it is only a guess what that node does.
    pub is_guess: bool,
    found: Vec<Finding>,
}

/// All that is found in the packs that are `wanted`.
pub(in crate::core::program) fn find(
    program: &Compiled,
    wanted: impl Fn(&Pack) -> bool,
) -> Vec<Finding> {
    let (all, lexicon) = (program.outlines(), Lexicon::of(program));
    let mut found = Vec::new();
    let certain = walk::for_each(program, Definition::in_use, |_, _| {});
    for (pack, own) in all
        .iter()
        .enumerate()
        .filter(|(at, _)| wanted(program.pack(*at)))
    {
        let mut names = Names::default();
        own.values().for_each(|it| names.learn_own(it));
        for (file, outline) in own {
            let script = Script::new(program, pack, file, outline, &names.set_globals);
            found.extend(Checker::new(script, &names, &lexicon, &certain).run());
        }
    }
    found
}

impl<'a> Names<'a> {
    pub fn learn_own(&mut self, outline: &'a Outline) {
        for node in &outline.nodes {
            if let (Form::Index { key: Some(key), .. }, Usage::Set(_)) = (&node.form, node.usage) {
                self.assigned_keys.insert(key);
            }
            match (&node.form, node.usage) {
                (Form::Global(name), Usage::Set(_)) => _ = self.set_globals.insert(name),
                (Form::Global(name), _) => self.has_options |= name == "packs",
                (Form::Index { key: Some(key), .. }, Usage::Set(Some(_))) => {
                    _ = self.own_keys.insert(key)
                }
                (Form::Index { key: Some(key), .. }, _) => _ = self.read_keys.insert(key),
                (Form::Table { named, .. }, _) => {
                    self.own_keys.extend(named.iter().map(|it| it.0.as_str()))
                }
                (Form::Call { callee, args, .. }, usage)
                    if usage != Usage::Opened && outline.key(*callee) == Some("type") =>
                {
                    self.optional_types
                        .extend(args.first().and_then(|it| outline.text(*it)));
                }
                _ => {}
            }
        }
    }
}

impl<'a> Checker<'a> {
    fn new(
        script: Script<'a>,
        names: &'a Names<'a>,
        lexicon: &'a Lexicon<'a>,
        certain: &walk::Certain,
    ) -> Self {
        let nodes = &script.outline.nodes;
        let handlers = (script.roles.0.iter()).filter_map(|(at, it)| it.is_handler.then_some(*at));
        let probed = nodes.iter().filter_map(|it| match (&it.form, it.usage) {
            (Form::Global(name), Usage::Tested) => Some(name.as_str()),
            _ => None,
        });
        let will_run = |node: usize| match script.outline.always_run_by(node) {
            Some(function) => certain.contains(&(script.pack, script.file.to_owned(), function)),
            // A module may never be required.
            None => nodes[node].branch.is_none() && !script.file.contains('/'),
        };
        Self {
            will_run: (0..nodes.len()).map(will_run).collect(),
            awaits_absent: doubts::awaits_absent(script.program, script.outline),
            at: 0,
            is_guess: false,
            probed: probed.collect(),
            in_handler: inside(script.outline, handlers),
            found: Vec::new(),
            script,
            names,
            lexicon,
            working_keys: OnceCell::new(),
        }
    }

    fn run(mut self) -> Vec<Finding> {
        for (at, node) in self.script.outline.nodes.iter().enumerate() {
            (self.at, self.is_guess) = (at, false);
            self.result(at);
            match &node.form {
                Form::Global(name) => self.global(at, name),
                Form::Index { of, key } => self.index(at, *of, key.as_deref()),
                Form::Call {
                    callee,
                    args,
                    is_method,
                } => self.call(at, *callee, args, *is_method),
                Form::Comparison(a, b) => {
                    self.comparison(*a, *b);
                    self.comparison(*b, *a);
                }
                Form::Function { returns, .. }
                    if self
                        .script
                        .roles
                        .0
                        .get(&at)
                        .is_some_and(|it| it.gives_stats) =>
                {
                    for returned in returns {
                        self.at = *returned;
                        self.stats(*returned);
                    }
                }
                _ => {}
            }
        }
        self.found
    }

    pub fn kind(&self, node: usize) -> Kind<'a> {
        self.script.kinds[node].clone()
    }

    pub fn usage(&self, node: usize) -> Usage {
        self.script.outline.nodes[node].usage
    }

    pub fn report(&mut self, node: usize, diagnostic: Diagnostic) {
        self.note(node, diagnostic, None, true);
    }

    pub fn warn(&mut self, node: usize, diagnostic: Diagnostic) {
        self.report(
            node,
            Diagnostic {
                severity: Severity::Warning,
                ..diagnostic
            },
        );
    }

    pub fn note(
        &mut self,
        node: usize,
        mut diagnostic: Diagnostic,
        symptom: Option<ErrorKind>,
        is_sure: bool,
    ) {
        let script = &self.script;
        if !self.will_run[self.at]
            || self.is_guess
            || node != self.at && script.may_be_replaced[node]
        {
            diagnostic.severity = Severity::Warning;
        }
        let (pack, line) = (
            script.program.pack(script.pack),
            script.outline.nodes[node].line,
        );
        let diagnostic = diagnostic.at(Location::new(pack.name(), script.file, line));
        self.found.push(Finding {
            diagnostic,
            symptom,
            is_sure,
        });
    }

    /// Reports a name that no loaded pack has, unless the script may well have looked first.
    pub fn missing(&mut self, node: usize, name: &str, problem: Diagnostic) {
        let packs = &self.script.program.packs;
        let is_of_absent_pack = (name.split_once('.')).is_some_and(|it| packs.get(it.0).is_none());
        let has_looked = self.awaits_absent[self.at]
            || self.names.optional_types.contains(name)
            || self.names.has_options && is_of_absent_pack;
        if !has_looked {
            self.report(node, problem);
        }
    }

    /// Whether the node in hand runs only with a pack that is absent, which may bring any name.
    pub fn awaits_absent(&self) -> bool {
        self.awaits_absent[self.at]
    }

    /// The same as [`near_miss`](Self::near_miss), for a set, which need not be searched if it has the name.
    pub fn near_miss_in<T: AsRef<str> + Borrow<str> + Ord>(
        &mut self,
        node: usize,
        what: &str,
        name: &str,
        known: &BTreeSet<T>,
    ) {
        if !known.contains(name) {
            self.near_miss(node, what, name, known);
        }
    }

    /// Warns if a name that is not `known` just misses one that is.
    pub fn near_miss<T: AsRef<str>>(
        &mut self,
        node: usize,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = T>,
    ) {
        if let Some(meant) = near_miss(name, known).filter(|_| !self.awaits_absent()) {
            let unknown = Diagnostic::unknown(what, name, None::<&str>);
            self.warn(node, unknown.help(did_you_mean(meant)));
        }
    }
}
