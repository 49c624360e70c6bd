//! Rust as token trees. The bundler needs only the outline of the code, and has to read macro bodies as well, which
//! are not Rust until expanded; so it keeps tokens, with their comments and layout, rather than a syntax tree.

mod fragment;
pub mod item;
pub mod macro_rules;
mod source;
mod token;

pub use source::{Sources, intern};
pub use token::{Id, Kind, Path, Token, Tokens, is_call, split_commas};
