//! Lets a debugger see each call into Lua, and run it again with probes.
//!
//! A call is shown once it has run, and before anything that it did is kept. It runs again in a copy
//! of the program that has a VM of its own, so nothing that a debugger does there reaches the match.

mod edited;

use std::sync::Arc;

use self::edited::Edited;
use super::Runtime;
use super::grants::NoWorld;
use crate::core::binding::{
    Actor, Call, Effects, IssuedCommand, Listener, Purpose, Scratch, Verb, listening,
};
use crate::core::program::{Compiled, Definition, Handler, Member, Provider, Stats};
use crate::core::state::{Holder, Owner};
use crate::packs::Packs;
use crate::packs::error::Diagnostic;
use crate::packs::value::{UnitId, Value};

pub(crate) enum Observed<'a, 'c> {
    Call(&'a mut ObservedCall<'c>),
    /// When tracing: an event's name and fields, before its `on` handlers run.
    Event(&'a Runtime, &'a str, &'a [Value]),
}

/// It stays with a runtime, on whatever thread that runs.
pub(crate) type Observer = Arc<dyn Fn(Observed) + Send + Sync>;

scoped_tls_hkt::scoped_thread_local! {
    static mut LENT: for<'a> &'a mut (dyn FnMut(Observed) + 'a)
}

/// Shows `observer` every call on this thread while `body` runs, also those of a match that it starts.
pub(crate) fn observing<R>(observer: &mut dyn FnMut(Observed), body: impl FnOnce() -> R) -> R {
    LENT.set(observer, body)
}

/// Makes the call again, with this function in its place.
type Run<'a, R> = dyn Fn(&mut Scratch, &Call, &Handler) -> R + 'a;

pub(crate) struct ObservedCall<'a> {
    pub runtime: &'a Runtime,
    pub call: &'a Call<'a>,
    failure: Option<&'a Diagnostic>,
    actor: Actor<'a>,
    handler: &'a Handler,
    again: &'a Run<'a, Option<Diagnostic>>,
    edited: Option<Edited>,
}

/// How a call went when it ran again.
pub(crate) struct Rerun {
    pub failure: Option<Diagnostic>,
    pub effects: Effects,
    #[cfg(test)]
    pub fuel: u64,
}

impl Runtime {
    pub(crate) fn observe(&mut self, observer: Option<Observer>) {
        self.observer = observer;
    }

    #[inline(always)]
    pub(super) fn is_observed(&self) -> bool {
        self.observer.is_some() || LENT.is_set()
    }

    #[cold]
    pub(super) fn show(&self, seen: Observed) {
        match &self.observer {
            Some(observer) => observer(seen),
            None if LENT.is_set() => LENT.with(|observer| observer(seen)),
            None => {}
        }
    }

    /// Gives back a call's result, or if its script was edited meanwhile a new one with its effects.
    #[cold]
    #[inline(never)]
    pub(super) fn show_call<R>(
        &self,
        call: &Call,
        handler: &Handler,
        result: Result<R, Box<Diagnostic>>,
        run: &Run<Result<R, Box<Diagnostic>>>,
    ) -> (Result<R, Box<Diagnostic>>, Option<Effects>) {
        let Some(actor) = call.actor else {
            return (result, None);
        };
        let mut seen = ObservedCall {
            runtime: self,
            call,
            failure: result.as_ref().err().map(|it| &**it),
            actor,
            handler,
            again: &|scratch, call, handler| run(scratch, call, handler).err().map(|it| *it),
            edited: None,
        };
        // Only tools ask for progress, so it is no part of the match.
        if seen.key() != "progress" {
            call.world
                .aside(&mut || self.show(Observed::Call(&mut seen)));
        }
        match seen.edited.take().map(|it| it.run(call, run)) {
            Some((result, effects)) => (result, Some(effects)),
            None => (result, None),
        }
    }

    /// Shows `see` a call of the `stats` function of a unit's bonus, if it has one, as it would go now.
    pub(crate) fn show_stats(&self, unit: UnitId, bonus: &str, see: impl FnOnce(&ObservedCall)) {
        let program = &self.view.program;
        let Some(&definition) = program.by_name.get(bonus) else {
            return;
        };
        let held = self.view.instance(Owner::new(unit, definition));
        let (Some(held), Stats::Function(handler)) = (held, &program.definitions[definition].stats)
        else {
            return;
        };
        let actor = Actor::of(held);
        see(&ObservedCall {
            runtime: self,
            call: &Call {
                view: &self.view,
                vm: &program.vm,
                world: &NoWorld,
                attachments: &self.attachments,
                purpose: Purpose::Stats,
                holder: unit.into(),
                actor: Some(actor),
                pack: Some(handler.pack),
                heard: None,
                tracing: false,
            },
            failure: None,
            actor,
            handler,
            again: &|scratch, call, handler| {
                let result = scratch.ask(call, handler, &Value::Nil, "stats");
                result.err().map(|it| *it)
            },
            edited: None,
        });
    }
}

impl<'a> ObservedCall<'a> {
    fn program(&self) -> &'a Compiled {
        &self.call.view.program
    }

    fn definition(&self) -> &'a Definition {
        &self.program().definitions[self.actor.definition]
    }

    /// The full name of its bonus or rule.
    pub fn bonus(&self) -> &'a str {
        &self.definition().name
    }

    /// Whether that has this name, or had it before.
    pub fn is_of(&self, bonus: &str) -> bool {
        self.bonus() == bonus || self.definition().was.iter().any(|it| it == bonus)
    }

    /// Where its function is in that one's table, such as `on.damage_dealt`.
    pub fn key(&self) -> &'a str {
        &self.handler.key
    }

    pub fn holder(&self) -> Holder {
        self.call.holder
    }

    /// Those whose code runs when it runs again.
    pub fn packs(&self) -> &Packs {
        (self.edited.as_ref()).map_or(&self.program().packs, |it| it.program.packs())
    }

    /// What it asks for, under an edit if it has taken one.
    pub fn effects(&self) -> &Effects {
        (self.edited.as_ref()).map_or(&self.runtime.scratch.effects, |it| &it.effects)
    }

    /// Likewise how it fails.
    pub fn failure(&self) -> Option<&Diagnostic> {
        (self.edited.as_ref()).map_or(self.failure, |it| it.failure.as_ref())
    }

    #[cfg(test)]
    pub fn fuel(&self) -> u64 {
        self.runtime.scratch.spent
    }

    /// Of the code that runs when it runs again.
    pub fn fingerprint(&self) -> u64 {
        (self.edited.as_ref()).map_or(self.program().fingerprint, |it| it.program.fingerprint())
    }

    /// The word that a command was given by; `None` for an event of a pack's.
    pub fn word_of(&self, command: &IssuedCommand) -> Option<&'a Member> {
        let provider = match command.verb {
            Verb::Host(id) => Provider::HostCommand(id),
            Verb::Runtime(builtin) => Provider::Runtime(builtin),
            Verb::Emit | Verb::Release => return None,
        };
        (self.program().words.members.iter()).find(|it| it.provider == provider)
    }

    /// A failure as the match reports it.
    pub fn explained(&self, failure: Diagnostic) -> Diagnostic {
        let program = self
            .edited
            .as_ref()
            .map_or(self.program(), |it| &it.program.0);
        program
            .packs
            .quote(program.explain(&failure).unwrap_or(failure))
    }

    pub fn timer_name(&self, index: usize) -> &'a str {
        &self.definition().timers[index].0
    }

    /// Runs it again, and tells `listener` of each probe.
    pub fn rerun(&self, listener: &mut Listener) -> Result<Rerun, Diagnostic> {
        let (call, handler) = match &self.edited {
            Some(edited) => (edited.call(self.call), &edited.handler),
            None => {
                let program = self.program();
                let probed = program.with_probes.get_or_init(|| {
                    program.probed(&program.packs).map_err(|error| {
                        Diagnostic::error(format!("the scripts cannot be debugged: {error}"))
                    })
                });
                let probed = &probed.as_ref().map_err(Diagnostic::clone)?.0;
                let vm = &probed.vm;
                (Call { vm, ..*self.call }, self.same_in(probed)?.1)
            }
        };
        let mut scratch = Scratch::default();
        let failure = listening(listener, || (self.again)(&mut scratch, &call, handler));
        Ok(Rerun {
            failure,
            #[cfg(test)]
            fuel: scratch.spent,
            effects: scratch.effects,
        })
    }

    fn same_in<'p>(
        &self,
        other: &'p Compiled,
    ) -> Result<(&'p Definition, &'p Handler), Diagnostic> {
        let found = other.by_name.get(self.bonus()).and_then(|index| {
            let definition = &other.definitions[*index];
            let mut all = definition.handlers().chain(&definition.migrate);
            Some((definition, all.find(|it| *it.key == *self.key())?))
        });
        found.ok_or_else(|| {
            Diagnostic::error(format!("`{}` no longer has `{}`", self.bonus(), self.key()))
        })
    }
}
