//! Lends a value to the natives that a call reaches, some of which are not even given a stack.
//!
//! `scoped_tls_hkt` does the same, at a sixth of the time of a whole handler.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::null;

use crate::core::sandbox::meter::{RUNNING, Running};

/// Names a type with a lifetime.
pub(crate) trait Lendable: 'static {
    type For<'a>;
}

/// It lies in the frame of [`lend`].
struct Loan {
    value: *mut (),
    of_type: TypeId,
}

/// Null while nothing is lent, and while that is borrowed.
pub(crate) struct LoanPlace(Cell<*const Loan>);

impl LoanPlace {
    pub const fn new() -> Self {
        Self(Cell::new(null()))
    }
}

/// Puts back what was lent before.
struct Restore(*const Cell<*const Loan>, *const Loan);

impl Restore {
    #[inline(always)]
    fn replacing(loan: *const Loan) -> Self {
        RUNNING.with(|it| Self(&it.loan.0, it.loan.0.replace(loan)))
    }
}

impl Drop for Restore {
    #[inline(always)]
    fn drop(&mut self) {
        const { assert!(!std::mem::needs_drop::<Running>()) };
        // SAFETY: a thread-local with no destructor lasts as long as its thread, which this never leaves.
        unsafe { &*self.0 }.set(self.1);
    }
}

/// While `body` runs, [`borrow`] finds `value`.
#[inline(always)]
pub(crate) fn lend<T: Lendable, R>(value: &mut T::For<'_>, body: impl FnOnce() -> R) -> R {
    let loan = Loan {
        value: std::ptr::from_mut(value).cast(),
        of_type: TypeId::of::<T>(),
    };
    let _outer = Restore::replacing(&loan);
    body()
}

/// Gives `body` what is lent, if that is a `T` and is not being borrowed already.
#[inline(always)]
pub(crate) fn borrow<T: Lendable, R>(body: impl FnOnce(Option<&mut T::For<'_>>) -> R) -> R {
    let taken = Restore::replacing(null());
    // SAFETY: it is null, or `lend` has not returned.
    let loan = unsafe { taken.1.as_ref() }.filter(|it| it.of_type == TypeId::of::<T>());
    // SAFETY: it is of this type. Nothing else can reach it until it is put back, and `body` cannot
    // keep it, since it must work for any lifetime.
    body(loan.map(|it| unsafe { &mut *it.value.cast::<T::For<'_>>() }))
}
