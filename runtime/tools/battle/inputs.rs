//! What a player does to a battle from outside, between ticks.

use serde::Deserialize;
use serde_json::Value as Json;

use super::Battle;
use crate::tools::game::{Host, Spawn};
use crate::tools::views::Views;
use crate::{Cause, Diagnostic, Error, Holder, HouseId, UnitId, Value};

/// The same inputs at the same ticks give the same battle.
#[derive(Clone)]
pub enum Input {
    /// A line of Lua, with `unit` in scope.
    Eval {
        source: String,
        unit: Option<UnitId>,
    },
    /// An object whose key `input` names it.
    Order(Json),
}

/// The orders that the tools can give in any game that has the command for them.
#[derive(Deserialize)]
#[serde(tag = "input", rename_all = "snake_case", deny_unknown_fields)]
enum Order {
    Spawn {
        r#type: String,
        house: String,
        #[serde(default)]
        rank: u32,
        at: Option<[f64; 2]>,
    },
    SetRank {
        unit: UnitId,
        rank: u32,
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
    Cast {
        unit: Option<UnitId>,
        house: Option<HouseId>,
        name: String,
        target: Option<UnitId>,
        to: Option<[f64; 2]>,
    },
    Autocast {
        unit: Option<UnitId>,
        house: Option<HouseId>,
        name: String,
        on: bool,
    },
}

const COMMANDS: [(&str, &str); 3] = [
    ("move", "unit.move_to"),
    ("attack", "unit.attack"),
    ("sell", "unit.sell"),
];

impl Battle {
    /// The names of the orders that it takes.
    pub fn orders(&self) -> Vec<&'static str> {
        let words = self.runtime().program().vocabulary();
        let offered = COMMANDS.iter();
        let offered = offered.filter(|(_, command)| words.entries().any(|it| it.name == *command));
        let mut names = vec!["spawn", "set_rank", "cast", "autocast"];
        names.extend(offered.map(|(name, _)| *name));
        names.retain(|name| !self.rules.tools().inputs.contains(name));
        [self.rules.tools().inputs, &names].concat()
    }

    /// Makes a recorded input again.
    pub fn repeat(&mut self, input: &Input) -> Result<(), Error> {
        match input {
            Input::Eval { source, unit } => self.eval(source, *unit).map(drop),
            Input::Order(order) => self.order(order).map(drop),
        }
    }

    /// Carries out an order and all that follows from it, and gives its label. If it is refused,
    /// nothing has changed.
    pub fn order(&mut self, order: &Json) -> Result<String, Error> {
        let (name, known) = (order["input"].as_str().unwrap_or_default(), self.orders());
        if !known.contains(&name) {
            let unknown = Diagnostic::unknown("input", name, known);
            return Err(Error::Usage(unknown.to_string()));
        }
        let is_own = self.rules.tools().inputs.contains(&name);
        if let Some(extras) = self.extras().filter(|_| is_own) {
            return extras.input(order);
        }
        let order = Order::deserialize(order).map_err(|error| Error::Usage(error.to_string()))?;
        Ok(match order {
            Order::Spawn {
                r#type,
                house,
                rank,
                at,
            } => {
                let owner = self.runtime().house_named(&house);
                let owner = owner.ok_or_else(|| Error::Usage(format!("there is no `{house}`")))?;
                let mut spawn = Spawn::new(&r#type, owner);
                (spawn.rank, spawn.at) = (rank, at);
                self.spawn(&spawn)?;
                format!("spawn {} for {house}", spawn.type_id)
            }
            Order::SetRank { unit, rank } => {
                self.set_rank(unit, rank)?;
                format!("give #{} rank {rank}", unit.0)
            }
            Order::Move { unit, to: [x, y] } => {
                self.call("unit.move_to", &[self.living(unit)?, x.into(), y.into()])?;
                format!("move #{}", unit.0)
            }
            Order::Attack { unit, target } => {
                self.call("unit.attack", &[self.living(unit)?, self.living(target)?])?;
                format!("#{} attacks #{}", unit.0, target.0)
            }
            Order::Sell { unit } => {
                self.call("unit.sell", &[self.living(unit)?])?;
                format!("sell #{}", unit.0)
            }
            Order::Cast {
                unit,
                house,
                name,
                target,
                to,
            } => {
                let (caster, cause) = (self.caster(unit, house)?, Cause::new("player"));
                let target = to.map_or(target.into(), |it| it.into_iter().collect());
                let (runtime, world) = self.parts();
                let is_in_range = runtime.check_cast(world, caster, &name, &target)?;
                let cast =
                    self.act(|runtime, world| runtime.cast(world, caster, &name, &target, &cause));
                // The handler that cancels a cast may have changed the match, so that is recorded too.
                cast.or_else(|error| is_in_range.then_some(()).ok_or(error))?;
                format!("cast {name}")
            }
            Order::Autocast {
                unit,
                house,
                name,
                on,
            } => {
                let command = unit.map_or("house.set_autocast", |_| "unit.set_autocast");
                self.call(
                    command,
                    &[self.caster(unit, house)?.into(), (*name).into(), on.into()],
                )?;
                format!("autocast {name} {}", if on { "on" } else { "off" })
            }
        })
    }

    fn caster(&self, unit: Option<UnitId>, house: Option<HouseId>) -> Result<Holder, Error> {
        let house = house.filter(|it| self.runtime().house(*it).is_some());
        match (unit, house) {
            (Some(unit), _) => self.living(unit).map(|_| unit.into()),
            (None, Some(house)) => Ok(house.into()),
            (None, None) => Err(Error::Usage("a cast needs a `unit` or a `house`".into())),
        }
    }

    pub fn set_rank(&mut self, unit: UnitId, rank: u32) -> Result<(), Error> {
        self.living(unit)?;
        self.check_rank(self.runtime().type_of(unit).unwrap_or_default(), rank)?;
        self.act(|runtime, world| runtime.set_rank(world, unit, rank, &Cause::new("player")));
        Ok(())
    }

    pub fn living(&self, unit: UnitId) -> Result<Value, Error> {
        let living = self.runtime().alive(unit).then(|| unit.into());
        living.ok_or_else(|| Error::Usage(format!("unit #{} is not alive", unit.0)))
    }
}
