//! The host's side of the boundary: the world it lends, and the commands it gets back.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Owner, View};
use crate::core::sandbox::Site;
use crate::core::vocabulary::{CommandId, QueryId, StatId};
use crate::packs::value::{HouseId, Table, UnitId, Value};

/// The game's world, lent to the runtime for the length of one call.
pub trait World {
    /// Answers a field or query that the host opted into.
    ///
    /// `args` holds the unit or house that is asked (nothing for `world.`), then the declared
    /// arguments. For a list of units, give every candidate in any order: the runtime applies the
    /// filter, drops the asker and the dead, and sorts.
    ///
    /// The script pays for the size of the answer. For any search behind it, call [`View::charge`].
    fn answer(&self, view: &View, query: QueryId, args: &[Value]) -> Value;

    /// A stat before bonuses, for scripts' `unit:stat`. `None` means the stat's declared default.
    fn base_stat(
        &self,
        view: &View,
        unit: UnitId,
        stat: StatId,
        weapon: Option<&str>,
    ) -> Option<f64> {
        let _ = (view, unit, stat, weapon);
        None
    }

    /// Whether two houses are on one side. By default a house is allied only with itself.
    fn allied(&self, a: HouseId, b: HouseId) -> bool {
        a == b
    }

    /// How far apart two points are, for the range of casts. By default, in a straight line.
    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> f64 {
        let [across, down] = [from[0] - to[0], from[1] - to[1]];
        libm::sqrt(across * across + down * down)
    }

    /// Why a house cannot aim a cast at a living unit, as the rest of a sentence about that unit,
    /// such as `"is hidden"`. By default it can. `is_sought` if the cast's `filter` names it.
    fn why_not_target(
        &self,
        view: &View,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Option<&'static str> {
        let _ = (view, house, target, is_sought);
        None
    }

    /// In the same way, why a unit can make no cast that has a target.
    fn why_not_aim(&self, view: &View, caster: UnitId) -> Option<&'static str> {
        let _ = (view, caster);
        None
    }

    /// Calls `ask` once, in which a debugger asks its own questions in the middle of a tick. A game
    /// whose results depend on a count of its work puts that count back afterwards.
    fn aside(&self, ask: &mut dyn FnMut()) {
        ask();
    }

    /// Why an answer since this was last called could not be given, for a game whose answers can fail.
    /// The handler that asked then fails with that message, and so changes nothing; a cast is refused.
    fn take_failure(&self) -> Option<String> {
        None
    }
}

/// Something that a script has ordered and the host is to carry out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// Which command.
    pub id: CommandId,
    /// The unit or house it was called on (nothing for `world.`), then every declared argument in
    /// order, checked against its type and nil where left out. The unit that it acts on is alive;
    /// any other may be dead.
    pub args: Vec<Value>,
    /// The unit whose bonus issued it, which may since have died; `None` for a house, a rule or the console.
    pub by: Option<UnitId>,
    /// To be handed back with the events that it leads to.
    pub cause: Cause,
    pub(crate) site: Option<Site>,
}

/// Why something happens: scripts read it as `event.cause`.
///
/// It also counts the links of a chain of commands, which is how endless chains are stopped. So
/// keep a command's cause with whatever it sets in motion, such as a projectile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cause {
    name: Arc<str>,
    pub(crate) depth: u32,
    /// A Bloom filter of the bonuses that issued the chain's commands.
    trail: u64,
    /// Whether one of them issued two.
    pub(crate) looped: bool,
    /// A spawn or a replacement is made at once, so no save has to hold this.
    #[serde(skip)]
    terms: Option<Arc<Terms>>,
}

/// The arguments of a host's command that are the runtime's business. They come back with its cause.
#[derive(Debug, PartialEq)]
pub(crate) struct Terms {
    pub args: Table,
    pub issuer: Option<Owner>,
}

// No number that a script gives is NaN.
impl Eq for Terms {}

impl Cause {
    /// A cause that starts with the host, such as `"weapon"` or `"scenario"`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            depth: 0,
            trail: 0,
            looped: false,
            terms: None,
        }
    }

    /// The same chain under another name, as when a hit leads to an `"explosion"`.
    #[must_use]
    pub fn then(&self, name: &str) -> Self {
        Self {
            name: name.into(),
            terms: self.terms.clone(),
            ..*self
        }
    }

    /// Its chain as plain numbers, for a host that cannot keep a `Cause`. As in a save, they leave
    /// out what a `world.spawn` or a `unit.replace_with` asked for.
    #[inline]
    pub fn bits(&self) -> [u64; 2] {
        [
            self.trail,
            u64::from(self.looped) << 32 | u64::from(self.depth),
        ]
    }

    /// Gives it the chain that [`bits`](Self::bits) gave.
    #[inline]
    pub fn set_bits(&mut self, [trail, rest]: [u64; 2]) {
        (self.trail, self.depth, self.looped) = (trail, rest as u32, rest >> 32 != 0);
    }

    /// Whether it carries more than its name and its [`bits`](Self::bits).
    #[inline]
    pub fn has_terms(&self) -> bool {
        self.terms.is_some()
    }

    /// The host's name for it, or the full name of the bonus whose command it was.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it names a bonus or a rule, and not the host, a test or the console.
    pub fn is_script(&self) -> bool {
        // Only a script's command lengthens the chain, but `then` may have renamed it since.
        self.depth > 0 && self.name.contains('.')
    }

    /// Whether this is the cause of a `unit.replace_with` that promotes the unit.
    pub fn is_promotion(&self) -> bool {
        *self.term("promotion") == Value::Bool(true)
    }

    /// Whether this is the cause of a `unit.replace_with` with `keep_xp`, from which a change back
    /// should lose nothing.
    pub fn is_morph(&self) -> bool {
        *self.term("keep_xp") == Value::Bool(true)
    }

    pub(crate) fn term(&self, name: &str) -> &Value {
        self.terms
            .as_ref()
            .map_or(&Value::Nil, |it| it.args.get(name))
    }

    /// The instance that gave the command with those terms.
    pub(crate) fn issuer(&self) -> Option<Owner> {
        self.terms.as_ref()?.issuer
    }

    pub(crate) fn on_terms(self, terms: Terms) -> Self {
        let terms = Some(Arc::new(terms));
        Self { terms, ..self }
    }

    /// What tells its chain from others, under any name.
    #[inline]
    pub(crate) fn chain(&self) -> (u32, u64) {
        (self.depth, self.trail)
    }

    /// Whether the bonus with this hash of its name is already part of the chain.
    pub(crate) fn involves(&self, hash: u64) -> bool {
        self.trail & Self::mark(hash) == Self::mark(hash)
    }

    /// The cause of a command that a bonus issues, in answer to an event or on a timer.
    pub(crate) fn through(event: Option<&Self>, bonus: &Arc<str>, hash: u64) -> Self {
        Self {
            name: bonus.clone(),
            depth: event.map_or(0, |event| event.depth).saturating_add(1),
            trail: event.map_or(0, |event| event.trail) | Self::mark(hash),
            looped: event.is_some_and(|event| event.looped || event.involves(hash)),
            terms: None,
        }
    }

    fn mark(hash: u64) -> u64 {
        (0..3).fold(0, |mark, part| mark | 1 << (hash >> (6 * part) & 63))
    }
}
