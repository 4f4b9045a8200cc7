//! The game's side of a match, and the `World` that is made of it for one call.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use brevet::{Entry, HouseId, QueryId, StatId, UnitId, Value, View, World};
use scoped_tls_hkt::scoped_thread_local;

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
}

// While a callback runs: the address of the match that is asking, and its state.
scoped_thread_local!(static ASKING: for<'a> (usize, &'a View));

/// Reads the state that has been lent to the running callback, if that is one of this match's.
#[inline]
pub(crate) fn with_lent_view<R>(owner: usize, read: impl FnOnce(&View) -> R) -> Option<R> {
    let read_own = |(asker, view): (usize, &View)| (asker == owner).then(|| read(view));
    ASKING.is_set().then(|| ASKING.with(read_own)).flatten()
}

/// A game's callbacks, lent to the runtime for one call.
pub(crate) struct Lent<'a, C> {
    pub callbacks: &'a C,
    words: &'a Words,
    owner: usize,
    /// For the runtime, which fails the handler.
    untaken: Cell<Option<Error>>,
    /// For the caller.
    first: Cell<Option<Error>>,
}

impl<'a, C: Callbacks> Lent<'a, C> {
    #[inline]
    pub fn new(callbacks: &'a C, words: &'a Words, owner: usize) -> Self {
        Self {
            callbacks,
            words,
            owner,
            untaken: Cell::new(None),
            first: Cell::new(None),
        }
    }

    /// The first failure of a callback, if there was one.
    #[inline]
    pub fn verdict(&self) -> Result<(), Error> {
        self.first.take().map_or(Ok(()), Err)
    }

    /// For a reload or a load that has taken effect, of which an error would say that it had not. A
    /// handler that has failed for a callback is in the notices.
    pub fn forgive(&self) {
        self.first.take();
    }

    /// Notes a failure of the callback that was asked for `what`.
    #[inline]
    pub fn kept<T>(&self, what: &str, result: Result<T, String>) -> Option<T> {
        let failed = |why| self.fail(format!("the game failed in `{what}`: {why}"));
        result.map_err(failed).ok()
    }

    #[cold]
    fn fail(&self, message: String) {
        for slot in [&self.untaken, &self.first] {
            slot.set(
                slot.take()
                    .or_else(|| Some(Error::new(ErrorKind::Callback, &message))),
            );
        }
    }

    #[cold]
    fn refuse_answer(&self, view: &View, query: &Entry, answer: Result<Value, String>) -> Value {
        let checked = |it| {
            values::check(view, &it)
                .map(|()| it)
                .map_err(|it| it.to_string())
        };
        if let Some(answer) = self.kept(&query.name, answer.and_then(checked))
            && let Err(problem) = query.check_answer(&answer)
        {
            self.fail(problem.message);
        }
        Value::Nil
    }

    #[inline]
    fn ask<T>(&self, view: &View, ask: impl FnOnce(&C) -> T) -> T {
        ASKING.set((self.owner, view), || ask(self.callbacks))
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
        answer.map_or(Some(ANY_REFUSAL), |it| it.map(interned))
    }
}

const ANY_REFUSAL: &str = "is refused by the game";

/// The library takes reasons as constants, of which a game has a few.
fn interned(reason: String) -> &'static str {
    const MOST: usize = 1000;
    static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if !known.contains(&*reason) && known.len() < MOST {
        known.insert(reason.clone().leak());
    }
    known.get(&*reason).copied().unwrap_or(ANY_REFUSAL)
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
        match self.ask(view, |it| it.answer(word, args)) {
            Ok(answer)
                if entry.check_answer(&answer).is_ok() && values::check(view, &answer).is_ok() =>
            {
                answer
            }
            faulty => self.refuse_answer(view, entry, faulty),
        }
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
        let kept = (self.untaken.take(), self.first.take());
        ask();
        self.untaken.set(kept.0);
        self.first.set(kept.1);
        self.kept("aside", self.callbacks.aside(false));
    }

    #[inline]
    fn take_failure(&self) -> Option<String> {
        #[cold]
        fn message(failure: Error) -> String {
            failure.problems[0].message.clone()
        }
        self.untaken.take().map(message)
    }
}
