//! Tests: runaway.
