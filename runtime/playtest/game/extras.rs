//! The arena's own inputs, methods for tests, and figures for `explain`.

use brevet::tools::{Extras, Figure, Json, Record};
use brevet::{Error, HouseId, UnitId, Value};
use serde::Deserialize;

use super::sidebar;
use crate::arena::{Battle, Input};

#[rustfmt::skip]
pub const INPUTS: [&str; 12] = [
    "spawn", "set_rank", "set_hp", "move", "attack", "sell", "chronoshift", "build", "hold",
    "cancel", "fire_sale", "cast",
];

fn read<'a, T: Deserialize<'a>>(json: &'a Json) -> Result<T, Error> {
    T::deserialize(json).map_err(|error| Error::Usage(error.to_string()))
}

impl Extras for Battle {
    fn input(&mut self, input: &Json) -> Result<String, Error> {
        let input = read(input)?;
        self.submit(&input)?;
        Ok(label(&input))
    }

    fn panel(&mut self, question: &Json) -> Result<Json, Error> {
        sidebar::describe(self, read(&question["house"])?)
    }

    fn test_call(&mut self, method: &str, args: &[Value]) -> Result<Vec<Value>, Error> {
        let amount = |what: &str, number: &Value| {
            let problem = || Error::Usage(format!("{what} must be from 0 to {}", u32::MAX));
            (number.as_whole().and_then(|it| u32::try_from(it).ok())).ok_or_else(problem)
        };
        let input = match (method, args) {
            ("price", [Value::House(house), Value::Text(id)]) => {
                let quote = self.quote(*house, id)?;
                return Ok(vec![quote.price.into(), quote.ticks.into()]);
            }
            ("refund", [Value::Unit(unit)]) => return Ok(vec![self.refund(*unit)?.credits.into()]),
            ("build_list", [Value::House(house)]) => {
                let ids = self.build_list(*house)?;
                return Ok(vec![ids.into_iter().map(Value::Type).collect()]);
            }
            ("build", [Value::House(house), Value::Text(id)]) => Input::Build {
                house: *house,
                type_id: id.to_string(),
            },
            ("fire_sale", [Value::House(house)]) => Input::FireSale { house: *house },
            ("set_rank", [Value::Unit(unit), rank]) => Input::SetRank {
                unit: *unit,
                rank: amount("the rank", rank)?,
            },
            ("set_hp", [Value::Unit(unit), hp]) => Input::SetHp {
                unit: *unit,
                hp: amount("the HP", hp)?.into(),
            },
            _ => return Err(Error::Usage(format!("bad arguments to `t:{method}`"))),
        };
        self.apply(&input).map(|()| Vec::new())
    }

    fn explain_type(&mut self, house: HouseId, type_id: &str) -> Result<Vec<Figure>, Error> {
        let quote = self.quote(house, type_id)?;
        Ok(vec![
            Figure::new("price", "Price", quote.price, quote.price_steps),
            Figure::new(
                "build_ticks",
                "Ticks to build",
                quote.ticks as i64,
                quote.ticks_steps,
            ),
        ])
    }

    fn explain_unit(&mut self, unit: UnitId) -> Result<Vec<Figure>, Error> {
        let refund = self.refund(unit)?;
        let title = match refund.sellable {
            true => "Refund",
            false => "Unsellable: a sale pays nothing",
        };
        let mut figure = Figure::new("refund", title, refund.credits, refund.steps);
        figure.allowed = Some(("sellable", refund.sellable));
        Ok(vec![figure])
    }

    fn take_records(&mut self) -> Vec<Record> {
        self.take_records()
    }
}

/// For an input's mark on the timeline.
fn label(input: &Input) -> String {
    match input {
        Input::Spawn(spawn) => format!("spawn {} for {}", spawn.type_id, spawn.house),
        Input::SetRank { unit, rank } => format!("give #{} rank {rank}", unit.0),
        Input::SetHp { unit, hp } => format!("give #{} {hp} HP", unit.0),
        Input::Move { unit, .. } => format!("move #{}", unit.0),
        Input::Attack { unit, target } => format!("#{} attacks #{}", unit.0, target.0),
        Input::Cast { name, .. } => format!("cast {name}"),
        Input::Sell { unit } => format!("sell #{}", unit.0),
        Input::Chronoshift { unit, .. } => format!("chronoshift #{}", unit.0),
        Input::Build { type_id, .. } => format!("build {type_id}"),
        Input::Hold { held: true, .. } => "hold a build".to_owned(),
        Input::Hold { held: false, .. } => "resume a build".to_owned(),
        Input::Cancel { .. } => "cancel a build".to_owned(),
        Input::FireSale { .. } => "fire sale".to_owned(),
    }
}
