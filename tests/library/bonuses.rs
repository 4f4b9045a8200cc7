//! Tests: bonuses.
