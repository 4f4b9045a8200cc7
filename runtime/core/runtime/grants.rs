//! Brings bonuses and takes them away, and runs the `stats` functions of those that are held.

use super::Runtime;
use crate::core::binding::Purpose;
use crate::core::program::{Shared, Stats, Step};
use crate::core::state::{Cause, Owner, View, World};
use crate::core::vocabulary::{EventId, QueryId};
use crate::packs::value::{UnitId, Value};

/// Stands in for the host where scripts may not ask it anything.
struct NoWorld;

impl World for NoWorld {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

impl Runtime {
    /// Brings what is held into line with what is wanted: `lost`, then stats, then `gained`.
    pub(super) fn regrant(&mut self, world: &dyn World, unit: Option<UnitId>, cause: &Cause) {
        let wanted = self.holdings.wanted(&self.view, unit);
        for owner in self.view.owners(unit) {
            if wanted.iter().all(|it| it.0 != owner.definition) {
                self.tell(world, owner, EventId::LOST, cause);
                self.remove_instance(owner, cause);
            }
        }
        let (mut gained, mut kept) = (Vec::new(), Vec::new());
        for (definition, params) in wanted {
            let owner = Owner { unit, definition };
            match self.view.instance_mut(owner) {
                Some(instance)
                    if instance.params.holder == params.holder
                        && instance.params.values == params.values =>
                {
                    instance.params = params;
                    continue;
                }
                Some(instance) => {
                    instance.params = params;
                    kept.push(owner);
                }
                None => {
                    self.holdings.add(&mut self.view, owner, params);
                    gained.push(owner);
                }
            }
            self.find_steps(owner);
        }
        self.holdings.total_up(&mut self.view, unit);
        kept.into_iter()
            .for_each(|owner| self.refresh_period(world, owner));
        gained
            .into_iter()
            .for_each(|owner| self.start(world, owner, cause));
    }

    /// Sets a new instance going.
    pub(super) fn start(&mut self, world: &dyn World, owner: Owner, cause: &Cause) {
        self.refresh_period(world, owner);
        self.tell(world, owner, EventId::GAINED, cause);
    }

    /// Removes an instance with its timers, and queues the end of its statuses and loans.
    pub(super) fn remove_instance(&mut self, owner: Owner, cause: &Cause) {
        (self.holdings).remove(&mut self.view, &mut self.schedule, owner);
        self.release(owner, cause);
    }

    /// Takes away the modifiers, statuses and loans of a definition that has been switched off.
    /// Its state and timers stay, for when it is mended.
    pub(super) fn clear_switched_off(&mut self, definition: usize) {
        let cause = Cause::new(&self.view.program.definitions[definition].name);
        for unit in self.view.holders() {
            let owner = Owner { unit, definition };
            if self.view.instance(owner).is_some() {
                self.refresh_stats(owner);
                self.release(owner, &cause);
            }
        }
    }

    /// Works out one instance's modifiers again, and its unit's totals.
    pub(super) fn refresh_stats(&mut self, owner: Owner) {
        self.find_steps(owner);
        self.holdings.total_up(&mut self.view, owner.unit);
    }

    pub(super) fn find_steps(&mut self, owner: Owner) {
        let is_on = !self.budget.is_off(owner.definition);
        let steps = is_on.then(|| self.steps(owner)).flatten();
        if let Some(instance) = self.view.instance_mut(owner) {
            instance.steps = steps;
        }
    }

    fn steps(&mut self, owner: Owner) -> Option<Shared<[Step]>> {
        let program = self.compiled();
        let definition = &program.definitions[owner.definition];
        if matches!(definition.stats, Stats::None) {
            return None;
        }
        let instance = self.view.instance(owner)?;
        let params = instance.params.clone();
        let shareable =
            matches!(definition.stats, Stats::Table(..)) || instance.state == definition.state;
        if let Some(steps) = params.first_steps.get().filter(|_| shareable) {
            return Some(steps.clone());
        }
        let (steps, problems) = match &definition.stats {
            Stats::Table(stats, _) => program.modifiers(stats, &params.values),
            Stats::Function(handler) => {
                match self.call_for_value(&NoWorld, owner, handler, Purpose::Stats)? {
                    Value::Bool(false) => Default::default(),
                    stats => program.modifiers(&stats, &params.values),
                }
            }
            Stats::None => return None,
        };
        if let Some(problem) = problems.into_iter().next() {
            let location = program.locate_in_stats(definition, &problem.detail.path);
            self.fail(owner.definition, problem, &location);
            return None;
        }
        let steps: Shared<[Step]> = steps.into();
        Some(if shareable {
            params.first_steps.get_or_init(|| steps).clone()
        } else {
            steps
        })
    }
}
