//! From a syntax tree to its outline.

mod expressions;

use full_moon::ast::{
    Ast, Block, Expression, FunctionBody, FunctionDeclaration, GenericFor, If, LastStmt, Parameter,
    Stmt,
};
use full_moon::tokenizer::TokenReference;

use super::{Branch, Form, Local, Node, Origin, Outline, Source, Usage};

struct Lowering<'a> {
    source: &'a Source<'a>,
    outline: Outline,
    /// The locals in scope, the innermost last.
    visible: Vec<usize>,
    branch: Option<usize>,
    /// How many of each there have been that lead out of the block in hand.
    returns: usize,
    breaks: usize,
    /// Of the last token that was looked at.
    line: u32,
}

impl Outline {
    pub(in crate::core::sandbox) fn new(source: &Source, tree: &Ast) -> Self {
        let mut lowering = Lowering {
            source,
            outline: Self::default(),
            visible: Vec::new(),
            branch: None,
            returns: 0,
            breaks: 0,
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
        self.outline.nodes.push(Node {
            line: self.line,
            form,
            usage: Usage::Read,
            branch: self.branch,
        });
        self.next() - 1
    }

    fn next(&self) -> usize {
        self.outline.nodes.len()
    }

    /// The rest of the scope runs or not as the nodes from `start` on decide.
    fn branch_on(&mut self, start: usize) -> usize {
        let (branch, condition) = (self.outline.branches.len(), start..self.next());
        let outer = self.branch.replace(branch);
        self.outline.branches.push(Branch {
            outer,
            condition,
            function: None,
        });
        branch
    }

    /// Tests a condition, on which the rest of the scope depends.
    fn guard(&mut self, condition: &Expression) -> usize {
        let (start, node) = (self.next(), self.test(condition));
        self.branch_on(start);
        node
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
        self.outline.locals.push(Local {
            name,
            origin,
            written: 0..0,
        });
        self.outline.locals.len() - 1
    }

    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, branch) = (self.visible.len(), self.branch);
        let result = body(self);
        self.visible.truncate(outer);
        self.branch = branch;
        result
    }

    fn looped(&mut self, body: impl FnOnce(&mut Self)) {
        let breaks = self.breaks;
        self.scoped(body);
        self.breaks = breaks;
    }

    fn block(&mut self, block: &Block) {
        self.scoped(|it| it.statements(block));
    }

    fn statements(&mut self, block: &Block) {
        for statement in block.stmts() {
            let (start, exits) = (self.next(), (self.returns, self.breaks));
            self.statement(statement);
            if exits != (self.returns, self.breaks) {
                self.branch_on(start);
            }
        }
        match block.last_stmt() {
            Some(LastStmt::Return(last)) => {
                for value in self.all(last.returns()) {
                    self.used(value, Usage::Discarded);
                    self.outline.returns.push(value);
                }
                self.returns += 1;
            }
            Some(_) => self.breaks += 1,
            None => {}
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
            Stmt::If(it) => self.scoped(|this| this.branches(it)),
            Stmt::While(it) => self.looped(|this| {
                this.guard(it.condition());
                this.block(it.block());
            }),
            Stmt::Repeat(it) => self.looped(|this| {
                this.statements(it.block());
                this.test(it.until());
            }),
            Stmt::NumericFor(it) => self.looped(|this| {
                let start = this.next();
                this.all([it.start(), it.end()].into_iter().chain(it.step()));
                this.branch_on(start);
                let name = this.read(it.index_variable());
                this.declare(name, Origin::Unknown);
                this.block(it.block());
            }),
            Stmt::GenericFor(it) => self.looped(|this| this.generic_for(it)),
            _ => {}
        }
    }

    fn locals<'t>(
        &mut self,
        names: impl IntoIterator<Item = &'t TokenReference>,
        values: impl IntoIterator<Item = &'t Expression>,
    ) {
        let (start, mut values) = (self.next(), self.all(values).into_iter());
        for name in names {
            let name = self.read(name);
            let local = self.declare(name, values.next().map_or(Origin::Unknown, Origin::Value));
            self.outline.locals[local].written = start..self.next();
        }
    }

    fn local_function(&mut self, name: &TokenReference, body: &FunctionBody) {
        let name = self.read(name);
        let (start, local) = (self.next(), self.declare(name, Origin::Unknown));
        self.outline.locals[local].origin = Origin::Value(self.function(body, false));
        self.outline.locals[local].written = start..self.next();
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
            self.guard(condition);
            self.block(block);
        }
        statement
            .else_block()
            .into_iter()
            .for_each(|it| self.block(it));
    }

    fn generic_for(&mut self, statement: &GenericFor) {
        let (start, over) = (self.next(), self.all(statement.expressions())[0]);
        self.used(over, Usage::Opened);
        self.branch_on(start);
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
        let exits = (self.returns, self.breaks);
        let branch = self.scoped(|this| {
            let branch = this.branch_on(start);
            parameters
                .extend(is_method.then(|| this.declare("self".to_owned(), Origin::Parameter)));
            for parameter in body.parameters() {
                if let Parameter::Name(name) = parameter {
                    let name = this.read(name);
                    parameters.push(this.declare(name, Origin::Parameter));
                }
            }
            this.block(body.block());
            branch
        });
        (self.returns, self.breaks) = exits;
        self.outline.branches[branch].function = Some(self.next());
        let returns = std::mem::replace(&mut self.outline.returns, outer_returns);
        self.line = line;
        self.add(Form::Function {
            start,
            parameters,
            returns,
        })
    }
}
