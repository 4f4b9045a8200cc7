//! What happened in a battle.

use brevet::Notice;

use super::account::Step;

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Record {
    pub tick: u64,
    pub notice: Notice,
    /// For a hit: every step from the weapon's damage to the hit points lost.
    pub account: Vec<Step>,
}
