//! Brings bonuses and takes them away, and runs the `stats` functions of those that are held.

use super::Runtime;
use crate::core::binding::{Purpose, SMALL};
use crate::core::program::{Home, Params, Shared, Stats, Step};
use crate::core::state::{Cause, Holder, Owner, View, World};
use crate::core::vocabulary::{EventId, QueryId};
use crate::packs::value::{UnitId, Value};

/// The fuel for looking at one bonus of a unit, or for adding one.
const GRANT: u64 = 12;
/// Ends a ring of bonuses that lend each other to one unit.
const LINE_OF_LOANS: usize = 16;
/// What a `stats` function may cost for nothing while all its holders get the same answer.
const SHARED_STATS: u64 = 300;

/// Stands in for the host where scripts may not ask it anything.
pub(super) struct NoWorld;

impl World for NoWorld {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

impl Runtime {
    /// Brings what is held into line with what is wanted: `lost`, then stats, then `gained`.
    pub(super) fn regrant(&mut self, world: &dyn World, holder: Holder, cause: &Cause) {
        let mut aside = self.view.loans_aside(holder);
        // A loan follows its lender aside and back, and may itself have lent something.
        for _ in 0..LINE_OF_LOANS {
            self.regrant_once(world, holder, cause);
            let before = std::mem::replace(&mut aside, self.view.loans_aside(holder));
            if before == aside {
                return;
            }
        }
    }

    fn regrant_once(&mut self, world: &dyn World, holder: Holder, cause: &Cause) {
        let (program, wanted) = (self.compiled(), self.holdings.wanted(&self.view, holder));
        let mut price = wanted
            .iter()
            .map(|it| GRANT + it.1.size.bytes as u64 / 8)
            .sum();
        if holder.home() == Home::House {
            price += (2 + program.house_needs as u64) * GRANT * program.house_bonuses.len() as u64;
        }
        let mut lost = self.view.owners(holder);
        lost.retain(|owner| {
            wanted
                .binary_search_by_key(&owner.definition, |it| it.0)
                .is_err()
        });
        for &owner in &lost {
            if self.view.casting(holder) == Some(&program.definitions[owner.definition].name) {
                self.break_cast(world, holder, cause);
            }
            self.tell(world, owner, EventId::LOST, cause);
            self.remove_instance(owner, cause);
        }
        let (mut gained, mut kept) = (Vec::new(), Vec::new());
        for (definition, params) in wanted {
            let owner = Owner { holder, definition };
            let old = (self.view).edit(owner, |it| {
                std::mem::replace(&mut it.params, params.clone())
            });
            match old {
                Some(old) if Shared::ptr_eq(&old, &params) => continue,
                Some(old) => {
                    let is_relent = old.stacks != params.stacks || old.lender != params.lender;
                    if !is_relent && old.holder == params.holder && old.values == params.values {
                        continue;
                    }
                    kept.push((owner, is_relent));
                }
                None => gained.extend(self.add_instance(owner, params).then_some(owner)),
            }
            self.find_steps(owner);
        }
        price += self.holdings.total_up(&mut self.view, holder);
        self.charge(cause, price);
        if let Holder::House(house) = holder
            && (lost.iter().chain(&gained)).any(|it| program.definitions[it.definition].is_needed)
        {
            self.regrant_members(world, house, cause);
        }
        for (owner, is_relent) in kept {
            self.refresh_period(world, owner);
            if is_relent {
                self.tell(world, owner, EventId::LOAN_CHANGED, cause);
            }
        }
        (gained.into_iter()).for_each(|owner| self.start(world, owner, cause));
    }

    /// The same for a change that may be undone: what the unit loses is set aside.
    pub(super) fn regrant_for_a_time(&mut self, world: &dyn World, unit: UnitId, cause: &Cause) {
        self.holdings.is_morphing = true;
        self.regrant(world, unit.into(), cause);
        self.holdings.is_morphing = false;
    }

    /// False if its definition is switched off, and so gains no holders until it is mended.
    pub(super) fn add_instance(&mut self, owner: Owner, params: Shared<Params>) -> bool {
        let is_on = !self.budget.is_off(owner.definition);
        if is_on {
            (self.holdings).add(&mut self.view, &mut self.schedule, owner, params);
            self.budget.ledger.bill(owner.definition, GRANT);
            self.enforce();
        }
        is_on
    }

    /// Sets a new instance going.
    pub(super) fn start(&mut self, world: &dyn World, owner: Owner, cause: &Cause) {
        self.refresh_period(world, owner);
        if !self.view.program.definitions[owner.definition]
            .statuses
            .is_empty()
        {
            self.add_listed_statuses(world, owner, cause);
        }
        self.tell(world, owner, EventId::GAINED, cause);
    }

    /// Removes an instance with its timers, and queues the end of its statuses and loans.
    pub(super) fn remove_instance(&mut self, owner: Owner, cause: &Cause) {
        let (holdings, view, schedule) = (&mut self.holdings, &mut self.view, &mut self.schedule);
        match holdings.is_morphing && !self.budget.is_off(owner.definition) {
            true => holdings.set_aside(view, schedule, owner),
            false => drop(holdings.remove(view, schedule, owner)),
        }
        self.release(owner, cause);
    }

    /// Takes away the modifiers, statuses and loans of the definitions that have been switched off.
    /// Their state and timers stay, for when they are mended.
    #[cold]
    pub(super) fn clear_switched_off(&mut self) {
        let mut off = self.budget.take_to_clear();
        off.sort_unstable();
        // What outlives its lender ends too.
        let lenders = self.attachments.orphaned(&self.view).into_iter();
        for owner in lenders.filter(|it| off.binary_search(&it.definition).is_ok()) {
            self.release(
                owner,
                &Cause::new(&self.view.program.definitions[owner.definition].name),
            );
        }
        for holder in self.view.holders() {
            let mut owners = self.view.owners(holder);
            owners.retain(|it| off.binary_search(&it.definition).is_ok());
            for owner in &owners {
                let cause = Cause::new(&self.view.program.definitions[owner.definition].name);
                self.find_steps(*owner);
                self.release(*owner, &cause);
                self.budget.ledger.bill(owner.definition, GRANT);
            }
            if !owners.is_empty() {
                self.holdings.total_up(&mut self.view, holder);
            }
        }
    }

    /// Works out one instance's modifiers again, and its holder's totals.
    pub(super) fn refresh_stats(&mut self, owner: Owner) {
        self.find_steps(owner);
        let summed = self.holdings.total_up(&mut self.view, owner.holder)
            + self.view.instances(owner.holder).len() as u64;
        self.budget.ledger.bill(owner.definition, GRANT + summed);
    }

    pub(super) fn find_steps(&mut self, owner: Owner) {
        let is_on = !self.budget.is_off(owner.definition);
        let steps = is_on.then(|| self.steps(owner)).flatten();
        (self.budget.ledger).bill(
            owner.definition,
            steps.as_ref().map_or(0, |it| it.len() as u64 / 4),
        );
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
        let known = params.first_steps.get().filter(|_| shareable);
        // For the same reason a debugger, which tells calls apart by their order, is shown each.
        #[cfg(feature = "tools")]
        let known = known.filter(|_| !self.is_observed());
        if let Some((steps, cost)) = known {
            self.budget
                .ledger
                .bill(owner.definition, cost.saturating_sub(free));
            self.enforce();
            return (!self.budget.is_off(owner.definition)).then(|| steps.clone());
        }
        let cost;
        let (steps, problems) = match &definition.stats {
            Stats::Table(stats, _) => {
                let (steps, problems) = program.modifiers(stats, &params.values, definition.home);
                cost =
                    steps.len() as u64 * u64::from(params.stacks + 8 * (steps.len() as u32 / 16));
                self.budget
                    .ledger
                    .bill(owner.definition, cost.saturating_sub(free));
                (
                    steps
                        .into_iter()
                        .map(|it| it.stacked(params.stacks))
                        .collect(),
                    problems,
                )
            }
            Stats::Function(handler) => {
                let stats =
                    self.call_for_value(&NoWorld, owner, handler, (Purpose::Stats, "stats"), free)?;
                cost = self.last_cost();
                match stats {
                    Value::Bool(false) => Default::default(),
                    stats => program.modifiers(&stats, &params.values, definition.home),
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
