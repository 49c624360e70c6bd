//! Finds the spec of a problem's input. It reads no file, and gets decoded text.

mod guess;

pub use guess::guess;
