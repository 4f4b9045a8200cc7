//! Some of a catalogue's types, at a bit each, since thousands of grants may each reach thousands.

use super::Shared;

#[derive(Clone, PartialEq)]
pub(crate) struct TypeSet(Shared<[u64]>);

impl TypeSet {
    /// These, of so many.
    pub fn new(indices: &[usize], count: usize) -> Self {
        let mut words = vec![0; count.div_ceil(64)];
        for index in indices {
            words[index / 64] |= 1 << (index % 64);
        }
        Self(words.into())
    }

    pub fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|it| it.count_ones() as usize).sum()
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&*other.0).any(|(a, b)| a & b != 0)
    }

    pub fn with(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&*other.0).map(|(a, b)| a | b).collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&*other.0).map(|(a, b)| a & !b).collect())
    }

    /// In order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let filled = (0..self.0.len()).filter(|word| self.0[*word] != 0);
        (filled.flat_map(|word| word * 64..(word + 1) * 64)).filter(|it| self.contains(*it))
    }
}
