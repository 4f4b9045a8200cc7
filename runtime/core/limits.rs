//! The budgets that keep a script from breaking a battle.

use serde::{Deserialize, Serialize};

/// The fuel that an event or a command counts as.
pub(crate) const STEP: u64 = 100;

/// What scripts may spend. Everything is counted and nothing is timed, so every peer agrees.
///
/// Start from [`Limits::default`] and change what you need. The limits are part of a program's
/// fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Fuel for one handler. A call, a return or a turn of a loop costs 1; library functions also
    /// pay by the size of what they work on.
    pub handler_fuel: u64,
    /// Fuel for one script, with the modules it requires, at load.
    pub load_fuel: u64,
    /// Bytes that one handler or script may ask for, at a fixed price for each thing it makes.
    pub call_memory: usize,
    /// The same for all that scripts made at load, with the running call.
    pub memory: usize,
    /// Bytes in one string.
    pub string_bytes: usize,
    /// Values in one bonus's state, or in anything else that a script hands over. Each 16 bytes
    /// of a string count as one more.
    pub state_values: usize,
    /// Bytes that all bonuses and rules together keep in a match: their state, timers, statuses
    /// and loans.
    pub state_memory: usize,
    /// Tables inside one another in the same.
    pub state_depth: usize,
    /// Commands from one handler.
    pub commands: usize,
    /// Timers started or cancelled by one handler.
    pub timers: usize,
    /// Calls of `print` and `warn` from one handler.
    pub prints: usize,
    /// Units spawned by one handler.
    pub spawns: usize,
    /// Living units above which scripts can spawn no more.
    pub units: usize,
    /// Statuses and lent bonuses on one unit.
    pub attachments: usize,
    /// Commands in a row, each issued in answer to the one before.
    pub chain_depth: u32,
    /// Work in one tick that follows from the commands of bonuses that trigger themselves: an
    /// event, a handler, a command or 100 fuel each count 1. All scripts together may do ten
    /// times this.
    pub chain_size: u64,
    /// Times a bonus may run over budget before it is switched off.
    pub strikes: u32,
}

impl Limits {
    /// The fuel for all that scripts cause in one tick.
    pub(crate) fn tick_fuel(&self) -> u64 {
        self.chain_size.saturating_mul(10 * STEP)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            handler_fuel: 500_000,
            load_fuel: 2_000_000,
            call_memory: 16 << 20,
            memory: 512 << 20,
            string_bytes: 64 << 10,
            state_values: 20_000,
            state_memory: 128 << 20,
            state_depth: 16,
            commands: 20_000,
            timers: 256,
            prints: 100,
            spawns: 1_000,
            units: 100_000,
            attachments: 1_000,
            chain_depth: 500,
            chain_size: 50_000,
            strikes: 3,
        }
    }
}
