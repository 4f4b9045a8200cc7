//! Files as they are in the wild.

use serde_json::json;

use super::{Imported, ONE_TANK, RED_ALERT_2};
use crate::workspace::Workspace;

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = RED_ALERT_2.replace("Home Guard", "Garde républicaine");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let variants: [Vec<u8>; 9] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('=', " =\t")
            .replace('\n', ";remark\n  ")
            .into(),
        format!("\u{feff}{}", &text[text.find('[').unwrap()..]).into(),
        format!("{text}\u{1a}\0\0\0\0").into(),
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        encoding_rs::WINDOWS_1252.encode(&text).0.into(),
    ];
    let expected = Imported::from(&text).data;
    assert_eq!(expected["units"]["guard"]["name"], "Garde républicaine");
    for (index, variant) in variants.iter().enumerate() {
        let pack = Imported::from(variant);
        assert_eq!(pack.data, expected, "variant {index}");
        assert_eq!(pack.report["warnings"], json!([]), "variant {index}");
    }
}

#[test]
fn older_code_pages_are_recognised() {
    for (encoding, name) in [
        (encoding_rs::GBK, "天启坦克，苏联的重型坦克"),
        (encoding_rs::WINDOWS_1251, "Тяжёлый советский танк"),
    ] {
        let text = format!("{ONE_TANK}Name={name}\n");
        assert_eq!(
            Imported::from(encoding.encode(&text).0).at("units/tank/name"),
            name
        );
    }
}

#[test]
fn junk_is_skipped_and_reported() {
    let pack = Imported::from(
        "Title=1\n[VehicleTypes] // ours\n0=TANK\n1-JEEP\n[TANK]\n// Cost=1\n[Broken\nStrength=300;x\n",
    );
    assert_eq!(pack.at("units/tank/hp"), 300);
    assert_eq!(pack.at("units/tank/cost"), 0);
    pack.noted("rules.ini:1", "before any section")
        .noted("rules.ini:2", "`// ours`")
        .noted("rules.ini:4", "`1-JEEP` has no `=`")
        .noted("rules.ini:6", "comments start with `;`")
        .noted("rules.ini:7", "no `]`");
}

#[test]
fn the_last_repeat_wins_and_an_empty_value_changes_nothing() {
    let pack = Imported::from(format!(
        "{ONE_TANK}Cost=1\nCost=2\n[TANK]\nStrength=200\nCost=\n"
    ));
    assert_eq!(
        [pack.at("units/tank/cost"), pack.at("units/tank/hp")],
        [2, 200]
    );
    pack.noted("rules.ini:6", "line 5")
        .noted("rules.ini:7", "line 3")
        .noted("rules.ini:8", "line 4");
}

#[test]
fn list_keys_are_only_labels() {
    let pack = Imported::from("[VehicleTypes]\n7=A\n7=B\n+=C\n+=D\n0=A\n1=\n[A]\n[B]\n[C]\n[D]\n");
    let ids = pack.report["types"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["id"]);
    assert_eq!(ids.collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    pack.noted("rules.ini:3", "both names")
        .noted("rules.ini:6", "again");
}

#[test]
fn sections_that_differ_only_in_case_stay_apart() {
    let pack = Imported::from(
        "[VehicleTypes]\n0=TANK\n1=Tank\n2=tank_2\n3=jeep\n\
         [TANK]\nStrength=1\nPrimary=GUN\n[Tank]\nStrength=2\nPrimary=Gun\n[tank_2]\nStrength=3\n\
         [JEEP]\nStrength=4\nPrimary=gUN\n\
         [GUN]\nDamage=10\nWarhead=JEEP\n[Gun]\nDamage=20\n[Jeep]\nVerses=7%,7%,7%,7%,7%\n",
    );
    for (id, hp) in [("tank", 1), ("tank_3", 2), ("tank_2", 3), ("jeep", 4)] {
        assert_eq!(pack.data["units"][id]["hp"], hp);
    }
    for (id, damage) in [("tank", 10), ("tank_3", 20), ("jeep", 10)] {
        let weapon = pack.data["units"][id]["primary"].as_str().unwrap();
        assert_eq!(pack.data["weapons"][weapon]["damage"], damage);
    }
    assert_eq!(pack.at("weapons/gun/warhead"), "jeep");
    assert_eq!(pack.at("warheads/jeep/versus/none"), 7);
    pack.noted("rules.ini:9", "`tank_3`").checks();
}

#[test]
fn a_misspelt_key_is_ignored_aloud() {
    let pack = Imported::from(format!(
        "{ONE_TANK}cost=500\nArmour=heavy\nVoiceSelect=Hi\n"
    ));
    assert_eq!(pack.at("units/tank/cost"), 0);
    pack.noted("rules.ini:5", "did you mean `Cost`")
        .noted("rules.ini:6", "did you mean `Armor`")
        .noted("rules.ini:7", "`VoiceSelect` is not used");
}

#[test]
fn odd_values_are_read_as_the_games_do_and_reported() {
    let pack = Imported::from(
        "[VehicleTypes]\n0=TANK\n[TANK]\nStrength=0\nCost=1,000\nCrusher=maybe\nPrimary=Gun\nSecondary=Gone\n\
         [Gun]\nROF=0\nDamage=99999999999\nRange=4,5\nWarhead=Odd\nProjectile=Lost\n[Odd]\nVerses=.5,40% 30%,50\n",
    );
    for (path, value, line, piece) in [
        ("units/tank/hp", json!(1), 4, "raised to 1"),
        ("units/tank/cost", json!(1), 5, "read as 1"),
        ("units/tank/crusher", json!(null), 6, "not yes or no"),
        ("units/tank/secondary", json!("gone"), 8, "names no weapon"),
        ("weapons/gone/targets", json!([]), 8, "never fires"),
        ("weapons/gun/rof", json!(1), 10, "raised to 1"),
        ("weapons/gun/damage", json!(i32::MAX), 11, "lowered"),
        ("weapons/gun/range", json!(4), 12, "read as 4"),
        (
            "weapons/gun/targets",
            json!(["land", "water"]),
            14,
            "names no section",
        ),
        ("warheads/odd/versus/none", json!(50), 16, "3 figures for 5"),
        ("warheads/odd/versus/wood", json!(40), 16, "read as 0.4"),
        ("warheads/odd/versus/light", json!(5000), 16, "no `%`"),
        (
            "warheads/odd/versus/heavy",
            json!(100),
            16,
            "the rest take 100%",
        ),
    ] {
        assert_eq!(pack.at(path), value, "{path}");
        pack.noted(&format!("rules.ini:{line}"), piece);
    }
    pack.checks();
}

#[test]
fn own_keys_come_first_then_each_parent_in_turn() {
    let pack = Imported::from(
        "[VehicleTypes]\n0=ARES\n1=PHOBOS\n[BASE]\nCost=1\nStrength=1\nSight=9\n[ARES]:[BASE]\nCost=2\n\
         [PHOBOS]\n$Inherits=GONE, ARES,LATER\nStrength=3\n[LATER]\nCost=4\nArmor=wood\n",
    );
    assert_eq!(
        [pack.at("units/ares/cost"), pack.at("units/ares/hp")],
        [2, 1]
    );
    let figures =
        ["cost", "hp", "sight", "armor"].map(|key| pack.data["units"]["phobos"][key].clone());
    assert_eq!(json!(figures), json!([2, 3, 9, "wood"]));
    pack.noted("rules.ini:11", "`GONE`");
}

#[test]
fn inheritance_ends_at_a_circle_or_a_great_depth() {
    let pack = Imported::from(
        "[VehicleTypes]\n0=A\n1=B\n[A]:[B]\nCost=5\n[B]\n$Inherits=A,B\nStrength=6\n",
    );
    assert_eq!([pack.at("units/a/hp"), pack.at("units/b/cost")], [6, 5]);
    pack.noted("rules.ini:4", "circle")
        .noted("rules.ini:7", "circle");

    let chain = |depth| {
        let links: String = (0..depth)
            .map(|it| format!("[S{it}]:[S{}]\n", it + 1))
            .collect();
        Imported::from(format!("[VehicleTypes]\n0=S0\n{links}[S{depth}]\nCost=7\n"))
    };
    assert_eq!(chain(128).at("units/s0/cost"), 7);
    assert_eq!(
        chain(129)
            .noted("rules.ini:131", "too far")
            .at("units/s0/cost"),
        0
    );
}

#[test]
fn text_from_the_file_stays_data() {
    let id = r#"x"\") error('ran') --[[ {/"#;
    let name = r#"a" hp = 9 [units.b] ''' """ \u0041 # "#.trim();
    let workspace = Workspace::new();
    let file = "my 'rules' [1].ini";
    workspace.write(
        file,
        format!(
            "[Countries]\n0={id}c\n[{id}c]\nCost=.5\n[VehicleTypes]\n0={id}\n\
             [{id}]\nName={name}\nStrength=5\nCost=5\nArmor={id}\nOwner={id}c\nPrimary={id}w\nVeteranAbilities={id}\n\
             [{id}w]\nDamage=1\nRange=1\nx\u{1b}[2J\n"
        ),
    );
    let pack = Imported::with(workspace, &[file]);
    let units: Vec<_> = pack.data["units"].as_object().unwrap().values().collect();
    assert_eq!(
        json!([units.len(), units[0]["name"], units[0]["hp"]]),
        json!([1, name, 5])
    );
    pack.checks().fight(&["--ticks", "5"]);
    let summary = pack
        .workspace
        .brevet(&["import", file, "-o", "again"])
        .exits(0)
        .stderr;
    assert!(
        summary.contains(r"\u{1b}[2J") && !summary.contains('\u{1b}'),
        "{summary}"
    );
}

#[test]
fn the_summary_is_short_and_the_json_is_whole() {
    let pack = Imported::from(format!("{ONE_TANK}{}", "junk\n".repeat(500)));
    assert_eq!(pack.notes().filter(|it| it["topic"] == "junk").count(), 500);
    let summary = pack
        .workspace
        .brevet(&["import", "rules.ini", "-o", "again"])
        .exits(0)
        .stderr;
    assert!(summary.lines().count() < 25, "{summary}");
    assert!(
        summary.contains("3 of 500") && summary.contains("rules.ini:5: `junk`"),
        "{summary}"
    );
}
