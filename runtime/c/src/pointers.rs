//! Reads and writes what a caller points at.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use brevet_bridge::Error;

#[cold]
fn null(name: &str) -> Error {
    Error::usage(format!("`{name}` is null"))
}

#[cold]
pub fn impossible(name: &str, count: usize) -> Error {
    Error::usage(format!(
        "`{name}` cannot be {count} items, or is not aligned"
    ))
}

pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Error> {
    str::from_utf8(bytes).map_err(|error| {
        let at = error.valid_up_to();
        Error::usage(format!(
            "`{name}` is not UTF-8, from byte {at}: convert it from the system's code page"
        ))
    })
}

/// # Safety
/// `text` is null, or ends in a zero byte and lasts for `'a`.
#[inline(always)]
pub unsafe fn optional_text<'a>(text: *const c_char, name: &str) -> Result<Option<&'a str>, Error> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let bytes = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes());
    bytes.map(|it| utf8(it, name)).transpose()
}

/// A copy, because a callback may change or free the original while the call runs.
///
/// # Safety
/// `text` is null, or ends in a zero byte.
pub unsafe fn text(text: *const c_char, name: &str) -> Result<String, Error> {
    // SAFETY: as the caller vouches, and it is copied at once.
    let text = unsafe { optional_text(text, name) }?;
    text.map(str::to_owned).ok_or_else(|| null(name))
}

/// # Safety
/// `first` is null, or points at `count` items that last for `'a`.
#[inline(always)]
pub unsafe fn items<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T], Error> {
    // A negative count from C arrives as a huge one.
    const MOST_BYTES: usize = 1 << 30;
    if count == 0 {
        Ok(&[])
    } else if first.is_null() {
        Err(null(name))
    } else if count > MOST_BYTES / size_of::<T>() || !first.is_aligned() {
        Err(impossible(name, count))
    } else {
        // SAFETY: it is not null, is aligned and is short enough. The caller vouches for the rest.
        Ok(unsafe { std::slice::from_raw_parts(first, count) })
    }
}

/// # Safety
/// As for [`items`], of one.
#[inline(always)]
pub unsafe fn one<'a, T>(item: *const T, name: &str) -> Result<&'a T, Error> {
    // SAFETY: as the caller vouches.
    unsafe { items(item, 1, name) }.map(|it| &it[0])
}

#[inline(always)]
pub fn aligned<T>(place: *mut T, name: &str) -> Result<NonNull<T>, Error> {
    match NonNull::new(place).ok_or_else(|| null(name))? {
        place if place.is_aligned() => Ok(place),
        _ => Err(impossible(name, 1)),
    }
}

/// Where a result goes. It is made before the call acts, so that a null changes nothing.
pub struct Out<T>(NonNull<T>);

impl<T> Out<T> {
    /// # Safety
    /// `place` is null, or can be written for as long as this lasts.
    #[inline]
    pub unsafe fn new(place: *mut T, name: &str) -> Result<Self, Error> {
        NonNull::new(place).map(Self).ok_or_else(|| null(name))
    }

    #[inline]
    pub fn put(self, result: T) {
        // SAFETY: `new` was promised that it can be written.
        unsafe { self.0.write_unaligned(result) }
    }
}
