//! SplitMix64. It is our own so that a seed gives the same input on every system and with every version of `rand`.

use crate::allowed::Span;

#[derive(Debug, Clone)]
pub struct Random(u64);

impl Random {
    /// Nearby seeds give unrelated numbers.
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// `count` must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        self.inside(Span::new(0, count as i128 - 1)) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// The span must not be empty.
    pub fn inside(&mut self, span: Span) -> i128 {
        let width = span.high.abs_diff(span.low);
        let offset = if width < u128::from(u64::MAX) {
            (u128::from(self.bits()) * (width + 1)) >> 64
        } else {
            (u128::from(self.bits()) << 64 | u128::from(self.bits())) % width.saturating_add(1)
        };
        span.low.wrapping_add_unsigned(offset)
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
