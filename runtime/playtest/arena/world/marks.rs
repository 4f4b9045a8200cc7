//! Finds a unit by its id, in one read of a table where neighbouring ids lie side by side.
//!
//! Every unit reads its target in every tick. The units themselves are too large to stay in the
//! processor's cache, so the table repeats the little that is read.

use brevet::UnitId;
use rustc_hash::FxHashMap;

use crate::arena::geometry::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub id: UnitId,
    pub slot: u32,
    pub at: Point,
    pub type_number: u32,
    pub house: u8,
    pub is_on_map: bool,
}

pub struct Marks {
    /// By the low bits of the id. Its length is a power of two.
    table: Vec<Option<Mark>>,
    /// Those whose place in the table was taken. Only ever looked up, so its order does not matter.
    others: FxHashMap<UnitId, Mark>,
}

impl Marks {
    pub fn with_room(units: usize) -> Self {
        Self {
            table: vec![None; (2 * units).next_power_of_two()],
            others: FxHashMap::default(),
        }
    }

    /// It holds any number, but is quick only up to this one.
    pub fn room(&self) -> usize {
        self.table.len()
    }

    #[inline]
    fn place(&self, id: UnitId) -> usize {
        id.0 as usize & (self.table.len() - 1)
    }

    #[inline]
    pub fn get(&self, id: UnitId) -> Option<&Mark> {
        match &self.table[self.place(id)] {
            Some(mark) if mark.id == id => Some(mark),
            _ => self.other(id),
        }
    }

    #[cold]
    fn other(&self, id: UnitId) -> Option<&Mark> {
        self.others.get(&id)
    }

    /// Adds a unit's mark, or replaces it.
    pub fn set(&mut self, mark: Mark) {
        let place = self.place(mark.id);
        match &mut self.table[place] {
            Some(old) if old.id == mark.id => *old = mark,
            Some(_) => _ = self.others.insert(mark.id, mark),
            free => {
                self.others.remove(&mark.id);
                *free = Some(mark);
            }
        }
    }

    #[inline]
    pub fn relocate(&mut self, id: UnitId, to: Point) {
        let place = self.place(id);
        let mark = self.table[place].as_mut().filter(|it| it.id == id);
        if let Some(mark) = mark.or_else(|| self.others.get_mut(&id)) {
            mark.at = to;
        }
    }

    pub fn remove(&mut self, id: UnitId) {
        let place = self.place(id);
        if self.table[place].take_if(|it| it.id == id).is_none() {
            self.others.remove(&id);
        }
    }
}

#[test]
fn ids_that_share_a_place_keep_their_own_marks() {
    let mark = |id, slot| Mark {
        id,
        slot,
        at: Point::default(),
        type_number: 0,
        house: 0,
        is_on_map: true,
    };
    let (mut marks, ids) = (Marks::with_room(2), [1, 5, 9].map(UnitId));
    let slots = |marks: &Marks| ids.map(|id| marks.get(id).map(|it| it.slot));
    (0..)
        .zip(ids)
        .for_each(|(slot, id)| marks.set(mark(id, slot)));
    assert_eq!(slots(&marks), [Some(0), Some(1), Some(2)]);
    marks.remove(ids[0]);
    marks.set(mark(ids[2], 7));
    assert_eq!(slots(&marks), [None, Some(1), Some(7)]);
    marks.remove(ids[2]);
    assert_eq!(slots(&marks), [None, Some(1), None]);
}
