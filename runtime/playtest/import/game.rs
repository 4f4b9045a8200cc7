//! Which game a file is for. No file says so, and the same keys mean different things in each.

use serde::Serialize;

use super::armor::{EARLY_CLASSES, LATE_CLASSES};
use super::ini::{Ini, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Game {
    /// Red Alert
    Ra,
    /// Tiberian Sun
    Ts,
    /// Red Alert 2
    Ra2,
    /// Yuri's Revenge
    Yr,
}

/// Keys that came with Red Alert 2.
const LATE_KEYS: [&str; 7] = [
    "CellSpread",
    "ElitePrimary",
    "EliteSecondary",
    "Soylent",
    "OrePurifier",
    "FactoryPlant",
    "UIName",
];
/// Red Alert has none of these. Its patches have the last three, beside `UnitTypes`.
const LISTS: [&str; 4] = [
    "VehicleTypes",
    "InfantryTypes",
    "AircraftTypes",
    "BuildingTypes",
];

impl Game {
    pub fn title(self) -> &'static str {
        match self {
            Self::Ra => "Red Alert",
            Self::Ts => "Tiberian Sun",
            Self::Ra2 => "Red Alert 2",
            Self::Yr => "Yuri's Revenge",
        }
    }

    pub(super) fn detect(ini: &Ini) -> Self {
        let has = |name| ini.candidates(name).next().is_some();
        let in_general = |keys: &[&str]| {
            ini.candidates("General")
                .any(|it| ini.peek(it).has_any(keys))
        };
        if is_late(ini) {
            let has_yuri = has("YuriCountry") || in_general(&["ThirdCrew", "ThirdSurvivorDivisor"]);
            return if has_yuri { Self::Yr } else { Self::Ra2 };
        }
        let is_patched =
            has("UnitTypes") || has("VesselTypes") || in_general(&["GoldValue", "GemValue"]);
        if has(LISTS[0]) || (LISTS.into_iter().any(has) && !is_patched) {
            Self::Ts
        } else {
            Self::Ra
        }
    }
}

/// Whether it is for Red Alert 2 or later. The length of `Verses` settles it, where there are any.
fn is_late(ini: &Ini) -> bool {
    let verses = ini.sections().filter_map(|it| it.glance("Verses"));
    let lengths = verses.map(|it| it.split(',').filter(|it| !it.trim().is_empty()).count());
    let halfway = (EARLY_CLASSES.len() + LATE_CLASSES.len()) / 2;
    let (long, short): (Vec<_>, Vec<_>) = lengths.partition(|&length| length >= halfway);
    if long.len() != short.len() {
        return long.len() > short.len();
    }
    ini.exactly("Countries").is_some() || ini.sections().any(looks_late)
}

fn looks_late(section: &Section) -> bool {
    let is_among =
        |classes: &[&str], it: &str| classes.iter().any(|class| class.eq_ignore_ascii_case(it));
    let is_late_armor = |it| is_among(&LATE_CLASSES, it) && !is_among(&EARLY_CLASSES, it);
    let is_multiplier = |key| section.glance(key).and_then(|it| it.parse().ok()) >= Some(1.0);
    section.glance("Armor").is_some_and(is_late_armor)
        || LATE_KEYS.iter().any(|key| section.glance(key).is_some())
        || ["VeteranCombat", "VeteranArmor", "VeteranSpeed"]
            .into_iter()
            .any(is_multiplier)
}
