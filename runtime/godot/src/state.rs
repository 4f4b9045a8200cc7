//! What a node's calls work on, and the signals that they send. It outlives a node that is freed in one.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};

use brevet::{Command, Value};
use brevet_bridge::{Error, ErrorKind, Match, Setup, Words};
use godot::prelude::*;

use crate::answers::{Answers, check_question};
use crate::cause::BrevetCause;
use crate::values::{self, ANY};

pub type Running = Match<Answers>;

thread_local! {
    static STATES: RefCell<Vec<Weak<State>>> = const { RefCell::new(Vec::new()) };
}

/// Ends every match while scripts still exist, even that of a node which nobody frees.
pub fn stop_all() {
    for state in STATES.take().iter().filter_map(Weak::upgrade) {
        state.forget();
    }
}

/// True while something is under way, which a panic also ends.
#[derive(Default)]
pub struct Flag(Cell<bool>);

pub struct Raised<'a>(&'a Flag, bool);

impl Flag {
    pub fn raise(&self) -> Raised<'_> {
        Raised(self, self.0.replace(true))
    }

    fn is_up(&self) -> bool {
        self.0.get()
    }
}

impl Drop for Raised<'_> {
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

pub struct State {
    node: InstanceId,
    running: RefCell<Option<Rc<Running>>>,
    pub answers: RefCell<HashMap<String, Callable>>,
    /// Of the last call.
    error: RefCell<Option<Rc<Error>>>,
    pub asking: Flag,
    obeying: Flag,
    complaining: Flag,
}

impl State {
    pub fn new(node: InstanceId) -> Rc<Self> {
        let state = Rc::new(Self {
            node,
            running: RefCell::default(),
            answers: RefCell::default(),
            error: RefCell::default(),
            asking: Flag::default(),
            obeying: Flag::default(),
            complaining: Flag::default(),
        });
        STATES.with_borrow_mut(|all| {
            all.retain(|it| it.strong_count() > 0);
            all.push(Rc::downgrade(&state));
        });
        state
    }

    pub fn running(&self) -> Result<Rc<Running>, Error> {
        let none = || Error::new(ErrorKind::Handle, "no match is running: call `start` first");
        self.running.borrow().clone().ok_or_else(none)
    }

    fn is_running(&self, running: &Rc<Running>) -> bool {
        (self.running.borrow().as_ref()).is_some_and(|it| Rc::ptr_eq(it, running))
    }

    /// For the calls that the bridge cannot refuse, since they do not reach its match.
    fn check_not_asking(&self) -> Result<(), Error> {
        match self.asking.is_up() {
            true => Err(Error::reentered()),
            false => Ok(()),
        }
    }

    /// If it fails, the match before it goes on.
    pub fn start(self: &Rc<Self>, setup: &Setup, seed: u64) -> Result<Rc<Running>, Error> {
        self.check_not_asking()?;
        (self.answers.borrow().keys()).try_for_each(|it| check_question(setup.words(), it))?;
        let running = Rc::new(Match::new(setup, Answers::new(self, setup.words()), seed)?);
        drop(self.running.replace(Some(running.clone())));
        Ok(running)
    }

    pub fn stop(&self) -> Result<(), Error> {
        self.check_not_asking()?;
        drop(self.running.take());
        Ok(())
    }

    /// Lets go of all that is Godot's.
    pub fn forget(&self) {
        drop((self.running.take(), self.answers.take()));
    }

    /// Runs one call of the game's, and tells of its failure.
    pub fn attempt<R>(&self, job: impl FnOnce() -> Result<R, Error>) -> Option<R> {
        let result = catch_unwind(AssertUnwindSafe(job));
        let result = result.unwrap_or_else(|it| Err(Error::of_panic(&*it)));
        let (result, error) = match result {
            Ok(result) => (Some(result), None),
            Err(error) => (None, Some(Rc::new(error))),
        };
        // A cast that is refused is part of the game, and nobody's mistake.
        if let Some(error) = error.as_ref().filter(|it| it.kind != ErrorKind::Refused) {
            self.complain("failed", error);
        }
        *self.error.borrow_mut() = error;
        result
    }

    pub fn error(&self) -> VarDictionary {
        self.error
            .borrow()
            .as_deref()
            .map(described)
            .unwrap_or_default()
    }

    fn complain(&self, signal: &str, error: &Error) {
        // A handler whose own call fails would otherwise be called without end.
        let is_nested = self.complaining.is_up();
        let _complaining = self.complaining.raise();
        if is_nested || !self.signal(signal, &[described(error).to_variant()]) {
            godot::global::push_error(vslice![format!("Brevet: {error}")]);
        }
    }

    /// Gives whether anything is connected to it.
    fn signal(&self, name: &str, args: &[Variant]) -> bool {
        let node = Gd::<Object>::try_from_instance_id(self.node).ok();
        let heard = node.filter(|it| it.has_connections(name));
        heard.map(|mut it| it.emit_signal(name, args)).is_some()
    }

    /// Sends a signal for each command. An answer that fails on the way holds none of them back.
    pub fn obey(&self) -> Result<(), Error> {
        self.check_not_asking()?;
        let running = self.running()?;
        if self.obeying.is_up() {
            return Ok(());
        }
        let (_obeying, mut outcome) = (self.obeying.raise(), Ok(()));
        while self.is_running(&running) {
            match running.next_command(|it| arguments(running.words(), it)) {
                Ok(Some(args)) if self.signal("command", &args) => {}
                Ok(Some(_)) => running.ignored("nothing is connected to the signal `command`")?,
                Ok(None) => break,
                Err(error) if error.kind == ErrorKind::Callback => {
                    outcome = outcome.and(Err(error))
                }
                Err(error) => return Err(error),
            }
        }
        outcome
    }

    /// The work of each frame.
    pub fn poll(&self, live_edits: bool) -> Result<(), Error> {
        let running = self.running()?;
        let polled = running.poll();
        let mut reload = running.take_polled_reload();
        if live_edits && polled.is_ok() && !running.is_attached() {
            reload = running.is_edited()?.then(|| running.reload());
        }
        match reload {
            Some(Err(error)) => self.complain("reload_refused", &error),
            Some(Ok(changes)) if self.is_running(&running) => self.reloaded(&changes)?,
            _ => {}
        }
        for notice in running.report("notices", &[])?.items() {
            self.notify(notice);
        }
        polled
    }

    pub fn reloaded(&self, changes: &[String]) -> Result<(), Error> {
        let obeyed = self.obey();
        let changes = PackedStringArray::from_iter(changes.iter().map(GString::from));
        self.signal("reloaded", &[changes.to_variant()]);
        obeyed
    }

    fn notify(&self, notice: &Value) {
        if !self.signal("notice", &[values::write(notice, ANY)]) {
            let text = [values::write(notice.get("text"), ANY)];
            match notice.get("kind").as_text() {
                Some("warning" | "failed" | "switched_off") => godot::global::push_warning(&text),
                _ => godot::global::print(&text),
            }
        }
    }
}

fn described(error: &Error) -> VarDictionary {
    let mut described = VarDictionary::new();
    described.set(
        "kind",
        &format!("{:?}", error.kind).to_lowercase().to_variant(),
    );
    described.set("text", &error.to_string().to_variant());
    described.set("problems", &values::write(&error.report(), ANY));
    described
}

/// Those of the signal `command`.
fn arguments(words: &Words, command: &Command) -> [Variant; 3] {
    let entry = words.entry(Words::of_command(command.id));
    let entry = entry.expect("a match gives only its own commands");
    let receiver = values::receiver(&entry.name);
    let (on, args) = command.args.split_at(receiver.iter().len());
    let mut named = values::write_fields(words.arguments(command), args);
    if let Some(key) = receiver {
        let key = if named.contains_key(key) { "self" } else { key };
        named.set(key, &values::write(&on[0], ANY));
    }
    let cause = BrevetCause::wrap(command.cause.clone(), command.by);
    [
        entry.name.to_variant(),
        named.to_variant(),
        cause.to_variant(),
    ]
}
