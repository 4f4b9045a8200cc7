//! Tests: variants.
