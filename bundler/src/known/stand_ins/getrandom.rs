// What rand_core 0.5 and 0.6 use of getrandom 0.1 and 0.2. std keys `RandomState` from the operating system.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU32;

/// Never made, since `getrandom` cannot fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error(NonZeroU32);

impl Error {
    pub fn code(self) -> NonZeroU32 {
        self.0
    }
}

impl From<NonZeroU32> for Error {
    fn from(code: NonZeroU32) -> Self {
        Error(code)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Error {}

pub fn getrandom(dest: &mut [u8]) -> Result<(), Error> {
    let keys = RandomState::new();
    for (index, byte) in dest.iter_mut().enumerate() {
        *byte = keys.hash_one(index) as u8;
    }
    Ok(())
}
