//! The game's side of a match, and the `World` that is made of it for one call.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use brevet::{Entry, HouseId, QueryId, StatId, UnitId, Value, View, World};

use crate::asking::Asking;
use crate::error::{Error, ErrorKind};
use crate::values;
use crate::words::{Word, Words};

/// What a game is asked. Each is as in [`World`], but may fail with a message.
pub trait Callbacks {
    /// Answers a field or a query.
    fn answer(&self, query: Word, args: &[Value]) -> Result<Value, String>;

    /// A stat before bonuses, or `None` for its default.
    fn base_stat(
        &self,
        unit: UnitId,
        stat: Word,
        weapon: Option<&str>,
    ) -> Result<Option<f64>, String>;

    /// Whether two different houses are on one side.
    fn allied(&self, a: HouseId, b: HouseId) -> Result<bool, String>;

    /// How far apart two points are, or `None` for a straight line.
    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> Result<Option<f64>, String>;

    /// Why a house cannot aim a cast at a unit.
    fn why_not_target(
        &self,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Result<Option<String>, String>;

    /// Why a unit can make no cast that has a target.
    fn why_not_aim(&self, caster: UnitId) -> Result<Option<String>, String>;

    /// A debugger `begins` to ask its own questions, or has finished.
    fn aside(&self, begins: bool) -> Result<(), String>;

    /// Answer from these figures of the packs from now on. Failing refuses them.
    fn use_data(&self, data: &Value) -> Result<(), String>;

    /// Obey the commands that the inspector has caused. Unlike the others it may call the match.
    fn obey(&self) -> Result<(), String>;

    /// One of the [`LOOKS`](crate::LOOKS), or nil to leave it to the page.
    fn look(&self, name: &str, args: &[Value]) -> Result<Value, String>;
}

/// A game's callbacks, lent to the runtime for one call.
pub(crate) struct Lent<'a, C> {
    pub callbacks: &'a C,
    words: &'a Words,
    asking: &'a Asking,
    /// Apart, so that a call in which nothing fails has nothing to free.
    failures: OnceCell<Box<Failures>>,
}

#[derive(Default)]
struct Failures {
    /// For the runtime, which fails the handler.
    untaken: Cell<Option<String>>,
    /// For the caller.
    first: Cell<Option<String>>,
}

impl<'a, C: Callbacks> Lent<'a, C> {
    #[inline]
    pub fn new(callbacks: &'a C, words: &'a Words, asking: &'a Asking) -> Self {
        Self {
            callbacks,
            words,
            asking,
            failures: OnceCell::new(),
        }
    }

    fn failures(&self) -> &Failures {
        self.failures.get_or_init(Box::default)
    }

    /// The first failure of a callback, if there was one.
    #[inline(always)]
    pub fn verdict(self) -> Result<(), Error> {
        #[cold]
        fn refuse(first: Option<String>) -> Result<(), Error> {
            first.map_or(Ok(()), |it| Err(Error::new(ErrorKind::Callback, it)))
        }
        (self.failures.into_inner()).map_or(Ok(()), |it| refuse(it.first.take()))
    }

    /// For a reload or a load that has taken effect, of which an error would say that it had not. A
    /// handler that has failed for a callback is in the notices.
    pub fn forgive(&self) {
        self.failures().first.take();
    }

    /// Notes a failure of the callback that was asked for `what`.
    #[inline]
    pub fn kept<T>(&self, what: &str, result: Result<T, String>) -> Option<T> {
        let failed = |why| self.fail(format!("the game failed in `{what}`: {why}"));
        result.map_err(failed).ok()
    }

    #[cold]
    fn fail(&self, message: String) {
        let Failures { untaken, first } = self.failures();
        for slot in [untaken, first] {
            slot.set(slot.take().or_else(|| Some(message.clone())));
        }
    }

    #[inline(never)]
    fn checked(&self, view: &View, query: &Entry, answer: Result<Value, String>) -> Option<Value> {
        let answer = self.kept(&query.name, answer)?;
        let is_known = values::check(view, &answer).map_err(|it| it.to_string());
        self.kept(&query.name, is_known)?;
        let is_declared = query.check_answer(&answer);
        is_declared.map_err(|it| self.fail(it.message)).ok()?;
        Some(answer)
    }

    #[inline(always)]
    pub fn ask<T>(&self, view: &View, ask: impl FnOnce(&C) -> T) -> T {
        self.asking.lend(view, || ask(self.callbacks))
    }

    fn number(&self, what: &str, answer: Result<Option<f64>, String>) -> Option<Option<f64>> {
        let finite = |it: Option<f64>| it.map(values::finite).transpose();
        self.kept(
            what,
            answer.and_then(|it| finite(it).map_err(|it| it.to_string())),
        )
    }

    fn refusal(&self, what: &str, answer: Result<Option<String>, String>) -> Option<&'static str> {
        let answer = self.kept(what, answer);
        answer.map_or(Some(ANY_REFUSAL), |it| {
            it.map(|it| interned(&it).unwrap_or(ANY_REFUSAL))
        })
    }
}

const ANY_REFUSAL: &str = "is refused by the game";

/// The library takes reasons and looks as constants, of which a game has a few.
pub(crate) fn interned(text: &str) -> Option<&'static str> {
    const MOST: usize = 1000;
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if !known.contains(text) && known.len() < MOST {
        known.insert(text.to_owned().leak());
    }
    known.get(text).copied()
}

/// The library's own answers.
struct Usual;

impl World for Usual {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

impl<C: Callbacks> World for Lent<'_, C> {
    #[inline]
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value {
        let (word, entry) = self.words.of_query(query);
        let answer = self.ask(view, |it| it.answer(word, args));
        // The usual answer is made anew, which is quicker than to move or drop it.
        if let Ok(given @ Value::Number(number)) = &answer
            && number.is_finite()
            && entry.check_answer(given).is_ok()
        {
            let number = *number;
            std::mem::forget(answer);
            return Value::Number(number);
        }
        self.checked(view, entry, answer).unwrap_or_default()
    }

    fn base_stat(
        &self,
        view: &View,
        unit: UnitId,
        stat: StatId,
        weapon: Option<&str>,
    ) -> Option<f64> {
        let stat = self.words.of_stat(stat)?;
        self.number(
            "base_stat",
            self.ask(view, |it| it.base_stat(unit, stat, weapon)),
        )?
    }

    fn allied(&self, a: HouseId, b: HouseId) -> bool {
        a == b || self.kept("allied", self.callbacks.allied(a, b)) == Some(true)
    }

    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let answer = self.number("distance", self.callbacks.distance(from, to));
        answer.map_or(f64::INFINITY, |it| {
            it.unwrap_or_else(|| Usual.distance(from, to))
        })
    }

    fn why_not_target(
        &self,
        view: &View,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Option<&'static str> {
        let answer = self.ask(view, |it| it.why_not_target(house, target, is_sought));
        self.refusal("why_not_target", answer)
    }

    fn why_not_aim(&self, view: &View, caster: UnitId) -> Option<&'static str> {
        self.refusal("why_not_aim", self.ask(view, |it| it.why_not_aim(caster)))
    }

    fn aside(&self, ask: &mut dyn FnMut()) {
        self.kept("aside", self.callbacks.aside(true));
        // What fails for a debugger is no failure of the match's.
        let Failures { untaken, first } = self.failures();
        let kept = (untaken.take(), first.take());
        ask();
        untaken.set(kept.0);
        first.set(kept.1);
        self.kept("aside", self.callbacks.aside(false));
    }

    #[inline]
    fn take_failure(&self) -> Option<String> {
        self.failures.get()?.untaken.take()
    }
}
