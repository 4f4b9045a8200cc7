//! How far a unit is on its way to its next promotion, under any XP system.

use super::Runtime;
use super::experience::xp_at;
use super::view::Owner;
use crate::core::binding::{Argument, Call, Purpose, Scratch};
use crate::core::host::World;
use crate::core::program::Handler;
use crate::core::value::{UnitId, Value};
use crate::packs::error::Diagnostic;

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
    /// The first `progress` function to answer decides, among the unit's bonuses and then the
    /// rules. If none does, the thresholds of `ranks` do.
    pub fn progress(&mut self, world: &dyn World, unit: UnitId) -> Option<Progress> {
        let program = self.compiled();
        let state = self.view.units.get(&unit).filter(|it| it.alive)?;
        let (xp, rank, thresholds) = (state.xp, state.rank, &program.thresholds[state.type_index]);
        let next_rank = format!("rank {}", rank + 1);
        for owner in [self.view.owners(Some(unit)), self.view.owners(None)].concat() {
            let definition = &program.definitions[owner.definition];
            let Some(handler) = &definition.progress else {
                continue;
            };
            let progress = match self.ask_progress(world, owner, handler, unit) {
                Ok(Value::Nil) => continue,
                Ok(Value::Bool(false)) => return None,
                Ok(answer) => self.read_progress(&answer, xp, &next_rank),
                Err(fault) => Err(fault),
            };
            match progress {
                Ok(progress) => return Some(progress),
                Err(mut problem) => {
                    // No strike, even for a runaway: whether a tool looks must not change the match.
                    let place = || Box::new(handler.location.clone());
                    problem.location.get_or_insert_with(place);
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

    fn ask_progress(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        unit: UnitId,
    ) -> Result<Value, Diagnostic> {
        let run = |scratch: &mut Scratch, call: &Call| {
            let answer: mlua::Value = scratch.run(call, handler, Argument::Value(&unit.into()))?;
            scratch.import(call, &answer, "progress")
        };
        let answer = self.enter(world, owner, handler, Purpose::Read, None, run);
        answer.unwrap_or(Ok(Value::Nil))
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
