//! Who may build a type, what it needs, and the part it plays in the economy.

use std::collections::{BTreeSet, HashSet};

use super::catalog::plain_id;
use super::ini::{Field, Section, View};
use super::notes::Topic;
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
const MAX_COUNTRIES: usize = 256;

pub struct Production<'a> {
    general: View<'a>,
    /// Ares's `[GenericPrerequisites]`.
    generic: Vec<Field<'a>>,
    base_units: HashSet<&'a str>,
    /// The credits in one bail of ore.
    bail_value: i64,
    pub countries: Vec<Country<'a>>,
}

pub struct Country<'a> {
    pub faction: String,
    pub section: Option<&'a Section>,
}

impl<'a> Production<'a> {
    pub fn read(rules: &'a Rules<'a>) -> Self {
        let (ini, types) = (rules.ini, &rules.roster.types);
        let general = ini.named("General");
        let named = general.names("BaseUnit").into_iter();
        let mut base_units: HashSet<_> = named.filter_map(|it| types.id_of(it)).collect();
        base_units.extend((rules.game == Game::Ra).then_some("mcv"));
        let ores = ini.list("Tiberiums");
        let ore = ores.first().and_then(|it| ini.find(it.text, &["Value"]));
        let bail_value = match ore {
            Some(ore) => ini.view(ore).whole("Value", 0..=MAX_WHOLE),
            None => general.whole("GoldValue", 0..=MAX_WHOLE),
        };
        Self {
            general,
            generic: ini.list("GenericPrerequisites"),
            base_units,
            bail_value: bail_value.unwrap_or(25),
            countries: countries(rules),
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
        limit.inspect(|it| {
            it.note(
                Topic::Unsupported,
                "has no effect: a house may build any number",
            )
        });
        draft.unit.is_rare = limit.is_some() || draft.view.has_any(&STOLEN_TECH);
        self.add_owners(draft);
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

    fn add_owners(&self, draft: &mut Draft) {
        let is_red_alert = draft.rules.game == Game::Ra;
        let listed = |key| -> Option<BTreeSet<String>> {
            let names = draft.view.get(key)?.names();
            let ids = names.iter().map(|it| plain_id(it.text));
            Some(if is_red_alert {
                ids.flat_map(with_countries).collect()
            } else {
                ids.collect()
            })
            .filter(|it: &BTreeSet<_>| !it.is_empty())
        };
        let all: BTreeSet<_> = self.countries.iter().map(|it| it.faction.clone()).collect();
        let named = listed("Owner").filter(|_| !draft.view.is("DoubleOwned"));
        let required = listed("RequiredHouses");
        let mut owners = named.or(required.clone()).unwrap_or(all.clone());
        let had_owners = !owners.is_empty();
        let forbidden = listed("ForbiddenHouses").unwrap_or_default();
        owners.retain(|it| {
            !forbidden.contains(it) && required.as_ref().is_none_or(|only| only.contains(it))
        });
        if had_owners && owners.is_empty() {
            draft.unit.tech_level = -1;
        }
        draft
            .row
            .maybe("buildable", (draft.unit.tech_level < 0).then_some(false));
        if owners != all {
            draft.row.list("factions", &owners);
            draft.unit.factions = owners.into_iter().collect();
        }
    }

    /// One requirement, as a type's id or as alternatives: `gapowr/napowr`.
    fn prerequisite(&self, rules: &Rules, field: Field) -> Option<String> {
        let is_it = |name: &str| name.eq_ignore_ascii_case(field.text);
        let stock = GENERIC_PREREQUISITES.iter().find(|(name, _)| is_it(name));
        let stock = stock.and_then(|(_, key)| self.general.get(key));
        let added = self.generic.iter().rfind(|it| is_it(it.key));
        let names = added
            .copied()
            .or(stock)
            .map_or(vec![field], |it| it.names());
        let ids: Vec<_> = names
            .into_iter()
            .filter_map(|it| rules.roster.types.id_of(it))
            .collect();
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
        let undeploys = draft
            .view
            .get("UndeploysInto")
            .is_some_and(|it| !it.is_none());
        draft.tag("undeploys", undeploys);
        let is_defense = match draft.view.get("BuildCat") {
            Some(category) => category.text.eq_ignore_ascii_case("Combat"),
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
        Some(field) => types.resolve(field),
        None => types.position("HARV").filter(|_| is_refinery),
    };
    draft
        .props
        .maybe("free_unit", free_unit.map(|it| &types.items[it].id));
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
    match field.text.to_lowercase().as_str() {
        "infantrytype" => Some(Kind::Infantry),
        "unittype" if !draft.is("Naval") => Some(Kind::Vehicle),
        "unittype" | "vesseltype" => Some(Kind::Ship),
        "aircrafttype" => Some(Kind::Aircraft),
        "buildingtype" => Some(Kind::Structure),
        _ => {
            field.note(
                Topic::BadValue,
                "is not a kind of type, so it builds nothing",
            );
            None
        }
    }
}

/// A side of Red Alert with its countries; any other name alone.
fn with_countries(owner: String) -> Vec<String> {
    match red_alert::SIDES.iter().find(|side| side[0] == owner) {
        Some(side) => side.iter().map(|&it| it.to_owned()).collect(),
        None => vec![owner],
    }
}

fn countries<'a>(rules: &Rules<'a>) -> Vec<Country<'a>> {
    let ini = rules.ini;
    let names: Vec<&str> = match rules.game {
        Game::Ra => red_alert::SIDES.concat(),
        _ => {
            // In Red Alert 2, only a map has `[Houses]`.
            let listed = Some(ini.list("Countries")).filter(|it| !it.is_empty());
            let listed = listed.unwrap_or_else(|| ini.list("Houses"));
            listed.iter().map(|it| it.text).collect()
        }
    };
    let mut seen = HashSet::new();
    let countries = names.into_iter().map(|name| Country {
        faction: plain_id(name),
        section: ini
            .candidates(name)
            .find(|it| !rules.roster.types.holds(it)),
    });
    let distinct = countries.filter(|it| seen.insert(it.faction.clone()));
    distinct.take(MAX_COUNTRIES).collect()
}
