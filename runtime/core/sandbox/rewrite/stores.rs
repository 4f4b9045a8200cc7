//! Assignments to a table's key, which pay for a new slot first, and the operators that assign.

use full_moon::ast::{
    Assignment, CompoundAssignment, CompoundOp, Expression, Index, Prefix, Suffix, Var,
    VarExpression,
};
use full_moon::tokenizer::TokenReference;

use super::edits::{Edits, after, before, start};
use super::{name, operators};

/// `end` is where the statement ends.
pub(super) fn assignment(node: &Assignment, end: usize, edits: &mut Edits) {
    let only = node
        .variables()
        .iter()
        .next()
        .filter(|_| node.variables().len() == 1);
    if only.is_some_and(|it| pay_if_absent(it, end, edits))
        || pay_in_place(node.variables().iter(), edits)
    {
        return;
    }
    let targets = node.variables().pairs().enumerate().map(|(place, pair)| {
        (pair.punctuation().into_iter()).for_each(|comma| edits.replace(comma, String::new()));
        hoist(pair.value(), place, edits)
    });
    let targets = Vec::from_iter(targets).join(", ");
    edits.replace(node.equal_token(), format!(" {targets} ="));
    edits.enclose(start(node), end, " do ".to_owned(), " end ");
}

/// `^=`, `%=` and `..=` become plain assignments, whose target is still evaluated once.
pub(super) fn compound(node: &CompoundAssignment, end: usize, edits: &mut Edits) {
    let operator = node.compound_operator();
    let helper = match operator {
        CompoundOp::CaretEqual(_) => Some(operators::power(None, node.rhs())),
        CompoundOp::PercentEqual(_) => Some("__brevet_modulo"),
        CompoundOp::TwoDotsEqual(_) => Some("__brevet_join"),
        _ if pay_if_absent(node.lhs(), end, edits) => return,
        _ if pay_in_place([node.lhs()].into_iter(), edits) => return,
        _ => None,
    };
    let target = hoist(node.lhs(), 0, edits);
    let (open, close) = match helper {
        Some(helper) => (format!(" {target} = {helper}({target}, ("), ")) end "),
        None => (format!(" {target} {}", name(operator.token())), " end "),
    };
    edits.replace(operator.token(), open);
    edits.enclose(start(node), end, " do ".to_owned(), close);
}

fn last_index(variable: &VarExpression) -> Option<&Index> {
    match variable.suffixes().last()? {
        Suffix::Index(index) => Some(index),
        _ => None,
    }
}

/// Where the index begins, and its key, if that can be written a second time to no effect.
fn plain_key(index: &Index) -> Option<(&TokenReference, String)> {
    match index {
        Index::Dot { dot, name: key } => Some((dot, format!("'{}'", name(key)))),
        Index::Brackets {
            brackets,
            expression,
        } => match &**expression {
            Expression::Var(Var::Name(key)) | Expression::Number(key) => {
                Some((brackets.tokens().0, name(key)))
            }
            _ => None,
        },
        _ => None,
    }
}

/// The usual `t.k = v` sets a key that is there, which Luau finds out with no call. False, with
/// nothing done, for any other kind of target.
fn pay_if_absent(target: &Var, end: usize, edits: &mut Edits) -> bool {
    let Var::Expression(path) = target else {
        return false;
    };
    // A metamethod is watched even where it replaces another.
    let (dot, key) = match last_index(path) {
        Some(Index::Dot { dot, name: key }) if !name(key).starts_with("__") => (dot, name(key)),
        _ => return false,
    };
    let pay = |table: &str| {
        format!(
            " if __brevet_rawget({table}, '{key}') == nil then __brevet_store({table}, '{key}') end "
        )
    };
    match (path.prefix(), path.suffixes().count()) {
        (Prefix::Name(table), 1) => edits.statement(start(target), pay(&name(table))),
        _ => {
            edits.replace(dot, format!(";{}__brevet_table.", pay("__brevet_table")));
            edits.enclose(
                start(target),
                end,
                " do local __brevet_table = ".to_owned(),
                " end ",
            );
        }
    }
    true
}

/// Makes `t.k` into `store(t, 'k').k`, which leaves Luau's order of evaluation alone. False, with
/// nothing done, unless all the keys are plain.
fn pay_in_place<'a>(targets: impl Iterator<Item = &'a Var>, edits: &mut Edits) -> bool {
    let indexed = targets.filter_map(|target| match target {
        Var::Expression(path) => Some((start(target), last_index(path)?)),
        _ => None,
    });
    let keys: Option<Vec<_>> = indexed
        .map(|(from, it)| Some((from, plain_key(it)?)))
        .collect();
    for (from, (index, key)) in keys.iter().flatten() {
        edits.surround(
            *from,
            before(index),
            " __brevet_store(".to_owned(),
            format!(", {key})"),
        );
    }
    keys.is_some()
}

/// Turns a target into a statement that evaluates its table and key. Gives what to assign to then.
fn hoist(target: &Var, place: usize, edits: &mut Edits) -> String {
    let index = match target {
        Var::Name(variable) => {
            edits.replace(variable, String::new());
            return name(variable);
        }
        Var::Expression(path) => last_index(path),
        _ => None,
    };
    let (open, close, key) = match index {
        Some(Index::Dot { dot, name: key }) => (dot, key, format!("'{}'", name(key))),
        Some(Index::Brackets { brackets, .. }) => {
            (brackets.tokens().0, brackets.tokens().1, String::new())
        }
        _ => return String::new(),
    };
    let (table_name, key_name) = (
        format!("__brevet_table_{place}"),
        format!("__brevet_key_{place}"),
    );
    let locals = format!(" local {table_name}, {key_name} = __brevet_store(");
    edits.surround(start(target), after(close), locals, String::new());
    edits.replace(open, ", ".to_owned());
    edits.replace(close, format!("{key}); "));
    format!("{table_name}[{key_name}]")
}
