//! Takes an event to the handlers that hear it, in order.

use smallvec::SmallVec;

use super::carried::{Carried, CarriedBonus};
use super::{Amendment, Notice, Runtime};
use crate::core::binding::{Argument, Heard};
use crate::core::program::Compiled;
use crate::core::state::{Cause, Holder, Owner, World};
use crate::core::vocabulary::EventId;
use crate::packs::error::Location;
use crate::packs::value::{Table, Value, cut};

/// A handler that is to run. They sort in running order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Listener {
    priority: i64,
    /// The actor's bonuses, the subject's, houses', then rules.
    role: usize,
    owner: Owner,
    index: u32,
}

/// Looking at this many is in the price of an event.
const FEW_DEFINITIONS: usize = 256;

type Listeners = SmallVec<[Listener; 4]>;

impl Runtime {
    /// Lets scripts amend what the host is about to do. False if one of them cancels it.
    ///
    /// `fields` are those that the host named when it opted in, in that order. Those known only
    /// afterwards may be left off the end.
    #[must_use = "a cancelled action must not happen"]
    #[inline]
    pub fn before(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &mut [Value],
    ) -> bool {
        self.reports.amendments.clear();
        !self.is_heard_before(event) || self.run_before(world, event, cause, fields, None)
    }

    /// Whether any bonus or rule that is held has a handler for an event. Where finding an event's
    /// fields is costly, ask this first.
    #[inline]
    pub fn is_heard(&self, event: EventId) -> bool {
        self.is_heard_before(event) || self.holdings.audience(event, false).all > 0
    }

    #[inline]
    pub(super) fn is_heard_before(&self, event: EventId) -> bool {
        self.holdings.audience(event, true).all > 0
    }

    /// Tells scripts what the host has done.
    #[inline]
    pub fn emit(&mut self, world: &dyn World, event: EventId, cause: &Cause, fields: &[Value]) {
        self.emit_with(world, event, cause, fields, None);
    }

    #[inline]
    pub(super) fn emit_with(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &[Value],
        carried: Option<&Carried>,
    ) {
        self.budget.step(&self.view.program, cause);
        if self.view.program.definitions.len() > FEW_DEFINITIONS {
            self.charge_for_holdings(cause, fields);
        }
        if self.reports.tracing {
            self.record_event(event, cause, fields);
        }
        if self.holdings.audience(event, false).all > 0 || carried.is_some_and(|it| !it.is_empty())
        {
            self.run_on(world, event, cause, fields, carried);
        }
    }

    /// Finding who hears an event takes a look at every bonus of its units.
    #[cold]
    fn charge_for_holdings(&mut self, cause: &Cause, fields: &[Value]) {
        let units = fields.iter().filter_map(Value::as_unit);
        let held: usize = units.map(|it| self.view.instances(it).len()).sum();
        let of_houses = 2 * self.view.program.house_bonuses.len();
        self.charge(cause, (held + of_houses) as u64 / 4);
    }

    pub(super) fn run_before(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &mut [Value],
        carried: Option<&Carried>,
    ) -> bool {
        self.announce_arrivals(world);
        let program = self.compiled();
        let (id, event) = (event, &program.events[event.0]);
        let passed = fields.len().min(event.entry.passed);
        let fields = &mut fields[..passed];
        if cfg!(debug_assertions) {
            self.reports.check_raised(&event.entry, true, fields);
        }
        let (mut proceed, mut amendments) = (true, Vec::new());
        let mut listeners = Listeners::new();
        let carried_bonuses = self.find_listeners((id, true), fields, carried, &mut listeners);
        self.budget.ledger.hear(&program, cause);
        for &listener in &listeners {
            let heard = Heard {
                event,
                before: true,
                fields,
                cause,
            };
            if !self.hear(world, &program, listener, &carried_bonuses, &heard) {
                continue;
            }
            let definition = &program.definitions[listener.owner.definition];
            let handler = &definition.event_handlers[listener.index as usize].handler;
            let mut amend = |field: &str, from: Value, to: &Value, location: Option<Location>| {
                if self.reports.tracing && from != *to {
                    let location = location.unwrap_or_else(|| handler.location.clone());
                    amendments.push(Amendment {
                        bonus: definition.name.to_string(),
                        location,
                        field: field.to_owned(),
                        from,
                        to: to.clone(),
                    });
                }
            };
            for (slot, value, location) in self.scratch.effects.changes.drain(..) {
                let from = std::mem::replace(&mut fields[slot], value);
                let name = &event.entry.fields[slot].name;
                amend(name, from, &fields[slot], location);
            }
            if self.scratch.effects.cancelled {
                amend("cancelled", false.into(), &true.into(), None);
                proceed = false;
                break;
            }
        }
        for slot in &event.exact {
            if let Some(Value::Number(number)) = fields.get_mut(*slot) {
                *number = cut(*number);
            }
        }
        self.reports.amendments = amendments;
        proceed
    }

    fn record_event(&mut self, event: EventId, cause: &Cause, fields: &[Value]) {
        let entry = &self.view.program.events[event.0].entry;
        #[cfg(feature = "tools")]
        self.show(super::observing::Observed::Event(self, &entry.name, fields));
        let names = entry.fields.iter().map(|it| it.name.as_str());
        self.reports.notify(Notice::Event {
            name: entry.name.clone(),
            cause: cause.name().to_owned(),
            fields: names.zip(fields.iter().cloned()).collect(),
        });
    }

    fn run_on(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &[Value],
        carried: Option<&Carried>,
    ) {
        self.announce_arrivals(world);
        let program = self.compiled();
        let entry = &program.events[event.0].entry;
        let fields = &fields[..fields.len().min(entry.passed)];
        if cfg!(debug_assertions) {
            self.reports.check_raised(entry, false, fields);
        }
        let heard = Heard {
            event: &program.events[event.0],
            before: false,
            fields,
            cause,
        };
        let mut listeners = Listeners::new();
        let carried_bonuses = self.find_listeners((event, false), fields, carried, &mut listeners);
        self.budget.ledger.hear(&program, cause);
        for &listener in &listeners {
            self.hear(world, &program, listener, &carried_bonuses, &heard);
        }
    }

    #[inline]
    fn hear(
        &mut self,
        world: &dyn World,
        program: &Compiled,
        listener: Listener,
        carried_bonuses: &[CarriedBonus],
        heard: &Heard,
    ) -> bool {
        let mut carried_bonuses = carried_bonuses.iter().filter(|_| listener.role == 0);
        let carried_bonus = carried_bonuses.find(|it| it.definition == listener.owner.definition);
        let handler = &program.definitions[listener.owner.definition].event_handlers
            [listener.index as usize]
            .handler;
        let (owner, heard) = (listener.owner, Some(heard));
        self.act(
            world,
            (owner, carried_bonus),
            handler,
            heard,
            Argument::Event,
        )
    }

    /// Finds who hears an event, in order. Any `carried` bonuses take the place of the actor's own,
    /// and are given back ready to run.
    #[inline]
    fn find_listeners<'a>(
        &self,
        (id, before): (EventId, bool),
        fields: &[Value],
        carried: Option<&'a Carried>,
        found: &mut Listeners,
    ) -> Vec<CarriedBonus<'a>> {
        let (program, phase) = (&self.view.program, usize::from(before));
        let (event, audience) = (&program.events[id.0], self.holdings.audience(id, before));
        let unit_in = |role: usize| fields.get(*event.roles.get(role)?)?.as_unit();
        let listen = |found: &mut Listeners, owner: Owner, role: usize| {
            let definition = &program.definitions[owner.definition];
            for &index in &event.handlers[phase][owner.definition] {
                let fits = match (
                    owner.holder.unit(),
                    definition.event_handlers[index as usize].role,
                ) {
                    (None, own) => own.is_none_or(|role| unit_in(role).is_some()),
                    (Some(_), own) => own.is_some_and(|own| event.share_a_name(own, role)),
                };
                let priority = definition.priority;
                if fits {
                    found.push(Listener {
                        priority,
                        role,
                        owner,
                        index,
                    });
                }
            }
        };
        let has_handlers = |definition: &usize| !event.handlers[phase][*definition].is_empty();
        let mut carried_bonuses = Vec::new();
        match (unit_in(0), carried) {
            (Some(actor), Some(carried)) if !carried.is_empty() => {
                carried_bonuses = carried.carried_bonuses(&self.view, actor, unit_in(1));
                for it in &carried_bonuses {
                    listen(found, Owner::new(actor, it.definition), 0);
                }
            }
            (Some(actor), None) if audience.actors > 0 => {
                (self
                    .view
                    .instances(actor)
                    .definitions()
                    .filter(has_handlers))
                .for_each(|it| listen(found, Owner::new(actor, it), 0));
            }
            _ => {}
        }
        for role in 1..if audience.others > 0 {
            event.roles.len()
        } else {
            0
        } {
            // Roles that are heard by one name share a handler, which a unit runs once.
            let unit = unit_in(role);
            let is_repeat = (0..role).any(|it| unit_in(it) == unit && event.share_a_name(it, role));
            if let Some(unit) = unit.filter(|_| !is_repeat) {
                (self.view.instances(unit).definitions().filter(has_handlers))
                    .for_each(|it| listen(found, Owner::new(unit, it), role));
            }
        }
        if audience.houses > 0 {
            self.find_houses((id, before), fields, found);
        }
        for &rule in &event.rules[phase] {
            listen(found, Owner::new(Holder::Match, rule), usize::MAX);
        }
        if found.len() > 1 {
            found.sort_unstable();
        }
        carried_bonuses
    }

    /// A house hears what its units would, and by its first name any event that names the house.
    #[inline(never)]
    fn find_houses(&self, (id, before): (EventId, bool), fields: &[Value], found: &mut Listeners) {
        let (program, event) = (&self.view.program, &self.view.program.events[id.0]);
        let of_roles = event.roles.iter().enumerate();
        let of_roles = of_roles.filter_map(|(role, at)| {
            Some((self.view.house_of(fields.get(*at)?.as_unit()?)?, role))
        });
        let named = event
            .houses
            .iter()
            .filter_map(|at| Some((fields.get(*at)?.as_house()?, 0)));
        let mut parts = SmallVec::<[_; 4]>::from_iter(of_roles.chain(named));
        parts.sort_unstable();
        for parts in parts.chunk_by(|a, b| a.0 == b.0) {
            for definition in self.view.instances(parts[0].0).definitions() {
                let own = &program.definitions[definition];
                for &index in &event.handlers[usize::from(before)][definition] {
                    let plays = |role| parts.iter().any(|it| event.share_a_name(role, it.1));
                    if own.event_handlers[index as usize].role.is_none_or(plays) {
                        found.push(Listener {
                            priority: own.priority,
                            role: usize::MAX - 1,
                            owner: Owner::new(parts[0].0, definition),
                            index,
                        });
                    }
                }
            }
        }
    }

    /// Tells one instance about itself, as that it has been `gained` or is being `lost`.
    pub(super) fn tell(&mut self, world: &dyn World, owner: Owner, event: EventId, cause: &Cause) {
        let program = self.compiled();
        if let Some(handler) = program.definitions[owner.definition].handler_for(event) {
            let heard = Heard {
                event: &program.events[event.0],
                before: false,
                fields: &[owner.holder.unit().into()],
                cause,
            };
            self.budget.ledger.hear(&program, cause);
            self.act(world, (owner, None), handler, Some(&heard), Argument::Event);
        }
    }

    /// Raises an event by its full name: its `before` handlers and then, unless cancelled, its `on`
    /// ones. Gives its fields as those heard them.
    pub(super) fn raise_named(
        &mut self,
        world: &dyn World,
        name: &str,
        named: &Value,
        cause: &Cause,
    ) -> Option<Table> {
        let program = self.compiled();
        let index = *program.events_by_name.get(name)?;
        let declared = &program.events[index].entry.fields;
        let names = || declared.iter().map(|it| it.name.as_str());
        let mut fields: Vec<_> = names().map(|name| named.get(name).clone()).collect();
        if !self.before(world, EventId(index), cause, &mut fields) {
            return None;
        }
        self.emit(world, EventId(index), cause, &fields);
        Some(names().zip(fields).collect())
    }
}
