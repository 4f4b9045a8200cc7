//! The calls that the page makes. `page/types.js` and the panels describe the answers.

use anyhow::bail;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{inspection, knobs};
use crate::tools::debug::Question;
use crate::tools::game::Host;
use crate::tools::live::{Baseline, Chronicle, Search, Subject};
use crate::tools::views::Views;
use crate::tools::words::literal;
use crate::{Runtime, UnitId, Value};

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
    /// The traces of the calls behind it.
    Handlers(Subject),
    Debug(Question),
    /// The debugger's, for a client that knows this revision.
    News {
        client: String,
        revision: Option<u64>,
    },
    Unit {
        id: UnitId,
    },
    Rules {},
    Houses {},
    Veterans {},
    /// For a panel of the game's own.
    Panel(Json),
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
    Input(Json),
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

/// Answers a call that only looks at a match, or else gives it back. `command` is the words that
/// started the match, if a command did.
pub fn look(
    battle: &mut dyn Host,
    chronicle: &Chronicle,
    command: &[String],
    call: Call,
) -> anyhow::Result<Result<Json, Call>> {
    Ok(Ok(match call {
        Call::Events(search) => chronicle.journal.search(battle.runtime(), &search),
        Call::Event { id } => chronicle.journal.detail(battle.runtime(), id)?,
        Call::Unit { id } => inspection::unit(battle, id),
        Call::Veterans {} => inspection::veterans(battle, chronicle),
        Call::Rules {} => inspection::rules(battle),
        Call::Houses {} => inspection::houses(battle),
        Call::Knobs {} => knobs::list(battle, command),
        other => return Ok(Err(other)),
    }))
}

/// The results of a console's line, as it shows them.
pub fn results(runtime: &Runtime, results: &[Value]) -> Option<String> {
    let shown = Vec::from_iter(results.iter().map(|it| literal(runtime, it)));
    (!shown.is_empty()).then(|| shown.join(", "))
}
