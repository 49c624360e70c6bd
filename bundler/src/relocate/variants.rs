//! Settles on one edit for each token.
//!
//! A macro's body may mean something else to each caller: `crate::`, `env!` and `cfg(feature)` are the caller's. Such a
//! macro gets a copy of its arms for each meaning, and each call picks its copy with a leading `@caller_N`.

use super::edits::{Edits, Site};
use crate::edit::{Edit, Effect};
use crate::error::Result;
use crate::index::{Index, MacroCall, NodeId, NodeKind};
use crate::prune::Reachable;
use crate::syntax::{DocComments, Token, TokenId, TokenKind, Tokens, intern, lex};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const HELP: &str = "write this code without the macro";

type Settled = FxHashMap<TokenId, Edit>;

/// One copy of one arm of a macro.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    caller: usize,
    arm: usize,
}

/// The macros that are copied, with a call site for each variant in use.
type Copies = BTreeMap<NodeId, BTreeMap<Variant, TokenId>>;

pub fn settle(index: &Index<'_>, reachable: &Reachable, mut edits: Edits) -> Result<Settled> {
    let mut calls: Vec<&MacroCall> = Vec::new();
    for (id, node) in index.nodes() {
        if let NodeKind::MacroCall(call) = &node.kind
            && reachable.contains(id)
        {
            calls.push(call);
        }
    }
    let copies = tag_calls(index, &calls, &mut edits);
    let mut settled = uniform_edits(index, &edits);
    calls.iter().try_for_each(|call| check_arguments(index, call, &settled))?;
    for (definition, variants) in copies.iter().filter(|(_, variants)| !variants.is_empty()) {
        let rules = rules_of(index, *definition);
        if rules.in_macro {
            let reason = "a macro that a macro defines means something else to each caller";
            return Err(index.sources().refusal(rules.id, reason, HELP));
        }
        let arms = copy_arms(index, *definition, variants, &edits, &settled);
        let replacement = Token { id: TokenId::NOWHERE, before: "", ..rules.with_inner(arms) };
        settled.insert(rules.id, Edit::TokensThrough(rules.id, vec![replacement]));
    }
    Ok(settled)
}

/// The group that holds a macro's arms.
fn rules_of<'a>(index: &'a Index<'_>, definition: NodeId) -> &'a Token {
    let group = index[definition].tokens.iter().rfind(|token| token.kind == TokenKind::Group);
    group.expect("a macro definition has a group")
}

/// Puts `@caller_N` in each call of a macro that must be copied.
fn tag_calls(index: &Index<'_>, calls: &[&MacroCall], edits: &mut Edits) -> Copies {
    let callers = number_callers(edits);
    let mut copies = Copies::new();
    // Tagging a call that stands in another macro's body may mean copying that one too.
    loop {
        let varying = edits.varying();
        let known = copies.len();
        for call in calls {
            let is_copied = |&(definition, _): &(NodeId, Option<usize>)| {
                let rules = rules_of(index, definition);
                copies.contains_key(&definition) || varying.range(rules.id..=rules.close().id).next().is_some()
            };
            if !call.arms.iter().any(is_copied) {
                continue;
            }
            let caller = callers.get(&Some(call.site())).copied().unwrap_or(0);
            for &(definition, arm) in &call.arms {
                copies.entry(definition).or_default().extend(arm.map(|arm| (Variant { caller, arm }, call.site())));
            }
            edits.respell(&call.arguments, format!("{}@caller_{caller} ", call.arguments.text));
        }
        if copies.len() == known {
            return copies;
        }
    }
}

/// Numbers the call sites from 1, so that those which need the same edits share a number.
fn number_callers(edits: &Edits) -> FxHashMap<Site, usize> {
    let mut needs: BTreeMap<Site, Vec<(TokenId, Effect<'_>)>> = BTreeMap::new();
    for token in edits.varying() {
        for (&site, edit) in &edits.by_token[&token] {
            needs.entry(site).or_default().push((token, edit.effect()));
        }
    }
    let mut numbers = BTreeMap::new();
    let mut callers = FxHashMap::default();
    for (site, need) in needs {
        let next = numbers.len() + 1;
        callers.insert(site, *numbers.entry(need).or_insert(next));
    }
    callers
}

/// The edits that are the same for every call.
fn uniform_edits(index: &Index<'_>, edits: &Edits) -> Settled {
    let varying = edits.varying();
    let mut settled = Settled::default();
    for (&token, sites) in &edits.by_token {
        let impossible = sites.values().find(|edit| matches!(edit, Edit::Impossible(_)));
        let uniform = sites.values().next().filter(|_| !varying.contains(&token));
        if let Some(edit) = impossible.or(uniform).filter(|edit| !matches!(edit, Edit::Unchanged)) {
            settled.insert(token, edit.clone());
        }
    }
    for &token in &edits.clashes {
        let refusal = index.sources().refusal(token, "one macro call gives this two meanings", HELP);
        settled.insert(token, Edit::Impossible(refusal));
    }
    settled
}

fn copy_arms(
    index: &Index<'_>,
    definition: NodeId,
    variants: &BTreeMap<Variant, TokenId>,
    edits: &Edits,
    settled: &Settled,
) -> Vec<Token> {
    let NodeKind::MacroRules(rules) = &index[definition].kind else { return Vec::new() };
    let mut arms = Vec::new();
    for (variant, &site) in variants {
        let arm = &rules.arms[variant.arm];
        let tag = Token::made_up(intern(&format!("@caller_{}", variant.caller)));
        let matcher = arm.matcher.with_inner([&[tag], arm.matcher.inner()].concat());
        arms.extend([
            Token { id: TokenId::NOWHERE, ..matcher },
            Token { before: " ", ..Token::made_up("=>") },
            arm.body.with_inner(specialise(arm.body.inner(), site, edits, settled)),
            Token::made_up(";"),
        ]);
    }
    arms
}

/// A copy of a macro's body, with the edits that the call at `site` needs and that are not settled for all.
fn specialise(tokens: &[Token], site: TokenId, edits: &Edits, settled: &Settled) -> Vec<Token> {
    let mut copy = Vec::new();
    let mut rest = tokens.iter();
    while let Some(token) = rest.next() {
        let sites = edits.by_token.get(&token.id).filter(|_| !settled.contains_key(&token.id));
        let edit = sites.and_then(|sites| sites.get(&Some(site)));
        if let Some(last) = edit.and_then(Edit::last).filter(|&last| last != token.id) {
            rest.find(|later| later.id == last);
        }
        let specialised = match token.group {
            Some(_) => token.with_inner(specialise(token.inner(), site, edits, settled)),
            None => token.clone(),
        };
        match edit {
            Some(Edit::Text(text)) => copy.push(Token { text: intern(text), ..specialised }),
            Some(Edit::TextThrough(_, text)) => copy.push(Token { text: intern(text), group: None, ..specialised }),
            Some(Edit::TokensThrough(_, tokens)) => copy.extend_from_slice(tokens),
            _ => copy.push(specialised),
        }
    }
    copy
}

/// Paths grow when they are relocated; the arguments must still choose the same arm.
fn check_arguments(index: &Index<'_>, call: &MacroCall, settled: &Settled) -> Result<()> {
    if call.arms.is_empty() || !call.arguments.inner().has(&|token| settled.contains_key(&token.id)) {
        return Ok(());
    }
    let arguments = with_paths_edited(call.arguments.inner(), settled);
    for &(definition, arm) in &call.arms {
        if let NodeKind::MacroRules(rules) = &index[definition].kind
            && rules.choice(&arguments, rules.edition).map(|(arm, _)| arm) != arm
        {
            let reason = format!("`{}!` takes apart a path that is longer in a bundle", call.name());
            let help = "import the item with `use`, and pass the macro its name";
            return Err(index.sources().refusal(call.site(), &reason, help));
        }
    }
    Ok(())
}

fn with_paths_edited(tokens: &[Token], settled: &Settled) -> Vec<Token> {
    let edited = |token: &Token| match settled.get(&token.id) {
        _ if token.kind == TokenKind::Group => vec![token.with_inner(with_paths_edited(token.inner(), settled))],
        Some(Edit::Text(text)) if token.group.is_none() && !text.starts_with('$') => {
            let relexed = lex(intern(text), TokenId::NOWHERE, DocComments::Layout);
            relexed.map_or_else(|_| vec![token.clone()], |group| group.inner().to_vec())
        }
        _ => vec![token.clone()],
    };
    tokens.iter().flat_map(edited).collect()
}
