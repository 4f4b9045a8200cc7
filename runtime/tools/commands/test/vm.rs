//! The Lua that a test file runs in: the scripts' own sandbox, with a larger budget.
//!
//! Tests need not be deterministic, which lets a clock stand behind the fuel.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use crate::core::sandbox::{Dice, Sandbox};
use crate::{Diagnostic, Limits, Location};
use mlua::{Function, Lua, MultiValue, Table, Value};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::scene::Scene;

/// Fuel for one test. A call or a turn of a loop costs 1, and the battle charges for its work.
const FUEL: u64 = 10_000_000;
/// Stops what fuel cannot see, such as a loop over slow handlers.
const PATIENCE: Duration = Duration::from_secs(30);
/// What one test may allocate, garbage included.
const MEMORY_BYTES: usize = 256 << 20;

/// A diagnostic as a Lua error. It gets the line of the test that was running.
pub fn raise(diagnostic: Diagnostic) -> mlua::Error {
    mlua::Error::external(diagnostic)
}

pub struct Vm {
    pub sandbox: Sandbox,
    started: Cell<Instant>,
    dice: RefCell<Pcg64>,
}

impl Vm {
    pub fn new() -> mlua::Result<Self> {
        let mut limits = Limits::default();
        (limits.handler_fuel, limits.call_memory) = (FUEL, MEMORY_BYTES);
        Ok(Self {
            sandbox: Sandbox::new(&limits, Dice(|| Scene::with(|it| Ok(it.vm.roll()))))?,
            started: Instant::now().into(),
            dice: Pcg64::seed_from_u64(0).into(),
        })
    }

    pub fn lua(&self) -> &Lua {
        self.sandbox.lua()
    }

    /// From 0 up to 1.
    pub fn roll(&self) -> f64 {
        let bits = self.dice.borrow_mut().next_u64() >> (64 - f64::MANTISSA_DIGITS);
        bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
    }

    pub fn spend(&self, fuel: u64) -> mlua::Result<()> {
        if self.started.get().elapsed() > PATIENCE {
            let problem = format!("took more than {} seconds", PATIENCE.as_secs());
            return Err(Sandbox::over_budget(self.lua(), problem));
        }
        Sandbox::charge(self.lua(), fuel)
    }

    /// The globals of test files: a script's library, and what Luau has beside it for tables,
    /// strings and numbers.
    pub fn test_environment(&self) -> mlua::Result<Table> {
        let (lua, env) = (self.lua(), self.sandbox.open_environment()?);
        for name in ["math", "string", "table"] {
            let (offered, whole) = (env.get::<Table>(name)?, lua.create_table()?);
            let native: Table = lua.globals().get(name)?;
            native.for_each(|key: Value, native: Value| {
                match (offered.raw_get(&key)?, native) {
                    (Value::Nil, Value::Function(native)) => {
                        whole.raw_set(key, timed(lua, native)?)
                    }
                    (Value::Nil, value) | (value, _) => whole.raw_set(key, value),
                }
            })?;
            env.set(name, whole)?;
        }
        for name in ["rawget", "rawset"] {
            env.set(name, lua.globals().get::<Function>(name)?)?;
        }
        let reseed = |_: &Lua, seed: f64| {
            Scene::with(|it| it.vm.dice.replace(Pcg64::seed_from_u64(seed.to_bits())));
            Ok(())
        };
        (env.get::<Table>("math")?).set("randomseed", lua.create_function(reseed)?)?;
        Ok(env)
    }

    /// Calls a function with a full budget and the same dice every time. An error that has no line
    /// of its own is put at `place`.
    pub fn call(
        &self,
        function: &Function,
        argument: Value,
        place: &Location,
    ) -> Result<(), Diagnostic> {
        self.started.set(Instant::now());
        self.dice.replace(Pcg64::seed_from_u64(0));
        let Some((mut problem, outermost)) = self.sandbox.call_traced(function, argument) else {
            return Ok(());
        };
        if problem.is_overrun() {
            problem.message =
                problem
                    .message
                    .replacen("over budget", "the test ran over its budget", 1);
            let help = || "look for a loop that never ends, or that fills memory".to_owned();
            problem.help.get_or_insert_with(help);
        }
        let inner = problem.location.get_or_insert_with(|| place.clone().into());
        if let Some(outer) = outermost.filter(|it| *it != **inner) {
            let earlier = problem.help.map_or(String::new(), |help| help + "; ");
            problem.help = Some(format!("{earlier}reached from {outer}"));
        }
        Err(problem)
    }
}

/// Luau's own functions pay no fuel for their work, so the clock is read before each.
fn timed(lua: &Lua, native: Function) -> mlua::Result<Function> {
    lua.create_function(move |_, args: MultiValue| {
        Scene::with(|it| it.vm.spend(1))?;
        native.call::<MultiValue>(args)
    })
}
