use std::collections::BTreeMap;

use brevet::{Data, Packs, Value};
use serde::Deserialize;

use super::{pack, refused};

#[derive(Debug, Deserialize, PartialEq)]
struct Unit {
    hp: u32,
    kind: Option<Kind>,
    at: Option<[f64; 2]>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Vehicle,
}

type Units = BTreeMap<String, BTreeMap<String, Unit>>;

fn layered(base: &str, top: &str) -> Packs {
    let top = pack("top", "base = '1'", &[("data/more.toml", top)]);
    Packs::resolve([pack("base", "", &[("data/units.toml", base)]), top]).unwrap()
}

#[test]
fn a_later_pack_changes_single_keys_and_keeps_the_order() {
    let packs = layered(
        "[units.Zulu]\nhp = 1\ncost = 2\ntags = ['a', 'b']\nversus = { Heavy = 1, none = 2 }\n[units.alpha]",
        "[units.mike]\n[units.ZULU]\nhp = 9\ntags = ['c']\nversus.HEAVY = 3\nprops.Keep.Case = 4",
    );
    let data = packs.data().unwrap();
    let units = data.get("units").unwrap();
    assert_eq!(
        units.entries().map(|it| it.0).collect::<Vec<_>>(),
        ["zulu", "alpha", "mike"]
    );
    let expected = serde_json::json!({
        "hp": 9, "cost": 2, "tags": ["c"], "versus": { "heavy": 3, "none": 2 }, "props": { "Keep": { "Case": 4 } }
    });
    assert_eq!(
        units.get("zulu").unwrap().to_value(),
        Value::from_data(&expected).unwrap()
    );
    let place = |key| data.locate(&["units", "zulu", key]).to_string();
    assert_eq!(place("hp"), "top/data/more.toml:3");
    assert_eq!(place("cost"), "base/data/units.toml:3");
    assert_eq!(place("absent"), "base/data/units.toml:1");
    assert_eq!(packs.warnings(), []);
}

#[test]
fn every_error_is_reported_once_where_it_was_written() {
    let packs = layered(
        "[units.a]\nhp = 1\n[units.b]\nhpp = 1\n[units.c]\nkind = 'vehicle'",
        "[units.a]\nhp = -1\nkind = 'vehicel'\nat = [1, 2, 3]\n[units.d]\nhp = 1\nat = [1,\n'2']",
    );
    let error = packs
        .data()
        .unwrap()
        .decode::<Units>()
        .unwrap_err()
        .to_string();
    assert_eq!(
        error.lines().collect::<Vec<_>>(),
        [
            "base/data/units.toml:4: unknown key `hpp` (did you mean `hp`?)",
            "base/data/units.toml:5: `c` is missing the key `hp`",
            "top/data/more.toml:2: `hp` must be a whole number from 0 to 4294967295, not -1",
            "top/data/more.toml:3: unknown kind `vehicel` (did you mean `vehicle`?)",
            "top/data/more.toml:4: `at` must be a list of 2, not a list of 3",
            "top/data/more.toml:8: `at` must be a number, not the text \"2\"",
        ]
    );
}

#[test]
fn figures_and_words_may_be_written_either_way() {
    let decode = |text| Data::parse("", "unit.toml", text)?.decode::<Unit>();
    let expected = Unit {
        hp: 100,
        kind: Some(Kind::Vehicle),
        at: Some([1.0, 2.5]),
    };
    assert_eq!(
        decode("hp = 100.0\nkind = 'Vehicle'\nat = [1, 2.5]").unwrap(),
        expected
    );
    refused(decode("hp = 100.5"), &["unit.toml:1", "whole number"]);
    for figure in ["nan", "-inf", "1e999", "99999999999999999999"] {
        let text = format!("\nhp = {figure}");
        refused(Data::parse("", "unit.toml", &text), &["unit.toml:2"]);
    }
}

#[test]
fn syntax_errors_of_all_files_come_together() {
    refused(
        layered("\n[units", "name = “curly”").data(),
        &[
            "base/data/units.toml:2",
            "top/data/more.toml:1",
            "straight quotes",
        ],
    );
}

#[test]
fn one_key_in_two_spellings_is_refused() {
    let packs = layered("[units.tank]\nhp = 1\n[units.TANK]\nhp = 2", "");
    refused(
        packs.data(),
        &["units.toml:4: `units.tank.hp` is set twice"],
    );
}

#[test]
fn unrelated_packs_that_set_one_key_differently_are_warned_of() {
    let warnings = |dependency: &str, hp: u32| {
        let text = format!("[units.tank]\nhp = {hp}");
        let a = pack("a", "", &[("data/a.toml", "[units.tank]\nhp = 1")]);
        Packs::resolve([a, pack("b", dependency, &[("data/b.toml", &text)])])
            .unwrap()
            .warnings()
            .to_vec()
    };
    let [warning] = &warnings("", 2)[..] else {
        panic!("one warning was expected")
    };
    assert!(
        warning
            .to_string()
            .starts_with("b/data/b.toml:2: `a` and `b` both set `units.tank.hp`")
    );
    assert_eq!(warnings("", 1), []);
    assert_eq!(warnings("a = { optional = true }", 2), []);
}

#[test]
fn a_key_that_one_pack_sets_in_two_files_is_warned_of() {
    let files = [
        ("data/a.toml", "units.tank.hp = 1"),
        ("data/b.toml", "units.tank.hp = 2"),
    ];
    let packs = Packs::resolve([pack("a", "", &files)]).unwrap();
    let warning = packs.warnings()[0].to_string();
    assert!(warning.starts_with("a/data/b.toml:1: `units.tank.hp` is also set at a/data/a.toml:1"));
}

#[test]
fn common_slips_are_named() {
    for (line, help) in [
        ("hp\u{a0}= 1", "U+00A0"),
        ("speed = 1,5", "1.5"),
        ("; note", "`#`"),
        ("a = \"..\\x\"", "`/`"),
    ] {
        refused(Data::parse("", "a.toml", line), &["a.toml:1", help]);
    }
}

#[test]
fn a_file_holds_4_mib() {
    let of_size = |bytes| Data::parse("", "a.toml", &"#".repeat(bytes));
    of_size(4 << 20).unwrap();
    refused(of_size((4 << 20) + 1), &["over 4 MiB"]);
}
