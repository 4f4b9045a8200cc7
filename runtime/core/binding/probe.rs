//! A call that is being run again with probes, as a debugger sees it at each.

use std::ops::ControlFlow;

use super::scope::Running;
use super::shown::Shown;
use super::{Effects, Scope, Shelf, in_call};
use crate::core::catalogue::Catalogue;
use crate::core::program::{Compiled, Program, export};
use crate::core::sandbox::luau::{Frame, Item, Slot, Stack, lend};
use crate::core::sandbox::meter::{self, Bulk};
use crate::core::sandbox::{Mark, Sandbox};
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error};
use crate::packs::value::{Table, Value};

/// All the expressions of one run may spend this many times a handler's fuel.
const EXPRESSIONS_FACTOR: u64 = 50;

/// It is told of each probe, and may end the run.
pub(crate) type Listener<'a> = dyn FnMut(&mut Probe) -> ControlFlow<()> + 'a;

scoped_tls_hkt::scoped_thread_local! {
    static mut LISTENER: for<'a> &'a mut (dyn FnMut(&mut Scope, Mark) -> ControlFlow<()> + 'a)
}

pub(crate) struct Probe<'a, 's> {
    pub mark: Mark,
    scope: &'a mut Scope<'s>,
    /// What the expressions of this run have spent.
    fuel: &'a mut u64,
}

/// Where a tree of values starts.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Root {
    Locals,
    Upvalues,
    /// `self`, the event and the world.
    Handler,
    Expression(String),
}

impl Compiled {
    /// The same program, or one of edited packs, with probes.
    pub(crate) fn probed(&self, packs: &Packs) -> Result<Program, Error> {
        let catalogue = Catalogue {
            types: self.types.all.clone(),
            data: self.data.clone(),
            factions: self.factions.clone(),
            causes: self.causes.clone(),
        };
        let mut binder = super::BINDER;
        binder.prepare = |sandbox| sandbox.probe(hear);
        let words = &self.words.vocabulary;
        Program::load(binder, packs, words, catalogue, &self.options)
    }
}

pub(crate) fn listening<R>(listener: &mut Listener, run: impl FnOnce() -> R) -> R {
    let fuel = &mut 0;
    LISTENER.set(
        &mut |scope, mark| listener(&mut Probe { mark, scope, fuel }),
        run,
    )
}

fn hear(stack: Stack, mark: Mark) -> Result<(), Diagnostic> {
    // It is not set at load, nor while it runs an expression.
    if !LISTENER.is_set() {
        return Ok(());
    }
    let len = stack.len();
    let flow = in_call(stack, |scope| {
        Ok(LISTENER.with(|listener| listener(scope, mark)))
    });
    stack.truncate(len);
    match flow? {
        ControlFlow::Continue(()) => Ok(()),
        ControlFlow::Break(()) => Err(meter::stop(Diagnostic::overrun("a debugger ended it"))),
    }
}

impl<'s> Probe<'_, 's> {
    /// The running function of a script, and those that called it on the same coroutine.
    pub fn frames(&self) -> impl Iterator<Item = Frame<'s>> + use<'s> {
        self.scope.stack.script_frames()
    }

    /// What the call has asked for so far.
    pub fn effects(&self) -> &Effects {
        &self.scope.scratch.effects
    }

    /// The innermost function's locals, and the bonus's state and params, each in a few words.
    pub fn summary(&mut self) -> Vec<(String, String)> {
        let all = |scope: &mut Scope| {
            let frame = scope.stack.script_frames().next();
            let mut all = frame.map_or(Vec::new(), |it| scope.stack.push_locals(it));
            for name in ["state", "params"] {
                if scope.read_self(scope.number_of(name.as_bytes())).is_ok() {
                    all.push((format!("self.{name}"), scope.stack.top()));
                }
            }
            (all.into_iter().flat_map(|it| scope.spread(it))).collect()
        };
        meter::aside(|| all(self.scope)).0
    }

    /// The value that `path` leads to from a root in a frame, by the places of its parts.
    pub fn look(&mut self, frame: usize, root: &Root, path: &[usize]) -> Result<Shown, Diagnostic> {
        let frame = self.frames().nth(frame).ok_or_else(|| {
            Diagnostic::error("that function waits for a coroutine")
                .help("step back to its line to see its variables")
        })?;
        let stack = self.scope.stack;
        let named = match root {
            Root::Locals => stack.push_locals(frame),
            Root::Upvalues => stack.push_upvalues(frame),
            Root::Handler => meter::aside(|| self.push_handler(true)).0,
            Root::Expression(expression) => {
                let results = self.run(frame, expression)?;
                return meter::aside(|| self.scope.show_results(&results, path)).0;
            }
        };
        meter::aside(|| self.scope.show_among(named, path)).0
    }

    /// Whether an expression is true in the innermost function.
    pub fn holds(&mut self, condition: &str) -> Result<bool, Diagnostic> {
        let first = self.run_here(condition)?.first().copied();
        let first = first.map_or(Item::Nil, |it| self.scope.stack.get(it));
        Ok(!matches!(first, Item::Nil | Item::Bool(false)))
    }

    /// Its values there, for a sentence.
    pub fn text(&mut self, expression: &str) -> Result<String, Diagnostic> {
        let results = self.run_here(expression)?.into_iter();
        let words = results.map(|slot| match self.scope.stack.text(slot) {
            Some(text) => String::from_utf8_lossy(text).into_owned(),
            None => meter::aside(|| self.scope.brief(slot)).0,
        });
        Ok(Vec::from_iter(words).join(", "))
    }

    fn run_here(&mut self, expression: &str) -> Result<Vec<Slot>, Diagnostic> {
        let frame = self.frames().next();
        frame.map_or(Ok(Vec::new()), |it| self.run(it, expression))
    }

    fn push_handler(&mut self, with_world: bool) -> Vec<(String, Slot)> {
        let scope = &mut *self.scope;
        let mut all = vec![("self".to_owned(), scope.push_shelved(Shelf::This))];
        if scope.call.heard.is_some() {
            all.push(("event".to_owned(), scope.push_shelved(Shelf::Event)));
        }
        let view = scope.call.view;
        let world = || {
            let houses = ("houses", Value::from_iter(view.houses()));
            Table::from_iter([houses, ("tick", view.tick.into())]).into()
        };
        if with_world && export(scope, &world(), true).is_ok() {
            all.push(("world".to_owned(), scope.stack.top()));
        }
        all
    }

    /// Runs an expression with budgets of its own, and takes back all that it asked for.
    fn run(&mut self, frame: Frame, expression: &str) -> Result<Vec<Slot>, Diagnostic> {
        let (stack, call) = (self.scope.stack, self.scope.call);
        let most = EXPRESSIONS_FACTOR * call.vm.limits.handler_fuel;
        if *self.fuel > most {
            let what = format!("expressions have used more than {most} fuel in one call");
            return Err(Diagnostic::overrun(what));
        }
        // Of two with one name, the later counts.
        let mut variables = self.push_handler(false);
        variables.extend(stack.push_upvalues(frame));
        variables.extend(stack.push_locals(frame));
        let (variables, others): (Vec<_>, Vec<_>) =
            (variables.into_iter()).partition(|(name, _)| expression.contains(name));
        let [names, others] =
            [&variables, &others].map(|all| Vec::from_iter(all.iter().map(|it| it.0.as_str())));
        let (sandbox, script) = (&call.vm.sandbox, String::from_utf8_lossy(frame.chunk));
        let function = sandbox.expression(&script, (&names, &others), expression)?;

        let before = Asked::note(self.effects());
        let bulk = (call.pack).map_or(Bulk::NONE, |it| call.view.program.bulks[it]);
        let first = sandbox.enter_within(stack, bulk, self.fuel, || {
            stack.push_pinned(&function);
            let first = stack.top();
            variables.iter().for_each(|it| stack.push_copy(it.1));
            let running = &mut (call, &mut *self.scope.scratch);
            lend::<Running, _>(running, || Sandbox::call_pushed(stack, first)).map(|()| first)
        });
        let is_unchanged = before.restore(&mut self.scope.scratch.effects);
        let first = first?;
        if !is_unchanged {
            let help = "use the page's Console to change the battle";
            return Err(
                Diagnostic::error("a debugger only reads, so that was not done").help(help),
            );
        }
        Ok(stack.slots_from(1).skip_while(|it| *it != first).collect())
    }
}

/// How far a call's effects had come.
struct Asked {
    lengths: [usize; 3],
    changes: Vec<(usize, Value, Option<crate::packs::error::Location>)>,
    cancelled: bool,
    draws: u64,
    spawns: usize,
}

impl Asked {
    fn note(effects: &Effects) -> Self {
        Self {
            lengths: [
                effects.commands.len(),
                effects.timers.len(),
                effects.prints.len(),
            ],
            changes: effects.changes.clone(),
            cancelled: effects.cancelled,
            draws: effects.draws,
            spawns: effects.spawns,
        }
    }

    /// False if anything but dice and prints had to be taken back.
    fn restore(self, effects: &mut Effects) -> bool {
        let [commands, timers, prints] = self.lengths;
        let is_unchanged = (effects.commands.len(), effects.timers.len()) == (commands, timers)
            && (&effects.changes, effects.cancelled) == (&self.changes, self.cancelled);
        effects.commands.truncate(commands);
        effects.timers.truncate(timers);
        effects.prints.truncate(prints);
        (effects.changes, effects.cancelled) = (self.changes, self.cancelled);
        (effects.draws, effects.spawns) = (self.draws, self.spawns);
        is_unchanged
    }
}
