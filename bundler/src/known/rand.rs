//! Makes rand's generators stand on std alone. Seeded ones give the same numbers as under Cargo.

use crate::resolve::Crate;

/// Whether `krate` is the registry's `name`, at a version `0.minor` with one of `minors`.
fn is(krate: &Crate, name: &str, minors: impl std::ops::RangeBounds<u64>) -> bool {
    let version = &krate.package.version;
    krate.package.name == name && !krate.is_local() && version.major == 0 && minors.contains(&version.minor)
}

/// The value of a cfg that picks a portable backend, if `cfg` is one.
pub fn forced_cfg(krate: &Crate, cfg: &str) -> Option<bool> {
    match cfg {
        r#"getrandom_backend="custom""# if is(krate, "getrandom", 3..) => Some(true),
        r#"chacha20_backend="soft""# if is(krate, "chacha20", ..) => Some(true),
        // All that rand does for Unix is to reseed after `fork`, through libc.
        "unix" if is(krate, "rand", 7..=8) => Some(false),
        _ => None,
    }
}

/// getrandom's build script only looks for sanitizers, old systems and native libraries, none of which is used.
pub fn skips_build_script(krate: &Crate) -> bool {
    is(krate, "getrandom", ..)
}

/// Code to append to the crate: getrandom's custom backend. std keys `RandomState` from the operating system.
pub fn addition(krate: &Crate) -> Option<&'static str> {
    is(krate, "getrandom", 3..).then_some(
        "#[unsafe(no_mangle)] unsafe fn __getrandom_v03_custom(dest: *mut u8, len: usize) -> Result<(), Error> {
            let keys = std::hash::RandomState::new();
            for i in 0..len { unsafe { dest.add(i).write(std::hash::BuildHasher::hash_one(&keys, i) as u8) } }
            Ok(())
        }",
    )
}

/// The code to read in place of one of a crate's files, which would need libc or a megabyte of SIMD support.
pub fn stand_in(krate: &Crate, file: &std::path::Path) -> Option<&'static str> {
    if is(krate, "getrandom", ..=2) && file.ends_with("src/lib.rs") {
        Some(include_str!("stand_ins/getrandom.rs"))
    } else if is(krate, "rand_chacha", 2..=9) && file.ends_with("src/guts.rs") {
        Some(include_str!("stand_ins/chacha.rs"))
    } else {
        None
    }
}
