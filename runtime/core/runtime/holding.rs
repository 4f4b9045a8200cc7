//! Which bonuses a unit holds, and the stats that they come to.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::view::{Attached, Instance, Owner};
use super::{Runtime, View};
use crate::core::binding::Purpose;
use crate::core::host::{Cause, World};
use crate::core::program::{Holder, Params, Shared, Stats, Step};
use crate::core::value::{HouseId, Table, UnitId, Value};
use crate::core::vocabulary::{EventId, QueryId};

/// Definitions, in order, each with its params.
type Plan = Vec<(usize, Shared<Params>)>;

/// What the grants come to for a type, house and rank, worked out when first needed.
pub(super) type Plans = FxHashMap<(usize, HouseId, u32), Plan>;

/// Stands in for the host where scripts may not ask it anything.
struct NoWorld;

impl World for NoWorld {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

impl Runtime {
    /// What a unit should hold, by its grants and loans; or with no unit, the rules that are on.
    pub(super) fn wanted(&mut self, id: Option<UnitId>) -> Plan {
        let definitions = self.view.program.definitions.iter().enumerate();
        let Some(id) = id else {
            return definitions
                .filter_map(|(index, it)| Some((index, it.as_rule()?)))
                .collect();
        };
        let Some(unit) = self.view.units.get(&id) else {
            return Vec::new();
        };
        let faction = self.view.houses[unit.house.0 as usize].faction.as_deref();
        let holder = Holder {
            type_index: unit.type_index,
            faction,
            rank: unit.rank,
        };
        let granted = || {
            definitions
                .filter_map(|(index, it)| Some((index, it.held_by(holder, &[])?)))
                .collect()
        };
        let mut plan = self
            .plans
            .entry((unit.type_index, unit.house, unit.rank))
            .or_insert_with(granted)
            .clone();

        let mut loans: BTreeMap<usize, Vec<&Table>> = BTreeMap::new();
        for attachment in &unit.attachments {
            if let Attached::Bonus(index, with) = &attachment.what {
                loans.entry(*index).or_default().push(with);
            }
        }
        for (index, loans) in loans {
            plan.retain(|(other, _)| *other != index);
            plan.extend(
                self.view.program.definitions[index]
                    .held_by(holder, &loans)
                    .map(|params| (index, params)),
            );
        }
        plan.sort_by_key(|(index, _)| *index);
        plan
    }

    /// Brings what is held into line with what is wanted: `lost`, then stats, then `gained`.
    pub(super) fn regrant(&mut self, world: &dyn World, unit: Option<UnitId>, cause: &Cause) {
        let wanted = self.wanted(unit);
        for owner in self.view.owners(unit) {
            if wanted
                .iter()
                .all(|(definition, _)| *definition != owner.definition)
            {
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
                    self.add_instance(unit, definition, params);
                    gained.push(owner);
                }
            }
            self.find_steps(owner);
        }
        self.total_up(unit);
        kept.into_iter().for_each(|owner| self.retime(world, owner));
        gained
            .into_iter()
            .for_each(|owner| self.start(world, owner, cause));
    }

    /// Sets a new instance going.
    pub(super) fn start(&mut self, world: &dyn World, owner: Owner, cause: &Cause) {
        self.retime(world, owner);
        self.tell(world, owner, EventId::GAINED, cause);
    }

    pub(super) fn add_instance(
        &mut self,
        unit: Option<UnitId>,
        definition: usize,
        params: Shared<Params>,
    ) {
        let program = self.compiled();
        let Some(instances) = self.view.instances_mut(unit) else {
            return;
        };
        let state = program.definitions[definition].state.clone();
        let at = instances.partition_point(|it| it.definition < definition);
        instances.reserve_exact(1);
        instances.insert(
            at,
            Instance {
                definition,
                params,
                state,
                links: program.definitions[definition].links.clone(),
                draws: 0,
                steps: None,
                beat: None,
                timers: Vec::new(),
            },
        );
        self.count_hooks(Owner { unit, definition }, 1);
    }

    fn count_hooks(&mut self, owner: Owner, change: i32) {
        let program = &self.view.program;
        for hook in &program.definitions[owner.definition].hooks {
            let audience = &mut self.listeners[hook.event][usize::from(hook.before)];
            audience.count(
                &program.events[hook.event],
                hook,
                owner.unit.is_some(),
                change,
            );
        }
    }

    /// Removes an instance with its timers, and queues the end of its statuses and loans.
    pub(super) fn remove_instance(&mut self, owner: Owner, cause: &Cause) {
        self.set_beat(owner, None);
        while let Some(timer) = self.view.instance(owner).and_then(|it| it.timers.last()) {
            self.set_timer(owner, timer.index, None);
        }
        if let Some(instances) = self.view.instances_mut(owner.unit) {
            instances.retain(|it| it.definition != owner.definition);
        }
        self.count_hooks(owner, -1);
        self.release(owner, cause);
    }

    /// Works out one instance's modifiers again, and its unit's totals.
    pub(super) fn restat(&mut self, owner: Owner) {
        self.find_steps(owner);
        self.total_up(owner.unit);
    }

    pub(super) fn find_steps(&mut self, owner: Owner) {
        let steps = if self.is_off(owner.definition) {
            None
        } else {
            self.steps(owner)
        };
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
                match self.consult(&NoWorld, owner, handler, Purpose::Stats)? {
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

    pub(super) fn total_up(&mut self, id: Option<UnitId>) {
        let Some((id, unit)) = id.and_then(|id| Some((id, self.view.units.get_mut(&id)?))) else {
            return;
        };
        let mut totals: Vec<Step> = Vec::new();
        for step in unit
            .held
            .iter()
            .flat_map(|instance| instance.steps.as_deref().unwrap_or_default())
        {
            match totals.iter_mut().find(|total| total.stat == step.stat) {
                Some(total) => total.absorb(step),
                None => totals.push(*step),
            }
        }
        if totals != unit.totals {
            unit.totals = totals;
            self.changed.extend(unit.alive.then_some(id));
        }
    }
}
