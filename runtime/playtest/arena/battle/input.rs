//! What a player or a test does to a battle from outside, between ticks.

use brevet::{Cause, Error, HouseId, UnitId, Value};
use serde::{Deserialize, Serialize};

use super::{Battle, Spawn};
use crate::arena::state::Errand;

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
    /// A line of Lua, with `unit` in scope.
    Eval {
        source: String,
        unit: Option<UnitId>,
    },
}

impl Battle {
    /// Carries out an input and all that follows from it, or refuses it and changes nothing.
    ///
    /// Gives the result of an `Eval`, the unit of a `Spawn`, and otherwise nil.
    pub fn apply(&mut self, input: &Input) -> Result<Value, Error> {
        let result = match input {
            Input::Spawn(spawn) => self.spawn_unsettled(spawn).map(Value::from),
            Input::Eval { source, unit } => self.rt.eval(&self.world, source, *unit),
            order => self.intervene(order).map(|_| Value::Nil),
        };
        self.finish();
        result
    }

    /// Reads any field, asks any query or gives any command, by its name in the vocabulary.
    pub fn call(&mut self, name: &str, args: &[Value]) -> Result<Value, Error> {
        let result = self.rt.call(&self.world, name, args);
        self.finish();
        result
    }

    /// Lets scripts hear an event that has not happened: see [`brevet::Runtime::raise`].
    pub fn raise(&mut self, name: &str, fields: &Value) -> Result<Option<brevet::Table>, Error> {
        let result = self.rt.raise(&self.world, name, fields);
        self.finish();
        result
    }

    /// False if a script cancels it.
    pub(super) fn intervene(&mut self, input: &Input) -> Result<bool, Error> {
        let cause = &Cause::new("player");
        match *input {
            Input::SetRank { unit, rank } => self.set_rank(self.living(unit)?, rank, cause)?,
            Input::SetHp { unit, hp } => self.set_hp(self.living(unit)?, hp, cause)?,
            Input::Move { unit, to } => {
                self.order_errand(
                    self.living(unit)?,
                    Errand::Move(self.point_on_map(to)?),
                    cause,
                );
            }
            Input::Attack { unit, target } => {
                self.living(target)?;
                self.order_attack(self.living(unit)?, target, cause);
            }
            Input::Sell { unit } => {
                let slot = self.living(unit)?;
                self.sell(slot, cause);
                return Ok(self.world[slot].being_sold || !self.world[slot].is_alive());
            }
            Input::Chronoshift { unit, to } => {
                let slot = self.living(unit)?;
                let before = (self.world[slot].at, self.world[slot].shifted);
                self.chronoshift(slot, self.point_on_map(to)?, cause);
                return Ok(before != (self.world[slot].at, self.world[slot].shifted));
            }
            Input::Build { house, ref type_id } => {
                self.type_called(type_id)?;
                let place = self.world[self.present(house)?].queue.len();
                self.enqueue(house, type_id, cause);
                let build = self.world[house].queue.get_mut(place);
                return Ok(build.map(|it| it.by_player = true).is_some());
            }
            Input::Hold { house, held } => self.hold_build(self.present(house)?, held),
            Input::Cancel { house } => self.cancel_build(self.present(house)?),
            Input::FireSale { house } => return Ok(self.sell_off(self.present(house)?, cause)),
            Input::Spawn(_) | Input::Eval { .. } => {}
        }
        Ok(true)
    }

    fn set_rank(&mut self, slot: usize, rank: u32, cause: &Cause) -> Result<(), Error> {
        self.check_rank(self.world[slot].spec, rank)?;
        let id = self.world[slot].id;
        self.tally_ranks(slot);
        self.rt.set_rank(&self.world, id, rank, cause);
        self.world[slot].tallied_rank = self.rt.rank(id);
        Ok(())
    }

    fn set_hp(&mut self, slot: usize, hp: i64, cause: &Cause) -> Result<(), Error> {
        match hp {
            ..0 => return Err(Error::Usage(format!("`hp` cannot be {hp}"))),
            0 => self.destroy(slot, cause),
            _ => self.world[slot].hp = hp.min(self.world.max_hp(&self.rt, slot)),
        }
        Ok(())
    }

    pub(super) fn present(&self, house: HouseId) -> Result<HouseId, Error> {
        let found = self.world.has_house(house).then_some(house);
        found.ok_or_else(|| Error::Usage(format!("there is no house {}", house.0)))
    }
}
