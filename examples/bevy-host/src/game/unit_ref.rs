//! A unit, to look at from outside a system.

use brevet::UnitId;

use super::{Aboard, Cargo, Field, Figures, Fuel, Gun, Health, Position, Route, Unit};

#[derive(Clone, Copy)]
pub struct UnitRef<'a> {
    field: &'a Field,
    pub unit: &'a Unit,
    pub figures: &'a Figures,
    pub at: &'a Position,
    pub health: &'a Health,
    pub fuel: &'a Fuel,
    pub gun: &'a Gun,
    pub cargo: &'a Cargo,
    pub route: Option<&'a Route>,
    pub aboard: Option<&'a Aboard>,
}

impl Field {
    pub fn unit(&self, id: UnitId) -> Option<UnitRef<'_>> {
        let entity = self.world.entity(self.entity(id)?);
        Some(UnitRef {
            field: self,
            unit: entity.get()?,
            figures: entity.get()?,
            at: entity.get()?,
            health: entity.get()?,
            fuel: entity.get()?,
            gun: entity.get()?,
            cargo: entity.get()?,
            route: entity.get(),
            aboard: entity.get(),
        })
    }
}

impl UnitRef<'_> {
    pub fn distance(self, to: UnitId) -> Option<f64> {
        Some(self.at.distance(*self.field.get(to)?))
    }

    /// Those within a distance that are not passengers.
    pub fn near(self, cells: f64) -> impl Iterator<Item = UnitId> {
        let is_near = move |id| self.distance(id).is_some_and(|gap| gap <= cells);
        let units = self.field.units();
        units.filter(move |id| self.field.get::<Aboard>(*id).is_none() && is_near(*id))
    }

    pub fn passengers(self) -> impl Iterator<Item = UnitId> {
        let units = self.field.units();
        units.filter(move |id| self.field.get(*id) == Some(&Aboard(self.unit.id)))
    }
}
