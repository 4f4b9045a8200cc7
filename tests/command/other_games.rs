//! The tools around a game that is not the arena: `examples/joust`, of the embedding guide.
//!
//! Blue's knight (200 HP, lance 20 + 25%, 2 HP back for each blow) meets red's two squires (100 HP,
//! lance 10). From ∓4 at 1/8 cell a tick each, the front two are a cell apart after 28 ticks.

mod attach;
mod describe;
mod drive;

use std::process::Command;
use std::sync::LazyLock;

use crate::workspace::{Output, Workspace, checkout};

/// Cargo tells a test where a binary is, but not an example. Under Wine it cannot be asked either, and
/// `JOUST` says.
static JOUST: LazyLock<String> = LazyLock::new(|| {
    if let Ok(built) = std::env::var("JOUST") {
        return built;
    }
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--example", "joust", "--message-format=json"]);
    build.current_dir(checkout(""));
    let messages = Output::of(build).exits(0).stdout;
    let messages = messages
        .lines()
        .map(serde_json::from_str::<serde_json::Value>);
    let example = messages
        .flatten()
        .find(|it| it["target"]["name"] == "joust");
    example.unwrap()["executable"].as_str().unwrap().to_owned()
});

fn with_base() -> Workspace {
    let workspace = Workspace::new();
    for file in [
        "mod.toml",
        "valour.lua",
        "data/units.toml",
        "scenarios/default.toml",
        "tests/valour.lua",
    ] {
        let text = std::fs::read(checkout(&format!("examples/joust/base/{file}"))).unwrap();
        workspace.write(&format!("base/{file}"), text);
    }
    workspace
}

fn joust(workspace: &Workspace, args: &[&str]) -> Output {
    Output::of(workspace.program(&JOUST, args))
}

#[test]
fn the_guides_code_is_the_examples() {
    let read = |path: &str| std::fs::read_to_string(checkout(path)).unwrap();
    let trimmed = |text: &str| Vec::from_iter(text.lines().map(str::trim)).join("\n");
    let files = ["words", "game", "attach", "drive", "main"];
    let code = trimmed(
        &files
            .map(|it| read(&format!("examples/joust/{it}.rs")))
            .concat(),
    );
    let guide = read("docs/embedding.md");
    let blocks = Vec::from_iter(guide.split("```rust").skip(1));
    assert!(blocks.len() >= 5);
    for block in blocks {
        let block = trimmed(block.split("```").next().unwrap().trim());
        assert!(code.contains(&block), "not in examples/joust:\n{block}");
    }
}
