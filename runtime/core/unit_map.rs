//! A map by unit id in which neighbouring ids lie side by side in memory.
//!
//! Hosts mostly visit units from the oldest. With an ordinary hash that is a cache miss for each
//! unit of a large battle; with this one it is a walk through memory in order.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::packs::value::UnitId;

pub(crate) type UnitMap<T> = HashMap<UnitId, T, BuildHasherDefault<InOrder>>;

#[derive(Default)]
pub(crate) struct InOrder(u64);

impl Hasher for InOrder {
    fn write(&mut self, bytes: &[u8]) {
        bytes
            .iter()
            .for_each(|byte| self.write_u32((self.0 as u32) << 8 | u32::from(*byte)));
    }

    /// The standard map picks a bucket by a hash's low bits, and tells near keys apart by its top seven.
    #[inline]
    fn write_u32(&mut self, id: u32) {
        self.0 = u64::from(id) << 57 | u64::from(id);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
