//! Lua's view of a match.
//!
//! Lua holds only code and constants. To a handler, `self`, its event and units are frozen tables;
//! in fact they are objects whose fields are fetched as they are read. Everything it does goes into
//! [`Effects`], which the runtime keeps only if the handler returns. Natives find the running
//! [`Call`] in thread-local storage, so the world is lent with no `'static` bound.

mod call;
mod command;
mod event;
mod flat_state;
mod handles;
mod members;
mod objects;
#[cfg(feature = "tools")]
mod probe;
mod scope;
#[cfg(feature = "tools")]
mod shown;
mod state;
mod this;
mod unfilled;

use mlua::Lua;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub(crate) use call::Argument;
pub(crate) use command::{IssuedCommand, Verb};
#[cfg(feature = "tools")]
pub(crate) use probe::{Listener, Probe, Root, listening};
pub(crate) use scope::Scratch;
use scope::{Scope, Shelf, in_call, with_running};
#[cfg(feature = "tools")]
pub(crate) use shown::Shown;
pub(crate) use unfilled::SMALL;

use crate::core::catalogue::Catalogue;
use crate::core::program::vm::{Binder, Bound, Vm};
use crate::core::program::{
    Bridge, Builtin, Event, Options, Params, Program, Provider, Shared, Words,
};
use crate::core::sandbox::luau::{Pinned, Rack, Returned, Slot};
use crate::core::sandbox::{Dice, meter};
use crate::core::state::{AttachmentIndex, Cause, Holder, Instance, View, World};
use crate::core::stored::{Change, Stored};
use crate::core::value::Links;
use crate::core::vocabulary::Vocabulary;
use crate::packs::Packs;
use crate::packs::error::{Diagnostic, Error, Location};
use crate::packs::value::Value;

/// A native's first two arguments: for a metamethod, its owner and the key.
const FIRST: Slot = Slot::nth(1);
const SECOND: Slot = Slot::nth(2);

/// What a function of a script is being called for, and so what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// A handler: anything.
    Act,
    /// An `every`, `auto`, `migrate` or `progress` function: it reads the world.
    Read,
    /// A `stats` function: it reads only what makes it run again when it changes.
    Stats,
}

/// The bonus or rule whose function is running. It only points, so that a handler which reads none
/// of this does not wait for it to be fetched.
#[derive(Clone, Copy)]
pub(crate) struct Actor<'a> {
    pub definition: usize,
    pub params: &'a Shared<Params>,
    pub state: &'a Stored,
    pub links: &'a Links,
    /// How many random numbers it has drawn in earlier calls.
    pub draws: &'a u64,
}

impl<'a> Actor<'a> {
    #[inline(always)]
    pub fn of(instance: &'a Instance) -> Self {
        Self {
            definition: instance.definition,
            params: &instance.params,
            state: &instance.state,
            links: &instance.links,
            draws: &instance.draws,
        }
    }
}

/// The event that a handler is hearing.
#[derive(Clone, Copy)]
pub(crate) struct Heard<'a> {
    pub event: &'a Event,
    pub before: bool,
    pub fields: &'a [Value],
    pub cause: &'a Cause,
}

/// One call into Lua, and all that it can read.
pub(crate) struct Call<'a> {
    pub view: &'a View,
    /// The program's, or that of its copy with probes.
    pub vm: &'a Vm,
    pub world: &'a dyn World,
    pub attachments: &'a AttachmentIndex,
    pub purpose: Purpose,
    pub holder: Holder,
    /// `None` for a console line.
    pub actor: Option<Actor<'a>>,
    /// The pack in which short names are looked up.
    pub pack: Option<usize>,
    pub heard: Option<&'a Heard<'a>>,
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
    /// What became of the state, with its new links, if it differs.
    pub state: Option<(Change, Links)>,
    /// Or, for a flat one: the place and new value of each key that differs.
    pub state_edits: Vec<(usize, Stored)>,
    pub draws: u64,
    /// Output: plain text, or a warning.
    pub prints: Vec<Result<String, Diagnostic>>,
    /// Whether any command may be an `add_meter`.
    pub adds_to_meters: bool,
    spawns: usize,
}

impl Effects {
    /// Drops what a call that failed had asked for.
    #[cold]
    fn clear(&mut self) {
        self.commands.clear();
        self.timers.clear();
        self.changes.clear();
        self.state_edits.clear();
        self.state = None;
    }

    #[inline]
    pub fn changes_state(&self) -> bool {
        self.state.is_some() || !self.state_edits.is_empty()
    }
}

const BINDER: Binder = Binder {
    dice: Dice(random),
    output,
    bind,
    prepare: |_| Ok(()),
};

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
        Self::load(BINDER, packs, vocabulary, catalogue, options)
    }
}

fn bind(lua: &Lua, words: &Words) -> mlua::Result<Bound> {
    let keys = objects::number_keys(words);
    let (unit_members, [house_metatable, world_metatable]) = members::bind(lua, words, &keys)?;
    let ((this_hooks, methods), (event_hooks, cancel)) = (this::bind(lua)?, event::bind(lua)?);
    let mut scalars = objects::scalar_fields(words).map(|it| it.provider);
    let bound = Bound {
        keys,
        unit_members,
        scalar_fields: std::array::from_fn(|_| {
            scalars.next().unwrap_or(Provider::Runtime(Builtin::UnitId))
        }),
        unit_metatable: objects::metatable(lua, &members::unit_hooks(lua)?)?,
        house_metatable: Pinned::new(lua, house_metatable)?,
        world_metatable,
        stats_unit_metatable: Pinned::new(lua, this::stats_unit_metatable(lua)?)?,
        unfilled_metatable: Pinned::new(lua, unfilled::metatable(lua)?)?,
        methods,
        cancel,
        shelf: Rack::new(lua, Shelf::PLACES),
    };
    objects::install(lua, words, &bound, [&this_hooks, &event_hooks])?;
    Ok(bound)
}

#[cold]
fn too_many(most: usize, what: &str) -> Diagnostic {
    meter::stop(Diagnostic::overrun(format!(
        "more than {most} {what} in one handler"
    )))
}

impl Call<'_> {
    /// Fails unless this call is for a handler.
    #[inline]
    fn must_act(&self, what: &str) -> Result<(), Diagnostic> {
        if self.purpose == Purpose::Act {
            return Ok(());
        }
        let message = format!(
            "{what} is not allowed in a `stats`, `every`, `auto`, `migrate` or `progress` function"
        );
        Err(Diagnostic::error(message)
            .help("do it in a handler, and keep the result in `self.state`"))
    }
}

fn output(line: &Result<String, Diagnostic>) -> Result<bool, Diagnostic> {
    with_running(|running| {
        let Some((call, scratch)) = running else {
            return Ok(false);
        };
        let most = call.view.program.vm.limits.prints;
        if scratch.effects.prints.len() >= most {
            return Err(too_many(most, "prints"));
        }
        scratch.effects.prints.push(line.clone());
        Ok(true)
    })
}

/// The next number, from 0 up to 1, in the running bonus's own stream.
///
/// It is a hash of the match's seed, the bonus, its unit, the tick and a count of draws. So
/// editing one bonus leaves the luck of the others alone, and the only state is the count.
fn random() -> Result<f64, Diagnostic> {
    with_running(|running| {
        let Some((call, scratch)) = running else {
            let help = "roll the dice inside a handler, where each bonus has its own seeded stream";
            return Err(
                Diagnostic::error("random numbers cannot be drawn while scripts load").help(help),
            );
        };
        if call.purpose == Purpose::Stats {
            call.must_act("a random number")?;
        }
        let program = &call.view.program;
        let (name, earlier) = call.actor.map_or((0, 0), |it| {
            (program.definitions[it.definition].hash, *it.draws)
        });
        let unit = match call.holder {
            Holder::Unit(unit) => u64::from(unit.0),
            Holder::House(house) => 1 << 32 | u64::from(house.0),
            Holder::Match => 0,
        };
        let draw = earlier.wrapping_add(scratch.effects.draws);
        scratch.effects.draws += 1;
        let words = [name, unit, call.view.tick, draw, call.purpose as u64].map(u64::to_le_bytes);
        let bits =
            xxh3_64_with_seed(words.as_flattened(), call.view.seed) >> (64 - f64::MANTISSA_DIGITS);
        Ok(bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64)
    })
}
