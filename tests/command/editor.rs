//! Tests: editor.
