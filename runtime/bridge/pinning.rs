//! Keeps this library in memory. The threads that watch files cannot be waited for, and one that
//! outlived the library's code would crash the game.

#![allow(unsafe_code, reason = "only the system's loader can do this")]

#[cfg(unix)]
pub(crate) fn stay_loaded() {
    let mut found = std::mem::MaybeUninit::uninit();
    let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
    // SAFETY: `dladdr` fills `found` if it succeeds, and with these flags `dlopen` loads nothing.
    unsafe {
        if libc::dladdr(stay_loaded as *const _, found.as_mut_ptr()) != 0 {
            libc::dlopen(found.assume_init().dli_fname, flags);
        }
    }
}

#[cfg(windows)]
pub(crate) fn stay_loaded() {
    use windows_sys::Win32::System::LibraryLoader as loader;

    let flags =
        loader::GET_MODULE_HANDLE_EX_FLAG_PIN | loader::GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: with these flags the name is only an address inside the module.
    unsafe {
        loader::GetModuleHandleExW(flags, stay_loaded as *const _, &mut std::ptr::null_mut())
    };
}
