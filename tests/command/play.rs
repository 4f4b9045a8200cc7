//! `brevet play`, driven through the calls that its page makes.
//!
//! The pack is `tests/browser/duel`: tank 1 hits tank 2 every 20 ticks for (100 + 20) × 50% = 60.

pub mod client;
mod edits;
mod orders;
mod panels;
mod restarts;
mod resuming;
mod server;
mod timeline;
mod undoing;

use crate::workspace::node_tests;

#[test]
#[ignore = "needs Chromium on PATH, and `.ci/page` to have run"]
fn in_a_browser() {
    node_tests("tests/browser");
}
