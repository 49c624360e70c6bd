//! This crate's own source, for `cfkit init` to write into a new workspace.

macro_rules! sources {
    ($($file:literal),*) => { &[("Cargo.toml", MANIFEST), $((concat!("src/", $file), include_str!($file))),*] };
}

/// The path and text of each file. As a constant, it is in no binary that does not use it.
///
/// The manifest expects cfkit-judge in `../judge`, and cfkit-spec in `../spec`.
#[rustfmt::skip]
pub const SOURCES: &[(&str, &str)] = sources![
    "comparison.rs", "lib.rs", "lone_test.rs", "memory.rs", "minimise.rs", "pace.rs", "problem.rs", "programs.rs",
    "progress.rs", "referee.rs", "remote.rs", "search.rs", "serve.rs", "shrink.rs", "shrink/choices.rs",
    "shrink/draws.rs", "shrink/indices.rs", "shrink/planted.rs", "shrink/random.rs", "shrink/tests.rs", "sources.rs",
    "spec_file.rs", "tape.rs", "typed.rs", "wire.rs"
];

/// The real manifest inherits from our workspace, and `cargo package` rewrites it.
const MANIFEST: &str = concat!(
    r#"[package]
name = "cfkit-stress"
description = "Compares a contest solution with a brute force, and shrinks the failing input"
version = ""#,
    env!("CARGO_PKG_VERSION"),
    r#""
edition = "2024"
rust-version = "1.89"
license = "MIT OR Apache-2.0"

[lib]
test = false
doctest = false

[dependencies]
cfkit-judge = { path = "../judge" }
cfkit-spec = { path = "../spec" }
rand_core = "0.10"

[dev-dependencies]
rand = "0.10"
"#
);
