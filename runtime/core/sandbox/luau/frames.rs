//! The functions that are running on a [`Stack`], and their variables, for a debugger.

use std::ffi::{CStr, c_char, c_int};

use mlua::ffi;

use super::stack::Stack;

/// A function of a script that is running. It stands for that until the stack's native returns.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    level: c_int,
    /// As `pack/file.lua`.
    pub chunk: &'a [u8],
    pub line: u32,
    /// Empty if it has none.
    pub name: &'a [u8],
    /// Its thread's address, and how many functions of any kind lie under it there.
    pub place: (usize, usize),
}

/// # Safety
/// It is null, or the C string of a running function, which keeps it alive.
unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: as the caller says.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

impl<'a> Stack<'a> {
    /// Those on this thread, innermost first.
    pub fn script_frames(self) -> impl Iterator<Item = Frame<'a>> {
        (0..self.depth()).filter_map(move |level| {
            // SAFETY: all its fields may be zero, and Luau fills in those that are asked for.
            let (source, name, line) = unsafe {
                let mut info: ffi::lua_Debug = std::mem::zeroed();
                ffi::lua_getinfo(self.0, level as c_int, c"sln".as_ptr(), &mut info);
                (bytes(info.source)?, bytes(info.name), info.currentline)
            };
            let chunk = source.strip_prefix(b"=");
            Some(Frame {
                level: level as c_int,
                chunk: chunk.filter(|it| !it.starts_with(b"["))?,
                line: line.try_into().ok()?,
                name: name.unwrap_or_default(),
                place: (self.0 as usize, self.depth() - level),
            })
        })
    }

    /// Pushes a frame's local of this number, from 1, and gives its name. Those of inner blocks
    /// come first.
    pub fn push_local(self, frame: Frame, number: u8) -> Option<&'a [u8]> {
        // SAFETY: there is room for the value, and Luau gives null for a level or number that it lacks.
        unsafe {
            (ffi::lua_checkstack(self.0, 1) != 0).then_some(())?;
            bytes(ffi::lua_getlocal(self.0, frame.level, number.into()))
        }
    }

    /// The same for a local of an enclosing function.
    pub fn push_upvalue(self, frame: Frame, number: u8) -> Option<&'a [u8]> {
        // SAFETY: there is room for the function and the value, and the function is taken off again.
        unsafe {
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            let is_pushed = ffi::lua_checkstack(self.0, 2) != 0
                && ffi::lua_getinfo(self.0, frame.level, c"f".as_ptr(), &mut info) != 0;
            is_pushed.then_some(())?;
            let name = bytes(ffi::lua_getupvalue(self.0, -1, number.into()));
            ffi::lua_remove(self.0, if name.is_some() { -2 } else { -1 });
            name
        }
    }
}
