//! Tests a contest solution's real binary: on its samples, and on random inputs against a brute force.
//!
//! A failing input is shrunk with no help from you. The inputs come from the problem's spec, with
//! [`Problem::brute_force_if_any`], or from a generator of your own. For that, put this in a problem's
//! `tests/stress.rs`, and run it with `cargo test` or, for longer and on every core, with `cfkit stress`.
//!
//! ```no_run
//! # macro_rules! problem { () => { cfkit_stress::Problem::new("", "", "", "") } }
//! # /*
//! use cfkit_stress::problem;
//! # */
//! use rand::{Rng, RngExt};
//!
//! struct Case(u64);
//!
//! impl std::fmt::Display for Case {
//!     fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
//!         writeln!(f, "{}", self.0)
//!     }
//! }
//!
//! fn generate(rng: &mut impl Rng) -> Case {
//!     Case(rng.random_range(1..=1000))
//! }
//!
//! fn brute(case: &Case) -> u64 {
//!     (1..=case.0).sum()
//! }
//!
//! # /*
//! #[test]
//! # */
//! fn agrees_with_brute_force() {
//!     problem!().stress(generate).against(brute);
//! }
//! ```

mod comparison;
mod lone_test;
mod memory;
mod minimise;
mod pace;
mod problem;
mod programs;
mod progress;
mod referee;
mod remote;
mod search;
mod serve;
mod shrink;
mod sources;
mod spec_file;
mod tape;
mod typed;
mod wire;

pub use cfkit_judge::{Judgement, Verdict};
pub use problem::{Problem, Stress};
#[doc(hidden)]
pub use sources::SOURCES;
pub use tape::Recorder;

/// What cfkit drives. It may change in any release.
#[doc(hidden)]
pub mod engine {
    pub use crate::comparison::{Case, Comparison, NOT_WRITTEN, Recipe};
    pub use crate::lone_test::{Alone, find_lone_test};
    pub use crate::minimise::{Failure, shrink_input};
    pub use crate::programs::{GeneratorProgram, Unanswered, brute_force_in};
    pub use crate::progress::Progress;
    pub use crate::referee::{Oracle, Referee};
    pub use crate::remote::{Listing, Remote};
    pub use crate::search::{Finding, Inputs, Plan, search};
    pub use crate::spec_file::{SAVED_BY_STRESS, SPEC_FILE, SpecFile, is_saved_by_stress};
}

/// The [`Problem`] of the package under test. If its binary is not named after it, give the name: `problem!("a")`.
#[macro_export]
macro_rules! problem {
    () => {
        $crate::problem!(env!("CARGO_PKG_NAME"))
    };
    ($binary:expr) => {
        $crate::Problem::new(
            env!("CARGO_MANIFEST_DIR"),
            $binary,
            env!(concat!("CARGO_BIN_EXE_", $binary), "the package has no such binary; name one, as in problem!(\"a\")"),
            env!("CARGO_TARGET_TMPDIR"),
        )
    };
}
