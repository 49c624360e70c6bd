//! This crate's own source, for `cfkit init` to write into a new workspace.

macro_rules! sources {
    ($($file:literal),*) => { &[("Cargo.toml", MANIFEST), $((concat!("src/", $file), include_str!($file))),*] };
}

/// The path and text of each file. As a constant, it is in no binary that does not use it.
#[rustfmt::skip]
pub const SOURCES: &[(&str, &str)] = sources![
    "allowed.rs", "arithmetic.rs", "components.rs", "error.rs", "expr.rs", "fingerprint.rs", "generate.rs",
    "generate/edges.rs", "generate/estimate.rs", "generate/list.rs", "generate/pick.rs", "generate/plan.rs",
    "generate/plan/demands.rs", "generate/rounds.rs", "generate/shape.rs", "generate/style.rs", "generate/sum.rs",
    "letters.rs", "lib.rs", "list.rs",
    "parse.rs", "parse/cursor.rs", "parse/domain.rs", "parse/expr.rs", "parse/field.rs", "parse/scope.rs", "random.rs",
    "read.rs", "read/field.rs", "read/graph.rs", "read/rounds.rs", "shrink.rs", "shrink/cut.rs",
    "shrink/cut/removal.rs", "shrink/lower.rs", "shrink/wander.rs", "sources.rs", "state.rs", "syntax.rs", "taken.rs",
    "token.rs", "tree.rs", "write.rs"
];

/// The real manifest inherits from our workspace, and `cargo package` rewrites it.
const MANIFEST: &str = concat!(
    r#"[package]
name = "cfkit-spec"
description = "Reads, generates and shrinks a contest problem's inputs from a short spec"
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
"#
);
