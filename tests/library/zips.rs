//! Tests: zips.
