//! What stands in for `^`, and what the rewriter needs to know of other expressions.

use full_moon::ast::{Expression, Field, TableConstructor};
use full_moon::tokenizer::TokenReference;

use super::name;

/// The helper for `base ^ exponent`. Luau works a literal exponent of 2, 3 or 0.5 out in a way of
/// its own, which may round differently, unless the base is a literal too.
pub(super) fn power(base: Option<&Expression>, exponent: &Expression) -> &'static str {
    match is_literal(exponent) && !base.is_some_and(is_literal) {
        true => "__brevet_literal_power",
        false => "__brevet_power",
    }
}

/// How many more expressions an operator takes as long as.
pub(super) fn slowness(operator: &TokenReference) -> usize {
    match name(operator).as_str() {
        "%" | "%=" | "//" | "//=" => 3,
        "/" | "/=" | "#" | "<" | "<=" | ">" | ">=" => 1,
        _ => 0,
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

/// Whether it may stand for any number of values.
pub(super) fn is_open(expression: &Expression) -> bool {
    match expression {
        Expression::FunctionCall(_) => true,
        Expression::Symbol(symbol) => name(symbol) == "...",
        _ => false,
    }
}

/// What follows a constructor in its call of `made`.
pub(super) fn sizes(table: &TableConstructor) -> String {
    let listed = |field: &&Field| matches!(field, Field::NoKey(_));
    let (all, listed) = (
        table.fields().len(),
        table.fields().iter().filter(listed).count(),
    );
    let last = table.fields().iter().last();
    let is_open = matches!(last, Some(Field::NoKey(last)) if is_open(last));
    format!(", {listed}, {}, {is_open})", all - listed)
}
