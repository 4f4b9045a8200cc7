//! `brevet play`, driven through the calls that its page makes.
//!
//! The pack is `tests/browser/duel`: tank 1 hits tank 2 every 20 ticks for (100 + 20) × 50% = 60.

pub mod client;
mod edits;
mod orders;
mod panels;
mod restarts;
mod server;
mod timeline;
mod undoing;

use std::process::Command;

use crate::workspace::checkout;

#[test]
#[ignore = "needs Chromium on PATH, and `.ci/page` to have run"]
fn in_a_browser() {
    let files = std::fs::read_dir(checkout("tests/browser")).unwrap();
    let files = files.map(|it| it.unwrap().path());
    let status = Command::new("node")
        .args(["--test", "--test-reporter=spec"])
        .args(files.filter(|it| it.to_string_lossy().ends_with(".test.js")))
        .current_dir(checkout(""))
        .env("BREVET", env!("CARGO_BIN_EXE_brevet"))
        .status();
    assert!(status.expect("Node.js is on PATH").success());
}
