//! Closes the holes in the language that no library can, by inserting text without moving a line.
//!
//! | Written | Becomes | So that |
//! |---|---|---|
//! | `for k in x` | `for k in each(x)` | tables are walked in one order |
//! | `a ^ b` | `power(a, b)` | the platform's `pow` is not used |
//! | `a % b` | `modulo(a, b)` | no fused multiply is |
//! | `a .. b .. c` | `join(a, b, c)` | strings stay small |
//! | `a ^= b`, `a %= b`, `a ..= b` | the same, as an assignment | the same |
//! | `{ a, k = b }`, `function` | `made({ a, k = b }, 1, 1)`, `closure(n, function)` | memory is counted |
//! | `t.k = v` | `store(t, 'k').k = v`, or `store` first if the key is absent | the same |
//! | a local that a closure captures | is followed by `keep(getter)` | sealing can freeze what it holds |
//! | setting such a local, or a global | is preceded by `guard(name)` | it fails once sealed |
//! | a long loop or function | begins with `weigh(n)` | fuel bounds time |
//! | `function(...)`, `return a, f()` | call `passing` with the values | the same |
//! | a script with bulky strings or steps | begins with `literals(...)` | the same |
//!
//! Whether a local was made at load is known only when it runs, since a function may be called in
//! both phases. So a function whose locals are set by its closures notes the phase on entry.

use full_moon::ast::{Ast, Block, Expression, GenericFor, Prefix};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;

use super::compile::refusal;
use super::meter::Bulk;
use super::syntax::Source;
use crate::packs::error::Diagnostic;
use edits::{Edits, Ends, start};
#[cfg(feature = "tools")]
pub(super) use probes::HIDES;
pub(crate) use probes::Landings;
use scopes::Scopes;

mod edits;
mod operators;
mod probes;
mod scopes;
mod stores;
mod visit;

/// The start of every name that the rewriter adds, which scripts therefore may not use.
pub(super) const RESERVED: &str = "__brevet";

/// In the order in which the library's `helpers` returns them.
const HEADER: &str = "__brevet_phase, __brevet_keep, __brevet_guard, __brevet_each, \
    __brevet_power, __brevet_literal_power, __brevet_join, __brevet_weigh, __brevet_store, \
    __brevet_made, __brevet_closure, __brevet_passing, __brevet_literals, \
    __brevet_modulo = ...; local __brevet_rawget = rawget; return function(...) ";

/// A body of up to this many expressions pays only for its turn, or for its call and return.
const SHORT_LOOP: usize = 12;
const SHORT_FUNCTION: usize = 32;
/// The longest of those takes as long as so many more steps.
const MOST_STEP_WEIGHT: usize = 2;

pub(super) struct Rewritten {
    pub text: String,
    /// The bytes and line of the longest literal.
    pub longest_string: (usize, usize),
    pub landings: Landings,
}

/// One that is `probed` takes its probe before the other helpers.
pub(super) fn rewrite(source: &Source, tree: &Ast, probed: bool) -> Result<Rewritten, Diagnostic> {
    let mut pass = Pass::new(source);
    let (probe, landings) = match probed {
        true => (
            "__brevet_probe, ",
            probes::insert(source, tree, &mut pass.edits),
        ),
        false => ("", Landings::new()),
    };
    pass.scopes.enter_function(0);
    pass.visit_ast(tree);
    pass.scopes.leave_function(&mut pass.edits);
    if let Some(line) = pass.reserved_on {
        let message = format!("names that begin with `{RESERVED}` are reserved");
        return Err(refusal(line, message));
    }
    if pass.sets_ipairs {
        for (from, to) in pass.ipairs_loops {
            pass.edits.wrap(from, to, "__brevet_each");
        }
    }
    for attribute in &source.attributes {
        // None has any effect here, and nothing may come between one and its function.
        let breaks = source.text[attribute.clone()].matches('\n').count();
        pass.edits
            .replace_range(attribute.clone(), format!(" {}", "\n".repeat(breaks)));
    }
    pass.token_ends.sort_unstable();
    for table in pass.table_calls {
        // Luau refuses a call whose bracket is on a later line.
        let callee_ends = pass.token_ends[pass.token_ends.partition_point(|it| *it <= table) - 1];
        pass.edits.statement(callee_ends, "(".to_owned());
    }
    let body = pass.edits.apply(source.text);
    let body = body.trim_end();
    let literals = match (pass.literals.strings(), pass.step_weight) {
        ([0, 0, 0, 0], 0) => String::new(),
        ([a, b, c, d], weight) => format!("__brevet_literals({a}, {b}, {c}, {d}, {weight}); "),
    };
    // The `end` stays on the last line, which errors may name, unless a comment would swallow it.
    let commented = body.lines().last().is_some_and(|line| line.contains("--"));
    let gap = if commented { '\n' } else { ' ' };
    Ok(Rewritten {
        text: format!("local {probe}{HEADER}{literals}{body}{gap}end"),
        longest_string: pass.longest_string,
        landings,
    })
}

struct Pass<'a> {
    source: &'a Source<'a>,
    edits: Edits,
    ends: Ends,
    scopes: Scopes,
    longest_string: (usize, usize),
    literals: Bulk,
    step_weight: usize,
    token_ends: Vec<usize>,
    /// Where the table of each call like `f { 1 }` begins.
    table_calls: Vec<usize>,
    /// Of the function that has just ended.
    upvalues: usize,
    /// The blocks that are about to be entered as the body of a loop, with its variables.
    loop_variables: Vec<(*const Block, Vec<String>)>,
    /// The bodies of the `repeat`s being visited, whose scope lasts through their condition.
    repeats: Vec<*const Block>,
    /// For each open loop and function: where its body begins, and its expressions so far, and the
    /// extra ones that its slow operators count as.
    weights: Vec<(usize, usize, usize)>,
    /// Set between the name of a method and its body.
    in_method: bool,
    /// The right operands of the open `..`s: one call serves a whole chain.
    chained: Vec<*const Expression>,
    /// Loops over `ipairs`, left on Luau's fast path unless the script replaces that global.
    ipairs_loops: Vec<(usize, usize)>,
    sets_ipairs: bool,
    reserved_on: Option<usize>,
}

fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

impl<'a> Pass<'a> {
    fn new(source: &'a Source<'a>) -> Self {
        Self {
            source,
            edits: Edits::default(),
            ends: Ends::default(),
            scopes: Scopes::default(),
            longest_string: (0, 0),
            literals: Bulk::NONE,
            step_weight: 0,
            token_ends: Vec::new(),
            table_calls: Vec::new(),
            upvalues: 0,
            loop_variables: Vec::new(),
            repeats: Vec::new(),
            weights: Vec::new(),
            in_method: false,
            chained: Vec::new(),
            ipairs_loops: Vec::new(),
            sets_ipairs: false,
            reserved_on: None,
        }
    }

    /// Guards the statement at `statement`, which sets the variable `target`.
    fn set(&mut self, statement: usize, target: &TokenReference) {
        let name = name(target);
        let guard = match self.scopes.set(&name) {
            scopes::Owner::ThisFunction => return,
            scopes::Owner::Outer { flag } => {
                format!(" if {flag} then __brevet_guard('local', '{name}') end ")
            }
            scopes::Owner::Global => {
                self.sets_ipairs |= name == "ipairs";
                format!(" __brevet_guard('global', '{name}'); ")
            }
        };
        self.edits.statement(statement, guard);
    }

    fn open_body(&mut self, at: usize) {
        self.weights.push((at, 0, 0));
    }

    fn weigh(&mut self, expressions: usize) {
        if let Some((_, weight, _)) = self.weights.last_mut() {
            *weight += expressions;
        }
    }

    fn weigh_extra(&mut self, expressions: usize) {
        if let Some((.., extra)) = self.weights.last_mut() {
            *extra += expressions;
        }
    }

    fn close_body(&mut self, short: usize) {
        let Some((at, weight, extra)) = self.weights.pop() else {
            return;
        };
        if weight + extra > short {
            self.edits
                .statement(at, format!(" __brevet_weigh({weight}, {extra}); "));
        } else {
            let share = (weight + extra) * (MOST_STEP_WEIGHT + 1) / (short + 1);
            self.step_weight = self.step_weight.max(share);
        }
    }

    /// Pays for the function of a statement that declares one.
    fn declared_function(&mut self, statement: &impl Node) {
        let pay = format!(" __brevet_closure({}); ", self.upvalues);
        self.edits.statement(start(statement), pay);
    }

    /// Luau's instruction for this form refuses anything but a function, so no table slips by.
    fn is_over_ipairs(&mut self, node: &GenericFor) -> bool {
        let mut expressions = node.expressions().iter();
        let (Some(Expression::FunctionCall(call)), None) = (expressions.next(), expressions.next())
        else {
            return false;
        };
        matches!(call.prefix(), Prefix::Name(callee) if name(callee) == "ipairs")
            && call.suffixes().count() == 1
            && node.names().len() <= 2
            && !self.scopes.read("ipairs")
    }
}
