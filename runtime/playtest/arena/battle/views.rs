//! A battle as the commands and the viewer read it: owned copies, in cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use brevet::{HouseId, Runtime, UnitId, Value};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::Battle;
use crate::arena::data::Data;
use crate::arena::geometry::{Point, cells};
use crate::arena::state::{Build, Outcome, Stance, Strike, Tally};
use crate::arena::world::rounds;

#[derive(Clone, Debug, Serialize)]
pub struct UnitView {
    pub id: UnitId,
    pub name: Option<Arc<str>>,
    #[serde(rename = "type")]
    pub type_id: Arc<str>,
    pub kind: &'static str,
    pub house: HouseId,
    pub at: [f64; 2],
    pub radius: f64,
    pub hp: i64,
    pub max_hp: i64,
    pub xp: i64,
    pub rank: u32,
    pub ammo: Option<i64>,
    pub max_ammo: Option<i64>,
    pub load: i64,
    pub target: Option<UnitId>,
    pub transport: Option<UnitId>,
    pub docked_at: Option<UnitId>,
    pub airborne: bool,
    pub moving: bool,
    pub stance: Stance,
    pub order: Option<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HouseView {
    pub id: HouseId,
    pub name: String,
    pub faction: Option<String>,
    pub credits: i64,
    pub computer: bool,
    pub neutral: bool,
    pub defeated: bool,
    /// Its base.
    pub at: [f64; 2],
    pub units: usize,
    /// The cost of its living units, each by its share of health.
    pub army_value: i64,
    pub queue: Vec<Build>,
    pub total: Tally,
    pub types: BTreeMap<Arc<str>, Tally>,
}

/// A shot in flight.
#[derive(Clone, Debug, Serialize)]
pub struct ShotView {
    pub weapon: Arc<str>,
    pub at: [f64; 2],
    pub to: [f64; 2],
}

/// A shot or a blast that landed in the last tick.
#[derive(Clone, Debug, Serialize)]
pub struct ImpactView {
    pub weapon: Option<Arc<str>>,
    pub from: [f64; 2],
    pub at: [f64; 2],
    pub radius: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct MapView {
    pub size: [f64; 2],
    /// Each as x, y, width and height.
    pub water: Vec<[f64; 4]>,
    pub fields: Vec<FieldView>,
    pub mines: Vec<MineView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FieldView {
    pub at: [f64; 2],
    pub radius: f64,
    pub ore: i64,
}

#[derive(Clone, Debug, Serialize)]
pub struct MineView {
    pub at: [f64; 2],
    pub house: HouseId,
}

impl Battle {
    pub fn tick(&self) -> u64 {
        self.rt.tick()
    }

    /// The tick at which time is up; `None` if the battle never ends.
    pub fn last_tick(&self) -> Option<u64> {
        self.world.state.last_tick
    }

    pub fn seed(&self) -> u64 {
        self.world.state.seed
    }

    pub fn scenario_name(&self) -> &str {
        &self.world.state.scenario
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.world.state.outcome.as_ref()
    }

    pub fn runtime(&self) -> &Runtime {
        &self.rt
    }

    pub fn data(&self) -> &Data {
        &self.world.specs.data
    }

    /// The living units, oldest first.
    pub fn units(&self) -> impl Iterator<Item = UnitView> {
        (0..self.world.state.units.len()).map(|slot| self.view(slot))
    }

    pub fn unit(&self, unit: UnitId) -> Option<UnitView> {
        self.world.alive(unit).map(|slot| self.view(slot))
    }

    /// A unit's type id, even if it has died; empty once it is forgotten.
    pub fn type_of(&self, unit: UnitId) -> Arc<str> {
        self.rt.type_of(unit).unwrap_or_default().into()
    }

    /// A unit's owner, even if it has died; the first house once it is forgotten.
    pub fn house_of(&self, unit: UnitId) -> HouseId {
        self.rt.house_of(unit).unwrap_or(HouseId(0))
    }

    pub fn unit_count(&self) -> usize {
        self.world.living()
    }

    fn view(&self, slot: usize) -> UnitView {
        let (world, unit, spec) = (&self.world, &self.world[slot], self.world.spec(slot));
        let if_alive = |other: Option<UnitId>| other.filter(|other| world.alive(*other).is_some());
        UnitView {
            id: unit.id,
            name: unit.name.clone(),
            type_id: unit.type_id.clone(),
            kind: spec.data.kind.name(),
            house: unit.house,
            at: world.position(slot).to_cells(),
            radius: cells(spec.radius),
            hp: unit.hp,
            max_hp: world.max_hp(&self.rt, slot),
            xp: self.rt.xp(unit.id),
            rank: self.rt.rank(unit.id),
            ammo: world.ammo(slot).map(rounds),
            max_ammo: spec.data.ammo,
            load: rounds(unit.load),
            target: if_alive(unit.mind.target),
            transport: unit.transport,
            docked_at: if_alive(unit.dock),
            airborne: world.is_airborne(slot),
            moving: unit.legs.moving,
            stance: unit.mind.stance,
            order: unit.mind.order_name(),
        }
    }

    pub fn houses(&self) -> Vec<HouseView> {
        let world = &self.world;
        let mut values = vec![0; world.state.houses.len()];
        for (slot, unit) in world.state.units.iter().enumerate() {
            let cost = world.spec(slot).data.cost.max(0);
            values[unit.house.0 as usize] += cost * unit.hp / world.max_hp(&self.rt, slot);
        }
        let view = |(id, army_value): (HouseId, i64)| {
            let house = &world[id];
            HouseView {
                id,
                name: house.name.clone(),
                faction: house.faction.clone(),
                credits: house.credits,
                computer: house.computer,
                neutral: house.neutral,
                defeated: world.is_beaten(id),
                at: world.base(id).to_cells(),
                units: world.roster(id).units,
                army_value,
                queue: house.queue.iter().cloned().collect(),
                total: house.tallies.values().fold(Tally::default(), sum),
                types: house.tallies.clone(),
            }
        };
        world.house_ids().zip(values).map(view).collect()
    }

    /// A house by its name, in any letter case.
    pub fn house_named(&self, name: &str) -> Option<HouseId> {
        let name = name.to_lowercase();
        self.world
            .house_ids()
            .find(|house| self.world[*house].name.to_lowercase() == name)
    }

    pub fn shots(&self) -> impl Iterator<Item = ShotView> {
        self.world.state.shots.iter().filter_map(|shot| {
            Some(ShotView {
                weapon: shot.strike.weapon.clone()?,
                at: shot.at.to_cells(),
                to: shot.to.to_cells(),
            })
        })
    }

    /// What landed in the last tick, if tracing.
    pub fn impacts(&self) -> &[ImpactView] {
        &self.impacts
    }

    pub(super) fn show_impact(
        &mut self,
        strike: &Strike,
        from: Point,
        at: Point,
        reach: Option<i32>,
    ) {
        if self.tracing {
            self.impacts.push(ImpactView {
                weapon: strike.weapon.clone(),
                from: from.to_cells(),
                at: at.to_cells(),
                radius: cells(reach.unwrap_or(0)),
            });
        }
    }

    pub fn map(&self) -> MapView {
        let state = &self.world.state;
        let water = state.water.iter().map(|rect| {
            let ([x, y], [width, height]) = (rect.min.to_cells(), (rect.max - rect.min).to_cells());
            [x, y, width, height]
        });
        let fields = state.fields.iter().map(|field| FieldView {
            at: field.at.to_cells(),
            radius: cells(field.radius),
            ore: rounds(field.ore),
        });
        let mines = state.mines.values();
        MapView {
            size: state.size.to_cells(),
            water: water.collect(),
            fields: fields.collect(),
            mines: mines
                .map(|it| MineView {
                    at: it.at.to_cells(),
                    house: it.layer.house,
                })
                .collect(),
        }
    }

    /// A script's value as plain JSON: units by id, houses by name, whole numbers without a point.
    pub fn json(&self, value: &Value) -> Json {
        match value {
            Value::Bool(flag) => json!(flag),
            Value::Number(number) if (*number as i64) as f64 == *number => json!(*number as i64),
            Value::Number(number) => json!(number),
            Value::Text(text) | Value::Type(text) => json!(text),
            Value::Unit(unit) => json!(unit),
            Value::House(house) if self.world.has_house(*house) => json!(self.world[*house].name),
            Value::List(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Table(table) => table
                .iter()
                .map(|(key, it)| (key.to_string(), self.json(it)))
                .collect(),
            _ => Json::Null,
        }
    }
}

fn sum(mut total: Tally, tally: &Tally) -> Tally {
    total.fielded = total
        .fielded
        .saturating_add(tally.fielded.saturating_sub(tally.replacements));
    total.kills = total.kills.saturating_add(tally.kills);
    total.losses = total.losses.saturating_add(tally.losses);
    total.damage = total.damage.saturating_add(tally.damage);
    total.promotions = total.promotions.saturating_add(tally.promotions);
    total.reached.resize(
        total.reached.len().max(tally.reached.len()),
        Default::default(),
    );
    for (sum, reached) in total.reached.iter_mut().zip(&tally.reached) {
        sum.units = sum.units.saturating_add(reached.units);
        sum.ticks = sum.ticks.saturating_add(reached.ticks);
    }
    total
}
