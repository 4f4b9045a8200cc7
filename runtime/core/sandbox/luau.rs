//! Luau's C API behind a safe interface. This is the library's only `unsafe` code.
//!
//! mlua runs everything that happens once. A handler's call comes through here, at a third of the
//! cost. Three things make that sound:
//!
//! - Luau raises an error by throwing a C++ exception, which must not meet `catch_unwind`. No
//!   method of [`Stack`] throws: each checks what Luau would refuse, and the VM has no memory limit.
//!   A native gives its error back, and that is thrown once the native has left the stack.
//! - A panic must not unwind through Luau. It is parked, the call is stopped, and it goes on afterwards.
//! - The collector is stopped, and runs only where no [`Stack`] exists. So a string's bytes and a
//!   table's address stay good for as long as the stack that gave them.
#![allow(unsafe_code)]

#[cfg(feature = "tools")]
mod frames;
mod lent;
mod locale;
mod natives;
mod objects;
mod rack;
mod stack;
mod tables;

#[cfg(feature = "tools")]
pub(crate) use frames::Frame;
pub(super) use lent::LoanPlace;
pub(crate) use lent::{Lendable, borrow, lend};
pub(super) use locale::PlainLocale;
pub(crate) use natives::{Returned, TAIL_CALL, native, numbered_native};
pub(super) use natives::{resume_parked_panic, set_interrupt};
pub(crate) use objects::{
    Object, SCALAR_FIELDS, Scalar, object_metatable, set_atoms, set_scalar_fields,
};
pub(crate) use rack::Rack;
pub(crate) use stack::{Item, Pinned, Slot, Stack};

#[cfg(panic = "abort")]
compile_error!(
    "Brevet cannot be built with `panic = \"abort\"`: a script's error unwinds through Rust, and \
     would end the game. Remove that line from the profile in your Cargo.toml. To still end on a \
     panic, call `std::process::abort` in a hook given to `std::panic::set_hook`."
);
