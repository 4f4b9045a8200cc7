//! From a syntax tree to its outline.

use full_moon::ast::{
    Ast, BinOp, Block, Call, Expression, Field, FunctionArgs, FunctionBody, FunctionDeclaration,
    GenericFor, If, Index, LastStmt, Parameter, Prefix, Stmt, Suffix, TableConstructor, UnOp, Var,
};
use full_moon::tokenizer::TokenReference;

use super::{Form, Local, Node, Origin, Outline, Source, Usage};

struct Lowering<'a> {
    source: &'a Source<'a>,
    outline: Outline,
    /// The locals in scope, the innermost last.
    visible: Vec<usize>,

    /// Of the last token that was looked at.
    line: u32,
}

impl Outline {
    pub(in crate::core::sandbox) fn new(source: &Source, tree: &Ast) -> Self {
        let mut lowering = Lowering {
            source,
            outline: Self::default(),
            visible: Vec::new(),
            line: 1,
        };
        lowering.block(tree.nodes());
        lowering.outline
    }
}

impl Lowering<'_> {
    fn read(&mut self, token: &TokenReference) -> String {
        self.line = self.source.line(token.token()) as u32;
        self.source.written(token.token()).to_owned()
    }

    fn add(&mut self, form: Form) -> usize {
        let (line, usage) = (self.line, Usage::Read);
        self.outline.nodes.push(Node { line, form, usage });
        self.outline.nodes.len() - 1
    }

    fn used(&mut self, node: usize, usage: Usage) -> usize {
        self.outline.nodes[node].usage = usage;
        if let (Usage::Set(_), Form::Local(local)) = (usage, &self.outline.nodes[node].form) {
            self.outline.locals[*local].origin = Origin::Unknown;
        }
        node
    }

    fn declare(&mut self, name: String, origin: Origin) -> usize {
        self.visible.push(self.outline.locals.len());
        self.outline.locals.push(Local { name, origin });
        self.outline.locals.len() - 1
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let outer = self.visible.len();
        body(self);
        self.visible.truncate(outer);
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|it| it.statements(block));
    }

    fn statements(&mut self, block: &Block) {
        block.stmts().for_each(|it| self.statement(it));
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            for value in self.all(last.returns()) {
                self.used(value, Usage::Discarded);
                self.outline.returns.push(value);
            }
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assignment(it) => {
                let values = self.all(it.expressions());
                for (place, target) in it.variables().iter().enumerate() {
                    let target = self.variable(target);
                    self.used(target, Usage::Set(values.get(place).copied()));
                }
            }
            Stmt::CompoundAssignment(it) => {
                self.expression(it.rhs());
                let target = self.variable(it.lhs());
                self.used(target, Usage::Set(None));
            }
            Stmt::LocalAssignment(it) => self.locals(it.names(), it.expressions()),
            Stmt::ConstAssignment(it) => self.locals(it.names(), it.expressions()),
            Stmt::LocalFunction(it) => self.local_function(it.name(), it.body()),
            Stmt::ConstFunction(it) => self.local_function(it.name(), it.body()),
            Stmt::FunctionDeclaration(it) => self.declaration(it),
            Stmt::FunctionCall(it) => {
                let call = self.path(it.prefix(), it.suffixes());
                self.used(call, Usage::Discarded);
            }
            Stmt::Do(it) => self.block(it.block()),
            Stmt::If(it) => self.branches(it),
            Stmt::While(it) => {
                self.test(it.condition());
                self.block(it.block());
            }
            Stmt::Repeat(it) => self.scoped(|this| {
                this.statements(it.block());
                this.test(it.until());
            }),
            Stmt::NumericFor(it) => self.scoped(|this| {
                this.all([it.start(), it.end()].into_iter().chain(it.step()));
                let name = this.read(it.index_variable());
                this.declare(name, Origin::Unknown);
                this.block(it.block());
            }),
            Stmt::GenericFor(it) => self.scoped(|this| this.generic_for(it)),
            _ => {}
        }
    }

    fn locals<'t>(
        &mut self,
        names: impl IntoIterator<Item = &'t TokenReference>,
        values: impl IntoIterator<Item = &'t Expression>,
    ) {
        let mut values = self.all(values).into_iter();
        for name in names {
            let name = self.read(name);
            self.declare(name, values.next().map_or(Origin::Unknown, Origin::Value));
        }
    }

    fn local_function(&mut self, name: &TokenReference, body: &FunctionBody) {
        let name = self.read(name);
        let local = self.declare(name, Origin::Unknown);
        self.outline.locals[local].origin = Origin::Value(self.function(body, false));
    }

    fn declaration(&mut self, declaration: &FunctionDeclaration) {
        let (path, method) = (declaration.name().names(), declaration.name().method_name());
        self.read(declaration.function_token());
        let function = self.function(declaration.body(), method.is_some());
        let mut names = path.iter().chain(method);
        let Some(first) = names.next().map(|it| self.name(it)) else {
            return;
        };
        let target = names.fold(first, |of, key| self.field(of, key));
        self.used(target, Usage::Set(Some(function)));
    }

    fn branches(&mut self, statement: &If) {
        let others = statement.else_if().into_iter().flatten();
        let others = others.map(|it| (it.condition(), it.block()));
        for (condition, block) in [(statement.condition(), statement.block())]
            .into_iter()
            .chain(others)
        {
            self.test(condition);
            self.block(block);
        }
        statement
            .else_block()
            .into_iter()
            .for_each(|it| self.block(it));
    }

    fn generic_for(&mut self, statement: &GenericFor) {
        let over = self.all(statement.expressions())[0];
        let list = match self.outline.global_call(over) {
            Some(("ipairs" | "pairs", [list])) => *list,
            _ => over,
        };
        for (place, name) in statement.names().iter().enumerate() {
            let name = self.read(name);
            self.declare(
                name,
                if place == 1 {
                    Origin::ItemOf(list)
                } else {
                    Origin::Unknown
                },
            );
        }
        self.block(statement.block());
    }

    /// It is put on the line of the token that was read last.
    fn function(&mut self, body: &FunctionBody, is_method: bool) -> usize {
        let (line, start) = (self.line, self.outline.nodes.len());
        let (outer_returns, mut parameters) =
            (std::mem::take(&mut self.outline.returns), Vec::new());
        self.scoped(|this| {
            parameters
                .extend(is_method.then(|| this.declare("self".to_owned(), Origin::Parameter)));
            for parameter in body.parameters() {
                if let Parameter::Name(name) = parameter {
                    let name = this.read(name);
                    parameters.push(this.declare(name, Origin::Parameter));
                }
            }
            this.block(body.block());
        });
        let returns = std::mem::replace(&mut self.outline.returns, outer_returns);
        self.line = line;
        self.add(Form::Function {
            start,
            parameters,
            returns,
        })
    }

    fn all<'t>(&mut self, expressions: impl IntoIterator<Item = &'t Expression>) -> Vec<usize> {
        expressions
            .into_iter()
            .map(|it| self.expression(it))
            .collect()
    }

    fn test(&mut self, condition: &Expression) -> usize {
        let node = self.expression(condition);
        self.used(node, Usage::Tested)
    }

    fn expression(&mut self, expression: &Expression) -> usize {
        let form = match expression {
            Expression::Parentheses { expression, .. }
            | Expression::TypeAssertion { expression, .. } => return self.expression(expression),
            Expression::Var(variable) => return self.variable(variable),
            Expression::FunctionCall(call) => return self.path(call.prefix(), call.suffixes()),
            Expression::TableConstructor(table) => return self.table(table),
            Expression::String(token) => return self.string(token),
            Expression::Function(function) => {
                self.read(function.function_token());
                return self.function(function.body(), false);
            }
            Expression::BinaryOperator { lhs, binop, rhs } => self.binary(lhs, binop, rhs),
            Expression::UnaryOperator { unop, expression } => {
                match unop {
                    UnOp::Not(_) => self.test(expression),
                    _ => self.expression(expression),
                };
                Form::Other
            }
            Expression::IfExpression(it) => {
                let others = || it.else_if_expressions().into_iter().flatten();
                for condition in [it.condition()]
                    .into_iter()
                    .chain(others().map(|it| it.condition()))
                {
                    self.test(condition);
                }
                let answers = [it.if_expression(), it.else_expression()].into_iter();
                Form::Choice(self.all(answers.chain(others().map(|it| it.expression()))))
            }
            Expression::InterpolatedString(it) => {
                self.all(it.expressions());
                Form::Other
            }
            Expression::Number(token) | Expression::Symbol(token) => {
                self.read(token);
                Form::Other
            }
            _ => Form::Other,
        };
        self.add(form)
    }

    fn binary(&mut self, left: &Expression, operator: &BinOp, right: &Expression) -> Form {
        match operator {
            BinOp::And(_) => {
                self.test(left);
                Form::Choice(vec![self.test(right)])
            }
            BinOp::Or(_) => {
                let sides = [self.test(left), self.test(right)];
                // So that `a and b or c` gives `b` or `c`.
                let flat = sides.map(|side| match &self.outline.nodes[side].form {
                    Form::Choice(inner) if inner.len() < 8 => inner.clone(),
                    _ => vec![side],
                });
                Form::Choice(flat.concat())
            }
            BinOp::TwoEqual(_) | BinOp::TildeEqual(_) => {
                Form::Comparison(self.test(left), self.test(right))
            }
            _ => {
                self.all([left, right]);
                Form::Other
            }
        }
    }

    /// Names are written without escapes, so a string that has one is left unread.
    fn string(&mut self, token: &TokenReference) -> usize {
        let written = self.read(token);
        self.add(match written.starts_with('[') || written.contains('\\') {
            true => Form::Other,
            false => Form::Text(written[1..written.len() - 1].to_owned()),
        })
    }

    fn table(&mut self, table: &TableConstructor) -> usize {
        let (mut named, mut lines, mut listed) = (Vec::new(), Vec::new(), Vec::new());
        for field in table.fields() {
            let (key, value) = match field {
                Field::NameKey { key, value, .. } => (Some(self.read(key)), value),
                Field::ExpressionKey { key, value, .. } => {
                    let key = self.expression(key);
                    (self.literal(key), value)
                }
                Field::NoKey(value) => {
                    listed.push(self.expression(value));
                    continue;
                }
                _ => continue,
            };
            lines.extend(key.is_some().then_some(self.line));
            let value = self.expression(value);
            named.extend(key.map(|key| (key, value)));
        }
        self.add(Form::Table {
            named,
            lines,
            listed,
        })
    }

    /// Only what is written on the spot: a local may yet be set again further down.
    fn literal(&self, node: usize) -> Option<String> {
        match &self.outline.nodes[node].form {
            Form::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    fn variable(&mut self, variable: &Var) -> usize {
        match variable {
            Var::Name(name) => self.name(name),
            Var::Expression(path) => self.path(path.prefix(), path.suffixes()),
            _ => self.add(Form::Other),
        }
    }

    fn name(&mut self, token: &TokenReference) -> usize {
        let name = self.read(token);
        let local = (self.visible.iter()).rfind(|it| self.outline.locals[**it].name == name);
        self.add(local.map_or(Form::Global(name), |it| Form::Local(*it)))
    }

    fn field(&mut self, of: usize, name: &TokenReference) -> usize {
        let (of, key) = (self.used(of, Usage::Opened), Some(self.read(name)));
        self.add(Form::Index { of, key })
    }

    fn path<'t>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'t Suffix>) -> usize {
        let first = match prefix {
            Prefix::Name(name) => self.name(name),
            Prefix::Expression(inner) => self.expression(inner),
            _ => self.add(Form::Other),
        };
        suffixes.fold(first, |of, suffix| match suffix {
            Suffix::Index(Index::Dot { name, .. }) => self.field(of, name),
            Suffix::Index(Index::Brackets { expression, .. }) => {
                let (of, key) = (self.used(of, Usage::Opened), self.expression(expression));
                self.add(Form::Index {
                    of,
                    key: self.literal(key),
                })
            }
            Suffix::Call(Call::AnonymousCall(args)) => self.call(of, None, args),
            Suffix::Call(Call::MethodCall(call)) => {
                let callee = self.field(of, call.name());
                self.call(callee, Some(of), call.args())
            }
            _ => of,
        })
    }

    fn call(&mut self, callee: usize, receiver: Option<usize>, given: &FunctionArgs) -> usize {
        let (callee, line) = (self.used(callee, Usage::Opened), self.line);
        let given = match given {
            FunctionArgs::Parentheses { arguments, .. } => self.all(arguments),
            FunctionArgs::String(token) => vec![self.string(token)],
            FunctionArgs::TableConstructor(table) => vec![self.table(table)],
            _ => Vec::new(),
        };
        self.line = line;
        let args = receiver.into_iter().chain(given).collect();
        self.add(Form::Call {
            callee,
            args,
            is_method: receiver.is_some(),
        })
    }
}
