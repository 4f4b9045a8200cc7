//! A frame: all that the page needs to draw the battle as it is now.
//!
//! It is whole in itself, so the page can miss any number. Units are rows and not objects, because
//! thousands of them are sent fifteen times a second.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::tools::game::{Host, JsonMap};
use crate::tools::live::{Chronicle, Effect};
use crate::tools::views::Views;
use crate::{Diagnostic, Drawing, HouseId, Packs, UnitId, UnitType};

/// In a game with no positions, each house's units stand in rows of this many, two cells apart.
const PARADE_WIDTH: usize = 12;

#[derive(Serialize)]
pub struct Frame<'a> {
    pub revision: u64,
    pub last_note: u64,
    pub paused: bool,
    /// Whether the debugger has stopped in a script.
    pub stopped: bool,
    pub speed: f64,
    pub broken: &'a [Diagnostic],
    pub setup: Option<Json>,
    pub battle: Option<BattleFrame<'a>>,
}

#[derive(Serialize)]
pub struct BattleFrame<'a> {
    /// First, so that none of the game's keys can stand for one of the others.
    #[serde(flatten)]
    pub scenery: JsonMap,
    pub tick: u64,
    pub earliest: u64,
    pub latest: u64,
    pub seeking: bool,
    pub outcome: Option<String>,
    pub houses: Vec<Json>,
    /// The greatest army value so far.
    pub greatest: f64,
    pub units: Vec<UnitRow<'a>>,
    pub drawings: Vec<Drawing>,
    pub effects: Vec<&'a Effect>,
    pub cursor: u64,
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
    Vec<(String, f32)>,
);

impl<'a> BattleFrame<'a> {
    /// Of a match with no timeline. `after` is the page's cursor into the effects.
    pub fn new(battle: &'a dyn Host, chronicle: &'a Chronicle, after: Option<u64>) -> Self {
        let tick = battle.tick();
        let (effects, cursor) = chronicle.effects.since(after, tick);
        let houses = battle.houses().into_iter();
        let houses = houses
            .map(|it| json!({ "credits": it.credits, "units": it.units, "value": it.army_value }));
        let mut scenery = battle.looks().scenery();
        let size = ["world.width", "world.height"].map(|it| battle.field(it, &[]).as_number());
        if let [Some(width), Some(height)] = size {
            (scenery.entry("map")).or_insert_with(|| json!({ "size": [width, height] }));
        }
        Self {
            scenery,
            tick,
            earliest: tick,
            latest: tick,
            seeking: false,
            outcome: None,
            houses: houses.collect(),
            greatest: 0.0,
            units: unit_rows(battle),
            drawings: battle.runtime().drawings(battle.parts().1),
            effects,
            cursor,
        }
    }
}

/// In the order of their ids.
fn types(battle: &dyn Host) -> Vec<&UnitType> {
    let mut types = Vec::from_iter(battle.runtime().program().unit_types());
    types.sort_by_key(|it| &it.id);
    types
}

fn unit_rows(battle: &dyn Host) -> Vec<UnitRow<'_>> {
    let types: HashMap<_, _> = (types(battle).iter().map(|it| &*it.id)).zip(0..).collect();
    let units = battle.units().into_iter();
    let (riders, mut afield): (Vec<_>, Vec<_>) = units.partition(|it| !it.on_map);
    let mut passengers = HashMap::new();
    for transport in riders.iter().filter_map(|it| it.transport) {
        *passengers.entry(transport).or_insert(0) += 1;
    }
    let mut unplaced = Vec::from_iter(afield.iter_mut().filter(|it| it.at.is_none()));
    unplaced.sort_by_key(|it| it.house);
    let houses = unplaced.chunk_by_mut(|a, b| a.house == b.house);
    for (row, units) in houses
        .flat_map(|it| it.chunks_mut(PARADE_WIDTH))
        .enumerate()
    {
        for (column, unit) in units.iter_mut().enumerate() {
            unit.at = Some([column, row + unit.house.0 as usize].map(|it| 2.0 * it as f64));
        }
    }
    let rows = afield.into_iter().map(|unit| {
        let [x, y] = unit.at.unwrap_or_default();
        (
            unit.id,
            types[&*unit.type_id],
            unit.house,
            x as f32,
            y as f32,
            unit.hp as f32 / unit.max_hp as f32,
            unit.rank,
            unit.airborne,
            unit.target,
            passengers.get(&unit.id).copied().unwrap_or(0),
            battle.runtime().statuses(unit.id),
            (battle.runtime().meters(unit.id).into_iter())
                .filter(|it| it.value > 0.0)
                .map(|it| (it.name, (it.value / it.max) as f32))
                .collect(),
        )
    });
    rows.collect()
}

/// What changes only with a restart, an edit or an input. The keys of `own` beat those here.
pub fn setup(battle: &dyn Host, packs: &Packs, own: Json) -> Json {
    let packs = packs.iter();
    let packs =
        packs.map(|it| json!({ "name": it.name(), "version": it.version(), "root": it.is_root() }));
    let houses = battle.houses().into_iter();
    let houses = houses.map(|it| json!({ "name": it.name, "faction": it.faction }));
    let types = types(battle).into_iter().map(|it| unit_type(battle, it));
    let mut setup = json!({
        "ticks_per_second": battle.rate(),
        "driven": false,
        "read_only": false,
        "inputs": [],
        "edited": false,
        "packs": Json::from_iter(packs),
        "scenarios": [],
        "scenario": "",
        "usual_houses": [],
        "seed": "",
        "length": null,
        "houses": Json::from_iter(houses),
        "types": Json::from_iter(types),
        "marks": [],
    });
    for (key, value) in own.as_object().into_iter().flatten() {
        setup[key] = value.clone();
    }
    setup
}

fn unit_type(battle: &dyn Host, unit_type: &UnitType) -> Json {
    // A sturdier type of a kind is drawn a little larger.
    let bulk = libm::pow(unit_type.max_hp as f64 / 400.0, 0.2).clamp(0.8, 1.2);
    let radius = match &*unit_type.kind {
        "infantry" => 0.25,
        "prop" => 0.3,
        "ship" => 0.7 * bulk,
        "structure" => 0.95,
        _ => 0.48 * bulk,
    };
    let mut drawn = json!({
        "id": unit_type.id,
        "name": unit_type.name,
        "kind": unit_type.kind,
        "radius": radius,
        "look": null,
        "burst": 1,
        "hovers": false,
        "gathers": false,
        "outfit": unit_type.props.get("outfit").as_text(),
        "tier": unit_type.props.get("tier").as_whole(),
    });
    for (key, value) in battle.looks().appearance(&unit_type.id) {
        drawn[key] = value;
    }
    drawn
}
