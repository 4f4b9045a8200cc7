//! When the next tick is due.

use std::time::Instant;

/// A battle that falls further behind the clock than this slows down instead of catching up.
const MOST_SECONDS_OWED: f64 = 0.25;

pub struct Pace {
    pub paused: bool,
    /// 1 is real time.
    pub speed: f64,
    ticks_per_second: u32,
    ticks_owed: f64,
    checked: Instant,
}

impl Pace {
    pub fn new(paused: bool, ticks_per_second: u32) -> Self {
        Self {
            paused,
            speed: 1.0,
            ticks_per_second,
            ticks_owed: 0.0,
            checked: Instant::now(),
        }
    }

    /// Counts the time since it was last called, which is owed only if the battle `can_move`.
    pub fn wind(&mut self, can_move: bool) {
        let seconds = std::mem::replace(&mut self.checked, Instant::now()).elapsed();
        let rate = self.speed * f64::from(self.ticks_per_second);
        let owed = self.ticks_owed + seconds.as_secs_f64() * rate;
        self.ticks_owed = match can_move && !self.paused {
            true => owed.min(1.0 + MOST_SECONDS_OWED * rate),
            false => 0.0,
        };
    }

    pub fn is_due(&self) -> bool {
        self.ticks_owed >= 1.0
    }

    pub fn ticked(&mut self) {
        self.ticks_owed -= 1.0;
    }
}
