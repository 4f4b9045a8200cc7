//! Changes to a source text, collected in any order and applied at once.

use std::cmp::Reverse;
use std::ops::Range;

use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

pub(super) fn before(token: &TokenReference) -> usize {
    token.token().start_position().bytes()
}

pub(super) fn after(token: &TokenReference) -> usize {
    token.token().end_position().bytes()
}

pub(super) fn start(node: &impl Node) -> usize {
    node.start_position().map_or(0, |it| it.bytes())
}

/// Finds where nodes end, as they are visited. `Node::end_position` leaves out some closing
/// brackets, and `Node::tokens` takes quadratic time.
#[derive(Default)]
pub(super) struct Ends(Vec<usize>);

impl Ends {
    pub fn enter(&mut self) {
        self.0.push(0);
    }

    pub fn reach(&mut self, offset: usize) {
        if let Some(end) = self.0.last_mut() {
            *end = offset.max(*end);
        }
    }

    /// The end of the node that was entered last.
    pub fn leave(&mut self) -> usize {
        let end = self.0.pop().unwrap_or(0);
        self.reach(end);
        end
    }
}

/// The order of edits at one offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// The call that opened last closes first. Of two around one range, the later is the outer.
    Close(Reverse<usize>, usize),
    BlockEnd,
    Follower,
    Declaration,
    Statement,
    BlockStart,
    /// The call that reaches furthest opens first.
    Open(Reverse<usize>, Reverse<usize>),
    /// Of so many bytes.
    Replacement(usize),
}

#[derive(Default)]
pub(super) struct Edits(Vec<(usize, Kind, String)>);

impl Edits {
    /// Inserts a statement that others at the same place may depend on.
    pub fn declaration(&mut self, at: usize, text: String) {
        self.0.push((at, Kind::Declaration, text));
    }

    /// Inserts a statement after the one that ends here.
    pub fn follow(&mut self, at: usize, text: String) {
        self.0.push((at, Kind::Follower, text));
    }

    pub fn statement(&mut self, at: usize, text: String) {
        self.0.push((at, Kind::Statement, text));
    }

    /// Makes a range the arguments of a call.
    pub fn wrap(&mut self, from: usize, to: usize, function: &str) {
        self.surround(from, to, format!(" {function}("), ")".to_owned());
    }

    /// Puts text around an expression.
    pub fn surround(&mut self, from: usize, to: usize, open: String, close: String) {
        let order = self.0.len();
        self.0
            .push((from, Kind::Open(Reverse(to), Reverse(order)), open));
        self.0.push((to, Kind::Close(Reverse(from), order), close));
    }

    /// Puts text around a whole statement.
    pub fn enclose(&mut self, from: usize, to: usize, open: String, close: &str) {
        self.0.push((from, Kind::BlockStart, open));
        self.0.push((to, Kind::BlockEnd, close.to_owned()));
    }

    pub fn replace(&mut self, token: &TokenReference, text: String) {
        self.replace_range(before(token)..after(token), text);
    }

    pub fn replace_range(&mut self, range: Range<usize>, text: String) {
        self.0
            .push((range.start, Kind::Replacement(range.len()), text));
    }

    pub fn apply(mut self, source: &str) -> String {
        self.0.sort_by_key(|&(at, kind, _)| (at, kind));
        let mut result = String::with_capacity(source.len());
        let mut copied = 0;
        for (at, kind, text) in self.0 {
            result.push_str(&source[copied..at]);
            result.push_str(&text);
            copied = match kind {
                Kind::Replacement(bytes) => at + bytes,
                _ => at,
            };
        }
        result + &source[copied..]
    }
}
