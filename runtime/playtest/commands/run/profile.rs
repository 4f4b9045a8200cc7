//! `--profile`: where a battle's time goes.

use std::time::Duration;

use serde::Serialize;

use super::words::{columns, count, heading, seconds, thousands};
use crate::arena::Battle;

/// Times the ticks alone, and not the telling of them.
#[derive(Default)]
pub struct Stopwatch {
    ticks: u64,
    total: Duration,
    slowest: (Duration, u64),
}

#[derive(Serialize)]
pub struct Profile {
    ticks: u64,
    total_ms: f64,
    /// All that is not spent in handlers.
    arena_ms: f64,
    slowest_tick: u64,
    slowest_tick_ms: f64,
    /// The costliest first.
    bonuses: Vec<Share>,
}

#[derive(Serialize)]
struct Share {
    bonus: String,
    calls: u64,
    ms: f64,
}

fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

impl Stopwatch {
    pub fn lap(&mut self, tick: u64, took: Duration) {
        self.ticks += 1;
        self.total += took;
        self.slowest = self.slowest.max((took, tick));
    }

    pub fn profile(&self, battle: &Battle) -> Profile {
        let mut timings = battle.runtime().timings();
        timings.retain(|it| it.calls > 0);
        timings.sort_by_key(|it| std::cmp::Reverse(it.time));
        let in_handlers = timings.iter().map(|it| it.time).sum();
        let shares = timings.iter().map(|it| Share {
            bonus: it.bonus.to_string(),
            calls: it.calls,
            ms: ms(it.time),
        });
        Profile {
            ticks: self.ticks,
            total_ms: ms(self.total),
            arena_ms: ms(self.total.saturating_sub(in_handlers)),
            slowest_tick: self.slowest.1,
            slowest_tick_ms: ms(self.slowest.0),
            bonuses: shares.collect(),
        }
    }
}

impl Profile {
    pub fn table(&self) -> String {
        if self.ticks == 0 {
            return "\nNo tick was fought, so there is no profile.".to_owned();
        }
        let row = |name: &str, ms: f64, calls: Option<u64>| {
            vec![
                name.to_owned(),
                format!("{ms:.1} ms"),
                format!("{:.1}%", ms / self.total_ms * 100.0),
                calls.map_or(String::new(), |calls| thousands(calls as i64)),
                calls.map_or(String::new(), |calls| {
                    format!("{:.1} µs", ms * 1000.0 / calls as f64)
                }),
            ]
        };
        let bonuses = (self.bonuses.iter()).map(|it| row(&it.bonus, it.ms, Some(it.calls)));
        let rows = std::iter::once(row("the arena", self.arena_ms, None)).chain(bonuses);
        format!(
            "\n{}: {} in {:.0} ms, {:.1} times real time. The slowest was tick {}, at {:.1} ms.\n\n{}",
            heading("Profile"),
            count(self.ticks as usize, "tick"),
            self.total_ms,
            seconds(self.ticks as f64) * 1000.0 / self.total_ms,
            self.slowest_tick,
            self.slowest_tick_ms,
            columns(&["", ">Time", ">Share", ">Calls", ">A call"], rows),
        )
    }
}
