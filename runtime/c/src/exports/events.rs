//! Events in, and commands out.

use std::ffi::c_char;

use brevet::{UnitId, Value};
use brevet_bridge::{ErrorKind, Word, Words};
use smallvec::SmallVec;

use super::{brevet_match, on};
use crate::cause::brevet_cause;
use crate::host::brevet_word;
use crate::pointers::{Out, aligned, one, optional_text, text};
use crate::status::brevet_status;
use crate::value::{Values, brevet_unit_id, brevet_value, give};

/// What a script has ordered, and the game is to carry out.
#[repr(C)]
pub struct brevet_command {
    /// To be handed back with all that it leads to.
    pub cause: brevet_cause,
    /// The unit or house that it was called on (nothing for `world.`), then every declared argument, of its
    /// declared type or nil. They are the library's, and last until the match gives its next command.
    pub args: *const brevet_value,
    pub count: usize,
    /// Which command it is; 0 if there are no more, and then the rest is not set.
    pub word: brevet_word,
    /// The unit whose bonus gave it, which may since have died; or 0.
    pub by: brevet_unit_id,
    /// Whether a bonus or a rule gave it, and not the console.
    pub is_script: bool,
    /// Of a `unit.replace_with`: whether it promotes the unit.
    pub is_promotion: bool,
    /// Of the same: whether a change back should lose nothing.
    pub is_morph: bool,
}

/// Asks the scripts before the game acts. They may change the writable `fields`, or set `proceed` to false.
/// Those fields that are known only afterwards may be left off the end. If any is changed, the texts and lists
/// among them are the library's, and last until scripts next change this event. `carried` is null, or from
/// `brevet_carry`. The fields and `proceed` are also set after BREVET_ERROR_CALLBACK.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_before(
    r#match: *mut brevet_match,
    event: brevet_word,
    cause: *const brevet_cause,
    fields: *mut brevet_value,
    count: usize,
    carried: *const c_char,
    proceed: *mut bool,
) -> brevet_status {
    on(r#match, |it| {
        let (mut causes, mut room) = (it.causes()?, Values::new());
        let (cause, carried) = (
            causes.read(one(cause, "cause")?)?,
            optional_text(carried, "carried")?,
        );
        let (out, mut proceeds) = (Out::new(proceed, "proceed")?, true);
        let passed = room.read(fields, count, "fields")?;
        let mut amended: SmallVec<[Value; 8]> = passed.into();
        let result = it.before(
            Word(event),
            cause,
            &mut amended,
            carried.unwrap_or(""),
            &mut proceeds,
        );
        if result
            .as_ref()
            .is_err_and(|it| it.kind != ErrorKind::Callback)
        {
            return result;
        }
        if *amended != *passed {
            let mut rows = it.amended.borrow_mut();
            let row = rows.entry(event).or_default();
            row.fill(&amended);
            fields.copy_from(row.values.as_ptr(), count);
        }
        out.put(proceeds);
        result
    })
}

/// Tells the scripts what the game has done. `fields` are those of the event in the game.toml's `passes`, or
/// else all that it declares, in that order. `carried` is null, or from `brevet_carry`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_emit(
    r#match: *mut brevet_match,
    event: brevet_word,
    cause: *const brevet_cause,
    fields: *const brevet_value,
    count: usize,
    carried: *const c_char,
) -> brevet_status {
    on(r#match, |it| {
        let (mut causes, mut room) = (it.causes()?, Values::new());
        let (cause, carried) = (
            causes.read(one(cause, "cause")?)?,
            optional_text(carried, "carried")?,
        );
        let passed = room.read(fields, count, "fields")?;
        it.emit(Word(event), cause, passed, carried.unwrap_or(""))
    })
}

/// Whether any script listens for an event. Where its fields are costly to find, ask this first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_is_heard(
    r#match: *mut brevet_match,
    event: brevet_word,
    is_heard: *mut bool,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(is_heard, "is_heard")?;
        it.is_heard(Word(event)).map(|it| out.put(it))
    })
}

/// Gives you the bonuses with which a shot leaves `unit`, for the event of its hit, as a text. Keep it on the
/// projectile and save it with that. A pack decides its length, so limit the sum over your projectiles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_carry(
    r#match: *mut brevet_match,
    unit: brevet_unit_id,
    event: brevet_word,
    carried: *mut brevet_value,
) -> brevet_status {
    on(r#match, |it| {
        let out = Out::new(carried, "carried")?;
        it.carry(UnitId(unit), Word(event)).map(|it| give(out, it))
    })
}

/// The next command to obey. Call it until `word` is 0: after raising events, and after advancing, spawning,
/// casting, reloading and loading. After BREVET_ERROR_CALLBACK, go on calling it: no command is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_next_command(
    r#match: *mut brevet_match,
    command: *mut brevet_command,
) -> brevet_status {
    on(r#match, |it| {
        let command = aligned(command, "command")?;
        let given = it.next_command(|next| {
            // It is large, and so is filled where it lies.
            command.write_bytes(0, 1);
            let (out, mut args) = (&mut *command.as_ptr(), it.command_args.borrow_mut());
            args.fill(&next.args);
            it.causes.borrow_mut().write(&next.cause, &mut out.cause);
            (out.args, out.count) = (args.values.as_ptr(), next.args.len());
            out.word = Words::of_command(next.id).0;
            out.by = next.by.map_or(0, |it| it.0);
            out.is_script = next.cause.is_script();
            if next.cause.has_terms() {
                (out.is_promotion, out.is_morph) =
                    (next.cause.is_promotion(), next.cause.is_morph());
            }
        });
        if given?.is_none() {
            (*command.as_ptr()).word = 0;
        }
        Ok(())
    })
}

/// Says why the game did nothing about the last command. The modder gets one warning, with the script's line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_ignored(
    r#match: *mut brevet_match,
    reason: *const c_char,
) -> brevet_status {
    on(r#match, |it| it.ignored(&text(reason, "reason")?))
}

/// Makes a script pay for the game's work, where that grows with the world. One fuel is about 15 ns, and every
/// peer must charge the same. Pass a command's cause; or inside `answer` null, with which it counts as "Reads".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn brevet_charge(
    r#match: *mut brevet_match,
    cause: *const brevet_cause,
    fuel: u64,
) -> brevet_status {
    on(r#match, |it| {
        let cause = (!cause.is_null()).then(|| it.cause(cause)).transpose()?;
        it.charge(cause.as_ref(), fuel)
    })
}
