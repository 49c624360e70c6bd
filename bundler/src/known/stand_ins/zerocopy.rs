// What ahash and rand 0.9.0 use of zerocopy. Cargo's build has checked that these uses are sound.

#[macro_export]
macro_rules! transmute {
    ($value:expr) => {{
        let value = $value;
        unsafe { ::std::mem::transmute(value) }
    }};
}

pub trait Immutable {}
impl<T: ?Sized> Immutable for T {}

pub trait IntoBytes {
    fn as_bytes(&self) -> &[u8] {
        unsafe { std::slice::from_raw_parts(self as *const Self as *const u8, size_of_val(self)) }
    }

    fn as_mut_bytes(&mut self) -> &mut [u8] {
        unsafe { std::slice::from_raw_parts_mut(self as *mut Self as *mut u8, size_of_val(self)) }
    }
}

macro_rules! integers {
    ($($integer:ty)*) => { $(impl IntoBytes for $integer {})* };
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
impl<T: IntoBytes> IntoBytes for [T] {}
impl<T: IntoBytes> IntoBytes for std::num::Wrapping<T> {}
