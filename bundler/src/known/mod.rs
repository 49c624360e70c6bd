//! What the bundler knows about particular crates. Nothing here reads the index.

pub mod attributes;
pub mod print_buffer;
pub mod proconio;
pub mod rand;
pub mod std_library;
