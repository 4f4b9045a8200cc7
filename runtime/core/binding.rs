//! Lua's view of a match.
//!
//! Lua holds only code and constants. A handler sees the world through cached, frozen handles and
//! through two reused proxies, `self` and its event, and everything it does goes into [`Effects`],
//! which the runtime keeps only if the handler returns. Callbacks find the running [`Call`] in
//! scoped thread-local storage, so the world is lent with no `unsafe` and no `'static` bound.

mod command;
mod event;

mod handles;
mod members;
mod stage;
mod state;
mod this;

use mlua::Lua;
use scoped_tls_hkt::scoped_thread_local;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use command::{IssuedCommand, Verb};
use handles::HandleCache;
pub(crate) use stage::{Argument, Scratch};

use crate::core::catalogue::Catalogue;
use crate::core::program::vm::{Binder, Bound, Keys};
use crate::core::program::{Options, Params, Program, Words};
use crate::core::sandbox::{Sandbox, raise, raised};
use crate::core::state::{Cause, View, World};
use crate::core::value::{Linked, Links};
use crate::core::vocabulary::{Entry, Vocabulary};
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error, Location};
use crate::packs::value::{UnitId, Value};

scoped_thread_local!(static CALL: for<'a> &'a Call<'a>);
scoped_thread_local!(static mut SCRATCH: Scratch);

/// What a function of a script is being called for, and so what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A handler: anything.
    Act,
    /// An `every`, `migrate` or `progress` function: it reads the world.
    Read,
    /// A `stats` function: it reads only what makes it run again when it changes.
    Stats,
}

/// The bonus or rule whose function is running.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a> {
    pub definition: usize,
    pub params: &'a Params,
    pub state: &'a Value,
    pub links: &'a Links,
    /// How many random numbers it has drawn in earlier calls.
    pub draws: u64,
}

/// The event that a handler is hearing.
#[derive(Clone, Copy)]
pub(crate) struct Heard<'a> {
    pub entry: &'a Entry,
    pub before: bool,
    pub fields: &'a [Value],
    pub cause: &'a Cause,
}

/// One call into Lua, and all that it can read.
pub(crate) struct Call<'a> {
    pub view: &'a View,
    pub world: &'a dyn World,
    pub purpose: Purpose,
    pub unit: Option<UnitId>,
    /// `None` for a console line.
    pub actor: Option<Actor<'a>>,
    /// The pack in which short names are looked up.
    pub pack: Option<usize>,
    pub heard: Option<Heard<'a>>,
    pub tracing: bool,
}

/// What a call has asked for so far.
#[derive(Default)]
pub(crate) struct Effects {
    pub commands: Vec<IssuedCommand>,
    /// A timer's index, with its delay and value or `None` to cancel it.
    pub timers: Vec<(usize, Option<(u64, Value)>)>,
    /// A field's index and new value, and the line that set it.
    pub changes: Vec<(usize, Value, Option<Location>)>,
    pub cancelled: bool,
    /// The new state, if it differs.
    pub state: Option<Linked>,
    /// Or, where its keys are as they were: the place and new value of each that differs.
    pub state_edits: Vec<(usize, Value)>,
    pub draws: u64,
    /// Output: plain text, or a warning.
    pub prints: Vec<Result<String, Diagnostic>>,
    spawns: usize,
}

impl Effects {
    pub fn changes_state(&self) -> bool {
        self.state.is_some() || !self.state_edits.is_empty()
    }
}

impl Program {
    /// Runs the packs' scripts in a new sandbox and checks what they declare.
    ///
    /// # Errors
    /// [`Error::Pack`] with every problem found, or [`Error::Usage`] if `options` name something
    /// that the packs do not have.
    pub fn compile(
        packs: &Packs,
        vocabulary: &Vocabulary,
        catalogue: Catalogue,
        options: &Options,
    ) -> Result<Self, Error> {
        let binder = Binder {
            random,
            output,
            bind,
        };
        Self::load(binder, packs, vocabulary, catalogue, options)
    }
}

fn bind(lua: &Lua, words: &Words) -> mlua::Result<Bound> {
    let all = words.members.iter().map(|it| &it.entry).enumerate();
    let hot = all.filter(|(_, it)| it.hot && it.owner() == "unit");
    let hot = hot.map(|(at, it)| Ok((at, lua.create_string(it.member())?)));
    Ok(Bound {
        unit_metatable: members::metatable(lua, words, "unit")?,
        house_metatable: members::metatable(lua, words, "house")?,
        world_metatable: members::metatable(lua, words, "world")?,
        stats_unit_metatable: this::stats_unit_metatable(lua)?,
        hot_fields: hot.collect::<mlua::Result<_>>()?,
        keys: Keys {
            unit: lua.create_string("unit")?,
            params: lua.create_string("params")?,
            state: lua.create_string("state")?,
        },
        event: event::metamethods(lua)?,
        this: this::metamethods(lua)?,
    })
}

/// Runs the body of a callback that needs a match to be going on.
fn in_call<R>(body: impl FnOnce(&Call, &mut Scratch) -> mlua::Result<R>) -> mlua::Result<R> {
    if !SCRATCH.is_set() {
        let help =
            "use it inside a handler, such as `on = { match_started = function(self) ... end }`";
        return Err(raise(
            Diagnostic::error("there is no match yet while scripts load").help(help),
        ));
    }
    CALL.with(|call| SCRATCH.with(|scratch| body(call, scratch)))
}

fn too_many(lua: &Lua, most: usize, what: &str) -> mlua::Error {
    Sandbox::over_budget(lua, format!("more than {most} {what} in one handler"))
}

impl Call<'_> {
    /// Fails unless this call is for a handler.
    fn must_act(&self, what: &str) -> mlua::Result<()> {
        if self.purpose == Purpose::Act {
            return Ok(());
        }
        let message = format!(
            "{what} is not allowed in a `stats`, `every`, `migrate` or `progress` function"
        );
        Err(raise(Diagnostic::error(message).help(
            "do it in a handler, and keep the result in `self.state`",
        )))
    }
}

fn output(lua: &Lua, line: &Result<String, Diagnostic>) -> mlua::Result<bool> {
    if !SCRATCH.is_set() {
        return Ok(false);
    }
    in_call(|call, scratch| {
        let most = call.view.program.vm.limits.prints;
        if scratch.effects.prints.len() >= most {
            return Err(too_many(lua, most, "prints"));
        }
        scratch.effects.prints.push(line.clone());
        Ok(true)
    })
}

/// The next number, from 0 up to 1, in the running bonus's own stream.
///
/// It is a hash of the match's seed, the bonus, its unit, the tick and a count of draws. So
/// editing one bonus leaves the luck of the others alone, and the only state is the count.
fn random() -> mlua::Result<f64> {
    if !SCRATCH.is_set() {
        let help = "roll the dice inside a handler, where each bonus has its own seeded stream";
        return Err(raise(
            Diagnostic::error("random numbers cannot be drawn while scripts load").help(help),
        ));
    }
    in_call(|call, scratch| {
        if call.purpose == Purpose::Stats {
            call.must_act("a random number")?;
        }
        let program = &call.view.program;
        let (name, earlier) = call.actor.map_or((0, 0), |it| {
            (program.definitions[it.definition].hash, it.draws)
        });
        let unit = call.unit.map_or(0, |unit| u64::from(unit.0));
        let draw = earlier.wrapping_add(scratch.effects.draws);
        scratch.effects.draws += 1;
        let words = [name, unit, call.view.tick, draw, call.purpose as u64].map(u64::to_le_bytes);
        let bits =
            xxh3_64_with_seed(words.as_flattened(), call.view.seed) >> (64 - f64::MANTISSA_DIGITS);
        Ok(bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64)
    })
}
