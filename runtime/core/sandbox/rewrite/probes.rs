//! Puts a probe before each line of each function, for the copy of a script that a debugger runs.
//!
//! A probe's argument is its line, or 0 as a function is entered. It is negative on a line that has
//! been hit already: a `for` at each of its turns, or a function's `end` after its last statement.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::ast::luau::{ConstAssignment, ConstFunction};
use full_moon::ast::{
    Ast, Block, ElseIf, FunctionBody, LastStmt, LocalAssignment, LocalFunction, Parameter, Repeat,
    Stmt,
};
use full_moon::tokenizer::{Token, TokenReference};
use full_moon::visitors::Visitor;

use super::edits::{Edits, after, before, start};
use super::name;
use crate::core::sandbox::syntax::Source;

/// Begins the name of a local which says that one has hidden another of its block. Luau's own list
/// of locals does not tell that from one hidden by an inner block.
pub(crate) const HIDES: &str = "__brevet_hides_";

/// For each line inside a function, the line that a breakpoint there stops on.
pub(crate) type Landings = BTreeMap<u32, u32>;

pub(super) fn insert(source: &Source, tree: &Ast, edits: &mut Edits) -> Landings {
    let mut pass = Pass {
        source,
        edits,
        landings: Landings::new(),
        functions: Vec::new(),
        blocks: Vec::new(),
        parameters: Vec::new(),
        reached: 0,
    };
    pass.visit_ast(tree);
    pass.landings
}

struct Pass<'a> {
    source: &'a Source<'a>,
    edits: &'a mut Edits,
    landings: Landings,
    functions: Vec<Function>,
    /// The names that each open block has declared.
    blocks: Vec<BTreeSet<String>>,
    /// Those of the function whose block comes next.
    parameters: Vec<String>,
    /// The end of the furthest token so far.
    reached: usize,
}

#[derive(Default)]
struct Function {
    probed: BTreeSet<u32>,
    /// The line of the last probe, unless a loop has begun since.
    last: Option<u32>,
}

impl Pass<'_> {
    fn line(&self, offset: usize) -> u32 {
        self.source.line_at(offset) as u32
    }

    /// Probes what begins at `at`, unless that is no new line. `joint` leads on to it.
    fn probe(&mut self, at: usize, joint: &str) {
        let line = self.line(at);
        if let Some(function) = self.functions.last_mut()
            && function.last.replace(line) != Some(line)
        {
            function.probed.insert(line);
            (self.edits).declaration(at, format!(" __brevet_probe({line}){joint} "));
        }
    }

    fn probe_condition(&mut self, keyword: &TokenReference) {
        self.probe(after(keyword), " or");
    }

    fn begin_loop(&mut self) {
        if let Some(function) = self.functions.last_mut() {
            function.last = None;
        }
    }

    /// The later lines of a statement that has just ended belong to its first.
    fn land_on(&mut self, first: u32) {
        if !self.functions.is_empty() {
            for line in first..=self.line(self.reached) {
                self.landings.entry(line).or_insert(first);
            }
        }
    }

    fn declare<'t>(&mut self, names: impl Iterator<Item = &'t TokenReference>) {
        let Some(block) = self.blocks.last_mut() else {
            return;
        };
        for name in names.map(name) {
            if !block.insert(name.clone()) && !self.functions.is_empty() {
                (self.edits).follow(self.reached, format!(" local {HIDES}{name} = nil "));
            }
        }
    }
}

impl Visitor for Pass<'_> {
    fn visit_token(&mut self, token: &Token) {
        if !token.token_type().is_trivia() {
            self.reached = self.reached.max(token.end_position().bytes());
        }
    }

    fn visit_block(&mut self, _: &Block) {
        self.blocks.push(self.parameters.drain(..).collect());
    }

    fn visit_block_end(&mut self, _: &Block) {
        self.blocks.pop();
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let named = body.parameters().iter().filter_map(|it| match it {
            Parameter::Name(parameter) => Some(name(parameter)),
            _ => None,
        });
        self.parameters = named.collect();
        self.functions.push(Function::default());
        let block = body.block();
        let first = (block.stmts().next().map(start)).or_else(|| block.last_stmt().map(start));
        let first = first.unwrap_or(before(body.end_token()));
        (self.edits).declaration(first, " __brevet_probe(0); ".to_owned());
    }

    fn visit_function_body_end(&mut self, body: &FunctionBody) {
        let Some(mut function) = self.functions.pop() else {
            return;
        };
        let end = before(body.end_token());
        let last = self.line(end);
        if body.block().last_stmt().is_none() {
            let sign = if function.probed.insert(last) {
                ""
            } else {
                "-"
            };
            (self.edits).declaration(end, format!(" __brevet_probe({sign}{last}); "));
        }
        let first = self.line(before(body.parameters_parentheses().tokens().0));
        for line in first..=last {
            let next = function.probed.range(line..).next();
            match next.or(function.probed.last()) {
                Some(&next) if next == line => _ = self.landings.insert(line, line),
                Some(&next) => _ = self.landings.entry(line).or_insert(next),
                None => {}
            }
        }
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::While(node) => {
                self.begin_loop();
                self.probe_condition(node.while_token());
            }
            Stmt::TypeDeclaration(_) | Stmt::ExportedTypeDeclaration(_) => {}
            _ => self.probe(start(statement), ";"),
        }
        if let Stmt::NumericFor(_) | Stmt::GenericFor(_) | Stmt::Repeat(_) = statement {
            self.begin_loop();
        }
        let turn = match statement {
            Stmt::NumericFor(node) => after(node.do_token()),
            Stmt::GenericFor(node) => after(node.do_token()),
            _ => return,
        };
        if !self.functions.is_empty() {
            let line = self.line(start(statement));
            (self.edits).declaration(turn, format!(" __brevet_probe(-{line}); "));
        }
    }

    fn visit_stmt_end(&mut self, statement: &Stmt) {
        if let Stmt::Assignment(_)
        | Stmt::CompoundAssignment(_)
        | Stmt::LocalAssignment(_)
        | Stmt::ConstAssignment(_)
        | Stmt::FunctionCall(_) = statement
        {
            self.land_on(self.line(start(statement)));
        }
    }

    fn visit_last_stmt(&mut self, statement: &LastStmt) {
        self.probe(start(statement), ";");
    }

    fn visit_last_stmt_end(&mut self, statement: &LastStmt) {
        self.land_on(self.line(start(statement)));
    }

    fn visit_else_if(&mut self, node: &ElseIf) {
        self.probe_condition(node.else_if_token());
    }

    fn visit_repeat_end(&mut self, node: &Repeat) {
        self.probe_condition(node.until_token());
    }

    fn visit_local_assignment_end(&mut self, node: &LocalAssignment) {
        self.declare(node.names().iter());
    }

    fn visit_const_assignment_end(&mut self, node: &ConstAssignment) {
        self.declare(node.names().iter());
    }

    fn visit_local_function_end(&mut self, node: &LocalFunction) {
        self.declare([node.name()].into_iter());
    }

    fn visit_const_function_end(&mut self, node: &ConstFunction) {
        self.declare([node.name()].into_iter());
    }
}
