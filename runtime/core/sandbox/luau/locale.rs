//! Keeps the host's C locale away from Luau, whose C code reads `0.5`, writes `%f` and tells a letter
//! by it.

/// While it lives, this thread is in the C locale.
pub(crate) struct PlainLocale(Option<Before>);

#[cfg(unix)]
type Before = libc::locale_t;

#[cfg(unix)]
impl PlainLocale {
    #[inline]
    pub fn enter() -> Self {
        // An address, because a pointer cannot be shared between threads.
        static PLAIN: std::sync::LazyLock<usize> = std::sync::LazyLock::new(|| {
            // SAFETY: the name is a C string, and a null base asks for a new object.
            unsafe {
                libc::newlocale(libc::LC_ALL_MASK, c"C".as_ptr(), std::ptr::null_mut()) as usize
            }
        });
        // SAFETY: the object is never freed. If it could not be made it is null, which only asks.
        Self(Some(unsafe { libc::uselocale(*PLAIN as Before) }))
    }
}

#[cfg(unix)]
impl Drop for PlainLocale {
    #[inline]
    fn drop(&mut self) {
        if let Some(before) = self.0 {
            // SAFETY: it was this thread's locale, and a pointer keeps `self` on that thread.
            unsafe { libc::uselocale(before) };
        }
    }
}

/// The locale's name, and whether the thread had one of its own.
#[cfg(windows)]
type Before = (std::ffi::CString, libc::c_int);

// SAFETY: this is its signature in the C runtime, and it takes any number.
#[cfg(windows)]
unsafe extern "C" {
    safe fn _configthreadlocale(mode: libc::c_int) -> libc::c_int;
}

#[cfg(windows)]
impl PlainLocale {
    pub fn enter() -> Self {
        const PER_THREAD: libc::c_int = 1;
        // SAFETY: a null name only asks. The answer is a C string until the locale is next set.
        let name = unsafe {
            libc::setlocale(libc::LC_ALL, std::ptr::null())
                .as_ref()
                .map(|it| std::ffi::CStr::from_ptr(it))
        };
        let Some(name) = name.filter(|it| *it != c"C").map(ToOwned::to_owned) else {
            return Self(None);
        };
        let mode = _configthreadlocale(PER_THREAD);
        // SAFETY: the name is a C string, and only this thread is affected.
        unsafe { libc::setlocale(libc::LC_ALL, c"C".as_ptr()) };
        Self(Some((name, mode)))
    }
}

#[cfg(windows)]
impl Drop for PlainLocale {
    fn drop(&mut self) {
        if let Some((name, mode)) = &self.0 {
            // SAFETY: the name is a C string, and the thread still has a locale of its own.
            unsafe { libc::setlocale(libc::LC_ALL, name.as_ptr()) };
            _configthreadlocale(*mode);
        }
    }
}
