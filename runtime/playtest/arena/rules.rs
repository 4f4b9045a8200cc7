//! What a battle is fought by: the packs' checked data, and their compiled scripts.

use std::collections::BTreeSet;
use std::rc::Rc;

use brevet::{Catalogue, Diagnostic, Error, Options, Packs, Program, Table, UnitType, Value};

use super::data::{Data, Props};
use super::figures::MAX_RANK;
use super::scenario::Scenario;
use super::specs::{Specs, TypeSpec};
use super::spelling::Spelling;
use super::vocabulary::vocabulary;

/// What the arena and the runtime give as the `cause` of an event.
#[rustfmt::skip]
pub const CAUSES: [&str; 19] = [
    "behaviour", "c4", "chronoshift", "console", "crew", "crush", "death", "defeat", "expiry",
    "explosion", "fire_sale", "inquiry", "mine", "player", "production", "reload", "scenario",
    "transport", "weapon",
];

/// Loaded packs, ready to start a battle or to be swapped into one.
pub struct Rules {
    pub program: Program,
    pub specs: Rc<Specs>,
}

impl Rules {
    /// Checks the packs' data, then compiles their scripts against it.
    pub fn load(packs: &Packs, options: &Options) -> Result<Self, Error> {
        let source = packs.data()?;
        let (data, warnings) = Data::read(&source)?;
        let units = source
            .get("units")
            .into_iter()
            .flat_map(brevet::Data::entries);
        let declared: Vec<_> = units.map(|(id, _)| id.to_owned()).collect();
        let specs = Specs::new(data, &declared, warnings);
        let mut catalogue: Catalogue = specs.types.iter().map(unit_type).collect();
        catalogue.data = Value::from_data(&specs.data)?;
        catalogue.factions = factions(packs, &specs.data);
        catalogue.causes = CAUSES.map(String::from).into();
        let program = Program::compile(packs, &vocabulary(), catalogue, options)?;
        Ok(Self {
            program,
            specs: Rc::new(specs),
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn data(&self) -> &Data {
        &self.specs.data
    }

    /// What looks wrong in the data. The program has warnings of its own.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let packs = self.program.packs();
        let slips = packs
            .data()
            .map(|source| Spelling::new(&self.program, self.data()).types(&source));
        [self.specs.warnings.clone(), slips.unwrap_or_default()].concat()
    }
}

/// Those of the unit types, and of the houses in the packs' scenarios.
fn factions(packs: &Packs, data: &Data) -> Vec<String> {
    let scenarios = packs.iter().flat_map(brevet::tools::Scenario::in_pack);
    let of_houses = (scenarios.flat_map(|it| Scenario::read(&it?)))
        .flat_map(|it| it.house)
        .filter_map(|it| it.faction);
    let of_types = data.units.values().flat_map(|it| it.factions.clone());
    let all: BTreeSet<_> = of_types
        .chain(of_houses)
        .map(|it| it.to_lowercase())
        .collect();
    all.into_iter().collect()
}

/// The highest rank that a unit of this type can be given.
pub fn top_rank(program: &Program, type_id: &str) -> u32 {
    match program.thresholds(type_id).len() {
        0 => MAX_RANK,
        ranks => ranks as u32,
    }
}

/// A `props` table as scripts see it.
pub fn props_table(props: &Props) -> Table {
    match Value::from_data(props) {
        Ok(Value::Table(table)) => table,
        _ => Table::default(),
    }
}

fn unit_type(spec: &TypeSpec) -> UnitType {
    let data = &spec.data;
    let mut unit_type = UnitType::new(&spec.id, data.kind.name(), data.cost, data.hp);
    if let Some(name) = &data.name {
        unit_type.name.clone_from(name);
    }
    unit_type.armor.clone_from(&data.armor);
    unit_type.tags = data.tags.iter().cloned().collect();
    unit_type.props = props_table(&data.props);
    unit_type
}
