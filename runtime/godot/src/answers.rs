//! The bridge's callbacks, made of the Callables that the game has given.

use std::rc::{Rc, Weak};
use std::sync::Arc;

use brevet::{Entry, HouseId, UnitId, Value};
use brevet_bridge::{Callbacks, Error, LOOKS, Word, WordKind, Words};
use godot::prelude::*;

use crate::script_errors::ScriptErrors;
use crate::state::State;
use crate::values::{self, ANY};

/// What a game may answer besides its fields and queries.
const QUESTIONS: [&str; 7] = [
    "base_stat",
    "allied",
    "distance",
    "why_not_target",
    "why_not_aim",
    "aside",
    "use_data",
];

pub fn check_question(words: &Words, name: &str) -> Result<(), Error> {
    let known = [QUESTIONS.as_slice(), &LOOKS].concat();
    match known.contains(&name) {
        true => Ok(()),
        false if name.contains('.') => words.find(WordKind::Query, name).map(drop),
        false => Err(Error::usage(brevet::Diagnostic::unknown(
            "question", name, known,
        ))),
    }
}

pub struct Answers {
    /// Weak, since it owns the match.
    state: Weak<State>,
    words: Arc<Words>,
    errors: ScriptErrors,
}

impl Answers {
    pub fn new(state: &Rc<State>, words: &Arc<Words>) -> Self {
        Self {
            state: Rc::downgrade(state),
            words: words.clone(),
            errors: ScriptErrors::listen(),
        }
    }

    fn state(&self) -> Result<Rc<State>, String> {
        self.state
            .upgrade()
            .ok_or_else(|| "the node has been freed".into())
    }

    fn entry(&self, word: Word) -> &Entry {
        self.words
            .entry(word)
            .expect("the bridge asks only for its own words")
    }

    /// `None` if the game has given no Callable for it.
    fn ask(&self, name: &str, args: &[Variant]) -> Result<Option<Variant>, String> {
        let state = self.state()?;
        let Some(callable) = state.answers.borrow().get(name).cloned() else {
            return Ok(None);
        };
        let _asking = state.asking.raise();
        self.errors.call(&callable, args).map(Some)
    }

    /// The same, for a question to which null is also no answer.
    fn ask_for<T>(
        &self,
        name: &str,
        args: &[Variant],
        wanted: &str,
        read: impl FnOnce(&Variant) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let refuse = |it| format!("it must return {wanted}, not {}", values::described(it));
        let answer = self.ask(name, args)?.filter(|it| !it.is_nil());
        answer
            .as_ref()
            .map(|it| read(it).ok_or_else(|| refuse(it)))
            .transpose()
    }

    fn number(&self, name: &str, args: &[Variant]) -> Result<Option<f64>, String> {
        self.ask_for(name, args, "a number or null", |it| {
            it.try_to()
                .ok()
                .or_else(|| Some(it.try_to::<i64>().ok()? as f64))
        })
    }

    fn reason(&self, name: &str, args: &[Variant]) -> Result<Option<String>, String> {
        let reason = self.ask_for(name, args, "a String or null", values::text)?;
        Ok(reason.filter(|it| !it.is_empty()))
    }
}

impl Callbacks for Answers {
    fn answer(&self, query: Word, args: &[Value]) -> Result<Value, String> {
        let query = self.entry(query);
        let types = query.fields.iter().map(|it| &*it.type_name);
        let types = values::receiver(&query.name).into_iter().chain(types);
        let args = Vec::from_iter(args.iter().zip(types).map(|(it, of)| values::write(it, of)));
        let answer = self.ask(&query.name, &args)?;
        let answer = answer.ok_or("nothing answers it: give `answer` a Callable for it")?;
        values::read(&answer, &query.type_name).map_err(|it| it.to_string())
    }

    fn base_stat(
        &self,
        unit: UnitId,
        stat: Word,
        weapon: Option<&str>,
    ) -> Result<Option<f64>, String> {
        let (stat, weapon) = (&self.entry(stat).name, weapon.unwrap_or_default());
        self.number("base_stat", vslice![unit.0, *stat, weapon])
    }

    fn allied(&self, a: HouseId, b: HouseId) -> Result<bool, String> {
        let answer = self.ask_for("allied", vslice![a.0, b.0], "a bool", |it| it.try_to().ok())?;
        Ok(answer.unwrap_or(false))
    }

    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> Result<Option<f64>, String> {
        self.number("distance", vslice![from[0], from[1], to[0], to[1]])
    }

    fn why_not_target(
        &self,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Result<Option<String>, String> {
        self.reason("why_not_target", vslice![house.0, target.0, is_sought])
    }

    fn why_not_aim(&self, caster: UnitId) -> Result<Option<String>, String> {
        self.reason("why_not_aim", vslice![caster.0])
    }

    fn aside(&self, begins: bool) -> Result<(), String> {
        self.ask("aside", vslice![begins]).map(drop)
    }

    fn use_data(&self, data: &Value) -> Result<(), String> {
        // Lua has one empty table, and a typed Callable takes only a Dictionary.
        let data = match data {
            Value::Table(_) => values::write(data, ANY),
            _ => VarDictionary::new().to_variant(),
        };
        self.reason("use_data", &[data])?.map_or(Ok(()), Err)
    }

    fn obey(&self) -> Result<(), String> {
        self.state()?.obey().map_err(|it| it.to_string())
    }

    fn look(&self, name: &str, args: &[Value]) -> Result<Value, String> {
        let args = Vec::from_iter(args.iter().map(|it| values::write(it, ANY)));
        let answer = self.ask(name, &args)?.unwrap_or_default();
        values::read(&answer, ANY).map_err(|it| it.to_string())
    }
}
