//! Support for the end-to-end tests and the benchmarks. Everything here panics on failure.
//!
//! ```no_run
//! let scratch = cfkit_tests::Scratch::with(
//!     r#"
//! -- Cargo.toml
//! [package]
//! name = "hello"
//! -- src/main.rs
//! fn main() {}
//! "#,
//! );
//! scratch.cfkit(&["test", "nothing"]).exits(2).says("similar names: hello");
//! ```

mod browser;
mod build;
mod bundles;
mod fixture;
mod problems;
mod run;
mod running;
mod scratch;

pub use browser::{Serving, statement, task};
pub use build::{build, cargo, cargo_path, cfkit, checkout};
pub use fixture::fixture_files;
pub use problems::PLANTED_BUGS;
pub use run::{Run, eventually, run, run_with_input};
pub use running::Running;
pub use scratch::{Scratch, printing};
