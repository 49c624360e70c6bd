//! Makes rand's generators and ahash stand on std alone. Seeded ones give the same numbers as under Cargo.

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

/// These scripts only look for sanitizers, old systems, native libraries and old compilers, for code that is not used.
pub fn skips_build_script(krate: &Crate) -> bool {
    is(krate, "getrandom", ..) || is(krate, "zerocopy", 7..=8)
}

/// Whether the crate is written in edition 2024, and known to mean the same in 2021.
pub fn fits_edition_2021(krate: &Crate) -> bool {
    ["rand", "rand_core", "chacha20"].iter().any(|name| is(krate, name, 10..=10)) || is(krate, "getrandom", 4..=4)
}

/// The code to read in place of one of a crate's files, which would need libc or a megabyte of other code.
pub fn stand_in(krate: &Crate, file: &std::path::Path) -> Option<&'static str> {
    if is(krate, "getrandom", ..=2) && file.ends_with("src/lib.rs") {
        Some(include_str!("stand_ins/getrandom.rs"))
    } else if is(krate, "getrandom", 3..) && file.ends_with("src/backends/custom.rs") {
        Some(include_str!("stand_ins/getrandom_backend.rs"))
    } else if is(krate, "zerocopy", 7..=8) && file.ends_with("src/lib.rs") {
        Some(include_str!("stand_ins/zerocopy.rs"))
    } else if is(krate, "rand_chacha", 2..=9) && file.ends_with("src/guts.rs") {
        Some(include_str!("stand_ins/chacha.rs"))
    } else {
        None
    }
}
