//! Bounds the search for the names that were meant.
//!
//! One search reads every known name, so thousands of mistakes among thousands of names would take
//! minutes. The count starts afresh with each job, so the same job always gives the same messages.

use std::cell::Cell;

use scoped_tls_hkt::scoped_thread_local;

/// A list this short costs too little to count.
pub(super) const FEW: usize = 12;
/// Searching stops once both are passed.
const SEARCHES: usize = 100;
const NAMES: usize = 100_000;

#[derive(Default)]
struct Effort {
    searches: Cell<usize>,
    names: Cell<usize>,
    has_given_up: Cell<bool>,
}

scoped_thread_local!(static EFFORT: Effort);

/// Does a job that may find any number of mistakes. Also says whether it gave up a search.
pub(crate) fn bounded<T>(job: impl FnOnce() -> T) -> (T, bool) {
    let effort = Effort::default();
    (EFFORT.set(&effort, job), effort.has_given_up.get())
}

/// All the names to search, or `None` if they are too many for what is left.
pub(super) fn afford<T>(known: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    let mut known = known.into_iter().fuse();
    let mut names = Vec::from_iter(known.by_ref().take(FEW + 1));
    if names.len() <= FEW || !EFFORT.is_set() {
        names.extend(known);
        return Some(names);
    }
    EFFORT.with(|effort| {
        if effort.searches.get() >= SEARCHES && effort.names.get() >= NAMES {
            effort.has_given_up.set(true);
            return None;
        }
        names.extend(known);
        effort.searches.update(|it| it + 1);
        effort.names.update(|it| it + names.len());
        Some(names)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many names are read by as many searches as there are names.
    fn names_read(count: usize) -> usize {
        let read = Cell::new(0);
        let names = || (0..count).inspect(|_| read.update(|it| it + 1));
        bounded(|| (0..count).for_each(|_| drop(afford(names()))));
        read.get()
    }

    #[test]
    fn a_few_hundred_mistakes_are_all_looked_into() {
        assert_eq!(names_read(300), 300 * 300);
    }

    #[test]
    fn ten_times_the_mistakes_and_names_take_ten_times_the_work() {
        assert!(names_read(20_000) <= 11 * names_read(2_000));
    }
}
