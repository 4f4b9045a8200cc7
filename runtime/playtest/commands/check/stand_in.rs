//! Lets a check go on past a stage that failed.

use brevet::{Catalogue, Error, Options, Pack, Packs, Program, UnitType, Value};

use crate::arena::{self, Rules};

/// The packs' data alone, to hold scenarios to. `None` if it is the data that is at fault.
pub fn rules_without_scripts(packs: &Packs) -> Option<Rules> {
    let stripped = |pack: &Pack| {
        let kept = pack.files().filter(|path| path.ends_with(".toml"));
        Pack::from_files(kept.filter_map(|path| Some((path, pack.text(path)?)))).ok()
    };
    let packs: Vec<_> = packs.iter().map(stripped).collect::<Option<_>>()?;
    Rules::load(&Packs::resolve(packs).ok()?, &Options::default()).ok()
}

/// Compiles the scripts against as much as can be made of faulty data.
pub fn compile_despite_data(packs: &Packs) -> Result<Program, Error> {
    let data = packs.data()?;
    let units = data
        .get("units")
        .into_iter()
        .flat_map(brevet::Data::entries);
    let mut catalogue: Catalogue = units
        .map(|(id, unit)| unit_type(id, &unit.to_value()))
        .collect();
    catalogue.data = data.to_value();
    Program::compile(packs, &arena::vocabulary(), catalogue, &Options::default())
}

fn unit_type(id: &str, unit: &Value) -> UnitType {
    let word = |value: &Value| value.as_text().map(str::to_lowercase);
    let figure = |key| {
        unit.get(key)
            .as_whole()
            .unwrap_or(1)
            .clamp(1, i32::MAX.into())
    };
    let kind = word(unit.get("kind")).unwrap_or_else(|| "vehicle".to_owned());
    let mut unit_type = UnitType::new(id, &kind, figure("cost"), figure("hp"));
    unit_type.tags = unit.get("tags").items().iter().filter_map(word).collect();
    if let Some(armor) = word(unit.get("armor")) {
        unit_type.armor = armor;
    }
    if let Value::Table(props) = unit.get("props") {
        unit_type.props = props.clone();
    }
    unit_type
}
