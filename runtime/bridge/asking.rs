//! Lets a callback read the match that is asking it, whose runtime is in use just then.

#![allow(
    unsafe_code,
    reason = "a scoped thread-local does this safely, but a shared library reaches one through a call"
)]

use std::cell::Cell;
use std::ptr::NonNull;

use brevet::View;

/// A match's state, while one of its callbacks runs.
#[derive(Default)]
pub(crate) struct Asking(Cell<Option<NonNull<View>>>);

impl Asking {
    #[inline(always)]
    pub fn lend<R>(&self, view: &View, callback: impl FnOnce() -> R) -> R {
        struct Restore<'a>(&'a Asking, Option<NonNull<View>>);
        impl Drop for Restore<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.0.set(self.1);
            }
        }
        let _outer = Restore(self, self.0.replace(Some(view.into())));
        callback()
    }

    /// `None` unless a callback is running.
    #[inline]
    pub fn read<R>(&self, read: impl FnOnce(&View) -> R) -> Option<R> {
        // SAFETY: it is set only while `lend` runs, further up this thread's stack, and `read` cannot keep it.
        self.0.get().map(|view| read(unsafe { view.as_ref() }))
    }
}
