//! The cases of the benchmark `fuel`: they cover all that a script can call, and they run.

#[path = "../../benches/fuel/cases.rs"]
mod cases;

use std::collections::BTreeSet;

use brevet::{Description, EntryKind};

use crate::run::logged;
use crate::workspace::{Workspace, checkout};
use cases::Case;

/// Runs a script on the field of 1,000 units.
fn run(script: &str, more: &[&str]) -> (Workspace, crate::workspace::Output) {
    let (workspace, field) = (Workspace::new(), checkout("benches/fuel/field"));
    (workspace.pack("case", &["field"])).write("case/main.lua", script);
    let output = workspace.brevet(&[&["run", &field, "case", "--json"], more].concat());
    (workspace, output)
}

/// Asserts that each name has a case which uses it.
#[track_caller]
fn assert_covered(file: &str, names: BTreeSet<String>) {
    let mut cases = cases::read(&[file]);
    cases.retain(|it| it.body().contains(it.name.rsplit('.').next().unwrap()));
    let covered = BTreeSet::from_iter(cases.into_iter().map(|it| it.name));
    let missing = Vec::from_iter(names.symmetric_difference(&covered));
    assert!(missing.is_empty(), "{file}.toml is wrong about {missing:?}");
}

#[test]
fn every_library_function_has_a_case() {
    let script = "for name, value in pairs(_G) do
        if type(value) == 'function' then print(name) end
        if type(value) == 'table' and name ~= '_G' and name ~= 'world' then
          for key, inner in pairs(value) do
            if type(inner) == 'function' then print(name .. '.' .. key) end
          end
        end
      end";
    let (workspace, output) = run(script, &["--ticks", "0", "--log", "log"]);
    output.exits(0);
    let prints = logged(&workspace.read("log"), "print");
    let names = prints.iter().map(|it| it["text"].as_str().unwrap().into());
    assert_covered("library", names.collect());
}

#[test]
fn every_field_query_and_command_has_a_case() {
    let workspace = Workspace::new();
    workspace.brevet(&["describe", "-o", "game.toml"]).exits(0);
    let arena = Description::read(workspace.path("game.toml")).unwrap();
    let kinds = [EntryKind::Field, EntryKind::Query, EntryKind::Command];
    let words = (arena.vocabulary.entries()).filter(|it| kinds.contains(&it.kind));
    assert_covered("words", words.map(|it| it.name.clone()).collect());
}

#[test]
fn the_arena_counts_the_same_for_each_word_in_every_process() {
    let mut cases = cases::read(&["words"]);
    cases.retain(|it| it.prepare.is_empty() && !it.all);
    let bonus = |(number, case): (usize, Case)| {
        let script = Case {
            times: Some(2),
            ..case
        }
        .script(&format!("b{number}"), 1);
        format!("(function() {script} end)();")
    };
    let count = cases.len();
    let script = String::from_iter(cases.into_iter().enumerate().map(bonus));
    let script = format!("{};\n{script}", cases::DECLARATIONS);
    let counted = || {
        let line = ["--ticks", "3", "--profile", "--verify"];
        let report = run(&script, &line).1.json();
        assert!(report["verify"]["resumes"] != 0 && report["verify"]["divergence"].is_null());
        for error in report["errors"].as_array().unwrap() {
            assert!(error.to_string().contains("over budget"), "{error}");
        }
        let shares = report["profile"]["bonuses"].as_array().unwrap().iter();
        BTreeSet::from_iter(shares.map(|it| format!("{} {}", it["bonus"], it["fuel"])))
    };
    let first = counted();
    assert_eq!(first.len(), count);
    assert_eq!(first, counted());
}
