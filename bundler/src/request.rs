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
    pub target: Target,
    /// The most that [`Bundle::size`](crate::Bundle::size) may be.
    pub max_bytes: usize,
    /// The compiler that must accept the file.
    pub rustc: PathBuf,
    /// For tests: make every cut that the bundler knows, with nothing to fall back on.
    #[doc(hidden)]
    pub strongest_pruning: bool,
}

/// One of a package's programs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Its only binary, its `default-run`, or the one with the package's name.
    Default,
    Bin(String),
    Example(String),
}

impl Request {
    /// A request for the package's default binary, within [`SOURCE_LIMIT`], checked by the `rustc` on the path.
    pub fn new(package: impl Into<String>, manifest: impl Into<PathBuf>) -> Self {
        Request {
            package: package.into(),
            manifest: manifest.into(),
            target: Target::Default,
            max_bytes: SOURCE_LIMIT,
            rustc: "rustc".into(),
            strongest_pruning: false,
        }
    }
}
