//! The procedural macros whose expansions are built in.

use crate::resolve::Crate;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attribute {
    Fastout(Holds),
    DeriveReadable,
    /// It leaves its item as it is.
    Inert,
}

/// Which prints within its function a version of `#[fastout]` holds back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// Each `print!` and `println!`, also from a macro, unless it has a path such as `std::`.
    PlainNames,
    /// Each that is written there, outside all macros. So does proconio 0.3.
    WrittenCalls,
}

/// The attribute that `krate`'s procedural macro `name` is, if it is one of these.
pub fn attribute(krate: &Crate, name: &str) -> Option<Attribute> {
    let version = (krate.package.version.major, krate.package.version.minor);
    match (krate.package.name.as_str(), name) {
        ("proconio-derive", "fastout") if version < (0, 2) => Some(Attribute::Fastout(Holds::WrittenCalls)),
        ("proconio-derive", "fastout") => Some(Attribute::Fastout(Holds::PlainNames)),
        ("proconio-derive", "derive_readable") => Some(Attribute::DeriveReadable),
        ("cargo-snippet", "snippet") => Some(Attribute::Inert),
        _ => None,
    }
}
