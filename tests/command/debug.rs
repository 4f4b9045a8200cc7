//! `brevet debug`, driven by the client that VS Code's own adapters are tested with.

use crate::workspace::{Workspace, node_tests};

#[test]
#[ignore = "needs `.ci/page` to have run"]
fn from_an_editor() {
    node_tests("tests/debugger");
}

#[test]
fn a_new_pack_has_launch_configurations_and_an_old_one_keeps_its_own() {
    let space = Workspace::new();
    space.brevet(&["new", "mine"]).exits(0);
    let file = "mine/.vscode/launch.json";
    let written: serde_json::Value = serde_json::from_str(&space.read(file)).unwrap();
    let requests = written["configurations"].as_array().unwrap().iter();
    let requests = Vec::from_iter(requests.map(|it| it["request"].as_str().unwrap()));
    assert_eq!(requests, ["launch", "launch", "attach"]);

    space.write(file, "// mine");
    space.brevet(&["types", "mine"]).exits(0);
    assert_eq!(space.read(file), "// mine");
}
