//! Tables on a [`Stack`], past their metamethods. Each method panics if its slot holds no table.

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use mlua::ffi;

use super::stack::{Item, Slot, Stack};

thread_local!(static ALLOCATED: Cell<bool> = const { Cell::new(false) });

unsafe extern "C-unwind" fn note_allocation(
    _: *mut ffi::lua_State,
    _: *mut c_void,
    _: usize,
    _: usize,
    _: u8,
    _: c_int,
    _: c_int,
) {
    ALLOCATED.set(true);
}

impl<'a> Stack<'a> {
    #[inline]
    fn table(self, Slot(at): Slot) -> c_int {
        // SAFETY: any slot can be read.
        assert!(unsafe { ffi::lua_type(self.0, at) } == ffi::LUA_TTABLE);
        at
    }

    /// Replaces the key on top by its value. False if that is nil.
    #[inline]
    pub fn raw_get(self, table: Slot) -> bool {
        // SAFETY: it is a table, so the stack is not empty; any key can be looked up.
        unsafe { ffi::lua_rawget(self.0, self.table(table)) != ffi::LUA_TNIL }
    }

    /// Pops a key and its value into a table. False if that is frozen, or the key is nil or NaN.
    #[inline]
    pub fn raw_set(self, table: Slot) -> bool {
        let (table, key) = (self.table(table), self.len() as c_int - 1);
        assert!(key > table);
        // SAFETY: there are two values above the table, and what would throw is not tried.
        unsafe {
            let is_key = match ffi::lua_type(self.0, key) {
                ffi::LUA_TNIL => false,
                ffi::LUA_TNUMBER => !ffi::lua_tonumber(self.0, key).is_nan(),
                _ => true,
            };
            let can_set = is_key && ffi::lua_getreadonly(self.0, table) == 0;
            match can_set {
                true => ffi::lua_rawset(self.0, table),
                false => ffi::lua_settop(self.0, key - 1),
            }
            can_set
        }
    }

    /// Pushes the key and value that follow `cursor`, which starts at 0. False at the end.
    #[inline]
    pub fn next(self, table: Slot, cursor: &mut u32) -> bool {
        let from = c_int::try_from(*cursor).unwrap_or(c_int::MAX);
        // SAFETY: it is a table, and the position is not negative.
        let next = unsafe { ffi::lua_rawiter(self.0, self.table(table), from) };
        *cursor = next as u32;
        next >= 0
    }

    /// The value of the key that a walk from `cursor` finds at once; else nil.
    #[inline]
    pub fn item_at(self, table: Slot, cursor: u32) -> Item<'a> {
        let mut next = cursor;
        if !self.next(table, &mut next) {
            return Item::Nil;
        }
        let (key, value) = self.top_two();
        let item = if next == cursor + 1 {
            self.get(value)
        } else {
            Item::Nil
        };
        self.drop_from(key);
        item
    }

    /// Sets the key that a walk from `cursor` finds at once to the one value that `push` pushes.
    /// False if there is no such key, if the table is frozen, or if the value is nil.
    #[inline]
    pub fn overwrite<E>(
        self,
        table: Slot,
        cursor: u32,
        push: impl FnOnce() -> Result<(), E>,
    ) -> Result<bool, E> {
        let mut next = cursor;
        if !self.next(table, &mut next) {
            return Ok(false);
        }
        let (key, value) = self.top_two();
        self.drop_from(value);
        push()?;
        // SAFETY: the two values on top are read, and a table that can be written to takes them.
        // The key is checked again, since `push` could have done anything.
        unsafe {
            let can_set = next == cursor + 1
                && self.top() == value
                && ffi::lua_type(self.0, key.0) == ffi::LUA_TSTRING
                && ffi::lua_getreadonly(self.0, self.table(table)) == 0;
            let is_set = can_set && ffi::lua_type(self.0, value.0) != ffi::LUA_TNIL;
            match can_set {
                true => ffi::lua_rawset(self.0, table.0),
                false => self.drop_from(key),
            }
            Ok(is_set)
        }
    }

    /// As `#` gives it.
    pub fn border(self, table: Slot) -> usize {
        // SAFETY: it is a table.
        unsafe { ffi::lua_objlen(self.0, self.table(table)) }
    }

    pub fn set_frozen(self, table: Slot, frozen: bool) {
        // SAFETY: it is a table, and no slot can hold the registry.
        unsafe { ffi::lua_setreadonly(self.0, self.table(table), frozen.into()) }
    }

    /// The address of the metatable of any value.
    #[inline]
    pub fn metatable(self, Slot(at): Slot) -> Option<usize> {
        // SAFETY: any slot can be read.
        let address = unsafe { ffi::lua_getmetatablepointer(self.0, at) };
        (!address.is_null()).then_some(address as usize)
    }

    /// Pushes the metatable of any value, protected or not. False if there is none.
    pub fn push_metatable(self, Slot(at): Slot) -> bool {
        // SAFETY: any slot can be read.
        unsafe { ffi::lua_getmetatable(self.0, at) != 0 }
    }

    /// Pops a metatable, or nil, for a table, which is thawed.
    pub fn set_metatable(self, table: Slot) {
        assert!(matches!(self.get(self.top()), Item::Nil | Item::Table(_)));
        self.set_frozen(table, false);
        // SAFETY: both have the types that Luau wants, and the table can be written to.
        unsafe { ffi::lua_setmetatable(self.0, table.0) };
    }

    /// Makes room in a table for a key that it lacks.
    ///
    /// Luau rebuilds a full table to fit exactly. One that stays full while keys come and go is so
    /// rebuilt for each new key. Where that begins, this leaves room for at least `spare` more.
    pub fn make_room(self, table: Slot, key: Slot, spare: usize) {
        let set = |push_key: &dyn Fn(), is_there: bool| {
            push_key();
            match is_there {
                true => self.push_bool(true),
                false => self.push_nil(),
            }
            ALLOCATED.set(false);
            self.raw_set(table);
            ALLOCATED.get()
        };
        let filler = |number: usize| {
            // SAFETY: nothing follows it as a pointer, and it is gone before a script runs.
            move || unsafe { ffi::lua_pushlightuserdata(self.0, number as *mut c_void) }
        };
        let before = self.heap();
        // SAFETY: the callbacks belong to the locked VM, and this one touches nothing of Luau's.
        unsafe { (*ffi::lua_callbacks(self.0)).onallocate = Some(note_allocation) };
        if set(&|| self.push_copy(key), true) && self.heap() <= before {
            // Just after it has grown, half of it is free.
            let last = (0..).find(|it| set(&filler(*it), true) && *it >= spare);
            (0..=last.unwrap_or(0)).for_each(|it| _ = set(&filler(it), false));
        }
        // SAFETY: as above.
        unsafe { (*ffi::lua_callbacks(self.0)).onallocate = None };
        set(&|| self.push_copy(key), false);
    }
}
