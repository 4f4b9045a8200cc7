//! How many bytes each definition keeps in the match, at fixed prices.
//!
//! What is shared counts for each holder, since a resumed match shares less.

use super::{Instance, Owner, View};

/// An instance itself, and a link of its state.
const INSTANCE: i64 = 96;
const LINK: i64 = 512;
/// Params are mostly shared, and count only beyond this.
const SMALL_PARAMS: i64 = 1024;

pub(crate) struct Kept {
    by_definition: Vec<i64>,
    total: i64,
}

impl Kept {
    pub(super) fn new(definitions: usize) -> Self {
        let by_definition = vec![0; definitions];
        Self {
            by_definition,
            total: 0,
        }
    }

    /// What belongs to a definition that is gone is about to go too.
    #[inline]
    pub(super) fn add(&mut self, definition: usize, bytes: i64) {
        if let Some(own) = self.by_definition.get_mut(definition) {
            *own += bytes;
            self.total += bytes;
        }
    }

    #[inline]
    pub fn total(&self) -> u64 {
        self.total as u64
    }

    pub fn of(&self, definition: usize) -> u64 {
        self.by_definition[definition] as u64
    }
}

impl Instance {
    #[inline]
    pub(super) fn bytes(&self) -> i64 {
        let params = 2 * (self.params.size.bytes - SMALL_PARAMS).max(0);
        let links = LINK * self.links.len() as i64;
        INSTANCE + self.state.size().bytes + links + params + self.timers.bytes()
    }
}

impl View {
    /// Changes an instance, if it is there.
    #[inline]
    pub(crate) fn edit<R>(
        &mut self,
        owner: Owner,
        edit: impl FnOnce(&mut Instance) -> R,
    ) -> Option<R> {
        let instance = self.instance_mut(owner)?;
        let before = instance.bytes();
        let result = edit(instance);
        let growth = instance.bytes() - before;
        self.kept.add(owner.definition, growth);
        Some(result)
    }
}
