//! Takes a key of `self`, of the event or of a unit to what reads it.
//!
//! Every key that is known before scripts load has a number, so that reading one compares no text.

use std::mem::ManuallyDrop;

use mlua::{Lua, Table};
use rustc_hash::FxHashMap;

use super::handles::{EVENT, FEW, Met, SELF};
use super::scope::Shelf;
use super::{Call, SECOND, in_call, with_running};
use crate::core::program::vm::Bound;
use crate::core::program::{Builtin, Member, Provider, SELF_KEYS, Words};
use crate::core::sandbox::luau::{
    Object, SCALAR_FIELDS, Scalar, Stack, object_metatable, set_atoms, set_scalar_fields,
};
use crate::core::sandbox::meter;
use crate::core::vocabulary::EntryKind;
use crate::packs::error::Diagnostic;
use crate::packs::value::Value;

/// The keys of `self` have the numbers of their places among [`SELF_KEYS`], and this comes next.
pub(super) const CAUSE: u32 = SELF_KEYS.len() as u32;
/// The overhead of reading a field.
pub(super) const FIELD: u64 = 4;

/// A number for each key of `self`, of a unit and of the host's events.
pub(super) fn number_keys(words: &Words) -> FxHashMap<Box<[u8]>, u32> {
    let members = words.members.iter().map(|it| it.entry.member());
    let events = words
        .vocabulary
        .entries()
        .filter(|it| it.kind == EntryKind::Event);
    let fields = events.flat_map(|it| &it.fields).map(|it| it.name.as_str());
    let mut keys = FxHashMap::default();
    for key in SELF_KEYS
        .into_iter()
        .chain(["cause"])
        .chain(members)
        .chain(fields)
    {
        let next = keys.len() as u32;
        keys.entry(key.as_bytes().into()).or_insert(next);
    }
    keys
}

/// The fields of a unit that are always a number, a boolean or nil, as far as they fit.
pub(super) fn scalar_fields(words: &Words) -> impl Iterator<Item = &Member> {
    use Builtin::{Alive, Rank, UnitId};
    let is_scalar = |it: &&Member| {
        let is_own = matches!(it.provider, Provider::Runtime(UnitId | Rank | Alive));
        it.entry.owner() == "unit" && (is_own || it.entry.hot)
    };
    words.members.iter().filter(is_scalar).take(SCALAR_FIELDS)
}

pub(super) fn metatable(
    lua: &Lua,
    hooks: &Table,
) -> mlua::Result<crate::core::sandbox::luau::Pinned> {
    object_metatable(lua, hooks, read)
}

/// Makes the objects that every call uses, and opens Luau's short cuts to them.
pub(super) fn install(
    lua: &Lua,
    words: &Words,
    bound: &Bound,
    [this, event]: [&Table; 2],
) -> mlua::Result<()> {
    let scalars = || scalar_fields(words).map(|it| it.entry.member());
    let mut atoms = bound.keys.clone();
    scalars().for_each(|name| _ = atoms.remove(name.as_bytes()));
    set_atoms(lua, atoms);
    set_scalar_fields(
        lua,
        scalars(),
        #[expect(clippy::redundant_closure, reason = "it carries the attribute")]
        #[inline(always)]
        |object, place| read_scalar(object, place),
    );
    let (this, event) = (metatable(lua, this)?, metatable(lua, event)?);
    Stack::with(lua, |stack| {
        let put = |place: Shelf| bound.shelf.set(stack, place.number(), stack.top());
        stack.push_object(SELF, &this, false);
        put(Shelf::This);
        stack.push_object(EVENT, &event, false);
        put(Shelf::Event);
        stack.push_table(0, 0);
        put(Shelf::Fields);
        for place in 0..FEW {
            stack.push_object(
                super::handles::object_at(place),
                &bound.unit_metatable,
                true,
            );
            put(Shelf::Unit(place));
        }
    });
    Ok(())
}

#[inline(always)]
fn read(stack: Stack, object: Object, atom: Option<u32>) -> Result<(), Diagnostic> {
    in_call(stack, |scope| {
        let key = atom.or_else(|| scope.number_of(stack.text(SECOND)?));
        meter::tally(FIELD);
        match object {
            SELF => scope.read_self(key),
            EVENT => scope.read_event(key, || stack.text(SECOND)),
            _ => scope.read_unit(object, key),
        }
    })
}

#[inline(always)]
fn read_scalar(object: Object, place: usize) -> Scalar {
    meter::tally(FIELD);
    with_running(|running| {
        let met = running.and_then(|(call, it)| Some((call, it.handles.met(object)?)));
        met.map_or(Scalar::Nil, |(call, met)| {
            call.scalar(call.vm.bound.scalar_fields[place], met)
        })
    })
}

impl Call<'_> {
    /// A unit's id, rank or `alive`, or a hot field.
    #[inline(always)]
    pub(super) fn scalar(&self, field: Provider, (unit, standing): &Met) -> Scalar {
        let query = match field {
            Provider::HostQuery(query) => query,
            Provider::Runtime(Builtin::Rank) => return Scalar::Number(standing.rank.into()),
            Provider::Runtime(Builtin::Alive) => return Scalar::Bool(standing.alive),
            _ => return Scalar::Number(unit.0.into()),
        };
        if standing.type_index.is_none() {
            return self.scalar_of_the_dead(field, (*unit, *standing));
        }
        // Neither holds anything to free, and finding that out is a call.
        let args = ManuallyDrop::new([Value::Unit(*unit)]);
        let (answer, fuel) = self
            .view
            .charged(|| self.world.answer(self.view, query, &*args));
        if fuel > 0 {
            // If that is more than is left, the next step fails.
            _ = meter::pay(fuel, 0, 0);
        }
        match answer {
            Value::Number(number) => {
                std::mem::forget(answer);
                Scalar::Number(number)
            }
            other => as_scalar(other),
        }
    }

    #[cold]
    fn scalar_of_the_dead(&self, field: Provider, (unit, standing): Met) -> Scalar {
        meter::tally(4 * FIELD);
        let member = self
            .view
            .program
            .words
            .members
            .iter()
            .find(|it| it.provider == field);
        let answer = member.map(|it| {
            self.view
                .host_field(self.world, it, standing, &[unit.into()])
        });
        as_scalar(answer.unwrap_or_default())
    }
}

#[inline(never)]
fn as_scalar(value: Value) -> Scalar {
    match value {
        Value::Number(number) => Scalar::Number(number),
        Value::Bool(flag) => Scalar::Bool(flag),
        _ => Scalar::Nil,
    }
}

impl super::Scope<'_> {
    pub fn number_of(&self, key: &[u8]) -> Option<u32> {
        meter::tally(FIELD + key.len() as u64 / 64);
        self.bound().keys.get(key).copied()
    }
}
