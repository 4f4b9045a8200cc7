//! What the rewriter does at each kind of node.

use full_moon::ast::luau::{ConstAssignment, ConstFunction};
use full_moon::ast::{
    Assignment, BinOp, Block, CompoundAssignment, Expression, FunctionArgs, FunctionBody,
    FunctionDeclaration, GenericFor, Index, LastStmt, LocalAssignment, LocalFunction, NumericFor,
    Parameter, Prefix, Repeat, Return, Stmt, Var, While,
};
use full_moon::node::Node;
use full_moon::tokenizer::{Token, TokenType};
use full_moon::visitors::Visitor;

use super::edits::{after, before, start};
use super::{Bulk, Pass, RESERVED, SHORT_FUNCTION, SHORT_LOOP, name, operators, stores};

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
        if (body.parameters().iter()).any(|it| matches!(it, Parameter::Ellipsis(_))) {
            self.edits
                .statement(at, " __brevet_passing(...); ".to_owned());
        }
        let named = body.parameters().iter().filter_map(|it| match it {
            Parameter::Name(parameter) => Some(name(parameter)),
            _ => None,
        });
        let receiver = std::mem::take(&mut self.in_method).then(|| "self".to_owned());
        self.scopes.declare(receiver.into_iter().chain(named));
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.upvalues = self.scopes.leave_function(&mut self.edits);
        self.close_body(SHORT_FUNCTION);
    }

    fn visit_function_declaration_end(&mut self, node: &FunctionDeclaration) {
        self.declared_function(node);
    }

    fn visit_local_function_end(&mut self, node: &LocalFunction) {
        self.declared_function(node);
    }

    fn visit_const_function_end(&mut self, node: &ConstFunction) {
        self.declared_function(node);
    }

    fn visit_return(&mut self, _: &Return) {
        self.ends.enter();
    }

    fn visit_return_end(&mut self, node: &Return) {
        let (end, values) = (self.ends.leave(), node.returns());
        if values.len() > 1 && values.iter().last().is_some_and(operators::is_open) {
            self.edits
                .wrap(after(node.token()), end, "__brevet_passing");
        }
    }

    fn visit_function_args_end(&mut self, node: &FunctionArgs) {
        if let FunctionArgs::TableConstructor(table) = node {
            let (open, close) = table.braces().tokens();
            let (made, sizes) = (" __brevet_made(".to_owned(), operators::sizes(table) + ")");
            self.edits.surround(before(open), after(close), made, sizes);
            self.table_calls.push(before(open));
        }
    }

    fn visit_index(&mut self, _: &Index) {
        self.weigh(1);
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
        self.weigh(node.names().len().saturating_sub(node.expressions().len()));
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
        self.weigh(
            node.variables()
                .len()
                .saturating_sub(node.expressions().len()),
        );
        self.ends.enter();
    }

    fn visit_assignment_end(&mut self, node: &Assignment) {
        self.weigh_extra(usize::from(
            node.variables()
                .iter()
                .any(|it| matches!(it, Var::Expression(_))),
        ));
        let end = self.ends.leave();
        stores::assignment(node, end, &mut self.edits);
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        self.weigh_extra(1 + operators::slowness(node.compound_operator().token()));
        if let Var::Name(target) = node.lhs() {
            self.set(start(node), target);
        }
        self.ends.enter();
    }

    fn visit_compound_assignment_end(&mut self, node: &CompoundAssignment) {
        let end = self.ends.leave();
        stores::compound(node, end, &mut self.edits);
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.open_body(after(node.do_token()));
        let variables = vec![name(node.index_variable())];
        self.loop_variables.push((node.block(), variables));
    }

    fn visit_numeric_for_end(&mut self, _: &NumericFor) {
        self.close_body(SHORT_LOOP);
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.open_body(after(node.do_token()));
        if node.names().len() > 2 {
            // Luau calls the iterator then, even that of `ipairs`, and clears each variable.
            self.weigh_extra(SHORT_LOOP + node.names().len());
        }
        let variables = node.names().iter().map(name).collect();
        self.loop_variables.push((node.block(), variables));
    }

    fn visit_generic_for_end(&mut self, node: &GenericFor) {
        let (from, to) = (after(node.in_token()), before(node.do_token()));
        if self.is_over_ipairs(node) {
            self.ipairs_loops.push((from, to));
        } else {
            self.edits.wrap(from, to, "__brevet_each");
        }
        self.close_body(SHORT_LOOP);
    }

    fn visit_while(&mut self, node: &While) {
        self.open_body(after(node.do_token()));
    }

    fn visit_while_end(&mut self, _: &While) {
        self.close_body(SHORT_LOOP);
    }

    fn visit_repeat(&mut self, node: &Repeat) {
        self.open_body(after(node.repeat_token()));
        self.repeats.push(node.block());
    }

    fn visit_repeat_end(&mut self, node: &Repeat) {
        self.repeats.pop();
        let until = before(node.until_token());
        self.scopes.leave_block(Some(until), &mut self.edits);
        self.close_body(SHORT_LOOP);
    }

    fn visit_expression(&mut self, node: &Expression) {
        self.weigh(1);
        self.weigh_extra(match node {
            Expression::BinaryOperator { binop, .. } => operators::slowness(binop.token()),
            Expression::UnaryOperator { unop, .. } => operators::slowness(unop.token()),
            _ => 0,
        });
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
        let (lhs, binop, rhs) = match node {
            Expression::BinaryOperator { lhs, binop, rhs } => (lhs, binop, rhs),
            Expression::TableConstructor(table) => {
                let (made, sizes) = (" __brevet_made(".to_owned(), operators::sizes(table));
                return self.edits.surround(start(node), end, made, sizes);
            }
            Expression::Function(_) => {
                let pay = format!(" __brevet_closure({}, ", self.upvalues);
                return self.edits.surround(start(node), end, pay, ")".to_owned());
            }
            _ => return,
        };
        match binop {
            BinOp::Caret(operator) => {
                self.edits
                    .wrap(start(node), end, operators::power(Some(lhs), rhs));
                self.edits.replace(operator, ",".to_owned());
            }
            BinOp::Percent(operator) => {
                self.edits.wrap(start(node), end, "__brevet_modulo");
                self.edits.replace(operator, ",".to_owned());
            }
            BinOp::TwoDots(operator) => {
                self.chained.pop();
                self.edits.replace(operator, ",".to_owned());
                if operators::is_open(rhs) {
                    self.edits.wrap(after(operator), end, "");
                }
                if self.chained.last() != Some(&std::ptr::from_ref(node)) {
                    self.edits.wrap(start(node), end, "__brevet_join");
                }
            }
            _ => {}
        }
    }

    fn visit_token(&mut self, token: &Token) {
        if !token.token_type().is_trivia() {
            self.ends.reach(token.end_position().bytes());
            self.token_ends.push(token.end_position().bytes());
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
            let inside = self
                .source
                .written(token)
                .trim_matches(['"', '\'', '[', ']', '=']);
            let mut text = inside.as_bytes().to_vec();
            if text.contains(&b'\\') {
                // What is left of an escape is digits, whatever it stands for.
                text.retain(|it| !b"\\xuz{}".contains(it));
            }
            self.literals = self.literals.and(Bulk::of_text(&text));
        }
    }
}
