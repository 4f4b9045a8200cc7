//! Tests: watching.
