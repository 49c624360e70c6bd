//! A change to the code as written, which starts at one token.

use crate::error::Error;
use crate::syntax::{Token, TokenId};

#[derive(Clone)]
pub enum Edit {
    /// The token is right as it is, for this call of its macro.
    Unchanged,
    /// New text for one token; for a group, for its opening delimiter.
    Text(String),
    /// New text for the tokens up to and including the one given.
    TextThrough(TokenId, String),
    /// New tokens, which may have edits of their own, for the tokens up to and including the one given.
    TokensThrough(TokenId, Vec<Token>),
    /// The token cannot be put right. It is an error only if the bundle holds it.
    Impossible(Error),
}

/// What an edit writes. Two edits of one token agree if their effects are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect<'a> {
    Unchanged,
    Text(&'a str),
    TokensFrom(Option<TokenId>),
    Impossible,
}

impl Edit {
    /// Gives `token` the spelling `text`.
    pub fn respell(token: &Token, text: impl Into<String>) -> Edit {
        let text = text.into();
        if text == token.text { Edit::Unchanged } else { Edit::Text(text) }
    }

    /// The last token that the edit replaces whole, if it does more than respell one.
    pub fn last(&self) -> Option<TokenId> {
        match self {
            Edit::TextThrough(last, _) | Edit::TokensThrough(last, _) => Some(*last),
            Edit::Unchanged | Edit::Text(_) | Edit::Impossible(_) => None,
        }
    }

    pub fn effect(&self) -> Effect<'_> {
        match self {
            Edit::Unchanged => Effect::Unchanged,
            Edit::Text(text) | Edit::TextThrough(_, text) => Effect::Text(text),
            Edit::TokensThrough(_, tokens) => Effect::TokensFrom(tokens.first().map(|token| token.id)),
            Edit::Impossible(_) => Effect::Impossible,
        }
    }
}
