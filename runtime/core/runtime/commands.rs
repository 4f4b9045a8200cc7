//! Works through the queue: obeys the runtime's own commands, and hands the rest to the host.

use super::Runtime;
use super::casting::Refusal;
use super::queue::Waiting;
use crate::core::binding::Verb;
use crate::core::catalogue::texts;
use crate::core::program::{Builtin, Provider};
use crate::core::state::{Attached, Attachment, Cause, Command, Holder, Owner, Terms, World};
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
        let (args, site) = (command.args, command.site);
        let (provider, verdict) = match command.verb {
            Verb::Host(id) => {
                let by = owner.and_then(|owner| owner.holder.unit());
                let cause = match command.terms {
                    Some(args) => cause.on_terms(Terms {
                        args: *args,
                        issuer: owner,
                    }),
                    None => cause,
                };
                let verdict = match command.spawns {
                    true => self.check_parent(cause.term("parent")),
                    false => Ok(()),
                };
                if verdict.is_ok() {
                    return Some(Command {
                        id,
                        args,
                        by,
                        cause,
                        site,
                    });
                }
                (Provider::HostCommand(id), verdict)
            }
            Verb::Emit => {
                self.raise_named(world, args[0].as_text()?, &args[1], &cause);
                return None;
            }
            Verb::Release => {
                self.obey_release(world, Holder::of(&args[0]), owner?, &cause);
                return None;
            }
            Verb::Runtime(verb) => (
                Provider::Runtime(verb),
                self.obey_own(world, verb, &args, owner, &cause)?,
            ),
        };
        if let Err(reason) = verdict {
            let program = &self.view.program;
            (self.reports).ignored(program, program.words.name_of(provider), site, reason);
        }
        None
    }

    /// Obeys one of the runtime's own commands, or says why not. `None` if there is nothing to say.
    fn obey_own(
        &mut self,
        world: &dyn World,
        verb: Builtin,
        args: &[Value],
        issuer: Option<Owner>,
        cause: &Cause,
    ) -> Option<Result<(), String>> {
        let (program, holder, now) = (self.compiled(), Holder::of(&args[0]), self.view.tick);
        let named = |at: usize| program.by_name.get(args[at].as_text()?).copied();
        let owner = || Some(Owner::new(holder, named(1)?));
        match verb {
            Builtin::AddXp => self.add_xp(world, holder.unit()?, args[1].as_whole()?, cause),
            Builtin::SetRank => {
                let unit = holder.unit()?;
                let rank = self
                    .rank_within_reach(self.view.units.get(&unit)?.type_index, args[1].as_whole()?);
                self.set_rank(world, unit, rank, cause);
            }
            Builtin::AddStatus | Builtin::AddBonus => {
                let until = args.last()?.as_whole().map(|ticks| now + ticks as u64);
                let new = Attachment::new(self.attached(verb, args)?, issuer, until);
                if let Some(reason) = self.view.why_not_attach(&new) {
                    return Some(Err(reason.into()));
                }
                self.attach(world, holder, new, cause);
            }
            Builtin::RemoveBonus if issuer.is_some() && issuer == owner() => {
                let is_granted = self.view.instance(owner()?)?.params.source.is_some();
                self.detach(world, holder, cause, |it| it.loan() == named(1));
                let reason = "it comes from a grant, and only a loan can be ended";
                return is_granted.then(|| Err(reason.into()));
            }
            Builtin::RemoveStatus | Builtin::RemoveBonus => {
                let what = self.attached(verb, args)?;
                if let Some(reason) = self.view.why_not_detach(holder, &what, issuer) {
                    return Some(Err(reason));
                }
                self.detach(world, holder, cause, |it| it.is(&what, issuer));
            }
            Builtin::Dispel => {
                let (tags, bonus) = (args[1].items(), named(2));
                let loans = self.view.belongings(holder)?.attachments.len();
                self.charge(cause, (tags.len() * loans) as u64);
                let is_meant = |lent: usize| {
                    bonus == Some(lent) || program.definitions[lent].has_tag_among(texts(tags))
                };
                self.detach(world, holder, cause, |it| it.loan().is_some_and(is_meant));
            }
            Builtin::SetParent => {
                let verdict = self.check_parent(&args[1]);
                if verdict.is_ok() {
                    self.view.set_parent(holder.unit()?, args[1].as_unit());
                }
                return Some(verdict);
            }
            Builtin::AddMeter => {
                self.view
                    .add_to_meter(holder, args[1].as_text()?, args[2].as_number()?)
            }
            // The dead are no one's mistake.
            Builtin::Cast if args[2].as_unit().is_some_and(|it| !self.view.alive(it)) => {}
            Builtin::Cast => {
                // A reload may have changed the cast since the command was checked.
                program.definitions[named(1)?].check_target(&args[2]).ok()?;
                if let Err(Refusal::Because(reason)) =
                    self.begin_cast(world, owner()?, args[2].clone(), cause)
                {
                    return Some(Err(reason));
                }
            }
            Builtin::Interrupt => self.break_cast(world, holder, cause),
            Builtin::SetCooldown => {
                let ticks = args[2].as_whole()?.clamp(0, u32::MAX.into()) as u64;
                self.view.edit(owner()?, |it| it.ready_at = now + ticks);
            }
            Builtin::SetAutocast => self
                .view
                .edit(owner()?, |it| it.autocast = args[2].as_bool())?,
            _ => self.draw(world, verb, args)?,
        }
        None
    }

    /// It may have died since the command was given.
    fn check_parent(&self, parent: &Value) -> Result<(), String> {
        match parent.as_unit().filter(|it| !self.view.alive(*it)) {
            Some(dead) => Err(format!(
                "the parent, {}, is dead",
                self.view.name_of(dead.into())
            )),
            None => Ok(()),
        }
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
