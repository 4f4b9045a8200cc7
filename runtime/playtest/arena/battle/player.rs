//! A player's inputs. One that cannot act is refused with its reason, and changes nothing.

use std::sync::Arc;

use brevet::{Error, HouseId, Notice, Progress, UnitId, Value};

use super::{Battle, Input, Spawn};
use crate::arena::data::Movement;

impl Battle {
    /// Like [`apply`](Self::apply), but also refuses an input that would come to nothing. For
    /// an `Eval` it gives a list of all the results.
    pub fn submit(&mut self, input: &Input) -> Result<Value, Error> {
        if let Some(reason) = self.objection(input)? {
            return Err(Error::Usage(reason));
        }
        match input {
            Input::Spawn(_) => return self.apply(input),
            Input::Eval { source, unit } => {
                let results = self.rt.eval_all(&self.world, source, *unit);
                self.finish();
                return results.map(Value::List);
            }
            _ => {}
        }
        // Only trying shows whether a script cancels it, and that script may change its own state.
        let (before, checksum) = (self.snapshot(), self.checksum());
        let mut records = self.take_records();
        let took_effect = self.intervene(input);
        let refusal = match took_effect {
            Ok(false) => Some(self.cancellation()),
            _ => None,
        };
        self.finish();
        let refusal = refusal.or_else(|| (self.checksum() == checksum).then(|| idle(input)));
        if refusal.is_some() {
            self.restore(before)?;
            let happened = |it: &Notice| matches!(it, Notice::Event { .. } | Notice::Acted { .. });
            self.records.retain(|it| !happened(&it.notice));
        }
        records.append(&mut self.records);
        self.records = records;
        took_effect?;
        refusal.map_or(Ok(Value::Nil), |reason| Err(Error::Usage(reason)))
    }

    /// Who cancelled the last event. Only a battle that is tracing knows.
    fn cancellation(&self) -> String {
        let mut changes = self.rt.amendments().iter();
        match changes.find(|it| it.field == "cancelled") {
            Some(change) => format!("`{}` forbids it, at {}", change.bonus, change.location),
            None => "a script forbids it".to_owned(),
        }
    }

    fn objection(&self, input: &Input) -> Result<Option<String>, Error> {
        Ok(match *input {
            Input::Spawn(ref spawn) => self.why_not_place(spawn)?,
            Input::SetHp { unit, hp } => {
                let slot = self.living(unit)?;
                let most = self.world.max_hp(&self.rt, slot);
                (hp > most).then(|| format!("{} has at most {most} HP", self.label(slot)))
            }
            Input::Move { unit, .. } => {
                let slot = self.living(unit)?;
                self.why_not_move(slot).or_else(|| {
                    (self.world.speed(&self.rt, slot) == 0.0)
                        .then(|| format!("{} has a speed of 0", self.label(slot)))
                })
            }
            Input::Attack { unit, target } => {
                let (slot, victim) = (self.living(unit)?, self.living(target)?);
                self.why_not_attack(slot, target)
                    .or_else(|| self.why_no_shot(slot, victim))
            }
            Input::Chronoshift { unit, .. } => self.why_not_move(self.living(unit)?),
            Input::Sell { unit } => self.why_not_sell(self.living(unit)?),
            Input::Build { house, .. } => self.why_not_build(self.present(house)?),
            Input::Hold { house, .. } | Input::Cancel { house } => {
                self.why_no_build(self.present(house)?)
            }
            Input::FireSale { house } => (self.structures_of(self.present(house)?).is_empty())
                .then(|| format!("{} has no structure to sell", self.world[house].name)),
            Input::SetRank { .. } | Input::Eval { .. } => None,
        })
    }

    /// Why a unit that would take an order to attack would then only stand there.
    fn why_no_shot(&self, slot: usize, victim: usize) -> Option<String> {
        let (world, name, other) = (&self.world, self.label(slot), self.label(victim));
        let weapon = &world.specs.weapons[world.best_weapon(&self.rt, slot, victim)?];
        let spec = world.spec(slot);
        let can_rearm = spec.data.reload.is_some()
            || world[slot].dock.is_some()
            || (world.nearest_structure(slot, |it| spec.docks.include(it))).is_some();
        let is_beyond =
            world[slot].at.distance(world[victim].at) > world.range(&self.rt, slot, weapon);
        if world.demolishes(slot, victim) {
            None
        } else if self.is_disarmed(slot) {
            Some(format!("{name} is disarmed, or has a `fire_rate` of 0"))
        } else if weapon.heals() && !self.is_hurt(victim) {
            Some(format!("{name} heals, and {other} is not hurt"))
        } else if !world.has_ammo(&self.rt, slot) && !can_rearm {
            Some(format!("{name} is out of ammo, with nowhere to rearm"))
        } else if is_beyond && world.speed(&self.rt, slot) == 0.0 {
            Some(format!(
                "{name} cannot move, and {other} is out of its range"
            ))
        } else {
            None
        }
    }

    fn why_not_place(&self, spawn: &Spawn) -> Result<Option<String>, Error> {
        let spec = &self.world.specs.types[self.type_called(&spawn.type_id)?];
        let Some(at) = spawn.at.filter(|_| spawn.inside.is_none()) else {
            return Ok(None);
        };
        let is_wet = self.world.terrain.is_water(self.point_on_map(at)?);
        let mut types = self.world.specs.types.iter();
        let is_shipyard =
            types.any(|it| it.movement == Movement::Water && spec.produces.include(it));
        let problem = match spec.movement {
            Movement::Water if self.world.state.water.is_empty() => {
                "needs water, and this map has none"
            }
            Movement::Water if !is_wet => "needs water, and that is land",
            Movement::Land | Movement::Fixed if is_wet && !is_shipyard => {
                "needs land, and that is water"
            }
            _ => return Ok(None),
        };
        let name = spec.data.name.as_deref().unwrap_or(&spec.id);
        Ok(Some(format!("{name} {problem}")))
    }

    /// A unit's way to its next promotion.
    pub fn progress(&mut self, unit: UnitId) -> Option<Progress> {
        self.rt.progress(&self.world, unit)
    }

    /// Each buildable type, with those of its `prerequisites` that a house does not meet.
    pub fn prerequisites_lacking(&self, house: HouseId) -> Vec<(Arc<str>, Vec<&str>)> {
        let owned = self.types_owned(house);
        let buildable = self.world.specs.types.iter().filter(|it| it.data.buildable);
        let lacking = buildable.map(|spec| {
            let needs = spec.prerequisites.iter().zip(&spec.data.prerequisites);
            let unmet = needs.filter(|(any, _)| !owned.iter().any(|it| any.include(it)));
            (spec.id.clone(), unmet.map(|it| it.1.as_str()).collect())
        });
        lacking.collect()
    }

    /// Its structures that are not yet being sold, oldest first.
    pub fn structures_of(&self, house: HouseId) -> Vec<UnitId> {
        let slots = self.world.structures(house);
        slots.map(|slot| self.world[slot].id).collect()
    }
}

/// Why an input changed nothing, though nothing stood in its way.
fn idle(input: &Input) -> String {
    match input {
        Input::SetRank { rank, .. } => format!("it has rank {rank} already"),
        Input::SetHp { hp, .. } => format!("it has {hp} HP already"),
        Input::Hold { held: true, .. } => "the build is on hold already".to_owned(),
        Input::Hold { .. } => "the build is not on hold".to_owned(),
        Input::FireSale { .. } => "a fire sale would spare every structure".to_owned(),
        _ => "it has that order already".to_owned(),
    }
}
