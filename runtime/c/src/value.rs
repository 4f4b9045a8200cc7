//! A value as a plain struct.

mod reading;
mod writing;

use std::ffi::c_char;

use brevet::UnitId;

pub use self::reading::{Values, read};
pub use self::writing::{Row, Storage, give};

/// A unit. Ids count up from 1 and are never reused, so 0 is none.
pub type brevet_unit_id = u32;
/// A house: one player's side. Ids count up from 0.
pub type brevet_house_id = u32;

/// What a `brevet_value` is.
pub type brevet_kind = u32;
pub const BREVET_NIL: brevet_kind = 0;
/// `as.flag`.
pub const BREVET_BOOL: brevet_kind = 1;
/// `as.number`, which is finite.
pub const BREVET_NUMBER: brevet_kind = 2;
/// `count` bytes of UTF-8 at `as.text`. In the library's own, a zero byte follows.
pub const BREVET_TEXT: brevet_kind = 3;
/// `as.id`.
pub const BREVET_UNIT: brevet_kind = 4;
/// `as.id`.
pub const BREVET_HOUSE: brevet_kind = 5;
/// A unit type: its id, as for a text.
pub const BREVET_TYPE: brevet_kind = 6;
/// `count` values at `as.items`.
pub const BREVET_LIST: brevet_kind = 7;
/// `count` pairs at `as.items`: a key, which is a text or a whole number, and then its value.
pub const BREVET_TABLE: brevet_kind = 8;

#[repr(C)]
#[derive(Clone, Copy)]
pub union brevet_payload {
    pub number: f64,
    pub flag: u8,
    pub id: u32,
    pub text: *const c_char,
    pub items: *const brevet_value,
}

/// An event's field, an argument, an answer or a report. All zeroes are nil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct brevet_value {
    pub kind: brevet_kind,
    pub count: u32,
    pub r#as: brevet_payload,
}

impl brevet_value {
    pub(crate) const NIL: Self = Self::scalar(BREVET_NIL);

    #[inline]
    pub(crate) fn of_unit(unit: UnitId) -> Self {
        // In one piece, so that a copy of it does not stall the processor.
        let [a, b, c, d] = unit.0.to_ne_bytes();
        Self {
            r#as: brevet_payload {
                number: f64::from_ne_bytes([a, b, c, d, 0, 0, 0, 0]),
            },
            ..Self::scalar(BREVET_UNIT)
        }
    }

    #[inline]
    fn of_number(number: f64) -> Self {
        Self {
            r#as: brevet_payload { number },
            ..Self::scalar(BREVET_NUMBER)
        }
    }

    #[inline]
    pub(crate) fn number(&self) -> Option<f64> {
        match self.kind {
            // SAFETY: the kind says that it is set.
            BREVET_NUMBER => Some(unsafe { self.r#as.number }),
            _ => None,
        }
    }

    /// With all of its payload set, so that a caller may compare or copy it as bytes.
    const fn scalar(kind: brevet_kind) -> Self {
        Self {
            kind,
            count: 0,
            r#as: brevet_payload { number: 0.0 },
        }
    }
}
