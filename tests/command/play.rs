//! Tests: play.
