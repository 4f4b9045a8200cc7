//! Tests: tester.
