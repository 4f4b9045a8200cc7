//! A unit's wait, burst and ammo. Waiting and reloading go at the rate of the moment, so a change of
//! rate that has passed leaves nothing behind but the time that it cost.

use serde::{Deserialize, Serialize};

use crate::arena::data::Rounding;
use crate::arena::figures::{MAX_BURST, MAX_COUNT, MAX_TICKS, ROUND, THOUSANDTHS, is_thousandths};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Firing {
    /// The tick from which it may fire.
    ready_at: u64,
    /// Shots fired of the present burst.
    fired: u32,
    /// Ammo missing from a full load, in thousandths.
    spent: i64,
    /// Ticks put into the next round, in a save that has no `loaded`.
    reloading: u64,
    /// The part of the next round that is in, of [`ROUND`].
    #[serde(default, skip_serializing_if = "is_zero")]
    loaded: u64,
    /// What is behind `ready_at`, where that follows `fire_rate`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pace: Option<RatedWait>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// A wait as it stood at one tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct RatedWait {
    since: u64,
    fire_rate: f64,
    /// The ticks that were left, at the usual rate.
    left: f64,
    /// The ticks after those, on which the rate has no effect.
    fixed: u64,
}

/// A weapon's wait as it would be now, and what it is made of.
#[derive(Clone, Copy)]
pub struct UsualWait {
    pub ticks: u64,
    pub rof: u64,
    pub fire_rate: f64,
    pub extra: u64,
}

impl Firing {
    /// The ticks until it may fire.
    pub fn ready_in(&self, now: u64) -> u64 {
        self.ready_at.saturating_sub(now)
    }

    /// The number of the next shot in its burst. A burst that was cut short goes on at the next
    /// target, unless a whole `wait` has passed.
    pub fn next_shot(&self, now: u64, wait: u64) -> u32 {
        match now >= self.ready_at + wait {
            true => 1,
            false => self.fired + 1,
        }
    }

    pub fn count_shot(&mut self, shot: u32, is_last: bool) {
        self.fired = if is_last { 0 } else { shot };
    }

    /// Holds its fire for some ticks. They follow `fire_rate` as far as they are a weapon's wait,
    /// which a script may have cut or drawn out.
    pub fn start_wait(&mut self, now: u64, ticks: u64, usual: Option<UsualWait>) {
        self.ready_at = now + ticks;
        self.pace = usual.map(|usual| {
            let kept = ticks.min(usual.ticks);
            RatedWait {
                since: now,
                fire_rate: usual.fire_rate,
                left: usual.rof as f64 * kept as f64 / usual.ticks as f64,
                fixed: usual.extra * kept / usual.ticks + ticks - kept,
            }
        });
    }

    /// Works out the rest of its wait afresh, if its `fire_rate` has changed.
    pub fn follow_rate(&mut self, now: u64, fire_rate: f64, rounding: Rounding) {
        let Some(mut wait) = self.pace.take_if(|it| it.fire_rate != fire_rate) else {
            return;
        };
        wait.left -= now.saturating_sub(wait.since) as f64 * wait.fire_rate / 100.0;
        if wait.left > 0.0 && now < self.ready_at {
            let ticks = rounding.at_rate(wait.left, fire_rate) + wait.fixed;
            (wait.since, wait.fire_rate) = (now, fire_rate);
            (self.ready_at, self.pace) = (now + ticks.min(MAX_TICKS), Some(wait));
        }
    }

    pub fn is_full(&self) -> bool {
        self.spent == 0
    }

    /// The thousandths of a round that are left of `full` rounds.
    pub fn ammo(&self, full: i64) -> i64 {
        (full * THOUSANDTHS - self.spent).max(0)
    }

    /// Adds or takes thousandths of a round, between none and `full` rounds.
    pub fn add_ammo(&mut self, thousandths: i64, full: i64) {
        let full = full * THOUSANDTHS;
        self.spent = (self.spent.min(full) - thousandths).clamp(0, full);
        if self.is_full() {
            (self.reloading, self.loaded) = (0, 0);
        }
    }

    /// Puts one tick into the next round, which takes `ticks` at the present rate.
    pub fn reload(&mut self, ticks: u64, full: i64) {
        let worked = 1 + std::mem::take(&mut self.reloading);
        let gain = ROUND.div_ceil(ticks.max(1)).saturating_mul(worked);
        self.loaded = self.loaded.saturating_add(gain);
        if self.loaded >= ROUND {
            self.loaded = 0;
            self.add_ammo(THOUSANDTHS, full);
        }
    }

    pub fn is_sound(&self) -> bool {
        is_thousandths(self.spent)
            && self.fired <= MAX_BURST
            && self.ready_at.max(self.reloading) <= MAX_COUNT
            && self.pace.is_none_or(|it| it.fixed <= MAX_TICKS)
    }
}
