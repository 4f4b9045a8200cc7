//! The values of the function that is running, and what can be done with them.
//!
//! Every `unsafe` block here rests on what a [`Stack`] stands for: a live thread of a VM whose lock
//! is held. Luau reads a slot above the top as nil, and grows the stack for each push.

use std::ffi::{CStr, c_int};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use mlua::{Lua, RegistryKey, ffi};

use super::objects::Object;

#[derive(Clone, Copy)]
pub(crate) struct Stack<'a>(pub(super) *mut ffi::lua_State, PhantomData<&'a Lua>);

/// A place on a stack, from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(pub(super) c_int);

/// What a slot holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Item<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(&'a [u8]),
    /// With its address.
    Table(usize),
    Object(Object),
    /// With the name of its type.
    Other(&'static str),
}

/// A value that is kept alive, and is cheap to push.
#[derive(Debug)]
pub(crate) struct Pinned(RegistryKey);

impl Pinned {
    pub fn new(lua: &Lua, value: impl mlua::IntoLua) -> mlua::Result<Self> {
        lua.create_registry_value(value).map(Self)
    }
}

impl Slot {
    /// A native's argument.
    #[inline]
    pub const fn nth(place: u16) -> Self {
        Self(if place == 0 { 1 } else { place as c_int })
    }
}

impl Item<'_> {
    /// As `type` gives it.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::Table(_) | Self::Object(_) => "table",
            Self::Other(name) => name,
        }
    }
}

impl<'a> Stack<'a> {
    /// # Safety
    /// `state` is running a callback that lasts for `'a`.
    #[inline]
    pub(super) unsafe fn of_callback(state: *mut ffi::lua_State) -> Self {
        Self(state, PhantomData)
    }

    /// Lends the stack of a VM. What `body` leaves on it is dropped.
    #[inline]
    pub fn with<R>(lua: &Lua, body: impl FnOnce(Stack) -> R) -> R {
        struct Restore<'a>(Stack<'a>, usize);
        impl Drop for Restore<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.truncate(self.1);
            }
        }
        lua.exec_raw_lua(|locked| {
            let stack = Stack(locked.state(), PhantomData);
            let _restore = Restore(stack, stack.len());
            body(stack)
        })
    }

    #[inline]
    pub fn lua(self) -> &'a Lua {
        // SAFETY: mlua made this VM, and keeps its own handle for as long as the VM lives.
        unsafe { Lua::get_or_init_from_ptr(self.0) }
    }

    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: it only reads the live thread.
        unsafe { ffi::lua_gettop(self.0) as usize }
    }

    #[inline]
    pub fn top(self) -> Slot {
        Slot((self.len() as c_int).max(1))
    }

    /// Where a key and its value have been pushed.
    #[inline]
    pub fn top_two(self) -> (Slot, Slot) {
        let top = (self.len() as c_int).max(2);
        (Slot(top - 1), Slot(top))
    }

    /// All the slots from this place on, counted from 1.
    #[inline]
    pub fn slots_from(
        self,
        place: u16,
    ) -> impl ExactSizeIterator<Item = Slot> + DoubleEndedIterator + Clone {
        (Slot::nth(place).0..self.len() as c_int + 1).map(Slot)
    }

    /// Drops values, or adds nils, until there are so many.
    #[inline]
    pub fn truncate(self, len: usize) {
        // SAFETY: the new top is not negative, and is at most what Luau lets a frame hold.
        unsafe { ffi::lua_settop(self.0, len.min(999_000) as c_int) }
    }

    /// Drops this slot and all above it.
    #[inline]
    pub fn drop_from(self, slot: Slot) {
        self.truncate(slot.0 as usize - 1);
    }

    /// Drops all above this slot.
    #[inline]
    pub fn keep_to(self, slot: Slot) {
        self.truncate(slot.0 as usize);
    }

    /// Drops the value under the top one.
    #[inline]
    pub fn drop_second(self) {
        assert!(self.len() >= 2);
        // SAFETY: there is such a value.
        unsafe { ffi::lua_remove(self.0, -2) }
    }

    /// Moves the top value under all the others.
    pub fn sink(self) {
        assert!(self.len() >= 1);
        // SAFETY: there is such a value.
        unsafe { ffi::lua_insert(self.0, 1) }
    }

    #[inline(always)]
    pub fn get(self, Slot(at): Slot) -> Item<'a> {
        // SAFETY: each reader is for the type that was found, and so converts nothing.
        unsafe {
            match ffi::lua_type(self.0, at) {
                ffi::LUA_TNONE | ffi::LUA_TNIL => Item::Nil,
                ffi::LUA_TBOOLEAN => Item::Bool(ffi::lua_toboolean(self.0, at) != 0),
                ffi::LUA_TNUMBER => Item::Number(ffi::lua_tonumber(self.0, at)),
                ffi::LUA_TSTRING => Item::Text(self.text(Slot(at)).unwrap_or_default()),
                ffi::LUA_TTABLE => Item::Table(ffi::lua_topointer(self.0, at) as usize),
                ffi::LUA_TUSERDATA => {
                    (self.object(Slot(at))).map_or(Item::Other("userdata"), Item::Object)
                }
                ffi::LUA_TFUNCTION => Item::Other("function"),
                ffi::LUA_TTHREAD => Item::Other("thread"),
                _ => Item::Other("userdata"),
            }
        }
    }

    #[inline]
    pub fn text(self, Slot(at): Slot) -> Option<&'a [u8]> {
        let mut len = 0;
        // SAFETY: it gives null for all but a string, whose bytes stay until the collector runs.
        unsafe {
            let start = ffi::lua_tolstringatom(self.0, at, &mut len, std::ptr::null_mut());
            (!start.is_null()).then(|| std::slice::from_raw_parts(start.cast(), len))
        }
    }

    /// Of a table, a function or the like; else 0.
    #[inline]
    pub fn address(self, Slot(at): Slot) -> usize {
        // SAFETY: any slot can be read.
        unsafe { ffi::lua_topointer(self.0, at) as usize }
    }

    /// A number, or a string that reads as one.
    pub fn number(self, Slot(at): Slot) -> Option<f64> {
        let mut is_number = 0;
        // SAFETY: it only reads the slot.
        let number = unsafe { ffi::lua_tonumberx(self.0, at, &mut is_number) };
        (is_number != 0).then_some(number)
    }

    #[inline]
    pub fn push_nil(self) {
        // SAFETY: a push needs only the live thread.
        unsafe { ffi::lua_pushnil(self.0) }
    }

    #[inline]
    pub fn push_bool(self, flag: bool) {
        // SAFETY: a push needs only the live thread.
        unsafe { ffi::lua_pushboolean(self.0, flag.into()) }
    }

    #[inline]
    pub fn push_number(self, number: f64) {
        // SAFETY: a push needs only the live thread.
        unsafe { ffi::lua_pushnumber(self.0, number) }
    }

    /// Luau would throw at a string of a gigabyte, so one is cut short of that.
    #[inline]
    pub fn push_text(self, text: &[u8]) {
        // SAFETY: Luau copies that many bytes of the slice.
        unsafe { ffi::lua_pushlstring_(self.0, text.as_ptr().cast(), text.len().min(1 << 29)) }
    }

    #[inline]
    pub fn push_copy(self, Slot(at): Slot) {
        // SAFETY: any slot can be read.
        unsafe { ffi::lua_pushvalue(self.0, at) }
    }

    #[inline]
    pub fn push_pinned(self, pinned: &Pinned) {
        // SAFETY: the registry is a table, and any key of it can be read.
        unsafe { ffi::lua_rawgeti_(self.0, ffi::LUA_REGISTRYINDEX, pinned.0.id()) };
    }

    /// A new one, with room for so many listed and keyed values.
    #[inline]
    pub fn push_table(self, listed: usize, keyed: usize) -> Slot {
        let room = |count: usize| count.min(1 << 20) as c_int;
        // SAFETY: both sizes are far below those that Luau refuses.
        unsafe { ffi::lua_createtable(self.0, room(listed), room(keyed)) };
        self.top()
    }

    pub fn push_value(self, value: &mlua::Value) {
        self.lua().exec_raw_lua(|locked| {
            // SAFETY: mlua checks that the value is of this VM, and pushes it on a thread of it.
            unsafe {
                locked
                    .push_value(value)
                    .expect("the VM has no memory limit");
                ffi::lua_xmove(locked.state(), self.0, 1);
            }
        });
    }

    /// Goes on with a panic that mlua has wrapped in a value.
    pub fn value(self, Slot(at): Slot) -> mlua::Value {
        // SAFETY: the copy goes to a thread of the same VM, from which mlua pops it.
        self.lua().exec_raw_lua(|locked| unsafe {
            ffi::lua_xpush(self.0, locked.state(), at);
            locked.pop_value()
        })
    }

    pub fn pin(self, slot: Slot) -> Pinned {
        Pinned::new(self.lua(), self.value(slot)).expect("the VM has no memory limit")
    }

    /// Joins the whole stack into one string. False unless all of it is strings and numbers.
    pub fn concat(self) -> bool {
        // SAFETY: with only those types no metamethod runs, and the sum is one that Luau allows.
        unsafe {
            let mut bytes = 0usize;
            for Slot(at) in self.slots_from(1) {
                if ffi::lua_isstring(self.0, at) == 0 {
                    return false;
                }
                bytes = bytes.saturating_add(self.text(Slot(at)).map_or(32, <[u8]>::len));
            }
            (bytes < 1 << 30)
                .then(|| ffi::lua_concat(self.0, self.len() as c_int))
                .is_some()
        }
    }

    /// Calls the function in this slot with all above it, and leaves the results in their place. If
    /// it fails, the function in the slot below is called with the error while the script is still
    /// there, and what that gives is left instead.
    #[inline]
    pub fn call(self, Slot(function): Slot) -> bool {
        let arguments = self.len() as c_int - function;
        assert!(arguments >= 0 && function > 1);
        // SAFETY: both slots are there, and `lua_pcall` catches all that is thrown.
        unsafe { ffi::lua_pcall(self.0, arguments, ffi::LUA_MULTRET, function - 1) == ffi::LUA_OK }
    }

    /// The bytes that the VM holds, garbage included.
    #[inline]
    pub fn heap(self) -> usize {
        // SAFETY: -1 stands for all categories.
        unsafe { ffi::lua_totalbytes(self.0, -1) }
    }

    /// The source and line of each Lua function that is running, innermost first, beyond the
    /// `skipped` functions of any kind.
    pub fn frames(self, skipped: u8) -> impl Iterator<Item = (&'a [u8], u32)> {
        let frame = move |level| {
            let mut info = MaybeUninit::<ffi::lua_Debug>::uninit();
            // SAFETY: if there is such a level Luau fills in these two fields, and only they are
            // read. The source is a C string that its function keeps alive.
            unsafe {
                let info = info.as_mut_ptr();
                (ffi::lua_getinfo(self.0, level, c"sl".as_ptr(), info) != 0)
                    .then(|| (CStr::from_ptr((*info).source), (*info).currentline))
            }
        };
        let frames = (c_int::from(skipped)..).map_while(frame);
        frames.filter_map(|(source, line)| Some((source.to_bytes(), line.try_into().ok()?)))
    }

    /// Whether the innermost running function is one of C or Rust.
    pub fn is_native(self) -> bool {
        let mut info = MaybeUninit::<ffi::lua_Debug>::uninit();
        // SAFETY: if there is such a level Luau fills in the line, and only that is read.
        unsafe {
            let info = info.as_mut_ptr();
            ffi::lua_getinfo(self.0, 0, c"l".as_ptr(), info) != 0 && (*info).currentline < 0
        }
    }

    /// Whether a slot holds a function that is not written in Lua.
    pub fn holds_native(self, Slot(at): Slot) -> bool {
        // SAFETY: any slot can be read.
        unsafe { ffi::lua_iscfunction(self.0, at) != 0 }
    }

    /// How many functions are running on this thread.
    pub fn depth(self) -> usize {
        // SAFETY: it only reads the live thread.
        unsafe { ffi::lua_stackdepth(self.0) as usize }
    }

    /// A number that is kept with this thread, and starts as 0.
    pub fn mark(self) -> u32 {
        // SAFETY: it only reads the live thread.
        unsafe { ffi::lua_getthreaddata(self.0) as usize as u32 }
    }

    /// Sets the mark of the thread in a slot, or else of this one.
    pub fn set_mark(self, thread: Option<Slot>, mark: u32) {
        // SAFETY: it gives null for all but a thread. Nothing follows the mark as a pointer.
        unsafe {
            let thread = thread.map_or(self.0, |Slot(at)| ffi::lua_tothread(self.0, at));
            if !thread.is_null() {
                ffi::lua_setthreaddata(thread, mark as usize as *mut _);
            }
        }
    }
}
