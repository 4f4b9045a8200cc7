//! Real files, which are not ours to ship. These tests read them from `../shared/data/rules-ini`,
//! beside an `EXPECTED.tsv` of file, section, key and value.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Imported, count};
use crate::workspace::{Workspace, checkout};

const EARLY_ARMOR: &str = "none wood light heavy concrete";
const LATE_ARMOR: &str =
    "none flak plate light medium heavy wood steel concrete special_1 special_2";
/// An add-on, and the file that it goes on top of.
const ADD_ON: (&str, &str) = ("ra1-aftermath-stock.ini", "ra1-stock.ini");

fn sample(file: &str) -> String {
    checkout(&format!("../shared/data/rules-ini/{file}"))
}

fn samples() -> Vec<String> {
    let files = std::fs::read_dir(sample("")).expect("the folder of real files");
    let names = files.map(|it| it.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|it| it.ends_with(".ini")).collect();
    assert!(!names.is_empty());
    names
}

fn import(file: &str) -> Imported {
    let files = (file == ADD_ON.0)
        .then_some(ADD_ON.1)
        .into_iter()
        .chain([file]);
    let paths: Vec<_> = files.map(sample).collect();
    Imported::with(
        Workspace::new(),
        &paths.iter().map(String::as_str).collect::<Vec<_>>(),
    )
}

#[test]
#[ignore = "needs the real files"]
fn real_files_agree_with_the_expected_values() {
    let table = std::fs::read_to_string(sample("EXPECTED.tsv")).unwrap();
    for file in samples() {
        let pack = import(&file);
        let rows = table.lines().map(|it| it.split('\t').collect::<Vec<_>>());
        let mut compared = 0;
        for row in rows.filter(|row| row[0] == file) {
            if let Some((got, expected)) = comparison(&pack, row[1], row[2], row[3]) {
                assert_eq!(got, expected, "{row:?}");
                compared += 1;
            }
        }
        assert!(compared >= 5, "{file}: only {compared} rows compared");
    }
}

#[test]
#[ignore = "needs the real files"]
fn real_files_pass_the_check_and_fight() {
    for file in samples() {
        let log = import(&file).checks().has_even_armies().fight(&[]);
        let (deaths, promotions) = (count(&log, "unit_destroyed"), count(&log, "rank_reached"));
        assert!(
            deaths >= 20 && promotions >= 2,
            "{file}: {deaths} deaths, {promotions} promotions"
        );
    }
}

#[test]
#[ignore = "needs the real files"]
fn in_yuris_revenge_shells_land_and_snipers_spare_tanks() {
    import("yr-stock.ini").passes(
        r#"
test("the Grand Cannon, at 166 leptons a tick", function(t)
  local cannon = t:spawn("gtgcan", { house = "a", at = { 10, 10 } })
  cannon:fire(t:spawn("amcv", { house = "b", at = { 25, 10 } }))
  t:run(30)
  t:equal(t:events("damage_dealt")[1].tick, 24)
end)

test("a Sniper", function(t)
  local sniper = t:spawn("snipe", { house = "a", at = { 10, 10 }, stance = "guard" })
  t:spawn("htnk", { house = "b", at = { 12, 10 }, hold_fire = true })
  t:run(60)
  t:equal(sniper.target, nil)
  local soldier = t:spawn("e2", { house = "b", at = { 20, 10 }, hold_fire = true })
  t:run(30)
  t:equal(soldier.alive, false)
end)"#,
    );
}

#[test]
#[ignore = "needs the real files"]
fn every_special_unit_of_the_real_files_fights_the_same_twice() {
    for file in samples() {
        let pack = import(&file);
        if !pack.workspace.path("pack/abilities.lua").exists() {
            continue;
        }
        let script = pack.workspace.read("pack/abilities.lua");
        let named = script.lines().filter_map(|it| it.split_once("{ to = \""));
        let types: BTreeSet<_> = named.filter_map(|it| it.1.split('"').next()).collect();
        let mut scenario = String::from("size = [64, 80]\nshort_game = false\n");
        for (house, x) in [("blue", 22), ("red", 42)] {
            scenario += &format!("[[house]]\nname = \"{house}\"\nautocast = true\n");
            let is_ashore = |id: &&&str| pack.data["units"][**id]["kind"] != "ship";
            for (row, id) in types.iter().filter(is_ashore).enumerate() {
                let y = 10 + row % 60;
                scenario +=
                    &format!("[[unit]]\nhouse = \"{house}\"\ntype = \"{id}\"\nat = [{x}, {y}]\n");
            }
        }
        pack.workspace
            .write("pack/scenarios/default.toml", scenario);
        assert!(
            count(&pack.fight(&["--ticks", "600"]), "cast") > 0,
            "{file}"
        );
        pack.workspace
            .brevet(&["run", "pack", "--ticks", "200", "--verify"])
            .exits(0);
    }
}

/// What the pack has and what it should have, in one form; `None` for a key that is not imported.
fn comparison(pack: &Imported, section: &str, key: &str, value: &str) -> Option<(String, String)> {
    let entry = |sort: &str, group: &str| {
        let mut taken = pack.report[sort].as_array().unwrap().iter();
        let id = &taken.find(|it| it["section"] == section).expect(section)["id"];
        &pack.data[group][id.as_str().unwrap()]
    };
    let (unit, weapon) = (|| entry("types", "units"), || entry("weapons", "weapons"));
    let figure = |got: &Value| (got.as_f64().unwrap().to_string(), number(value).to_string());
    let name = |got: &Value| {
        (
            got.as_str().unwrap_or("none").to_owned(),
            value.to_lowercase(),
        )
    };
    Some(match key {
        "Cost" => figure(&unit()["cost"]),
        "Strength" => figure(&unit()["hp"]),
        "Armor" => name(&unit()["armor"]),
        "Primary" | "Weapon1" => name(&unit()["primary"]),
        "Secondary" => name(&unit()["secondary"]),
        "ElitePrimary" => name(&unit()["loadouts"][0]["primary"]),
        "Damage" => figure(&weapon()["damage"]),
        "ROF" => figure(&weapon()["rof"]),
        "Range" => figure(&weapon()["range"]),
        "Verses" => verses(pack, &entry("warheads", "warheads")["versus"], value),
        "VeteranAbilities" => {
            let got = unit()["props"]["veteran_abilities"]
                .as_array()
                .unwrap()
                .iter();
            name(
                &got.map(|it| it.as_str().unwrap())
                    .collect::<Vec<_>>()
                    .join(",")
                    .into(),
            )
        }
        "#count" => {
            let list = pack.report["lists"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["name"] == section)
                .unwrap();
            figure(&(types_of(pack, section) + list["skipped"].as_array().unwrap().len()).into())
        }
        "BuildSpeed" => figure(&in_script(pack, "economy", "build_time")),
        "RefundPercent" => {
            figure(&(in_script(pack, "economy", "refund").as_f64().unwrap() / 100.0).into())
        }
        _ if key.starts_with("Veteran") => figure(&in_script(pack, "veterancy", key)),
        _ => return None,
    })
}

/// The number that a value starts with, as a fraction if it is a percentage.
fn number(text: &str) -> f64 {
    let (digits, rest) = text.split_at(text.find('%').unwrap_or(text.len()));
    digits.parse::<f64>().unwrap() / if rest.is_empty() { 1.0 } else { 100.0 }
}

fn verses(pack: &Imported, versus: &Value, value: &str) -> (String, String) {
    let is_early = pack.report["game"] == "ra" || pack.report["game"] == "ts";
    let classes = if is_early { EARLY_ARMOR } else { LATE_ARMOR }.split(' ');
    let pairs = classes
        .zip(value.split(','))
        .map(|(class, it)| (versus[class].as_f64().unwrap() / 100.0, number(it)));
    let (got, expected): (Vec<_>, Vec<_>) = pairs.unzip();
    (format!("{got:?}"), format!("{expected:?}"))
}

fn types_of(pack: &Imported, list: &str) -> usize {
    let kinds: &[&str] = match list {
        "InfantryTypes" => &["infantry"],
        "VehicleTypes" => &["vehicle", "ship"],
        "AircraftTypes" => &["aircraft"],
        _ => &["structure"],
    };
    let units = pack.data["units"].as_object().unwrap().values();
    units
        .filter(|it| kinds.contains(&it["kind"].as_str().unwrap()))
        .count()
}

/// The figure on the line of a script that holds `word`.
fn in_script(pack: &Imported, script: &str, word: &str) -> Value {
    let script = pack.workspace.read(&format!("pack/{script}.lua"));
    let line = script
        .lines()
        .filter(|it| !it.starts_with("--"))
        .find(|it| it.contains(word))
        .expect(word);
    let mut words = line.split([' ', '(', ')', ',']);
    words.find_map(|it| it.parse::<f64>().ok()).unwrap().into()
}
