//! Built-in and installed packs.
