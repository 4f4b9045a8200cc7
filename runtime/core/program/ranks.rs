//! The XP that each type needs for each rank.

use super::Compiled;
use super::arguments::LARGEST;
use super::declare::{Statement, Verb};
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// Each rank passed regrants and raises an event, so one award must not pass very many.
pub(crate) const MOST_RANKS: usize = 1_000;

/// Asks each `ranks` function, the last declared first, about the types that are still open.
pub(super) fn thresholds(
    program: &Compiled,
    statements: &[Statement],
    problems: &mut Vec<Diagnostic>,
) -> Vec<Vec<i64>> {
    let mut all: Vec<Option<Vec<i64>>> = vec![None; program.types.all.len()];
    for statement in statements.iter().rev().filter(|it| it.verb == Verb::Ranks) {
        for (index, slot) in all
            .iter_mut()
            .enumerate()
            .filter(|(_, slot)| slot.is_none())
        {
            match ask(program, statement, index) {
                Ok(answer) => *slot = answer,
                Err(mut problem) => {
                    problem.message +=
                        &format!(" (in `ranks`, for `{}`)", program.types.ids[index]);
                    problems.push(problem.or_at(statement.location.clone()));
                    break;
                }
            }
        }
    }
    all.into_iter().map(Option::unwrap_or_default).collect()
}

fn ask(
    program: &Compiled,
    statement: &Statement,
    type_index: usize,
) -> Result<Option<Vec<i64>>, Diagnostic> {
    let Some(function) = statement.code.as_function() else {
        return Ok(None);
    };
    let (vm, unit_type) = (&program.vm, &program.vm.types[type_index]);
    let bulk = program.bulks[statement.pack].and(unit_type.bulk);
    let answer = vm.sandbox.call(function, unit_type.value(vm.lua()), bulk)?;
    let totals = match program.plain(&answer, "ranks")? {
        Value::Nil => return Ok(None),
        Value::Bool(false) => Vec::new(),
        Value::List(totals) if totals.len() <= MOST_RANKS => totals,
        _ => {
            return Err(Diagnostic::error(format!(
                "the answer must be a list of up to {MOST_RANKS} XP totals, false or nil"
            )));
        }
    };
    let total = |total: &Value| {
        total
            .as_whole()
            .map(|xp| xp.clamp(0, LARGEST as i64))
            .ok_or_else(|| total.mismatch("an XP total", "a number"))
    };
    let totals = totals.iter().map(total).collect::<Result<Vec<_>, _>>()?;
    match totals.is_sorted() {
        // No rank comes for nothing. Multiples of a free type's cost are all 0, and earn none.
        true if totals.last() == Some(&0) => Ok(Some(Vec::new())),
        true => Ok(Some(totals.into_iter().map(|xp| xp.max(1)).collect())),
        false => Err(Diagnostic::error(format!("the totals {totals:?} go down"))
            .help("each is the total XP for that rank, not the step to it")),
    }
}

pub(crate) fn rank_at(thresholds: &[i64], xp: i64) -> u32 {
    thresholds.partition_point(|needed| *needed <= xp) as u32
}

/// The least XP that a unit of this rank has.
pub(crate) fn xp_at(thresholds: &[i64], rank: u32) -> i64 {
    *thresholds
        .iter()
        .take(rank as usize)
        .next_back()
        .unwrap_or(&0)
}
