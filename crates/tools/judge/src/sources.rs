//! This crate's own source, for `cfkit init` to write into a new workspace.

macro_rules! sources {
    ($($file:literal),*) => { &[("Cargo.toml", MANIFEST), $((concat!("src/", $file), include_str!($file))),*] };
}

/// The path and text of each file. As a constant, it is in no binary that does not use it.
#[rustfmt::skip]
pub const SOURCES: &[(&str, &str)] = sources![
    "batch.rs", "compare.rs", "compile.rs", "endings.rs", "error.rs", "excerpt.rs", "explain.rs", "interact.rs",
    "judge.rs", "judgement.rs", "lib.rs", "live.rs", "manifest.rs", "process.rs", "process/group.rs",
    "process/linux.rs", "process/macos.rs", "process/suspend.rs", "process/unix.rs", "process/windows.rs", "program.rs",
    "rename.rs", "samples.rs", "samples/names.rs", "service.rs", "settings.rs", "sources.rs", "stack.rs", "stale.rs",
    "toolchain.rs", "watch.rs"
];

/// The real manifest inherits from our workspace, and `cargo package` rewrites it.
const MANIFEST: &str = concat!(
    r#"[package]
name = "cfkit-judge"
description = "Runs a contest solution under limits and gives a verdict"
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
shlex = "2"
tempfile = { version = "3.20", default-features = false }
toml = { version = "1", default-features = false, features = ["parse"] }

[target.'cfg(unix)'.dependencies]
# rand uses it with no features. Adding one would make tests build rand and the solution a second time.
libc = { version = "0.2.172", default-features = false }

[target.'cfg(windows)'.dependencies.windows-sys]
version = "0.61"
features = [
    "Win32_Security",
    "Win32_System_JobObjects",
    "Win32_System_ProcessStatus",
    "Win32_System_Threading",
]
"#
);
