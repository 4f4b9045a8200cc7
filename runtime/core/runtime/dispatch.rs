//! Takes an event to the handlers that hear it, in order.

use smallvec::SmallVec;

use super::carried::{Carried, StandIn};
use super::view::Owner;
use super::{Amendment, Notice, Runtime};
use crate::core::binding::{Argument, Heard};
use crate::core::host::{Cause, World};
use crate::core::program::{Compiled, Event, Hook};
use crate::core::value::{Table, Value, cut};
use crate::core::vocabulary::EventId;
use crate::packs::error::Location;

/// A hook that is to run. They sort in running order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Listener {
    priority: i64,
    /// The actor's bonuses, the subject's, then rules.
    role: usize,
    owner: Owner,
    hook: u32,
}

/// How many hooks are held for one phase of one event.
#[derive(Clone, Copy, Default)]
pub(super) struct Audience {
    all: u32,
    /// Those of bonuses that hear it as the actor.
    actors: u32,
    /// Those of bonuses that may hear it in a later role.
    others: u32,
}

impl Audience {
    /// Counts a hook in, or with -1 out.
    pub fn count(&mut self, event: &Event, hook: &Hook, of_bonus: bool, change: i32) {
        let role = hook.role.filter(|_| of_bonus);
        let heard_later = role.is_some_and(|role| {
            (1..event.roles.len()).any(|later| event.share_a_name(role, later))
        });
        let change = |count: &mut u32, applies: bool| {
            *count = count.wrapping_add_signed(change * i32::from(applies))
        };
        change(&mut self.all, true);
        change(&mut self.actors, role == Some(0));
        change(&mut self.others, heard_later);
    }
}

type Listeners = SmallVec<[Listener; 4]>;

/// Puts carried bonuses in the place of those that the actor holds.
fn replace_actors<'a>(
    listeners: &mut Listeners,
    program: &Compiled,
    (event, before): (&Event, bool),
    fields: &[Value],
    carried: &'a Carried,
) -> Vec<StandIn<'a>> {
    let unit_in = |role: usize| fields.get(*event.roles.get(role)?)?.as_unit();
    let Some(actor) = unit_in(0) else {
        return Vec::new();
    };
    listeners.retain(|it| it.role != 0);
    let stand_ins = carried.stand_ins(program, unit_in(1));
    for &StandIn { definition, .. } in &stand_ins {
        let (priority, hooks) = {
            let it = &program.definitions[definition];
            (it.priority, &it.hooks)
        };
        let own = event.hooks[usize::from(before)][definition].iter();
        let own = own.filter(|hook| hooks[**hook as usize].role == Some(0));
        listeners.extend(own.map(|&hook| Listener {
            priority,
            role: 0,
            owner: Owner {
                unit: Some(actor),
                definition,
            },
            hook,
        }));
    }
    listeners.sort_unstable();
    stand_ins
}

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

    #[inline]
    pub(super) fn is_heard_before(&self, event: EventId) -> bool {
        self.listeners[event.0][1].all > 0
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
        self.budget.count(cause, 1);
        if self.reports.tracing {
            self.record_event(event, cause, fields);
        }
        if self.listeners[event.0][0].all > 0 || carried.is_some_and(|it| !it.is_empty()) {
            self.run_on(world, event, cause, fields, carried);
        }
    }

    pub(super) fn run_before(
        &mut self,
        world: &dyn World,
        event: EventId,
        cause: &Cause,
        fields: &mut [Value],
        carried: Option<&Carried>,
    ) -> bool {
        self.welcome(world);
        let program = self.compiled();
        let (audience, event) = (self.listeners[event.0][1], &program.events[event.0]);
        let passed = fields.len().min(event.entry.passed);
        let fields = &mut fields[..passed];
        let (mut proceed, mut amendments) = (true, Vec::new());
        let mut listeners = self.listeners_of(&program, event, audience, true, fields);
        let stand_ins = carried.map_or(Vec::new(), |carried| {
            replace_actors(&mut listeners, &program, (event, true), fields, carried)
        });
        for listener in listeners {
            if !self.hear(
                world,
                &program,
                listener,
                &stand_ins,
                Heard {
                    entry: &event.entry,
                    before: true,
                    fields,
                    cause,
                },
            ) {
                continue;
            }
            let definition = &program.definitions[listener.owner.definition];
            let handler = &definition.hooks[listener.hook as usize].handler;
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
                amend(
                    &event.entry.fields[slot].name,
                    from,
                    &fields[slot],
                    location,
                );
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
        let named: Table = entry
            .fields
            .iter()
            .zip(fields)
            .map(|(field, value)| (field.name.as_str(), value.clone()))
            .collect();
        self.reports.notices.push(Notice::Event {
            name: entry.name.clone(),
            cause: cause.name().to_owned(),
            fields: named,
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
        self.welcome(world);
        let program = self.compiled();
        let (audience, event) = (self.listeners[event.0][0], &program.events[event.0]);
        let fields = &fields[..fields.len().min(event.entry.passed)];
        let mut listeners = self.listeners_of(&program, event, audience, false, fields);
        let stand_ins = carried.map_or(Vec::new(), |carried| {
            replace_actors(&mut listeners, &program, (event, false), fields, carried)
        });
        for listener in listeners {
            self.hear(
                world,
                &program,
                listener,
                &stand_ins,
                Heard {
                    entry: &event.entry,
                    before: false,
                    fields,
                    cause,
                },
            );
        }
    }

    #[inline]
    fn hear(
        &mut self,
        world: &dyn World,
        program: &Compiled,
        listener: Listener,
        stand_ins: &[StandIn],
        heard: Heard,
    ) -> bool {
        let mut stand_ins = stand_ins.iter().filter(|_| listener.role == 0);
        let stand_in = stand_ins.find(|it| it.definition == listener.owner.definition);
        let handler =
            &program.definitions[listener.owner.definition].hooks[listener.hook as usize].handler;
        let (owner, heard) = (listener.owner, Some(heard));
        self.act_as(world, owner, stand_in, handler, heard, Argument::Event)
    }

    fn listeners_of(
        &self,
        program: &Compiled,
        event: &Event,
        audience: Audience,
        before: bool,
        fields: &[Value],
    ) -> Listeners {
        let phase = usize::from(before);
        let mut found = Listeners::new();
        let hooks = &event.hooks[phase];
        let unit_in = |role: usize| fields.get(event.roles[role]).and_then(Value::as_unit);
        let is_heard = |role: &usize| {
            0 < if *role == 0 {
                audience.actors
            } else {
                audience.others
            }
        };
        for role in (0..event.roles.len()).filter(is_heard) {
            let Some(unit) = unit_in(role) else { continue };
            for instance in self.view.instances(Some(unit)) {
                for &hook in &hooks[instance.definition] {
                    let definition = &program.definitions[instance.definition];
                    let owner = Owner {
                        unit: Some(unit),
                        definition: instance.definition,
                    };
                    // Roles that are heard by one name share a hook, which a unit runs once.
                    let wanted = definition.hooks[hook as usize]
                        .role
                        .is_some_and(|own| event.share_a_name(own, role));
                    if wanted && !found.iter().any(|it| (it.owner, it.hook) == (owner, hook)) {
                        found.push(Listener {
                            priority: definition.priority,
                            role,
                            owner,
                            hook,
                        });
                    }
                }
            }
        }
        for &index in &event.rules[phase] {
            let definition = &program.definitions[index];
            for &hook in hooks[index].iter().filter(|hook| {
                definition.hooks[**hook as usize]
                    .role
                    .is_none_or(|role| unit_in(role).is_some())
            }) {
                let owner = Owner {
                    unit: None,
                    definition: index,
                };
                found.push(Listener {
                    priority: definition.priority,
                    role: usize::MAX,
                    owner,
                    hook,
                });
            }
        }
        if found.len() > 1 {
            found.sort_unstable();
        }
        found
    }

    /// Tells one instance that it has been `gained` or is being `lost`.
    pub(super) fn tell(&mut self, world: &dyn World, owner: Owner, event: EventId, cause: &Cause) {
        let program = self.compiled();
        if let Some(handler) = program.definitions[owner.definition].hook(event) {
            let heard = Heard {
                entry: &program.events[event.0].entry,
                before: false,
                fields: &[owner.unit.into()],
                cause,
            };
            self.act(world, owner, handler, Some(heard), Argument::Event);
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
        let index = program.events.iter().position(|it| it.entry.name == name)?;
        let names = || {
            program.events[index]
                .entry
                .fields
                .iter()
                .map(|it| it.name.as_str())
        };
        let mut fields: Vec<_> = names().map(|name| named.get(name).clone()).collect();
        if !self.before(world, EventId(index), cause, &mut fields) {
            return None;
        }
        self.emit(world, EventId(index), cause, &fields);
        Some(names().zip(fields).collect())
    }
}
