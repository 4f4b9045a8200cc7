//! Tests: shipped_packs.
