//! What a script names and on which lines, as a flat list that can be walked without recursion.
//! It is the one survey of a script: nothing else reads its text.
//!
//! Each expression is a node, after the nodes inside it. Statements leave only their effect on
//! variables, and the branch that each node is in.

mod lower;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::syntax::Source;
use crate::packs::Pack;

#[derive(Default)]
pub(crate) struct Outline {
    pub nodes: Vec<Node>,
    pub locals: Vec<Local>,
    /// Each comes after the one that it is in.
    pub branches: Vec<Branch>,
    /// What the script itself returns.
    pub returns: Vec<usize>,
    /// By line: its calls and functions.
    beginnings: OnceLock<BTreeMap<u32, Vec<usize>>>,
}

pub(crate) struct Node {
    pub line: u32,
    pub form: Form,
    pub usage: Usage,
    /// `None` if it runs whenever the script does.
    pub branch: Option<usize>,
}

/// Code that may be passed by: the body of a function, an `if` or a loop, the right side of `and` or
/// `or`, or what follows a statement that may `return` or `break`.
pub(crate) struct Branch {
    pub outer: Option<usize>,
    /// The nodes that decide whether it runs.
    pub condition: Range<usize>,
    /// The function that runs it at every call.
    pub function: Option<usize>,
}

/// What is done with an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Read,
    /// It is only asked whether it is there, as by `if` or `or`.
    Tested,
    /// It is called, indexed, measured or looped over, so it must not be nil.
    Opened,
    /// It is assigned to, from this node if from just one.
    Set(Option<usize>),
    /// It is a statement, or is returned.
    Discarded,
}

pub(crate) enum Form {
    Text(String),
    Global(String),
    Local(usize),
    /// `of.key` or `of["key"]`; `None` for any other key. A method's name is one too.
    Index {
        of: usize,
        key: Option<String>,
    },
    /// A method's receiver is the first of its `args`.
    Call {
        callee: usize,
        args: Vec<usize>,
        is_method: bool,
    },
    Table {
        named: Vec<(String, usize)>,
        /// The line of each key of `named`.
        lines: Vec<u32>,
        listed: Vec<usize>,
    },
    /// Its body is the nodes from `start` up to itself.
    Function {
        start: usize,
        parameters: Vec<usize>,
        returns: Vec<usize>,
    },
    /// `==` or `~=`.
    Comparison(usize, usize),
    /// It gives one of these, or nothing: `or`, `and`, or an `if`.
    Choice(Vec<usize>),
    /// `...`.
    Rest,
    Other,
}

pub(crate) struct Local {
    pub name: String,
    pub origin: Origin,
    /// The nodes of the values in its `local` statement.
    pub written: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Value(usize),
    /// The second variable of a `for` over this.
    ItemOf(usize),
    Parameter,
    /// It is set again later, or starts empty.
    Unknown,
}

impl Outline {
    /// `None` if the script does not compile. The compiler keeps it, so asking again is cheap.
    pub fn of(source: &str) -> Option<Arc<Self>> {
        Some(
            super::compile::script("", source, usize::MAX, false)
                .ok()?
                .outline
                .clone(),
        )
    }

    /// Those of a pack's scripts and modules that compile, by path.
    pub fn of_pack(pack: &Pack) -> impl Iterator<Item = (&str, Arc<Self>)> {
        (pack.code()).filter_map(|(file, text)| Some((file, Self::of(text)?)))
    }

    /// The line of the last of `path`, each inside the one before, in the call or function that begins
    /// on `line`. Where one is not written out, it is the line of the one before.
    pub fn line_of<'a>(&self, mut line: u32, path: impl IntoIterator<Item = &'a str>) -> u32 {
        let mut within: VecDeque<_> = self.begun_on(line).iter().rev().copied().collect();
        for name in path {
            let Some((found, value)) = self.search(within, name) else {
                break;
            };
            (line, within) = (found, [value].into());
        }
        line
    }

    /// The calls and functions that begin on a line.
    pub fn begun_on(&self, line: u32) -> &[usize] {
        let index = || {
            let mut lines = BTreeMap::<_, Vec<_>>::new();
            for (at, node) in self.nodes.iter().enumerate() {
                if matches!(node.form, Form::Call { .. } | Form::Function { .. }) {
                    lines.entry(node.line).or_default().push(at);
                }
            }
            lines
        };
        (self.beginnings.get_or_init(index).get(&line)).map_or(&[], Vec::as_slice)
    }

    /// The outermost place in which `name` is a key or a string: its line, and its value.
    fn search(&self, mut waiting: VecDeque<usize>, name: &str) -> Option<(u32, usize)> {
        let mut seen = BTreeSet::new();
        loop {
            let at = self.source_of(waiting.pop_front()?);
            let node = &self.nodes[at];
            match (&node.form, node.usage) {
                _ if !seen.insert(at) => {}
                (Form::Text(text), _) if text == name => return Some((node.line, at)),
                (Form::Index { key: Some(key), .. }, Usage::Set(value)) if key == name => {
                    return Some((node.line, value.unwrap_or(at)));
                }
                (
                    Form::Table {
                        named,
                        lines,
                        listed,
                    },
                    _,
                ) => match named.iter().rposition(|it| it.0 == name) {
                    Some(place) => return Some((lines[place], named[place].1)),
                    None => waiting.extend(named.iter().map(|it| &it.1).chain(listed)),
                },
                (Form::Call { callee, args, .. }, _) => waiting.extend(args.iter().chain([callee])),
                (Form::Function { start, returns, .. }, _) => {
                    waiting.extend(returns.iter().copied().chain(*start..at))
                }
                (Form::Choice(nodes), _) => waiting.extend(nodes),
                _ => {}
            }
        }
    }

    /// The function that reaches a node at every call.
    pub fn always_run_by(&self, node: usize) -> Option<usize> {
        self.branches[self.nodes[node].branch?].function
    }

    pub fn local_name(&self, node: usize) -> Option<&str> {
        match self.nodes[node].form {
            Form::Local(local) => Some(&self.locals[local].name),
            _ => None,
        }
    }

    /// The `key` of `of.key`.
    pub fn key(&self, node: usize) -> Option<&str> {
        match &self.nodes[node].form {
            Form::Index { key, .. } => key.as_deref(),
            _ => None,
        }
    }

    /// The node that gives this one its value, through locals that are never set again.
    pub fn source_of(&self, mut node: usize) -> usize {
        while let Form::Local(local) = self.nodes[node].form
            && let Origin::Value(value) = self.locals[local].origin
        {
            node = value;
        }
        node
    }

    pub fn value(&self, node: usize) -> &Form {
        &self.nodes[self.source_of(node)].form
    }

    pub fn text(&self, node: usize) -> Option<&str> {
        match self.value(node) {
            Form::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The `name = value` pairs of a table that is written out.
    pub fn entries(&self, node: usize) -> &[(String, usize)] {
        match self.value(node) {
            Form::Table { named, .. } => named,
            _ => &[],
        }
    }

    /// Those of each table that a node may be.
    pub fn entries_of_any(&self, node: usize) -> impl Iterator<Item = &(String, usize)> {
        let tables = match self.value(node) {
            Form::Choice(tables) => tables.clone(),
            _ => vec![node],
        };
        tables.into_iter().flat_map(|it| self.entries(it))
    }

    /// The strings that a node may be, or that it lists, each with the node that writes it.
    pub fn texts(&self, node: usize) -> impl Iterator<Item = (usize, &str)> {
        let nodes = match self.value(node) {
            Form::Table { listed: nodes, .. } | Form::Choice(nodes) => nodes.clone(),
            _ => vec![node],
        };
        (nodes.into_iter()).filter_map(|it| Some((self.source_of(it), self.text(it)?)))
    }

    /// The global that a node calls, with the arguments.
    pub fn global_call(&self, node: usize) -> Option<(&str, &[usize])> {
        let Form::Call { callee, args, .. } = &self.nodes[node].form else {
            return None;
        };
        match self.value(*callee) {
            Form::Global(name) => Some((name, args)),
            _ => None,
        }
    }
}
