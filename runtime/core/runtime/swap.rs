//! Reload, resume and rewind, which are one thing: a program takes over a snapshot.
//!
//! The successor is built beside the running match, so a failure leaves that untouched. If the
//! program is the one that the snapshot was taken under, nothing else happens. Otherwise state is
//! migrated, ranks and grants are matched again, and `lost` and `gained` fire for real changes.

mod dropped;
mod rebuild;

use super::{Notice, Runtime};
use crate::core::binding::{Call, Purpose, Scratch};
use crate::core::dropped::Dropped;
use crate::core::program::{Handler, Program, rank_at};
use crate::core::state::snapshot::Origin;
use crate::core::state::{Attachment, Cause, Holder, Owner, Snapshot, World};
use crate::core::value::Linked;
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
            self.tell_removed_definitions(world, &mut next);
        }
        let old = self.hand_over(next);
        let dropped = takeover.map_or(Vec::new(), |takeover| {
            changes.extend(takeover.dropped.stale.iter().map(|it| it.message.clone()));
            self.reports.loaded(&self.view.program);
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
        let (mut next, aside) = Self::from_stored(program, state, differs)?;
        if differs {
            next.migrate(world, &origin)?;
        }
        for owner in aside {
            (next.holdings).set_aside(&mut next.view, &mut next.schedule, owner);
        }
        let Some(dropped) = dropped else {
            next.find_all_stats();
            return Ok((next, None));
        };
        Ok((next, Some(Takeover { origin, dropped })))
    }

    /// Makes `next` the running match, with this one's reports. Gives this one's program.
    fn hand_over(&mut self, mut next: Self) -> Program {
        let mut reports = std::mem::take(&mut self.reports);
        let mut notices = next.take_notices();
        notices.retain(|it| matches!(it, Notice::Print { .. }));
        notices.into_iter().for_each(|it| reports.notify(it));
        reports.drawings.keep_to(next.view.tick);
        next.reports = reports;
        std::mem::replace(self, next).into_program()
    }

    /// Works out stats again under the program that they were stored with. Their work, and any
    /// failure, have been counted before.
    fn find_all_stats(&mut self) {
        for unit in self.view.holders() {
            for owner in self.view.owners(unit) {
                let strikes = self.budget.strikes()[owner.definition];
                self.find_steps(owner);
                self.budget.restore_strikes(owner.definition, strikes);
                self.budget.start_tick();
            }
            self.holdings.total_up(&mut self.view, unit);
        }
    }

    /// A definition that the new program lacks hears `lost` while its code is still there.
    fn tell_removed_definitions(&mut self, world: &dyn World, next: &mut Self) {
        let (program, cause) = (self.compiled(), Cause::new("reload"));
        for (index, definition) in program.definitions.iter().enumerate() {
            let current =
                (next.view.program).definition_for_stored(&definition.name, definition.home);
            if current.is_none() && definition.handler_for(EventId::LOST).is_some() {
                for unit in self.view.holders() {
                    self.tell(world, Owner::new(unit, index), EventId::LOST, &cause);
                }
            }
        }
        next.queue.inherit(&mut self.queue);
    }

    fn migrate(&mut self, world: &dyn World, origin: &Origin) -> Result<(), Error> {
        let program = self.compiled();
        let mut fuel = program.vm.limits.tick_fuel();
        for (index, definition) in program.definitions.iter().enumerate() {
            let version = origin.version_to_migrate(&program, definition);
            let migration = definition.migrate.as_ref().zip(version);
            let old_defaults = definition
                .stored_name(|name| origin.states.contains_key(name))
                .map(|name| &origin.states[name])
                .filter(|old| **old != definition.state);
            if migration.is_none() && old_defaults.is_none() {
                continue;
            }
            for unit in self.view.holders() {
                let owner = Owner::new(unit, index);
                let Some(instance) = self.view.instance(owner) else {
                    continue;
                };
                let mut state = (instance.state.to_value(), instance.links.clone());
                if let Some((handler, version)) = migration {
                    state =
                        self.run_migration(world, owner, handler, (&state, version), &mut fuel)?;
                }
                if let Some(old_defaults) = old_defaults {
                    state.0 = rebuild::with_new_keys(state.0, old_defaults, &definition.state);
                }
                (self.view).edit(owner, |it| (it.state, it.links) = (state.0.into(), state.1));
                if self.view.kept.total() > 2 * program.vm.limits.state_memory as u64 {
                    // The rest is not worth building.
                    self.enforce();
                }
            }
        }
        Ok(())
    }

    /// `fuel` is what is left for all the migrations of this reload.
    fn run_migration(
        &mut self,
        world: &dyn World,
        owner: Owner,
        handler: &Handler,
        (state, version): (&Linked, &str),
        fuel: &mut u64,
    ) -> Result<Linked, Error> {
        let run = |scratch: &mut Scratch, call: &Call, handler: &Handler| {
            scratch.run_migration(call, handler, state, version)
        };
        let result = self.enter(world, (owner, None), handler, Purpose::Read, None, run);
        self.budget.ledger.note(owner.definition, self.last_cost());
        *fuel = fuel.saturating_sub(self.last_cost());
        let mut problem = match result {
            _ if *fuel == 0 => {
                let most = self.view.program.vm.limits.tick_fuel();
                Diagnostic::overrun(format!("migrations took more than {most} fuel in all"))
                    .help("change only what must change now, and the rest in a handler")
            }
            Some(Ok(state)) if state.0.is_table() => return Ok(state),
            Some(Ok((other, _))) => other.mismatch("what it returns", "the new state, or nothing"),
            Some(Err(fault)) => *fault,
            None => Diagnostic::error("it did not run"),
        };
        let program = &self.view.program;
        problem.message = format!(
            "`migrate` of `{}` failed: {}",
            program.definitions[owner.definition].name, problem.message
        );
        let problem = problem.or_at(handler.location.clone());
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
        for unit in (self.view.units.values_mut()).filter(|unit| moved[unit.type_index]) {
            unit.rank = rank_at(&program.thresholds[unit.type_index], unit.xp);
        }
        // Every unit's stats are in place before any handler can ask about another unit.
        let holders = self.view.holders();
        let fitting: Vec<_> = holders
            .iter()
            .map(|unit| self.refit(*unit, &mut dropped))
            .collect();
        for warning in std::mem::take(&mut dropped.stale) {
            self.reports.notify(Notice::Warning(warning));
        }
        let dropped = dropped.into_report();
        dropped
            .iter()
            .for_each(|it| self.report_dropped(it.clone()));
        for (unit, fits) in holders.into_iter().zip(fitting) {
            let kept = self.view.owners(unit);
            if !fits {
                self.regrant(world, unit, &cause);
            }
            for owner in kept {
                let definition = &program.definitions[owner.definition];
                if definition.every.is_some() {
                    self.refresh_period(world, owner);
                }
                if !definition.statuses.is_empty() {
                    self.add_listed_statuses(world, owner, &cause);
                }
            }
            let is_unlisted = |it: &Attachment| {
                let listed = it
                    .owner
                    .and_then(|it| program.definitions.get(it.definition));
                it.is_innate
                    && it
                        .status()
                        .zip(listed)
                        .is_some_and(|(name, it)| !it.statuses.contains(name))
            };
            self.detach(world, unit, &cause, is_unlisted);
            self.holdings.mark_changed(unit);
        }
        for owner in self.attachments.orphaned(&self.view) {
            self.release(owner, &cause);
        }
        dropped
    }

    /// Gives the bonuses that a unit keeps their new params and stats. True if it neither gains nor
    /// loses any.
    fn refit(&mut self, unit: Holder, dropped: &mut dropped::Tally) -> bool {
        let wanted = self.holdings.wanted(&self.view, unit);
        for instance in self.view.instances(unit).iter() {
            let definition = &self.view.program.definitions[instance.definition];
            let owner = Owner::new(unit, instance.definition);
            let has_lent = |holder| {
                let all = self
                    .view
                    .belongings(holder)
                    .map_or(&[][..], |it| &it.attachments);
                let mut own = all
                    .iter()
                    .filter(|it| it.owner == Some(owner) && !it.is_innate);
                own.any(|it| !self.view.outlives_owner(it))
            };
            let remembers = instance.state != definition.first_state
                || instance.ready_at > self.view.tick
                || !instance.timers.named().is_empty()
                || self.attachments.holders_of(owner).any(has_lent);
            if remembers
                && wanted
                    .binary_search_by_key(&instance.definition, |it| it.0)
                    .is_err()
            {
                dropped.no_longer_held(definition, unit);
            }
        }
        let held = self.view.instances(unit).iter().map(|it| it.definition);
        let fits = held.eq(wanted.iter().map(|(definition, _)| *definition));
        for (definition, params) in wanted {
            let owner = Owner::new(unit, definition);
            if self.view.edit(owner, |it| it.params = params).is_some() {
                self.find_steps(owner);
            }
        }
        self.holdings.total_up(&mut self.view, unit);
        fits
    }
}
