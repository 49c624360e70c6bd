//! Finds the spec of a problem's input. It reads no file, and gets decoded text.

mod guess;
mod statement;

pub use guess::guess;
pub use statement::{Judging, MAX_PAGE_BYTES, PageError, Statement, read_page};
