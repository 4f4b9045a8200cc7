//! What stands in for `^`, `^=` and `..=`.

use full_moon::ast::{CompoundAssignment, CompoundOp, Expression, Index, Suffix, Var};

use super::edits::{Edits, start};
use super::name;

/// The helper for `base ^ exponent`. Luau works a literal exponent of 2, 3 or 0.5 out in a way of
/// its own, which may round differently, unless the base is a literal too.
pub(super) fn power(base: Option<&Expression>, exponent: &Expression) -> &'static str {
    match is_literal(exponent) && !base.is_some_and(is_literal) {
        true => "__brevet_literal_power",
        false => "__brevet_power",
    }
}

/// Whether it is made of numerals alone.
fn is_literal(expression: &Expression) -> bool {
    match expression {
        Expression::Number(_) => true,
        Expression::Parentheses { expression, .. }
        | Expression::UnaryOperator { expression, .. } => is_literal(expression),
        Expression::BinaryOperator { lhs, rhs, .. } => is_literal(lhs) && is_literal(rhs),
        _ => false,
    }
}

/// Makes `^=` or `..=`, which ends at `end`, a plain assignment whose target is evaluated once.
pub(super) fn expand(node: &CompoundAssignment, end: usize, edits: &mut Edits) {
    let (operator, helper, between) = match node.compound_operator() {
        CompoundOp::CaretEqual(operator) => (operator, power(None, node.rhs()), ","),
        CompoundOp::TwoDotsEqual(operator) => (operator, "__brevet_sized", ".."),
        _ => return,
    };
    let (locals, target) = match node.lhs() {
        Var::Name(variable) => ("", name(variable)),
        Var::Expression(path) => match path.suffixes().last() {
            Some(Suffix::Index(Index::Dot { dot, name: key })) => {
                edits.replace(dot, "; __brevet_table.".to_owned());
                (
                    "local __brevet_table =",
                    format!("__brevet_table.{}", name(key)),
                )
            }
            Some(Suffix::Index(Index::Brackets { brackets, .. })) => {
                let ((open, close), target) = (brackets.tokens(), "__brevet_table[__brevet_key]");
                edits.replace(open, ", ".to_owned());
                edits.replace(close, format!("; {target}"));
                ("local __brevet_table, __brevet_key =", target.to_owned())
            }
            _ => return,
        },
        _ => return,
    };
    edits.replace(operator, format!(" = {helper}({target} {between} ("));
    edits.enclose(start(node), end, format!(" do {locals} "), ")) end ");
}
