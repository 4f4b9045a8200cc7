//! Lends a value to the natives that a call reaches, some of which are not even given a stack.
//!
//! `scoped_tls_hkt` does the same, at a sixth of the time of a whole handler.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::NonNull;

/// Names a type with a lifetime.
pub(crate) trait Lendable: 'static {
    type For<'a>;
}

type Loan = Option<(NonNull<()>, TypeId)>;

thread_local!(static LOAN: Cell<Loan> = const { Cell::new(None) });

/// Puts back the loan that there was.
struct Restore(Loan);

impl Drop for Restore {
    #[inline(always)]
    fn drop(&mut self) {
        LOAN.set(self.0);
    }
}

/// While `body` runs, [`borrow`] finds `value`.
#[inline(always)]
pub(crate) fn lend<T: Lendable, R>(value: &mut T::For<'_>, body: impl FnOnce() -> R) -> R {
    let _outer = Restore(LOAN.replace(Some((NonNull::from(value).cast(), TypeId::of::<T>()))));
    body()
}

/// Gives `body` what is lent, if that is a `T` and is not being borrowed already.
#[inline(always)]
pub(crate) fn borrow<T: Lendable, R>(body: impl FnOnce(Option<&mut T::For<'_>>) -> R) -> R {
    let loan = Restore(LOAN.take());
    let value = loan.0.filter(|it| it.1 == TypeId::of::<T>());
    // SAFETY: it is of this type, and `lend` has not returned. Nothing else can reach it until it is
    // put back, and `body` cannot keep it, since it must work for any lifetime.
    body(value.map(|(value, _)| unsafe { value.cast().as_mut() }))
}
