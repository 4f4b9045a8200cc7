//! Who may build a type, what it needs, and the part it plays in the economy.

use std::collections::HashSet;

use super::ini::{Field, View};
use super::notes::Topic;
use super::owners::Owners;
use super::roster::Kind;
use super::sheet::{Row, figure};
use super::units::Draft;
use super::{Game, MAX_WHOLE, Rules, red_alert};

/// The categories of price, each with its key in a factory plant and in a country.
pub const CATEGORIES: [(&str, &str, &str); 5] = [
    ("infantry", "InfantryCostBonus", "CostInfantryMult"),
    ("vehicle", "UnitsCostBonus", "CostUnitsMult"),
    ("aircraft", "AircraftCostBonus", "CostAircraftMult"),
    ("structure", "BuildingsCostBonus", "CostBuildingsMult"),
    ("defense", "DefensesCostBonus", "CostDefensesMult"),
];
pub const MAX_MULTIPLIER: f64 = 1_000.0;
/// Names that a `Prerequisite` may use for any of the structures in a key of `[General]`.
const GENERIC_PREREQUISITES: [(&str, &str); 8] = [
    ("POWER", "PrerequisitePower"),
    ("FACTORY", "PrerequisiteFactory"),
    ("BARRACKS", "PrerequisiteBarracks"),
    ("RADAR", "PrerequisiteRadar"),
    ("TECH", "PrerequisiteTech"),
    ("PROC", "PrerequisiteProc"),
    ("GDIFACTORY", "PrerequisiteGDIFactory"),
    ("NODFACTORY", "PrerequisiteNodFactory"),
];
/// Flags of a structure that are tags in the pack.
const TAGS: [(&str, &str); 6] = [
    ("FactoryPlant", "factory_plant"),
    ("OrePurifier", "ore_purifier"),
    ("Cloning", "cloning_vat"),
    ("ConstructionYard", "construction_yard"),
    ("Unsellable", "unsellable"),
    ("FirestormWall", "firestorm_wall"),
];
const STOLEN_TECH: [&str; 3] = [
    "RequiresStolenAlliedTech",
    "RequiresStolenSovietTech",
    "RequiresStolenThirdTech",
];
const BUILD_CATEGORIES: [&str; 6] = [
    "DontCare",
    "Tech",
    "Resource",
    "Power",
    "Infrastructure",
    "Combat",
];
const PRODUCTS: [&str; 5] = [
    "InfantryType",
    "UnitType",
    "VesselType",
    "AircraftType",
    "BuildingType",
];

pub struct Production<'a> {
    general: View<'a>,
    /// Ares's `[GenericPrerequisites]`.
    generic: Vec<Field<'a>>,
    base_units: HashSet<&'a str>,
    /// The credits in one bail of ore.
    bail_value: i64,
    pub owners: Owners<'a>,
}

impl<'a> Production<'a> {
    pub fn read(rules: &'a Rules<'a>) -> Self {
        let (ini, types) = (rules.ini, &rules.roster.types);
        let general = ini.named("General");
        let named = general.names("BaseUnit").into_iter();
        let mut base_units: HashSet<_> = named.filter_map(|it| types.id_of(it)).collect();
        base_units.extend((rules.game == Game::Ra).then_some("mcv"));
        let ores = ini.list("Tiberiums");
        let ore = ores.first().and_then(|field| {
            let section = ini.find(field.text, &["Value"]);
            if section.is_none() {
                let names = ini.sections().map(|it| it.name.as_str());
                field.note_unknown("has no section, so ore has its usual worth", names);
            }
            section
        });
        let bail_value = match ore {
            Some(ore) => ini.view(ore).whole("Value", 0..=MAX_WHOLE),
            None => general.whole("GoldValue", 0..=MAX_WHOLE),
        };
        Self {
            general,
            generic: ini.list("GenericPrerequisites"),
            base_units,
            bail_value: bail_value.unwrap_or(if rules.game == Game::Ra { 35 } else { 25 }),
            owners: Owners::read(rules),
        }
    }

    pub fn add_to(&self, draft: &mut Draft) {
        draft.unit.tech_level = draft
            .view
            .whole("TechLevel", -MAX_WHOLE..=MAX_WHOLE)
            .unwrap_or(-1);
        draft.props.set("tech_level", draft.unit.tech_level);
        let soylent = draft.view.whole("Soylent", -MAX_WHOLE..=MAX_WHOLE);
        draft.props.maybe("soylent", soylent.filter(|&it| it != 0));
        let limit = draft.view.get("BuildLimit");
        match limit {
            Some(it) if it.whole(i64::MIN..=i64::MAX) == 0 => draft.unit.tech_level = -1,
            Some(it) => it.note(
                Topic::Unsupported,
                "has no effect: a house may build any number",
            ),
            None => {}
        }
        draft.unit.is_rare = limit.is_some() || draft.view.has_any(&STOLEN_TECH);
        self.owners.add_to(draft);
        let named = draft.view.names("Prerequisite").into_iter();
        let needs: Vec<_> = named
            .filter_map(|it| self.prerequisite(draft.rules, it))
            .collect();
        draft.row.list("prerequisites", needs);
        match draft.unit.kind {
            Kind::Structure => self.add_to_structure(draft),
            _ => self.add_to_mobile(draft),
        }
    }

    /// One requirement, as a type's id or as alternatives: `gapowr/napowr`.
    fn prerequisite(&self, rules: &Rules, field: Field) -> Option<String> {
        let is_it = |name: &str| name.eq_ignore_ascii_case(field.text);
        let stock = GENERIC_PREREQUISITES.iter().find(|(name, _)| is_it(name));
        let stock = stock.and_then(|(_, key)| self.general.get(key));
        let added = self.generic.iter().rfind(|it| is_it(it.key));
        let types = &rules.roster.types;
        if added.or(stock.as_ref()).is_none() && types.position(field.text).is_none() {
            let generic = GENERIC_PREREQUISITES.iter().map(|it| it.0);
            let known = generic.chain(self.generic.iter().map(|it| it.key));
            let known = known.filter(|it| !is_it(it)).chain(types.names());
            field.note_unknown("names no type, and is left out", known);
            return None;
        }
        let names = added
            .copied()
            .or(stock)
            .map_or(vec![field], |it| it.names());
        let mut ids: Vec<_> = names.into_iter().filter_map(|it| types.id_of(it)).collect();
        let other = ids.first().and_then(|it| red_alert::substitute(it));
        ids.extend(other.filter(|it| rules.game == Game::Ra && types.has_id(it)));
        Some(ids.join("/")).filter(|it| !it.is_empty())
    }

    fn add_to_mobile(&self, draft: &mut Draft) {
        let is_base_unit = self.base_units.contains(draft.unit.id);
        draft.tag("base_unit", is_base_unit);
        draft.row.flag("keeps_alive", is_base_unit);
        // Without the key, only a type that could be drawn is tagged: the rule warns of the others.
        let may_start = draft.view.flag("AllowedToStartInMultiplayer");
        let may_start = may_start.unwrap_or(draft.unit.tech_level >= 0);
        draft.tag(
            "starting_unit",
            may_start && draft.unit.kind <= Kind::Vehicle,
        );
        if draft.unit.tags.contains("harvester") {
            let own = draft.view.whole("Storage", 0..=MAX_WHOLE);
            let bails = own.or_else(|| self.general.whole("BailCount", 0..=MAX_WHOLE));
            let credits = bails.unwrap_or(28) * self.bail_value;
            draft.row.set("capacity", credits.min(MAX_WHOLE));
        }
    }

    fn add_to_structure(&self, draft: &mut Draft) {
        for (flag, tag) in TAGS {
            draft.tag(tag, draft.is(flag));
        }
        let packed = draft.view.get("UndeploysInto");
        let undeploys = packed.is_some_and(|it| !it.is_none());
        // The games make a type of any name, so a slip here is only noted.
        packed.inspect(|it| _ = draft.rules.roster.types.resolve(*it));
        draft.tag("undeploys", undeploys);
        let is_defense = match draft.view.get("BuildCat") {
            Some(it) => {
                it.one_of(&BUILD_CATEGORIES, "is no category, so it is no defence")
                    == Some("Combat")
            }
            None => draft.rules.game < Game::Ra2 && !draft.unit.weapons.is_empty(),
        };
        draft.tag("defense", is_defense);
        let (is_refinery, is_grinder) = (draft.is("Refinery"), draft.is("Grinding"));
        draft
            .row
            .flag("refinery", is_refinery)
            .flag("grinder", is_grinder);
        let produces = produces(draft);
        draft.row.list("produces", produces.map(Kind::name));
        let crew = self.crew(draft);
        draft.row.list("crew", crew);
        let is_vehicle_like = undeploys && !draft.unit.tags.contains("construction_yard");
        if is_vehicle_like || draft.is("Insignificant") {
            draft.row.set("keeps_alive", false);
        }
        add_structure_props(draft);
    }

    /// One soldier of the structure's side.
    fn crew<'b>(&self, draft: &Draft<'b>) -> Option<&'b str> {
        let types = &draft.rules.roster.types;
        if !draft.is("Crewed") {
            return None;
        }
        let key = match draft.view.whole("AIBasePlanningSide", i64::MIN..=i64::MAX) {
            Some(1) => "SovietCrew",
            Some(2) => "ThirdCrew",
            _ => "AlliedCrew",
        };
        let index = match self.general.get(key).or_else(|| self.general.get("Crew")) {
            Some(field) => types.resolve(field),
            None => types.position("E1"),
        };
        let index = index.filter(|&it| draft.rules.roster.kinds[it] == Kind::Infantry)?;
        Some(&types.items[index].id)
    }
}

fn add_structure_props(draft: &mut Draft) {
    let types = &draft.rules.roster.types;
    let is_refinery = draft.rules.game == Game::Ra && draft.is("Refinery");
    let free_unit = match draft.view.get("FreeUnit") {
        Some(field) => types.id_of(field),
        None => types.id_named("HARV").filter(|_| is_refinery),
    };
    draft.props.maybe("free_unit", free_unit);
    if draft.unit.tags.contains("factory_plant") {
        let mut multipliers = Row::default();
        for (category, key, _) in CATEGORIES {
            let multiplier = draft.view.number(key, 0.0..=MAX_MULTIPLIER);
            multipliers.maybe(category, multiplier.filter(|&it| it != 1.0).map(figure));
        }
        draft.props.inline("cost_multipliers", multipliers);
    }
    for (key, prop) in [("Power", "power"), ("Storage", "storage")] {
        let value = draft.view.whole(key, -MAX_WHOLE..=MAX_WHOLE);
        draft.props.maybe(prop, value.filter(|&it| it != 0));
    }
}

fn produces(draft: &Draft) -> Option<Kind> {
    let Some(field) = draft.view.get("Factory").filter(|it| !it.is_none()) else {
        return red_alert::produces(draft.unit.id).filter(|_| draft.rules.game == Game::Ra);
    };
    Some(
        match field.one_of(&PRODUCTS, "is not a kind of type, so it builds nothing")? {
            "InfantryType" => Kind::Infantry,
            "UnitType" if !draft.is("Naval") => Kind::Vehicle,
            "UnitType" | "VesselType" => Kind::Ship,
            "AircraftType" => Kind::Aircraft,
            _ => Kind::Structure,
        },
    )
}
