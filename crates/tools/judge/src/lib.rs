//! Runs a contest solution under a problem's limits, and gives a verdict.
//!
//! ```no_run
//! use std::path::Path;
//!
//! use cfkit_judge::{Judge, Sample};
//!
//! let judge = Judge::new(Path::new("cf259a"), Path::new("target/debug/cf259a"), Path::new("target"))?;
//! for sample in Sample::all(Path::new("cf259a/samples"))? {
//!     let judgement = judge.run(&sample.input, sample.expected.as_deref())?;
//!     println!("{} {} {}", sample.name, judgement.verdict, judgement.reason);
//! }
//! # Ok::<(), cfkit_judge::Error>(())
//! ```
//!
//! On Unix, the first run sets this process's stack and core-dump limits, for solutions to inherit, and passes Ctrl-Z on
//! to them. On Linux it also makes this process adopt its orphaned descendants.
#![warn(missing_docs)]

mod batch;
mod compare;
mod compile;
mod endings;
mod error;
mod excerpt;
mod explain;
mod interact;
mod judge;
mod judgement;
mod live;
mod manifest;
mod process;
mod program;
mod rename;
mod samples;
mod service;
mod settings;
mod sources;
mod stack;
mod stale;
mod toolchain;
mod watch;

pub use error::Error;
pub use excerpt::Excerpt;
pub use judge::Judge;
pub use judgement::{Judgement, Verdict};
pub use samples::Sample;
pub use settings::{Checker, Settings};
// For cfkit and cfkit-stress alone. These may change in any release.
#[doc(hidden)]
pub use {
    live::{LiveRun, run_live},
    process::{STACK_BYTES, own_peak_memory},
    program::{Answer, Program},
    rename::rename_patiently,
    samples::tidy,
    service::Service,
    sources::SOURCES,
    stale::{hash, sources_in, touch_replaced_sources},
    toolchain::remedy,
    watch::{Limits, interrupt, interrupted},
};
