//! Accounts, worked out as a reader would: from the words of each row and the figure above it.

use serde_json::Value;

use crate::run::{call, logged, result};
use crate::shipped_packs::{names_in, packs};
use crate::workspace::Workspace;

fn by_hand(mut figure: f64, working: &str) -> f64 {
    let number = |word: &str| word.trim_end_matches('%').parse::<f64>().unwrap();
    let down = |figure: f64| libm::trunc(figure + 1e-7_f64.copysign(figure));
    let words: Vec<_> = working
        .split([' ', ','])
        .filter(|it| !it.is_empty())
        .collect();
    let mut rest = &words[..];
    while !rest.is_empty() {
        let (next, used) = match rest {
            ["+", share, "of", whole, ..] => (figure + number(share) * number(whole) / 100.0, 4),
            ["−", share, "of", whole, ..] => (figure - number(share) * number(whole) / 100.0, 4),
            ["+", term, ..] => (figure + number(term), 2),
            ["−", term, ..] => (figure - number(term), 2),
            ["×", share, ..] if share.ends_with('%') => (figure * number(share) / 100.0, 2),
            ["×", factor, ..] => (figure * number(factor), 2),
            ["÷", divisor, ..] => (figure / number(divisor), 2),
            ["rounded", "down", ..] => (down(figure), 2),
            ["rounded", ..] => (down(figure + 0.5_f64.copysign(figure)), 1),
            ["at", "least", least, ..] => (figure.max(number(least)), 3),
            ["at", "most", most, ..] => (figure.min(number(most)), 3),
            first => (number(first[0]), 1),
        };
        (figure, rest) = (next, &rest[used..]);
    }
    figure
}

#[track_caller]
fn assert_adds_up(steps: &Value, result: &Value) {
    let rows = steps.as_array().unwrap();
    let mut above = rows[0]["value"].as_f64().unwrap();
    for row in rows {
        let worked = by_hand(above, row["working"].as_str().unwrap());
        above = row["value"].as_f64().unwrap();
        assert!((worked - above).abs() < 1e-5, "{worked}: {row} in {steps}");
    }
    assert_eq!(Some(above), result.as_f64(), "{steps}");
}

/// The hits of a run, each of which is checked.
fn hits(workspace: &Workspace, line: &str) -> Vec<Value> {
    result(workspace, &format!("{line} --log log.jsonl"));
    let log = workspace.read("log.jsonl");
    let lines = log.split_inclusive('\n');
    let hits: String = lines.filter(|it| it.contains("\"damage_dealt\"")).collect();
    let hits = logged(&hits, "damage_dealt");
    for hit in &hits {
        assert_adds_up(&hit["account"], &hit["lost"]);
    }
    hits
}

#[test]
fn every_hit_of_every_shipped_scenario_adds_up() {
    let mut checked = 0;
    for pack in packs() {
        for file in names_in(&format!("mods/{pack}/scenarios")) {
            let scenario = file.trim_end_matches(".toml");
            let cap = match scenario {
                "large_1k" => " --ticks 150",
                "large_10k" => " --ticks 20",
                // It is `large_10k` five times over.
                "large_50k" => continue,
                _ => "",
            };
            let line = format!("run {pack} --scenario {scenario}{cap}");
            let hits = hits(&Workspace::new(), &line);
            assert!(!hits.is_empty() || !cap.is_empty(), "{line}");
            checked += hits.len();
        }
    }
    assert!(checked > 1000, "{checked}");
}

/// A gun of 90 that shells three tanks in a row, half a cell apart.
fn range(combat: &str, warhead: &str, script: &str) -> Workspace {
    let workspace = Workspace::new();
    let data = format!(
        "combat = {{ {combat} }}
        warheads.shell = {{ splash = 1.5, {warhead} }}
        weapons.gun = {{ damage = 90, rof = 50, range = 5.0, warhead = 'shell' }}
        units.tank = {{ kind = 'vehicle', hp = 1000, armor = 'heavy', primary = 'gun' }}"
    );
    let scenario = "seconds = 1
        house = [{ name = 'blue' }, { name = 'red' }]
        order = [{ unit = 'gunner', attack = 'mark' }]
        unit = [
            { house = 'blue', type = 'tank', at = [2, 2], name = 'gunner' },
            { house = 'red', type = 'tank', at = [5, 2], hold_fire = true, name = 'mark' },
            { house = 'red', type = 'tank', at = [5.5, 2], hold_fire = true, hp = 12 },
            { house = 'red', type = 'tank', at = [6, 2], hold_fire = true },
        ]";
    (workspace.pack("range", &[]))
        .write("range/data/all.toml", data)
        .write("range/scenarios/default.toml", scenario)
        .write("range/main.lua", script);
    workspace
}

#[test]
fn each_bonus_is_credited_with_its_own_share() {
    let workspace = range(
        "rounding = 'down'",
        "versus = { heavy = 50 }, falloff = 'halve', falloff_step = 0.25",
        "bonus('a', { stats = { firepower = { percent = 25 } } })
        bonus('b', {
          stats = { firepower = { percent = 10 } },
          before = { damage_dealt = function(_, hit) hit.amount = hit.amount + 10 end },
        })
        grant('a', { to = 'tank' }) grant('b', { to = 'tank' })",
    );
    let hits = hits(&workspace, "run range");
    let rows = hits[1]["account"].as_array().unwrap().iter().map(|row| {
        let text = |key: &str| row[key].as_str().unwrap_or_default();
        (
            text("bonus"),
            text("working"),
            row["value"].as_f64().unwrap(),
        )
    });
    let expected = [
        ("", "", 90.0),
        ("range.a", "+ 25% of 90", 112.5),
        ("range.b", "+ 10% of 90", 121.5),
        ("", "rounded down", 121.0),
        ("range.b", "+ 10", 131.0),
        ("", "× 50%, rounded down", 65.0),
        ("", "÷ 4, rounded down", 16.0),
        ("", "at most 12", 12.0),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn hits_add_up_under_every_falloff_rounding_and_kind_of_modifier() {
    let scripts = [
        "{ firepower = { base = 130, add = 7, percent = -15, scale = 1.1 }, vulnerability = { scale = 1 / 3 } }",
        "{ firepower = { add = -95 }, vulnerability = { base = 20, percent = 3 } }",
        "{ firepower = { scale = 1e9 }, vulnerability = { percent = -250 } }",
    ];
    let warheads = [
        "versus = { heavy = 33 }, falloff = 'linear', edge_percent = 0",
        "versus = { heavy = 85 }, falloff = 'divide', falloff_step = 0.16",
        "versus = { heavy = -45 }, falloff = 'divide', falloff_step = 0.16",
    ];
    for combat in ["rounding = 'down'", "rounding = 'nearest', max_damage = 20"] {
        for (stats, warhead) in scripts.iter().flat_map(|it| warheads.map(|w| (it, w))) {
            let script = format!(
                "bonus('a', {{ stats = {stats} }})
                bonus('b', {{
                  stats = {{ firepower = {{ base = 110, percent = 5 }} }},
                  before = {{ damage_dealt = function(_, hit) hit.amount = hit.amount * 7 / 9 - 3 end }},
                }})
                grant('a', {{ to = 'tank' }}) grant('b', {{ to = 'tank' }})"
            );
            let hits = hits(&range(combat, warhead, &script), "run range");
            assert_eq!(hits.len(), 3);
        }
    }
}

#[test]
fn prices_times_and_refunds_add_up() {
    let workspace = Workspace::new();
    for unit in ["flak_track", "refinery", "industrial_plant", "monument"] {
        let line =
            format!("explain economy --unit {unit} --owns industrial_plant,industrial_plant");
        let sheet = result(&workspace, &line);
        for key in ["price", "build_ticks", "refund"] {
            assert_adds_up(&sheet[key]["steps"], &sheet[key]["value"]);
        }
    }
    let page = call(&workspace, "explain economy --unit flak_track").exits(0);
    assert!(page.stdout.contains("500 × 50%"), "{}", page.stdout);
}
