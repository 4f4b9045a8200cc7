//! `data/weapons.toml`. A weapon's projectile is folded into it.

use toml_edit::Array;

use super::abilities::{Effect, immunities};
use super::ini::{Field, View};
use super::notes::Topic;
use super::sheet::{Row, Sheet, figure};
use super::warheads::Warhead;
use super::{Files, Game, MAX_CELLS, MAX_TICKS, MAX_WHOLE, Rules, projectiles};

/// The keys with which a type names a weapon that it gets here.
pub const SLOT_KEYS: [&str; 10] = [
    "Primary",
    "Secondary",
    "Weapon1",
    "Weapon2",
    "Elite",
    "ElitePrimary",
    "EliteSecondary",
    "EliteWeapon1",
    "EliteWeapon2",
    "DeathWeapon",
];
/// Flags that make a weapon do something other than shoot at its target, which is not imported.
const EFFECTS: [&str; 2] = ["DrainWeapon", "Camera"];
const ORDINARY: &str = "is an ordinary shot";
/// The `Range` that Red Alert 2 reads as "anywhere".
const ENDLESS_RANGE: &str = "-2";
const MAX_BURST: i64 = 1_000;
/// Red Alert fires one shot or a pair.
const PAIR: i64 = 2;

/// What types and the scenario need to know of a weapon.
pub struct Weapon<'a> {
    pub id: &'a str,
    pub view: View<'a>,
    pub damage: i64,
    pub rof: i64,
    pub burst: i64,
    pub range: f64,
    pub warhead: Option<(&'a str, &'a Warhead)>,
    pub hits_land: bool,
    pub hits_anything: bool,
    pub only: Option<&'static str>,
    /// In the games it does something other than its damage.
    pub is_special: bool,
    pub is_suicide: bool,
    pub is_spawner: bool,
    pub effect: Option<Effect>,
    /// Its warhead does something else, which is not imported.
    pub has_other_effect: bool,
}

impl Weapon<'_> {
    /// Whether it fires, and no cast takes its place.
    pub fn is_shot(&self) -> bool {
        self.effect.is_none() && !self.is_spawner
    }

    /// For one that is aimed at a target, and not only set off by deploying.
    pub fn note_area_fire(&self) {
        self.view.note_unsupported(&["AreaFire"], ORDINARY);
    }

    pub fn versus(&self, armor: &str) -> f64 {
        let share = self.warhead.and_then(|(_, it)| it.versus.get(armor));
        share.copied().unwrap_or(1.0)
    }
}

pub fn write<'a>(rules: &'a Rules, warheads: &'a [Warhead], files: &mut Files) -> Vec<Weapon<'a>> {
    let mut sheet = Sheet::default();
    let mut weapons = Vec::new();
    let mut types = rules.roster.types.items.iter();
    let has_submarines =
        types.any(|it| rules.type_is(&it.id, &rules.ini.view(it.section), "Underwater"));
    let immunities = immunities(rules);
    for item in &rules.roster.weapons.items {
        let view = rules.ini.view(item.section);
        let mut weapon = read(rules, &item.id, &view, warheads);
        let mut row = Row::default();
        row.set("damage", weapon.damage).set("rof", weapon.rof);
        row.set("range", figure(weapon.range));
        row.maybe("burst", Some(weapon.burst).filter(|&it| it > 1));
        row.maybe("warhead", weapon.warhead.map(|(id, _)| id));
        let gap = view.whole("BurstDelay0", -1..=MAX_TICKS);
        row.maybe("burst_gap", gap.filter(|&it| it >= 0 && weapon.burst > 1));
        let projectile = projectiles::find(rules, &view);
        projectiles::write(rules, &view, projectile.as_ref(), weapon.range, &mut row);
        let projectile = projectile.unwrap_or(View::empty(rules.ini));
        targets(&view, &projectile, has_submarines, &mut weapon, &mut row);
        let spared = weapon.effect.filter(|it| immunities.contains(it));
        row.list("except", spared.map(Effect::proof));
        sheet.entry("weapons", &item.id, &item.section.place, row);
        weapons.push(weapon);
    }
    for (id, place) in &rules.roster.blank_weapons {
        let mut row = Row::default();
        row.set("damage", 0).set("rof", 1).set("range", 0);
        row.set("targets", Array::new());
        sheet.entry("weapons", id, place, row);
    }
    let text =
        sheet.text("`rof` is in ticks, `range` in cells and `projectile_speed` in cells a second.");
    files.insert("data/weapons.toml".into(), text);
    weapons
}

fn read<'a>(rules: &'a Rules, id: &'a str, view: &View<'a>, warheads: &'a [Warhead]) -> Weapon<'a> {
    let catalog = &rules.roster.warheads;
    let warhead = view.get("Warhead").and_then(|it| catalog.resolve(it));
    let warhead = warhead.map(|index| (catalog.items[index].id.as_str(), &warheads[index]));
    let effect = warhead.and_then(|(_, it)| it.effect);
    let mut damage = match effect {
        // It is a number of victims, or a rate.
        Some(_) => view.positive("Damage", MAX_WHOLE),
        None => view
            .whole("Damage", -MAX_WHOLE..=MAX_WHOLE)
            .unwrap_or_else(|| {
                view.note_missing("Damage", "it does none");
                0
            }),
    };
    let mut ambient = view
        .get("AmbientDamage")
        .filter(|it| it.whole(i64::MIN..=i64::MAX) != 0);
    // A railgun's beam does this once to all in its way, the target among them.
    if let Some(beam) = ambient.take_if(|_| view.is("IsRailgun")) {
        damage = (damage + beam.whole(0..=MAX_WHOLE)).min(MAX_WHOLE);
    }
    if let Some(field) = ambient {
        field.note(
            Topic::Unsupported,
            "has no effect: it does only its `Damage`",
        );
    }
    if damage > 0 && view.get("Warhead").is_none_or(|it| it.is_none()) {
        view.note_missing(
            "Warhead",
            "it ignores armour here, and does nothing in the games",
        );
    }
    let most = if rules.game == Game::Ra {
        PAIR
    } else {
        MAX_BURST
    };
    let is_spawner = view.is("Spawner");
    let has_other_effect = warhead.is_some_and(|(_, it)| it.has_other_effect);
    let is_odd =
        view.note_unsupported(&EFFECTS, ORDINARY) | view.is("AreaFire") | ambient.is_some();
    Weapon {
        id,
        view: *view,
        damage,
        rof: view.positive("ROF", MAX_TICKS),
        burst: view.whole("Burst", 1..=most).unwrap_or(1),
        range: range(view),
        warhead,
        hits_land: true,
        hits_anything: true,
        // The games tell a medic's and a dog's weapon from a mechanic's by these two names.
        only: match warhead {
            Some(("organic", _)) => Some("infantry"),
            Some(("mechanical", _)) if damage < 0 => Some("vehicle"),
            _ => None,
        },
        is_special: is_odd || is_spawner || effect.is_some() || has_other_effect,
        is_spawner,
        effect,
        has_other_effect,
        is_suicide: view.is("Suicide"),
    }
}

fn range(view: &View) -> f64 {
    match view.get("Range") {
        Some(Field {
            text: ENDLESS_RANGE,
            ..
        }) => MAX_CELLS,
        Some(field) => field.number(0.0..=MAX_CELLS),
        None => {
            view.note_missing("Range", "at the games' default of 0 it reaches nothing");
            0.0
        }
    }
}

fn targets(
    view: &View,
    projectile: &View,
    has_submarines: bool,
    weapon: &mut Weapon,
    row: &mut Row,
) {
    let hits_ground = projectile.flag("AG").unwrap_or(true);
    let stays_in_water = projectile.is("UnderWater") | projectile.is("Level");
    let is_depth_charge = projectile.is("ASW") && !hits_ground && has_submarines;
    let is_used = !view.is("NeverUse");
    weapon.hits_land = is_used && hits_ground && !stays_in_water;
    let reach = [
        ("land", weapon.hits_land),
        ("water", is_used && (hits_ground || is_depth_charge)),
        ("air", is_used && projectile.is("AA")),
    ];
    weapon.hits_anything = reach.iter().any(|(_, hits)| *hits);
    if !reach.iter().all(|(_, hits)| *hits) {
        let reached = reach.into_iter().filter(|(_, hits)| *hits);
        row.set("targets", Array::from_iter(reached.map(|(place, _)| place)));
    }
    if is_depth_charge && !projectile.is("AA") {
        weapon.only = Some("submarine");
    }
    if projectile.is("AV") {
        weapon.only = Some("vehicle");
    }
    row.list("only", weapon.only);
}
