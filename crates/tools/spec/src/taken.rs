//! What `distinct` values or lines have used.

use crate::allowed::{Allowed, Span};
use crate::fingerprint::{FingerprintMap, Tuple};

/// In blocks, which makes 32 MB.
const MAX_TABLE: usize = 1 << 22;

/// A set of tuples. Those that differ only in their last value are bits side by side, in blocks of 64. So a dense set
/// is small, and the next free value is quick to find.
#[derive(Clone, Default)]
pub struct Taken {
    /// The blocks of the single values from 0 on. A table is much faster than a map.
    table: Vec<u64>,
    others: FingerprintMap<u64>,
    /// The blocks that have no free value, by their numbers.
    full_blocks: Option<Box<Taken>>,
}

impl Taken {
    /// Empties it, and makes it ready for about this many tuples.
    pub fn reset(&mut self, count: usize) {
        self.table = if count < 64 { Vec::new() } else { vec![0; count.min(MAX_TABLE)] };
        // Emptying a map takes as long as it is large, which many short repetitions must not pay for one long one.
        self.others.shrink_to(count);
        self.others.clear();
        self.full_blocks = None;
    }

    /// Returns false if it was there already.
    #[inline]
    pub fn insert(&mut self, tuple: Tuple) -> bool {
        let (block, bit) = locate(tuple);
        let bits = match self.place_in_table(block) {
            Some(place) => &mut self.table[place],
            None => self.others.entry(block.fingerprint()).or_default(),
        };
        let is_new = *bits & bit == 0;
        *bits |= bit;
        if *bits == u64::MAX {
            self.full_blocks.get_or_insert_default().insert(block);
        }
        is_new
    }

    #[inline]
    pub fn contains(&self, tuple: Tuple) -> bool {
        let (block, bit) = locate(tuple);
        self.bits_of(block) & bit != 0
    }

    /// At least as many as there are different starts among the tuples of several values.
    pub fn starts(&self) -> usize {
        self.others.len()
    }

    /// A last value that makes the tuple new: the first from its own up, or else from the bottom up.
    #[inline]
    pub fn free(&self, wanted: Tuple, allowed: &Allowed) -> Option<i128> {
        if !self.contains(wanted) && allowed.contains(wanted.last) {
            return Some(wanted.last);
        }
        let from_wanted = allowed.spans().iter().map(|span| Span::new(span.low.max(wanted.last), span.high));
        let mut spans = from_wanted.chain(allowed.spans().iter().copied()).filter(|span| !span.is_empty());
        spans.find_map(|span| self.free_from(wanted.ending_in(span.low)).filter(|free| span.contains(*free)))
    }

    fn free_from(&self, tuple: Tuple) -> Option<i128> {
        let (mut block, bit) = locate(tuple);
        let mut bits = self.bits_of(block) | (bit - 1);
        if bits == u64::MAX {
            block.last += 1;
            if let Some(full_blocks) = &self.full_blocks {
                block.last = full_blocks.free_from(block)?;
            }
            bits = self.bits_of(block);
        }
        Some(block.last.checked_mul(64)? + i128::from(bits.trailing_ones()))
    }

    #[inline]
    fn bits_of(&self, block: Tuple) -> u64 {
        match self.place_in_table(block) {
            Some(place) => self.table[place],
            None if self.others.is_empty() => 0,
            None => self.others.get(&block.fingerprint()).copied().unwrap_or(0),
        }
    }

    #[inline]
    fn place_in_table(&self, block: Tuple) -> Option<usize> {
        usize::try_from(block.only_value()?).ok().filter(|place| *place < self.table.len())
    }
}

/// The tuple's block, and its bit there.
fn locate(tuple: Tuple) -> (Tuple, u64) {
    (tuple.ending_in(tuple.last >> 6), 1 << (tuple.last & 63))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::random::Random;

    #[test]
    fn the_next_free_value_is_that_of_a_plain_set() {
        let mut random = Random::new(1);
        for low in [i128::MIN, -5000, i128::MAX - 9999] {
            let span = Span::new(low, low + 9999);
            let mut taken = Taken::default();
            taken.reset(70);
            let mut free = [(); 2].map(|()| (span.low..=span.high).collect::<BTreeSet<_>>());
            for _ in 0..60_000 {
                let first = random.below(2);
                let tuple = [Tuple::default(), Tuple::of(7)][first].with(random.inside(span));
                let next = free[first].range(tuple.last..).next().copied();
                assert_eq!(taken.free_from(tuple).filter(|value| span.contains(*value)), next);
                let used = tuple.ending_in(next.unwrap_or(tuple.last));
                assert_eq!(taken.contains(used), next.is_none());
                assert_eq!(taken.insert(used), free[first].remove(&used.last));
            }
        }
    }
}
