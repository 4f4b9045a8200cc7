//! Houses and units.

use std::ffi::{CString, c_char};

use brevet::{HouseId, UnitId};
use brevet_bridge::Word;

use super::{Running, brevet_match, on};
use crate::cause::brevet_cause;
use crate::host::brevet_word;
use crate::pointers::{Out, optional_text, text};
use crate::status::brevet_status;
use crate::value::{self, brevet_house_id, brevet_unit_id, brevet_value};

/// What a match knows of a unit. The dead are remembered for two minutes, or while a script holds them.
#[repr(C)]
pub struct brevet_unit_info {
    pub xp: i64,
    /// The total XP for its next rank; -1 at its last.
    pub next_rank_xp: i64,
    /// Its type's id, which is the library's and lasts as long as the match. Empty once the unit is forgotten.
    pub type_id: *const c_char,
    pub house: brevet_house_id,
    pub rank: u32,
    pub alive: bool,
}

/// Adds a house, or gives the one of that name another faction and props. Those two may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_add_house(
    r#match: *mut brevet_match,
    name: *const c_char,
    faction: *const c_char,
    props: *const brevet_value,
    house: *mut brevet_house_id,
) -> brevet_status {
    on(r#match, |it| {
        let (name, faction) = (text(name, "name")?, optional_text(faction, "faction")?);
        let (props, out) = (value::read(props, "props")?, Out::new(house, "house")?);
        it.add_house(&name, faction, &props).map(|it| out.put(it.0))
    })
}

/// Registers a new unit, with the bonuses and XP of that rank. Its stats are ready at once, and you must
/// answer for it from the next call on. To obey `world.spawn`, pass that command's cause.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_spawn(
    r#match: *mut brevet_match,
    type_id: *const c_char,
    house: brevet_house_id,
    rank: u32,
    cause: *const brevet_cause,
    unit: *mut brevet_unit_id,
) -> brevet_status {
    on(r#match, |it| {
        let (type_id, cause) = (text(type_id, "type_id")?, it.cause_with_terms(cause)?);
        let out = Out::new(unit, "unit")?;
        it.spawn(&type_id, HouseId(house), rank, &cause)
            .map(|it| out.put(it.0))
    })
}

/// Ends a living unit, however it goes. Call it before you emit the hit that killed it, and go on answering
/// for it until `brevet_next_command` has no more.
#[unsafe(no_mangle)]
pub extern "C" fn brevet_despawn(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
) -> brevet_status {
    on(r#match, |it| it.despawn(UnitId(unit)))
}

/// Turns a living unit into another type, for which you must answer already. To obey `unit.replace_with`,
/// pass that command's cause.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_replace(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    type_id: *const c_char,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.replace(
            UnitId(unit),
            &text(type_id, "type_id")?,
            &it.cause_with_terms(cause)?,
        )
    })
}

/// Gives a living unit to another house.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_set_house(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    house: brevet_house_id,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.set_house(UnitId(unit), HouseId(house), &it.cause(cause)?)
    })
}

/// Awards XP to a living unit, and promotes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_add_xp(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    amount: i64,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.add_xp(UnitId(unit), amount, &it.cause(cause)?)
    })
}

/// Gives a living unit a rank, and the XP that it takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_set_rank(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    rank: u32,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.set_rank(UnitId(unit), rank, &it.cause(cause)?)
    })
}

/// Puts a status on a living unit for some ticks, or with 0 until it is removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_add_status(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    status: brevet_word,
    ticks: u32,
    cause: *const brevet_cause,
) -> brevet_status {
    let ticks = (ticks > 0).then_some(ticks);
    on(r#match, |it| {
        it.add_status(UnitId(unit), Word(status), ticks, &it.cause(cause)?)
    })
}

/// Removes a status that the game added. The same status from a bonus stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_remove_status(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    status: brevet_word,
    cause: *const brevet_cause,
) -> brevet_status {
    on(r#match, |it| {
        it.remove_status(UnitId(unit), Word(status), &it.cause(cause)?)
    })
}

/// Reads whether the game or any bonus has put a status on a unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_has_status(
    r#match: *const brevet_match,
    unit: brevet_unit_id,
    status: brevet_word,
    has_it: *mut bool,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(has_it, "has_it")?;
        it.has_status(UnitId(unit), Word(status))
            .map(|it| out.put(it))
    })
}

/// Reads a unit's stat, given its base, with every bonus applied. It runs no Lua.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_stat(
    r#match: *const brevet_match,
    unit: brevet_unit_id,
    stat: brevet_word,
    base: f64,
    value: *mut f64,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(value, "value")?;
        it.stat(UnitId(unit), Word(stat), base)
            .map(|it| out.put(it))
    })
}

/// Reads what the match knows of a unit, living or dead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_get_unit(
    r#match: *const brevet_match,
    unit: brevet_unit_id,
    info: *mut brevet_unit_info,
) -> brevet_status {
    on(r#match, |it| {
        let (unit, out) = (UnitId(unit), Out::new(info, "info")?);
        it.unit(unit, |view| {
            out.put(brevet_unit_info {
                xp: view.xp(unit),
                next_rank_xp: view.next_rank_xp(unit).unwrap_or(-1),
                type_id: lasting(it, view.type_of(unit).unwrap_or_default()),
                house: view.house_of(unit).map_or(0, |it| it.0),
                rank: view.rank(unit),
                alive: view.alive(unit),
            });
        })
    })
}

fn lasting(running: &Running, type_id: &str) -> *const c_char {
    let mut known = running.type_ids.borrow_mut();
    if !known.contains_key(type_id) {
        known.insert(type_id.into(), CString::new(type_id).unwrap_or_default());
    }
    known[type_id].as_ptr()
}
