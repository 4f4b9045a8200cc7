//! Brings bonuses and takes them away, and runs the `stats` functions of those that are held.

use super::Runtime;
use crate::core::binding::{Purpose, SMALL};
use crate::core::program::{Params, Shared, Stats, Step};
use crate::core::state::{Cause, Owner, View, World};
use crate::core::vocabulary::{EventId, QueryId};
use crate::packs::value::{UnitId, Value};

/// The fuel for looking at one bonus of a unit, or for adding one.
const GRANT: u64 = 12;
/// What a `stats` function may cost for nothing while all its holders get the same answer.
const SHARED_STATS: u64 = 300;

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
        let price = wanted
            .iter()
            .map(|it| GRANT + it.1.size.bytes as u64 / 8)
            .sum();
        self.budget.charge(&self.view.program, cause, price);
        for owner in self.view.owners(unit) {
            if wanted
                .binary_search_by_key(&owner.definition, |it| it.0)
                .is_err()
            {
                self.tell(world, owner, EventId::LOST, cause);
                self.remove_instance(owner, cause);
            }
        }
        let (mut gained, mut kept) = (Vec::new(), Vec::new());
        for (definition, params) in wanted {
            let owner = Owner { unit, definition };
            let is_same = self.view.edit(owner, |instance| {
                let old = std::mem::replace(&mut instance.params, params.clone());
                Shared::ptr_eq(&old, &params)
                    || old.holder == params.holder && old.values == params.values
            });
            match is_same {
                Some(true) => continue,
                Some(false) => kept.push(owner),
                None => gained.extend(self.add_instance(owner, params).then_some(owner)),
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

    /// False if its definition is switched off, and so gains no holders until it is mended.
    pub(super) fn add_instance(&mut self, owner: Owner, params: Shared<Params>) -> bool {
        let is_on = !self.budget.is_off(owner.definition);
        if is_on {
            self.holdings.add(&mut self.view, owner, params);
            self.budget.ledger.bill(owner.definition, GRANT);
            self.enforce();
        }
        is_on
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

    /// Takes away the modifiers, statuses and loans of the definitions that have been switched off.
    /// Their state and timers stay, for when they are mended.
    #[cold]
    pub(super) fn clear_switched_off(&mut self) {
        let mut off = self.budget.take_to_clear();
        off.sort_unstable();
        for unit in self.view.holders() {
            let mut owners = self.view.owners(unit);
            owners.retain(|it| off.binary_search(&it.definition).is_ok());
            for owner in &owners {
                let cause = Cause::new(&self.view.program.definitions[owner.definition].name);
                self.find_steps(*owner);
                self.release(*owner, &cause);
                self.budget.ledger.bill(owner.definition, GRANT);
            }
            if !owners.is_empty() {
                self.holdings.total_up(&mut self.view, unit);
            }
        }
    }

    /// Works out one instance's modifiers again, and its unit's totals.
    pub(super) fn refresh_stats(&mut self, owner: Owner) {
        self.find_steps(owner);
        self.holdings.total_up(&mut self.view, owner.unit);
        let summed = self.view.instances(owner.unit).len() as u64;
        self.budget.ledger.bill(owner.definition, GRANT + summed);
    }

    pub(super) fn find_steps(&mut self, owner: Owner) {
        let is_on = !self.budget.is_off(owner.definition);
        let steps = is_on.then(|| self.steps(owner)).flatten();
        self.view.edit(owner, |it| it.steps = steps);
    }

    fn steps(&mut self, owner: Owner) -> Option<Shared<[Step]>> {
        let program = self.compiled();
        let definition = &program.definitions[owner.definition];
        if matches!(definition.stats, Stats::None) {
            return None;
        }
        let instance = self.view.instance(owner)?;
        let params = instance.params.clone();
        let shareable = matches!(definition.stats, Stats::Table(..))
            || instance.state.size().values <= SMALL && instance.state == definition.first_state;
        // Whether they are known already differs after a resume, so both ways must cost the same.
        let free = if shareable { SHARED_STATS } else { 0 };
        if let Some((steps, cost)) = params.first_steps.get().filter(|_| shareable) {
            self.budget
                .ledger
                .bill(owner.definition, cost.saturating_sub(free));
            self.enforce();
            return (!self.budget.is_off(owner.definition)).then(|| steps.clone());
        }
        let mut cost = 0;
        let (steps, problems) = match &definition.stats {
            Stats::Table(stats, _) => program.modifiers(stats, &params.values),
            Stats::Function(handler) => {
                let stats = self.call_for_value(&NoWorld, owner, handler, Purpose::Stats, free)?;
                cost = self.last_cost();
                match stats {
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
            params.first_steps.get_or_init(|| (steps, cost)).0.clone()
        } else {
            steps
        })
    }
}
