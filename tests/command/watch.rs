//! Tests: watch.
