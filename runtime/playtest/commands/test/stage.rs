//! The battle that a test plays with, and what has happened in it.
//!
//! A pack is compiled once: each test gets a new battle under the same rules, unless the one
//! before changed a setting.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use brevet::{Diagnostic, Error, Location, Notice, Options, Packs, Table, Value};

use crate::arena::{self, Battle, Record, Rules};
use crate::commands::run::errors::blame;

/// Lines of output kept from one test.
const OUTPUT_LINES: usize = 200;

pub struct Stage {
    pub packs: Packs,
    pub vocabulary: brevet::Vocabulary,
    /// Made by the running test.
    pub assertions: Cell<usize>,
    /// Counts the battles, to tell a handle left over from an earlier one.
    pub take: Cell<u32>,
    /// Empty only while one battle makes way for the next.
    battle: RefCell<Option<Battle>>,
    options: RefCell<Options>,
    /// The rules as the pack has them, put by while a test plays under others.
    pristine: RefCell<Option<Rules>>,
    events: RefCell<Vec<(String, Table)>>,
    output: RefCell<Vec<String>>,
    failure: RefCell<Option<Diagnostic>>,
}

impl Stage {
    pub fn new(packs: &Packs) -> Result<Rc<Self>, Error> {
        let rules = Rules::load(packs, &Options::default())?;
        Ok(Rc::new(Self {
            packs: packs.clone(),
            vocabulary: arena::vocabulary(),
            assertions: Cell::default(),
            take: Cell::default(),
            battle: RefCell::default(),
            options: RefCell::default(),
            pristine: RefCell::new(Some(rules)),
            events: RefCell::default(),
            output: RefCell::default(),
            failure: RefCell::default(),
        }))
    }

    /// Clears the field for the next test.
    pub fn reset(&self) -> Result<(), Error> {
        self.options.take();
        self.events.take();
        self.failure.take();
        self.assertions.set(0);
        self.take.update(|take| take + 1);
        let used = self.battle.take().map(Battle::into_rules);
        let rules = match self.pristine.take().or(used) {
            Some(rules) => rules,
            None => Rules::load(&self.packs, &Options::default())?,
        };
        self.battle.replace(Some(Battle::empty(rules, true)));
        self.act(|_| (), &|| None);
        Ok(())
    }

    pub fn battle(&self) -> Ref<'_, Battle> {
        Ref::map(self.battle.borrow(), |it| it.as_ref().expect("a test runs"))
    }

    /// Does something to the battle and notes what follows. Also gives the number of things noted.
    /// `line` gives the test's own line, for a warning that has none.
    pub fn act<T>(
        &self,
        action: impl FnOnce(&mut Battle) -> T,
        line: &dyn Fn() -> Option<Location>,
    ) -> (T, usize) {
        let mut battle = self.battle.borrow_mut();
        let battle = battle.as_mut().expect("a test runs");
        let result = action(battle);
        let records = battle.take_records();
        let noted = records.len();
        for record in records {
            self.note(record, line);
        }
        (result, noted)
    }

    fn note(&self, record: Record, line: &dyn Fn() -> Option<Location>) {
        let said = |name: &str, text: String| (name.to_owned(), Table::from_iter([("text", text)]));
        let (name, mut fields) = match record.notice {
            Notice::Event {
                name,
                cause,
                mut fields,
                ..
            } => {
                fields.set("cause", &*cause);
                if !record.account.is_empty() {
                    fields.set("account", Value::from_data(&record.account).ok());
                }
                (name.to_string(), fields)
            }
            Notice::Print { text, .. } => {
                self.print(&text);
                said("print", text)
            }
            Notice::Warning(mut warning) => {
                warning.location = warning.location.or_else(|| line().map(Box::new));
                self.print(&format!("warning: {warning}"));
                said("warning", warning.message)
            }
            Notice::Failed {
                bonus, diagnostic, ..
            } => {
                (self.failure.borrow_mut()).get_or_insert(blame(&bonus, &diagnostic));
                return;
            }
            _ => return,
        };
        fields.set("tick", record.tick);
        self.events.borrow_mut().push((name, fields));
    }

    /// Fails from the moment that any handler has.
    pub fn healthy(&self) -> Result<(), Diagnostic> {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }

    pub fn print(&self, text: &str) {
        let mut output = self.output.borrow_mut();
        match output.len() {
            ..OUTPUT_LINES => output.push(text.chars().take(1000).collect()),
            OUTPUT_LINES => output.push("(and more)".to_owned()),
            _ => {}
        }
    }

    pub fn take_output(&self) -> Vec<String> {
        self.output.take()
    }

    /// Every event of this full name so far.
    pub fn events(&self, name: &str) -> Vec<Value> {
        let events = self.events.borrow();
        let named = events.iter().filter(|(other, _)| other == name);
        named.map(|(_, fields)| fields.clone().into()).collect()
    }

    /// Compiles the packs again, with one more `--set` if given, and swaps them in.
    pub fn reload(&self, set: Option<(String, String)>) -> Result<(), Error> {
        let mut options = self.options.borrow().clone();
        if let Some((key, value)) = set {
            options.set.retain(|(other, _)| *other != key);
            options.set.push((key, value));
        }
        let rules = Rules::load(&self.packs, &options)?;
        let reloaded = self.act(|battle| battle.reload(rules), &|| None).0?;
        self.pristine.borrow_mut().get_or_insert(reloaded.old);
        self.options.replace(options);
        Ok(())
    }
}
