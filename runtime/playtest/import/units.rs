//! The unit types, in a file for each kind: how they move and fight.
//! `production` adds how they are built, `veterancy` how they are promoted, and `abilities` the rest.

use std::collections::{BTreeMap, BTreeSet};

use super::abilities::Abilities;
use super::catalog::{Item, plain_id};
use super::ini::{Field, View};
use super::notes::Topic;
use super::production::Production;
use super::roster::Kind;
use super::sheet::{Row, Sheet, figure, tidy};
use super::veterancy::Veterancy;
use super::weapons::Weapon;
use super::{
    Files, Game, LEPTONS_PER_CELL, MAX_CELLS, MAX_TICKS, MAX_WHOLE, Rules, TICKS_PER_MINUTE,
    TICKS_PER_SECOND, blasts, leptons_per_tick, red_alert,
};

const MAX_NAME_CHARS: usize = 80;
const MAX_SEATS: i64 = 1_000;
const MAX_AMMO: i64 = 1_000_000;
/// `Subterannean` is the games' own spelling.
const MOVEMENT_ZONES: [&str; 14] = [
    "Normal",
    "Crusher",
    "Destroyer",
    "AmphibiousDestroyer",
    "AmphibiousCrusher",
    "Amphibious",
    "Subterannean",
    "Subterranean",
    "Infantry",
    "InfantryDestroyer",
    "Fly",
    "Water",
    "WaterBeach",
    "CrusherAll",
];
/// Flags that are tags in the pack.
const TAGS: [(&str, &str); 10] = [
    ("SelfHealing", "self_healing"),
    ("Cloakable", "cloakable"),
    ("Sensors", "detector"),
    ("Underwater", "submarine"),
    ("Fighter", "fixed_wing"),
    ("IsCanine", "canine"),
    ("Disguised", "disguised"),
    ("Explodes", "explodes"),
    ("Harvester", "harvester"),
    ("DontScore", "dont_score"),
];

/// What the scripts and the scenario need to know of a type.
pub struct Unit<'a> {
    pub id: &'a str,
    pub kind: Kind,
    pub cost: i64,
    pub hp: i64,
    pub armor: String,
    pub speed: f64,
    /// Where it is not its kind's.
    pub movement: Option<&'static str>,
    pub weapons: Vec<&'a Weapon<'a>>,
    /// It can fire only so many times, or must dock to go on.
    pub runs_dry: bool,
    pub tags: BTreeSet<&'static str>,
    /// Empty for all.
    pub factions: Vec<String>,
    pub tech_level: i64,
    /// A hero, or a prize for stolen technology.
    pub is_rare: bool,
}

/// A type on its way into the pack.
pub struct Draft<'a> {
    pub rules: &'a Rules<'a>,
    pub item: &'a Item<'a>,
    pub view: View<'a>,
    pub unit: Unit<'a>,
    pub primary: Option<&'a Weapon<'a>>,
    pub secondary: Option<&'a Weapon<'a>>,
    /// What takes the place of each for the elite.
    pub elite: [Option<&'a Weapon<'a>>; 2],
    pub row: Row,
    pub props: Row,
}

pub fn write<'a>(
    rules: &'a Rules<'a>,
    weapons: &'a [Weapon<'a>],
    production: &Production,
    veterancy: &Veterancy,
    abilities: &mut Abilities<'a>,
    files: &mut Files,
) -> Vec<Unit<'a>> {
    let mut sheets: BTreeMap<Kind, Sheet> = BTreeMap::new();
    let mut units = Vec::new();
    for (item, &kind) in rules.roster.types.items.iter().zip(&rules.roster.kinds) {
        let mut draft = Draft::new(rules, item, kind);
        draft.add_tags();
        draft.add_movement();
        draft.add_weapons(weapons);
        draft.add_ammo();
        blasts::add_to(&mut draft, weapons);
        production.add_to(&mut draft);
        veterancy.add_to(&mut draft, weapons);
        abilities.add_to(&mut draft);
        draft.row.list("tags", draft.unit.tags.iter().copied());
        draft.row.inline("props", draft.props);
        let sheet = sheets.entry(kind).or_default();
        sheet.entry("units", &item.id, &item.section.place, draft.row);
        units.push(draft.unit);
    }
    for (kind, sheet) in sheets {
        let text =
            sheet.text("`speed` is in cells a second, `sight` in cells, and times are in ticks.");
        files.insert(format!("data/{}.toml", kind.plural()), text);
    }
    units
}

impl<'a> Draft<'a> {
    fn new(rules: &'a Rules<'a>, item: &'a Item<'a>, kind: Kind) -> Self {
        let view = rules.ini.view(item.section);
        let unit = Unit {
            id: &item.id,
            kind,
            cost: view.whole("Cost", -MAX_WHOLE - 1..=MAX_WHOLE).unwrap_or(0),
            hp: view.positive("Strength", MAX_WHOLE),
            armor: plain_id(view.get("Armor").map_or("none", |it| it.text)),
            speed: 0.0,
            movement: None,
            weapons: Vec::new(),
            runs_dry: false,
            tags: BTreeSet::new(),
            factions: Vec::new(),
            tech_level: -1,
            is_rare: false,
        };
        let built_in = red_alert::built_in(&item.id).filter(|_| rules.game == Game::Ra);
        let name = view
            .get("Name")
            .map(|it| it.text)
            .or(built_in.map(|it| it.1));
        let name = name.unwrap_or(&item.section.name).chars();
        let name: String = name
            .filter(|it| !it.is_control())
            .take(MAX_NAME_CHARS)
            .collect();
        let mut row = Row::default();
        row.maybe("name", Some(name).filter(|it| !it.is_empty()));
        row.set("kind", kind.name())
            .set("cost", unit.cost)
            .set("hp", unit.hp);
        row.set("armor", &unit.armor);
        Self {
            rules,
            item,
            view,
            unit,
            primary: None,
            secondary: None,
            elite: [None; 2],
            row,
            props: Row::default(),
        }
    }

    pub fn is(&self, flag: &'static str) -> bool {
        self.rules.type_is(self.unit.id, &self.view, flag)
    }

    pub fn tag(&mut self, tag: &'static str, is_on: bool) {
        self.unit.tags.extend(is_on.then_some(tag));
    }

    fn add_tags(&mut self) {
        for (flag, tag) in TAGS {
            self.tag(tag, self.is(flag));
        }
        let has_senses = matches!(self.unit.kind, Kind::Infantry | Kind::Ship);
        self.tag("detector", self.rules.game == Game::Ra && has_senses);
    }

    fn add_movement(&mut self) {
        let kind = self.unit.kind;
        if kind != Kind::Structure {
            let speed = self.view.whole("Speed", 0..=100).unwrap_or_else(|| {
                self.view
                    .note_missing("Speed", "at the games' default of 0 it cannot move");
                0
            });
            self.unit.speed = leptons_per_tick(speed) * TICKS_PER_SECOND / LEPTONS_PER_CELL;
            self.unit.movement = self.movement();
            self.row.set("speed", figure(self.unit.speed));
            self.row.maybe("movement", self.unit.movement);
        }
        let sight = self.view.whole("Sight", 0..=MAX_CELLS as i64);
        self.row.set("sight", sight.unwrap_or(0));
        let is_plane = kind == Kind::Aircraft && self.unit.tags.contains("fixed_wing");
        self.row.flag("circles", is_plane);
        let is_crusher = self.is("Crusher");
        self.row.flag("crusher", is_crusher);
        let crushable = self.view.flag("Crushable");
        self.row.maybe(
            "crushable",
            crushable.filter(|&it| it != (kind == Kind::Infantry)),
        );
        let seats = self
            .view
            .whole("Passengers", 0..=MAX_SEATS)
            .filter(|&it| it > 0);
        self.row.maybe("passengers", seats);
        let largest = self
            .view
            .number("SizeLimit", f64::MIN..=f64::MAX)
            .unwrap_or(0.0);
        // A tank's `Size` is 3.
        if seats.is_some() && (largest >= 3.0 || self.is("IsVehicleTransport")) {
            self.row.list("carries", ["infantry", "vehicle"]);
        }
    }

    fn movement(&self) -> Option<&'static str> {
        let problem = "is no movement zone, so it moves as its kind does";
        let zone = self.view.get("MovementZone")?;
        match (self.unit.kind, zone.one_of(&MOVEMENT_ZONES, problem)?) {
            (Kind::Aircraft, _) => None,
            (_, "Fly") => Some("air"),
            (_, zone) => zone.starts_with("Amphibious").then_some("amphibious"),
        }
    }

    /// The keys for its two weapons, or their stand-ins in a type that numbers its weapons.
    pub fn slots(
        &self,
        keys: [&'static str; 2],
        numbered: [&'static str; 2],
    ) -> [Option<Field<'a>>; 2] {
        let [first, second] = numbered.map(|key| self.view.get(key));
        // A `Gunner`'s later weapons depend on who rides in it.
        let second = second.filter(|_| !self.view.is("Gunner"));
        let has_turrets = self.view.whole("TurretCount", i64::MIN..=i64::MAX) > Some(0);
        [(keys[0], first), (keys[1], second)].map(|(key, numbered)| {
            let named = self.view.get(key);
            if let (Some(named), Some(other)) = (named, numbered)
                && has_turrets
                && !named.text.eq_ignore_ascii_case(other.text)
            {
                let key = other.key;
                let problem = format!("is taken, but with a `TurretCount` the games use `{key}`");
                named.note(Topic::Guess, problem);
            }
            named.or(numbered)
        })
    }

    fn add_weapons(&mut self, weapons: &'a [Weapon<'a>]) {
        let [primary, secondary] = self.slots(["Primary", "Secondary"], ["Weapon1", "Weapon2"]);
        let primary = primary.and_then(|it| self.equip("primary", it, weapons));
        let secondary = secondary.and_then(|it| self.equip("secondary", it, weapons));
        self.unit.weapons = primary.into_iter().chain(secondary).collect();
        let is_bomb = self.is("HunterSeeker") || primary.is_some_and(|it| it.is_suicide);
        self.tag("suicidal", is_bomb);
        (self.primary, self.secondary) = (primary, secondary);
        // In Red Alert both weapons fire pairs or neither: by the primary's `Burst`, or if they are one.
        if let (Game::Ra, Some(secondary)) = (self.rules.game, secondary) {
            let burst = primary.map_or(1, |it| if it.id == secondary.id { 2 } else { it.burst });
            self.row
                .maybe("burst", (burst != secondary.burst).then_some(burst));
        }
        if self.view.is("C4") {
            let minutes = self
                .rules
                .combat_figure("C4Delay")
                .map(|it| it.number(0.0..=1000.0));
            self.row.set("c4", ticks(minutes.unwrap_or(0.03)));
        }
        let has_modes = self.view.is("Gunner") || self.view.is("IsGattling");
        if let Some(third) = self.view.get("Weapon3").filter(|_| !has_modes) {
            third.note(
                Topic::Unsupported,
                "and the weapons after it are not used: a type has two",
            );
        }
    }

    /// Fills a slot, and gives the weapon unless it is a blank.
    fn equip(
        &mut self,
        slot: &str,
        field: Field,
        weapons: &'a [Weapon<'a>],
    ) -> Option<&'a Weapon<'a>> {
        let (roster, id) = (&self.rules.roster, plain_id(field.text));
        if roster.weapons.position(field.text).is_none() && roster.blank_weapons.contains_key(&id) {
            let problem = "names no weapon, so it gets one that never fires";
            field.note_unknown(problem, roster.weapons.names());
            self.row.set(slot, id);
            return None;
        }
        let weapon = &weapons[roster.weapons.resolve(field)?];
        self.row.set(slot, weapon.id);
        Some(weapon)
    }

    fn add_ammo(&mut self) {
        let Some(rounds @ 0..) = self.view.whole("Ammo", -1..=MAX_AMMO) else {
            return;
        };
        let reload = self
            .view
            .whole("Reload", 0..=MAX_TICKS)
            .filter(|&it| it > 0);
        let is_armed = !self.unit.weapons.is_empty();
        match self.unit.kind {
            _ if rounds == 0 => {
                self.row.set("ammo", 0);
                self.unit.runs_dry = true;
            }
            // As a Tesla Coil does, it fires its rounds one after another, and refills at once.
            Kind::Structure if is_armed && rounds > 1 && self.rules.game < Game::Ra2 => {
                self.row.set("burst", rounds.min(100)).set("burst_gap", 1);
            }
            Kind::Structure if reload.is_none() => {}
            Kind::Aircraft => {
                let minutes = self
                    .rules
                    .ini
                    .named("General")
                    .number("ReloadRate", 0.0..=1000.0)
                    .or(self.rules.early_default(0.05));
                self.row
                    .set("ammo", rounds)
                    .maybe("rearm", minutes.map(ticks));
                self.row.list("docks", self.docks());
                self.unit.runs_dry = true;
            }
            _ => {
                let is_launcher = self.rules.game == Game::Ra && self.unit.id == "v2rl";
                let reload = reload.or(is_launcher.then_some(red_alert::RELOAD_TICKS));
                self.row.set("ammo", rounds).maybe("reload", reload);
                self.unit.runs_dry = reload.is_none();
            }
        }
    }

    fn docks(&self) -> Vec<&'a str> {
        let types = &self.rules.roster.types;
        if self.rules.game == Game::Ra {
            let is_plane = self.unit.tags.contains("fixed_wing");
            return Vec::from_iter(types.id_named(if is_plane { "afld" } else { "hpad" }));
        }
        let named = self.view.names("Dock").into_iter();
        named.filter_map(|it| types.id_of(it)).collect()
    }
}

/// Minutes as whole ticks, at least 1.
pub fn ticks(minutes: f64) -> i64 {
    tidy(minutes * TICKS_PER_MINUTE).max(1.0) as i64
}
