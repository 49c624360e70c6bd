//! One Cargo package in, one source file out.
//!
//! [`bundle`] inlines the parts of its dependencies that a program can reach, and returns the file once plain rustc has
//! accepted it. It reads the user's sources and never changes them.

// The stages are `resolve`, `index`, `prune`, `relocate`, `render` and `check`, and `pipeline` runs them in that order.
mod bundle;
mod check;
mod edit;
mod edition;
mod error;
mod index;
mod judge;
mod known;
mod pipeline;
mod prune;
mod relocate;
mod render;
mod request;
mod resolve;
mod rustc;
mod syntax;

#[cfg(test)]
mod testing;

pub use bundle::Bundle;
pub use error::Error;
pub use judge::{JUDGE_RUST, SOURCE_LIMIT, STACK_BYTES};
pub use render::is_bundle;
pub use request::{Request, Target};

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
