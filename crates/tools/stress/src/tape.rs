//! Recording the numbers that a generator draws, so that they can be changed and played back.

use std::convert::Infallible;
use std::panic;

/// The numbers drawn for one test. `rand` maps a lower number to a lower value of a range.
pub type Tape = Vec<u64>;

/// A generator that draws more than this for one test is taken never to end.
pub const MOST_DRAWS: usize = 1 << 24;

/// SplitMix64. Its numbers never change, so a seed means the same input in every release.
#[derive(Clone)]
pub struct SplitMix(pub u64);

impl SplitMix {
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.draw() % bound as u64) as usize
    }

    /// An unrelated stream for each `index`.
    pub fn branch(mut self, index: u64) -> Self {
        Self(Self(self.draw() ^ index).draw())
    }
}

/// The random number generator that a stress test's generator is given. Use it through `rand`'s traits.
pub struct Recorder {
    /// What has been drawn, followed by what is left to play back.
    tape: Tape,
    drawn: usize,
    most: usize,
    /// Without it, a tape that runs out goes on with zeros.
    fresh: Option<SplitMix>,
}

/// What unwinds a generator that draws too much.
pub struct Overrun;

impl Recorder {
    pub(crate) fn fresh(numbers: SplitMix) -> Self {
        Self { tape: Vec::new(), drawn: 0, most: MOST_DRAWS, fresh: Some(numbers) }
    }

    /// The draws are capped, because rejection sampling never ends on zeros.
    pub fn replaying(tape: Tape) -> Self {
        Self { most: 2 * tape.len() + 64, tape, drawn: 0, fresh: None }
    }

    pub(crate) fn into_tape(mut self) -> Tape {
        self.tape.truncate(self.drawn);
        self.tape
    }

    fn draw(&mut self) -> u64 {
        if self.drawn == self.most {
            panic::resume_unwind(Box::new(Overrun));
        }
        if self.drawn == self.tape.len() {
            self.tape.push(self.fresh.as_mut().map_or(0, SplitMix::draw));
        }
        self.drawn += 1;
        self.tape[self.drawn - 1]
    }
}

impl rand_core::TryRng for Recorder {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.draw() >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.draw())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill_with(|| (self.draw() >> 56) as u8);
        Ok(())
    }
}
