//! Tells sequences of values apart by 128 bits, so that `distinct` keeps no copy of them.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fingerprint(u128);

pub type Fingerprints = HashSet<Fingerprint, BuildHasherDefault<LowBits>>;
pub type FingerprintMap<T> = HashMap<Fingerprint, T, BuildHasherDefault<LowBits>>;

impl Fingerprint {
    pub fn of(value: i128) -> Self {
        Self::default().with(value)
    }

    pub fn of_pair(first: i128, second: i128) -> Self {
        Self::of(first).with(second)
    }

    /// Every step can be undone, so sequences that differ in one value never collide.
    pub fn with(self, value: i128) -> Self {
        const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
        let mut bits = (self.0 ^ value as u128).wrapping_add(ODD);
        for _ in 0..2 {
            bits = bits.wrapping_mul(ODD);
            bits ^= bits >> 64;
        }
        Self(bits)
    }

    pub fn with_list(self, values: &[i128]) -> Self {
        self.and(values.iter().fold(Self::default(), |print, value| print.with(*value)))
    }

    pub fn and(self, other: Self) -> Self {
        self.with(other.0 as i128)
    }
}

/// A fingerprint is mixed already, and needs no more hashing.
#[derive(Default)]
pub struct LowBits(u64);

impl Hasher for LowBits {
    fn write(&mut self, _: &[u8]) {
        unreachable!("only fingerprints are hashed");
    }

    fn write_u128(&mut self, bits: u128) {
        self.0 = bits as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
