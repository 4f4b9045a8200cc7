//! What `play` answers to the page.

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::Session;
use crate::tools::battle::Input;
use crate::tools::debug::handlers_in;
use crate::tools::game::Scenario;
use crate::tools::live::{Change, Live, wording};
use crate::tools::viewer::api::{self, Call};
use crate::tools::viewer::inspection;
use crate::tools::viewer::picture::{self, BattleFrame, Frame};
use crate::tools::views::Views;

/// The timeline has no room to tell more apart.
const MOST_MARKS: usize = 200;

/// Carries out a call, and gives its answer as JSON.
pub fn answer(session: &mut Session, call: Call) -> anyhow::Result<Vec<u8>> {
    let answer = match call {
        Call::Frame { revision, after } => {
            return Ok(serde_json::to_vec(&frame(session, revision, after))?);
        }
        Call::Debug(question) => session.ask_debugger(question)?,
        Call::Handlers(subject) => {
            let live = session.live()?;
            let (tick, clue) = live.course.chronicle.journal.clue(&subject)?;
            handlers_in(live, tick, &clue)?
        }
        Call::Notes {} => json!(session.notes.all()),
        Call::History {} => json!(session.course()?.timeline.history().samples()),
        Call::Panel(question) => {
            let extras = session.course()?.copy()?.extras();
            (extras.context("this game has no panel of its own")?).panel(&question)?
        }
        Call::Profile {} => {
            let battle = session.live()?.battle();
            inspection::profile(battle, battle.checksum())
        }
        Call::Comparison {} => {
            let comparison = session.comparison.as_mut();
            comparison.context("no replay is under way")?.poll()?
        }
        other => {
            let start = [session.tools.command.clone(), "play".to_owned()];
            let command = [&start, &session.args.packs.packs[..]].concat();
            let looked = match session.live.as_mut().map(|live| &mut live.course) {
                Some(it) => api::look(it.timeline.battle_mut(), &it.chronicle, &command, other)?,
                None => Err(other),
            };
            looked.or_else(|change| {
                let answer = match change {
                    Call::Set { .. } => session.editing(|it| carry_out(it, change)),
                    Call::Input(_) | Call::Eval { .. } | Call::Restart { .. } => {
                        session.debugging(|it| carry_out(it, change))
                    }
                    _ => carry_out(session, change),
                };
                session.settle();
                answer
            })?
        }
    };
    Ok(serde_json::to_vec(&answer)?)
}

fn carry_out(session: &mut Session, call: Call) -> anyhow::Result<Json> {
    if let Call::Step { .. } | Call::Seek { .. } | Call::Watch { .. } = call {
        session.debugger.release();
    }
    match call {
        Call::Pause {
            paused: None | Some(false),
        } if session.debugger.stopped_at().is_some() => {
            session.go_on()?;
        }
        Call::Pause { paused } => session.pace.paused = paused.unwrap_or(!session.pace.paused),
        Call::Speed { speed } => {
            ensure!(
                (0.01..=1000.0).contains(&speed),
                "a speed is from 0.01 to 1000"
            );
            session.pace.speed = speed;
        }
        Call::Faster { notches } => {
            let speed = libm::scalbn(session.pace.speed, notches.into());
            session.pace.speed = speed.clamp(0.25, 16.0);
        }
        Call::Step { ticks } => {
            let from = session.course()?.heading_for();
            session.seek(from.saturating_add_signed(ticks.into()))?;
            session.is_stepping_on = ticks > 0;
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
        Call::Input(order) if order["input"] == "eval" => {
            let source = order["source"]
                .as_str()
                .context("a line needs a `source`")?;
            let (source, unit) = (source.to_owned(), Option::deserialize(&order["unit"])?);
            session.live()?.input(Input::Eval { source, unit })?;
        }
        Call::Input(order) => drop(session.live()?.input(Input::Order(order))?),
        Call::Eval { source, unit } => {
            let live = session.live()?;
            let results = live.input(Input::Eval { source, unit })?;
            let value = api::results(live.battle().runtime(), &results);
            return Ok(json!({ "value": value, "printed": session.settle() }));
        }
        Call::Set { key, value } => session.live()?.set(&key, value.as_deref())?,
        Call::Compare { against } => {
            session.comparison = against.map(|it| session.live()?.compare(it)).transpose()?
        }
        Call::Watch { against, tick } => session.watch(against, tick)?,
        _ => _ = session.live()?,
    }
    Ok(Json::Null)
}

/// `revision` is that of the page's last frame, and `after` its cursor into the effects.
fn frame(session: &Session, revision: Option<u64>, after: Option<u64>) -> Frame<'_> {
    let live = session.live.as_ref();
    let lacks_setup = revision < Some(session.setup.1);
    Frame {
        revision: session.revision,
        last_note: session.notes.last_id(),
        paused: session.pace.paused,
        stopped: session.debugger.stopped_at().is_some(),
        speed: session.pace.speed,
        broken: &session.broken,
        setup: live.filter(|_| lacks_setup).map(|it| setup(session, it)),
        battle: live.map(|live| {
            let (course, battle) = (&live.course, live.battle());
            let (earliest, latest) = course.timeline.span();
            BattleFrame {
                earliest,
                latest,
                seeking: course.is_seeking(),
                outcome: wording::outcome(battle),
                greatest: course.timeline.history().greatest(),
                ..BattleFrame::new(battle, &course.chronicle, after)
            }
        }),
    }
}

fn setup(session: &Session, live: &Live) -> Json {
    let (battle, recording) = (live.battle(), live.course.timeline.recording());
    let marks = recording
        .entries
        .iter()
        .rev()
        .take(MOST_MARKS)
        .map(|entry| {
            let edit = !matches!(entry.change, Change::Input(_));
            json!({ "tick": entry.tick, "label": entry.label, "edit": edit })
        });
    // Their colours hold in the other scenarios.
    let default = Scenario::find(&live.latest().packs, None).map(|it| it.data.to_value());
    let usual = default.iter().flat_map(|it| it.get("house").items());
    let usual = usual.filter_map(|house| house.get("name").as_text());
    let own = json!({
        "game": session.tools.game.name,
        "driven": true,
        "inputs": battle.orders(),
        "battle": session.battles,
        "edited": live.is_edited(),
        "scenarios": session.scenarios(),
        "scenario": live.scenario(),
        "version": live.version,
        "usual_houses": Json::from_iter(usual),
        "seed": recording.seed.to_string(),
        "length": battle.books().last_tick(),
        "marks": Json::from_iter(marks),
    });
    picture::setup(battle, &live.latest().packs, own)
}
