//! The one queue of commands, the host's and the runtime's own alike.

use super::Runtime;
use super::budget::overrun;
use super::view::{Attached, Attachment, Owner};
use crate::core::binding::Heard;
use crate::core::host::{Cause, Command, World};
use crate::core::program::{Builtin, Member, Provider};
use crate::core::sandbox::Site;
use crate::core::value::{Table, UnitId, Value};
use crate::core::vocabulary::CommandId;

/// A command with its checked arguments.
pub(crate) struct Order {
    verb: Verb,
    args: Vec<Value>,
    /// It is dropped if this unit has died.
    acts_on: Option<UnitId>,
    /// It is dropped if this unit's death has settled.
    receiver: Option<UnitId>,
    pub spawns: bool,
    /// Whether it is a `replace_with` that promotes; `None` if the script leaves that open.
    promotes: Option<bool>,
    /// The line that gave it.
    pub site: Option<Site>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Host(CommandId),
    Runtime(Builtin),
    Emit,
    /// Ends all that the issuer has put on the unit.
    Release,
}

pub(super) struct Queued {
    pub order: Order,
    pub cause: Cause,
    /// `None` for the host's own calls and the console.
    pub owner: Option<Owner>,
}

impl Order {
    pub fn new(member: &Member, args: Vec<Value>) -> Self {
        Self {
            verb: match member.provider {
                Provider::HostCommand(id) => Verb::Host(id),
                Provider::Runtime(builtin) => Verb::Runtime(builtin),
                Provider::HostQuery(_) => unreachable!("a query is answered, not queued"),
            },
            acts_on: member.acts_on.and_then(|at| args[at].as_unit()),
            receiver: args
                .first()
                .filter(|_| member.has_receiver)
                .and_then(Value::as_unit),
            spawns: member.entry.spawns,
            promotes: match (member.entry.name == "unit.replace_with", args.get(2)) {
                (true, Some(Value::Bool(promotes))) => Some(*promotes),
                (true, _) => None,
                (false, _) => Some(false),
            },
            site: None,
            args,
        }
    }

    /// A pack's event: its full name, then its fields.
    pub fn emit(args: Vec<Value>) -> Self {
        Self {
            verb: Verb::Emit,
            args,
            acts_on: None,
            receiver: None,
            spawns: false,
            promotes: Some(false),
            site: None,
        }
    }

    pub(super) fn release(unit: UnitId) -> Self {
        Self {
            verb: Verb::Release,
            args: Vec::new(),
            acts_on: Some(unit),
            receiver: Some(unit),
            spawns: false,
            promotes: Some(false),
            site: None,
        }
    }

    /// Takes an open replacement of a unit for a promotion if it answers that unit's XP or rank.
    pub(super) fn answer(&mut self, heard: Heard) {
        if self.promotes.is_none() {
            let is_earned = matches!(&*heard.entry.name, "xp_gained" | "rank_reached");
            let earner = heard.fields.first().and_then(Value::as_unit);
            self.promotes = Some(is_earned && earner == self.receiver);
        }
    }

    pub(super) fn is_release(&self) -> bool {
        self.verb == Verb::Release
    }
}

impl Runtime {
    /// The next command for the host to obey. Call it until it gives `None`: after raising events,
    /// after [`advance`](Self::advance), and after a [`swap`](Self::swap).
    ///
    /// Along the way the runtime obeys its own commands, lets the dead go, and runs due timers.
    pub fn next_command(&mut self, world: &dyn World) -> Option<Command> {
        loop {
            self.welcome(world);
            self.stop_flood();
            if let Some(definition) = self.budget.to_clear.pop() {
                self.clear_switched_off(definition);
            } else if let Some(queued) = self.queue.pop_front() {
                if let Some(command) = self.carry_out(world, queued) {
                    return Some(command);
                }
            } else if !self.dying.is_empty() {
                self.bury(world);
            } else if !self.wake_next(world) {
                return None;
            }
        }
    }

    /// Whether nothing is waiting on [`next_command`](Self::next_command).
    pub(super) fn is_settled(&self) -> bool {
        self.queue.is_empty()
            && self.dying.is_empty()
            && self.arrivals.is_empty()
            && self.budget.to_clear.is_empty()
    }

    fn carry_out(
        &mut self,
        world: &dyn World,
        Queued {
            order,
            cause,
            owner,
        }: Queued,
    ) -> Option<Command> {
        let dead = order.acts_on.is_some_and(|unit| !self.view.alive(unit));
        let gone = order.receiver.is_some_and(|unit| {
            order.acts_on != Some(unit) && !self.view.units.contains_key(&unit)
        });
        if dead || gone || order.spawns && self.refuse_spawn(owner) {
            return None;
        }
        self.budget.count(&cause, 1);
        let (args, unit, site) = (order.args, order.acts_on, order.site);
        match order.verb {
            Verb::Host(id) => {
                let by = owner.and_then(|owner| owner.unit);
                return Some(Command {
                    id,
                    args,
                    by,
                    cause: cause.promoting(order.promotes == Some(true)),
                    site,
                });
            }
            Verb::Emit => drop(self.raise_named(world, args[0].as_text()?, &args[1], &cause)),
            Verb::Release => self.detach(world, unit?, &cause, |it| it.owner == owner),
            Verb::Runtime(Builtin::AddXp) => self.add_xp(world, unit?, args[1].as_whole()?, &cause),
            Verb::Runtime(verb @ (Builtin::AddStatus | Builtin::AddBonus)) => {
                if let Some(reason) = self.why_not_attach(owner) {
                    let name = if verb == Builtin::AddStatus {
                        "add_status"
                    } else {
                        "add_bonus"
                    };
                    self.report_ignored(name, site, reason);
                }
                let until = args
                    .last()?
                    .as_whole()
                    .map(|ticks| self.view.tick + ticks as u64);
                self.attach(
                    world,
                    unit?,
                    Attachment {
                        what: self.attached(verb, &args)?,
                        owner,
                        until,
                    },
                    &cause,
                );
            }
            Verb::Runtime(verb) => {
                let what = self.attached(verb, &args)?;
                if let Some(reason) = self.why_not_detach(unit?, &what, owner) {
                    let name = if verb == Builtin::RemoveStatus {
                        "remove_status"
                    } else {
                        "remove_bonus"
                    };
                    self.report_ignored(name, site, reason);
                }
                self.detach(world, unit?, &cause, |it| it.is(&what, owner));
            }
        }
        None
    }

    /// The status or loan that a command adds or removes.
    fn attached(&self, verb: Builtin, args: &[Value]) -> Option<Attached> {
        if let (Builtin::AddStatus | Builtin::RemoveStatus, Value::Text(name)) = (verb, &args[1]) {
            return Some(Attached::Status(name.clone()));
        }
        let with = if let Some(Value::Table(with)) = args.get(2) {
            with.clone()
        } else {
            Table::default()
        };
        Some(Attached::Bonus(
            *self.view.program.by_name.get(args[1].as_text()?)?,
            with,
        ))
    }

    /// Whether the field is too full for a script to spawn more.
    fn refuse_spawn(&mut self, owner: Option<Owner>) -> bool {
        let most = self.view.program.vm.limits.units;
        let full = self.view.units.len() >= most && owner.is_some();
        if full {
            self.blame(
                owner,
                overrun(
                    format!("a spawn with {most} units on the field"),
                    "spawn fewer, or only while there are few",
                ),
            );
        }
        full
    }

    /// Reports a command that was refused when its turn came.
    pub(super) fn blame(&mut self, owner: Option<Owner>, fault: crate::packs::error::Diagnostic) {
        let program = self.compiled();
        if let Some((owner, definition)) =
            owner.and_then(|it| Some((it, program.definitions.get(it.definition)?)))
        {
            self.fail(owner.definition, fault, &definition.location);
        }
    }
}
