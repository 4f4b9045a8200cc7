//! The nodes of expressions.

use full_moon::ast::{
    BinOp, Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, TableConstructor, UnOp,
    Var,
};
use full_moon::tokenizer::TokenReference;

use super::{Form, Lowering, Usage};

impl Lowering<'_> {
    pub fn all<'t>(&mut self, expressions: impl IntoIterator<Item = &'t Expression>) -> Vec<usize> {
        expressions
            .into_iter()
            .map(|it| self.expression(it))
            .collect()
    }

    pub fn test(&mut self, condition: &Expression) -> usize {
        let node = self.expression(condition);
        self.used(node, Usage::Tested)
    }

    pub fn expression(&mut self, expression: &Expression) -> usize {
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
            Expression::BinaryOperator { lhs, binop, rhs } => {
                self.scoped(|it| it.binary(lhs, binop, rhs))
            }
            Expression::UnaryOperator { unop, expression } => {
                match unop {
                    UnOp::Not(_) => self.test(expression),
                    _ => {
                        let operand = self.expression(expression);
                        self.used(operand, Usage::Opened)
                    }
                };
                Form::Other
            }
            Expression::IfExpression(it) => self.scoped(|this| {
                let others = || it.else_if_expressions().into_iter().flatten();
                for condition in [it.condition()]
                    .into_iter()
                    .chain(others().map(|it| it.condition()))
                {
                    this.guard(condition);
                }
                let answers = [it.if_expression(), it.else_expression()].into_iter();
                Form::Choice(this.all(answers.chain(others().map(|it| it.expression()))))
            }),
            Expression::InterpolatedString(it) => {
                self.all(it.expressions());
                Form::Other
            }
            Expression::Number(token) | Expression::Symbol(token) => match &*self.read(token) {
                "..." => Form::Rest,
                _ => Form::Other,
            },
            _ => Form::Other,
        };
        self.add(form)
    }

    fn binary(&mut self, left: &Expression, operator: &BinOp, right: &Expression) -> Form {
        match operator {
            BinOp::And(_) => {
                self.guard(left);
                Form::Choice(vec![self.test(right)])
            }
            BinOp::Or(_) => {
                let sides = [self.guard(left), self.test(right)];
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

    pub fn variable(&mut self, variable: &Var) -> usize {
        match variable {
            Var::Name(name) => self.name(name),
            Var::Expression(path) => self.path(path.prefix(), path.suffixes()),
            _ => self.add(Form::Other),
        }
    }

    pub fn name(&mut self, token: &TokenReference) -> usize {
        let name = self.read(token);
        let local = (self.visible.iter()).rfind(|it| self.outline.locals[**it].name == name);
        self.add(local.map_or(Form::Global(name), |it| Form::Local(*it)))
    }

    pub fn field(&mut self, of: usize, name: &TokenReference) -> usize {
        let (of, key) = (self.used(of, Usage::Opened), Some(self.read(name)));
        self.add(Form::Index { of, key })
    }

    pub fn path<'t>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) -> usize {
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
