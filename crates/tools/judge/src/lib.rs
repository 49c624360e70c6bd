//! Runs a ready executable under a problem's limits, and gives a verdict. It knows nothing of Cargo.
//!
//! On Unix, the first run sets this process's stack and core-dump limits, for solutions to inherit, and passes Ctrl-Z on
//! to them. On Linux it also makes this process adopt its orphaned descendants.

mod allocations;
mod batch;
mod compare;
mod error;
mod excerpt;
mod explain;
mod interact;
mod judge;
mod judgement;
mod live;
mod machine;
mod process;
mod program;
mod rules;
mod service;
mod stack;
mod text;
mod watch;

pub use allocations::COUNTING_ALLOCATOR;
/// A problem's tests get these too, so the library that they use defines them.
pub use cfkit_stress::Verdict;
pub use error::{Error, Kind, Result, shown};
pub use excerpt::Excerpt;
pub use judge::Judge;
pub use judgement::Judgement;
pub use live::{LiveRun, run_live};
pub use machine::remedy;
pub use process::{Memory, STACK_BYTES, memory_of};
pub use program::{Answer, Program};
pub use rules::{Checker, Rules};
pub use service::Service;
pub use stack::with_judges_stack;
pub use text::{Decoder, Endings, tidy, tokens};
pub use watch::{Limits, interrupt, interrupted};
