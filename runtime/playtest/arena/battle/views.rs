//! A battle as the commands and the viewer read it: owned copies, in cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use brevet::{HouseId, Runtime, UnitId};
use serde::Serialize;

use super::Battle;
use super::journal::ImpactView;
use crate::arena::data::Data;
use crate::arena::figures::rounds;
use crate::arena::geometry::cells;
use crate::arena::parts::{Build, Tally};
use crate::arena::scenario::Stance;
use crate::arena::world::Outcome;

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
        (0..self.world.units().len()).map(|slot| self.view(slot))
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
        let (unit, spec) = (self.get(slot), self.world.spec(slot));
        UnitView {
            id: unit.id,
            name: unit.name.clone(),
            type_id: unit.type_id.clone(),
            kind: spec.data.kind.name(),
            house: unit.house,
            at: unit.position().to_cells(),
            radius: cells(spec.radius),
            hp: unit.hp,
            max_hp: unit.max_hp(),
            xp: self.rt.xp(unit.id),
            rank: self.rt.rank(unit.id),
            ammo: unit.ammo().map(rounds),
            max_ammo: spec.data.ammo,
            load: rounds(unit.load),
            target: unit.living_target(),
            transport: unit.transport(),
            docked_at: unit.living_dock(),
            airborne: unit.is_airborne(),
            moving: unit.motion.moving,
            stance: unit.intent.stance,
            order: unit.intent.order_name(),
        }
    }

    pub fn houses(&self) -> Vec<HouseView> {
        let world = &self.world;
        let mut values = vec![0; world.house_ids().len()];
        for (slot, unit) in world.units().iter().enumerate() {
            let cost = world.spec(slot).data.cost.max(0);
            values[unit.house.0 as usize] += cost * unit.hp / self.get(slot).max_hp();
        }
        let view = |(id, army_value): (HouseId, i64)| {
            let house = &world[id];
            HouseView {
                id,
                name: house.name.clone(),
                faction: house.faction.clone(),
                credits: house.credits(),
                computer: house.computer,
                neutral: house.neutral,
                defeated: world.is_beaten(id),
                at: world.base(id).to_cells(),
                units: world.unit_count(id),
                army_value,
                queue: house.queue().iter().cloned().collect(),
                total: house.tallies.total(),
                types: house.tallies.by_type().clone(),
            }
        };
        world.house_ids().zip(values).map(view).collect()
    }

    /// A house by its name, in any letter case.
    pub fn house_named(&self, name: &str) -> Option<HouseId> {
        self.world.house_named(name)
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
        self.journal.impacts()
    }

    pub fn map(&self) -> MapView {
        let state = &self.world.state;
        let water = self.world.water().iter().map(|rect| {
            let ([x, y], [width, height]) = (rect.min.to_cells(), (rect.max - rect.min).to_cells());
            [x, y, width, height]
        });
        let fields = state.fields.all().iter().map(|field| FieldView {
            at: field.at.to_cells(),
            radius: cells(field.radius),
            ore: rounds(field.ore),
        });
        let mines = state.mines.iter().map(|mine| MineView {
            at: mine.at.to_cells(),
            house: mine.layer.house,
        });
        MapView {
            size: self.world.size(),
            water: water.collect(),
            fields: fields.collect(),
            mines: mines.collect(),
        }
    }
}
