//! A mistyped name is never taken as a new one, or passed over, without a warning.

use serde_json::json;

use super::{Imported, RED_ALERT, RED_ALERT_2};
use crate::workspace::Workspace;

#[track_caller]
fn assert_warns(pack: &Imported, typed: &str, meant: &str) {
    let mut warnings = pack.report["warnings"].as_array().unwrap().iter();
    let hint = format!("did you mean `{meant}`?");
    let is_it = |text: &str| text.contains(typed) && text.contains(&hint);
    assert!(
        warnings.any(|it| is_it(it["message"].as_str().unwrap())),
        "{typed}: {:#}",
        pack.report["warnings"]
    );
}

#[test]
fn a_mistyped_owner_is_no_faction() {
    let pack = Imported::from(RED_ALERT_2.replacen("North,South", "North,Suoth", 1));
    assert_warns(&pack, "Suoth", "South");
    assert_eq!(pack.at("units/guard/factions"), json!(["north"]));

    let pack = Imported::from(RED_ALERT.replace("=soviet", "=soviets"));
    assert_warns(&pack, "soviets", "soviet");
    let tank = pack.at("units/ttnk");
    assert_eq!(
        json!([tank["factions"], tank["buildable"]]),
        json!([null, false])
    );
}

#[test]
fn with_no_countries_a_slip_is_told_by_the_commoner_name() {
    let owners = [
        "Rebels", "Rebels", "Rebles", "Russains", "SideA", "SideA", "SideB",
    ];
    let types = owners.iter().enumerate().map(|(index, owner)| {
        format!("[VehicleTypes]\n+=T{index}\n[T{index}]\nStrength=1\nTechLevel=1\nOwner={owner}\n")
    });
    let pack = Imported::from(types.collect::<String>());
    assert_warns(&pack, "Rebles", "Rebels");
    assert_warns(&pack, "Russains", "Russians");
    assert_eq!(pack.at("units/t2/buildable"), false);
    assert_eq!(pack.at("units/t6/factions"), json!(["sideb"]));
}

#[test]
fn any_other_slip_is_named_with_what_was_meant() {
    let rules = RED_ALERT_2.replace("[MILL]", "[MILL]\nBuildCat=Combat\nFactory=UnitType");
    let rules = rules.replace("[TANK]", "[TANK]\nMovementZone=Amphibious");
    for (before, meant, typed) in [
        ("ForbiddenHouses=", "North", "Norht"),
        ("Owner=", "North", "Ｎｏｒｔｈ"),
        ("Primary=", "Carbine", "Carbin"),
        ("Primary=", "Carbine", "\"Carbine\""),
        ("ElitePrimary=", "BigCannon", "BigCanon"),
        ("Warhead=", "Sabot", "Sabbot"),
        ("Projectile=", "Tracer", "Tracr"),
        ("Armor=", "heavy", "haevy"),
        ("Prerequisite=", "POWER", "POWR"),
        ("POWER,", "SMELTER", "SMELTR"),
        ("Dock=", "MILL", "MIL"),
        ("FreeUnit=", "DIGGER", "DIGER"),
        ("2=", "DIGGER", "DIGER"),
        ("MovementZone=", "Amphibious", "Amphibous"),
        ("BuildCat=", "Combat", "Comabt"),
        ("Factory=", "UnitType", "UnitTypes"),
        ("[", "General", "Genral"),
        ("[", "AircraftTypes", "AircraftType"),
        ("\n", "Owner", "Onwer"),
        ("\n", "Cost", "Cots"),
        ("\n", "TechLevel", "Tech Level"),
        ("\n", "VeteranRatio", "VeteranRato"),
    ] {
        let (right, wrong) = (format!("{before}{meant}"), format!("{before}{typed}"));
        let at = rules.rfind(&right).unwrap();
        let mut mistyped = rules.clone();
        mistyped.replace_range(at..at + right.len(), &wrong);
        assert_warns(&Imported::from(mistyped), typed, meant);
    }
    let pack = Imported::from(rules.replace("STRONGER", "STRONGR"));
    assert_warns(&pack, "STRONGR", "stronger");
}

#[test]
fn so_is_a_section_that_a_later_file_fails_to_change() {
    let workspace = Workspace::new();
    workspace.write("rules.ini", RED_ALERT_2);
    workspace.write("patch.ini", "[tank]\nCost=1\n[Canon]\nSpeed=1\n");
    let pack = Imported::with(workspace, &["rules.ini", "patch.ini"]);
    assert_warns(&pack, "`tank`", "TANK");
    assert_warns(&pack, "Canon", "Cannon");
}
