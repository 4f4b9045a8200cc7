//! What a test runner needs beside the rest.
//!
//! A pack's modules run here exactly as in a match. Its tests speak the same Lua, but are never
//! sealed, since nothing that they keep has to be saved.

use mlua::{Function, IntoLuaMulti, Lua, Table};

use super::meter::{self, Bulk};
use super::{Library, Sandbox, fault, raise};
use crate::packs::error::{Diagnostic, Location};

impl Sandbox {
    /// Globals that stay open to change.
    pub fn open_environment(&self) -> mlua::Result<Table> {
        self.tell("open_environment", ())
    }

    /// Like `compile`, for a script whose variables stay open to change.
    pub fn compile_open(
        &self,
        env: &Table,
        chunk: &str,
        source: &str,
    ) -> Result<Function, Diagnostic> {
        self.link(env, chunk, source, "open_helpers")
    }

    /// Makes the running script pay fuel for work done on its behalf.
    pub fn charge(lua: &Lua, fuel: u64) -> mlua::Result<()> {
        meter::pay(fuel, 0, 0)
            .map_err(|overrun| raise(meter::stop(overrun.or_at(Self::caller(lua)))))
    }

    pub fn is_loading(&self) -> bool {
        Library::is_loading(&self.lua)
    }

    /// Lets more modules load after a `seal`, until the next.
    pub fn load_more(&self) -> mlua::Result<()> {
        self.tell("load_more", ())
    }

    /// Like `call`, but gives any fault with the outermost line that led to it.
    pub fn call_traced(
        &self,
        function: &Function,
        args: impl IntoLuaMulti,
    ) -> Option<(Diagnostic, Option<Location>)> {
        let mut outermost = None;
        let (result, _) = self.run(self.limits.handler_fuel, Bulk::NONE, |_| {
            function.call::<()>(args).map_err(|error| {
                outermost = fault::outermost(&self.lua, &error);
                fault::diagnose(&self.lua, &error, None).into()
            })
        });
        Some((result.err()?.or_at(Self::defined_at(function)), outermost))
    }
}
