//! Runs a program under limits and gives a verdict.

mod error;
mod settings;

pub use error::Error;
pub use settings::{Checker, Settings};
