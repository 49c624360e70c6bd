//! The fixes that rustc's edition lints suggest.

use super::view::Callers;
use super::{Fixes, HELP, Migration};
use crate::edition::Edition;
use crate::error::Result;
use crate::render::{Draft, Patch};
use crate::resolve::CrateId;
use crate::rustc::{self, is_error};
use crate::syntax::TokenId;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use std::collections::BTreeSet;

pub const CLOSURE_CAPTURES: &str = "rust_2021_incompatible_closure_captures";
const NEVER_TYPE_FALLBACK: &str = "dependency_on_unit_never_type_fallback";
const TO_2021: &[&str] = &["rust_2021_compatibility"];
/// Not the lints on temporaries, which are silent in macros; nor `expr_2021`, which relocation adds where it is needed.
const TO_2024: &[&str] = &[
    "boxed_slice_into_iter",
    NEVER_TYPE_FALLBACK,
    "deprecated_safe_2024",
    "impl_trait_overcaptures",
    "keyword_idents_2024",
    "missing_unsafe_on_extern",
    "rust_2024_guarded_string_incompatible_syntax",
    "rust_2024_incompatible_pat",
    "unsafe_attr_outside_unsafe",
];
/// Code that these flag would still compile, and do something else.
const SILENT: [&str; 4] = ["array_into_iter", "boxed_slice_into_iter", "non_fmt_panics", CLOSURE_CAPTURES];

pub struct Linted {
    pub fixes: Fixes,
    /// The calls whose meaning the lints leave open.
    pub unsettled_into_iters: Vec<TokenId>,
}

impl Migration<'_, '_> {
    pub(super) fn apply_lints(&self, draft: &mut Draft, from: Edition, callers: Callers) -> Result<Linted> {
        let sources = self.index.sources();
        let is_own = |&token: &TokenId| self.edition_of(sources.krate(token)) == from;
        let mut linted = Linted { fixes: Fixes::OfForm, unsettled_into_iters: Vec::new() };
        let Some(view) = self.view(draft, from, callers)? else { return Ok(linted) };
        let to_2021 = TO_2021.iter().filter(|_| from < Edition::E2021);
        let to_2024 = TO_2024.iter().filter(|_| draft.edition == Edition::E2024);
        let diagnostics = self.diagnostics(&view, &Vec::from_iter(to_2021.chain(to_2024).copied()))?;
        if diagnostics.iter().any(is_error) {
            // rustc has stopped before it came to these.
            linted.unsettled_into_iters.extend(self.survey.into_iters.iter().copied().filter(is_own));
        }

        let mut patches = BTreeSet::new();
        for diagnostic in diagnostics.iter().filter(|diagnostic| !is_error(diagnostic)) {
            let (Some(lint), Some(at)) = (rustc::code(diagnostic), view.subject(diagnostic)) else { continue };
            // A literal message has had its braces doubled already.
            if !is_own(&at) || (lint == "non_fmt_panics" && self.plan.edits.contains_key(&at)) {
                continue;
            }
            // In a macro, `into_iter` may be on other types for other calls.
            if lint.ends_with("into_iter") && diagnostic.spans.iter().any(|span| span.expansion.is_some()) {
                linted.unsettled_into_iters.push(at);
                continue;
            }
            if SILENT.contains(&lint) || lint == NEVER_TYPE_FALLBACK {
                linted.fixes = Fixes::OfMeaning;
            }
            match fix(diagnostic, lint, &view) {
                Some(fix) => patches.extend(fix),
                None if SILENT.contains(&lint) => {
                    let reason = format!("edition {} changes what this means: {}", draft.edition, diagnostic.message);
                    return Err(sources.refusal(at, &reason, HELP));
                }
                None => {}
            }
        }
        self.apply(patches, draft, from)?;
        Ok(linted)
    }

    fn apply(&self, patches: BTreeSet<(CrateId, Patch)>, draft: &mut Draft, from: Edition) -> Result<()> {
        for section in draft.sections.iter_mut().filter(|section| self.edition_of(section.krate) == from) {
            let own = patches.iter().filter(|(krate, _)| *krate == section.krate);
            let own: Vec<Patch> = own.map(|(_, patch)| patch.clone()).collect();
            let overlap = own.windows(2).find(|pair| pair[1].start < pair[0].end);
            if let Some(at) = overlap.and_then(|pair| section.origin(pair[1].start)) {
                let reason = format!("this needs two different changes for edition {}", self.plan.edition);
                return Err(self.index.sources().refusal(at, &reason, HELP));
            }
            section.patch(own);
        }
        Ok(())
    }
}

/// The first suggestion that is right, or that can only be wrong in a way that rustc rejects.
fn fix(diagnostic: &Diagnostic, lint: &str, view: &Draft) -> Option<Vec<(CrateId, Patch)>> {
    let patch = |span: &DiagnosticSpan, length: u32, text: &str| {
        let (section, start) = view.find(span.byte_start as usize).filter(|_| rustc::is_in_bundle(span))?;
        Some((section.krate, Patch { start, end: start + length as usize, text: text.into() }))
    };
    let suggested = |span: &DiagnosticSpan| {
        let is_good = match span.suggestion_applicability.as_ref()? {
            Applicability::MachineApplicable => true,
            // rustc doubts these in a macro, and where they give an `impl Trait` argument a name.
            Applicability::MaybeIncorrect => matches!(lint, "rust_2024_incompatible_pat" | "impl_trait_overcaptures"),
            _ => false,
        };
        patch(span, span.byte_end - span.byte_start, span.suggested_replacement.as_ref().filter(|_| is_good)?)
    };
    let mut suggestions = diagnostic.children.iter().filter(|child| !child.spans.is_empty());
    suggestions.find_map(|suggestion| suggestion.spans.iter().map(suggested).collect()).or_else(|| {
        // In a macro, rustc suggests nothing for this one.
        let bare_trait = rustc::places(diagnostic).next().filter(|_| lint == "bare_trait_objects")?;
        Some(vec![patch(bare_trait, 0, " dyn ")?])
    })
}
