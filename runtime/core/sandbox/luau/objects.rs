//! Values whose fields are all worked out by natives. Scripts take them for frozen tables.
//!
//! Luau has three ways to read one: its `__index`, and two short cuts for a key that is written out.
//! None is a step, so which of them runs never shows.

use std::ffi::{CString, c_char, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{Lua, Table, ffi};
use rustc_hash::FxHashMap;

use super::natives::{conjure, guarded, native, park};
use super::stack::{Item, Pinned, Slot, Stack};
use crate::core::sandbox::meter;
use crate::packs::error::Diagnostic;

/// The tags of userdata, without and with [scalar fields](set_scalar_fields). mlua uses 0 and 1.
const TAGS: [c_int; 2] = [2, 3];
/// How many scalar fields there can be.
pub(crate) const SCALAR_FIELDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Object(pub u32);

/// What a field can be that is read with no frame, and so with no way to fail.
pub(crate) enum Scalar {
    Nil,
    Bool(bool),
    Number(f64),
}

/// The number of each key that is to come with one.
struct Atoms(FxHashMap<Box<[u8]>, u32>);

type State = *mut ffi::lua_State;
type Access = unsafe extern "C-unwind" fn(State, *mut c_void, c_int, *mut u16, c_int);
type FieldAccess = unsafe extern "C-unwind" fn(*mut c_void, *mut c_void);

// SAFETY: these are their signatures in `lua.h` of the pinned Luau. mlua does not declare them.
unsafe extern "C-unwind" {
    fn lua_registeruserdatadirectaccess(
        state: State,
        tag: c_int,
        get: Option<Access>,
        set: Option<Access>,
        namecall: Option<Access>,
    ) -> c_int;
    fn lua_registeruserdatadirectfieldget(
        state: State,
        tag: c_int,
        field: *const c_char,
        get: FieldAccess,
    );
    fn lua_userdatadirectfield_setnumber(result: *mut c_void, number: f64);
    fn lua_userdatadirectfield_setboolean(result: *mut c_void, flag: c_int);
    fn lua_userdatadirectfield_setnil(result: *mut c_void);
}

impl Stack<'_> {
    #[inline]
    pub fn object(self, Slot(at): Slot) -> Option<Object> {
        // SAFETY: only `push_object` makes userdata with these tags.
        TAGS.iter().rev().find_map(|tag| unsafe {
            ffi::lua_touserdatatagged(self.0, at, *tag)
                .cast::<Object>()
                .as_ref()
                .copied()
        })
    }

    /// A new one, which equals no other.
    pub fn push_object(self, object: Object, metatable: &Pinned, has_scalar_fields: bool) {
        let tag = TAGS[usize::from(has_scalar_fields)];
        // SAFETY: the block has an object's size and is aligned for any value. Its metatable is a table.
        unsafe {
            let data = ffi::lua_newuserdatatagged(self.0, size_of::<Object>(), tag);
            data.cast::<Object>().write(object);
            self.push_pinned(metatable);
            assert!(matches!(self.get(self.top()), Item::Table(_)));
            ffi::lua_setmetatable(self.0, -2);
        }
    }
}

/// Finishes a metatable for objects. Its `__index` is `read`, which pushes the value of the key in
/// its second slot, and may be told that key's [atom](set_atoms). A VM must have only one `read`.
pub(crate) fn object_metatable<F>(lua: &Lua, metatable: &Table, read: F) -> mlua::Result<Pinned>
where
    F: Fn(Stack, Object, Option<u32>) -> Result<(), Diagnostic> + Copy + Send + 'static,
{
    unsafe extern "C-unwind" fn direct<F>(
        state: State,
        data: *mut c_void,
        atom: c_int,
        _: *mut u16,
        _: c_int,
    ) where
        F: Fn(Stack, Object, Option<u32>) -> Result<(), Diagnostic> + Copy + 'static,
    {
        // SAFETY: Luau calls this in a frame like a C function's, for userdata with one of the tags.
        unsafe {
            let object = data.cast::<Object>().read();
            guarded(state, |stack| {
                conjure::<F>()(stack, object, Some(atom as u32)).map(|()| 1)
            });
        }
    }

    let index = move |stack: Stack| match stack.object(Slot::nth(1)) {
        Some(object) => read(stack, object, None).map(|()| 1),
        None => Ok(0),
    };
    let length = |stack: Stack| {
        stack.push_number(0.0);
        meter::overhead(2).map(|()| 1)
    };
    metatable.raw_set("__index", native(lua, index)?)?;
    metatable.raw_set("__len", native(lua, length)?)?;
    metatable.raw_set("__type", "table")?;
    metatable.raw_set("__metatable", false)?;
    metatable.set_readonly(true);
    for tag in TAGS {
        // SAFETY: the one argument is a table, which is set only if the tag has none yet.
        unsafe {
            lua.exec_raw::<()>(metatable, |state| {
                ffi::lua_getuserdatametatable(state, tag);
                let is_first = ffi::lua_isnil(state, -1) != 0;
                ffi::lua_pop(state, 1);
                if is_first {
                    ffi::lua_setuserdatametatable(state, tag);
                    lua_registeruserdatadirectaccess(state, tag, Some(direct::<F>), None, None);
                }
            })?;
        }
    }
    Pinned::new(lua, metatable)
}

/// Numbers the keys that are read most, before any code is loaded that is to gain by it. A scalar
/// field is reached only if it has no number.
pub(crate) fn set_atoms(lua: &Lua, atoms: FxHashMap<Box<[u8]>, u32>) {
    unsafe extern "C-unwind" fn atom(state: State, text: *const c_char, len: usize) -> i16 {
        // SAFETY: Luau calls this with the bytes of a string, in a VM that mlua made.
        let (lua, text) = unsafe {
            (
                Lua::get_or_init_from_ptr(state),
                std::slice::from_raw_parts(text.cast(), len),
            )
        };
        let atoms = lua.try_app_data_ref::<Atoms>().ok().flatten();
        atoms
            .and_then(|it| i16::try_from(*it.0.get(text)?).ok())
            .unwrap_or(-1)
    }
    lua.set_app_data(Atoms(atoms));
    // SAFETY: the callbacks belong to the locked VM.
    Stack::with(lua, |stack| unsafe {
        (*ffi::lua_callbacks(stack.0)).useratom = Some(atom)
    });
}

/// Has `read` answer for these keys, of the objects that have scalar fields. It is told the place of
/// the key among them, and must give what the object's `__index` would.
pub(crate) fn set_scalar_fields<'n, F>(lua: &Lua, names: impl Iterator<Item = &'n str>, _: F)
where
    F: Fn(Object, usize) -> Scalar + Copy + Send + 'static,
{
    unsafe extern "C-unwind" fn field<F, const PLACE: usize>(data: *mut c_void, result: *mut c_void)
    where
        F: Fn(Object, usize) -> Scalar + Copy + 'static,
    {
        // SAFETY: Luau calls this for userdata with the tag, and with a result to set. An `F` was
        // given, and gets no stack with which to move that result.
        unsafe {
            let object = data.cast::<Object>().read();
            let read = AssertUnwindSafe(|| conjure::<F>()(object, PLACE));
            match catch_unwind(read).map_err(park).unwrap_or(Scalar::Nil) {
                Scalar::Nil => lua_userdatadirectfield_setnil(result),
                Scalar::Bool(flag) => lua_userdatadirectfield_setboolean(result, flag.into()),
                Scalar::Number(number) => lua_userdatadirectfield_setnumber(result, number),
            }
        }
    }
    #[rustfmt::skip]
    let fields: [FieldAccess; SCALAR_FIELDS] = [
        field::<F, 0>, field::<F, 1>, field::<F, 2>, field::<F, 3>,
        field::<F, 4>, field::<F, 5>, field::<F, 6>, field::<F, 7>,
    ];
    for (name, field) in names.zip(fields) {
        if let Ok(name) = CString::new(name) {
            // SAFETY: the name is a C string, which Luau copies.
            Stack::with(lua, |stack| unsafe {
                lua_registeruserdatadirectfieldget(stack.0, TAGS[1], name.as_ptr(), field);
            });
        }
    }
}
