//! Lends a value to the natives that a call reaches, some of which are not even given a stack.
//!
//! `scoped_tls_hkt` does the same, at a sixth of the time of a whole handler.

use std::any::TypeId;
use std::cell::Cell;
use std::ptr::null_mut;

/// Names a type with a lifetime.
pub(crate) trait Lendable: 'static {
    type For<'a>;
}

thread_local! {
    /// Null while nothing is lent, and while that is borrowed.
    static VALUE: Cell<*mut ()> = const { Cell::new(null_mut()) };
    static TYPE: Cell<TypeId> = const { Cell::new(TypeId::of::<()>()) };
}

/// Puts back what was lent before.
struct Restore(*mut (), Option<TypeId>);

impl Drop for Restore {
    #[inline(always)]
    fn drop(&mut self) {
        VALUE.set(self.0);
        if let Some(before) = self.1 {
            TYPE.set(before);
        }
    }
}

/// While `body` runs, [`borrow`] finds `value`.
#[inline(always)]
pub(crate) fn lend<T: Lendable, R>(value: &mut T::For<'_>, body: impl FnOnce() -> R) -> R {
    let value = std::ptr::from_mut(value).cast();
    let _outer = Restore(VALUE.replace(value), Some(TYPE.replace(TypeId::of::<T>())));
    body()
}

/// Gives `body` what is lent, if that is a `T` and is not being borrowed already.
#[inline(always)]
pub(crate) fn borrow<T: Lendable, R>(body: impl FnOnce(Option<&mut T::For<'_>>) -> R) -> R {
    let loan = Restore(VALUE.replace(null_mut()), None);
    let value = if TYPE.get() == TypeId::of::<T>() {
        loan.0
    } else {
        null_mut()
    };
    // SAFETY: it is null or of this type, and `lend` has not returned. Nothing else can reach it
    // until it is put back, and `body` cannot keep it, since it must work for any lifetime.
    body(unsafe { value.cast::<T::For<'_>>().as_mut() })
}
