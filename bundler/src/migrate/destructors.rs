//! Which code can run one of the user's destructors. Generic code has no types until it is instantiated, so this reads
//! LLVM's input, in which marker strings stand for the places of interest.

use super::Migration;
use crate::error::Result;
use crate::index::{NodeId, NodeKind};
use crate::platform;
use crate::render::{Draft, Patch, Section};
use crate::rustc::LLVM_FLAGS;
use crate::syntax::item::impl_header;
use crate::syntax::{Token, TokenId, Tokens, is_call};
use rustc_hash::{FxHashMap, FxHashSet};

const DESTRUCTOR: &str = "cfkit destructor;";

impl Migration<'_, '_> {
    pub(super) fn is_users_drop_impl(&self, id: NodeId) -> bool {
        let node = &self.index[id];
        matches!(node.kind, NodeKind::Impl)
            && self.index.graph()[node.place.krate].is_local()
            && impl_header(&node.tokens).of_trait.last().is_some_and(|name| name.is("Drop"))
    }

    /// The first of `places` whose function may drop a value with one of the user's destructors, itself or in a call.
    pub(super) fn first_near_destructor(&self, draft: &Draft, places: &[TokenId]) -> Result<Option<TokenId>> {
        let is_destructor = |&&node: &&NodeId| {
            matches!(self.index[node].kind, NodeKind::Body)
                && self.index.ancestors(node).any(|outer| self.is_users_drop_impl(outer))
        };
        let bodies = self.reachable.nodes.iter().filter(is_destructor).map(|&body| self.index[body].tokens[0].id);
        let mut markers: FxHashMap<TokenId, String> = bodies.map(|body| (body, DESTRUCTOR.into())).collect();
        if markers.is_empty() || places.is_empty() {
            return Ok(None);
        }
        let marker = |place: TokenId| format!("cfkit place {};", place.since(TokenId::NOWHERE));
        for &place in places {
            match draft.sections.iter().find_map(|section| block_around(section, place)) {
                Some(block) => *markers.entry(block).or_default() += &marker(place),
                None => return Ok(Some(place)),
            }
        }
        let mut marked = draft.clone();
        marked.respell("{", |token| Some(format!("{{::std::hint::black_box({:?});", markers.get(&token)?)));
        for job in platform::jobs(self.index, &marked, &LLVM_FLAGS, self.rustc) {
            let Ok(code) = self.rustc.llvm_input(&job)? else { return Ok(places.first().copied()) };
            let symbols = Symbols::of(&code);
            if let Some(&place) = places.iter().find(|&&place| symbols.leads_to_destructor(&marker(place))) {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

/// The innermost braces around a source token that can hold a statement.
fn block_around(section: &Section, place: TokenId) -> Option<TokenId> {
    let &(offset, _) = section.origins.iter().find(|&&(_, token)| token == place)?;
    let holds_place =
        |token: &Token| token.group.is_some() && (Patch::start_of(token)..Patch::end_of(token)).contains(&offset);
    let file = section.tokens();
    let (mut tokens, mut block, mut are_macro_arms) = (&file[..], None, false);
    while let Some(at) = tokens.iter().position(holds_place) {
        let inner = tokens[at].inner();
        let is_list = inner.iter().any(|token| token.is("=>")) || matches!(inner.at(1), ":" | ",");
        if are_macro_arms || tokens.before(at, 2) == "mod" {
            block = None;
        } else if tokens[at].is("{") && !is_list && !is_call(tokens, at) {
            block = section.origin(Patch::start_of(&tokens[at]));
        }
        are_macro_arms = tokens.before(at, 3) == "macro_rules";
        tokens = inner;
    }
    block
}

/// The text that defines each function and constant, by its name.
struct Symbols<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Symbols<'a> {
    fn of(code: &'a str) -> Self {
        let functions = code.split("\ndefine ").skip(1).filter_map(|rest| Some(rest.split_once("\n}")?.0));
        let constants = code.lines().filter(|line| line.starts_with('@'));
        Symbols(functions.chain(constants).filter_map(|text| Some((names_in(text).next()?, text))).collect())
    }

    fn leads_to_destructor(&self, marker: &str) -> bool {
        let Symbols(texts) = self;
        let is_marker = |name: &str| texts.get(name).is_some_and(|text| text.contains(marker));
        let marked = texts.iter().filter(|(_, text)| names_in(text).any(is_marker));
        let mut todo: Vec<&str> = marked.map(|(&name, _)| name).collect();
        if !todo.is_empty() {
            // Any code may be given a trait object, and drop it.
            let tables = texts.iter().filter(|(name, _)| name.starts_with("vtable"));
            todo.extend(tables.flat_map(|(_, text)| names_in(text)).filter(|name| name.contains("drop_")));
        }
        let mut seen = FxHashSet::default();
        while let Some(name) = todo.pop() {
            match texts.get(name).filter(|_| seen.insert(name)) {
                Some(text) if text.contains(DESTRUCTOR) => return true,
                Some(text) => todo.extend(names_in(text)),
                None => {}
            }
        }
        false
    }
}

/// Each `@name` and `@"name"`.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let ends_name = |c: char| !(c.is_alphanumeric() || "_.$".contains(c));
    text.split('@').skip(1).filter_map(move |rest| rest.trim_start_matches('"').split(ends_name).next())
}
