//! What a battle has to show beyond what scripts can read: owned copies, in cells.

use std::sync::Arc;

use brevet::{HouseId, Runtime};
use serde::Serialize;

use super::Battle;
use super::journal::ImpactView;
use crate::arena::data::Data;
use crate::arena::figures::rounds;
use crate::arena::geometry::cells;
use crate::arena::parts::House;
use crate::arena::world::Outcome;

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

    pub fn house(&self, house: HouseId) -> Option<&House> {
        Some(&self.world[self.world.find_house(house).ok()?])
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
