//! The extent of an `if`, a `while` or a `match`, also in a macro's body, where `$name` may stand for a block.

use super::{Token, Tokens};
use std::ops::Range;

/// A `{` after one of these belongs to the condition.
const WANTS_OPERAND: [&str; 11] = ["=", "==", "!=", "!", "&", "&&", "||", "unsafe", "const", "async", "loop"];

/// The block that follows the condition of the keyword at `at`. A match arm's guard has none.
pub fn first_block(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let mut next = at + 1;
    loop {
        next = match tokens.get(next)?.text {
            ";" | "=>" | "else" => return None,
            "let" => end_of_pattern(tokens, next)? + 1,
            "if" | "match" => end_of_branches(tokens, next)?,
            _ if next == at + 1 || WANTS_OPERAND.contains(&tokens.before(next, 1)) => next + 1,
            "{" => return block_at(tokens, next),
            "$" if matches!(tokens.at(next + 2), "" | ";" | "else") => return block_at(tokens, next),
            _ => next + 1,
        };
    }
}

/// The `=` of the `let` at `at`.
pub fn end_of_pattern(tokens: &[Token], at: usize) -> Option<usize> {
    (at..tokens.len()).find(|&later| tokens[later].is("="))
}

/// The index after the last block of the `if` or `match` at `at`, unless a macro's repetition may add more.
pub fn end_of_branches(tokens: &[Token], at: usize) -> Option<usize> {
    let end = first_block(tokens, at)?.end;
    match (tokens.at(end), tokens.at(end + 1)) {
        ("else", "if") => end_of_branches(tokens, end + 1),
        ("else", _) => Some(block_at(tokens, end + 1)?.end),
        ("$", "(") if tokens[end + 1].inner().at(0) == "else" => None,
        _ => Some(end),
    }
}

fn block_at(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    match tokens.at(at) {
        "{" => Some(at..at + 1),
        "$" if tokens.get(at + 1)?.is_name() => Some(at..at + 2),
        _ => None,
    }
}
