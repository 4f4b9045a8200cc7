//! The C interface. `include/brevet.h` is generated from these sources, comments and all.
//!
//! Every check and every rule is in `brevet_bridge`. This only turns pointers into values and back.
//!
//! # Why it is sound
//!
//! A handle is a number and is never followed, so a stale one is harmless. Any other pointer is either
//! null, which is refused, or is as the header demands: that is the one thing that the caller vouches
//! for, and the reason that the functions are `unsafe`. Only `pointers` and `value` follow them. All
//! that is passed in is copied before a callback can run.

#![allow(non_camel_case_types, reason = "the names are the header's")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod cause;
mod exports;
mod handles;
mod host;
mod pointers;
mod status;
mod value;
