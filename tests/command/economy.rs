//! Tests: economy.
