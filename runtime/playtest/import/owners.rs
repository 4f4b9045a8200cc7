//! The countries, and which of them may build a type.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::catalog::plain_id;
use super::ini::{Field, Section, are_numbered, did_you_mean};
use super::notes::Topic;
use super::units::Draft;
use super::{Game, Rules, red_alert};

const KEYS: [&str; 3] = ["Owner", "RequiredHouses", "ForbiddenHouses"];
const MAX_COUNTRIES: usize = 256;
/// Those of the later games, to tell a slip by in a file that lists none.
const STOCK: &str = "GDI Nod Neutral Special Americans Alliance French Germans British Africans \
                     Arabs Confederation Russians YuriCountry";

pub struct Country<'a> {
    pub faction: String,
    name: &'a str,
    pub section: Option<&'a Section>,
}

pub struct Owners<'a> {
    pub countries: Vec<Country<'a>>,
    /// In a file that lists no countries: how often each name is given, by its id.
    uses: BTreeMap<String, (&'a str, usize)>,
}

impl<'a> Owners<'a> {
    pub fn read(rules: &Rules<'a>) -> Self {
        let countries = countries(rules);
        let mut uses = BTreeMap::new();
        let types = rules.roster.types.items.iter();
        for item in types.filter(|_| countries.is_empty()) {
            let view = rules.ini.view(item.section);
            for field in KEYS.into_iter().flat_map(|key| view.names(key)) {
                uses.entry(plain_id(field.text))
                    .or_insert((field.text, 0))
                    .1 += 1;
            }
        }
        Self { countries, uses }
    }

    pub fn add_to(&self, draft: &mut Draft) {
        let [named, required, forbidden] = KEYS.map(|key| {
            let names = Some(draft.view.names(key)).filter(|it| !it.is_empty())?;
            let factions = names.into_iter().map(|it| self.factions(draft.rules, it));
            Some(factions.flatten().collect::<BTreeSet<_>>())
        });
        let all: BTreeSet<_> = self.countries.iter().map(|it| it.faction.clone()).collect();
        let named = named.filter(|_| !draft.view.is("DoubleOwned"));
        let given = named.or(required.clone());
        let is_limited = given.is_some() || !all.is_empty();
        let mut owners = given.unwrap_or(all.clone());
        owners.retain(|it| {
            forbidden.as_ref().is_none_or(|barred| !barred.contains(it))
                && required.as_ref().is_none_or(|only| only.contains(it))
        });
        if is_limited && owners.is_empty() {
            draft.unit.tech_level = -1;
        }
        let is_barred = draft.unit.tech_level < 0;
        draft.row.maybe("buildable", is_barred.then_some(false));
        if owners != all {
            draft.row.list("factions", &owners);
            draft.unit.factions = owners.into_iter().collect();
        }
    }

    /// The factions that a name stands for. As in the games, one that is no country's stands for none.
    fn factions(&self, rules: &Rules, field: Field) -> Vec<String> {
        const PROBLEM: &str = "names no country, and is left out";
        let (id, is_red_alert) = (plain_id(field.text), rules.game == Game::Ra);
        if let Some(side) = (red_alert::SIDES.iter()).find(|it| is_red_alert && it[0] == id) {
            return side.iter().map(|&it| it.to_owned()).collect();
        }
        if self.countries.is_empty() {
            let Some(meant) = self.slip_for(rules, &id) else {
                return vec![id];
            };
            field.note(
                Topic::DanglingName,
                format!(
                    "is in no list of [Countries], and is left out{}",
                    did_you_mean(meant)
                ),
            );
        } else if self.countries.iter().any(|it| it.faction == id)
            || is_red_alert && red_alert::OTHER_HOUSES.split(' ').any(|it| it == id)
        {
            return vec![id];
        } else {
            field.note_unknown(PROBLEM, self.countries.iter().map(|it| it.name));
        }
        Vec::new()
    }

    /// With no list to go by, a name is a slip if it is given once and is all but a commoner one.
    fn slip_for(&self, rules: &Rules, id: &str) -> Option<&'a str> {
        let is_lone = self.uses.get(id).is_some_and(|(_, count)| *count == 1);
        let common = self.uses.values().filter(|it| it.1 > 1).map(|it| it.0);
        let known = STOCK.split(' ').chain(common);
        let meant = is_lone.then(|| rules.ini.nearest(id, 1, known))??;
        // `SideA` and `SideB` are two.
        let stem = |name: &str| {
            let mut name = plain_id(name);
            name.pop();
            name
        };
        (stem(id) != stem(meant) && !are_numbered(id, meant)).then_some(meant)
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
        name,
        section: ini
            .candidates(name)
            .find(|it| !rules.roster.types.holds(it)),
    });
    let distinct = countries.filter(|it| seen.insert(it.faction.clone()));
    distinct.take(MAX_COUNTRIES).collect()
}
