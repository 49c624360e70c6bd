//! Settles on one edit for each token.
//!
//! A macro's body may mean something else to each caller: `crate::`, `env!` and `cfg(feature)` are the caller's. Such a
//! macro gets a copy of its arms for each meaning, and each call picks its copy with a leading `@caller_N`.

use crate::edits::Edit;
use crate::error::Result;
use crate::program::{Call, Node, NodeId, Program, Sort};
use crate::syntax::{Id, Kind, Token, Tokens, intern};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub type Plan = FxHashMap<Id, Edit>;

const HELP: &str = "write this code without the macro";

pub fn relocate(program: &mut Program<'_>) -> Result<Plan> {
    let live_call = |node: &Node| match &node.sort {
        Sort::Call(call) if node.live.is_some() && !call.arms.is_empty() => Some(call.clone()),
        _ => None,
    };
    let calls: Vec<Rc<Call>> = program.nodes.iter().filter_map(live_call).collect();
    let classes = classes(program);
    let class = |call: &Call| classes.get(&call.site()).copied().unwrap_or(0);
    // For each macro that is split: a site for each class and arm in use.
    let mut split: BTreeMap<NodeId, BTreeMap<(usize, usize), Id>> = BTreeMap::new();
    // Marking a call that stands in another macro's body may split that one too.
    loop {
        let (varying, known) = (varying(program), split.len());
        for call in &calls {
            let varies = |node: NodeId| {
                rules(program, node).is_some_and(|rules| varying.range(rules.id..=rules.close().id).next().is_some())
            };
            if call.arms.iter().any(|&(node, _)| split.contains_key(&node) || varies(node)) {
                for &(node, arm) in &call.arms {
                    split.entry(node).or_default().extend(arm.map(|arm| ((class(call), arm), call.site())));
                }
                program.edits.replace(&call.arguments, format!("{}@caller_{} ", call.arguments.text, class(call)));
            }
        }
        if split.len() == known {
            break;
        }
    }
    let mut plan = uniform_edits(program);
    calls.iter().try_for_each(|call| check_arguments(program, call, &plan))?;
    for (node, uses) in split.into_iter().filter(|(_, uses)| !uses.is_empty()) {
        copy_arms(program, node, &uses, &mut plan)?;
    }
    Ok(plan)
}

fn rules(program: &Program<'_>, definition: NodeId) -> Option<Token> {
    program.nodes[definition].tokens.iter().rfind(|token| token.kind == Kind::Group).cloned()
}

fn copy_arms(
    program: &mut Program<'_>,
    node: NodeId,
    uses: &BTreeMap<(usize, usize), Id>,
    plan: &mut Plan,
) -> Result<()> {
    let (Sort::Macro(definition), Some(rules)) = (program.nodes[node].sort.clone(), rules(program, node)) else {
        return Ok(());
    };
    if rules.in_macro {
        return Err(program.refusal(
            rules.id,
            "a macro that a macro defines means something else to each caller",
            HELP,
        ));
    }
    let mut arms = Vec::new();
    for (&(class, arm), &site) in uses {
        let (arm, mut code) = (&definition.arms[arm], |text: &str| program.sources.snippet(text, &rules));
        let pattern = [&code(&format!("@caller_{class}"))[..], arm.matcher.inner()].concat();
        let (arrow, semicolon) = (code(" =>"), code(";"));
        let body = arm.body.with_inner(specialise(program, arm.body.inner(), site, plan));
        arms.extend([vec![Token { id: 0, ..arm.matcher.with_inner(pattern) }], arrow, vec![body], semicolon].concat());
    }
    plan.insert(rules.id, Edit::TokensThrough(rules.id, vec![Token { id: 0, before: "", ..rules.with_inner(arms) }]));
    Ok(())
}

/// The tokens whose edit depends on the call.
fn varying(program: &Program<'_>) -> BTreeSet<Id> {
    let differ = |sites: &BTreeMap<Id, Edit>| {
        sites.values().zip(sites.values().skip(1)).any(|(one, next)| one.effect() != next.effect())
    };
    program.edits.by_token.iter().filter(|(_, sites)| differ(sites)).map(|(&id, _)| id).collect()
}

/// Numbers the call sites from 1, so that those which need the same edits share a number.
fn classes(program: &Program<'_>) -> FxHashMap<Id, usize> {
    let mut needs: BTreeMap<Id, Vec<_>> = BTreeMap::new();
    for id in varying(program) {
        for (&site, edit) in &program.edits.by_token[&id] {
            needs.entry(site).or_default().push((id, edit.effect()));
        }
    }
    let mut numbers = BTreeMap::new();
    let mut number = |need: Vec<_>| {
        let next = numbers.len() + 1;
        *numbers.entry(need).or_insert(next)
    };
    needs.into_iter().map(|(site, need)| (site, number(need))).collect()
}

fn uniform_edits(program: &Program<'_>) -> Plan {
    let impossible = |id: Id, reason: &str| Edit::Impossible(Rc::new(program.refusal(id, reason, HELP)));
    let (varying, mut plan) = (varying(program), Plan::default());
    for (&id, sites) in &program.edits.by_token {
        let changes = || sites.values().filter(|edit| !matches!(edit, Edit::Same));
        let edit = match changes().find(|edit| matches!(edit, Edit::Impossible(_))).or_else(|| changes().next()) {
            Some(_) if program.edits.spelled.contains(&id) => {
                impossible(id, "this must be rewritten in a bundle, and `stringify!` would show that")
            }
            Some(edit) if matches!(edit, Edit::Impossible(_)) || !varying.contains(&id) => edit.clone(),
            _ => continue,
        };
        plan.insert(id, edit);
    }
    plan.extend(program.edits.clashes.iter().map(|&id| (id, impossible(id, "one macro call gives this two meanings"))));
    plan
}

/// A copy of a macro's body with the edits that one call needs and the plan lacks.
fn specialise(program: &Program<'_>, tokens: &[Token], site: Id, plan: &Plan) -> Vec<Token> {
    let (mut copy, mut rest) = (Vec::new(), tokens.iter());
    while let Some(token) = rest.next() {
        let sites = program.edits.by_token.get(&token.id).filter(|_| !plan.contains_key(&token.id));
        let edit = sites.and_then(|sites| sites.get(&site));
        if let Some(Edit::TextThrough(last, _) | Edit::TokensThrough(last, _)) = edit
            && *last != token.id
        {
            rest.find(|later| later.id == *last);
        }
        let new = match token.group {
            Some(_) => token.with_inner(specialise(program, token.inner(), site, plan)),
            None => token.clone(),
        };
        match edit {
            Some(Edit::Text(text)) => copy.push(Token { text: intern(text), ..new }),
            Some(Edit::TextThrough(_, text)) => copy.push(Token { text: intern(text), group: None, ..new }),
            Some(Edit::TokensThrough(_, tokens)) => copy.extend_from_slice(tokens),
            _ => copy.push(new),
        }
    }
    copy
}

/// Paths grow when they are relocated; the arguments must still choose the same arm.
fn check_arguments(program: &mut Program<'_>, call: &Call, plan: &Plan) -> Result<()> {
    if !call.arguments.inner().has(&|token| plan.contains_key(&token.id)) {
        return Ok(());
    }
    let arguments = with_paths_edited(program, call.arguments.inner(), plan);
    for &(node, arm) in &call.arms {
        if let Sort::Macro(definition) = &program.nodes[node].sort
            && definition.choice(&arguments, definition.edition).map(|(arm, _)| arm) != arm
        {
            let reason = format!("`{}!` takes apart a path that is longer in a bundle", call.path.last().text);
            return Err(program.refusal(
                call.site(),
                &reason,
                "import the item with `use`, and pass the macro its name",
            ));
        }
    }
    Ok(())
}

fn with_paths_edited(program: &mut Program<'_>, tokens: &[Token], plan: &Plan) -> Vec<Token> {
    let edit = |token: &Token| match plan.get(&token.id) {
        _ if token.kind == Kind::Group => vec![token.with_inner(with_paths_edited(program, token.inner(), plan))],
        Some(Edit::Text(text)) if token.group.is_none() && !text.starts_with('$') => {
            program.sources.snippet(text, token)
        }
        _ => vec![token.clone()],
    };
    tokens.iter().flat_map(edit).collect()
}
