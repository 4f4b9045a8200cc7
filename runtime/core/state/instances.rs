//! The bonuses of one unit, or the rules of a match.

use super::Instance;

/// How many of their definitions can be told without reaching the instances.
const LISTED: usize = 8;

/// In the order of their definitions.
///
/// Every event looks through those of its units, and most find no handler. So the definitions of
/// the first few lie in the unit itself, which spares a large battle a miss of the cache for each.
#[derive(Default)]
pub(crate) struct Instances {
    all: Vec<Instance>,
    /// A program has far fewer definitions than this type holds.
    first: [u16; LISTED],
}

impl std::ops::Deref for Instances {
    type Target = [Instance];

    #[inline]
    fn deref(&self) -> &[Instance] {
        &self.all
    }
}

impl Instances {
    pub const NONE: &Self = &Self {
        all: Vec::new(),
        first: [0; LISTED],
    };

    #[inline]
    pub fn definitions(&self) -> impl Iterator<Item = usize> {
        (0..self.all.len()).map(|at| {
            self.first
                .get(at)
                .map_or_else(|| self.all[at].definition, |it| (*it).into())
        })
    }

    /// Where a definition's instance is, or else where it belongs.
    #[inline]
    fn place(&self, definition: usize) -> Result<usize, usize> {
        let listed = self.first.get(..self.all.len()).unwrap_or_default();
        let found = listed.iter().position(|it| usize::from(*it) == definition);
        found.map_or_else(
            || {
                self.all
                    .binary_search_by_key(&definition, |it| it.definition)
            },
            Ok,
        )
    }

    #[inline]
    pub fn of(&self, definition: usize) -> Option<&Instance> {
        self.all.get(self.place(definition).ok()?)
    }

    #[inline]
    pub(super) fn of_mut(&mut self, definition: usize) -> Option<&mut Instance> {
        let at = self.place(definition).ok()?;
        self.all.get_mut(at)
    }

    /// False if there is one of its definition already.
    pub(super) fn insert(&mut self, instance: Instance) -> bool {
        let Err(at) = self.place(instance.definition) else {
            return false;
        };
        if self.all.len() == self.all.capacity() {
            // Most units hold two or three, and doubling would waste half.
            self.all.reserve_exact(1 + self.all.len() / LISTED);
        }
        self.all.insert(at, instance);
        self.list();
        true
    }

    pub(super) fn remove(&mut self, definition: usize) -> Option<Instance> {
        let instance = self.all.remove(self.place(definition).ok()?);
        self.list();
        Some(instance)
    }

    fn list(&mut self) {
        for (listed, instance) in self.first.iter_mut().zip(&self.all) {
            *listed = instance.definition as u16;
        }
    }
}
