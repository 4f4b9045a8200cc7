//! The calls that the page makes. `page/types.js` and the panels describe the answers.

use anyhow::{Context, bail, ensure};
use brevet::{HouseId, UnitId};
use serde::Deserialize;
use serde_json::json;

use super::editions::Baseline;
use super::journal::Search;
use super::session::Session;
use super::{inspection, knobs, picture, sidebar};
use crate::arena::Input;
use crate::commands::run::words::literal;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Call {
    /// `revision` and `after` say which frame and effects the page has had.
    Frame {
        revision: Option<u64>,
        after: Option<u64>,
    },
    Notes {},
    History {},
    Events(Search),
    Event {
        id: u64,
    },
    Unit {
        id: UnitId,
    },
    Rules {},
    Veterans {},
    Sidebar {
        house: HouseId,
    },
    Profile {},
    Knobs {},
    Comparison {},
    /// Without `paused`, it toggles.
    Pause {
        paused: Option<bool>,
    },
    Speed {
        speed: f64,
    },
    /// Doubles or halves the speed for each notch, within what the page offers.
    Faster {
        notches: i8,
    },
    Step {
        ticks: i32,
    },
    Seek {
        tick: u64,
    },
    /// A seed is text because a browser's numbers stop at 53 bits. An empty one is the scenario's.
    Restart {
        scenario: Option<String>,
        seed: Option<String>,
    },
    Input(Input),
    Eval {
        source: String,
        unit: Option<UnitId>,
    },
    /// Without a value, the pack's own holds again.
    Set {
        key: String,
        value: Option<String>,
    },
    /// Without a baseline, it stops the comparison that is under way.
    Compare {
        against: Option<Baseline>,
    },
    Watch {
        against: Baseline,
        tick: u64,
    },
}

impl Call {
    pub fn parse(name: &str, body: &[u8]) -> anyhow::Result<Self> {
        let body: serde_json::Value = serde_json::from_slice(body)?;
        // People type these, so serde's words for a misfit will not do.
        for (key, what) in [("rank", "a rank"), ("hp", "health")] {
            let fits = |it: &serde_json::Value| it.as_u64().is_some_and(|it| it <= u32::MAX.into());
            if let Some(typed) = body.get(key).filter(|it| !fits(it)) {
                bail!("{what} is a whole number from 0 to its highest, not {typed}");
            }
        }
        Ok(serde_json::from_value(json!({ name: body }))?)
    }
}

/// Carries out a call, and gives its answer as JSON.
pub fn answer(session: &mut Session, call: Call) -> anyhow::Result<Vec<u8>> {
    let answer = match call {
        Call::Frame { revision, after } => return picture::frame(session, revision, after),
        Call::Notes {} => json!(session.notes.all()),
        Call::History {} => json!(session.playtest()?.timeline.history().samples()),
        Call::Events(search) => {
            let playtest = session.playtest()?;
            playtest.journal.search(playtest.timeline.battle(), &search)
        }
        Call::Event { id } => {
            let playtest = session.playtest()?;
            playtest.journal.detail(playtest.timeline.battle(), id)?
        }
        Call::Unit { id } => inspection::unit(session.playtest()?.timeline.battle_mut(), id),
        Call::Veterans {} => inspection::veterans(session.playtest()?),
        Call::Rules {} => inspection::rules(session.playtest()?.timeline.battle()),
        Call::Sidebar { house } => sidebar::describe(session.playtest()?.understudy()?, house)?,
        Call::Profile {} => inspection::profile(session.playtest()?.timeline.battle()),
        Call::Knobs {} => knobs::list(session.live()?),
        Call::Comparison {} => session
            .comparison
            .as_mut()
            .context("no replay is under way")?
            .poll()?,
        change => {
            let answer = carry_out(session, change);
            session.settle();
            answer?
        }
    };
    Ok(serde_json::to_vec(&answer)?)
}

fn carry_out(session: &mut Session, call: Call) -> anyhow::Result<serde_json::Value> {
    match call {
        Call::Pause { paused } => session.pace.paused = paused.unwrap_or(!session.pace.paused),
        Call::Speed { speed } => {
            ensure!(
                (0.01..=1000.0).contains(&speed),
                "a speed is from 0.01 to 1000"
            );
            session.pace.speed = speed;
        }
        Call::Faster { notches } => {
            let speed = session.pace.speed * 2_f64.powi(notches.into());
            session.pace.speed = speed.clamp(0.25, 16.0);
        }
        Call::Step { ticks } => {
            let from = session.playtest()?.heading_for();
            session.seek(from.saturating_add_signed(ticks.into()))?;
        }
        Call::Seek { tick } => session.seek(tick)?,
        Call::Restart { scenario, seed } => {
            let seed = seed.map(|text| match text.trim() {
                "" => Ok(None),
                digits => digits.parse().map(Some),
            });
            let seed = seed.transpose().ok();
            let seed =
                seed.with_context(|| format!("a seed is a whole number up to {}", u64::MAX))?;
            session.restart(scenario, seed)?;
        }
        Call::Input(input) => drop(session.live()?.input(input)?),
        Call::Eval { source, unit } => {
            let results = session.live()?.input(Input::Eval { source, unit })?;
            let battle = session.playtest()?.timeline.battle();
            let shown = Vec::from_iter(results.items().iter().map(|it| literal(battle, it)));
            let value = (!shown.is_empty()).then(|| shown.join(", "));
            return Ok(json!({ "value": value, "printed": session.settle() }));
        }
        Call::Set { key, value } => session.live()?.set(&key, value.as_deref())?,
        Call::Compare { against } => {
            session.comparison = against.map(|it| session.live()?.compare(it)).transpose()?
        }
        Call::Watch { against, tick } => session.watch(against, tick)?,
        _ => {}
    }
    Ok(serde_json::Value::Null)
}
