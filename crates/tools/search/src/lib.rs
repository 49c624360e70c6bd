//! A plan in, a finding out: looking for an input on which a solution fails, and making it small.
//!
//! [`search`] tries many inputs at once, and [`FullSize`] times large ones. Nothing here reads a manifest or prints.

mod brute;
mod by_draws;
mod case;
mod coverage;
mod from_spec;
mod full_size;
mod lone_test;
mod pace;
mod plan;
mod reach;
mod remote;
mod runner;
mod search;
mod shrink;

pub use brute::LEAST_TIMEOUT;
pub use case::{Case, Failure, Fault, Generator, Recipe, Trial};
pub use coverage::{Coverage, Progress};
pub use full_size::{FullSize, Large, Standing, Summary, Tried};
pub use lone_test::{Alone, find_lone_test};
pub use plan::{Budget, Inputs, Plan};
pub use remote::{Channel, Comparison, Listing, Silence};
pub use search::{Finding, search};
