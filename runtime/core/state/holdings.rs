//! Which bonuses and rules are held, and what follows from that: stats, and who hears each event.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Attached, Instance, Owner, Schedule, Timers, View};
use crate::core::program::{Compiled, Holder, Params, Shared, Step};
use crate::core::vocabulary::EventId;
use crate::packs::value::{HouseId, Table, UnitId};

/// Definitions, in order, each with its params.
type Plan = Vec<(usize, Shared<Params>)>;

/// How many handlers are held for one phase of one event.
#[derive(Clone, Copy, Default)]
pub(crate) struct Audience {
    pub all: u32,
    /// Those of bonuses that hear it as the actor.
    pub actors: u32,
    /// Those of bonuses that may hear it in a later role.
    pub others: u32,
}

pub(crate) struct Holdings {
    /// What the grants come to for a type, house and rank, worked out when first needed.
    plans: FxHashMap<(usize, HouseId, u32), Plan>,
    /// By event, for `on` and then `before`.
    audiences: Vec<[Audience; 2]>,
    /// The living units whose stats have changed since the host last asked.
    changed: BTreeSet<UnitId>,
}

impl Holdings {
    pub fn new(program: &Compiled) -> Self {
        Self {
            plans: FxHashMap::default(),
            audiences: vec![Default::default(); program.events.len()],
            changed: BTreeSet::new(),
        }
    }

    /// What a unit should hold, by its grants and loans; or with no unit, the rules that are on.
    pub fn wanted(&mut self, view: &View, id: Option<UnitId>) -> Plan {
        let definitions = &view.program.definitions;
        let all = definitions.iter().enumerate();
        let Some(id) = id else {
            return Vec::from_iter(all.filter_map(|(at, it)| Some((at, it.as_rule()?))));
        };
        let Some(unit) = view.units.get(&id) else {
            return Vec::new();
        };
        let holder = Holder {
            type_index: unit.type_index,
            faction: view.houses[unit.house.0 as usize].faction.as_deref(),
            rank: unit.rank,
        };
        let granted = all.filter_map(|(index, it)| Some((index, it.held_by(holder, &[])?)));
        let plan = self.plans.entry((unit.type_index, unit.house, unit.rank));
        let mut plan = plan.or_insert_with(|| granted.collect()).clone();

        let mut loans: BTreeMap<usize, Vec<&Table>> = BTreeMap::new();
        for attachment in unit.attachments.iter() {
            if let Attached::Bonus(index, with) = &attachment.what {
                loans.entry(*index).or_default().push(with);
            }
        }
        plan.retain(|(index, _)| !loans.contains_key(index));
        for (index, loans) in loans {
            let params = definitions[index].held_by(holder, &loans);
            plan.extend(params.map(|params| (index, params)));
        }
        plan.sort_by_key(|(index, _)| *index);
        plan
    }

    /// For when a house has another faction.
    pub fn forget_plans(&mut self) {
        self.plans.clear();
    }

    pub fn add(&mut self, view: &mut View, owner: Owner, params: Shared<Params>) {
        let definition = &view.program.definitions[owner.definition];
        let instance = Instance {
            definition: owner.definition,
            params,
            state: definition.first_state.clone(),
            links: definition.links.clone(),
            draws: 0,
            steps: None,
            timers: Timers::default(),
        };
        let bytes = instance.bytes();
        if (view.instances_mut(owner.unit)).is_some_and(|it| it.insert(instance)) {
            view.kept.add(owner.definition, bytes);
            self.count(&view.program, owner, 1);
        }
    }

    pub fn remove(&mut self, view: &mut View, schedule: &mut Schedule, owner: Owner) {
        schedule.cancel_all(view, owner);
        let instances = view.instances_mut(owner.unit);
        if let Some(instance) = instances.and_then(|it| it.remove(owner.definition)) {
            view.kept.add(owner.definition, -instance.bytes());
            self.count(&view.program, owner, -1);
        }
    }

    /// Counts an instance's event handlers in, or with -1 out.
    fn count(&mut self, program: &Compiled, owner: Owner, change: i32) {
        let count = |count: &mut u32, applies: bool| {
            *count = count.wrapping_add_signed(change * i32::from(applies))
        };
        for it in &program.definitions[owner.definition].event_handlers {
            let (event, role) = (&program.events[it.event], owner.unit.and(it.role));
            let is_later = |role| (1..event.roles.len()).any(|it| event.share_a_name(role, it));
            let audience = &mut self.audiences[it.event][usize::from(it.before)];
            count(&mut audience.all, true);
            count(&mut audience.actors, role == Some(0));
            count(&mut audience.others, role.is_some_and(is_later));
        }
    }

    #[inline]
    pub fn audience(&self, event: EventId, before: bool) -> Audience {
        self.audiences[event.0][usize::from(before)]
    }

    /// Sums a unit's modifiers again.
    pub fn total_up(&mut self, view: &mut View, id: Option<UnitId>) {
        let Some((id, unit)) = id.and_then(|id| Some((id, view.units.get_mut(&id)?))) else {
            return;
        };
        let mut totals: Vec<Step> = Vec::new();
        for step in (unit.held.iter()).flat_map(|it| it.steps.as_deref().unwrap_or_default()) {
            match totals.iter_mut().find(|total| total.stat == step.stat) {
                Some(total) => total.absorb(step),
                None => totals.push(*step),
            }
        }
        if *totals != *unit.totals {
            unit.totals = totals.into();
            self.changed.extend(unit.alive.then_some(id));
        }
    }

    pub fn mark_changed(&mut self, unit: Option<UnitId>) {
        self.changed.extend(unit);
    }

    pub fn unmark_changed(&mut self, unit: UnitId) {
        self.changed.remove(&unit);
    }

    pub fn take_changed(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.changed).into_iter().collect()
    }
}
