//! Keeps what scripts print to a rate that people and terminals can take.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::packs::error::Diagnostic;

/// The bytes that one bonus may print at once, and how many of those come back with each tick.
const BURST: u64 = 256 << 10;
const A_TICK: u64 = 4 << 10;
/// All the bonuses of one pack may print as much as so many.
const A_PACK: u64 = 8;
/// What a line counts as beside its text: a log gives each a tick and a name.
const LINE: u64 = 32;

#[derive(Default)]
pub(super) struct Output {
    /// By bonus and by pack: the bytes that it had left at a tick.
    room: BTreeMap<Arc<str>, (u64, u64)>,
    /// By bonus: the lines left out since it was last said.
    left_out: BTreeMap<Arc<str>, u64>,
}

impl Output {
    /// Whether a line of so many bytes is to be passed on.
    pub fn admits(&mut self, bonus: &Arc<str>, tick: u64, bytes: usize) -> bool {
        let pack = bonus.split('.').next().unwrap_or_default();
        let fits =
            self.take(bonus.clone(), 1, tick, bytes) && self.take(pack.into(), A_PACK, tick, bytes);
        if !fits {
            *self.left_out.entry(bonus.clone()).or_default() += 1;
        }
        fits
    }

    fn take(&mut self, name: Arc<str>, shares: u64, tick: u64, bytes: usize) -> bool {
        let (room, since) = self.room.entry(name).or_insert((shares * BURST, tick));
        let ticks = tick.abs_diff(std::mem::replace(since, tick));
        *room = (shares * BURST).min(room.saturating_add(ticks.saturating_mul(shares * A_TICK)));
        let left = room.checked_sub(LINE + bytes as u64);
        *room = left.unwrap_or(0);
        left.is_some()
    }

    #[inline]
    pub fn has_left_out(&self) -> bool {
        !self.left_out.is_empty()
    }

    pub fn take_warnings(&mut self) -> impl Iterator<Item = Diagnostic> + use<> {
        std::mem::take(&mut self.left_out)
            .into_iter()
            .map(|(bonus, lines)| {
                Diagnostic::warning(format!(
                    "`{bonus}` prints too much: {lines} lines were left out"
                ))
                .help("print for one unit, or only when something changes")
            })
    }
}
