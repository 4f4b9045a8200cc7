//! Tests: saves.
