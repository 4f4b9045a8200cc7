//! A frame: all that the page needs to draw the battle as it is now.
//!
//! It is whole in itself, so the page can miss any number. Units are rows and not objects, because
//! thousands of them are sent fifteen times a second.

use std::collections::HashMap;

use brevet::{Diagnostic, HouseId, UnitId};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::edition::Edition;
use super::effects::{Effect, look};
use super::playtest::Playtest;
use super::session::Session;
use super::timeline::Change;
use super::wording::{self, type_name};
use crate::arena::{Battle, Kind, MapView, Scenario, TICKS_PER_SECOND, UnitData};

/// The timeline has no room to tell more apart.
const MOST_MARKS: usize = 200;

#[derive(Serialize)]
struct Frame<'a> {
    revision: u64,
    last_note: u64,
    paused: bool,
    speed: f64,
    broken: &'a [Diagnostic],
    setup: Option<Json>,
    battle: Option<BattleFrame<'a>>,
}

#[derive(Serialize)]
struct BattleFrame<'a> {
    tick: u64,
    earliest: u64,
    latest: u64,
    seeking: bool,
    outcome: Option<String>,
    houses: Vec<Json>,
    /// The greatest army value so far.
    greatest: i64,
    map: MapView,
    units: Vec<UnitRow<'a>>,
    shots: Vec<(f32, f32, f32, f32, f32, &'static str)>,
    effects: Vec<&'a Effect>,
    cursor: u64,
}

/// See `UnitRow` in `page/types.js`.
type UnitRow<'a> = (
    UnitId,
    usize,
    HouseId,
    f32,
    f32,
    f32,
    u32,
    bool,
    Option<UnitId>,
    u32,
    Vec<&'a str>,
);

/// `revision` is that of the page's last frame, and `after` its cursor into the effects.
pub fn frame(
    session: &Session,
    revision: Option<u64>,
    after: Option<u64>,
) -> anyhow::Result<Vec<u8>> {
    let lacks_setup = revision < Some(session.setup_revision());
    Ok(serde_json::to_vec(&Frame {
        revision: session.revision(),
        last_note: session.notes.last_id(),
        paused: session.pace.paused,
        speed: session.pace.speed,
        broken: &session.broken,
        setup: lacks_setup.then(|| setup(session)).flatten(),
        battle: session
            .view()
            .map(|live| battle_frame(&live.playtest, after)),
    })?)
}

fn battle_frame(playtest: &Playtest, after: Option<u64>) -> BattleFrame<'_> {
    let battle = playtest.timeline.battle();
    let (earliest, latest) = playtest.timeline.span();
    let (effects, cursor) = playtest.effects.since(after, battle.tick());
    let houses = battle.houses().into_iter();
    let houses = houses
        .map(|it| json!({ "credits": it.credits, "units": it.units, "value": it.army_value }));
    let shots = battle.shots().map(|shot| {
        let weapon = battle.data().weapons.get(&*shot.weapon);
        let speed =
            weapon.and_then(|it| it.projectile_speed).unwrap_or(0.0) / f64::from(TICKS_PER_SECOND);
        let [x, y, to_x, to_y, speed] =
            [shot.at[0], shot.at[1], shot.to[0], shot.to[1], speed].map(|it| it as f32);
        (x, y, to_x, to_y, speed, look(battle.data(), &shot.weapon))
    });
    BattleFrame {
        tick: battle.tick(),
        earliest,
        latest,
        seeking: playtest.is_seeking(),
        outcome: wording::outcome(battle),
        houses: houses.collect(),
        greatest: playtest.timeline.history().greatest(),
        map: battle.map(),
        units: unit_rows(battle),
        shots: shots.collect(),
        effects,
        cursor,
    }
}

fn unit_rows(battle: &Battle) -> Vec<UnitRow<'_>> {
    let types: HashMap<_, _> = battle
        .data()
        .units
        .keys()
        .map(String::as_str)
        .zip(0..)
        .collect();
    let (riders, afield): (Vec<_>, Vec<_>) = battle.units().partition(|it| it.transport.is_some());
    let mut passengers = HashMap::new();
    for transport in riders.iter().filter_map(|it| it.transport) {
        *passengers.entry(transport).or_insert(0) += 1;
    }
    let rows = afield.into_iter().map(|unit| {
        (
            unit.id,
            types[&*unit.type_id],
            unit.house,
            unit.at[0] as f32,
            unit.at[1] as f32,
            unit.hp as f32 / unit.max_hp as f32,
            unit.rank,
            unit.airborne,
            unit.target,
            passengers.get(&unit.id).copied().unwrap_or(0),
            battle.runtime().statuses(unit.id),
        )
    });
    rows.collect()
}

/// What changes only with a restart, an edit or an input.
fn setup(session: &Session) -> Option<Json> {
    let live = session.view()?;
    let (playtest, latest) = (&live.playtest, live.latest());
    let (battle, recording) = (playtest.timeline.battle(), playtest.timeline.recording());
    let packs = latest.packs.iter();
    let packs =
        packs.map(|it| json!({ "name": it.name(), "version": it.version(), "root": it.is_root() }));
    let houses = battle
        .houses()
        .into_iter()
        .map(|it| json!({ "name": it.name, "faction": it.faction }));
    let types = battle
        .data()
        .units
        .iter()
        .map(|(id, data)| unit_type(battle, id, data));
    let marks = recording
        .entries
        .iter()
        .rev()
        .take(MOST_MARKS)
        .map(|entry| {
            let edit = !matches!(entry.change, Change::Input(_));
            json!({ "tick": entry.tick, "label": entry.label, "edit": edit })
        });
    Some(json!({
        "battle": session.battles(),
        "edited": live.is_edited(),
        "packs": Json::from_iter(packs),
        "scenarios": session.scenarios(),
        "scenario": live.scenario(),
        "version": live.version,
        "usual_houses": usual_houses(latest),
        "seed": recording.seed.to_string(),
        "length": battle.last_tick(),
        "houses": Json::from_iter(houses),
        "types": Json::from_iter(types),
        "marks": Json::from_iter(marks),
    }))
}

/// Those of the default scenario, whose colours hold in the others.
fn usual_houses(edition: &Edition) -> Vec<String> {
    let houses = Scenario::find(&edition.packs, None).map(|it| it.house);
    houses.into_iter().flatten().map(|it| it.name).collect()
}

fn unit_type(battle: &Battle, id: &str, data: &UnitData) -> Json {
    let weapon = data.primary.as_ref().or(data.secondary.as_ref());
    let burst = weapon
        .and_then(|it| battle.data().weapons.get(it))
        .map(|it| it.burst);
    // A sturdier type of a kind is drawn a little larger.
    let bulk = (data.hp as f64 / 400.0).powf(0.2).clamp(0.8, 1.2);
    let radius = match data.kind {
        Kind::Infantry => 0.25,
        Kind::Vehicle | Kind::Aircraft => 0.48 * bulk,
        Kind::Ship => 0.7 * bulk,
        Kind::Structure if weapon.is_some() => 0.65,
        Kind::Structure => 0.95,
    };
    json!({
        "id": id,
        "name": type_name(battle, id),
        "kind": data.kind,
        "radius": data.radius.unwrap_or(radius).max(0.15),
        "look": weapon.map(|it| look(battle.data(), it)),
        "burst": data.burst.or(burst).unwrap_or(1),
        "hovers": data.kind == Kind::Aircraft && !data.circles,
        "gathers": data.capacity > 0,
        "outfit": data.props.get("outfit").and_then(Json::as_str),
        "tier": data.props.get("tier").and_then(Json::as_u64),
    })
}
