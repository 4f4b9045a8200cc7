//! The bounds on every figure, and the arithmetic that keeps within them.
//!
//! Data and scenarios beyond these bounds are refused, and what scripts give is clamped to them, so
//! no sum or product in the arena can overflow.

use brevet::Value;

/// How many ticks make a second.
pub const TICKS_PER_SECOND: u32 = 15;
/// The most hit points, damage, ammo or ore, and the highest cost.
pub const MAX_FIGURE: i64 = i32::MAX as i64;
/// The most credits: still exact in a Lua number.
pub const MAX_CREDITS: i64 = 1_000_000_000_000_000;
/// The longest wait: 77 days.
pub const MAX_TICKS: u64 = 100_000_000;
/// The longest side of a map, in cells.
pub const MAX_SIDE: f64 = 8192.0;
/// The longest distance in data, in cells.
pub const MAX_CELLS: f64 = 1024.0;
/// Living units.
pub const MAX_UNITS: usize = 100_000;
/// The units of one house, in one square of 4 by 4 cells, that others notice.
pub const MAX_CROWD: usize = 128;
/// A set of houses is the bits of a `u64`.
pub const MAX_HOUSES: usize = 64;
/// Routes are worked out between all their corners.
pub const MAX_WATERS: usize = 32;
/// Ore fields.
pub const MAX_FIELDS: usize = 1_000;
/// Builds in one queue.
pub const MAX_QUEUE: usize = 1_000;
/// Shots in a burst, all of which may leave in one tick.
pub const MAX_BURST: u32 = 1_000;
/// Shots in the air. Any more hit at once.
pub const MAX_SHOTS: usize = 100_000;
/// Values of their shooters' bonuses that shots in the air carry. Any more hit at once, too.
pub const MAX_CARRIED: usize = 2_000_000;
/// The shots in one tick after which bursts go on in the next: in any battle, and for each unit.
pub const SHOTS_IN_A_TICK: (u64, u64) = (50_000, 20);
/// The hits of blasts in one tick after which there is no more splash: the same.
pub const HITS_IN_A_TICK: (u64, u64) = (50_000, 20);
/// Mines in the ground.
pub const MAX_MINES: usize = 100_000;
/// The rank of a new unit whose type has no ranks to earn.
pub const MAX_RANK: u32 = 100;
/// Those who walk out of one sale.
pub const MAX_CREW: usize = 100;
/// Transports inside one another, with the innermost passenger.
pub const MAX_NESTING: usize = 4;
/// Beyond any count that a real battle reaches, and far from overflow.
pub const MAX_COUNT: u64 = 1 << 52;
/// Ammo and ore are counted in thousandths, since a shot or a tick may use a fraction.
pub const THOUSANDTHS: i64 = 1_000;
/// A whole round, in the parts by which it is reloaded: fine enough for the longest time.
pub const ROUND: u64 = MAX_TICKS * MAX_TICKS;
/// A `fire_rate` or `reload_rate` below this percentage stops the thing altogether.
pub const LEAST_RATE: f64 = 1.0;

/// Whole rounds, or whole ore, from thousandths.
pub fn rounds(thousandths: i64) -> i64 {
    thousandths / THOUSANDTHS
}

pub fn is_thousandths(thousandths: i64) -> bool {
    (0..=MAX_FIGURE * THOUSANDTHS).contains(&thousandths)
}

/// A number cut toward zero as the runtime does it, forgiving floating-point dust.
#[inline]
pub fn cut(number: f64) -> i64 {
    match number as i64 {
        whole if whole as f64 == number => whole,
        _ => Value::Number(number).as_whole().unwrap_or(0),
    }
}

/// A script's hit points or damage: from 0 to [`MAX_FIGURE`].
pub fn amount(value: &Value) -> i64 {
    value.as_whole().unwrap_or(0).clamp(0, MAX_FIGURE)
}

/// A script's signed count, within [`MAX_FIGURE`] either way.
pub fn change(value: &Value) -> i64 {
    value.as_whole().unwrap_or(0).clamp(-MAX_FIGURE, MAX_FIGURE)
}

/// A script's credits, within [`MAX_CREDITS`] either way.
pub fn credits(value: &Value) -> i64 {
    (value.as_whole().unwrap_or(0)).clamp(-MAX_CREDITS, MAX_CREDITS)
}

/// A script's time: from 0 to [`MAX_TICKS`].
pub fn ticks(value: &Value) -> u64 {
    value.as_whole().unwrap_or(0).clamp(0, MAX_TICKS as i64) as u64
}
