//! Closes the holes in the language that no library can, by inserting text without moving a line.
//!
//! | Written | Becomes | So that |
//! |---|---|---|
//! | `for k in x` | `for k in each(x)` | tables are walked in one order |
//! | `a ^ b` | `power(a, b)` | the platform's `pow` is not used |
//! | `a .. b` | `sized(a .. b)` | strings stay small |
//! | `a ^= b`, `a ..= b` | the same, as an assignment | the same |
//! | a local that a closure captures | is followed by `keep(getter)` | sealing can freeze what it holds |
//! | setting such a local, or a global | is preceded by `guard(name)` | it fails once sealed |
//! | a long loop or function | begins with `charge(n)` | fuel bounds time |
//!
//! Whether a local was made at load is known only when it runs, since a function may be called in
//! both phases. So a function whose locals are set by its closures notes the phase on entry.

use full_moon::ast::luau::{ConstAssignment, ConstFunction};
use full_moon::ast::{
    Assignment, Ast, BinOp, Block, CompoundAssignment, Expression, FunctionBody,
    FunctionDeclaration, GenericFor, LastStmt, LocalAssignment, LocalFunction, NumericFor,
    Parameter, Prefix, Repeat, Stmt, Var, While,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenReference, TokenType};
use full_moon::visitors::Visitor;

use super::compile::refusal;
use super::syntax::Source;
use crate::packs::error::Diagnostic;
use edits::{Edits, Ends, after, before, start};
use scopes::Scopes;

mod edits;
mod operators;
mod scopes;

/// The start of every name that the rewriter adds, which scripts therefore may not use.
const RESERVED: &str = "__brevet";

/// In the order in which the library's `helpers` returns them.
const HEADER: &str = "local __brevet_phase, __brevet_keep, __brevet_guard, __brevet_each, \
    __brevet_power, __brevet_literal_power, __brevet_sized, __brevet_charge = ...; \
    return function(...) ";

/// A loop or function of up to this many expressions pays only for the turn or the call.
const FREE_EXPRESSIONS: usize = 100;
const EXPRESSIONS_PER_FUEL: usize = 25;

/// Gives the new text, with the bytes and line of the longest literal.
pub(super) fn rewrite(source: &Source, tree: &Ast) -> Result<(String, (usize, usize)), Diagnostic> {
    let mut pass = Pass::new(source);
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
    let body = pass.edits.apply(source.text);
    let body = body.trim_end();
    // The `end` stays on the last line, which errors may name, unless a comment would swallow it.
    let commented = body.lines().last().is_some_and(|line| line.contains("--"));
    let gap = if commented { '\n' } else { ' ' };
    Ok((format!("{HEADER}{body}{gap}end"), pass.longest_string))
}

struct Pass<'a> {
    source: &'a Source<'a>,
    edits: Edits,
    ends: Ends,
    scopes: Scopes,
    longest_string: (usize, usize),
    /// The blocks that are about to be entered as the body of a loop, with its variables.
    loop_variables: Vec<(*const Block, Vec<String>)>,
    /// The bodies of the `repeat`s being visited, whose scope lasts through their condition.
    repeats: Vec<*const Block>,
    /// For each open loop and function: where its body begins, and its expressions so far.
    weights: Vec<(usize, usize)>,
    /// Set between the name of a method and its body.
    in_method: bool,
    /// The right operands of the open `..`s: one check serves a whole chain.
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
        self.weights.push((at, 0));
    }

    fn close_body(&mut self) {
        if let Some((at, weight)) = self.weights.pop()
            && weight > FREE_EXPRESSIONS
        {
            let fuel = weight / EXPRESSIONS_PER_FUEL;
            self.edits
                .statement(at, format!(" __brevet_charge({fuel}); "));
        }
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

impl Visitor for Pass<'_> {
    fn visit_block(&mut self, block: &Block) {
        self.scopes.enter_block();
        let own = |(body, _): &mut (*const Block, _)| std::ptr::eq(*body, block);
        if let Some((_, variables)) = self.loop_variables.pop_if(own) {
            self.scopes.declare(variables);
        }
    }

    fn visit_block_end(&mut self, block: &Block) {
        if self.repeats.last() != Some(&std::ptr::from_ref(block)) {
            self.scopes.leave_block(None, &mut self.edits);
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        let at = start(statement);
        self.scopes.reach(at);
        if self.source.text[at..].starts_with('(') {
            // Or it would call a bracket that was added to the statement before.
            self.edits.statement(at, " do end ".to_owned());
        }
    }

    fn visit_last_stmt(&mut self, statement: &LastStmt) {
        self.scopes.reach(start(statement));
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let first = body.block().start_position();
        let at = first.map_or(before(body.end_token()), |_| start(body.block()));
        self.open_body(at);
        self.scopes.enter_function(at);
        let named = body.parameters().iter().filter_map(|it| match it {
            Parameter::Name(parameter) => Some(name(parameter)),
            _ => None,
        });
        let receiver = std::mem::take(&mut self.in_method).then(|| "self".to_owned());
        self.scopes.declare(receiver.into_iter().chain(named));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.scopes.leave_function(&mut self.edits);
        self.close_body();
    }

    fn visit_function_declaration(&mut self, node: &FunctionDeclaration) {
        let path = node.name();
        self.in_method = path.method_name().is_some();
        let Some(first) = path.names().iter().next() else {
            return;
        };
        if path.names().len() == 1 && !self.in_method {
            self.set(start(node), first);
        } else {
            self.scopes.read(&name(first));
        }
    }

    fn visit_local_function(&mut self, node: &LocalFunction) {
        self.scopes.declare([name(node.name())]);
    }

    fn visit_const_function(&mut self, node: &ConstFunction) {
        self.scopes.declare([name(node.name())]);
    }

    fn visit_local_assignment_end(&mut self, node: &LocalAssignment) {
        self.scopes.declare(node.names().iter().map(name));
    }

    fn visit_const_assignment_end(&mut self, node: &ConstAssignment) {
        self.scopes.declare(node.names().iter().map(name));
    }

    fn visit_assignment(&mut self, node: &Assignment) {
        for variable in node.variables() {
            if let Var::Name(target) = variable {
                self.set(start(node), target);
            }
        }
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        if let Var::Name(target) = node.lhs() {
            self.set(start(node), target);
        }
        self.ends.enter();
    }

    fn visit_compound_assignment_end(&mut self, node: &CompoundAssignment) {
        let end = self.ends.leave();
        operators::expand(node, end, &mut self.edits);
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.open_body(after(node.do_token()));
        let variables = vec![name(node.index_variable())];
        self.loop_variables.push((node.block(), variables));
    }

    fn visit_numeric_for_end(&mut self, _: &NumericFor) {
        self.close_body();
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.open_body(after(node.do_token()));
        let (from, to) = (after(node.in_token()), before(node.do_token()));
        if self.is_over_ipairs(node) {
            self.ipairs_loops.push((from, to));
        } else {
            self.edits.wrap(from, to, "__brevet_each");
        }
        let variables = node.names().iter().map(name).collect();
        self.loop_variables.push((node.block(), variables));
    }

    fn visit_generic_for_end(&mut self, _: &GenericFor) {
        self.close_body();
    }

    fn visit_while(&mut self, node: &While) {
        self.open_body(after(node.do_token()));
    }

    fn visit_while_end(&mut self, _: &While) {
        self.close_body();
    }

    fn visit_repeat(&mut self, node: &Repeat) {
        self.open_body(after(node.repeat_token()));
        self.repeats.push(node.block());
    }

    fn visit_repeat_end(&mut self, node: &Repeat) {
        self.repeats.pop();
        let until = before(node.until_token());
        self.scopes.leave_block(Some(until), &mut self.edits);
        self.close_body();
    }

    fn visit_expression(&mut self, node: &Expression) {
        if let Some((_, weight)) = self.weights.last_mut() {
            *weight += 1;
        }
        self.ends.enter();
        if let Expression::BinaryOperator {
            binop: BinOp::TwoDots(_),
            rhs,
            ..
        } = node
        {
            self.chained.push(&**rhs);
        }
    }

    fn visit_expression_end(&mut self, node: &Expression) {
        let end = self.ends.leave();
        let Expression::BinaryOperator { lhs, binop, rhs } = node else {
            return;
        };
        match binop {
            BinOp::Caret(operator) => {
                self.edits
                    .wrap(start(node), end, operators::power(Some(lhs), rhs));
                self.edits.replace(operator, ",".to_owned());
            }
            BinOp::TwoDots(_) => {
                self.chained.pop();
                if self.chained.last() != Some(&std::ptr::from_ref(node)) {
                    self.edits.wrap(start(node), end, "__brevet_sized");
                }
            }
            _ => {}
        }
    }

    fn visit_token(&mut self, token: &Token) {
        if !token.token_type().is_trivia() {
            self.ends.reach(token.end_position().bytes());
        }
    }

    fn visit_var(&mut self, node: &Var) {
        if let Var::Name(variable) = node {
            self.scopes.read(&name(variable));
        }
    }

    fn visit_prefix(&mut self, node: &Prefix) {
        if let Prefix::Name(variable) = node {
            self.scopes.read(&name(variable));
        }
    }

    fn visit_identifier(&mut self, token: &Token) {
        if matches!(token.token_type(), TokenType::Identifier { identifier } if identifier.starts_with(RESERVED))
        {
            self.reserved_on.get_or_insert(self.source.line(token));
        }
    }

    fn visit_string_literal(&mut self, token: &Token) {
        if let TokenType::StringLiteral { literal, .. } = token.token_type() {
            let found = (literal.len(), self.source.line(token));
            self.longest_string = self.longest_string.max(found);
        }
    }
}
