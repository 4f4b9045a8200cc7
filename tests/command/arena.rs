//! Tests: arena.
