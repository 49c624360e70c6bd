// The custom backend of getrandom 0.3 and later. std keys `RandomState` from the operating system.

pub use crate::util::{inner_u32, inner_u64};

pub fn fill_inner(dest: &mut [std::mem::MaybeUninit<u8>]) -> Result<(), crate::Error> {
    let keys = std::hash::RandomState::new();
    for (index, byte) in dest.iter_mut().enumerate() {
        byte.write(std::hash::BuildHasher::hash_one(&keys, index) as u8);
    }
    Ok(())
}
