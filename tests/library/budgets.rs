//! Tests: budgets.
