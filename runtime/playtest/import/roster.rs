//! Decides which sections are unit types, weapons and warheads.
//!
//! Types come from the lists, or in Red Alert from the built-in ids. Weapons and warheads are the
//! sections that something names as one, and any others that have their keys.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::catalog::{Catalog, plain_id};
use super::ini::{Field, Ini, Section, View, are_numbered};
use super::notes::{Place, Topic, quote};
use super::{Game, red_alert, weapons};

const TYPE_KEYS: &[&str] = &["Strength", "Cost", "Armor", "Primary", "Sight", "TechLevel"];
const WEAPON_KEYS: &[&str] = &["Damage", "ROF", "Range"];
const WARHEAD_KEYS: &[&str] = &["Verses", "Spread", "CellSpread", "InfDeath"];

/// `UnitTypes` and `VesselTypes` are from patches to Red Alert.
const LISTS: [(&str, Kind); 6] = [
    ("InfantryTypes", Kind::Infantry),
    ("VehicleTypes", Kind::Vehicle),
    ("UnitTypes", Kind::Vehicle),
    ("VesselTypes", Kind::Ship),
    ("AircraftTypes", Kind::Aircraft),
    ("BuildingTypes", Kind::Structure),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Infantry,
    Vehicle,
    Ship,
    Aircraft,
    Structure,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Infantry => "infantry",
            Self::Vehicle => "vehicle",
            Self::Ship => "ship",
            Self::Aircraft => "aircraft",
            Self::Structure => "structure",
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::Infantry | Self::Aircraft => self.name(),
            Self::Vehicle => "vehicles",
            Self::Ship => "ships",
            Self::Structure => "structures",
        }
    }
}

pub struct Roster<'a> {
    pub types: Catalog<'a>,
    /// The kind of each of `types`.
    pub kinds: Vec<Kind>,
    pub weapons: Catalog<'a>,
    /// The ids of weapons that a type carries but no section defines, and where each is first named.
    pub blank_weapons: BTreeMap<String, &'a Place>,
    pub warheads: Catalog<'a>,
    pub lists: Vec<List>,
}

/// What became of the distinct names in one list.
#[derive(Clone, Serialize)]
pub struct List {
    name: &'static str,
    imported: usize,
    skipped: Vec<Skipped>,
}

#[derive(Clone, Serialize)]
struct Skipped {
    name: String,
    #[serde(flatten)]
    place: Place,
}

impl<'a> Roster<'a> {
    pub fn find(ini: &'a Ini, game: Game) -> anyhow::Result<Self> {
        let mut roster = Self {
            types: Catalog::new(ini, "type", TYPE_KEYS),
            kinds: Vec::new(),
            weapons: Catalog::new(ini, "weapon", WEAPON_KEYS),
            blank_weapons: BTreeMap::new(),
            warheads: Catalog::new(ini, "warhead", WARHEAD_KEYS),
            lists: Vec::new(),
        };
        for (name, kind) in LISTS {
            roster.take_list(ini, name, kind);
        }
        roster.note_misspelt_entries(ini);
        let is_listed = !roster.types.items.is_empty();
        roster.take_unlisted(ini, game);
        let mut types = roster.types.items.iter();
        if !is_listed && !types.any(|it| ini.peek(it.section).has_any(TYPE_KEYS)) {
            return Err(no_types_error(ini));
        }
        roster.take_arms(ini);
        if game > Game::Ra {
            roster.take_blank_weapons(ini);
        }
        roster.note_if_partial(ini);
        Ok(roster)
    }

    fn take_list(&mut self, ini: &'a Ini, name: &'static str, kind: Kind) {
        let mut list = List {
            name,
            imported: 0,
            skipped: Vec::new(),
        };
        let mut seen = HashSet::new();
        for field in ini.list(name) {
            if !seen.insert(field.text) {
                field.note(Topic::Repeat, "lists a name again; it is one type");
            } else if let Err(reason) = self.take_listed(ini, field, kind) {
                field.note(Topic::SkippedType, reason);
                let (name, place) = (field.text.to_owned(), field.place.clone());
                list.skipped.push(Skipped { name, place });
            } else {
                list.imported += 1;
            }
        }
        if !seen.is_empty() {
            self.lists.push(list);
        }
    }

    /// A listed name with no section is common and harmless, unless a type is left out for it.
    fn note_misspelt_entries(&self, ini: &'a Ini) {
        let unlisted = ini.sections().filter(|it| !self.types.holds(it));
        let unlisted = unlisted.filter(|it| ini.peek(it).has_any(TYPE_KEYS));
        let unlisted: Vec<_> = unlisted.map(|it| it.name.as_str()).collect();
        let entries = LISTS.into_iter().flat_map(|(name, _)| ini.list(name));
        for field in entries.filter(|it| self.types.section_named(it.text).is_none()) {
            let meant = field.meant(unlisted.iter().copied());
            if let Some(meant) = meant.filter(|it| !are_numbered(it, field.text)) {
                field.note_unknown("has no section", [meant]);
            }
        }
    }

    fn take_listed(&mut self, ini: &'a Ini, field: Field, kind: Kind) -> Result<(), &'static str> {
        let section = self
            .types
            .section_named(field.text)
            .ok_or("has no section")?;
        if self.types.holds(section) {
            return Err("is a type already, by an earlier entry");
        }
        if section.name != field.text {
            let problem = format!("is taken to mean section {}", quote(&section.name));
            field.note(Topic::Spelling, problem);
        }
        let is_ship = kind == Kind::Vehicle && ini.view(section).is("Naval");
        let is_added = self.add_type(section, if is_ship { Kind::Ship } else { kind });
        is_added.then_some(()).ok_or("is one type too many")
    }

    fn add_type(&mut self, section: &'a Section, kind: Kind) -> bool {
        let is_added = self.types.add(section);
        self.kinds.extend(is_added.then_some(kind));
        is_added
    }

    /// Where there are lists, the games ignore a section that is in none, and so do we.
    fn take_unlisted(&mut self, ini: &'a Ini, game: Game) {
        for section in ini.sections() {
            if self.types.holds(section) {
                continue;
            }
            let (view, name) = (ini.peek(section), quote(&section.name));
            let is_type_like = view.has_any(&["Strength"])
                && view.has_any(&["Cost", "Primary", "Speed", "Sight", "Armor"]);
            let built_in = red_alert::built_in(&section.name).filter(|_| game == Game::Ra);
            // A weapon may be called `[Gun]`, beside or without the turret `[GUN]`.
            let is_arms = view.has_any(&["Damage", "Verses"]) && !is_type_like;
            if let Some((kind, _)) = built_in.filter(|_| !is_arms) {
                self.add_type(section, kind);
            } else if is_type_like && self.lists.is_empty() {
                let kind = guess_kind(section, &view);
                let message = format!("no list names {name}; it is taken as `{}`", kind.name());
                ini.notes.add(Topic::Guess, &section.place, message);
                self.add_type(section, kind);
            } else if is_type_like && view.has_any(&["Cost", "Primary", "Speed"]) {
                let message = format!("{name} is in no list of types, so the games ignore it too");
                ini.notes.add(Topic::UnlistedType, &section.place, message);
            }
        }
    }

    /// The later games make a weapon of any name, which does nothing until a section fills it in.
    fn take_blank_weapons(&mut self, ini: &'a Ini) {
        for item in &self.types.items {
            let view = ini.view(item.section);
            let fields = ["Primary", "Secondary"]
                .into_iter()
                .filter_map(|key| view.get(key));
            for field in fields.filter(|it| !it.is_none()) {
                let id = plain_id(field.text);
                if self.weapons.section_named(field.text).is_none() && !self.weapons.has_id(&id) {
                    self.blank_weapons.entry(id).or_insert(field.place);
                }
            }
        }
    }

    /// An add-on such as aftrmath.ini imports by itself, but most of its units come out unarmed.
    fn note_if_partial(&self, ini: &Ini) {
        const TELLING: usize = 3;
        let lacks = |name| ini.candidates(name).next().is_none();
        let mut unarmed = self.types.items.iter().filter(|it| {
            it.section
                .glance("Primary")
                .is_some_and(|name| lacks(name) && !name.eq_ignore_ascii_case("none"))
        });
        if let Some(item) = unarmed.nth(TELLING).filter(|_| lacks("General")) {
            let message =
                "many weapons are missing; if this file adds to a rules.ini, name that one first";
            ini.notes.add(Topic::Guess, &item.section.place, message);
        }
    }

    fn take_arms(&mut self, ini: &'a Ini) {
        let mut named = sections_named(ini, &self.types, &weapons::SLOT_KEYS, &self.weapons);
        let usual = ini.named("CombatDamage").get("DeathWeapon");
        let usual = usual.and_then(|it| self.weapons.section_named(it.text));
        named.extend(usual.map(|it| it.name.as_str()));
        for section in ini.sections() {
            let view = ini.peek(section);
            // Particles and debris have a `Damage` too.
            let is_weapon =
                view.has_any(&["Damage"]) && view.has_any(&["ROF", "Range", "Projectile"]);
            if is_weapon || named.contains(section.name.as_str()) {
                self.weapons.add(section);
            }
        }
        let named = sections_named(ini, &self.weapons, &["Warhead"], &self.warheads);
        for section in ini.sections() {
            if ini.peek(section).has_any(&["Verses"]) || named.contains(section.name.as_str()) {
                self.warheads.add(section);
            }
        }
    }
}

/// The names of the sections that `keys` of `users` mean.
fn sections_named<'a>(
    ini: &'a Ini,
    users: &Catalog<'a>,
    keys: &[&'static str],
    sort: &Catalog<'a>,
) -> HashSet<&'a str> {
    let mut named = HashSet::new();
    for user in &users.items {
        let view = ini.view(user.section);
        let fields = keys.iter().filter_map(|key| view.get(key));
        let sections = fields
            .filter(|it| !it.is_none())
            .filter_map(|it| sort.section_named(it.text));
        named.extend(sections.map(|it| it.name.as_str()));
    }
    named
}

fn guess_kind(section: &Section, view: &View) -> Kind {
    let armor = section.glance("Armor").unwrap_or("none").to_lowercase();
    let is_on_foot = ["none", "flak", "plate"].contains(&armor.as_str());
    if !view.has_any(&["Speed"]) {
        Kind::Structure
    } else if is_on_foot && !view.has_any(&["ROT", "Tracked", "Crusher"]) {
        Kind::Infantry
    } else {
        Kind::Vehicle
    }
}

fn no_types_error(ini: &Ini) -> anyhow::Error {
    let files = ini.named_files().collect::<Vec<_>>().join(" with ");
    let (notes, _) = ini.notes.take();
    let is_cause = |it| {
        matches!(
            it,
            Topic::Include | Topic::DanglingName | Topic::SkippedType
        )
    };
    let hint = match notes.iter().find(|note| is_cause(note.topic)) {
        Some(note) => format!("{}: {}", note.place, note.message),
        None => "A type is a section with keys such as `Strength` and `Cost`, spelled so, that a \
                 list such as [VehicleTypes] names. If this file only changes another, name that \
                 one first"
            .to_owned(),
    };
    anyhow::anyhow!("{files} is not a rules.ini: it defines no unit type. {hint}")
}
