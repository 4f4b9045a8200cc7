//! A few places for values that every call needs. A push from one takes a third of the time of a
//! push from the registry.

use std::ffi::c_int;

use mlua::{Lua, ffi};

use super::stack::{Pinned, Slot, Stack};

/// Its places are the stack of a thread that never runs. Each starts as nil.
pub(crate) struct Rack {
    thread: *mut ffi::lua_State,
    main_thread: *mut ffi::lua_State,
    places: usize,
    /// They keep both threads alive.
    _owners: (Pinned, Lua),
}

// SAFETY: its threads are touched only through a `Stack` of their VM, which holds that VM's lock.
#[cfg(feature = "send")]
unsafe impl Send for Rack {}
// SAFETY: as above.
#[cfg(feature = "send")]
unsafe impl Sync for Rack {}

impl Rack {
    pub fn new(lua: &Lua, places: u8) -> Self {
        Stack::with(lua, |stack| {
            // SAFETY: a new thread is pushed, and its own stack is grown by at most 255 nils.
            let (thread, main_thread) = unsafe {
                let thread = ffi::lua_newthread(stack.0);
                ffi::lua_settop(thread, places.into());
                (thread, ffi::lua_mainthread(stack.0))
            };
            let _owners = (stack.pin(stack.top()), lua.clone());
            Self {
                thread,
                main_thread,
                places: places.into(),
                _owners,
            }
        })
    }

    #[inline]
    fn index(&self, stack: Stack, place: usize) -> c_int {
        // SAFETY: it only reads the live thread.
        assert!(place < self.places && unsafe { ffi::lua_mainthread(stack.0) } == self.main_thread);
        place as c_int + 1
    }

    #[inline]
    pub fn push(&self, stack: Stack, place: usize) {
        // SAFETY: both threads are of one VM, and the place is there.
        unsafe { ffi::lua_xpush(self.thread, stack.0, self.index(stack, place)) }
    }

    #[inline]
    pub fn set(&self, stack: Stack, place: usize, Slot(value): Slot) {
        let index = self.index(stack, place);
        // SAFETY: as above, and the copy is on top when it is popped.
        unsafe {
            ffi::lua_xpush(stack.0, self.thread, value);
            ffi::lua_replace(self.thread, index);
        }
    }
}
