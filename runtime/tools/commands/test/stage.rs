//! The battle that a test plays with, and what has happened in it.
//!
//! A pack is compiled once: each test gets a new battle under the same rules.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use crate::{Diagnostic, Error, Location, Notice, Options, Packs, Table, Value};

use crate::tools::battle::{Battle, Rules, Tools};
use crate::tools::commands::api::Api;
use crate::tools::commands::errors::blame;
use crate::tools::game::{Host, Record, bytes_of_table};
use crate::tools::live::edit;
use crate::tools::views::Views;

/// Lines of output kept from one test.
const OUTPUT_LINES: usize = 200;
/// Of the events and prints of one test, all of which `t:events` may ask for.
const EVENT_BYTES: usize = 256 << 20;

pub struct Stage {
    pub packs: Packs,
    pub tools: Arc<Tools>,
    pub api: Api,
    /// Made by the running test.
    pub assertions: Cell<usize>,
    /// Counts the battles, to tell a handle left over from an earlier one.
    pub take: Cell<u32>,
    battle: RefCell<Battle>,
    /// As the pack has them. A test may play under others.
    rules: Rules,
    events: RefCell<Vec<(String, Table)>>,
    event_bytes: Cell<usize>,
    output: RefCell<Vec<String>>,
    failure: RefCell<Option<Diagnostic>>,
}

impl Stage {
    pub fn new(tools: &Arc<Tools>, packs: &Packs, options: &Options) -> anyhow::Result<Rc<Self>> {
        let rules = Rules::load(tools, packs, options)?;
        Ok(Rc::new(Self {
            packs: packs.clone(),
            tools: tools.clone(),
            api: Api::new(tools)?,
            assertions: Cell::default(),
            take: Cell::default(),
            battle: Battle::empty(rules.clone())?.into(),
            rules,
            events: RefCell::default(),
            event_bytes: Cell::default(),
            output: RefCell::default(),
            failure: RefCell::default(),
        }))
    }

    /// Clears the field for the next test.
    pub fn reset(&self) -> Result<(), Error> {
        self.events.take();
        self.event_bytes.take();
        self.failure.take();
        self.assertions.set(0);
        self.take.update(|take| take + 1);
        self.battle.replace(Battle::empty(self.rules.clone())?);
        self.act(|_| (), &|| None);
        Ok(())
    }

    pub fn battle(&self) -> Ref<'_, Battle> {
        self.battle.borrow()
    }

    /// Does something to the battle and notes what follows. Also gives the number of things noted.
    /// `line` gives the test's own line, for a warning that has none.
    pub fn act<T>(
        &self,
        action: impl FnOnce(&mut Battle) -> T,
        line: &dyn Fn() -> Option<Location>,
    ) -> (T, usize) {
        let battle = &mut *self.battle.borrow_mut();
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
        self.event_bytes.update(|it| it + bytes_of_table(&fields));
        if self.event_bytes.get() <= EVENT_BYTES {
            return self.events.borrow_mut().push((name, fields));
        }
        self.failure.borrow_mut().get_or_insert_with(|| {
            let message = format!("its events and prints take over {} MiB", EVENT_BYTES >> 20);
            let help =
                format!("the last was `{name}`; play fewer ticks, or have the scripts say less");
            Diagnostic::error(message).help(help).or_at(line())
        });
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
        let mut options = self.battle().runtime().program().options().clone();
        if let Some((key, value)) = set {
            edit::set(&mut options, &key, Some(&value));
        }
        let reloaded = self.act(|battle| battle.reload(&self.packs, &options), &|| None);
        reloaded.0.map(drop)
    }
}
