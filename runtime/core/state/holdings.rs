//! Which bonuses and rules are held, and what follows from that: stats, and who hears each event.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Attached, Holder, Instance, Owner, Schedule, Timers, View};
use crate::core::program::{Compiled, Grantee, Home, Loans, Params, Shared, Step};
use crate::core::vocabulary::EventId;
use crate::packs::value::{HouseId, UnitId};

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
    /// Those of houses' bonuses.
    pub houses: u32,
}

pub(crate) struct Holdings {
    /// What the grants come to for a type, house and rank, worked out when first needed.
    plans: FxHashMap<(usize, HouseId, u32), Plan>,
    /// By event, for `on` and then `before`.
    audiences: Vec<[Audience; 2]>,
    /// The living units whose stats have changed since the host last asked.
    changed: BTreeSet<UnitId>,
    /// Whether the changes that are under way are to be undone without loss.
    pub is_morphing: bool,
}

impl Holdings {
    pub fn new(program: &Compiled) -> Self {
        Self {
            plans: FxHashMap::default(),
            audiences: vec![Default::default(); program.events.len()],
            changed: BTreeSet::new(),
            is_morphing: false,
        }
    }

    /// What a unit or a house should hold, by its grants and loans; or the rules that are on.
    pub fn wanted(&mut self, view: &View, holder: Holder) -> Plan {
        let definitions = &view.program.definitions;
        let all = definitions.iter().enumerate();
        let id = match holder {
            Holder::Unit(id) => id,
            Holder::House(house) => return wanted_by_house(view, house),
            Holder::Match => {
                return all
                    .filter_map(|(at, it)| Some((at, it.as_rule()?)))
                    .collect();
            }
        };
        let Some(unit) = view.units.get(&id) else {
            return Vec::new();
        };
        let grantee = Grantee {
            type_index: Some(unit.type_index),
            faction: view.houses[unit.house.0 as usize].faction.as_deref(),
            rank: unit.rank,
            house_holds: &|it| view.instance(Owner::new(unit.house, it)).is_some(),
        };
        let granted =
            all.filter_map(|(at, it)| Some((at, it.held_by(grantee, &Loans::default())?)));
        let plan = self.plans.entry((unit.type_index, unit.house, unit.rank));
        let mut plan = plan.or_insert_with(|| granted.collect()).clone();

        let loans = loans_to(view, holder);
        plan.retain(|(index, _)| !loans.contains_key(index));
        for (index, loans) in loans {
            let params = definitions[index].held_by(grantee, &loans);
            plan.extend(params.map(|params| (index, params)));
        }
        plan.sort_by_key(|(index, _)| *index);
        plan
    }

    /// For when a house has another faction, or other bonuses.
    pub fn forget_plans(&mut self, house: HouseId) {
        self.plans.retain(|key, _| key.1 != house);
    }

    /// Adds a new instance, or the one that was set aside.
    pub fn add(
        &mut self,
        view: &mut View,
        schedule: &mut Schedule,
        owner: Owner,
        params: Shared<Params>,
    ) {
        let definition = &view.program.definitions[owner.definition];
        let fresh = Instance {
            definition: owner.definition,
            params,
            state: definition.first_state.clone(),
            links: definition.links.clone(),
            draws: 0,
            steps: None,
            timers: Timers::default(),
            ready_at: 0,
            autocast: None,
        };
        let earlier = self
            .take_from_aside(view, owner.holder, |it| it == owner.definition)
            .pop();
        let instance = match earlier {
            Some(earlier) => Instance {
                params: fresh.params,
                ..earlier
            },
            None => fresh,
        };
        let (bytes, has_timers) = (instance.bytes(), !instance.timers.named().is_empty());
        if (view.belongings_mut(owner.holder)).is_some_and(|it| it.held.insert(instance)) {
            view.kept.add(owner.definition, bytes);
            self.count(&view.program, owner, 1);
            if has_timers {
                schedule.enter(view, owner);
            }
        }
    }

    pub fn remove(
        &mut self,
        view: &mut View,
        schedule: &mut Schedule,
        owner: Owner,
    ) -> Option<Instance> {
        schedule.leave(view, owner);
        let instance = view
            .belongings_mut(owner.holder)?
            .held
            .remove(owner.definition)?;
        view.kept.add(owner.definition, -instance.bytes());
        self.count(&view.program, owner, -1);
        Some(instance)
    }

    /// Removes an instance, but keeps its state, timers and cooldown for when it is added again.
    pub fn set_aside(&mut self, view: &mut View, schedule: &mut Schedule, owner: Owner) {
        if let Some(instance) = self.remove(view, schedule, owner) {
            view.kept.add(owner.definition, instance.bytes());
            if let Some(own) = view.belongings_mut(owner.holder) {
                let at = own
                    .aside
                    .partition_point(|it| it.definition < owner.definition);
                own.aside.insert(at, instance);
            }
        }
    }

    /// Takes out those of some definitions that were set aside.
    pub fn take_from_aside(
        &mut self,
        view: &mut View,
        holder: Holder,
        is_meant: impl Fn(usize) -> bool,
    ) -> Vec<Instance> {
        let Some(own) = view
            .belongings_mut(holder)
            .filter(|it| !it.aside.is_empty())
        else {
            return Vec::new();
        };
        let taken = Vec::from_iter(own.aside.extract_if(.., |it| is_meant(it.definition)));
        (taken.iter()).for_each(|it| view.kept.add(it.definition, -it.bytes()));
        taken
    }

    /// Counts an instance's event handlers in, or with -1 out.
    fn count(&mut self, program: &Compiled, owner: Owner, change: i32) {
        let count = |count: &mut u32, applies: bool| {
            *count = count.wrapping_add_signed(change * i32::from(applies))
        };
        for it in &program.definitions[owner.definition].event_handlers {
            let (event, role) = (&program.events[it.event], owner.holder.unit().and(it.role));
            let is_later = |role| (1..event.roles.len()).any(|it| event.share_a_name(role, it));
            let audience = &mut self.audiences[it.event][usize::from(it.before)];
            count(&mut audience.all, true);
            count(&mut audience.actors, role == Some(0));
            count(&mut audience.others, role.is_some_and(is_later));
            count(&mut audience.houses, owner.holder.home() == Home::House);
        }
    }

    #[inline]
    pub fn audience(&self, event: EventId, before: bool) -> Audience {
        self.audiences[event.0][usize::from(before)]
    }

    /// Sums a holder's modifiers again, and fits its meters to them. Gives the fuel that that is worth.
    pub fn total_up(&mut self, view: &mut View, holder: Holder) -> u64 {
        let (program, time) = (view.program.clone(), view.time());
        let is_alive = holder.unit().filter(|it| view.alive(*it));
        let Some(own) = view
            .belongings_mut(holder)
            .filter(|_| holder != Holder::Match)
        else {
            return 0;
        };
        let (mut totals, mut summed) = (Vec::<Step>::new(), 0);
        for step in (own.held.iter()).flat_map(|it| it.steps.as_deref().unwrap_or_default()) {
            match totals.binary_search_by_key(&step.stat.0, |total| total.stat.0) {
                Ok(at) => totals[at].absorb(step),
                Err(at) => totals.insert(at, *step),
            }
            summed += 1;
        }
        if *totals != *own.totals {
            own.totals = totals.into();
            self.changed.extend(is_alive);
        }
        own.fit_meters(&program.meters, time, self.is_morphing);
        (summed + program.meters.len() * (1 + own.totals.len() / 8)) as u64 / 2
    }

    pub fn mark_changed(&mut self, holder: Holder) {
        self.changed.extend(holder.unit());
    }

    pub fn unmark_changed(&mut self, unit: UnitId) {
        self.changed.remove(&unit);
    }

    pub fn take_changed(&mut self) -> Vec<UnitId> {
        std::mem::take(&mut self.changed).into_iter().collect()
    }
}

/// By the definition that is lent.
fn loans_to(view: &View, holder: Holder) -> BTreeMap<usize, Loans<'_>> {
    let mut all = BTreeMap::<_, Loans>::new();
    for attachment in view
        .belongings(holder)
        .map_or(&[][..], |it| &it.attachments)
    {
        if let Attached::Bonus(index, with) = &attachment.what
            && !view.is_aside_with_owner(holder, attachment)
        {
            let loans = all.entry(*index).or_default();
            loans.with.push(with);
            loans.lender = attachment.owner.map(|it| it.holder).into();
        }
    }
    all
}

/// One of its bonuses may need another. Building up from none, no two can keep each other held.
fn wanted_by_house(view: &View, house: HouseId) -> Plan {
    let (program, loans, mut plan) = (&view.program, loans_to(view, house.into()), Plan::new());
    loop {
        let grantee = Grantee {
            type_index: None,
            faction: view.house(house).and_then(|it| it.1),
            rank: 0,
            house_holds: &|index| plan.binary_search_by_key(&index, |it| it.0).is_ok(),
        };
        let held = |index: &usize| {
            let definition = &program.definitions[*index];
            let params = definition.held_by(grantee, loans.get(index).unwrap_or(&Loans::default()));
            Some((*index, params?))
        };
        let needed = |plan: &Plan| {
            plan.iter()
                .filter(|it| program.definitions[it.0].is_needed)
                .count()
        };
        let next = Plan::from_iter(program.house_bonuses.iter().filter_map(held));
        if needed(&next) == needed(&plan) {
            return next;
        }
        plan = next;
    }
}
