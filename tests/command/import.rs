//! `brevet import`.

mod abilities;
mod battles;
mod figures;
mod games;
mod includes;
mod messy;
mod property;
mod refusals;
mod samples;
mod slips;

use serde_json::Value;

use crate::workspace::Workspace;

const RED_ALERT: &str = include_str!("import/fixtures/red_alert.ini");
const TIBERIAN_SUN: &str = include_str!("import/fixtures/tiberian_sun.ini");
const RED_ALERT_2: &str = include_str!("import/fixtures/red_alert_2.ini");
/// The least that imports, for a test to add to. It takes four lines.
const ONE_TANK: &str = "[VehicleTypes]\n0=TANK\n[TANK]\nStrength=100\n";

/// A pack called `pack`, fresh from an import.
struct Imported {
    workspace: Workspace,
    report: Value,
    /// Its data files, merged.
    data: Value,
}

impl Imported {
    #[track_caller]
    fn from(rules: impl AsRef<[u8]>) -> Self {
        let workspace = Workspace::new();
        workspace.write("rules.ini", rules);
        Self::with(workspace, &["rules.ini"])
    }

    #[track_caller]
    fn with(workspace: Workspace, args: &[&str]) -> Self {
        let args = [&["import", "-o", "pack", "--json"], args].concat();
        let report = workspace.brevet(&args).exits(0).json();
        let mut data = Value::Null;
        for file in std::fs::read_dir(workspace.path("pack/data")).unwrap() {
            let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
            for (group, entries) in toml::from_str::<serde_json::Map<_, _>>(&text).unwrap() {
                for (id, entry) in entries.as_object().unwrap() {
                    assert!(data[&group][id].is_null(), "{group}.{id} is there twice");
                    data[&group][id] = entry.clone();
                }
            }
        }
        Self {
            workspace,
            report,
            data,
        }
    }

    /// The value at a path such as `units/tank/hp`; null if there is none.
    fn at(&self, path: &str) -> Value {
        let found = self.data.pointer(&format!("/{path}"));
        found.cloned().unwrap_or_default()
    }

    fn notes(&self) -> impl Iterator<Item = &Value> {
        let lists = [&self.report["warnings"], &self.report["left_out"]];
        lists.into_iter().flat_map(|it| it.as_array().unwrap())
    }

    /// Asserts that there is a note at `FILE:LINE` that holds `piece`.
    #[track_caller]
    fn noted(&self, place: &str, piece: &str) -> &Self {
        let is_it = |note: &Value| {
            let file = note["file"].as_str().unwrap().replace('\\', "/");
            format!("{file}:{}", note["line"]) == place
                && note["message"].as_str().unwrap().contains(piece)
        };
        let notes: Vec<_> = self.notes().map(Value::to_string).collect();
        assert!(
            self.notes().any(is_it),
            "no `{piece}` at {place} in {notes:#?}"
        );
        self
    }

    /// Asserts that `brevet check` has nothing against it.
    #[track_caller]
    fn checks(&self) -> &Self {
        self.workspace.brevet(&["check", "pack"]).exits(0);
        self
    }

    /// Asserts that these Lua tests pass in it.
    #[track_caller]
    fn passes(&self, tests: &str) {
        self.workspace.write("pack/tests/imported.lua", tests);
        self.workspace.brevet(&["test", "pack"]).exits(0);
    }

    /// Each house's cost and number of types, worked out from the scenario's file.
    fn armies(&self) -> [(i64, usize); 2] {
        let scenario: Value =
            toml::from_str(&self.workspace.read("pack/scenarios/default.toml")).unwrap();
        [0, 1].map(|side| {
            let groups = scenario["unit"].as_array().unwrap().iter();
            let own = groups.filter(|it| it["house"] == scenario["house"][side]["name"]);
            let (mut cost, mut types) = (0, std::collections::BTreeSet::new());
            for group in own {
                let id = group["type"].as_str().unwrap();
                cost += self.data["units"][id]["cost"].as_i64().unwrap()
                    * group["count"].as_i64().unwrap_or(1);
                types.insert(id);
            }
            (cost, types.len())
        })
    }

    #[track_caller]
    fn has_even_armies(&self) -> &Self {
        let [(blue, blue_types), (red, red_types)] = self.armies();
        assert!(
            (blue - red).abs() * 10 <= blue.abs().min(red.abs()),
            "{blue} against {red}"
        );
        let wanted = self.data["units"].as_object().unwrap().len().min(8);
        assert!(
            blue_types.min(red_types) >= wanted,
            "{blue_types} and {red_types} types"
        );
        self
    }

    /// Fights the default battle, which must have no script error, and gives its log.
    #[track_caller]
    fn fight(&self, args: &[&str]) -> Vec<Value> {
        let args = [&["run", "pack", "--json", "--log", "log.jsonl"], args].concat();
        let outcome = self.workspace.brevet(&args).exits(0).json();
        assert_eq!(outcome["errors"], serde_json::json!([]));
        let log = self.workspace.read("log.jsonl");
        std::fs::remove_file(self.workspace.path("log.jsonl")).unwrap();
        log.lines()
            .map(|it| serde_json::from_str(it).unwrap())
            .collect()
    }
}

fn count(log: &[Value], event: &str) -> usize {
    log.iter().filter(|it| it["event"] == event).count()
}
