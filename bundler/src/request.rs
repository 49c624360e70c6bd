//! What the caller asks for.

use crate::judge::SOURCE_LIMIT;
use std::path::PathBuf;

/// What to bundle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The package's name.
    pub package: String,
    /// The package's `Cargo.toml`.
    pub manifest: PathBuf,
    /// The name of a binary, or of an example.
    pub program: String,
    pub is_example: bool,
    /// The most that [`Bundle::size`](crate::Bundle::size) may be.
    pub max_bytes: usize,
    /// The compiler that must accept the file.
    pub rustc: PathBuf,
    /// If not, the package is bundled as `cargo build --no-default-features` builds it.
    pub default_features: bool,
    /// If not, nothing about Windows or the judge's version of Rust is checked or reported.
    pub for_codeforces: bool,
    /// Whether the solution talks to the judge. Then no output is buffered, and what would block it is a hazard.
    pub interactive: bool,
    /// Whether code that compiles here and not on Windows gives a bundle with a hazard, rather than an error.
    pub allow_hazards: bool,
    /// For tests: make every cut that the bundler knows, with nothing to fall back on.
    pub strongest_pruning: bool,
}

impl Request {
    /// A request for a binary, within [`SOURCE_LIMIT`], checked by the `rustc` on the path.
    pub fn new(package: impl Into<String>, manifest: impl Into<PathBuf>, program: impl Into<String>) -> Self {
        Request {
            package: package.into(),
            manifest: manifest.into(),
            program: program.into(),
            is_example: false,
            max_bytes: SOURCE_LIMIT,
            rustc: "rustc".into(),
            default_features: true,
            for_codeforces: true,
            interactive: false,
            allow_hazards: false,
            strongest_pruning: false,
        }
    }
}
