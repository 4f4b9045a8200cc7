//! How far a unit is on its way to its next promotion, under any XP system.

use super::Runtime;
use crate::core::binding::{Call, Purpose, Scratch};
use crate::core::program::xp_at;
use crate::core::state::{Holder, World};
use crate::packs::error::Diagnostic;
use crate::packs::value::{UnitId, Value};

/// What a bar of experience shows: `xp`, on the way from `from` to `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What the unit has.
    pub xp: i64,
    /// Where the bar is empty.
    pub from: i64,
    /// Where it is full.
    pub to: i64,
    /// What that brings, for people: `rank 2`, or a type's name.
    pub next: String,
}

impl Runtime {
    /// A living unit's way to its next promotion; `None` if none is to come. It changes nothing.
    ///
    /// The first `progress` function to answer decides, among the unit's bonuses, its house's and then the
    /// rules. If none does within the fuel of one handler, the thresholds of `ranks` do.
    pub fn progress(&mut self, world: &dyn World, unit: UnitId) -> Option<Progress> {
        let program = self.compiled();
        let state = self.view.units.get(&unit).filter(|it| it.alive)?;
        let (xp, rank, thresholds) = (state.xp, state.rank, &program.thresholds[state.type_index]);
        let house = state.house;
        let next_rank = format!("rank {}", rank + 1);
        let mut fuel = program.vm.limits.handler_fuel;
        for owner in [unit.into(), Holder::House(house), Holder::Match]
            .map(|it| self.view.owners(it))
            .concat()
        {
            let definition = &program.definitions[owner.definition];
            let Some(handler) = definition.progress.as_ref().filter(|_| fuel > 0) else {
                continue;
            };
            let run = |scratch: &mut Scratch, call: &Call, handler: &_| {
                scratch.ask(call, handler, &unit.into(), "progress")
            };
            let answer = self.enter(world, (owner, None), handler, Purpose::Read, None, run);
            let cost = answer.as_ref().map_or(0, |_| self.last_cost());
            self.budget.ledger.note(owner.definition, cost);
            fuel = fuel.saturating_sub(cost);
            let progress = match answer {
                None | Some(Ok(Value::Nil)) => continue,
                Some(Ok(Value::Bool(false))) => return None,
                Some(answer) => answer
                    .map_err(|it| *it)
                    .and_then(|it| self.read_progress(&it, xp, &next_rank)),
            };
            match progress {
                Ok(progress) => return Some(progress),
                Err(problem) => {
                    // No strike, even for a runaway: whether a tool looks must not change the match.
                    let problem = problem.or_at(handler.location.clone());
                    (self.reports).failed(&definition.name, &problem, &program);
                }
            }
        }
        Some(Progress {
            xp,
            from: xp_at(thresholds, rank),
            to: *thresholds.get(rank as usize)?,
            next: next_rank,
        })
    }

    fn read_progress(&self, answer: &Value, xp: i64, next: &str) -> Result<Progress, Diagnostic> {
        answer.check_keys("what `progress` returns", &["xp", "from", "to", "next"])?;
        let whole = |key: &str, default: Option<i64>| {
            let given = answer.get(key);
            let whole = given.as_whole().or(default.filter(|_| given.is_nil()));
            whole.ok_or_else(|| given.mismatch(&format!("`{key}` of `progress`"), "a number"))
        };
        let types = &self.view.program.types;
        Ok(Progress {
            xp: whole("xp", Some(xp))?,
            from: whole("from", Some(0))?,
            to: whole("to", None)?,
            next: match answer.get("next") {
                Value::Nil => next.to_owned(),
                Value::Text(text) => text.to_string(),
                Value::Type(id) => types.all[types.find(id)?].name.clone(),
                other => return Err(other.mismatch("`next` of `progress`", "a string or a type")),
            },
        })
    }
}
