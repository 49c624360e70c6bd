//! Tests a contest solution: on its samples, and on random inputs against a brute force.
//!
//! Every verdict comes from the `cfkit` command, which this library calls. That is the one on the `PATH`, unless the
//! variable `CFKIT` names another. Put this in a problem's `tests/stress.rs`, and run it with `cargo test` or, for longer
//! and on every core, with `cfkit stress`. A failing input is shrunk with no help from you.
//!
//! ```no_run
//! use cfkit_stress::problem;
//! use rand::{Rng, RngExt};
//!
//! fn generate(rng: &mut impl Rng) -> u64 {
//!     rng.random_range(1..=1000)
//! }
//!
//! problem!().stress(generate).against(|&n| (1..=n).sum::<u64>());
//! ```

mod cases;
mod command;
mod driven;
mod judgement;
mod problem;
pub mod protocol;
mod tape;

pub use judgement::{Judgement, Verdict};
pub use problem::{Problem, Stress};
pub use tape::Recorder;

/// The [`Problem`] of the package under test. If its binary is not named after it, give the name: `problem!("a")`.
#[macro_export]
macro_rules! problem {
    () => {
        $crate::problem!(env!("CARGO_PKG_NAME"))
    };
    ($binary:expr) => {
        $crate::Problem::new(env!("CARGO_MANIFEST_DIR"), $binary)
    };
}

/// The name and text of each file of this library, for `cfkit init` to write into a workspace.
pub const SOURCES: [(&str, &str); 8] = [
    ("cases.rs", include_str!("cases.rs")),
    ("command.rs", include_str!("command.rs")),
    ("driven.rs", include_str!("driven.rs")),
    ("judgement.rs", include_str!("judgement.rs")),
    ("lib.rs", include_str!("lib.rs")),
    ("problem.rs", include_str!("problem.rs")),
    ("protocol.rs", include_str!("protocol.rs")),
    ("tape.rs", include_str!("tape.rs")),
];
