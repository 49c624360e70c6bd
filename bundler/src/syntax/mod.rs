//! Rust as token trees. The bundler needs only the outline of the code, and has to read macro bodies as well, which
//! are not Rust until expanded; so it keeps tokens, with their comments and layout, rather than a syntax tree.
//!
//! Everything here is a function of tokens alone, and knows nothing of crates or names.

pub mod control;
pub mod edition_2015;
pub mod fragment;
pub mod item;
mod lexer;
pub mod macro_rules;
mod token;
mod usage;

#[cfg(test)]
mod tests;

pub use lexer::{DocComments, intern, lex};
pub use token::{
    Path, Token, TokenId, TokenKind, Tokens, are_written_together, is_call, split_at_generics, split_commas,
};
pub use usage::Usage;
