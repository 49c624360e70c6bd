//! A draft that an older edition can compile, for rustc to lint. Only its types matter, since it never runs.

use super::Migration;
use super::survey::as_migrated;
use crate::edit::Edit;
use crate::edition::Edition;
use crate::error::Result;
use crate::index::NodeKind;
use crate::relocate::Plan;
use crate::render::{self, Draft, Patch, Section, Style};
use crate::resolve::{CrateId, SOLUTION};
use crate::syntax::{Token, TokenId, Tokens, control};
use std::collections::BTreeSet;

const NEWER_PRELUDE: &str = "use ::std::prelude::rust_2021::*;";

/// Whether a view has the functions of other editions that call its edition's macros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Callers {
    LeftOut,
    Included,
}

impl Migration<'_, '_> {
    pub(super) fn edition_of(&self, krate: CrateId) -> Edition {
        as_migrated(self.index.graph()[krate].edition)
    }

    /// The crates of edition `from` as the draft has them, and what they need, unless there are none.
    pub(super) fn view(&self, draft: &Draft, from: Edition, callers: Callers) -> Result<Option<Draft>> {
        let calls = self.survey.calls_into(from).filter(|_| callers == Callers::Included);
        let sites: BTreeSet<TokenId> = calls.map(|call| call.site).collect();
        let own = draft.sections.iter().map(|section| section.krate).filter(|&krate| self.edition_of(krate) == from);
        let roots: BTreeSet<CrateId> = own.chain(sites.iter().map(|&site| self.index.sources().krate(site))).collect();
        let needed: BTreeSet<CrateId> = roots.into_iter().flat_map(|krate| self.index.graph().closure(krate)).collect();
        let mut view = Draft { edition: from, header: String::new(), sections: Vec::new(), guard: "", ..draft.clone() };
        let mut hollow_plan = None;
        for section in draft.sections.iter().filter(|section| needed.contains(&section.krate)) {
            if self.edition_of(section.krate) <= from {
                view.sections.push(section.clone());
                continue;
            }
            let hollow_plan = hollow_plan.get_or_insert_with(|| self.hollow(from, &sites));
            let mut newer = render::section(self.index, hollow_plan, section.krate, Style::Compact)?;
            newer.patch(without_let_chains(&newer));
            view.sections.push(newer);
            if section.krate == SOLUTION && from < Edition::E2021 {
                view.trailer += NEWER_PRELUDE;
            }
        }
        Ok((!needed.is_empty()).then_some(view))
    }

    /// The plan for newer crates that stand beside older ones. They get their own prelude, and lose the function
    /// bodies that hold none of `sites`, since the old edition might reject those.
    fn hollow(&self, from: Edition, sites: &BTreeSet<TokenId>) -> Plan {
        let mut plan = self.plan.clone();
        for node in self.reachable.nodes.iter().map(|&node| &self.index[node]) {
            let is_plain = || node.tokens.iter().all(|token| !matches!(token.text, "const" | "impl" | "static"));
            let holds_site = |body: &Token| sites.range(body.id..body.close().id).next().is_some();
            match (&node.kind, node.tokens.last()) {
                (NodeKind::Function, Some(body))
                    if body.is("{") && !body.in_macro && is_plain() && !holds_site(body) =>
                {
                    plan.edits.insert(body.id, Edit::TextThrough(body.id, "{loop{}}".into()));
                }
                (&NodeKind::Module(scope), _) if from < Edition::E2021 => {
                    let with_prelude = Edit::Text(format!("{NEWER_PRELUDE}}}"));
                    plan.edits.extend(self.index[scope].close.map(|close| (close, with_prelude)));
                }
                _ => {}
            }
        }
        plan
    }
}

/// Makes `if a && let b = c { d }`, which needs edition 2024, into `if a { let b = c else { loop {} }; d }`.
fn without_let_chains(section: &Section) -> Vec<Patch> {
    let mut patches = Vec::new();
    section.tokens().walk(&mut |tokens| {
        for keyword in (0..tokens.len()).filter(|&at| tokens[at].is("if") || tokens[at].is("while")) {
            let Some(block) = control::first_block(tokens, keyword).filter(|block| block.len() == 1) else { continue };
            let is_and = |&at: &usize| tokens[at].is("&&") && !matches!(tokens.before(at, 1), "let" | "=");
            let ands: Vec<usize> = (keyword..block.start).filter(is_and).collect();
            if ands.is_empty() || !tokens[keyword..block.start].iter().any(|token| token.is("let")) {
                continue;
            }
            patches.push(Patch::replacing(&tokens[ands[0]], "{"));
            for (&start, &end) in ands.iter().zip(ands[1..].iter().chain([&block.start])) {
                let ending = if tokens.at(start + 1) == "let" { " else{loop{}};" } else { ";" };
                patches.push(Patch::replacing(&tokens[end], ending));
            }
        }
    });
    patches.sort();
    // An `if` within a condition shares its `&&` with the outer one.
    patches.dedup_by_key(|patch| patch.start);
    patches
}
