//! A player's inputs. One that cannot act is refused with its reason, and changes nothing.

use std::sync::Arc;

use brevet::{Error, HouseId, UnitId};

use super::Battle;
use super::input::Input;
use super::spawning::Spawn;
use crate::arena::data::Movement;
use crate::arena::queries::{check_has_build, check_queue_has_room, require};

impl Battle {
    /// Like [`apply`](Self::apply), but also refuses an input that would come to nothing.
    pub fn submit(&mut self, input: &Input) -> Result<(), Error> {
        self.check_input(input)?;
        if matches!(input, Input::Spawn(_)) {
            return self.apply(input);
        }
        // Only trying shows whether a script cancels it, and that script may change its own state.
        let (before, checksum) = (self.snapshot(), self.checksum());
        let mark = self.journal.mark();
        let took_effect = self.intervene(input);
        let refusal = match took_effect {
            Ok(false) => Some(self.cancellation()),
            _ => None,
        };
        self.finish();
        // A cast may do no more than draw or print.
        let is_idle = || !matches!(input, Input::Cast { .. }) && self.checksum() == checksum;
        let refusal = refusal.or_else(|| is_idle().then(|| why_no_change(input)));
        if refusal.is_some() || took_effect.is_err() {
            self.restore(before)?;
            self.journal.forget_events(mark);
        }
        took_effect?;
        refusal.map_or(Ok(()), |reason| Err(Error::Usage(reason)))
    }

    /// Who cancelled the last event. Only a battle that is tracing knows.
    fn cancellation(&self) -> String {
        let mut changes = self.rt.amendments().iter();
        match changes.find(|it| it.field == "cancelled") {
            Some(change) => format!("`{}` forbids it, at {}", change.bonus, change.location),
            None => "a script forbids it".to_owned(),
        }
    }

    fn check_input(&self, input: &Input) -> Result<(), Error> {
        let find = |unit| self.world.find_unit(unit).map(|slot| self.get(slot));
        let house = |id| self.world.find_house(id).map(|id| &self.world[id]);
        match *input {
            Input::Spawn(ref spawn) => self.check_ground(spawn)?,
            Input::SetHp { unit, hp } => {
                let (unit, most) = (find(unit)?, find(unit)?.max_hp());
                unit.require(hp <= most, format_args!("has at most {most} HP"))?;
            }
            Input::Move { unit, .. } => {
                let unit = find(unit)?;
                unit.check_mobile()?;
                unit.require(unit.speed() != 0.0, "has a speed of 0")?;
            }
            Input::Attack { unit, target } => {
                let (unit, target) = (find(unit)?, find(target)?);
                unit.check_attack(&target)?;
                unit.check_would_fire(&target)?;
            }
            Input::Chronoshift { unit, .. } => find(unit)?.check_mobile()?,
            Input::Sell { unit } => {
                let unit = find(unit)?;
                unit.require(!unit.being_sold, "is being sold already")?;
            }
            Input::Build { house: id, .. } => check_queue_has_room(house(id)?)?,
            Input::Hold { house: id, .. } | Input::Cancel { house: id } => {
                check_has_build(house(id)?)?;
            }
            Input::FireSale { house: id } => {
                let reason = format!("{} has no structure to sell", house(id)?.name);
                require(self.world.structures(id).next().is_some(), reason)?;
            }
            Input::SetRank { .. } | Input::Cast { .. } => {}
        }
        Ok(())
    }

    /// Whether a new unit could stand where it is put.
    fn check_ground(&self, spawn: &Spawn) -> Result<(), Error> {
        let (world, types) = (&self.world, &self.world.specs.types);
        let spec = &types[world.specs.find_type(&spawn.type_id)?];
        let Some(at) = spawn.at.filter(|_| spawn.inside.is_none()) else {
            return Ok(());
        };
        let is_wet = world.terrain().is_water(world.find_point(at)?);
        let mut ships = types.iter().filter(|it| it.movement == Movement::Water);
        let is_shipyard = ships.any(|it| spec.produces.include(it));
        let problem = match spec.movement {
            Movement::Water if world.water().is_empty() => "water, and this map has none",
            Movement::Water if !is_wet => "water, and that is land",
            Movement::Land | Movement::Fixed if is_wet && !is_shipyard => "land, and that is water",
            _ => return Ok(()),
        };
        Err(Error::Usage(format!("{} needs {problem}", spec.name())))
    }

    /// Each buildable type, with those of its `prerequisites` that a house does not meet.
    pub fn prerequisites_lacking(&self, house: HouseId) -> Vec<(Arc<str>, Vec<&str>)> {
        let types = self.world.prerequisites_lacking(house).into_iter();
        types.map(|(it, unmet)| (it.id.clone(), unmet)).collect()
    }

    /// Its structures that are not yet being sold, oldest first.
    pub fn structures_of(&self, house: HouseId) -> Vec<UnitId> {
        let slots = self.world.structures(house);
        slots.map(|slot| self.world[slot].id).collect()
    }
}

/// Why an input changed nothing, though nothing stood in its way.
fn why_no_change(input: &Input) -> String {
    match input {
        Input::SetRank { rank, .. } => format!("it has rank {rank} already"),
        Input::SetHp { hp, .. } => format!("it has {hp} HP already"),
        Input::Hold { held: true, .. } => "the build is on hold already".to_owned(),
        Input::Hold { .. } => "the build is not on hold".to_owned(),
        Input::FireSale { .. } => "a fire sale would spare every structure".to_owned(),
        _ => "it has that order already".to_owned(),
    }
}
