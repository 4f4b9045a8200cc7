//! Calls from outside any bonus: by name, or as a line of Lua.

use super::Runtime;
use super::queue::{Order, Queued};
use crate::binding::{Call, Purpose};
use crate::vocabulary::{EntryKind, usage};
use crate::{Cause, Error, UnitId, Value, World};

/// The cause of a console's commands, and the name of its code.
const CONSOLE: &str = "console";

impl Runtime {
    /// Reads a field, asks a query or queues a command by its name, such as `unit.nearby`, checked
    /// as a script's call would be. `args` start with the unit, house or type that it is called on.
    ///
    /// # Errors
    /// [`Error::Usage`] with the message that a script would get.
    pub fn call(&mut self, world: &dyn World, name: &str, args: &[Value]) -> Result<Value, Error> {
        self.welcome(world);
        let program = self.compiled();
        let member = program.words.member(name).map_err(usage)?;
        let args = program.arguments(member, args, None).map_err(usage)?;
        if member.entry.kind != EntryKind::Command {
            return self.view.ask(world, member, &args, &mut 0).map_err(usage);
        }
        self.queue.push_back(Queued {
            order: Order::new(member, args),
            cause: Cause::new(CONSOLE),
            owner: None,
        });
        Ok(Value::Nil)
    }

    /// Runs an expression or statements of Lua, with the last pack's globals and the local `unit`,
    /// and gives the result. Like a handler it has budgets, and queues its commands only on success.
    ///
    /// # Errors
    /// [`Error::Pack`] if it does not compile, or fails.
    pub fn eval(
        &mut self,
        world: &dyn World,
        source: &str,
        unit: Option<UnitId>,
    ) -> Result<Value, Error> {
        self.welcome(world);
        let program = self.compiled();
        let globals = program
            .environments
            .last()
            .ok_or_else(|| Error::Usage("no pack is loaded".into()))?;
        let compile = |body: &str| {
            program.vm.sandbox.compile(
                globals,
                CONSOLE,
                &format!("return function(unit) {body}\nend"),
            )
        };
        let chunk = compile(&format!("return {source}")).or_else(|_| compile(source));
        let function =
            chunk.and_then(|chunk| program.vm.sandbox.call::<mlua::Function>(&chunk, ()));
        let call = Call {
            view: &self.view,
            world,
            purpose: Purpose::Act,
            unit,
            actor: None,
            pack: None,
            heard: None,
            tracing: false,
        };
        let result = function.and_then(|function| {
            self.scratch
                .run_plain(&call, &function, &[unit.into()], "result", false)
        });
        self.record_call(&CONSOLE.into(), None);
        let value = result.map_err(|fault| fault.diagnostic)?;
        let orders = self.scratch.effects.orders.drain(..);
        self.queue.extend(orders.map(|order| Queued {
            order,
            cause: Cause::new(CONSOLE),
            owner: None,
        }));
        Ok(value)
    }
}
