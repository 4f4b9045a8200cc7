//! Tests: host.
