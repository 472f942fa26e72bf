//! Activation patterns.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

/// Which side of each kink a cell is on. [`Engine::sides`](crate::Engine::sides) spells it out.
///
/// Patterns are ordered by the first kink at which they differ, which is the order of the cells
/// in every result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(pub(crate) SmallVec<[u64; 4]>);

impl Pattern {
    /// Every unit off.
    pub(crate) fn new(units: usize) -> Self {
        Self(smallvec![0; units.div_ceil(64)])
    }

    #[inline(always)]
    pub(crate) fn is_on(&self, unit: usize) -> bool {
        self.0[unit / 64] >> (unit % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, unit: usize, on: bool) {
        let word = &mut self.0[unit / 64];
        *word = *word & !(1 << (unit % 64)) | u64::from(on) << (unit % 64);
    }

    /// The units that are on in one pattern and off in the other, in order.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        differences(&self.0, &other.0)
    }
}

/// The same, from the words of two patterns.
pub(crate) fn differences<'a>(a: &'a [u64], b: &'a [u64]) -> impl Iterator<Item = usize> + 'a {
    let words = a.iter().zip(b).enumerate();
    words.flat_map(|(word, (a, b))| crate::lanes::bits(a ^ b).map(move |bit| word * 64 + bit))
}

impl Ord for Pattern {
    fn cmp(&self, other: &Self) -> Ordering {
        let first = self.differences(other).next();
        first.map_or(Ordering::Equal, |unit| self.is_on(unit).cmp(&other.is_on(unit)))
    }
}

impl PartialOrd for Pattern {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
