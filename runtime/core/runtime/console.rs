//! Calls from outside any bonus: by name, or as a line of Lua.

use super::Runtime;
use crate::core::binding::{Call, IssuedCommand, Purpose};
use crate::core::program::Compiled;
use crate::core::sandbox::luau::Pinned;
use crate::core::sandbox::{KEEP_IN_STATE, raised};
use crate::core::state::{Cause, Holder, World};
use crate::core::vocabulary::{EntryKind, EventId, usage};
use crate::packs::error::{Diagnostic, Error, ErrorKind, did_you_mean, near_miss};
use crate::packs::value::{Table, UnitId, Value};

/// The cause of a console's commands, and the name of its code.
const CONSOLE: &str = "console";

/// A host need not list all its causes, so only what looks like a slip is refused.
fn named_cause(program: &Compiled, given: &Value) -> Result<Cause, Diagnostic> {
    let name = match given {
        Value::Nil => return Ok(Cause::new(CONSOLE)),
        Value::Text(name) => &**name,
        other => return Err(other.mismatch("`cause`", "a string")),
    };
    let known =
        || (program.by_name.keys().map(|it| &**it)).chain(program.causes.iter().map(|it| &**it));
    let in_full = known().find(|it| it.split_once('.').is_some_and(|it| it.1 == name));
    match in_full.or(near_miss(name, known())) {
        Some(meant) if known().all(|it| it != name) => {
            Err(Diagnostic::unknown("cause", name, None::<&str>).help(did_you_mean(meant)))
        }
        _ => Ok(Cause::new(name)),
    }
}

impl Runtime {
    /// Reads a field, asks a query or queues a command by its name, such as `unit.nearby`, checked
    /// as a script's call would be. `args` start with the unit, house or type that it is called on.
    ///
    /// # Errors
    /// [`Error::Usage`] with the message that a script would get.
    pub fn call(&mut self, world: &dyn World, name: &str, args: &[Value]) -> Result<Value, Error> {
        self.announce_arrivals(world);
        let program = self.compiled();
        let member = program.words.member(name).map_err(usage)?;
        let args = program.arguments(member, args, None).map_err(usage)?;
        if member.entry.kind != EntryKind::Command {
            return self.view.ask(world, member, &args).map_err(usage);
        }
        self.view.check_command(member, &args).map_err(usage)?;
        (self.queue).push([IssuedCommand::new(member, args)], None, None, || {
            Cause::new(CONSOLE)
        });
        Ok(Value::Nil)
    }

    /// Raises any event by its full name, with a table of its fields, as a test might. Only scripts
    /// hear it. Its cause is the `cause` among the fields, or else `console`. Gives the fields as the
    /// `before` handlers left them, or `None` if one cancelled.
    ///
    /// # Errors
    /// [`Error::Usage`] if the event is unknown or a field does not fit.
    pub fn raise(
        &mut self,
        world: &dyn World,
        name: &str,
        fields: &Value,
    ) -> Result<Option<Table>, Error> {
        let program = self.compiled();
        let entries = || program.events.iter().map(|it| &it.entry);
        let unknown = || Diagnostic::unknown("event", name, entries().map(|it| &it.name));
        let entry = entries()
            .find(|it| it.name == name)
            .ok_or_else(|| usage(unknown()))?;
        if entry
            .id
            .is_some_and(|it| EventId::TOLD.contains(&EventId(it)))
        {
            return Err(Error::Usage(format!(
                "`{name}` is told to one bonus as it comes or goes, and cannot be raised"
            )));
        }
        let cause = named_cause(&program, fields.get("cause")).map_err(usage)?;
        let mut fields = fields.clone();
        if let Value::Table(table) = &fields {
            let others = table.iter().filter(|(key, _)| key.to_string() != "cause");
            fields =
                Table::from_iter(others.map(|(key, value)| (key.clone(), value.clone()))).into();
        }
        let fields = program
            .event_fields(entry, &fields, None, None)
            .map_err(usage)?;
        Ok(self.raise_named(world, name, &fields.into(), &cause))
    }

    /// Runs an expression or statements of Lua, with the last pack's globals and the local `unit`,
    /// and gives the first result. Like a handler it has budgets, and queues its commands only on success.
    ///
    /// # Errors
    /// [`Error::Pack`] if it does not compile, or fails.
    pub fn eval(
        &mut self,
        world: &dyn World,
        source: &str,
        unit: Option<UnitId>,
    ) -> Result<Value, Error> {
        let results = self.eval_all(world, source, unit)?;
        Ok(results.into_iter().next().unwrap_or_default())
    }

    /// Like [`eval`](Self::eval), but gives every result, as of `unit.x, unit.y`.
    ///
    /// # Errors
    /// As for `eval`.
    pub fn eval_all(
        &mut self,
        world: &dyn World,
        source: &str,
        unit: Option<UnitId>,
    ) -> Result<Vec<Value>, Error> {
        self.announce_arrivals(world);
        let program = self.compiled();
        let globals = program
            .environments
            .last()
            .ok_or_else(|| Error::Usage("no pack is loaded".into()))?;
        let compile = |start: &str| {
            let source = format!("local unit = ...; {start}{source}");
            program.vm.sandbox.compile(globals, CONSOLE, &source)
        };
        let function = compile("return ").or_else(|as_expression| {
            compile("").map_err(|as_statements| match as_statements.detail.kind {
                ErrorKind::LoneExpression => as_expression,
                _ => as_statements,
            })
        });
        let call = Call {
            view: &self.view,
            vm: &program.vm,
            world,
            attachments: &self.attachments,
            purpose: Purpose::Act,
            holder: unit.map_or(Holder::Match, Holder::Unit),
            actor: None,
            pack: None,
            heard: None,
            tracing: false,
        };
        let function = function.and_then(|it| Pinned::new(program.vm.lua(), it).map_err(raised));
        let result = function.and_then(|it| {
            self.scratch
                .run_for_all(&call, &it, &unit.into())
                .map_err(|it| *it)
        });
        let output = &mut self.scratch.effects.prints;
        self.reports
            .called(&CONSOLE.into(), self.view.tick, None, output, &program);
        let value = result.map_err(without_self)?;
        // An ignored command is reported once for each place, and all lines typed here share one.
        (self.scratch.effects.commands.iter_mut()).for_each(|command| command.site = None);
        let commands = self.scratch.effects.commands.drain(..);
        self.queue
            .push(commands, None, None, || Cause::new(CONSOLE));
        Ok(value)
    }
}

/// Messages are worded for handlers, and the advice to use `self` is no good to a console's line.
fn without_self(mut problem: Diagnostic) -> Diagnostic {
    let help = match problem.detail.kind {
        _ if problem
            .location
            .as_ref()
            .is_some_and(|at| at.file != CONSOLE) =>
        {
            return problem;
        }
        _ if problem.unknown_name() == Some("self") => {
            "a console line has no `self`: `unit:bonus(\"pack.name\")` has a bonus's state"
        }
        ErrorKind::ReadOnly | ErrorKind::OutsideState => {
            let fault = problem.message.trim_end_matches(KEEP_IN_STATE);
            problem.message = fault.replace("a handler", "a console line");
            "change the game with a command, and keep a value in a `local` of the same line"
        }
        _ => return problem,
    };
    problem.help(help)
}
