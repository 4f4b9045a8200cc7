//! What a player or a test does to a battle from outside, between ticks.

use brevet::{Cause, Error, HouseId, UnitId, Value};
use serde::{Deserialize, Serialize};

use super::Battle;
use super::spawning::Spawn;
use crate::arena::parts::Which;
use crate::arena::world::{CastOrder, Errand};

/// One thing done to a battle. The same inputs at the same ticks give the same battle.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "input", rename_all = "snake_case", deny_unknown_fields)]
pub enum Input {
    Spawn(Spawn),
    SetRank {
        unit: UnitId,
        rank: u32,
    },
    /// At most `max_hp`. At 0 it is destroyed.
    SetHp {
        unit: UnitId,
        hp: i64,
    },
    Move {
        unit: UnitId,
        to: [f64; 2],
    },
    Attack {
        unit: UnitId,
        target: UnitId,
    },
    /// Of a unit or of a house, at a unit or at a point.
    Cast {
        unit: Option<UnitId>,
        house: Option<HouseId>,
        name: String,
        target: Option<UnitId>,
        to: Option<[f64; 2]>,
    },
    Sell {
        unit: UnitId,
    },
    Chronoshift {
        unit: UnitId,
        to: [f64; 2],
    },
    Build {
        house: HouseId,
        #[serde(rename = "type")]
        type_id: String,
    },
    Hold {
        house: HouseId,
        held: bool,
    },
    Cancel {
        house: HouseId,
    },
    FireSale {
        house: HouseId,
    },
}

impl Battle {
    /// Carries out an input and all that follows from it, or refuses it and changes nothing.
    pub fn apply(&mut self, input: &Input) -> Result<(), Error> {
        let result = match input {
            Input::Spawn(spawn) => self.spawn_unsettled(spawn).map(drop),
            order => self.intervene(order).map(drop),
        };
        self.finish();
        result
    }

    /// False if a script cancels it.
    pub(super) fn intervene(&mut self, input: &Input) -> Result<bool, Error> {
        let (world, cause) = (&mut self.world, &Cause::new("player"));
        match *input {
            Input::SetRank { unit, rank } => self.set_rank(unit, rank, cause)?,
            Input::SetHp { unit, hp } => self.set_hp(unit, hp, cause)?,
            Input::Move { unit, to } => {
                let (slot, goal) = (world.find_unit(unit)?, world.find_point(to)?);
                self.order_errand(slot, Errand::Move(goal), cause);
            }
            Input::Attack { unit, target } => {
                let slot = world.find_unit(target).and(world.find_unit(unit))?;
                self.order_attack(slot, target, cause);
            }
            Input::Cast {
                unit,
                house,
                ref name,
                target,
                to,
            } => {
                let target = to.map_or(target.into(), |it| it.into_iter().collect::<Value>());
                let order = CastOrder {
                    name: name.clone(),
                    target,
                };
                match (unit.map(|it| world.find_unit(it)).transpose()?, house) {
                    (Some(slot), _) => self.order_cast(slot, order, cause)?,
                    (None, Some(house)) => self.cast(house.into(), &order, cause)?,
                    (None, None) => {
                        return Err(Error::Usage("a cast needs a `unit` or a `house`".into()));
                    }
                }
            }
            Input::Sell { unit } => {
                let slot = world.find_unit(unit)?;
                self.sell(slot, cause);
                return Ok(self.world[slot].being_sold || !self.world[slot].is_alive());
            }
            Input::Chronoshift { unit, to } => {
                let (slot, to) = (world.find_unit(unit)?, world.find_point(to)?);
                let before = (world[slot].at(), world[slot].shifted);
                self.chronoshift(slot, to, cause);
                return Ok(before != (self.world[slot].at(), self.world[slot].shifted));
            }
            Input::Build { house, ref type_id } => {
                world.specs.find_type(type_id)?;
                let place = world[world.find_house(house)?].queue().len();
                self.enqueue(house, type_id, cause);
                return Ok(self.world[house].mark_by_player(place));
            }
            Input::Hold { house, held } => {
                world.find_house(house)?;
                world[house].hold_build(Which::First, held);
            }
            Input::Cancel { house } => {
                world.find_house(house)?;
                world[house].cancel_build(Which::First);
            }
            Input::FireSale { house } => {
                world.find_house(house)?;
                return Ok(self.fire_sale_once(house, cause));
            }
            Input::Spawn(_) => {}
        }
        Ok(true)
    }

    fn set_rank(&mut self, id: UnitId, rank: u32, cause: &Cause) -> Result<(), Error> {
        let slot = self.world.find_unit(id)?;
        self.check_rank(&self.world[slot].type_id, rank)?;
        self.tally_ranks(slot);
        self.rt.set_rank(&self.world, id, rank, cause);
        self.world[slot].tallied_rank = self.rt.rank(id);
        Ok(())
    }

    fn set_hp(&mut self, id: UnitId, hp: i64, cause: &Cause) -> Result<(), Error> {
        let slot = self.world.find_unit(id)?;
        match hp {
            ..0 => return Err(Error::Usage(format!("`hp` cannot be {hp}"))),
            0 => self.destroy(slot, cause),
            _ => self.world[slot].hp = hp.min(self.get(slot).max_hp()),
        }
        Ok(())
    }
}
