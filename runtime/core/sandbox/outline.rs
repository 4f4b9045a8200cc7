//! What a script names, as a flat list that tools can walk without recursion.
//!
//! Each expression is a node, after the nodes inside it. Statements leave only their effect on
//! variables.

mod lower;

use super::compile::on_a_deep_stack;
use super::syntax::Source;

#[derive(Default)]
pub(crate) struct Outline {
    pub nodes: Vec<Node>,
    pub locals: Vec<Local>,
}

pub(crate) struct Node {
    pub line: u32,
    pub form: Form,
    pub usage: Usage,
}

/// What is done with an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    Read,
    /// It is only asked whether it is there, as by `if` or `or`.
    Tested,
    /// It is called or indexed, so it must not be nil.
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
    Other,
}

pub(crate) struct Local {
    pub name: String,
    pub origin: Origin,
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
    /// `None` if the script does not compile.
    pub fn of(source: &str) -> Option<Self> {
        // Luau's parser goes first, for its limit on nesting.
        super::compile::script(source, usize::MAX).ok()?;
        let outline = on_a_deep_stack(|| {
            let (source, tree) = Source::parse(source)?;
            Ok(lower::lower(&source, &tree))
        });
        outline.ok()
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
