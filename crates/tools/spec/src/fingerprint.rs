//! Tells sequences of values apart by 128 bits, so that `distinct` keeps no copy of them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::list::List;

/// In two halves, since a `u128` would pad each entry of a map to 32 bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    low: u64,
    high: u64,
}

/// A sequence of values: the last one, and a fingerprint of those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tuple {
    start: Fingerprint,
    pub last: i128,
}

pub type Fingerprints = FxHashSet<Fingerprint>;
pub type FingerprintMap<T> = FxHashMap<Fingerprint, T>;

impl Fingerprint {
    pub fn of(value: i128) -> Self {
        Self::default().with(value)
    }

    pub fn of_edge([from, to]: [usize; 2]) -> Self {
        Self::of((from as i128) << 64 | to as i128)
    }

    /// Every step can be undone, so sequences that differ in one value never collide.
    pub fn with(self, value: i128) -> Self {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mut bits = (self.bits() ^ value as u128).wrapping_add(ODD);
        for _ in 0..2 {
            bits = bits.wrapping_mul(ODD);
            bits ^= bits >> 64;
        }
        Self { low: bits as u64, high: (bits >> 64) as u64 }
    }

    fn bits(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }
}

impl Tuple {
    pub fn of(value: i128) -> Self {
        Self::default().with(value)
    }

    /// Its value, if it has just one.
    #[inline]
    pub fn only_value(self) -> Option<i128> {
        (self.start == Self::of(0).start).then_some(self.last)
    }

    /// With one more value.
    pub fn with(self, value: i128) -> Self {
        Self { start: self.fingerprint(), last: value }
    }

    pub fn with_list(self, list: &List) -> Self {
        list.iter().fold(self.with_tuple(Self::of(list.len() as i128)), Self::with)
    }

    pub fn with_tuple(self, other: Self) -> Self {
        self.with(other.fingerprint().bits() as i128)
    }

    /// With another value in place of its last.
    pub fn ending_in(self, last: i128) -> Self {
        Self { last, ..self }
    }

    pub fn fingerprint(self) -> Fingerprint {
        self.start.with(self.last)
    }
}
