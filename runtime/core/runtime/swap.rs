//! Reload, resume and rewind, which are one thing: a program takes over a snapshot.
//!
//! The successor is built beside the running match, so a failure leaves that untouched. If the
//! program is the one that the snapshot was taken under, nothing else happens. Otherwise state is
//! migrated, ranks and grants are matched again, and `lost` and `gained` fire for real changes.

mod changes;
mod dropped;
mod revive;

use super::experience::rank_at;
use super::snapshot::Origin;
use super::view::Owner;
use super::{Notice, Runtime, Snapshot};
use crate::core::binding::{Call, Purpose, Scratch};
use crate::core::dropped::Dropped;
use crate::core::host::{Cause, World};
use crate::core::program::{Compiled, Definition, Handler, Program};
use crate::core::value::{Linked, UnitId};
use crate::core::vocabulary::EventId;
use crate::packs::error::{Diagnostic, Error};

/// The outcome of [`Runtime::swap`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Swap {
    /// The program that was running. With a snapshot from before, [`Runtime::resume`] undoes the swap.
    pub old: Program,
    /// What changed, a line each, for people. It ends with all that was `dropped`.
    pub changes: Vec<String>,
    /// What could not be carried over.
    pub dropped: Vec<Dropped>,
}

/// What is left to do once a program other than the snapshot's own has taken over.
struct Takeover {
    origin: Origin,
    dropped: dropped::Tally,
}

impl Origin {
    /// The version that wrote a definition's state, if that calls for its `migrate`.
    fn version_to_migrate(&self, program: &Compiled, definition: &Definition) -> Option<&str> {
        let pack = program.pack(definition.migrate.as_ref()?.pack);
        let old_name = definition.ancestor(|name| self.states.contains_key(name))?;
        let old_pack = old_name.split('.').next()?;
        if old_pack != program.pack(definition.pack).name() {
            return self.packs.get(old_pack).map(String::as_str);
        }
        Some(self.packs.get(pack.name())?.as_str()).filter(|old| *old != pack.version())
    }
}

impl Runtime {
    /// Goes on with the same match under a new program. Call it between ticks, once the host answers
    /// with its new data, and then drain the commands.
    ///
    /// # Errors
    /// [`Error::Pack`] if a living unit's type is gone or a `migrate` fails, and [`Error::Usage`] if
    /// commands are still waiting. Then nothing has changed.
    pub fn swap(&mut self, world: &dyn World, program: Program) -> Result<Swap, Error> {
        let mut changes = program.changes(&self.program);
        let (mut next, takeover) = Self::successor(world, program, self.snapshot())?;
        if takeover.is_some() {
            self.bid_farewell(world, &mut next);
            self.reports.code_changed();
        }
        let old = self.hand_over(next);
        let dropped = takeover.map_or(Vec::new(), |takeover| {
            self.announce_load();
            self.reconcile(world, takeover)
        });
        changes.extend(dropped.iter().map(|it| it.diagnostic.message.clone()));
        Ok(Swap {
            old,
            changes,
            dropped,
        })
    }

    /// Goes on from a snapshot; drain the commands afterwards. Under other packs than it was taken
    /// with, this acts as a [`swap`](Self::swap), and [`dropped`](Self::dropped) says what it cost.
    ///
    /// # Errors
    /// As for a swap, and [`Error::Save`] if the snapshot is damaged or from a later release.
    pub fn resume(program: Program, snapshot: Snapshot, world: &dyn World) -> Result<Self, Error> {
        let (mut runtime, takeover) = Self::successor(world, program, snapshot)?;
        if let Some(takeover) = takeover {
            runtime.reconcile(world, takeover);
        }
        Ok(runtime)
    }

    /// Rewinds to a snapshot, keeping the program. It is [`resume`](Self::resume) in place.
    ///
    /// # Errors
    /// As for a resume. Then nothing has changed.
    pub fn restore(&mut self, world: &dyn World, snapshot: Snapshot) -> Result<(), Error> {
        let (next, takeover) = Self::successor(world, Program(self.compiled()), snapshot)?;
        self.hand_over(next);
        if let Some(takeover) = takeover {
            self.reconcile(world, takeover);
        }
        Ok(())
    }

    /// The snapshot's state under a program, and what is left to do if it had another one.
    fn successor(
        world: &dyn World,
        program: Program,
        snapshot: Snapshot,
    ) -> Result<(Self, Option<Takeover>), Error> {
        snapshot.check()?;
        let differs = snapshot.origin.fingerprint != format!("{:016x}", program.fingerprint());
        let dropped = differs.then(|| dropped::find(&program.0, &snapshot));
        let (origin, state) = (snapshot.origin, snapshot.state);
        let mut next = Self::revive(program, state, differs)?;
        let Some(dropped) = dropped else {
            next.find_all_stats();
            return Ok((next, None));
        };
        next.migrate(world, &origin)?;
        Ok((next, Some(Takeover { origin, dropped })))
    }

    /// Makes `next` the running match, with this one's reports. Gives this one's program.
    fn hand_over(&mut self, mut next: Self) -> Program {
        let mut reports = std::mem::take(&mut self.reports);
        let printed = next
            .take_notices()
            .into_iter()
            .filter(|it| matches!(it, Notice::Print { .. }));
        reports.notices.extend(printed);
        next.reports = reports;
        next.budget.tick = self.budget.tick.without_blame();
        std::mem::replace(self, next).into_program()
    }

    /// Works out stats again under the program that they were stored with. Any failure in that has
    /// been counted before.
    fn find_all_stats(&mut self) {
        let strikes = self.budget.strikes.clone();
        for unit in self.view.holders() {
            for owner in self.view.owners(unit) {
                self.find_steps(owner);
                self.budget.strikes[owner.definition] = strikes[owner.definition];
            }
            self.total_up(unit);
        }
        self.budget.to_clear.clear();
    }

    /// A definition that the new program lacks hears `lost` while its code is still there.
    fn bid_farewell(&mut self, world: &dyn World, next: &mut Self) {
        let (program, cause) = (self.compiled(), Cause::new("reload"));
        for (index, definition) in program.definitions.iter().enumerate() {
            if definition.hook(EventId::LOST).is_some()
                && next
                    .view
                    .program
                    .heir(&definition.name, definition.is_rule)
                    .is_none()
            {
                for unit in self.view.holders() {
                    self.tell(
                        world,
                        Owner {
                            unit,
                            definition: index,
                        },
                        EventId::LOST,
                        &cause,
                    );
                }
            }
        }
        for mut queued in self.queue.drain(..) {
            queued.owner = queued.owner.map(|owner| Owner {
                definition: Owner::GONE,
                ..owner
            });
            next.queue.push_back(queued);
        }
    }

    fn migrate(&mut self, world: &dyn World, origin: &Origin) -> Result<(), Error> {
        let program = self.compiled();
        for (index, definition) in program.definitions.iter().enumerate() {
            let version = origin.version_to_migrate(&program, definition);
            let migration = definition.migrate.as_ref().zip(version);
            let old_defaults = definition
                .ancestor(|name| origin.states.contains_key(name))
                .map(|name| &origin.states[name])
                .filter(|old| **old != definition.state);
            if migration.is_none() && old_defaults.is_none() {
                continue;
            }
            for unit in self.view.holders() {
                let owner = Owner {
                    unit,
                    definition: index,
                };
                let Some(instance) = self.view.instance(owner) else {
                    continue;
                };
                let mut state = (instance.state.clone(), instance.links.clone());
                if let Some((handler, version)) = migration {
                    state = self.run_migration(world, owner, handler, &state, version)?;
                }
                if let Some(old_defaults) = old_defaults {
                    state.0 = revive::with_new_keys(state.0, old_defaults, &definition.state);
                }
                if let Some(instance) = self.view.instance_mut(owner) {
                    (instance.state, instance.links) = state;
                }
            }
        }
        Ok(())
    }

    fn run_migration(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        state: &Linked,
        version: &str,
    ) -> Result<Linked, Error> {
        let run = |scratch: &mut Scratch, call: &Call| {
            scratch.run_migration(call, &handler.function, state, version)
        };
        let mut problem = match self.enter(world, owner, handler, Purpose::Read, None, run) {
            Some(Ok(state)) if state.0.is_table() => return Ok(state),
            Some(Ok((other, _))) => other.mismatch("what it returns", "the new state, or nothing"),
            Some(Err(fault)) => fault,
            None => Diagnostic::error("it did not run"),
        };
        let program = &self.view.program;
        problem.message = format!(
            "`migrate` of `{}` failed: {}",
            program.definitions[owner.definition].name, problem.message
        );
        problem
            .location
            .get_or_insert_with(|| Box::new(handler.location.clone()));
        Err(program.packs.quote(problem).into())
    }

    /// Matches ranks and grants against a program other than the one that the state came from.
    /// Reports what was dropped on the way, and gives it.
    fn reconcile(&mut self, world: &dyn World, takeover: Takeover) -> Vec<Dropped> {
        let Takeover {
            origin,
            mut dropped,
        } = takeover;
        let (program, cause) = (self.compiled(), Cause::new("reload"));
        let moved: Vec<_> = (program.types.ids.iter().zip(&program.thresholds))
            .map(|(id, new)| origin.thresholds.get(id) != Some(new))
            .collect();
        for unit in self
            .view
            .units
            .values_mut()
            .filter(|unit| moved[unit.type_index])
        {
            unit.rank = rank_at(&program.thresholds[unit.type_index], unit.xp);
        }
        // Every unit's stats are in place before any handler can ask about another unit.
        let holders = self.view.holders();
        let fitting: Vec<_> = holders
            .iter()
            .map(|unit| self.refit(*unit, &mut dropped))
            .collect();
        let dropped = dropped.into_report();
        dropped
            .iter()
            .for_each(|it| self.report_dropped(it.clone()));
        for (unit, fits) in holders.into_iter().zip(fitting) {
            let kept = self.view.owners(unit);
            if !fits {
                self.regrant(world, unit, &cause);
            }
            kept.into_iter()
                .filter(|it| program.definitions[it.definition].every.is_some())
                .for_each(|owner| self.retime(world, owner));
            self.changed.extend(unit);
        }
        let orphaned = |(owner, _): &&(Owner, _)| self.view.instance(*owner).is_none();
        let mut orphans: Vec<Owner> = self
            .lent
            .iter()
            .filter(orphaned)
            .map(|(owner, _)| *owner)
            .collect();
        orphans.dedup();
        orphans
            .into_iter()
            .for_each(|owner| self.release(owner, &cause));
        dropped
    }

    /// Gives the bonuses that a unit keeps their new params and stats. True if it neither gains nor
    /// loses any.
    fn refit(&mut self, unit: Option<UnitId>, dropped: &mut dropped::Tally) -> bool {
        let wanted = self.wanted(unit);
        for instance in self.view.instances(unit) {
            let definition = &self.view.program.definitions[instance.definition];
            let owner = Owner {
                unit,
                definition: instance.definition,
            };
            let remembers = instance.state != definition.state || !instance.timers.is_empty();
            if wanted
                .iter()
                .all(|(index, _)| *index != instance.definition)
                && (remembers || self.has_lent(owner))
            {
                dropped.no_longer_held(definition, unit);
            }
        }
        let held = self.view.instances(unit).iter().map(|it| it.definition);
        let fits = held.eq(wanted.iter().map(|(definition, _)| *definition));
        for (definition, params) in wanted {
            let owner = Owner { unit, definition };
            if let Some(instance) = self.view.instance_mut(owner) {
                instance.params = params;
                self.find_steps(owner);
            }
        }
        self.total_up(unit);
        fits
    }
}
