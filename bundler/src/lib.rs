//! One Cargo package in, one source file out.
//!
//! [`bundle`] inlines the parts of its dependencies that a program can reach, and returns the file once plain rustc has
//! accepted it. It reads the user's sources and never changes them.

// The stages are `resolve`, `index`, `prune`, `inspect`, `relocate`, `render`, `migrate` and `check`, and `pipeline`
// runs them in that order.
mod bodies;
mod bundle;
mod check;
mod edit;
mod edition;
mod error;
mod hazard;
mod index;
mod inspect;
mod judge;
mod known;
mod migrate;
mod newer_std;
mod pipeline;
mod platform;
mod prune;
mod relocate;
mod render;
mod report;
mod request;
mod resolve;
mod rustc;
mod source_map;
mod strategy;
mod syntax;

#[cfg(test)]
mod testing;

pub use bundle::Bundle;
pub use error::Error;
pub use hazard::{Hazard, HazardKind, NewerStd};
pub use judge::{JUDGE_RUST, SOURCE_LIMIT, STACK_BYTES};
pub use render::is_unedited_bundle;
pub use request::Request;
pub use rustc::BUNDLE_FILE;

/// Enough for the deepest nesting that the limits allow.
const WORKER_STACK_BYTES: usize = 512 << 20;

/// Bundles a package's program.
pub fn bundle(request: &Request) -> Result<Bundle, Error> {
    std::thread::scope(|threads| {
        let builder = std::thread::Builder::new().stack_size(WORKER_STACK_BYTES);
        match builder.spawn_scoped(threads, || pipeline::run(request)) {
            Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => Err(Error::setup(format!("cannot start a thread: {error}"), "free some memory")),
        }
    })
}
