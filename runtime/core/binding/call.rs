//! Making a call, and reading back what it left.

use super::scope::Running;
use super::{Call, Scope, Scratch, Shelf};
use crate::core::program::{Handler, export, export_linked, import, import_state};
use crate::core::sandbox::Sandbox;
use crate::core::sandbox::luau::{Item, Pinned, Slot, lend};
use crate::core::sandbox::meter::Bulk;
use crate::core::value::Linked;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// What a handler is passed after `self`.
#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    /// The call's event.
    Event,
    Value(&'a Value),
}

impl Scratch {
    /// Calls a function of a definition with `self` and an argument. On success, `self.effects`
    /// holds what it asked for.
    #[inline(always)]
    pub fn run(
        &mut self,
        call: &Call,
        handler: &Handler,
        argument: Argument,
    ) -> Result<(), Box<Diagnostic>> {
        let push = |scope: &mut Scope| scope.push_self_and(argument);
        self.enter(call, &handler.function, push, |scope, _| {
            scope.take_back_state()?;
            scope.take_back_fields()
        })
    }

    /// Like [`run`](Self::run), for a function that only answers. An error calls its result `root`.
    pub fn ask(
        &mut self,
        call: &Call,
        handler: &Handler,
        argument: &Value,
        root: &str,
    ) -> Result<Value, Box<Diagnostic>> {
        let push = |scope: &mut Scope| scope.push_self_and(Argument::Value(argument));
        self.enter(call, &handler.function, push, |scope, first| {
            Ok(import(scope, first, root)?.0)
        })
    }

    /// Calls a `migrate`. Gives the state that it returns, or else the one that it was passed.
    pub fn run_migration(
        &mut self,
        call: &Call,
        handler: &Handler,
        (state, links): &Linked,
        version: &str,
    ) -> Result<Linked, Box<Diagnostic>> {
        let push = |scope: &mut Scope| {
            export_linked(scope, state, links, false)?;
            scope.shelve(Shelf::Migrated, scope.stack.top());
            export(scope, &version.into(), true)
        };
        self.enter(call, &handler.function, push, |scope, mut state| {
            if scope.stack.get(state) == Item::Nil {
                state = scope.push_shelved(Shelf::Migrated);
            }
            import_state(scope, state, "state")
        })
    }

    /// Runs a function that has no `self`, and gives all its results.
    pub fn run_for_all(
        &mut self,
        call: &Call,
        function: &Pinned,
        argument: &Value,
    ) -> Result<Vec<Value>, Box<Diagnostic>> {
        let push = |scope: &mut Scope| export(scope, argument, false);
        self.enter(call, function, push, |scope, first| {
            let results = scope.stack.slots_from(1).skip_while(|it| *it != first);
            results
                .map(|it| Ok(import(scope, it, "result")?.0))
                .collect()
        })
    }

    /// `push` gives the arguments, and `read` gets the slot of the first result. The budgets of a
    /// handler cover both.
    #[inline(always)]
    fn enter<R>(
        &mut self,
        call: &Call,
        function: &Pinned,
        push: impl FnOnce(&mut Scope) -> Result<(), Diagnostic>,
        read: impl FnOnce(&mut Scope, Slot) -> Result<R, Diagnostic>,
    ) -> Result<R, Box<Diagnostic>> {
        self.begin();
        let program = &call.view.program;
        let bulk = call.pack.map_or(Bulk::NONE, |pack| program.bulks[pack]);
        let mut spent = 0;
        // An earlier failure is not this call's.
        call.world.take_failure();
        let result = call.vm.sandbox.enter(bulk, &mut spent, |stack| {
            stack.push_pinned(function);
            let first = stack.top();
            push(&mut Scope {
                stack,
                call,
                scratch: self,
            })?;
            lend::<Running, _>(&mut (call, &mut *self), || {
                Sandbox::call_pushed(stack, first)
            })?;
            Ok(read(
                &mut Scope {
                    stack,
                    call,
                    scratch: self,
                },
                first,
            )?)
        });
        // They hold parts of the state, which would then have to be copied to be changed.
        self.unfilled.forget();
        self.spent = spent;
        match call.world.take_failure() {
            Some(failure) => Err(Diagnostic::error(failure).into()),
            None => result,
        }
    }

    #[inline(always)]
    fn begin(&mut self) {
        self.handles.forget_units();
        (self.shelved, self.flat) = (0, None);
        self.open_fields.clear();
        let effects = &mut self.effects;
        if effects.changes_state()
            || effects.commands.len() + effects.timers.len() + effects.changes.len() > 0
        {
            effects.clear();
        }
        effects.cancelled = false;
        (effects.draws, effects.spawns) = (0, 0);
    }
}

impl Scope<'_> {
    #[inline(always)]
    fn push_self_and(&mut self, argument: Argument) -> Result<(), Diagnostic> {
        self.push_from(Shelf::This);
        match argument {
            Argument::Event => self.push_from(Shelf::Event),
            Argument::Value(value) => export(self, value, false)?,
        }
        Ok(())
    }
}
