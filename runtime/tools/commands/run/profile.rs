//! `--profile`: where a battle's time goes.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::tools::battle::Battle;
use crate::tools::strain;
use crate::tools::views::Views;
use crate::tools::words::{columns, count, heading, thousands};

/// Times the ticks alone, and not the telling of them.
#[derive(Default)]
pub struct Stopwatch {
    ticks: u64,
    total: Duration,
    slowest: (Duration, u64),
}

pub struct Profile {
    game: String,
    /// Ticks in a second.
    rate: u32,
    ticks: u64,
    total_ms: f64,
    /// All that is not spent in handlers.
    game_ms: f64,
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
    fuel: u64,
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
        let timings = battle.runtime().timings();
        let in_handlers = timings.iter().map(|it| it.time).sum();
        let fuel = strain::fuel(battle.runtime());
        let shares = timings.iter().map(|it| Share {
            bonus: it.bonus.to_string(),
            calls: it.calls,
            ms: ms(it.time),
            fuel: fuel.get(&it.bonus).copied().unwrap_or(0),
        });
        Profile {
            game: battle.rules().tools().game.name.clone(),
            rate: battle.rate(),
            ticks: self.ticks,
            total_ms: ms(self.total),
            game_ms: ms(self.total.saturating_sub(in_handlers)),
            slowest_tick: self.slowest.1,
            slowest_tick_ms: ms(self.slowest.0),
            bonuses: shares.collect(),
        }
    }
}

impl Profile {
    pub fn to_json(&self) -> Json {
        json!({
            "ticks": self.ticks,
            "total_ms": self.total_ms,
            format!("{}_ms", self.game): self.game_ms,
            "slowest_tick": self.slowest_tick,
            "slowest_tick_ms": self.slowest_tick_ms,
            "bonuses": self.bonuses,
        })
    }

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
        let bonuses = (self.bonuses.iter()).map(|it| {
            [
                row(&it.bonus, it.ms, Some(it.calls)),
                vec![thousands(it.fuel as i64)],
            ]
            .concat()
        });
        let rows = std::iter::once(row(&format!("{} itself", self.game), self.game_ms, None))
            .chain(bonuses);
        format!(
            "\n{}: {} in {:.0} ms, {:.1} times real time. The slowest was tick {}, at {:.1} ms.\n\n{}",
            heading("Profile"),
            count(self.ticks as usize, "tick"),
            self.total_ms,
            self.ticks as f64 / f64::from(self.rate) * 1000.0 / self.total_ms,
            self.slowest_tick,
            self.slowest_tick_ms,
            columns(&["", ">Time", ">Share", ">Calls", ">A call", ">Fuel"], rows),
        )
    }
}
