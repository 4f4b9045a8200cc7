//! The buckets of one region. They share one list, so that neighbours lie side by side in memory.

use std::ops::Range;

use brevet::UnitId;

use super::{Entry, Houses, SIDE};
use crate::arena::figures::MAX_CROWD;

const COUNT: usize = (SIDE * SIDE) as usize;

/// They are numbered row by row.
pub struct Buckets {
    /// By bucket, then by id.
    entries: Vec<Entry>,
    /// Where each bucket starts, and the last ends.
    starts: [u32; COUNT + 1],
    houses: [Houses; COUNT],
}

impl Buckets {
    pub fn new() -> Self {
        Self {
            entries: Vec::new(),
            starts: [0; COUNT + 1],
            houses: [0; COUNT],
        }
    }

    pub fn houses(&self) -> &[Houses; COUNT] {
        &self.houses
    }

    #[inline]
    fn places(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }

    #[inline]
    pub fn entries(&self, buckets: Range<usize>) -> &[Entry] {
        &self.entries[self.places(buckets)]
    }

    /// A unit's place in the whole list, or the one that it would have.
    fn find(&self, bucket: usize, id: UnitId) -> Result<usize, usize> {
        let (entries, start) = (
            self.entries(bucket..bucket + 1),
            self.starts[bucket] as usize,
        );
        let found = entries.binary_search_by_key(&id, |it| it.id);
        found.map(|it| start + it).map_err(|it| start + it)
    }

    /// `hint` remembers its place in its bucket, which mostly spares a search. Any will do.
    #[inline]
    pub fn get_mut(&mut self, bucket: usize, id: UnitId, hint: &mut u16) -> Option<&mut Entry> {
        let start = self.starts[bucket] as usize;
        let mut place = start + usize::from(*hint);
        if self.entries.get(place).is_none_or(|it| it.id != id) {
            place = self.find(bucket, id).ok()?;
            *hint = (place - start) as u16;
        }
        Some(&mut self.entries[place])
    }

    /// If that makes one too many of its house, takes out the youngest.
    pub fn add(&mut self, bucket: usize, entry: Entry) -> Option<Entry> {
        let (Ok(place) | Err(place)) = self.find(bucket, entry.id);
        self.entries.insert(place, entry);
        self.starts[bucket + 1..].iter_mut().for_each(|it| *it += 1);
        self.houses[bucket] |= 1 << entry.house;
        let all = Some(self.entries(bucket..bucket + 1)).filter(|it| it.len() > MAX_CROWD)?;
        let surplus = all
            .iter()
            .filter(|it| it.house == entry.house)
            .nth(MAX_CROWD)?;
        self.take(bucket, surplus.id)
    }

    pub fn take(&mut self, bucket: usize, id: UnitId) -> Option<Entry> {
        let entry = self.entries.remove(self.find(bucket, id).ok()?);
        self.starts[bucket + 1..].iter_mut().for_each(|it| *it -= 1);
        if !(self.entries(bucket..bucket + 1).iter()).any(|it| it.house == entry.house) {
            self.houses[bucket] &= !(1 << entry.house);
        }
        Some(entry)
    }
}
