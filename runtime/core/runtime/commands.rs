//! Works through the queue: obeys the runtime's own commands, and hands the rest to the host.

use super::Runtime;
use super::queue::Waiting;
use crate::core::binding::Verb;
use crate::core::program::Builtin;
use crate::core::state::{Attached, Attachment, Command, Owner, World};
use crate::packs::error::Diagnostic;
use crate::packs::value::{Table, Value};

impl Runtime {
    /// The next command for the host to obey. Call it until it gives `None`: after raising events,
    /// after [`advance`](Self::advance), and after a [`swap`](Self::swap).
    ///
    /// Along the way the runtime obeys its own commands, lets the dead go, and runs due timers.
    #[inline]
    pub fn next_command(&mut self, world: &dyn World) -> Option<Command> {
        self.budget.ledger.obey(None);
        self.enforce();
        let is_idle = self.queue.is_empty() && self.budget.is_settled();
        if is_idle && !self.schedule.is_due(self.view.tick) {
            None
        } else {
            self.work_through(world)
        }
    }

    fn work_through(&mut self, world: &dyn World) -> Option<Command> {
        loop {
            self.announce_arrivals(world);
            self.budget.ledger.obey(None);
            self.enforce();
            if !self.budget.is_settled() {
                self.clear_switched_off();
            } else if let Some(queued) = self.queue.pop() {
                if let Some(command) = self.carry_out(world, queued) {
                    return Some(command);
                }
            } else if self.queue.has_dying() {
                self.remove_dead(world);
            } else if !self.wake_next(world) {
                return None;
            }
        }
    }

    fn carry_out(
        &mut self,
        world: &dyn World,
        Waiting {
            command,
            cause,
            owner,
            payer,
        }: Waiting,
    ) -> Option<Command> {
        let dead = command.acts_on.is_some_and(|unit| !self.view.alive(unit));
        let gone = command.receiver.is_some_and(|unit| {
            command.acts_on != Some(unit) && !self.view.units.contains_key(&unit)
        });
        // What a bonus has added must still end when it is switched off.
        let is_off = |it: Owner| it.definition != Owner::GONE && self.budget.is_off(it.definition);
        let void = command.verb != Verb::Release && owner.is_some_and(is_off);
        if dead || gone || void || command.spawns && self.refuse_spawn(owner) {
            return None;
        }
        self.budget.ledger.obey(payer.map(|it| (&cause, it)));
        self.budget.step(&self.view.program, &cause);
        let (args, unit, site) = (command.args, command.acts_on, command.site);
        let name = |verb| match verb {
            Builtin::AddStatus => "add_status",
            Builtin::AddBonus => "add_bonus",
            Builtin::RemoveStatus => "remove_status",
            _ => "remove_bonus",
        };
        match command.verb {
            Verb::Host(id) => {
                let by = owner.and_then(|owner| owner.unit);
                return Some(Command {
                    id,
                    args,
                    by,
                    cause: cause.promoting(command.promotes == Some(true)),
                    site,
                });
            }
            Verb::Emit => drop(self.raise_named(world, args[0].as_text()?, &args[1], &cause)),
            Verb::Release => self.detach(world, unit?, &cause, |it| it.owner == owner),
            Verb::Runtime(Builtin::AddXp) => self.add_xp(world, unit?, args[1].as_whole()?, &cause),
            Verb::Runtime(verb @ (Builtin::AddStatus | Builtin::AddBonus)) => {
                if let Some(reason) = self.view.why_not_attach(owner) {
                    self.reports
                        .ignored(&self.view.program, name(verb), site, reason);
                }
                let until = (args.last()?.as_whole()).map(|ticks| self.view.tick + ticks as u64);
                let what = self.attached(verb, &args)?;
                self.attach(world, unit?, Attachment::new(what, owner, until), &cause);
            }
            Verb::Runtime(verb) => {
                let what = self.attached(verb, &args)?;
                if let Some(reason) = self.view.why_not_detach(unit?, &what, owner) {
                    self.reports
                        .ignored(&self.view.program, name(verb), site, reason);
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
        let with = match args.get(2) {
            Some(Value::Table(with)) => with.clone(),
            _ => Table::default(),
        };
        let index = self.view.program.by_name.get(args[1].as_text()?)?;
        Some(Attached::Bonus(*index, with))
    }

    /// Whether the field is too full for a script to spawn more.
    fn refuse_spawn(&mut self, owner: Option<Owner>) -> bool {
        let most = self.view.program.vm.limits.units;
        let full = self.view.units.len() >= most && owner.is_some();
        if full {
            let overrun = Diagnostic::overrun(format!("a spawn with {most} units on the field"));
            self.blame(
                owner,
                overrun.help("spawn fewer, or only while there are few"),
            );
        }
        full
    }
}
