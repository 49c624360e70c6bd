//! The values that a `distinct` field has used.

use crate::allowed::{Allowed, Span};
use crate::fingerprint::{Fingerprint, FingerprintMap};

/// Each value points to a higher one with no free value between them, so runs are skipped quickly.
#[derive(Clone, Default)]
pub struct Taken(FingerprintMap<i128>);

impl Taken {
    pub fn insert(&mut self, value: i128) {
        self.0.insert(Fingerprint::of(value), value.saturating_add(1));
    }

    pub fn contains(&self, value: i128) -> bool {
        self.0.contains_key(&Fingerprint::of(value))
    }

    /// The first free value from `wanted` up, or else from the bottom up.
    pub fn free(&mut self, wanted: i128, allowed: &Allowed) -> Option<i128> {
        let from_wanted = allowed.spans().iter().map(|span| Span::new(span.low.max(wanted), span.high));
        let mut spans = from_wanted.chain(allowed.spans().iter().copied()).filter(|span| !span.is_empty());
        spans.find_map(|span| Some(self.free_from(span.low)).filter(|free| span.contains(*free)))
    }

    fn free_from(&mut self, start: i128) -> i128 {
        let mut free = start;
        while let Some(&next) = self.0.get(&Fingerprint::of(free)).filter(|next| **next > free) {
            free = next;
        }
        let mut passed = start;
        while passed < free {
            passed = self.0.insert(Fingerprint::of(passed), free).unwrap_or(free);
        }
        free
    }
}
