//! The game's callbacks.

use std::ffi::{CString, c_char, c_void};
use std::ptr::null;

use brevet::{HouseId, UnitId, Value};
use brevet_bridge::{Callbacks, Word};

use crate::pointers::optional_text;
use crate::status::take_callback_failure;
use crate::value::{self, Row, Storage, brevet_house_id, brevet_unit_id, brevet_value};

/// An event, a query, a command, a stat or a status, from `brevet_setup_word`. 0 is none.
pub type brevet_word = u32;

/// What a match asks of the game. Start from all zeroes: any callback may be null.
///
/// Each gets `user` first, runs on the thread that called the match, and returns true. To fail, it returns
/// `brevet_fail(why)` or throws a C++ exception. It must not `longjmp`. What it is passed is the library's,
/// and lasts until it returns. What it points its result at is copied only after that, so must not be on its
/// stack.
///
/// `answer`, `base_stat`, `look` and the two `why_not`s may call the functions that are marked "Reads". Any other call
/// to the match is refused, except inside `obey`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct brevet_host {
    pub user: *mut c_void,
    /// Answers a field or a query. `args` are the unit or house that is asked (nothing for `world.`), then the
    /// declared arguments. For a list of units, give every candidate in any order. It must change nothing.
    pub answer: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            query: brevet_word,
            args: *const brevet_value,
            count: usize,
            answer: *mut brevet_value,
        ) -> bool,
    >,
    /// Sets a stat before bonuses, or leaves it for its default. `weapon` may be null.
    pub base_stat: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            unit: brevet_unit_id,
            stat: brevet_word,
            weapon: *const c_char,
            base: *mut f64,
        ) -> bool,
    >,
    /// Sets whether two different houses are on one side. By default they are not.
    pub allied: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            a: brevet_house_id,
            b: brevet_house_id,
            allied: *mut bool,
        ) -> bool,
    >,
    /// Sets how far apart two points of x and y are, for a cast's range, or leaves it for a straight line.
    pub distance: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            from: *const f64,
            to: *const f64,
            cells: *mut f64,
        ) -> bool,
    >,
    /// Sets why a house cannot aim a cast at a unit, as in "is hidden", or leaves it null.
    /// `is_sought` if the cast's filter names the unit.
    pub why_not_target: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            house: brevet_house_id,
            target: brevet_unit_id,
            is_sought: bool,
            why: *mut *const c_char,
        ) -> bool,
    >,
    /// The same for a unit that can aim no cast at all.
    pub why_not_aim: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            caster: brevet_unit_id,
            why: *mut *const c_char,
        ) -> bool,
    >,
    /// A debugger `begins` to ask its own questions, or has finished. If your results depend on a count of
    /// your work, put that count back then.
    pub aside: Option<unsafe extern "C-unwind" fn(user: *mut c_void, begins: bool) -> bool>,
    /// Gives the packs' merged data, from which to answer from now on: as the match is made, at each reload,
    /// and again with the old data if that reload fails. To fail is to refuse the packs.
    pub use_data:
        Option<unsafe extern "C-unwind" fn(user: *mut c_void, data: *const brevet_value) -> bool>,
    /// Obeys the commands that an inspector has caused, with `brevet_next_command`. Only `brevet_poll` calls it.
    pub obey: Option<unsafe extern "C-unwind" fn(user: *mut c_void) -> bool>,
    /// Says how the game shows itself on an inspector's page, or leaves `answer` nil for the usual way. The manual
    /// lists each `name` with its `args`. Only `brevet_poll` calls it.
    pub look: Option<
        unsafe extern "C-unwind" fn(
            user: *mut c_void,
            name: *const c_char,
            args: *const brevet_value,
            count: usize,
            answer: *mut brevet_value,
        ) -> bool,
    >,
    /// For later releases. Leave them null.
    pub reserved: [*mut c_void; 5],
}

unsafe extern "C" {
    fn brevet_catch(
        call: unsafe extern "C-unwind" fn(*mut c_void) -> bool,
        data: *mut c_void,
    ) -> bool;
}

/// Runs a callback under a C++ `try`.
#[inline]
fn caught<F: FnMut() -> bool>(mut call: F) -> Result<(), String> {
    unsafe extern "C-unwind" fn run<F: FnMut() -> bool>(call: *mut c_void) -> bool {
        // SAFETY: it is the closure below, which outlives this.
        unsafe { (*call.cast::<F>())() }
    }
    // SAFETY: it only passes the pointer back to `run`, and lets nothing unwind.
    match unsafe { brevet_catch(run::<F>, (&raw mut call).cast()) } {
        true => Ok(()),
        false => Err(take_callback_failure()),
    }
}

/// Calls the callback of that name, if the game has one.
macro_rules! call {
    ($host:ident.$callback:ident($($argument:expr),*)) => {
        $host.$callback.map_or(Ok(()), |callback| {
            // SAFETY: the game vouches for its callback, and the arguments outlive the call.
            caught(|| unsafe { callback($host.user, $($argument),*) })
        })
    };
}

/// What a number holds until a callback sets it. It is a NaN that no arithmetic gives.
const UNSET: f64 = f64::from_bits(0x7FF8_0000_0B2E_7E70);

fn if_set(number: f64) -> Option<f64> {
    (number.to_bits() != UNSET.to_bits()).then_some(number)
}

fn reason(why: *const c_char) -> Result<Option<String>, String> {
    // SAFETY: the header demands null, or a string that outlasts the callback.
    let why = unsafe { optional_text(why, "why") };
    why.map(|it| it.map(String::from))
        .map_err(|it| it.to_string())
}

impl brevet_host {
    #[inline(always)]
    fn ask(
        &self,
        query: Word,
        args: &[brevet_value],
        answer: *mut brevet_value,
    ) -> Result<(), String> {
        let Some(callback) = self.answer else {
            return Ok(());
        };
        let (user, first, count) = (self.user, args.as_ptr(), args.len());
        // SAFETY: as in `call!`, whose closure would reach each of these through a pointer.
        caught(move || unsafe { callback(user, query.0, first, count, answer) })
    }

    #[inline(never)]
    fn ask_any(&self, query: Word, args: &[Value]) -> Result<Value, String> {
        let (mut row, mut answer) = (Row::default(), brevet_value::NIL);
        row.fill(args);
        self.ask(query, &row.values, &mut answer)?;
        read_answer(&answer)
    }
}

#[inline(never)]
fn read_answer(answer: &brevet_value) -> Result<Value, String> {
    // SAFETY: the header demands a value that outlasts the callback.
    unsafe { value::read(answer, "answer") }.map_err(|it| it.to_string())
}

impl Callbacks for brevet_host {
    #[inline(always)]
    fn answer(&self, query: Word, args: &[Value]) -> Result<Value, String> {
        // Most questions are for a number of a unit's, and need nothing to be kept or freed.
        let [Value::Unit(unit)] = args else {
            return self.ask_any(query, args);
        };
        let mut answer = brevet_value::NIL;
        self.ask(query, &[brevet_value::of_unit(*unit)], &mut answer)?;
        match answer.number() {
            Some(number) => Ok(Value::Number(number)),
            None => read_answer(&answer),
        }
    }

    fn base_stat(
        &self,
        unit: UnitId,
        stat: Word,
        weapon: Option<&str>,
    ) -> Result<Option<f64>, String> {
        let (weapon, mut base) = (weapon.and_then(|it| CString::new(it).ok()), UNSET);
        let weapon = weapon.as_ref().map_or(null(), |it| it.as_ptr());
        call!(self.base_stat(unit.0, stat.0, weapon, &mut base))?;
        Ok(if_set(base))
    }

    fn allied(&self, a: HouseId, b: HouseId) -> Result<bool, String> {
        // A byte, since another language's true need not be 1.
        let mut allied = 0_u8;
        call!(self.allied(a.0, b.0, (&raw mut allied).cast()))?;
        Ok(allied != 0)
    }

    fn distance(&self, from: [f64; 2], to: [f64; 2]) -> Result<Option<f64>, String> {
        let mut cells = UNSET;
        call!(self.distance(from.as_ptr(), to.as_ptr(), &mut cells))?;
        Ok(if_set(cells))
    }

    fn why_not_target(
        &self,
        house: HouseId,
        target: UnitId,
        is_sought: bool,
    ) -> Result<Option<String>, String> {
        let mut why = null();
        call!(self.why_not_target(house.0, target.0, is_sought, &mut why))?;
        reason(why)
    }

    fn why_not_aim(&self, caster: UnitId) -> Result<Option<String>, String> {
        let mut why = null();
        call!(self.why_not_aim(caster.0, &mut why))?;
        reason(why)
    }

    fn aside(&self, begins: bool) -> Result<(), String> {
        call!(self.aside(begins))
    }

    fn use_data(&self, data: &Value) -> Result<(), String> {
        let mut storage = Storage::default();
        call!(self.use_data(&storage.write(data)))
    }

    fn obey(&self) -> Result<(), String> {
        call!(self.obey())
    }

    fn look(&self, name: &str, args: &[Value]) -> Result<Value, String> {
        let (mut row, mut answer) = (Row::default(), brevet_value::NIL);
        let name = CString::new(name).unwrap_or_default();
        row.fill(args);
        call!(self.look(name.as_ptr(), row.values.as_ptr(), args.len(), &mut answer))?;
        read_answer(&answer)
    }
}
