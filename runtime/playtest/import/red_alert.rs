//! What Red Alert has built in, where the later games have lists and keys.

use super::roster::Kind;

const INFANTRY: &[(&str, &str)] = &[
    ("E1", "Rifle Infantry"),
    ("E2", "Grenadier"),
    ("E3", "Rocket Infantry"),
    ("E4", "Flamethrower"),
    ("E6", "Engineer"),
    ("E7", "Tanya"),
    ("SPY", "Spy"),
    ("THF", "Thief"),
    ("MEDI", "Medic"),
    ("GNRL", "General"),
    ("DOG", "Attack Dog"),
    ("EINSTEIN", "Einstein"),
    ("DELPHI", "Agent Delphi"),
    ("CHAN", "Scientist"),
    ("SHOK", "Shock Trooper"),
    ("MECH", "Mechanic"),
];

const VEHICLES: &[(&str, &str)] = &[
    ("1TNK", "Light Tank"),
    ("2TNK", "Medium Tank"),
    ("3TNK", "Heavy Tank"),
    ("4TNK", "Mammoth Tank"),
    ("V2RL", "V2 Launcher"),
    ("APC", "APC"),
    ("JEEP", "Jeep"),
    ("ARTY", "Artillery"),
    ("HARV", "Harvester"),
    ("MCV", "MCV"),
    ("MNLY", "Minelayer"),
    ("MRJ", "Radar Jammer"),
    ("MGG", "Mobile Gap Generator"),
    ("TRUK", "Supply Truck"),
    ("CTNK", "Chronotank"),
    ("TTNK", "Tesla Tank"),
    ("QTNK", "MAD Tank"),
    ("DTRK", "Demo Truck"),
    ("STNK", "Phase Transport"),
    ("ANT1", "Warrior Ant"),
    ("ANT2", "Fire Ant"),
    ("ANT3", "Scout Ant"),
];

const SHIPS: &[(&str, &str)] = &[
    ("SS", "Submarine"),
    ("MSUB", "Missile Sub"),
    ("PT", "Gunboat"),
    ("DD", "Destroyer"),
    ("CA", "Cruiser"),
    ("LST", "Transport"),
    ("CARR", "Helicarrier"),
];

const AIRCRAFT: &[(&str, &str)] = &[
    ("HELI", "Longbow"),
    ("HIND", "Hind"),
    ("TRAN", "Chinook"),
    ("MIG", "MiG"),
    ("YAK", "Yak"),
    ("BADR", "Badger"),
    ("U2", "Spy Plane"),
];

const STRUCTURES: &[(&str, &str)] = &[
    ("FACT", "Construction Yard"),
    ("POWR", "Power Plant"),
    ("APWR", "Advanced Power Plant"),
    ("PROC", "Refinery"),
    ("SILO", "Silo"),
    ("TENT", "Allied Barracks"),
    ("BARR", "Soviet Barracks"),
    ("KENN", "Kennel"),
    ("WEAP", "War Factory"),
    ("HPAD", "Helipad"),
    ("AFLD", "Airstrip"),
    ("FIX", "Repair Bay"),
    ("SYRD", "Naval Yard"),
    ("SPEN", "Sub Pen"),
    ("DOME", "Radar Dome"),
    ("GAP", "Gap Generator"),
    ("ATEK", "Allied Tech Center"),
    ("STEK", "Soviet Tech Center"),
    ("IRON", "Iron Curtain"),
    ("PDOX", "Chronosphere"),
    ("MSLO", "Missile Silo"),
    ("PBOX", "Pillbox"),
    ("HBOX", "Camo Pillbox"),
    ("GUN", "Turret"),
    ("TSLA", "Tesla Coil"),
    ("FTUR", "Flame Turret"),
    ("AGUN", "AA Gun"),
    ("SAM", "SAM Site"),
    ("FCOM", "Forward Command"),
    ("HOSP", "Hospital"),
    ("BIO", "Bio-Research Lab"),
    ("MISS", "Technology Center"),
    ("SBAG", "Sandbags"),
    ("BRIK", "Concrete Wall"),
    ("FENC", "Wire Fence"),
    ("CYCL", "Chain-Link Fence"),
    ("BARB", "Barbed Wire"),
    ("WOOD", "Wooden Fence"),
    ("BARL", "Barrel"),
    ("BRL3", "Barrels"),
    ("MINV", "Anti-Vehicle Mine"),
    ("MINP", "Anti-Personnel Mine"),
    ("FACF", "Fake Construction Yard"),
    ("WEAF", "Fake War Factory"),
    ("SYRF", "Fake Naval Yard"),
    ("SPEF", "Fake Sub Pen"),
    ("DOMF", "Fake Radar Dome"),
    ("QUEE", "Queen Ant"),
    ("LAR1", "Larva"),
    ("LAR2", "Larvae"),
];

/// Each side, then its countries.
pub const SIDES: [&[&str]; 2] = [
    &[
        "allies", "england", "germany", "france", "greece", "turkey", "spain",
    ],
    &["soviet", "ussr", "ukraine"],
];

/// The houses of neither side.
pub const OTHER_HOUSES: &str =
    "goodguy badguy neutral special multi1 multi2 multi3 multi4 multi5 multi6 multi7 multi8";

/// Ticks for the V2 Launcher to load a missile.
pub const RELOAD_TICKS: i64 = 450;

/// The kind and common name of a built-in type.
pub fn built_in(id: &str) -> Option<(Kind, &'static str)> {
    let is_numbered = |prefix: char, digits: usize, last: u32| {
        let number = id.strip_prefix([prefix, prefix.to_ascii_lowercase()]);
        let number = number
            .filter(|it| it.len() >= digits)
            .and_then(|it| it.parse().ok());
        number.is_some_and(|it| (1..=last).contains(&it))
    };
    if is_numbered('C', 1, 10) {
        return Some((Kind::Infantry, "Civilian"));
    }
    if is_numbered('V', 2, 37) {
        return Some((Kind::Structure, "Civilian Building"));
    }
    let tables = [
        (Kind::Infantry, INFANTRY),
        (Kind::Vehicle, VEHICLES),
        (Kind::Ship, SHIPS),
        (Kind::Aircraft, AIRCRAFT),
        (Kind::Structure, STRUCTURES),
    ];
    tables.into_iter().find_map(|(kind, table)| {
        let (_, name) = table.iter().find(|it| it.0.eq_ignore_ascii_case(id))?;
        Some((kind, *name))
    })
}

/// Whether a built-in type behaves as if it had this flag of the later games.
pub fn implies(id: &str, flag: &str) -> bool {
    let ids = match flag {
        "Crusher" => "1tnk 2tnk 3tnk 4tnk v2rl apc harv mcv mnly mrj mgg ctnk ttnk qtnk stnk",
        "HunterSeeker" => "dtrk",
        "Harvester" => "harv",
        "Refinery" => "proc",
        "ConstructionYard" => "fact",
        "Underwater" => "ss msub",
        "Fighter" => "mig yak badr u2",
        "Disguised" => "spy",
        "IsVehicleTransport" => "lst",
        "Insignificant" => "sbag brik fenc cycl barb wood barl brl3 minv minp",
        _ => "",
    };
    ids.split(' ').any(|it| it == id)
}

/// The structure that meets a prerequisite as well as the one named, in a skirmish.
pub fn substitute(id: &str) -> Option<&'static str> {
    match id {
        "powr" => Some("apwr"),
        "atek" => Some("stek"),
        "stek" => Some("atek"),
        _ => None,
    }
}

/// The kind that a built-in structure builds.
pub fn produces(id: &str) -> Option<Kind> {
    match id {
        "fact" => Some(Kind::Structure),
        "tent" | "barr" => Some(Kind::Infantry),
        "weap" => Some(Kind::Vehicle),
        "syrd" | "spen" => Some(Kind::Ship),
        "hpad" | "afld" => Some(Kind::Aircraft),
        _ => None,
    }
}
