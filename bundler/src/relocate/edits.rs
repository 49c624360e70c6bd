//! The edits that the live code needs, before they are settled into one for each token.

use crate::edit::Edit;
use crate::syntax::{Token, TokenId};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The outermost call that made a token, or `None` for the token as it is written.
pub type Site = Option<TokenId>;

#[derive(Default)]
pub struct Edits {
    /// A token in a macro's body may need a different edit for each call.
    pub by_token: FxHashMap<TokenId, BTreeMap<Site, Edit>>,
    /// Tokens that needed two different edits at one site.
    pub clashes: Vec<TokenId>,
}

impl Edits {
    /// An edit that replaces a whole call or item wins over one that respells its first token.
    pub fn record(&mut self, token: &Token, edit: Edit) {
        let sites = self.by_token.entry(token.id).or_default();
        let respells = |edit: &Edit| matches!(edit, Edit::Unchanged | Edit::Text(_));
        match sites.get(&token.site) {
            Some(earlier) if earlier.last().is_some() && respells(&edit) => {}
            Some(earlier) if earlier.effect() != edit.effect() && !(respells(earlier) && edit.last().is_some()) => {
                self.clashes.push(token.id);
            }
            _ => {
                sites.insert(token.site, edit);
            }
        }
    }

    pub fn respell(&mut self, token: &Token, text: impl Into<String>) {
        self.record(token, Edit::respell(token, text));
    }

    /// The tokens whose edit depends on the call.
    pub fn varying(&self) -> BTreeSet<TokenId> {
        let differ = |sites: &BTreeMap<Site, Edit>| {
            sites.values().zip(sites.values().skip(1)).any(|(one, next)| one.effect() != next.effect())
        };
        self.by_token.iter().filter(|(_, sites)| differ(sites)).map(|(&id, _)| id).collect()
    }
}
