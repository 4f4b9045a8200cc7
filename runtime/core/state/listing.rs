//! Who is in a match, for hosts and tools that list them.

use serde_json::{Value as Json, json};

use super::View;
use crate::packs::value::{HouseId, Table, UnitId, Value};

impl View {
    /// The living units, oldest first.
    pub fn units(&self) -> Vec<UnitId> {
        let mut units: Vec<_> = self.members.iter().flatten().copied().collect();
        units.sort();
        units
    }

    /// How many units are alive.
    pub fn unit_count(&self) -> usize {
        self.members.iter().map(|it| it.len()).sum()
    }

    /// Every house, oldest first.
    pub fn houses(&self) -> impl Iterator<Item = HouseId> + use<> {
        (0..self.houses.len() as u32).map(HouseId)
    }

    /// A house's name, faction and props, as [`add_house`](crate::Runtime::add_house) got them.
    pub fn house(&self, house: HouseId) -> Option<(&str, Option<&str>, &Table)> {
        let house = self.houses.get(house.0 as usize)?;
        Some((&house.name, house.faction.as_deref(), &house.props))
    }

    /// A house by its name, in any letter case.
    pub fn house_named(&self, name: &str) -> Option<HouseId> {
        let name = name.to_lowercase();
        let mut houses = self.houses().zip(&self.houses);
        Some(houses.find(|(_, it)| it.name.to_lowercase() == name)?.0)
    }

    /// A value as plain JSON: units by id, houses by name, whole numbers without a point.
    pub fn json(&self, value: &Value) -> Json {
        match value {
            Value::Nil => Json::Null,
            Value::Bool(flag) => json!(flag),
            Value::Number(number) if (*number as i64) as f64 == *number => json!(*number as i64),
            Value::Number(number) => json!(number),
            Value::Text(text) | Value::Type(text) => json!(text),
            Value::Unit(unit) => json!(unit),
            Value::House(house) => json!(self.house(*house).map(|(name, ..)| name)),
            Value::List(items) => items.iter().map(|item| self.json(item)).collect(),
            Value::Table(table) => {
                let entries = table.iter();
                (entries.map(|(key, it)| (key.to_string(), self.json(it)))).collect()
            }
        }
    }
}
