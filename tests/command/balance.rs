//! Tests: balance.
