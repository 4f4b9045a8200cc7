//! Imports arbitrary bytes, and checks what must hold of any pack that comes out.
//!
//! The first form feed in the input starts a second file, `more.ini`, which the first may include.

#![no_main]

#[path = "../../runtime/playtest"]
mod playtest {
    pub mod import;
}

use playtest::import::{self, Files};
use toml_edit::{DocumentMut, Item, Table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let contents = bytes.splitn(2, |&byte| byte == b'\x0c');
    for (name, contents) in ["rules.ini", "more.ini"].into_iter().zip(contents) {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    let name = import::pack_name("pack");
    let game: Option<import::Game> = None;
    if let Ok((files, report)) = import::import(&[folder.path().join("rules.ini")], &name, game) {
        check_names(&files);
        check_report(&report);
    }
});

/// Every file parses, and every name in one leads to an entry.
fn check_names(files: &Files) {
    let sheets = files.iter().filter(|(path, _)| path.ends_with(".toml"));
    let sheets: Vec<DocumentMut> = sheets.map(|(_, text)| text.parse().unwrap()).collect();
    let groups = |group| {
        sheets
            .iter()
            .filter_map(move |it| it.get(group)?.as_table())
    };
    let entries = |group| groups(group).flat_map(Table::iter).map(|(_, it)| it);
    let assert_leads_to = |group, name: Option<&Item>| {
        if let Some(name) = name.and_then(Item::as_str) {
            assert_eq!(groups(group).filter(|it| it.contains_key(name)).count(), 1);
        }
    };
    for unit in entries("units") {
        assert!(unit["hp"].as_integer() >= Some(1));
        assert_leads_to("weapons", unit.get("primary"));
        assert_leads_to("weapons", unit.get("secondary"));
    }
    for weapon in entries("weapons") {
        assert!(weapon["rof"].as_integer() >= Some(1));
        assert_leads_to("warheads", weapon.get("warhead"));
    }
    let placed = sheets
        .iter()
        .filter_map(|it| it.get("unit")?.as_array_of_tables());
    for group in placed.flatten() {
        assert_leads_to("units", group.get("type"));
    }
}

fn check_report(report: &import::Report) {
    assert!(report.summary().len() + report.doubts().len() < 100);
    let report = serde_json::to_value(report).unwrap();
    let [blue, red] = [0, 1].map(|side| report["armies"][side]["cost"].as_i64().unwrap());
    assert!((blue - red).abs() * 10 <= blue.abs().min(red.abs()));
}
