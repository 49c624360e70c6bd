//! The values that a `distinct` field has used.

use crate::allowed::{Allowed, Span};
use crate::fingerprint::{Fingerprint, FingerprintMap};

/// Each used value points to a higher one with no free value between them, so runs are skipped quickly.
#[derive(Clone, Default)]
pub struct Taken {
    /// For the values from 0 on, the distance to the one pointed to, or 0. A table is much faster than a map.
    small: Vec<u32>,
    others: FingerprintMap<u32>,
}

impl Taken {
    pub fn with_room_for(count: usize) -> Self {
        Self { small: vec![0; 16 * count.min(1 << 22)], ..Self::default() }
    }

    pub fn insert(&mut self, value: i128) {
        self.point(value, 1);
    }

    pub fn contains(&self, value: i128) -> bool {
        self.distance(value) > 0
    }

    /// The first free value from `wanted` up, or else from the bottom up.
    pub fn free(&mut self, wanted: i128, allowed: &Allowed) -> Option<i128> {
        let from_wanted = allowed.spans().iter().map(|span| Span::new(span.low.max(wanted), span.high));
        let mut spans = from_wanted.chain(allowed.spans().iter().copied()).filter(|span| !span.is_empty());
        spans.find_map(|span| self.free_from(span.low).filter(|free| span.contains(*free)))
    }

    fn free_from(&mut self, mut value: i128) -> Option<i128> {
        loop {
            let first = self.distance(value);
            if first == 0 {
                return Some(value);
            }
            let both = first + self.distance(value.checked_add(first.into())?);
            self.point(value, both);
            value = value.checked_add(both.into())?;
        }
    }

    fn distance(&self, value: i128) -> u32 {
        let small = usize::try_from(value).ok().and_then(|index| self.small.get(index));
        small.or_else(|| self.others.get(&Fingerprint::of(value))).copied().unwrap_or(0)
    }

    fn point(&mut self, value: i128, distance: u32) {
        match usize::try_from(value).ok().and_then(|index| self.small.get_mut(index)) {
            Some(small) => *small = distance,
            None => _ = self.others.insert(Fingerprint::of(value), distance),
        }
    }
}
