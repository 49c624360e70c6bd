//! Changes to the source, recorded while it is analysed and applied when it is rendered.

use crate::error::Error;
use crate::syntax::{Id, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone)]
pub enum Edit {
    /// The token is right as it is, for this call of its macro.
    Same,
    /// New text for one token; for a group, for its opening delimiter.
    Text(String),
    /// New text for the tokens up to and including the one given.
    TextThrough(Id, String),
    /// New tokens, which may have edits of their own, for the tokens up to and including the one given.
    TokensThrough(Id, Vec<Token>),
    /// The token cannot be put right. It is an error only if the bundle holds it.
    Impossible(Rc<Error>),
}

impl Edit {
    /// Equal for edits that have the same effect.
    pub fn effect(&self) -> (u8, &str, Id) {
        match self {
            Edit::Same => (0, "", 0),
            Edit::Text(text) | Edit::TextThrough(_, text) => (1, text, 0),
            Edit::TokensThrough(_, tokens) => (2, "", tokens.first().map_or(0, |token| token.id)),
            Edit::Impossible(_) => (3, "", 0),
        }
    }
}

#[derive(Default)]
pub struct Edits {
    /// By token, then by site: a token in a macro's body may need a different edit for each call.
    pub by_token: FxHashMap<Id, BTreeMap<Id, Edit>>,
    /// Tokens that needed two different edits at one site.
    pub clashes: Vec<Id>,
    /// Tokens that reach `stringify!`, whose spelling and spacing the program can see.
    pub spelled: FxHashSet<Id>,
    /// The last token of each stretch that is left out, by its first.
    pub cuts: FxHashMap<Id, Id>,
}

impl Edits {
    pub fn record(&mut self, token: &Token, edit: Edit) {
        let sites = self.by_token.entry(token.id).or_default();
        match sites.get(&token.site) {
            Some(Edit::TextThrough(..) | Edit::TokensThrough(..)) if matches!(edit, Edit::Same | Edit::Text(_)) => {}
            Some(earlier) if earlier.effect() != edit.effect() => self.clashes.push(token.id),
            _ => drop(sites.insert(token.site, edit)),
        }
    }

    /// Replaces a whole call, whatever its path would have become.
    pub fn overrule(&mut self, token: &Token, edit: Edit) {
        let sites = self.by_token.entry(token.id).or_default();
        if matches!(sites.get(&token.site), Some(Edit::Same | Edit::Text(_))) {
            sites.remove(&token.site);
        }
        self.record(token, edit);
    }

    pub fn replace(&mut self, token: &Token, text: impl Into<String>) {
        let text = text.into();
        self.record(token, if text == token.text { Edit::Same } else { Edit::Text(text) });
    }
}

/// Whether the tokens stand side by side in the source, rather than having been brought together by a macro.
pub fn are_written_together(tokens: &[Token]) -> bool {
    let follows = |pair: &[Token]| {
        let end = pair[0].close().id as usize + pair[0].close().text.len();
        pair[0].site == pair[1].site && end + pair[1].before.len() == pair[1].id as usize
    };
    tokens.windows(2).all(follows)
}
