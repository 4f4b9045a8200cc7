//! How a call ends, and the error that it leaves.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use brevet_bridge::{Error, ErrorKind};

/// How a call has ended. Unless it says otherwise here, one that fails has changed nothing, and has left
/// its results unwritten.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum brevet_status {
    BREVET_OK = 0,
    /// A name, an id, a pointer or a value is wrong.
    BREVET_ERROR_USAGE = 1,
    /// A handle is null, has been freed, or is of the other kind.
    BREVET_ERROR_HANDLE = 2,
    /// It was called from inside a callback.
    BREVET_ERROR_REENTERED = 3,
    /// A pack, a game.toml or some Lua is at fault or missing.
    BREVET_ERROR_PACK = 4,
    /// A save is damaged, or is from a later release.
    BREVET_ERROR_SAVE = 5,
    /// A file or a port could not be used.
    BREVET_ERROR_IO = 6,
    /// A callback failed, threw, or gave a value of the wrong type. The script's handler that asked has
    /// changed nothing, as if it had failed itself. The other handlers have run.
    BREVET_ERROR_CALLBACK = 7,
    /// A fault in Brevet. The match refuses everything but `brevet_load`, `brevet_restart` and being freed.
    BREVET_ERROR_PANIC = 8,
    /// A cast cannot be made now. The message is a reason to show to the player.
    BREVET_ERROR_REFUSED = 9,
}

/// Why a call failed. No string is null, and those that do not apply are empty.
#[repr(C)]
pub struct brevet_error {
    pub status: brevet_status,
    /// The line of the first problem, from 1; or 0.
    pub line: u32,
    /// A line for each problem, with its place and the likely fix. It is safe for a terminal.
    pub message: *const c_char,
    /// The pack of the first problem.
    pub pack: *const c_char,
    /// Its file, inside that pack.
    pub file: *const c_char,
}

// SAFETY: the one shared `brevet_error` points at constants.
unsafe impl Sync for brevet_error {}

static NO_ERROR: brevet_error = brevet_error {
    status: brevet_status::BREVET_OK,
    line: 0,
    message: c"".as_ptr(),
    pack: c"".as_ptr(),
    file: c"".as_ptr(),
};

thread_local! {
    /// With the strings that it points at.
    static LAST_ERROR: RefCell<Option<(brevet_error, [CString; 3])>> = const { RefCell::new(None) };
    static CALLBACK_FAILURE: Cell<Option<String>> = const { Cell::new(None) };
}

/// The body of an exported function. Nothing unwinds out of it.
#[inline]
pub fn run(body: impl FnOnce() -> Result<(), Error>) -> brevet_status {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => brevet_status::BREVET_OK,
        Ok(Err(error)) => keep(&error),
        Err(panic) => keep(&Error::of_panic(&*panic)),
    }
}

#[cold]
fn keep(error: &Error) -> brevet_status {
    let status = match error.kind {
        ErrorKind::Usage => brevet_status::BREVET_ERROR_USAGE,
        ErrorKind::Handle => brevet_status::BREVET_ERROR_HANDLE,
        ErrorKind::Reentered => brevet_status::BREVET_ERROR_REENTERED,
        ErrorKind::Pack => brevet_status::BREVET_ERROR_PACK,
        ErrorKind::Save => brevet_status::BREVET_ERROR_SAVE,
        ErrorKind::Io => brevet_status::BREVET_ERROR_IO,
        ErrorKind::Callback => brevet_status::BREVET_ERROR_CALLBACK,
        ErrorKind::Panic => brevet_status::BREVET_ERROR_PANIC,
        ErrorKind::Refused => brevet_status::BREVET_ERROR_REFUSED,
    };
    let place = error.problems.first().and_then(|it| it.location.as_deref());
    let (pack, file) = place.map_or(("", ""), |it| (&it.pack, &it.file));
    let texts = [&error.to_string(), pack, file].map(|it| CString::new(it).unwrap_or_default());
    // While a thread ends its locals are gone, and the status must do.
    _ = LAST_ERROR.try_with(|last| {
        let error = brevet_error {
            status,
            line: place.and_then(|it| it.line).unwrap_or(0),
            message: texts[0].as_ptr(),
            pack: texts[1].as_ptr(),
            file: texts[2].as_ptr(),
        };
        last.replace(Some((error, texts)));
    });
    status
}

/// Why the callback that has just returned false has failed.
#[cold]
pub fn take_callback_failure() -> String {
    let failure = CALLBACK_FAILURE.try_with(Cell::take).ok().flatten();
    failure.unwrap_or_else(|| "it returned false".into())
}

/// The last failure on this thread; never null. It is the library's, and lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_last_error() -> *const brevet_error {
    let last = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|it| &raw const it.0));
    last.ok().flatten().unwrap_or(&NO_ERROR)
}

/// Gives a callback's reason for failing, and is always false: `return brevet_fail("no such unit");`
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_fail(message: *const c_char) -> bool {
    // SAFETY: it is not null, and the header demands that a string ends in a zero byte.
    let message = (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) });
    _ = CALLBACK_FAILURE.try_with(|it| it.set(message.map(|it| it.to_string_lossy().into())));
    false
}

/// The library's release, such as "1.0.0". It is a constant.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
