//! Whatever the file, the import neither crashes nor writes a pack that fails.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::{Imported, RED_ALERT, RED_ALERT_2, TIBERIAN_SUN};

fn seeded(cases: u32) -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1996),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::with_cases(
            std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap()),
        )
    }
}

const KEYS: &[&str] = &[
    "Cost",
    "Strength",
    "Armor",
    "Speed",
    "Sight",
    "Primary",
    "Secondary",
    "ElitePrimary",
    "Ammo",
    "Reload",
    "Passengers",
    "Owner",
    "RequiredHouses",
    "Prerequisite",
    "Dock",
    "FreeUnit",
    "Soylent",
    "Storage",
    "TechLevel",
    "Explodes",
    "Cloakable",
    "C4",
    "Crewed",
    "Factory",
    "Trainable",
    "MovementZone",
    "Damage",
    "ROF",
    "Range",
    "Burst",
    "Warhead",
    "Projectile",
    "NeverUse",
    "ASW",
    "AG",
    "Verses",
    "Spread",
    "CellSpread",
    "PercentAtMax",
    "VeteranRatio",
    "VeteranCap",
    "VeteranROF",
    "VeteranArmor",
    "BuildSpeed",
    "BuildupTime",
    "RefundPercent",
    "MaxDamage",
    "Gravity",
    "ROT",
    "Arcing",
    "Dropping",
    "DeathWeapon",
    "Suicide",
    "BuildLimit",
    "$Inherits",
    "+",
];
const VALUES: &[&str] = &[
    "0",
    "1",
    "-1",
    "-2",
    ".0001",
    "50%",
    "2147483647",
    "-2147483648",
    "99999999999999999999",
    "1e999",
    "yes",
    "no",
    "none",
    "fly",
    "TANK",
    "E1",
    "WALKER",
    "MILL",
    "PROC",
    "Cannon",
    "Bolt",
    "Lance",
    "Sabot",
    "North",
    "a\"b/c",
    ",,",
    "İ",
];

/// A fixture with odd lines put in at random places.
fn mangled() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        20 => (select(KEYS), select(VALUES)).prop_map(|(key, value)| format!("{key}={value}")),
        1 => (select(VALUES), select(VALUES)).prop_map(|(child, parent)| format!("[{child}]:[{parent}]")),
        1 => "\\PC{0,12}",
    ];
    let fixture = select(&[RED_ALERT, TIBERIAN_SUN, RED_ALERT_2][..]);
    (fixture, vec((any::<Index>(), line), 0..200)).prop_map(|(fixture, additions)| {
        let mut lines: Vec<_> = fixture.lines().map(str::to_owned).collect();
        for (index, line) in additions {
            lines.insert(index.index(lines.len() + 1), line);
        }
        lines.join("\n") + "\n[VehicleTypes]\n+=LAST\n[LAST]\n"
    })
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_mangled_file_gives_a_pack_that_runs(rules in mangled()) {
        Imported::from(rules).has_even_armies().checks().fight(&["--ticks", "20"]);
    }

    #[test]
    fn figures_and_names_come_through(
        types in vec((any::<i32>(), 1..=i32::MAX, "[^;\\s\\pC]{1,20}"), 1..30),
        line_end in select(&["\n", "\r\n", " ; remark\n", "\njunk\n"][..]),
    ) {
        let sections = types.iter().enumerate().map(|(index, (cost, hp, name))| {
            format!("[VehicleTypes]\n+=T{index}\n[T{index}]\nCost=7\nCost = {cost}\nStrength={hp}\nName={name}\n")
        });
        let pack = Imported::from(sections.collect::<String>().replace('\n', line_end));
        for (index, (cost, hp, name)) in types.iter().enumerate() {
            let unit = &pack.data["units"][format!("t{index}")];
            prop_assert!(unit["cost"] == *cost && unit["hp"] == *hp && unit["name"] == *name, "{}", unit);
        }
        pack.has_even_armies();
    }
}
